//! The rows that one scan's results give.

use std::collections::{BTreeMap, HashSet};

use serde_json::json;
use skillcensus_verify::changes::{publishes, skills_on};
use skillcensus_verify::model::{Channel, Report, Skill};

use super::files::StudyFiles;
use super::tables::{StudyTable, cells_by_name};
use super::withheld::{Remainders, UnnamedResult, member_columns};
use crate::export::columns::{Cell, domain_cells, finding_cells, skill_cells};
use crate::export::error::Result;
use crate::statistics::{Band, Cohort, Facet, Funnel, IdSet, ScanTally, Stratum, conclusive_run};
use crate::store::StoreError;
use crate::store::read::study::{StudiedResult, StudiedScan};

pub(super) struct ScanRows<'a> {
    scan: &'a StudiedScan,
    tally: &'a ScanTally,
    /// The conclusive members in each of the list's scans, and this scan's place among those.
    conclusive: (&'a [(i32, IdSet)], Option<usize>),
    /// Kept for the end, and in order of what they show, so that no position or neighbour gives one away. Each is
    /// with whether it is withheld, which is not known of a pruned one.
    unnamed: BTreeMap<(Option<bool>, UnnamedResult), u32>,
    remainders: Remainders,
}

impl<'a> ScanRows<'a> {
    pub(super) fn new(scan: &'a StudiedScan, tally: &'a ScanTally, conclusive: &'a [(i32, IdSet)]) -> Self {
        let conclusive = (conclusive, conclusive.iter().position(|(id, _)| *id == scan.id));
        Self { scan, tally, conclusive, unnamed: BTreeMap::new(), remainders: Remainders::default() }
    }

    pub(super) fn add(&mut self, files: &mut StudyFiles, result: &StudiedResult) -> Result<()> {
        let cohort = self.tally.cohorts.get(&result.cohort_id);
        let cohort = cohort.ok_or_else(|| StoreError::Unreadable("a result has no cohort".to_owned()))?;
        let run = self.conclusive_run(result.target_id);
        let Some(report) = result.report.as_ref().filter(|report| !was_purged(report, cohort)) else {
            *self.unnamed.entry((Some(true), UnnamedResult::of(cohort, run))).or_default() += 1;
            return Ok(());
        };
        self.remainders.count_named(result, report, cohort);
        let particular: [Cell; 7] = [
            false.into(),
            result.rank.into(),
            result.rank.map(|rank| Band::of(rank).as_str()).into(),
            Cell::Time(result.checked_at),
            run.map(|(since, _)| since).into(),
            run.map(|(_, until)| until).into(),
            (report.mcp_conclusive == Some(true)).into(),
        ];
        let [stages, places, notes] = member_columns(cohort);
        let member = result.member.as_ref().map(|(_, name)| name.as_str());
        let of_member = [member.into(), result.is_counted.into(), stages.into(), places.into(), notes.into()];
        write_named(files, self.scan, cohort.stratum, report, (particular, of_member))
    }

    /// Takes the member's id if it was conclusive.
    pub(super) fn add_pruned(&mut self, cohort: &Cohort, target: Option<i32>) {
        let run = target.and_then(|target| self.conclusive_run(target));
        *self.unnamed.entry((None, UnnamedResult::of(cohort, run))).or_default() += 1;
    }

    fn conclusive_run(&self, target: i32) -> Option<(i32, i32)> {
        conclusive_run(self.conclusive.0, self.conclusive.1?, target)
    }

    /// Takes the scan's stored funnel for each top-level domain.
    pub(super) fn finish(self, files: &mut StudyFiles, tlds: Vec<(String, Funnel)>) -> Result<()> {
        let headings = StudyTable::Results.headings();
        for ((withheld, unnamed), count) in self.unnamed {
            let mut row = json!(unnamed);
            (row["scan"], row["list"], row["withheld"]) = (json!(self.scan.id), json!(self.scan.list), json!(withheld));
            (row["ruleset"], row["vantage"]) = (json!(self.scan.ruleset), json!(self.scan.vantage));
            let cells = Vec::from_iter(cells_by_name(&headings, &row));
            (0..count).try_for_each(|_| files.write_row(StudyTable::Results, &cells))?;
        }
        for (key, count) in self.remainders.finish(self.tally, &self.scan.totals, tlds) {
            let stage = key.stage.map(|stage| stage.as_str());
            let cells: [Cell; 5] =
                [key.stratum.as_str().into(), key.figure.into(), key.value.into(), stage.into(), count.into()];
            files.write_for(self.scan, StudyTable::Withheld, cells)?;
        }
        Ok(())
    }
}

/// A site that was purged and then readmitted has a name again, but its old reports are no longer what was counted.
fn was_purged(report: &Report, cohort: &Cohort) -> bool {
    !cohort.has(Facet::Status, report.status)
        || cohort.has(Facet::Mcp, "conclusive") && report.mcp_conclusive != Some(true)
}

fn write_named<'r>(
    files: &mut StudyFiles,
    scan: &'r StudiedScan,
    stratum: Stratum,
    report: &'r Report,
    (particular, of_member): ([Cell<'r>; 7], [Cell<'r>; 5]),
) -> Result<()> {
    let mut write = |table, rest: &mut dyn Iterator<Item = Cell<'r>>| {
        files.write_for(scan, table, [report.target.as_str().into(), stratum.as_str().into()].into_iter().chain(rest))
    };
    write(StudyTable::Results, &mut particular.into_iter().chain(domain_cells(report)).chain(of_member))?;
    for finding in &report.findings {
        write(StudyTable::Findings, &mut finding_cells(finding))?;
    }
    let channels = Channel::ALL.iter().filter(|channel| publishes(report, **channel));
    let counted = channels.flat_map(|channel| skills_on(report, *channel).into_values());
    let counted: HashSet<*const Skill> = counted.map(std::ptr::from_ref).collect();
    for skill in &report.skills {
        let particular: [Cell; 2] =
            [counted.contains(&std::ptr::from_ref(skill)).into(), skill.snapshot.map(|id| id.to_string()).into()];
        write(StudyTable::Skills, &mut particular.into_iter().chain(skill_cells(skill)))?;
    }
    for server in &report.mcp {
        let (endpoint, status) = (Some(server.endpoint.as_str()), Some(server.status.as_str()));
        let texts =
            [endpoint, status, server.protocol.as_deref(), server.dialect.as_deref(), server.found_in.as_deref()];
        write(StudyTable::Endpoints, &mut texts.into_iter().map(Cell::from))?;
    }
    for index in &report.indexes {
        let cells: [Cell; 4] = [
            index.source.as_str().into(),
            index.url.as_str().into(),
            index.sha256.to_string().into(),
            index.decides_status.into(),
        ];
        write(StudyTable::Indexes, &mut cells.into_iter())?;
    }
    for field in &report.undefined_fields {
        write(StudyTable::Fields, &mut [field.place.as_str(), &field.name].into_iter().map(Cell::from))?;
    }
    files.indexes.extend(report.indexes.iter().map(|index| index.sha256));
    Ok(())
}
