//! Lists a position's options, settles those that the table knows, and orders the rest.

use std::hint::select_unpredictable;

use grundy_core::{Budget, GameGraph, Key, Lease, Options, Result};

use super::best_first::Listed;
use super::node::{Choice, END};
use super::table::{Note, Table};
use crate::facts::{ALL_SMALL, Facts, SMALL, Want};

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
    /// What the table has of each part.
    found: Vec<Note>,
    /// The parts that are not solved; the option of each and the values that it does not have; their efforts.
    keys: Vec<K>,
    notes: Vec<(u32, u32)>,
    efforts: Vec<f32>,
    unsorted: Vec<Weighed<K>>,
    order: Vec<u64>,
    lease: Lease,
}

impl<K: Key> Expansion<K> {
    pub fn new(budget: &Budget) -> Self {
        let (options, lease) = (Options::new(budget), budget.empty_lease());
        Self {
            options,
            tallies: Vec::new(),
            found: Vec::new(),
            keys: Vec::new(),
            notes: Vec::new(),
            efforts: Vec::new(),
            unsorted: Vec::new(),
            order: Vec::new(),
            lease,
        }
    }

    /// Looks the options of `key` up, until they answer `want`. Gives the small values found, and those that `key`
    /// therefore cannot have.
    #[inline]
    pub fn survey(
        &mut self,
        tree: &dyn GameGraph<K>,
        table: &Table<K>,
        key: K,
        want: Want,
    ) -> Result<(u32, u32)> {
        let Self { options, tallies, found, lease, .. } = self;
        options.clear();
        tallies.clear();
        found.clear();
        let mut seen = 0;
        let mut is_enough = |options: &Options<K>| {
            let (first_option, first_part) = (tallies.len(), found.len());
            let (nimbers, parts) = (&options.nimbers()[first_option..], &options.keys()[first_part..]);
            lease.reserve(tallies, nimbers.len())?;
            lease.reserve(found, parts.len())?;
            tallies.extend(nimbers.iter().map(|&nimber| Tally { nimber, choice: END }));
            found.resize(first_part + parts.len(), Note::NONE);
            let (tallies, mut notes) = (&mut tallies[..], found[first_part..].iter_mut());
            table.read_all(
                parts,
                &options.owners()[first_part..],
                #[inline(always)]
                |note, option| {
                    let tally = &mut tallies[option as usize];
                    tally.nimber ^= select_unpredictable(note.is_exact(), note.bits(), 0);
                    tally.choice &= END - u32::from(!note.is_exact());
                    notes.next().into_iter().for_each(|slot| *slot = note);
                },
            );
            let values =
                tallies[first_option..].iter().map(|tally| (tally.choice & 1) << tally.nimber.min(SMALL));
            seen |= values.fold(0, |all, value| all | value) & ALL_SMALL;
            Ok(Facts::Not(seen).answers(want))
        };
        if !tree.expand_until(key, options, &mut is_enough)? {
            return Ok((seen, seen));
        }
        let open = tallies.iter().filter(|tally| tally.choice == OPEN).count() as u32;
        // A mex is at most the number of distinct values below it.
        let too_large = ALL_SMALL & u32::MAX.unbounded_shl(open + seen.count_ones() + 1);
        Ok((seen, seen | too_large))
    }

    #[inline]
    fn list_unsolved(&mut self) -> Result<()> {
        let Self { options, found, keys, notes, lease, .. } = self;
        keys.clear();
        notes.clear();
        lease.reserve(keys, found.len())?;
        lease.reserve(notes, found.len())?;
        keys.resize(found.len(), K::default());
        notes.resize(found.len(), (0, 0));
        let mut len = 0;
        for ((option, part), note) in options.parts().zip(found.iter()) {
            (keys[len], notes[len]) = (part, (option as u32, note.bits()));
            len += usize::from(!note.is_exact());
        }
        keys.truncate(len);
        notes.truncate(len);
        Ok(())
    }

    /// Lists each distinct option that the survey left open, as its unsolved parts from the easiest up.
    pub fn list_open(
        &mut self,
        tree: &dyn GameGraph<K>,
        out: &mut Vec<Listed<K>>,
        out_lease: &mut Lease,
    ) -> Result<()> {
        self.list_unsolved()?;
        let Self { options, tallies, keys, notes, efforts, order, lease, .. } = self;
        order.clear();
        efforts.clear();
        lease.reserve(order, keys.len())?;
        lease.reserve(efforts, keys.len())?;
        out_lease.reserve(out, keys.len())?;
        let _lease = options.budget().lease(tallies.len() * size_of::<&[u64]>())?;
        let (owner, key) = (|place: &u64| notes[*place as usize].0, |place: &u64| keys[*place as usize]);
        let nimber = |parts: &[u64]| tallies[owner(&parts[0]) as usize].nimber;
        let compare = |a: &&[u64], b: &&[u64]| {
            a.iter().map(key).cmp(b.iter().map(key)).then_with(|| nimber(a).cmp(&nimber(b)))
        };
        order.extend(0..keys.len() as u64);
        order.sort_unstable_by_key(|place| (owner(place), key(place)));
        let mut open = Vec::from_iter(order.chunk_by(|a, b| owner(a) == owner(b)));
        open.sort_unstable_by(compare);
        open.dedup_by(|a, b| compare(a, b).is_eq());
        for parts in open {
            let first = out.len();
            out.extend(parts.iter().map(|place| Listed { key: key(place), effort: 0.0, ends: None }));
            out[first + parts.len() - 1].ends = Some(nimber(parts));
        }
        keys.clear();
        keys.extend(out.iter().map(|part| part.key));
        efforts.resize(keys.len(), 0.0);
        tree.efforts(keys, efforts);
        out.iter_mut().zip(efforts.iter()).for_each(|(part, &effort)| part.effort = effort);
        for parts in out.split_inclusive_mut(|part| part.ends.is_some()).filter(|parts| parts.len() > 1) {
            let ends = parts[parts.len() - 1].ends.take();
            parts.sort_unstable_by_key(|part| part.effort.to_bits());
            parts[parts.len() - 1].ends = ends;
        }
        Ok(())
    }

    /// Pushes the options that the survey left open or found large. The cheapest for the value `sought` come first.
    #[inline]
    pub fn push_choices(
        &mut self,
        tree: &dyn GameGraph<K>,
        sought: u32,
        stacks: &mut Stacks<K>,
    ) -> Result<()> {
        self.list_unsolved()?;
        let Self { tallies, keys, notes, efforts, unsorted, order, lease, .. } = self;
        let Stacks { choices, links, lease: stacks_lease } = stacks;
        efforts.clear();
        unsorted.clear();
        order.clear();
        lease.reserve(efforts, keys.len())?;
        lease.reserve(unsorted, tallies.len())?;
        lease.reserve(order, tallies.len())?;
        stacks_lease.reserve(choices, tallies.len())?;
        stacks_lease.reserve(links, keys.len())?;
        efforts.resize(keys.len(), 0.0);
        tree.efforts(keys, efforts);
        let blank =
            Choice { key: K::default(), nimber: 0, excluded: 0, easier: END, solved: false, deferred: false };
        let large = tallies.iter().filter(|tally| tally.choice == END && tally.nimber >= SMALL);
        choices.extend(large.map(|tally| Choice { nimber: tally.nimber, solved: true, ..blank }));
        let first_link = links.len();
        for ((&key, &(option, excluded)), &effort) in keys.iter().zip(notes.iter()).zip(efforts.iter()) {
            let tally = &mut tallies[option as usize];
            if tally.choice == OPEN {
                tally.choice = unsorted.len() as u32;
                unsorted.push(Weighed {
                    choice: Choice { key, nimber: tally.nimber, excluded, ..blank },
                    hardest: effort,
                    total: effort,
                });
                continue;
            }
            let Weighed { choice, hardest, total } = &mut unsorted[tally.choice as usize];
            let mut link = Link { key, next: choice.easier };
            if effort > *hardest {
                (link.key, choice.key, choice.excluded, *hardest) = (choice.key, key, excluded, effort);
            }
            *total += effort;
            choice.easier = (links.len() - first_link) as u32;
            links.push(link);
        }
        // The bits of a positive float are in its order.
        order.extend(unsorted.iter().zip(0..).map(|(Weighed { choice, total, .. }, index)| {
            u64::from(cost(*total, choice.excluded, sought ^ choice.nimber).to_bits()) << 32 | index
        }));
        order.sort_unstable();
        choices.extend(order.iter().map(|&entry| unsorted[entry as u32 as usize].choice));
        Ok(())
    }
}

/// A choice with the efforts of its unsolved parts.
struct Weighed<K> {
    choice: Choice<K>,
    hardest: f32,
    total: f32,
}

/// What it costs to try an option for the value `sought` of its hardest part, which does not have those that are `excluded`.
///
/// That is its effort, less for a part that has been searched before, since much below it is in the table, and more for each
/// smaller value that is still open, since to confirm a value is to rule those out.
#[inline]
pub fn cost(effort: f32, excluded: u32, sought: u32) -> f32 {
    const PER_RULED_OUT: [f32; 9] = [1.0, 0.44, 0.41, 0.38, 0.35, 0.32, 0.29, 0.26, 0.24];
    const PER_OPEN_BELOW: [f32; 9] = [1.0, 1.11, 1.22, 1.33, 1.44, 1.55, 1.66, 1.77, 1.88];
    let ruled_out = excluded as u8;
    let open_below = !ruled_out & !u8::MAX.unbounded_shl(sought);
    effort * PER_RULED_OUT[ruled_out.count_ones() as usize] * PER_OPEN_BELOW[open_below.count_ones() as usize]
}
