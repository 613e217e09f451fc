//! Tables whose formulas must be found, and tables that must get none.

use std::io::Write;
use std::iter::successors;
use std::process::{Command, Stdio};

use grundy_core::{Budget, Limits};
use grundy_guess::{Formula, Guess, Rows};

fn found(rows: Rows) -> Option<Formula> {
    let guess = grundy_guess::guess(rows, &Budget::new(Limits::with_memory(1 << 30))).unwrap();
    if let Guess::Found(formula) = guess { Some(formula) } else { None }
}

/// Has Python run the expression and the function at these points.
fn run_in_python(formula: &Formula, names: &[&str], rows: &[(Vec<i64>, i64)], outcomes: bool) {
    let (definition, text, names) = (formula.definition("f", names), &formula.text, names.join(", "));
    let expected = if outcomes { "'NP'[value]" } else { "value" };
    let script = format!(
        "{definition}\nfor point, value in {rows:?}:\n    assert f(*point) == {expected}, point\n\
         from math import *\nfor ({names},), value in {rows:?}:\n    assert ({text}) == {expected}, ({names})"
    );
    let mut python = Command::new("python3").stdin(Stdio::piped()).spawn().expect("python3");
    python.stdin.take().unwrap().write_all(script.as_bytes()).unwrap();
    assert!(python.wait().unwrap().success(), "{text}");
}

/// Guesses a sequence from its first 300 terms, with 3,700 more to test.
fn sequence(value: impl Fn(i64) -> i64) -> Option<String> {
    let points = Vec::from_iter((1..=4000).map(|n| [n]));
    let rows = Vec::from_iter(points.iter().map(|point| (&point[..], value(point[0]))));
    let (fitted, unseen) = rows.split_at(300);
    found(Rows { names: &["n"], fitted, unseen, outcomes: false, are_all: false }).map(|formula| formula.text)
}

/// Guesses a function of N names from 1, as `grundy guess` does. The formula must then hold up to `far`, in Python.
fn finds<const N: usize>(outcomes: bool, far: i64, value: impl Fn([i64; N]) -> i64) -> String {
    let (names, side) =
        (&["a", "b", "c", "d", "e", "g", "h"][..N], 24_000f64.powf(1.0 / N as f64).ceil() as i64);
    let point = |code: i64| std::array::from_fn(|name| 1 + code / side.pow(name as u32) % side);
    let mut points: Vec<[i64; N]> = (0..side.pow(N as u32)).map(point).collect();
    points.sort_by_key(|point| *point.iter().max().unwrap());
    let rows = Vec::from_iter(points.iter().map(|point| (&point[..], value(*point))));
    let fitted =
        (1..side).map(|side| side.pow(N as u32) as usize).rfind(|count| 11 * count <= rows.len()).unwrap();
    let (fitted, unseen) = rows.split_at(fitted);
    let formula = found(Rows { names, fitted, unseen, outcomes, are_all: false }).expect("a formula");
    let mut random = fastrand::Rng::with_seed(2);
    let drawn = (0..3000).map(|round| std::array::from_fn(|_| random.i64(1..=[4, 12, far][round % 3])));
    run_in_python(
        &formula,
        names,
        &Vec::from_iter(drawn.map(|point| (point.to_vec(), value(point)))),
        outcomes,
    );
    formula.text
}

#[test]
fn cases_are_cut_off_by_a_threshold_or_by_a_remainder() {
    assert_eq!(
        finds(false, 99, |[n, l, d]| if n < 2 * l + d { n / l } else { 0 }),
        "0 if a >= 2 * b + c else a // b"
    );
    finds(true, 99, |[n, p, d]| (1..=p).contains(&(n % (2 * p + d))).into());
    finds(true, 99, |[n, a, b]| (n > a && (a < b || a == b && n % (a + 1) == 0)).into());
    finds(false, 99, |[n, x, y]| (n % (x + y) >= x).into());
    finds(false, 999, |[n, k]| {
        if k % 3 > 0 {
            n % 3
        } else if n % (k + 1) == k {
            3
        } else {
            n % (k + 1) % 3
        }
    });
}

#[test]
fn linear_cases_are_found_up_to_sorting_and_rotation() {
    finds(true, 99, |[a, b, c]| (2 * a.max(b).max(c) <= a + b + c && (a + b + c) % 2 == 0).into());
    finds(true, 9, |mut heaps: [i64; 4]| {
        heaps.sort_unstable();
        (heaps[0] + heaps[3] == heaps[1] + heaps[2] + 1 || heaps[0] == heaps[2]).into()
    });
    // Circular Nim on five heaps, with moves in two.
    finds(true, 7, |heaps: [i64; 5]| {
        let loses =
            |h: Vec<i64>| h[0] + h[1] == h[2] + h[3] && h[1] == h[4] && h.iter().all(|&own| own <= h[0]);
        let image =
            |turn: usize, way: usize| Vec::from_iter((0..5).map(|place| heaps[(turn + way * place) % 5]));
        (0..5).any(|turn| loses(image(turn, 1)) || loses(image(turn, 4))).into()
    });
}

#[test]
fn each_name_may_have_its_own_shift() {
    assert_eq!(finds(false, 999, |[x, y]| x.min(y / 4) % 2), "min(a, b // 4) % 2");
    finds(false, 999, |[a, b, c]| ((a - 1) ^ (b + 2) ^ (c + 1)) + 1);
    finds(true, 40, |[a, b, c]| ((a + 1) ^ (b - 1) ^ c == 0).into());
}

#[test]
fn roots_and_bands_between_powers_are_found() {
    finds(false, 1 << 50, |[n]| ((8 * n + 1).isqrt() - 1) / 2);
    finds(false, 1 << 25, |[n]| (n + (5 * n * n).isqrt()) / 2);
    let bands = |n: i64, low: i64, high: i64, base: i64| {
        (0..13).any(|k| low * base.pow(k) < n && n <= high * base.pow(k))
    };
    finds(true, 1 << 40, |[n]| (!bands(n + 1, 1, 9, 18)).into());
    finds(false, 1 << 20, |[n]| bands(2 * n + 1, 3, 7, 5).into());
}

#[test]
fn periodic_sectors_are_found() {
    for (moves, outcomes) in [(&[[2, 1], [1, 3]][..], false), (&[[1, 2], [2, 3], [3, 1]], true)] {
        let mut values = vec![vec![0; 400]; 400];
        for (x, y) in (0..400).flat_map(|x| (0..400).map(move |y| (x, y))) {
            let options = Vec::from_iter(
                moves.iter().filter(|[a, b]| *a <= x && *b <= y).map(|[a, b]| values[x - a][y - b]),
            );
            values[x][y] = (0..).find(|value| !options.contains(value)).unwrap();
        }
        let target = |x: usize, y: usize| if outcomes { i64::from(values[x][y] == 0) } else { values[x][y] };
        let all = Vec::from_iter(
            (0..160_000)
                .map(|code| (vec![code as i64 / 400, code as i64 % 400], target(code / 400, code % 400))),
        );
        let rows = Vec::from_iter(
            all.iter().filter(|row| row.0[0] < 155 && row.0[1] < 155).map(|row| (&row.0[..], row.1)),
        );
        let formula =
            grundy_guess::in_sectors(&["x", "y"], &rows, outcomes).unwrap_or_else(|| panic!("{moves:?}"));
        run_in_python(&formula, &["x", "y"], &Vec::from_iter(all.into_iter().step_by(13)), outcomes);
    }
}

#[test]
fn a_long_period_is_written_shortly() {
    let points = Vec::from_iter((0..1100).map(|n| [n]));
    let formula = |value: &dyn Fn(i64) -> i64| {
        let rows = Vec::from_iter(points.iter().map(|point| (&point[..], value(point[0]))));
        let formula = grundy_guess::with_period("n", &rows, 1000, 0, false).unwrap();
        run_in_python(&formula, &["n"], &Vec::from_iter((0..4000).map(|n| (vec![n], value(n)))), false);
        formula.text
    };
    assert_eq!(
        formula(&|n| if n % 1000 == 999 { 3 } else { n % 1000 % 3 }),
        "{999: 3}.get(n % 1000, n % 1000 % 3)"
    );
    assert_eq!(
        formula(&|n| if n < 100 { n + 5 } else { n % 1000 / 500 }),
        "n + 5 if n < 100 else n % 1000 // 500"
    );
}

/// Guesses from the first two thirds of some terms, and has Python run the formula on all.
fn of_terms(terms: &[i64]) -> Option<String> {
    let all = Vec::from_iter((0..).zip(terms).map(|(n, &term)| (vec![n], term)));
    let rows = Vec::from_iter(all.iter().map(|row| (&row.0[..], row.1)));
    let (fitted, unseen) = rows.split_at(2 * rows.len() / 3);
    let formula = found(Rows { names: &["n"], fitted, unseen, outcomes: false, are_all: true })?;
    run_in_python(&formula, &["n"], &all, false);
    Some(formula.text)
}

#[test]
fn a_few_terms_get_a_polynomial_or_a_recurrence() {
    let terms = |len: i64, value: fn(i64) -> i64| of_terms(&Vec::from_iter((0..len).map(value)));
    assert_eq!(terms(12, |n| n * (n + 1) * (n + 2) / 6).unwrap(), "(n**3 + 3 * n**2 + 2 * n) // 6");
    assert_eq!(terms(12, |n| (3i64.pow(n as u32) - 1) / 2).unwrap(), "(3**n - 1) // 2");
    assert!(terms(30, |n| (n * n * n + 7 * n) / 3).is_some());
    assert!(
        of_terms(&[0, 1, 1, 2, 3, 5, 8, 13, 21, 34, 55, 89, 144, 233]).unwrap().contains("last[0] + last[1]")
    );
}

#[test]
fn a_few_terms_at_random_get_no_formula() {
    let mut random = fastrand::Rng::with_seed(3);
    for len in [6, 6, 7, 8, 8, 9, 10, 12, 14, 16] {
        let most = random.i64(1..4);
        assert_eq!(of_terms(&Vec::from_iter((0..len).map(|_| random.i64(0..=most)))), None);
    }
}

#[test]
fn a_sequence_gets_its_exceptions_and_its_saltus() {
    assert_eq!(sequence(|n| if n == 7 { 9 } else { n % 3 }).unwrap(), "{7: 9}.get(n, n % 3)");
    assert_eq!(
        sequence(|n| n / 3 * 5 + [0, 7, 1][n as usize % 3]).unwrap(),
        "5 * (n // 3) + [0, 7, 1][n % 3]"
    );
}

#[test]
fn a_formula_that_fails_once_on_unseen_terms_is_not_given() {
    assert_eq!(sequence(|n| if n == 3999 { 9 } else { n % 3 }), None);
}

#[test]
fn digits_and_primes_are_found() {
    let least_prime = |n: i64| (2..=n).find(|p| n % p == 0).unwrap_or(1);
    let quotients = |n: i64, base: i64| successors(Some(n), move |&rest| (rest > 0).then_some(rest / base));
    let places = "for i in range(n.bit_length())";
    let primes = "for p in range(2, n + 1) if n % p == 0 and all(p % q for q in range(2, isqrt(p) + 1))";
    let cases: [(&dyn Fn(i64) -> i64, String); 5] = [
        (
            &|n| successors(Some(n), |&rest| (rest > 1).then(|| rest / least_prime(rest))).count() as i64 - 1,
            format!("sum(n % p**(i + 1) == 0 {primes} {places})"),
        ),
        (&least_prime, "next((q for q in range(2, isqrt(n) + 1) if n % q == 0), n)".into()),
        (
            &|n| quotients(n, 7).find(|&rest| rest < 7).unwrap(),
            format!("next((n // 7**i {places} if n < 7**(i + 1)), 0)"),
        ),
        (
            &|n| quotients(n, 3).find(|rest| rest % 3 != 2).unwrap(),
            format!("next((n // 3**i {places} if n // 3**i % 3 != 2), 0)"),
        ),
        (
            &|n| quotients(n, 5).take_while(|rest| rest % 5 == 0).count() as i64,
            format!("sum(n % 5**(i + 1) == 0 {places})"),
        ),
    ];
    for (function, expected) in cases {
        assert_eq!(sequence(function).unwrap(), expected);
    }
}

#[test]
fn a_self_similar_sequence_gets_a_recurrence_that_python_runs() {
    fn third(n: i64) -> i64 {
        if n % 3 == 0 { n / 3 } else { third(n - n / 3 - 1) }
    }
    let formula = sequence(third).unwrap();
    let far = Vec::from_iter((1..50).chain(1 << 60..(1 << 60) + 50).map(|n| [n, third(n)]));
    let script = format!("assert all(({formula}) == value for n, value in {far:?})");
    assert!(Command::new("python3").args(["-c", &script]).status().unwrap().success(), "{formula}");
}
