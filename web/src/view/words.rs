//! What visitors read in place of the names that the API, the filters and the CSV files use.

use std::fmt::Display;

use skillcensus_verify::model::{Client, DigestVerdict, Report, Status};
use skillcensus_verify::rules;

const PLAIN: [(&str, &str); 24] = [
    ("unobserved", "not seen"),
    ("conclusive", "checked"),
    ("Conclusive", "Checked"),
    ("well-formed", "no errors"),
    ("Well-formed", "No errors"),
    ("not-probed", "not asked"),
    ("well-known", "index"),
    ("mcp", "MCP"),
    ("Panel", "Domains"),
    ("Code", "Finding"),
    ("Channel", "Where"),
    ("Of listed", "Share"),
    ("Of publishing", "Share"),
    ("Median days", "Half fixed after (days)"),
    ("list", "on the list"),
    ("subdomain", "a guessed host"),
    ("path", "a guessed path"),
    ("link", "a link"),
    ("stratum", "Found as"),
    ("best", "Best status"),
    ("hosted_on", "Hosted on"),
    ("name_shared", "Name used elsewhere"),
    ("true", "yes"),
    ("false", "no"),
];

pub(crate) fn plain(word: impl Display) -> String {
    let word = word.to_string();
    if let Some((client, rest)) = word.split_once(':').and_then(|(it, rest)| Some((it.parse::<Client>().ok()?, rest))) {
        return format!("{}: {rest}", client.name());
    }
    PLAIN.iter().find(|(name, _)| *name == word).map_or(word, |(_, plain)| (*plain).to_owned())
}

/// What a finding's code means, or nothing if it is no code.
pub(crate) fn meaning(code: impl Display) -> &'static str {
    rules::find(&code.to_string()).map_or("", |rule| rule.summary)
}

pub(crate) fn digest(verdict: &DigestVerdict) -> &'static str {
    match verdict {
        DigestVerdict::Verified => "matches its digest",
        DigestVerdict::Mismatch => "fails its digest",
        DigestVerdict::None => "has no digest",
        DigestVerdict::Unchecked => "digest not checked",
    }
}

/// A site in a word or two, by both its index and its MCP servers.
#[derive(Clone, Copy)]
pub(crate) struct SiteLabel {
    /// The CSS class that colours it.
    pub(crate) tone: &'static str,
    pub(crate) word: &'static str,
}

impl SiteLabel {
    pub(crate) fn new(status: Status, serves_mcp_skills: bool, has_mcp_error: bool) -> Self {
        let (tone, word) = match status {
            _ if has_mcp_error && status != Status::Broken => ("broken", "broken over MCP"),
            _ if serves_mcp_skills && !status.is_publishing() => ("mcp", "over MCP"),
            _ => (status.as_str(), status.as_str()),
        };
        Self { tone, word }
    }

    pub(crate) fn of(report: &Report) -> Self {
        Self::new(report.status, report.serves_mcp_skills(), report.has_mcp_error())
    }
}
