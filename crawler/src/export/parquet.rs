//! Parquet, written a row group at a time.

use std::sync::Arc;

use bytes::Bytes;
use parquet::basic::Compression;
use parquet::data_type::{BoolType, ByteArray, ByteArrayType, Int64Type};
use parquet::errors::Result;
use parquet::file::properties::{EnabledStatistics, WriterProperties};
use parquet::file::writer::{SerializedColumnWriter, SerializedFileWriter};
use parquet::schema::parser::parse_message_type;

use super::columns::{Cell, Kind};

/// How much is buffered before it becomes a row group.
const GROUP_BYTES: usize = 6 << 20;

pub(super) struct ParquetWriter {
    file: SerializedFileWriter<Vec<u8>>,
    columns: Vec<ColumnBuffer>,
    buffered_bytes: usize,
}

/// One column of the row group that is being filled.
struct ColumnBuffer {
    kind: Kind,
    /// For each row, 1 if it has a value: Parquet's definition levels.
    present: Vec<i16>,
    /// The values themselves or, in a text column, the offset in `text` at which each value ends.
    numbers: Vec<i64>,
    text: Vec<u8>,
}

impl ParquetWriter {
    pub(super) fn new(headings: &[(&str, Kind)]) -> Result<Self> {
        let field = |&(name, kind): &(&str, Kind)| match kind {
            Kind::Text => format!("optional binary {name} (STRING);"),
            Kind::Integer => format!("optional int64 {name};"),
            Kind::Boolean => format!("optional boolean {name};"),
            Kind::Time => format!("optional int64 {name} (TIMESTAMP(MILLIS,true));"),
        };
        let schema =
            parse_message_type(&format!("message row {{ {} }}", String::from_iter(headings.iter().map(field))))?;
        let properties = WriterProperties::builder()
            .set_compression(Compression::SNAPPY)
            .set_statistics_enabled(EnabledStatistics::Chunk)
            .set_created_by(concat!("skillcensus version ", env!("CARGO_PKG_VERSION")).into());
        let file = SerializedFileWriter::new(Vec::new(), Arc::new(schema), Arc::new(properties.build()))?;
        Ok(Self {
            file,
            columns: headings.iter().map(|&(_, kind)| ColumnBuffer::new(kind)).collect(),
            buffered_bytes: 0,
        })
    }

    pub(super) fn write(&mut self, row: &[Cell]) -> Result<()> {
        for (buffer, cell) in self.columns.iter_mut().zip(row) {
            self.buffered_bytes += buffer.push(cell);
        }
        if self.buffered_bytes >= GROUP_BYTES { self.write_group() } else { Ok(()) }
    }

    pub(super) fn take(&mut self, is_last: bool) -> Result<Vec<u8>> {
        if is_last {
            if self.buffered_bytes > 0 {
                self.write_group()?;
            }
            self.file.finish()?;
        }
        // The writer keeps its own count of the bytes written, so emptying its buffer does not upset its offsets.
        Ok(std::mem::take(self.file.inner_mut()))
    }

    fn write_group(&mut self) -> Result<()> {
        let mut group = self.file.next_row_group()?;
        for buffer in &mut self.columns {
            let Some(mut column) = group.next_column()? else { break };
            std::mem::replace(buffer, ColumnBuffer::new(buffer.kind)).write_to(&mut column)?;
            column.close()?;
        }
        self.buffered_bytes = 0;
        group.close().map(drop)
    }
}

impl ColumnBuffer {
    fn new(kind: Kind) -> Self {
        Self { kind, present: Vec::new(), numbers: Vec::new(), text: Vec::new() }
    }

    /// Adds a cell, and gives the number of bytes by which the buffer grew.
    fn push(&mut self, cell: &Cell) -> usize {
        let text_before = self.text.len();
        let number = match cell {
            Cell::Null => None,
            Cell::Text(text) => {
                self.text.extend(text.as_bytes());
                Some(self.text.len() as i64)
            }
            Cell::Integer(number) => Some(*number),
            Cell::Boolean(truth) => Some((*truth).into()),
            Cell::Time(time) => Some(time.timestamp() * 1000),
        };
        self.present.push(number.is_some().into());
        self.numbers.extend(number);
        size_of::<i16>() + number.map_or(0, |_| size_of::<i64>()) + self.text.len() - text_before
    }

    fn write_to(self, column: &mut SerializedColumnWriter) -> Result<usize> {
        let present = Some(&self.present[..]);
        match self.kind {
            Kind::Integer | Kind::Time => column.typed::<Int64Type>().write_batch(&self.numbers, present, None),
            Kind::Boolean => {
                let values: Vec<_> = self.numbers.iter().map(|&number| number != 0).collect();
                column.typed::<BoolType>().write_batch(&values, present, None)
            }
            Kind::Text => {
                let (text, mut start) = (Bytes::from(self.text), 0);
                let value = |&end: &i64| text.slice(std::mem::replace(&mut start, end as usize)..end as usize).into();
                let values: Vec<ByteArray> = self.numbers.iter().map(value).collect();
                column.typed::<ByteArrayType>().write_batch(&values, present, None)
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use parquet::file::reader::{FileReader, SerializedFileReader};
    use parquet::record::Field;

    use super::*;

    #[test]
    fn a_file_taken_in_pieces_reads_back_whole() {
        let mut writer = ParquetWriter::new(&[("n", Kind::Integer), ("text", Kind::Text)]).unwrap();
        let text = |n: i64| (n % 3 > 0).then(|| format!("{n}é").repeat(50_000));
        let mut file = Vec::new();
        for n in 0..60 {
            writer.write(&[Cell::Integer(n), text(n).map_or(Cell::Null, |text| Cell::Text(text.into()))]).unwrap();
            file.extend(writer.take(n == 59).unwrap());
        }
        let reader = SerializedFileReader::new(Bytes::from(file)).unwrap();
        assert!(reader.num_row_groups() > 1);
        let fields = |row: parquet::record::Row| Vec::from_iter(row.into_columns().into_iter().map(|(_, field)| field));
        let rows: Vec<_> = reader.get_row_iter(None).unwrap().map(|row| fields(row.unwrap())).collect();
        assert!(rows.into_iter().eq((0..60).map(|n| vec![Field::Long(n), text(n).map_or(Field::Null, Field::Str)])));
    }
}
