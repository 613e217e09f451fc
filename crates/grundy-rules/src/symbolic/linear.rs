//! An integer that stands for all large members of one class of remainders.

use grundy_core::Result;
use grundy_lang::script::{Comparison, Operator};
use num_integer::Integer;

use super::value::Symbolic;
use super::{Runner, obstacle};
use crate::interpret::Value;

/// `slope * q + offset`, for every `q` from some point on. The slope is not 0.
#[derive(Clone, Copy)]
pub struct Linear {
    pub slope: i64,
    pub offset: i64,
}

/// What a run has asked of `q`.
#[derive(Clone, Copy, Default)]
pub struct Demands {
    /// Every comparison has come out as it does from here on.
    pub least: i64,
    /// If the run has failed for want of the remainder of `q` by this number.
    pub modulus: Option<i64>,
}

fn linear(value: &Symbolic) -> Option<Linear> {
    match value {
        Symbolic::Linear(own) => Some(*own),
        _ => Some(Linear { slope: 0, offset: value.known()?.small()? }),
    }
}

pub fn not_linear() -> grundy_core::Error {
    obstacle("the size of the heap is used in more than sums, remainders and comparisons")
}

impl Runner<'_, '_> {
    /// Fails unless the slope is a multiple of the divisor, so that the remainder is that of the offset.
    fn divisible(&mut self, own: Linear, divisor: i64) -> Option<()> {
        let lacking = (divisor > 0).then(|| divisor / own.slope.checked_abs().unwrap_or(1).gcd(&divisor))?;
        self.demands.modulus = Some(lacking).filter(|&lacking| lacking > 1);
        (lacking == 1).then_some(())
    }

    /// An operator on two values of which one is linear.
    pub fn linear_arithmetic(&mut self, a: &Symbolic, operator: Operator, b: &Symbolic) -> Result<Symbolic> {
        let Linear { slope, offset } = self.apply(a, operator, b).ok_or_else(not_linear)?;
        Ok(if slope == 0 {
            Symbolic::Known(Value::Int(offset))
        } else {
            Symbolic::Linear(Linear { slope, offset })
        })
    }

    fn apply(&mut self, a: &Symbolic, operator: Operator, b: &Symbolic) -> Option<Linear> {
        use Operator::*;
        let (a, b) = (linear(a)?, linear(b)?);
        let (a, b) = if a.slope == 0 && matches!(operator, Mul | And) { (b, a) } else { (a, b) };
        let (slope, offset) = match (operator, b.offset) {
            (Add, _) => (a.slope.checked_add(b.slope)?, a.offset.checked_add(b.offset)?),
            (Sub, _) => (a.slope.checked_sub(b.slope)?, a.offset.checked_sub(b.offset)?),
            _ if b.slope != 0 => return None,
            (Mul, times) => (a.slope.checked_mul(times)?, a.offset.checked_mul(times)?),
            (Mod, by) => self.divisible(a, by).map(|()| (0, a.offset.rem_euclid(by)))?,
            (Div, by) => self.divisible(a, by).map(|()| (a.slope / by, a.offset.div_euclid(by)))?,
            (Shr, by @ 0..62) => self.divisible(a, 1 << by).map(|()| (a.slope >> by, a.offset >> by))?,
            (And, mask @ 0..0x1_0000_0000) => self
                .divisible(a, (mask as u64 + 1).next_power_of_two() as i64)
                .map(|()| (0, a.offset & mask))?,
            _ => return None,
        };
        Some(Linear { slope, offset })
    }

    /// An equality or an order, as it comes out for large `q`.
    pub fn compare_linear(&mut self, a: &Symbolic, comparison: Comparison, b: &Symbolic) -> Result<bool> {
        let Linear { slope, offset } = self.apply(a, Operator::Sub, b).ok_or_else(not_linear)?;
        if slope != 0 {
            let past = offset.unsigned_abs() / slope.unsigned_abs();
            self.demands.least = self.demands.least.max(past.min(1 << 62) as i64 + 1);
        }
        self.vm.compare(&Value::Int(if slope == 0 { offset } else { slope }), comparison, &Value::Int(0))
    }
}
