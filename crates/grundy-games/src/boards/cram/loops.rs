//! Cram with loops, which is what the search plays: a cell with a loop may also be filled alone.
//!
//! A leaf allows one move, which takes its neighbour and nothing else of use. So it does not matter on which side the leaf
//! lies, and a loop on the neighbour stands for it.

use std::ops::ControlFlow::Continue;

use grundy_core::{Bits, Call, Flow, Plane, Ruleset};
use grundy_graphs::Graph;

use super::dominoes::Dominoes;
use super::effort::{OneBoard, Weights, effort, log_effort};
use super::frame::Frame;
use crate::boards::lanes::Lanes;

/// A smaller region is sooner found in the table than tried for the mirror strategy.
pub const LEAST_MIRRORED: u32 = 10;

/// The empty cells, and those of them that have a loop.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Looped<P> {
    pub cells: P,
    pub loops: P,
}

impl<P: Plane> Looped<P> {
    #[inline(always)]
    pub fn within(self, cells: P) -> Self {
        Self { cells: self.cells & cells, loops: self.loops & cells }
    }

    /// A board with fewer cells and the same game tree. Call a cell without a loop plain.
    ///
    /// - A plain cell with one neighbour v lasts as long as v does, and is of no use afterwards. So v is as good as looped.
    /// - Let plain cells x and y be opposite corners of a 2 x 2 block, and touch only the other corners a and b. While a
    ///   is empty, at most b has taken one of them, so a can take the other. That leaves what it would leave if a were
    ///   filled alone: b still has one of them, and nothing else can use either. So a and b are as good as looped.
    /// - A plain cell whose neighbours all have loops is useless, since a domino on it does what a loop does. No two such
    ///   cells touch, so they can all go at once, and with them go the leaves and each x and y.
    ///
    /// No plain cell that stays loses a neighbour, so a second pass finds nothing. Where two cells, or two diagonals of a
    /// block, could each give loops to the other, they are a whole region, and only one does.
    #[inline(always)]
    pub fn simplified<B: Bits>(self, frame: &Frame<B>) -> Self
    where
        P: From<B>,
    {
        let (Self { cells, loops }, step) = (self, frame.columns);
        let ([right, left, below, above], plain) = (frame.neighbours(cells), cells & !loops);
        let (one_across, one_down) = (right ^ left, below ^ above);
        let leaves = plain & (one_across ^ one_down) & !(right & left | below & above);
        let leaves = leaves & !(frame.left_of(leaves) | leaves.lowered(step));
        // Blocks are named by their top left cells.
        let bends = plain & one_across & one_down;
        let (upper, lower) = (bends & below, (bends & above).lowered(step));
        let falling = upper & right & (lower & left.lowered(step)).lowered(1);
        let rising = (upper & left).lowered(1) & lower & right.lowered(step) & !falling;
        let in_blocks = falling.raised(1) | rising | (falling | rising.raised(1)).raised(step);
        let loops = (loops | frame.beside(leaves) | in_blocks) & cells;
        Self { cells: cells & (loops | frame.beside(cells & !loops)), loops }
    }
}

/// Puts a board and its loops in 128 bits. The cells take as many as the frame has, and are the encoding of plain Cram.
/// Above them is a bit for each cell of the frame, or if that is too many, for each empty cell.
#[derive(Clone, Copy)]
pub struct Packing {
    pub size: u32,
}

impl Packing {
    pub fn key_bits(self) -> u32 {
        (2 * self.size).min(128)
    }

    /// A board with more empty cells than this cannot have loops.
    pub fn room(self) -> u32 {
        128 - self.size
    }

    /// `L` has the instructions to use.
    #[inline(always)]
    pub fn pack<L: Lanes>(self, Looped { cells, mut loops }: Looped<u128>) -> u128 {
        if self.size > 64 {
            let [low, high] = [0, 64].map(|at| ((loops >> at) as u64, (cells >> at) as u64));
            loops = (L::extract(low.0, low.1) | L::extract(high.0, high.1).raised(low.1.count_ones())).into();
        }
        cells | loops.raised(self.size)
    }

    #[inline(always)]
    pub fn unpack<L: Lanes>(self, key: u128) -> Looped<u128> {
        let (cells, mut loops) = (key & u128::below(self.size), key.lowered(self.size));
        if self.size > 64 {
            let high = L::deposit((loops as u64).lowered((cells as u64).count_ones()), (cells >> 64) as u64);
            loops = u128::from(high) << 64 | u128::from(L::deposit(loops as u64, cells as u64));
        }
        Looped { cells, loops }
    }
}

pub struct WithLoops {
    pub plain: Dominoes<u128>,
    pub packing: Packing,
}

impl WithLoops {
    pub fn new(rows: u32, columns: u32, weights: Weights) -> Self {
        Self { plain: Dominoes::new(rows, columns, weights), packing: Packing { size: rows * columns } }
    }

    fn pack(&self, board: Looped<u128>) -> u128 {
        self.packing.pack::<u64>(board)
    }

    fn unpack(&self, key: u128) -> Looped<u128> {
        self.packing.unpack::<u64>(key)
    }

    /// The position with these words, which may be those of plain Cram.
    pub fn decode(&self, words: &[u64]) -> Option<u128> {
        let key = words.iter().rev().fold(0, |bits, &word| bits << 64 | u128::from(word));
        let Looped { cells, loops } = self.unpack(key);
        let may_have_loops = if cells.count() <= self.packing.room() { cells } else { 0 };
        (words.len() <= 2 && self.pack(Looped { cells, loops: loops & may_have_loops }) == key).then_some(key)
    }

    fn cornered(&self, Looped { cells, loops }: Looped<u128>) -> Looped<u128> {
        let by = self.plain.corner(cells);
        Looped { cells: cells >> by, loops: loops >> by }
    }
}

impl Looped<u128> {
    fn map(self, image: impl Fn(u128) -> u128) -> Self {
        Self { cells: image(self.cells), loops: image(self.loops) }
    }
}

impl Ruleset for WithLoops {
    type Pos = u128;

    fn moves(&self, &key: &u128, to: &mut impl FnMut(&[u128]) -> Flow) -> Flow {
        let board = self.unpack(key);
        self.plain.moves(&board.cells, &mut |rest| to(&[self.pack(board.within(rest[0]))]))?;
        board.loops.members().try_for_each(|cell| to(&[self.pack(board.within(!u128::only(cell)))]))?;
        Continue(())
    }

    /// A loop may leave no place for its leaf in a drawing, so such a board is shown as its graph.
    fn show(&self, &key: &u128) -> Call {
        let (Looped { cells, loops }, frame) = (self.unpack(key), &self.plain.frame);
        if loops == 0 {
            return self.plain.show(&cells);
        }
        let (rank, size) = (|cell| (cells & u128::below(cell)).count() as usize, cells.count() as usize);
        let dominoes = frame.dominoes(cells).into_iter().zip([1, frame.columns]);
        let edges = dominoes
            .flat_map(|(firsts, step)| firsts.members().map(move |cell| (rank(cell), rank(cell + step))));
        let edges = edges.chain(loops.members().map(rank).zip(size..)).collect();
        Call::new("arc_kayles", [Graph { order: size + loops.count() as usize, edges }.call()])
    }

    fn split(&self, key: u128, part: &mut impl FnMut(u128)) {
        let has_room = |cells: u128| cells.count() <= self.packing.room();
        let mut with_loops = |board: Looped<u128>| match has_room(board.cells) {
            true => {
                let board = board.simplified(&self.plain.frame);
                self.plain.regions(board.cells, &mut |region| part(self.pack(board.within(region))));
            }
            false => part(board.cells),
        };
        match self.unpack(key) {
            board if has_room(board.cells) => with_loops(board),
            _ => self.plain.split(key, &mut |cells| with_loops(Looped { cells, loops: 0 })),
        }
    }

    fn canonical(&self, region: u128) -> u128 {
        let frame = &self.plain.frame;
        let least_image = |own: Looped<u128>| {
            let turned = own.map(|set| frame.turned(set));
            let images =
                [own, turned, own.map(|set| frame.flipped(set)), turned.map(|set| frame.flipped(set))];
            images.into_iter().map(|image| self.cornered(image)).fold(own, Looped::min)
        };
        let own = self.unpack(region);
        let least = least_image(own);
        self.pack(if frame.is_square() {
            least.min(least_image(own.map(|set| frame.transposed(set))))
        } else {
            least
        })
    }

    /// In a region of one or two cells each has a loop, so it is a Nim heap of that size. The rest is the mirror strategy.
    fn reduce(&self, region: u128, simpler: &mut impl FnMut(u128)) -> u32 {
        let own = self.unpack(region);
        if own.cells.count() <= 2 && own.loops == own.cells {
            return own.cells.count();
        }
        let turned = own.map(|set| self.plain.frame.turned(set));
        if own.cells.count() < LEAST_MIRRORED
            || self.cornered(own) != self.cornered(turned)
            || !self.plain.frame.has_hollow_centre(own.cells)
        {
            simpler(region);
        }
        0
    }

    fn effort(&self, &region: &u128) -> f32 {
        let Dominoes { frame, weights } = &self.plain;
        effort(log_effort(frame, self.unpack(region).simplified(frame), weights, OneBoard))
    }
}

#[cfg(test)]
mod tests {
    use std::collections::{BTreeSet, HashMap};

    use super::super::effort::WEIGHTS;
    use super::*;

    /// Gives each game tree a number, so that equal trees have the same one.
    #[derive(Default)]
    struct Trees {
        numbers: HashMap<BTreeSet<usize>, usize>,
        nimbers: Vec<u32>,
    }

    impl Trees {
        fn of<P: Clone + Eq + std::hash::Hash>(
            &mut self,
            p: P,
            options: &impl Fn(&P) -> Vec<P>,
            known: &mut HashMap<P, usize>,
        ) -> usize {
            if let Some(&number) = known.get(&p) {
                return number;
            }
            let tree =
                BTreeSet::from_iter(options(&p).into_iter().map(|option| self.of(option, options, known)));
            let nimber =
                (0..).find(|&value| tree.iter().all(|&option| self.nimbers[option] != value)).unwrap();
            let number = *self.numbers.entry(tree).or_insert(self.nimbers.len());
            self.nimbers.extend((number == self.nimbers.len()).then_some(nimber));
            known.insert(p, number);
            number
        }
    }

    fn options(rules: &impl Ruleset<Pos = u128>, key: u128) -> Vec<u128> {
        let mut all = Vec::new();
        let _ = rules.moves(&key, &mut |option| {
            all.push(option[0]);
            Continue(())
        });
        all
    }

    #[test]
    fn the_hooks_keep_the_game_tree_and_reductions_the_nimber_anywhere_in_a_frame() {
        let (mut rng, mut trees, mut with_loops) = (fastrand::Rng::with_seed(1), Trees::default(), 0);
        for (rows, columns) in [(2, 9), (3, 6), (4, 4), (4, 5), (8, 8), (5, 13), (3, 26), (9, 9)].repeat(60) {
            let rules = WithLoops::new(rows, columns, WEIGHTS);
            let (mut cells, is_symmetric) = (u128::only(rng.u32(..rows * columns)), rng.u32(..4) == 0);
            for _ in 1..rng.u32(4..16) {
                let near = rules.plain.frame.beside(cells) & !cells & u128::below(rows * columns);
                cells |= u128::only(rng.choice(Vec::from_iter(near.members())).unwrap());
            }
            if is_symmetric && rows * columns <= 20 {
                cells &= rules.plain.frame.turned(cells);
            }
            let parts = |sum: &[u128]| {
                let mut parts = Vec::new();
                sum.iter().for_each(|&key| rules.split(key, &mut |part| parts.push(rules.canonical(part))));
                parts.sort_unstable();
                parts
            };
            let of_sum = |sum: &Vec<u128>| {
                let each = |i| {
                    options(&rules, sum[i])
                        .into_iter()
                        .map(move |to| [&sum[..i], &[to], &sum[i + 1..]].concat())
                };
                Vec::from_iter((0..sum.len()).flat_map(each).map(|sum| parts(&sum)))
            };
            let (plain, mut known) =
                (trees.of(cells, &|&key| options(&rules.plain, key), &mut HashMap::new()), HashMap::new());
            assert_eq!(
                trees.of(parts(&[cells]), &of_sum, &mut known),
                plain,
                "{cells:x} in {rows} x {columns}"
            );
            for (sum, tree) in known.iter().filter(|entry| entry.0.len() == 1) {
                let mut stays = false;
                let nimber = rules.reduce(sum[0], &mut |_| stays = true);
                assert!(stays || nimber == trees.nimbers[*tree], "{sum:x?} in {rows} x {columns}");
                assert_eq!(rules.decode(&[sum[0] as u64, (sum[0] >> 64) as u64]), Some(sum[0]));
                with_loops += usize::from(rules.unpack(sum[0]).loops != 0);
            }
        }
        assert!(with_loops > 5000, "{with_loops}");
    }
}
