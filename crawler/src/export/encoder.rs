//! Results as the bytes of one table in one format.

use std::cell::OnceCell;

use bytes::Bytes;
use chrono::{DateTime, SecondsFormat, Utc};
use serde::Serializer;
use serde::ser::SerializeMap;
use skillcensus_verify::model::Report;

use super::columns::{Cell, Checked};
use super::error::{Result, encoding};
use super::parquet::ParquetWriter;
use super::{Format, Table, columns, spreadsheet_safe};
use crate::store::StoreError;
use crate::store::read::export::ExportedResult;

/// One target's result, parsed at most once however many encoders read it.
pub(super) struct LazyResult {
    checked: Checked,
    report: OnceCell<Report>,
}

impl LazyResult {
    pub(super) fn new(scan: i32, result: ExportedResult) -> Self {
        Self { checked: Checked { scan, result }, report: OnceCell::new() }
    }

    fn report(&self) -> Result<&Report> {
        if let Some(report) = self.report.get() {
            return Ok(report);
        }
        let report = serde_json::from_str(&self.checked.result.report).map_err(StoreError::from)?;
        Ok(self.report.get_or_init(|| report))
    }
}

enum FormatWriter {
    Jsonl(Vec<u8>),
    Csv(Box<csv::Writer<Vec<u8>>>),
    Parquet(Box<ParquetWriter>),
}

pub(super) struct Encoder {
    table: Table,
    names: Vec<&'static str>,
    writer: FormatWriter,
    rows: u64,
}

impl Encoder {
    pub(super) fn new(table: Table, format: Format) -> Result<Self> {
        let headings = columns::headings(table);
        let names: Vec<_> = headings.iter().map(|&(name, _)| name).collect();
        let writer = match format {
            Format::Jsonl => FormatWriter::Jsonl(Vec::new()),
            Format::Csv => {
                let mut csv = csv::Writer::from_writer(Vec::new());
                csv.write_record(&names).map_err(encoding)?;
                FormatWriter::Csv(Box::new(csv))
            }
            Format::Parquet => FormatWriter::Parquet(Box::new(ParquetWriter::new(&headings).map_err(encoding)?)),
        };
        Ok(Self { table, names, writer, rows: 0 })
    }

    pub(super) fn write(&mut self, target: &LazyResult) -> Result<()> {
        if let (Table::Domains, FormatWriter::Jsonl(out)) = (self.table, &mut self.writer) {
            self.rows += 1;
            return write_whole_report(out, target).map_err(encoding);
        }
        for row in columns::rows(self.table, &target.checked, target.report()?) {
            self.rows += 1;
            match &mut self.writer {
                FormatWriter::Jsonl(out) => write_json(out, &self.names, &row).map_err(encoding)?,
                FormatWriter::Csv(csv) => write_csv(csv, &row).map_err(encoding)?,
                FormatWriter::Parquet(parquet) => parquet.write(&row).map_err(encoding)?,
            }
        }
        Ok(())
    }

    /// The bytes that are ready, and the number of rows so far.
    pub(super) fn take(&mut self, is_last: bool) -> Result<(Bytes, u64)> {
        let bytes = match &mut self.writer {
            FormatWriter::Jsonl(out) => std::mem::take(out),
            FormatWriter::Csv(csv) => {
                std::mem::replace(&mut **csv, csv::Writer::from_writer(Vec::new())).into_inner().map_err(encoding)?
            }
            FormatWriter::Parquet(parquet) => parquet.take(is_last).map_err(encoding)?,
        };
        Ok((bytes.into(), self.rows))
    }
}

fn timestamp(time: &DateTime<Utc>) -> String {
    time.to_rfc3339_opts(SecondsFormat::Secs, true)
}

/// Writes the stored report's JSON without parsing it, with the scan's fields inserted at the start of the object.
fn write_whole_report(out: &mut Vec<u8>, target: &LazyResult) -> serde_json::Result<()> {
    let Checked { scan, result } = &target.checked;
    let leading =
        [Cell::from(*scan), result.rank.into(), result.stratum.as_str().into(), Cell::Time(result.checked_at)];
    write_json(out, &["scan", "rank", "stratum", "checked_at"], &leading)?;
    out.truncate(out.len() - "}\n".len());
    out.push(b',');
    out.extend(result.report.trim_start_matches('{').as_bytes());
    out.push(b'\n');
    Ok(())
}

fn write_json(out: &mut Vec<u8>, names: &[&str], row: &[Cell]) -> serde_json::Result<()> {
    let mut serializer = serde_json::Serializer::new(&mut *out);
    let mut object = serializer.serialize_map(Some(row.len()))?;
    for (name, cell) in names.iter().zip(row) {
        match cell {
            Cell::Null => object.serialize_entry(name, &())?,
            Cell::Text(text) => object.serialize_entry(name, text)?,
            Cell::Integer(number) => object.serialize_entry(name, number)?,
            Cell::Boolean(truth) => object.serialize_entry(name, truth)?,
            Cell::Time(time) => object.serialize_entry(name, &timestamp(time))?,
        }
    }
    object.end()?;
    out.push(b'\n');
    Ok(())
}

fn write_csv(csv: &mut csv::Writer<Vec<u8>>, row: &[Cell]) -> csv::Result<()> {
    for cell in row {
        match cell {
            Cell::Null => csv.write_field("")?,
            Cell::Text(text) => csv.write_field(&*spreadsheet_safe(text))?,
            Cell::Integer(number) => csv.write_field(number.to_string())?,
            Cell::Boolean(truth) => csv.write_field(truth.to_string())?,
            Cell::Time(time) => csv.write_field(timestamp(time))?,
        }
    }
    csv.write_record(None::<&[u8]>)
}
