//! Python's values.

use std::cell::RefCell;
use std::collections::BTreeSet;

use foldhash::fast::FixedState;
use grundy_core::{Error, Result};
use grundy_lang::script::Module;
use indexmap::IndexMap;
use num_bigint::BigInt;
use num_traits::ToPrimitive;

use super::cache::Cache;
use super::compare::Key;
use super::held::Obj;
use super::iter::Iter;
use super::library::Native;
use super::objects::Object;

pub type Table = IndexMap<Key, Value, FixedState>;

/// The bytes of a member of a list, and of a set or a dict.
pub const ITEM: usize = size_of::<Value>();
pub const ENTRY: usize = 4 * ITEM;

#[derive(Clone, Default)]
pub enum Value {
    /// What a variable holds before it is set.
    #[default]
    Unbound,
    None,
    Bool(bool),
    Int(i64),
    /// It never fits an `i64`.
    Big(Obj<BigInt>),
    Float(f64),
    Str(Obj<Vec<char>>),
    Tuple(Obj<Vec<Value>>),
    List(Obj<RefCell<Vec<Value>>>),
    Set(Obj<RefCell<BTreeSet<Key>>>),
    /// It has the form of a set, and nothing changes it.
    Frozen(Obj<RefCell<BTreeSet<Key>>>),
    Dict(Obj<RefCell<Table>>),
    View(View, Obj<RefCell<Table>>),
    Range(Obj<Range>),
    Function(Obj<Closure>),
    Native(Native),
    /// A function and its first argument.
    Method(Obj<[Value; 2]>),
    /// A built-in game or constructor.
    Foreign(Obj<String>),
    /// A generator that has not started also stands for a position.
    Iter(Obj<RefCell<Iter>>),
    Sum(Obj<Vec<Term>>),
    /// `WIN` or `LOSS`.
    Verdict(bool),
    Module(Module),
    Object(Obj<Object>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum View {
    Keys,
    Values,
    Items,
}

#[derive(Clone, Copy, Default)]
pub struct Range {
    pub start: i128,
    pub stop: i128,
    pub step: i128,
}

impl Range {
    /// Its ends and step are below 2^120 in size, so nothing here overflows.
    pub fn len(self) -> i128 {
        let span = (self.stop - self.start) * self.step.signum();
        if span > 0 { (span - 1) / self.step.abs() + 1 } else { 0 }
    }

    /// The same for two ranges exactly if they have the same members.
    pub fn essence(self) -> [i128; 3] {
        let len = self.len();
        [len, if len > 0 { self.start } else { 0 }, if len > 1 { self.step } else { 0 }]
    }
}

#[derive(Default)]
pub struct Closure {
    pub function: usize,
    /// By slot, or none at all.
    pub defaults: Vec<Value>,
    pub scope: Option<Obj<Scope>>,
    pub cache: Option<Obj<Cache>>,
}

/// The variables of one call.
#[derive(Default)]
pub struct Scope {
    pub slots: RefCell<Vec<Value>>,
    pub outer: Option<Obj<Scope>>,
}

/// Some copies of one packed position.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Term {
    /// It is positive, and below 2^63.
    pub copies: u64,
    pub key: Vec<u8>,
}

/// One of Python's exceptions. An `except` goes by the name at the start of the message.
#[cold]
pub fn exception(name: &str, message: impl std::fmt::Display) -> Error {
    Error::input(format!("{name}: {message}"))
}

impl Value {
    pub fn str(letters: impl IntoIterator<Item = char>) -> Self {
        let letters = Vec::from_iter(letters);
        let bytes = 4 * letters.capacity();
        Value::Str(Obj::new(letters, bytes))
    }

    pub fn tuple(items: Vec<Value>) -> Self {
        let bytes = ITEM * items.capacity();
        Value::Tuple(Obj::new(items, bytes))
    }

    pub fn list(items: Vec<Value>) -> Self {
        let bytes = ITEM * items.capacity();
        Value::List(Obj::new(RefCell::new(items), bytes))
    }

    pub fn set(members: BTreeSet<Key>, frozen: bool) -> Self {
        let bytes = ENTRY * members.len();
        (if frozen { Value::Frozen } else { Value::Set })(Obj::new(RefCell::new(members), bytes))
    }

    pub fn dict(table: Table) -> Self {
        let bytes = ENTRY * table.len();
        Value::Dict(Obj::new(RefCell::new(table), bytes))
    }

    pub fn sum(terms: Vec<Term>) -> Self {
        let bytes = terms.iter().map(|term| term.key.len() + 96).sum();
        Value::Sum(Obj::new(terms, bytes))
    }

    pub fn iterator(iter: Iter) -> Self {
        Value::Iter(Obj::new(RefCell::new(iter), 2 * size_of::<Iter>()))
    }

    pub fn big(n: BigInt) -> Self {
        let bytes = n.bits() as usize / 8;
        n.to_i64().map_or_else(|| Value::Big(Obj::new(n, bytes)), Value::Int)
    }

    pub fn wide(n: i128) -> Self {
        i64::try_from(n).map_or_else(|_| Value::big(n.into()), Value::Int)
    }

    /// The name of its type.
    pub fn kind(&self) -> &'static str {
        match self {
            Value::Unbound | Value::None => "None",
            Value::Bool(_) => "bool",
            Value::Int(_) | Value::Big(_) => "int",
            Value::Float(_) => "float",
            Value::Str(_) => "str",
            Value::Tuple(_) => "tuple",
            Value::List(_) => "list",
            Value::Set(_) => "set",
            Value::Frozen(_) => "frozenset",
            Value::Dict(_) => "dict",
            Value::View(..) => "view",
            Value::Range(_) => "range",
            Value::Function(_) | Value::Native(_) | Value::Method(_) | Value::Foreign(_) => "function",
            Value::Iter(_) => "generator",
            Value::Sum(_) => "position",
            Value::Verdict(_) => "verdict",
            Value::Module(_) => "module",
            Value::Object(object) => object.class.name(),
        }
    }

    #[cold]
    pub fn is_not(&self, expected: &str) -> Error {
        exception("TypeError", format_args!("expected {expected}, found `{}`", self.kind()))
    }

    pub fn truth(&self) -> bool {
        match self {
            Value::None => false,
            Value::Bool(truth) => *truth,
            Value::Int(n) => *n != 0,
            Value::Float(x) => *x != 0.0,
            _ => self.len() != Some(0),
        }
    }

    pub fn len(&self) -> Option<i128> {
        Some(match self.container() {
            Value::Str(letters) => letters.len(),
            Value::Tuple(items) => items.len(),
            Value::List(items) => items.borrow().len(),
            Value::Set(members) | Value::Frozen(members) => members.borrow().len(),
            Value::Dict(table) | Value::View(_, table) => table.borrow().len(),
            Value::Range(range) => return Some(range.len()),
            _ => return None,
        } as i128)
    }

    #[inline]
    pub fn small(&self) -> Option<i64> {
        match *self {
            Value::Int(n) => Some(n),
            Value::Bool(truth) => Some(truth.into()),
            _ => None,
        }
    }

    pub fn integer(&self) -> Result<BigInt> {
        match self {
            Value::Big(n) => Ok((**n).clone()),
            _ => self.small().map(BigInt::from).ok_or_else(|| self.is_not("an integer")),
        }
    }

    /// Whether nothing in it can change. It has been packed, so its depth is bounded.
    pub fn is_immutable(&self) -> bool {
        match self {
            Value::Tuple(items) => items.iter().all(Value::is_immutable),
            Value::Object(object) => object.contents.is_immutable(),
            _ => !matches!(self, Value::List(_) | Value::Set(_) | Value::Dict(_)),
        }
    }

    pub fn is_integer(&self) -> bool {
        matches!(self, Value::Bool(_) | Value::Int(_) | Value::Big(_))
    }

    /// An integer, or 2^120 with its sign if it is larger than that.
    pub fn index(&self) -> Result<i128> {
        const MOST: i128 = 1 << 120;
        match self {
            Value::Big(n) => {
                Ok(n.to_i128().unwrap_or(if **n < BigInt::ZERO { -MOST } else { MOST }).clamp(-MOST, MOST))
            }
            _ => self.small().map(i128::from).ok_or_else(|| self.is_not("an integer")),
        }
    }

    pub fn float(&self) -> Result<f64> {
        match self {
            Value::Float(x) => Ok(*x),
            Value::Big(n) => n
                .to_f64()
                .filter(|x| x.is_finite())
                .ok_or_else(|| exception("OverflowError", "the integer is too large for a float")),
            _ => self.small().map(|n| n as f64).ok_or_else(|| self.is_not("a number")),
        }
    }

    pub fn letters(&self) -> Result<&[char]> {
        if let Value::Str(letters) = self { Ok(letters) } else { Err(self.is_not("a string")) }
    }

    /// An attribute that is no method.
    pub fn part(&self, name: &str) -> Option<Value> {
        Some(match (self, name) {
            (Value::Range(range), "start") => Value::wide(range.start),
            (Value::Range(range), "stop") => Value::wide(range.stop),
            (Value::Range(range), "step") => Value::wide(range.step),
            (Value::Float(_), "real") => self.clone(),
            (Value::Float(_), "imag") => Value::Float(0.0),
            (_, "real" | "numerator") => Value::big(self.integer().ok()?),
            (_, "imag" | "denominator") if self.is_integer() => Value::Int((name == "denominator").into()),
            _ => return None,
        })
    }

    /// The address of its object, or 0 if it has none.
    pub fn address(&self) -> usize {
        match self {
            Value::Big(object) => object.address(),
            Value::Str(object) => object.address(),
            Value::Tuple(object) => object.address(),
            Value::List(object) => object.address(),
            Value::Set(object) | Value::Frozen(object) => object.address(),
            Value::Dict(object) | Value::View(_, object) => object.address(),
            Value::Range(object) => object.address(),
            Value::Function(object) => object.address(),
            Value::Method(object) => object.address(),
            Value::Foreign(object) => object.address(),
            Value::Iter(object) => object.address(),
            Value::Object(object) => object.address(),
            _ => 0,
        }
    }

    /// Notes that compiled code has a copy of it. It has been packed, so its depth is bounded.
    pub fn watch(&self) {
        self.with_items(|items| items.iter().for_each(Value::watch));
        match self {
            Value::List(object) => object.copied().set(true),
            Value::Set(object) => object.copied().set(true),
            Value::Dict(object) => {
                object.copied().set(true);
                object.borrow().values().for_each(Value::watch);
            }
            _ => {}
        }
    }

    /// Lends the members of a list or a tuple.
    pub fn with_items<T>(&self, read: impl FnOnce(&[Value]) -> T) -> Option<T> {
        match self {
            Value::Tuple(items) => Some(read(items)),
            Value::List(items) => Some(read(&items.borrow())),
            _ => None,
        }
    }
}
