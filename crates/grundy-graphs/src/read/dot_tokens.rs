//! The tokens of Graphviz's DOT.

use std::borrow::Cow;

use grundy_core::{Budget, Result};

use super::input::Input;
use super::store::tick;
use super::{fault, quoted};

const KEYWORDS: [&str; 6] = ["strict", "graph", "digraph", "subgraph", "node", "edge"];
const MARKS: [&str; 11] = ["--", "->", "{", "}", "[", "]", "=", ";", ",", ":", "+"];

#[derive(PartialEq, Eq)]
pub enum Token<'a> {
    /// A keyword or a piece of punctuation.
    Mark(&'static str),
    Name(Cow<'a, str>),
    End,
}

pub struct Tokens<'a> {
    rest: &'a str,
    /// The token in hand, and its line.
    pub token: Token<'a>,
    pub line: usize,
    steps: usize,
    budget: &'a Budget,
}

impl<'a> Tokens<'a> {
    pub fn new(input: &Input<'a>) -> Result<Self> {
        let mut tokens =
            Self { rest: input.text, token: Token::End, line: 1, steps: 0, budget: input.budget };
        tokens.advance()?;
        Ok(tokens)
    }

    /// Passes this mark, if it is in hand.
    pub fn eat(&mut self, mark: &'static str) -> Result<bool> {
        if self.token == Token::Mark(mark) { self.advance().map(|_| true) } else { Ok(false) }
    }

    /// Passes a name, if one is in hand. `+` joins strings.
    pub fn name(&mut self) -> Result<Option<Cow<'a, str>>> {
        let mut whole: Option<Cow<str>> = None;
        while let Token::Name(part) = &mut self.token {
            let part = std::mem::take(part);
            if let Some(whole) = &mut whole {
                let _room = self.budget.lease(2 * (whole.len() + part.len()))?;
                *whole += part;
            } else {
                whole = Some(part);
            }
            self.advance()?;
            if !self.eat("+")? {
                break;
            }
        }
        Ok(whole)
    }

    fn take(&mut self, len: usize) -> &'a str {
        let taken;
        (taken, self.rest) = self.rest.split_at(len);
        self.line += taken.bytes().filter(|&byte| byte == b'\n').count();
        taken
    }

    fn skip_blanks(&mut self) -> Result<()> {
        loop {
            self.steps += 1;
            tick(self.budget, self.steps)?;
            self.take(self.rest.len() - self.rest.trim_start().len());
            if self.rest.starts_with("//") || self.rest.starts_with('#') {
                self.take(self.rest.find('\n').unwrap_or(self.rest.len()));
            } else if let Some(comment) = self.rest.strip_prefix("/*") {
                self.take(4 + comment.find("*/").ok_or_else(|| fault(self.line, "a comment is not closed"))?);
            } else {
                return Ok(());
            }
        }
    }

    fn advance(&mut self) -> Result<()> {
        self.skip_blanks()?;
        let (rest, line) = (self.rest, self.line);
        let end_of = |from: usize, inside: fn(char) -> bool| {
            rest[from..].find(|c| !inside(c)).map_or(rest.len(), |at| from + at)
        };
        let letter = |c: char| c.is_ascii_alphanumeric() || c == '_' || !c.is_ascii() && !c.is_whitespace();
        self.token = match (rest.chars().next(), MARKS.into_iter().find(|mark| rest.starts_with(mark))) {
            (None, _) => Token::End,
            (_, Some(mark)) => {
                self.take(mark.len());
                Token::Mark(mark)
            }
            (Some('"'), _) => {
                let mut escaped = true;
                let closes = |c| {
                    let closes = !escaped && c == '"';
                    escaped = !escaped && c == '\\';
                    closes
                };
                let end = rest.find(closes).ok_or_else(|| fault(line, "a quote is not closed"))?;
                match &self.take(end + 1)[1..end] {
                    name if name.contains('\\') => {
                        let _room = self.budget.lease(4 * name.len())?;
                        Token::Name(name.replace("\\\n", "").replace("\\\"", "\"").into())
                    }
                    name => Token::Name(name.into()),
                }
            }
            (Some('<'), _) => {
                let mut depth = 0;
                let end = rest.find(|c| {
                    depth += i64::from(c == '<') - i64::from(c == '>');
                    depth == 0
                });
                let end = end.ok_or_else(|| fault(line, "a < is not closed"))?;
                Token::Name(self.take(end + 1)[1..end].into())
            }
            (Some('-' | '.' | '0'..='9'), _) => {
                let number = self.take(end_of(1, |c| c.is_ascii_digit() || c == '.'));
                // Graphviz would split `a-1` or `2b` into two vertices, which nobody means.
                if number.parse::<f64>().is_err() || self.rest.starts_with(letter) {
                    return Err(needs_quotes(line, rest));
                }
                Token::Name(number.into())
            }
            (Some(first), _) if letter(first) => {
                let word = self.take(end_of(0, letter));
                let keyword = KEYWORDS.into_iter().find(|keyword| keyword.eq_ignore_ascii_case(word));
                keyword.map_or(Token::Name(word.into()), Token::Mark)
            }
            _ => return Err(needs_quotes(line, rest)),
        };
        let runs_on =
            self.rest.starts_with(['-', '.']) && !self.rest.starts_with("--") && !self.rest.starts_with("->");
        if runs_on && matches!(self.token, Token::Name(_)) { Err(needs_quotes(line, rest)) } else { Ok(()) }
    }
}

fn needs_quotes(line: usize, rest: &str) -> grundy_core::Error {
    let word = rest.split_whitespace().next().unwrap_or_default();
    fault(line, format!("{} is not a name or an edge of DOT", quoted(word)))
        .with_hint("an edge is -- or ->, and a name needs quotes unless it is a word or a number")
}
