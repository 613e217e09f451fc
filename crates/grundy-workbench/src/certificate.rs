//! Writes and checks the certificate of a position. The prover and the checker meet only here.

use std::io::Write;

use grundy_check::{Certificate, Claim, Failure, Listener, Statement, Term, Trust, write_claim, write_term};
use grundy_core::{Call, Data, Result, Summand};
use grundy_engine::prove::ProofWriter;

use crate::{Answer, Convention, Error, Outcome, Position, RuleFile, Solver};

pub fn unwritable(error: std::io::Error) -> grundy_core::Error {
    grundy_core::Error::input(format!("cannot write the certificate: {error}"))
}

/// The proof of one term.
struct Section<'a> {
    out: &'a mut dyn Write,
    value: u32,
}

fn claim(value: u32, has: bool) -> Claim {
    if has { Claim::Is(value) } else { Claim::IsNot(value) }
}

impl ProofWriter for Section<'_> {
    fn start(&mut self, value: u32, has: bool) -> Result<()> {
        self.value = value;
        write_term(claim(value, has), self.out).map_err(unwritable)
    }

    fn claim(&mut self, position: &[u64], value: u32, has: bool) -> Result<()> {
        write_claim(position, claim(value, has), self.out).map_err(unwritable)
    }
}

impl Solver {
    /// The name and the text of each of its rule files.
    pub(crate) fn sources(&self, needed_for: &str) -> Result<Vec<(String, String)>> {
        let source =
            |file: &RuleFile| file.as_text().map(|file| (file.source().0.into(), file.source().1.into()));
        self.rules.iter().map(source).collect::<Option<_>>().ok_or_else(|| {
            grundy_core::Error::input(format!(
                "{needed_for} needs the text of the rules, and a game that CPython runs has none"
            ))
        })
    }
}

/// Writes a proof of an answer. It is still to be checked. `saves` lets its searches use any checkpoint.
pub fn certify(
    solver: &Solver,
    (position, answer): (&Position, &Answer),
    strict: bool,
    saves: bool,
    out: &mut dyn Write,
) -> Result<()> {
    let (convention, budget) = (answer.convention, solver.engine.budget());
    let trust = if strict { Trust::Moves } else { Trust::newest(&position.summands, budget)? };
    let forms = trust.forms(&position.summands, budget)?;
    let terms = grundy_check::terms(&position.summands, &forms, convention)?;
    let claim = match &answer.value {
        None => claim(0, answer.outcome == Outcome::P),
        Some(value) => {
            Claim::Is(value.to_u64().and_then(|value| value.try_into().ok()).ok_or_else(|| {
                grundy_core::Error::budget("a certificate answers every move, and this position has too many")
            })?)
        }
    };
    let statement = Statement {
        rules: solver.sources("a certificate")?,
        position: position.to_string(),
        convention,
        trust,
        claim,
    };
    statement.write(out).map_err(unwritable)?;
    let prove = |term: &Term, unless, out: &mut dyn Write| -> Result<u32> {
        let name = match term.summands {
            [only] if convention == Convention::Normal || only.copies.bits() == 1 => {
                (only.game.call(), convention)
            }
            sum => (Call::new("", [Data::Sum(Summand::sum(sum))]), Convention::Normal),
        };
        let mut section = Section { out, value: 0 };
        solver.engine.prove(
            &*term.rules(budget)?,
            statement.hooks(),
            unless,
            saves.then_some(name),
            &mut section,
        )?;
        Ok(if term.counts { section.value } else { 0 })
    };
    // For a win, the value of the hardest term is not needed. That one comes last, and the proofs after it wait.
    let breadth = |index: &usize| terms[*index].rules(budget).map_or(0, |rules| rules.breadth(1 << 10));
    let counted = (0..terms.len()).filter(|&index| terms[index].counts && claim == Claim::IsNot(0));
    let hardest = counted.max_by_key(breadth).unwrap_or(terms.len());
    let (mut xor, mut later) = (0, Vec::new());
    for (index, term) in terms.iter().enumerate().filter(|&(index, _)| index != hardest) {
        xor ^= prove(term, None, if index < hardest { out } else { &mut later })?;
    }
    terms.get(hardest).map(|term| prove(term, Some(xor), out)).transpose()?;
    out.write_all(&later).and_then(|()| out.flush()).map_err(unwritable)
}

/// Checks a certificate, and gives its position. Its rule files take the place of the solver's.
pub fn verify(
    solver: &mut Solver,
    certificate: &Certificate,
    listener: Listener,
) -> Result<Position, Failure> {
    let (Statement { rules, position, .. }, budget) = (&certificate.statement, solver.engine.budget());
    let load = |(name, text): &(String, String)| {
        RuleFile::parse_within(&name.escape_debug().to_string(), text, budget)
    };
    solver.rules = rules.iter().map(load).collect::<Result<_, _>>().map_err(Error::into_cause)?;
    let position = solver.parse(position).map_err(Error::into_cause)?;
    grundy_check::check(certificate, &position.summands, crate::solver::simd(), budget, listener)?;
    Ok(position)
}
