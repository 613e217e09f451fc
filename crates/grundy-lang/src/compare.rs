//! Equality, order and membership.

use std::cmp::Ordering;

use grundy_core::{Error, Result};

use crate::ast::Comparison;
use crate::limits::Meter;
use crate::value::Value;

pub fn holds(left: &Value, comparison: Comparison, right: &Value, meter: &mut Meter) -> Result<bool> {
    Ok(match comparison {
        // One side of `is` is always None, for which identity is equality.
        Comparison::Eq | Comparison::Is => equal(left, right, meter)?,
        Comparison::Ne | Comparison::IsNot => !equal(left, right, meter)?,
        Comparison::Lt => order(left, right, meter)?.is_lt(),
        Comparison::Le => order(left, right, meter)?.is_le(),
        Comparison::Gt => order(left, right, meter)?.is_gt(),
        Comparison::Ge => order(left, right, meter)?.is_ge(),
        Comparison::In => contains(right, left, meter)?,
        Comparison::NotIn => !contains(right, left, meter)?,
    })
}

/// Python's `==`, but a position beside a number is refused: it is most likely a misspelt function.
#[inline]
pub fn equal(left: &Value, right: &Value, meter: &mut Meter) -> Result<bool> {
    if let (Value::Position(_), Value::Int(_) | Value::Bool(_))
    | (Value::Int(_) | Value::Bool(_), Value::Position(_)) = (left, right)
    {
        return Err(incomparable(left, right));
    }
    meter.read(left.weight().size.min(right.weight().size))?;
    Ok(left == right)
}

pub fn order(left: &Value, right: &Value, meter: &mut Meter) -> Result<Ordering> {
    if let (Value::List(a), Value::List(b)) | (Value::Tuple(a), Value::Tuple(b)) = (left, right) {
        for (a, b) in a.items().iter().zip(b.items()) {
            if !equal(a, b, meter)? {
                return order(a, b, meter);
            }
        }
        return Ok(a.items().len().cmp(&b.items().len()));
    }
    meter.read(left.weight().size.min(right.weight().size))?;
    match (left, right) {
        (Value::Int(a), Value::Int(b)) => Ok(a.cmp(b)),
        (Value::Str(a), Value::Str(b)) => Ok(a.cmp(b)),
        _ => {
            left.as_int().zip(right.as_int()).map(|(a, b)| a.cmp(&b)).ok_or_else(|| incomparable(left, right))
        }
    }
}

#[cold]
fn incomparable(left: &Value, right: &Value) -> Error {
    left.explain(right.explain(Error::input(format!("cannot compare {} with {}", left.kind(), right.kind()))))
}

pub fn contains(container: &Value, item: &Value, meter: &mut Meter) -> Result<bool> {
    match (container, item) {
        (Value::List(seq) | Value::Tuple(seq), _) => {
            for member in seq.items() {
                if equal(item, member, meter)? {
                    return Ok(true);
                }
            }
            Ok(false)
        }
        (Value::Str(text), Value::Str(part)) => {
            meter.read((text.len() + part.len()) / 4).map(|()| text.contains(part.as_str()))
        }
        (Value::Str(_), _) => Err(item.is_not("a string to look for in a string")),
        (Value::Dict(dict), _) => Ok(dict.get(item, meter)?.is_some()),
        (Value::Range(_), Value::Position(_)) => Err(item.is_not("an integer")),
        (Value::Range(range), _) => item.as_int().map_or(Ok(false), |n| range.contains(&n, meter)),
        _ => Err(container.is_not("a list or another collection after `in`")),
    }
}

/// A stable merge sort. The standard sorts cannot stop when a comparison fails or the budget runs out.
pub fn sort(mut items: Vec<Value>, meter: &mut Meter) -> Result<Vec<Value>> {
    if items.len() < 2 {
        return Ok(items);
    }
    let mut merged = Vec::with_capacity(items.len());
    let back = items.split_off(items.len() / 2);
    let front = sort(items, meter)?;
    let mut back = sort(back, meter)?.into_iter();
    for item in front {
        while let Some(other) = back.as_slice().first()
            && order(other, &item, meter)?.is_lt()
        {
            merged.extend(back.next());
        }
        merged.push(item);
    }
    merged.extend(back);
    Ok(merged)
}
