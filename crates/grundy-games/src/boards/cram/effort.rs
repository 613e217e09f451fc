//! A guess at the cost of solving a Cram region. It only orders the search.
//!
//! The logarithm of the cost is taken to be linear in some counts. The weights were fitted by CMA-ES to the node
//! counts of random boards with a few dominoes placed.

use grundy_core::{Bits, Plane};

use super::frame::Frame;
use crate::boards::lanes::Lanes;

// Each weight is in 256ths of a doubling of the cost. The core is what is left without the leaves and their neighbours.
const CELL: i32 = 16;
const DOMINO: i32 = 40;
const CORE_DOMINO: i32 = 44;
const LEAF: i32 = 37;
const BEND: i32 = -44;
const INNER_CELL: i32 = 20;
const BLOCK: i32 = -14;
const CORE_BLOCK: i32 = 7;
const CELL_IN_A_BLOCK: i32 = -33;
/// For the two lowest bits of the number of cells.
const SIZE_BITS: [i32; 2] = [-48, -20];
// The cheapest straight cut counts too: the cells on its larger side, and the dominoes that it crosses.
const CELL_BESIDE_CUT: i32 = 48;
const CUT_ACROSS: i32 = 34;
const CUT_CORE_ACROSS: i32 = 158;
const CUT_CORE_DOWN: i32 = 200;

/// The low 32 bits are the signed product.
#[inline(always)]
fn weighed<N: Lanes>(count: N, weight: i32) -> N {
    count.times(N::from(u64::from(weight as u32)))
}

/// Counts the cells of a `P`. A closure in its place would be compiled without the vector instructions.
pub trait Counter<P> {
    type Count: Lanes;

    fn count(&self, cells: P) -> Self::Count;
}

pub struct OneBoard;

impl<B: Bits> Counter<B> for OneBoard {
    type Count = u64;

    fn count(&self, cells: B) -> u64 {
        cells.count().into()
    }
}

pub struct EachLane;

impl<L: Lanes> Counter<L> for EachLane {
    type Count = L;

    #[inline(always)]
    fn count(&self, cells: L) -> L {
        cells.count()
    }
}

/// The logarithm of the cost, as a signed number in the low 32 bits.
#[inline(always)]
pub fn log_effort<B: Bits, P: Plane + From<B>, N: Lanes>(
    frame: &Frame<B>,
    cells: P,
    by: impl Counter<P, Count = N>,
) -> N {
    let step = frame.columns;
    let [across, down] = frame.dominoes(cells);
    let (a, b, c, d) = (across, across.raised(1), down, down.raised(step));
    let leaves = (a ^ b ^ c ^ d) & !(a & b | c & d);
    let blocks = across & across.lowered(step);
    let tops_of_blocks = blocks | blocks.raised(1);
    let [core_across, core_down] = frame.dominoes(cells & !leaves & !frame.beside(leaves));
    let size = by.count(cells);

    let mut cheapest = weighed(size, CELL_BESIDE_CUT);
    let (mut column, mut before) = (P::from(frame.first_column), P::from(frame.first_column));
    for _ in 1..frame.columns {
        let crossed = weighed(by.count(across & column), CUT_ACROSS)
            .plus(weighed(by.count(core_across & column), CUT_CORE_ACROSS));
        cheapest = cheapest.least(crossed.plus(larger_side(by.count(cells & before), size)));
        column = column.raised(1);
        before = before | column;
    }
    let (mut row, mut before) = (P::from(B::below(step)), P::from(B::below(step)));
    for _ in 1..frame.rows {
        let crossed = weighed(by.count(core_down & row), CUT_CORE_DOWN);
        cheapest = cheapest.least(crossed.plus(larger_side(by.count(cells & before), size)));
        row = row.raised(step);
        before = before | row;
    }

    cheapest
        .plus(weighed(size, CELL))
        .plus(weighed(by.count(across).plus(by.count(down)), DOMINO))
        .plus(weighed(by.count(core_across).plus(by.count(core_down)), CORE_DOMINO))
        .plus(weighed(by.count(leaves), LEAF))
        .plus(weighed(by.count((a ^ b) & (c ^ d)), BEND))
        .plus(weighed(by.count(a & b & c & d), INNER_CELL))
        .plus(weighed(by.count(blocks), BLOCK))
        .plus(weighed(by.count(core_across & core_across.lowered(step)), CORE_BLOCK))
        .plus(weighed(by.count(tops_of_blocks | tops_of_blocks.raised(step)), CELL_IN_A_BLOCK))
        .plus(weighed(size & N::from(1), SIZE_BITS[0]))
        .plus(weighed(size & N::from(2), SIZE_BITS[1]))
}

#[inline(always)]
fn larger_side<N: Lanes>(one_side: N, size: N) -> N {
    weighed(size.minus(one_side.least(size.minus(one_side))), CELL_BESIDE_CUT)
}

/// 2 to the power of a logarithm in 256ths, with straight lines between whole powers.
#[inline(always)]
pub fn effort(log: u64) -> f32 {
    f32::from_bits((((log as i32).clamp(-100 << 8, 120 << 8) + (127 << 8)) as u32) << 15)
}
