//! A Cram board as people draw it.

use std::fmt;

use grundy_core::{Error, Result};

use crate::boards::PICTURE;

/// No board with more cells than this is drawn.
pub const MAX_CELLS: usize = 250_000;

/// A row and a column, from 0.
pub type Cell = (usize, usize);

#[derive(Clone)]
pub struct Board {
    pub rows: usize,
    pub columns: usize,
    /// Row by row.
    empty: Vec<bool>,
}

impl Board {
    pub fn empty(rows: usize, columns: usize) -> Self {
        Self { rows, columns, empty: vec![true; rows * columns] }
    }

    pub fn parse(text: &str) -> Result<Self> {
        let (mut empty, mut rows, mut columns) = (Vec::new(), 0, None);
        for line in text.split('/') {
            rows += 1;
            if let Some((column, other)) = line.chars().enumerate().find(|(_, cell)| !".#".contains(*cell)) {
                let message = format!("row {rows}, column {} of the board is {other:?}", column + 1);
                return Err(Error::input(message)
                    .with_hint("write . for an empty cell, # for a filled one and / between rows"));
            }
            let (first, own) = (*columns.get_or_insert(line.len()), line.len());
            if own != first {
                return Err(Error::input(format!(
                    "rows must be equally long, but row 1 has length {first} and row {rows} has {own}"
                )));
            }
            empty.extend(line.chars().map(|cell| cell == '.'));
        }
        if empty.len().max(rows) > MAX_CELLS {
            return Err(Error::input(format!("a drawn board has at most {MAX_CELLS} cells")));
        }
        Ok(Self { rows, columns: columns.unwrap_or(0), empty })
    }

    /// Whether the cell is on the board and not filled.
    pub fn is_empty(&self, (row, column): Cell) -> bool {
        row < self.rows && column < self.columns && self.empty[row * self.columns + column]
    }

    pub fn fill(&mut self, (row, column): Cell) {
        self.empty[row * self.columns + column] = false;
    }

    pub fn empty_cells(&self) -> impl Iterator<Item = Cell> {
        (0..self.empty.len())
            .filter(|&cell| self.empty[cell])
            .map(|cell| (cell / self.columns, cell % self.columns))
    }

    /// Whether no cell is filled.
    pub fn is_blank(&self) -> bool {
        !self.empty.contains(&false)
    }

    /// Whether a half turn maps the board to itself.
    pub fn has_half_turn(&self) -> bool {
        self.empty.iter().eq(self.empty.iter().rev())
    }

    /// The number of 2 x 2 blocks of empty cells.
    pub fn blocks(&self) -> usize {
        let block = |&(r, c): &Cell| {
            [(r, c + 1), (r + 1, c), (r + 1, c + 1)].into_iter().all(|cell| self.is_empty(cell))
        };
        self.empty_cells().filter(block).count()
    }

    /// The smallest board that has just these cells empty, and the place of its corner.
    pub fn around(cells: &[Cell]) -> (Cell, Self) {
        let span = |side: fn(&Cell) -> usize| {
            let first = cells.iter().map(side).min().unwrap_or(0);
            (first, cells.iter().map(|cell| side(cell) + 1 - first).max().unwrap_or(0))
        };
        let ((top, rows), (left, columns)) = (span(|cell| cell.0), span(|cell| cell.1));
        let mut empty = vec![false; rows * columns];
        cells.iter().for_each(|(row, column)| empty[(row - top) * columns + column - left] = true);
        ((top, left), Self { rows, columns, empty })
    }

    /// The connected regions that have room for a domino.
    pub fn regions(&self) -> Vec<(Cell, Self)> {
        let (mut rest, mut regions) = (self.clone(), Vec::new());
        for seed in self.empty_cells() {
            let (mut cells, mut stack) = (Vec::new(), vec![seed]);
            while let Some(cell @ (row, column)) = stack.pop() {
                if rest.is_empty(cell) {
                    rest.fill(cell);
                    cells.push(cell);
                    stack.extend([
                        (row + 1, column),
                        (row, column + 1),
                        (row.wrapping_sub(1), column),
                        (row, column.wrapping_sub(1)),
                    ]);
                }
            }
            if cells.len() > 1 {
                regions.push(Self::around(&cells));
            }
        }
        regions
    }

    fn lines(&self, gap: &str) -> Vec<String> {
        let line = |row| {
            (0..self.columns)
                .map(|column| if self.is_empty((row, column)) { "." } else { "#" })
                .collect::<Vec<_>>()
        };
        (0..self.rows).map(|row| line(row).join(gap)).collect()
    }

    pub fn picture(&self) -> Option<Vec<String>> {
        (self.rows <= PICTURE.0 && (1..=PICTURE.1).contains(&self.columns)).then(|| self.lines(" "))
    }
}

impl fmt::Display for Board {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.lines("").join("/"))
    }
}
