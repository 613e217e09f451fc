//! Values that depend on the cells, and the way between them and the interpreter's.

use std::cell::Cell;
use std::rc::Rc;

use grundy_core::{Error, Result};
use grundy_lang::script::Comparison;

use super::bdd::{Bdd, FALSE, TRUE};
use super::containers::{Row, Sequence, Set};
use super::linear::{Linear, not_linear};
use super::numbers::{Count, Digits};
use super::statements::Outer;
use super::{Runner, obstacle};
use crate::interpret::{Key, Value, is_same, make_lasting};

/// The cases that one value may have, and that are kept apart rather than joined into one container.
const MAX_CASES: usize = 1100;
pub const FEW_CASES: usize = 4;

/// The values that a container may be taken apart into, for an operation that has no symbolic form.
const MAX_CONTENTS: usize = 256;

#[derive(Clone)]
pub enum Symbolic {
    /// The same at every position. Nothing may change it.
    Known(Value),
    /// Each under its condition. No two conditions meet.
    Cases(Rc<[(Bdd, Symbolic)]>),
    Digits(Rc<Digits>),
    Count(Rc<Count>),
    Linear(Linear),
    Row(Rc<Row>),
    Set(Rc<Set>),
    Closure(Rc<Closure>),
    /// A function of the library, and its first argument.
    Method(Rc<(Value, Symbolic)>),
    Iterator(Rc<Iterator>),
}

pub struct Closure {
    pub function: usize,
    pub defaults: Vec<(usize, Symbolic)>,
    pub outer: Outer,
}

pub struct Iterator {
    pub source: Source,
    /// Where it has been started. It cannot be taken up again.
    pub used: Cell<Bdd>,
}

pub enum Source {
    /// A call to a generator, which may stand for a position.
    Call(usize, Vec<Symbolic>, Outer),
    /// An iterator of the interpreter's, which nothing else holds.
    Known(Value),
    Zip(Vec<Symbolic>),
    Reversed(Symbolic),
}

impl From<Source> for Symbolic {
    fn from(source: Source) -> Self {
        Self::Iterator(Rc::new(Iterator { source, used: Cell::new(FALSE) }))
    }
}

/// Whether nothing but `is` tells two values apart. So 1 is not `True`.
pub fn is_identical(a: &Value, b: &Value) -> bool {
    match (a, b) {
        (Value::Int(a), Value::Int(b)) => a == b,
        (Value::Tuple(a), Value::Tuple(b)) => {
            a.len() == b.len() && a.iter().zip(b.iter()).all(|(a, b)| is_identical(a, b))
        }
        (Value::Object(a), Value::Object(b)) if !a.class.can_change() => {
            a.class == b.class && is_identical(&a.contents, &b.contents)
        }
        (Value::Frozen(a), Value::Frozen(b)) => {
            let (a, b) = (a.borrow(), b.borrow());
            a.len() == b.len() && a.iter().zip(b.iter()).all(|(a, b)| is_identical(&a.0, &b.0))
        }
        _ => is_same(a, b),
    }
}

impl Symbolic {
    pub fn known(&self) -> Option<&Value> {
        if let Self::Known(value) = self { Some(value) } else { None }
    }

    /// A value of the same type, or of a type that acts alike where only the type matters. It must have no cases.
    pub fn sample(&self) -> Value {
        match self {
            Self::Known(value) => value.clone(),
            Self::Digits(_) | Self::Count(_) | Self::Linear(_) => Value::Int(0),
            Self::Row(row) => row.kind.value(Vec::new()),
            Self::Set(set) => Value::set(Default::default(), set.is_frozen),
            Self::Closure(_) | Self::Method(_) => Value::Native(crate::interpret::Native::Len),
            Self::Cases(_) | Self::Iterator(_) => Value::iterator(Default::default()),
        }
    }

    pub fn is(&self, other: &Self) -> bool {
        match (self, other) {
            // Only a small value is worth comparing.
            (Self::Known(a), Self::Known(b)) => is_same(a, b) || is_plain(a, &mut 64) && is_identical(a, b),
            (Self::Cases(a), Self::Cases(b)) => Rc::ptr_eq(a, b),
            (Self::Digits(a), Self::Digits(b)) => Rc::ptr_eq(a, b),
            (Self::Count(a), Self::Count(b)) => Rc::ptr_eq(a, b),
            (Self::Row(a), Self::Row(b)) => Rc::ptr_eq(a, b),
            (Self::Set(a), Self::Set(b)) => Rc::ptr_eq(a, b),
            _ => false,
        }
    }
}

/// Whether it has no more parts than are left.
fn is_plain(value: &Value, left: &mut usize) -> bool {
    *left = left.saturating_sub(1);
    *left > 0
        && match value {
            Value::Tuple(items) => items.iter().all(|item| is_plain(item, left)),
            Value::Object(object) => is_plain(&object.contents, left),
            Value::Frozen(members) => members.borrow().iter().all(|member| is_plain(&member.0, left)),
            _ => true,
        }
}

fn too_many_cases() -> Error {
    obstacle("this depends on too many cells at once")
}

impl Runner<'_, '_> {
    /// Takes over a result of the interpreter. A new list or set may then change under a condition.
    pub fn adopt(&mut self, value: Value) -> Result<Symbolic> {
        self.spend(1 + value.len().filter(|_| value.kind() != "range").unwrap_or_default() as usize / 4)?;
        Ok(match &value {
            Value::List(items) if items.owners() == 1 && !items.is_lasting() => {
                let adopt = |this: &mut Self| {
                    items.take().into_iter().map(|item| Ok((TRUE, this.adopt(item)?))).collect::<Result<_>>()
                };
                let items = self.deeper(adopt)?;
                self.row(Sequence::List, items)
            }
            Value::Set(members) if members.owners() == 1 && !members.is_lasting() => {
                self.set(members.take().into_iter().map(|member| (member, TRUE)).collect(), false)
            }
            Value::Iter(iter) if iter.owners() == 1 && !iter.is_lasting() => Source::Known(value).into(),
            _ => {
                make_lasting([&value]);
                Symbolic::Known(value)
            }
        })
    }

    /// A truth value.
    pub fn flag(&self, condition: Bdd) -> Symbolic {
        let known = |truth| Symbolic::Known(Value::Bool(truth));
        match self.settled(condition) {
            open if !open.is_constant() => {
                Symbolic::Cases([(open, known(true)), (!open, known(false))].into())
            }
            constant => known(constant == TRUE),
        }
    }

    /// Works on each case of a value that the path allows, and joins the results.
    pub fn by_cases(
        &mut self,
        value: &Symbolic,
        work: &mut dyn FnMut(&mut Self, &Symbolic) -> Result<Symbolic>,
    ) -> Result<Symbolic> {
        let Symbolic::Cases(cases) = value else { return work(self, value) };
        let mut results = Vec::new();
        for (condition, case) in cases.iter() {
            self.spend(1)?;
            results
                .extend(self.within(*condition, |this| work(this, case))?.map(|result| (*condition, result)));
        }
        self.join(results)
    }

    /// The same for a result that is a condition.
    pub fn test_cases(
        &mut self,
        value: &Symbolic,
        test: &mut dyn FnMut(&mut Self, &Symbolic) -> Result<Bdd>,
    ) -> Result<Bdd> {
        let Symbolic::Cases(cases) = value else { return test(self, value) };
        cases.iter().try_fold(FALSE, |holds, (condition, case)| {
            self.spend(1)?;
            let found = self.within(*condition, |this| test(this, case))?.unwrap_or(FALSE);
            Ok(self.bdds.or(holds, self.bdds.and(*condition, found)))
        })
    }

    /// The value that is each of these under its condition. The conditions part the path.
    pub fn join(&mut self, parts: Vec<(Bdd, Symbolic)>) -> Result<Symbolic> {
        let mut cases: Vec<(Bdd, Symbolic)> = Vec::new();
        for (outer, part) in &parts {
            let own = if let Symbolic::Cases(own) = part { &own[..] } else { &[(TRUE, part.clone())] };
            for (inner, value) in own {
                self.spend(1 + cases.len() / 8)?;
                let condition = self.bdds.and(*outer, *inner);
                match cases.iter_mut().find(|case| case.1.is(value)) {
                    _ if condition == FALSE => {}
                    Some(case) => case.0 = self.bdds.or(case.0, condition),
                    None => cases.push((condition, value.clone())),
                }
            }
        }
        if cases.len() <= 1 {
            // With none, the path is empty.
            return Ok(cases.pop().map_or(Symbolic::Known(Value::None), |case| case.1));
        }
        if let Some(number) = self.join_numbers(&cases)? {
            return Ok(number);
        }
        if (cases.len() > FEW_CASES || cases.iter().any(|case| case.1.known().is_none()))
            && let Some(container) = self.deeper(|this| this.join_containers(&cases))?
        {
            return Ok(container);
        }
        if cases.len() > MAX_CASES { Err(too_many_cases()) } else { Ok(Symbolic::Cases(cases.into())) }
    }

    pub fn truth(&mut self, value: &Symbolic) -> Result<Bdd> {
        let bdds = self.bdds;
        Ok(match value {
            Symbolic::Known(value) if value.kind() != "generator" => value.truth().into(),
            Symbolic::Cases(_) => self.test_cases(value, &mut Self::truth)?,
            Symbolic::Digits(digits) => digits.is_nonzero(bdds),
            Symbolic::Count(count) => self.count_is(count, |n| n != 0)?,
            Symbolic::Linear(_) => {
                self.compare_linear(value, Comparison::Ne, &Symbolic::Known(Value::Int(0)))?.into()
            }
            Symbolic::Row(row) => bdds.any(row.items().iter().map(|item| item.0)),
            Symbolic::Set(set) => bdds.any(set.members().values().copied()),
            Symbolic::Closure(_) | Symbolic::Method(_) => TRUE,
            Symbolic::Known(_) | Symbolic::Iterator(_) => return Err(obstacle("a generator is tested")),
        })
    }

    /// Every value that it has on the path, with its condition. A list or a set is copied, and those within it can no
    /// longer change, since the copy would not follow.
    pub fn outcomes(&mut self, value: &Symbolic) -> Result<Vec<(Bdd, Value)>> {
        let mut all = match value {
            Symbolic::Known(value) => return Ok(vec![(TRUE, value.clone())]),
            Symbolic::Cases(cases) => {
                let (bdds, mut all) = (self.bdds, Vec::new());
                for (outer, case) in cases.iter() {
                    let own = self.within(*outer, |this| this.outcomes(case))?.into_iter().flatten();
                    all.extend(own.map(|(inner, value)| (bdds.and(*outer, inner), value)));
                }
                all
            }
            Symbolic::Digits(digits) => self.outcomes_of_digits(digits)?,
            Symbolic::Count(count) => {
                self.totals(count)?.into_iter().map(|(n, own)| (own, Value::Int(n))).collect()
            }
            Symbolic::Row(row) => {
                let items = row.items().clone();
                let contents = self.deeper(|this| this.contents(&items))?;
                contents.into_iter().map(|(condition, items)| (condition, row.kind.value(items))).collect()
            }
            Symbolic::Set(set) => {
                let whole = |(condition, members): (Bdd, Vec<Value>)| {
                    (condition, Value::set(members.into_iter().map(Key).collect(), set.is_frozen))
                };
                self.contents(&set.items())?.into_iter().map(whole).collect()
            }
            Symbolic::Linear(_) => return Err(not_linear()),
            _ => return Err(obstacle("a function or a generator is used as a value")),
        };
        all.retain(|outcome| self.may(outcome.0));
        self.spend(all.len()).map(|()| all)
    }

    fn contents(&mut self, items: &[(Bdd, Symbolic)]) -> Result<Vec<(Bdd, Vec<Value>)>> {
        let mut all = vec![(TRUE, Vec::new())];
        for (present, item) in items {
            item.seal();
            let (present, mut longer) = (self.settled(*present), Vec::new());
            let own = self.within(present, |this| this.outcomes(item))?.unwrap_or_default();
            make_lasting(own.iter().map(|outcome| &outcome.1));
            if let (TRUE, [(_, only)]) = (present, &own[..]) {
                all.iter_mut().for_each(|(_, items)| items.push(only.clone()));
                continue;
            }
            for (before, items) in all {
                self.spend(own.len() * (1 + items.len() / 4))?;
                for (condition, value) in &own {
                    let both = self.bdds.all([before, present, *condition].into_iter());
                    longer.extend(
                        self.may(both).then(|| (both, [&items[..], std::slice::from_ref(value)].concat())),
                    );
                }
                let without = self.bdds.and(before, !present);
                longer.extend(self.may(without).then_some((without, items)));
                if longer.len() > MAX_CONTENTS {
                    return Err(too_many_cases());
                }
            }
            all = longer;
        }
        Ok(all)
    }

    /// Has the interpreter work on every way in which these values can turn out.
    pub fn by_outcomes(
        &mut self,
        values: &[Symbolic],
        work: &mut dyn FnMut(&mut crate::interpret::Vm, &[Value]) -> Result<Value>,
    ) -> Result<Symbolic> {
        self.with_outcomes(values, &mut Vec::new(), work)
    }

    fn with_outcomes(
        &mut self,
        values: &[Symbolic],
        chosen: &mut Vec<Value>,
        work: &mut dyn FnMut(&mut crate::interpret::Vm, &[Value]) -> Result<Value>,
    ) -> Result<Symbolic> {
        let before = chosen.len();
        chosen.extend(values[before..].iter().map_while(Symbolic::known).cloned());
        let result = if let Some(next) = values.get(chosen.len()) {
            let mut results = Vec::new();
            for (condition, value) in self.outcomes(next)? {
                chosen.push(value);
                let rest = |this: &mut Self| this.deeper(|this| this.with_outcomes(values, chosen, work));
                results.extend(self.within(condition, rest)?.map(|result| (condition, result)));
                chosen.pop();
            }
            self.join(results)
        } else {
            self.interpret(|vm| work(vm, chosen)).and_then(|result| self.adopt(result))
        };
        chosen.truncate(before);
        result
    }
}
