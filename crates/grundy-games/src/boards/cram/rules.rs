//! Chooses the ruleset, the width of keys and the vector code for one board.

use std::sync::Arc;

use grundy_core::{
    AnyGameGraph, Bits, Budget, DynRuleset, Expanders, Move, Normalisation, Result, Simd, Sink, WithBits,
    WithStart, with_bits,
};

use super::board::{Board, Cell};
use super::dominoes::Dominoes;
use super::effort::Weights;
use super::expander::Vectorised;
use super::loops::WithLoops;

type Play = Box<dyn Fn([Cell; 2]) -> Move + Send + Sync>;

/// The dominoes that fit, in the order of the first moves of [`rules`]: first those along the longer side.
pub fn in_order(board: &Board) -> Vec<[Cell; 2]> {
    let turn = |(a, b): Cell| if board.rows > board.columns { (b, a) } else { (a, b) };
    let mut cells: Vec<Cell> = board.empty_cells().collect();
    cells.sort_unstable_by_key(|&cell| turn(cell));
    let lying = |(down, right): Cell| {
        cells.iter().map(move |&(row, column)| [(row, column), (row + down, column + right)])
    };
    lying(turn((0, 1))).chain(lying(turn((1, 0)))).filter(|domino| board.is_empty(domino[1])).collect()
}

/// The game on `board`. `play` words the move that fills two cells.
pub fn rules(board: &Board, weights: Weights, play: Play, budget: &Budget) -> Result<Box<dyn DynRuleset>> {
    let upright = board.rows > board.columns;
    let turn = move |(a, b): Cell| if upright { (b, a) } else { (a, b) };
    let (rows, columns) = turn((board.rows, board.columns));
    let (rows, columns) = (rows.max(1), columns.max(1));
    let cells =
        Vec::from_iter(board.empty_cells().map(turn).map(|(row, column)| (row * columns + column) as u32));
    let cell = move |bit: u32| turn((bit as usize / columns, bit as usize % columns));
    let play = Box::new(move |first, second| play([cell(first), cell(second)]));
    let (size, sides) = (rows * columns, (rows as u32, columns as u32));
    let plain = with_bits(size, "cells", Plain { sides, cells: &cells, weights, play })?;
    // A key has 128 - size bits for loops, and a region with more cells than that gets no vector code. Nearly all the work is
    // in regions with under 3/5 of the cells of the start, so those must have room.
    if budget.normal_form().is_some() || 5 * size + 3 * cells.len() > 5 * 128 {
        return Ok(plain);
    }
    let rules = WithLoops::new(sides.0, sides.1, weights);
    let wide = Some(match size {
        ..=64 => Arc::new(Vectorised::<u64, true>::new(sides.0, sides.1, weights)) as _,
        _ => Arc::new(Vectorised::<u128, true>::new(sides.0, sides.1, weights)) as _,
    });
    let key_bits = rules.packing.key_bits();
    let with_loops = WithStart::new(rules, u128::of(cells))
        .with_key_bits(key_bits)
        .with_expanders(Expanders { narrow: None, wide })
        .rekeyed(WithLoops::decode);
    Ok(Box::new(Searched { plain, with_loops }))
}

struct Plain<'a> {
    /// The sides in bits, where the rows run along the longer side of the board.
    sides: (u32, u32),
    cells: &'a [u32],
    weights: Weights,
    play: Box<dyn Fn(u32, u32) -> Move + Send + Sync>,
}

impl WithBits for Plain<'_> {
    type Output = Box<dyn DynRuleset>;

    fn with<B: Bits>(self) -> Box<dyn DynRuleset> {
        let Self { sides: (rows, columns), cells, weights, play } = self;
        let expanders = Expanders {
            narrow: (B::WIDTH == 64)
                .then(|| Arc::new(Vectorised::<u64, false>::new(rows, columns, weights)) as _),
            wide: (B::WIDTH == 128)
                .then(|| Arc::new(Vectorised::<u128, false>::new(rows, columns, weights)) as _),
        };
        let start = B::of(cells.iter().copied());
        let narrate =
            move |_, option: &[B]| play((start ^ option[0]).lowest(), (start ^ option[0]).highest());
        let rules =
            WithStart::new(Dominoes::new(rows, columns, weights), start).with_key_bits(rows * columns);
        Box::new(rules.with_expanders(expanders).narrated(narrate))
    }
}

/// Loops come only from hooks, and the start has none. So the two have the same first moves.
struct Searched {
    plain: Box<dyn DynRuleset>,
    with_loops: WithStart<WithLoops>,
}

impl DynRuleset for Searched {
    fn tree(&self, hooks: Normalisation, simd: Simd, budget: &Budget) -> Result<AnyGameGraph> {
        let rules = if hooks == Normalisation::None { &*self.plain } else { &self.with_loops };
        rules.tree(hooks, simd, budget)
    }

    fn describe(&self, indices: &[usize], to: Sink) {
        self.plain.describe(indices, to);
    }

    fn breadth(&self, cap: usize) -> usize {
        self.plain.breadth(cap)
    }
}
