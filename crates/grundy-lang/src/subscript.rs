//! Indexing and slicing.

use grundy_core::{Error, Result};

use crate::ast::Operator::Add;
use crate::int::Int;
use crate::limits::Meter;
use crate::range::Range;
use crate::value::{Seq, Value};

const SEQUENCE: &str = "a list, a tuple, a string or a range";

pub fn index(value: &Value, index: &Value, meter: &mut Meter) -> Result<Value> {
    match value {
        Value::Dict(dict) => {
            dict.get(index, meter)?.cloned().ok_or_else(|| Error::input("the dict has no such key"))
        }
        Value::List(seq) | Value::Tuple(seq) => {
            Ok(seq.items()[place(value, index, meter)?.clamped()].clone())
        }
        Value::Range(range) => Ok(range.get(&place(value, index, meter)?, meter)?.into()),
        Value::Str(text) => {
            let place = place(value, index, meter)?.clamped();
            meter.read(place / 8)?;
            Value::text(text.chars().skip(place).take(1).collect(), meter)
        }
        _ => Err(value.is_not(SEQUENCE)),
    }
}

/// An index counted from the front, and known to be in range.
fn place(value: &Value, index: &Value, meter: &mut Meter) -> Result<Int> {
    let (index, len) = (index.int()?, value.len(meter)?);
    let place = from_front(index.clone(), &len, meter)?;
    if !place.is_negative() && place < len {
        return Ok(place);
    }
    Err(Error::input(match (index, len) {
        (Int::Small(index), Int::Small(len)) => {
            format!("the index {index} is out of range for {} of length {len}", value.kind())
        }
        _ => "the index is out of range".into(),
    }))
}

fn from_front(index: Int, len: &Int, meter: &mut Meter) -> Result<Int> {
    if index.is_negative() { index.apply(Add, len, meter) } else { Ok(index) }
}

/// `value[start:stop:step]`
pub fn slice(value: &Value, bounds: [Option<Int>; 3], meter: &mut Meter) -> Result<Value> {
    let mut indices = || indices(value, bounds.clone(), meter);
    match value {
        Value::List(seq) => Ok(Seq::of(pick(seq.items(), &indices()?), meter)?.list()),
        Value::Tuple(seq) => Ok(Seq::of(pick(seq.items(), &indices()?), meter)?.tuple()),
        Value::Range(range) => Ok(range.select(indices()?, meter)?.into()),
        Value::Str(text) => {
            let indices = indices()?;
            meter.build(text.len() / 2)?;
            let chars: Vec<char> = text.chars().collect();
            Value::text(pick(&chars, &indices).collect(), meter)
        }
        _ => Err(value.is_not(SEQUENCE)),
    }
}

fn indices(value: &Value, [start, stop, step]: [Option<Int>; 3], meter: &mut Meter) -> Result<Range> {
    let (len, step) = (value.len(meter)?, step.unwrap_or(Int::ONE));
    let backwards = step.is_negative();
    let low = Int::Small(-i64::from(backwards));
    let high = len.apply(Add, &low, meter)?;
    let mut bound = |bound: Option<Int>, default: &Int| match bound {
        Some(bound) => from_front(bound, &len, meter).map(|bound| bound.clamp(low.clone(), high.clone())),
        None => Ok(default.clone()),
    };
    let (first, last) = if backwards { (&high, &low) } else { (&low, &high) };
    Range::new(bound(start, first)?, &bound(stop, last)?, step, meter)
}

fn pick<'a, T: Clone>(items: &'a [T], indices: &Range) -> impl Iterator<Item = T> + use<'a, T> {
    // A range of two or more indices has a step below the length, and a shorter one has step 1.
    let step = if let Int::Small(step) = indices.step { step as isize } else { 1 };
    let start = indices.start.clamped();
    (0..indices.len.clamped()).map(move |i| items[start.wrapping_add_signed(i as isize * step)].clone())
}
