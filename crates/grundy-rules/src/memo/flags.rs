//! The values that the options of each position in progress have.

use std::cell::Cell;

use grundy_core::{Budget, Lease, Result};

/// The flags of a call at first, and of all calls together, unless that leaves too few calls.
pub const FIRST_BOUND: usize = 32;
const ALL_FLAGS: usize = 1 << 17;
const MAX_LEVELS: usize = 1024;

/// For each call in progress, a flag for each value below `bound`.
pub struct Flags {
    flags: Vec<Cell<u8>>,
    bound: usize,
    lease: Lease,
}

impl Flags {
    pub fn new(budget: &Budget) -> Self {
        Self { flags: Vec::new(), bound: 0, lease: budget.empty_lease() }
    }

    /// Takes a bound that is a power of two, and gives the calls that may then be in progress at once.
    pub fn fit(&mut self, bound: usize) -> Result<usize> {
        let levels = (ALL_FLAGS / bound).clamp(if bound > 1 << 20 { 2 } else { 32 }, MAX_LEVELS);
        let more = (bound * levels).saturating_sub(self.flags.len());
        self.lease.reserve(&mut self.flags, more)?;
        self.flags.resize(bound * levels, Cell::new(0));
        self.bound = bound;
        Ok(levels)
    }

    /// The flags of the call at this depth, from 1.
    #[inline]
    pub fn of(&self, depth: usize) -> &[Cell<u8>] {
        &self.flags[(depth - 1) * self.bound..][..self.bound]
    }

    #[inline]
    pub fn clear(&self, depth: usize) {
        let chunks = self.of(depth).as_chunks::<FIRST_BOUND>().0;
        chunks.iter().for_each(|chunk| chunk.iter().for_each(|flag| flag.set(0)));
    }

    /// A value beyond the flags cannot change a mex that is within them.
    #[inline]
    pub fn set(&self, depth: usize, value: u32) {
        self.of(depth).get(value as usize).into_iter().for_each(|flag| flag.set(1));
    }

    /// The least value that is not flagged, unless all are.
    #[inline]
    pub fn mex(&self, depth: usize) -> Option<u32> {
        let words = self.of(depth).as_chunks::<8>().0.iter();
        let unset =
            words.map(|word| !u64::from_le_bytes(word.each_ref().map(Cell::get)) & 0x0101_0101_0101_0101);
        (0..)
            .step_by(8)
            .zip(unset)
            .find(|word| word.1 != 0)
            .map(|(first, word)| first + word.trailing_zeros() / 8)
    }

    pub fn are_clear(&self, depth: usize) -> bool {
        self.of(depth).iter().all(|flag| flag.get() == 0)
    }
}
