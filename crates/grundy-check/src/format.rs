//! A certificate as text. The manual describes it.

use std::io::{self, Write};

use grundy_core::{Budget, Convention, Error, Normalisation, Result, Summand, brief};

use crate::lines::{Lines, quoted};
use crate::{Claim, Claims, Failure};

const MAGIC: &str = "grundy certificate";
const VERSION: &str = "2";

/// What a certificate trusts of its games.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Trust {
    /// The bare move rules alone.
    Moves,
    /// Also the first normal form of each game. Version 1 calls that `hooks`.
    FirstForms,
    /// Also a normal form for each summand, such as `cram/1`.
    Forms(Vec<String>),
}

impl Trust {
    /// The newest normal form of each summand.
    pub fn newest(sum: &[Summand], budget: &Budget) -> Result<Self> {
        let name = |Summand { game, .. }: &Summand| {
            Ok(format!("{}/{}", game.call().name, game.normal_forms(budget)?))
        };
        sum.iter().map(name).collect::<Result<_>>().map(Trust::Forms)
    }

    /// The number of the normal form of each summand. It fails if this release does not know one.
    pub fn forms(&self, sum: &[Summand], budget: &Budget) -> Result<Vec<u32>> {
        let Trust::Forms(names) = self else { return Ok(vec![1; sum.len()]) };
        if names.len() != sum.len() {
            let (named, needed) = (names.len(), sum.len());
            return Err(Error::input(format!(
                "the certificate names {named} normal forms for {needed} summands"
            )));
        }
        let number = |(name, Summand { game, .. }): (&String, &Summand)| {
            let own = game.call().name;
            let newest = if *name == format!("{own}/1") { 1 } else { game.normal_forms(budget)? };
            (1..=newest).find(|number| *name == format!("{own}/{number}")).ok_or_else(|| {
                let name = brief(&name.escape_debug());
                let message = format!("the certificate trusts `{name}`, which is no normal form of {own} that this release knows");
                Error::input(message).with_hint("a later release may have written it")
            })
        };
        names.iter().zip(sum).map(number).collect()
    }

    fn read(text: &str, version: &str) -> Option<Self> {
        let mut words = text.split_whitespace();
        match (version, words.next()?) {
            (_, "moves") => words.next().is_none().then_some(Trust::Moves),
            ("1", "hooks") => words.next().is_none().then_some(Trust::FirstForms),
            (VERSION, "forms") => Some(Trust::Forms(words.map(Into::into).collect())),
            _ => None,
        }
    }
}

/// What a certificate sets out to prove.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Statement {
    /// The name and the text of each rule file.
    pub rules: Vec<(String, String)>,
    /// The position in the notation.
    pub position: String,
    /// Who wins at the end.
    pub convention: Convention,
    /// What it rests on.
    pub trust: Trust,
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

impl Statement {
    /// Whether it rests on the bare move rules alone.
    pub fn is_strict(&self) -> bool {
        self.trust == Trust::Moves
    }

    /// The hooks that it trusts.
    pub fn hooks(&self) -> Normalisation {
        if self.is_strict() { Normalisation::None } else { Normalisation::All }
    }

    /// Writes the head of a certificate.
    pub fn write(&self, out: &mut dyn Write) -> io::Result<()> {
        let (version, trust) = match &self.trust {
            Trust::Moves => (VERSION, "moves".into()),
            Trust::FirstForms => ("1", "hooks".into()),
            Trust::Forms(names) => (VERSION, format!("forms {}", names.join(" "))),
        };
        writeln!(out, "{MAGIC} {version}")?;
        self.rules
            .iter()
            .try_for_each(|(name, text)| writeln!(out, "rules [{},{}]", quoted(name), quoted(text)))?;
        writeln!(out, "position {}\nconvention {}", quoted(&self.position), self.convention)?;
        writeln!(out, "trusts {trust}\nvalue {}", self.claim)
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

impl Certificate {
    /// Reads the lines of a file.
    pub fn read(source: &mut dyn Iterator<Item = Result<String>>, budget: &Budget) -> Result<Self, Failure> {
        let mut lines = Lines::new(source, budget)?;
        let (version, trusts) = match lines.text.trim().strip_prefix(MAGIC).map(str::trim_start) {
            Some("1") => ("1", "moves|hooks"),
            Some(VERSION) => (VERSION, "moves|forms NAME/NUMBER ..."),
            Some(later) if later.parse::<u32>().is_ok() => {
                let message = format!(
                    "the certificate has format version {later}, and this release reads 1 and {VERSION}"
                );
                return Err(Error::input(message).into());
            }
            _ => {
                return Err(Error::input(format!(
                    "the file is no certificate: it does not start with `{MAGIC}` and a version"
                ))
                .into());
            }
        };
        lines.advance()?;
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
            trust: lines.field("trusts", trusts, |rest| Trust::read(rest, version))?,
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
