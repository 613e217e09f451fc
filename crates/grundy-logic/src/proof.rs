//! A proof for all sizes: automata that give the values, and a rank that shows that play ends.

use std::fmt;

use num_bigint::BigInt;

/// A way to write natural numbers, each in just one way apart from leading zeros.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Numeration {
    /// A base of 2 or more.
    Base(u32),
    /// The places are worth 1, 2, 3, 5, 8 and so on, and each digit 1 but the last is followed by 0.
    Zeckendorf,
    /// The places are worth 1, 2, 5, 12, 29 and so on, and each digit 2 is followed by 0, so none is last.
    Pell,
}

impl Numeration {
    /// The number of digits.
    pub fn radix(self) -> usize {
        match self {
            Numeration::Base(base) => base as usize,
            Numeration::Zeckendorf => 2,
            Numeration::Pell => 3,
        }
    }
}

impl fmt::Display for Numeration {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Numeration::Base(base) => write!(f, "base {base}"),
            Numeration::Zeckendorf => f.write_str("Zeckendorf"),
            Numeration::Pell => f.write_str("Pell"),
        }
    }
}

/// A set of tuples of numbers. It reads their digits side by side, from the highest, and starts in state 0. The digit 0 on all
/// tracks keeps it there. A word that is not of the numeration is no tuple, whatever the automaton says of it.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Automaton {
    /// The numbers in a tuple.
    pub tracks: usize,
    /// For each state.
    pub accepts: Vec<bool>,
    /// For each state, a state for each letter. A letter is the sum of the digit of each track i times the radix to the i.
    pub next: Vec<u32>,
}

/// How the automata of a game give its values. A position that none of them gives a value is outside the proof.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Encoding {
    /// The i-th automaton holds the positions of value i.
    Sets,
    /// The same, but the last of two or more holds all those of its value or more. With two, they are the outcomes.
    Capped,
    /// One automaton holds each position with its value, which is on the last track.
    Graph,
    /// The same with 2 to the power of the value.
    Powers,
}

/// An integer that depends on a position.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Measure {
    /// A weight for each argument, and a constant.
    Linear(Vec<i64>, BigInt),
    /// The greatest argument less the least.
    Spread,
    /// A term of [`Statement::rank`](crate::Statement::rank).
    Given(usize),
}

/// A proof of a [`Statement`](crate::Statement).
#[derive(Clone, Debug, PartialEq)]
pub struct Proof {
    /// That of all its automata.
    pub numeration: Numeration,
    /// That of all its games.
    pub encoding: Encoding,
    /// For each game, the same number of automata. Their tracks are the arguments of its position, in order.
    pub values: Vec<Vec<Automaton>>,
    /// Each row has a measure for each game. From a position to any part of an option, some row falls and stays natural,
    /// and those before it stay the same.
    pub rank: Vec<Vec<Measure>>,
}
