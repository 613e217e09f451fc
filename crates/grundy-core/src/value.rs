//! Conventions, outcomes and Grundy values.

use std::collections::BTreeSet;
use std::fmt;
use std::ops::{BitXor, BitXorAssign};

use num_bigint::BigUint;
use num_traits::{ToPrimitive, Zero};

/// Who wins when no move is left.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, serde::Serialize, serde::Deserialize)]
pub enum Convention {
    /// Whoever moves last wins.
    #[default]
    Normal,
    /// Whoever moves last loses.
    Misere,
}

impl Convention {
    /// The Grundy value of a position with no option.
    pub fn terminal_value(self) -> u32 {
        u32::from(self == Convention::Misere)
    }
}

impl fmt::Display for Convention {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Convention::Normal => "normal",
            Convention::Misere => "misere",
        })
    }
}

/// Who wins with best play.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Outcome {
    /// The next player, who is to move.
    N,
    /// The previous player.
    P,
    /// Neither: each can keep the game going for ever.
    D,
}

impl fmt::Display for Outcome {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Outcome::N => "N",
            Outcome::P => "P",
            Outcome::D => "D",
        })
    }
}

/// A Grundy value, of any size and in either convention. It has no XOR, since misère values do not add.
///
/// It is an integer, unless the game has infinitely many positions or can go on for ever. It then may be an ordinal,
/// which prints as `w+2`, or one of Smith's infinite values, which prints as `inf({0,1})`.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Value(Number);

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
enum Number {
    Finite(BigUint),
    /// The first infinite ordinal, plus this.
    Omega(BigUint),
    /// The values of the options that are not of this kind, in increasing order.
    Loopy(Vec<Value>),
}

impl Value {
    /// The value, if it is an integer that fits.
    pub fn to_u64(&self) -> Option<u64> {
        self.finite()?.to_u64()
    }

    /// The outcome of a position with this value.
    pub fn outcome(&self) -> Outcome {
        match &self.0 {
            Number::Finite(value) if value.is_zero() => Outcome::P,
            Number::Loopy(options) if options.first() != Some(&Value::default()) => Outcome::D,
            _ => Outcome::N,
        }
    }

    /// An integer.
    pub fn new(value: impl Into<BigUint>) -> Self {
        Self(Number::Finite(value.into()))
    }

    /// The first infinite ordinal, plus an integer.
    pub fn omega_plus(value: impl Into<BigUint>) -> Self {
        Self(Number::Omega(value.into()))
    }

    /// One of Smith's infinite values, from the values that it lists.
    pub fn loopy(options: impl IntoIterator<Item = Value>) -> Self {
        Self(Number::Loopy(options.into_iter().collect::<BTreeSet<_>>().into_iter().collect()))
    }

    /// The value, if it is an integer.
    pub fn finite(&self) -> Option<&BigUint> {
        if let Number::Finite(value) = &self.0 { Some(value) } else { None }
    }

    /// What an infinite ordinal adds to the first.
    pub fn past_omega(&self) -> Option<&BigUint> {
        if let Number::Omega(value) = &self.0 { Some(value) } else { None }
    }

    /// The values that one of Smith's infinite values lists.
    pub fn exits(&self) -> &[Value] {
        if let Number::Loopy(options) = &self.0 { options } else { &[] }
    }

    /// The value of a short game, which is an integer. It panics for any other.
    pub fn integer(&self) -> &BigUint {
        self.finite().expect("the value of a short game")
    }
}

impl Default for Value {
    fn default() -> Self {
        Self::new(BigUint::ZERO)
    }
}

impl PartialEq<u64> for Value {
    fn eq(&self, other: &u64) -> bool {
        self.to_u64() == Some(*other)
    }
}

impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.0 {
            Number::Finite(value) => value.fmt(f),
            Number::Omega(value) if value.is_zero() => f.pad("w"),
            Number::Omega(value) => f.pad(&format!("w+{value}")),
            Number::Loopy(options) => {
                f.pad(&format!("inf({{{}}})", Vec::from_iter(options.iter().map(Value::to_string)).join(",")))
            }
        }
    }
}

/// A value in normal play. The nimber of a disjunctive sum is the XOR of those of its parts.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Nimber(pub Value);

impl BitXorAssign<&Nimber> for Nimber {
    fn bitxor_assign(&mut self, other: &Nimber) {
        use Number::{Finite, Loopy, Omega};
        let shifted = |options: &[Value], by: &Nimber| {
            Value::loopy(options.iter().map(|option| (Nimber(option.clone()) ^ by).0))
        };
        self.0 = match (&mut self.0.0, &other.0.0) {
            (Finite(a) | Omega(a), Finite(b)) => return *a ^= b,
            (Finite(a), Omega(b)) => Value::omega_plus(&*a ^ b),
            (Omega(a), Omega(b)) => Value::new(&*a ^ b),
            (Loopy(_), Loopy(_)) => Value::loopy([]),
            (Loopy(options), _) => shifted(options, other),
            (_, Loopy(options)) => shifted(options, self),
        };
    }
}

impl BitXor<&Nimber> for Nimber {
    type Output = Nimber;

    fn bitxor(mut self, other: &Nimber) -> Nimber {
        self ^= other;
        self
    }
}

/// The least number that is not among `values`, of which there are `count`.
pub fn mex(values: impl Iterator<Item = u32>, count: usize) -> u32 {
    let mut seen = vec![false; count + 1];
    values.filter(|&value| value as usize <= count).for_each(|value| seen[value as usize] = true);
    seen.iter().take_while(|&&seen| seen).count() as u32
}
