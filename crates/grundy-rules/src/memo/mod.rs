//! A table of every position that a start can reach, filled from the top down.

mod dense;
mod saved;
mod sparse;
mod walk;

use std::cell::Cell;

use grundy_core::{Budget, Convention, Error, Lease, Result, Saver, SolveContext, Value};
use hashbrown::HashMap;
use num_bigint::BigUint;

use self::dense::Dense;
use self::sparse::Sparse;
use self::walk::Walk;
use crate::key::{FOREIGN, Reader};
use crate::machine::Machine;
use crate::sink::{At, Goal, Layout, Layouts, MAX_AXES, MAX_TABLES, Mode, Tables};

/// The flags of a call at first, and of all calls together, unless that leaves too few calls.
const FIRST_FLAGS: usize = 32;
const ALL_FLAGS: usize = 1 << 17;
const MAX_LEVELS: usize = 1024;

/// A pruned search is likely to win on a game that has so many scattered positions, and no value this large.
const MANY: usize = 20_000;
const LARGE: u32 = 8;

/// Why a position was not solved.
pub enum Stop {
    Error(Error),
    /// An option is a sum, and what the table holds does not add.
    Sums,
    /// It is better left to a pruned search.
    Search,
    /// It has as many scattered positions as it was to pause at.
    Pause,
}

impl From<Error> for Stop {
    fn from(error: Error) -> Self {
        Stop::Error(error)
    }
}

pub struct Memo {
    convention: Convention,
    mode: Mode,
    dense: [Dense; MAX_TABLES],
    layouts: Box<Layouts>,
    sparse: Sparse,
    foreign: HashMap<Vec<u8>, BigUint>,
    /// For each call in progress, a flag for each value below `bound`. That is a power of two above all values so far.
    flags: Vec<Cell<u8>>,
    bound: usize,
    lease: Lease,
    /// Whether it may be left to a search, as long as its values are small.
    pub may_yield: bool,
    /// The number of scattered positions at which it pauses.
    pause: usize,
    /// Whether a position of this table has been found to be no game on cells. The others are then not tried.
    pub has_no_cells: bool,
    largest: u32,
    saver: Option<Box<Saver>>,
}

impl Memo {
    /// With `outcomes` the values are 0 for P and 1 for N.
    pub fn new(convention: Convention, outcomes: bool, budget: &Budget) -> Result<Self> {
        let goal = if convention == Convention::Normal { Goal::Nimbers } else { Goal::Misere };
        let mode = Mode::new(if outcomes { Goal::Outcomes } else { goal });
        let mut lease = budget.lease(size_of::<Self>() + size_of::<Layouts>())?;
        Ok(Self {
            convention,
            mode,
            dense: Default::default(),
            layouts: Box::default(),
            sparse: Sparse::new(budget),
            foreign: HashMap::new(),
            flags: lease.filled(Cell::new(0), FIRST_FLAGS * MAX_LEVELS)?,
            bound: FIRST_FLAGS,
            lease,
            may_yield: false,
            pause: usize::MAX,
            has_no_cells: false,
            largest: 0,
            saver: None,
        })
    }

    /// The value of a position of any game.
    pub fn value(&mut self, key: &[u8], machine: &Machine, context: &SolveContext) -> Result<BigUint, Stop> {
        if Reader::new(key).number() == FOREIGN {
            return Ok(self.foreign(key, machine, context)?);
        }
        Walk::value(self, machine, context, key).map(BigUint::from)
    }

    fn foreign(&mut self, key: &[u8], machine: &Machine, context: &SolveContext) -> Result<BigUint> {
        if let Some(known) = self.foreign.get(key) {
            return Ok(known.clone());
        }
        let game = crate::game::built_in(machine, key)?;
        let value = match self.mode.goal {
            Goal::Outcomes => {
                u32::from(!context.engine.has(&*game, self.convention, &Value::default())?).into()
            }
            _ => context.engine.value(&*game, self.convention)?.integer().clone(),
        };
        self.lease.grow(key.len() + value.bits() as usize / 8 + 200)?;
        self.foreign.insert(key.into(), value.clone());
        Ok(value)
    }

    /// The calls that may be in progress at once.
    fn levels(&self) -> usize {
        self.flags.len() / self.bound
    }

    /// The flags of the call at this depth, from 1.
    #[inline]
    fn flags(&self, depth: usize) -> &[Cell<u8>] {
        &self.flags[(depth - 1) * self.bound..][..self.bound]
    }

    #[inline]
    fn clear_flags(&self, depth: usize) {
        self.flags(depth)
            .as_chunks::<FIRST_FLAGS>()
            .0
            .iter()
            .for_each(|chunk| chunk.iter().for_each(|flag| flag.set(0)));
    }

    /// A value beyond the flags cannot change a mex that is within them.
    fn flag(&self, depth: usize, value: u32) {
        self.flags(depth).get(value as usize).into_iter().for_each(|flag| flag.set(1));
    }

    /// The value of a position with the flagged options, unless there are too few flags to tell.
    #[inline]
    fn mex(&self, depth: usize) -> Option<u32> {
        let flags = self.flags(depth);
        let mex = flags.iter().position(|flag| flag.get() == 0)?;
        let is_misere_end =
            mex == 0 && self.convention == Convention::Misere && flags.iter().all(|flag| flag.get() == 0);
        Some(
            if self.mode.goal == Goal::Outcomes { mex.min(1) as u32 } else { mex as u32 }
                + u32::from(is_misere_end),
        )
    }

    fn more_flags(&mut self, budget: &Budget) -> Result<()> {
        let bound = 2 * self.bound;
        if !self.mode.wide && bound > 1 << 15 {
            // If the budget ends this half way, nothing narrow is left for wide code to read.
            let narrow = std::mem::take(&mut self.dense);
            (self.mode.wide, *self.layouts) = (true, Layouts::default());
            for (table, mut dense) in narrow.into_iter().enumerate() {
                dense
                    .axes()
                    .map_or(Ok(()), |axes| dense.reshape(dense.layout, axes, true, budget, |_, _| Ok(())))?;
                (self.layouts[table], self.dense[table]) = (dense.layout, dense);
            }
        } else if bound > 1 << 30 {
            return Err(Error::budget("a value is too large for a table"));
        }
        let len = bound * (ALL_FLAGS / bound).clamp(if bound > 1 << 20 { 2 } else { 32 }, MAX_LEVELS);
        let more = len.saturating_sub(self.flags.len());
        self.lease.reserve(&mut self.flags, more)?;
        self.flags.resize(len, Cell::new(0));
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
        let (wide, spare) = (self.mode.wide, &mut Vec::new());
        self.dense[table].reshape(layout, axes, wide, budget, |words, value| {
            let key = tables.key(At::Cell(table, words), spare);
            if self.sparse.get(key).is_none() { self.sparse.insert(key, value, budget) } else { Ok(()) }
        })?;
        self.layouts[table] = self.dense[table].layout;
        self.mode.from_zero = self.layouts.iter().all(|layout| layout.lows == [0; MAX_AXES]);
        Ok(())
    }

    /// Has it pause once it has met so many more scattered positions.
    pub fn pause_after(&mut self, positions: usize) {
        self.pause = self.sparse.len.saturating_add(positions);
    }

    /// Takes note of a value in the sparse table, and gives any reason to stop.
    fn note_scattered(&mut self, value: u32) -> Option<Stop> {
        self.largest = self.largest.max(value);
        let suits_a_search = self.may_yield && self.largest < LARGE && self.sparse.len >= MANY;
        (self.sparse.len >= self.pause).then_some(Stop::Pause).or(suits_a_search.then_some(Stop::Search))
    }

    /// Whether the value of a sum follows from those of its parts.
    pub fn adds(&self) -> bool {
        self.mode.goal == Goal::Nimbers
    }
}
