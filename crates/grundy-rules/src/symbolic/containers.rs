//! Tuples, lists, strings and sets, in which each item is present under a condition.

use std::cell::{Cell, Ref, RefCell};
use std::collections::BTreeMap;
use std::collections::btree_map::Entry;
use std::rc::Rc;

use grundy_core::{Error, Result};
use grundy_lang::script::Operator;

use super::bdd::{Bdd, FALSE, TRUE};
use super::value::{Symbolic, is_identical};
use super::{Runner, changes_a_constant, obstacle};
use crate::interpret::{Bounds, Key, Native, Value, picked};

/// Each item, after the condition that it is there.
pub type Items = Vec<(Bdd, Symbolic)>;
pub type Members = BTreeMap<Key, Bdd>;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Sequence {
    Tuple,
    List,
    /// Its items are letters.
    Str,
}

impl Sequence {
    pub fn value(self, items: Vec<Value>) -> Value {
        match self {
            Self::Tuple => Value::tuple(items),
            Self::List => Value::list(items),
            Self::Str => {
                Value::str(items.iter().flat_map(|item| item.letters().unwrap_or_default()).copied())
            }
        }
    }
}

/// What is kept of a container that can change.
struct History {
    /// The path condition that it was made under. No other position has it.
    made: Bdd,
    /// The changes that a loop over it would not follow.
    edits: Cell<u32>,
    is_sealed: Cell<bool>,
}

pub struct Row {
    pub kind: Sequence,
    items: RefCell<Items>,
    history: History,
}

pub struct Set {
    pub is_frozen: bool,
    members: RefCell<Members>,
    history: History,
}

impl Row {
    pub fn items(&self) -> Ref<'_, Items> {
        self.items.borrow()
    }

    pub fn edits(&self) -> u32 {
        self.history.edits.get()
    }
}

impl Set {
    pub fn members(&self) -> Ref<'_, Members> {
        self.members.borrow()
    }

    pub fn items(&self) -> Items {
        self.members().iter().map(|(member, &present)| (present, Symbolic::Known(member.0.clone()))).collect()
    }

    pub fn edits(&self) -> u32 {
        self.history.edits.get()
    }
}

impl Symbolic {
    /// From now on, a change to it is an obstacle.
    pub fn seal(&self) {
        match self {
            Self::Row(row) => row.history.is_sealed.set(true),
            Self::Set(set) => set.history.is_sealed.set(true),
            Self::Cases(cases) => cases.iter().for_each(|case| case.1.seal()),
            _ => {}
        }
    }

    pub fn sequence(&self) -> Option<Sequence> {
        match self {
            Self::Row(row) => Some(row.kind),
            Self::Known(Value::Tuple(_)) => Some(Sequence::Tuple),
            Self::Known(Value::List(_)) => Some(Sequence::List),
            Self::Known(Value::Str(_)) => Some(Sequence::Str),
            _ => None,
        }
    }

    /// If it is a set, whether that is frozen.
    pub fn is_frozen(&self) -> Option<bool> {
        match self {
            Self::Set(set) => Some(set.is_frozen),
            Self::Known(set @ (Value::Set(_) | Value::Frozen(_))) => Some(matches!(set, Value::Frozen(_))),
            _ => None,
        }
    }
}

fn unsure_length() -> Error {
    obstacle("the place of an item depends on which others are present")
}

fn unlike_members() -> Error {
    obstacle("a set has equal members of two types")
}

impl Runner<'_, '_> {
    fn history(&self) -> History {
        History { made: self.path, edits: Cell::new(0), is_sealed: Cell::new(false) }
    }

    pub fn row(&self, kind: Sequence, mut items: Items) -> Symbolic {
        items.retain(|item| item.0 != FALSE);
        self.bdds.spend(items.len());
        let known = items.iter().map(|(present, item)| item.known().filter(|_| *present == TRUE).cloned());
        match (kind != Sequence::List).then(|| known.collect()).flatten() {
            Some(values) => Symbolic::Known(kind.value(values)),
            None => Symbolic::Row(Rc::new(Row { kind, items: RefCell::new(items), history: self.history() })),
        }
    }

    pub fn set(&self, mut members: Members, is_frozen: bool) -> Symbolic {
        members.retain(|_, present| *present != FALSE);
        self.bdds.spend(members.len());
        if is_frozen && members.values().all(|&present| present == TRUE) {
            return Symbolic::Known(Value::set(members.into_keys().collect(), true));
        }
        Symbolic::Set(Rc::new(Set { is_frozen, members: RefCell::new(members), history: self.history() }))
    }

    /// A copy of the items of a sequence.
    pub fn items(&mut self, sequence: &Symbolic) -> Result<Items> {
        let items: Items = match sequence {
            Symbolic::Row(row) => row.items().clone(),
            Symbolic::Known(value) if sequence.sequence().is_some() => {
                self.vm.collect(value)?.into_iter().map(|item| (TRUE, Symbolic::Known(item))).collect()
            }
            _ => return Err(sequence.sample().is_not("a sequence")),
        };
        self.spend(items.len() / 4).map(|()| items)
    }

    /// A copy of the members of a set.
    pub fn members(&mut self, set: &Symbolic) -> Result<Members> {
        let members: Members = match set {
            Symbolic::Set(set) => set.members().clone(),
            Symbolic::Known(Value::Set(set) | Value::Frozen(set)) => {
                set.borrow().iter().map(|member| (member.clone(), TRUE)).collect()
            }
            _ => return Err(set.sample().is_not("a set")),
        };
        self.spend(members.len() / 2).map(|()| members)
    }

    /// The items, if the path settles which are present.
    pub fn certain(&self, items: Items) -> Option<Vec<Symbolic>> {
        let settled = items.into_iter().map(|(present, item)| (self.settled(present), item));
        settled
            .filter(|item| item.0 != FALSE)
            .map(|(present, item)| (present == TRUE).then_some(item))
            .collect()
    }

    pub fn certain_items(&mut self, sequence: &Symbolic) -> Result<Vec<Symbolic>> {
        let items = self.items(sequence)?;
        self.certain(items).ok_or_else(unsure_length)
    }

    /// Where the item with this index is kept.
    fn place(&self, row: &Row, index: i128) -> Result<usize> {
        let (items, mut before) = (row.items(), if index < 0 { !index } else { index });
        self.bdds.spend(items.len() / 16);
        for place in (0..items.len()).map(|step| if index < 0 { items.len() - 1 - step } else { step }) {
            match self.settled(items[place].0) {
                TRUE if before == 0 => return Ok(place),
                TRUE => before -= 1,
                FALSE => {}
                _ => return Err(unsure_length()),
            }
        }
        Err(obstacle("an index may be out of range"))
    }

    pub fn item_of_row(&self, row: &Row, index: i128) -> Result<Symbolic> {
        Ok(row.items()[self.place(row, index)?].1.clone())
    }

    pub fn slice_of_row(&mut self, row: &Row, bounds: Bounds) -> Result<Symbolic> {
        let items = row.items().clone();
        if let [None, None, step @ (None | Some(1 | -1))] = bounds {
            return Ok(
                self.row(row.kind, if step == Some(-1) { items.into_iter().rev().collect() } else { items })
            );
        }
        let items = self.certain(items).ok_or_else(unsure_length)?;
        let places = picked(bounds, items.len() as i128).ok_or_else(|| obstacle("a step may be 0"))?;
        let item = |count| (TRUE, items[(places.start + count * places.step) as usize].clone());
        self.spend(items.len() / 4).map(|()| self.row(row.kind, (0..places.len()).map(item).collect()))
    }

    /// The condition under which a change is made. It is `TRUE` if every position that has the container makes it.
    fn changing(&self, history: &History) -> Result<Bdd> {
        if history.is_sealed.get() {
            return Err(changes_a_constant());
        }
        Ok(if self.bdds.implies(history.made, self.path) { TRUE } else { self.path })
    }

    pub fn append(&mut self, list: &Row, item: Symbolic) -> Result<()> {
        let present = self.changing(&list.history)?;
        list.items.borrow_mut().push((present, item));
        self.spend(4)
    }

    pub fn set_item(&mut self, list: &Row, index: i128, new: Symbolic) -> Result<()> {
        let (place, changed) = (self.place(list, index)?, self.changing(&list.history)?);
        let (old, path) =
            (list.items()[place].1.clone(), std::mem::replace(&mut self.path, list.history.made));
        // The item must stay right for every position that has the list, not only for those on the path.
        let joined = self.join(vec![(changed, new), (!changed, old)]);
        self.path = path;
        list.items.borrow_mut()[place].1 = joined?;
        Ok(())
    }

    pub fn pop(&mut self, list: &Row, index: i128) -> Result<Symbolic> {
        let (place, changed) = (self.place(list, index)?, self.changing(&list.history)?);
        list.history.edits.update(|edits| edits + 1);
        let (present, item) = &mut list.items.borrow_mut()[place];
        *present = self.bdds.and(*present, !changed);
        Ok(item.clone())
    }

    /// Gives a list new contents.
    fn refill(&mut self, list: &Row, new: Items) -> Result<()> {
        let (bdds, changed) = (self.bdds, self.changing(&list.history)?);
        list.history.edits.update(|edits| edits + 1);
        let under = |side| move |(present, item)| (bdds.and(present, side), item);
        let all =
            list.items.take().into_iter().map(under(!changed)).chain(new.into_iter().map(under(changed)));
        *list.items.borrow_mut() = all.filter(|item| item.0 != FALSE).collect();
        self.spend(list.items().len())
    }

    pub fn set_slice(&mut self, list: &Row, bounds: Bounds, new: Items) -> Result<()> {
        if bounds == [None; 3] {
            return self.refill(list, new);
        }
        let old = self.certain(list.items().clone()).ok_or_else(unsure_length)?;
        let places = picked(bounds, old.len() as i128).filter(|places| places.step == 1);
        let places = places.ok_or_else(|| obstacle("a slice with a step is assigned to"))?;
        let span = places.start as usize..places.stop.max(places.start) as usize;
        if let Some(new) = self.certain(new.clone()).filter(|new| new.len() == span.len()) {
            return span.zip(new).try_for_each(|(index, item)| self.set_item(list, index as i128, item));
        }
        let mut items: Items = old.into_iter().map(|item| (TRUE, item)).collect();
        items.splice(span, new);
        self.refill(list, items)
    }

    /// Any of the values of a chain are sorted as they are in the chain, so one sort serves every position.
    pub fn sort(&mut self, list: &Row) -> Result<()> {
        let (mut conditions, mut pairs, items) = (Vec::new(), Vec::new(), list.items().clone());
        for (present, item) in items {
            item.seal();
            for (condition, value) in self.within(present, |this| this.outcomes(&item))?.unwrap_or_default() {
                pairs.push(Value::tuple(vec![value, Value::Int(conditions.len() as i64)]));
                conditions.push(self.bdds.and(present, condition));
            }
        }
        let pairs = Value::list(pairs);
        crate::interpret::make_lasting(&self.vm.collect(&pairs)?);
        self.vm.native(Native::Sort, std::slice::from_ref(&pairs), Vec::new())?;
        let (pairs, mut sorted) = (self.vm.collect(&pairs)?, Items::new());
        for (place, pair) in pairs.iter().enumerate() {
            if place > 0 && self.vm.order(&pairs[place - 1], pair, 0)? != Some(std::cmp::Ordering::Less) {
                return Err(obstacle("values that are in no order are sorted"));
            }
            let pair = self.vm.collect(pair)?;
            sorted.push((conditions[pair[1].index()? as usize], Symbolic::Known(pair[0].clone())));
        }
        self.refill(list, sorted)
    }

    /// Puts a member in, under a condition.
    pub fn include(&self, members: &mut Members, member: Key, present: Bdd) -> Result<()> {
        let value = member.0.clone();
        match members.entry(member) {
            Entry::Vacant(entry) => _ = entry.insert(present),
            Entry::Occupied(entry) if !is_identical(&entry.key().0, &value) => return Err(unlike_members()),
            Entry::Occupied(mut entry) => _ = entry.insert(self.bdds.or(*entry.get(), present)),
        }
        Ok(())
    }

    /// `add`, or else `discard`.
    pub fn change_set(&mut self, set: &Set, item: &Symbolic, adds: bool) -> Result<()> {
        let changed = self.changing(&set.history)?;
        set.history.edits.update(|edits| edits + 1);
        for (condition, value) in self.outcomes(item)? {
            let (condition, members) = (self.bdds.and(changed, condition), &mut *set.members.borrow_mut());
            if adds {
                let member = self.vm.key(value)?;
                self.include(members, member, condition)?;
            } else if let Some(present) = members.get_mut(&self.vm.sought(&value)?) {
                *present = self.bdds.and(*present, !condition);
            }
        }
        self.spend(4)
    }

    /// An operator on two containers, if it has a symbolic form. Neither has cases.
    pub fn combine(&mut self, a: &Symbolic, operator: Operator, b: &Symbolic) -> Result<Option<Symbolic>> {
        use Operator::*;
        let times = |value: &Symbolic| value.known().and_then(Value::small).map(|n| n.max(0) as usize);
        Ok(Some(match (a.sequence(), operator, b.sequence()) {
            (Some(kind), Add, Some(other)) if kind == other => {
                let items = [self.items(a)?, self.items(b)?].concat();
                self.row(kind, items)
            }
            (Some(kind), Mul, None) if let Some(times) = times(b) => {
                let items = self.items(a)?;
                let len = items.len().saturating_mul(times).min(1 << 40);
                self.spend(len)?;
                self.row(kind, items.into_iter().cycle().take(len).collect())
            }
            (None, Mul, Some(_)) => return self.combine(b, Mul, a),
            (_, And | Or | Sub | Xor, _)
                if let (Some(is_frozen), Some(_)) = (a.is_frozen(), b.is_frozen()) =>
            {
                let (bdds, mut members, others) = (self.bdds, self.members(a)?, self.members(b)?);
                if operator == And {
                    members.retain(|member, _| others.contains_key(member));
                }
                for (member, other) in others {
                    self.include(&mut members, member.clone(), FALSE)?;
                    let own = members.get_mut(&member).expect("a member");
                    *own = match operator {
                        And => bdds.and(*own, other),
                        Or => bdds.or(*own, other),
                        Sub => bdds.and(*own, !other),
                        _ => bdds.xor(*own, other),
                    };
                }
                self.set(members, is_frozen)
            }
            _ => return Ok(None),
        }))
    }

    /// Containers of one kind that cannot change are joined into one.
    pub fn join_containers(&mut self, cases: &[(Bdd, Symbolic)]) -> Result<Option<Symbolic>> {
        let bdds = self.bdds;
        if cases.iter().all(|case| case.1.is_frozen() == Some(true)) {
            let mut members = Members::new();
            for (condition, case) in cases {
                for (member, present) in self.members(case)? {
                    self.include(&mut members, member, bdds.and(*condition, present))?;
                }
            }
            return Ok(Some(self.set(members, true)));
        }
        let kind = cases[0].1.sequence().filter(|&kind| kind != Sequence::List);
        let Some(kind) = kind.filter(|_| cases.iter().all(|case| case.1.sequence() == kind)) else {
            return Ok(None);
        };
        let rows = cases.iter().map(|case| self.items(&case.1)).collect::<Result<Vec<_>>>()?;
        let shortest = rows.iter().map(Vec::len).min().unwrap_or(0);
        if kind == Sequence::Str && rows.iter().all(|row| row.len() <= 1) {
            return Ok(None);
        }
        // Rows of one length are joined place by place. Others share their first items, and have the rest in turn.
        let is_shared = |&place: &usize| rows.iter().all(|row| row[place].1.is(&rows[0][place].1));
        let is_even = rows.iter().all(|row| row.len() == shortest);
        let (shared, mut items) =
            (if is_even { shortest } else { (0..shortest).take_while(is_shared).count() }, Items::new());
        for place in 0..shared {
            let own = Vec::from_iter(
                cases
                    .iter()
                    .zip(&rows)
                    .map(|(case, row)| (bdds.and(case.0, row[place].0), row[place].1.clone())),
            );
            let is_alike = rows.iter().all(|row| row[place].0 == rows[0][place].0);
            let present = if is_alike { rows[0][place].0 } else { bdds.any(own.iter().map(|item| item.0)) };
            let item = if is_shared(&place) {
                Some(own[0].1.clone())
            } else {
                self.within(present, |this| this.join(own))?
            };
            items.extend(item.map(|item| (present, item)));
        }
        for (case, row) in cases.iter().zip(&rows) {
            items.extend(
                row[shared..].iter().map(|(present, item)| (bdds.and(case.0, *present), item.clone())),
            );
        }
        Ok(Some(self.row(kind, items)))
    }
}
