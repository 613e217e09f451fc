//! Paths through the code, and what becomes of the variables where they meet.

use std::collections::BTreeMap;
use std::rc::Rc;

use grundy_logic::Formula;

use super::value::{Entry, List, Symbol};
use super::{Halt, Live, Translator, alive};

/// A variable: the number of its call, and its slot.
pub type Slot = (u32, usize);

#[derive(Clone, Default)]
pub struct State {
    /// The conditions under which the code comes here. All else needs to be right only where they hold.
    pub path: Vec<Formula>,
    pub vars: BTreeMap<Slot, Symbol>,
    pub lists: BTreeMap<u32, List>,
}

/// A point that paths may go to, each with a value.
#[derive(Clone, Copy, PartialEq)]
pub struct Meeting(u32);

pub struct Arrival {
    pub at: Meeting,
    pub state: State,
    pub value: Symbol,
}

fn shared(a: &Arrival, b: &Arrival) -> usize {
    a.state.path.iter().zip(&b.state.path).take_while(|(a, b)| a == b).count()
}

impl Translator<'_, '_, '_> {
    pub fn meeting(&mut self) -> Meeting {
        Meeting(self.number())
    }

    pub fn go(&mut self, at: Meeting, value: Symbol) -> Halt {
        self.arrivals.push(Arrival { at, state: std::mem::take(&mut self.state), value });
        Halt::Ended
    }

    /// Ends the path at the meeting, unless it has ended.
    pub fn arrive(&mut self, at: Meeting, path: Live<Symbol>) -> Live<()> {
        alive(path)?.into_iter().for_each(|value| _ = self.go(at, value));
        Ok(())
    }

    /// Goes on from the meeting, if any path has come to it, with the value that they brought.
    pub fn meet(&mut self, at: Meeting) -> Live<Symbol> {
        let mut all = Vec::from_iter(self.arrivals.extract_if(.., |arrival| arrival.at == at));
        // The two that parted last are joined first, so that their conditions stay short.
        while let Some(place) = (1..all.len()).max_by_key(|&place| shared(&all[place - 1], &all[place])) {
            let second = all.remove(place);
            self.spend(all.len() + second.state.vars.len() / 4)?;
            self.join(&mut all[place - 1], second);
        }
        let Arrival { state, value, .. } = all.pop().ok_or(Halt::Ended)?;
        self.state = state;
        Ok(value)
    }

    fn join(&mut self, first: &mut Arrival, mut second: Arrival) {
        let common = shared(first, &second);
        let [condition, otherwise] =
            [&mut *first, &mut second].map(|own| self.shared.logic.all(own.state.path.split_off(common)));
        first
            .state
            .path
            .extend(Some(self.logic().any([condition, otherwise])).filter(|&either| either != Formula::TRUE));
        first.value = self.choose(condition, &first.value, &second.value);
        second.state.vars.keys().for_each(|&slot| _ = first.state.vars.entry(slot).or_insert(Symbol::Unset));
        for (slot, value) in &mut first.state.vars {
            *value = self.choose(condition, value, second.state.vars.get(slot).unwrap_or(&Symbol::Unset));
        }
        // A list that only one side has made can be reached only on that side.
        for (number, list) in second.state.lists {
            let joined = match (first.state.lists.get(&number), &list) {
                (Some(own), _) if own.is(&list) => continue,
                (None, _) => list,
                (Some(List::Whole(a)), List::Whole(b)) => List::Whole(self.join_entries(condition, a, b)),
                (Some(List::Tail(a)), List::Tail(b)) => List::Tail(self.join_entries(condition, a, b)),
                _ => List::Lost,
            };
            first.state.lists.insert(number, joined);
        }
    }

    fn join_entries(&mut self, condition: Formula, a: &[Entry], b: &[Entry]) -> Rc<Vec<Entry>> {
        let is_alike = |(a, b): &(&Entry, &Entry)| {
            a.is(b) || a.guard == b.guard && a.choices.is_empty() && b.choices.is_empty()
        };
        let alike = a.iter().zip(b).take_while(is_alike);
        let mut joined = Vec::from_iter(
            alike.map(|(a, b)| Entry { item: self.choose(condition, &a.item, &b.item), ..a.clone() }),
        );
        let (common, otherwise) = (joined.len(), self.logic().not(condition));
        for (side, entries) in [(condition, a), (otherwise, b)] {
            joined.extend(
                entries[common..]
                    .iter()
                    .map(|own| Entry { guard: self.shared.logic.all([side, own.guard]), ..own.clone() }),
            );
        }
        Rc::new(joined)
    }

    /// The truth of a condition, if the path has it or its denial.
    pub fn settled(&mut self, condition: Formula) -> Option<bool> {
        let denial = self.logic().not(condition);
        let stated = self.state.path.iter().find(|&&own| own == condition || own == denial);
        condition.constant().or(stated.map(|&own| own == condition))
    }

    /// Runs `side` where the condition holds and where it does not, and joins the two.
    pub fn fork(
        &mut self,
        condition: Formula,
        side: &dyn Fn(&mut Self, bool) -> Live<Symbol>,
    ) -> Live<Symbol> {
        if let Some(truth) = self.settled(condition) {
            return side(self, truth);
        }
        self.spend(4 + (self.state.vars.len() + self.state.lists.len() + self.state.path.len()) / 4)?;
        let (after, mut other, denial) = (self.meeting(), self.state.clone(), self.logic().not(condition));
        other.path.push(denial);
        self.state.path.push(condition);
        let path = stacker::maybe_grow(512 << 10, 8 << 20, || side(self, true));
        self.arrive(after, path)?;
        self.state = other;
        let path = stacker::maybe_grow(512 << 10, 8 << 20, || side(self, false));
        self.arrive(after, path)?;
        self.meet(after)
    }

    /// Works on each case of a value apart.
    pub fn by_cases(
        &mut self,
        symbol: &Symbol,
        work: &dyn Fn(&mut Self, &Symbol) -> Live<Symbol>,
    ) -> Live<Symbol> {
        match symbol {
            Symbol::Either(condition, cases) => {
                self.fork(*condition, &|t, holds| t.by_cases(&cases[usize::from(!holds)], work))
            }
            Symbol::Unset => self.raise("UnboundLocalError: a variable has no value"),
            Symbol::Carried => {
                self.refuse("this value is carried from one round of a loop to another, or out of it")
            }
            _ => work(self, symbol),
        }
    }
}
