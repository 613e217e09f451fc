//! Holds every method to the mex of every option.

use fastrand::Rng;
use grundy_core::{Budget, Limits, Period, Simd};

use crate::octal::{Octal, Pace};
use crate::source::Source;
use crate::{Code, Proof, Table};

fn budget(threads: usize) -> Budget {
    Budget::new(Limits { threads, ..Limits::with_memory(1 << 31) })
}

/// The values of `len` heaps, where `options` marks those of the options of the next heap.
fn by_mex(len: usize, options: impl Fn(&[u32], &mut dyn FnMut(u32))) -> Vec<u32> {
    let (mut values, mut seen) = (Vec::new(), vec![0; 2 * len + 2]);
    for stamp in 1..=len {
        options(&values, &mut |value| seen[value as usize] = stamp);
        values.push(seen.iter().position(|&mark| mark != stamp).unwrap() as u32);
    }
    values
}

fn naive(code: &Code, len: usize) -> Vec<u32> {
    by_mex(len, |g, mark| {
        for (rest, parts) in code.cuts().filter_map(|(take, parts)| Some((g.len().checked_sub(take)?, parts)))
        {
            match parts {
                0 if rest == 0 => mark(0),
                1 if rest > 0 => mark(g[rest]),
                2 => (1..=rest / 2).for_each(|a| mark(g[a] ^ g[rest - a])),
                3 => (1..=rest / 3)
                    .for_each(|a| (a..=(rest - a) / 2).for_each(|b| mark(g[a] ^ g[b] ^ g[rest - a - b]))),
                _ => {}
            }
        }
    })
}

fn random_code(rng: &mut Rng, digits: &str, firsts: &str) -> Code {
    let mut pick = |from: &str| rng.choice(from.chars().collect::<Vec<_>>()).unwrap();
    let (first, places) = (pick(firsts), pick("12333445").to_digit(10).unwrap());
    Code::parse(&format!("{first}.{}", (0..places).map(|_| pick(digits)).collect::<String>())).unwrap()
}

fn all(table: &mut Table, len: usize) -> Vec<u32> {
    table.extend(len, Simd::detect(), &budget(1)).unwrap();
    (0..len).map(|heap| table.value(&heap.into()).0.try_into().unwrap()).collect()
}

/// Runs the solver in uneven stretches, at every level of vector code and at paces that force each of its ways.
fn check_octal(new: impl Fn(&Budget) -> Octal, expected: &[u32], rng: &mut Rng, name: &str) {
    let paces = [
        (None, 1),
        (Some((0, 12, 64)), 2),
        (Some((0, 12, 64)), 1),
        (Some((usize::MAX, 0, 64)), 1),
        (Some((usize::MAX, 1 << 20, 1800)), 2),
    ];
    for (simd, (pace, threads)) in Simd::all().into_iter().flat_map(|simd| paces.map(|pace| (simd, pace))) {
        let budget = budget(threads);
        let mut solver = new(&budget);
        solver.pace = pace.map_or(solver.pace, |(gap, share, threaded)| Pace {
            gap,
            share,
            crowd: usize::MAX,
            threaded,
        });
        while solver.terms().len() < expected.len() {
            let len = solver.terms().len() + rng.usize(1..expected.len() / 2);
            solver.extend(len.min(expected.len()), simd, &budget).unwrap();
        }
        let wrong = (0..expected.len()).find(|&heap| solver.terms().get(heap) != expected[heap]);
        assert_eq!(wrong, None, "{name} with {simd:?}, {pace:?} and {threads} threads");
    }
}

fn check_random_octal_codes(seed: u64, count: usize, len: usize) {
    let mut rng = Rng::with_seed(seed);
    for _ in 0..count {
        let code = random_code(&mut rng, "001234567", "00004");
        if code.reach().parts == 2 {
            check_octal(
                |budget| Octal::of_code(&code, budget),
                &naive(&code, len),
                &mut rng,
                &code.to_string(),
            );
        }
    }
}

#[test]
fn every_path_agrees_with_the_naive_one_on_random_codes() {
    check_random_octal_codes(1, 60, 2500);
}

#[test]
#[ignore = "slow tier"]
fn every_path_agrees_with_the_naive_one_on_more_and_longer_codes() {
    check_random_octal_codes(2, 400, 3000);
    check_random_octal_codes(3, 25, 25_000);
}

#[test]
fn every_path_agrees_with_the_naive_one_on_sparse_games_and_long_codes() {
    let (mut rng, far) = (Rng::with_seed(4), format!("0.1{}34{}2", "0".repeat(70), "0".repeat(200)));
    let wide = format!("0.{}4", "3".repeat(2100));
    let cases = [
        ("0.6", 12_000),
        ("0.104", 20_000),
        ("0.106", 9000),
        ("0.127", 9000),
        ("0.376", 9000),
        (&far, 5000),
        (&wide, 2600),
    ];
    for (text, len) in cases {
        let code = Code::parse(text).unwrap();
        check_octal(|budget| Octal::of_code(&code, budget), &naive(&code, len), &mut rng, text);
    }
    let grundys =
        by_mex(15_000, |g, mark| (1..g.len().div_ceil(2)).for_each(|a| mark(g[a] ^ g[g.len() - a])));
    check_octal(Octal::of_grundys_game, &grundys, &mut rng, "Grundy's game");
}

#[test]
fn a_table_that_was_stopped_goes_on_truly() {
    let code = Code::parse("0.161").unwrap();
    let (mut table, mut stops) = (Table::of_code(&code, &budget(1)), 0);
    loop {
        let mut short = budget(2);
        short.limit_time(std::time::Duration::from_micros(50 << (stops / 10)));
        if table.extend(30_000, Simd::detect(), &short).is_ok() {
            break;
        }
        stops += 1;
    }
    assert!(stops > 0);
    assert_eq!(all(&mut table, 30_000), naive(&code, 30_000));
}

/// A settled period must give the later values, and be the least.
fn check_settled(table: &mut Table, expected: &[u32], name: &str) -> Option<Proof> {
    assert_eq!(all(table, expected.len()), expected, "{name}");
    let (Period { preperiod, period, saltus }, proof) = table.settled()?.clone();
    let (e, p) = (preperiod as usize, period as usize);
    let gain = |heap: usize, p: usize| i64::from(expected[heap + p]) - i64::from(expected[heap]);
    assert_eq!(saltus, gain(e, p).into(), "{name}");
    assert!(e == 0 || gain(e - 1, p) != gain(e, p), "{name}");
    assert!((1..p).all(|q| (e..expected.len() - q).any(|heap| gain(heap, q) != gain(e, q))), "{name}");
    Some(proof)
}

#[test]
fn periods_of_all_short_octal_codes_hold_far_beyond_their_tests() {
    let codes = (0..1024).map(|digits| format!("{}.{:03o}", digits / 512 * 4, digits % 512));
    let settled = codes.filter_map(|text| {
        let code = Code::parse(&text).unwrap();
        check_settled(&mut Table::of_code(&code, &budget(1)), &naive(&code, 700), &text)
    });
    assert!(settled.count() > 600);
}

fn check_hexadecimal_codes(codes: impl Iterator<Item = Code>, len: usize) -> Vec<Proof> {
    let check = |code: Code| {
        check_settled(&mut Table::of_code(&code, &budget(1)), &naive(&code, len), &code.to_string())
    };
    codes.filter_map(check).collect()
}

#[test]
fn hexadecimal_codes_and_their_periods_agree_with_the_naive_values() {
    let mut rng = Rng::with_seed(5);
    let proofs = check_hexadecimal_codes(
        (0..150).map(|_| random_code(&mut rng, "0123456789ABCDEF", "00000048C")),
        330,
    );
    assert!(proofs.contains(&Proof::Window) && proofs.contains(&Proof::Austin));
}

#[test]
#[ignore = "slow tier"]
fn austins_test_never_misleads_on_three_places() {
    let long = (0..4096).map(|digits| format!("0.{digits:03X}"));
    let short = ["4", "8", "C"]
        .into_iter()
        .flat_map(|first| (0..256).map(move |digits| format!("{first}.{digits:02X}")));
    let codes = long.chain(short).map(|text| Code::parse(&text).unwrap());
    let proofs = check_hexadecimal_codes(codes.filter(|code| code.reach().parts == 3), 700);
    assert!(proofs.iter().filter(|&&proof| proof == Proof::Austin).count() > 1000);
}

#[test]
fn subtraction_and_all_but_games_agree_with_the_naive_values() {
    let mut rng = Rng::with_seed(6);
    for _ in 0..300 {
        let (most, share) = (rng.usize(1..16), rng.f32());
        let set: Vec<usize> = (1..=most).filter(|_| rng.f32() < share).collect();
        let (code, name) = (Code::subtraction(set.clone()), format!("{set:?}"));
        assert!(check_settled(&mut Table::of_code(&code, &budget(1)), &naive(&code, 1500), &name).is_some());
        let expected = by_mex(900, |g, mark| {
            (0..g.len()).filter(|m| !set.contains(&(g.len() - m))).for_each(|m| mark(g[m]))
        });
        check_settled(&mut Table::of_all_but(set, &budget(1)), &expected, &name);
    }
    let many = Code::subtraction((1..300).filter(|take| take % 97 != 5));
    check_settled(&mut Table::of_code(&many, &budget(1)), &naive(&many, 3000), "a set with large values");
}

#[test]
fn infinite_sets_agree_with_the_naive_values() {
    let primes = (2..40_000usize).filter(|n| (2..=n.isqrt()).all(|factor| n % factor != 0));
    assert_eq!(all(&mut Table::of_primes(&budget(1)), 40_000), naive(&Code::subtraction(primes), 40_000));
    let squares = (1..).map(|root| root * root);
    let expected = naive(&Code::subtraction(squares.clone().take(300)), 80_000);
    assert_eq!(all(&mut Table::of_sparse_set(squares, &budget(1)), 80_000), expected);
}
