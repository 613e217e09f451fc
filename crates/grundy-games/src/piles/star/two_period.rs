//! The period of the positions of one value, for two tokens.
//!
//! The pairs a <= b are taken by increasing a. Each value g in turn that is in no pair with a yet takes the least
//! b >= a that is in no pair of value g, and gives (a,b) no smaller value. So from a = 1 on, all that matters is the
//! set of squares from a up that each value has used, counted from a. When these sets repeat, so does all that follows.

use grundy_core::{Budget, Convention, Error, Period, Result, Standing, Theorem, Value};

pub const TWO_PERIOD: Theorem = Theorem {
    id: "star/two-period",
    statement: "For two tokens and each g there are s and p such that, for s <= a <= b, (a,b) has the value g exactly \
                when (a + p,b + p) has. `grundy period` finds and proves them.",
    standing: Standing::Period,
};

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

/// The least period of the larger square as a function of the smaller, by Brent's method.
pub fn period(value: &Value, convention: Convention, budget: &Budget) -> Result<Period> {
    let value = value.to_u64().filter(|&value| value < 127).ok_or_else(too_large)? as u32;
    // Beside a token on 0, the other is a Nim heap of b - 1.
    let heap = |value: u32| if value < 2 { value ^ convention.terminal_value() } else { value };
    let mut used: Vec<u128> = (0..=value).map(|value| 1 << heap(value)).collect();
    let (mut differences, mut lease) = (vec![Some(heap(value) as u8 + 1)], budget.empty_lease());
    let (mut start, mut marked) = (1, used.clone());
    loop {
        lease.reserve(&mut differences, 1)?;
        differences.push(advance(&mut used)?);
        let next = differences.len() as u64;
        if used.iter().rev().eq(marked.iter().rev()) {
            return Ok(Period::least(|a| differences[a as usize], 0, start, next - start, 1));
        }
        if next == 2 * start {
            (start, marked) = (next, used.clone());
        }
        if next.is_multiple_of(1024) {
            budget.poll()?;
        }
    }
}
