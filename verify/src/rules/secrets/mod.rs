//! Finds credentials, and other files that are private by their nature. Nothing here ever quotes a value.

mod names;
mod values;

use super::registry::PRIVATE_FILE;
use super::wording::some_of;
use crate::model::{Finding, Secret, Skill, SkillFile, decode_text, is_text};

/// Whether the file at `path` in a skill is or holds a credential, so that its text must not be shown or searched.
pub fn is_private(path: &str, bytes: &[u8]) -> bool {
    secret_in(path, bytes).is_some()
}

pub(crate) fn secret_in(path: &str, bytes: &[u8]) -> Option<Secret> {
    let text = if is_text(bytes) { decode_text(bytes) } else { "".into() };
    let by_value = || {
        let (span, kind) = values::find(&text, names::is_illustration(path)).next()?;
        Some(Secret { kind, line: Some(text[..span.start].matches('\n').count() as u32 + 1) })
    };
    by_value().or_else(|| Some(Secret { kind: names::kind_of(path, bytes, &text)?, line: None }))
}

/// One finding for all the private files of a published skill.
pub(super) fn finding(files: &[SkillFile]) -> Option<Finding> {
    let describe = |file: &SkillFile| {
        let Secret { kind, line } = file.secret?;
        Some(match (names::history_folder(&file.path), line) {
            (Some(folder), _) => format!("{folder} ({})", names::HISTORY),
            (None, Some(line)) => format!("{} ({kind} on line {line})", file.path),
            (None, None) => format!("{} ({kind})", file.path),
        })
    };
    let mut described = Vec::from_iter(files.iter().filter_map(describe));
    described.dedup();
    let message = format!("The skill publishes what looks private: {}.", some_of(&described));
    (!described.is_empty()).then(|| PRIVATE_FILE.finding(message))
}

/// Removes credentials from whatever a report quotes of a skill's files.
pub(super) fn redact(skill: &mut Skill, findings: &mut [Finding]) {
    let in_findings = findings
        .iter_mut()
        .flat_map(|it| [&mut it.message, &mut it.fix].into_iter().chain(&mut it.expected).chain(&mut it.found));
    let in_exposures = (skill.exposes.iter_mut())
        .flat_map(|it| it.items.iter_mut().map(|item| &mut item.value).chain([&mut it.detail]));
    in_findings.chain(in_exposures).chain(&mut skill.description).for_each(redact_text);
}

pub(super) fn redact_text(text: &mut String) {
    let mut spans = Vec::from_iter(values::find(text, false).map(|(span, _)| span));
    spans.sort_by_key(|span| span.start);
    let mut limit = text.len();
    // From the end, so that the spans before it stay true.
    for span in spans.into_iter().rev() {
        text.replace_range(span.start..span.end.min(limit), "[redacted]");
        limit = span.start;
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::model::Sha256;

    /// Made when the test runs, so that this file holds nothing that a secret scanner would report.
    fn random(length: usize) -> String {
        let hex = Sha256::of("one").hex() + &Sha256::of("two").hex();
        hex.chars()
            .zip([true, false].into_iter().cycle())
            .map(|(c, up)| if up { c.to_ascii_uppercase() } else { c })
            .take(length)
            .collect()
    }

    fn pem(kind: &str, body: &str) -> String {
        format!("-----BEGIN {kind}-----\n{body}\n-----END {kind}-----\n")
    }

    fn kind(path: &str, text: &str) -> Option<&'static str> {
        secret_in(path, text.as_bytes()).map(|secret| secret.kind)
    }

    #[test]
    fn a_credential_is_known_by_its_name() {
        for (path, text) in [
            ("id_rsa", "x"),
            ("keys/ID_ED25519", "x"),
            (".aws/credentials", "[default]\naws_secret_access_key = x"),
            (".npmrc", "//registry.test/:_authToken=abc"),
            (".netrc", "machine a.test login me password x"),
            ("prod.env", "TOKEN=x"),
            (".env.production", "TOKEN=x"),
            ("server.pem", "x"),
            ("tls/site.p12", "\u{0}\u{1}"),
            ("client_secret_12.json", "{}"),
            ("secrets.yml", "db_password: x"),
            (".git/HEAD", "ref: refs/heads/main"),
            (".claude/settings.local.json", "{}"),
        ] {
            assert!(kind(path, text).is_some(), "{path}");
        }
    }

    #[test]
    fn a_credential_is_known_by_its_content_in_any_file() {
        let key = pem("RSA PRIVATE KEY", &random(64));
        for (path, text, expected) in [
            ("notes.txt", key.clone(), "a private key"),
            ("notes.txt", key.replace('\n', "\r\n    "), "a private key"),
            ("account.json", serde_json::json!({"private_key": key}).to_string(), "a private key"),
            ("short.txt", pem("OPENSSH PRIVATE KEY", &random(12)), "a private key"),
            ("SKILL.md", format!("Use `ghp_{}`.", random(36)), "a GitHub token"),
            (".env.example", format!("KEY=sk-ant-api03-{}", random(80)), "an Anthropic key"),
            ("run.py", format!("id = 'AKIA{}'", random(16).to_uppercase()), "an AWS access key"),
            ("config.yml", format!("client_secret: \"{}\"", random(32)), "a secret value"),
            ("db.md", format!("postgres://app:{}@db.harbour.io/main", random(14)), "a password in a URL"),
        ] {
            assert_eq!(kind(path, &text), Some(expected), "{path}");
        }
        assert_eq!(secret_in("a.md", format!("One\nTwo\n{key}").as_bytes()).unwrap().line, Some(3));
    }

    #[test]
    fn a_placeholder_or_a_public_file_is_none() {
        for (path, text) in [
            (".env.example", "TOKEN=your-token-here\nPORT=3000".to_owned()),
            ("sample.env", format!("GITHUB_TOKEN=ghp_{}", "x".repeat(36))),
            ("empty.env", "# Fill this in.\nTOKEN=\n".to_owned()),
            (".npmrc", "save-exact=true\n//registry.test/:_authToken=${NPM_TOKEN}".to_owned()),
            ("id_rsa.pub", format!("ssh-rsa {}", random(100))),
            ("ca.pem", pem("CERTIFICATE", &random(64))),
            ("slides.key", "PK\u{3}\u{4}".to_owned()),
            ("a.md", format!("AKIA{}EXAMPLE", "IOSFODNN7")),
            ("a.md", format!("sk_live_{}", "abcdefghijklmnop12345678")),
            ("a.md", pem("PRIVATE KEY", &format!("{}...", random(64)))),
            ("a.md", pem("PRIVATE KEY", "PASTE THE KEY")),
            ("a.md", "postgres://user:password123@db.harbour.io and https://me:${PASS}@a.test".to_owned()),
            ("a.py", "secret = read_secret_from_the_vault_v2(name)".to_owned()),
            ("a.json", format!("{{\"sha256\": \"{}\"}}", random(64))),
            ("chart/secrets.yaml", "password: {{ .Values.password }}".to_owned()),
            ("tests/redact.ts", format!("const TOKEN = '{}';", "abcdef1234567890abcdef")),
            ("references/credentials.md", "How to sign in.".to_owned()),
        ] {
            assert_eq!(kind(path, &text), None, "{path}: {text}");
        }
    }

    proptest! {
        #![proptest_config(crate::seeded_cases())]

        #[test]
        fn every_span_lies_in_the_text(text in "(é|://|a:|@b\\.io|\n|\\\\n|secret=|ghp_|-----BEGIN PRIVATE KEY-----|-----END|[A-Z][a-z][0-9]{2}[a-zA-Z]{16}){0,20}") {
            prop_assert!(values::find(&text, false).all(|(span, _)| text.get(span).is_some()));
        }
    }
}
