//! Seeded random tests: what prints parses back, and no text breaks the promises made of errors.

mod common;

use common::{budget, culprit};
use fastrand::Rng;
use grundy_core::{Call, Data, Sum, Term};
use grundy_lang::{Expr, Family, position};
use num_bigint::{BigInt, BigUint};

fn several<T>(rng: &mut Rng, fewest: usize, mut one: impl FnMut(&mut Rng) -> T) -> Vec<T> {
    (0..rng.usize(fewest..4)).map(|_| one(rng)).collect()
}

fn scalar(rng: &mut Rng) -> Data {
    let letter = |rng: &mut Rng| match rng.u8(..3) {
        0 => rng.char(..),
        1 => rng.char(..='\u{ff}'),
        _ => rng.choice(['"', '\'', '\\', '#', '\n', '{']).unwrap(),
    };
    match rng.u8(..5) {
        0 => Data::None,
        1 => rng.bool().into(),
        2 => (rng.i64(..) >> rng.u8(..64)).into(),
        3 => BigInt::from(rng.i128(..)).pow(rng.u32(1..4)).into(),
        _ => String::from_iter(several(rng, 0, letter)).into(),
    }
}

fn data(rng: &mut Rng, depth: u32) -> Data {
    let Some(depth) = depth.checked_sub(1) else { return scalar(rng) };
    match rng.u8(..6) {
        0 => Data::List(several(rng, 0, |rng| data(rng, depth))),
        1 => Data::Tuple(several(rng, 0, |rng| data(rng, depth))),
        2 => Data::Dict((0..rng.u8(..3)).map(|k| ((k, scalar(rng)).into(), data(rng, depth))).collect()),
        3 => call(rng, depth).into(),
        // Shorter sums can print as a call or as 0, and are equal to those only as positions.
        4 => Data::Sum(sum(rng, 2, depth)),
        _ => scalar(rng),
    }
}

fn call(rng: &mut Rng, depth: u32) -> Call {
    let name = rng.choice(["nim", "node_kayles", "g6", "match"]).unwrap();
    let call = Call::new(name, several(rng, 0, |rng| data(rng, depth)));
    ["S", "type"][..rng.usize(..3)].iter().fold(call, |call, keyword| call.with(keyword, data(rng, depth)))
}

fn sum(rng: &mut Rng, fewest: usize, depth: u32) -> Sum {
    let copies = |rng: &mut Rng| BigUint::from(rng.choice([0, 1, 1, 3, u128::MAX]).unwrap());
    Sum(several(rng, fewest, |rng| Term { copies: copies(rng), call: call(rng, depth) }))
}

#[test]
fn what_prints_parses_back() {
    let (rng, budget) = (&mut Rng::with_seed(1), budget());
    let name = Expr::parse("x").unwrap();
    for _ in 0..1000 {
        let (data, sum) = (data(rng, 3), sum(rng, 0, 2));
        assert_eq!(Expr::parse(&data.to_string()).unwrap().eval(&[], &budget).as_ref(), Ok(&data));
        assert_eq!(name.eval(&[("x", data.clone())], &budget), Ok(data));
        assert_eq!(position(&sum.to_string(), &budget), Ok(sum));
    }
}

#[test]
fn any_text_gives_a_value_or_a_located_error() {
    let pieces = "( ) ( ) [ ] { } , , : = * ** + - // < . .. 0 1 2 2.5 0x x x nim( range( sum( 'é' ' \" f' \\ # é ⊕ \
                  for in if else not is None lambda \n \r \t \0 \u{feff}";
    let pieces: Vec<_> = pieces.split(' ').collect();
    let (rng, budget) = (&mut Rng::with_seed(2), budget());
    for _ in 0..50_000 {
        let chosen: Vec<_> = (0..rng.usize(1..9)).map(|_| pieces[rng.usize(..pieces.len())]).collect();
        let text = chosen.join(if rng.bool() { " " } else { "" });
        if let Err(error) = position(&text, &budget) {
            assert!(!culprit(&error, &text).is_empty(), "{text:?}: {error}");
        }
        let range = format!("n={text}");
        if let Err(error) = Family::parse("nim(n)", &[&range]) {
            assert!(!culprit(&error, &range).is_empty(), "{range:?}: {error}");
        }
    }
}
