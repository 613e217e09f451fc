//! Text to a [`Tree`], or to a script. Nothing outside this module sees ruff.

mod errors;
mod lower;
mod scan;
mod script;
mod subset;

use std::collections::HashMap;
use std::ops::Range;

use grundy_core::{Error, Result, Span, show_bytes};
use ruff_python_parser::{Mode, parse_unchecked};
use ruff_text_size::Ranged;

use crate::ast::{Kind, Tree};
use crate::limits::MAX_TEXT;
use crate::straighten;
use crate::value::Value;

/// The names that stand for a value, and are not free.
pub type Constants = HashMap<String, Value>;

/// As if in brackets, where line breaks and indentation mean nothing.
const MODE: Mode = Mode::ParenthesizedExpression;

/// Parses a part of `text`. Spans count from the start of the whole text.
pub fn parse(text: &str, part: Range<usize>, constants: &Constants) -> Result<Tree> {
    check_length(text)?;
    let typed = &text[part.clone()];
    let source = Source { text: &straighten(typed, true), typed, offset: part.start as u32 };
    source.parse(constants).map_err(|error| error.at(span(part)).at(span(0..text.len())).within(text))
}

/// Refuses a text that is too long. Every offset in a text that passes fits a [`Span`].
pub fn check_length(text: &str) -> Result<()> {
    if text.len() <= MAX_TEXT {
        return Ok(());
    }
    let opening = &text[..text.floor_char_boundary(60)];
    let error = Error::input(format!("the text is longer than {}", show_bytes(MAX_TEXT)));
    Err(error.at(span(0..opening.len())).within(opening))
}

/// Whether `text` can be written, just as it is, as a variable or a keyword.
pub fn is_name(text: &str) -> bool {
    text.chars().all(|c| c == '_' || c.is_alphanumeric())
        && parse(text, 0..text.len(), &Constants::new())
            .is_ok_and(|tree| matches!(tree.root.kind, Kind::Free(_)) && tree.free[0].0 == text)
}

pub fn span(bytes: Range<usize>) -> Span {
    Span { start: bytes.start as u32, end: bytes.end as u32 }
}

/// The text that ruff sees, and where it starts in the user's.
#[derive(Clone, Copy)]
struct Source<'a> {
    text: &'a str,
    /// It is as long, and may have a wide character where that has spaces and a plain one.
    typed: &'a str,
    offset: u32,
}

impl<'a> Source<'a> {
    fn parse(self, constants: &Constants) -> Result<Tree> {
        // Ruff drops trees by recursion, even inside the parser when it recovers from an error.
        let stack = scan::stack_needed(self.text, MODE)?;
        stacker::maybe_grow(stack, stack, || {
            let parsed = parse_unchecked(self.text, MODE.into());
            match (parsed.errors().first(), parsed.syntax().as_expression()) {
                (Some(error), _) => Err(errors::explain(self, error, parsed.tokens())),
                (None, Some(module)) => lower::lower(self, &module.body, constants),
                (None, None) => Err(Error::input("expected an expression")),
            }
        })
    }

    fn span(self, node: impl Ranged) -> Span {
        let (start, end) = (
            self.typed.floor_char_boundary(node.start().into()),
            self.typed.ceil_char_boundary(node.end().into()),
        );
        Span { start: self.offset + start as u32, end: self.offset + end as u32 }
    }

    fn slice(self, node: impl Ranged) -> &'a str {
        self.text.get(node.start().to_usize()..node.end().to_usize()).unwrap_or_default()
    }
}
