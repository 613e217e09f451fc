//! The values of the pairs (i,b) with i up to some small pile, column by column, until they provably repeat.
//!
//! Counted from b, the values of column b stay in a narrow window. The state before it is, for each i, the set of
//! values that (i,b) can reach in its larger pile, and the set along its diagonal. Past b = a^2 + 2a, where a is the
//! last row, the rules no longer depend on b, since a move in both piles always changes their quotient. So a state
//! determines its column and the next state, and two equal states prove a period.

use std::array;
use std::mem::replace;
use std::ops::BitOr;

use grundy_core::{Budget, Convention, Diagonal, Lease, PairRules, Result};
use num_bigint::BigUint;
use num_traits::ToPrimitive;

/// No value of a column is further than this from its pile.
pub const SPREAD: u32 = Window::<8>::BELOW;

/// A set of values near the pile b. Those of row i lie from about b - 2i to b + i.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Window<const WORDS: usize>([u64; WORDS]);

impl<const WORDS: usize> BitOr for Window<WORDS> {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(array::from_fn(|word| self.0[word] | other.0[word]))
    }
}

impl<const WORDS: usize> Window<WORDS> {
    const EMPTY: Self = Self([0; WORDS]);

    /// The place of b itself.
    const BELOW: u32 = WORDS as u32 * 128 / 3;

    fn only(place: u32) -> Self {
        Self(array::from_fn(|word| u64::from(word == place as usize / 64) << (place % 64)))
    }

    fn mex(self) -> Option<u32> {
        let word = self.0.iter().position(|&word| word != !0)?;
        Some(64 * word as u32 + self.0[word].trailing_ones())
    }

    /// The same values, as the next column sees them.
    fn slid(self) -> Self {
        Self(array::from_fn(|word| self.0[word] >> 1 | self.0.get(word + 1).map_or(0, |next| next << 63)))
    }
}

/// For each row, the values in reach along it and along its diagonal. A row holds all that lies below the window.
#[derive(Clone)]
struct State<const WORDS: usize>(Vec<[Window<WORDS>; 2]>);

impl<const WORDS: usize> State<WORDS> {
    fn new(rows: usize) -> Self {
        let negative = (0..Window::<WORDS>::BELOW).map(Window::only).fold(Window::EMPTY, BitOr::bitor);
        Self(vec![[negative, Window::EMPTY]; rows])
    }

    /// Finds the values of column `b`, less `b`. Fails if the window is too narrow for them.
    fn advance(
        &mut self,
        b: u64,
        rules: PairRules,
        convention: Convention,
        offsets: &mut [i16],
    ) -> Option<()> {
        let (mut column, mut from_below, below) = (Window::EMPTY, Window::EMPTY, Window::<WORDS>::BELOW);
        let past_cuts = b >= (self.0.len() as u64).pow(2);
        for ((i, [row, diagonal]), offset) in (0..).zip(&mut self.0).zip(offsets) {
            let mut along = replace(diagonal, replace(&mut from_below, Window::EMPTY));
            if i <= b && (b > 0 || rules.origin) {
                if rules.diagonal != Diagonal::Always && (past_cuts || rules.diagonal_from(i, b).is_empty()) {
                    along = Window::EMPTY;
                }
                if i == b {
                    *row = *row | column;
                }
                let place = match b == u64::from(!rules.origin) && i == 0 {
                    true => below + convention.terminal_value() - b as u32,
                    false => (*row | along | if rules.in_smaller { column } else { *row }).mex()?,
                };
                let own = Window::only(place);
                (*row, column, from_below) = (*row | own, column | own, (along | own).slid());
                *offset = place as i16 - below as i16;
            }
            if row.0[0] & 1 == 0 {
                return None;
            }
            *row = row.slid();
        }
        Some(())
    }
}

/// All values of the first rows.
pub struct Columns {
    pub rows: usize,
    /// From this column on, all rows repeat after `period` with that much added.
    pub start: u64,
    pub period: u64,
    /// Each value less its larger pile, by columns.
    offsets: Vec<i16>,
    _lease: Lease,
}

impl Columns {
    /// Finds the cycle of states by Brent's method. Gives up if a value leaves the window.
    pub fn prove(
        last_row: u64,
        rules: PairRules,
        convention: Convention,
        budget: &Budget,
    ) -> Result<Option<Self>> {
        let prove = if last_row <= 36 { Self::prove_in::<2> } else { Self::prove_in::<8> };
        prove(last_row, rules, convention, budget)
    }

    fn prove_in<const WORDS: usize>(
        last_row: u64,
        rules: PairRules,
        convention: Convention,
        budget: &Budget,
    ) -> Result<Option<Self>> {
        let rows = last_row as usize + 1;
        let (mut state, mut offsets, mut lease) = (State::new(rows), Vec::new(), budget.empty_lease());
        let (mut marked, mut next_mark) = (None::<(u64, State<WORDS>)>, (last_row + 1).pow(2) + 1);
        let mut b = 0;
        loop {
            // The last row has the longest period, so it is compared first.
            if let Some((start, earlier)) = &marked
                && earlier.0.iter().rev().eq(state.0.iter().rev())
            {
                budget.count(offsets.len() as u64, offsets.len() as u64);
                return Ok(Some(Self { rows, start: *start, period: b - start, offsets, _lease: lease }));
            }
            if b == next_mark {
                (marked, next_mark) = (Some((b, state.clone())), b + b.div_ceil(2));
            }
            if b % 256 == 0 {
                budget.poll()?;
            }
            lease.reserve(&mut offsets, rows)?;
            offsets.resize(offsets.len() + rows, 0);
            if state.advance(b, rules, convention, &mut offsets[b as usize * rows..]).is_none() {
                return Ok(None);
            }
            b += 1;
        }
    }

    /// The value of a pair less `large`. One of them is a row, and both are below `start + period`.
    pub fn offset(&self, small: u64, large: u64) -> i64 {
        let (row, column) = (small.min(large), small.max(large));
        i64::from(self.offsets[column as usize * self.rows + row as usize]) + (column - large) as i64
    }

    /// The value of a row and a pile of any size.
    pub fn value(&self, row: u64, pile: &BigUint) -> BigUint {
        let column = pile.to_u64().filter(|&pile| pile < self.start).unwrap_or_else(|| {
            self.start + ((pile - self.start) % self.period).to_u64().expect("a remainder")
        });
        let offset = self.offset(row, column);
        if offset < 0 { pile - offset.unsigned_abs() } else { pile + offset.unsigned_abs() }
    }
}
