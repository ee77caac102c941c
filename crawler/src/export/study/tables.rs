//! The study's tables and their columns. New columns go at the end.

use serde_json::Value;
use skillcensus_verify::words;

use crate::export::columns::Kind::{Boolean, Integer, Text, Time};
use crate::export::columns::{Cell, Kind, own_headings};
use crate::export::kinds::ExportTable;

words! {
    pub(super) enum StudyTable {
        Scans = "scans",
        Results = "results",
        Findings = "findings",
        Skills = "skills",
        Endpoints = "endpoints",
        Fields = "fields",
        Faults = "faults",
        Changes = "changes",
        Versions = "versions",
        Files = "files",
        Texts = "texts",
        Withheld = "withheld",
        Indexes = "indexes",
        IndexBodies = "index_bodies",
    }
}

type Headings = &'static [(&'static str, Kind)];

/// What a row of any table that has a scan starts with.
const OF_THE_SCAN: Headings = &[("scan", Integer), ("list", Text), ("ruleset", Integer), ("vantage", Text)];
const OF_THE_TARGET: Headings = &[("target", Text), ("stratum", Text)];

/// What a row of `results` ends with.
const OF_THE_MEMBER: Headings =
    &[("member", Text), ("counted", Boolean), ("stages", Text), ("places", Text), ("notes", Text)];

impl StudyTable {
    pub(super) fn file_name(self) -> String {
        format!("{self}.parquet")
    }

    pub(super) fn headings(self) -> Vec<(&'static str, Kind)> {
        let (leading, shared): (&[Headings], _) = match self {
            Self::Files | Self::Texts | Self::IndexBodies => (&[], Vec::new()),
            Self::Scans | Self::Faults | Self::Changes | Self::Versions | Self::Withheld => {
                (&[OF_THE_SCAN], Vec::new())
            }
            Self::Endpoints | Self::Fields | Self::Indexes => (&[OF_THE_SCAN, OF_THE_TARGET], Vec::new()),
            Self::Results => {
                (&[OF_THE_SCAN, OF_THE_TARGET], [&own_headings(ExportTable::Domains), OF_THE_MEMBER].concat())
            }
            Self::Findings => (&[OF_THE_SCAN, OF_THE_TARGET], own_headings(ExportTable::Findings)),
            Self::Skills => (&[OF_THE_SCAN, OF_THE_TARGET], own_headings(ExportTable::Skills)),
        };
        [&leading.concat()[..], self.particular(), &shared].concat()
    }

    /// The columns that follow the scan's and the target's, and come before any that one scan's export has too.
    #[rustfmt::skip]
    fn particular(self) -> Headings {
        match self {
            Self::Scans => &[
                ("started_at", Time), ("finished_at", Time), ("curated", Boolean), ("list_size", Integer),
                ("list_hash", Text), ("channels", Text), ("subdomains", Text), ("hold_reason", Text), ("simulated", Boolean),
                ("pruned_at", Time), ("requests", Integer), ("bytes", Integer), ("paths", Text), ("places", Text),
                ("list_url", Text), ("list_fetched_at", Time), ("tranco_id", Text), ("version", Text),
            ],
            Self::Results => &[
                ("withheld", Boolean), ("rank", Integer), ("band", Text), ("checked_at", Time),
                ("conclusive_since", Integer), ("conclusive_until", Integer), ("mcp_conclusive", Boolean),
            ],
            Self::Findings => &[],
            Self::Skills => &[("counted", Boolean), ("snapshot", Text)],
            Self::Endpoints => &[
                ("endpoint", Text), ("status", Text), ("protocol", Text), ("dialect", Text), ("found_in", Text),
            ],
            Self::Fields => &[("place", Text), ("name", Text)],
            Self::Faults => &[
                ("target", Text), ("first_scan", Integer), ("channel", Text), ("code", Text), ("start_known", Boolean),
                ("outcome", Text), ("days", Integer),
            ],
            Self::Changes => &[
                ("target", Text), ("kind", Text), ("channel", Text), ("skill", Text), ("source", Text),
                ("version", Integer), ("detail", Text), ("before", Text), ("after", Text), ("previous_scan", Integer),
                ("seen_at", Time),
            ],
            Self::Versions => &[
                ("target", Text), ("channel", Text), ("skill", Text), ("number", Integer), ("seen_at", Time),
                ("source", Text), ("flaw", Text), ("snapshot", Text), ("content", Text), ("replaces", Text),
            ],
            Self::Files => &[
                ("snapshot", Text), ("content", Text), ("path", Text), ("sha256", Text), ("size", Integer),
                ("executable", Boolean), ("has_text", Boolean),
            ],
            Self::Indexes => &[("source", Text), ("url", Text), ("sha256", Text), ("decides_status", Boolean)],
            Self::Texts | Self::IndexBodies => &[("sha256", Text), ("text", Text), ("recoded", Boolean)],
            Self::Withheld => &[("stratum", Text), ("figure", Text), ("value", Text), ("stage", Text), ("count", Integer)],
        }
    }

    /// The table's particular cells, each from the field of the same name.
    pub(super) fn cells_from(self, object: &Value) -> impl Iterator<Item = Cell<'_>> {
        cells_by_name(self.particular(), object)
    }
}

/// A cell for each heading. It is null unless `object` has a field of that name.
pub(super) fn cells_by_name<'a>(headings: &[(&str, Kind)], object: &'a Value) -> impl Iterator<Item = Cell<'a>> {
    headings.iter().map(|&(name, kind)| match (kind, &object[name]) {
        (Text, value) => value.as_str().into(),
        (Integer, value) => value.as_i64().into(),
        (Boolean, value) => value.as_bool().into(),
        (Time, value) => value.as_str().and_then(|time| time.parse().ok()).map_or(Cell::Null, Cell::Time),
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::export::STUDY_DICTIONARY;
    use skillcensus_verify::model::Client;

    #[test]
    fn every_column_is_in_the_dictionary_under_its_table() {
        let (common, _) = STUDY_DICTIONARY.split_once("\n### ").unwrap();
        let is_a_clients = |name: &str| Client::ALL.iter().any(|it| name.starts_with(&it.as_str().replace('-', "_")));
        for table in StudyTable::ALL {
            let (_, rest) = STUDY_DICTIONARY.split_once(&format!("\n### {table}\n")).unwrap();
            let own = rest.split("\n##").next().unwrap();
            for (name, _) in table.headings() {
                let cell = format!("`{name}`");
                assert!(own.contains(&cell) || common.contains(&cell) || is_a_clients(name), "{table}: {name}");
            }
        }
    }
}
