//! Mex over every option of every position. It is too dull to be wrong, and all else is tested against it.

use std::sync::Arc;

use grundy_core::{Budget, Error, GameGraph, Key, Lease, Options, REFUSED, Result, Saver};
use hashbrown::HashMap;

use crate::facts::{Facts, Solver, Want, mex};
use crate::saved_facts::SavedFacts;

/// The values are spread over this many maps, so that no rehash keeps Ctrl-C waiting.
const MAPS: usize = 61;

pub struct Oracle<K: Key> {
    tree: Arc<dyn GameGraph<K>>,
    /// `None` marks a position on the path to the present one.
    values: Vec<(HashMap<K, Option<u32>>, Lease)>,
    budget: Budget,
    saved_facts: Option<SavedFacts<K>>,
}

impl<K: Key> Oracle<K> {
    pub fn new(tree: Arc<dyn GameGraph<K>>, budget: &Budget) -> Self {
        let values = (0..MAPS).map(|_| (HashMap::new(), budget.empty_lease())).collect();
        Self { tree, values, budget: budget.clone(), saved_facts: None }
    }

    /// The same oracle, which takes up the values in this stream and saves its own.
    pub fn saved_by(mut self, saver: Option<Saver>) -> Result<Self> {
        let Some(saver) = saver else { return Ok(self) };
        let mut saved_facts = SavedFacts::new(saver, self.tree.clone(), &self.budget);
        saved_facts.replay(|findings| {
            findings.iter().try_for_each(|(words, facts, _)| {
                self.set(self.tree.import(words)?, Some(facts.value().ok_or_else(Saver::senseless)?))
            })
        })?;
        Ok(Self { saved_facts: Some(saved_facts), ..self })
    }

    fn map_of(key: K) -> usize {
        let bits: u128 = key.into();
        ((bits as u64 ^ (bits >> 64) as u64) % MAPS as u64) as usize
    }

    fn get(&self, key: K) -> Option<Option<u32>> {
        self.values[Self::map_of(key)].0.get(&key).copied()
    }

    fn set(&mut self, key: K, value: Option<u32>) -> Result<()> {
        let (map, lease) = &mut self.values[Self::map_of(key)];
        if map.len() == map.capacity() {
            lease.resize(2 * map.allocation_size() + 256)?;
            map.try_reserve(1).map_err(|_| Error::budget(REFUSED))?;
        }
        map.insert(key, value);
        Ok(())
    }

    /// A position is expanded twice: to put its unsolved parts on the stack, and to take the mex.
    fn solve(&mut self, root: K) -> Result<()> {
        let (mut options, mut lease) = (Options::new(&self.budget), self.budget.empty_lease());
        let mut stack = vec![(root, false)];
        while let Some((key, parts_solved)) = stack.pop() {
            if !parts_solved && matches!(self.get(key), Some(Some(_))) {
                continue;
            }
            self.budget.poll()?;
            options.clear();
            self.tree.expand(key, &mut options)?;
            self.budget.spend(40 * options.keys().len() as u64);
            if parts_solved {
                let mut values = options.nimbers().to_vec();
                for (option, part) in options.parts() {
                    values[option] ^= self.get(part).flatten().expect("a solved part");
                }
                let value = mex(values.iter().copied(), values.len());
                self.set(key, Some(value))?;
                if let Some(saved_facts) = &mut self.saved_facts {
                    saved_facts.note(key, Facts::Is(value), 1);
                    saved_facts.tick()?;
                }
                self.budget.count(1, 1);
                continue;
            }
            self.set(key, None)?;
            lease.reserve(&mut stack, 1 + options.keys().len())?;
            stack.push((key, true));
            for &part in options.keys() {
                match self.get(part) {
                    None => stack.push((part, false)),
                    Some(Some(_)) => {}
                    Some(None) => {
                        let path = stack.iter().filter(|entry| entry.1).map(|entry| entry.0);
                        let cycle: Vec<K> = path.skip_while(|&key| key != part).collect();
                        return Err(cycle_error(&*self.tree, &cycle));
                    }
                }
            }
        }
        Ok(())
    }
}

impl<K: Key> Solver<K> for Oracle<K> {
    fn ask(&mut self, key: K, _: Want) -> Result<Facts> {
        self.solve(key).map(|()| self.recall(key))
    }

    fn recall(&self, key: K) -> Facts {
        self.get(key).flatten().map_or(Facts::NONE, Facts::Is)
    }
}

/// The error for positions that each lead to the next, and the last to the first.
pub fn cycle_error<K: Key>(tree: &dyn GameGraph<K>, cycle: &[K]) -> Error {
    Error::cycle(cycle.len(), |step| tree.show(cycle[step]))
}
