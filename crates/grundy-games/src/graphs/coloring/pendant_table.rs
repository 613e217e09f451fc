//! The table of the blank T(n,i), which has no proof. It answers where the recursion would be slow.

use grundy_core::{Desk, Goal, Reckoning, Result, Sink, Source, Standing, Theorem, Value};
use grundy_graphs::Family;
use num_traits::ToPrimitive;

use super::Coloring;

pub const TABLE: Theorem = Theorem {
    id: "col/pendant-table",
    statement: "With k = 2, let the blank pendant_path(n,i) have a shorter arm of s vertices and a longer one of s + e. For \
                e = 0 to 4 its normal value is 2, 1, 0, 0, 1 if s is even, and 0, x, 0, 1, 0 if s is odd, where x is 0 for \
                s <= 3 and otherwise 3 or 2 as s mod 4 is 1 or 3. For e >= 5 it is 1 if n is even, or else 0.",
    standing: Standing::Checked("n <= 100"),
};

pub struct Entry(u32);

impl Entry {
    pub fn of(game: &Coloring) -> Option<Self> {
        let Family::PendantPath(n, i) = game.shape.family()? else { return None };
        let shorter = (n - 2u32 - i).min(i.clone());
        let odd = if shorter <= 3u32.into() { 0 } else { 3 - u32::from(shorter.bit(1)) };
        let row = if shorter.bit(0) { [0, odd, 0, 1, 0] } else { [2, 1, 0, 0, 1] };
        let value = (n - 2u32 - shorter * 2u32).to_usize().and_then(|e| row.get(e).copied());
        (game.is_proper(2) && game.colors.is_empty()).then(|| Self(value.unwrap_or(u32::from(!n.bit(0)))))
    }
}

impl Reckoning for Entry {
    fn cost(&self, _: &Desk) -> Result<u64> {
        Ok(1)
    }

    fn value(&mut self, _: &Desk) -> Result<Option<(Value, Source)>> {
        Ok(Some((Value::new(self.0), Source::Theorem(&TABLE))))
    }

    fn moves_to(&mut self, _: Goal, _: &Desk, _: Sink) -> Result<Option<Source>> {
        Ok(None)
    }
}
