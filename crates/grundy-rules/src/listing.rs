//! The options of one position, written down.

use std::collections::VecDeque;
use std::ops::ControlFlow::{Break, Continue};

use grundy_core::{Budget, Error, Flow, Lease, Move, Result};
use hashbrown::HashSet;

use crate::interpret::Term;
use crate::key::{FOREIGN, Reader};
use crate::machine::{End, Machine};
use crate::runtime::{Lister, OnOption};
use crate::sink::{At, Goal, MAX_AXES, Mode, Sink, Tables};

pub struct Listing {
    /// The keys end to end; where each ends, with its copies; and where the parts of each option end.
    keys: Vec<u8>,
    parts: Vec<(usize, u64)>,
    options: Vec<usize>,
    lease: Lease,
    spare: Vec<u8>,
}

struct Writer<'a> {
    listing: &'a mut Listing,
    tables: &'a Tables,
    most: usize,
    error: Option<Error>,
}

impl Sink for Writer<'_> {
    fn part(&mut self, at: At, copies: u64) -> Option<u32> {
        let Listing { keys, parts, lease, spare, .. } = self.listing;
        let key = self.tables.key(at, spare);
        lease
            .reserve(keys, key.len())
            .and_then(|()| lease.reserve(parts, 1))
            .map_err(|error| self.error = Some(error))
            .ok()?;
        keys.extend_from_slice(key);
        parts.push((keys.len(), copies));
        Some(0)
    }

    fn option(&mut self, _: u32) -> Flow {
        let Listing { parts, options, lease, .. } = self.listing;
        match lease.reserve(options, 1) {
            Ok(()) => options.push(parts.len()),
            Err(error) => self.error = Some(error),
        }
        if self.error.is_none() && options.len() < self.most { Continue(()) } else { Break(()) }
    }

    fn restart(&mut self) {
        self.listing.keys.clear();
        self.listing.parts.clear();
        self.listing.options.clear();
    }
}

impl Listing {
    pub fn new(budget: &Budget) -> Self {
        Self {
            keys: Vec::new(),
            parts: Vec::new(),
            options: Vec::new(),
            lease: budget.empty_lease(),
            spare: Vec::new(),
        }
    }

    /// Lists the first `most` options of a position, or gives its verdict and lists none.
    pub fn fill(&mut self, machine: &Machine, key: &[u8], most: usize) -> Result<Option<bool>> {
        machine.with_stack(|| self.fill_on_stack(machine, key, most))
    }

    fn fill_on_stack(&mut self, machine: &Machine, key: &[u8], most: usize) -> Result<Option<bool>> {
        let mut writer = Writer { listing: self, tables: &machine.tables, most, error: None };
        writer.restart();
        let end = machine.run(
            machine.tables.locate(key, &mut [0; MAX_AXES]),
            Mode::new(Goal::List),
            &mut writer,
        )?;
        let End::Verdict(wins) = end else { return writer.error.map_or(Ok(None), Err) };
        writer.restart();
        Ok(Some(wins))
    }

    pub fn len(&self) -> usize {
        self.options.len()
    }

    /// The key and the copies of each part of an option.
    pub fn option(&self, index: usize) -> impl ExactSizeIterator<Item = (&[u8], u64)> {
        let first = index.checked_sub(1).map_or(0, |before| self.options[before]);
        (first..self.options[index]).map(|part| {
            let (start, (end, copies)) =
                (part.checked_sub(1).map_or(0, |before| self.parts[before].0), self.parts[part]);
            (&self.keys[start..end], copies)
        })
    }

    /// The keys of all its parts that are games of the file.
    pub fn own_parts(&self) -> Vec<Vec<u8>> {
        let keys = (0..self.len()).flat_map(|index| self.option(index)).map(|(key, _)| key);
        keys.filter(|key| Reader::new(key).number() != FOREIGN).map(<[u8]>::to_vec).collect()
    }

    /// Gives these options as moves. A rule may yield one option twice, and that is one move.
    pub fn tell(
        &self,
        machine: &Machine,
        indices: impl Iterator<Item = Result<usize>>,
        to: grundy_core::Sink,
    ) -> Result<()> {
        let mut told = HashSet::new();
        for index in indices {
            let terms =
                Vec::from_iter(self.option(index?).map(|(key, copies)| Term { copies, key: key.into() }));
            let sum = machine.with_vm(|vm| vm.show_sum(&terms))?;
            if told.insert(terms) && to(Move { text: format!("move to {sum}"), to: sum }).is_break() {
                break;
            }
        }
        Ok(())
    }
}

impl Lister for Machine {
    fn list(&self, key: &[u8], each: OnOption) -> Option<()> {
        let mut listing = Listing::new(self.budget());
        self.has_stack()
            .then(|| listing.fill_on_stack(self, key, usize::MAX))
            .filter(|end| *end == Ok(None))?
            .ok()?;
        (0..listing.len()).try_for_each(|index| {
            each(&Vec::from_iter(listing.option(index).map(|(key, copies)| (copies, key))))
        })
    }
}

/// Visits up to `most` positions that have not been seen, by turns near the starts and towards the end of play.
/// `visit` gives the positions that follow one.
pub fn explore(
    starts: Vec<Vec<u8>>,
    most: usize,
    seen: &mut HashSet<Vec<u8>>,
    mut visit: impl FnMut(&[u8]) -> Result<Vec<Vec<u8>>>,
) -> Result<()> {
    let (mut rest, end) = (VecDeque::from(starts), seen.len() + most);
    while seen.len() < end
        && let Some(key) = if seen.len().is_multiple_of(2) { rest.pop_front() } else { rest.pop_back() }
    {
        if !seen.contains(&key) {
            rest.extend(visit(&key)?.into_iter().filter(|next| !seen.contains(next)).take(4 * most));
            seen.insert(key);
        }
    }
    Ok(())
}
