//! Lists a position's options, settles those that the table knows, and orders the rest.

use grundy_core::{Budget, Key, Lease, Options, Result, Tree};

use super::node::{Choice, END};
use super::table::Table;
use crate::facts::{ALL_SMALL, Facts, SMALL, only};

/// One of the easier unsolved parts of an option.
#[derive(Clone, Copy)]
pub struct Link<K> {
    pub key: K,
    pub next: u32,
}

/// The unsolved options of every position on a thread's path.
pub struct Stacks<K> {
    pub choices: Vec<Choice<K>>,
    pub links: Vec<Link<K>>,
    pub lease: Lease,
}

#[derive(Clone, Copy)]
struct Tally {
    nimber: u32,
    /// `END` while every part is solved. Then `OPEN`, and at last the index of its choice.
    choice: u32,
}

const OPEN: u32 = END - 1;

/// Buffers for the position in hand.
pub struct Expansion<K> {
    options: Options<K>,
    tallies: Vec<Tally>,
    /// The parts that are not solved; the option of each and the values that it does not have; their efforts.
    keys: Vec<K>,
    notes: Vec<(u32, u32)>,
    efforts: Vec<u32>,
    lease: Lease,
}

impl<K: Key> Expansion<K> {
    pub fn new(budget: &Budget) -> Self {
        let (options, lease) = (Options::new(budget), budget.empty_lease());
        Self { options, tallies: Vec::new(), keys: Vec::new(), notes: Vec::new(), efforts: Vec::new(), lease }
    }

    /// Looks every option of `key` up. Gives the small values found, and those that `key` therefore cannot have.
    #[inline]
    pub fn survey(&mut self, tree: &dyn Tree<K>, table: &Table<K>, key: K) -> Result<(u32, u32)> {
        let Self { options, tallies, keys, notes, lease, .. } = self;
        options.clear();
        tree.expand(key, options)?;
        options.keys().iter().for_each(|&part| table.prefetch(part));
        tallies.clear();
        keys.clear();
        notes.clear();
        lease.reserve(tallies, options.nimbers().len())?;
        lease.reserve(keys, options.keys().len())?;
        lease.reserve(notes, options.keys().len())?;
        tallies.extend(options.nimbers().iter().map(|&nimber| Tally { nimber, choice: END }));
        for (option, part) in options.parts() {
            match table.get(part) {
                Facts::Is(value) => tallies[option].nimber ^= value,
                Facts::Not(excluded) => {
                    tallies[option].choice = OPEN;
                    keys.push(part);
                    notes.push((option as u32, excluded));
                }
            }
        }
        let (mut seen, mut open) = (0, 0);
        for tally in tallies.iter() {
            seen |= if tally.choice == END { only(tally.nimber) } else { 0 };
            open += u32::from(tally.choice != END);
        }
        // A mex is at most the number of distinct values below it.
        let too_large = ALL_SMALL & u32::MAX.unbounded_shl(open + seen.count_ones() + 1);
        Ok((seen, seen | too_large))
    }

    /// Pushes the options that the survey left open or found large, cheapest first.
    #[inline]
    pub fn push_choices(&mut self, tree: &dyn Tree<K>, stacks: &mut Stacks<K>) -> Result<()> {
        let Self { tallies, keys, notes, efforts, lease, .. } = self;
        let Stacks { choices, links, lease: stacks_lease } = stacks;
        efforts.clear();
        lease.reserve(efforts, keys.len())?;
        efforts.resize(keys.len(), 0);
        tree.efforts(keys, efforts);
        stacks_lease.reserve(choices, tallies.len())?;
        stacks_lease.reserve(links, keys.len())?;
        let (first, first_link) = (choices.len(), links.len());
        let blank = Choice {
            key: K::default(),
            nimber: 0,
            excluded: 0,
            easier: END,
            cost: 0,
            solved: true,
            deferred: false,
        };
        let large = tallies.iter().filter(|tally| tally.choice == END && tally.nimber >= SMALL);
        choices.extend(large.map(|tally| Choice { nimber: tally.nimber, ..blank }));
        for (index, (&key, &(option, excluded))) in keys.iter().zip(notes.iter()).enumerate() {
            let (tally, effort) = (&mut tallies[option as usize], efforts[index]);
            if tally.choice == OPEN {
                tally.choice = (choices.len() - first) as u32;
                choices.push(Choice {
                    key,
                    nimber: tally.nimber,
                    excluded,
                    cost: effort,
                    solved: false,
                    ..blank
                });
                // From here on the tally holds the effort of the hardest part.
                tally.nimber = effort;
                continue;
            }
            let choice = &mut choices[first + tally.choice as usize];
            let mut link = Link { key, next: choice.easier };
            if effort > tally.nimber {
                (link.key, choice.key, choice.excluded, tally.nimber) = (choice.key, key, excluded, effort);
            }
            choice.cost = choice.cost.saturating_add(effort);
            choice.easier = (links.len() - first_link) as u32;
            links.push(link);
        }
        for choice in &mut choices[first..] {
            // An option with many values ruled out is near to solved, and likelier to have the value sought.
            let ruled_out = (choice.excluded & 0xFF).count_ones() as usize;
            choice.cost = ((u64::from(choice.cost) * DISCOUNT[ruled_out]) >> 8) as u32;
        }
        choices[first..].sort_unstable_by_key(|choice| choice.cost);
        Ok(())
    }
}

/// The share of its cost, out of 256, at which an option counts when so many small values are ruled out.
const DISCOUNT: [u64; 9] = [256, 220, 190, 160, 140, 120, 100, 90, 80];
