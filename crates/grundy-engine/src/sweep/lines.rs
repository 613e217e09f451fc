//! The values of all pairs of piles, with a bit set of the values used along each line.
//!
//! The options of the pair {a, b} are the earlier pairs that hold a, those that hold b, and those with the
//! difference b - a. So its value is the first bit that is clear in all three sets.

use grundy_core::{Budget, Convention, Result};

use crate::zeroed::Zeroed;

/// The pairs a <= b with a <= `small` and b <= `large`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Extent {
    pub small: u64,
    pub large: u64,
}

impl Extent {
    pub fn of((a, b): (u64, u64)) -> Self {
        Self { small: a.min(b), large: a.max(b) }
    }

    /// No value is larger: it is the number of options of the last pair, or 1.
    pub fn top_value(self) -> u128 {
        (2 * u128::from(self.small) + u128::from(self.large)).max(1)
    }

    /// The number of pairs whose larger pile is below `large`.
    pub fn cells_below(self, large: u64) -> u128 {
        let (full, large) = (u128::from(self.small) + 1, u128::from(large));
        let sloped = large.min(full);
        sloped * (sloped + 1) / 2 + (large - sloped) * full
    }

    pub fn cells(self) -> u128 {
        self.cells_below(self.large) + u128::from(self.small) + 1
    }

    /// A line for each small pile, one for the large pile in hand, and a ring of diagonals.
    fn lines(self) -> u128 {
        2 * u128::from(self.small) + 3
    }

    /// An odd number of cache lines, so that the same word of different lines falls in different cache sets.
    fn words(self) -> u128 {
        (((self.top_value() + 3 * 64) / 512 + 1) | 1) * 8
    }

    /// The memory of a sweep.
    pub fn bytes(self) -> u128 {
        self.lines().saturating_mul(8 * self.words() + size_of::<Line>() as u128 + 4)
    }
}

#[derive(Clone, Copy)]
struct Line {
    /// Every word below this one is full.
    floor: u32,
    /// The words from `low` to below `high` hold all its bits.
    low: u32,
    high: u32,
}

const UNUSED: Line = Line { floor: 0, low: u32::MAX, high: 0 };

struct Lines {
    bits: Zeroed<u64>,
    lines: Vec<Line>,
    words: usize,
}

impl Lines {
    #[inline]
    fn mex(&self, lines: [usize; 3]) -> u32 {
        let from = lines.iter().map(|&line| self.lines[line].floor as usize).max().unwrap_or(0);
        let [a, b, c] = lines.map(|line| &self.bits[line * self.words + from..][..self.words - from]);
        // Four words at a time, with no branch among them. A line ends with three spare words.
        let chunks = a.as_chunks::<4>().0.iter().zip(b.as_chunks::<4>().0).zip(c.as_chunks::<4>().0);
        let used = chunks.map(|((a, b), c)| [0, 1, 2, 3].map(|i| a[i] | b[i] | c[i]));
        let (chunk, used) = used
            .enumerate()
            .find(|(_, used)| used[0] & used[1] & used[2] & used[3] != !0)
            .expect("room for the top value");
        let word =
            (0..4).fold(0u32, |full, i| full | u32::from(used[i] == !0) << i).trailing_ones() as usize % 4;
        64 * (from + 4 * chunk + word) as u32 + used[word].trailing_ones()
    }

    #[inline]
    fn insert(&mut self, line: usize, value: u32) {
        let (bits, line) = (&mut self.bits[line * self.words..][..self.words], &mut self.lines[line]);
        let word = value / 64;
        bits[word as usize] |= 1 << (value % 64);
        (line.low, line.high) = (line.low.min(word), line.high.max(word + 1));
        while bits.get(line.floor as usize) == Some(&!0) {
            line.floor += 1;
        }
    }

    fn clear(&mut self, line: usize) {
        let Line { low, high, .. } = std::mem::replace(&mut self.lines[line], UNUSED);
        self.bits[line * self.words..][low.min(high) as usize..high as usize].fill(0);
    }
}

/// Gives each larger pile in turn, with the values of its pairs by their smaller pile.
/// The top value must fit in 32 bits.
pub fn sweep(
    extent: Extent,
    convention: Convention,
    budget: &Budget,
    mut each: impl FnMut(u64, &[u32]),
) -> Result<()> {
    let (count, words, piles) = (extent.lines() as usize, extent.words() as usize, extent.small as usize + 1);
    let mut lease = budget.empty_lease();
    let bits = Zeroed::new(count.saturating_mul(words), budget)?;
    let (mut lines, mut column) =
        (Lines { bits, lines: lease.filled(UNUSED, count)?, words }, lease.filled(0, piles)?);
    let (mut work, first_diagonal) = (0, piles + 1);
    for large in 0..=extent.large {
        let own = large.min(piles as u64) as usize;
        let mut diagonal = (large % piles as u64) as usize;
        lines.clear(own);
        lines.clear(first_diagonal + diagonal);
        let column = &mut column[..piles.min(own + 1)];
        for (small, value) in column.iter_mut().enumerate() {
            let through = [small, own, first_diagonal + diagonal];
            *value = if large == 0 { convention.terminal_value() } else { lines.mex(through) };
            through.iter().for_each(|&line| lines.insert(line, *value));
            diagonal = diagonal.checked_sub(1).unwrap_or(piles - 1);
        }
        each(large, column);
        work += column.len() as u64;
        if work >= 1 << 12 || large == extent.large {
            budget.count(std::mem::take(&mut work), 0);
            budget.poll()?;
        }
    }
    Ok(())
}
