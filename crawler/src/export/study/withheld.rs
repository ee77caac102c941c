//! How a site that has opted out stays in the study's figures, and cannot be found among its rows.
//!
//! Its result keeps a row that has only what the funnel and the panel need. Any more detail, such as its top-level
//! domain beside its findings, would be a fingerprint. So for every other figure the study gives only the difference
//! between the published count and the count of the named rows, which any reader of the dashboard could work out.

use std::collections::BTreeMap;

use serde::Serialize;
use serde_json::{Value, json};
use skillcensus_verify::model::{EndpointStatus, ROOT, Report, Status};

use crate::statistics::{
    Band, Cohort, Facet, Funnel, MemberNote, PublisherTally, ScanTally, Stage, Stratum, Totals, facets_of, roll_up,
};
use crate::store::read::study::StudiedResult;

/// The columns that a withheld result has. It is made from the cohort, which outlasts a purge.
#[derive(PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub(super) struct UnnamedResult {
    stratum: Stratum,
    status: Option<Status>,
    conclusive: bool,
    publishing: Option<bool>,
    installable: Option<bool>,
    mcp_conclusive: bool,
    serves_mcp_skills: Option<bool>,
    conclusive_since: Option<i32>,
    conclusive_until: Option<i32>,
    stages: Option<String>,
    places: Option<String>,
    notes: Option<String>,
}

/// What a member's places add up to: the stages that it reached, the labels at which it publishes, and its notes.
pub(super) fn member_columns(cohort: &Cohort) -> [Option<String>; 3] {
    [Facet::Stage, Facet::Place, Facet::Member].map(|facet| {
        let mut values = Vec::from_iter(facet.values_in(&cohort.facets));
        // A scan of ruleset 1 or 2 knew only the root, and does not name it.
        values.extend(
            (facet == Facet::Place && values.is_empty() && cohort.has(Facet::Stage, Stage::Publishing)).then_some(ROOT),
        );
        if facet == Facet::Member {
            values.extend(cohort.has(Facet::Mcp, EndpointStatus::ServesSkills).then_some("serves-mcp"));
            values.extend(cohort.has(Facet::Mcp, "only").then_some("only-mcp"));
        }
        Some(values.join(" ")).filter(|words| cohort.stratum == Stratum::List && !words.is_empty())
    })
}

impl UnnamedResult {
    pub(super) fn of(cohort: &Cohort, conclusive_run: Option<(i32, i32)>) -> Self {
        let (conclusive, mcp_conclusive) =
            (cohort.has(Facet::Stage, Stage::Conclusive), cohort.has(Facet::Mcp, "conclusive"));
        let serves = cohort.has(Facet::Mcp, EndpointStatus::ServesSkills);
        let status = Facet::Status.values_in(&cohort.facets).next().and_then(|status| status.parse().ok());
        let [stages, places, notes] = member_columns(cohort);
        Self {
            stratum: cohort.stratum,
            status,
            stages,
            places,
            notes,
            conclusive,
            publishing: conclusive.then(|| status.is_some_and(Status::is_publishing)),
            installable: conclusive.then(|| cohort.has(Facet::Stage, Stage::Installable)),
            mcp_conclusive,
            serves_mcp_skills: (serves || mcp_conclusive).then_some(serves),
            conclusive_since: conclusive_run.map(|(since, _)| since),
            conclusive_until: conclusive_run.map(|(_, until)| until),
        }
    }
}

const LEFT_OUT: [Facet; 7] =
    [Facet::Status, Facet::Stage, Facet::Place, Facet::Member, Facet::Best, Facet::Band, Facet::Has];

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
        let is_left_out = |kind| LEFT_OUT.iter().any(|it| it.as_str() == kind);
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
    /// By the member's id, for those that have other places: the facets of its root, and of each of those.
    organisations: BTreeMap<i32, NamedMember>,
}

#[derive(Default)]
struct NamedMember {
    root: Vec<String>,
    notes: Vec<MemberNote>,
    places: Vec<Vec<String>>,
}

impl Remainders {
    pub(super) fn count_named(&mut self, result: &StudiedResult, report: &Report, cohort: &Cohort) {
        let (facets, stratum, rank) = (facets_of(report), cohort.stratum, result.rank);
        let member = result.member.as_ref().map(|(id, _)| *id);
        if result.is_counted {
            self.publishers.add(report, member.filter(|_| result.is_adopter));
        }
        if stratum != Stratum::List {
            self.named.add_facets(stratum, &facets, 1);
            if let Some(member) = member.filter(|_| result.is_counted) {
                self.organisations.entry(member).or_default().places.push(facets);
            }
            return;
        }
        if result.is_counted && report.elsewhere.is_empty() {
            self.named.add_facets(stratum, &facets, 1);
        } else {
            let member = self.organisations.entry(result.target_id).or_default();
            (member.root, member.notes) =
                (facets, Vec::from_iter((!result.is_counted).then_some(MemberNote::Forwarded)));
        }
        let band = rank.map(|rank| ("band", Band::of(rank).as_str()));
        for stage in Facet::Stage.values_in(&cohort.facets).filter_map(|stage| stage.parse().ok()) {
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
        for NamedMember { root, notes, places } in self.organisations.values() {
            let places = Vec::from_iter(places.iter().map(|facets| ("", &facets[..])));
            self.named.add_facets(Stratum::List, &roll_up(root, &places, notes), 1);
        }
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
