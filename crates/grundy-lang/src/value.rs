//! Values during evaluation. Unlike `Data` they share their parts, and know their size without a walk.

use std::hash::{Hash, Hasher};
use std::sync::Arc;

use grundy_core::{Error, Result, Term};
use indexmap::IndexMap;

use crate::ast::BUILTINS;
use crate::int::Int;
use crate::limits::{MAX_DATA_DEPTH, MAX_ITEMS, Meter, too_deep, too_many_items};
use crate::nearest;
use crate::range::Range;

/// The items that an allocation counts as, apart from its contents.
pub const HEADER: usize = 2;

#[derive(Clone, Debug)]
pub enum Value {
    None,
    Bool(bool),
    Int(Int),
    Str(Arc<String>),
    List(Arc<Seq>),
    Tuple(Arc<Seq>),
    Dict(Arc<Dict>),
    Range(Arc<Range>),
    Position(Arc<Position>),
}

/// The items in a value if nothing were shared, and its depth. Equal values weigh the same.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Weight {
    pub size: usize,
    pub depth: usize,
}

impl Weight {
    /// An empty container.
    pub const EMPTY: Weight = Weight { size: HEADER, depth: 1 };

    pub fn flat(size: usize) -> Weight {
        Weight { size, depth: 0 }
    }

    /// Takes in one more item.
    #[inline]
    pub fn hold(&mut self, item: Weight) -> Result<()> {
        self.merge(Weight { depth: item.depth + 1, ..item })
    }

    /// Takes in more at the same level.
    #[inline]
    pub fn merge(&mut self, other: Weight) -> Result<()> {
        *self = Weight { size: self.size.saturating_add(other.size), depth: self.depth.max(other.depth) };
        match self {
            Weight { size, .. } if *size > MAX_ITEMS => Err(too_many_items()),
            Weight { depth, .. } if *depth > MAX_DATA_DEPTH => Err(too_deep()),
            _ => Ok(()),
        }
    }
}

pub fn text_size(bytes: usize) -> usize {
    HEADER + bytes / 8
}

/// The contents of a list or a tuple.
#[derive(Clone, Debug, PartialEq)]
pub struct Seq {
    weight: Weight,
    items: Vec<Value>,
}

impl Seq {
    pub fn new(capacity: usize, meter: &mut Meter) -> Result<Seq> {
        meter.build(HEADER)?;
        meter.afford(capacity)?;
        Ok(Seq { weight: Weight::EMPTY, items: Vec::with_capacity(capacity) })
    }

    pub fn of(items: impl IntoIterator<Item = Value>, meter: &mut Meter) -> Result<Seq> {
        let mut items = items.into_iter();
        let mut seq = Seq::new(items.size_hint().0, meter)?;
        items.try_for_each(|item| seq.push(item, meter))?;
        Ok(seq)
    }

    #[inline]
    pub fn push(&mut self, item: Value, meter: &mut Meter) -> Result<()> {
        meter.build(1)?;
        self.weight.hold(item.weight())?;
        self.items.push(item);
        Ok(())
    }

    pub fn items(&self) -> &[Value] {
        &self.items
    }

    pub fn into_items(self) -> Vec<Value> {
        self.items
    }

    pub fn list(self) -> Value {
        Value::List(Arc::new(self))
    }

    pub fn tuple(self) -> Value {
        Value::Tuple(Arc::new(self))
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Dict {
    weight: Weight,
    pub entries: IndexMap<Value, Value>,
}

impl Dict {
    /// Makes a dict of keys and values in turn. A repeated key keeps its first place and its last value.
    pub fn of(flat: Seq, meter: &mut Meter) -> Result<Value> {
        meter.build(2 * HEADER + flat.items.len())?;
        let mut dict = Dict { weight: Weight::EMPTY, entries: IndexMap::new() };
        let mut flat = flat.items.into_iter();
        while let (Some(key), Some(value)) = (flat.next(), flat.next()) {
            check_key(&key, meter)?;
            dict.entries.insert(key, value);
        }
        for (key, value) in &dict.entries {
            dict.weight.hold(key.weight())?;
            dict.weight.hold(value.weight())?;
        }
        Ok(Value::Dict(Arc::new(dict)))
    }

    pub fn get(&self, key: &Value, meter: &mut Meter) -> Result<Option<&Value>> {
        check_key(key, meter)?;
        Ok(self.entries.get(key))
    }
}

/// Checks that a value can be hashed, and pays for hashing it.
fn check_key(key: &Value, meter: &mut Meter) -> Result<()> {
    match key {
        Value::None | Value::Bool(_) | Value::Int(_) | Value::Str(_) => meter.read(4 * key.weight().size),
        Value::Tuple(seq) => {
            meter.read(HEADER)?;
            seq.items.iter().try_for_each(|item| check_key(item, meter))
        }
        _ => Err(Error::input(format!("{} cannot be a key of a dict", key.kind()))
            .with_hint("use an integer, a string or a tuple of them")),
    }
}

/// A call, or a sum of calls. It has at least one term: the empty sum is the integer 0.
#[derive(Clone, Debug)]
pub struct Position {
    pub weight: Weight,
    pub terms: Vec<Term>,
}

impl Position {
    /// Explains an error that may come from taking an unknown function for a game.
    pub fn explain(&self, error: Error) -> Error {
        let Some(Term { call, .. }) = self.terms.first() else { return error };
        let hint = match nearest(&call.name, BUILTINS.iter().copied()) {
            Some(builtin) => format!("`{}` is read as a game; did you mean `{builtin}`?", call.name),
            None if error.hint().is_some() => return error,
            None => format!("`{}` is not a builtin function, so it is read as a game", call.name),
        };
        error.with_hint(hint)
    }
}

/// Takes a shared value for changing, and pays for the copy if one is needed.
pub fn own<T: Clone>(shared: Arc<T>, size: usize, meter: &mut Meter) -> Result<T> {
    Arc::try_unwrap(shared).or_else(|shared| meter.build(size).map(|()| T::clone(&shared)))
}

impl Value {
    #[inline]
    pub fn weight(&self) -> Weight {
        match self {
            Value::None | Value::Bool(_) => Weight::flat(1),
            Value::Int(n) => Weight::flat(n.size()),
            Value::Str(text) => Weight::flat(text_size(text.len())),
            Value::List(seq) | Value::Tuple(seq) => seq.weight,
            Value::Dict(dict) => dict.weight,
            Value::Range(range) => Weight { size: range.size(), depth: 1 },
            Value::Position(position) => position.weight,
        }
    }

    /// The kind of value with its article, for messages.
    pub fn kind(&self) -> &'static str {
        match self {
            Value::None => "None",
            Value::Bool(_) => "a boolean",
            Value::Int(_) => "an integer",
            Value::Str(_) => "a string",
            Value::List(_) => "a list",
            Value::Tuple(_) => "a tuple",
            Value::Dict(_) => "a dict",
            Value::Range(_) => "a range",
            Value::Position(_) => "a position",
        }
    }

    /// The error for a value of the wrong kind.
    #[cold]
    pub fn is_not(&self, expected: &str) -> Error {
        self.explain(Error::input(format!("expected {expected}, found {}", self.kind())))
    }

    pub fn explain(&self, error: Error) -> Error {
        match self {
            Value::Position(position) => position.explain(error),
            _ => error,
        }
    }

    #[inline]
    pub fn as_int(&self) -> Option<Int> {
        match self {
            Value::Int(n) => Some(n.clone()),
            Value::Bool(truth) => Some(i64::from(*truth).into()),
            _ => None,
        }
    }

    pub fn int(&self) -> Result<Int> {
        self.as_int().ok_or_else(|| self.is_not("an integer"))
    }

    /// A position is neither true nor false, or a misspelt function in a condition would always hold.
    #[inline]
    pub fn truth(&self) -> Result<bool> {
        Ok(match self {
            Value::None => false,
            Value::Bool(truth) => *truth,
            Value::Int(n) => !n.is_zero(),
            Value::Str(text) => !text.is_empty(),
            Value::List(seq) | Value::Tuple(seq) => !seq.items.is_empty(),
            Value::Dict(dict) => !dict.entries.is_empty(),
            Value::Range(range) => !range.len.is_zero(),
            Value::Position(_) => return Err(self.is_not("a condition")),
        })
    }

    pub fn len(&self, meter: &mut Meter) -> Result<Int> {
        match self {
            Value::Str(text) => meter.read(text.len() / 64).map(|()| text.chars().count().into()),
            Value::List(seq) | Value::Tuple(seq) => Ok(seq.items.len().into()),
            Value::Dict(dict) => Ok(dict.entries.len().into()),
            Value::Range(range) => Ok(range.len.clone()),
            _ => Err(self.is_not("something with a length, such as a list")),
        }
    }

    /// A new string, paid for.
    pub fn text(text: String, meter: &mut Meter) -> Result<Value> {
        meter.build(text_size(text.len()))?;
        Ok(Value::Str(Arc::new(text)))
    }
}

impl From<Int> for Value {
    fn from(n: Int) -> Self {
        Value::Int(n)
    }
}

impl From<&str> for Value {
    fn from(text: &str) -> Self {
        Value::Str(Arc::new(text.to_owned()))
    }
}

impl From<Range> for Value {
    fn from(range: Range) -> Self {
        Value::Range(Arc::new(range))
    }
}

/// Python's `==`. Containers compare their weights first, so it costs no more than the smaller side.
impl PartialEq for Value {
    fn eq(&self, other: &Self) -> bool {
        match (self, other) {
            (Value::None, Value::None) => true,
            (Value::Int(a), Value::Int(b)) => a == b,
            (Value::Str(a), Value::Str(b)) => a == b,
            (Value::List(a), Value::List(b)) | (Value::Tuple(a), Value::Tuple(b)) => a == b,
            (Value::Dict(a), Value::Dict(b)) => a == b,
            (Value::Range(a), Value::Range(b)) => a == b,
            (Value::Position(a), Value::Position(b)) => a.terms == b.terms,
            _ => self.as_int().is_some_and(|n| other.as_int() == Some(n)),
        }
    }
}

impl Eq for Value {}

impl Hash for Value {
    fn hash<H: Hasher>(&self, state: &mut H) {
        match self {
            Value::Str(text) => (0u8, text).hash(state),
            Value::Tuple(seq) => (1u8, &seq.items).hash(state),
            _ => (2u8, self.as_int()).hash(state),
        }
    }
}
