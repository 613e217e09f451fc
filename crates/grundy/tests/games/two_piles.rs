//! Wythoff's game and its variants, the periods of rows, and `grundy period`.

use std::collections::{BTreeSet, HashSet};
use std::ops::ControlFlow::Continue;
use std::process::Command;
use std::sync::Arc;
use std::time::Duration;

use grundy::{Budget, Convention, ErrorKind, HowKind, Method, Moves, Outcome, Query, Solver, Value};
use grundy_core::{Args, Fact, Game, Goal, Limits, Move};
use grundy_engine::{Engine, Tuning};
use serde_json::Value as Json;

use crate::common::{CONVENTIONS, ask};

const GAMES: [&str; 4] = ["wythoff", "r_wythoff", "f_wythoff", "star_nim"];

fn text(name: &str, a: impl ToString, b: impl ToString) -> String {
    let (a, b) = (a.to_string(), b.to_string());
    if name == "star_nim" { format!("{name}([{a}],[{b}])") } else { format!("{name}({a},{b})") }
}

fn game(text: &str) -> Arc<dyn Game> {
    let sum = grundy_lang::position(text, &grundy_core::Budget::new(Limits::with_memory(1 << 30))).unwrap();
    let call = &sum.0[0].call;
    let spec = grundy_games::game_named(&call.name).unwrap();
    (spec.build)(&Args::bind(call, spec.params, spec.forms).unwrap()).unwrap()
}

/// The rules, written out afresh.
fn options(name: &str, a: usize, b: usize) -> Vec<(usize, usize)> {
    let (small, large) = (a.min(b), a.max(b));
    let in_both = |&k: &usize| match name {
        "star_nim" => false,
        "f_wythoff" => k < small && (large - k) / (small - k) == large / small,
        _ => true,
    };
    ((0..a).map(|x| (x, b)).filter(|_| name != "r_wythoff" || a >= b))
        .chain((0..b).map(|y| (a, y)).filter(|_| name != "r_wythoff" || b >= a))
        .chain((1..=small).filter(in_both).map(|k| (a - k, b - k)))
        .filter(|&option| name != "star_nim" || option != (0, 0))
        .collect()
}

fn table(name: &str, rows: usize, columns: usize, convention: Convention) -> Vec<Vec<u64>> {
    let mut values = vec![Vec::new(); rows];
    for (a, b) in (0..rows).flat_map(|a| (0..columns).map(move |b| (a, b))) {
        let (options, mut seen) = (options(name, a, b), vec![false; 2 * (a + b) + 2]);
        options.iter().for_each(|&(x, y)| seen[values[x][y] as usize] = true);
        let mex = seen.iter().position(|seen| !seen).unwrap() as u64;
        values[a].push(if options.is_empty() { convention.terminal_value().into() } else { mex });
    }
    values
}

/// The options of one value, by the table.
fn options_of(name: &str, (a, b): (usize, usize), value: u64, table: &[Vec<u64>]) -> Vec<String> {
    let fits = |&(x, y): &(usize, usize)| table[x.min(y)][x.max(y)] == value;
    sorted(options(name, a, b).into_iter().filter(fits).map(|(x, y)| text(name, x, y)).collect())
}

fn sorted(mut texts: Vec<String>) -> Vec<String> {
    texts.sort();
    texts
}

fn gather(give: impl FnOnce(grundy_core::Sink) -> bool) -> Vec<String> {
    let mut found = Vec::new();
    assert!(give(&mut |found_move: Move| {
        found.push(found_move.to.to_string());
        Continue(())
    }));
    sorted(found)
}

#[test]
fn low_values_and_the_moves_to_them_are_those_of_the_table() {
    for (name, levels) in GAMES.into_iter().zip([1, 4, 3]) {
        for convention in CONVENTIONS {
            let table = table(name, 70, 70, convention);
            for (a, b) in (0..70).flat_map(|a| (0..70).map(move |b| (a, b))) {
                let game = game(&text(name, a, b));
                for level in 0..levels {
                    let (value, place) = (&Value::new(level), (name, a, b, level, convention));
                    assert_eq!(
                        game.rules_out(value, convention).is_none(),
                        table[a][b] == level,
                        "{place:?}"
                    );
                    if (a + 2 * b) % 3 == 0 {
                        let found =
                            gather(|to| game.moves_to(Goal { value, convention, all: true }, to).is_some());
                        assert_eq!(found, options_of(name, (a, b), level, &table), "{place:?}");
                    }
                }
            }
        }
    }
}

#[test]
fn sweeps_give_the_values_and_the_moves_of_the_table() {
    // One solver, so that the kept tables of all the rules meet.
    let (mut solver, mut rng) = (Solver::new(Budget::new()), fastrand::Rng::with_seed(1));
    for name in GAMES {
        let table = table(name, 60, 60, Convention::Normal);
        let plain = ask(&text(name, 31, 59), &Query::new().method(Method::Plain));
        assert_eq!(plain.value.unwrap(), table[31][59]);
        for _ in 0..300 {
            let (a, b, heap) = (rng.usize(1..60), rng.usize(..60), rng.u64(4..40));
            let sum = format!("{} + nim({heap})", text(name, a, b));
            let answer = solver.solve(&sum.parse().unwrap(), &Query::new().moves(Moves::All)).unwrap();
            assert_eq!(answer.value.unwrap(), table[a][b] ^ heap, "{sum}");
            let moves = answer.moves.unwrap().into_iter();
            let found =
                moves.filter_map(|found| Some(found.to.strip_suffix(&format!(" + nim({heap})"))?.to_owned()));
            let expected =
                if table[a][b] == heap { Vec::new() } else { options_of(name, (a, b), heap, &table) };
            assert_eq!(sorted(found.collect()), expected, "{sum}");
        }
    }
}

#[test]
fn low_values_of_two_tokens_are_those_of_the_table() {
    for convention in CONVENTIONS {
        let table = table("star_nim", 300, 330, convention);
        for (a, b) in (1..300).step_by(7).flat_map(|a| (a..a + 24).map(move |b| (a, b))) {
            let (game, value) = (game(&text("star_nim", b, a)), &Value::new((a + 3 * b) as u64 % 20));
            assert_eq!(game.rules_out(value, convention).is_none(), *value == table[a][b], "({a},{b})");
            let found = gather(|to| game.moves_to(Goal { value, convention, all: true }, to).is_some());
            assert_eq!(found, options_of("star_nim", (b, a), value.to_u64().unwrap(), &table), "({a},{b})");
            if a > 255 && table[a][b] < 20 {
                assert_eq!(game.theorem(convention).unwrap().fact, Fact::Is(Value::new(table[a][b])));
            }
        }
    }
}

fn golden(n: usize) -> usize {
    (n + (5 * n * n).isqrt()) / 2
}

/// Makes the R-Wythoff pairs of values 2 and 3 by their definition, and tries every `step`-th.
fn check_greedy_pairs(count: usize, step: usize) {
    let table = table("r_wythoff", 31, 51, Convention::Normal);
    for (level, listed, offsets) in [(2, 10, 2..=4), (3, 22, 3..=7)] {
        let pairs = (0..31).flat_map(|a| (a..51).map(move |b| (a, b))).filter(|&(a, b)| table[a][b] == level);
        let mut used: HashSet<usize> = pairs.take(listed).flat_map(|(a, b)| [a, b]).collect();
        let (value, convention, mut a) = (&Value::new(level), Convention::Normal, 0);
        for n in listed..count {
            a = (a..).find(|a| !used.contains(a)).unwrap();
            used.extend([a, a + n]);
            assert!(offsets.contains(&(golden(n) - a)), "the offset of pair {n}");
            if n < 600 || n % step == 0 {
                let has =
                    |a: usize| game(&text("r_wythoff", a, a + n)).rules_out(value, convention).is_none();
                assert!(has(a) && (n < 30 || !has(a - 1) && !has(a + 1)), "pair {n} of value {level}");
                for (x, y) in [(a + 9, a + n + 9), (a, 9 * n), (9 * n, a + n)] {
                    let from = game(&text("r_wythoff", x, y));
                    let found =
                        gather(|to| from.moves_to(Goal { value, convention, all: true }, to).is_some());
                    assert!(found.contains(&text("r_wythoff", a, a + n)), "from ({x},{y})");
                }
            }
        }
    }
}

#[test]
fn the_recursion_gives_the_greedy_pairs() {
    check_greedy_pairs(50_000, 97);
}

#[test]
#[ignore = "slow tier"]
fn the_recursion_gives_every_greedy_pair() {
    check_greedy_pairs(50_000, 1);
}

#[test]
fn each_diagonal_of_f_wythoff_has_every_small_value() {
    let (mut solver, query) = (Solver::new(Budget::new()), Query::new().moves(Moves::None));
    for d in 0..=20 {
        let mut value =
            |a| solver.solve(&text("f_wythoff", a, a + d).parse().unwrap(), &query).unwrap().value;
        let values: BTreeSet<_> = (0..150).filter_map(|a| value(a)?.to_u64()).collect();
        assert!((0..=20).all(|value| values.contains(&value)), "diagonal {d}");
    }
}

#[test]
fn row_periods_give_the_values_and_the_moves_of_the_table() {
    let engine = Engine::new(Limits::with_memory(1 << 28), Tuning::default());
    for (name, convention) in
        GAMES.into_iter().flat_map(|name| CONVENTIONS.map(|convention| (name, convention)))
    {
        let table = table(name, 6, 420, convention);
        for (a, b) in (1..6).flat_map(|a| (37..420).step_by(19).map(move |b| (a, b))) {
            let pair = if b % 2 == 0 { (a, b) } else { (b, a) };
            let game = game(&text(name, pair.0, pair.1));
            let mut way = game.algorithms(convention).remove(0);
            engine.with_context(|context| {
                assert_eq!(way.value(context).unwrap().unwrap().0, table[a][b], "{name} {pair:?}");
                for level in (0..12).chain(b as u64 - 14..b as u64 + 8) {
                    let goal = Goal { value: &Value::new(level), convention, all: true };
                    let found = gather(|to| way.moves_to(goal, context, to).unwrap().is_some());
                    assert_eq!(found, options_of(name, pair, level, &table), "{name} {pair:?} to {level}");
                }
            });
        }
    }
}

#[test]
fn long_rows_agree_with_the_sweep_in_both_widths_of_window() {
    let engine = Engine::new(Limits::with_memory(1 << 28), Tuning::default());
    for (name, a, b) in [("wythoff", 36, 15_011), ("wythoff", 50, 33_021), ("f_wythoff", 18, 40_009)] {
        let swept = ask(&text(name, a, b), &Query::new());
        assert_eq!(swept.how.kind, HowKind::Table);
        let (value, game) = (swept.value.unwrap(), game(&text(name, a, b)));
        let mut way = game.algorithms(Convention::Normal).remove(0);
        assert_eq!(engine.with_context(|context| way.value(context)).unwrap().unwrap().0, value);
    }
}

#[test]
fn moves_at_huge_sizes_lead_to_p_positions() {
    for (position, how) in [
        ("wythoff(49641841715442,4)", HowKind::Period),
        ("f_wythoff(5,10**30)", HowKind::Period),
        ("star_nim([10**30],[4])", HowKind::Period),
        ("r_wythoff(27727190963410,17136346427945)", HowKind::Theorem),
        ("star_nim([25480889861946],[25480889861948])", HowKind::Period),
        ("star_nim([10**30],[10**20]) + nim(19)", HowKind::Sum),
        ("f_wythoff(10**40,10**40+7)", HowKind::Theorem),
        ("r_wythoff(7,10**30) + nim(10**29)", HowKind::Sum),
        ("r_wythoff(10**40,10**41) + nim(3)", HowKind::Sum),
        ("r_wythoff(3**2000,3**2000+5**900) + nim(2)", HowKind::Sum),
        ("f_wythoff(10**40,10**41) + nim(2)", HowKind::Sum),
    ] {
        for query in CONVENTIONS.map(|convention| Query::new().convention(convention)) {
            let answer = ask(position, &query);
            assert_eq!((answer.outcome, answer.how.kind), (Outcome::N, how), "{position}");
            assert_eq!(ask(&answer.moves.unwrap()[0].to, &query).outcome, Outcome::P, "{position}");
        }
    }
}

#[test]
fn very_long_piles_of_r_wythoff_are_answered_within_a_budget() {
    let solve = |offset: u32| {
        let position =
            format!("r_wythoff(*[(n+isqrt(5*n*n))//2-{offset}+k*n for n in [3**10500] for k in [0,1]])");
        grundy::solve(&position.parse().unwrap(), &Query::new().moves(Moves::None)).ok()?.value?.to_u64()
    };
    assert_eq!(
        sorted((0..8).filter_map(solve).map(|value| value.to_string()).collect()),
        ["0", "1", "2", "3"]
    );
}

#[test]
fn a_row_that_is_too_long_gives_its_outcome_and_a_slow_one_stops() {
    for position in ["wythoff(200,10**18)", "r_wythoff(20,10**18)", "f_wythoff(40,10**18)"] {
        let answer = ask(position, &Query::new());
        assert_eq!((answer.value, answer.outcome), (None, Outcome::N), "{position}");
    }
    let mut solver = Solver::new(Budget::new().memory(1 << 30).timeout(Duration::from_millis(20)));
    let error = solver.solve(&"wythoff(140,10**18)".parse().unwrap(), &Query::new()).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Budget);
}

fn period(args: &[&str]) -> (i32, Json) {
    let output =
        Command::new(env!("CARGO_BIN_EXE_grundy")).args(["period", "--json"]).args(args).output().unwrap();
    (output.status.code().unwrap(), serde_json::from_slice(&output.stdout).unwrap())
}

/// The pre-period, the period, the saltus, and whether they are proved.
fn found(args: &[&str]) -> (u64, u64, u64, bool) {
    let (code, json) = period(args);
    assert_eq!(code, 0, "{args:?}: {json}");
    let number = |key: &str| json[key].as_u64().unwrap();
    (number("preperiod"), number("period"), number("saltus"), json["proved"] == true)
}

#[test]
fn rows_have_the_known_periods() {
    #[rustfmt::skip]
    let known: [&[(u64, u64)]; 4] = [
        &[(0, 1), (1, 3), (2, 3), (8, 6), (9, 12), (27, 24), (37, 12), (92, 24), (102, 24), (127, 24), (224, 24)],
        &[(0, 1), (3, 1), (3, 1), (7, 4), (14, 12), (15, 12), (13, 36), (32, 180), (33, 360), (40, 2520)],
        &[(0, 1), (1, 2), (4, 4), (5, 2), (11, 12), (13, 6), (25, 24), (26, 24), (63, 24), (75, 10), (123, 10)],
        &[(1, 1), (1, 1), (2, 3), (5, 9), (10, 36), (25, 144), (25, 720)],
    ];
    for (name, rows) in GAMES.into_iter().zip(known) {
        for (a, &(s, p)) in rows.iter().enumerate() {
            assert_eq!(found(&[&text(name, a, "b"), &format!("b={a}..999")]), (s, p, p, true), "{name} {a}");
        }
    }
    assert_eq!(found(&["wythoff(b=2,a=n)"]), (0, 3, 3, true));
    assert_eq!(found(&["kayles(n)"]), (71, 12, 0, true));
}

#[test]
fn observed_periods_agree_with_proved_ones() {
    for (name, a) in GAMES.into_iter().flat_map(|name| [0, 1, 4].map(|a| (name, a))) {
        for flags in [&[][..], &["--misere"]] {
            let (s, p, saltus, proved) = found(&[&[&*text(name, a, "b")], flags].concat());
            assert!(proved);
            assert_eq!(
                found(&[&[&*text(name, a, "b+0")], flags].concat()),
                (s, p, saltus, false),
                "{name} {a}"
            );
        }
    }
}

#[test]
fn only_a_literal_row_is_proved() {
    assert_eq!(found(&["wythoff(1,2*b)"]), (0, 3, 6, false));
    assert_eq!(found(&["wythoff(0,min(b,9))"]), (9, 1, 0, false));
    assert_eq!(found(&["wythoff(0,b if b > 9 else 0)"]), (10, 1, 1, false));
    assert_eq!(found(&["wythoff(1 if b > 5 else 0,b)", "b=0..99"]), (6, 3, 3, false));
    assert_eq!(found(&["wythoff(0,b) + nim(1)"]), (0, 2, 2, false));
    assert_eq!(found(&["nim(n%5)", "--where", "value == 2"]), (0, 5, 0, false));
}

#[test]
fn no_period_is_claimed_without_evidence() {
    for args in [&["nim(n*n)", "n=0..500"], &["wythoff(a,a+3)", "a=0..300"], &["nim(n%10)", "n=0..38"]] {
        let (code, json) = period(args);
        assert!(code == 1 && json["period"].is_null() && json["proved"] == false, "{args:?}");
    }
}

#[test]
fn the_positions_of_one_value_in_star_nim_have_the_known_periods() {
    let known = [(2, 1), (2, 2), (3, 2), (4, 4), (10, 4), (10, 6), (6, 24), (18, 8), (19, 72)];
    let misere = table("star_nim", 130, 145, Convention::Misere);
    for (g, (s, p)) in (0..).zip(known) {
        let args = ["star_nim([a],[b])", "--where", &format!("value == {g}"), "--misere"];
        assert_eq!(found(&args[..3]), (s, p, p, true), "value {g}");
        let (s, p, ..) = found(&args);
        let difference = |a: u64| {
            misere[a as usize]
                .iter()
                .enumerate()
                .skip(a.max(1) as usize)
                .find(|cell| *cell.1 == g)
                .map(|(b, _)| b as u64 - a)
        };
        let last_exception = (0..130 - p).rfind(|&a| difference(a) != difference(a + p));
        assert_eq!(last_exception.map_or(0, |a| a + 1), s, "value {g} in misère play");
    }
}

#[test]
fn bad_families_are_refused() {
    for args in [
        &["wythoff(3,4)"][..],
        &["wythoff(a,b)"],
        &["wytoff(3,b)"],
        &["wythoff(-1,b)"],
        &["wythoff(3,b)", "b=1,2,4"],
        &["wythoff(3,b)", "b=9..2"],
        &["wythoff(3,b)", "b=0..10**30"],
        &["wythoff(3,b)", "c=0..9"],
        &["nim(300-n)", "n=0..400"],
        &["wythoff(a,b)", "--where", "value == 1"],
        &["star_nim([a],[b])", "--where", "value == 1 or a"],
        &["star_nim([a],[2*b])", "--where", "value == 1"],
        &["star_nim([a],[b],[1])", "--where", "value == 1"],
    ] {
        let (code, json) = period(args);
        assert!(code == 2 && json["error"]["kind"] == "input", "{args:?}: {json}");
    }
    assert_eq!(period(&["nim(n*n)", "n=0..10**12", "--timeout", "0.05s"]).0, 3);
}
