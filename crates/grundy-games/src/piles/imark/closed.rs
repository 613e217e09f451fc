//! The rule sets of i-Mark whose normal values, or outcomes, have a closed form.

use grundy_core::{Fact, ProofStatus, Theorem, Value};
use num_bigint::BigUint;
use num_traits::{CheckedSub, One, Pow, ToPrimitive};

pub const OUTCOME: Theorem = Theorem {
    id: "imark/outcome",
    statement: "Let S = {1, ..., t-1} and D = {d}, with d mod t other than 1. The value is 0 exactly when n mod t = 0 and \
                n < dt, or n mod t = 1 and n > dt.",
    status: ProofStatus::Proved,
};

pub const INTERVAL: Theorem = Theorem {
    id: "imark/interval",
    statement: "Let S = {1, ..., t-1} and D = {d}, with d mod t = 1. Let A and B start at d and at td, and go on by \
                x -> d(x+1). The value is t at d, on B, and on A if t >= 3. Elsewhere let i and j count the terms of A and \
                of B up to n, and r = (n-j) mod t. The value is r if i = j or r = 0, else t-1 if r = 1, and else r-1.",
    status: ProofStatus::Proved,
};

pub const TWO: Theorem = Theorem {
    id: "imark/two",
    statement: "Let S = {2} and D = {d}, with d odd. Let K go on by x -> d(x+2), from 4d if n is even, and from d if n is \
                odd and d mod 4 = 1; otherwise K is empty. The value is 2 at 2d and on K. Elsewhere it is the parity of \
                floor(n/2) plus the number of terms of K below n.",
    status: ProofStatus::Proved,
};

/// A rule set with a closed form, whose one divisor is `d`.
#[derive(Clone, Copy)]
pub enum Form<'a> {
    Outcome { t: u64, d: &'a BigUint },
    Interval { t: u64, d: &'a BigUint },
    Two { d: &'a BigUint },
}

impl<'a> Form<'a> {
    /// The sets must be sorted, with no repeats.
    pub fn of(subtrahends: &[BigUint], divisors: &'a [BigUint]) -> Option<Self> {
        let ([d], most) = (divisors, subtrahends.last()?.to_u64()?) else { return None };
        if most == subtrahends.len() as u64 {
            let t = most + 1;
            return Some(if (d % t).is_one() { Form::Interval { t, d } } else { Form::Outcome { t, d } });
        }
        (most == 2 && d.bit(0)).then_some(Form::Two { d })
    }

    pub fn theorem(self) -> &'static Theorem {
        match self {
            Form::Outcome { .. } => &OUTCOME,
            Form::Interval { .. } => &INTERVAL,
            Form::Two { .. } => &TWO,
        }
    }

    /// What the theorem says of n - s, as a function of s, which is 0 or a subtrahend of at most n.
    /// The long arithmetic is done once for all of them.
    pub fn near(self, n: &BigUint) -> Box<dyn Fn(u64) -> Fact> {
        let is = |value: u64| Fact::Is(Value::new(value));
        let residue = |t: u64| (n % t).to_u64().expect("a remainder");
        match self {
            Form::Outcome { t, d } => {
                let (residue, turn) = (residue(t), Marks::one(&(d * t), n));
                // The heap dt itself is counted, and it has the residue 0.
                Box::new(move |s| match (residue + t - s) % t == turn.count(s) {
                    true => is(0),
                    false => Fact::IsNot(Value::default()),
                })
            }
            Form::Interval { t, d } => {
                let (residue, first) = (residue(t), Marks::one(d, n));
                let (a, b) = (Marks::chain(d, d, 1, n), Marks::chain(&(d * t), d, 1, n));
                Box::new(move |s| {
                    let (i, j) = (a.count(s), b.count(s));
                    is(match (residue + 2 * t - s - j % t) % t {
                        _ if b.has(s) || first.has(s) || t >= 3 && a.has(s) => t,
                        r if i == j || r == 0 => r,
                        1 => t - 1,
                        r => r - 1,
                    })
                })
            }
            Form::Two { d } => {
                let (residue, double) = (residue(4), Marks::one(&(d * 2u32), n));
                let k = match (n.bit(0), d.bit(1)) {
                    (false, _) => Marks::chain(&(d * 4u32), d, 2, n),
                    (true, false) => Marks::chain(d, d, 2, n),
                    (true, true) => Marks::default(),
                };
                Box::new(move |s| {
                    is(if double.has(s) || k.has(s) { 2 } else { (residue / 2 + s / 2 + k.count(s)) % 2 })
                })
            }
        }
    }
}

/// Marked heaps, as seen from n. They lie further apart than any subtraction, so one passes only the last of them.
#[derive(Default)]
struct Marks {
    /// How many are at most n.
    count: u64,
    /// How far the last of those is below n, if that fits a word.
    distance: Option<u64>,
}

impl Marks {
    fn one(mark: &BigUint, n: &BigUint) -> Self {
        n.checked_sub(mark)
            .map_or_else(Self::default, |distance| Self { count: 1, distance: distance.to_u64() })
    }

    /// The heaps that start at `first` and go on by x -> d(x + c). That step multiplies (d - 1)x + dc by d.
    fn chain(first: &BigUint, d: &BigUint, c: u32, n: &BigUint) -> Self {
        if first > n {
            return Self::default();
        }
        let scaled = |x: &BigUint| (d - 1u32) * x + d * c;
        let (start, end) = (scaled(first), scaled(n));
        // Floating point only picks a number of steps that is surely not too large.
        let mut steps = (((log2(&end) - log2(&start)) / log2(d)) as u64).saturating_sub(1);
        let mut last = start * Pow::pow(d, steps);
        while &last * d <= end {
            (last, steps) = (last * d, steps + 1);
        }
        Self { count: steps + 1, distance: ((end - last) / (d - 1u32)).to_u64() }
    }

    /// How many are at most n - s.
    fn count(&self, s: u64) -> u64 {
        self.count - u64::from(self.distance.is_some_and(|distance| distance < s))
    }

    /// Whether n - s is one.
    fn has(&self, s: u64) -> bool {
        self.distance == Some(s)
    }
}

/// The logarithm of a positive number of any size.
pub fn log2(n: &BigUint) -> f64 {
    let dropped = n.bits().saturating_sub(64);
    dropped as f64 + (n >> dropped).to_f64().expect("a word").log2()
}
