//! Cram on boards of up to 64 cells, with several options at once in vector lanes.
//!
//! It gives the same parts as the hooks of [`Dominoes`].

use grundy_core::{Bits, Hooks, Kernel, Options, Result, Simd};

use super::dominoes::Dominoes;
use super::effort::{EachLane, effort, log_effort};
use super::frame::Frame;
use crate::boards::lanes::{Lanes, WithLanes, with_lanes};

/// A board of 64 cells has at most 112 options, and a vector may reach 8 past the last.
const ROOM: usize = 128;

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

    /// Moves one region of each board to `regions`, and drops the boards that have no other.
    #[inline(always)]
    fn take_regions<L: Lanes>(&self, rests: &mut Boards, regions: &mut Boards) {
        let (frame, len) = (&self.rules.0, std::mem::take(&mut rests.len));
        // Each step of a flood waits for the last, so two vectors are flooded at once.
        for at in (0..len).step_by(2 * L::LANES) {
            let (rest, other_rest) = (L::load(&rests.cells[at..]), L::load(&rests.cells[at + L::LANES..]));
            let (mut region, mut other) =
                (rest & L::from(0).minus(rest), other_rest & L::from(0).minus(other_rest));
            loop {
                let (before, other_before) = (region, other);
                for _ in 0..2 {
                    region = (region | frame.beside(region)) & rest;
                    other = (other | frame.beside(other)) & other_rest;
                }
                if ((region ^ before) | (other ^ other_before)).is_zero() {
                    break;
                }
            }
            region.store(&mut regions.cells[at..]);
            other.store(&mut regions.cells[at + L::LANES..]);
        }
        for at in 0..len {
            let (left, owner) = (rests.cells[at] ^ regions.cells[at], rests.owners[at]);
            regions.owners[at] = owner;
            rests.push_if(left != 0, left, owner);
        }
        regions.len = len;
    }

    /// Replaces each region by its canonical image, or by a nimber if it reduces to one.
    #[inline(always)]
    fn normalise<L: Lanes>(&self, regions: &mut Boards, reduce: bool, nimbers: &mut [u32; ROOM]) {
        let (frame, len, mut symmetric) = (&self.rules.0, std::mem::take(&mut regions.len), 0u128);
        for at in (0..len).step_by(L::LANES) {
            let region = L::load(&regions.cells[at..]);
            let (mut least, turns) = self.least_image(region);
            if frame.is_square() {
                least = least.least(self.least_image(frame.transposed(region)).0);
            }
            least.store(&mut regions.cells[at..]);
            symmetric |= u128::from((turns & !region.count().equal(L::from(2))).lanes_set()) << at;
        }
        for at in (symmetric & u128::below(if reduce { len as u32 } else { 0 })).members() {
            let region = &mut regions.cells[at as usize];
            if *region != 0 && self.rules.has_hollow_centre(*region) {
                *region = 0;
            }
        }
        for at in 0..len {
            let (region, owner) = (regions.cells[at], regions.owners[at]);
            let single_move = reduce & (region.count_ones() == 2);
            nimbers[owner as usize % ROOM] ^= u32::from(single_move);
            regions.push_if((region != 0) & !single_move, region, owner);
        }
    }
}

impl Kernel for Vectorised {
    fn expand(&self, key: u64, hooks: Hooks, simd: Simd, out: &mut Options<u64>) -> Result<()> {
        with_lanes(simd, Expand { kernel: self, cells: key, reduce: hooks == Hooks::All, out })
    }

    fn efforts(&self, keys: &[u64], simd: Simd, efforts: &mut [f32]) {
        with_lanes(simd, Efforts { kernel: self, keys, efforts });
    }
}

struct Expand<'a> {
    kernel: &'a Vectorised,
    cells: u64,
    reduce: bool,
    out: &'a mut Options<u64>,
}

/// At most one board for each option, with the index of that option.
struct Boards {
    cells: [u64; ROOM],
    owners: [u32; ROOM],
    len: usize,
}

impl Boards {
    const EMPTY: Self = Self { cells: [0; ROOM], owners: [0; ROOM], len: 0 };

    /// Adds a board if `keep` is set, with no branch.
    #[inline(always)]
    fn push_if(&mut self, keep: bool, cells: u64, owner: u32) {
        (self.cells[self.len % ROOM], self.owners[self.len % ROOM]) = (cells, owner);
        self.len += usize::from(keep);
    }
}

impl WithLanes for Expand<'_> {
    type Output = Result<()>;

    #[inline(always)]
    fn with<L: Lanes>(self) -> Result<()> {
        let Expand { kernel, cells, reduce, out } = self;
        let frame = &kernel.rules.0;
        let (mut rests, mut regions, mut nimbers) = (Boards::EMPTY, Boards::EMPTY, [0; ROOM]);
        let [across, down] = frame.dominoes(cells);
        for (mut firsts, step) in [(across, 1), (down, frame.columns)] {
            while firsts != 0 {
                let first = firsts & firsts.wrapping_neg();
                firsts ^= first;
                rests.push_if(true, cells ^ first ^ first << step, rests.len as u32);
            }
        }
        let options = rests.len;
        for at in (0..options).step_by(L::LANES) {
            frame.pruned(L::load(&rests.cells[at..])).store(&mut rests.cells[at..]);
        }
        while rests.len > 0 {
            kernel.take_regions::<L>(&mut rests, &mut regions);
            kernel.normalise::<L>(&mut regions, reduce, &mut nimbers);
            out.extend(&[], &regions.cells[..regions.len], &regions.owners[..regions.len])?;
        }
        out.extend(&nimbers[..options], &[], &[])
    }
}

struct Efforts<'a> {
    kernel: &'a Vectorised,
    keys: &'a [u64],
    efforts: &'a mut [f32],
}

impl WithLanes for Efforts<'_> {
    type Output = ();

    #[inline(always)]
    fn with<L: Lanes>(self) {
        for (keys, efforts) in self.keys.chunks(L::LANES).zip(self.efforts.chunks_mut(L::LANES)) {
            let mut lanes: [u64; 4] = std::array::from_fn(|lane| keys.get(lane).copied().unwrap_or(0));
            log_effort(&self.kernel.rules.0, L::load(&lanes), EachLane).store(&mut lanes);
            efforts.iter_mut().zip(lanes).for_each(|(slot, log)| *slot = effort(log));
        }
    }
}

#[cfg(test)]
mod tests {
    use grundy_core::{AnyTree, Budget, Limits, Rooted, Rules};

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
            let kernel = Vectorised::new(rows, columns);
            for (round, hooks) in (0..60).zip([Hooks::All, Hooks::KeepTree].into_iter().cycle()) {
                let holes = (0..1 + round % 5)
                    .fold(u64::from(round > 1).wrapping_neg(), |holes, _| holes & rng.u64(..));
                let holes =
                    holes | if round % 3 == 0 { holes.reverse_bits() >> (64 - rows * columns) } else { 0 };
                let cells = u64::below(rows * columns) & !holes;
                let rules = Rooted::new(Dominoes(Frame::new(rows, columns)), cells);
                let Ok(AnyTree::Narrow(plain)) = rules.tree(hooks, Simd::PORTABLE, &budget) else {
                    panic!("wide keys")
                };
                let mut expected = Options::new(&budget);
                plain.expand(cells, &mut expected).unwrap();
                for simd in Simd::all() {
                    let mut found = Options::new(&budget);
                    kernel.expand(cells, hooks, simd, &mut found).unwrap();
                    assert_eq!(sorted(&found), sorted(&expected), "{rows} x {columns}, {cells:#x}, {simd:?}");
                    let [mut ours, mut theirs] = [0; 2].map(|_| vec![0.0; found.keys().len()]);
                    kernel.efforts(found.keys(), simd, &mut ours);
                    plain.efforts(found.keys(), &mut theirs);
                    assert_eq!(ours, theirs);
                }
            }
        }
    }
}
