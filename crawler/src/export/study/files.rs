//! The study's files while they are written, and the manifest that describes them.

use std::collections::{BTreeMap, BTreeSet};
use std::io;

use serde_json::{Value, json};
use sha2::Digest;
use skillcensus_verify::model::Sha256;

use super::tables::StudyTable;
use crate::export::columns::Cell;
use crate::export::error::{Result, encoding};
use crate::export::manifest::{GENERATOR, RIGHTS};
use crate::export::parquet::ParquetWriter;
use crate::store::read::study::StudiedScan;

/// What every column of the study means, in Markdown.
pub const STUDY_DICTIONARY: &str = include_str!("../../../../docs/dictionary.md");
/// DuckDB views that give the dashboard's figures from the study's folder.
pub const STUDY_QUERIES: &str = include_str!("../../../../docs/queries.sql");

const MANIFEST: &str = "manifest.json";

/// Adds bytes to the end of the file with the given name.
pub(super) type Append<'a> = &'a mut dyn FnMut(&str, &[u8]) -> io::Result<()>;

pub(super) struct StudyFiles<'a> {
    tables: BTreeMap<StudyTable, TableFile>,
    append: Append<'a>,
    /// The digests in the rows of `indexes` so far.
    pub(super) indexes: BTreeSet<Sha256>,
}

struct TableFile {
    writer: ParquetWriter,
    rows: u64,
    bytes: u64,
    hash: sha2::Sha256,
}

impl TableFile {
    fn pass_on(&mut self, table: StudyTable, is_last: bool, append: Append) -> Result<()> {
        let ready = self.writer.take(is_last).map_err(encoding)?;
        if ready.is_empty() {
            return Ok(());
        }
        self.bytes += ready.len() as u64;
        self.hash.update(&ready);
        append(&table.file_name(), &ready).map_err(encoding)
    }
}

impl<'a> StudyFiles<'a> {
    pub(super) fn new(append: Append<'a>) -> Result<Self> {
        let start = |&table: &StudyTable| {
            let writer = ParquetWriter::new(&table.headings()).map_err(encoding)?;
            Ok((table, TableFile { writer, rows: 0, bytes: 0, hash: sha2::Sha256::new() }))
        };
        Ok(Self { tables: StudyTable::ALL.iter().map(start).collect::<Result<_>>()?, append, indexes: BTreeSet::new() })
    }

    pub(super) fn write<'c>(&mut self, table: StudyTable, row: impl IntoIterator<Item = Cell<'c>>) -> Result<()> {
        self.write_row(table, &Vec::from_iter(row))
    }

    pub(super) fn write_row(&mut self, table: StudyTable, row: &[Cell]) -> Result<()> {
        let file = self.tables.get_mut(&table).expect("every table has a file");
        file.rows += 1;
        file.writer.write(row).map_err(encoding)?;
        file.pass_on(table, false, self.append)
    }

    /// Writes a row that starts with the scan's columns.
    pub(super) fn write_for<'c>(
        &mut self,
        scan: &'c StudiedScan,
        table: StudyTable,
        rest: impl IntoIterator<Item = Cell<'c>>,
    ) -> Result<()> {
        let leading: [Cell; 4] =
            [scan.id.into(), scan.list.as_str().into(), scan.ruleset.into(), scan.vantage.as_deref().into()];
        self.write(table, leading.into_iter().chain(rest))
    }

    /// Ends every table, and adds the dictionary, the queries and the manifest. Gives the names of all the files.
    pub(super) fn finish(self, scans: &[StudiedScan], licence: Option<String>) -> Result<Vec<String>> {
        let mut files = Vec::new();
        for (table, mut file) in self.tables {
            file.pass_on(table, true, self.append)?;
            let sha256 = Sha256::from(<[u8; 32]>::from(file.hash.finalize()));
            let columns = table.headings().into_iter().map(|(name, kind)| json!({"name": name, "type": kind}));
            files.push(json!({
                "name": table.file_name(), "bytes": file.bytes, "sha256": sha256, "table": table, "rows": file.rows,
                "columns": Value::from_iter(columns),
            }));
        }
        for (name, text) in [("dictionary.md", STUDY_DICTIONARY), ("queries.sql", STUDY_QUERIES)] {
            (self.append)(name, text.as_bytes()).map_err(encoding)?;
            files.push(json!({"name": name, "bytes": text.len(), "sha256": Sha256::of(text)}));
        }
        let names =
            files.iter().filter_map(|file| file["name"].as_str()).chain([MANIFEST]).map(str::to_owned).collect();
        let manifest = json!({
            "generator": GENERATOR,
            "simulated": scans.iter().any(|scan| scan.details["simulated"] == true),
            "licence": licence,
            "rights": RIGHTS,
            "scans": Value::from_iter(scans.iter().map(|scan| scan.id)),
            "pruned_scans": Value::from_iter(scans.iter().filter(|scan| scan.is_pruned()).map(|scan| scan.id)),
            "sources": Value::from_iter(scans.iter().map(source)),
            "files": files,
        });
        (self.append)(MANIFEST, format!("{manifest:#}\n").as_bytes()).map_err(encoding)?;
        Ok(names)
    }
}

/// Where a scan's list came from, and what the scan probed.
fn source(scan: &StudiedScan) -> Value {
    let columns =
        ["list_hash", "list_url", "list_fetched_at", "tranco_id", "channels", "subdomains", "paths", "version"];
    let own = [("scan", scan.id.into()), ("list", scan.list.as_str().into())];
    Value::from_iter(own.into_iter().chain(columns.map(|name| (name, scan.details[name].clone()))))
}
