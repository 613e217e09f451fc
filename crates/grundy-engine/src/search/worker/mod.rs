//! One thread's walk down the game tree. The path is a vector, so its depth is limited by the memory budget.

mod sharing;

use std::sync::Arc;

use grundy_core::{Budget, GameGraph, Key, Result};
use hashbrown::HashMap;

pub use self::sharing::{Costly, Sight};
use super::busy::Busy;
use super::expand::{Expansion, Stacks};
use super::node::{Choice, END, Node, Step, Strategy};
use super::table::Table;
use crate::facts::{Facts, SMALL, Want, mex, only};
use crate::oracle::cycle_error;

/// Only the positions this near the root are watched for an answer from another thread. Deeper ones are too small to be worth it.
const SHARED_DEPTH: usize = 64;

/// A position on the path, with the question asked of it.
struct Frame<K, S> {
    key: K,
    want: Want,
    seen: u32,
    excluded: u32,
    strategy: Option<S>,
    /// Where its entries start on the stacks, and the choice that it waits for.
    first_choice: usize,
    first_link: usize,
    asked: usize,
    /// What it has asked of that choice.
    sought: Want,
    /// The thread's node count when it was entered.
    entered: u64,
}

enum Next {
    QueryArgs(usize, Want),
    Done(Facts),
}

impl<K: Key, S: Strategy> Frame<K, S> {
    #[inline]
    fn next(&mut self, choices: &[Choice<K>]) -> Next {
        loop {
            if Facts::Not(self.excluded).answers(self.want) {
                return Next::Done(Facts::Not(self.excluded));
            }
            let least = self.excluded.trailing_ones();
            if least >= SMALL {
                return self.next_of_plain_mex(choices);
            }
            // To find the value, try each in turn from the least.
            let set = if self.want == Want::VALUE { 1 << least } else { self.want.0 & !self.excluded };
            let node = Node { seen: self.seen, excluded: self.excluded, choices };
            match self.strategy.get_or_insert_with(|| S::begin(set)).step(&node) {
                Step::QueryArgs(index, want) => return Next::QueryArgs(index, want),
                Step::Is(value) => return Next::Done(Facts::Is(value)),
                Step::Not(set) => (self.excluded, self.strategy) = (self.excluded | set, None),
            }
        }
    }

    /// The value is not small, so nothing can be pruned.
    #[cold]
    fn next_of_plain_mex(&self, choices: &[Choice<K>]) -> Next {
        if let Some(index) =
            (self.asked..choices.len()).chain(0..self.asked).find(|&index| !choices[index].solved)
        {
            return Next::QueryArgs(index, Want::VALUE);
        }
        let values = (0..SMALL).chain(choices.iter().map(|choice| choice.nimber));
        Next::Done(Facts::Is(mex(values, SMALL as usize + choices.len())))
    }
}

pub struct Worker<K, S> {
    tree: Arc<dyn GameGraph<K>>,
    pub root: (K, Want),
    answer: Option<Facts>,
    frames: Vec<Frame<K, S>>,
    stacks: Stacks<K>,
    expansion: Expansion<K>,
    /// The marks of all threads, once there are several.
    busy: Option<Arc<Busy>>,
    /// The questions that are other workers' jobs. It stops at one that it cannot put off.
    pub taken: Option<Arc<Busy>>,
    pub waits_for: Option<(K, Want)>,
    pub costly: Costly<K>,
    /// The depth at which the path is next searched for a cycle.
    cycle_depth: usize,
    pub nodes: u64,
    pub filled: u64,
}

impl<K: Key, S: Strategy> Worker<K, S> {
    pub fn new(tree: Arc<dyn GameGraph<K>>, key: K, want: Want, budget: &Budget) -> Self {
        Self {
            tree,
            root: (key, want),
            answer: None,
            frames: Vec::new(),
            stacks: Stacks { choices: Vec::new(), links: Vec::new(), lease: budget.empty_lease() },
            expansion: Expansion::new(budget),
            busy: None,
            taken: None,
            waits_for: None,
            costly: Costly::from(u64::MAX),
            cycle_depth: 64,
            nodes: 0,
            filled: 0,
        }
    }

    pub fn join(&mut self, busy: Arc<Busy>) {
        self.frames.iter().for_each(|frame| busy.mark(frame.key, frame.want));
        self.busy = Some(busy);
    }

    /// Works for about `nodes` nodes. Gives the answer if it is found by then.
    pub fn run(&mut self, table: &Table<K>, nodes: u64) -> Result<Option<Facts>> {
        if self.busy.is_some() {
            self.catch_up(table);
        }
        let pause = self.nodes + nodes;
        while self.answer.is_none() && self.nodes < pause && self.waits_for.is_none() {
            let Some(frame) = self.frames.last_mut() else {
                self.enter(table, self.root.0, self.root.1, table.get(self.root.0))?;
                continue;
            };
            match frame.next(&self.stacks.choices[frame.first_choice..]) {
                Next::QueryArgs(index, want) => self.ask(table, index, want)?,
                Next::Done(facts) => {
                    let spent = self.nodes - frame.entered + 1;
                    self.filled += u64::from(table.put(frame.key, facts, spent));
                    self.costly.offer(frame.key, facts, spent);
                    self.leave(self.frames.len() - 1, facts);
                }
            }
        }
        Ok(self.answer)
    }

    /// Drops any work that another thread has finished.
    fn catch_up(&mut self, table: &Table<K>) {
        let settled = self.frames.iter().take(SHARED_DEPTH).enumerate().find_map(|(depth, frame)| {
            let facts = table.get(frame.key);
            facts.answers(frame.want).then_some((depth, facts))
        });
        if let Some((depth, facts)) = settled {
            self.leave(depth, facts);
        }
    }

    /// Asks about one option of the last frame. Its easier parts are solved first, one at each call.
    #[inline]
    fn ask(&mut self, table: &Table<K>, index: usize, want: Want) -> Result<()> {
        let frame = self.frames.last_mut().expect("a frame");
        (frame.asked, frame.sought) = (index, want);
        let later = &mut self.stacks.choices[frame.first_choice + index..];
        let (key, want) = match later[0].easier {
            END => (later[0].key, want.beside(later[0].nimber)),
            link => (self.stacks.links[frame.first_link + link as usize].key, Want::VALUE),
        };
        let facts = table.get(key);
        let has = |marks: &Option<Arc<Busy>>| marks.as_ref().is_some_and(|marks| marks.has(key, want));
        if !facts.answers(want) && (has(&self.busy) || has(&self.taken)) {
            if !later[0].deferred {
                later[0].deferred = true;
                later.rotate_left(1);
                return Ok(());
            } else if self.taken.is_some() {
                self.waits_for = Some((key, want));
                return Ok(());
            }
        }
        self.enter(table, key, want, facts)
    }

    #[inline]
    fn enter(&mut self, table: &Table<K>, key: K, want: Want, known: Facts) -> Result<()> {
        let (Facts::Not(known), false) = (known, known.answers(want)) else {
            self.deliver(known);
            return Ok(());
        };
        self.nodes += 1;
        let (seen, excluded) = self.expansion.survey(&*self.tree, table, key, Want(want.0 & !known))?;
        let excluded = excluded | known;
        if Facts::Not(excluded).answers(want) {
            self.filled += u64::from(table.put(key, Facts::Not(excluded), 1));
            self.costly.offer(key, Facts::Not(excluded), 1);
            self.deliver(Facts::Not(excluded));
            return Ok(());
        }
        let (first_choice, first_link) = (self.stacks.choices.len(), self.stacks.links.len());
        self.expansion.push_choices(&*self.tree, (want.0 & !excluded).trailing_zeros(), &mut self.stacks)?;
        self.stacks.lease.reserve(&mut self.frames, 1)?;
        self.busy.iter().for_each(|busy| busy.mark(key, want));
        let entered = self.nodes;
        self.frames.push(Frame {
            key,
            want,
            seen,
            excluded,
            strategy: None,
            first_choice,
            first_link,
            asked: 0,
            sought: want,
            entered,
        });
        if self.frames.len() >= self.cycle_depth { self.look_for_a_cycle() } else { Ok(()) }
    }

    /// Leaves the frame at `depth`, whose question `facts` answer, and all frames beyond it.
    #[inline]
    fn leave(&mut self, depth: usize, facts: Facts) {
        self.retreat(depth);
        self.deliver(facts);
    }

    #[inline]
    fn retreat(&mut self, depth: usize) {
        if let Some(busy) = &self.busy {
            self.frames[depth..].iter().for_each(|frame| busy.clear(frame.key, frame.want));
        }
        self.stacks.choices.truncate(self.frames[depth].first_choice);
        self.stacks.links.truncate(self.frames[depth].first_link);
        self.frames.truncate(depth);
    }

    /// Gives the last frame the facts that it waits for.
    #[inline]
    fn deliver(&mut self, facts: Facts) {
        let Some(frame) = self.frames.last_mut() else {
            self.answer = Some(facts);
            return;
        };
        let choice = &mut self.stacks.choices[frame.first_choice + frame.asked];
        match facts {
            Facts::Not(excluded) => choice.excluded |= excluded,
            Facts::Is(value) if choice.easier != END => {
                choice.nimber ^= value;
                choice.easier = self.stacks.links[frame.first_link + choice.easier as usize].next;
            }
            Facts::Is(value) => {
                choice.nimber ^= value;
                choice.solved = true;
                frame.seen |= only(choice.nimber);
                frame.excluded |= frame.seen;
            }
        }
    }

    /// A cycle makes the path grow for ever, so it is enough to look each time that the depth has doubled.
    #[cold]
    fn look_for_a_cycle(&mut self) -> Result<()> {
        self.cycle_depth *= 2;
        let bytes = 4 * self.frames.len() * size_of::<(K, usize)>();
        self.stacks.lease.grow(bytes)?;
        let mut depths = HashMap::with_capacity(self.frames.len());
        for (depth, frame) in self.frames.iter().enumerate() {
            if let Some(earlier) = depths.insert(frame.key, depth) {
                let cycle: Vec<K> = self.frames[earlier..depth].iter().map(|frame| frame.key).collect();
                return Err(cycle_error(&*self.tree, &cycle));
            }
        }
        self.stacks.lease.resize(self.stacks.lease.bytes() - bytes)
    }
}
