//! The top of a proof, as a graph of couples. Its leaves are the questions that workers are given.
//!
//! A couple is a position and a value, and is lost exactly when the position has that value. An expanded couple is settled
//! from its options by the mex rule. Until then each of its options has a *chance* of being needed, if the couple is.

use std::collections::{BTreeSet, BinaryHeap};

use grundy_core::{Budget, GameGraph, Key, Lease, Options, Result};
use hashbrown::{HashMap, HashSet};

use crate::facts::{Facts, SMALL, Want, only};
use crate::search::Numbers;

/// About the bytes of a position with its couples, and of a mention of it in an option.
const POSITION_BYTES: usize = 400;
const PART_BYTES: usize = 96;

struct Position<K> {
    key: K,
    effort: f32,
    facts: Facts,
    /// Each is a nimber plus positions, hardest last.
    options: Option<Vec<(u32, Vec<usize>)>>,
    parents: Vec<usize>,
    couples: Vec<usize>,
}

pub struct Couple {
    position: usize,
    /// From `SMALL` on it stands for the question of the exact value, which is never expanded.
    value: u32,
    /// The nodes that workers have spent on it.
    pub nodes: u64,
    numbers: Numbers,
    /// The worker that had it last.
    pub worker: Option<usize>,
    pub is_locked: bool,
    is_expanded: bool,
    /// The options that were open when it was expanded, and those that still are, likeliest to be lost first.
    breadth: usize,
    open: Vec<Open>,
}

/// An option that is not known to be won.
struct Open {
    /// The couples that must be settled next. Of a sum, those are for all its parts but the hardest.
    couples: Vec<usize>,
    numbers: Numbers,
    /// Only one part is left, and it is asked whether it makes this option lost.
    is_couple: bool,
    /// A depth-first search would try the options in this order.
    rank: (bool, bool, u32),
}

pub struct Graph<'a, K> {
    tree: &'a dyn GameGraph<K>,
    recall: &'a dyn Fn(K) -> Facts,
    is_best_first: bool,
    positions: Vec<Position<K>>,
    places: HashMap<K, usize>,
    pub couples: Vec<Couple>,
    /// The positions whose couples are out of date.
    stale: BTreeSet<usize>,
    /// What the mex rule has given, with the nodes that went into it.
    pub derived: Vec<(K, Facts, u64)>,
    lease: Lease,
    is_full: bool,
    budget: Budget,
}

/// The chance that the first so many options of a couple are all won, if the couple is lost with this chance.
fn lasting(options: usize, lost: f32) -> f32 {
    lost + (1.0 - lost) / (1.0 + options as f32)
}

/// The chance that the root is lost, or a part has the value that is tried for it.
const LOST: f32 = 0.3;

impl<'a, K: Key> Graph<'a, K> {
    pub fn new(
        tree: &'a dyn GameGraph<K>,
        recall: &'a dyn Fn(K) -> Facts,
        is_best_first: bool,
        budget: &Budget,
    ) -> Self {
        Self {
            tree,
            recall,
            is_best_first,
            positions: Vec::new(),
            places: HashMap::new(),
            couples: Vec::new(),
            stale: BTreeSet::new(),
            derived: Vec::new(),
            lease: budget.empty_lease(),
            is_full: false,
            budget: budget.clone(),
        }
    }

    pub fn position(&mut self, key: K) -> usize {
        *self.places.entry(key).or_insert_with(|| {
            let (mut effort, facts) = ([0.0], (self.recall)(key));
            self.tree.efforts(&[key], &mut effort);
            let (parents, couples) = Default::default();
            self.positions.push(Position { key, effort: effort[0], facts, options: None, parents, couples });
            self.positions.len() - 1
        })
    }

    pub fn keys(&self) -> impl Iterator<Item = K> {
        self.positions.iter().map(|position| position.key)
    }

    /// It takes at most a quarter of the budget, and then stops growing for good.
    fn make_room(&mut self, bytes: usize) -> bool {
        self.is_full = self.is_full
            || self.lease.bytes() + bytes > self.budget.memory() / 4
            || self.lease.grow(bytes).is_err();
        !self.is_full
    }

    pub fn facts(&self, position: usize) -> Facts {
        self.positions[position].facts
    }

    /// The couple for the least value of `want` that is not ruled out.
    pub fn couple(&mut self, position: usize, want: Want) -> usize {
        let Position { effort, facts, ref mut couples, .. } = self.positions[position];
        let value = (want.0 & !facts.excluded()).trailing_zeros().min(SMALL);
        couples.iter().copied().find(|&couple| self.couples[couple].value == value).unwrap_or_else(|| {
            couples.push(self.couples.len());
            self.couples.push(Couple {
                position,
                value,
                nodes: 0,
                numbers: Numbers::guess(effort, facts, value),
                worker: None,
                is_locked: false,
                is_expanded: false,
                breadth: 0,
                open: Vec::new(),
            });
            self.couples.len() - 1
        })
    }

    pub fn question(&self, couple: usize) -> (K, Want) {
        let Couple { position, value, .. } = self.couples[couple];
        (self.positions[position].key, Want::is(value))
    }

    pub fn is_open_leaf(&self, couple: usize) -> bool {
        let Couple { position, value, is_expanded, .. } = self.couples[couple];
        !is_expanded && !self.facts(position).answers(Want::is(value))
    }

    /// Takes in facts, if they are about one of its positions.
    pub fn learn(&mut self, key: K, facts: Facts) {
        if let Some(&position) =
            self.places.get(&key).filter(|&&own| self.facts(own).and(facts) != self.facts(own))
        {
            self.positions[position].facts = self.facts(position).and(facts);
            self.mark_changed(position);
        }
    }

    /// Takes in how far a worker has got with a question.
    pub fn note(&mut self, (key, want): (K, Want), nodes: u64, numbers: Option<Numbers>, worker: usize) {
        if !self.places.contains_key(&key) && !self.make_room(POSITION_BYTES) {
            return;
        }
        let position = self.position(key);
        if !self.facts(position).answers(want) {
            let couple = self.couple(position, want);
            let own = &mut self.couples[couple];
            if !own.is_expanded && (nodes >= own.nodes || own.is_locked) {
                (own.nodes, own.numbers) = (nodes.max(own.nodes), numbers.unwrap_or(own.numbers));
                own.worker = Some(worker);
                self.mark_changed(position);
            }
        }
    }

    /// Turns a leaf into its options, if the budget has room. Says whether it did.
    pub fn expand(&mut self, couple: usize) -> Result<bool> {
        let Couple { position, value, .. } = self.couples[couple];
        if value >= SMALL || self.is_full {
            return Ok(false);
        }
        if self.positions[position].options.is_none() {
            let mut listed = Options::new(&self.budget);
            self.tree.expand(self.positions[position].key, &mut listed)?;
            let bytes =
                listed.keys().len() * (POSITION_BYTES + PART_BYTES) + listed.nimbers().len() * PART_BYTES;
            if !self.make_room(bytes) {
                return Ok(false);
            }
            let mut options = Vec::new();
            for (nimber, keys) in listed.gathered()?.0 {
                let mut parts = Vec::from_iter(keys.into_iter().map(|key| self.position(key)));
                parts.sort_unstable_by_key(|&part| (self.positions[part].effort.to_bits(), part));
                parts.iter().for_each(|&part| self.positions[part].parents.push(position));
                options.push((nimber, parts));
            }
            options.sort_unstable();
            options.dedup();
            self.positions[position].options = Some(options);
        }
        self.couples[couple].is_expanded = true;
        self.mark_changed(position);
        Ok(true)
    }

    fn mark_changed(&mut self, position: usize) {
        self.stale.insert(position);
        self.stale.extend(&self.positions[position].parents);
    }

    /// Works out again all that rests on what has changed. Options are mostly newer than their parents, so the newest go first.
    pub fn update(&mut self) {
        while let Some(position) = self.stale.pop_last() {
            let (facts, mut has_moved) = (self.facts(position), false);
            // A couple may rest on one with a smaller value, and any may settle the others.
            let mut couples = self.positions[position].couples.clone();
            couples.sort_unstable_by_key(|&couple| self.couples[couple].value);
            for &couple in &couples {
                has_moved |= self.review(couple);
            }
            if self.facts(position) != facts {
                let nodes =
                    couples.iter().map(|&couple| self.couples[couple].nodes).fold(0, u64::saturating_add);
                self.derived.push((self.positions[position].key, self.facts(position), nodes));
                self.mark_changed(position);
            } else if has_moved {
                self.stale.extend(&self.positions[position].parents);
            }
        }
    }

    /// Works out an expanded couple again. Says whether its numbers have changed enough to matter above it.
    fn review(&mut self, couple: usize) -> bool {
        let Couple { position, value, is_expanded, numbers: before, .. } = self.couples[couple];
        let (Facts::Not(mut excluded), true) = (self.facts(position), is_expanded) else { return false };
        let options = self.positions[position].options.take().expect("options");
        let smaller = Vec::from_iter((0..value).map(|smaller| (value ^ smaller, vec![position])));
        let (mut open, mut parts) = (Vec::with_capacity(self.couples[couple].open.len()), Vec::new());
        for (index, (nimber, all)) in options.iter().chain(&smaller).enumerate() {
            let mut nimber = *nimber;
            parts.clone_from(all);
            parts.retain(|&part| self.facts(part).value().inspect(|value| nimber ^= value).is_none());
            match parts[..] {
                [] => excluded |= only(nimber),
                [part] if self.facts(part).answers(Want::is(value ^ nimber)) => {}
                _ => open.push(self.open(&parts, value ^ nimber, index >= options.len())),
            }
        }
        self.positions[position].options = Some(options);
        let is_lost = open.is_empty() && excluded & only(value) == 0;
        self.positions[position].facts = if is_lost { Facts::Is(value) } else { Facts::Not(excluded) };
        match self.is_best_first {
            true => open.sort_by_key(|option| option.numbers.loss.to_bits()),
            false => open.sort_by_key(|option| option.rank),
        }
        let numbers = Numbers::over(open.iter().map(|option| option.numbers));
        let has_moved = |now: f32, before: f32| (now - before).abs() > before / 64.0;
        let has_changed = self.is_best_first
            && (has_moved(numbers.win, before.win) || has_moved(numbers.loss, before.loss));
        let own = &mut self.couples[couple];
        (own.numbers, own.breadth, own.open) =
            (if has_changed { numbers } else { before }, own.breadth.max(open.len()), open);
        has_changed
    }

    /// The option with these unsolved parts, which is lost if their sum has the value `sought`.
    fn open(&mut self, parts: &[usize], sought: u32, is_smaller: bool) -> Open {
        let is_couple = parts.len() == 1 && sought < SMALL;
        let want = if is_couple { Want::is(sought) } else { Want::VALUE };
        let mut couples = Vec::from_iter(parts.iter().map(|&part| self.couple(part, want)));
        let each = couples.iter().map(|&couple| self.couples[couple].numbers);
        let numbers = if is_couple { self.couples[couples[0]].numbers } else { Numbers::of_sum(each) };
        couples.truncate((parts.len() - 1).max(1));
        let effort = parts.iter().map(|&part| self.positions[part].effort).sum();
        let cost = crate::search::cost(effort, self.facts(parts[parts.len() - 1]).excluded(), sought);
        let is_new = couples.iter().all(|&couple| self.couples[couple].nodes == 0);
        Open { couples, numbers, is_couple, rank: (is_smaller, is_new, cost.to_bits()) }
    }

    /// The leaves below `root`, each with the chance that it is needed, from the likeliest down.
    pub fn leaves(&self, root: usize) -> impl Iterator<Item = (usize, f32)> {
        // The bits of a positive float are in its order. Of equals, the one that was reached last comes first.
        let (mut heap, mut seen) =
            (BinaryHeap::from([(1f32.to_bits(), 0, root, LOST.to_bits())]), HashSet::new());
        std::iter::from_fn(move || {
            loop {
                let (need, _, couple, lost) = heap.pop()?;
                let (own, need, lost) = (&self.couples[couple], f32::from_bits(need), f32::from_bits(lost));
                if !seen.insert(couple) {
                    continue;
                } else if !own.is_expanded {
                    return Some((couple, need));
                }
                let (won, order) = (own.breadth - own.open.len(), seen.len());
                for (place, option) in own.open.iter().enumerate() {
                    let reached = lasting(won + place, lost);
                    let mut chance = reached / lasting(won, lost);
                    if self.is_best_first {
                        chance *= (own.open[0].numbers.loss / option.numbers.loss).powi(2);
                    }
                    let lost =
                        if option.is_couple { 1.0 - lasting(won + place + 1, lost) / reached } else { LOST };
                    heap.extend(
                        option
                            .couples
                            .iter()
                            .map(|&next| ((need * chance).to_bits(), order, next, lost.to_bits())),
                    );
                }
            }
        })
    }
}
