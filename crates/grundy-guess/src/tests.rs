use std::io::Write;
use std::process::{Command, Stdio};
use std::rc::Rc;

use crate::build::{apply, binary, choice, name, not, number};
use crate::term::Function::*;
use crate::term::{Node, Op, Term};
use crate::text::Writer;
use crate::trial::{Rows, Trial};

fn draw(random: &mut fastrand::Rng, depth: u32) -> Node {
    use Op::*;
    let (base, own) = (random.i64(2..6), random.usize(..2));
    let functions = [
        Abs,
        Isqrt,
        LowBit,
        HighBit,
        Valuation(base),
        DigitSum(base),
        Digits(base),
        Leading(base),
        Stripped(base, random.i64(0..base)),
    ];
    let function =
        random.choice([&functions[..], &[Factors, Primes, LeastPrime, LeastPrimeIndex]].concat()).unwrap();
    let (op, test) = (
        random.choice([Add, Sub, Mul, Div, Mod, Xor, And, Or, Min, Max, Gcd]).unwrap(),
        random.choice([Less, Equal]).unwrap(),
    );
    let kind = if depth == 0 { random.u32(..3) } else { random.u32(..11) };
    let mut part = || draw(random, depth.saturating_sub(1).min(if kind > 6 { 1 } else { depth }));
    match kind {
        0 | 1 => name(own),
        2 => number(2 * base - 5),
        3..=6 => binary(op, &part(), &part()),
        7 | 8 => apply(function, &part()),
        9 => choice(
            &not(&binary(Both, &binary(test, &part(), &part()), &binary(Less, &part(), &part()))),
            &part(),
            &part(),
            false,
        ),
        _ => Rc::new(Term::Digitwise((0..base).map(|digit| digit * digit).collect(), base - 1)),
    }
}

#[test]
fn python_gives_the_text_of_a_term_the_same_value() {
    let (mut random, writer, mut script) =
        (fastrand::Rng::with_seed(1), Writer::new(&["i", "p"]), String::from("from math import *\n"));
    for _ in 0..4000 {
        let (term, point) = (draw(&mut random, 3), [random.i64(0..40), random.i64(0..40)]);
        if let Some(value) = term.at(&point) {
            script +=
                &format!("i, p = {point:?}\nassert ({0}) == {value}, (i, p, '{0}')\n", writer.value(&term));
        }
    }
    assert!(script.lines().count() > 4000);
    let mut python = Command::new("python3").stdin(Stdio::piped()).spawn().expect("python3");
    python.stdin.take().unwrap().write_all(script.as_bytes()).unwrap();
    assert!(python.wait().unwrap().success());
}

#[test]
fn a_formula_that_rests_on_a_handful_of_changes_is_dropped() {
    let parity = binary(Op::Mod, &apply(Digits(10), &name(0)), &number(2));
    let is_kept = |indices: Vec<[i64; 1]>| {
        let rows = Vec::from_iter(indices.iter().map(|n| (&n[..], i64::from(1 - n[0].ilog10() % 2))));
        let (fitted, unseen) = rows.split_at(120);
        let mut trial = Trial::new(Rows { names: &["n"], fitted, unseen, outcomes: false, are_all: false });
        trial.offer(&parity);
        (trial.best.is_some(), trial.lacked_support)
    };
    assert_eq!(is_kept((1..17_000).map(|n| [n]).collect()), (false, true));
    assert_eq!(
        is_kept((1..1400).chain((1..4000).map(|n| 1400 + 997 * n)).map(|n| [n]).collect()),
        (true, false)
    );
}
