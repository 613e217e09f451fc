//! Iteration.

use std::cell::RefCell;
use std::collections::BTreeSet;
use std::ops::Bound::{Excluded, Unbounded};

use grundy_core::{Error, Result};

use super::Vm;
use super::compare::Key;
use super::frame::{Frame, Pause};
use super::held::Obj;
use super::value::{ENTRY, ITEM, Range, Table, Value, View, exception};

#[derive(Default)]
pub enum Iter {
    #[default]
    Done,
    Range(Box<Range>),
    /// A string, a tuple or a list, which may change meanwhile, with the next place and the step.
    Places(Value, i64, i64),
    /// The list of a deque, with the next place and the size that it must keep.
    Queue(Value, usize, usize),
    /// With the last member given, and the size that the set must keep.
    Members(Obj<RefCell<BTreeSet<Key>>>, Option<Key>, usize),
    /// With the next place, and the size that the dict must keep.
    Entries(Obj<RefCell<Table>>, View, usize, usize),
    /// With whether they must all end together.
    Zip(Vec<Iter>, bool),
    Shared(Obj<RefCell<Iter>>),
    Generator(Frame),
    /// A generator that has just ended, with what it returned.
    Returned(Value),
}

/// How a set gives its members. Any but the sorted order is only for finding out whether a rule depends on it.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum SetOrder {
    #[default]
    Sorted,
    Reversed,
    /// The least comes last. This moves the middle one too.
    Rotated,
}

fn keeps_size(now: usize, before: usize) -> Result<()> {
    if now == before { Ok(()) } else { Err(exception("RuntimeError", "the size changed during the loop")) }
}

impl Vm<'_> {
    pub fn iterate(&mut self, value: &Value) -> Result<Iter> {
        if value.class() == Some(super::Class::Deque) {
            return Ok(Iter::Queue(value.container().clone(), 0, value.len().unwrap_or_default() as usize));
        }
        let value = value.container();
        Ok(match value {
            Value::Range(range) => Iter::Range(Box::new(**range)),
            Value::Str(_) | Value::Tuple(_) | Value::List(_) => Iter::Places(value.clone(), 0, 1),
            Value::Set(_) | Value::Frozen(_) if self.state.set_order != SetOrder::Sorted && value.truth() => {
                let mut members = self.collect_in_order(value)?;
                if self.state.set_order == SetOrder::Reversed {
                    members.reverse()
                } else {
                    members.rotate_left(1)
                }
                Iter::Places(Value::tuple(members), 0, 1)
            }
            Value::Set(set) | Value::Frozen(set) => Iter::Members(set.clone(), None, set.borrow().len()),
            Value::Dict(table) => Iter::Entries(table.clone(), View::Keys, 0, table.borrow().len()),
            Value::View(view, table) => Iter::Entries(table.clone(), *view, 0, table.borrow().len()),
            Value::Iter(shared) => Iter::Shared(shared.clone()),
            Value::Sum(_) if let Some(graph) = self.graph(value)? => Iter::Places(graph.nodes(), 0, 1),
            Value::Sum(_) if let Some(group) = self.group(value)? => {
                Iter::Places(group.elements.clone(), 0, 1)
            }
            _ => return Err(value.is_not("something to loop over")),
        })
    }

    pub fn next(&mut self, iter: &mut Iter) -> Result<Option<Value>> {
        self.spend(1)?;
        let item = match iter {
            Iter::Done | Iter::Returned(_) => None,
            Iter::Range(range) => {
                let (now, more) = (
                    range.start,
                    if range.step > 0 { range.start < range.stop } else { range.start > range.stop },
                );
                range.start += range.step;
                more.then(|| Value::wide(now))
            }
            Iter::Places(of, place, step) => {
                let now = std::mem::replace(place, *place + *step) as usize;
                match of {
                    Value::Str(letters) => letters.get(now).map(|&letter| Value::str([letter])),
                    _ => of.with_items(|items| items.get(now).cloned()).flatten(),
                }
            }
            Iter::Queue(list, place, len) => {
                keeps_size(list.len().unwrap_or_default() as usize, *len)?;
                *place += 1;
                list.with_items(|items| items.get(*place - 1).cloned()).flatten()
            }
            Iter::Members(set, last, len) => {
                let members = set.borrow();
                keeps_size(members.len(), *len)?;
                *last = members.range((last.as_ref().map_or(Unbounded, Excluded), Unbounded)).next().cloned();
                last.clone().map(|member| member.0)
            }
            Iter::Entries(table, view, place, len) => {
                let table = table.borrow();
                keeps_size(table.len(), *len)?;
                *place += 1;
                table.get_index(*place - 1).map(|(key, value)| match view {
                    View::Keys => key.0.clone(),
                    View::Values => value.clone(),
                    View::Items => Value::tuple(vec![key.0.clone(), value.clone()]),
                })
            }
            Iter::Zip(iters, strict) => self.deeper(|vm| vm.row(iters, *strict))?,
            Iter::Shared(shared) => {
                self.state.changes += u64::from(shared.is_lasting());
                let running = |_| exception("ValueError", "the generator is already running");
                self.next(&mut *shared.try_borrow_mut().map_err(running)?)?
            }
            Iter::Generator(frame) => match self.resume(frame) {
                Ok(Pause::Yield(item, _)) => Some(item),
                Ok(Pause::Return(value, _)) => {
                    *iter = Iter::Returned(value);
                    return Ok(None);
                }
                Err(error) => self.escape(error, frame.function).map(|()| None)?,
            },
        };
        if item.is_none() {
            *iter = Iter::Done;
        }
        Ok(item)
    }

    /// An exception leaves a generator. `StopIteration` just ends one of the library, such as `map`.
    #[cold]
    fn escape(&self, error: Error, function: usize) -> Result<()> {
        let function = &self.script.functions[function];
        if function.is_display || !error.message().starts_with("StopIteration") {
            Err(error)
        } else if function.in_library() {
            Ok(())
        } else {
            Err(exception("RuntimeError", "a generator has met StopIteration")
                .at(error.span().unwrap_or_default()))
        }
    }

    fn row(&mut self, iters: &mut [Iter], strict: bool) -> Result<Option<Value>> {
        let mut row = Vec::with_capacity(iters.len());
        for iter in iters.iter_mut() {
            match self.next(iter)? {
                Some(item) => row.push(item),
                None if strict => {}
                None => return Ok(None),
            }
        }
        if !row.is_empty() && row.len() < iters.len() {
            return Err(exception("ValueError", "the arguments of `zip` differ in length"));
        }
        Ok((!row.is_empty()).then(|| Value::tuple(row)))
    }

    pub fn collect(&mut self, value: &Value) -> Result<Vec<Value>> {
        let len = value.len().unwrap_or_default();
        self.afford(len.saturating_mul(ITEM as i128))?;
        if let Some(items) = value.with_items(<[Value]>::to_vec) {
            return Ok(items);
        }
        let (mut items, mut iter) = (Vec::with_capacity(len as usize), self.iterate(value)?);
        while let Some(item) = self.next(&mut iter)? {
            self.push(&mut items, item)?;
        }
        Ok(items)
    }

    /// The same, with the members of a set always sorted.
    pub fn collect_in_order(&mut self, value: &Value) -> Result<Vec<Value>> {
        let (Value::Set(set) | Value::Frozen(set)) = value else { return self.collect(value) };
        self.afford((ITEM * set.borrow().len()) as i128)?;
        Ok(set.borrow().iter().map(|member| member.0.clone()).collect())
    }

    pub fn push(&mut self, items: &mut Vec<Value>, item: Value) -> Result<()> {
        if items.len() == items.capacity() {
            self.afford((2 * ITEM * items.len()) as i128)?;
        }
        items.push(item);
        Ok(())
    }

    pub fn members(&mut self, value: &Value, frozen: bool) -> Result<Value> {
        let (mut members, mut iter) = (BTreeSet::new(), self.iterate(value)?);
        while let Some(item) = self.next(&mut iter)? {
            if members.insert(self.key(item)?) && members.len().is_power_of_two() {
                self.afford((2 * ENTRY * members.len()) as i128)?;
            }
        }
        Ok(Value::set(members, frozen))
    }

    /// The items for so many names, one of which may have a star.
    pub fn unpack(&mut self, value: &Value, names: usize, star: Option<usize>) -> Result<Vec<Value>> {
        let mut items = Vec::with_capacity(names + 1);
        if star.is_some() {
            items = self.collect(value)?;
        } else {
            let mut iter = self.iterate(value)?;
            while items.len() <= names
                && let Some(item) = self.next(&mut iter)?
            {
                items.push(item);
            }
        }
        match star {
            Some(star) if items.len() + 1 >= names => {
                let rest = items.drain(star..items.len() + star + 1 - names).collect();
                items.insert(star, Value::list(rest));
            }
            None if items.len() == names => {}
            _ => {
                let count = if items.len() > names { "many" } else { "few" };
                return Err(exception(
                    "ValueError",
                    format_args!("too {count} values to unpack into {names} names"),
                ));
            }
        }
        Ok(items)
    }
}
