//! Unary and binary operators on values of every kind.

use std::sync::Arc;

use grundy_core::{Error, Result};
use num_bigint::BigInt;

use crate::ast::{Operator, Unary};
use crate::int::Int;
use crate::limits::Meter;
use crate::value::{HEADER, Position, Seq, Value, Weight, own, text_size};

pub fn unary(operator: Unary, value: &Value, meter: &mut Meter) -> Result<Value> {
    Ok(match operator {
        Unary::Not => Value::Bool(!value.truth()?),
        Unary::Plus => value.int()?.into(),
        Unary::Minus => value.int()?.negated(meter)?.into(),
        Unary::Invert => Int::Small(-1).apply(Operator::Sub, &value.int()?, meter)?.into(),
    })
}

#[inline]
pub fn binary(left: Value, operator: Operator, right: Value, meter: &mut Meter) -> Result<Value> {
    match (&left, &right) {
        (Value::Int(a), Value::Int(b)) => a.apply(operator, b, meter).map(Value::Int),
        _ => mixed(left, operator, right, meter),
    }
}

/// The left operand grows in place when nothing shares it, which keeps a long sum linear.
fn mixed(left: Value, operator: Operator, right: Value, meter: &mut Meter) -> Result<Value> {
    use Operator::{Add, And, Mul, Or, Xor};
    use Value::{Bool, List, Position, Str, Tuple};

    let sizes = (left.weight().size, right.weight().size);
    let numbers = (left.as_int(), right.as_int());
    Ok(match (left, operator, right, numbers) {
        (Bool(a), And, Bool(b), _) => Bool(a & b),
        (Bool(a), Or, Bool(b), _) => Bool(a | b),
        (Bool(a), Xor, Bool(b), _) => Bool(a ^ b),
        (_, _, _, (Some(a), Some(b))) => a.apply(operator, &b, meter)?.into(),
        (Position(a), Add, Position(b), _) => {
            let (mut a, b) = (own(a, sizes.0, meter)?, own(b, sizes.1, meter)?);
            meter.read(b.terms.len())?;
            a.weight.merge(b.weight)?;
            a.terms.extend(b.terms);
            Position(Arc::new(a))
        }
        (sum @ Position(_), Add, _, (_, Some(Int::Small(0))))
        | (_, Add, sum @ Position(_), (Some(Int::Small(0)), _)) => sum,
        (Str(a), Add, Str(b), _) => {
            meter.build(sizes.1)?;
            Str(Arc::new(own(a, sizes.0, meter)? + &b))
        }
        (List(a), Add, List(b), _) => concatenate(a, &b, meter)?.list(),
        (Tuple(a), Add, Tuple(b), _) => concatenate(a, &b, meter)?.tuple(),
        (Position(sum), Mul, _, (_, Some(k))) | (_, Mul, Position(sum), (Some(k), _)) => {
            copies(sum, &k, meter)?
        }
        (Str(text), Mul, _, (_, Some(k))) | (_, Mul, Str(text), (Some(k), _)) => {
            meter.build(text_size(text.len().saturating_mul(k.clamped())))?;
            Str(Arc::new(if text.is_empty() { String::new() } else { text.repeat(k.clamped()) }))
        }
        (List(seq), Mul, _, (_, Some(k))) | (_, Mul, List(seq), (Some(k), _)) => {
            repeat(&seq, &k, meter)?.list()
        }
        (Tuple(seq), Mul, _, (_, Some(k))) | (_, Mul, Tuple(seq), (Some(k), _)) => {
            repeat(&seq, &k, meter)?.tuple()
        }
        (left, _, right, _) => return Err(mismatch(&left, operator, &right)),
    })
}

#[cold]
fn mismatch(left: &Value, operator: Operator, right: &Value) -> Error {
    let error = Error::input(format!("cannot apply `{operator}` to {} and {}", left.kind(), right.kind()));
    match (left, right) {
        (Value::Position(_), Value::Position(_)) => error.with_hint("positions combine only with `+`"),
        (Value::Position(position), _) | (_, Value::Position(position)) if operator == Operator::Add => {
            position.explain(error.with_hint("only another position, or 0, can be added to a position"))
        }
        (Value::Position(position), _) | (_, Value::Position(position)) => position.explain(error),
        (Value::Range(_), _) | (_, Value::Range(_)) => {
            error.with_hint("`list(...)` turns a range into a list")
        }
        _ => error,
    }
}

fn concatenate(left: Arc<Seq>, right: &Seq, meter: &mut Meter) -> Result<Seq> {
    let len = left.items().len();
    let mut seq = own(left, HEADER + len, meter)?;
    right.items().iter().try_for_each(|item| seq.push(item.clone(), meter))?;
    Ok(seq)
}

fn repeat(seq: &Seq, times: &Int, meter: &mut Meter) -> Result<Seq> {
    let len = seq.items().len().saturating_mul(times.clamped());
    let mut repeated = Seq::new(len, meter)?;
    seq.items().iter().cycle().take(len).try_for_each(|item| repeated.push(item.clone(), meter))?;
    Ok(repeated)
}

fn copies(sum: Arc<Position>, times: &Int, meter: &mut Meter) -> Result<Value> {
    if times.is_negative() {
        return Err(Error::input("the number of copies of a position cannot be negative"));
    }
    let size = sum.weight.size;
    let mut sum = own(sum, size, meter)?;
    for term in &mut sum.terms {
        meter.step(4)?;
        let before = Int::new(std::mem::take(&mut term.copies).into())?;
        let after = before.apply(Operator::Mul, times, meter)?;
        sum.weight.size -= before.size();
        sum.weight.merge(Weight::flat(after.size()))?;
        term.copies = BigInt::from(after).into_parts().1;
    }
    Ok(Value::Position(Arc::new(sum)))
}
