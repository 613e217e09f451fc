//! An engine for impartial combinatorial games. A position and a query go in, and an answer comes out:
//! the Sprague-Grundy value, who wins, a winning move, and how each is known.
//!
//! ```
//! use grundy::{Outcome, Position, Query};
//!
//! let position: Position = "wythoff(3,5) + nim(3,4,5)".parse()?;
//! let answer = grundy::solve(&position, &Query::new())?;
//! assert_eq!(answer.value.unwrap(), 2);
//! assert_eq!(answer.outcome, Outcome::N);
//! assert_eq!(answer.moves.unwrap()[0].to, "wythoff(3,5) + nim(1,4,5)");
//! # Ok::<(), grundy::Error>(())
//! ```
//!
//! To solve a game of your own, implement [`Ruleset`] and start it with [`Position::new`], or write it in Python
//! and read that as a [`RuleFile`].
//! To set budgets, or to ask many questions, use a [`Solver`].

#![cfg_attr(not(feature = "cli"), allow(dead_code, reason = "some helpers serve only the program"))]

mod certificate;
mod checkpoint_1;
#[cfg(feature = "cli")]
mod cli;
mod disk;
mod error;
mod machine;
mod options;
mod position;
mod rules;
mod solver;
mod spelling;

#[cfg(feature = "cli")]
#[doc(hidden)]
pub use cli::{host, run_program};
pub use error::Error;
pub use grundy_core::{Call, Convention, ErrorKind, Flow, Interrupt, Outcome, Pack, Ruleset, Value};
pub use grundy_engine::{Answer, How, HowKind, Method, Moves, Part, Pruning, Query, WinningMove};
pub use position::Position;
pub use rules::RuleFile;
pub use solver::{Budget, Solver, solve};

#[cfg(doctest)]
#[doc = include_str!("../../../docs/reference/library.md")]
struct Manual;
