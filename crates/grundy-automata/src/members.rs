//! The tuples in a set. Each function takes distinct variables, which include those of the set.

use grundy_core::Result;
use grundy_logic::{Automaton, Var};
use num_bigint::BigUint;

use crate::digits::{numbers, word};
use crate::{Automata, Dfa};

/// The states from which something is accepted, by the minimal automaton's having just one other.
fn live(automaton: &Automaton) -> Vec<bool> {
    let rows = automaton.next.chunks(automaton.next.len() / automaton.accepts.len());
    rows.zip(0..)
        .map(|(row, state)| automaton.accepts[state as usize] || row.iter().any(|&next| next != state))
        .collect()
}

impl Automata {
    /// Whether it holds for these values.
    pub fn contains(&self, dfa: &Dfa, vars: &[Var], values: &[BigUint]) -> bool {
        let value =
            |var| values[vars.iter().position(|own| own == var).expect("a value for each variable")].clone();
        let word = word(&Vec::from_iter(dfa.vars.iter().map(value)), self.numeration);
        dfa.table.accepts[word.into_iter().fold(0, |state, letter| dfa.table.row(state)[letter] as usize)]
    }

    /// What it says of the other variables, where these have these values.
    pub fn at(&self, dfa: &Dfa, vars: &[Var], values: &[BigUint]) -> Result<Dfa> {
        let (vars, values): (Vec<Var>, Vec<BigUint>) = vars
            .iter()
            .copied()
            .zip(values.iter().cloned())
            .filter(|(var, _)| dfa.vars.contains(var))
            .unzip();
        self.join(&vars, vec![dfa.clone(), self.point(&vars, &values)?])
    }

    /// A tuple with the fewest digits. Of one variable, it is the least value.
    pub fn first(&self, dfa: &Dfa, vars: &[Var]) -> Option<Vec<BigUint>> {
        let table = &dfa.table;
        let (mut came, mut queue) = (vec![None; table.accepts.len()], std::collections::VecDeque::from([0]));
        while !table.accepts[*queue.front()?] {
            let state = queue.pop_front()?;
            for (letter, &next) in table.row(state).iter().enumerate().filter(|(_, next)| **next != 0) {
                if came[next as usize].is_none() {
                    came[next as usize] = Some((state, letter));
                    queue.push_back(next as usize);
                }
            }
        }
        let mut word =
            Vec::from_iter(std::iter::successors(came[queue[0]], |step| came[step.0]).map(|step| step.1));
        word.reverse();
        let own = numbers(&word, dfa.vars.len(), self.numeration);
        let value = |var| {
            dfa.vars.iter().position(|own| own == var).map_or(BigUint::ZERO, |track| own[track].clone())
        };
        Some(vars.iter().map(value).collect())
    }

    /// The number of tuples, unless they are infinitely many.
    pub fn count(&self, dfa: &Dfa, vars: &[Var]) -> Result<Option<BigUint>> {
        let automaton = self.export(dfa, vars)?;
        let (live, letters) = (live(&automaton), self.letters(vars.len())?);
        // Leading zeros apart, the words are the paths from state 0. They are finitely many if the states can be put in order.
        let edges = |state: usize| {
            let row = automaton.next[state * letters..][..letters].iter().map(|&next| next as usize);
            row.skip(usize::from(state == 0)).filter(|&next| live[next])
        };
        let (mut waiting, mut paths) = (vec![0usize; live.len()], vec![BigUint::ZERO; live.len()]);
        (0..live.len()).flat_map(edges).for_each(|next| waiting[next] += 1);
        let (mut ready, mut total) = (Vec::from_iter((waiting[0] == 0).then_some(0)), BigUint::ZERO);
        paths[0] = 1u8.into();
        while let Some(state) = ready.pop() {
            self.budget.poll_after(20 * letters as u64)?;
            let own = std::mem::take(&mut paths[state]);
            for next in edges(state) {
                paths[next] += &own;
                waiting[next] -= 1;
                ready.extend((waiting[next] == 0).then_some(next));
            }
            total += own * u8::from(automaton.accepts[state]);
        }
        Ok(waiting.iter().all(|&edges| edges == 0).then_some(total))
    }

    /// All the tuples, unless there are more than so many.
    pub fn list(&self, dfa: &Dfa, vars: &[Var], most: usize) -> Result<Option<Vec<Vec<BigUint>>>> {
        if self.count(dfa, vars)?.is_none_or(|count| count > most.into()) {
            return Ok(None);
        }
        let automaton = self.export(dfa, vars)?;
        let (live, letters) = (live(&automaton), self.letters(vars.len())?);
        let (mut found, mut word, mut open) = (Vec::new(), Vec::new(), vec![(0, 0, 0)]);
        while let Some((state, letter, len)) = open.pop() {
            self.budget.poll_after(letters as u64 + 50)?;
            word.truncate(len);
            word.push(letter);
            found.extend(automaton.accepts[state].then(|| numbers(&word, vars.len(), self.numeration)));
            let row =
                automaton.next[state * letters..][..letters].iter().enumerate().skip(usize::from(state == 0));
            open.extend(
                row.filter(|(_, next)| live[**next as usize])
                    .map(|(letter, &next)| (next as usize, letter, len + 1)),
            );
        }
        found.sort_unstable();
        Ok(Some(found))
    }
}
