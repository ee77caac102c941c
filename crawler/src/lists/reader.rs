//! Turns a list's rows into members. It checks each row, applies `top`, and drops duplicates.

use std::collections::HashSet;
use std::fs::File;
use std::io::{BufReader, Cursor, Read};
use std::{fmt, io};

use sha2::Digest;
use skillcensus_verify::model::{Sha256, Target};

use super::layout::ListLayout;
use super::records::{TableReader, TableRow};
use super::registry::RegistryListing;
use super::unpack::TextStream;
use super::{ListOptions, ListSource, Result, cells, unpack, unusable};

/// How much of a file its layout is worked out from.
const START_BYTES: u64 = 2 << 20;
const REJECTIONS_KEPT: u64 = 20;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ListMember {
    pub rank: Option<i32>,
    pub target: Target,
}

/// `rank,target`. A list's hash is that of these lines.
impl fmt::Display for ListMember {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(rank) = self.rank {
            write!(f, "{rank}")?;
        }
        match self.target.as_str() {
            target if target.contains(',') => write!(f, ",\"{target}\""),
            target => write!(f, ",{target}"),
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct RejectedRow {
    pub line: u64,
    /// The start of the cell at fault.
    pub text: String,
    pub reason: String,
}

impl fmt::Display for RejectedRow {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "line {}: {:?}: {}", self.line, self.text, self.reason)
    }
}

pub type ListRow = std::result::Result<ListMember, RejectedRow>;

/// What became of the rows so far. Titles, headings, comments and empty rows are not counted.
#[derive(Clone, Debug, Default)]
pub struct ImportCounts {
    /// How the file was understood, in words.
    pub layout: String,
    pub read: u64,
    pub kept: u64,
    pub duplicates: u64,
    pub rejected: u64,
    pub beyond_top: u64,
    /// Rows that were cut to their host, since the options do not keep paths.
    pub paths_dropped: u64,
    pub first_rejections: Vec<RejectedRow>,
}

enum RowSource {
    Table(Box<TableReader<BufReader<TextStream>>>, ListLayout),
    Registry(std::vec::IntoIter<Target>),
}

/// Reads a list a row at a time. Reading blocks the thread.
pub struct ListReader {
    source: RowSource,
    options: ListOptions,
    /// 96 bits of the hash of each target seen. That is far smaller than the names, and enough to avoid collisions.
    /// The first byte chooses one of 256 sets, because a single large set would need twice the memory while it grows.
    seen: Vec<HashSet<[u8; 11]>>,
    hash: sha2::Sha256,
    pub counts: ImportCounts,
}

impl ListReader {
    pub async fn open(source: ListSource, options: &ListOptions) -> Result<Self> {
        let (file, options) = (source.open().await?, options.clone());
        tokio::task::spawn_blocking(|| Self::new(file, options)).await.map_err(io::Error::other)?
    }

    pub(super) fn new(file: File, options: ListOptions) -> Result<Self> {
        let mut text = unpack::text(file)?;
        let mut start = Vec::new();
        text.by_ref().take(START_BYTES).read_to_end(&mut start)?;
        let layout = if is_json(&start)? { None } else { Some(ListLayout::detect(&start, &options)?) };
        let text = BufReader::with_capacity(1 << 16, Box::new(Cursor::new(start).chain(text)) as TextStream);
        let (layout, source) = match layout {
            Some(layout) => {
                (layout.to_string(), RowSource::Table(Box::new(TableReader::new(text, layout.separator)), layout))
            }
            None => RegistryListing::read(text)
                .map(|list| (list.describe(), RowSource::Registry(list.endpoints.into_iter())))?,
        };
        let counts = ImportCounts { layout, ..ImportCounts::default() };
        Ok(Self { source, options, seen: vec![HashSet::new(); 256], hash: sha2::Sha256::new(), counts })
    }

    /// The next row that is kept or rejected. A list that ends with nothing kept is an error.
    pub fn next_row(&mut self) -> Result<Option<ListRow>> {
        let is_ranked = matches!(&self.source, RowSource::Table(_, layout) if layout.ranks.is_some());
        while let Some(row) = self.next_candidate()? {
            self.counts.read += 1;
            let mut member = match row.inspect_err(|rejected| self.count_rejection(rejected)) {
                Ok(member) => member,
                rejected => return Ok(Some(rejected)),
            };
            let place = if is_ranked { member.rank.map(|rank| rank as u64) } else { Some(self.counts.kept + 1) };
            if self.options.top.is_some_and(|top| place.is_none_or(|place| place > top.into())) {
                self.counts.beyond_top += 1;
                continue;
            }
            if !self.options.keep_paths {
                let host = member.target.without_path();
                self.counts.paths_dropped += u64::from(host != member.target);
                member.target = host;
            }
            if self.is_new(&member.target) {
                self.counts.kept += 1;
                self.hash.update(format!("{member}\n"));
                return Ok(Some(Ok(member)));
            } else {
                self.counts.duplicates += 1;
            }
        }
        match &self.counts {
            ImportCounts { kept: 1.., .. } => Ok(None),
            ImportCounts { beyond_top: 1.., .. } => unusable("no target has a rank within --top"),
            ImportCounts { layout, first_rejections, .. } => {
                let example = first_rejections.first().map(|rejection| format!("; {rejection}")).unwrap_or_default();
                unusable(format!("it holds no target ({layout}){example}"))
            }
        }
    }

    /// The hash of the members read so far, each written as a `rank,target` line.
    pub fn hash(&self) -> Sha256 {
        <[u8; 32]>::from(self.hash.clone().finalize()).into()
    }

    fn next_candidate(&mut self) -> Result<Option<ListRow>> {
        match &mut self.source {
            RowSource::Registry(endpoints) => Ok(endpoints.next().map(|target| Ok(ListMember { rank: None, target }))),
            RowSource::Table(records, layout) => loop {
                match records.read()? {
                    Some(record) if record.line <= layout.header_line => {}
                    record => return Ok(record.map(|record| member(&record, layout, &self.options))),
                }
            },
        }
    }

    fn is_new(&mut self, target: &Target) -> bool {
        let [first, rest @ ..] = *Sha256::of(target.as_str()).as_bytes();
        self.seen[usize::from(first)].insert(std::array::from_fn(|index| rest[index]))
    }

    fn count_rejection(&mut self, row: &RejectedRow) {
        self.counts.rejected += 1;
        self.counts.first_rejections.extend((self.counts.rejected <= REJECTIONS_KEPT).then(|| row.clone()));
    }
}

/// Also refuses web pages and binary files, because stray domain names in them could be mistaken for a list.
fn is_json(start: &[u8]) -> Result<bool> {
    let start = start.trim_ascii_start();
    let opening = start[..start.len().min(16)].to_ascii_lowercase();
    if [&b"<!doctype"[..], b"<html", b"<?xml"].iter().any(|tag| opening.starts_with(tag)) {
        return unusable("it is a web page or XML, not a list: use the address of the file itself");
    }
    if start.iter().take(512).any(|&byte| byte == 0) {
        return unusable("it is not text, gzip or zip: save it as CSV (UTF-8)");
    }
    Ok(match start {
        [b'[', rest @ ..] => matches!(rest.trim_ascii_start().first(), Some(b'{' | b'"' | b']')),
        start => start.starts_with(b"{"),
    })
}

fn member(record: &TableRow, layout: &ListLayout, options: &ListOptions) -> ListRow {
    let reject = |cell: &str, reason: &str| RejectedRow {
        line: record.line,
        text: cell.chars().take(80).collect(),
        reason: reason.to_owned(),
    };
    let cell = record.cell(layout.targets.index);
    if cell.split('#').next().is_some_and(|name| name.contains(char::REPLACEMENT_CHARACTER)) {
        return Err(reject(cell, "it is not UTF-8: save the file as UTF-8"));
    }
    let target = cells::target(cell).map_err(|error| reject(cell, &error.to_string()))?;
    if layout.header_line == 0 && options.column.is_none() {
        let mut later = record.cells.iter().skip(layout.targets.index + 1).filter_map(|cell| cells::target(cell).ok());
        if later.any(|other| other != target && !other.is_address()) {
            return Err(reject(cell, "its line holds another domain: give one a line, or choose with --column"));
        }
    }
    let rank = match layout.ranks.as_ref().map_or("", |ranks| record.cell(ranks.index)) {
        cell if cells::is_missing(cell) => None,
        cell => Some(cells::rank(cell).ok_or_else(|| reject(cell, "the rank is not a whole number"))?),
    };
    Ok(ListMember { rank, target })
}
