//! One thread's work on a memo. It keeps the path from the start, and [walks](super::walk) from the last position of that.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Mutex, PoisonError, RwLock};
use std::time::{Duration, Instant};

use grundy_core::{Budget, Error, ErrorKind, Result, Saver, SolveContext, brief};
use num_bigint::BigUint;

use super::built_in::BuiltIn;
use super::claims::{self, Member};
use super::dense::Tally;
use super::flags::Flags;
use super::path::Path;
use super::values::Values;
use super::walk::{STRIDE, Unwind, Walk};
use super::{Stop, Watch, saved};
use crate::machine::Machine;
use crate::sink::{At, MAX_AXES, MAX_TABLES};

/// A path of this length gets a note.
const DEEP: usize = 1 << 20;

/// The positions between two looks at the budget.
const BATCH: u32 = 256;

/// What a thread keeps from one question to the next.
pub struct Notes {
    pub flags: Flags,
    pub tallies: [Tally; MAX_TABLES],
    /// Of the values of scattered positions.
    pub largest: u32,
}

impl Notes {
    pub fn new(tallies: [Tally; MAX_TABLES], budget: &Budget) -> Self {
        Self { flags: Flags::new(budget), tallies, largest: 0 }
    }
}

/// Tells when positions take long enough for threads to gain more than their claims cost.
#[derive(Clone, Copy, Default)]
pub struct Pace {
    pub for_how_long: Duration,
    pub each: Duration,
}

impl Pace {
    pub const WORTH_THREADS: Self =
        Self { for_how_long: Duration::from_millis(40), each: Duration::from_nanos(600) };
}

pub struct Worker<'a> {
    values: &'a RwLock<Values>,
    saver: Option<&'a Mutex<Saver>>,
    pub machine: &'a Machine,
    pub budget: &'a Budget,
    pub notes: &'a mut Notes,
    pub member: Option<Member<'a>>,
    /// These are for the caller's own thread, and the last two for when it is alone.
    pub watch: Option<&'a mut dyn Watch>,
    pub built_in: Option<(&'a mut BuiltIn, &'a SolveContext<'a>)>,
    /// The pace at which it stops for more threads, and the positions since some time.
    pub pace: Option<(Pace, Option<Instant>, u32)>,
    uncounted: u32,
}

impl Drop for Worker<'_> {
    fn drop(&mut self) {
        self.budget.count(self.uncounted.into(), self.uncounted.into());
    }
}

impl<'a> Worker<'a> {
    pub fn new(
        values: &'a RwLock<Values>,
        saver: Option<&'a Mutex<Saver>>,
        machine: &'a Machine,
        budget: &'a Budget,
        notes: &'a mut Notes,
    ) -> Self {
        Self {
            values,
            saver,
            machine,
            budget,
            notes,
            member: None,
            watch: None,
            built_in: None,
            pace: None,
            uncounted: 0,
        }
    }

    /// The value of a position, by way of a path of positions that it needs.
    pub fn value(&mut self, start: &[u8], path: &mut Path) -> Result<u32, Stop> {
        let machine = self.machine;
        let result = machine.with_stack(|| self.descend(start, path)).map_err(|stop| match stop {
            Stop::Error(error) if error.kind() == ErrorKind::Budget && path.len() > DEEP / 256 => {
                error.with_hint(self.how_deep(path)).into()
            }
            other => other,
        });
        self.tick()?;
        result
    }

    /// Walks until the calls give up or `work` ends, and deals with what made them. Gives the positions that they have left.
    fn walk<T>(
        &mut self,
        most_depth: usize,
        work: impl FnOnce(&mut Walk) -> Option<T>,
    ) -> Result<Result<T, Path>, Stop> {
        let values = self.values.read().unwrap_or_else(PoisonError::into_inner);
        let mut walk = Walk::new(&values, self, most_depth)?;
        if let Some(done) = work(&mut walk) {
            return Ok(Ok(done));
        }
        let (unwind, left) = walk.end();
        drop(values);
        let team = self.member.map(|member| member.team);
        match unwind {
            Some(Unwind::Stop(stop)) => return Err(stop),
            Some(Unwind::Room(room)) => {
                let mut values = claims::lock(self.values, team.map(|team| &team.movers));
                values.make(&room, &self.machine.tables, self.budget)?;
            }
            _ => {}
        }
        self.budget.poll()?;
        if team.is_some_and(|team| team.is_over.load(Relaxed)) { Err(Stop::Threads) } else { Ok(Err(left)) }
    }

    fn descend(&mut self, start: &[u8], path: &mut Path) -> Result<u32, Stop> {
        let (tables, mut is_tracing) = (&self.machine.tables, false);
        loop {
            let walked = self.walk(if is_tracing { 1 } else { usize::MAX }, |walk| {
                loop {
                    let (last, words) = (path.last(), &mut [0; MAX_AXES]);
                    let value = walk.look_up(tables.locate(last.unwrap_or(start), words), last.is_none());
                    if walk.unwind.is_some() || last.is_none() {
                        return value;
                    }
                    path.truncate(path.len() - 1);
                }
            })?;
            let left = match walked {
                Ok(value) => return Ok(value),
                Err(left) => left,
            };
            for key in (0..left.len()).rev().map(|index| left.get(index)) {
                // Play that goes round makes the path periodic, and then it comes back to its last power of two.
                let anchor = path.len().checked_ilog2().map(|power| (1 << power) - 1);
                match anchor.filter(|&anchor| path.get(anchor) == key) {
                    Some(_) if self.member.is_some() => return Err(Stop::Threads),
                    Some(anchor) if is_tracing => return Err(self.cycle(path, anchor, start).into()),
                    Some(_) => {
                        (is_tracing, self.pace) = (true, None);
                        path.truncate(0);
                        path.push(key)?;
                        break;
                    }
                    None => path.push(key)?,
                }
            }
            // Each position that was left stands for a stride of calls that were unwound.
            self.budget.spend(200 * (STRIDE * left.len()) as u64);
            if path.len() > DEEP {
                let program = self.machine.program();
                program.remark(program.script.functions[tables.game(At::Key(start)) as usize].span, || {
                    self.how_deep(path)
                });
            }
        }
    }

    /// Writes the values of the cells from `words` on, as one of those rises by 1. It stops at the first that needs a
    /// path or fails, and gives how many it has written.
    pub fn cells(&mut self, table: usize, words: &mut [i64], axis: usize, line: &mut [u64]) -> usize {
        let (machine, mut done) = (self.machine, 0);
        let fill = |walk: &mut Walk| walk.cells(table, words, axis, line, &mut done);
        _ = machine.with_stack(|| self.walk(usize::MAX, fill));
        done
    }

    /// Takes note of a new value, which may have brought the scattered positions to some number.
    #[inline]
    pub fn note(&mut self, at: At, value: u32, scattered: Option<usize>) -> Result<(), Stop> {
        if let Some(saver) = self.saver {
            saved::save(at, value, &self.machine.tables, saver);
        }
        self.uncounted += 1;
        if let Some((watch, count)) = self.watch.as_mut().zip(scattered) {
            self.notes.largest = self.notes.largest.max(value);
            watch.scattered(count, self.notes.largest)?;
        }
        if self.uncounted < BATCH { Ok(()) } else { self.end_batch() }
    }

    #[inline(never)]
    fn end_batch(&mut self) -> Result<(), Stop> {
        let batch = std::mem::take(&mut self.uncounted);
        self.budget.count(batch.into(), batch.into());
        self.tick().and(self.budget.poll_after(30 * u64::from(batch)))?;
        let Some((pace, since, positions)) = &mut self.pace else { return Ok(()) };
        *positions += since.map_or(0, |_| batch);
        let elapsed = since.get_or_insert_with(Instant::now).elapsed();
        if elapsed >= pace.for_how_long {
            if elapsed >= pace.each * *positions {
                return Err(Stop::Threads);
            }
            (*since, *positions) = (None, 0);
        }
        Ok(())
    }

    /// Saves the new values if that is due.
    fn tick(&self) -> Result<()> {
        self.saver.map_or(Ok(()), |saver| saver.lock().unwrap_or_else(PoisonError::into_inner).tick())
    }

    /// The value of a built-in game. The engine belongs to one thread, so a team stops at one.
    pub fn foreign(&mut self, key: &[u8]) -> Result<BigUint, Stop> {
        let (built_in, context) = self.built_in.as_mut().ok_or(Stop::Threads)?;
        self.pace = None;
        Ok(built_in.value(key, self.machine, context)?)
    }

    fn how_deep(&self, path: &Path) -> String {
        let last = path.last().and_then(|key| self.machine.show(At::Key(key)).ok());
        format!(
            "play has gone about {} moves deep, to {}; if it should have ended by then, a case is missing",
            STRIDE * path.len(),
            last.map_or("...".into(), |call| brief(&call))
        )
    }

    /// The error for the positions from `first` to the end of the path. It begins at the start, if that is one of them.
    fn cycle(&self, path: &Path, first: usize, start: &[u8]) -> Error {
        let len = path.len() - first;
        let turn = (0..len).find(|&step| path.get(first + step) == start).unwrap_or(0);
        let show = |step| self.machine.show(At::Key(path.get(first + (turn + step) % len)));
        Error::cycle(len, |step| show(step).map_or_else(|_| "...".into(), |call| call.to_string()))
    }
}
