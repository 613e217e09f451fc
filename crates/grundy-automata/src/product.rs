//! The connectives, and new names for variables.

use grundy_core::Result;
use grundy_logic::Var;

use crate::dfa::sorted;
use crate::digits::recurrence;
use crate::{Automata, Dfa};

impl Automata {
    /// The set that always holds, or never.
    pub fn constant(&self, truth: bool) -> Result<Dfa> {
        self.build(Vec::new(), (), |(), _| (), |()| truth)
    }

    /// The words of a numeration in which the digit m must be followed by 0. A state has a bit for each track that has just read it.
    fn words(&self, vars: &[Var], m: u8) -> Result<Dfa> {
        if !self.words.borrow().contains_key(&vars.len()) {
            let radix = self.numeration.radix();
            let tracks = |letter: usize, test: &dyn Fn(usize) -> bool| {
                (0..vars.len())
                    .map(|track| u32::from(test(letter / radix.pow(track as u32) % radix)) << track)
                    .sum::<u32>()
            };
            let letters = (0..self.letters(vars.len())?).map(|letter| {
                (tracks(letter, &|digit| digit > 0), tracks(letter, &|digit| digit == m.into()))
            });
            let letters = Vec::from_iter(letters);
            let step = |state: Option<u32>, letter: usize| {
                state.filter(|high| high & letters[letter].0 == 0).map(|_| letters[letter].1)
            };
            let words = self
                .build(vars.to_vec(), Some(0), step, |state| state.is_some_and(|high| m == 1 || high == 0))?;
            self.words.borrow_mut().insert(vars.len(), words);
        }
        Ok(Dfa { vars: vars.to_vec(), table: self.words.borrow()[&vars.len()].table.clone() })
    }

    /// Leaves out the words that are not of the numeration.
    pub(crate) fn only_words(&self, dfa: Dfa) -> Result<Dfa> {
        self.widened(&dfa, &dfa.vars)
    }

    /// The same, with tracks for these variables wherever a track must check its word.
    pub(crate) fn widened(&self, dfa: &Dfa, vars: &[Var]) -> Result<Dfa> {
        let Some(m) = recurrence(self.numeration) else { return Ok(dfa.clone()) };
        self.and(dfa, &self.words(&sorted(vars.iter().copied()), m)?)
    }

    fn product(&self, a: &Dfa, b: &Dfa, holds: impl Fn(bool, bool) -> bool) -> Result<Dfa> {
        let vars = sorted(a.vars.iter().chain(&b.vars).copied());
        let (tables, letters) =
            ([&*a.table, &*b.table], [self.spelling(&a.vars, &vars)?, self.spelling(&b.vars, &vars)?]);
        // The pairs in which one side has failed for good, and the whole with it, are one state.
        let fatal = [
            a.table.dead().filter(|_| !holds(false, false) && !holds(false, true)),
            b.table.dead().filter(|_| !holds(false, false) && !holds(true, false)),
        ]
        .map(|state| state.unwrap_or(u32::MAX));
        let step = |pair: u64, letter: usize| {
            if pair == u64::MAX {
                return pair;
            }
            let p = tables[0].row(pair as u32 as usize)[letters[0][letter]];
            let q = tables[1].row((pair >> 32) as usize)[letters[1][letter]];
            if p == fatal[0] || q == fatal[1] { u64::MAX } else { u64::from(p) | u64::from(q) << 32 }
        };
        let accepts = |pair: u64| {
            pair != u64::MAX
                && holds(tables[0].accepts[pair as u32 as usize], tables[1].accepts[(pair >> 32) as usize])
        };
        self.build(vars, 0, step, accepts)
    }

    /// Both hold.
    pub fn and(&self, a: &Dfa, b: &Dfa) -> Result<Dfa> {
        self.product(a, b, |a, b| a && b)
    }

    /// Either holds.
    pub fn or(&self, a: &Dfa, b: &Dfa) -> Result<Dfa> {
        let either = self.product(a, b, |a, b| a || b)?;
        if a.vars == b.vars { Ok(either) } else { self.only_words(either) }
    }

    /// The first holds and the second does not.
    pub fn but_not(&self, a: &Dfa, b: &Dfa) -> Result<Dfa> {
        let only = self.product(a, b, |a, b| a && !b)?;
        if only.vars == a.vars { Ok(only) } else { self.only_words(only) }
    }

    /// It does not hold.
    pub fn not(&self, dfa: &Dfa) -> Result<Dfa> {
        self.but_not(&self.constant(true)?, dfa)
    }

    /// At least one holds.
    pub fn any<'a>(&self, all: impl IntoIterator<Item = &'a Dfa>) -> Result<Dfa> {
        all.into_iter().try_fold(self.constant(false)?, |so_far, one| self.or(&so_far, one))
    }

    /// The set with each of `to` in the place of the same one of `from`, all at once. Several may become one.
    pub fn rename(&self, dfa: &Dfa, from: &[Var], to: &[Var]) -> Result<Dfa> {
        let new = |var: &Var| from.iter().position(|own| own == var).map_or(*var, |place| to[place]);
        let renamed = Vec::from_iter(dfa.vars.iter().map(new));
        let vars = sorted(renamed.iter().copied());
        if vars == renamed {
            return Ok(Dfa { vars, table: dfa.table.clone() });
        }
        let (own, table) = (self.spelling(&renamed, &vars)?, &*dfa.table);
        self.build(
            vars,
            0,
            |state: u32, letter| table.row(state as usize)[own[letter]],
            |state| table.accepts[state as usize],
        )
    }
}
