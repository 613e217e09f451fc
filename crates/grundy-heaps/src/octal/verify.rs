//! Checks guesses: every rare value below a guess must be that of an option.
//!
//! For each frequent value b there is a map of the heaps that have it. A small heap i of the value v XOR b is a witness for
//! the rare value v at every heap that is i + k tokens past one of those, where k is taken by a split. So one shifted
//! piece of the map settles v for many heaps at once. Any heap that no witness settles is searched in full.

use std::cmp::Reverse;
use std::ops::Range;

use grundy_core::{Budget, Lease, Result, Simd};

use super::classes::{Census, Classes};
use super::lanes::widened;
use super::{MAX_BATCH, Moves, scan};

const WORDS: usize = 16;
const BLOCK: usize = 64 * WORDS;

/// One bit for each heap of a block.
type Heaps = [u64; WORDS];

/// So many values have a map, and it reaches back so far at most.
const MAPS: usize = 64;
const MAX_HISTORY: usize = 1 << 20;

/// Witnesses are chosen ahead among so many heaps. Others are learnt from searches.
const CHOSEN: usize = 1 << 18;

/// No value has more witnesses of one kind than this.
const MAX_WITNESSES: usize = 2048;

pub struct Verifier {
    classes: Classes,
    /// For each value, where its map begins, in bytes.
    starts: Vec<Option<usize>>,
    maps: Vec<u8>,
    /// Each map has the heaps `first..end`, and room for `room` from `first` on.
    first: usize,
    end: usize,
    room: usize,
    /// The greatest distance of a witness. It is under half of any heap checked, so the two parts are never equal.
    history: usize,
    /// For each rare value, where the pieces of its witnesses would begin for the heap `first + history`, in bits. Those
    /// that begin on a byte need no shift, so they are kept apart and tried first. Blocks begin on a byte too.
    witnesses: Vec<[Vec<u32>; 2]>,
    /// For each rare value, about how many pairs a search goes through.
    search_lengths: Vec<usize>,
    lease: Lease,
}

impl Verifier {
    /// For heaps past `values`, whose values are below `bound`.
    pub fn new(
        moves: &Moves,
        classes: Classes,
        values: &[u16],
        census: &Census,
        bound: usize,
        budget: &Budget,
    ) -> Result<Self> {
        let history = (values.len().saturating_sub(8) / 16 * 8).min(MAX_HISTORY);
        let room = 2 * history + 8 + MAX_BATCH;
        let (stride, mut frequent) = ((room + BLOCK) / 8 + 72, (0..bound).collect::<Vec<_>>());
        frequent.sort_by_key(|&value| Reverse(census.count(value)));
        frequent.retain(|&value| census.count(value) > 0);
        frequent.truncate(MAPS);
        let mut starts = vec![None; bound];
        frequent.iter().enumerate().for_each(|(place, &value)| starts[value] = Some(place * stride));
        let mut lease = budget.lease(128 * bound + size_of::<Heaps>() * bound)?;
        let maps = lease.filled(0, frequent.len() * stride)?;
        let witnesses = vec![Default::default(); bound];
        let mut verifier = Self {
            classes,
            starts,
            maps,
            first: 0,
            end: 0,
            room,
            history,
            witnesses,
            search_lengths: vec![0; bound],
            lease,
        };
        verifier.choose_witnesses(moves, values, census, &frequent, budget)?;
        Ok(verifier)
    }

    fn choose_witnesses(
        &mut self,
        moves: &Moves,
        values: &[u16],
        census: &Census,
        frequent: &[usize],
        budget: &Budget,
    ) -> Result<()> {
        // For each value, the distances to the partners of its first heaps: in whole bytes, and not.
        let mut distances = [(); 2].map(|()| vec![Vec::new(); self.starts.len()]);
        for (heap, &value) in values.iter().enumerate().take(self.history.min(CHOSEN)).skip(1) {
            for distance in moves.splits.iter().map(|take| heap + take) {
                let list = &mut distances[usize::from(distance % 8 != 0)][usize::from(value)];
                list.extend((list.len() < MAX_WITNESSES / 8).then_some(distance));
            }
        }
        let classes = self.classes;
        for value in (0..self.starts.len())
            .filter(|&value| !classes.is_common(value, 0) || !classes.is_common(value, 1))
        {
            budget.poll()?;
            // A witness settles the share of the heaps that its map has. No one map is trusted to settle them all, as
            // its heaps may keep to some residues.
            for (kind, distances) in distances.iter().enumerate() {
                let mut total = 0;
                for &partner in frequent {
                    let count = census.count(partner);
                    for &distance in distances[value ^ partner].iter().take(2 * values.len() / count) {
                        total += count;
                        self.learn(value, partner, distance);
                    }
                    if total > 12 * values.len() || self.witnesses[value][kind].len() > MAX_WITNESSES / 2 {
                        break;
                    }
                }
            }
        }
        Ok(())
    }

    /// Notes that a heap has an option of this value if the heap `distance` before it has the value `partner`.
    fn learn(&mut self, value: usize, partner: usize, distance: usize) {
        let list = &mut self.witnesses[value][usize::from(!distance.is_multiple_of(8))];
        if let Some(start) = self.starts[partner]
            && distance <= self.history
            && list.len() < MAX_WITNESSES
            && self.lease.reserve(list, 1).is_ok()
        {
            list.push((8 * start + self.history - distance) as u32);
        }
    }

    /// Forgets the heaps from `len` on.
    pub fn rewind(&mut self, len: usize) {
        if len < self.end {
            let bytes = (len - self.first) / 8..(self.end - self.first).div_ceil(8);
            for start in self.starts.iter().flatten() {
                self.maps[*start..][bytes.clone()].fill(0);
            }
            self.end = self.first + 8 * bytes.start;
        }
    }

    /// The first heap whose value is wrong, given that the first `sure` are right.
    pub fn check(
        &mut self,
        moves: &Moves,
        values: &[u16],
        sure: usize,
        simd: Simd,
        budget: &Budget,
    ) -> Result<Option<usize>> {
        let guesses = sure..values.len();
        if guesses.end > self.first + self.room {
            self.maps.fill(0);
            self.first = guesses.start / 8 * 8 - self.history;
            self.end = self.first;
        }
        for (place, &value) in (self.end - self.first..).zip(&values[self.end..guesses.end]) {
            if let Some(start) = self.starts[usize::from(value)] {
                self.maps[start + place / 8] |= 1 << (place % 8);
            }
        }
        self.end = guesses.end;
        let mut having = vec![[0; WORDS]; self.starts.len()];
        for start in (guesses.start / 8 * 8..guesses.end).step_by(BLOCK) {
            let block = guesses.start.max(start)..guesses.end.min(start + BLOCK);
            let wrong = widened(
                simd,
                #[inline(always)]
                || self.check_block(moves, values, block, &mut having, simd, budget),
            )?;
            if wrong.is_some() {
                return Ok(wrong);
            }
        }
        Ok(None)
    }

    /// `having` is to hold the heaps of each value. It comes empty, and is left so if no guess is wrong.
    #[inline(always)]
    fn check_block(
        &mut self,
        moves: &Moves,
        values: &[u16],
        block: Range<usize>,
        having: &mut [Heaps],
        simd: Simd,
        budget: &Budget,
    ) -> Result<Option<usize>> {
        budget.poll()?;
        let start = block.start / 8 * 8;
        for (lane, &value) in (block.start - start..).zip(&values[block.clone()]) {
            having[usize::from(value)][lane / 64] |= 1 << (lane % 64);
        }
        let (mut above, mut wrong) = (first_lanes(block.end - start), None);
        above[0] &= u64::MAX << (block.start - start);
        for (value, having) in having.iter_mut().enumerate() {
            let rare_at = |lane: usize| u64::from(!self.classes.is_common(value, start + lane)) << lane;
            let (rare, having) = ((rare_at(0) | rare_at(1)) * (u64::MAX / 3), std::mem::take(having));
            above = std::array::from_fn(|word| above[word] & !having[word]);
            if is_empty(&above) {
                break;
            }
            if rare == 0 {
                continue;
            }
            // Settling most of the last few heaps takes as many witnesses as settling most of the first did.
            let few = (6000 / (400 + self.search_lengths[value])) as u32;
            let open = self.settle(value, start, above.map(|word| word & rare), few);
            let lacks_witnesses = count(&open) > few;
            'lanes: for (word, mut lanes) in open.into_iter().enumerate() {
                while lanes != 0 {
                    let lane = 64 * word + lanes.trailing_zeros() as usize;
                    lanes &= lanes - 1;
                    let heap = start + lane;
                    let Some(distance) = search(moves, values, heap, value as u16, simd, budget)? else {
                        let earlier = first_lanes(lane);
                        (above, wrong) =
                            (std::array::from_fn(|word| above[word] & earlier[word]), Some(heap));
                        break 'lanes;
                    };
                    self.search_lengths[value] = (7 * self.search_lengths[value] + distance) / 8;
                    if lacks_witnesses {
                        self.learn(value, values[heap - distance].into(), distance);
                    }
                }
            }
        }
        Ok(wrong)
    }

    /// Those of the `open` heaps from `start` on at which no witness shows an option of this value. It stops at a `few`.
    #[inline(always)]
    fn settle(&self, value: usize, start: usize, mut open: Heaps, few: u32) -> Heaps {
        let offset = start - self.first - self.history;
        for witnesses in self.witnesses[value][0].chunks(32) {
            if count(&open) <= few {
                return open;
            }
            for &witness in witnesses {
                let piece = self.maps[(witness as usize + offset) / 8..][..8 * WORDS].as_chunks::<8>().0;
                for word in 0..WORDS {
                    open[word] &= !u64::from_le_bytes(piece[word]);
                }
            }
        }
        for witnesses in self.witnesses[value][1].chunks(16) {
            if count(&open) <= few {
                break;
            }
            for &witness in witnesses {
                let bit = witness as usize + offset;
                let (piece, shift) = (&self.maps[bit / 8..][..8 * WORDS + 1], bit % 8);
                let (low, high) = (piece.as_chunks::<8>().0, piece[1..].as_chunks::<8>().0);
                for word in 0..WORDS {
                    open[word] &= !(u64::from_le_bytes(low[word]) >> shift
                        | u64::from_le_bytes(high[word]) << (8 - shift));
                }
            }
        }
        open
    }
}

#[inline(always)]
fn is_empty(heaps: &Heaps) -> bool {
    heaps.iter().fold(0, |any, word| any | word) == 0
}

#[inline(always)]
fn count(heaps: &Heaps) -> u32 {
    heaps.iter().map(|word| word.count_ones()).sum()
}

fn first_lanes(count: usize) -> Heaps {
    std::array::from_fn(|word| ((1u128 << count.saturating_sub(64 * word).min(64)) - 1) as u64)
}

/// How far back the larger heap of an option with this value is. `heap` is too large to be taken whole.
fn search(
    moves: &Moves,
    values: &[u16],
    heap: usize,
    value: u16,
    simd: Simd,
    budget: &Budget,
) -> Result<Option<usize>> {
    if let Some(&take) = moves.takes.iter().find(|&take| values[heap - take] == value) {
        return Ok(Some(take));
    }
    for &take in &moves.splits {
        let rest = heap - take;
        if let Some(place) = scan::find(scan::pairs(values, rest, moves.lefts(rest)), value, simd) {
            if place > 1 << 14 {
                budget.poll()?;
            }
            return Ok(Some(take + 1 + place));
        }
        budget.poll()?;
    }
    Ok(None)
}
