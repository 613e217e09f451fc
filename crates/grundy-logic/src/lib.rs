//! The arithmetic that finite automata decide, and games and theorems that are written in it.
//!
//! A rule file is translated into a [`Statement`]. The prover finds a [`Proof`] of it, and the checker checks that. This
//! crate is all that those two share, and it decides nothing.

mod arithmetic;
mod formula;
mod proof;
mod statement;
mod term;

pub use self::formula::{Bitwise, Formula, Logic, Node, Var};
pub use self::proof::{Automaton, Encoding, Measure, Numeration, Proof};
pub use self::statement::{Expected, Fault, Move, Part, Rules, Statement};
pub use self::term::Term;
