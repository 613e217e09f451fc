//! The geometry of a board in bits: the cell in row r and column c is bit `r * columns + c`.
//!
//! Each operation works on one board, or on a vector of boards at once.

use grundy_core::{Bits, Plane};

/// Exchanges each bit of `mask` with the bit that is `distance` above it.
#[derive(Clone, Copy)]
struct Swap<B> {
    mask: B,
    distance: u32,
}

#[derive(Clone)]
pub struct Frame<B> {
    pub rows: u32,
    pub columns: u32,
    pub first_column: B,
    not_first_column: B,
    not_last_column: B,
    flip: Vec<Swap<B>>,
    /// Empty unless the board is a square.
    transpose: Vec<Swap<B>>,
}

impl<B: Bits> Frame<B> {
    pub fn new(rows: u32, columns: u32) -> Self {
        assert!(rows <= columns, "the rows run along the longer side");
        let first_column = B::of((0..rows).map(|row| row * columns));
        // To reverse a run of rows, exchange its halves and then reverse both.
        let (mut flip, mut runs, mut length) = (Vec::new(), vec![0], rows);
        while length > 1 {
            let (half, gap) = (length / 2, length.div_ceil(2));
            let mask = runs
                .iter()
                .fold(B::EMPTY, |mask, &top| mask | B::below(half * columns).raised(top * columns));
            flip.push(Swap { mask, distance: gap * columns });
            (runs, length) = (runs.iter().flat_map(|&top| [top, top + gap]).collect(), half);
        }
        let diagonal = |k: u32| Swap {
            mask: B::of((0..rows - k).map(|row| row * columns + row + k)),
            distance: k * (columns - 1),
        };
        let transpose = if rows == columns { (1..rows).map(diagonal).collect() } else { Vec::new() };
        let not_last_column = !first_column.raised(columns - 1);
        Self {
            rows,
            columns,
            first_column,
            not_first_column: !first_column,
            not_last_column,
            flip,
            transpose,
        }
    }

    pub fn is_square(&self) -> bool {
        !self.transpose.is_empty()
    }

    /// The cells whose right neighbour is in `cells`.
    #[inline(always)]
    pub fn left_of<P: Plane + From<B>>(&self, cells: P) -> P {
        cells.lowered(1) & P::from(self.not_last_column)
    }

    #[inline(always)]
    fn right_of<P: Plane + From<B>>(&self, cells: P) -> P {
        cells.raised(1) & P::from(self.not_first_column)
    }

    /// The cells whose neighbour to the right, to the left, below and above is in `cells`. Some may lie below the board.
    #[inline(always)]
    pub fn neighbours<P: Plane + From<B>>(&self, cells: P) -> [P; 4] {
        [self.left_of(cells), self.right_of(cells), cells.lowered(self.columns), cells.raised(self.columns)]
    }

    /// The cells with a neighbour in `cells`. Some may lie below the board.
    #[inline(always)]
    pub fn beside<P: Plane + From<B>>(&self, cells: P) -> P {
        self.left_of(cells) | self.right_of(cells) | cells.lowered(self.columns) | cells.raised(self.columns)
    }

    /// The first cell of every domino that fits: those across, and those down.
    #[inline(always)]
    pub fn dominoes<P: Plane + From<B>>(&self, cells: P) -> [P; 2] {
        [cells & self.left_of(cells), cells & cells.lowered(self.columns)]
    }

    /// The cells with just one neighbour.
    #[inline(always)]
    pub fn leaves<P: Plane + From<B>>(&self, cells: P) -> P {
        let [a, b, c, d] = self.neighbours(cells);
        cells & (a ^ b ^ c ^ d) & !(a & b | c & d)
    }

    /// The board without its useless cells, which has the same game tree.
    ///
    /// Keep one leaf at each cell that has any. Any other cell whose
    /// neighbours all have a kept leaf is useless: a domino on it does what the domino on that leaf does, and the
    /// neighbour's leaf outlasts it. Second leaves and isolated cells are of this kind. No two useless cells touch,
    /// so they can all go at once.
    #[inline(always)]
    pub fn pruned<P: Plane + From<B>>(&self, cells: P) -> P {
        let (down, leaves) = (self.columns, self.leaves(cells));
        let by_right = cells & self.left_of(leaves);
        let by_left = cells & self.right_of(leaves) & !by_right;
        let by_lower = cells & leaves.lowered(down) & !(by_right | by_left);
        let by_upper = cells & leaves.raised(down) & !(by_right | by_left | by_lower);
        let kept = by_right.raised(1) | by_left.lowered(1) | by_lower.raised(down) | by_upper.lowered(down);
        cells & (kept | self.beside(cells & !(by_right | by_left | by_lower | by_upper)))
    }

    /// A set whose lowest member is the first column that `cells` reach, and whose first row holds all of them.
    #[inline(always)]
    pub fn shadow<P: Plane>(&self, mut cells: P) -> P {
        // There are no more rows than columns, so the number of steps is known when this is compiled.
        for step in 0..const { B::WIDTH.isqrt().next_power_of_two().ilog2() } {
            cells = cells | cells.lowered(self.columns << step);
        }
        cells
    }

    #[inline(always)]
    fn swapped<P: Plane + From<B>, const N: usize>(mut sets: [P; N], swaps: &[Swap<B>]) -> [P; N] {
        for swap in swaps {
            for cells in &mut sets {
                let differ = (cells.lowered(swap.distance) ^ *cells) & P::from(swap.mask);
                *cells = *cells ^ differ ^ differ.raised(swap.distance);
            }
        }
        sets
    }

    /// The board with its rows in reverse order.
    pub fn flipped(&self, cells: B) -> B {
        self.all_flipped([cells])[0]
    }

    #[inline(always)]
    pub fn all_flipped<P: Plane + From<B>, const N: usize>(&self, sets: [P; N]) -> [P; N] {
        Self::swapped(sets, &self.flip)
    }

    /// A square board with its rows and columns exchanged.
    #[inline(always)]
    pub fn transposed<P: Plane + From<B>>(&self, cells: P) -> P {
        Self::swapped([cells], &self.transpose)[0]
    }

    /// The board after a half turn.
    pub fn turned(&self, cells: B) -> B {
        cells.reversed().lowered(B::WIDTH - self.rows * self.columns)
    }

    /// For a region that a half turn maps to itself: whether no move overlaps its own image.
    #[inline]
    pub fn has_hollow_centre(&self, region: B) -> bool {
        let (columns, first, last) = (self.columns, region.lowest(), region.highest());
        // The half turn exchanges the first cell and the last, so these are twice the centre's row and column.
        let (row, column) = (first / columns + last / columns, first % columns + last % columns);
        row % 2 == 1 && column % 2 == 1 || !region.has(row / 2 * columns + column / 2)
    }
}
