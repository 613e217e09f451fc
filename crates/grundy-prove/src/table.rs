//! Claims from the values of all the small positions of a set.

use grundy_automata::{Dfa, digits, places};
use grundy_core::Result;
use grundy_logic::{Automaton, Encoding};
use num_bigint::BigUint;

use crate::Games;
use crate::claims::{MAX_SETS, has_track};
use crate::learn::Words;
use crate::prover::Prover;

/// A finite set of no more positions is not guessed at: each gets its value.
const FINITE: usize = 1 << 13;

/// The positions of a set that have no more than so many digits, and their values.
pub struct Table {
    /// Each is a number whose digits are its letters. They are in order.
    words: Vec<u128>,
    len: u32,
    values: Vec<u32>,
    /// Whether the set has no other position.
    pub is_whole: bool,
}

impl Table {
    pub fn largest(&self) -> usize {
        self.values.iter().copied().max().unwrap_or(0) as usize
    }
}

/// For each length from 0, the number of words of that length that each state accepts.
fn counts(automaton: &Automaton, letters: usize) -> impl Iterator<Item = Vec<usize>> {
    let longer = move |counts: &Vec<usize>| {
        let total = |row: &[u32]| {
            row.iter().fold(0, |total: usize, &next| total.saturating_add(counts[next as usize]))
        };
        Some(automaton.next.chunks(letters).map(total).collect())
    };
    std::iter::successors(Some(automaton.accepts.iter().map(|&accepts| accepts.into()).collect()), longer)
}

impl Prover {
    /// The table of the most digits that has no more than so many positions.
    pub fn table(
        &self,
        game: usize,
        set: &Dfa,
        (most, outcomes): (usize, bool),
        games: &mut dyn Games,
    ) -> Result<Table> {
        let (automata, own) = (&self.automata, self.position(game));
        let (automaton, radix) = (automata.export(set, own)?, automata.numeration.radix());
        let (letters, total) = (automaton.next.len() / automaton.accepts.len(), automata.count(set, own)?);
        let total = total.and_then(|total| usize::try_from(total).ok());
        let most = most.max(total.filter(|&total| total <= FINITE).unwrap_or(0));
        let places = Vec::from_iter(places(automata.numeration).map_while(|place| u64::try_from(place).ok()));
        let longest = (u128::MAX / 2).ilog((letters * radix) as u128).min(places.len() as u32 - 2);
        let mut counts = Vec::from_iter(
            counts(&automaton, letters).take(longest as usize + 1).take_while(|counts| counts[0] <= most),
        );
        counts.truncate(
            counts.iter().position(|counts| Some(counts[0]) == total).map_or(counts.len(), |len| len + 1),
        );
        let (len, mut lease) = (counts.len() - 1, automata.budget.empty_lease());
        let (mut words, mut points) = (Vec::new(), Vec::new());
        lease.reserve(&mut words, 3 * counts[len][0])?;
        lease.reserve(&mut points, own.len() * counts[len][0])?;
        let mut open = Vec::from_iter((counts[len][0] > 0).then(|| (0, len, 0u128, vec![0; own.len()])));
        while let Some((state, left, word, point)) = open.pop() {
            let Some(left) = usize::checked_sub(left, 1) else {
                words.push(word);
                points.extend(point);
                continue;
            };
            for (letter, &next) in automaton.next[state * letters..][..letters].iter().enumerate().rev() {
                if counts[left][next as usize] > 0 {
                    let raised = |(track, number): (usize, &u64)| {
                        number + (letter / radix.pow(track as u32) % radix) as u64 * places[left]
                    };
                    open.push((
                        next as usize,
                        left,
                        word * letters as u128 + letter as u128,
                        point.iter().enumerate().map(raised).collect(),
                    ));
                }
            }
        }
        automata.budget.poll_after(200 * words.len() as u64)?;
        let values = games.values(game, (&points, words.len()), outcomes, &automata.budget)?;
        Ok(Table { is_whole: Some(words.len()) == total, words, len: len as u32, values })
    }

    /// The set of some words: just those if they are all, and otherwise a guess.
    fn set_of(
        &self,
        words: &[u128],
        (len, is_whole): (u32, bool),
        vars: &[grundy_logic::Var],
    ) -> Result<Option<Dfa>> {
        let mut store =
            Words::new(self.automata.numeration.radix().pow(vars.len() as u32), &self.automata.budget);
        let node = store.of_sorted(words, len)?;
        let automaton = if is_whole {
            Some(store.exactly(node, len as usize, vars.len()))
        } else {
            store.learn(node, len as usize, vars.len())?
        };
        automaton.map(|automaton| self.automata.import(&automaton, vars)).transpose()
    }

    /// So many sets that part a region. The last has all that the others leave.
    pub fn parted(
        &self,
        region: &Dfa,
        count: usize,
        mut set: impl FnMut(usize) -> Result<Option<Dfa>>,
    ) -> Result<Option<Vec<Dfa>>> {
        let (mut sets, mut rest) = (Vec::new(), region.clone());
        for value in 0..count - 1 {
            self.learned.set(self.learned.get().max(Some(value)));
            let Some(own) = set(value)? else { return Ok(None) };
            sets.push(self.automata.and(&rest, &own)?);
            rest = self.automata.but_not(&rest, &own)?;
        }
        sets.push(rest);
        Ok(Some(sets))
    }

    /// Claims for the set that a table is of, in so many sets unless they have a track.
    pub fn table_sets(
        &self,
        game: usize,
        region: &Dfa,
        table: &Table,
        encoding: Encoding,
        count: usize,
    ) -> Result<Option<Vec<Dfa>>> {
        let (own, numeration, pairs) =
            (self.position(game), self.automata.numeration, || table.words.iter().zip(&table.values));
        if !table.is_whole && table.len < 2 {
            return Ok(None);
        } else if !has_track(encoding) {
            let words = |value: usize| {
                Vec::from_iter(pairs().filter(|pair| *pair.1 as usize == value).map(|pair| *pair.0))
            };
            return self
                .parted(region, count, |value| self.set_of(&words(value), (table.len, table.is_whole), own));
        } else if encoding == Encoding::Powers && table.largest() > MAX_SETS {
            return Ok(None);
        }
        let number = |value: u32| if encoding == Encoding::Powers { 1 << value } else { u64::from(value) };
        let longest = digits(&BigUint::from(number(table.largest() as u32)), numeration).len() as u32;
        let (len, letters) = (
            table.len.max(if table.is_whole { longest } else { 0 }),
            numeration.radix().pow(own.len() as u32) as u128,
        );
        let wider = letters * numeration.radix() as u128;
        if wider.checked_pow(len + 1).is_none() {
            return Ok(None);
        }
        let with_value = |(&word, &value): (&u128, &u32)| {
            let digits = digits(&number(value).into(), numeration);
            let digit =
                |at: u32| digits.len().checked_sub(at as usize + 1).map_or(0, |at| u128::from(digits[at]));
            let letter = |at: u32| word / letters.pow(at) % letters + digit(at) * letters;
            (digits.len() as u32 <= len).then(|| (0..len).rev().fold(0, |word, at| word * wider + letter(at)))
        };
        self.automata.budget.poll_after(1000 * table.words.len() as u64)?;
        let mut words = Vec::from_iter(pairs().filter_map(with_value));
        words.sort_unstable();
        let graph = self.set_of(&words, (len, table.is_whole), &[own, &self.value[..1]].concat())?;
        graph.map(|graph| Ok(vec![self.automata.and(&graph, region)?])).transpose()
    }
}
