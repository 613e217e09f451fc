//! Finds a short formula for a table of values. It knows no game and no answer.
//!
//! A search over a grammar goes from the smallest terms up, and special fitters cover what it could not reach. They
//! see only the fitted rows. A formula is given only if it is right on every unseen row too.

mod bank;
mod cases;
mod direct;
mod recurrence;
mod relations;
mod sequence;
mod support;
mod term;
#[cfg(test)]
mod tests;
mod text;
mod trial;

use grundy_core::{Budget, Result};

use self::bank::Bank;
use self::trial::Trial;
pub use self::trial::{Formula, Row};

/// The points on which small terms are told apart.
const SAMPLE: usize = 60;

/// Of a term of the grammar.
const MAX_COST: usize = 9;

/// The most names that a formula can have.
pub const MAX_NAMES: usize = 8;

/// What the search has come to.
pub enum Guess {
    /// The shortest formula that is right on every row.
    Found(Formula),
    /// Some formula is right on every row, but only a handful of them put it to the test. Rows from further out may tell.
    Unsupported,
    /// No formula fits.
    Nothing,
}

/// Looks for the values of the rows, or with `outcomes` for `'P'` where a row has 1 and `'N'` where it has 0. The rows
/// come smallest first, and some are fitted. The search is finite, and its result depends on the rows alone.
pub fn guess(
    names: &[&str],
    fitted: &[Row],
    unseen: &[Row],
    outcomes: bool,
    budget: &Budget,
) -> Result<Guess> {
    let mut trial = Trial::new(names, fitted, unseen, outcomes);
    search(&mut trial, budget)?;
    Ok(trial
        .best
        .map_or(if trial.lacked_support { Guess::Unsupported } else { Guess::Nothing }, Guess::Found))
}

fn search(trial: &mut Trial, budget: &Budget) -> Result<()> {
    let (sample, names) = (trial.sample(SAMPLE), trial.names());
    trial.offer(&term::number(sample[0].1));
    if names == 1 {
        sequence::periodic(trial);
        sequence::digitwise(trial);
        // Where terms are dear, nearly all the fitted ones may be exceptions to a period.
        let lead = trial.lead;
        trial.lead = lead.max(trial.fitted.len().saturating_sub(2).min(24));
        sequence::periodic(trial);
        trial.lead = lead;
    }
    let points = Vec::from_iter(sample.iter().map(|row| row.0));
    let bank = Bank::new(&points, None, MAX_COST, budget)?;
    direct::of_one_term(&bank, &sample, trial, budget)?;
    if names > 1 && trial.best.is_none() {
        direct::folds(&bank, &sample, trial, budget)?;
        let special = if trial.outcomes { relations::relations } else { direct::remainders };
        special(&sample, trial, budget)?;
    }
    if trial.wants_better() {
        cases::cases(&bank, trial, budget)?;
    }
    if trial.best.is_none() {
        direct::of_two_terms(&bank, &sample, trial, budget)?;
    }
    if names > 1 {
        return cases::cases_on_a_remainder(&points, trial, budget);
    }
    if trial.best.is_none() {
        recurrence::self_similar(trial);
    }
    if trial.best.is_none() && trial.outcomes {
        relations::squares(trial);
    }
    Ok(())
}
