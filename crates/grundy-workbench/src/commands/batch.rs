//! `solve --batch`: one position a line, here or on a cluster.

use std::cell::RefCell;
use std::ops::ControlFlow::{Break, Continue};

use grundy_core::{Budget, Limits};
use grundy_engine::cluster::Aid;
use grundy_engine::wire::Wire;
use grundy_engine::{Failure, Genus};

use super::Work;
use super::solve::{Found, find, solution};
use crate::cluster::{Packed, Shard, Terms};
use crate::error::unless;
use crate::files::Input;
use crate::request::{Batch, SolveOptions};
use crate::response::{Batched, Solution};
use crate::{Answer, Error, ErrorKind, Event, Moves, Place, Position, Solver};

/// What a worker has found.
type Sent =
    (Result<Packed<Answer>, Packed<Failure>>, Option<Result<Packed<Genus>, Packed<grundy_core::Error>>>);

/// Starts the clock of a line, and reads it.
fn start(line: &str, solver: &mut Solver) -> Result<Position, Error> {
    solver.engine.restart();
    solver.parse(line).map_err(|error| error.about(line))
}

pub fn run(
    Batch { input, options }: &Batch,
    Work { solver, link, listener, facts, .. }: Work,
) -> Result<Batched, Error> {
    let mut input = Input::open(input, solver, listener)?;
    let lines = std::iter::from_fn(|| input.line().transpose()).zip(1..).map(|(line, number)| {
        let line = line?;
        grundy_lang::power_slip(&line).inspect(|slip| listener.note(format_args!("line {number}: {slip}")));
        Ok::<_, Error>((line, number))
    });
    let mut lines =
        lines.filter(|line| !line.as_ref().is_ok_and(|(line, _)| line.is_empty() || line.starts_with('#')));
    let solve = |line: &str, solver: &mut Solver| {
        let position = start(line, solver)?;
        let facts = facts.and_then(|facts| facts.of(&position, line));
        let aid = Aid { pool: None, store: facts.as_ref().map(|facts| facts as _) };
        solution(&position, options, find(&position, options, Moves::None, aid, solver), solver)
    };
    let (mut positions, mut failure) = (0, None);
    let mut report = |number: usize, result: Result<Solution, Error>| {
        let result = result.map_err(|error| error.at(Place::Line(number)));
        listener.send(Event::Line(&result));
        listener.count_done(1);
        positions += 1;
        result.map_or_else(|error| error.reported().keep_if_graver(&mut failure), drop);
        if failure.as_ref().is_some_and(|error| error.kind() == ErrorKind::Interrupted) {
            Break(())
        } else {
            Continue(())
        }
    };
    if let Some(link) = link {
        // The time is for each line, so only an interrupt stops the whole.
        let budget = Budget::new(Limits {
            interrupt: solver.engine.budget().interrupt().clone(),
            ..Limits::with_memory(0)
        });
        let solver = RefCell::new(solver);
        // The workers' files may not be the driver's, so a line that reads one is solved here.
        let items = lines.map(|line| {
            let (line, number) = line?;
            let position =
                start(&line, &mut solver.borrow_mut()).ok().filter(|position| position.reads.is_empty());
            let is_saved = |position: &Position| {
                let is_all = !(options.genus || options.remoteness || options.conjectures);
                is_all && solver.borrow().engine.remembers(&position.summands, &options.query(Moves::None))
            };
            let sent = position.as_ref().filter(|position| !is_saved(position)).map(|_| line.clone());
            Ok(((line, number, position), sent))
        });
        link.shard(Terms::Lines(options.clone()), items, &budget, |(line, number, position), sent| {
            let solver = &mut solver.borrow_mut();
            Ok(report(
                number,
                match position.zip(sent) {
                    Some((position, sent)) => solution(&position, options, unpack(sent), solver),
                    None => solve(&line, solver),
                },
            ))
        })?;
    } else {
        while let Some((line, number)) = lines.next().transpose()?
            && report(number, solve(&line, solver)).is_continue()
        {}
    }
    unless(failure, Batched { positions })
}

fn unpack((result, genus): Sent) -> Found {
    let result = result.map(Wire::unpack).map_err(|failure| Error::stopped(Wire::unpack(failure)));
    (result, genus.map(|genus| genus.map(Wire::unpack).map_err(Wire::unpack)))
}

/// A worker's part.
pub fn serve(shard: &Shard, options: &SolveOptions, solvers: &mut [Solver]) -> Result<Vec<u8>, Error> {
    shard.serve(solvers, |line: String, solver| -> Result<Sent, Error> {
        let found = start(&line, solver)
            .map(|position| find(&position, options, Moves::None, Aid::default(), solver));
        let (result, genus) = found.unwrap_or_else(|error| (Err(error), None));
        let result = result.map(Wire::pack).map_err(|error| error.into_failure().pack());
        Ok((result, genus.map(|genus| genus.map(Wire::pack).map_err(Wire::pack))))
    })
}
