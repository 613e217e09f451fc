//! The checker of theorems for all sizes. It shares no code with the prover, and does no search.
//!
//! A proof gives a set of positions, a value for each, and a rank. If play stays in the set, the rank falls at each move, and
//! each value is the mex of those of the options, then the values are right by induction on the rank. `conditions.rs` is that
//! whole argument: it writes down each way in which it could fail. `decide.rs` builds the automaton of each such set of
//! counterexamples, which must be empty.

mod arithmetic;
mod automaton;
mod conditions;
mod decide;
mod format;
mod predicate;
mod shape;
#[cfg(test)]
mod tests;
mod walnut;

use grundy_core::Budget;
use grundy_logic::{Proof, Statement};

use self::conditions::Condition;
use self::decide::Decider;
pub use self::format::{Certificate, HEADER};
pub use self::walnut::walnut;
use crate::Failure;

/// Checks that the proof proves the statement. It adds formulas to the logic of the statement, and changes nothing else.
pub fn check(statement: &mut Statement, proof: &Proof, budget: &Budget) -> Result<(), Failure> {
    let cells: usize = proof.values.iter().flatten().map(|automaton| automaton.next.len()).sum();
    let _lease = budget.lease(cells * size_of::<u32>())?;
    let (predicates, conditions) = conditions::of(statement, proof, budget)?;
    let mut decider = Decider::new(&statement.logic, &predicates, proof, budget);
    for Condition { failures, game, words } in conditions {
        let Some(example) = decider.example(failures)? else { continue };
        let number = |var| example.get(var).cloned().unwrap_or_default();
        let place = match game.map(|game| &statement.games[game]) {
            Some(rules) => rules.call(rules.position.iter().map(number)),
            None if statement.names.is_empty() => "the start".into(),
            None => {
                Vec::from_iter(statement.names.iter().map(|(name, var)| format!("{name}={}", number(var))))
                    .join(" ")
            }
        };
        return Err(Failure::Flaw(format!("at {place}, {words}")));
    }
    Ok(())
}
