//! The period of the positions of one value, for two tokens.
//!
//! The pairs a <= b are taken by increasing a. Each value g in turn that is in no pair with a yet takes the least
//! b >= a that is in no pair of value g, and gives (a,b) no smaller value. So from a = 1 on, all that matters is the
//! set of squares from a up that each value has used, counted from a. When these sets repeat, so does all that follows.

use std::sync::OnceLock;

use grundy_core::{Budget, Convention, Error, Lease, Limits, Period, ProofStatus, Result, Theorem, Value};
use num_bigint::BigUint;
use num_traits::{CheckedSub, ToPrimitive};

pub const TWO_PERIOD: Theorem = Theorem {
    id: "star/two-period",
    statement: "For two tokens and each g there are s and p such that, for s <= a <= b, (a,b) has the value g exactly \
                when (a + p,b + p) has. They are proved when they are used, which answers for each g below 20.",
    status: ProofStatus::Period,
};

/// For this many values the test takes a few milliseconds in all, and needs no budget.
const QUICK_VALUES: usize = 20;

/// Pairs the square a for each value, and counts the sets from a + 1. Gives b - a for the last value, if it has a b.
fn advance(used: &mut [u128]) -> Result<Option<u8>> {
    let (mut smaller, mut difference) = (0, None);
    for squares in used {
        difference = (*squares & 1 == 0).then(|| (*squares | smaller).trailing_ones() as u8);
        if let Some(difference) = difference {
            let partner = 1u128.checked_shl(difference.into()).ok_or_else(too_large)?;
            (*squares, smaller) = (*squares | partner, smaller | partner);
        }
        *squares >>= 1;
    }
    Ok(difference)
}

fn too_large() -> Error {
    Error::budget("the value is too large for the test of its period")
}

/// The pairs of one value.
pub struct Cycle {
    /// For each a, b - a if there is such a b.
    differences: Vec<Option<u8>>,
    /// The last of the differences are repeated from here on.
    start: u64,
    _lease: Lease,
}

impl Cycle {
    /// Finds the cycle of states by Brent's method.
    pub fn prove(value: &Value, convention: Convention, budget: &Budget) -> Result<Self> {
        let value = value.to_u64().filter(|&value| value < 127).ok_or_else(too_large)? as u32;
        // Beside a token on 0, the other is a Nim heap of b - 1.
        let heap = |value: u32| if value < 2 { value ^ convention.terminal_value() } else { value };
        let mut used: Vec<u128> = (0..=value).map(|value| 1 << heap(value)).collect();
        let (mut differences, mut lease) = (vec![Some(heap(value) as u8 + 1)], budget.empty_lease());
        let (mut start, mut marked) = (1, used.clone());
        loop {
            lease.reserve(&mut differences, 1)?;
            differences.push(advance(&mut used)?);
            if used.iter().rev().eq(marked.iter().rev()) {
                return Ok(Self { differences, start, _lease: lease });
            }
            if differences.len() as u64 == 2 * start {
                (start, marked) = (2 * start, used.clone());
            }
            if differences.len().is_multiple_of(1024) {
                budget.poll()?;
            }
        }
    }

    /// The cycle of a value below `QUICK_VALUES`, which is proved on first use.
    pub fn quick(value: &Value, convention: Convention) -> Option<&'static Self> {
        static CYCLES: [[OnceLock<Cycle>; 2]; QUICK_VALUES] =
            [const { [const { OnceLock::new() }; 2] }; QUICK_VALUES];
        let cycle = &CYCLES.get(value.integer().to_usize()?)?[convention as usize];
        let prove = || Self::prove(value, convention, &Budget::new(Limits::with_memory(usize::MAX)));
        Some(cycle.get_or_init(|| prove().expect("a small value")))
    }

    fn length(&self) -> u64 {
        self.differences.len() as u64 - self.start
    }

    /// The least period of the larger square as a function of the smaller.
    pub fn period(&self) -> Period {
        Period::least(|a| self.differences[a as usize], 0, self.start, self.length(), 1)
    }

    fn difference(&self, a: &BigUint) -> Option<u8> {
        let place = a.to_u64().filter(|&a| a < self.start).unwrap_or_else(|| {
            self.start + ((a - self.start) % self.length()).to_u64().expect("a remainder")
        });
        self.differences[place as usize]
    }

    /// The one square that makes a pair with this one.
    pub fn partner(&self, square: &BigUint) -> BigUint {
        let below = |by: u8| square.checked_sub(&by.into()).filter(|a| self.difference(a) == Some(by));
        let above = self.difference(square).map(|by| square + by);
        above.or_else(|| (1..128).find_map(below)).expect("every square is in a pair")
    }
}

/// The value of two tokens, if it is below `QUICK_VALUES`.
pub fn low_value(a: &BigUint, b: &BigUint, convention: Convention) -> Option<usize> {
    let (a, b) = (a.min(b), a.max(b));
    let difference = (b - a).to_u8()?;
    (0..QUICK_VALUES).find(|&value| {
        Cycle::quick(&Value::new(value), convention)
            .is_some_and(|cycle| cycle.difference(a) == Some(difference))
    })
}
