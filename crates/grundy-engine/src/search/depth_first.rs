//! One thread's depth-first walk down the game tree. The path is a vector, so its depth is limited by the memory budget.

use std::hash::Hash;
use std::sync::Arc;

use grundy_core::{Budget, GameGraph, Key, Result};
use hashbrown::HashMap;

use super::busy::Busy;
use super::expand::{Expansion, Stacks};
use super::node::{Choice, END, Node, Step, Strategy};
use super::table::Table;
use super::walk::{Lead, SHARED_DEPTH, Tables, Tally, Walk};
use crate::facts::{Facts, SMALL, Want, mex, only};
use crate::oracle::cycle_error;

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

pub struct DepthFirst<K, S> {
    tree: Arc<dyn GameGraph<K>>,
    root: (K, Want),
    answer: Option<Facts>,
    frames: Vec<Frame<K, S>>,
    stacks: Stacks<K>,
    expansion: Expansion<K>,
    /// The marks of all threads, once there are several.
    busy: Option<Arc<Busy>>,
    /// The depth at which the path is next searched for a cycle.
    cycle_depth: usize,
    tally: Tally<K>,
    budget: Budget,
}

impl<K: Key, S: Strategy> Walk<K> for DepthFirst<K, S> {
    fn run(&mut self, tables: &Tables<K>, nodes: u64) -> Result<Option<Facts>> {
        if self.busy.is_some() {
            self.catch_up(tables);
        }
        let (table, pause) = (&tables.facts, self.tally.nodes + nodes);
        while self.answer.is_none() && self.tally.nodes < pause {
            let Some(frame) = self.frames.last_mut() else {
                self.enter(table, self.root.0, self.root.1, table.get(self.root.0))?;
                continue;
            };
            match frame.next(&self.stacks.choices[frame.first_choice..]) {
                Next::QueryArgs(index, want) => self.ask(table, index, want)?,
                Next::Done(facts) => {
                    self.tally.record(table, frame.key, facts, self.tally.nodes - frame.entered + 1);
                    self.leave(self.frames.len() - 1, facts);
                }
            }
        }
        Ok(self.answer)
    }

    fn tally(&mut self) -> &mut Tally<K> {
        &mut self.tally
    }

    fn join(&mut self, busy: Arc<Busy>) {
        self.frames.iter().for_each(|frame| busy.mark(frame.key, frame.want));
        self.busy = Some(busy);
    }

    fn catch_up(&mut self, tables: &Tables<K>) {
        let settled = self.frames.iter().take(SHARED_DEPTH).enumerate().find_map(|(depth, frame)| {
            let facts = tables.facts.get(frame.key);
            facts.answers(frame.want).then_some((depth, facts))
        });
        if let Some((depth, facts)) = settled {
            self.leave(depth, facts);
        }
    }

    fn keys(&mut self, each: &mut dyn FnMut(K)) {
        let choices = self.stacks.choices.iter().filter(|choice| !choice.solved).map(|choice| choice.key);
        let (links, path) =
            (self.stacks.links.iter().map(|link| link.key), self.frames.iter().map(|frame| frame.key));
        choices.chain(links).chain(path).chain([self.root.0]).for_each(each);
    }

    /// Those are the top of its path.
    fn leads(&self, least: u64) -> Vec<Lead<K>> {
        let lead = |frame: &Frame<K, S>| Lead {
            key: frame.key,
            want: Want::is((frame.want.0 & !frame.excluded).trailing_zeros()),
            nodes: self.tally.nodes - frame.entered,
            numbers: None,
        };
        self.frames.iter().take(SHARED_DEPTH).map(lead).take_while(|lead| lead.nodes >= least).collect()
    }
}

impl<K: Key, S: Strategy> DepthFirst<K, S> {
    pub fn new(tree: Arc<dyn GameGraph<K>>, key: K, want: Want, budget: &Budget) -> Self {
        Self {
            tree,
            root: (key, want),
            answer: None,
            frames: Vec::new(),
            stacks: Stacks { choices: Vec::new(), links: Vec::new(), lease: budget.empty_lease() },
            expansion: Expansion::new(budget),
            busy: None,
            cycle_depth: 64,
            tally: Tally::new(),
            budget: budget.clone(),
        }
    }

    /// Asks about one option of the last frame. Its easier parts are solved first, one at each call.
    #[inline]
    fn ask(&mut self, table: &Table<K>, index: usize, want: Want) -> Result<()> {
        let frame = self.frames.last_mut().expect("a frame");
        frame.asked = index;
        let later = &mut self.stacks.choices[frame.first_choice + index..];
        let (key, want) = match later[0].easier {
            END => (later[0].key, want.beside(later[0].nimber)),
            link => (self.stacks.links[frame.first_link + link as usize].key, Want::VALUE),
        };
        let facts = table.get(key);
        if !facts.answers(want)
            && !later[0].deferred
            && self.busy.as_ref().is_some_and(|busy| busy.has(key, want))
        {
            later[0].deferred = true;
            later.rotate_left(1);
            return Ok(());
        }
        self.enter(table, key, want, facts)
    }

    #[inline]
    fn enter(&mut self, table: &Table<K>, key: K, want: Want, known: Facts) -> Result<()> {
        let (Facts::Not(known), false) = (known, known.answers(want)) else {
            self.deliver(known);
            return Ok(());
        };
        self.tally.nodes += 1;
        let (seen, excluded) = self.expansion.survey(&*self.tree, table, key, Want(want.0 & !known))?;
        let excluded = excluded | known;
        if Facts::Not(excluded).answers(want) {
            self.tally.record(table, key, Facts::Not(excluded), 1);
            self.deliver(Facts::Not(excluded));
            return Ok(());
        }
        let (first_choice, first_link) = (self.stacks.choices.len(), self.stacks.links.len());
        self.expansion.push_choices(&*self.tree, (want.0 & !excluded).trailing_zeros(), &mut self.stacks)?;
        self.stacks.lease.reserve(&mut self.frames, 1)?;
        self.busy.iter().for_each(|busy| busy.mark(key, want));
        let entered = self.tally.nodes;
        self.frames.push(Frame {
            key,
            want,
            seen,
            excluded,
            strategy: None,
            first_choice,
            first_link,
            asked: 0,
            entered,
        });
        if self.frames.len() < self.cycle_depth {
            return Ok(());
        }
        self.cycle_depth *= 2;
        look_for_a_cycle(&*self.tree, self.frames.iter().map(|frame| (frame.key, ())), &self.budget)
    }

    /// Leaves the frame at `depth`, whose question `facts` answer, and all frames beyond it.
    #[inline]
    fn leave(&mut self, depth: usize, facts: Facts) {
        if let Some(busy) = &self.busy {
            self.frames[depth..].iter().for_each(|frame| busy.clear(frame.key, frame.want));
        }
        self.stacks.choices.truncate(self.frames[depth].first_choice);
        self.stacks.links.truncate(self.frames[depth].first_link);
        self.frames.truncate(depth);
        self.deliver(facts);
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
}

/// Fails if a path has one position twice with the same label. A cycle makes the path grow for ever, so it is enough to look
/// each time that its depth has doubled.
#[cold]
pub fn look_for_a_cycle<K: Key, T: Hash + Eq>(
    tree: &dyn GameGraph<K>,
    path: impl ExactSizeIterator<Item = (K, T)> + Clone,
    budget: &Budget,
) -> Result<()> {
    let _lease = budget.lease(4 * path.len() * size_of::<((K, T), usize)>())?;
    let mut depths = HashMap::with_capacity(path.len());
    for (depth, step) in path.clone().enumerate() {
        if let Some(earlier) = depths.insert(step, depth) {
            let mut cycle = Vec::from_iter(path.take(depth).skip(earlier).map(|step| step.0));
            cycle.dedup();
            return Err(cycle_error(tree, &cycle));
        }
    }
    Ok(())
}
