//! The choice that Steven and Todd make on each move of both their games.

use std::fmt;

/// Addition or multiplication. It prints as its sign.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operation {
    /// `+`
    Add,
    /// `*`
    Multiply,
}

impl fmt::Display for Operation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Add => "+",
            Self::Multiply => "*",
        })
    }
}
