//! `guess`: a short formula for a family, or else what its values show.

mod axes;
pub mod conjecture;
mod far;
mod proof;
mod search;
mod terms;

use self::search::Verdict;
use self::terms::Known;
use super::{LAST_RESORT, Work};
use crate::family::{Asked, constants};
use crate::request::Guess;
use crate::response::{Guessed, Observations};
use crate::{Error, Outcome};

/// The zeros that are listed when nothing fits.
const ZEROS: usize = 12;

fn observations(known: &[Known]) -> Observations {
    // The largest value among the first so many, and its first point.
    let largest = |len: usize| {
        let valued = known[..len].iter().rev().filter_map(|one| Some((one.value?, &one.point)));
        valued.max_by_key(|&(value, _)| value).map(|(value, point)| (value, point.clone()))
    };
    let zeros = || known.iter().filter(|one| one.outcome == Outcome::P).map(|one| one.point.clone());
    let lens = [16, 4, 1].map(|part| known.len() / part);
    Observations {
        zeros: zeros().count() as u64,
        first_zeros: zeros().take(ZEROS).collect(),
        largest: largest(known.len()),
        growth: lens.into_iter().filter_map(|len| Some((len as u64, largest(len)?.0))).collect(),
    }
}

pub fn run(
    Guess { family }: &Guess,
    Work { solver, link, listener, settings, .. }: Work,
) -> Result<Guessed, Error> {
    solver.engine.limit_time(LAST_RESORT);
    let threads = settings.budget.counted_threads();
    let mut terms = terms::gather(Asked::of(family), &family.ranges, (solver, threads), link, listener)?;
    let (formula, of_outcomes, reason) = match search::search(&mut terms, solver)? {
        Verdict::Found { formula, of_outcomes } => (Some(formula), of_outcomes, None),
        Verdict::OutOfReach(constant) => {
            let constant = constants::show(constant);
            let reason = format!(
                "the game has {constant}, and no formula can be tested well past that; make it smaller, or a free name"
            );
            (None, false, Some(reason))
        }
        Verdict::Nothing => (None, false, None),
    };
    let edges =
        terms.names().iter().zip(&terms.axes).filter_map(|(name, axis)| Some((name.clone(), axis.edge?)));
    let known = &terms.known;
    let mut guessed = Guessed {
        proof: None,
        up_to: edges.filter(|_| formula.is_some()).collect(),
        fitted: terms.sample(&known[..terms.fitted]),
        tested: terms.sample(&known[terms.fitted..]),
        observations: formula.is_none().then(|| observations(&known[..terms.boxed])),
        condition: family.condition.clone(),
        boxed: terms.sample(&known[..terms.boxed]),
        all: terms.sample(known),
        formula,
        of_outcomes,
        reason,
    };
    proof::add_to(&mut guessed, family, &terms.axes, solver)?;
    Ok(guessed)
}
