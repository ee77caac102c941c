//! Text as rows of cells, each row with the line that it starts on.

use std::io::BufRead;

use csv_core::ReadRecordResult;

use super::{Result, cells, unusable};

const MAX_ROW_BYTES: usize = 1 << 20;
const MAX_CELLS: usize = 20_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Separator {
    /// One cell a line.
    None,
    Byte(u8),
    /// Any run of white space.
    Spaces,
}

#[derive(Debug)]
pub(super) struct TableRow {
    pub(super) line: u64,
    pub(super) cells: Vec<String>,
}

impl TableRow {
    pub(super) fn cell(&self, column: usize) -> &str {
        self.cells.get(column).map_or("", String::as_str)
    }

    pub(super) fn filled(&self) -> usize {
        self.cells.iter().filter(|cell| !cell.is_empty()).count()
    }
}

/// Reads rows, skipping comments and empty ones. The parser is fed a line at a time, which lets us bound a row's size,
/// count lines exactly, and notice a quote that would swallow the rest of the file.
pub(super) struct TableReader<R> {
    text: R,
    separator: Separator,
    parser: csv_core::Reader,
    lines_read: u64,
    line: Vec<u8>,
    cells: Vec<u8>,
    ends: Vec<usize>,
}

impl<R: BufRead> TableReader<R> {
    pub(super) fn new(text: R, separator: Separator) -> Self {
        // To unquote a line without splitting it, we split on ASCII's unit separator, which no list holds.
        let delimiter = if let Separator::Byte(byte) = separator { byte } else { 0x1f };
        let parser = csv_core::ReaderBuilder::new().delimiter(delimiter).build();
        let (cells, ends) = (vec![0; MAX_ROW_BYTES], vec![0; MAX_CELLS]);
        Self { text, separator, parser, lines_read: 0, line: Vec::new(), cells, ends }
    }

    pub(super) fn read(&mut self) -> Result<Option<TableRow>> {
        while self.read_line()? {
            let line = self.lines_read;
            if cells::is_comment(self.line.trim_ascii_start()) || self.line.trim_ascii().is_empty() {
                continue;
            }
            let cells = if self.separator == Separator::Spaces { self.split_words() } else { self.split_cells()? };
            let record = TableRow { line, cells };
            if record.filled() > 0 {
                return Ok(Some(record));
            }
        }
        Ok(None)
    }

    fn split_words(&self) -> Vec<String> {
        let line = String::from_utf8_lossy(&self.line);
        line.split_whitespace().take_while(|word| !word.starts_with('#')).take(MAX_CELLS).map(str::to_owned).collect()
    }

    fn split_cells(&mut self) -> Result<Vec<String>> {
        let first_line = self.lines_read;
        let (mut bytes, mut count) = (0, 0);
        loop {
            let (result, _, more_bytes, more_cells) =
                self.parser.read_record(&self.line, &mut self.cells[bytes..], &mut self.ends[count..]);
            (bytes, count) = (bytes + more_bytes, count + more_cells);
            match result {
                ReadRecordResult::Record => break,
                ReadRecordResult::InputEmpty if self.read_line()? => {}
                ReadRecordResult::OutputEndsFull => {
                    return unusable(format!("line {first_line} has more than {MAX_CELLS} cells"));
                }
                _ => return unusable(format!("line {first_line} opens a quote (\") that is never closed")),
            }
        }
        let mut start = 0;
        let cell = |&end: &usize| {
            String::from_utf8_lossy(&self.cells[std::mem::replace(&mut start, end)..end]).trim().to_owned()
        };
        Ok(self.ends[..count].iter().map(cell).collect())
    }

    /// Reads up to LF, CRLF or CR, and ends the line with LF. False at the end of the text.
    fn read_line(&mut self) -> Result<bool> {
        self.line.clear();
        self.lines_read += 1;
        loop {
            let buffer = self.text.fill_buf()?;
            if buffer.is_empty() && self.line.is_empty() {
                return Ok(false);
            }
            let end = buffer.iter().position(|byte| matches!(byte, b'\n' | b'\r'));
            let (ending, is_last) = (end.map(|end| buffer[end]), buffer.is_empty());
            let length = end.unwrap_or(buffer.len());
            self.line.extend_from_slice(&buffer[..length]);
            self.text.consume(length + usize::from(end.is_some()));
            if self.line.len() >= MAX_ROW_BYTES {
                return unusable(format!("line {} is longer than 1 MiB", self.lines_read));
            }
            if ending == Some(b'\r') && self.text.fill_buf()?.first() == Some(&b'\n') {
                self.text.consume(1);
            }
            if ending.is_some() || is_last {
                self.line.push(b'\n');
                return Ok(true);
            }
        }
    }
}
