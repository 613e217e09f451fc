//! The value of every heap of i-Mark up to some size, in the narrowest cell that holds |S| + |D|.

use grundy_core::{Budget, Convention, Error, Lease, REFUSED, Result};

/// The heaps that are filled between two looks at the budget, when each has few options.
const BLOCK: usize = 4096;

enum Cells {
    Bytes(Vec<u8>),
    Halves(Vec<u16>),
    Words(Vec<u32>),
}

/// Runs the same code on cells of any width.
macro_rules! with_cells {
    ($cells:expr, $vector:ident => $body:expr) => {
        match $cells {
            Cells::Bytes($vector) => $body,
            Cells::Halves($vector) => $body,
            Cells::Words($vector) => $body,
        }
    };
}

pub struct Table {
    /// Both are sorted.
    subtrahends: Vec<usize>,
    divisors: Vec<usize>,
    terminal: u8,
    cells: Cells,
    lease: Lease,
}

impl Table {
    /// No machine holds this many heaps, and no sum or product of the table's indices overflows below it.
    pub const MAX_HEAP: usize = usize::MAX / 4;

    /// The sets leave out whatever is above [`MAX_HEAP`](Self::MAX_HEAP).
    pub fn new(
        subtrahends: Vec<usize>,
        divisors: Vec<usize>,
        convention: Convention,
        budget: &Budget,
    ) -> Self {
        let cells = match Self::cell_bytes(subtrahends.len() + divisors.len()) {
            1 => Cells::Bytes(Vec::new()),
            2 => Cells::Halves(Vec::new()),
            _ => Cells::Words(Vec::new()),
        };
        Self {
            subtrahends,
            divisors,
            terminal: convention.terminal_value() as u8,
            cells,
            lease: budget.empty_lease(),
        }
    }

    /// The size of a cell, if a heap has at most this many options.
    pub fn cell_bytes(options: usize) -> usize {
        match options {
            0..=0xff => 1,
            0x100..=0xffff => 2,
            _ => 4,
        }
    }

    /// The number of heaps that are filled.
    pub fn count(&self) -> usize {
        with_cells!(&self.cells, cells => cells.len())
    }

    pub fn value(&self, heap: usize) -> u64 {
        with_cells!(&self.cells, cells => cells[heap].into())
    }

    /// Fills every heap up to this one. After an error, what is filled is still true.
    pub fn reach(&mut self, heap: usize, budget: &Budget) -> Result<()> {
        with_cells!(&mut self.cells, cells => make_room(cells, heap + 1, &mut self.lease)?);
        let options = self.subtrahends.len() + self.divisors.len();
        while self.count() <= heap {
            budget.poll()?;
            let (start, sets) = (self.count(), (&self.subtrahends[..], &self.divisors[..]));
            let end = (heap + 1).min(start + (64 * BLOCK / options.max(64)).max(16));
            match &mut self.cells {
                Cells::Bytes(cells)
                    if options < 64 && sets.0.first().is_some_and(|&least| least <= start) =>
                {
                    fill_by_masks(cells, end, sets)
                }
                cells => with_cells!(cells, cells => fill_by_stamps(cells, end, sets, self.terminal)),
            }
            let filled = (self.count() - start) as u64;
            budget.count(filled, filled);
        }
        Ok(())
    }
}

/// Grows by an eighth at least, so that a family seldom moves the table, unless only the exact size fits.
fn make_room<T>(cells: &mut Vec<T>, count: usize, lease: &mut Lease) -> Result<()> {
    if count <= cells.capacity() {
        return Ok(());
    }
    let mut pay = |capacity: usize| lease.resize(capacity.saturating_mul(size_of::<T>())).map(|()| capacity);
    let capacity = pay(count.max(cells.capacity() / 8 * 9)).or_else(|_| pay(count))?;
    if cells.try_reserve_exact(capacity - cells.len()).is_err() {
        pay(cells.capacity())?;
        return Err(Error::budget(REFUSED));
    }
    Ok(())
}

type Sets<'a> = (&'a [usize], &'a [usize]);

/// Fills some of the heaps below `end`, with the options' values as the bits of a word. No heap may be terminal.
fn fill_by_masks(cells: &mut Vec<u8>, end: usize, (subtrahends, divisors): Sets) {
    // Within the block no quotient is new, and no further subtraction becomes legal.
    let start = cells.len();
    let (legal, later) = subtrahends.split_at(subtrahends.partition_point(|&s| s <= start));
    let end = end.min(2 * start).min(later.first().copied().unwrap_or(end));
    let mut masks = vec![0u64; end - start];
    for &d in divisors {
        let quotient = start.div_ceil(d);
        let mut place = quotient * d - start;
        for &value in &cells[quotient..end.div_ceil(d)] {
            masks[place] |= 1 << (value & 63);
            place += d;
        }
    }
    // Each heap waits for the one before it, so that value stays in a register, as a bit.
    let (takes_one, others) = legal.strip_prefix(&[1]).map_or((0, legal), |others| (u64::MAX, others));
    let mut previous = 1u64 << cells[start - 1];
    cells.resize(end, 0);
    let (cells, mut heap) = (&mut cells[..], start);
    for mut seen in masks {
        for &s in others {
            seen |= 1 << (cells[heap - s] & 63);
        }
        seen |= previous & takes_one;
        previous = !seen & seen.wrapping_add(1);
        cells[heap] = previous.trailing_zeros() as u8;
        heap += 1;
    }
}

/// Fills the heaps below `end`, for any rules. A value is seen when it bears the stamp of the current heap.
fn fill_by_stamps<T>(cells: &mut Vec<T>, end: usize, (subtrahends, divisors): Sets, terminal: u8)
where
    T: Copy + From<u8> + Into<u64> + TryFrom<usize>,
{
    let start = cells.len();
    let mut stamps = vec![usize::MAX; subtrahends.len() + divisors.len() + 2];
    let mut quotients: Vec<usize> = divisors.iter().map(|&d| start.div_ceil(d).max(1)).collect();
    for heap in start..end {
        let mut has_option = false;
        let mut see = |option: usize| (stamps[cells[option].into() as usize], has_option) = (heap, true);
        subtrahends.iter().map_while(|&s| heap.checked_sub(s)).for_each(&mut see);
        for (quotient, &d) in quotients.iter_mut().zip(divisors) {
            if *quotient * d == heap {
                see(*quotient);
                *quotient += 1;
            }
        }
        let mex = stamps.iter().take_while(|&&stamp| stamp == heap).count();
        let mex = T::try_from(mex).ok().expect("a mex of at most |S| + |D|");
        cells.push(if has_option { mex } else { terminal.into() });
    }
}
