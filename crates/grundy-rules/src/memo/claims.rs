//! Tells each thread which positions the others are working on.
//!
//! A thread puts off an option that another has claimed, and comes back to it when the rest are done. It holds no claim on its
//! way down the first unsolved options, since all threads come that way. On the way back up each position goes to the first
//! that returns to it. So even where every position needs the one below, the threads list several at once.
//!
//! A claim is a hash and may be lost. It only orders the work: no value rests on one.

use std::hash::BuildHasher;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64, AtomicUsize};
use std::sync::{PoisonError, RwLock, RwLockWriteGuard};

use foldhash::fast::FixedState;
use grundy_core::{Budget, Result, Zeroed};

use crate::sink::At;

/// A mark is a hash, a thread and a state, from the high end.
const HASH: u64 = !0 << 16;
const STATE: u64 = 3;
pub const MAX_THREADS: usize = 1 << 10;

const MARKS_EACH: usize = 1 << 12;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum State {
    /// Its options are being listed.
    Listing = 1,
    /// One of its options is being solved.
    Below = 2,
    Solved = 3,
}

/// What the threads share.
pub struct Team {
    marks: Zeroed<AtomicU64>,
    members: AtomicU64,
    /// The threads that are waiting to have all the values to themselves, and the sparse table.
    pub movers: AtomicUsize,
    pub growers: AtomicUsize,
    pub is_over: AtomicBool,
}

/// One thread of a team.
#[derive(Clone, Copy)]
pub struct Member<'a> {
    pub team: &'a Team,
    number: u64,
}

impl Team {
    pub fn new(threads: usize, budget: &Budget) -> Result<Self> {
        let marks = Zeroed::new(MARKS_EACH * threads.next_power_of_two(), budget)?;
        Ok(Self { marks, members: 0.into(), movers: 0.into(), growers: 0.into(), is_over: false.into() })
    }

    pub fn join(&self) -> Member<'_> {
        Member { team: self, number: self.members.fetch_add(1, Relaxed) << 2 }
    }

    /// Whether every thread should let go of the values.
    #[inline]
    pub fn must_pause(&self) -> bool {
        self.movers.load(Relaxed) > 0 || self.is_over.load(Relaxed)
    }
}

/// Takes a lock for writing, and is counted among those who wait for it meanwhile.
pub fn lock<'a, T>(lock: &'a RwLock<T>, waiting: Option<&AtomicUsize>) -> RwLockWriteGuard<'a, T> {
    waiting.inspect(|waiting| _ = waiting.fetch_add(1, Relaxed));
    let guard = lock.write().unwrap_or_else(PoisonError::into_inner);
    waiting.inspect(|waiting| _ = waiting.fetch_sub(1, Relaxed));
    guard
}

pub fn hash(at: At) -> u64 {
    HASH & match at {
        At::Cell(table, words) => FixedState::default().hash_one((table, words)),
        At::Key(key) => FixedState::default().hash_one(key),
    }
}

impl Member<'_> {
    fn mark(&self, hash: u64) -> &AtomicU64 {
        &self.team.marks[(hash >> 32) as usize & (self.team.marks.len() - 1)]
    }

    fn read(&self, hash: u64, mark: u64) -> Option<State> {
        let is_another = mark & HASH == hash && mark & !HASH & !STATE != self.number;
        [None, Some(State::Listing), Some(State::Below), Some(State::Solved)][(mark & STATE) as usize]
            .filter(|_| is_another)
    }

    /// What another thread has marked a position with.
    pub fn state(&self, hash: u64) -> Option<State> {
        self.read(hash, self.mark(hash).load(Relaxed))
    }

    /// Marks a position as being listed, unless another thread has marked it.
    pub fn claim(&self, hash: u64) -> bool {
        let (mark, own) = (self.mark(hash), hash | self.number | State::Listing as u64);
        let old = mark.load(Relaxed);
        self.read(hash, old).is_none() && mark.compare_exchange(old, own, Relaxed, Relaxed).is_ok()
    }

    pub fn set(&self, hash: u64, state: Option<State>) {
        self.mark(hash).store(state.map_or(0, |state| hash | self.number | state as u64), Relaxed);
    }
}
