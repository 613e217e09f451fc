//! Looks for a formula of the terms, and holds it to terms from further out.

use grundy_guess::{Formula, Guess, Row};

use super::far;
use super::terms::{Known, Terms};
use crate::family::constants;
use crate::{Error, Outcome, Solver};

pub enum Verdict {
    Found {
        formula: String,
        of_outcomes: bool,
    },
    /// A formula may fit, but cannot be tested well past this constant of the game.
    OutOfReach(u64),
    Nothing,
}

fn row(known: &Known, of_outcomes: bool) -> Option<Row<'_>> {
    let target = match of_outcomes {
        true => (known.outcome != Outcome::D).then(|| (known.outcome == Outcome::P).into()),
        // The search multiplies and subtracts values without a check.
        false => known.value.filter(|&value| value < 1 << 61),
    };
    Some((&known.point, target?))
}

/// What the search makes of all the terms so far, if those of the box all have what the formula is to give.
fn fit(terms: &Terms, of_outcomes: bool, solver: &Solver) -> Result<Guess, Error> {
    let (boxed, far) = terms.known.split_at(terms.boxed);
    let Some(mut rows) = boxed.iter().map(|known| row(known, of_outcomes)).collect::<Option<Vec<_>>>() else {
        return Ok(Guess::Nothing);
    };
    rows.extend(far.iter().filter_map(|known| row(known, of_outcomes)));
    let (names, (fitted, unseen)) =
        (Vec::from_iter(terms.names().iter().map(String::as_str)), rows.split_at(terms.fitted));
    Ok(grundy_guess::guess(&names, fitted, unseen, of_outcomes, solver.engine.budget())?)
}

/// A formula of the values, or else of the outcomes. The far terms are dear, so they are solved only once one fits.
pub fn search(terms: &mut Terms, solver: &Solver) -> Result<Verdict, Error> {
    // The places of the terms that lie past the constants.
    let mut past = None;
    for of_outcomes in [false, true] {
        let mut guess = fit(terms, of_outcomes, solver)?;
        if past.is_none() && !matches!(guess, Guess::Nothing) {
            let (mut constants, first) = (constants::of(&terms.question.expr, solver)?, terms.known.len());
            if let Some(condition) = &terms.question.condition {
                constants.extend(condition.formula.constants(solver)?);
            }
            if !far::reach_past(terms, &constants)? {
                return Ok(Verdict::OutOfReach(constants.last().copied().unwrap_or(0)));
            }
            past = Some(first..terms.known.len());
            far::climb(terms)?;
            let holds = |formula: &Formula| {
                terms.known[first..]
                    .iter()
                    .filter_map(|known| row(known, of_outcomes))
                    .all(|row| formula.holds(&row))
            };
            if !matches!(&guess, Guess::Found(formula) if holds(formula)) {
                guess = fit(terms, of_outcomes, solver)?;
            }
        }
        // A theorem may give the outcomes out there, and not the values.
        if let Guess::Found(formula) = guess
            && terms.known[past.clone().unwrap_or_default()]
                .iter()
                .all(|known| row(known, of_outcomes).is_some())
        {
            return Ok(Verdict::Found { formula: formula.text, of_outcomes });
        }
    }
    Ok(Verdict::Nothing)
}
