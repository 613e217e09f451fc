//! `solve`, for one position.

use grundy_core::{Budget, Scope, Term};
use grundy_engine::cluster::Aid;
use grundy_engine::{Failure, Genus};

use super::guess::conjecture;
use super::{Work, verify};
use crate::error::{misuse, unless};
use crate::files::{Kind, Output};
use crate::report::text::{Boards, MAX_BOARDS};
use crate::request::{Solve, SolveOptions, convention};
use crate::response::Solution;
use crate::{Answer, Error, Event, Method, Moves, Position, Solver, WinningMove};

/// The time for the certificate of a position that rests on a proof for all sizes, if there is no other limit.
const FAR_CERTIFICATE: std::time::Duration = std::time::Duration::from_secs(5);

/// The answer, and the genus if that was asked for and the answer was found.
pub type Found = (Result<Answer, Error>, Option<Result<Genus, grundy_core::Error>>);

pub fn run(
    request: &Solve,
    Work { solver, link, listener, settings, facts }: Work,
) -> Result<Solution, Error> {
    let Solve { position: given, options, certificate, strict } = request;
    if certificate.is_some() && options.conjectures {
        return Err(misuse("a conjecture has no certificate", "leave out --conjectures or --certificate"));
    } else if certificate.is_none() && *strict {
        return Err(misuse("--strict says how a certificate is made", "add --certificate <FILE>"));
    }
    let create = |path| Output::create(path, Kind::Certificate, &settings.rule_files, &solver.files);
    let output = certificate.as_deref().map(create).transpose()?;
    solver.engine.restart();
    let position = solver.parse(given).map_err(|error| error.about(given))?;
    let (pool, facts) =
        (link.map(|link| link.pool(given, &position)), facts.and_then(|facts| facts.of(&position, given)));
    let aid =
        Aid { pool: pool.as_ref().map(|pool| pool as _), store: facts.as_ref().map(|facts| facts as _) };
    let mut solution =
        solution(&position, options, find(&position, options, Moves::One, aid, solver), solver)?;
    let Some((output, answer)) = output.zip(solution.answer.as_ref()) else { return Ok(solution) };
    // People see the answer while it is being proved.
    listener.send(Event::Answered(&solution));
    // A position that only automata have reached has far too many claims, unless it is won at once.
    let is_far = cites_automata(&answer.how);
    if is_far {
        solver.engine.limit_time(FAR_CERTIFICATE);
    }
    let written =
        verify::write(output, (&position, answer), *strict || options.method == Method::Plain, solver);
    solution.certificate = written.as_ref().ok().cloned();
    let instead = if is_far { ", but `grundy prove --certificate` writes one for all sizes" } else { "" };
    unless(written.err().map(|error| error.and(format!("; no certificate is written{instead}"))), solution)
}

fn cites_automata(how: &crate::How) -> bool {
    how.id == Some(grundy_rules::BY_AUTOMATA.id)
        || how.parts.iter().filter_map(|part| part.how.as_ref()).any(cites_automata)
}

pub fn find(
    position: &Position,
    options: &SolveOptions,
    default_moves: Moves,
    aid: Aid,
    solver: &Solver,
) -> Found {
    let query = options.query(default_moves);
    let result = match options.conjectures {
        true => conjecture::solve(position, &query, options, solver),
        false => solver.solve_with(position, &query, aid),
    };
    let result = result.and_then(|mut answer| {
        match options.remoteness.then(|| solver.engine.remoteness(&position.summands, &query)) {
            None => Ok(answer),
            Some(Ok(remoteness)) => {
                answer.remoteness = remoteness;
                Ok(answer)
            }
            Some(Err(error)) => {
                let error = error.and("; the remoteness is not known");
                Err(Error::stopped(Failure { error, answer: Some(answer), parts: Vec::new() }))
            }
        }
    });
    let genus = (options.genus && result.is_ok()).then(|| solver.engine.genus(&position.summands, &query));
    (result, genus)
}

pub fn solution(
    position: &Position,
    options: &SolveOptions,
    (result, genus): Found,
    solver: &Solver,
) -> Result<Solution, Error> {
    let (answer, stopped) = match result {
        Ok(answer) => (Some(answer), genus.clone().and_then(Result::err).map(Error::from)),
        Err(error) => (error.partial_answer().cloned(), Some(error)),
    };
    let (boards, moves) = (position.boards(), answer.as_ref().and_then(|answer| answer.moves.as_ref()));
    let drawn = moves.filter(|moves| moves.len() <= MAX_BOARDS && !boards.is_empty()).into_iter().flatten();
    let after = drawn.map(|found| boards_after(found, solver)).collect();
    let solution = Solution {
        position: position.to_string(),
        convention: convention(options.misere),
        answer,
        parts: stopped.as_ref().map_or(Vec::new(), |error| error.parts().into()),
        genus: genus.and_then(Result::ok),
        certificate: None,
        wants_value: !options.outcome && position.has_value(),
        wants_genus: options.genus,
        boards: (boards, after),
    };
    unless(stopped, solution)
}

/// Only a built-in game has a board, so no rule is run and no file is read. The budget may be spent already.
fn boards_after(found: &WinningMove, solver: &Solver) -> Boards {
    let terms = grundy_lang::position(&found.to, &Budget::new(crate::Budget::new().limits))
        .map_or(Vec::new(), |sum| sum.0);
    let is_built_in = |term: &&Term| crate::rules::defining(&solver.rules, &term.call.name).is_none();
    let board = |term: &Term| crate::position::build(&term.call, &[], Scope::EMPTY).ok()?.picture();
    terms.iter().filter(is_built_in).filter_map(board).take(MAX_BOARDS + 1).collect()
}
