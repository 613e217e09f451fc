//! Solves a position depth first, on the processor's stack.
//!
//! When that is deep enough, or a table must move, every call gives up. Every few of them leave their positions, and
//! [the worker](super::worker) goes on from the last. So depth costs little memory, and compiled code may keep the address
//! of a table in a register. A position is listed about twice at worst, and the first time only up to an unsolved option.

use std::cell::Cell;
use std::ops::ControlFlow::{Break, Continue};
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{PoisonError, RwLockReadGuard};

use grundy_core::{Convention, Flow, Result};
use num_bigint::BigUint;
use num_traits::{ToPrimitive, Zero};

use super::Stop;
use super::claims::{self, Member, State};
use super::path::Path;
use super::sparse::{Label, Sparse};
use super::values::{Room, Values};
use super::worker::Worker;
use crate::key::{FOREIGN, Reader};
use crate::machine::{End, Machine};
use crate::sink::{At, Goal, Layouts, MAX_AXES, Sink};

/// The calls between two that leave their positions.
pub const STRIDE: usize = 16;

/// The calls in progress above a cell. Deeper calls cost more in missed returns than a cell does to list again.
const CELL_DEPTH: usize = 128;

/// The options that are looked up together, so that their slots are fetched at the same time.
const QUEUE: usize = 16;

/// A thread looks so often at a position that another is listing, and then lists it too.
const SPINS: usize = 1 << 14;

/// Why the calls are giving up.
pub enum Unwind {
    /// They are deep enough, or another thread needs the values to itself.
    Resume,
    Room(Box<Room>),
    /// Another thread has the position of the innermost call, which alone gives up.
    Taken,
    Stop(Stop),
}

/// The option that the sink is being given.
#[derive(Default)]
struct Open {
    parts: u64,
    /// What built-in games add to its value beyond the lowest 31 bits.
    high: Option<Box<BigUint>>,
    is_put_off: bool,
}

/// How a call stands to the claim on its position.
#[derive(Clone, Copy, Default, PartialEq)]
enum Claim {
    /// It needs the value, whoever else is working on it.
    #[default]
    Helping,
    /// It has met no unsolved option yet.
    Fresh,
    Held,
}

/// The innermost call.
#[derive(Default)]
struct Call {
    open: Open,
    may_stop_early: bool,
    hash: u64,
    claim: Claim,
    /// The parts that were put off before it began.
    put_off: usize,
}

/// A part that was left to another thread. The last one of an option has the value of the other parts.
struct PutOff {
    is_odd: bool,
    rest: Option<u32>,
}

pub struct Walk<'w, 'a> {
    values: &'w Values,
    /// It is let go only while the table grows.
    sparse: Option<RwLockReadGuard<'w, Sparse>>,
    worker: &'w mut Worker<'a>,
    machine: &'a Machine,
    member: Option<Member<'a>>,
    depth: usize,
    most_depth: usize,
    call: Call,
    pub unwind: Option<Unwind>,
    /// The positions that the calls have left, the deepest first.
    left: Path,
    /// For each call in progress, the options that it has been offered and has not looked up.
    offered: Vec<Option<Box<Path>>>,
    put_off: (Path, Vec<PutOff>),
    spare: Vec<u8>,
}

impl<'w, 'a> Walk<'w, 'a> {
    pub fn new(values: &'w Values, worker: &'w mut Worker<'a>, most_depth: usize) -> Result<Self> {
        Ok(Self {
            values,
            sparse: Some(values.sparse.read().unwrap_or_else(PoisonError::into_inner)),
            machine: worker.machine,
            member: worker.member,
            depth: 0,
            most_depth: worker.notes.flags.fit(values.bound)?.min(most_depth),
            call: Call::default(),
            unwind: None,
            left: Path::new(worker.budget),
            offered: Vec::new(),
            put_off: (Path::new(worker.budget), Vec::new()),
            spare: Vec::new(),
            worker,
        })
    }

    /// Why the calls gave up, and the positions that they left.
    pub fn end(self) -> (Option<Unwind>, Path) {
        (self.unwind, self.left)
    }

    #[inline]
    fn sparse(&self) -> &Sparse {
        self.sparse.as_ref().expect("the table")
    }

    /// Lets another thread make room in the sparse table, or makes it for a key of this length.
    #[cold]
    fn let_grow(&mut self, len: Option<usize>) -> Option<()> {
        let (lock, growers) = (&self.values.sparse, self.member.map(|member| &member.team.growers));
        self.sparse = None;
        let made = len.map_or(Ok(()), |len| claims::lock(lock, growers).make_room(len, self.worker.budget));
        self.sparse = Some(lock.read().unwrap_or_else(PoisonError::into_inner));
        self.or_stop(made)
    }

    #[cold]
    fn give_up<T>(&mut self, why: Unwind) -> Option<T> {
        self.unwind = Some(why);
        None
    }

    #[inline]
    fn or_stop<T>(&mut self, result: Result<T, impl Into<Stop>>) -> Option<T> {
        result.map_or_else(|stop| self.give_up(Unwind::Stop(stop.into())), Some)
    }

    #[cold]
    fn leave(&mut self, at: At) {
        let pushed = self.left.push(self.machine.tables.key(at, &mut self.spare));
        self.or_stop(pushed);
    }

    /// The value if it is known, and otherwise any cell for it.
    #[inline]
    fn known(&mut self, at: At) -> Result<u32, Option<usize>> {
        let (table, words) = match at {
            At::Key(key) => return self.sparse().get(key).ok_or(None),
            At::Cell(table, words) => (table, words),
        };
        let dense = &self.values.dense[table];
        let index = dense.index(words);
        if let Some(value) = index.and_then(|index| dense.get(index)) {
            return Ok(value);
        } else if dense.has_spilled()
            && let Some(value) = self
                .sparse
                .as_ref()
                .and_then(|sparse| sparse.get(self.machine.tables.key(at, &mut self.spare)))
        {
            index.into_iter().for_each(|index| dense.set(index, value));
            return Ok(value);
        }
        Err(index)
    }

    /// The value of a position. Without one, either the calls are giving up or it is left to another thread, which `insists`
    /// rules out unless that has solved it.
    #[inline]
    pub fn look_up(&mut self, at: At, insists: bool) -> Option<u32> {
        self.known(at).map_or_else(|cell| self.solve(at, cell, insists), Some)
    }

    #[inline]
    fn solve(&mut self, at: At, cell: Option<usize>, insists: bool) -> Option<u32> {
        if let At::Cell(table, words) = at {
            let tally = &mut self.worker.notes.tallies[table];
            if cell.is_some() {
                tally.inside += 1;
            } else if let Some(room) = self.values.room_for(table, words, tally, self.worker.budget) {
                return self.give_up(Unwind::Room(room));
            }
        }
        let most = if cell.is_some() { self.most_depth.min(CELL_DEPTH) } else { self.most_depth };
        if self.depth > 0 && (self.depth >= most || !self.machine.has_stack()) {
            self.leave(at);
            self.unwind.get_or_insert(Unwind::Resume);
            return None;
        }
        match self.member {
            None => self.evaluate(at, cell, 0, Claim::Helping),
            Some(member) => self.evaluate_in_team(at, cell, insists, member),
        }
    }

    #[inline(never)]
    fn evaluate_in_team(
        &mut self,
        at: At,
        cell: Option<usize>,
        insists: bool,
        member: Member,
    ) -> Option<u32> {
        if member.team.must_pause() {
            return self.give_up(Unwind::Resume);
        } else if member.team.growers.load(Relaxed) > 0 {
            self.let_grow(None)?;
        }
        let (hash, outer) = (claims::hash(at), (self.call.hash, self.call.claim));
        let is_claimed = member.claim(hash);
        if !is_claimed && !insists {
            self.call.claim = if outer.1 == Claim::Fresh { Claim::Held } else { outer.1 };
            return None;
        } else if !is_claimed && member.state(hash) == Some(State::Solved) {
            // It has only just been solved, or the mark is that of another position.
            if let Ok(value) = self.known(at) {
                return Some(value);
            }
            member.set(hash, None);
        }
        if outer.1 != Claim::Helping {
            member.set(outer.0, (outer.1 == Claim::Held).then_some(State::Below));
        }
        let claim =
            [[Claim::Helping; 2], [Claim::Fresh, Claim::Held]][usize::from(is_claimed)][usize::from(insists)];
        let value = self.evaluate(at, cell, hash, claim);
        if self.depth > 0 && self.unwind.is_none() {
            let goes_on = match outer.1 {
                Claim::Fresh => member.claim(outer.0),
                _ => member.state(outer.0) != Some(State::Solved),
            };
            if !goes_on {
                self.call.claim = Claim::Helping;
                return self.give_up(Unwind::Taken);
            } else if outer.1 != Claim::Helping {
                self.call.claim = Claim::Held;
                member.set(outer.0, Some(State::Listing));
            }
        } else if outer.1 == Claim::Fresh {
            self.call.claim = Claim::Helping;
        }
        value
    }

    /// Takes the mex of the options, and keeps it: in this cell, if there is one.
    #[inline]
    fn evaluate(&mut self, at: At, cell: Option<usize>, hash: u64, claim: Claim) -> Option<u32> {
        let (mode, machine, put_off) = (self.values.mode, self.machine, self.put_off.1.len());
        let may_stop_early = self.may_stop_early(at);
        let outer = std::mem::replace(
            &mut self.call,
            Call { open: Open::default(), may_stop_early, hash, claim, put_off },
        );
        self.depth += 1;
        self.worker.notes.flags.clear(self.depth);
        let end = machine.run(at, mode, self);
        let is_whole = matches!(end, Ok(End::Options));
        if self.offered.get(self.depth).is_some_and(Option::is_some) {
            self.take_offers(is_whole);
        }
        if self.put_off.1.len() > put_off {
            self.take_put_off(is_whole);
        }
        let value = match self.or_stop(end).filter(|_| self.unwind.is_none()) {
            Some(End::Verdict(wins)) => Some(wins.into()),
            Some(End::Options) => self.mex(),
            _ => None,
        };
        let value = value.and_then(|value| self.keep(at, cell, value).map(|()| value));
        self.depth -= 1;
        let claim = std::mem::replace(&mut self.call, outer).claim;
        if let Some(member) = self.member.filter(|_| value.is_some() || claim != Claim::Helping) {
            member.set(hash, value.map(|_| State::Solved));
        }
        if value.is_none()
            && self.unwind.take_if(|why| matches!(why, Unwind::Taken)).is_none()
            && self.depth.is_multiple_of(STRIDE)
            && self.depth > 0
        {
            self.leave(at);
        }
        value
    }

    /// Writes the values of the cells from `words` on, as one of those rises by 1, and counts them. It is
    /// [`look_up`](Self::look_up) for each, with the choice of the code and of the cell made once.
    pub fn cells(
        &mut self,
        table: usize,
        words: &mut [i64],
        axis: usize,
        line: &mut [u64],
        done: &mut usize,
    ) -> Option<()> {
        let (machine, dense, mode) = (self.machine, &self.values.dense[table], self.values.mode);
        let mut last = words.to_vec();
        last[axis] += line.len().checked_sub(1)? as i64;
        let ends = dense.index(words).zip(dense.index(&last)).filter(|_| !dense.has_spilled());
        let ready = ends.and_then(|_| machine.ready(table, [words, &last], mode));
        let (first, stride) = (ends.map_or(0, |ends| ends.0), dense.stride(axis));
        let may_stop_early = self.may_stop_early(At::Cell(table, words));
        for (place, value) in line.iter_mut().enumerate() {
            let (at, cell, mut found) = (At::Cell(table, words), first + place * stride, None);
            if let Some(ready) = ready.as_ref().filter(|_| dense.get(cell).is_none()) {
                (self.depth, self.call.may_stop_early) = (1, may_stop_early);
                self.worker.notes.flags.clear(1);
                let is_whole = machine.run_ready(ready, words, self);
                if self.offered.get(1).is_some_and(Option::is_some) {
                    self.take_offers(is_whole);
                }
                if is_whole && self.unwind.is_none() {
                    found = self.mex().filter(|&value| self.keep(at, Some(cell), value).is_some());
                    self.worker.notes.tallies[table].inside += 1;
                } else {
                    self.restart();
                }
                self.depth = 0;
                self.unwind.is_none().then_some(())?;
            }
            *value = found.or_else(|| self.look_up(at, true))?.into();
            (words[axis], *done) = (words[axis] + 1, *done + 1);
        }
        Some(())
    }

    #[inline]
    fn may_stop_early(&self, at: At) -> bool {
        self.values.mode.goal == Goal::Outcomes
            && self.machine.program().analysis.may_stop_early(self.machine.tables.game(at) as usize)
    }

    /// The value of the position whose options have been flagged.
    #[inline]
    fn mex(&mut self) -> Option<u32> {
        let (flags, Values { convention, mode, bound, .. }) = (&self.worker.notes.flags, self.values);
        let mex = if mode.goal == Goal::Outcomes {
            Some(flags.of(self.depth)[0].get().into())
        } else {
            flags.mex(self.depth)
        };
        let Some(mex) = mex else {
            return self.give_up(Unwind::Room(Box::new(Room::Value(*bound))));
        };
        let is_misere_end = mex == 0 && *convention == Convention::Misere && flags.are_clear(self.depth);
        Some(mex + u32::from(is_misere_end))
    }

    #[inline]
    fn keep(&mut self, at: At, cell: Option<usize>, value: u32) -> Option<()> {
        let mut scattered = None;
        match (at, cell) {
            (At::Cell(table, _), Some(index)) => self.values.dense[table].set(index, value),
            _ => scattered = Some(self.keep_scattered(at, value)?),
        }
        let noted = self.worker.note(at, value, scattered);
        self.or_stop(noted)
    }

    /// Gives the number of scattered positions.
    #[inline(never)]
    fn keep_scattered(&mut self, at: At, value: u32) -> Option<usize> {
        if let At::Cell(table, _) = at {
            self.values.dense[table].spill();
        }
        loop {
            let key = self.machine.tables.key(at, &mut self.spare);
            match (self.sparse.as_ref()?.insert(key, value), key.len()) {
                (None, len) => self.let_grow(Some(len))?,
                (count, _) => return count,
            }
        }
    }

    /// Flags the values of the options that this call has been offered, if they are still `wanted`.
    #[inline(never)]
    fn take_offers(&mut self, wanted: bool) {
        let Some(mut queue) = self.offered[self.depth].take() else { return };
        let (mut labels, len) = ([Label::default(); QUEUE], if wanted { queue.len() } else { 0 });
        (0..len).for_each(|index| labels[index] = self.sparse().prepare(queue.get(index)));
        for (index, &label) in labels[..len].iter().enumerate() {
            let key = queue.get(index);
            match self.sparse().get_prepared(key, label).or_else(|| self.solve(At::Key(key), None, false)) {
                Some(value) => self.worker.notes.flags.set(self.depth, value),
                None if self.put_off(At::Key(key), PutOff { is_odd: true, rest: Some(0) }).is_some() => {}
                None => break,
            }
        }
        queue.truncate(0);
        self.offered[self.depth] = Some(queue);
    }

    /// Notes a part that has no value yet, unless that is because the calls are giving up.
    #[inline(never)]
    fn put_off(&mut self, at: At, part: PutOff) -> Option<()> {
        self.unwind.is_none().then_some(())?;
        let pushed = self.put_off.0.push(self.machine.tables.key(at, &mut self.spare));
        self.or_stop(pushed).map(|()| self.put_off.1.push(part))
    }

    /// Flags the values of the options that this call has put off, if they are still `wanted`.
    #[inline(never)]
    fn take_put_off(&mut self, wanted: bool) {
        let (mut sum, mut key) = (0, Vec::new());
        for index in self.call.put_off..self.put_off.1.len() {
            self.put_off.0.get(index).clone_into(&mut key);
            let Some(value) = wanted.then(|| self.wait_for(&key)).flatten() else { break };
            let PutOff { is_odd, rest } = self.put_off.1[index];
            sum ^= value * u32::from(is_odd);
            if let Some(rest) = rest {
                self.worker.notes.flags.set(self.depth, std::mem::take(&mut sum) ^ rest);
            }
        }
        self.forget_put_off();
    }

    fn forget_put_off(&mut self) {
        self.put_off.0.truncate(self.call.put_off);
        self.put_off.1.truncate(self.call.put_off);
    }

    /// Waits for a position that another thread is listing, and helps with one that it is not.
    fn wait_for(&mut self, key: &[u8]) -> Option<u32> {
        let (member, words) = (self.member?, &mut [0; MAX_AXES]);
        let at = self.machine.tables.locate(key, words);
        let hash = claims::hash(at);
        while self.unwind.is_none() {
            if let Ok(value) = self.known(at) {
                return Some(value);
            }
            (0..SPINS)
                .take_while(|_| {
                    member.state(hash) == Some(State::Listing) && member.team.growers.load(Relaxed) == 0
                })
                .for_each(|_| std::hint::spin_loop());
            if let Some(value) = self.look_up(at, true) {
                return Some(value);
            }
        }
        None
    }

    #[inline(never)]
    fn foreign(&mut self, key: &[u8], copies: u64) -> Option<u32> {
        let value = self.worker.foreign(key);
        let value = self.or_stop(value)?;
        if value.bits() > 31 && copies % 2 == 1 {
            **self.call.open.high.get_or_insert_default() ^= &value >> 31;
        }
        (value & BigUint::from(u32::MAX >> 1)).to_u32()
    }
}

impl Sink for Walk<'_, '_> {
    fn part(&mut self, at: At, copies: u64) -> Option<u32> {
        self.call.open.parts = self.call.open.parts.saturating_add(copies);
        if self.call.open.parts > 1 && !self.values.adds() {
            return self.give_up(Unwind::Stop(Stop::Sums));
        }
        match at {
            At::Key(key) if Reader::new(key).number() == FOREIGN => self.foreign(key, copies),
            _ => self.look_up(at, false).or_else(|| {
                self.call.open.is_put_off = true;
                self.put_off(at, PutOff { is_odd: copies % 2 == 1, rest: None }).map(|()| 0)
            }),
        }
    }

    fn option(&mut self, value: u32) -> Flow {
        let Open { parts, high, is_put_off } = std::mem::take(&mut self.call.open);
        if is_put_off {
            self.put_off.1.last_mut().expect("a part").rest = Some(value);
            return Continue(());
        }
        let value = if parts == 0 && self.values.convention == Convention::Misere { 1 } else { value };
        self.worker
            .notes
            .flags
            .set(self.depth, if high.is_none_or(|high| high.is_zero()) { value } else { u32::MAX });
        if value == 0 && self.call.may_stop_early { Break(()) } else { Continue(()) }
    }

    fn offer(&mut self, key: &[u8]) -> Flow {
        if self.offered.len() <= self.depth {
            self.offered.resize_with(self.depth + 1, || None);
        }
        let queue = self.offered[self.depth].get_or_insert_with(|| Box::new(Path::new(self.worker.budget)));
        let (pushed, is_full) = (queue.push(key), queue.len() == QUEUE);
        if self.or_stop(pushed).is_some() && is_full {
            self.take_offers(true);
        }
        if self.unwind.is_none() { Continue(()) } else { Break(()) }
    }

    fn restart(&mut self) {
        self.call.open = Open::default();
        self.forget_put_off();
    }

    fn inline(&self) -> (*const Cell<u8>, *const Layouts) {
        (self.worker.notes.flags.of(self.depth).as_ptr(), &self.values.layouts)
    }
}
