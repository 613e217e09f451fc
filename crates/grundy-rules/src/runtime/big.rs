//! Boxed integers. The word is [`SMALL`] plus an address, at which stand a count and that many limbs of the two's
//! complement. There are as few limbs as will do.

use std::cmp::Ordering;

use grundy_lang::script::Operator::{self, And, Or, Shl, Shr, Xor};
use num_bigint::BigInt;

use super::arena::{Arena, words};
use crate::interpret::number;
use crate::key;
use crate::ty::SMALL;

#[inline]
fn len(word: i64) -> usize {
    if word < SMALL { 1 } else { words(word - SMALL, 1)[0].get() as usize }
}

/// Beyond the last limb, the sign goes on for ever.
#[inline]
fn limb(word: i64, place: usize) -> i64 {
    let last = len(word) - 1;
    let own = if word < SMALL { word } else { words(word - SMALL, last + 2)[place.min(last) + 1].get() };
    if place > last { own >> 63 } else { own }
}

#[inline]
fn wide(word: i64) -> Option<i128> {
    if word < SMALL {
        return Some(word.into());
    }
    (len(word) <= 2).then(|| i128::from(limb(word, 1)) << 64 | i128::from(limb(word, 0) as u64))
}

#[inline]
fn build(mut len: usize, limb: impl Fn(usize) -> i64, arena: &Arena) -> Option<i64> {
    while len > 1 && limb(len - 1) == limb(len - 2) >> 63 {
        len -= 1;
    }
    if len == 1 && (-SMALL..SMALL).contains(&limb(0)) {
        return Some(limb(0));
    }
    let address = arena.take(len + 1)?;
    let boxed = words(address, len + 1);
    boxed[0].set(len as i64);
    boxed[1..].iter().enumerate().for_each(|(place, cell)| cell.set(limb(place)));
    Some(SMALL + address)
}

#[inline]
pub fn from_wide(n: i128, arena: &Arena) -> Option<i64> {
    build(2, |place| (n >> (64 * place)) as i64, arena)
}

pub fn from_big(n: &BigInt, arena: &Arena) -> Option<i64> {
    let mut bytes = n.to_signed_bytes_le();
    bytes.resize(bytes.len().next_multiple_of(8), if *n < BigInt::ZERO { 0xFF } else { 0 });
    build(bytes.len() / 8, |place| i64::from_le_bytes(bytes.as_chunks().0[place]), arena)
}

pub fn to_big(word: i64) -> BigInt {
    BigInt::from_signed_bytes_le(&Vec::from_iter(
        (0..len(word)).flat_map(|place| limb(word, place).to_le_bytes()),
    ))
}

pub fn put(word: i64, out: &mut Vec<u8>) {
    let last = len(word) - 1;
    if last == 0 {
        return key::put_number(limb(word, 0), out);
    }
    let count = 8 * last + key::width(limb(word, last));
    key::put_big((0..count).map(|place| (limb(word, place / 8) >> (8 * (place % 8))) as u8), out);
}

pub fn order(a: i64, b: i64) -> Ordering {
    let last = len(a).max(len(b));
    let at = |word, place| (limb(word, place) as u64) ^ u64::from(place == last) << 63;
    (0..=last)
        .rev()
        .map(|place| at(a, place).cmp(&at(b, place)))
        .find(|order| order.is_ne())
        .unwrap_or(Ordering::Equal)
}

/// The work of an operation on these, in steps.
pub fn cost(a: i64, b: i64) -> usize {
    len(a) * len(b)
}

#[inline]
pub fn apply(a: i64, operator: Operator, b: i64, arena: &Arena) -> Option<i64> {
    if let Some(n) = wide(a).zip(wide(b)).and_then(|(a, b)| number::on_wide(a, operator, b)) {
        return from_wide(n, arena);
    }
    let (most, whole, bits) = (len(a).max(len(b)), b as usize / 64, b as u32 % 64);
    let window =
        |high: i64, low: i64, shift: u32| ((i128::from(high) << 64 | i128::from(low as u64)) >> shift) as i64;
    let below = |place: usize, by: usize| place.checked_sub(by).map_or(0, |place| limb(a, place));
    match operator {
        And => build(most, |place| limb(a, place) & limb(b, place), arena),
        Or => build(most, |place| limb(a, place) | limb(b, place), arena),
        Xor => build(most, |place| limb(a, place) ^ limb(b, place), arena),
        Shr if (0..1 << 20).contains(&b) => {
            build(len(a), |place| window(limb(a, place + whole + 1), limb(a, place + whole), bits), arena)
        }
        Shl if (0..1 << 12).contains(&b) && len(a) < 1 << 12 => build(
            len(a) + whole + 1,
            |place| window(below(place, whole), below(place, whole + 1), 64 - bits),
            arena,
        ),
        _ => from_big(&number::on_big(&to_big(a), operator, &to_big(b)).ok()?, arena),
    }
}
