//! A candidate for a quotient: a finite commutative monoid, an element for each generator, and a P-portion.
//!
//! A position is a list of generators. Positions are ordered by their numbers of the last generator, then of the one before,
//! and so on, so that every move goes down. The elements are numbered in the order of their least positions.

use grundy_core::{Effort, Lease, Result};
use hashbrown::HashMap;

use super::{Generator, Options};

pub type Element = u32;

pub const IDENTITY: Element = 0;

/// A generator whose copies are counted exactly below an index, and only by parity from there on.
pub type Counter = (Generator, u32);

pub struct Monoid {
    /// Each multiplies by one generator, or by several that are alike.
    tables: Vec<Vec<Element>>,
    table_of: Vec<usize>,
    /// For each element but the identity, the last generator of its least position, and the element of the rest.
    least: Vec<(Generator, Element)>,
    /// The P-portion.
    pub losing: Vec<bool>,
    lease: Lease,
}

impl Monoid {
    pub fn trivial(effort: &Effort) -> Self {
        let (least, lease) = (vec![(0, IDENTITY)], effort.budget.empty_lease());
        Self { tables: Vec::new(), table_of: Vec::new(), least, losing: vec![false], lease }
    }

    pub fn order(&self) -> usize {
        self.least.len()
    }

    pub fn generators(&self) -> usize {
        self.table_of.len()
    }

    /// Multiplication by a generator.
    #[inline]
    pub fn table(&self, generator: Generator) -> &[Element] {
        &self.tables[self.table_of[generator as usize]]
    }

    /// The product of an element and a position.
    #[inline]
    pub fn with(&self, element: Element, position: impl IntoIterator<Item = Generator>) -> Element {
        position.into_iter().fold(element, |element, generator| self.table(generator)[element as usize])
    }

    /// The last generator of the least position of an element, and the element of the rest.
    pub fn last_step(&self, element: Element) -> Option<(Generator, Element)> {
        (element != IDENTITY).then(|| self.least[element as usize])
    }

    /// The least position of an element, with its last generator first.
    pub fn position(&self, element: Element) -> impl Iterator<Item = Generator> + '_ {
        std::iter::successors(self.last_step(element), |&(_, rest)| self.last_step(rest)).map(|step| step.0)
    }

    pub fn product(&self, a: Element, b: Element) -> Element {
        self.with(a, self.position(b))
    }

    /// Gives the next generator an element that is already there.
    pub fn push(&mut self, element: Element) -> Result<()> {
        let known = self.tables.iter().position(|table| table[IDENTITY as usize] == element);
        if known.is_none() {
            self.lease.grow(4 * self.order())?;
            self.tables
                .push((0..self.order() as Element).map(|other| self.product(other, element)).collect());
        }
        self.table_of.push(known.unwrap_or(self.tables.len() - 1));
        Ok(())
    }

    pub fn pop(&mut self) {
        let table = self.table_of.pop().expect("a generator");
        if !self.table_of.contains(&table) {
            self.tables.truncate(table);
        }
    }

    /// The monoid of the states that can be reached from state 0, with the state of each element. Generators of one kind
    /// act alike, and the kinds are numbered in the order of their first generators.
    fn reached(
        kinds: Vec<usize>,
        states: usize,
        step: impl Fn(usize, usize) -> usize,
        effort: &Effort,
    ) -> Result<(Self, Vec<usize>)> {
        let mut scratch = effort.budget.empty_lease();
        let (mut element_of, mut lease) =
            (scratch.filled(Element::MAX, states)?, effort.budget.empty_lease());
        let (mut found, mut least, mut count) = (vec![0], vec![(0, IDENTITY)], 0);
        element_of[0] = IDENTITY;
        for (generator, &kind) in (0..).zip(&kinds) {
            if kind < count {
                continue;
            }
            count += 1;
            let mut element = 0;
            while let Some(next) = found.get(element).map(|&state| step(kind, state)) {
                if element_of[next] == Element::MAX {
                    element_of[next] = found.len() as Element;
                    scratch.reserve(&mut found, 1)?;
                    lease.reserve(&mut least, 1)?;
                    found.push(next);
                    least.push((generator, element as Element));
                }
                element += 1;
            }
            effort.spend(4 * found.len())?;
        }
        lease.grow((4 * count + 1) * found.len())?;
        let table = |kind| {
            effort
                .spend(4 * found.len())
                .map(|()| found.iter().map(|&state| element_of[step(kind, state)]).collect())
        };
        let tables = (0..count).map(table).collect::<Result<_>>()?;
        Ok((Self { tables, table_of: kinds, least, losing: Vec::new(), lease }, found))
    }

    /// The product with some counters. Each element is marked as its least position would be, if all lesser positions were
    /// predicted rightly.
    pub fn counting(&self, counters: &[Counter], options: &[Options], effort: &Effort) -> Result<Self> {
        // A state holds the old element, and above it a field of bits for each counter.
        let (mut width, mut fields) = (self.order().next_power_of_two().ilog2(), Vec::new());
        let element_bits = (1usize << width) - 1;
        for &(generator, index) in counters {
            let bits = (index + 1).ilog2() + 1;
            fields.push((generator, (width, (1usize << bits) - 1, index as usize)));
            width += bits;
        }
        if width >= Element::BITS {
            return Err(grundy_core::Error::budget("a candidate for the quotient has too many elements"));
        }
        let actions = (0..).zip(&self.table_of).map(|(generator, &table)| {
            (table, fields.iter().find(|field| field.0 == generator).map(|field| field.1))
        });
        let (kinds, actions) = number(actions);
        let step = |kind: usize, state: usize| {
            let (table, field) = actions[kind];
            let state = state & !element_bits | self.tables[table][state & element_bits] as usize;
            field.map_or(state, |(shift, mask, index)| {
                if state >> shift & mask > index { state - (1 << shift) } else { state + (1 << shift) }
            })
        };
        let (mut monoid, _) = Self::reached(kinds, 1 << width, step, effort)?;
        monoid.losing = vec![false; monoid.order()];
        for element in 1..monoid.order() {
            monoid.losing[element] = !monoid.has_losing_option(element as Element, options, effort)?;
        }
        Ok(monoid)
    }

    /// Of the least position of an element.
    fn has_losing_option(&self, element: Element, options: &[Options], effort: &Effort) -> Result<bool> {
        let (mut rest, mut last) = (element, None);
        for (passed, generator) in self.position(element).enumerate() {
            rest = self.least[rest as usize].1;
            if last.replace(generator) == Some(generator) {
                continue;
            }
            let (others, options) =
                (self.with(rest, self.position(element).take(passed)), &options[generator as usize]);
            effort.spend(4 * (passed + options.len()))?;
            if options.iter().any(|option| self.losing[self.with(others, option.iter().copied()) as usize]) {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Merges the elements that no sum tells apart, as a finite automaton is made minimal.
    pub fn reduced(&self, effort: &Effort) -> Result<Self> {
        let _lease = effort.budget.lease(96 * self.order())?;
        let (mut blocks, _) = number(self.losing.iter());
        for round in 1u64.. {
            // Blocks are split by a hash of where the tables lead. A collision only costs a round, as the end is checked exactly.
            let mut hashes = vec![round; self.order()];
            for table in &self.tables {
                effort.spend(4 * self.order())?;
                for (hash, &next) in hashes.iter_mut().zip(table) {
                    *hash = (hash.rotate_left(29) ^ blocks[next as usize] as u64)
                        .wrapping_mul(0x9e37_79b9_7f4a_7c15);
                }
            }
            blocks = number(blocks.iter().zip(hashes)).0;
            let mut firsts = Vec::new();
            blocks
                .iter()
                .enumerate()
                .for_each(|(element, &block)| firsts.extend((block == firsts.len()).then_some(element)));
            let keeps_blocks = |table: &Vec<Element>| {
                table
                    .iter()
                    .zip(&blocks)
                    .all(|(&next, &block)| blocks[next as usize] == blocks[table[firsts[block]] as usize])
            };
            if !self.tables.iter().all(keeps_blocks) {
                continue;
            }
            let (kinds, elements) =
                number(self.table_of.iter().map(|&table| blocks[self.tables[table][0] as usize]));
            let table_of_kind = |kind: usize| {
                self.table_of[kinds.iter().position(|&other| other == kind).expect("a generator")]
            };
            let tables: Vec<_> = (0..elements.len()).map(table_of_kind).collect();
            let step = |kind: usize, block: usize| blocks[self.tables[tables[kind]][firsts[block]] as usize];
            let (mut monoid, found) = Self::reached(kinds, firsts.len(), step, effort)?;
            monoid.losing = found.iter().map(|&block| self.losing[firsts[block]]).collect();
            return Ok(monoid);
        }
        unreachable!("the blocks cannot be split for ever")
    }
}

/// Numbers the items, equal ones alike, in the order of their first places. Gives the distinct ones too.
fn number<T: std::hash::Hash + Eq + Copy>(items: impl Iterator<Item = T>) -> (Vec<usize>, Vec<T>) {
    let (mut numbers, mut distinct) = (HashMap::new(), Vec::new());
    let numbered = items.map(|item| {
        *numbers.entry(item).or_insert_with(|| {
            distinct.push(item);
            distinct.len() - 1
        })
    });
    (numbered.collect(), distinct)
}
