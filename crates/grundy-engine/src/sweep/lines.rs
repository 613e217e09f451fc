//! The values of all pairs of piles, with a bit set of the values used along each line.
//!
//! The options of the pair {a, b} are the earlier pairs that hold a, those that hold b, and those with the
//! difference b - a. So its value is the first bit that is clear in all three sets. A rule that lacks a kind of
//! move leaves its set unread, and one that cuts the diagonals empties their sets at each cut.

#![allow(unsafe_code, reason = "vector code runs only once the processor is known to have it")]

use grundy_core::{Budget, Convention, Diagonal, PairRules, Result, Simd, Zeroed};

use super::saved::SavedPairs;

/// The counted work of a cell, beyond that of any node.
const CELL_STEPS: u64 = 24;

const MAX_BAND: usize = 32;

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

    /// A line for each small pile, one for each large pile of the band, and a ring of diagonals.
    fn lines(self) -> u128 {
        2 * (u128::from(self.small) + 1 + u128::from(self.band()))
    }

    /// The larger piles that are swept together. The lines that they share are then in the cache for all of them.
    fn band(self) -> u64 {
        (self.small / 2).clamp(1, MAX_BAND as u64)
    }

    /// The chunks of a line. It is odd, so that the same chunk of different lines falls in different cache sets.
    fn chunks(self) -> u128 {
        (self.top_value() / 512 + 1) | 1
    }

    /// The memory of a sweep.
    pub fn bytes(self) -> u128 {
        self.lines().saturating_mul(64 * self.chunks() + 8 + 2 * u128::from(self.band()))
    }
}

/// A cache line of bits.
type Chunk = [u64; 8];

struct Lines {
    bits: Zeroed<Chunk>,
    chunks: usize,
    /// For a smaller pile, a chunk below which its line is full. For any other line, one below which it is empty.
    floors: Vec<usize>,
}

impl Lines {
    /// The first value from chunk `from` on that is on none of the lines.
    #[inline(always)]
    fn mex(&self, lines: [usize; 3], from: usize, full_words: impl Fn([&Chunk; 3]) -> u32) -> u32 {
        let [a, b, c] = lines.map(|line| line * self.chunks);
        for chunk in from..self.chunks {
            let (a, b, c) = (&self.bits[a + chunk], &self.bits[b + chunk], &self.bits[c + chunk]);
            let word = full_words([a, b, c]).trailing_ones() as usize;
            if word < 8 {
                return (512 * chunk + 64 * word) as u32 + (a[word] | b[word] | c[word]).trailing_ones();
            }
        }
        unreachable!("a line has room for the top value")
    }

    #[inline(always)]
    fn insert(&mut self, line: usize, value: usize) {
        self.bits[line * self.chunks + value / 512][value / 64 % 8] |= 1 << (value % 64);
    }

    fn raise_floor(&mut self, line: usize) {
        let full = self.bits[line * self.chunks..][self.floors[line]..self.chunks]
            .iter()
            .take_while(|&&chunk| chunk == [!0; 8]);
        self.floors[line] += full.count();
    }

    /// Empties a line that holds nothing above `top`, for values from chunk `floor` on.
    fn reuse(&mut self, line: usize, top: u32, floor: usize) {
        let used = std::mem::replace(&mut self.floors[line], floor)..top as usize / 512 + 1;
        self.bits[line * self.chunks..].get_mut(used).into_iter().for_each(|chunks| chunks.fill([0; 8]));
    }
}

/// Gives each larger pile in turn, with the values of its pairs by their smaller pile.
/// The top value must fit in 32 bits. If (0,0) is no position, its value means nothing.
pub fn sweep(
    extent: Extent,
    rules: PairRules,
    convention: Convention,
    simd: Simd,
    budget: &Budget,
    each: &mut dyn FnMut(u64, &[u32]),
) -> Result<()> {
    let sweep = if rules == PairRules::ALL { sweep_at::<true> } else { sweep_at::<false> };
    sweep(extent, rules, convention, simd, budget, each)
}

/// `ALL` says that every move is allowed, which takes the tests of the rules out of the inner loop.
fn sweep_at<const ALL: bool>(
    extent: Extent,
    rules: PairRules,
    convention: Convention,
    simd: Simd,
    budget: &Budget,
    each: &mut dyn FnMut(u64, &[u32]),
) -> Result<()> {
    #[cfg(target_arch = "x86_64")]
    if simd.has_avx2() {
        #[target_feature(enable = "avx2,bmi1,bmi2,lzcnt,popcnt")]
        fn with_avx2<const ALL: bool>(
            extent: Extent,
            rules: PairRules,
            convention: Convention,
            budget: &Budget,
            each: &mut dyn FnMut(u64, &[u32]),
        ) -> Result<()> {
            use std::arch::x86_64::*;
            sweep_bands::<ALL>(extent, rules, convention, budget, each, |[a, b, c]| {
                let half = |at: usize| {
                    let load = |chunk: &Chunk| {
                        _mm256_set_epi64x(
                            chunk[at + 3] as i64,
                            chunk[at + 2] as i64,
                            chunk[at + 1] as i64,
                            chunk[at] as i64,
                        )
                    };
                    let used = _mm256_or_si256(_mm256_or_si256(load(a), load(b)), load(c));
                    _mm256_movemask_pd(_mm256_castsi256_pd(_mm256_cmpeq_epi64(used, _mm256_set1_epi64x(-1))))
                        as u32
                };
                half(0) | half(4) << 4
            })
        }
        // SAFETY: a level with AVX2 only exists if the processor has all these features.
        return unsafe { with_avx2::<ALL>(extent, rules, convention, budget, each) };
    }
    let _ = simd;
    sweep_bands::<ALL>(extent, rules, convention, budget, each, |[a, b, c]| {
        (0..8).fold(0, |full, i| full | u32::from(a[i] | b[i] | c[i] == !0) << i)
    })
}

/// Whether the next pair up the diagonal has another quotient. With large = q * small + r, it keeps q if r >= q - 1.
#[inline(always)]
fn quotient_falls(small: usize, large: usize) -> bool {
    let (small, large) = (small as u32, large as u32);
    small == 0 || large - small >= small && large % small + 1 < large / small
}

/// `full_words` gives a bit for each word in which three chunks together have every value.
#[inline(always)]
fn sweep_bands<const ALL: bool>(
    extent: Extent,
    rules: PairRules,
    convention: Convention,
    budget: &Budget,
    each: &mut dyn FnMut(u64, &[u32]),
    full_words: impl Fn([&Chunk; 3]) -> u32 + Copy,
) -> Result<()> {
    let rules = if ALL { PairRules::ALL } else { rules };
    let terminal = usize::from(!rules.origin);
    let (count, chunks) = (extent.lines() as usize, extent.chunks() as usize);
    let (piles, band, end) = (extent.small as usize + 1, extent.band() as usize, extent.large as usize + 1);
    let mut lease = budget.empty_lease();
    let mut lines = Lines {
        bits: Zeroed::new(count.saturating_mul(chunks), budget)?,
        chunks,
        floors: lease.filled(0, count)?,
    };
    let mut columns = lease.filled(0, band * piles)?;
    // The diagonals take the second half of the lines, in turn.
    let ring = piles + band;
    let (mut work, mut uncounted, mut top, mut found) = (0, 0, 0, [0; MAX_BAND]);
    let mut saved = SavedPairs::open(extent, rules, convention, budget);
    for first in (0..end).step_by(band) {
        let last = (first + band).min(end) - 1;
        let is_known = saved.as_mut().map_or(Ok(false), |saved| saved.read(first..last + 1, &mut columns))?;
        let own = |large: usize| if large < piles { large } else { piles + large - first };
        (0..piles.min(first)).for_each(|small| lines.raise_floor(small));
        let floor = lines.floors[..piles].iter().copied().min().unwrap_or(0);
        for large in first..=last {
            lines.reuse(own(large), top, floor);
            lines.reuse(ring + large % ring, top, floor);
        }
        // Pairs with one total share no line, so all their values are found before any is stored.
        for total in first.max(terminal)..=last + last.min(piles - 1) {
            let larges =
                first.max(total.div_ceil(2)).max(total.saturating_sub(piles - 1))..last.min(total) + 1;
            let lap = (2 * larges.start - total) / ring * ring;
            let through = |large: usize| {
                let diagonal = 2 * large - total - lap;
                [total - large, own(large), if diagonal < ring { ring + diagonal } else { diagonal }]
            };
            if is_known {
                for (large, value) in larges.clone().zip(&mut found) {
                    *value = columns[(large - first) * piles + total - large];
                }
            } else {
                for (large, value) in larges.clone().zip(&mut found) {
                    let [in_larger, in_smaller, in_both] = through(large);
                    let read = [
                        in_larger,
                        if rules.in_smaller { in_smaller } else { in_larger },
                        if rules.diagonal == Diagonal::Never { in_larger } else { in_both },
                    ];
                    *value = lines.mex(read, lines.floors[total - large], full_words);
                }
                uncounted += larges.len() as u64;
            }
            if total == terminal {
                found[0] = convention.terminal_value();
            }
            for (large, &value) in larges.clone().zip(&found) {
                for line in through(large) {
                    lines.insert(line, value as usize);
                }
                columns[(large - first) * piles + total - large] = value;
                top = top.max(value);
                if rules.diagonal == Diagonal::SameQuotient && quotient_falls(total - large, large) {
                    lines.reuse(through(large)[2], top, floor);
                }
            }
            work += larges.len() as u64;
            if work >= 1 << 12 {
                work = 0;
                budget.count(uncounted, 0);
                budget.poll_after(CELL_STEPS * std::mem::take(&mut uncounted))?;
            }
        }
        if let Some(saved) = saved.as_mut().filter(|_| !is_known) {
            saved.write(first..last + 1, &columns)?;
        }
        (first..=last)
            .zip(columns.chunks(piles))
            .for_each(|(large, column)| each(large as u64, &column[..piles.min(large + 1)]));
    }
    budget.count(uncounted, 0);
    Ok(())
}

#[cfg(test)]
mod tests {
    use grundy_core::Limits;

    use super::*;
    use crate::facts::mex;

    fn cubic_loop(small: usize, large: usize, rules: PairRules, convention: Convention) -> Vec<Vec<u32>> {
        let mut plain = vec![Vec::<u32>::new(); small + 1];
        for (a, b) in (0..=small).flat_map(|a| (0..=large).map(move |b| (a, b))) {
            let in_both = |k: &usize| match rules.diagonal {
                Diagonal::Never => false,
                Diagonal::Always => true,
                Diagonal::SameQuotient => {
                    *k < a.min(b) && (a.max(b) - k) / (a.min(b) - k) == a.max(b) / a.min(b)
                }
            };
            let options: Vec<u32> = ((0..a).map(|x| (x, b)).filter(|_| rules.in_smaller || a >= b))
                .chain((0..b).map(|y| (a, y)).filter(|_| rules.in_smaller || b >= a))
                .chain((1..=a.min(b)).filter(in_both).map(|k| (a - k, b - k)))
                .filter(|&option| rules.origin || option != (0, 0))
                .map(|(x, y)| plain[x][y])
                .collect();
            let value = mex(options.iter().copied(), options.len());
            plain[a].push(if options.is_empty() { convention.terminal_value() } else { value });
        }
        plain
    }

    #[test]
    fn every_level_gives_the_values_of_the_cubic_loop() {
        let budget = Budget::new(Limits::with_memory(1 << 26));
        let all = PairRules::ALL;
        let variants = [
            all,
            PairRules { in_smaller: false, ..all },
            PairRules { diagonal: Diagonal::SameQuotient, ..all },
            PairRules { diagonal: Diagonal::Never, origin: false, ..all },
        ];
        for (small, large, convention) in [
            (260, 420, Convention::Normal),
            (70, 70, Convention::Misere),
            (17, 1700, Convention::Misere),
            (0, 1100, Convention::Normal),
        ] {
            for rules in variants {
                let plain = cubic_loop(small, large, rules, convention);
                for simd in Simd::all() {
                    let mut next = 0;
                    let mut check = |b: u64, column: &[u32]| {
                        let expected: Vec<_> = plain.iter().take(next + 1).map(|row| row[next]).collect();
                        assert!(column == expected || b == 0 && !rules.origin, "pile {b} with {rules:?}");
                        next += 1;
                    };
                    let extent = Extent::of((small as u64, large as u64));
                    sweep(extent, rules, convention, simd, &budget, &mut check).unwrap();
                    assert_eq!(next, large + 1);
                }
            }
        }
    }
}
