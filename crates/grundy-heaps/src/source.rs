//! What every method of filling a table offers.

use grundy_core::{Budget, Error, Rare, Result, Simd, Tape};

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

    /// About how many steps of work the next heap takes.
    fn steps_per_heap(&self) -> usize;

    /// Writes the heaps from `first` on.
    fn save(&self, first: usize, tape: &mut Tape) {
        match self.terms() {
            Terms::Narrow(values) => tape.write(values[first..].iter().map(|value| value.to_le_bytes())),
            Terms::Wide(values) => tape.write(values[first..].iter().map(|value| value.to_le_bytes())),
        }
    }

    /// Reads some of the next heaps, but no more than `most`. It reads none only at the end of the tape.
    fn restore(&mut self, most: usize, tape: &mut Tape) -> Result<()>;

    /// The rare heaps among the first `len`, for a game that has such a thing.
    fn rare(&self, _len: usize) -> Option<Rare> {
        None
    }
}

/// A value for a narrow table.
pub fn narrow(value: usize) -> Result<u16> {
    value.try_into().map_err(|_| Error::budget("the table of this game holds no value above 65535"))
}

/// Up to `most` saved values of a narrow table.
pub fn read_narrow(most: usize, tape: &mut Tape) -> Result<impl ExactSizeIterator<Item = u16> + Clone> {
    Ok(tape.read(2, most)?.as_chunks().0.iter().map(|&bytes| u16::from_le_bytes(bytes)))
}

/// The least value that is not marked.
pub fn least_unseen(seen: &[u8]) -> usize {
    memchr::memchr(0, seen).unwrap_or(seen.len())
}
