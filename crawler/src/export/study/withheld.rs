//! How a site that has opted out stays in the study's figures, and cannot be found among its rows.
//!
//! Its result keeps a row that has only what the funnel and the panel need. Any more detail, such as its top-level
//! domain beside its findings, would be a fingerprint. So for every other figure the study gives only the difference
//! between the published count and the count of the named rows, which any reader of the dashboard could work out.

use std::collections::BTreeMap;

use serde::Serialize;
use serde_json::{Value, json};
use skillcensus_verify::model::{EndpointStatus, Report};

use crate::statistics::{Band, Cohort, Facet, Funnel, PublisherTally, ScanTally, Stage, Stratum, Totals, facets_of};

/// The columns that a withheld result has. It is made from the cohort, which outlasts a purge.
#[derive(PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub(super) struct UnnamedResult {
    stratum: Stratum,
    status: Option<String>,
    conclusive: bool,
    publishing: Option<bool>,
    installable: Option<bool>,
    mcp_conclusive: bool,
    serves_mcp_skills: Option<bool>,
    conclusive_since: Option<i32>,
    conclusive_until: Option<i32>,
}

impl UnnamedResult {
    pub(super) fn of(cohort: &Cohort, conclusive_run: Option<(i32, i32)>) -> Self {
        let (conclusive, mcp_conclusive) =
            (cohort.has(Facet::Stage, Stage::Conclusive), cohort.has(Facet::Mcp, "conclusive"));
        let serves = cohort.has(Facet::Mcp, EndpointStatus::ServesSkills);
        Self {
            stratum: cohort.stratum,
            status: Facet::Status.values_in(&cohort.facets).next().map(str::to_owned),
            conclusive,
            publishing: conclusive.then(|| cohort.has(Facet::Stage, Stage::Publishing)),
            installable: conclusive.then(|| cohort.has(Facet::Stage, Stage::Installable)),
            mcp_conclusive,
            serves_mcp_skills: (serves || mcp_conclusive).then_some(serves),
            conclusive_since: conclusive_run.map(|(since, _)| since),
            conclusive_until: conclusive_run.map(|(_, until)| until),
        }
    }
}

/// Names one published count.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct CountKey {
    pub(super) stratum: Stratum,
    pub(super) figure: String,
    pub(super) value: String,
    pub(super) stage: Option<Stage>,
}

#[derive(Default)]
struct Counts(BTreeMap<CountKey, i64>);

impl Counts {
    fn add(&mut self, stratum: Stratum, (figure, value): (&str, &str), stage: Option<Stage>, count: i64) {
        *self.0.entry(CountKey { stratum, figure: figure.into(), value: value.into(), stage }).or_default() += count;
    }

    /// Leaves out the facets that the withheld rows have themselves, and those that no figure counts alone.
    fn add_facets(&mut self, stratum: Stratum, facets: &[String], count: i64) {
        let is_left_out =
            |kind| [Facet::Status, Facet::Stage, Facet::Band, Facet::Has].iter().any(|it| it.as_str() == kind);
        for facet in facets.iter().filter_map(|facet| facet.split_once(':')).filter(|(kind, _)| !is_left_out(*kind)) {
            self.add(stratum, facet, None, count);
        }
    }

    fn add_funnel(&mut self, part: (&str, &str), funnel: Funnel) {
        for (stage, count) in Stage::ALL.iter().map(|&stage| (stage, funnel.at(stage))) {
            self.add(Stratum::List, part, Some(stage), count.into());
        }
    }

    /// Adds what only publishers' reports can tell, each number under its path in the API's `totals`.
    fn add_totals(&mut self, totals: &Totals) {
        let Totals { generated, distinct_indexes, skills, .. } = totals;
        self.add_numbers("", &json!({"generated": generated, "distinct_indexes": distinct_indexes, "skills": skills}));
    }

    fn add_numbers(&mut self, path: &str, json: &Value) {
        if let Some(count) = json.as_i64() {
            self.add(Stratum::List, ("totals", &path[1..]), None, count);
        }
        for (name, inner) in json.as_object().into_iter().flatten() {
            self.add_numbers(&format!("{path}.{name}"), inner);
        }
    }
}

/// Counts one scan's named rows, to find what the published counts have beyond them.
#[derive(Default)]
pub(super) struct Remainders {
    named: Counts,
    publishers: PublisherTally,
}

impl Remainders {
    pub(super) fn count_named(&mut self, report: &Report, stratum: Stratum, rank: Option<i32>) {
        let facets = facets_of(report);
        self.named.add_facets(stratum, &facets, 1);
        if stratum != Stratum::List {
            return;
        }
        self.publishers.add(report);
        let band = rank.map(|rank| ("band", Band::of(rank).as_str()));
        for stage in Facet::Stage.values_in(&facets).filter_map(|stage| stage.parse().ok()) {
            for part in band.into_iter().chain([("tld", report.target.top_level_domain())]) {
                self.named.add(stratum, part, Some(stage), 1);
            }
        }
    }

    /// Each difference that is not zero, in order.
    pub(super) fn finish(
        mut self,
        tally: &ScanTally,
        totals: &Totals,
        tlds: Vec<(String, Funnel)>,
    ) -> Vec<(CountKey, i64)> {
        self.named.add_totals(&tally.totals(&self.publishers, None));
        let mut published = Counts::default();
        published.add_totals(totals);
        tally.cohorts.values().for_each(|it| published.add_facets(it.stratum, &it.facets, it.targets.into()));
        totals.bands.iter().for_each(|(band, slice)| published.add_funnel(("band", band.as_str()), slice.funnel));
        tlds.iter().for_each(|(tld, funnel)| published.add_funnel(("tld", tld), *funnel));
        // A value that a site wrote may name it, so the dashboard shows one only while a named site has it too.
        let is_quoted = |key: &CountKey| key.figure.parse().is_ok_and(Facet::is_written_by_sites);
        published.0.retain(|key, _| !is_quoted(key) || self.named.0.contains_key(key));
        for (key, count) in self.named.0 {
            *published.0.entry(key).or_default() -= count;
        }
        published.0.into_iter().filter(|(_, count)| *count != 0).collect()
    }
}
