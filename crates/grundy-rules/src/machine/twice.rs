//! Finds a rule that gives two answers for one position.
//!
//! That takes a change to something that outlives a listing, which only the interpreter can make. A memo at the top
//! level makes such changes too, and is legal. So from the first change on, positions are listed again: by this machine,
//! and by a twin that has had another past, and lists each position in one go.

use std::cell::{Cell, RefCell};
use std::hash::BuildHasher;
use std::ops::ControlFlow::{Break, Continue};
use std::sync::atomic::Ordering::Relaxed;

use foldhash::fast::FixedState;
use grundy_core::{Error, ErrorKind, Flow, Result, brief};
use hashbrown::HashSet;

use super::Machine;
use crate::interpret::Term;
use crate::key::FOREIGN;
use crate::listing::explore;
use crate::sink::{At, Sink, Tables};

/// So many listings are checked, and after that one in `SAMPLE`, which is a prime so as to keep step with no pattern.
const FIRST: usize = 256;
const SAMPLE: usize = 61;

/// The steps that the twin may take on positions that play has not asked for.
const STEPS: isize = 1 << 20;

/// What a listing has given.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Digest {
    options: usize,
    hash: u64,
    /// Any verdict, if the rule has come to its end.
    pub end: Option<Option<bool>>,
}

impl Digest {
    pub fn add(&mut self, option: &[Term]) {
        (self.options, self.hash) = (self.options + 1, FixedState::default().hash_one((self.hash, option)));
    }
}

#[derive(Default)]
pub struct Watch {
    /// Whether compiled code must not run: it would not be checked, or its constants are out of date.
    pub needs_interpreter: Cell<bool>,
    /// Since the first change, the listings that were cut short and those that were whole.
    listings: Cell<[usize; 2]>,
    /// How often the positions after a change have been explored.
    rounds: Cell<u32>,
    twin: RefCell<Option<Box<Machine>>>,
}

/// Takes so many options, and keeps the keys of the first parts that are games of the file.
struct Skim<'a> {
    left: usize,
    tables: &'a Tables,
    keys: Vec<Vec<u8>>,
}

impl Sink for Skim<'_> {
    fn part(&mut self, at: At, _: u64) -> Option<u32> {
        if self.keys.len() < FIRST && self.tables.game(at) != FOREIGN {
            self.keys.push(self.tables.key(at, &mut Vec::new()).to_vec());
        }
        Some(0)
    }

    fn option(&mut self, _: u32) -> Flow {
        self.left -= 1;
        if self.left == 0 { Break(()) } else { Continue(()) }
    }

    fn restart(&mut self) {}
}

/// Whether a second listing contradicts the first. A memo that is less full may need deeper calls, which shows nothing.
fn differs(first: Digest, second: Result<(Digest, Vec<Vec<u8>>)>) -> Result<bool> {
    match second {
        Ok((second, _)) => Ok(first != second),
        Err(error) if error.kind() == ErrorKind::Input => Ok(!error.message().starts_with("RecursionError")),
        Err(error) => Err(error),
    }
}

impl Machine {
    /// How often it has changed something that outlives a listing.
    pub fn changes(&self) -> u64 {
        self.runtime.state.borrow().changes
    }

    /// Whether it is sure not to have been stopped half way through such a change.
    pub fn is_whole(&self) -> bool {
        self.changes() == 0 || self.runtime.budget.poll().is_ok()
    }

    #[inline]
    pub(super) fn notice_changes(&self) {
        let state = self.runtime.state.borrow();
        if state.changes > 0 {
            let is_early = self.watch.listings.get().iter().sum::<usize>() < FIRST;
            self.watch.needs_interpreter.set(is_early || state.constants_changed);
            if !self.program().has_changed.load(Relaxed) {
                self.program().has_changed.store(true, Relaxed);
            }
        }
    }

    /// Checks a listing, if that is due. The twin is spared the one that made the first change, so that it shows whether
    /// later ones rest on that.
    pub(super) fn list_again(&self, at: At, digest: Digest, had_changed: bool) -> Result<()> {
        if self.changes() == 0 || digest == Digest::default() {
            return Ok(());
        }
        let mut listings = self.watch.listings.get();
        let count = &mut listings[usize::from(digest.end.is_some())];
        *count += 1;
        let is_due = *count <= FIRST || count.is_multiple_of(SAMPLE) || !had_changed;
        self.watch.listings.set(listings);
        if !is_due {
            return Ok(());
        }
        let (spare, most) = (&mut Vec::new(), digest.options + usize::from(digest.end.is_some()));
        let key = self.tables.key(at, spare);
        let again = self.skim(key, most);
        let next = again.as_ref().ok().filter(|_| !had_changed).map(|(_, next)| next.clone());
        if differs(digest, again)?
            || had_changed && differs(digest, self.with_twin(|twin| twin.skim(key, most)))?
        {
            return Err(self.two_answers(key));
        }
        next.map_or(Ok(()), |next| self.check_after_change(next))
    }

    /// Checks the first positions from some that have come with a change. A memo may have them already, or another
    /// machine may list them, and then nothing else would.
    pub fn check_after_change(&self, starts: Vec<Vec<u8>>) -> Result<()> {
        let rounds = self.watch.rounds.replace(self.watch.rounds.get().saturating_add(1)).min(6);
        let mut steps = STEPS >> rounds;
        let result = explore(starts, FIRST >> rounds, &mut HashSet::new(), |key| {
            // The twin goes first, as only it may be stopped half way.
            let theirs = self.with_twin(|twin| twin.within_steps(&mut steps, || twin.skim(key, FIRST)));
            if theirs.as_ref().is_err_and(|error| error.kind() != ErrorKind::Input) {
                return theirs.map(|(_, next)| next);
            }
            match self.skim(key, FIRST) {
                Ok((ours, next)) => {
                    if differs(ours, theirs)? {
                        Err(self.two_answers(key))
                    } else {
                        Ok(next)
                    }
                }
                // An exception is for play to meet.
                Err(error) if error.kind() == ErrorKind::Input => Ok(Vec::new()),
                Err(error) => Err(error),
            }
        });
        if steps < 0 { self.program().check_purity() } else { result }
    }

    fn skim(&self, key: &[u8], most: usize) -> Result<(Digest, Vec<Vec<u8>>)> {
        let (mut digest, mut skim) =
            (Digest::default(), Skim { left: most, tables: &self.tables, keys: Vec::new() });
        self.interpret(self.tables.game(At::Key(key)) as usize, At::Key(key), &mut skim, &mut digest)?;
        Ok((digest, skim.keys))
    }

    /// A twin whose work fails is dropped.
    fn with_twin<T>(&self, work: impl FnOnce(&Machine) -> Result<T>) -> Result<T> {
        let (budget, set_order) = (&self.runtime.budget, self.runtime.state.borrow().set_order);
        let new = || Machine::new(self.runtime.program.clone(), set_order, budget).map(Box::new);
        let mut twin = self.watch.twin.take().map_or_else(new, Ok)?;
        twin.spend_from(budget);
        twin.enter(&self.instance.0);
        let result = work(&twin)?;
        self.watch.twin.replace(Some(twin));
        Ok(result)
    }

    fn two_answers(&self, key: &[u8]) -> Error {
        let position = self.show(At::Key(key)).map_or("one".into(), |call| brief(&call));
        self.program().impure(
            self.tables.game(At::Key(key)) as usize,
            format_args!("{position} has given different options at two times"),
            "something outside the game changes during play, and is no mere memo; make it an argument",
        )
    }

    /// Gives the interpreter so many steps for some work, and takes off those that it has used.
    pub fn within_steps<T>(&self, steps: &mut isize, work: impl FnOnce() -> T) -> T {
        self.runtime.state.borrow_mut().patience = Some(*steps);
        let result = work();
        *steps = self.runtime.state.borrow_mut().patience.take().unwrap_or_default();
        result
    }
}
