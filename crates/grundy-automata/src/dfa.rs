//! A deterministic automaton as a dense table, and how one is built and made minimal.

use std::hash::{BuildHasher, Hash};
use std::sync::Arc;

use grundy_core::{Error, Lease, Result};
use grundy_logic::{Automaton, Numeration, Var};
use hashbrown::{DefaultHashBuilder, HashTable};
use indexmap::IndexSet;

use crate::Automata;

const MAX_LETTERS: usize = 1 << 16;

/// A set of values of some variables. It says nothing of any other variable.
#[derive(Clone)]
pub struct Dfa {
    /// One for each track, in rising order.
    pub(crate) vars: Vec<Var>,
    pub(crate) table: Arc<Table>,
}

pub(crate) struct Table {
    pub letters: usize,
    pub accepts: Vec<bool>,
    pub next: Vec<u32>,
    pub lease: Lease,
}

impl Table {
    #[inline]
    pub fn row(&self, state: usize) -> &[u32] {
        &self.next[state * self.letters..][..self.letters]
    }

    /// Adds a state, whose row is to be pushed next.
    pub fn add(&mut self, accepts: bool) -> Result<()> {
        self.lease.reserve(&mut self.next, self.letters)?;
        // This also pays for whatever names the state while the table is made.
        self.lease.grow(48)?;
        self.accepts.push(accepts);
        Ok(())
    }

    /// The state from which nothing is accepted. A minimal automaton has one at most.
    pub fn dead(&self) -> Option<u32> {
        let is_dead = |&state: &u32| {
            !self.accepts[state as usize] && self.row(state as usize).iter().all(|&next| next == state)
        };
        (0..self.accepts.len() as u32).find(is_dead)
    }
}

impl Dfa {
    /// Its variables, in rising order.
    pub fn vars(&self) -> &[Var] {
        &self.vars
    }

    /// Its states, apart from one that accepts nothing.
    pub fn states(&self) -> usize {
        self.table.accepts.len() - usize::from(self.table.dead().is_some())
    }

    /// Whether it holds for no values.
    pub fn is_empty(&self) -> bool {
        !self.table.accepts.contains(&true)
    }
}

impl Automata {
    pub(crate) fn letters(&self, tracks: usize) -> Result<usize> {
        let letters =
            self.numeration.radix().checked_pow(tracks as u32).filter(|&letters| letters <= MAX_LETTERS);
        letters.ok_or_else(|| {
            Error::budget(format!("an automaton would read {tracks} numbers at once, which is too many"))
        })
    }

    pub(crate) fn table(&self, letters: usize) -> Table {
        Table { letters, accepts: Vec::new(), next: Vec::new(), lease: self.budget.empty_lease() }
    }

    /// For each letter on some tracks, the sum of its digits times these weights.
    pub(crate) fn weighted<T>(&self, weights: &[T]) -> Result<Vec<T>>
    where
        T: Copy + Default + std::ops::Add<Output = T>,
    {
        let mut sums = Vec::with_capacity(self.letters(weights.len())?);
        sums.push(T::default());
        for &weight in weights {
            let lower = sums.len();
            (0..lower * (self.numeration.radix() - 1)).for_each(|letter| sums.push(sums[letter] + weight));
        }
        Ok(sums)
    }

    /// For each letter on the tracks `all`, the letter that it gives the tracks `own`, which are among those.
    pub(crate) fn spelling(&self, own: &[Var], all: &[Var]) -> Result<Vec<usize>> {
        let place = |track: usize| self.numeration.radix().pow(track as u32);
        let weight = |var: &Var| (0..own.len()).filter(|&track| own[track] == *var).map(place).sum();
        self.letters(own.len())?;
        self.weighted(&Vec::from_iter(all.iter().map(weight)))
    }

    /// The automaton whose states are those that can be reached from `start`.
    pub(crate) fn build<S: Copy + Eq + Hash>(
        &self,
        vars: Vec<Var>,
        start: S,
        step: impl Fn(S, usize) -> S,
        accepts: impl Fn(S) -> bool,
    ) -> Result<Dfa> {
        let mut table = self.table(self.letters(vars.len())?);
        let mut states = IndexSet::<S, DefaultHashBuilder>::from_iter([start]);
        while let Some(&state) = states.get_index(table.accepts.len()) {
            if table.accepts.len().is_multiple_of(16) {
                self.budget.poll_after(160 * table.letters as u64)?;
            }
            table.add(accepts(state))?;
            let mut last = (start, 0);
            for next in (0..table.letters).map(|letter| step(state, letter)) {
                last = if next == last.0 { last } else { (next, states.insert_full(next).0 as u32) };
                table.next.push(last.1);
            }
        }
        drop(states);
        self.minimal(vars, table)
    }

    /// Moore's refinement, of a table whose states can all be reached.
    pub(crate) fn minimal(&self, vars: Vec<Var>, table: Table) -> Result<Dfa> {
        let (count, hasher) = (table.accepts.len(), DefaultHashBuilder::default());
        let mut classes =
            Vec::from_iter(table.accepts.iter().map(|&accepts| u32::from(accepts != table.accepts[0])));
        let (mut before, mut merged, mut row) = (0, self.table(table.letters), Vec::new());
        loop {
            // Each class so far has a row of `merged`, and is known by the class that it was split from.
            let (mut seen, mut finer) = (HashTable::<(u64, u32, u32)>::new(), Vec::with_capacity(count));
            merged.accepts.clear();
            merged.next.clear();
            for state in 0..count {
                if state.is_multiple_of(256) {
                    self.budget.poll_after(512 * table.letters as u64)?;
                }
                row.clear();
                row.extend(table.row(state).iter().map(|&next| classes[next as usize]));
                let (class, hash) = (classes[state], hasher.hash_one((classes[state], &row)));
                let is_same = |own: &(u64, u32, u32)| {
                    own.0 == hash && own.1 == class && merged.row(own.2 as usize) == row
                };
                finer.push(seen.find(hash, is_same).map_or(merged.accepts.len() as u32, |own| own.2));
                if finer[state] as usize == merged.accepts.len() {
                    seen.insert_unique(hash, (hash, class, finer[state]), |own| own.0);
                    merged.lease.reserve(&mut merged.next, row.len())?;
                    merged.next.extend(&row);
                    merged.accepts.push(table.accepts[state]);
                }
            }
            // Classes are numbered as they are met, so if none has split, the rows already speak of the new numbers.
            if merged.accepts.len() == std::mem::replace(&mut before, merged.accepts.len()) {
                return self.without_idle_tracks(Dfa { vars, table: Arc::new(merged) });
            }
            classes = finer;
        }
    }

    /// In a base, a track whose digits change nothing is left out. Elsewhere a track at least checks its word.
    fn without_idle_tracks(&self, dfa: Dfa) -> Result<Dfa> {
        let (Numeration::Base(_), radix, old) = (self.numeration, self.numeration.radix(), &dfa.table) else {
            return Ok(dfa);
        };
        let is_used = |track: usize| {
            let place = radix.pow(track as u32);
            old.next.chunks(place * radix).any(|run| run[place..] != run[..run.len() - place])
        };
        let used = Vec::from_iter((0..dfa.vars.len()).filter(|&track| is_used(track)));
        if used.len() == dfa.vars.len() {
            return Ok(dfa);
        }
        let letters = self.weighted(&Vec::from_iter(used.iter().map(|&track| radix.pow(track as u32))))?;
        let mut table = self.table(letters.len());
        for (state, &accepts) in old.accepts.iter().enumerate() {
            table.add(accepts)?;
            table.next.extend(letters.iter().map(|&letter| old.row(state)[letter]));
        }
        Ok(Dfa { vars: used.into_iter().map(|track| dfa.vars[track]).collect(), table: Arc::new(table) })
    }

    /// The set that an automaton gives these variables, of which several may be the same. Its letter 0 keeps it in state 0.
    pub fn import(&self, automaton: &Automaton, vars: &[Var]) -> Result<Dfa> {
        let (letters, next) = (self.letters(automaton.tracks)?, &automaton.next);
        assert!(next[0] == 0 && vars.len() == automaton.tracks, "an automaton that ignores leading zeros");
        let all = sorted(vars.iter().copied());
        let own = self.spelling(vars, &all)?;
        let step = |state: u32, letter: usize| next[state as usize * letters + own[letter]];
        self.only_words(self.build(all, 0, step, |state| automaton.accepts[state as usize])?)
    }

    /// The reverse, for distinct variables that include its own.
    pub fn export(&self, dfa: &Dfa, vars: &[Var]) -> Result<Automaton> {
        let dfa = self.widened(dfa, vars)?;
        let (own, table) = (self.spelling(&dfa.vars, vars)?, &dfa.table);
        let _lease = self.budget.lease(4 * own.len() * table.accepts.len())?;
        let rows = (0..table.accepts.len())
            .flat_map(|state| own.iter().map(move |&letter| table.row(state)[letter]));
        Ok(Automaton { tracks: vars.len(), accepts: table.accepts.clone(), next: rows.collect() })
    }
}

pub(crate) fn sorted(vars: impl IntoIterator<Item = Var>) -> Vec<Var> {
    Vec::from_iter(std::collections::BTreeSet::from_iter(vars))
}
