//! Numbers the shapes inside a Chomp position in lexicographic order of their rows.
//!
//! A shape's number is a sum with one term for each row, so a bite changes only the terms from its row down.

use std::ops::Range;

use grundy_core::{Error, Move, Ranked, Result};

use super::{Chomp, transposed};

/// A wave is made of the shapes with given top rows. There are about this many such blocks in all.
const BLOCKS: usize = 4096;

pub struct Shapes {
    game: Chomp,
    start: Vec<u64>,
    /// The rows of the start, or its columns if it has fewer of those. Long rows make long inner loops.
    limits: Vec<usize>,
    flipped: bool,
    /// `below[i][v]` counts the ways to fill the rows from `i` on with row `i` shorter than `v`.
    /// The empty shape is not a position, so the first row has one fewer.
    below: Vec<Vec<usize>>,
}

impl Shapes {
    pub fn new(game: Chomp, start: Vec<u64>) -> Result<Self> {
        let flipped = start.len() as u64 > start[0];
        let limits: Vec<usize> = if flipped { transposed(&start) } else { start.clone() }
            .iter()
            .map(|&row| row as usize)
            .collect();
        let mut below = vec![Vec::new(); limits.len()];
        for row in (0..limits.len()).rev() {
            let mut counts = vec![0usize];
            for length in 0..=limits[row] {
                let fillings =
                    below.get(row + 1).map_or(1, |next: &Vec<usize>| next[(length + 1).min(next.len() - 1)]);
                let total = counts[length].checked_add(if row == 0 && length == 0 { 0 } else { fillings });
                counts.push(
                    total.ok_or_else(|| Error::budget("the table needs more memory than any machine has"))?,
                );
            }
            below[row] = counts;
        }
        Ok(Self { game, start, limits, flipped, below })
    }

    fn shape(&self, mut rank: usize) -> Vec<usize> {
        let length = |below: &Vec<usize>| {
            let length = below.partition_point(|&count| count <= rank) - 1;
            rank -= below[length];
            length
        };
        self.below.iter().map(length).collect()
    }

    /// The greatest length of a row, given the rows above it.
    fn room(&self, rows: &[usize], row: usize) -> usize {
        if row == 0 { self.limits[0] } else { self.limits[row].min(rows[row - 1]) }
    }

    /// Steps to the next way of filling the rows of `span` with lengths of at least `floor`.
    /// Gives the row that grew.
    #[inline]
    fn advance(&self, rows: &mut [usize], span: Range<usize>, floor: usize) -> Option<usize> {
        let row = span.clone().rfind(|&row| rows[row] < self.room(rows, row))?;
        rows[row] += 1;
        rows[row + 1..span.end].fill(floor);
        Some(row)
    }

    fn rank(&self, rows: &[usize]) -> usize {
        rows.iter().zip(&self.below).map(|(&length, below)| below[length]).sum()
    }
}

impl Ranked for Shapes {
    fn count(&self) -> usize {
        self.below[0][self.limits[0] + 1]
    }

    fn most_options(&self) -> usize {
        self.limits.iter().sum::<usize>() - 1
    }

    fn options(&self, block: Range<usize>, each: &mut dyn FnMut(&[usize]) -> bool) {
        let mut rows = self.shape(block.start);
        // `cut[j]` is the sum of the terms of the rows so far, from the bottom, when all are cut to length j.
        let (mut cut, mut options) = (vec![0; self.limits[0]], vec![0; self.most_options() + 1]);
        for rank in block {
            let (mut above, mut shorter, mut first) = (rank, 0, options.len());
            for (&length, below) in rows.iter().zip(&self.below).rev() {
                cut[shorter..length].fill(rank - above);
                above -= below[length];
                (shorter, first) = (length, first - length);
                for ((option, cut), below) in options[first..][..length].iter_mut().zip(&mut cut).zip(below) {
                    *cut += below;
                    *option = above + *cut;
                }
            }
            // The first option would eat the poisoned cell.
            if !each(&options[first + 1..]) {
                return;
            }
            self.advance(&mut rows, 0..self.limits.len(), 0);
        }
    }

    /// No option has a longer row, so blocks whose top rows have the same total do not depend on each other.
    fn waves(&self) -> Vec<Vec<Range<usize>>> {
        let mut top = 1;
        while top < self.limits.len()
            && self.limits[..=top].iter().fold(1usize, |n, &row| n.saturating_mul(row + 1)) <= BLOCKS
        {
            top += 1;
        }
        let mut waves = vec![Vec::new(); self.limits[..top].iter().sum::<usize>() + 1];
        let (mut rows, mut first) = (self.shape(0), 0);
        while first < self.count() {
            let wave = rows[..top].iter().sum::<usize>();
            let end = self.advance(&mut rows, 0..top, 0).map_or(self.count(), |_| self.rank(&rows));
            waves[wave].push(first..end);
            first = end;
        }
        waves
    }

    /// A bite at a corner that the shape lacks came from any shape that is longer in that row, is as it likes in
    /// the rows of the same length below, and is the same elsewhere.
    fn parents(&self, rank: usize, each: &mut dyn FnMut(usize) -> bool) {
        let mut rows = self.shape(rank);
        let mut row = 0;
        while row < rows.len() {
            let length = rows[row];
            let end = row + rows[row..].iter().take_while(|&&later| later == length).count();
            while self.advance(&mut rows, row..end, length).is_some() {
                if !each(self.rank(&rows)) {
                    return;
                }
            }
            rows[row..end].fill(length);
            row = end;
        }
    }

    fn rank_at(&self, coordinates: &[u64]) -> Option<usize> {
        let rows = match (&self.game, coordinates) {
            (Chomp::Bar { .. }, &[rows, columns]) if rows <= self.start.len() as u64 => {
                &vec![columns; rows as usize]
            }
            (Chomp::Bar { .. }, _) => return None,
            (Chomp::Rows(_), rows) => rows,
        };
        let rows = rows
            .is_sorted_by(|above, below| above >= below)
            .then(|| &rows[..rows.partition_point(|&row| row > 0)])?;
        if rows.is_empty()
            || rows.len() > self.start.len()
            || rows.iter().zip(&self.start).any(|(row, most)| row > most)
        {
            return None;
        }
        let rows = if self.flipped { &transposed(rows) } else { rows };
        Some(rows.iter().zip(&self.below).map(|(&length, below)| below[length as usize]).sum())
    }

    fn narrate(&self, rank: usize) -> Move {
        let rows: Vec<u64> =
            self.shape(rank).into_iter().filter(|&length| length > 0).map(|length| length as u64).collect();
        self.game.bite_to(&self.start, &if self.flipped { transposed(&rows) } else { rows })
    }
}
