//! Conway's canonical forms. Two games are equal in misère play exactly when they have the same one.
//!
//! G simplifies to H if every option of H is one of G, and every other option of G has H as an option, with the proviso that
//! if H has no option then G is an N-position. Each form is stored once, after its options, and is known by its number.

use hashbrown::HashMap;
use num_bigint::BigUint;

use crate::{
    AnyGameGraph, Budget, DynRuleset, Effort, Error, GameGraph, Key, Lease, Normalisation, Options, Result,
    Simd, mex,
};

/// The number of a form.
pub type Form = u32;

const ZERO: Form = 0;

struct Entry {
    /// In increasing order.
    options: Box<[Form]>,
    normal: u32,
    /// The misère values with 0, 1, 2, ... Nim heaps of size 2 added, up to the first two that then alternate for ever.
    exponents: Vec<u32>,
    is_nim_heap: bool,
}

impl Entry {
    fn exponent(&self, heaps: usize) -> u32 {
        let last_pair = self.exponents.len() - 2;
        self.exponents[if heaps < last_pair { heaps } else { last_pair + (heaps - last_pair) % 2 }]
    }
}

/// Drops the terms of a sequence that follow its first alternating pair, given that it ends with one.
pub fn trim<T: PartialEq>(exponents: &mut Vec<T>) {
    while matches!(&exponents[..], [.., earlier, _, last] if earlier == last) {
        exponents.pop();
    }
}

/// The forms that have been met.
pub struct Forms {
    entries: Vec<Entry>,
    numbers: HashMap<Box<[Form]>, Form>,
    sums: HashMap<(Form, Form), Form>,
    effort: Effort,
    lease: Lease,
}

impl Forms {
    /// The game with no move.
    pub const ZERO: Form = ZERO;

    /// It gives up after so many steps in all.
    pub fn new(budget: &Budget, steps: u64) -> Self {
        Self::with_effort(Effort::new(budget, steps))
    }

    pub(crate) fn with_effort(effort: Effort) -> Self {
        let budget = &effort.budget.clone();
        let zero = Entry { options: [].into(), normal: 0, exponents: vec![1, 2, 0], is_nim_heap: true };
        let numbers = HashMap::from([([].into(), ZERO)]);
        Self { entries: vec![zero], numbers, sums: HashMap::new(), effort, lease: budget.empty_lease() }
    }

    /// The memory that they take.
    pub fn bytes(&self) -> usize {
        self.lease.bytes()
    }

    fn entry(&self, form: Form) -> &Entry {
        &self.entries[form as usize]
    }

    /// The normal value and the exponents.
    pub fn genus(&self, form: Form) -> (u32, &[u32]) {
        (self.entry(form).normal, &self.entry(form).exponents)
    }

    /// The form of the game with these options.
    pub fn with_options(&mut self, mut options: Vec<Form>) -> Result<Form> {
        options.sort_unstable();
        options.dedup();
        self.effort.spend(50 + 20 * options.len())?;
        if let Some(&known) = self.numbers.get(&options[..]) {
            return Ok(known);
        }
        let wins = options.iter().any(|&option| self.entry(option).exponents[0] == 0);
        let simplifies_to = |&&simpler: &&Form| {
            let (own, leads_back) = (&self.entry(simpler).options, |option: Form| {
                self.entry(option).options.binary_search(&simpler).is_ok()
            });
            (simpler != ZERO || wins)
                && options
                    .iter()
                    .rev()
                    .all(|&option| own.binary_search(&option).is_ok() || leads_back(option))
                && own.iter().all(|option| options.binary_search(option).is_ok())
        };
        // The newest option is newer than any simpler game, so it must lead to that.
        if let Some(&simpler) = self.entry(options[options.len() - 1]).options.iter().find(simplifies_to) {
            return Ok(simpler);
        }
        self.lease.grow(8 * options.len() + 320)?;
        let form = self.entries.len() as Form;
        self.entries.push(self.new_entry(&options));
        self.numbers.insert(options.into(), form);
        Ok(form)
    }

    fn new_entry(&self, forms: &[Form]) -> Entry {
        let options = || forms.iter().map(|&option| self.entry(option));
        let settled = options().map(|option| option.exponents.len()).max().unwrap_or(0);
        let mut exponents = Vec::<u32>::new();
        while exponents.len() <= settled || exponents[exponents.len() - 1] != exponents[exponents.len() - 3] {
            // A heap of 2 can become 0 or 1, and a heap of 1 flips the lowest bit of the misère value.
            let in_a_heap = exponents.last().into_iter().flat_map(|&last| [last, last ^ 1]);
            let in_the_game = options().map(|option| option.exponent(exponents.len()));
            exponents.push(mex(in_the_game.chain(in_a_heap), forms.len() + 2));
        }
        trim(&mut exponents);
        let normal = mex(options().map(|option| option.normal), forms.len());
        let is_nim_heap = normal as usize == forms.len() && options().all(|option| option.is_nim_heap);
        Entry { options: forms.into(), normal, exponents, is_nim_heap }
    }

    fn known_sum(&self, a: Form, b: Form) -> Option<Form> {
        if a == ZERO || b == ZERO { Some(a.max(b)) } else { self.sums.get(&(a.min(b), a.max(b))).copied() }
    }

    /// The form of a sum.
    pub fn sum(&mut self, a: Form, b: Form) -> Result<Form> {
        let mut stack = vec![(a, b)];
        while let Some(&(a, b)) = stack.last() {
            if self.known_sum(a, b).is_some() {
                stack.pop();
                continue;
            }
            let pairs = self
                .entry(a)
                .options
                .iter()
                .map(|&a| (a, b))
                .chain(self.entry(b).options.iter().map(|&b| (a, b)));
            self.effort.spend(20 * pairs.clone().count())?;
            match pairs.clone().map(|(a, b)| self.known_sum(a, b)).collect() {
                Some(options) => {
                    let form = self.with_options(options)?;
                    self.lease.grow(48)?;
                    self.sums.insert((a.min(b), a.max(b)), form);
                }
                None => stack.extend(pairs.filter(|&(a, b)| self.known_sum(a, b).is_none())),
            }
        }
        Ok(self.known_sum(a, b).expect("the sum"))
    }

    /// The form of a sum of copies.
    pub fn times(&mut self, copies: &BigUint, form: Form) -> Result<Form> {
        (0..copies.bits()).rev().try_fold(ZERO, |half, bit| {
            let double = self.sum(half, half)?;
            self.sum(double, if copies.bit(bit) { form } else { ZERO })
        })
    }

    /// The form of a game. The hooks must keep the game tree.
    pub fn of(&mut self, rules: &dyn DynRuleset, hooks: Normalisation, simd: Simd) -> Result<Form> {
        self.with_first_moves(rules, hooks, simd).map(|found| found.0)
    }

    /// The same, with the form that each of its first moves leaves.
    pub fn with_first_moves(
        &mut self,
        rules: &dyn DynRuleset,
        hooks: Normalisation,
        simd: Simd,
    ) -> Result<(Form, Vec<Form>)> {
        match rules.tree(hooks, simd, &self.effort.budget)? {
            AnyGameGraph::Narrow(tree) => self.of_tree(&*tree),
            AnyGameGraph::Wide(tree) => self.of_tree(&*tree),
        }
    }

    /// The forms of some options, whose parts have theirs.
    fn of_options<K: Key>(
        &mut self,
        options: &Options<K>,
        known: &HashMap<K, Option<Form>>,
    ) -> Result<Vec<Form>> {
        let mut forms = vec![ZERO; options.nimbers().len()];
        for (option, part) in options.parts() {
            forms[option] = self.sum(forms[option], known[&part].expect("a part with a form"))?;
        }
        Ok(forms)
    }

    fn of_tree<K: Key>(&mut self, tree: &dyn GameGraph<K>) -> Result<(Form, Vec<Form>)> {
        let budget = &self.effort.budget.clone();
        let (mut start, mut options, mut lease) =
            (Options::new(budget), Options::new(budget), budget.empty_lease());
        let mut first_moves = Options::new(budget);
        tree.start(false, &mut start)?;
        tree.first_moves(&mut first_moves)?;
        // A position on the path to the present one is known, with no form.
        let mut known = HashMap::<K, Option<Form>>::new();
        let mut stack: Vec<_> =
            first_moves.keys().iter().chain(start.keys()).map(|&key| (key, false)).collect();
        while let Some((key, parts_done)) = stack.pop() {
            match known.get(&key) {
                Some(Some(_)) => continue,
                Some(None) if !parts_done => {
                    let path = stack.iter().filter(|entry| entry.1).map(|entry| entry.0);
                    let cycle = Vec::from_iter(path.skip_while(|&earlier| earlier != key));
                    return Err(Error::cycle(cycle.len(), |place| tree.show(cycle[place])));
                }
                _ => {}
            }
            options.clear();
            tree.expand(key, &mut options)?;
            self.effort.spend(100 + 50 * options.keys().len())?;
            if parts_done {
                let forms = self.of_options(&options, &known)?;
                known.insert(key, Some(self.with_options(forms)?));
            } else {
                lease.grow(4 * size_of::<(K, Option<Form>)>())?;
                known.insert(key, None);
                lease.reserve(&mut stack, 1 + options.keys().len())?;
                stack.push((key, true));
                stack.extend(options.keys().iter().map(|&part| (part, false)));
            }
        }
        Ok((self.of_options(&start, &known)?[0], self.of_options(&first_moves, &known)?))
    }

    /// A form as the set of its options, with Nim heaps as numbers, if that takes at most `room` characters.
    pub fn show(&self, form: Form, room: usize) -> Option<String> {
        let entry = self.entry(form);
        if entry.is_nim_heap {
            return Some(entry.normal.to_string()).filter(|text| text.len() <= room);
        }
        let (mut room, mut texts) = (room.checked_sub(1)?, Vec::new());
        for &option in &entry.options {
            let text = self.show(option, room.checked_sub(1)?)?;
            room -= text.len() + 1;
            texts.push(text);
        }
        texts.sort_by(|a, b| (a.starts_with('{'), a.len(), a).cmp(&(b.starts_with('{'), b.len(), b)));
        Some(format!("{{{}}}", texts.join(",")))
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;
    use crate::Limits;

    /// How many forms are born by each day.
    fn births(days: usize) -> Vec<usize> {
        let budget = Budget::new(Limits::with_memory(1 << 32));
        let (mut forms, mut born) = (Forms::new(&budget, u64::MAX), vec![ZERO]);
        let next_day = |_| {
            let subset = |bits: u32| {
                (0..born.len()).filter(|place| bits >> place & 1 == 1).map(|place| born[place]).collect()
            };
            let all: BTreeSet<_> =
                (0..1 << born.len()).map(|bits| forms.with_options(subset(bits)).unwrap()).collect();
            born = all.into_iter().collect();
            born.len()
        };
        (0..days).map(next_day).collect()
    }

    #[test]
    fn the_counts_of_forms_are_the_published_ones() {
        assert_eq!(births(4), [2, 3, 5, 22]);
    }

    #[test]
    #[ignore = "slow tier"]
    fn so_is_the_count_of_day_five() {
        assert_eq!(births(5)[4], 4_171_780);
    }
}
