//! Contest problems: the judge's input goes in, and the winner and a strategy come out, in linear time.
//!
//! ```
//! use grundy_games::contest::PROBLEMS;
//!
//! let problem = PROBLEMS.iter().find(|problem| problem.name == "bit-tennis-2").unwrap();
//! assert_eq!(problem.solve("2 1\n1 2\n")?.winner, "Giovana");
//! # Ok::<(), grundy_core::Error>(())
//! ```

pub mod bit_tennis;
mod operation;
pub mod operator_game;
mod reader;
pub mod steven_todd;

use grundy_core::Result;
pub use operation::Operation;

/// Every contest problem.
pub static PROBLEMS: &[Problem] = &[bit_tennis::PROBLEM, steven_todd::PROBLEM, operator_game::PROBLEM];

/// A problem whose answer is the name of the winner.
#[derive(Clone, Copy, Debug)]
pub struct Problem {
    /// The name that a user types.
    pub name: &'static str,
    /// The name in prose.
    pub title: &'static str,
    /// The rules in words.
    pub rules: &'static str,
    /// The input, the output and the limits.
    pub format: &'static str,
    /// A sample input.
    pub example: &'static str,
    /// The id of the theorem that decides the winner.
    pub theorem: &'static str,
    solve: fn(&str) -> Result<Verdict>,
}

impl Problem {
    /// Solves one input. Anything that breaks the format or the limits is an input error.
    pub fn solve(&self, input: &str) -> Result<Verdict> {
        (self.solve)(input)
    }
}

/// Who wins, and how.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Verdict {
    /// The judge's output.
    pub winner: &'static str,
    /// The reason and the strategy, as a few lines of text with indices counted from 1.
    pub explanation: Vec<String>,
}
