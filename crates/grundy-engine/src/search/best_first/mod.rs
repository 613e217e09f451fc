//! Proof-number search over couples and sums, in Nagai's depth-first form, which needs only a table.
//!
//! A couple (G, k) is lost exactly when G has the value k. Its options are (H, k) for each option H of G, and (G, j) for each
//! j < k. The walk goes to the option that looks quickest to show lost. It comes back when the numbers there pass their
//! limits, which is when another option, here or above, has come to look better. Of an option that is a sum, all parts but
//! the hardest are solved first, by asking for each value in turn.
//!
//! The numbers only order the work. Every fact comes from the mex rule, as in the depth-first search.

mod numbers;
mod recent;

use std::ops::Range;
use std::sync::Arc;

use grundy_core::{Budget, GameGraph, Key, Lease, Result};

pub use self::numbers::{Estimate, Numbers, NumbersTable};
pub use self::recent::Listed;
use self::recent::Recent;
use super::Couples;
use super::busy::{Busy, hash};
use super::depth_first::{DepthFirst, look_for_a_cycle};
use super::expand::Expansion;
use super::walk::{Lead, SHARED_DEPTH, Tables, Tally, Walk};
use crate::facts::{Facts, SMALL, Want, only};

/// An unsolved part of an option.
#[derive(Clone, Copy)]
struct Part<K> {
    key: K,
    effort: f32,
    facts: Facts,
    /// The value that is now asked of it, and how that stands.
    asked: u32,
    estimate: Estimate,
}

/// An option of a couple: a nimber plus its unsolved parts, hardest last.
#[derive(Clone)]
struct Choice {
    nimber: u32,
    parts: Range<u32>,
    numbers: Numbers,
    /// Only one part is left, and it is asked whether it makes this option lost.
    is_couple: bool,
}

/// A couple on the path.
struct Frame<K> {
    key: K,
    value: u32,
    excluded: u32,
    limits: Numbers,
    numbers: Numbers,
    /// Where its entries start on the stacks, and the part that it waits for.
    first_choice: usize,
    first_part: usize,
    asked: usize,
    /// The walk's node count when it was entered, and the nodes of earlier visits.
    entered: u64,
    earlier: f32,
    /// The table may know more of its parts than it does.
    is_stale: bool,
}

pub struct BestFirst<K: Key> {
    tree: Arc<dyn GameGraph<K>>,
    root: (K, Want),
    facts: Facts,
    frames: Vec<Frame<K>>,
    choices: Vec<Choice>,
    parts: Vec<Part<K>>,
    expansion: Expansion<K>,
    listed: Vec<Listed<K>>,
    recent: Recent<K>,
    /// A value that is not small cannot be pruned, so it is left to this walk.
    large: Option<DepthFirst<K, Couples>>,
    busy: Option<Arc<Busy>>,
    cycle_depth: usize,
    tally: Tally<K>,
    lease: Lease,
    budget: Budget,
}

const NOT_ASKED: u32 = u32::MAX;

/// The walk stays in an option until it looks so many times as hard as the next. This is Pawlewicz and Lew's 1 + ε.
const SLACK: f32 = 1.2;
/// The least share of the nodes of all earlier visits that a visit takes.
const STAY: f32 = 0.01;
/// An option that another thread is on looks so many times as hard.
const TAKEN: f32 = 2.0;

fn numbers_of<K>(tables: &Tables<K>) -> &NumbersTable {
    tables.numbers.as_ref().expect("a table of numbers")
}

impl<K: Key> Part<K> {
    fn new(key: K, effort: f32, excluded: u32) -> Self {
        let estimate = Estimate { numbers: Numbers::INFINITE, nodes: 0.0 };
        Self { key, effort, facts: Facts::Not(excluded), asked: NOT_ASKED, estimate }
    }

    fn ask(&mut self, value: u32, table: &NumbersTable, is_stale: bool) -> Numbers {
        let is_new = std::mem::replace(&mut self.asked, value) != value;
        if is_new {
            self.estimate = Estimate { numbers: Numbers::guess(self.effort, self.facts, value), nodes: 0.0 };
        }
        // The table may have forgotten, so only numbers that rest on more work are taken.
        if let Some(stored) =
            (is_new || is_stale).then(|| table.get(hash(self.key, Want::is(value)))).flatten()
            && stored.nodes > self.estimate.nodes
        {
            self.estimate = stored;
        }
        self.estimate.numbers
    }
}

impl<K: Key> BestFirst<K> {
    pub fn new(tree: Arc<dyn GameGraph<K>>, key: K, want: Want, budget: &Budget) -> Self {
        Self {
            tree,
            root: (key, want),
            facts: Facts::NONE,
            frames: Vec::new(),
            choices: Vec::new(),
            parts: Vec::new(),
            expansion: Expansion::new(budget),
            listed: Vec::new(),
            recent: Recent::new(budget),
            large: None,
            busy: None,
            cycle_depth: 64,
            tally: Tally::new(),
            lease: budget.empty_lease(),
            budget: budget.clone(),
        }
    }

    /// Lists the open options of a position, unless one is seen to have this value. Gives the values that it does not have.
    fn list(&mut self, tables: &Tables<K>, key: K, value: u32) -> Result<u32> {
        self.listed.clear();
        if let Some((excluded, parts)) = self.recent.get(key) {
            self.lease.reserve(&mut self.listed, parts.len())?;
            self.listed.extend_from_slice(parts);
            return Ok(excluded);
        }
        let (_, excluded) = self.expansion.survey(&*self.tree, &tables.facts, key, Want::is(value))?;
        if excluded & only(value) == 0 {
            self.expansion.list_open(&*self.tree, &mut self.listed, &mut self.lease)?;
            self.recent.put(key, excluded, &self.listed);
        }
        Ok(excluded)
    }

    /// Starts on the couple of a part and the value that is asked of it.
    fn enter(&mut self, tables: &Tables<K>, part: Part<K>, limits: Numbers) -> Result<()> {
        let Part { key, asked: value, facts, .. } = part;
        if value >= SMALL {
            self.large = Some(DepthFirst::new(self.tree.clone(), key, Want::VALUE, &self.budget));
            return Ok(());
        }
        self.tally.nodes += 1;
        let excluded = facts.excluded() | self.list(tables, key, value)?;
        let (first_choice, first_part) = (self.choices.len(), self.parts.len());
        self.lease.reserve(&mut self.frames, 1)?;
        self.frames.push(Frame {
            key,
            value,
            excluded,
            limits,
            numbers: part.estimate.numbers,
            first_choice,
            first_part,
            asked: first_part,
            entered: self.tally.nodes - 1,
            earlier: part.estimate.nodes,
            is_stale: true,
        });
        if excluded & only(value) != 0 {
            self.settle(tables, Facts::Not(excluded));
            return Ok(());
        }
        let smaller = (0..value).filter(|&smaller| excluded & only(smaller) == 0);
        let smaller = smaller.map(|smaller| Listed { key, effort: part.effort, ends: Some(value ^ smaller) });
        self.lease.reserve(&mut self.choices, self.listed.len() + value as usize)?;
        self.lease.reserve(&mut self.parts, self.listed.len() + value as usize)?;
        let mut first = 0;
        for (Listed { key, effort, ends }, end) in self.listed.iter().copied().chain(smaller).zip(1..) {
            self.parts.push(Part::new(key, effort, 0));
            if let Some(nimber) = ends {
                let parts = std::mem::replace(&mut first, end)..end;
                self.choices.push(Choice { nimber, parts, numbers: Numbers::INFINITE, is_couple: false });
            }
        }
        self.busy.iter().for_each(|busy| busy.mark(key, Want::is(value)));
        if self.frames.len() < self.cycle_depth {
            return Ok(());
        }
        self.cycle_depth *= 2;
        look_for_a_cycle(&*self.tree, self.frames.iter().map(|frame| (frame.key, frame.value)), &self.budget)
    }

    /// Brings the options of the last frame up to date, and drops those that are won. Gives its facts if they settle it.
    fn review(&mut self, tables: &Tables<K>) -> Option<Facts> {
        let (frame, table) = (self.frames.last_mut().expect("a frame"), numbers_of(tables));
        let (parts, is_stale) = (&mut self.parts[frame.first_part..], std::mem::take(&mut frame.is_stale));
        let open = || self.choices[frame.first_choice..].iter().flat_map(|choice| choice.parts.clone());
        if is_stale {
            for part in open().map(|place| &parts[place as usize]) {
                tables.facts.prefetch(part.key);
                table.prefetch(hash(part.key, Want::is(part.asked)));
            }
            for place in open() {
                let part = &mut parts[place as usize];
                part.facts = part.facts.and(tables.facts.get(part.key));
            }
        }
        let mut index = frame.first_choice;
        while let Some(choice) = self.choices.get_mut(index) {
            for place in choice.parts.start as usize..choice.parts.end as usize {
                let part = &mut parts[place];
                if part.key == frame.key {
                    part.facts = part.facts.and(Facts::Not(frame.excluded));
                    frame.excluded |= part.facts.excluded();
                }
                match part.facts {
                    Facts::Is(_) if part.key == frame.key => return Some(part.facts),
                    Facts::Is(value) => {
                        parts[choice.parts.start as usize..=place].rotate_right(1);
                        (choice.nimber, choice.parts.start) = (choice.nimber ^ value, choice.parts.start + 1);
                    }
                    Facts::Not(_) => {}
                }
            }
            let (own, sought) = (
                &mut parts[choice.parts.start as usize..choice.parts.end as usize],
                frame.value ^ choice.nimber,
            );
            choice.is_couple = own.len() == 1 && sought < SMALL;
            if own.is_empty() {
                frame.excluded |= only(choice.nimber);
            }
            if own.is_empty() || choice.is_couple && own[0].facts.answers(Want::is(sought)) {
                self.choices.swap_remove(index);
                continue;
            }
            choice.numbers = if choice.is_couple {
                own[0].ask(sought, table, is_stale)
            } else {
                Numbers::of_sum(
                    own.iter_mut()
                        .map(|part| part.ask(part.facts.excluded().trailing_ones(), table, is_stale)),
                )
            };
            index += 1;
        }
        let open = &self.choices[frame.first_choice..];
        frame.numbers = Numbers::over(open.iter().map(|choice| choice.numbers));
        if frame.excluded & only(frame.value) != 0 {
            return Some(Facts::Not(frame.excluded));
        }
        open.is_empty().then_some(Facts::Is(frame.value))
    }

    fn step(&mut self, tables: &Tables<K>) -> Result<()> {
        if let Some(facts) = self.review(tables) {
            self.settle(tables, facts);
            return Ok(());
        }
        let frame = self.frames.last_mut().expect("a frame");
        let Frame { numbers, limits, .. } = *frame;
        // A visit lasts for a share of all earlier ones, so the walk ends however much the tables forget.
        let has_stayed = (self.tally.nodes - frame.entered) as f32 >= frame.earlier * STAY;
        if (numbers.win >= limits.win || numbers.loss >= limits.loss) && has_stayed {
            self.put_off(tables);
            return Ok(());
        }
        let parts = &self.parts[frame.first_part..];
        let (mut best, mut losses) = (&self.choices[frame.first_choice], [f32::INFINITY; 2]);
        for choice in &self.choices[frame.first_choice..] {
            let part = &parts[choice.parts.start as usize];
            let is_taken = self.busy.as_ref().is_some_and(|busy| busy.has(part.key, Want::is(part.asked)));
            let loss = choice.numbers.loss * if is_taken { TAKEN } else { 1.0 };
            if loss < losses[0] {
                (best, losses) = (choice, [loss, losses[0]]);
            } else {
                losses[1] = losses[1].min(loss);
            }
        }
        let (part, own) = (parts[best.parts.start as usize], best.numbers);
        let mut limits =
            Numbers { win: limits.loss - numbers.loss + own.win, loss: limits.win.min(losses[1] * SLACK) };
        if !best.is_couple {
            // The sum counts only the lesser number of the part.
            let (own_part, each, infinite) = (part.estimate.numbers, Numbers::OF_SUM, Numbers::INFINITE);
            let limit =
                (limits.win / each.win).min(limits.loss / each.loss) - own.win / each.win + own_part.least();
            limits = if own_part.win <= own_part.loss {
                Numbers { win: limit, ..infinite }
            } else {
                Numbers { loss: limit, ..infinite }
            };
        }
        frame.asked = frame.first_part + best.parts.start as usize;
        self.enter(tables, part, limits)
    }

    fn nodes_of(&self, frame: &Frame<K>) -> f32 {
        frame.earlier + (self.tally.nodes - frame.entered) as f32
    }

    /// Leaves the last frame, which is settled.
    fn settle(&mut self, tables: &Tables<K>, facts: Facts) {
        let frame = self.frames.last().expect("a frame");
        numbers_of(tables).remove(hash(frame.key, Want::is(frame.value)));
        let nodes = self.nodes_of(frame) as u64;
        self.tally.record(&tables.facts, frame.key, facts, nodes);
        self.leave(self.frames.len() - 1, facts);
    }

    /// Leaves the last frame, which is still open.
    fn put_off(&mut self, tables: &Tables<K>) {
        let frame = self.frames.last().expect("a frame");
        let (estimate, facts) =
            (Estimate { numbers: frame.numbers, nodes: self.nodes_of(frame) }, Facts::Not(frame.excluded));
        numbers_of(tables).put(hash(frame.key, Want::is(frame.value)), estimate);
        if let Some(open) =
            self.tally.costly.open.as_mut().filter(|_| estimate.nodes >= self.tally.costly.least as f32)
        {
            open.insert((frame.key, frame.value), estimate);
        }
        // An entry also keeps a long position from being evicted.
        if frame.excluded != 0 || self.tree.is_numbered(frame.key) {
            self.tally.filled += u64::from(tables.facts.put(frame.key, facts, estimate.nodes as u64));
        }
        self.leave(self.frames.len() - 1, facts);
        self.parts[self.frames.last().expect("a frame with limits has a parent").asked].estimate = estimate;
    }

    /// Leaves the frame at `depth`, and all beyond it.
    fn leave(&mut self, depth: usize, facts: Facts) {
        if let Some(busy) = &self.busy {
            self.frames[depth..].iter().for_each(|frame| busy.clear(frame.key, Want::is(frame.value)));
        }
        let Frame { first_choice, first_part, entered, .. } = self.frames[depth];
        self.choices.truncate(first_choice);
        self.parts.truncate(first_part);
        self.frames.truncate(depth);
        self.large = None;
        self.deliver(facts, self.tally.nodes - entered > 1 || self.busy.is_some());
    }

    fn deliver(&mut self, facts: Facts, is_stale: bool) {
        let known = self.frames.last_mut().map_or(&mut self.facts, |frame| {
            frame.is_stale = is_stale;
            &mut self.parts[frame.asked].facts
        });
        *known = known.and(facts);
    }
}

impl<K: Key> Walk<K> for BestFirst<K> {
    fn run(&mut self, tables: &Tables<K>, nodes: u64) -> Result<Option<Facts>> {
        if self.busy.is_some() {
            self.catch_up(tables);
        }
        let ((key, want), pause) = (self.root, self.tally.nodes + nodes);
        while !self.facts.answers(want) && self.tally.nodes < pause {
            if let Some(walk) = &mut self.large {
                std::mem::swap(walk.tally(), &mut self.tally);
                let answer = walk.run(tables, nodes);
                std::mem::swap(walk.tally(), &mut self.tally);
                if let Some(facts) = answer? {
                    self.large = None;
                    self.deliver(facts, true);
                }
            } else if !self.frames.is_empty() {
                self.step(tables)?;
            } else {
                self.facts = self.facts.and(tables.facts.get(key));
                if let (Facts::Not(excluded), false) = (self.facts, self.facts.answers(want)) {
                    let mut part = Part::new(key, 0.0, excluded);
                    self.tree.efforts(&[key], std::slice::from_mut(&mut part.effort));
                    part.ask((want.0 & !excluded).trailing_zeros(), numbers_of(tables), true);
                    self.enter(tables, part, Numbers::INFINITE)?;
                }
            }
        }
        Ok(Some(self.facts).filter(|facts| facts.answers(want)))
    }

    fn tally(&mut self) -> &mut Tally<K> {
        &mut self.tally
    }

    fn join(&mut self, busy: Arc<Busy>) {
        self.frames.iter().for_each(|frame| busy.mark(frame.key, Want::is(frame.value)));
        self.busy = Some(busy);
    }

    fn catch_up(&mut self, tables: &Tables<K>) {
        let settled = self.frames.iter().take(SHARED_DEPTH).enumerate().find_map(|(depth, frame)| {
            let facts = tables.facts.get(frame.key);
            facts.answers(Want::is(frame.value)).then_some((depth, facts))
        });
        if let Some((depth, facts)) = settled {
            self.leave(depth, facts);
        }
    }

    fn keys(&mut self, each: &mut dyn FnMut(K)) {
        self.recent.clear();
        self.parts.iter().map(|part| part.key).chain([self.root.0]).for_each(&mut *each);
        self.large.iter_mut().for_each(|walk| walk.keys(each));
    }

    /// The couples of the path have their present numbers, and their options those of their last visits.
    fn leads(&self, least: u64) -> Vec<Lead<K>> {
        let lead = |key, value, Estimate { numbers, nodes }| Lead {
            key,
            want: Want::is(value),
            nodes: nodes as u64,
            numbers: Some(numbers),
        };
        let path =
            self.frames.iter().take(SHARED_DEPTH).take_while(|frame| self.nodes_of(frame) as u64 >= least);
        let end =
            self.frames.get(path.clone().count().max(1)).map_or(self.parts.len(), |frame| frame.first_part);
        let visited = self.parts[..end]
            .iter()
            .filter(|part| part.estimate.nodes > 0.0 && !part.facts.answers(Want::is(part.asked)));
        let path = path.map(|frame| {
            lead(frame.key, frame.value, Estimate { numbers: frame.numbers, nodes: self.nodes_of(frame) })
        });
        visited.map(|part| lead(part.key, part.asked, part.estimate)).chain(path).collect()
    }
}
