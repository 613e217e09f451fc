//! Between the evaluator's values and the `Data` that the rest of the program sees.

use std::sync::Arc;

use grundy_core::{Call, Data, Error, Result, Span, Sum, Term};
use num_traits::{One, ToPrimitive};

use crate::int::Int;
use crate::limits::{MAX_DATA_DEPTH, Meter, too_deep};
use crate::value::{Dict, HEADER, Position, Seq, Value, Weight, own, text_size};

/// The items that an argument and a term count as, apart from their contents.
pub const ARG: usize = 2;
pub const TERM: usize = 3;

/// A sum of one copy of one call becomes that call, since the two print alike.
#[inline]
pub fn export(value: Value, meter: &mut Meter) -> Result<Data> {
    match value {
        Value::Int(Int::Small(n)) => Ok(n.into()),
        _ => export_any(value, meter),
    }
}

fn export_any(value: Value, meter: &mut Meter) -> Result<Data> {
    let size = value.weight().size;
    Ok(match value {
        Value::None => Data::None,
        Value::Position(position) => match <[Term; 1]>::try_from(own(position, size, meter)?.terms) {
            Ok([term]) if term.copies.is_one() => term.call.into(),
            Ok(term) => Data::Sum(Sum(term.into())),
            Err(terms) => Data::Sum(Sum(terms)),
        },
        Value::Bool(truth) => Data::Bool(truth),
        Value::Int(n) => meter.build(size).map(|()| Data::Int(n.into()))?,
        Value::Str(text) => meter.build(size).map(|()| text.as_str().into())?,
        Value::List(seq) => Data::List(export_all(&seq, meter)?),
        Value::Tuple(seq) => Data::Tuple(export_all(&seq, meter)?),
        Value::Dict(dict) => {
            meter.build(2 * dict.entries.len())?;
            let pair = |(k, v): (&Value, &Value)| Ok((export(k.clone(), meter)?, export(v.clone(), meter)?));
            Data::Dict(dict.entries.iter().map(pair).collect::<Result<_>>()?)
        }
        Value::Range(range) => {
            meter.build(range.len.clamped())?;
            let (mut rest, mut items) = ((*range).clone(), Vec::with_capacity(range.len.clamped()));
            while let Some(n) = rest.pop(meter)? {
                items.push(export(n.into(), meter)?);
            }
            Data::List(items)
        }
    })
}

fn export_all(seq: &Seq, meter: &mut Meter) -> Result<Vec<Data>> {
    meter.build(seq.items().len())?;
    let mut items = Vec::with_capacity(seq.items().len());
    for item in seq.items() {
        items.push(export(item.clone(), meter)?);
    }
    Ok(items)
}

pub fn export_position(value: Value, meter: &mut Meter) -> Result<Sum> {
    let size = value.weight().size;
    let hint = match value {
        Value::Position(position) => return Ok(Sum(own(position, size, meter)?.terms)),
        Value::Int(n) if n.is_zero() => return Ok(Sum::default()),
        Value::List(ref seq) | Value::Tuple(ref seq) if matches!(seq.items(), [Value::Position(_), ..]) => {
            "add positions with `+` or `sum(...)`"
        }
        Value::Str(_) => "a position is written without quotes around it, as in `nim(3,4,5)`",
        _ => "a position is a call such as `nim(3,4,5)`, or a sum of calls",
    };
    Err(Error::input(format!("expected a position, found {}", value.kind())).with_hint(hint))
}

/// The value of a call that has just been built.
pub fn from_call(call: Call, meter: &mut Meter) -> Result<Value> {
    let weight = weigh_call(&call, MAX_DATA_DEPTH)?;
    meter.read(weight.size)?;
    Ok(Value::Position(Arc::new(Position { weight, terms: vec![call.into()] })))
}

/// The value of a free name. Its calls lose their spans, which point into some other text.
#[inline]
pub fn import(data: &Data, meter: &mut Meter) -> Result<Value> {
    if let Data::Int(n) = data
        && let Some(n) = n.to_i64()
    {
        return Ok(Value::Int(n.into()));
    }
    // Weighing bounds the depth, so the walks below are safe.
    meter.afford(weigh(data, MAX_DATA_DEPTH)?.size)?;
    import_any(data, meter)
}

fn import_any(data: &Data, meter: &mut Meter) -> Result<Value> {
    Ok(match data {
        Data::None => Value::None,
        Data::Bool(truth) => Value::Bool(*truth),
        Data::Int(n) => Int::new(n.clone())?.into(),
        Data::Str(text) => Value::text(text.clone(), meter)?,
        Data::List(items) => import_all(items.iter(), meter)?.list(),
        Data::Tuple(items) => import_all(items.iter(), meter)?.tuple(),
        Data::Dict(pairs) => Dict::of(import_all(pairs.iter().flat_map(|(k, v)| [k, v]), meter)?, meter)?,
        Data::Sum(sum) if sum.0.is_empty() => Int::ZERO.into(),
        Data::Sum(sum) => import_terms(sum.0.clone(), weigh(data, MAX_DATA_DEPTH)?, meter)?,
        Data::Call(call) => import_terms(vec![(**call).clone().into()], weigh(data, MAX_DATA_DEPTH)?, meter)?,
    })
}

fn import_all<'a>(items: impl Iterator<Item = &'a Data>, meter: &mut Meter) -> Result<Seq> {
    let mut seq = Seq::new(items.size_hint().0, meter)?;
    for item in items {
        seq.push(import_any(item, meter)?, meter)?;
    }
    Ok(seq)
}

fn import_terms(mut terms: Vec<Term>, weight: Weight, meter: &mut Meter) -> Result<Value> {
    meter.build(weight.size)?;
    terms.iter_mut().for_each(|term| forget_call_spans(&mut term.call));
    Ok(Value::Position(Arc::new(Position { weight, terms })))
}

fn forget_call_spans(call: &mut Call) {
    call.span = Span::default();
    for arg in &mut call.args {
        arg.span = Span::default();
        forget_spans(&mut arg.data);
    }
}

fn forget_spans(data: &mut Data) {
    match data {
        Data::None | Data::Bool(_) | Data::Int(_) | Data::Str(_) => {}
        Data::List(items) | Data::Tuple(items) => items.iter_mut().for_each(forget_spans),
        Data::Dict(pairs) => pairs.iter_mut().flat_map(|(k, v)| [k, v]).for_each(forget_spans),
        Data::Call(call) => forget_call_spans(call),
        Data::Sum(sum) => sum.0.iter_mut().for_each(|term| forget_call_spans(&mut term.call)),
    }
}

/// Weighs data that may have at most `room` levels.
fn weigh(data: &Data, room: usize) -> Result<Weight> {
    match data {
        Data::None | Data::Bool(_) => Ok(Weight::flat(1)),
        Data::Int(n) => Ok(Weight::flat(1 + n.bits() as usize / 256)),
        Data::Str(text) => Ok(Weight::flat(text_size(text.len()))),
        Data::List(items) | Data::Tuple(items) => weigh_all(items.iter(), room),
        Data::Dict(pairs) => weigh_all(pairs.iter().flat_map(|(k, v)| [k, v]), room),
        Data::Call(call) => weigh_call(call, room),
        Data::Sum(sum) => sum.0.iter().try_fold(Weight::flat(0), |mut weight, term| {
            weight.merge(weigh_call(&term.call, room)?)?;
            weight.merge(Weight::flat(term.copies.bits() as usize / 256))?;
            Ok(weight)
        }),
    }
}

fn weigh_all<'a>(mut items: impl Iterator<Item = &'a Data>, room: usize) -> Result<Weight> {
    let room = room.checked_sub(1).ok_or_else(too_deep)?;
    items.try_fold(Weight::EMPTY, |mut weight, item| weight.hold(weigh(item, room)?).map(|()| weight))
}

fn weigh_call(call: &Call, room: usize) -> Result<Weight> {
    let mut weight = weigh_all(call.args.iter().map(|arg| &arg.data), room)?;
    let keywords = call.args.iter().flat_map(|arg| &arg.keyword).map(|name| text_size(name.len()));
    let own = TERM + text_size(call.name.len()) + ARG * call.args.len() + keywords.sum::<usize>();
    weight.merge(Weight::flat(own - HEADER))?;
    Ok(weight)
}
