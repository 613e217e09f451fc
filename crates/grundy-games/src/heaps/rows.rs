//! Dawson's Kayles in normal play, for the games that come down to it.

use std::ops::ControlFlow::Continue;
use std::sync::LazyLock;

use grundy_core::{Budget, Flow, Labels, Limits, Simd};
use grundy_heaps::{Code, Table};
use num_bigint::BigUint;
use num_traits::ToPrimitive;

/// Its period is proved on first use.
pub static DAWSONS_KAYLES: LazyLock<Rows> = LazyLock::new(|| {
    let budget = Budget::new(Limits::with_memory(usize::MAX));
    let mut table = Table::of_code(&Code::parse("0.07").expect("a code"), &budget);
    table.extend(usize::MAX, Simd::PORTABLE, &budget).expect("no limit");
    let (values, cycle) = (
        (0..table.computed()).map(|pins| table.get(pins)).collect(),
        table.with_labels(|labels| labels.cycle),
    );
    Rows { values, cycle }
});

pub struct Rows {
    values: Vec<u32>,
    cycle: Option<(usize, usize)>,
}

impl Rows {
    /// The value of a row of this many pins.
    pub fn value(&self, pins: &BigUint) -> u32 {
        Labels { of: &|pins| self.values[pins], cycle: self.cycle }.get(pins)
    }

    /// Gives each `left` up to `last` for which the rows `left` and `rest - left` together have this value.
    pub fn splits(
        &self,
        rest: &BigUint,
        last: &BigUint,
        value: &BigUint,
        mut each: impl FnMut(&BigUint) -> Flow,
    ) -> Flow {
        let (labels, value) = (Labels { of: &|pins| self.values[pins], cycle: self.cycle }, value.to_u32());
        labels.splits(
            rest,
            (&BigUint::ZERO, last),
            |a, b| Some(a ^ b) == value,
            &mut || Continue(()),
            &mut each,
        )
    }
}
