//! Vectors over F_p in one word, and subspaces in reduced row echelon form.

use super::polynomial::{Field, binary};

/// Coordinate i has the i-th group of `width` bits: one bit for p = 2, and otherwise one more than p takes, so that
/// all coordinates add at once. The highest coordinate leads, so vectors compare as numbers.
#[derive(Clone, Copy)]
pub struct Space {
    pub field: Field,
    width: u32,
    /// The lowest bit of each group.
    ones: u64,
}

/// Monic rows in increasing order, each with 0 where another leads. Equal subspaces have equal rows.
pub type Span = Vec<u64>;

impl Space {
    pub fn new(field: Field) -> Self {
        let width = if field.0 == 2 { 1 } else { field.0.ilog2() + 2 };
        Self { field, width, ones: (0..64 / width).map(|i| 1 << (i * width)).sum() }
    }

    /// The most coordinates that fit.
    pub fn capacity(self) -> usize {
        self.ones.count_ones() as usize
    }

    pub fn unit(self, i: usize) -> u64 {
        1 << (i as u32 * self.width)
    }

    fn digit(self, v: u64, shift: u32) -> u64 {
        v >> shift & u64::MAX >> (64 - self.width)
    }

    pub fn coordinate(self, v: u64, i: usize) -> u64 {
        self.digit(v, i as u32 * self.width)
    }

    #[inline]
    pub fn add(self, u: u64, v: u64) -> u64 {
        let (p, top) = (self.field.0, self.width - 1);
        if p == 2 {
            return u ^ v;
        }
        let reach_p = (u + v + ((1 << top) - p) * self.ones) >> top & self.ones;
        u + v - reach_p * p
    }

    #[inline]
    pub fn scale(self, v: u64, scalar: u64) -> u64 {
        if scalar == 1 {
            return v;
        }
        binary(scalar).fold(0, |sum, odd| self.add(self.add(sum, sum), if odd { v } else { 0 }))
    }

    /// What makes a non-zero vector monic.
    pub fn normaliser(self, v: u64) -> u64 {
        self.field.inverse(v >> (v.ilog2() / self.width * self.width))
    }

    pub fn monic(self, v: u64) -> u64 {
        self.scale(v, self.normaliser(v))
    }

    /// The image of `v` under the linear map with these columns.
    pub fn apply(self, columns: &[u64], mut v: u64) -> u64 {
        let mut image = 0;
        while v != 0 {
            let i = v.trailing_zeros() / self.width;
            let scalar = self.digit(v, i * self.width);
            image = self.add(image, self.scale(columns[i as usize], scalar));
            v -= scalar << (i * self.width);
        }
        image
    }

    /// The multiple of a monic row that clears its leading coordinate from `v`.
    pub fn clearing(self, v: u64, row: u64) -> u64 {
        self.field.negate(self.digit(v, row.ilog2()))
    }

    #[inline]
    fn eliminate(self, v: u64, row: u64) -> u64 {
        if self.field.0 == 2 { v.min(v ^ row) } else { self.add(v, self.scale(row, self.clearing(v, row))) }
    }

    /// The least vector of `v` + `span`.
    pub fn reduce(self, span: &[u64], v: u64) -> u64 {
        span.iter().fold(v, |v, &row| self.eliminate(v, row))
    }

    /// Adds `v` to `span`, and says whether that has grown.
    pub fn insert(self, span: &mut Span, v: u64) -> bool {
        let v = self.reduce(span, v);
        if v != 0 {
            let new = self.monic(v);
            let place = span.partition_point(|&row| row < new);
            span[place..].iter_mut().for_each(|row| *row = self.eliminate(*row, new));
            span.insert(place, new);
        }
        v != 0
    }

    /// Appends `start` plus each combination of `directions`, of which the first varies fastest.
    pub fn coset(self, start: u64, directions: &[u64], out: &mut Vec<u64>) {
        let first = out.len();
        out.push(start);
        for &direction in directions {
            let count = (out.len() - first) * (self.field.0 as usize - 1);
            (first..first + count).for_each(|i| out.push(self.add(out[i], direction)));
        }
    }
}
