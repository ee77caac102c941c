//! Turns a list's rows into members. It checks each row, applies `top`, and drops duplicates.

use std::collections::HashSet;
use std::fs::File;
use std::io::{BufReader, Cursor, Read};
use std::{fmt, io};

use sha2::Digest;
use skillcensus_verify::model::{Sha256, Target};

use super::layout::ListLayout;
use super::records::{Record, Records};
use super::registry::RegistryListing;
use super::unpack::Text;
use super::{Options, Origin, Result, cells, unpack, unusable};

/// How much of a file its layout is worked out from.
const START_BYTES: u64 = 2 << 20;
const REJECTIONS_KEPT: usize = 20;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Member {
    pub rank: Option<i32>,
    pub target: Target,
}

/// `rank,target`. A list's hash is that of these lines.
impl fmt::Display for Member {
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
pub struct Rejection {
    pub line: u64,
    /// The start of the cell at fault.
    pub text: String,
    pub reason: String,
}

impl fmt::Display for Rejection {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "line {}: {:?}: {}", self.line, self.text, self.reason)
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Row {
    Kept(Member),
    Rejected(Rejection),
}

/// What became of the rows so far. Titles, headings, comments and empty rows are not counted.
#[derive(Clone, Debug, Default)]
pub struct Tally {
    /// How the file was understood, in words.
    pub layout: String,
    pub read: u64,
    pub kept: u64,
    pub duplicates: u64,
    pub rejected: u64,
    pub beyond_top: u64,
    pub first_rejections: Vec<Rejection>,
}

enum RowSource {
    Table(Box<Records<BufReader<Text>>>, ListLayout),
    Registry(std::vec::IntoIter<Target>),
}

/// Reads a list a row at a time. Reading blocks the thread.
pub struct Reader {
    source: RowSource,
    options: Options,
    /// 96 bits of the hash of each target seen. That is far smaller than the names, and enough to avoid collisions.
    /// The first byte chooses one of 256 sets, because a single large set would need twice the memory while it grows.
    seen: Vec<HashSet<[u8; 11]>>,
    hash: sha2::Sha256,
    tally: Tally,
}

impl Reader {
    pub async fn open(origin: Origin, options: &Options) -> Result<Self> {
        let (file, options) = (origin.open().await?, options.clone());
        tokio::task::spawn_blocking(|| Self::new(file, options)).await.map_err(io::Error::other)?
    }

    pub(super) fn new(file: File, options: Options) -> Result<Self> {
        let mut text = unpack::text(file)?;
        let mut start = Vec::new();
        text.by_ref().take(START_BYTES).read_to_end(&mut start)?;
        let layout = if is_json(&start)? { None } else { Some(ListLayout::detect(&start, &options)?) };
        let text = BufReader::with_capacity(1 << 16, Box::new(Cursor::new(start).chain(text)) as Text);
        let (layout, source) = match layout {
            Some(layout) => {
                (layout.to_string(), RowSource::Table(Box::new(Records::new(text, layout.separator)), layout))
            }
            None => RegistryListing::read(text)
                .map(|list| (list.describe(), RowSource::Registry(list.endpoints.into_iter())))?,
        };
        let tally = Tally { layout, ..Tally::default() };
        Ok(Self { source, options, seen: vec![HashSet::new(); 256], hash: sha2::Sha256::new(), tally })
    }

    /// The next row that is kept or rejected. A list that ends with nothing kept is an error.
    pub fn next_row(&mut self) -> Result<Option<Row>> {
        let is_ranked = matches!(&self.source, RowSource::Table(_, layout) if layout.ranks.is_some());
        while let Some(row) = self.next_candidate()? {
            self.tally.read += 1;
            let member = match row {
                Ok(member) => member,
                Err(rejection) => return Ok(Some(self.reject(rejection))),
            };
            let place = if is_ranked { member.rank.map(|rank| rank as u64) } else { Some(self.tally.kept + 1) };
            if self.options.top.is_some_and(|top| place.is_none_or(|place| place > top.into())) {
                self.tally.beyond_top += 1;
            } else if self.is_new(&member.target) {
                self.tally.kept += 1;
                self.hash.update(format!("{member}\n"));
                return Ok(Some(Row::Kept(member)));
            } else {
                self.tally.duplicates += 1;
            }
        }
        match &self.tally {
            Tally { kept: 1.., .. } => Ok(None),
            Tally { beyond_top: 1.., .. } => unusable("no target has a rank within --top"),
            Tally { layout, first_rejections, .. } => {
                let example = first_rejections.first().map(|rejection| format!("; {rejection}")).unwrap_or_default();
                unusable(format!("it holds no target ({layout}){example}"))
            }
        }
    }

    pub fn tally(&self) -> &Tally {
        &self.tally
    }

    /// The hash of the members read so far, each written as a `rank,target` line.
    pub fn hash(&self) -> Sha256 {
        <[u8; 32]>::from(self.hash.clone().finalize()).into()
    }

    fn next_candidate(&mut self) -> Result<Option<std::result::Result<Member, Rejection>>> {
        match &mut self.source {
            RowSource::Registry(endpoints) => Ok(endpoints.next().map(|target| Ok(Member { rank: None, target }))),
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

    fn reject(&mut self, rejection: Rejection) -> Row {
        self.tally.rejected += 1;
        if self.tally.first_rejections.len() < REJECTIONS_KEPT {
            self.tally.first_rejections.push(rejection.clone());
        }
        Row::Rejected(rejection)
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

fn member(record: &Record, layout: &ListLayout, options: &Options) -> std::result::Result<Member, Rejection> {
    let reject = |cell: &str, reason: &str| Rejection {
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
    Ok(Member { rank, target: if options.keep_paths { target } else { target.without_path() } })
}
