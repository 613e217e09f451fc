//! Loops. One of unknown length is run for a single round, whose number is a new variable.
//!
//! That is right if the round starts as every round does. So each variable must end the round as it began, or be a counter,
//! whose value follows from the number of the round. Any other may not be read. A list may only grow at its end.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use grundy_lang::script::{Comparison, Expr, Kind};
use grundy_logic::{Formula, Term, Var};
use num_bigint::BigInt;
use num_traits::{Signed, ToPrimitive};

use super::flow::{Arrival, Slot, State};
use super::statements::{Body, nothing};
use super::value::Symbol::{self, Known};
use super::value::{Entry, List, Source};
use super::{Halt, Live, Translator, alive};
use crate::interpret::Value;

/// A known range of more items is run as an unknown one.
const UNROLLED: i128 = 64;

/// The rounds of a loop. One of `vars` names each.
struct Rounds {
    vars: Vec<Var>,
    within: Formula,
    order: Order,
}

#[derive(Clone, Copy, PartialEq)]
enum Order {
    /// They come as the one variable rises, and this is the number of rounds before each, if that is a term.
    Rising(Option<Term>),
    /// They come as the one variable rises, until one leaves the loop.
    Endless,
    Unknown,
}

/// How a variable changes from each round to the next.
#[derive(Clone, PartialEq)]
enum Change {
    /// It is an integer, and a run with a new variable in its place is to show how.
    Sought(Term),
    Adds(BigInt),
    Multiplies(u64),
    Otherwise,
}

/// What the runs so far have shown of a loop.
#[derive(Default)]
struct Plan {
    vars: BTreeMap<Slot, Change>,
    lists: BTreeSet<u32>,
}

impl Plan {
    /// If a variable is multiplied, that of the loop is the power of this base, and not a count.
    fn base(&self) -> Option<u64> {
        self.vars
            .values()
            .find_map(|change| if let Change::Multiplies(base) = change { Some(*base) } else { None })
    }
}

type Round<'b, 'a, 'v, 's> = &'b dyn Fn(&mut Translator<'a, 'v, 's>) -> Live<()>;

impl<'a, 'v, 's> Translator<'a, 'v, 's> {
    /// Runs the body for every item, and goes on from where they have run out.
    pub fn each(&mut self, items: &Symbol, body: Body<'_, 'a, 'v, 's>) -> Live<()> {
        self.by_cases(items, &|t, items| t.each_of_one(items, body).map(nothing)).map(drop)
    }

    fn each_of_one(&mut self, items: &Symbol, body: Body<'_, 'a, 'v, 's>) -> Live<()> {
        match items {
            Known(Value::Range(range))
                if range.len() > UNROLLED
                    && let Some(range) = self.unknown_range(items) =>
            {
                self.each(&range, body)
            }
            Known(_) | Symbol::Tuple(_) => {
                self.with_items(items, &|t, items| t.in_turn(items, body)).map(drop)
            }
            Symbol::Range(start, stop, step) => self.each_number(*start, stop, *step, body),
            Symbol::List(number) => {
                let entries = self.entries(*number)?;
                let all = |t: &mut Self| entries.iter().try_for_each(|entry| t.each_of_entry(entry, body));
                self.reading(std::slice::from_ref(items), |t| {
                    if entries.iter().filter(|entry| !entry.choices.is_empty()).count() < 2 {
                        return all(t);
                    }
                    // The items of two entries may take turns, so none may see what another has done.
                    let vars = vec![t.logic().fresh()];
                    t.rounds(&Rounds { vars, within: Formula::TRUE, order: Order::Unknown }, &all)
                })
            }
            Symbol::Iterator(lazy) if lazy.is_used.replace(true) || lazy.in_loop != self.in_loop => {
                self.refuse("a generator is used more than once, or a little at a time")
            }
            Symbol::Iterator(lazy) => match &lazy.source {
                Source::Generator(closure, arguments) => self.run(closure, arguments.clone(), body).map(drop),
                Source::Known(iterator) => {
                    self.known_items(iterator).and_then(|items| self.in_turn(items, body)).map(drop)
                }
                Source::Items(items) => self.each(items, body),
                Source::Reversed(Symbol::List(list), Some(then))
                    if !Rc::ptr_eq(then, &self.entries(*list)?) =>
                {
                    self.refuse("a list is changed after `reversed` is called on it")
                }
                Source::Reversed(of, _) => self.reading(std::slice::from_ref(of), |t| {
                    t.with_items(of, &|t, items| t.in_turn(items.into_iter().rev().collect(), body)).map(drop)
                }),
                Source::Zip(rows) => self.reading(rows, |t| t.zip(rows, Vec::new(), body).map(drop)),
                Source::Product(pools) => self.product(pools, Vec::new(), body),
            },
            _ => self.refuse(format_args!("a loop over a `{}` is not translated", items.kind())),
        }
    }

    fn in_turn(&mut self, items: Vec<Symbol>, body: Body<'_, 'a, 'v, 's>) -> Live<Symbol> {
        items.into_iter().try_for_each(|item| body(self, item)).map(nothing)
    }

    /// Does work during which these may not be changed.
    fn reading(&mut self, sources: &[Symbol], work: impl FnOnce(&mut Self) -> Live<()>) -> Live<()> {
        let before = self.looped_over.len();
        for source in sources {
            match source {
                Symbol::List(number) => self.looped_over.push(*number),
                Symbol::Iterator(_) | Symbol::Either(..) => {
                    return self.refuse("`zip` or `reversed` of this is not translated");
                }
                _ => {}
            }
        }
        let result = work(self);
        self.looped_over.truncate(before);
        result
    }

    fn zip(&mut self, rest: &[Symbol], rows: Vec<Vec<Symbol>>, body: Body<'_, 'a, 'v, 's>) -> Live<Symbol> {
        if let Some((first, rest)) = rest.split_first() {
            return self
                .with_items(first, &|t, row| t.zip(rest, rows.iter().cloned().chain([row]).collect(), body));
        }
        let column = |place: usize| Symbol::tuple(rows.iter().map(|row| row[place].clone()).collect());
        self.in_turn((0..rows.iter().map(Vec::len).min().unwrap_or(0)).map(column).collect(), body)
    }

    fn product(&mut self, pools: &[Symbol], chosen: Vec<Symbol>, body: Body<'_, 'a, 'v, 's>) -> Live<()> {
        match pools.split_first() {
            Some((pool, rest)) => self
                .each(pool, &|t, item| t.product(rest, chosen.iter().cloned().chain([item]).collect(), body)),
            None => body(self, Symbol::tuple(chosen)),
        }
    }

    fn each_of_entry(
        &mut self,
        entry @ Entry { choices, guard, item }: &Entry,
        body: Body<'_, 'a, 'v, 's>,
    ) -> Live<()> {
        if choices.is_empty() {
            return self
                .fork(*guard, &|t, is_there| {
                    if is_there { body(t, item.clone()) } else { Ok(()) }.map(nothing)
                })
                .map(drop);
        }
        let Entry { choices, guard, item } = self.fresh_copy(entry)?;
        self.rounds(&Rounds { vars: choices, within: guard, order: Order::Unknown }, &|t| {
            body(t, item.clone())
        })
    }

    /// The entry with new choices, as one list may be looked into within a loop over itself.
    pub fn fresh_copy(&mut self, entry: &Entry) -> Live<Entry> {
        let mut copy = entry.clone();
        for choice in &mut copy.choices {
            let new = self.logic().fresh();
            let (old, by) = (std::mem::replace(choice, new), self.logic().var(new));
            (copy.guard, copy.item) =
                (self.logic().rename(copy.guard, old, new), self.substitute(&copy.item, old, by)?);
        }
        Ok(copy)
    }

    fn each_number(&mut self, start: Term, stop: &Symbol, step: i64, body: Body<'_, 'a, 'v, 's>) -> Live<()> {
        let logic = self.logic();
        let var = logic.fresh();
        let (own, is_natural) = (logic.var(var), logic.is_natural(start));
        // Where it can be, the variable is the item itself, which saves a track.
        let (item, count, is_item) = match stop {
            Symbol::Length(..) if let Some(first) = logic.constant(start).and_then(ToPrimitive::to_i64) => {
                (Symbol::Length(own, first), None, logic.is_power(own, 2))
            }
            _ if step == 1 && is_natural == Formula::TRUE => {
                (Symbol::Number(own), Some(logic.add_times(own, -1, start)), logic.at_most(start, own))
            }
            _ => (Symbol::Number(logic.add_times(start, step, own)), Some(own), Formula::TRUE),
        };
        let is_early = self.compare(&item, if step > 0 { Comparison::Lt } else { Comparison::Gt }, stop)?;
        let within = self.logic().all([is_item, is_early]);
        self.rounds(&Rounds { vars: vec![var], within, order: Order::Rising(count) }, &|t| {
            body(t, item.clone())
        })
    }

    /// A `while` loop is unrolled for as long as its test is known, and `while True` until it may be left.
    pub fn repeat_while(&mut self, test: &'a Expr, round: Round<'_, 'a, 'v, 's>) -> Live<()> {
        let exits = self.arrivals.len();
        while !matches!(test.kind, Kind::Constant(_)) || self.arrivals.len() == exits {
            let before = (self.state.clone(), self.effects.len());
            self.spend(self.state.vars.len() / 4 + 16)?;
            match self.test(test)?.constant() {
                Some(true) => round(self)?,
                Some(false) => return Ok(()),
                None => {
                    self.state = before.0;
                    self.effects.truncate(before.1);
                    break;
                }
            }
        }
        let (done, vars) = (self.meeting(), vec![self.logic().fresh()]);
        let path = self.rounds(&Rounds { vars, within: Formula::TRUE, order: Order::Endless }, &|t| {
            let holds = t.test(test)?;
            t.fork(holds, &|t, holds| {
                if holds { round(t).map(nothing) } else { Err(t.go(done, Symbol::NONE)) }
            })
            .map(drop)
        });
        alive(path.and_then(|()| self.raise::<()>("a loop does not end")))?;
        self.meet(done).map(drop)
    }

    /// Runs a loop of unknown length, and goes on from where no round has left it.
    fn rounds(&mut self, rounds: &Rounds, round: Round<'_, 'a, 'v, 's>) -> Live<()> {
        let (head, mut plan) = (self.state.clone(), Plan::default());
        let (effects, arrivals, outer) = (self.effects.len(), self.arrivals.len(), self.in_loop);
        let end = loop {
            self.effects.truncate(effects);
            self.arrivals.truncate(arrivals);
            self.spend(head.vars.len())?;
            (self.state, self.in_loop) = (self.start_of_round(&head, rounds, &plan), self.number());
            let entry = self.state.clone();
            let end = alive(round(self))?.map(|()| std::mem::take(&mut self.state));
            if end.as_ref().is_none_or(|end| !self.learn(&mut plan, rounds.order, [&head, &entry, end])) {
                break end;
            }
        };
        self.in_loop = outer;
        if plan.vars.values().any(|change| matches!(change, Change::Sought(_))) {
            return self.refuse("this loop is not translated");
        }
        let exits = self.arrivals.split_off(arrivals);
        let own =
            |t: &mut Self, state: &State| t.shared.logic.all(state.path[head.path.len()..].iter().copied());
        let conditions = Vec::from_iter(exits.iter().map(|exit| own(self, &exit.state)));
        let leaves = self.logic().any(conditions.iter().copied());
        let has_options = self.effects[effects..].iter().any(|effect| effect.what.is_ok());
        let is_reached = match rounds.order {
            Order::Unknown if exits.len() > 1 || !exits.is_empty() && has_options => {
                return self.refuse("this leaves a loop over a list whose order is not followed");
            }
            Order::Unknown => Formula::TRUE,
            _ if leaves == Formula::FALSE => Formula::TRUE,
            _ => {
                let has_left = self.logic().holds_below(rounds.vars[0], leaves);
                self.logic().not(has_left)
            }
        };
        for effect in &mut self.effects[effects..] {
            effect.guard = self.shared.logic.all([effect.guard, is_reached]);
            effect.choices.extend(&rounds.vars);
        }
        for (mut exit, condition) in exits.into_iter().zip(conditions) {
            let first =
                (rounds.order != Order::Unknown).then(|| self.shared.logic.least(rounds.vars[0], leaves));
            self.leave(&mut exit, (&head, &plan), rounds.vars[0], first)?;
            let is_taken = self.logic().all([condition, is_reached]);
            exit.state.path.truncate(head.path.len());
            exit.state.path.push(self.shared.logic.exists(&rounds.vars, is_taken));
            self.arrivals.push(exit);
        }
        self.state = head.clone();
        if let Some(end) = end {
            let goes_on = own(self, &end);
            self.carry_out(&end, &plan, &rounds.vars, goes_on);
        }
        let is_left = self.logic().exists(&rounds.vars, leaves);
        let stays = self.logic().not(is_left);
        self.state.path.extend((stays != Formula::TRUE).then_some(stays));
        if stays == Formula::FALSE { Err(Halt::Ended) } else { Ok(()) }
    }

    fn start_of_round(&mut self, head: &State, rounds: &Rounds, plan: &Plan) -> State {
        let (mut state, own) = (head.clone(), self.logic().var(rounds.vars[0]));
        state.path.push(plan.base().map_or(rounds.within, |base| self.shared.logic.is_power(own, base)));
        for (slot, change) in &plan.vars {
            let (first, logic) = (self.term(&head.vars[slot]), &mut self.shared.logic);
            let count = if let Order::Rising(count) = rounds.order { count } else { Some(own) };
            let value = match change {
                Change::Sought(term) => Some(*term),
                Change::Adds(step) => {
                    first.zip(count).map(|(first, count)| logic.add_times(first, step.clone(), count))
                }
                Change::Multiplies(_) => first
                    .and_then(|first| logic.constant(first).cloned())
                    .map(|first| logic.affine(first, own, 0)),
                Change::Otherwise => None,
            };
            state.vars.insert(*slot, value.map_or(Symbol::Carried, Symbol::Number));
        }
        state.lists.extend(plan.lists.iter().map(|&number| (number, List::Tail(Rc::default()))));
        state
    }

    /// Holds a round to the plan, and says whether that had to change.
    fn learn(&mut self, plan: &mut Plan, order: Order, [head, entry, end]: [&State; 3]) -> bool {
        let before = (plan.vars.clone(), plan.lists.len());
        let is_changed =
            |(number, list): &(&u32, &List)| !end.lists.get(number).is_some_and(|own| own.is(list));
        plan.lists.extend(entry.lists.iter().filter(is_changed).map(|(number, _)| *number));
        // A variable that is not set at the start is a fault wherever a round reads it before it sets it.
        for (slot, old) in
            entry.vars.iter().filter(|(_, old)| !matches!(old, Symbol::Unset | Symbol::Carried))
        {
            let new = end.vars.get(slot).unwrap_or(&Symbol::Unset);
            let seen =
                self.term(old).zip(self.term(new)).and_then(|(old, new)| self.change_of(old, new, order));
            let can_multiply = self.constant(&head.vars[slot]).is_some_and(|first| first.is_positive());
            let change = match plan.vars.get(slot) {
                None if old.is(new) => continue,
                None if self.term(old).is_some()
                    && !matches!(order, Order::Unknown | Order::Rising(None)) =>
                {
                    let var = self.logic().fresh();
                    Some(Change::Sought(self.logic().var(var)))
                }
                Some(Change::Sought(_)) => {
                    seen.filter(|seen| can_multiply || matches!(seen, Change::Adds(_)))
                }
                planned => seen.filter(|seen| Some(seen) == planned),
            };
            plan.vars.insert(*slot, change.unwrap_or(Change::Otherwise));
        }
        if let Some(base) = plan.base() {
            let others = plan.vars.values_mut().filter(|change| **change != Change::Multiplies(base));
            others.for_each(|change| *change = Change::Otherwise);
        }
        (&plan.vars, plan.lists.len()) != (&before.0, before.1)
    }

    fn change_of(&mut self, old: Term, new: Term, order: Order) -> Option<Change> {
        let logic = self.logic();
        let step = logic.add_times(new, -1, old);
        if let Some(step) = logic.constant(step) {
            return Some(Change::Adds(step.clone()));
        }
        (2..=64)
            .find(|&base| order == Order::Endless && logic.affine(base, old, 0) == new)
            .map(Change::Multiplies)
    }

    /// Makes what a path has when it leaves the loop that of the first round that leaves, if the rounds have an order.
    fn leave(
        &mut self,
        exit: &mut Arrival,
        (head, plan): (&State, &Plan),
        var: Var,
        first: Option<Term>,
    ) -> Live<()> {
        let settle = |t: &mut Self, value: &Symbol| match first {
            Some(first) => t.substitute(value, var, first),
            None => Ok(value.known().map_or(Symbol::Carried, |_| value.clone())),
        };
        exit.value = settle(self, &exit.value)?;
        for (slot, value) in &mut exit.state.vars {
            if !head.vars.get(slot).is_some_and(|own| own.is(value)) {
                *value = settle(self, value)?;
            }
        }
        for (number, list) in &mut exit.state.lists {
            if plan.lists.contains(number) || !head.lists.get(number).is_some_and(|own| own.is(list)) {
                *list = List::Lost;
            }
        }
        Ok(())
    }

    /// After the last round, what the rounds have set is unknown, and the lists have what each has added.
    fn carry_out(&mut self, end: &State, plan: &Plan, vars: &[Var], goes_on: Formula) {
        for (slot, value) in &end.vars {
            if plan.vars.contains_key(slot) || !self.state.vars.get(slot).is_some_and(|own| own.is(value)) {
                self.state.vars.insert(*slot, Symbol::Carried);
            }
        }
        for number in &plan.lists {
            let list = self.state.lists.get_mut(number).expect("a list from before the loop");
            match (&mut *list, &end.lists[number]) {
                (List::Whole(all) | List::Tail(all), List::Tail(added))
                    if !added.iter().any(|entry| entry.item.has_list()) =>
                {
                    Rc::make_mut(all).extend(added.iter().map(|entry| Entry {
                        choices: [&entry.choices, vars].concat(),
                        guard: self.shared.logic.all([goes_on, entry.guard]),
                        item: entry.item.clone(),
                    }));
                }
                _ => *list = List::Lost,
            }
        }
    }
}
