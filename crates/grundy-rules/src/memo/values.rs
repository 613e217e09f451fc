//! The values that have been found. Threads read and add to them at once, and only one that has them to itself moves them.

use std::sync::{PoisonError, RwLock};

use grundy_core::{Budget, Convention, Error, Result};

use super::dense::{Dense, Tally};
use super::flags::FIRST_BOUND;
use super::sparse::Sparse;
use crate::sink::{At, Goal, Layout, Layouts, MAX_AXES, MAX_TABLES, Mode, Tables};

pub struct Values {
    pub convention: Convention,
    pub mode: Mode,
    /// A power of two above them all, and so above the value of any sum.
    pub bound: usize,
    pub dense: [Dense; MAX_TABLES],
    pub layouts: Layouts,
    /// Compiled code never reads it, so it can grow while calls are in progress.
    pub sparse: RwLock<Sparse>,
}

/// The room that is wanted for one more value.
pub enum Room {
    /// For a table: another box in the place of the one at an address, and its axes.
    Cells { table: usize, old: usize, new: Layout, axes: usize },
    /// For a value that is this bound.
    Value(usize),
}

impl Values {
    pub fn new(convention: Convention, outcomes: bool, budget: &Budget) -> Self {
        let goal = if convention == Convention::Normal { Goal::Nimbers } else { Goal::Misere };
        Self {
            convention,
            mode: Mode::new(if outcomes { Goal::Outcomes } else { goal }),
            bound: FIRST_BOUND,
            dense: Default::default(),
            layouts: Layouts::default(),
            sparse: RwLock::new(Sparse::new(budget)),
        }
    }

    /// Whether the value of a sum follows from those of its parts.
    pub fn adds(&self) -> bool {
        self.mode.goal == Goal::Nimbers
    }

    /// Counts a position that its box does not hold, and gives a box that would, if one is worth its memory.
    #[inline]
    pub fn room_for(
        &self,
        table: usize,
        words: &[i64],
        tally: &mut Tally,
        budget: &Budget,
    ) -> Option<Box<Room>> {
        let dense = &self.dense[table];
        let new = dense.meet_outside(words, tally, budget)?;
        Some(Box::new(Room::Cells { table, old: dense.layout.address, new, axes: words.len() }))
    }

    /// A box from 0 up to a corner, if the one that it has is less, and that takes no more than so many cells.
    pub fn room_up_to(&self, table: usize, corner: &[i64], most: u64, budget: &Budget) -> Option<Room> {
        let dense = &self.dense[table];
        let new = dense.up_to(corner, most, budget)?;
        Some(Room::Cells { table, old: dense.layout.address, new, axes: corner.len() })
    }

    /// Does nothing if another thread has been first.
    pub fn make(&mut self, room: &Room, tables: &Tables, budget: &Budget) -> Result<()> {
        match *room {
            Room::Cells { table, old, new, axes } if self.dense[table].layout.address == old => {
                self.reshape(table, new, axes, tables, budget)
            }
            Room::Value(bound) if bound == self.bound => self.double_bound(budget),
            _ => Ok(()),
        }
    }

    fn double_bound(&mut self, budget: &Budget) -> Result<()> {
        let bound = 2 * self.bound;
        if !self.mode.wide && bound > 1 << 15 {
            // If the budget ends this half way, nothing narrow is left for wide code to read.
            let narrow = std::mem::take(&mut self.dense);
            (self.mode.wide, self.layouts) = (true, Layouts::default());
            for (table, mut dense) in narrow.into_iter().enumerate() {
                dense
                    .axes()
                    .map_or(Ok(()), |axes| dense.reshape(dense.layout, axes, true, budget, |_, _| Ok(())))?;
                (self.layouts[table], self.dense[table]) = (dense.layout, dense);
            }
        } else if bound > 1 << 30 {
            return Err(Error::budget("a value is too large for a table"));
        }
        self.bound = bound;
        Ok(())
    }

    fn reshape(
        &mut self,
        table: usize,
        layout: Layout,
        axes: usize,
        tables: &Tables,
        budget: &Budget,
    ) -> Result<()> {
        let (spare, sparse) =
            (&mut Vec::new(), self.sparse.get_mut().unwrap_or_else(PoisonError::into_inner));
        self.dense[table].reshape(layout, axes, self.mode.wide, budget, |words, value| {
            sparse.restore(tables.key(At::Cell(table, words), spare), value, budget)
        })?;
        self.layouts[table] = self.dense[table].layout;
        self.mode.from_zero = self.layouts.iter().all(|layout| layout.lows == [0; MAX_AXES]);
        Ok(())
    }
}
