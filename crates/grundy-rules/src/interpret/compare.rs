//! Equality, order and membership.

use std::cmp::Ordering::{self, Equal, Greater, Less};
use std::hash::{Hash, Hasher};

use grundy_core::Result;
use grundy_lang::script::Comparison;
use num_bigint::BigInt;
use num_traits::FromPrimitive;

use super::value::{Value, View, exception};
use super::{MAX_DEPTH, Vm, too_deep};

/// A value that can be hashed, and whose depth is bounded. Its order is the one in which a set gives its members.
#[derive(Clone)]
pub struct Key(pub Value);

fn is_number(value: &Value) -> bool {
    value.is_integer() || matches!(value, Value::Float(_))
}

/// Numbers of any two kinds are compared exactly.
fn numbers(a: &Value, b: &Value) -> Option<Ordering> {
    match (a, b) {
        (Value::Float(a), Value::Float(b)) => a.partial_cmp(b),
        (Value::Float(_), _) => numbers(b, a).map(Ordering::reverse),
        (_, &Value::Float(x)) => match BigInt::from_f64(x.floor()) {
            Some(floor) => {
                Some(a.integer().ok()?.cmp(&floor).then(if x == x.floor() { Equal } else { Less }))
            }
            None => 0f64.partial_cmp(&x),
        },
        _ => Some(match (a.small(), b.small()) {
            (Some(a), Some(b)) => a.cmp(&b),
            _ => a.integer().ok()?.cmp(&b.integer().ok()?),
        }),
    }
}

fn rank(a: &Value, b: &Value) -> Ordering {
    let (a, b) = (a.unnamed(), b.unnamed());
    match (a, b) {
        (Value::Int(a), Value::Int(b)) => a.cmp(b),
        (Value::Str(a), Value::Str(b)) => a.cmp(b),
        (Value::Tuple(a), Value::Tuple(b)) => a
            .iter()
            .zip(b.iter())
            .map(|(a, b)| rank(a, b))
            .find(|order| order.is_ne())
            .unwrap_or(a.len().cmp(&b.len())),
        (Value::Frozen(a), Value::Frozen(b)) => a.borrow().cmp(&b.borrow()),
        (Value::Range(a), Value::Range(b)) => a.essence().cmp(&b.essence()),
        (Value::Sum(a), Value::Sum(b)) => a.cmp(b),
        (Value::Verdict(a), Value::Verdict(b)) => a.cmp(b),
        (Value::Object(x), Value::Object(y)) if a.kind() == b.kind() => {
            x.class.cmp(&y.class).then_with(|| rank(&x.contents, &y.contents))
        }
        _ if is_number(a) && is_number(b) => numbers(a, b).unwrap_or(Equal),
        _ => (!is_number(a), a.kind()).cmp(&(!is_number(b), b.kind())),
    }
}

impl Ord for Key {
    fn cmp(&self, other: &Self) -> Ordering {
        rank(&self.0, &other.0)
    }
}

impl PartialOrd for Key {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Key {
    fn eq(&self, other: &Self) -> bool {
        self.cmp(other).is_eq()
    }
}

impl Eq for Key {}

fn hash(value: &Value, state: &mut impl Hasher) {
    match value {
        Value::Float(x) => BigInt::from_f64(*x).into_iter().for_each(|whole| hash(&Value::big(whole), state)),
        Value::Big(n) => n.hash(state),
        Value::Str(letters) => letters.hash(state),
        Value::Tuple(items) => items.iter().for_each(|item| hash(item, state)),
        Value::Frozen(members) => members.borrow().iter().for_each(|member| hash(&member.0, state)),
        Value::Sum(terms) => terms.hash(state),
        Value::Object(object) => hash(&object.contents, state),
        _ => value.small().hash(state),
    }
}

impl Hash for Key {
    fn hash<H: Hasher>(&self, state: &mut H) {
        hash(&self.0, state);
    }
}

pub fn is_same(a: &Value, b: &Value) -> bool {
    // Python does not say which equal numbers and strings are the same object. Here all are.
    let identity =
        |value: &Value| if value.is_integer() || value.kind() == "str" { 0 } else { value.address() };
    match (a, b) {
        (Value::Native(a), Value::Native(b)) => a == b,
        (Value::Module(a), Value::Module(b)) => a == b,
        (Value::Unbound, _) | (_, Value::Unbound) => false,
        (Value::Float(a), Value::Float(b)) => a.to_bits() == b.to_bits(),
        (Value::Tuple(a), Value::Tuple(b)) if a.is_empty() => b.is_empty(),
        (Value::View(a, _), Value::View(b, _)) if a != b => false,
        _ => a.kind() == b.kind() && identity(a) == identity(b) && (identity(a) != 0 || rank(a, b).is_eq()),
    }
}

impl Vm<'_> {
    /// A position stands in a set as its sum.
    pub fn key(&mut self, value: Value) -> Result<Key> {
        let value = self.standard(&value, 0)?.unwrap_or(value);
        self.check_key(&value, 0).map(|()| Key(value))
    }

    /// A value with each position in its standard form, if it has a position.
    fn standard(&mut self, value: &Value, depth: usize) -> Result<Option<Value>> {
        match value {
            Value::Tuple(items) if depth <= MAX_DEPTH => {
                let mut changed: Option<Vec<Value>> = None;
                for (place, item) in items.iter().enumerate().filter(|(_, item)| !item.is_integer()) {
                    self.spend(1)?;
                    if let Some(item) = self.standard(item, depth + 1)? {
                        changed.get_or_insert_with(|| items.to_vec())[place] = item;
                    }
                }
                Ok(changed.map(Value::tuple))
            }
            _ if self.is_position(value) => self.standard_terms(value).map(|terms| Some(Value::sum(terms))),
            _ => Ok(None),
        }
    }

    /// The key of what is looked for in a set, where a set stands for its frozenset.
    pub fn sought(&mut self, item: &Value) -> Result<Key> {
        self.key(if let Value::Set(set) = item { Value::Frozen(set.clone()) } else { item.clone() })
    }

    fn check_key(&mut self, value: &Value, depth: usize) -> Result<()> {
        self.spend(1)?;
        match value {
            _ if depth > MAX_DEPTH => Err(too_deep()),
            Value::Tuple(items) => items.iter().try_for_each(|item| self.check_key(item, depth + 1)),
            Value::Frozen(set) => {
                set.borrow().iter().try_for_each(|member| self.check_key(&member.0, depth + 1))
            }
            Value::Object(object) if !object.class.can_change() && !object.class.is_a_view() => {
                self.check_key(&object.contents, depth + 1)
            }
            Value::Str(letters) => self.spend(letters.len() / 8),
            Value::Float(x) if x.is_nan() => Err(exception("ValueError", "nan cannot be a key")),
            Value::None | Value::Range(_) | Value::Sum(_) | Value::Verdict(_) => Ok(()),
            _ if is_number(value) => Ok(()),
            _ => Err(exception(
                "TypeError",
                format_args!("a `{}` cannot be in a set, or a key of a dict", value.kind()),
            )),
        }
    }

    pub fn equal(&mut self, a: &Value, b: &Value, depth: usize) -> Result<bool> {
        self.spend(1)?;
        Ok(match (a, b) {
            (Value::Int(a), Value::Int(b)) => a == b,
            _ if is_number(a) && is_number(b) => numbers(a, b) == Some(Equal),
            _ if depth > MAX_DEPTH => return Err(too_deep()),
            (Value::Object(_), _) | (_, Value::Object(_)) => self.objects_are_equal(a, b, depth)?,
            (Value::Str(a), Value::Str(b)) => self.spend(a.len() / 16).map(|()| **a == **b)?,
            (Value::Tuple(a), Value::Tuple(b)) => a.len() == b.len() && self.mismatch(a, b, depth)?.is_none(),
            (Value::List(a), Value::List(b)) => {
                let (a, b) = (a.borrow(), b.borrow());
                a.len() == b.len() && self.mismatch(&a, &b, depth)?.is_none()
            }
            (Value::Set(a) | Value::Frozen(a), Value::Set(b) | Value::Frozen(b)) => {
                self.spend(a.borrow().len()).map(|()| **a == **b)?
            }
            (Value::Dict(a), Value::Dict(b)) => {
                let (a, b) = (a.borrow(), b.borrow());
                for (key, value) in a.iter().filter(|_| a.len() == b.len()) {
                    if !b.get(key).map_or(Ok(false), |other| self.matches(value, other, depth + 1))? {
                        return Ok(false);
                    }
                }
                a.len() == b.len()
            }
            (Value::Range(a), Value::Range(b)) => a.essence() == b.essence(),
            (Value::View(View::Items, a), Value::View(View::Items, b)) => {
                self.equal(&Value::Dict(a.clone()), &Value::Dict(b.clone()), depth + 1)?
            }
            (Value::View(..), _) | (_, Value::View(..)) => {
                let is_set = |value: &Value| {
                    matches!(
                        value,
                        Value::Set(_) | Value::Frozen(_) | Value::View(View::Keys | View::Items, _)
                    )
                };
                is_set(a) && is_set(b) && a.len() == b.len() && {
                    let (a, b) = (self.set_if_view(a)?, self.set_if_view(b)?);
                    self.equal(&a, &b, depth)?
                }
            }
            _ if self.is_position(a) && self.is_position(b) => {
                self.standard_terms(a)? == self.standard_terms(b)?
            }
            _ => is_same(a, b),
        })
    }

    /// How a container compares its members: each is equal to itself, even a nan.
    pub fn matches(&mut self, a: &Value, b: &Value, depth: usize) -> Result<bool> {
        let is_itself =
            matches!(a, Value::Float(_) | Value::Tuple(_) | Value::List(_) | Value::Dict(_)) && is_same(a, b);
        if is_itself { self.spend(1).map(|()| true) } else { self.equal(a, b, depth) }
    }

    /// The keys and the items of a dict act as sets.
    pub fn set_if_view(&mut self, value: &Value) -> Result<Value> {
        match value {
            Value::View(View::Keys | View::Items, _) => self.members(value, false),
            _ => Ok(value.clone()),
        }
    }

    fn mismatch(&mut self, a: &[Value], b: &[Value], depth: usize) -> Result<Option<usize>> {
        for (place, (a, b)) in a.iter().zip(b).enumerate() {
            if !self.matches(a, b, depth + 1)? {
                return Ok(Some(place));
            }
        }
        Ok(None)
    }

    /// Two sets, or a nan and a number, may be in no order.
    pub fn order(&mut self, a: &Value, b: &Value, depth: usize) -> Result<Option<Ordering>> {
        if a.class().or(b.class()).is_some() {
            return self.order_of_objects(a, b, depth);
        }
        let mut in_turn = |a: &[Value], b: &[Value]| match self.mismatch(a, b, depth)? {
            Some(place) => self.order(&a[place], &b[place], depth + 1),
            None => Ok(Some(a.len().cmp(&b.len()))),
        };
        match (a, b) {
            _ if is_number(a) && is_number(b) => Ok(numbers(a, b)),
            (Value::Str(a), Value::Str(b)) => self.spend(a.len() / 16).map(|()| Some(a.cmp(b))),
            (Value::Tuple(a), Value::Tuple(b)) => in_turn(a, b),
            (Value::List(a), Value::List(b)) => in_turn(&a.borrow(), &b.borrow()),
            (Value::Set(a) | Value::Frozen(a), Value::Set(b) | Value::Frozen(b)) => {
                let (a, b) = (a.borrow(), b.borrow());
                self.spend(a.len() + b.len())?;
                let order = a.len().cmp(&b.len());
                Ok((if order == Greater { b.is_subset(&a) } else { a.is_subset(&b) }).then_some(order))
            }
            _ => {
                Err(exception("TypeError", format_args!("`{}` and `{}` are in no order", a.kind(), b.kind())))
            }
        }
    }

    pub fn compare(&mut self, a: &Value, comparison: Comparison, b: &Value) -> Result<bool> {
        use Comparison::*;
        let order = match (a, comparison, b) {
            (Value::Int(a), Eq | Ne | Lt | Le | Gt | Ge, Value::Int(b)) => Some(a.cmp(b)),
            (_, Eq | Ne, _) => return Ok(self.equal(a, b, 0)? == (comparison == Eq)),
            (_, Is | IsNot, _) => return Ok(is_same(a, b) == (comparison == Is)),
            (_, In | NotIn, _) => return Ok(self.contains(b, a)? == (comparison == In)),
            _ => {
                let (a, b) = (self.set_if_view(a)?, self.set_if_view(b)?);
                self.order(&a, &b, 0)?
            }
        };
        Ok(matches!(
            (order, comparison),
            (Some(Less), Lt | Le | Ne) | (Some(Equal), Le | Ge | Eq) | (Some(Greater), Gt | Ge | Ne)
        ))
    }

    pub fn contains(&mut self, container: &Value, item: &Value) -> Result<bool> {
        match container.container() {
            _ if let Value::Object(edges) = container
                && edges.class == super::Class::Edges =>
            {
                self.has_edge(&edges.setting, item)
            }
            _ if container.kind().starts_with("byte")
                && !item.small().is_some_and(|n| (0..256).contains(&n)) =>
            {
                Err(item.is_not("a number from 0 to 255"))
            }
            // The elements of a group are tuples, so a list would never be found.
            Value::Sum(_) if matches!(item, Value::List(_)) => {
                Err(item.is_not("a tuple, a string or a number"))
            }
            Value::Str(text) => {
                let part = item.letters()?;
                for place in 0..(text.len() + 1).saturating_sub(part.len()) {
                    self.spend(1 + part.len() / 16)?;
                    if text[place..].starts_with(part) {
                        return Ok(true);
                    }
                }
                Ok(false)
            }
            Value::Set(members) | Value::Frozen(members) => {
                self.sought(item).map(|key| members.borrow().contains(&key))
            }
            Value::Dict(table) | Value::View(View::Keys, table) => {
                self.key(item.clone()).map(|key| table.borrow().contains_key(&key))
            }
            Value::Range(range) if item.is_integer() => {
                let offset = item.index()? - range.start;
                Ok(offset % range.step == 0 && (0..range.len()).contains(&(offset / range.step)))
            }
            _ => {
                let mut iter = self.iterate(container)?;
                while let Some(member) = self.next(&mut iter)? {
                    if self.matches(&member, item, 0)? {
                        return Ok(true);
                    }
                }
                Ok(false)
            }
        }
    }
}
