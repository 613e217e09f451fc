//! Cram on boards of up to 128 cells, with several options at once in vector lanes.
//!
//! It gives the same parts as the hooks of [`WithLoops`](super::loops::WithLoops) or, without `LOOPS`, as those of
//! [`Dominoes`](super::dominoes::Dominoes).

use grundy_core::{Bits, Enough, Key, Normalisation, Options, Plane, Result, Simd, SimdExpander};

use super::effort::{EachLane, Weights, effort, log_effort};
use super::frame::Frame;
use super::loops::{LEAST_MIRRORED, Looped, Packing};
use crate::boards::lanes::{Boards, InLanes, Lanes, MAX_LANES, WithLanes, with_lanes};

/// The search looks at the options after each batch. It is the same at every level, so that node counts are too.
const BATCH: usize = MAX_LANES;

/// The regions that are gathered before they are passed on.
const ROOM: usize = 2 * BATCH;

const INDICES: [u64; BATCH] = [0, 1, 2, 3, 4, 5, 6, 7];

pub struct Vectorised<B, const LOOPS: bool> {
    frame: Frame<B>,
    packing: Packing,
    weights: Weights,
    /// Multiplying by this and dropping 16 bits divides a number up to 128 by the number of columns.
    reciprocal: u64,
}

/// Boards, as their low words and their high words.
struct Words<const N: usize>([[u64; N]; 2]);

impl<const N: usize> Words<N> {
    const EMPTY: Self = Self([[0; N]; 2]);

    #[inline(always)]
    fn get(&self, at: usize) -> u128 {
        u128::from(self.0[1][at]) << 64 | u128::from(self.0[0][at])
    }

    #[inline(always)]
    fn set(&mut self, at: usize, board: u128) {
        (self.0[0][at], self.0[1][at]) = (board as u64, (board >> 64) as u64);
    }

    #[inline(always)]
    fn load<L: Lanes, P: Boards<L>>(&self, at: usize) -> P {
        P::from_words([L::load(&self.0[0][at..]), L::load(&self.0[1][at..])])
    }

    /// Stores the lanes of this set, and then any words.
    #[inline(always)]
    fn store<B: Bits, L: Lanes>(&mut self, at: usize, boards: impl Boards<L>, lanes: Option<u32>) {
        for (words, own) in self.0.iter_mut().zip(boards.words()).take(B::WIDTH as usize / 64) {
            if let Some(lanes) = lanes { own.gathered(lanes) } else { own }.store(&mut words[at..]);
        }
    }
}

/// Regions, each with the index of its option.
#[repr(align(64))]
struct Regions {
    cells: Words<ROOM>,
    loops: Words<ROOM>,
    owners: [u64; ROOM],
    len: usize,
}

impl<B: InLanes, const LOOPS: bool> Vectorised<B, LOOPS> {
    pub fn new(rows: u32, columns: u32, weights: Weights) -> Self {
        Self {
            frame: Frame::new(rows, columns),
            packing: Packing { size: rows * columns },
            weights,
            reciprocal: (1u64 << 16).div_ceil(columns.into()),
        }
    }

    #[inline(always)]
    fn unpack<L: Lanes>(&self, key: impl Key) -> Looped<u128> {
        if LOOPS { self.packing.unpack::<L>(key.into()) } else { Looped { cells: key.into(), loops: 0 } }
    }

    /// Boards without their useless cells. With `reduce`, the least regions are gone too, and it gives their nimbers.
    #[inline(always)]
    fn simplified<L: Lanes>(&self, board: Looped<B::In<L>>, reduce: bool) -> (Looped<B::In<L>>, L) {
        let frame = &self.frame;
        let board = if LOOPS { board.simplified(frame) } else { board.within(frame.pruned(board.cells)) };
        if !reduce {
            return (board, L::from(0));
        }
        let leaves = frame.leaves(board.cells);
        let (singles, pairs) = (board.cells & !frame.beside(board.cells), leaves & frame.beside(leaves));
        let nimbers = match LOOPS {
            true => singles.size() & L::from(1) | pairs.size() & L::from(2),
            false => pairs.size().lowered(1) & L::from(1),
        };
        (board.within(!(singles | pairs)), nimbers)
    }

    /// The region of the lowest cell in each lane. Each step waits for the last, so several vectors are flooded at once.
    #[inline(always)]
    fn first_regions<L: Lanes, const N: usize>(&self, boards: [B::In<L>; N]) -> [B::In<L>; N] {
        let (frame, mut across, mut regions) = (&self.frame, boards, boards);
        for i in 0..N {
            (across[i], regions[i]) = (frame.dominoes(boards[i])[0], boards[i].only_first());
        }
        loop {
            let mut grown = L::from(0);
            for step in 0..3 {
                for i in 0..N {
                    // A carry runs along a row, as far as its dominoes go.
                    let along = regions[i] | (regions[i] & across[i]).added_to(across[i]) ^ across[i];
                    let beside = (along.raised(frame.columns) | along.lowered(frame.columns)) & boards[i];
                    let next = along | along.lowered(1) & across[i] | beside;
                    if step == 2 {
                        grown = grown | (next ^ regions[i]).folded();
                    }
                    regions[i] = next;
                }
            }
            if grown.is_zero() {
                return regions;
            }
        }
    }

    /// The first bit of the top row that `cells` reach.
    #[inline(always)]
    fn top<L: Lanes>(&self, cells: B::In<L>) -> L {
        cells.first().times(L::from(self.reciprocal)).lowered(16).times(L::from(self.frame.columns.into()))
    }

    #[inline(always)]
    fn lesser<L: Lanes>(own: Looped<B::In<L>>, other: Looped<B::In<L>>) -> Looped<B::In<L>> {
        let is_less =
            own.cells.is_less(other.cells) | own.cells.is_equal(other.cells) & own.loops.is_less(other.loops);
        Looped {
            cells: own.cells.or_else(is_less, other.cells),
            loops: own.loops.or_else(is_less, other.loops),
        }
    }

    #[inline(always)]
    fn lowered<L: Lanes>(cells: B::In<L>, loops: B::In<L>, by: L) -> Looped<B::In<L>> {
        Looped {
            cells: cells.lowered_by(by),
            loops: if LOOPS { loops.lowered_by(by) } else { From::from(B::EMPTY) },
        }
    }

    /// The least of the four reflections in the top left corner, and a mask of the half-turn symmetric lanes.
    #[inline(always)]
    fn least_image<L: Lanes>(&self, cells: B::In<L>, loops: B::In<L>) -> (Looped<B::In<L>>, L) {
        let (frame, spare) = (&self.frame, B::WIDTH - self.packing.size);
        let (turned, turned_loops) = (cells.reverse().lowered(spare), loops.reverse().lowered(spare));
        let (top, bottom) = (self.top::<L>(cells), self.top::<L>(turned));
        let (left, right) = (frame.shadow(cells).first(), frame.shadow(turned).first());
        let own = Self::lowered(cells, loops, top.plus(left));
        let half_turn = Self::lowered(turned, turned_loops, bottom.plus(right));
        let [cells, loops, turned, turned_loops] = frame.all_flipped([cells, loops, turned, turned_loops]);
        let flips = Self::lesser::<L>(
            Self::lowered(cells, loops, bottom.plus(left)),
            Self::lowered(turned, turned_loops, top.plus(right)),
        );
        let is_symmetric = own.cells.is_equal(half_turn.cells) & own.loops.is_equal(half_turn.loops);
        (Self::lesser::<L>(Self::lesser::<L>(own, half_turn), flips), is_symmetric)
    }

    /// Replaces each region by its canonical image. With `reduce`, drops those that the mirror strategy loses.
    #[inline(always)]
    fn normalise<L: Lanes>(&self, regions: &mut Regions, reduce: bool) {
        let (frame, mut symmetric) = (&self.frame, 0u64);
        for at in (0..regions.len).step_by(L::LANES) {
            let (cells, loops) = (regions.cells.load::<L, B::In<L>>(at), regions.loops.load::<L, _>(at));
            let (mut least, turns) = self.least_image::<L>(cells, loops);
            if frame.is_square() {
                least = Self::lesser::<L>(
                    least,
                    self.least_image::<L>(frame.transposed(cells), frame.transposed(loops)).0,
                );
            }
            regions.cells.store::<B, L>(at, least.cells, None);
            regions.loops.store::<B, L>(at, least.loops, None);
            // An odd region that a half turn keeps has its centre.
            let (size, least_size) = (cells.size(), L::from(if LOOPS { LEAST_MIRRORED.into() } else { 0 }));
            let may_be_hollow = (size & L::from(1)).equal(L::from(0)) & !size.less(least_size);
            symmetric |= u64::from((turns & may_be_hollow).lanes_set()) << at;
        }
        symmetric &= u64::below(if reduce { regions.len as u32 } else { 0 });
        while symmetric != 0 {
            let at = symmetric.highest() as usize;
            symmetric ^= 1 << at;
            if frame.has_hollow_centre(B::from_bits(regions.cells.get(at))) {
                regions.len -= 1;
                regions.cells.set(at, regions.cells.get(regions.len));
                regions.loops.set(at, regions.loops.get(regions.len));
                regions.owners[at] = regions.owners[regions.len];
            }
        }
    }

    /// Adds so many options, each of which fills the cells of one move. `N` vectors are worked on at once.
    #[inline(always)]
    fn add<K: Key, L: Lanes, const N: usize>(
        &self,
        board: Looped<B>,
        (moves, count): (&Words<BATCH>, usize),
        (regions, reduce): (&mut Regions, bool),
        out: &mut Options<K>,
    ) -> Result<()> {
        let (first, mut nimbers) = (out.nimbers().len() as u64, [0; BATCH]);
        let board = Looped::<B::In<L>> { cells: From::from(board.cells), loops: From::from(board.loops) };
        for start in (0..count).step_by(N * L::LANES) {
            let (mut rests, mut loops) = ([board.cells; N], [board.loops; N]);
            for i in 0..N {
                let at = start + i * L::LANES;
                let (option, nimber) =
                    self.simplified::<L>(board.within(!moves.load::<L, B::In<L>>(at)), reduce);
                (rests[i], loops[i]) = (option.cells, option.loops);
                nimber.store(&mut nimbers[at..]);
            }
            loop {
                let (firsts, mut left) = (self.first_regions::<L, N>(rests), L::from(0));
                for i in 0..N {
                    let (at, kept) = (regions.len, (!firsts[i].folded().equal(L::from(0))).lanes_set());
                    regions.cells.store::<B, L>(at, firsts[i], Some(kept));
                    regions.loops.store::<B, L>(at, firsts[i] & loops[i], Some(kept));
                    let owners = L::load(&INDICES[start + i * L::LANES..]).plus(L::from(first));
                    owners.gathered(kept).store(&mut regions.owners[at..]);
                    regions.len += kept.count_ones() as usize;
                    rests[i] = rests[i] ^ firsts[i];
                    left = left | rests[i].folded();
                }
                let is_last = left.is_zero() && start + N * L::LANES >= count;
                if is_last || regions.len + N * L::LANES > ROOM {
                    self.normalise::<L>(regions, reduce);
                    let keys = self.packed::<K, L>(regions);
                    let (owners, parts) = (narrowed(&regions.owners), std::mem::take(&mut regions.len));
                    out.extend_from_arrays(
                        (&narrowed(&nimbers), if is_last { count } else { 0 }),
                        (&keys, &owners, parts),
                    )?;
                }
                if left.is_zero() {
                    break;
                }
            }
        }
        Ok(())
    }

    #[inline(always)]
    fn packed<K: Key, L: Lanes>(&self, regions: &Regions) -> [K; ROOM] {
        let (mut keys, size) = ([K::default(); ROOM], self.packing.size);
        if B::WIDTH == 64 {
            let mut words = Words::<ROOM>::EMPTY;
            for at in (0..ROOM).step_by(L::LANES) {
                let (cells, loops) = (regions.cells.load::<L, L>(at), regions.loops.load::<L, L>(at));
                (cells | loops.raised(size)).store(&mut words.0[0][at..]);
                loops.lowered(64 - size).store(&mut words.0[1][at..]);
            }
            for (at, key) in keys.iter_mut().enumerate() {
                *key = K::from_bits(words.get(at));
            }
            return keys;
        }
        for (at, key) in keys.iter_mut().enumerate().take(regions.len) {
            let (cells, loops) = (regions.cells.get(at), regions.loops.get(at));
            *key = K::from_bits(if LOOPS { self.packing.pack::<L>(Looped { cells, loops }) } else { cells });
        }
        keys
    }
}

#[inline(always)]
fn narrowed<const N: usize>(numbers: &[u64; N]) -> [u32; N] {
    let mut narrow = [0; N];
    narrow.iter_mut().zip(numbers).for_each(|(to, &from)| *to = from as u32);
    narrow
}

impl<K: Key, B: InLanes, const LOOPS: bool> SimdExpander<K> for Vectorised<B, LOOPS> {
    fn expand(
        &self,
        key: K,
        hooks: Normalisation,
        simd: Simd,
        out: &mut Options<K>,
        is_enough: Enough<K>,
    ) -> Result<bool> {
        with_lanes(simd, Expand { expander: self, key, reduce: hooks == Normalisation::All, out, is_enough })
    }

    /// Each option must have room for its loops.
    fn takes(&self, key: K) -> bool {
        !LOOPS
            || B::WIDTH == 64
            || (key.into() & u128::below(self.packing.size)).count() <= self.packing.room() + 2
    }

    fn efforts(&self, keys: &[K], simd: Simd, efforts: &mut [f32]) {
        with_lanes(simd, Efforts { expander: self, keys, efforts });
    }
}

struct Expand<'a, 'b, K, B, const LOOPS: bool> {
    expander: &'a Vectorised<B, LOOPS>,
    key: K,
    reduce: bool,
    out: &'a mut Options<K>,
    is_enough: Enough<'b, K>,
}

impl<K: Key, B: InLanes, const LOOPS: bool> WithLanes for Expand<'_, '_, K, B, LOOPS> {
    type Output = Result<bool>;

    #[inline(always)]
    fn with<L: Lanes>(self) -> Result<bool> {
        let Expand { expander, key, reduce, out, is_enough } = self;
        let Looped { cells, loops } = expander.unpack::<L>(key);
        let (board, frame) =
            (Looped { cells: B::from_bits(cells), loops: B::from_bits(loops) }, &expander.frame);
        let [across, down] = frame.dominoes(board.cells);
        // The first and the last cells of the moves, in three runs.
        let mut runs =
            [[across, across.raised(1)], [down, down.raised(frame.columns)], [board.loops; 2]].into_iter();
        let (mut left, mut run) =
            ((across.count() + down.count() + board.loops.count()) as usize, [B::EMPTY; 2]);
        let mut regions = Regions { cells: Words::EMPTY, loops: Words::EMPTY, owners: [0; ROOM], len: 0 };
        loop {
            // A spare lane fills every cell, so it has no part.
            let (mut moves, count) = (Words([[!0; BATCH]; 2]), left.min(BATCH));
            for at in 0..count {
                while run[0].is_empty() {
                    run = runs.next().expect("a move");
                }
                let rest = [run[0].without_lowest(), run[1].without_lowest()];
                moves.set(at, (run[0] ^ rest[0] | run[1] ^ rest[1]).into());
                run = rest;
            }
            match L::LANES {
                4 => expander.add::<K, L, 2>(board, (&moves, count), (&mut regions, reduce), out)?,
                _ => expander.add::<K, L, 1>(board, (&moves, count), (&mut regions, reduce), out)?,
            }
            left -= count;
            if is_enough(out)? || left == 0 {
                return Ok(left == 0);
            }
        }
    }
}

struct Efforts<'a, K, B, const LOOPS: bool> {
    expander: &'a Vectorised<B, LOOPS>,
    keys: &'a [K],
    efforts: &'a mut [f32],
}

impl<K: Key, B: InLanes, const LOOPS: bool> WithLanes for Efforts<'_, K, B, LOOPS> {
    type Output = ();

    #[inline(always)]
    fn with<L: Lanes>(self) {
        let (Vectorised { frame, weights, packing, .. }, mut logs) = (self.expander, [0; MAX_LANES]);
        for (keys, efforts) in self.keys.chunks(L::LANES).zip(self.efforts.chunks_mut(L::LANES)) {
            let (mut cells, mut loops) = (Words::<MAX_LANES>::EMPTY, Words::<MAX_LANES>::EMPTY);
            for (at, &key) in keys.iter().enumerate() {
                let board = self.expander.unpack::<L>(key);
                cells.set(at, board.cells);
                loops.set(at, board.loops);
            }
            let board = Looped::<B::In<L>> { cells: cells.load::<L, _>(0), loops: loops.load::<L, _>(0) };
            let board = if LOOPS && packing.size <= 64 { board } else { board.simplified(frame) };
            log_effort::<B, _, L>(frame, board, weights, EachLane).store(&mut logs);
            efforts.iter_mut().zip(logs).for_each(|(slot, log)| *slot = effort(log));
        }
    }
}

#[cfg(test)]
mod tests {
    use std::ops::ControlFlow::Continue;

    use grundy_core::{Budget, Limits, Ruleset};

    use super::super::dominoes::Dominoes;
    use super::super::effort::WEIGHTS;
    use super::super::loops::WithLoops;
    use super::*;

    /// The option that a position is, with its parts in order.
    fn parts<R: Ruleset<Pos: Key>>(rules: &R, position: R::Pos, hooks: Normalisation) -> (u32, Vec<R::Pos>) {
        let (mut nimber, mut parts) = (0, Vec::new());
        rules.split(position, &mut |part| match hooks {
            Normalisation::All => {
                nimber ^= rules.reduce(part, &mut |simpler| parts.push(rules.canonical(simpler)))
            }
            _ => parts.push(rules.canonical(part)),
        });
        parts.sort_unstable();
        (nimber, parts)
    }

    /// Plays at random from a board, and gives the number of parts that it has compared.
    fn compare<R: Ruleset<Pos: Key>>(
        rules: &R,
        expander: &dyn SimdExpander<R::Pos>,
        cells: u128,
        rng: &mut fastrand::Rng,
    ) -> usize {
        let budget = Budget::new(Limits::with_memory(1 << 24));
        let hooks = if rng.bool() { Normalisation::All } else { Normalisation::KeepTree };
        let (mut keys, mut compared) = (parts(rules, Key::from_bits(cells), hooks).1, 0);
        while let Some(&key) = rng.choice(&keys) {
            assert_eq!(parts(rules, key, hooks), (0, vec![key]), "a part is its own normal form");
            let mut expected = Vec::new();
            let _ = rules.moves(&key, &mut |option| {
                expected.push(parts(rules, option[0], hooks));
                Continue(())
            });
            keys = expected.iter().flat_map(|option| option.1.clone()).collect();
            for simd in Simd::all().into_iter().filter(|_| expander.takes(key)) {
                let (mut found, most) = (Options::new(&budget), rng.usize(1..2 * expected.len()));
                let is_whole = expander
                    .expand(key, hooks, simd, &mut found, &mut |so_far| Ok(so_far.nimbers().len() >= most));
                let mut options = found.gathered().unwrap().0;
                options.iter_mut().for_each(|(_, parts)| parts.sort_unstable());
                assert_eq!(
                    options,
                    expected[..expected.len().min(most.next_multiple_of(BATCH))],
                    "{key:x?}, {simd:?}"
                );
                assert_eq!(is_whole, Ok(options.len() == expected.len()));
                let mut efforts = vec![0.0; found.keys().len()];
                expander.efforts(found.keys(), simd, &mut efforts);
                assert!(
                    efforts.into_iter().eq(found.keys().iter().map(|key| rules.effort(key))),
                    "{key:x?}, {simd:?}"
                );
                compared += found.keys().len();
            }
        }
        compared
    }

    #[test]
    fn every_level_gives_the_parts_and_efforts_of_the_plain_hooks_in_every_frame() {
        let (mut rng, mut compared) = (fastrand::Rng::with_seed(1), 0);
        for (rows, columns) in
            (1..=11).flat_map(|rows| (rows..=128 / rows).map(move |columns| (rows, columns)))
        {
            let (size, rng) = (rows * columns, &mut rng);
            for round in 0..if rows > 2 && size <= 80 { 6 } else { 2 } {
                let holes = (0..2 + round % 3)
                    .fold(u128::from(round > 0).wrapping_neg(), |holes, _| holes & rng.u128(..));
                let holes = holes | if round % 2 == 1 { holes.reverse_bits() >> (128 - size) } else { 0 };
                let (cells, loops) = (u128::below(size) & !holes, WithLoops::new(rows, columns, WEIGHTS));
                compared += if size <= 64 {
                    let plain = Dominoes::<u64>::new(rows, columns, WEIGHTS);
                    compare(&plain, &Vectorised::<u64, false>::new(rows, columns, WEIGHTS), cells, rng)
                        + compare(&loops, &Vectorised::<u64, true>::new(rows, columns, WEIGHTS), cells, rng)
                } else {
                    compare(&loops.plain, &Vectorised::<u128, false>::new(rows, columns, WEIGHTS), cells, rng)
                        + compare(&loops, &Vectorised::<u128, true>::new(rows, columns, WEIGHTS), cells, rng)
                };
            }
        }
        assert!(compared > 100_000, "{compared}");
    }
}
