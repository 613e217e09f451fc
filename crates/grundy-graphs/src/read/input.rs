//! What every reader is given, and its lines.

use grundy_core::{Budget, Result};

use super::options::Options;

/// A line that starts with one of these is a comment.
pub const MARKS: [&str; 3] = ["#", "%", "//"];
/// What a spreadsheet writes for a formula that fails. A row that starts so is no comment.
pub const BROKEN_CELLS: [&str; 6] = ["#N/A", "#REF!", "#VALUE!", "#NAME?", "#DIV/0!", "#NUM!"];

#[derive(Clone, Copy)]
pub struct Input<'a> {
    pub text: &'a str,
    /// The lines of the file that stand above the text.
    pub above: usize,
    pub options: Options,
    pub budget: &'a Budget,
}

impl<'a> Input<'a> {
    pub fn lines(&self) -> Lines<'a> {
        let has_comments = self.options.comments != Some(false);
        Lines { rest: self.text, number: self.above, has_comments, budget: self.budget }
    }

    /// The first line that is not blank or a comment, trimmed, or else an empty one.
    pub fn first_line(&self) -> Result<(usize, &'a str)> {
        Ok(self.lines().next()?.map_or((self.above + 1, ""), |(number, line)| (number, line.trim_start())))
    }

    /// The input from where these lines have got to.
    pub fn rest(self, lines: &Lines<'a>) -> Self {
        Self { text: lines.rest, above: lines.number, ..self }
    }
}

/// Gives lines with their numbers, and polls the budget.
#[derive(Clone)]
pub struct Lines<'a> {
    /// The text from the next line on.
    pub rest: &'a str,
    number: usize,
    has_comments: bool,
    budget: &'a Budget,
}

impl<'a> Lines<'a> {
    /// The next line, whatever it holds, trimmed at the end.
    #[inline]
    pub fn any(&mut self) -> Result<Option<(usize, &'a str)>> {
        if self.rest.is_empty() {
            return Ok(None);
        }
        let line;
        (line, self.rest) = self.rest.split_once('\n').unwrap_or((self.rest, ""));
        self.number += 1;
        if self.number.is_multiple_of(1024) || line.len() > 1024 {
            self.budget.poll()?;
        }
        Ok(Some((self.number, line.trim_end())))
    }

    /// The next line that is not blank or a comment.
    #[inline]
    pub fn next(&mut self) -> Result<Option<(usize, &'a str)>> {
        while let Some((number, line)) = self.any()? {
            let start = line.trim_start();
            // The end of a file in DOS, and a fence of Markdown.
            let is_blank = matches!(start.as_bytes(), [] | [b'\x1a', ..] | [b'`', b'`', b'`', ..]);
            if !(is_blank || self.has_comments && mark(start).is_some()) {
                return Ok(Some((number, line)));
            }
        }
        Ok(None)
    }

    /// The next few of those.
    pub fn take(&mut self, count: usize) -> Result<Vec<(usize, &'a str)>> {
        std::iter::from_fn(|| self.next().transpose()).take(count).collect()
    }
}

/// The mark of a comment that the text starts with.
#[inline]
pub fn mark(text: &str) -> Option<&'static str> {
    if !matches!(text.as_bytes(), [b'#' | b'%' | b'/', ..]) {
        return None;
    }
    let is_broken = BROKEN_CELLS.iter().any(|cell| text.starts_with(cell));
    MARKS.into_iter().find(|mark| text.starts_with(mark) && !is_broken)
}
