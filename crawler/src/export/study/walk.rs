//! Walks every list and scan, and gives each table its rows.

use std::collections::HashMap;

use futures_util::{Stream, StreamExt};
use skillcensus_verify::model::{Channel, Sha256, decode_text};
use tokio::runtime::Handle;

use super::files::{Append, StudyFiles};
use super::pruned::PrunedRows;
use super::results::ScanRows;
use super::tables::StudyTable;
use crate::export::columns::Cell;
use crate::export::error::{ExportError, Result};
use crate::statistics::IdSet;
use crate::store::Store;
use crate::store::read::study::{StudiedScan, StudyReader};
use crate::store::summaries::faults::ListFaults;

/// It blocks, so it needs one of the runtime's blocking threads. Gives the names of the files.
pub(super) fn write(store: &Store, list: Option<&str>, licence: Option<String>, append: Append) -> Result<Vec<String>> {
    let mut db = wait(store.read_study())?;
    let (scans, publishers) = (wait(db.scans(list))?, wait(db.publishers())?);
    if scans.is_empty() {
        return Err(ExportError::NoCompleteScan);
    }
    let mut files = StudyFiles::new(append)?;
    for of_one_list in scans.chunk_by(|one, next| one.list == next.list) {
        let conclusive = wait(db.conclusive_members(&of_one_list[0].list))?;
        let mut faults = ListFaults::default();
        for scan in of_one_list {
            files.write_for(scan, StudyTable::Scans, StudyTable::Scans.cells_from(&scan.details))?;
            write_results(&mut db, &mut files, scan, &conclusive)?;
            wait(db.follow_faults(&mut faults, scan))?;
            write_faults(&mut files, scan, &faults, &publishers)?;
            for version in each(db.versions(scan.id)) {
                files.write_for(scan, StudyTable::Versions, StudyTable::Versions.cells_from(&version?))?;
            }
            for change in each(db.changes(scan.id)) {
                files.write_for(scan, StudyTable::Changes, StudyTable::Changes.cells_from(&change?))?;
            }
        }
    }
    for file in each(db.files(list)) {
        files.write(StudyTable::Files, StudyTable::Files.cells_from(&file?))?;
    }
    for text in each(db.texts(list)) {
        write_text(&mut files, StudyTable::Texts, text?)?;
    }
    let indexes = std::mem::take(&mut files.indexes).into_iter().map(|digest| *digest.as_bytes()).collect();
    for body in each(db.index_bodies(indexes)) {
        write_text(&mut files, StudyTable::IndexBodies, body?)?;
    }
    files.finish(&scans, licence)
}

fn write_text(files: &mut StudyFiles, table: StudyTable, (sha256, bytes): (Sha256, Vec<u8>)) -> Result<()> {
    let is_recoded = str::from_utf8(&bytes).is_err();
    files.write(table, [sha256.to_string().into(), Cell::Text(decode_text(&bytes)), is_recoded.into()])
}

fn wait<T>(work: impl Future<Output = T>) -> T {
    Handle::current().block_on(work)
}

fn each<T>(mut rows: impl Stream<Item = T> + Unpin) -> impl Iterator<Item = T> {
    std::iter::from_fn(move || wait(rows.next()))
}

fn write_results(
    db: &mut StudyReader,
    files: &mut StudyFiles,
    scan: &StudiedScan,
    conclusive: &[(i32, IdSet)],
) -> Result<()> {
    let (tally, tlds) = (wait(db.tally(scan.id))?, wait(db.tld_funnels(scan.id))?);
    let mut rows = ScanRows::new(scan, &tally, conclusive);
    let mut absent_on = |channel| wait(db.absent_members(scan.id, channel));
    let mut pruned = PrunedRows::new(&tally, absent_on(Channel::WellKnown)?, absent_on(Channel::Mcp)?);
    for result in each(db.results(scan.id)) {
        let result = result?;
        pruned.except(&result);
        rows.add(files, &result)?;
    }
    if scan.is_pruned() {
        pruned.into_rows().for_each(|(cohort, id)| rows.add_pruned(cohort, id));
    }
    rows.finish(files, tlds)
}

fn write_faults(
    files: &mut StudyFiles,
    scan: &StudiedScan,
    faults: &ListFaults,
    publishers: &HashMap<i32, String>,
) -> Result<()> {
    let mut rows = Vec::from_iter(faults.spans().map(|(channel, span)| {
        let named = publishers.get(&span.target).map(|name| (name.as_str(), span.first.id));
        (named.is_none(), named, channel, &span.code, span.is_start_known, span.outcome, span.days())
    }));
    // Sorted by what they show, so that the order tells nothing more about those that are withheld.
    rows.sort();
    rows.into_iter().try_for_each(|(_, named, channel, code, is_start_known, outcome, days)| {
        let (target, first_scan) = named.unzip();
        let cells: [Cell; 7] = [
            target.into(),
            first_scan.into(),
            channel.as_str().into(),
            code.as_str().into(),
            is_start_known.into(),
            outcome.as_str().into(),
            i64::from(days).into(),
        ];
        files.write_for(scan, StudyTable::Faults, cells)
    })
}
