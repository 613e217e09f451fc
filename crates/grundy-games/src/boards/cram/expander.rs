//! Cram on boards of up to 64 cells, with several options at once in vector lanes.
//!
//! It gives the same parts as the hooks of [`Dominoes`].

use std::cell::RefCell;

use grundy_core::{Bits, Normalisation, Options, Result, Simd, SimdExpander};

use super::dominoes::Dominoes;
use super::effort::{EachLane, effort, log_effort};
use super::frame::Frame;
use crate::boards::lanes::{Lanes, MAX_LANES, WithLanes, with_lanes};

/// A board of 64 cells has at most 112 options, and two vectors may reach past the last.
const ROOM: usize = 112 + 2 * MAX_LANES;

/// The index of each option.
static INDICES: [u64; ROOM] = {
    let (mut indices, mut index) = ([0; ROOM], 0);
    while index < ROOM {
        indices[index] = index as u64;
        index += 1;
    }
    indices
};

pub struct Vectorised {
    rules: Dominoes<u64>,
    /// Multiplying by this and dropping 16 bits divides a number up to 64 by the number of columns.
    reciprocal: u64,
}

impl Vectorised {
    pub fn new(rows: u32, columns: u32) -> Self {
        Self { rules: Dominoes(Frame::new(rows, columns)), reciprocal: (1u64 << 16).div_ceil(columns.into()) }
    }

    /// The first bit of the top row that `cells` reach.
    #[inline(always)]
    fn top<L: Lanes>(&self, cells: L) -> L {
        cells.lowest().times(L::from(self.reciprocal)).lowered(16).times(L::from(self.rules.0.columns.into()))
    }

    /// The least of the four reflections in the top left corner, and a mask of the half-turn symmetric lanes.
    #[inline(always)]
    fn least_image<L: Lanes>(&self, cells: L) -> (L, L) {
        let frame = &self.rules.0;
        let turned = cells.reversed().lowered(64 - frame.rows * frame.columns);
        let (top, bottom) = (self.top(cells), self.top(turned));
        let (left, right) = (frame.shadow(cells).lowest(), frame.shadow(turned).lowest());
        let (own, half_turn) = (cells.lowered_each(top.plus(left)), turned.lowered_each(bottom.plus(right)));
        let flips = frame
            .flipped(cells)
            .lowered_each(bottom.plus(left))
            .least(frame.flipped(turned).lowered_each(top.plus(right)));
        (own.least(half_turn).least(flips), own.equal(half_turn))
    }

    /// The region of the lowest cell in each lane. Each step waits for the last, so two vectors are flooded at once.
    #[inline(always)]
    fn first_regions<L: Lanes>(&self, boards: [L; 2]) -> [L; 2] {
        let frame = &self.rules.0;
        let across = [frame.dominoes(boards[0])[0], frame.dominoes(boards[1])[0]];
        let mut regions = [boards[0] & L::from(0).minus(boards[0]), boards[1] & L::from(0).minus(boards[1])];
        loop {
            let before = regions;
            for i in [0, 1, 0, 1] {
                // A carry runs along a row, as far as its dominoes go.
                let along = regions[i] | (regions[i] & across[i]).plus(across[i]) ^ across[i];
                regions[i] = along
                    | along.lowered(1) & across[i]
                    | (along.raised(frame.columns) | along.lowered(frame.columns)) & boards[i];
            }
            if (regions[0] ^ before[0] | regions[1] ^ before[1]).is_zero() {
                return regions;
            }
        }
    }

    /// Moves one region of each board to `regions`, and drops the boards that have no other.
    #[inline(always)]
    fn take_regions<L: Lanes>(&self, rests: &mut Boards, regions: &mut Boards) {
        let len = std::mem::take(&mut rests.len);
        regions.len = 0;
        L::from(0).store(&mut rests.cells[len..]);
        L::from(0).store(&mut rests.cells[len + L::LANES..]);
        for at in (0..len).step_by(2 * L::LANES) {
            let boards = [L::load(&rests.cells[at..]), L::load(&rests.cells[at + L::LANES..])];
            let owners = [L::load(&rests.owners[at..]), L::load(&rests.owners[at + L::LANES..])];
            let firsts = self.first_regions(boards);
            for i in 0..2 {
                regions.push(firsts[i], owners[i]);
                rests.push(boards[i] ^ firsts[i], owners[i]);
            }
        }
    }

    /// Replaces each region by its canonical image. With `reduce`, drops those that the mirror strategy loses.
    #[inline(always)]
    fn normalise<L: Lanes>(&self, regions: &mut Boards, reduce: bool) {
        let (frame, mut symmetric) = (&self.rules.0, 0u128);
        for at in (0..regions.len).step_by(L::LANES) {
            let region = L::load(&regions.cells[at..]);
            let (mut least, turns) = self.least_image(region);
            if frame.is_square() {
                least = least.least(self.least_image(frame.transposed(region)).0);
            }
            least.store(&mut regions.cells[at..]);
            // An odd region that a half turn keeps has its centre.
            symmetric |=
                u128::from((turns & (region.count() & L::from(1)).equal(L::from(0))).lanes_set()) << at;
        }
        symmetric &= u128::below(if reduce { regions.len as u32 } else { 0 });
        while symmetric != 0 {
            let at = symmetric.highest() as usize;
            symmetric ^= 1 << at;
            if self.rules.has_hollow_centre(regions.cells[at]) {
                regions.len -= 1;
                (regions.cells[at], regions.owners[at]) =
                    (regions.cells[regions.len], regions.owners[regions.len]);
            }
        }
    }
}

impl SimdExpander for Vectorised {
    fn expand(&self, key: u64, hooks: Normalisation, simd: Simd, out: &mut Options<u64>) -> Result<()> {
        let reduce = hooks == Normalisation::All;
        BUFFERS.with_borrow_mut(|buffers| {
            with_lanes(simd, Expand { expander: self, cells: key, reduce, buffers, out })
        })
    }

    fn efforts(&self, keys: &[u64], simd: Simd, efforts: &mut [f32]) {
        with_lanes(simd, Efforts { expander: self, keys, efforts });
    }
}

struct Expand<'a> {
    expander: &'a Vectorised,
    cells: u64,
    reduce: bool,
    buffers: &'a mut Buffers,
    out: &'a mut Options<u64>,
}

type Buffers = (Boards, Boards, [u32; ROOM]);

thread_local! {
    static BUFFERS: RefCell<Buffers> = const { RefCell::new((Boards::EMPTY, Boards::EMPTY, [0; ROOM])) };
}

/// At most one board for each option, with the index of that option.
#[repr(align(64))]
struct Boards {
    cells: [u64; ROOM],
    owners: [u64; ROOM],
    len: usize,
}

impl Boards {
    const EMPTY: Self = Self { cells: [0; ROOM], owners: [0; ROOM], len: 0 };

    /// Adds the boards that are not empty, with no branch.
    #[inline(always)]
    fn push<L: Lanes>(&mut self, cells: L, owners: L) {
        let kept = (!cells.equal(L::from(0))).lanes_set();
        cells.gathered(kept).store(&mut self.cells[self.len..]);
        owners.gathered(kept).store(&mut self.owners[self.len..]);
        self.len += kept.count_ones() as usize;
    }
}

/// Copies numbers that are small, eight at a time so that the compiler uses vectors.
#[inline(always)]
fn narrowed<'a>(numbers: &[u64; ROOM], len: usize, room: &'a mut [u32; ROOM]) -> &'a [u32] {
    for (to, from) in
        room.as_chunks_mut::<8>().0.iter_mut().zip(numbers.as_chunks::<8>().0).take(len.div_ceil(8))
    {
        *to = std::array::from_fn(|i| from[i] as u32);
    }
    &room[..len]
}

impl WithLanes for Expand<'_> {
    type Output = Result<()>;

    #[inline(always)]
    fn with<L: Lanes>(self) -> Result<()> {
        let Expand { expander, cells, reduce, buffers: (rests, regions, room), out } = self;
        let frame = &expander.rules.0;
        let ([across, down], mut options) = (frame.dominoes(cells), 0);
        for (mut firsts, step) in [(across, 1), (down, frame.columns)] {
            while firsts != 0 {
                let first = firsts & firsts.wrapping_neg();
                firsts ^= first;
                rests.cells[options % ROOM] = cells ^ first ^ first << step;
                options += 1;
            }
        }
        rests.len = 0;
        L::from(0).store(&mut rests.cells[options..]);
        let (nimbers, reducing) = (&mut regions.cells, L::from(if reduce { !0 } else { 0 }));
        for at in (0..options).step_by(L::LANES) {
            let board = frame.pruned(L::load(&rests.cells[at..]));
            // Two leaves that touch are a region with a single move.
            let leaves = frame.leaves(board);
            let singles = leaves & frame.beside(leaves) & reducing;
            (singles.count().lowered(1) & L::from(1)).store(&mut nimbers[at..]);
            rests.push(board ^ singles, L::load(&INDICES[at..]));
        }
        out.extend(narrowed(nimbers, options, room), &[], &[])?;
        while rests.len > 0 {
            expander.take_regions::<L>(rests, regions);
            expander.normalise::<L>(regions, reduce);
            out.extend(&[], &regions.cells[..regions.len], narrowed(&regions.owners, regions.len, room))?;
        }
        Ok(())
    }
}

struct Efforts<'a> {
    expander: &'a Vectorised,
    keys: &'a [u64],
    efforts: &'a mut [f32],
}

impl WithLanes for Efforts<'_> {
    type Output = ();

    #[inline(always)]
    fn with<L: Lanes>(self) {
        for (keys, efforts) in self.keys.chunks(L::LANES).zip(self.efforts.chunks_mut(L::LANES)) {
            let mut lanes: [u64; MAX_LANES] =
                std::array::from_fn(|lane| keys.get(lane).copied().unwrap_or(0));
            log_effort(&self.expander.rules.0, L::load(&lanes), EachLane).store(&mut lanes);
            efforts.iter_mut().zip(lanes).for_each(|(slot, log)| *slot = effort(log));
        }
    }
}

#[cfg(test)]
mod tests {
    use grundy_core::{AnyGameGraph, Budget, DynRuleset, Limits, WithStart};

    use super::*;

    #[test]
    fn every_level_gives_the_parts_and_efforts_of_the_plain_hooks_in_every_frame() {
        let (mut rng, budget) = (fastrand::Rng::with_seed(1), Budget::new(Limits::with_memory(1 << 24)));
        let sorted = |options: &Options<u64>| {
            let mut options = options.gathered().unwrap().0;
            options.iter_mut().for_each(|(_, parts)| parts.sort_unstable());
            options
        };
        for (rows, columns) in (1..=8).flat_map(|rows| (rows..=64 / rows).map(move |columns| (rows, columns)))
        {
            let expander = Vectorised::new(rows, columns);
            for (round, hooks) in
                (0..60).zip([Normalisation::All, Normalisation::KeepTree].into_iter().cycle())
            {
                let holes = (0..1 + round % 5)
                    .fold(u64::from(round > 1).wrapping_neg(), |holes, _| holes & rng.u64(..));
                let holes =
                    holes | if round % 3 == 0 { holes.reverse_bits() >> (64 - rows * columns) } else { 0 };
                let cells = u64::below(rows * columns) & !holes;
                let rules = WithStart::new(Dominoes(Frame::new(rows, columns)), cells);
                let Ok(AnyGameGraph::Narrow(plain)) = rules.tree(hooks, Simd::PORTABLE, &budget) else {
                    panic!("wide keys")
                };
                let mut expected = Options::new(&budget);
                plain.expand(cells, &mut expected).unwrap();
                for simd in Simd::all() {
                    let mut found = Options::new(&budget);
                    expander.expand(cells, hooks, simd, &mut found).unwrap();
                    assert_eq!(sorted(&found), sorted(&expected), "{rows} x {columns}, {cells:#x}, {simd:?}");
                    let [mut ours, mut theirs] = [0; 2].map(|_| vec![0.0; found.keys().len()]);
                    expander.efforts(found.keys(), simd, &mut ours);
                    plain.efforts(found.keys(), &mut theirs);
                    assert_eq!(ours, theirs);
                }
            }
        }
    }
}
