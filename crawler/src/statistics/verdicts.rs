//! What each client makes of a skill that may be listed more than once, and of a whole site.

use std::collections::{BTreeMap, HashMap};

use skillcensus_verify::changes::publishes;
use skillcensus_verify::model::{Acceptance, Channel, Client, Finding, Report, Skill};
use skillcensus_verify::rules;
use skillcensus_verify::rules::clip;

const REASON_CHARACTERS: usize = 300;
/// A reason may have been clipped, so a finding is recognised in it by this much of its message.
const MESSAGE_START: usize = 60;
/// What follows this in a reason is a list of the site's own words, with no quotation marks to tell them by.
const BEFORE_KEYS: &str = " the key(s) ";
/// What reasons quote of a client's rules, rather than of a site.
const QUOTED_RULES: [&str; 3] = ["SKILL.md", "anthropic", "claude"];

pub(super) struct ClientVerdict {
    pub(super) client: Client,
    pub(super) acceptance: Acceptance,
    /// Why it rejects the skill, in words that are the same for every site.
    pub(super) rejection: Option<String>,
}

/// The verdicts on each name of each channel that publishes. A client takes a skill if it takes any copy of it.
pub(super) fn verdicts_by_skill(report: &Report) -> BTreeMap<(Channel, &str), Vec<ClientVerdict>> {
    let mut copies: BTreeMap<_, Vec<&Skill>> = BTreeMap::new();
    for skill in &report.skills {
        copies.entry((skill.source.channel(), skill.name.as_str())).or_default().push(skill);
    }
    copies.retain(|(channel, _), _| publishes(report, *channel));
    let mut findings: HashMap<_, Vec<&Finding>> = HashMap::new();
    for finding in &report.findings {
        findings.entry((finding.source, finding.skill.as_deref())).or_default().push(finding);
    }
    let verdict = |client: Client, copies: &[&Skill]| {
        let (copy, acceptance) = client.best_copy(copies)?;
        let rejection = copy.client_reasons.get(&client).filter(|_| acceptance == Acceptance::Rejects).map(|reason| {
            let own = findings.get(&(copy.source, Some(copy.name.as_str())));
            in_general(reason, own.into_iter().chain(findings.get(&(copy.source, None))).flatten().copied())
        });
        Some(ClientVerdict { client, acceptance, rejection })
    };
    let verdicts = |copies: &[&Skill]| Client::ALL.iter().filter_map(|client| verdict(*client, copies)).collect();
    copies.into_iter().map(|(skill, copies)| (skill, verdicts(&copies))).collect()
}

/// Each client's best verdict on any of a site's skills. It rejects the site only if it installs nothing from it.
pub(super) fn verdicts_on_site<'a>(verdicts: impl Iterator<Item = &'a ClientVerdict>) -> BTreeMap<Client, Acceptance> {
    best_of_each(verdicts.map(|verdict| (verdict.client, verdict.acceptance)))
}

pub(super) fn best_of_each<Key: Ord>(verdicts: impl Iterator<Item = (Key, Acceptance)>) -> BTreeMap<Key, Acceptance> {
    let mut best = BTreeMap::new();
    for (key, acceptance) in verdicts {
        let so_far = best.entry(key).or_insert(acceptance);
        *so_far = std::cmp::min_by_key(*so_far, acceptance, |one| one.rank());
    }
    best
}

/// A reason without what is particular to one site, so that like reasons are counted together and none names a site.
/// Stored reports hold a reason only as a sentence, so this has to work on its text.
fn in_general<'a>(reason: &str, mut findings: impl Iterator<Item = &'a Finding>) -> String {
    let with_summary = findings.find_map(|finding| {
        let start = String::from_iter(finding.message.chars().take(MESSAGE_START));
        Some(format!("{}{}", &reason[..reason.find(&start)?], rules::find(&finding.code)?.summary))
    });
    let reason = match (with_summary, reason.split_once(BEFORE_KEYS)) {
        (Some(reason), _) => reason,
        (None, Some((start, _))) => format!("{start} keys that the skill format does not define."),
        (None, None) => without_quotations(reason),
    };
    let mut before = "";
    let words = reason.split(' ').map(|word| {
        let is_position =
            matches!(std::mem::replace(&mut before, word), "entry" | "line") && word.parse::<u32>().is_ok();
        if is_position || word.contains("://") { "…" } else { word }
    });
    clip(&Vec::from_iter(words).join(" "), REASON_CHARACTERS)
}

/// Replaces each JSON string, which is how a reason quotes a site.
fn without_quotations(text: &str) -> String {
    let (mut plain, mut rest) = (String::new(), text);
    while let Some(at) = rest.find('"') {
        plain.push_str(&rest[..at]);
        let mut strings = serde_json::Deserializer::from_str(&rest[at..]).into_iter::<String>();
        let Some(Ok(quoted)) = strings.next() else { return plain + "…" };
        plain.push_str(if QUOTED_RULES.contains(&quoted.as_str()) { &quoted } else { "…" });
        rest = &rest[at + strings.byte_offset()..];
    }
    plain + rest
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use super::*;

    fn report(copies: &[(&str, &str, &str)]) -> Report {
        let skill = |(name, source, verdict): &(&str, &str, &str)| {
            let of_both = |value: &str| json!({"opencode": value, "claude-api": value});
            json!({"name": name, "source": source, "digest": "none", "exposes": [], "clients": of_both(verdict),
                   "client_reasons": of_both(&format!("At {source}."))})
        };
        let report = json!({
            "target": "alpha.test", "status": "valid", "findings": [], "skills": Value::from_iter(copies.iter().map(skill)),
            "indexes": [], "mcp": [{"endpoint": "https://alpha.test/mcp", "status": "serves-skills"}], "links": [],
            "requests": [],
        });
        serde_json::from_value(report).unwrap()
    }

    #[test]
    fn a_client_takes_a_skill_if_it_takes_any_copy_and_a_site_if_it_takes_any_skill() {
        let (new, old) = ("agent-skills", "skills");
        for (copies, skills, site) in [
            (&[("a", new, "rejects"), ("a", old, "accepts")][..], "accepts", Some("accepts")),
            (&[("a", new, "rejects"), ("a", old, "uncertain")], "uncertain", Some("uncertain")),
            (&[("a", new, "rejects"), ("a", old, "rejects")], "At skills.", Some("rejects")),
            (&[("a", new, "rejects"), ("b", old, "accepts")], "At agent-skills. accepts", Some("accepts")),
            (&[("a", old, "accepts"), ("a", "mcp", "rejects")], "accepts", Some("accepts")),
            (&[("a", "mcp", "rejects")], "", None),
        ] {
            let report = report(copies);
            let verdicts = verdicts_by_skill(&report);
            let own = verdicts.values().flatten().filter(|verdict| verdict.client == Client::OpenCode);
            let words = own.map(|verdict| verdict.rejection.as_deref().unwrap_or(verdict.acceptance.as_str()));
            assert_eq!(Vec::from_iter(words).join(" "), skills, "{copies:?}");
            let on_site = verdicts_on_site(verdicts.values().flatten());
            assert_eq!(on_site.get(&Client::OpenCode).map(|verdict| verdict.as_str()), site, "{copies:?}");
            assert!(on_site.contains_key(&Client::ClaudeApi));
        }
    }

    #[test]
    fn a_reason_keeps_nothing_of_its_site() {
        let finding = json!({"code": "artifact-missing", "severity": "error", "source": "skills", "fix": "",
                             "message": "alpha.test answered 404."});
        let finding: Finding = serde_json::from_value(finding).unwrap();
        let summary = rules::find("artifact-missing").unwrap().summary;
        for (reason, general) in [
            ("It needs every file. alpha.test answered 404.", &*format!("It needs every file. {summary}")),
            (r#"It refuses the path "a\".test/é", and "b"."#, "It refuses the path …, and …."),
            (r#"It needs "SKILL.md", not "cut sho…"#, "It needs SKILL.md, not …"),
            (r#"It may hold neither "anthropic" nor "claude"."#, "It may hold neither anthropic nor claude."),
            ("It cannot read line 7 of SKILL.md.", "It cannot read line … of SKILL.md."),
            ("As entry 12 has 1,000 files at https://alpha.test/x", "As entry … has 1,000 files at …"),
            ("It may not have the key(s) alpha, beta.", "It may not have keys that the skill format does not define."),
        ] {
            assert_eq!(in_general(reason, [&finding].into_iter()), general);
        }
    }
}
