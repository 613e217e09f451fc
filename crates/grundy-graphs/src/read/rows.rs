//! The cells of an edge list or a matrix, between tabs, semicolons, commas, bars or spaces.

use std::borrow::Cow;

use csv_core::{ReadFieldResult, Reader, ReaderBuilder};
use grundy_core::Result;

use super::{fault, lines};

pub const SEPARATORS: [char; 5] = ['\t', ';', ',', '|', ' '];
/// The separator is judged by this many lines.
const SAMPLE: usize = 50;
/// No matrix that fits in a file is as wide.
const MAX_CELLS: usize = 1 << 16;

#[derive(Clone, Default)]
pub struct Row<'a> {
    pub line: usize,
    pub text: &'a str,
    /// Trimmed and unquoted. The last is not empty.
    pub cells: Vec<Cow<'a, str>>,
}

pub struct Rows<'a> {
    lines: Box<dyn Iterator<Item = (usize, &'a str)> + 'a>,
    separator: char,
    quoted: Reader,
    row: Row<'a>,
}

/// A line without the dict of attributes that networkx writes, or a comment at its end.
fn bare(line: &str) -> &str {
    let cut = |line: &str, mark: char| {
        let starts = |&at: &usize| {
            line[..at].ends_with(SEPARATORS) && line[..at].matches('"').count().is_multiple_of(2)
        };
        line.find(mark).filter(starts)
    };
    let is_dict =
        |&at: &usize| line[at..] == *"{}" || line[at..].starts_with("{'") || line[at..].starts_with("{\"");
    if !line.bytes().any(|byte| byte == b'{' || byte == b'#') {
        return line;
    }
    let is_comment = |&at: &usize| line[..at].ends_with([' ', '\t']) && line[at..].starts_with("# ");
    &line[..cut(line, '{').filter(is_dict).or(cut(line, '#').filter(is_comment)).unwrap_or(line.len())]
}

impl<'a> Rows<'a> {
    pub fn new(text: &'a str) -> Self {
        // Excel names the separator in a line of its own.
        let lines = lines(text).filter(|(_, line)| !(line.len() <= 5 && line.starts_with("sep=")));
        let lines = lines.map(|(number, line)| (number, bare(line)));
        let uses = |separator: &char| {
            let has =
                |line: &str| line.trim().split('"').step_by(2).any(|unquoted| unquoted.contains(*separator));
            lines.clone().take(SAMPLE).filter(|line| has(line.1)).count()
        };
        let separator = SEPARATORS.into_iter().rev().max_by_key(uses).expect("a separator");
        let quoted = ReaderBuilder::new().delimiter(separator as u8).build();
        Self { lines: Box::new(lines), separator, quoted, row: Row::default() }
    }

    /// The next row that has a cell.
    pub fn next(&mut self) -> Result<Option<&Row<'a>>> {
        while let Some((line, text)) = self.lines.next() {
            (self.row.line, self.row.text) = (line, text);
            self.row.cells.clear();
            if text.contains('"') {
                self.split_quoted()?;
            } else if self.separator == ' ' {
                self.row.cells.extend(text.split_whitespace().take(MAX_CELLS).map(Cow::from));
            } else {
                self.row
                    .cells
                    .extend(text.split(self.separator).take(MAX_CELLS).map(|cell| cell.trim().into()));
            }
            if self.row.cells.len() >= MAX_CELLS {
                return Err(fault(line, format!("a row has fewer than {MAX_CELLS} cells")));
            }
            while self.row.cells.pop_if(|cell| cell.is_empty()).is_some() {}
            if !self.row.cells.is_empty() {
                return Ok(Some(&self.row));
            }
        }
        Ok(None)
    }

    /// The next few rows.
    pub fn take(&mut self, count: usize) -> Result<Vec<Row<'a>>> {
        std::iter::from_fn(|| self.next().map(Option::<&Row>::cloned).transpose()).take(count).collect()
    }

    fn split_quoted(&mut self) -> Result<()> {
        let Row { line, text, cells } = &mut self.row;
        if text.matches('"').count() % 2 == 1 {
            return Err(fault(*line, "a quote is not closed"));
        }
        let (mut rest, mut cell, mut len) = (text.as_bytes(), vec![0; text.len() + 1], 0);
        self.quoted.reset();
        while cells.len() < MAX_CELLS {
            // To CSV, a quote after a space is part of the cell.
            while len == 0 && rest.starts_with(b" ") {
                rest = &rest[1..];
            }
            let (result, read, written) = self.quoted.read_field(rest, &mut cell[len..]);
            (rest, len) = (&rest[read..], len + written);
            match result {
                ReadFieldResult::InputEmpty => {}
                ReadFieldResult::Field { .. } => {
                    cells.push(
                        String::from_utf8_lossy(&cell[..std::mem::take(&mut len)]).trim().to_owned().into(),
                    );
                }
                ReadFieldResult::OutputFull | ReadFieldResult::End => break,
            }
        }
        Ok(())
    }
}

/// A finite number, perhaps with a decimal comma.
pub fn real(cell: &str) -> Option<f64> {
    cell.parse().or_else(|_| cell.replace(',', ".").parse()).ok().filter(|real: &f64| real.is_finite())
}

/// A whole number, which may be written as NumPy does: `3`, `3.0` or `3.000e+00`.
pub fn whole(cell: &str) -> Option<usize> {
    let exact =
        |real: &f64| cell.contains(['.', ',', '+']) && real.fract() == 0.0 && (0.0..1e15).contains(real);
    cell.parse().ok().or_else(|| real(cell).filter(exact).map(|real| real as usize))
}

/// Whether it closes as many brackets as it opens. If not, it is a piece of something like `(0, 1)`.
pub fn is_balanced(cell: &str) -> bool {
    cell.matches(['(', '[', '{']).count() == cell.matches([')', ']', '}']).count()
}
