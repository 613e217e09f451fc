//! The opening run of equal quotients in Euclid's algorithm, which is all that the values depend on.

use num_bigint::{BigInt, BigUint};
use num_integer::Integer;
use num_traits::{One, Signed, Zero};

/// Of the quotients q(0), ..., q(n) of b/a, the longest run q(0) = ... = q(length - 1) that leaves out q(n).
pub struct Run {
    /// q(0).
    pub first: BigUint,
    pub length: u64,
    /// q(length).
    pub next: BigUint,
    /// Whether length = n.
    pub reaches_the_end: bool,
}

impl Run {
    /// Needs 1 <= a <= b.
    pub fn of(a: &BigUint, b: &BigUint) -> Self {
        let first = b / a;
        let step = [BigInt::ZERO, BigInt::one(), -BigInt::from(first.clone())];
        let mut pair = (a.clone().into(), b.clone().into());
        let length = skip(&mut pair, &step);
        let (next, rest) = pair.1.magnitude().div_rem(pair.0.magnitude());
        Self { first, length, next, reaches_the_end: rest.is_zero() }
    }

    /// I(q(0), ..., q(n)).
    pub fn index(&self) -> u64 {
        self.length - u64::from(self.next < self.first)
    }

    /// Whether q(0) = ... = q(n - 1) = 1.
    pub fn has_ones_before_the_last(&self) -> bool {
        self.reaches_the_end && (self.length == 0 || self.first.is_one())
    }
}

/// Applies a power of the step (a, b) -> (b - qa, a) as often as it is a part of Euclid's algorithm, and says how often.
/// The power is the symmetric matrix [[x, y], [y, z]] on (b, a).
///
/// If a power leaves 0 < a < b, then so did each of its steps, since undoing one keeps that order. So squaring
/// crosses a run of a million quotients in some forty tries.
fn skip(pair: &mut (BigInt, BigInt), power: &[BigInt; 3]) -> u64 {
    let [x, y, z] = power;
    let apply = |pair: &mut (BigInt, BigInt)| {
        let (a, b) = (y * &pair.1 + z * &pair.0, x * &pair.1 + y * &pair.0);
        let ordered = a.is_positive() && a < b;
        if ordered {
            *pair = (a, b);
        }
        ordered
    };
    if !apply(pair) {
        return 0;
    }
    let middle = y * y;
    let doubles = skip(pair, &[x * x + &middle, y * (x + z), z * z + middle]);
    1 + 2 * doubles + u64::from(apply(pair))
}
