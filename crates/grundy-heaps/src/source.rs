//! What every method of filling a table offers.

use grundy_core::{Budget, Error, Rare, Result, Simd};

/// The values of the heaps 0, 1, 2 and so on.
#[derive(Clone, Copy)]
pub enum Terms<'a> {
    /// Of a game whose values stay small.
    Narrow(&'a [u16]),
    /// Of a game whose values can grow with the heap.
    Wide(&'a [u32]),
}

impl Terms<'_> {
    pub fn len(self) -> usize {
        match self {
            Terms::Narrow(values) => values.len(),
            Terms::Wide(values) => values.len(),
        }
    }

    pub fn get(self, heap: usize) -> u32 {
        match self {
            Terms::Narrow(values) => values[heap].into(),
            Terms::Wide(values) => values[heap],
        }
    }

    /// The first `len` of them.
    pub fn first(self, len: usize) -> Self {
        match self {
            Terms::Narrow(values) => Terms::Narrow(&values[..len]),
            Terms::Wide(values) => Terms::Wide(&values[..len]),
        }
    }
}

pub trait Source: Send {
    /// Computes until there are `len` values. Those that it has are true, even after an error.
    fn extend(&mut self, len: usize, simd: Simd, budget: &Budget) -> Result<()>;

    fn terms(&self) -> Terms<'_>;

    /// The rare heaps among the first `len`, for a game that has such a thing.
    fn rare(&self, _len: usize) -> Option<Rare> {
        None
    }
}

/// A value for a narrow table.
pub fn narrow(value: usize) -> Result<u16> {
    value.try_into().map_err(|_| Error::budget("the table of this game holds no value above 65535"))
}

/// The least value that is not marked.
pub fn least_unseen(seen: &[u8]) -> usize {
    memchr::memchr(0, seen).unwrap_or(seen.len())
}
