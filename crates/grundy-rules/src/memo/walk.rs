//! Solves a position depth first, on the processor's stack.
//!
//! When that is deep enough, or a table must move, every call gives up. Every few of them leave their positions on a
//! path, and the work goes on from the last. So depth costs little memory, and compiled code may keep the address of
//! a table in a register. A position is listed about twice at worst, and the first time only up to an unsolved option.

use std::cell::Cell;
use std::ops::ControlFlow::{Break, Continue};

use grundy_core::{Budget, Convention, Error, ErrorKind, Flow, Lease, Result, SolveContext, brief};
use num_bigint::BigUint;
use num_traits::{ToPrimitive, Zero};

use super::sparse::Label;
use super::{Memo, Stop, saved};
use crate::key::FOREIGN;
use crate::machine::{End, Machine};
use crate::sink::{At, Goal, Layout, Layouts, MAX_AXES, Sink};

/// The calls between two that leave their positions.
const STRIDE: usize = 16;

/// A path of this length gets a note.
const DEEP: usize = 1 << 20;

/// The calls in progress above a cell. Deeper calls cost more in missed returns than a cell does to list again.
const CELL_DEPTH: usize = 128;

/// The options that are looked up together, so that their slots are fetched at the same time.
const QUEUE: usize = 16;

/// The positions between two looks at the budget.
const BATCH: u64 = 256;

/// Why the calls are giving up.
enum Unwind {
    Deep,
    Reshape(usize, Layout, usize),
    MoreFlags,
    Stop(Stop),
}

/// Keys end to end.
struct Path {
    bytes: Vec<u8>,
    ends: Vec<usize>,
    lease: Lease,
}

impl Path {
    fn new(budget: &Budget) -> Self {
        Self { bytes: Vec::new(), ends: Vec::new(), lease: budget.empty_lease() }
    }

    fn get(&self, index: usize) -> &[u8] {
        &self.bytes[index.checked_sub(1).map_or(0, |before| self.ends[before])..self.ends[index]]
    }

    #[inline]
    fn push(&mut self, key: &[u8]) -> Result<()> {
        self.lease.reserve(&mut self.bytes, key.len())?;
        self.lease.reserve(&mut self.ends, 1)?;
        self.bytes.extend_from_slice(key);
        self.ends.push(self.bytes.len());
        Ok(())
    }

    fn truncate(&mut self, len: usize) {
        self.ends.truncate(len);
        self.bytes.truncate(self.ends.last().copied().unwrap_or(0));
    }
}

/// The option that the sink is being given.
#[derive(Default)]
struct Open {
    parts: u64,
    /// What built-in games add to its value beyond the lowest 31 bits.
    high: Option<Box<BigUint>>,
}

pub struct Walk<'a> {
    memo: &'a mut Memo,
    machine: &'a Machine,
    context: &'a SolveContext<'a>,
    depth: usize,
    most_depth: usize,
    open: Open,
    may_stop_early: bool,
    unwind: Option<Unwind>,
    /// The positions that the calls have left, the deepest first.
    left: Path,
    /// For each call in progress, the options that it has been offered and has not looked up.
    offered: Vec<Option<Box<Path>>>,
    spare: Vec<u8>,
    uncounted: u64,
}

impl<'a> Walk<'a> {
    pub fn value(
        memo: &'a mut Memo,
        machine: &'a Machine,
        context: &'a SolveContext<'a>,
        key: &[u8],
    ) -> Result<u32, Stop> {
        let (most_depth, open) = (memo.levels(), Open::default());
        let mut walk = Self {
            memo,
            machine,
            context,
            depth: 0,
            most_depth,
            open,
            may_stop_early: false,
            unwind: None,
            left: Path::new(context.budget),
            offered: Vec::new(),
            spare: Vec::new(),
            uncounted: 0,
        };
        let mut path = Path::new(context.budget);
        let result = machine.with_stack(|| walk.solve(key, &mut path)).map_err(|stop| match stop {
            Stop::Error(error) if error.kind() == ErrorKind::Budget && path.ends.len() > DEEP / 256 => {
                error.with_hint(walk.how_deep(&path)).into()
            }
            other => other,
        });
        context.budget.count(walk.uncounted, walk.uncounted);
        walk.memo.tick()?;
        result
    }

    fn solve(&mut self, start: &[u8], path: &mut Path) -> Result<u32, Stop> {
        let mut is_tracing = false;
        loop {
            let last = path.ends.len().checked_sub(1);
            let found = self.look_up(
                self.machine.tables.locate(last.map_or(start, |last| path.get(last)), &mut [0; MAX_AXES]),
            );
            match (found, last) {
                (Some(value), None) => return Ok(value),
                (Some(_), Some(last)) => path.truncate(last),
                (None, _) => self.mend()?,
            }
            for index in (0..self.left.ends.len()).rev() {
                // Play that goes round makes the path periodic, and then it comes back to its last power of two.
                let anchor = path.ends.len().checked_ilog2().map(|power| (1 << power) - 1);
                match anchor.filter(|&anchor| path.get(anchor) == self.left.get(index)) {
                    Some(anchor) if is_tracing => return Err(self.cycle(path, anchor, start).into()),
                    Some(anchor) => {
                        let key = path.get(anchor).to_vec();
                        path.truncate(0);
                        (is_tracing, self.most_depth) = (true, 1);
                        path.push(&key)?;
                        break;
                    }
                    None => path.push(self.left.get(index))?,
                }
            }
            // Each position that was left stands for a stride of calls that were unwound.
            self.context.budget.spend(200 * (STRIDE * self.left.ends.len()) as u64);
            self.left.truncate(0);
            if path.ends.len() > DEEP {
                let program = self.machine.program();
                program.remark(
                    program.script.functions[self.machine.tables.game(At::Key(start)) as usize].span,
                    || self.how_deep(path),
                );
            }
        }
    }

    fn how_deep(&self, path: &Path) -> String {
        let last = self
            .machine
            .show(At::Key(path.get(path.ends.len() - 1)))
            .map_or("...".into(), |call| brief(&call));
        format!(
            "play has gone about {} moves deep, to {last}; if it should have ended by then, a case is missing",
            STRIDE * path.ends.len()
        )
    }

    /// The error for the positions from `first` to the end of the path. It begins at the start, if that is one of them.
    fn cycle(&self, path: &Path, first: usize, start: &[u8]) -> Error {
        let len = path.ends.len() - first;
        let turn = (0..len).find(|&step| path.get(first + step) == start).unwrap_or(0);
        let show = |step| self.machine.show(At::Key(path.get(first + (turn + step) % len)));
        Error::cycle(len, |step| show(step).map_or_else(|_| "...".into(), |call| call.to_string()))
    }

    /// Deals with what made the calls give up, now that none is running.
    fn mend(&mut self) -> Result<(), Stop> {
        let (tables, budget) = (&self.machine.tables, self.context.budget);
        match self.unwind.take().expect("a cause") {
            Unwind::Deep => {}
            Unwind::Reshape(table, layout, axes) => self.memo.reshape(table, layout, axes, tables, budget)?,
            Unwind::MoreFlags => self.memo.more_flags(budget)?,
            Unwind::Stop(stop) => return Err(stop),
        }
        self.most_depth = self.most_depth.min(self.memo.levels());
        Ok(budget.poll()?)
    }

    #[cold]
    fn give_up<T>(&mut self, why: Unwind) -> Option<T> {
        self.unwind = Some(why);
        None
    }

    #[inline]
    fn or_stop<T>(&mut self, result: Result<T>) -> Option<T> {
        result.map_or_else(|error| self.give_up(Unwind::Stop(error.into())), Some)
    }

    #[cold]
    fn leave(&mut self, at: At) {
        let pushed = self.left.push(self.machine.tables.key(at, &mut self.spare));
        self.or_stop(pushed);
    }

    #[inline]
    fn look_up(&mut self, at: At) -> Option<u32> {
        let At::Cell(table, words) = at else {
            let key = self.machine.tables.key(at, &mut self.spare);
            return self.memo.sparse.get(key).or_else(|| self.evaluate(at, None));
        };
        let dense = &mut self.memo.dense[table];
        let index = dense.index(words);
        if let Some(value) = index.and_then(|index| dense.get(index)) {
            return Some(value);
        } else if dense.spilled
            && let Some(value) = self.memo.sparse.get(self.machine.tables.key(at, &mut self.spare))
        {
            index.into_iter().for_each(|index| dense.set(index, value));
            return Some(value);
        }
        if index.is_some() {
            dense.meet_inside();
        } else if let Some(layout) = dense.meet_outside(words, self.context.budget) {
            return self.give_up(Unwind::Reshape(table, layout, words.len()));
        }
        self.evaluate(at, index)
    }

    /// Takes the mex of the options, and keeps it: in this cell, if there is one.
    #[inline]
    fn evaluate(&mut self, at: At, cell: Option<usize>) -> Option<u32> {
        let most = if cell.is_some() { self.most_depth.min(CELL_DEPTH) } else { self.most_depth };
        if self.depth > 0 && (self.depth >= most || !self.machine.has_stack()) {
            self.leave(at);
            self.unwind.get_or_insert(Unwind::Deep);
            return None;
        }
        let (mode, machine) = (self.memo.mode, self.machine);
        let may_stop_early = mode.goal == Goal::Outcomes
            && machine.program().analysis.may_stop_early(machine.tables.game(at) as usize);
        let outer =
            (std::mem::take(&mut self.open), std::mem::replace(&mut self.may_stop_early, may_stop_early));
        self.depth += 1;
        self.memo.clear_flags(self.depth);
        let end = machine.run(at, mode, self);
        if self.offered.get(self.depth).is_some_and(Option::is_some) {
            self.take_offers(matches!(end, Ok(End::Options)));
        }
        let mex = self.memo.mex(self.depth);
        self.depth -= 1;
        (self.open, self.may_stop_early) = outer;
        let value = match self.or_stop(end).filter(|_| self.unwind.is_none()) {
            Some(End::Verdict(wins)) => Some(wins.into()),
            Some(End::Options) => mex.or_else(|| self.give_up(Unwind::MoreFlags)),
            _ => None,
        };
        let Some(value) = value else {
            if self.depth.is_multiple_of(STRIDE) && self.depth > 0 {
                self.leave(at);
            }
            return None;
        };
        match (at, cell) {
            (At::Cell(table, _), Some(index)) => self.memo.dense[table].set(index, value),
            _ => self.keep(at, value)?,
        }
        if let Some(saver) = &mut self.memo.saver {
            saved::save(at, value, &machine.tables, saver);
        }
        self.uncounted += 1;
        if self.uncounted == BATCH {
            self.context.budget.count(std::mem::take(&mut self.uncounted), BATCH);
            let saved = self.memo.tick();
            self.or_stop(saved.and(self.context.budget.poll_after(30 * BATCH)))?;
        }
        Some(value)
    }

    /// Flags the values of the options that this call has been offered, if they are still `wanted`.
    #[inline(never)]
    fn take_offers(&mut self, wanted: bool) {
        let Some(mut queue) = self.offered[self.depth].take() else { return };
        let (mut labels, len) = ([Label::default(); QUEUE], if wanted { queue.ends.len() } else { 0 });
        (0..len).for_each(|index| labels[index] = self.memo.sparse.prepare(queue.get(index)));
        for (index, &label) in labels[..len].iter().enumerate() {
            let key = queue.get(index);
            let Some(value) =
                self.memo.sparse.get_prepared(key, label).or_else(|| self.evaluate(At::Key(key), None))
            else {
                break;
            };
            self.memo.flag(self.depth, value);
        }
        queue.truncate(0);
        self.offered[self.depth] = Some(queue);
    }

    #[inline(never)]
    fn keep(&mut self, at: At, value: u32) -> Option<()> {
        if let At::Cell(table, _) = at {
            self.memo.dense[table].spilled = true;
        }
        let kept =
            self.memo.sparse.insert(self.machine.tables.key(at, &mut self.spare), value, self.context.budget);
        self.or_stop(kept)?;
        self.memo.note_scattered(value).map_or(Some(()), |stop| self.give_up(Unwind::Stop(stop)))
    }

    #[inline(never)]
    fn foreign(&mut self, key: &[u8], copies: u64) -> Option<u32> {
        let value = self.memo.foreign(key, self.machine, self.context);
        let value = self.or_stop(value)?;
        if value.bits() > 31 && copies % 2 == 1 {
            **self.open.high.get_or_insert_default() ^= &value >> 31;
        }
        (value & BigUint::from(u32::MAX >> 1)).to_u32()
    }
}

impl Sink for Walk<'_> {
    fn part(&mut self, at: At, copies: u64) -> Option<u32> {
        self.open.parts = self.open.parts.saturating_add(copies);
        if self.open.parts > 1 && !self.memo.adds() {
            return self.give_up(Unwind::Stop(Stop::Sums));
        }
        match at {
            At::Key(key) if crate::key::Reader::new(key).number() == FOREIGN => self.foreign(key, copies),
            _ => self.look_up(at),
        }
    }

    fn option(&mut self, value: u32) -> Flow {
        let Open { parts, high } = std::mem::take(&mut self.open);
        let value = if parts == 0 && self.memo.convention == Convention::Misere { 1 } else { value };
        self.memo.flag(self.depth, if high.is_none_or(|high| high.is_zero()) { value } else { u32::MAX });
        if value == 0 && self.may_stop_early { Break(()) } else { Continue(()) }
    }

    fn offer(&mut self, key: &[u8]) -> Flow {
        if self.offered.len() <= self.depth {
            self.offered.resize_with(self.depth + 1, || None);
        }
        let queue = self.offered[self.depth].get_or_insert_with(|| Box::new(Path::new(self.context.budget)));
        let (pushed, is_full) = (queue.push(key), queue.ends.len() == QUEUE);
        if self.or_stop(pushed).is_some() && is_full {
            self.take_offers(true);
        }
        if self.unwind.is_none() { Continue(()) } else { Break(()) }
    }

    fn restart(&mut self) {
        self.open = Open::default();
    }

    fn inline(&self) -> (*const Cell<u8>, *const Layouts) {
        (self.memo.flags(self.depth).as_ptr(), &*self.memo.layouts)
    }
}
