//! Sets of tuples of natural numbers, as finite automata that read their digits side by side from the highest.
//!
//! Such sets are closed under the connectives and the quantifiers (Büchi, 1960), so they decide the formulas of
//! [`grundy_logic`]. Every automaton here is complete and minimal, ignores leading zeros, and accepts only words of the numeration.

mod decide;
mod dfa;
mod digits;
mod members;
mod primitives;
mod product;
mod projection;

use std::cell::RefCell;

use grundy_core::Budget;
use grundy_logic::{Formula, Numeration};
use hashbrown::HashMap;

pub use self::dfa::Dfa;
pub use self::digits::{digits, places};

/// Makes automata in one numeration, within a budget. All the formulas that it is given must be of one logic.
pub struct Automata {
    /// How numbers are written.
    pub numeration: Numeration,
    /// What its work and its automata are paid from.
    pub budget: Budget,
    decided: RefCell<HashMap<Formula, Dfa>>,
    /// The words of the numeration, by their number of tracks.
    words: RefCell<HashMap<usize, Dfa>>,
}

impl Automata {
    /// One that has decided nothing yet.
    pub fn new(numeration: Numeration, budget: &Budget) -> Self {
        Self { numeration, budget: budget.clone(), decided: RefCell::default(), words: RefCell::default() }
    }
}
