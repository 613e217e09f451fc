//! Tuples, lists and ranges, and constant dicts.

use std::rc::Rc;

use grundy_lang::script::Comparison;
use grundy_logic::Formula;
use num_traits::ToPrimitive;

use super::statements::nothing;
use super::value::Symbol::{self, Known};
use super::value::{Entry, List};
use super::{Live, Translator};
use crate::interpret::{Bounds, Value, picked};

/// The items of a container that is looked into with an unknown.
pub const MAX_ITEMS: usize = 1 << 12;

type Then<'b, 'a, 'v, 's> = &'b dyn Fn(&mut Translator<'a, 'v, 's>, Vec<Symbol>) -> Live<Symbol>;

impl<'a, 'v, 's> Translator<'a, 'v, 's> {
    pub fn list(&mut self, items: Vec<Symbol>) -> Symbol {
        self.list_of_entries(items.into_iter().map(Entry::from).collect())
    }

    fn list_of_entries(&mut self, entries: Vec<Entry>) -> Symbol {
        let number = self.number();
        self.state.lists.insert(number, List::Whole(Rc::new(entries)));
        Symbol::List(number)
    }

    pub fn entries(&self, list: u32) -> Live<Rc<Vec<Entry>>> {
        match self.state.lists.get(&list) {
            Some(List::Whole(entries)) => Ok(entries.clone()),
            _ => self.refuse("this list is changed by a loop of unknown length, and not only at its end"),
        }
    }

    fn changed(&mut self, list: &Symbol) -> Live<u32> {
        match list {
            Symbol::List(number) if !self.looped_over.contains(number) => Ok(*number),
            Symbol::List(_) => self.refuse("a list is changed while it is looped over"),
            _ => self
                .refuse(format_args!("this changes a `{}` that is no list of the rule's own", list.kind())),
        }
    }

    /// Changes the items of a list.
    fn edit(
        &mut self,
        list: &Symbol,
        change: &dyn Fn(&mut Self, &mut Vec<Symbol>) -> Live<Symbol>,
    ) -> Live<Symbol> {
        self.by_cases(list, &|t, list| {
            let number = t.changed(list)?;
            t.with_items(list, &|t, mut items| {
                let result = change(t, &mut items)?;
                t.state
                    .lists
                    .insert(number, List::Whole(Rc::new(items.into_iter().map(Entry::from).collect())));
                Ok(result)
            })
        })
    }

    pub fn append(&mut self, list: &Symbol, item: Symbol) -> Live<()> {
        let number = self.changed(list)?;
        match self.state.lists.get_mut(&number) {
            Some(List::Whole(entries) | List::Tail(entries)) if entries.len() < MAX_ITEMS => {
                Rc::make_mut(entries).push(item.into())
            }
            _ => return self.entries(number).and_then(|_| self.refuse("this list is too long")),
        }
        Ok(())
    }

    /// `list(items)`.
    pub fn gather(&mut self, items: &Symbol) -> Live<Symbol> {
        if let Symbol::List(number) = items {
            return self.entries(*number).map(|entries| self.list_of_entries(entries.to_vec()));
        }
        let list = self.list(Vec::new());
        self.each(items, &|t, item| t.append(&list, item)).map(|()| list)
    }

    /// The items of a value that the interpreter has.
    pub fn known_items(&mut self, value: &Value) -> Live<Vec<Symbol>> {
        let items = self.interpret(|vm| {
            let mut iter = vm.iterate(value)?;
            std::iter::from_fn(|| vm.next(&mut iter).transpose())
                .take(MAX_ITEMS + 1)
                .collect::<Result<Vec<_>, _>>()
        })?;
        crate::interpret::make_lasting(&items);
        self.spend(items.len())?;
        if items.len() > MAX_ITEMS {
            self.refuse("this has too many items")
        } else {
            Ok(items.into_iter().map(Known).collect())
        }
    }

    /// Goes on with the items of something, once for each set of them that there may be.
    pub fn with_items(&mut self, of: &Symbol, then: Then<'_, 'a, 'v, 's>) -> Live<Symbol> {
        self.by_cases(of, &|t, of| match of {
            Symbol::Tuple(items) => then(t, items.to_vec()),
            Known(Value::Iter(_)) => t.refuse("an iterator outside the rule is used"),
            Known(value) => t.known_items(value).and_then(|items| then(t, items)),
            Symbol::List(number) => {
                t.entries(*number).and_then(|entries| t.with_entries(&entries, Vec::new(), then))
            }
            _ => t.gather(of).and_then(|list| t.with_items(&list, then)),
        })
    }

    fn with_entries(
        &mut self,
        entries: &[Entry],
        mut items: Vec<Symbol>,
        then: Then<'_, 'a, 'v, 's>,
    ) -> Live<Symbol> {
        for (place, Entry { choices, guard, item }) in entries.iter().enumerate() {
            if !choices.is_empty() {
                return self.refuse("the number of items here is unknown");
            } else if *guard != Formula::TRUE {
                let items = |is_there: bool| items.iter().chain(is_there.then_some(item)).cloned().collect();
                return self.fork(*guard, &|t, is_there| {
                    t.with_entries(&entries[place + 1..], items(is_there), then)
                });
            }
            items.push(item.clone());
        }
        then(self, items)
    }

    fn like(&mut self, model: &Symbol, items: Vec<Symbol>) -> Symbol {
        if model.kind() == "list" { self.list(items) } else { Symbol::tuple(items) }
    }

    /// A known range in the form of an unknown one.
    pub fn unknown_range(&mut self, symbol: &Symbol) -> Option<Symbol> {
        let Known(Value::Range(range)) = symbol else { return None };
        Some(Symbol::Range(
            self.logic().number(range.start),
            Rc::new(Symbol::int(range.stop)),
            range.step.try_into().ok()?,
        ))
    }

    pub fn range(&mut self, given: &[Symbol]) -> Live<Symbol> {
        let (zero, one) = (Symbol::int(0), Symbol::int(1));
        let (start, stop) = if let [stop] = given { (&zero, stop) } else { (&given[0], &given[1]) };
        let Some(step) = self.constant(given.get(2).unwrap_or(&one)).and_then(|step| step.to_i32()) else {
            return self.refuse("the step of a range is unknown");
        };
        match (self.term(start), stop) {
            _ if step == 0 => self.raise("ValueError: the step of a range is 0"),
            (Some(start), _) if self.term(stop).is_some() => {
                Ok(Symbol::Range(start, Rc::new(stop.clone()), step.into()))
            }
            (Some(first), Symbol::Length(..)) if step == 1 && self.as_length(start).is_some() => {
                Ok(Symbol::Range(first, Rc::new(stop.clone()), 1))
            }
            _ => self.refuse("the ends of this range are not translated"),
        }
    }

    pub fn len(&mut self, of: &Symbol) -> Live<Symbol> {
        let total = match of {
            Symbol::Tuple(items) => return Ok(Symbol::int(items.len())),
            Symbol::List(number) if self.entries(*number)?.iter().all(|entry| entry.choices.is_empty()) => {
                let (entries, logic) = (self.entries(*number)?, self.logic());
                entries.iter().fold(logic.number(0), |total, entry| {
                    let own = logic.indicator(entry.guard);
                    logic.add_times(total, 1, own)
                })
            }
            Symbol::Range(start, stop, step) if let Some(stop) = self.term(stop) => {
                let logic = self.logic();
                let span = logic.add_times(stop, -1, *start);
                let padded = logic.affine(step.signum(), span, step.abs() - 1);
                let (count, zero) = (logic.quotient(padded, &step.abs().into()), logic.number(0));
                logic.in_order(zero, count)[1]
            }
            _ => return self.refuse(format_args!("the length of this `{}` is not translated", of.kind())),
        };
        Ok(self.integer(total))
    }

    /// Works on each place among so many that an index may name.
    fn by_places(
        &mut self,
        index: &Symbol,
        len: usize,
        work: &dyn Fn(&mut Self, usize) -> Live<Symbol>,
    ) -> Live<Symbol> {
        const OUTSIDE: &str = "IndexError: an index is out of range";
        self.by_cases(index, &|t, index| {
            let (Some(index), len) = (t.term(index), len as i64) else {
                return t.refuse("this index is no plain integer");
            };
            let logic = t.logic();
            let [first, end] = [-len, len].map(|end| logic.number(end));
            let within = [logic.at_most(first, index), logic.less(index, end)];
            let is_within = logic.all(within);
            if is_within == Formula::FALSE || len == 0 {
                return t.raise(OUTSIDE);
            }
            let [least, most] =
                logic.bounds(index).each_ref().map(|end| end.as_ref().and_then(ToPrimitive::to_i64));
            let ends = [least.unwrap_or(-len).clamp(-len, len - 1), most.unwrap_or(len).clamp(-len, len - 1)];
            t.fault_unless(is_within, OUTSIDE);
            t.by_values(index, ends, &|t, place| work(t, place.rem_euclid(len) as usize))
        })
    }

    pub fn item(&mut self, of: &Symbol, index: &Symbol) -> Live<Symbol> {
        self.by_cases(of, &|t, of| match (of, index) {
            (Known(of), Known(index)) => t.compute(|vm| vm.item(of, index)),
            (Known(Value::Dict(table)), _) if !index.has_list() && table.borrow().len() <= MAX_ITEMS => {
                let pairs = Vec::from_iter(
                    table.borrow().iter().map(|(key, value)| (Known(key.0.clone()), Known(value.clone()))),
                );
                let is_key = pairs.iter().map(|(key, _)| t.matches(key, index)).collect::<Live<Vec<_>>>()?;
                let is_there = t.logic().any(is_key.iter().copied());
                t.fault_unless(is_there, "KeyError: a key is not in the dict");
                if pairs.is_empty() { Err(super::Halt::Ended) } else { Ok(t.look_up(&is_key, &pairs)) }
            }
            _ if matches!(of.kind(), "tuple" | "list" | "str") => t.with_items(of, &|t, items| {
                t.by_places(index, items.len(), &|_, place| Ok(items[place].clone()))
            }),
            _ => t.refuse(format_args!("an unknown item of a `{}` is not translated", of.kind())),
        })
    }

    /// The value of the one pair whose condition holds.
    fn look_up(&mut self, conditions: &[Formula], pairs: &[(Symbol, Symbol)]) -> Symbol {
        let half = pairs.len() / 2;
        if half == 0 {
            return pairs[0].1.clone();
        }
        let is_early = self.logic().any(conditions[..half].iter().copied());
        let [early, late] =
            [0..half, half..pairs.len()].map(|part| self.look_up(&conditions[part.clone()], &pairs[part]));
        self.choose(is_early, &early, &late)
    }

    pub fn set_item(&mut self, of: &Symbol, index: &Symbol, value: &Symbol) -> Live<()> {
        self.change_at(of, index, &|items, place| std::mem::replace(&mut items[place], value.clone()))
            .map(drop)
    }

    pub fn pop(&mut self, of: &Symbol, index: &Symbol) -> Live<Symbol> {
        self.change_at(of, index, &Vec::remove)
    }

    fn change_at(
        &mut self,
        of: &Symbol,
        index: &Symbol,
        change: &dyn Fn(&mut Vec<Symbol>, usize) -> Symbol,
    ) -> Live<Symbol> {
        self.by_cases(of, &|t, of| {
            t.changed(of)?;
            t.with_items(of, &|t, items| {
                t.by_places(index, items.len(), &|t, place| {
                    t.edit(of, &|_, own| {
                        own.clone_from(&items);
                        Ok(change(own, place))
                    })
                })
            })
        })
    }

    fn known_bounds(&mut self, bounds: &[Symbol; 3]) -> Live<Bounds> {
        let mut known = [None; 3];
        for (own, bound) in known.iter_mut().zip(bounds).filter(|(_, bound)| bound.kind() != "None") {
            let Some(number) = self.constant(bound).and_then(|number| number.to_i64()) else {
                return self.refuse("the ends of a slice are unknown");
            };
            *own = Some(number.into());
        }
        Ok(known)
    }

    pub fn slice(&mut self, of: &Symbol, bounds: &[Symbol; 3]) -> Live<Symbol> {
        let bounds = self.known_bounds(bounds)?;
        self.by_cases(of, &|t, of| match of {
            Known(value) if of.kind() != "list" => t.compute(|vm| vm.slice(value, bounds)),
            _ if matches!(of.kind(), "tuple" | "list") => t.with_items(of, &|t, items| {
                let Some(range) = picked(bounds, items.len() as i128) else {
                    return t.raise("ValueError: the step of a slice is 0");
                };
                Ok(t.like(
                    of,
                    (0..range.len())
                        .map(|count| items[(range.start + count * range.step) as usize].clone())
                        .collect(),
                ))
            }),
            _ => t.refuse(format_args!("a slice of a `{}` is not translated", of.kind())),
        })
    }

    pub fn set_slice(&mut self, of: &Symbol, bounds: &[Symbol; 3], values: &Symbol) -> Live<()> {
        let bounds @ [_, _, None] = self.known_bounds(bounds)? else {
            return self.refuse("a slice with a step is set");
        };
        let splice = |t: &mut Self, new: Vec<Symbol>| {
            t.edit(of, &|_, items| {
                let range = picked(bounds, items.len() as i128).expect("a step of 1");
                items.splice(range.start as usize..(range.start + range.len()) as usize, new.clone());
                Ok(Symbol::NONE)
            })
        };
        self.with_items(values, &splice).map(drop)
    }

    pub fn concatenate(&mut self, a: &Symbol, b: &Symbol) -> Live<Symbol> {
        if let (Symbol::List(a), Symbol::List(b)) = (a, b) {
            let entries = [&self.entries(*a)?[..], &self.entries(*b)?].concat();
            return self.spend(entries.len()).map(|()| self.list_of_entries(entries));
        }
        self.with_items(a, &|t, xs| {
            t.with_items(b, &|t, ys| {
                t.spend(xs.len() + ys.len()).map(|()| t.like(a, [&xs[..], &ys].concat()))
            })
        })
    }

    pub fn repeat(&mut self, of: &Symbol, times: &Symbol) -> Live<Symbol> {
        let Some(times) = self.constant(times).and_then(|times| times.to_i16()) else {
            return self.refuse("a sequence is repeated an unknown number of times");
        };
        self.with_items(of, &|t, items| {
            let len = items.len() * times.max(0) as usize;
            t.spend(len).map(|()| t.like(of, items.iter().cycle().take(len).cloned().collect()))
        })
    }

    /// Sorts by insertion. Each step puts two neighbours in order, and equal ones keep theirs.
    pub fn sort(&mut self, list: &Symbol) -> Live<Symbol> {
        self.edit(list, &|t, items| {
            let mut steps = (1..items.len()).flat_map(|end| (0..end).rev());
            let swap = |at: usize| {
                let (a, b) = (items[at].clone(), items[at + 1].clone());
                if matches!(a.kind(), "set" | "frozenset" | "float") {
                    return t.refuse("sets or floats are sorted with an unknown");
                }
                let falls = t.compare(&b, Comparison::Lt, &a)?;
                (items[at], items[at + 1]) = (t.choose(falls, &b, &a), t.choose(falls, &a, &b));
                t.spend(4)
            };
            steps.try_for_each(swap).map(nothing)
        })
    }
}
