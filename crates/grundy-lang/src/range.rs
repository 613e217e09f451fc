//! Arithmetic progressions of any length, which is what `range` gives.

use grundy_core::{Error, Result};

use crate::ast::Operator::{Add, Div, Mod, Mul, Sub};
use crate::int::Int;
use crate::limits::Meter;

/// Ranges with the same members have the same fields.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Range {
    pub start: Int,
    pub step: Int,
    pub len: Int,
}

impl Range {
    pub fn new(start: Int, stop: &Int, step: Int, meter: &mut Meter) -> Result<Range> {
        if step.is_zero() {
            return Err(Error::input("the step cannot be 0"));
        }
        // The ceiling of (stop - start) / step.
        let len = start.apply(Sub, stop, meter)?.apply(Div, &step, meter)?.negated(meter)?;
        Ok(Range::with_len(start, step, len))
    }

    fn with_len(start: Int, step: Int, len: Int) -> Range {
        match len.clamped() {
            0 => Range { start: Int::ZERO, step: Int::ONE, len: Int::ZERO },
            1 => Range { start, step: Int::ONE, len },
            _ => Range { start, step, len },
        }
    }

    pub fn size(&self) -> usize {
        self.start.size() + self.step.size() + self.len.size()
    }

    pub fn get(&self, index: &Int, meter: &mut Meter) -> Result<Int> {
        self.step.apply(Mul, index, meter)?.apply(Add, &self.start, meter)
    }

    /// The members at the given indices.
    pub fn select(&self, indices: Range, meter: &mut Meter) -> Result<Range> {
        let step = self.step.apply(Mul, &indices.step, meter)?;
        Ok(Range::with_len(self.get(&indices.start, meter)?, step, indices.len))
    }

    pub fn contains(&self, n: &Int, meter: &mut Meter) -> Result<bool> {
        let offset = n.apply(Sub, &self.start, meter)?;
        let index = offset.apply(Div, &self.step, meter)?;
        Ok(!index.is_negative() && index < self.len && offset.apply(Mod, &self.step, meter)?.is_zero())
    }

    /// Removes the first member.
    #[inline]
    pub fn pop(&mut self, meter: &mut Meter) -> Result<Option<Int>> {
        if self.len.is_zero() {
            return Ok(None);
        }
        self.len = self.len.apply(Sub, &Int::ONE, meter)?;
        let second = self.start.apply(Add, &self.step, meter)?;
        Ok(Some(std::mem::replace(&mut self.start, second)))
    }
}
