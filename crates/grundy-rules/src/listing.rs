//! The options of one position, written down.

use std::collections::{BTreeMap, VecDeque};
use std::ops::ControlFlow::{Break, Continue};

use grundy_core::{Budget, Error, Flow, Lease, Move, Result, Sum};
use hashbrown::{HashMap, HashSet};

use crate::interpret::{Term, changed_by_words};
use crate::key::{FOREIGN, Reader};
use crate::machine::{End, Machine};
use crate::runtime::{Lister, OnOption};
use crate::sink::{At, Goal, MAX_AXES, Mode, Sink, Tables};

/// The characters of a move's words that are shown.
const MAX_WORDS: usize = 1000;

pub struct Listing {
    /// The key of the position, if its moves may have words.
    start: Vec<u8>,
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
            start: Vec::new(),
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
        if machine.program().wording.is_used {
            key.clone_into(&mut self.start);
        }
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
        self.tell_within(machine.budget(), machine, &indices.collect::<Result<Vec<_>>>()?, to)
    }

    /// The same, where the words have a budget of their own.
    pub fn tell_within(
        &self,
        budget: &Budget,
        machine: &Machine,
        indices: &[usize],
        to: grundy_core::Sink,
    ) -> Result<()> {
        // No answer rests on the words, so it is not lost with them.
        let (words, _lease) = self.words(machine, indices, budget).unwrap_or_else(|error| {
            let game = &machine.program().script.functions[Reader::new(&self.start).number() as usize];
            machine.program().remark(error.span().unwrap_or(game.span), || {
                format!("the moves are shown without their words: {}", error.message())
            });
            (HashMap::new(), budget.empty_lease())
        });
        let mut seen = HashSet::new();
        for &index in indices {
            let terms =
                Vec::from_iter(self.option(index).map(|(key, copies)| Term { copies, key: key.into() }));
            let sum = machine.with_vm(|vm| vm.show_sum(&terms))?;
            if seen.insert(terms) && to(told(words.get(&index).map_or("", String::as_str), sum)).is_break() {
                break;
            }
        }
        Ok(())
    }

    /// The words that `move` gives to these options. The interpreter lists the position again for them.
    fn words(
        &self,
        machine: &Machine,
        indices: &[usize],
        budget: &Budget,
    ) -> Result<(HashMap<usize, String>, Lease)> {
        let (mut all, mut lease) = (HashMap::new(), budget.empty_lease());
        let Some(last) = indices.iter().max().filter(|_| machine.program().wording.is_used) else {
            return Ok((all, lease));
        };
        let wanted = HashSet::<&usize>::from_iter(indices);
        let each = |index, terms: Vec<Term>, words: Option<String>| {
            if !wanted.contains(&index) {
                return Ok(());
            }
            if counted(terms.iter().map(|term| (&term.key[..], term.copies))) != counted(self.option(index)) {
                return Err(changed_by_words());
            }
            words.map_or(Ok(()), |words| lease.grow(words.len() + 64).map(|()| _ = all.insert(index, words)))
        };
        machine.with_telling_vm(budget, |vm| vm.list_with_words(&self.start, last + 1, each))?;
        Ok((all, lease))
    }
}

/// The copies of each part. Compiled code may give them in another order.
fn counted<'a>(parts: impl Iterator<Item = (&'a [u8], u64)>) -> BTreeMap<&'a [u8], u128> {
    parts.filter(|part| part.1 > 0).fold(BTreeMap::new(), |mut all, (key, copies)| {
        *all.entry(key).or_default() += u128::from(copies);
        all
    })
}

/// A move of a user's game. Any words of the user's become one line that no terminal takes for a command.
pub fn told(words: &str, to: Sum) -> Move {
    if words.trim().is_empty() {
        return Move { text: format!("move to {to}"), to };
    }
    let shown = |letter: char| match letter {
        '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}' => format!("\\u{:04x}", u32::from(letter)),
        '\n' | '\r' | '\t' => letter.escape_default().to_string(),
        _ if letter.is_control() => format!("\\x{:02x}", u32::from(letter)),
        _ => letter.into(),
    };
    let rest = words.chars().nth(MAX_WORDS).map(|_| "...".into());
    Move { text: words.chars().take(MAX_WORDS).map(shown).chain(rest).collect(), to }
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
