//! The columns of each table. New ones go at the end, since people's scripts may count on the order.

use std::borrow::Cow;
use std::collections::BTreeSet;
use std::sync::LazyLock;

use Column::{Boolean, Integer, Text, Time, Written};
use chrono::{DateTime, Utc};
use skillcensus_verify::model::{Client, DigestVerdict, Finding, Report, Severity, Sha256, Skill, Source};
use skillcensus_verify::words;

use super::Table;
use crate::store::read::export::ExportedResult;

words! {
    pub(super) enum Kind {
        Text = "text",
        Integer = "integer",
        Boolean = "boolean",
        Time = "timestamp",
    }
}

pub(super) enum Cell<'a> {
    Null,
    Text(Cow<'a, str>),
    Integer(i64),
    Boolean(bool),
    Time(DateTime<Utc>),
}

macro_rules! cells_from {
    ($($kind:ty => $variant:ident),+) => {
        $(impl<'a> From<$kind> for Cell<'a> {
            fn from(value: $kind) -> Self {
                Self::$variant(value.into())
            }
        })+
    };
}
cells_from!(&'a str => Text, String => Text, i32 => Integer, i64 => Integer, bool => Boolean);

impl<T: Into<Self>> From<Option<T>> for Cell<'_> {
    fn from(value: Option<T>) -> Self {
        value.map_or(Self::Null, T::into)
    }
}

/// What the columns that every table starts with are read from.
pub(super) struct Checked {
    pub(super) scan: i32,
    pub(super) result: ExportedResult,
}

/// A name, and how to read the value from a `T`. The variant gives the column its type.
enum Column<T> {
    Text(&'static str, for<'a> fn(&'a T) -> Option<&'a str>),
    Written(&'static str, fn(&T) -> Option<String>),
    Integer(&'static str, fn(&T) -> Option<i64>),
    Boolean(&'static str, fn(&T) -> Option<bool>),
    Time(&'static str, fn(&T) -> DateTime<Utc>),
}

const CHECKED: &[Column<Checked>] = &[
    Integer("scan", |checked| Some(checked.scan.into())),
    Text("target", |checked| Some(&checked.result.target)),
    Integer("rank", |checked| checked.result.rank.map(i64::from)),
    Text("stratum", |checked| Some(&checked.result.stratum)),
    Time("checked_at", |checked| checked.result.checked_at),
];

const DOMAINS: &[Column<Report>] = &[
    Text("tld", |report| Some(report.target.top_level_domain()).filter(|tld| !tld.is_empty())),
    Text("status", |report| Some(report.status.as_str())),
    Boolean("conclusive", |report| Some(report.status.is_conclusive())),
    Boolean("publishing", |report| report.status.is_conclusive().then(|| report.status.is_publishing())),
    Boolean("installable", |report| report.status.is_conclusive().then(|| report.is_installable())),
    Text("format", |report| Some(report.deciding_index()?.format?.as_str())),
    Text("index_url", |report| Some(&report.deciding_index()?.url)),
    Written("index_sha256", |report| Some(report.deciding_index()?.sha256.to_string())),
    Text("platform", |report| report.platform.as_deref()),
    Integer("skills", |report| count(&report.skills, |_| true)),
    Integer("verified_skills", |report| count(&report.skills, |skill| skill.digest == DigestVerdict::Verified)),
    Integer("mcp_skills", |report| count(&report.skills, |skill| skill.source == Source::Mcp)),
    Boolean("serves_mcp_skills", |report| {
        (report.serves_mcp_skills() || report.mcp_conclusive == Some(true)).then(|| report.serves_mcp_skills())
    }),
    Integer("errors", |report| count(&report.findings, |finding| finding.severity == Severity::Error)),
    Integer("warnings", |report| count(&report.findings, |finding| finding.severity == Severity::Warning)),
    Written("codes", |report| spaced(report.findings.iter().map(|finding| &*finding.code))),
    Written("elsewhere", |report| spaced(report.elsewhere.iter().map(|place| place.target.as_str()))),
    Text("hosted_on", |report| report.hosted_on.as_deref()),
];

const SKILLS: &[Column<Skill>] = &[
    Text("name", |skill| Some(&skill.name)),
    Text("source", |skill| Some(skill.source.as_str())),
    Text("type", |skill| skill.kind.as_deref()),
    Text("description", |skill| skill.description.as_deref()),
    Text("url", |skill| skill.url.as_deref()),
    Text("endpoint", |skill| skill.endpoint.as_deref()),
    Text("digest", |skill| Some(skill.digest.as_str())),
    Text("declared_digest", |skill| skill.declared_digest.as_deref()),
    Written("actual_digest", |skill| skill.actual_digest.as_ref().map(Sha256::to_string)),
    Written("content", |skill| skill.content.as_ref().map(Sha256::to_string)),
    Written("exposes", |skill| spaced(skill.exposes.iter().map(|exposure| exposure.kind.as_str()))),
];

const FINDINGS: &[Column<Finding>] = &[
    Text("code", |finding| Some(&finding.code)),
    Text("severity", |finding| Some(finding.severity.as_str())),
    Text("source", |finding| Some(finding.source.as_str())),
    Text("skill", |finding| finding.skill.as_deref()),
    Text("cause", |finding| Some(finding.cause?.as_str())),
    Text("message", |finding| Some(&finding.message)),
    Text("fix", |finding| Some(&finding.fix)),
    Text("expected", |finding| finding.expected.as_deref()),
    Text("found", |finding| finding.found.as_deref()),
    Text("url", |finding| finding.url.as_deref()),
    Integer("line", |finding| finding.line.map(i64::from)),
];

fn count<T>(items: &[T], counts: impl Fn(&T) -> bool) -> Option<i64> {
    Some(items.iter().filter(|item| counts(item)).count() as i64)
}

fn spaced<'a>(words: impl Iterator<Item = &'a str>) -> Option<String> {
    Some(Vec::from_iter(words.collect::<BTreeSet<_>>()).join(" ")).filter(|words| !words.is_empty())
}

impl<T> Column<T> {
    fn heading(&self) -> (&'static str, Kind) {
        match *self {
            Text(name, _) | Written(name, _) => (name, Kind::Text),
            Integer(name, _) => (name, Kind::Integer),
            Boolean(name, _) => (name, Kind::Boolean),
            Time(name, _) => (name, Kind::Time),
        }
    }

    fn cell<'a>(&self, of: &'a T) -> Cell<'a> {
        match self {
            Text(_, read) => read(of).into(),
            Written(_, read) => read(of).into(),
            Integer(_, read) => read(of).into(),
            Boolean(_, read) => read(of).into(),
            Time(_, read) => Cell::Time(read(of)),
        }
    }
}

/// A client's verdict on a skill, and its reason. These follow the columns of `SKILLS`, for each client in turn.
static CLIENT_COLUMNS: LazyLock<Vec<String>> = LazyLock::new(|| {
    let names = Client::ALL.iter().map(|client| client.as_str().replace('-', "_"));
    names.flat_map(|name| [name.clone(), name + "_reason"]).collect()
});

fn client_cells(skill: &Skill) -> impl Iterator<Item = Cell<'_>> {
    let texts = Client::ALL.iter().flat_map(|client| {
        [skill.clients.get(client).map(|it| it.as_str()), skill.client_reasons.get(client).map(String::as_str)]
    });
    texts.map(Cell::from)
}

pub(super) fn headings(table: Table) -> Vec<(&'static str, Kind)> {
    CHECKED.iter().map(Column::heading).chain(own_headings(table)).collect()
}

/// The columns that a table has beyond those that all three start with.
pub(super) fn own_headings(table: Table) -> Vec<(&'static str, Kind)> {
    let clients = CLIENT_COLUMNS.iter().map(|name| (name.as_str(), Kind::Text));
    match table {
        Table::Domains => DOMAINS.iter().map(Column::heading).collect(),
        Table::Skills => SKILLS.iter().map(Column::heading).chain(clients).collect(),
        Table::Findings => FINDINGS.iter().map(Column::heading).collect(),
    }
}

pub(super) fn domain_cells(report: &Report) -> impl Iterator<Item = Cell<'_>> {
    DOMAINS.iter().map(|column| column.cell(report))
}

pub(super) fn skill_cells(skill: &Skill) -> impl Iterator<Item = Cell<'_>> {
    SKILLS.iter().map(|column| column.cell(skill)).chain(client_cells(skill))
}

pub(super) fn finding_cells(finding: &Finding) -> impl Iterator<Item = Cell<'_>> {
    FINDINGS.iter().map(|column| column.cell(finding))
}

/// The rows that one target gives.
pub(super) fn rows<'a>(table: Table, checked: &'a Checked, report: &'a Report) -> Vec<Vec<Cell<'a>>> {
    let leading = || CHECKED.iter().map(|column| column.cell(checked));
    match table {
        Table::Domains => vec![leading().chain(domain_cells(report)).collect()],
        Table::Skills => report.skills.iter().map(|skill| leading().chain(skill_cells(skill)).collect()).collect(),
        Table::Findings => report.findings.iter().map(|it| leading().chain(finding_cells(it)).collect()).collect(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_column_is_documented() {
        let page = include_str!("../../../docs/dictionary.md");
        for (name, _) in Table::ALL.iter().flat_map(|&table| headings(table)) {
            assert!(page.contains(&format!("`{name}`")) || CLIENT_COLUMNS.iter().any(|it| it == name), "{name}");
        }
    }
}
