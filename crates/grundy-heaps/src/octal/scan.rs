//! Goes through the ways to split one heap. A pair is the same distance from the start of `left` and the end of `right`.

use std::ops::Range;

use grundy_core::Simd;

use super::lanes::{Job, LANES, Lanes, dispatch, widened};
use crate::source::least_unseen;

/// The heaps in `lefts`, and those that are left beside them of `rest` tokens.
pub fn pairs(values: &[u16], rest: usize, lefts: Range<usize>) -> (&[u16], &[u16]) {
    if lefts.is_empty() {
        (&[], &[])
    } else {
        (&values[lefts.clone()], &values[rest + 1 - lefts.end..=rest - lefts.start])
    }
}

#[inline(always)]
pub fn mark_all((left, right): (&[u16], &[u16]), seen: &mut [u8]) {
    left.iter().zip(right.iter().rev()).for_each(|(a, b)| seen[usize::from(a ^ b)] = 1);
}

fn split_at<'a>((left, right): (&'a [u16], &'a [u16]), count: usize) -> [(&'a [u16], &'a [u16]); 2] {
    let count = count.min(left.len());
    let (left, right) = (left.split_at(count), right.split_at(right.len() - count));
    [(left.0, right.1), (left.1, right.0)]
}

/// Marks every value below `ceiling` that a pair has, and perhaps others. `seen` has room for every value.
pub fn mark(pairs: (&[u16], &[u16]), seen: &mut [u8], ceiling: usize, simd: Simd) {
    // The first pairs mostly bring something new, so a filter would only be in their way.
    let [first, later] = split_at(pairs, 3 * ceiling);
    mark_all(first, seen);
    if !later.0.is_empty() {
        let simd = if seen.len() <= FILTERED { simd } else { Simd::PORTABLE };
        dispatch(simd, Filter { pairs: later, seen, ceiling });
    }
}

/// The filter holds values below this: one byte picks eight of them.
const FILTERED: usize = 2048;

struct Filter<'a> {
    pairs: (&'a [u16], &'a [u16]),
    seen: &'a mut [u8],
    ceiling: usize,
}

impl Job for Filter<'_> {
    type Output = ();

    /// The missing values are tables of 128 bits. All pairs are looked up there, and only a hit leaves the loop.
    #[inline(always)]
    fn vector<V: Lanes>(self) {
        let Self { pairs, seen, ceiling } = self;
        let mut missing = [[0u8; 16]; FILTERED / 128];
        for (byte, marks) in missing.as_flattened_mut().iter_mut().zip(seen[..ceiling].chunks(8)) {
            *byte = marks.iter().rev().fold(0, |byte, mark| byte << 1 | mark ^ 1);
        }
        let mut counts = missing.map(|table| u128::from_ne_bytes(table).count_ones());
        let mut live =
            (0..counts.len()).fold(0u32, |live, table| live | u32::from(counts[table] > 0) << table);
        let ((lefts, left_over), (right_over, rights)) =
            (pairs.0.as_chunks::<LANES>(), pairs.1.as_rchunks::<LANES>());
        let bits = V::table(&[1, 2, 4, 8, 16, 32, 64, 128, 1, 2, 4, 8, 16, 32, 64, 128]);
        for (left, right) in lefts.iter().zip(rights.iter().rev()) {
            if live == 0 {
                return;
            }
            let (mut high, mut low) = ([0; LANES], [0; LANES]);
            for lane in 0..LANES {
                let value = left[lane] ^ right[LANES - 1 - lane];
                (high[lane], low[lane]) = ((value >> 3) as u8, value as u8 & 7);
            }
            let (high, mut found, mut tables) = (V::load(&high), V::splat(0), live);
            while tables != 0 {
                let table = tables.trailing_zeros() as usize % missing.len();
                // An index outside this table gets its top bit set.
                let indices = high.xor(V::splat(16 * table as u8)).saturating_add(V::splat(0x70));
                found = found.or(V::table(&missing[table]).look_up(indices));
                tables &= tables - 1;
            }
            let mut hits = found.and(bits.look_up(V::load(&low))).nonzero();
            while hits != 0 {
                let lane = hits.trailing_zeros() as usize;
                let value = usize::from(left[lane] ^ right[LANES - 1 - lane]);
                counts[value / 128] -= u32::from(std::mem::replace(&mut seen[value], 1) == 0);
                missing[value / 128][value / 8 % 16] &= !(1 << (value % 8));
                live &= !(u32::from(counts[value / 128] == 0) << (value / 128));
                hits &= hits - 1;
            }
        }
        mark_all((left_over, right_over), seen);
    }

    fn portable(self) {
        let (mut rest, mut least) = (self.pairs, 0);
        while !rest.0.is_empty() && least < self.ceiling {
            let [next, later] = split_at(rest, 256);
            mark_all(next, self.seen);
            (rest, least) = (later, least + least_unseen(&self.seen[least..]));
        }
    }
}

/// The place of the first pair with this value.
pub fn find(pairs: (&[u16], &[u16]), value: u16, simd: Simd) -> Option<usize> {
    let (lefts, rights) = (pairs.0.as_chunks::<LANES>().0, pairs.1.as_rchunks::<LANES>().1);
    let passed = widened(
        simd,
        #[inline(always)]
        || {
            for (chunk, (left, right)) in lefts.iter().zip(rights.iter().rev()).enumerate() {
                let mut hit = false;
                for lane in 0..LANES {
                    hit |= left[lane] ^ right[LANES - 1 - lane] == value;
                }
                if hit {
                    return chunk;
                }
            }
            lefts.len()
        },
    );
    let [_, (left, right)] = split_at(pairs, passed * LANES);
    left.iter().zip(right.iter().rev()).position(|(a, b)| a ^ b == value).map(|place| passed * LANES + place)
}
