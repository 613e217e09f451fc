//! A certificate as text. The manual describes it.

use std::io::{self, Write};

use grundy_core::{Budget, Convention, Error, Normalisation, Result};

use crate::{Claim, Claims, Failure};

const MAGIC: &str = "grundy certificate";
const VERSION: &str = "1";

/// What a certificate sets out to prove.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Statement {
    /// The name and the text of each rule file.
    pub rules: Vec<(String, String)>,
    /// The position in the notation.
    pub position: String,
    /// Who wins at the end.
    pub convention: Convention,
    /// Whether it rests on the bare move rules alone.
    pub strict: bool,
    /// What is said of the position.
    pub claim: Claim,
}

/// A certificate that has been read, and not yet checked.
pub struct Certificate {
    /// What it sets out to prove.
    pub statement: Statement,
    /// What is said of each term, with the claims that this rests on.
    pub terms: Vec<(Claim, Claims)>,
}

fn quoted(text: &str) -> serde_json::Value {
    text.into()
}

impl Statement {
    /// What it trusts of the games.
    pub fn hooks(&self) -> Normalisation {
        if self.strict { Normalisation::None } else { Normalisation::All }
    }

    /// Writes the head of a certificate.
    pub fn write(&self, out: &mut dyn Write) -> io::Result<()> {
        writeln!(out, "{MAGIC} {VERSION}")?;
        self.rules
            .iter()
            .try_for_each(|(name, text)| writeln!(out, "rules [{},{}]", quoted(name), quoted(text)))?;
        writeln!(out, "position {}\nconvention {}", quoted(&self.position), self.convention)?;
        writeln!(out, "trusts {}\nvalue {}", if self.strict { "moves" } else { "hooks" }, self.claim)
    }
}

/// Starts the next term.
pub fn write_term(claim: Claim, out: &mut dyn Write) -> io::Result<()> {
    writeln!(out, "term {claim}")
}

/// Writes a claim on the position with these words.
pub fn write_claim(position: &[u64], claim: Claim, out: &mut dyn Write) -> io::Result<()> {
    write!(out, "@")?;
    for (place, word) in position.iter().enumerate() {
        write!(out, "{}{word:x}", if place == 0 { "" } else { "," })?;
    }
    writeln!(out, " {claim}")
}

fn claim(text: &str) -> Option<Claim> {
    match text.strip_prefix("!=") {
        Some(value) => value.trim_start().parse().ok().map(Claim::IsNot),
        None => text.strip_prefix('=')?.trim_start().parse().ok().map(Claim::Is),
    }
}

/// The lines that are not blank or comments, each as its first word and the rest.
struct Lines<'a> {
    source: &'a mut dyn Iterator<Item = Result<String>>,
    budget: &'a Budget,
    number: usize,
    text: String,
}

impl Lines<'_> {
    /// At the end the line is empty.
    fn advance(&mut self) -> Result<()> {
        self.text.clear();
        while self.text.trim_start().is_empty() || self.text.trim_start().starts_with('#') {
            self.number += 1;
            if self.number.is_multiple_of(256) {
                self.budget.poll()?;
            }
            let Some(line) = self.source.next().transpose()? else {
                self.text.clear();
                break;
            };
            self.text = line;
        }
        Ok(())
    }

    fn split(&self) -> (&str, &str) {
        let text = self.text.trim();
        text.split_once([' ', '\t']).map_or((text, ""), |(head, rest)| (head, rest.trim_start()))
    }

    fn expected(&self, what: &str) -> Failure {
        Failure::Flaw(match self.text.is_empty() {
            true => format!("the file ends where {what} should be"),
            false => format!("line {}: expected {what}", self.number),
        })
    }

    /// Takes a line that starts with this word.
    fn field<T>(
        &mut self,
        name: &str,
        form: &str,
        read: impl FnOnce(&str) -> Option<T>,
    ) -> Result<T, Failure> {
        let (head, rest) = self.split();
        let value =
            read(rest).filter(|_| head == name).ok_or_else(|| self.expected(&format!("`{name} {form}`")))?;
        self.advance()?;
        Ok(value)
    }
}

impl Certificate {
    /// Reads the lines of a file.
    pub fn read(source: &mut dyn Iterator<Item = Result<String>>, budget: &Budget) -> Result<Self, Failure> {
        let mut lines = Lines { source, budget, number: 0, text: String::new() };
        lines.advance()?;
        match lines.text.trim().strip_prefix(MAGIC).map(str::trim_start) {
            Some(VERSION) => lines.advance()?,
            Some(later) if later.parse::<u32>().is_ok() => {
                let message =
                    format!("the certificate has format version {later}, and this release reads {VERSION}");
                return Err(Error::input(message).into());
            }
            _ => {
                return Err(Error::input(format!(
                    "the file is no certificate: it does not start with `{MAGIC} {VERSION}`"
                ))
                .into());
            }
        }
        let (mut rules, mut lease) = (Vec::new(), budget.empty_lease());
        while lines.split().0 == "rules" {
            lease.grow(lines.text.len() + 128)?;
            rules.push(lines.field("rules", "[\"NAME\",\"TEXT\"]", |rest| serde_json::from_str(rest).ok())?);
        }
        let conventions = [Convention::Normal, Convention::Misere];
        let statement = Statement {
            rules,
            position: lines.field("position", "\"TEXT\"", |rest| serde_json::from_str(rest).ok())?,
            convention: lines.field("convention", "normal|misere", |rest| {
                conventions.into_iter().find(|known| known.to_string() == rest)
            })?,
            strict: lines.field("trusts", "moves|hooks", |rest| {
                ["moves", "hooks"].contains(&rest).then_some(rest == "moves")
            })?,
            claim: lines.field("value", "= VALUE|!= 0", |rest| {
                claim(rest).filter(|claim| !matches!(claim, Claim::IsNot(1..)))
            })?,
        };
        let (mut terms, mut words) = (Vec::new(), Vec::new());
        while !lines.text.is_empty() {
            lease.grow(512)?;
            let (whole, mut claims) = (lines.field("term", "= VALUE", claim)?, Claims::new(budget));
            while let (head, rest) = lines.split()
                && let Some(position) = head.strip_prefix('@')
            {
                words.clear();
                let read = position
                    .split_terminator(',')
                    .try_for_each(|word| u64::from_str_radix(word, 16).map(|word| words.push(word)));
                let claim = read
                    .ok()
                    .and(claim(rest))
                    .ok_or_else(|| lines.expected("a claim, such as `@1f,3 != 0`"))?;
                claims.push(&words, claim, lines.number)?;
                lines.advance()?;
            }
            terms.push((whole, claims));
        }
        Ok(Self { statement, terms })
    }
}
