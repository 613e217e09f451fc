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
//! and read that as a [`RuleFile`]. To set budgets, or to ask many questions, use a [`Solver`].
//!
//! A [`Workbench`] runs every command of the program: tables, counts, periods, guesses, certificates and the rest.
//! It takes a struct of [`request`], and gives one of [`response`].
//!
//! ```
//! use grundy::request::{Family, Table};
//! use grundy::{Settings, Workbench};
//!
//! let table = Table { family: Family::new("kayles(n)", &["n=0..5"]), ..Default::default() };
//! assert_eq!(Workbench::default().ask(table, &Settings::default())?.cells, [0, 1, 2, 3, 1, 4]);
//! # Ok::<(), grundy::Error>(())
//! ```

#[cfg(feature = "cli")]
pub mod cli;

pub use grundy_core::{
    Arg, Call, Convention, Data, Draft, ErrorKind, Files, Flow, Interrupt, Outcome, Pack, Ruleset, Sum, Term,
    Value,
};
pub use grundy_engine::{Answer, How, HowKind, Method, Moves, Part, Pruning, Query, WinningMove};
pub use grundy_workbench::{
    Budget, Command, Disk, Error, Event, NoFiles, Place, Position, Progress, Request, Response, Row,
    RuleFile, Settings, Solver, Transport, Workbench, Worker, request, response, solve,
};
pub use num_bigint::{BigInt, BigUint};

#[cfg(doctest)]
#[doc = include_str!("../../../docs/reference/library.md")]
struct Manual;
