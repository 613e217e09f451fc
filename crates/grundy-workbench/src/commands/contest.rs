//! `contest`: a judge's input in, its output out.

use grundy_games::contest::PROBLEMS;

use super::Work;
use crate::Error;
use crate::files::Input;
use crate::position::unknown;
use crate::request::{Contest, Problems};
use crate::response::{Judged, ProblemList};

pub fn run(request: &Contest, Work { solver, listener, .. }: Work) -> Result<Judged, Error> {
    let problem = PROBLEMS.iter().find(|problem| problem.name == request.problem).ok_or_else(|| {
        let names = Vec::from_iter(PROBLEMS.iter().map(|problem| problem.name));
        unknown(
            "problem",
            &request.problem,
            names.iter().copied(),
            &format!("the problems are {}", names.join(", ")),
        )
    })?;
    let verdict = problem.solve(&Input::open(&request.input, solver, listener)?.all()?)?;
    Ok(Judged {
        problem,
        winner: verdict.winner,
        explanation: request.explain.then_some(verdict.explanation),
    })
}

pub fn list(_: &Problems, _: Work) -> Result<ProblemList, Error> {
    Ok(ProblemList(PROBLEMS))
}
