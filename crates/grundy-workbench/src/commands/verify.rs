//! `verify`, and the certificate of `solve`.

use std::collections::BTreeSet;
use std::io::BufWriter;
use std::time::Duration;

use grundy_check::{Certificate, Claim, Failure, Statement, theorem};
use grundy_core::{Summand, brief};

use super::Work;
use crate::certificate::{certify, unwritable, verify};
use crate::files::{Input, Output, THEOREM};
use crate::listener::Listener;
use crate::request::{Source, Verify};
use crate::response::{Certified, Proof, Verified};
use crate::{Answer, Error, ErrorKind, Event, Outcome, Position, RuleFile, Solver};

/// A proof from the bare rules is worth more, so one is sought for this long first.
const STRICT_TRY: Duration = Duration::from_secs(1);

/// Whether a certificate with this first line is of a theorem.
fn is_theorem(line: &str) -> bool {
    line.trim_start_matches('\u{feff}').starts_with(THEOREM)
}

fn read(mut input: Input, solver: &Solver) -> Result<Certificate, Failure> {
    let mut lines = std::iter::from_fn(|| input.line().map_err(Error::into_cause).transpose()).peekable();
    if lines.peek().is_some_and(|line| line.as_ref().is_ok_and(|line| is_theorem(line))) {
        let message = "this is the certificate of a theorem, and one of a position is needed: `solve --certificate` writes it";
        return Err(grundy_core::Error::input(message).into());
    }
    Certificate::read(&mut lines, solver.engine.budget())
}

/// A certificate that has been checked, and its position.
pub fn load(input: Input, solver: &mut Solver) -> Result<(Certificate, Position), Failure> {
    let certificate = read(input, solver)?;
    verify(solver, &certificate, None).map(|position| (certificate, position))
}

fn count(certificate: &Certificate) -> u64 {
    certificate.terms.iter().map(|(_, claims)| claims.count() as u64).sum()
}

/// Proves an answer, checks the proof, and only then gives the file its name.
pub fn write(
    mut output: Output,
    solved: (&Position, &Answer),
    strict: bool,
    solver: &mut Solver,
) -> Result<Certified, Error> {
    let mut attempt = |solver: &Solver, strict, saves| {
        certify(solver, solved, strict, saves, &mut BufWriter::new(output.draft.write().map_err(unwritable)?))
    };
    match (!strict).then(|| attempt(&solver.hurried(STRICT_TRY), true, false)) {
        None => attempt(solver, true, true)?,
        Some(Err(error)) if error.kind() == ErrorKind::Budget => attempt(solver, false, true)?,
        Some(result) => result?,
    }
    let (written, interrupt) =
        (output.draft.read().map_err(unwritable)?, solver.engine.budget().interrupt().clone());
    let certificate = match load(Input::new(written, "the certificate".into(), interrupt), solver) {
        Ok((certificate, _)) => certificate,
        Err(Failure::Error(error)) => return Err(error.into()),
        Err(Failure::Flaw(flaw)) => {
            return Err(Error::input(format!(
                "the answer fails the check of its proof, so do not use it: {flaw}"
            )));
        }
    };
    let (file, claims, strict) = (output.path.into(), count(&certificate), certificate.statement.is_strict());
    Ok(Certified { file, claims, bytes: output.finish(&solved.0.reads)?, strict })
}

/// All that a proof rests on, beside the checker and the mathematics in it.
fn trusted(statement: &Statement, position: &Position, solver: &Solver) -> Result<Vec<String>, Error> {
    let (mut own, mut theorems, budget) = (Vec::new(), Vec::new(), solver.engine.budget());
    for Summand { game, .. } in &position.summands {
        let name = game.call().name.to_string();
        if crate::rules::defining(&solver.rules, &name).is_none() && !own.contains(&name) {
            own.push(name);
        }
        let theorem = (!statement.is_strict()).then(|| game.rules(budget).ok()?.theorem()).flatten();
        theorems.extend(
            theorem.map(|theorem| format!("theorem {}", theorem.id)).filter(|id| !theorems.contains(id)),
        );
        budget.poll()?;
    }
    let mut all =
        Vec::from_iter((!own.is_empty()).then(|| format!("the built-in move rules of {}", own.join(", "))));
    all.extend(statement.rules.iter().map(|(name, text)| {
        let (name, lines) = (brief(&name.escape_debug()), text.lines().count());
        format!("the rule file {name} ({lines} lines) that the certificate holds, and any built-in game that it names")
    }));
    all.extend(position.reads.iter().map(|path| format!("the graph that is now in {path:?}")));
    all.extend(
        (!statement.is_strict())
            .then(|| "the games' splits, symmetries and reductions, and their fast code".into()),
    );
    Ok([all, theorems].concat())
}

/// The names that a rule file of the certificate has taken from built-in games.
pub fn hidden_games(solver: &Solver) -> Vec<String> {
    let is_built_in =
        |name: &&str| crate::position::known_names().any(|known| known.eq_ignore_ascii_case(name));
    let names = BTreeSet::from_iter(solver.rules.iter().flat_map(RuleFile::names).filter(is_built_in));
    names.into_iter().map(Into::into).collect()
}

/// Fails unless the certificate holds just the rule files that were named, if any were.
fn check_rules(
    held: &[(String, String)],
    request: &Verify,
    solver: &Solver,
    listener: &Listener,
) -> Result<(), Failure> {
    let text = |source: &Source| Input::open(source, solver, listener)?.all();
    let given =
        request.expected_rules.iter().map(text).collect::<Result<Vec<_>, _>>().map_err(Error::into_cause)?;
    let same = |(given, (_, held)): (&String, &(String, String))| {
        given.trim_end().lines().eq(held.trim_end().lines())
    };
    if !given.is_empty() && (given.len() != held.len() || !given.iter().zip(held).all(same)) {
        return Err(Failure::Flaw("its rule files are not those that --rules names".into()));
    }
    Ok(())
}

fn check(request: &Verify, solver: &mut Solver, listener: &Listener) -> Result<Verified, Failure> {
    let mut input = Input::open(&request.certificate, solver, listener).map_err(Error::into_cause)?;
    let mut lines = std::iter::from_fn(|| input.line().map_err(Error::into_cause).transpose()).peekable();
    if lines.peek().is_some_and(|line| line.as_ref().is_ok_and(|line| is_theorem(line))) {
        let certificate = theorem::Certificate::read(&mut lines, solver.engine.budget())?;
        check_rules(&certificate.rules, request, solver, listener)?;
        return super::prove::certificate::verify(certificate, solver)
            .map(|theorem| Verified::Theorem(Box::new(theorem)));
    }
    let certificate = Certificate::read(&mut lines, solver.engine.budget())?;
    check_rules(&certificate.statement.rules, request, solver, listener)?;
    if request.strict && !certificate.statement.is_strict() {
        let flaw = "it rests on splits, symmetries and reductions; `solve --certificate FILE --strict` writes one that does not";
        return Err(Failure::Flaw(flaw.into()));
    }
    let list = |position: &str, claim: Claim| {
        let (Claim::Is(value) | Claim::IsNot(value)) = claim;
        listener.send(Event::Claim { position, value, has: claim == Claim::Is(value) });
    };
    let position = verify(solver, &certificate, request.claims.then_some(&list))?;
    let statement = &certificate.statement;
    Ok(Verified::Proved(Proof {
        position: position.to_string(),
        convention: statement.convention,
        value: match statement.claim {
            Claim::Is(value) if position.has_value() => Some(value),
            _ => None,
        },
        outcome: if statement.claim == Claim::Is(0) { Outcome::P } else { Outcome::N },
        claims: count(&certificate),
        strict: statement.is_strict(),
        trusted: trusted(statement, &position, solver).map_err(Error::into_cause)?,
        hides: hidden_games(solver),
    }))
}

pub fn run(request: &Verify, Work { solver, listener, .. }: Work) -> Result<Verified, Error> {
    match check(request, solver, listener) {
        Ok(verified) => Ok(verified),
        Err(Failure::Error(error)) => Err(error.into()),
        Err(Failure::Flaw(flaw)) => Ok(Verified::Flawed(flaw)),
    }
}
