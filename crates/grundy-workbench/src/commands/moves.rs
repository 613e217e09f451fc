//! `moves`: every legal move of a position, with the value and the outcome of what it leaves.

use super::Work;
use crate::error::unless;
use crate::options::MAX_OPTIONS;
use crate::request::{ListMoves, convention};
use crate::response::{LegalMove, MoveList};
use crate::{Error, Moves, Outcome, Query};

pub fn run(request: &ListMoves, Work { solver, listener, .. }: Work) -> Result<MoveList, Error> {
    let (position, budget) = (solver.parse(&request.position)?, solver.engine.budget());
    let (convention, outcome_only) = (convention(request.misere), request.outcome || !position.has_value());
    let query = Query::new().convention(convention).outcome_only(outcome_only).moves(Moves::None);
    let (mut moves, mut failure) = (Vec::new(), None);
    // An option that is out of reach does not stop the others.
    for (text, to) in position.all_moves(MAX_OPTIONS, budget)? {
        let result =
            budget.poll().map_err(Error::from).and_then(|()| solver.solve_on(&solver.parse(&to)?, &query));
        moves.push(LegalMove {
            text,
            to,
            answer: result.as_ref().map_or_else(Error::partial_answer, Some).cloned(),
        });
        result.map_or_else(|error| error.without_answer().keep_if_graver(&mut failure), drop);
        listener.count_done(1);
    }
    let wins_at_once = moves.is_empty()
        && !position.has_value()
        && solver.solve_on(&position, &query)?.outcome == Outcome::N;
    let (position, boards) = (position.to_string(), position.boards());
    unless(failure, MoveList { position, convention, moves, wins_at_once, outcome_only, boards })
}
