//! A guess at the cost of solving a Cram region. It only orders the search.
//!
//! The logarithm of the cost is taken to be linear in some counts. The example `fit_cram` fits the weights to the node
//! counts of random boards.

use grundy_core::{Bits, Plane};

use super::frame::Frame;
use super::loops::Looped;
use crate::boards::lanes::{Boards, Lanes};

/// In 256ths of a doubling of the cost. [`log_effort`] says what each is for.
pub type Weights = [i32; 16];

/// The weights of the search.
pub const WEIGHTS: Weights = [16, 93, 40, 44, -44, 20, -14, 7, -33, -48, -20, 48, 34, 158, 0, 200];

/// The low 32 bits are the signed product.
#[inline(always)]
fn weighed<N: Lanes>(count: N, weight: i32) -> N {
    count.times(N::from(u64::from(weight as u32)))
}

/// Counts the cells of a `P`. A closure in its place would be compiled without the vector instructions.
pub trait Counter<P, N> {
    fn count(&self, cells: P) -> N;
    fn has_none(&self, cells: P) -> bool;
}

pub struct OneBoard;

impl<B: Bits> Counter<B, u64> for OneBoard {
    fn count(&self, cells: B) -> u64 {
        cells.count().into()
    }

    fn has_none(&self, cells: B) -> bool {
        cells.is_empty()
    }
}

pub struct EachLane;

impl<L: Lanes, P: Boards<L>> Counter<P, L> for EachLane {
    #[inline(always)]
    fn count(&self, cells: P) -> L {
        cells.size()
    }

    #[inline(always)]
    fn has_none(&self, cells: P) -> bool {
        cells.folded().is_zero()
    }
}

/// The logarithm of the cost of a simplified board, as a signed number in the low 32 bits. A plain cell has no loop.
#[inline(always)]
pub fn log_effort<B: Bits, P: Plane + From<B>, N: Lanes>(
    frame: &Frame<B>,
    Looped { cells, loops }: Looped<P>,
    weights: &Weights,
    by: impl Counter<P, N>,
) -> N {
    let (step, plain, size, looped) = (frame.columns, cells & !loops, by.count(cells), by.count(loops));
    let ([across, down], [plain_across, plain_down]) = (frame.dominoes(cells), frame.dominoes(plain));
    let (a, b, c, d) = (across, across.raised(1), down, down.raised(step));
    let bends = (a ^ b) & (c ^ d);
    let blocks = across & across.lowered(step);
    let tops_of_blocks = blocks | blocks.raised(1);

    // The cheapest straight cut counts too: the cells on its larger side, and the dominoes that it crosses.
    let [.., beside_cut, cut_across, cut_plain_across, cut_down, cut_plain_down] = *weights;
    let mut cheapest = weighed(size, beside_cut);
    for (line, step, lines, all, own) in [
        (frame.first_column, 1, frame.columns, (across, cut_across), (plain_across, cut_plain_across)),
        (B::below(step), step, frame.rows, (down, cut_down), (plain_down, cut_plain_down)),
    ] {
        let (mut line, mut beyond) = (P::from(line), cells);
        for _ in 1..lines {
            beyond = beyond & !line;
            if by.has_none(beyond) {
                break;
            }
            let crossed = weighed(by.count(all.0 & line), all.1).plus(weighed(by.count(own.0 & line), own.1));
            let one_side = by.count(beyond);
            let larger_side = size.minus(one_side.least(size.minus(one_side)));
            cheapest = cheapest.least(crossed.plus(weighed(larger_side, beside_cut)));
            line = line.raised(step);
        }
    }

    let mut weights = weights.iter();
    macro_rules! weighed_sum {
        ($($count:expr,)*) => { cheapest $(.plus(weighed($count, *weights.next().expect("a weight"))))* };
    }
    weighed_sum![
        size,
        looped,
        by.count(across).plus(by.count(down)),
        by.count(plain_across).plus(by.count(plain_down)),
        by.count(bends & plain),
        by.count(a & b & c & d),
        by.count(blocks),
        by.count(plain_across & plain_across.lowered(step)),
        by.count(tops_of_blocks | tops_of_blocks.raised(step)),
        size.plus(looped) & N::from(1),
        size.plus(looped) & N::from(2),
    ]
}

/// 2 to the power of a logarithm in 256ths, with straight lines between whole powers.
#[inline(always)]
pub fn effort(log: u64) -> f32 {
    f32::from_bits((((log as i32).clamp(-100 << 8, 120 << 8) + (127 << 8)) as u32) << 15)
}
