//! The quantifier. Hiding a track leaves an automaton that guesses, and the subset construction takes the guessing out.

use std::hash::BuildHasher;

use grundy_core::{Lease, Result};
use grundy_logic::Var;
use hashbrown::{DefaultHashBuilder, HashTable};

use crate::dfa::{Table, sorted};
use crate::{Automata, Dfa};

/// The work of the first try in each direction, beyond that of reading the table a few times. It then grows fourfold.
const FIRST_WORK: usize = 1 << 20;

/// An automaton that may be in several states.
struct Nfa {
    letters: usize,
    starts: Vec<u32>,
    accepts: Vec<bool>,
    /// The edges of each state end to end, as a letter and a state, and where those of each begin.
    edges: Vec<(u32, u32)>,
    firsts: Vec<usize>,
    _lease: Lease,
}

impl Nfa {
    fn from(&self, state: u32) -> &[(u32, u32)] {
        &self.edges[self.firsts[state as usize]..self.firsts[state as usize + 1]]
    }
}

impl Automata {
    /// A table read through new letters, forwards or backwards, without its dead state.
    fn nfa(
        &self,
        table: &Table,
        starts: &[u32],
        (letters, spelt): (usize, &[usize]),
        is_reversed: bool,
    ) -> Result<Nfa> {
        let (count, dead) = (table.accepts.len(), table.dead());
        let all = || {
            let of = |state: usize| {
                table
                    .row(state)
                    .iter()
                    .zip(spelt)
                    .map(move |(&next, &letter)| (state as u32, letter as u32, next))
            };
            let live = (0..count).flat_map(of).filter(|edge| Some(edge.2) != dead);
            live.map(|(from, letter, to)| if is_reversed { (to, letter, from) } else { (from, letter, to) })
        };
        let (mut firsts, mut lease) = (vec![0; count + 2], self.budget.lease(16 * count)?);
        all().for_each(|edge| firsts[edge.0 as usize + 2] += 1);
        (2..count + 2).for_each(|state| firsts[state] += firsts[state - 1]);
        let mut edges = lease.filled((0, 0), firsts[count + 1])?;
        for (from, letter, to) in all() {
            edges[firsts[from as usize + 1]] = (letter, to);
            firsts[from as usize + 1] += 1;
        }
        let (mut starts, mut accepts) = (starts.to_vec(), table.accepts.clone());
        if is_reversed {
            let ends = Vec::from_iter((0..count as u32).filter(|&state| accepts[state as usize]));
            accepts.fill(false);
            std::mem::replace(&mut starts, ends).into_iter().for_each(|state| accepts[state as usize] = true);
        }
        Ok(Nfa { letters, starts, accepts, edges, firsts, _lease: lease })
    }

    /// The subset construction, unless it takes more work than is left.
    fn subsets(&self, nfa: &Nfa, work: &mut usize) -> Result<Option<Table>> {
        let (mut table, hasher, mut lease) =
            (self.table(nfa.letters), DefaultHashBuilder::default(), self.budget.empty_lease());
        // The subsets end to end, and where each begins.
        let (mut members, mut firsts) = (nfa.starts.clone(), vec![0, nfa.starts.len()]);
        let (mut seen, mut reached) = (HashTable::<(u64, u32)>::new(), vec![Vec::new(); nfa.letters]);
        let (mut stamps, mut stamp, mut unpolled) = (vec![0u64; nfa.accepts.len()], 0, 0);
        let mix = |state: u32| hasher.hash_one(state);
        let first = members.iter().fold(0, |hash: u64, &state| hash.wrapping_add(mix(state)));
        seen.insert_unique(first, (first, 0), |own| own.0);
        while table.accepts.len() + 1 < firsts.len() {
            let subset = &members[firsts[table.accepts.len()]..firsts[table.accepts.len() + 1]];
            table.add(subset.iter().any(|&state| nfa.accepts[state as usize]))?;
            let mut cost = 4 * nfa.letters;
            for edges in subset.iter().map(|&state| nfa.from(state)) {
                edges.iter().for_each(|&(letter, to)| reached[letter as usize].push(to));
                cost += edges.len();
            }
            let Some(left) = work.checked_sub(cost) else { return Ok(None) };
            (*work, unpolled) = (left, unpolled + cost);
            if unpolled > 1 << 14 {
                self.budget.poll_after(5 * std::mem::take(&mut unpolled) as u64)?;
            }
            for next in &mut reached {
                // The members are stamped, so a subset needs no order.
                stamp += 1;
                next.retain(|&state| std::mem::replace(&mut stamps[state as usize], stamp) != stamp);
                let hash = next.iter().fold(0, |hash: u64, &state| hash.wrapping_add(mix(state)));
                let is_same = |&(own, number): &(u64, u32)| {
                    let subset = &members[firsts[number as usize]..firsts[number as usize + 1]];
                    own == hash
                        && subset.len() == next.len()
                        && subset.iter().all(|&state| stamps[state as usize] == stamp)
                };
                let new = firsts.len() as u32 - 1;
                table.next.push(seen.find(hash, is_same).map_or(new, |own| own.1));
                if table.next.last() == Some(&new) {
                    seen.insert_unique(hash, (hash, new), |own| own.0);
                    lease.reserve(&mut members, next.len())?;
                    lease.reserve(&mut firsts, 1)?;
                    members.extend(&*next);
                    firsts.push(members.len());
                }
                next.clear();
            }
        }
        Ok(Some(table))
    }

    /// It holds for some value of the variable. Either direction can be exponentially worse, so they take turns.
    pub fn exists(&self, var: Var, dfa: &Dfa) -> Result<Dfa> {
        if !dfa.vars.contains(&var) {
            return Ok(dfa.clone());
        }
        let (vars, table) = (Vec::from_iter(dfa.vars.iter().copied().filter(|&own| own != var)), &*dfa.table);
        let (letters, spelt) = (self.letters(vars.len())?, self.spelling(&vars, &dfa.vars)?);
        // The hidden number may be longer than the others, which then read zeros.
        let zeros = Vec::from_iter((0..spelt.len()).filter(|&letter| spelt[letter] == 0));
        let (mut starts, dead) = (indexmap::IndexSet::<u32>::from([0]), table.dead());
        for place in 0.. {
            let Some(&state) = starts.get_index(place) else { break };
            starts.extend(zeros.iter().map(|&letter| table.row(state as usize)[letter]));
        }
        let starts = Vec::from_iter(starts.into_iter().filter(|&state| Some(state) != dead));
        let (forwards, mut most) =
            (self.nfa(table, &starts, (letters, &spelt), false)?, FIRST_WORK + 16 * table.next.len());
        loop {
            if let Some(found) = self.subsets(&forwards, &mut { most })? {
                return self.minimal(vars, found);
            }
            // Reversing twice gives the minimal automaton at once (Brzozowski, 1962).
            let (backwards, work) = (self.nfa(table, &starts, (letters, &spelt), true)?, &mut { most });
            if let Some(reversed) = self.subsets(&backwards, work)?
                && let Some(found) = self.subsets(
                    &self.nfa(&reversed, &[0], (letters, &Vec::from_iter(0..letters)), true)?,
                    work,
                )?
            {
                return self.minimal(vars, found);
            }
            most = most.saturating_mul(4);
        }
    }

    /// All the sets hold, for some values of these variables. Each is hidden as soon as no other set needs it.
    pub fn join(&self, hidden: &[Var], mut sets: Vec<Dfa>) -> Result<Dfa> {
        let both = |mut sets: Vec<Dfa>| {
            sets.sort_by_key(|set| (set.vars.len(), set.table.accepts.len()));
            let first = if sets.is_empty() { self.constant(true)? } else { sets.remove(0) };
            sets.iter().try_fold(first, |so_far, set| self.and(&so_far, set))
        };
        loop {
            if sets.iter().any(Dfa::is_empty) {
                return self.constant(false);
            }
            let cost = |var: &Var| {
                let own = || sets.iter().filter(|set| set.vars.contains(var));
                (
                    sorted(own().flat_map(|set| set.vars.clone())).len(),
                    own().map(|set| set.table.accepts.len()).sum::<usize>(),
                )
            };
            let Some(&var) = hidden.iter().filter(|var| cost(var).0 > 0).min_by_key(|var| cost(var)) else {
                return both(sets);
            };
            let with = Vec::from_iter(sets.extract_if(.., |set| set.vars.contains(&var)));
            sets.push(self.exists(var, &both(with)?)?);
        }
    }
}
