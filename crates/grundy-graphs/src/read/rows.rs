//! The cells of an edge list, an adjacency list or a matrix.

use std::borrow::Cow;

use csv_core::{ReadFieldResult, Reader, ReaderBuilder};
use grundy_core::{Budget, Lease, Result, show_bytes};

use super::fault;
use super::input::{Input, Lines};
use super::separator::{self, dict_start, hash_start, is_excel_mark};

/// A longer row would keep the budget waiting.
const MAX_ROW: usize = 16 << 20;

pub struct Row<'a> {
    pub line: usize,
    /// Without a dict or a comment at its end.
    pub text: &'a str,
    /// Trimmed and unquoted. The last is not empty.
    pub cells: Vec<Cow<'a, str>>,
    /// It has no quote, bracket or `#`.
    pub is_plain: bool,
    /// It ends in the dict of attributes that networkx writes.
    pub has_dict: bool,
    /// The comment at its end.
    pub comment: Option<&'a str>,
    lease: Lease,
}

impl<'a> Row<'a> {
    fn new(budget: &Budget) -> Self {
        let lease = budget.empty_lease();
        Self { line: 0, text: "", cells: Vec::new(), is_plain: true, has_dict: false, comment: None, lease }
    }

    #[inline]
    fn extend(&mut self, cells: impl Iterator<Item = impl Into<Cow<'a, str>>>) -> Result<()> {
        for cell in cells {
            self.lease.reserve(&mut self.cells, 1)?;
            self.cells.push(cell.into());
        }
        Ok(())
    }

    /// The cells, if they are all whole numbers and there are at most three.
    pub fn numbers(&self) -> Option<Vec<usize>> {
        self.cells
            .iter()
            .map(|cell| whole(cell).filter(|_| self.cells.len() <= 3 && !self.has_dict))
            .collect()
    }
}

pub struct Rows<'a> {
    pub separator: char,
    input: Input<'a>,
    lines: Lines<'a>,
    quoted: Option<Box<Reader>>,
    row: Row<'a>,
}

impl<'a> Rows<'a> {
    pub fn new(input: &Input<'a>) -> Result<Self> {
        let (separator, row) = (separator::choose(input)?, Row::new(input.budget));
        Ok(Self { separator, input: *input, lines: input.lines(), quoted: None, row })
    }

    /// The rows below the first few.
    pub fn below(input: &Input<'a>, count: usize) -> Result<Self> {
        let mut rows = Self::new(input)?;
        rows.take(count).map(|_| rows)
    }

    /// The next row that has a cell.
    pub fn next(&mut self) -> Result<Option<&Row<'a>>> {
        while let Some((line, text)) = self.lines.next()? {
            check_length(line, text)?;
            let row = &mut self.row;
            (row.line, row.text, row.has_dict, row.comment) = (line, text, false, None);
            row.is_plain = !text
                .bytes()
                .any(|byte| matches!(byte, b'"' | b'#' | b'(' | b')' | b'[' | b']' | b'{' | b'}'));
            row.cells.clear();
            match self.separator {
                _ if is_excel_mark(line, text) => continue,
                _ if !row.is_plain => self.split_with_care()?,
                ' ' => row.extend(text.split_whitespace())?,
                separator => row.extend(text.split(separator).map(str::trim))?,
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
        let mut rows = Vec::new();
        while rows.len() < count && self.next()?.is_some() {
            rows.push(std::mem::replace(&mut self.row, Row::new(self.input.budget)));
        }
        Ok(rows)
    }

    fn split_with_care(&mut self) -> Result<()> {
        self.cut_end();
        let (line, text) = (self.row.line, self.row.text);
        if !text.contains('"') {
            return self.row.extend(separator::split(text, self.separator));
        } else if has_open_quote(text) {
            self.row.text = self.run_on(text)?.ok_or_else(|| fault(line, "a quote is not closed"))?;
        }
        let Self { row, separator, .. } = self;
        let reader = self
            .quoted
            .get_or_insert_with(|| ReaderBuilder::new().delimiter(*separator as u8).build().into());
        let _room = self.input.budget.lease(3 * row.text.len())?;
        let (mut rest, mut cell, mut len) = (row.text.as_bytes(), vec![0; row.text.len() + 1], 0);
        reader.reset();
        loop {
            // To CSV, a quote after a space is part of the cell.
            while len == 0 && rest.starts_with(b" ") {
                rest = &rest[1..];
            }
            let (result, read, written) = reader.read_field(rest, &mut cell[len..]);
            (rest, len) = (&rest[read..], len + written);
            match result {
                ReadFieldResult::InputEmpty => {}
                ReadFieldResult::Field { .. } => {
                    let cell = String::from_utf8_lossy(&cell[..std::mem::take(&mut len)]).trim().to_owned();
                    row.extend([cell].into_iter())?;
                }
                ReadFieldResult::OutputFull | ReadFieldResult::End => return Ok(()),
            }
        }
    }

    /// Takes a comment and a dict off the end of the row.
    fn cut_end(&mut self) {
        let (row, separator) = (&mut self.row, self.separator);
        if let Some(at) = hash_start(row.text).filter(|_| self.input.options.comments != Some(false)) {
            // Where a name may have spaces, it may be `Flat # 4`.
            let (before, after) = (row.text[..at].trim_end(), row.text[at + 1..].trim_start());
            let may_be_name = separator != ' '
                && (after.starts_with(|c: char| c.is_ascii_digit()) || after.contains(separator))
                && before.rsplit(separator).next().is_some_and(|cell| real(cell.trim()).is_none());
            // The dict that networkx writes ends a row, so what stands before it is no comment.
            if !may_be_name && (dict_start(row.text).is_none() || before.ends_with('}')) {
                (row.text, row.comment) = (before, Some(after));
            }
        }
        if let Some(at) = dict_start(row.text) {
            (row.text, row.has_dict) = (row.text[..at].trim_end(), true);
        }
    }

    /// The whole of a row of CSV whose quoted cell has a line break, if the quotes stand at the ends of cells.
    fn run_on(&mut self, first: &'a str) -> Result<Option<&'a str>> {
        let (whole, separator) = (self.input.text, self.separator);
        let place = |part: &str| part.as_ptr().addr() - whole.as_ptr().addr();
        while let Some((_, line)) = self.lines.any()?.filter(|_| separator != ' ') {
            let text = &whole[place(first)..place(line) + line.len()];
            if text.len() > MAX_ROW {
                break;
            } else if has_open_quote(line) {
                let is_whole =
                    |cell: &str| !cell.contains('"') || cell.starts_with('"') && cell.ends_with('"');
                return Ok(separator::split(text, separator).all(is_whole).then_some(text));
            }
        }
        Ok(None)
    }
}

#[inline]
pub fn check_length(line: usize, text: &str) -> Result<()> {
    match text.len() {
        ..=MAX_ROW => Ok(()),
        _ => Err(fault(line, format!("a row is at most {} long", show_bytes(MAX_ROW)))),
    }
}

fn has_open_quote(text: &str) -> bool {
    text.matches('"').count() % 2 == 1
}

/// A finite number, perhaps with a decimal comma.
pub fn real(cell: &str) -> Option<f64> {
    let with_comma = || cell.contains(',').then(|| cell.replace(',', ".").parse().ok())?;
    cell.parse().ok().or_else(with_comma).filter(|real: &f64| real.is_finite())
}

/// A whole number, which may be written as NumPy does: `3`, `3.0` or `3.000e+00`.
#[inline]
pub fn whole(cell: &str) -> Option<usize> {
    let exact =
        |real: &f64| cell.contains(['.', ',', '+']) && real.fract() == 0.0 && (0.0..1e15).contains(real);
    cell.parse().ok().or_else(|| real(cell).filter(exact).map(|real| real as usize))
}

/// Whether it closes as many brackets as it opens. If not, it is a piece of something like `(0, 1)`.
pub fn is_balanced(cell: &str) -> bool {
    cell.matches(['(', '[', '{']).count() == cell.matches([')', ']', '}']).count()
}
