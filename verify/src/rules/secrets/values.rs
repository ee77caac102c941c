//! Credentials that show in a text: private keys, vendors' tokens, and random values under a telling name.

use std::ops::Range;

/// Each kind of token, with its prefixes and the fewest characters that follow one.
const TOKENS: [(&str, &[&str], usize); 14] = [
    ("an AWS access key", &["AKIA", "ASIA"], 16),
    ("a GitHub token", &["ghp_", "gho_", "ghu_", "ghs_", "ghr_", "github_pat_"], 36),
    ("a GitLab token", &["glpat-"], 20),
    ("a Slack token", &["xoxb-", "xoxp-", "xoxa-", "xapp-"], 24),
    ("a Stripe key", &["sk_live_", "rk_live_"], 24),
    ("an Anthropic key", &["sk-ant-"], 32),
    ("an API key", &["sk-"], 32),
    ("a Google API key", &["AIza"], 35),
    ("a Google client secret", &["GOCSPX-"], 24),
    ("an npm token", &["npm_"], 36),
    ("a PyPI token", &["pypi-AgE"], 50),
    ("a Hugging Face token", &["hf_"], 34),
    ("a Shopify token", &["shpat_", "shpss_"], 32),
    ("an age key", &["AGE-SECRET-KEY-1"], 58),
];
/// How the name of a secret ends, in lower case and without separators.
const SECRET_NAMES: [&str; 11] = [
    "secret",
    "secretkey",
    "accesskey",
    "privatekey",
    "apikey",
    "password",
    "authtoken",
    "accesstoken",
    "apitoken",
    "bottoken",
    "refreshtoken",
];
const PLACEHOLDER_WORDS: [&str; 11] = [
    "example",
    "xxxx",
    "your",
    "placeholder",
    "redacted",
    "dummy",
    "sample",
    "change",
    "replace",
    "password",
    "secret",
];
/// A person types these, and a generator hardly ever does.
const TYPED_RUNS: [&str; 6] = ["12345", "abcde", "abc123", "a1b2c3", "fake", "test"];
const SHORTEST_TOKEN: usize = 20;

type SecretSpan = (Range<usize>, &'static str);

/// Where each credential stands, and its kind. An illustration is allowed more kinds of placeholder.
pub(super) fn find(text: &str, is_illustration: bool) -> impl Iterator<Item = SecretSpan> {
    let is_real = move |(span, _): &SecretSpan| !is_placeholder(&text[span.clone()], is_illustration);
    private_keys(text).chain(tokens(text).chain(url_passwords(text)).filter(is_real))
}

fn is_placeholder(value: &str, is_illustration: bool) -> bool {
    let value = value.to_ascii_lowercase();
    let holds = |words: &[&str]| words.iter().any(|word| value.contains(word));
    let ends_in_a_run = value.as_bytes().last_chunk::<8>().is_some_and(|end| end.iter().all(|byte| *byte == end[0]));
    holds(&PLACEHOLDER_WORDS) || is_illustration && (ends_in_a_run || holds(&TYPED_RUNS))
}

/// `part` must be a slice of `text`.
fn span_of(part: &str, text: &str) -> Range<usize> {
    let start = part.as_ptr().addr() - text.as_ptr().addr();
    start..start + part.len()
}

fn private_keys(text: &str) -> impl Iterator<Item = SecretSpan> {
    text.match_indices("-----BEGIN ").filter_map(|(at, begin)| {
        let (label, rest) = text[at + begin.len()..].split_once("-----")?;
        let (body, after) = rest.split_once("-----").unwrap_or((rest, ""));
        let is_key =
            label.len() < 40 && label.contains("PRIVATE KEY") && is_key_material(body, after.starts_with("END"));
        is_key.then(|| (at..span_of(body, text).end, "a private key"))
    })
}

/// Code that looks for a key, and a document that shortens one, have the first line of a key too.
fn is_key_material(body: &str, is_closed: bool) -> bool {
    let body = body.replace("\\n", "\n").replace("\\r", "");
    let is_base64 = |word: &str| word.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"+/=".contains(&byte));
    let is_mixed = |word: &str| word.contains(char::is_uppercase) && word.contains(char::is_lowercase);
    let lines = body.lines().filter(|line| !line.contains(": "));
    let words = lines.flat_map(|line| line.split([' ', '\t', '"', '\'', ','])).filter(|word| word.len() > 1);
    let mut words = words.peekable();
    let Some(first) = words.peek().filter(|word| is_base64(word) && is_mixed(word)).copied() else { return false };
    if first.len() >= 60 {
        !words.take(3).any(|word| word.contains("...") || word.contains('…'))
    } else {
        is_closed && first.len() >= 8 && !is_placeholder(first, false) && words.all(is_base64)
    }
}

fn tokens(text: &str) -> impl Iterator<Item = SecretSpan> {
    let words = text.split(|c: char| !c.is_ascii_alphanumeric() && !matches!(c, '_' | '-' | '+' | '/'));
    words.filter(|word| word.len() >= SHORTEST_TOKEN).filter_map(|word| {
        let by_prefix = word.split(['/', '+']).find_map(|part| Some((span_of(part, text), vendor_of(part)?)));
        let span = span_of(word, text);
        let is_assigned = || {
            is_random(word)
                && is_secret_name(&text[text.floor_char_boundary(span.start.saturating_sub(60))..span.start])
        };
        by_prefix.or_else(|| is_assigned().then(|| (span.clone(), "a secret value")))
    })
}

fn vendor_of(word: &str) -> Option<&'static str> {
    TOKENS.iter().find_map(|(kind, prefixes, length)| {
        let rest = prefixes.iter().find_map(|prefix| word.strip_prefix(prefix)).filter(|rest| rest.len() >= *length)?;
        let has_the_form = match word.as_bytes() {
            [b'A', b'K' | b'S', ..] => {
                rest.len() == *length && rest.bytes().all(|it| it.is_ascii_uppercase() || it.is_ascii_digit())
            }
            // Names such as `npm_config_registry` are made of short words.
            _ => rest.split(['-', '_']).any(|run| run.len() >= 14),
        };
        has_the_form.then_some(*kind)
    })
}

fn is_random(word: &str) -> bool {
    let is_public = ["0x", "pk_", "phc_"].iter().any(|prefix| word.starts_with(prefix));
    let is_random_run =
        |run: &str| run.len() >= 16 && (2..run.len() - 2).contains(&run.matches(char::is_numeric).count());
    !is_public && word.split(['-', '_']).any(is_random_run)
}

/// Whether `before` ends as `API_KEY = "` or `"clientSecret": "` does.
fn is_secret_name(before: &str) -> bool {
    let padding = [' ', '\t', '"', '\''];
    let Some(name) = before.trim_end_matches(padding).strip_suffix([':', '=']) else { return false };
    let name = name.trim_end_matches(padding);
    let plain = name.replace(['_', '-'], "").to_ascii_lowercase();
    name.ends_with("TOKEN") || SECRET_NAMES.iter().any(|ending| plain.ends_with(ending))
}

fn url_passwords(text: &str) -> impl Iterator<Item = SecretSpan> {
    text.split("://").skip(1).filter_map(|rest| {
        let authority = rest.split(|c: char| c.is_whitespace() || "/\"'`".contains(c)).next()?;
        let (user, host) = authority.rsplit_once('@')?;
        let (_, password) = user.split_once(':')?;
        let is_literal = password.len() >= 8 && !password.contains(['$', '<', '{', '[', '(', '*']);
        let is_mixed = password.contains(char::is_numeric) && password.contains(char::is_alphabetic);
        let is_remote = host.contains('.') && !host.starts_with("127.") && !host.contains("example");
        (is_literal && is_mixed && is_remote).then(|| (span_of(password, text), "a password in a URL"))
    })
}
