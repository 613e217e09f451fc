//! What the contest problems share: known answers, the limits, the reader and the manual.

mod bit_tennis;
mod operator_game;
mod steven_todd;

use grundy_core::ErrorKind;
use grundy_games::contest::{PROBLEMS, Problem, Verdict};

fn problem(name: &str) -> &'static Problem {
    PROBLEMS.iter().find(|problem| problem.name == name).unwrap()
}

fn solve(name: &str, input: &str) -> Verdict {
    problem(name).solve(input).unwrap()
}

fn refusal(name: &str, input: &str) -> String {
    let error = problem(name).solve(input).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Input);
    error.to_string()
}

#[test]
fn known_answers() {
    let rows: Vec<_> = include_str!("../data/contest.tsv").lines().skip(1).collect();
    for row in &rows {
        let [name, input, winner] = row.split('\t').collect::<Vec<_>>()[..] else { panic!("bad row {row}") };
        assert_eq!(solve(name, &input.replace('/', "\n")).winner, winner, "{row}");
    }
    assert!(PROBLEMS.iter().all(|problem| rows.iter().any(|row| row.starts_with(problem.name))));
}

#[test]
fn the_manual_shows_each_example_with_its_output() {
    let manual = include_str!("../../../../docs/reference/contest.md").replace("\r\n", "\n");
    for problem in PROBLEMS {
        let Verdict { winner, explanation } = problem.solve(problem.example).unwrap();
        let (name, input, lines) = (problem.name, problem.example.escape_debug(), explanation.join("\n"));
        let example = format!("$ printf '{input}' | grundy contest {name} --explain\n{winner}\n{lines}\n```");
        assert!(manual.contains(&example), "{example}");
        assert!(manual.contains(problem.theorem) && problem.format.contains(winner), "{name}");
    }
}

#[test]
fn bit_tennis_at_the_limits() {
    let piles = "1000000000 ".repeat(99_997);
    let verdict = solve("bit-tennis-2", &format!("100000 1000000000\n{piles} 3 5 999999999"));
    assert_eq!(verdict.winner, "Giovana");
    assert_eq!(
        verdict.explanation[1],
        "Giovana leaves Julia the nimber 0: double pile 1 (size 1000000000) once, \
         then double pile 99998 (size 3) 999999999 times."
    );
    assert_eq!(solve("bit-tennis-2", &format!("100000 999999999\n{piles} 1 1 1")).winner, "Julia");
}

#[test]
fn steven_and_todd_at_the_limits() {
    let (odd, even) = ("999999999 ".repeat(500_000), "1000000000 ".repeat(499_999));
    assert_eq!(solve("steven-todd", &format!("1000000\n{odd}{even}2")).winner, "Steven");
    let verdict = solve("steven-todd", &format!("1000000\n{odd}{even}1"));
    assert_eq!(verdict.winner, "Todd");
    assert_eq!(verdict.explanation[3], "  otherwise, take a_500001 = 1000000000 and make x + 1000000000");
}

#[test]
fn the_operator_game_at_the_limits() {
    let even = "1000000000 ".repeat(999_997);
    let verdict = solve("operator-game", &format!("1000000\n{even}2 2 999999999"));
    assert_eq!(verdict.winner, "Steven");
    assert_eq!(verdict.explanation[1], "Steven's first move: write * between a_999999 and a_1000000.");
    let verdict = solve("operator-game", &format!("999999\n1 {even}1"));
    assert_eq!((verdict.winner, verdict.explanation.len()), ("Todd", 8));
}

#[test]
fn any_whitespace_separates_numbers() {
    let plain = solve("bit-tennis-2", "2 1\n1 2\n");
    for input in ["2 1 1 2", "\u{feff}2 1\r\n1 2\r\n", "\n\n 2\t1\n\n1\n2 \n\n", "2\u{a0}1\x0c1\x0b02"] {
        assert_eq!(solve("bit-tennis-2", input), plain, "{input:?}");
    }
}

#[test]
fn bad_piles_are_refused() {
    let (n, any) = ("must be an integer from 1 to 100000", "must be an integer from 0 to 1000000000");
    for (input, message) in [
        ("", format!("line 1: N {n}, but the input ends before it")),
        ("0 0", format!("line 1: N {n}, not `0`")),
        ("100001 0", format!("line 1: N {n}, not `100001`")),
        ("4294967297 0 1", format!("line 1: N {n}, not `4294967297`")),
        ("1\n", format!("line 1: X {any}, but the input ends before it")),
        ("1 -1\n1", format!("line 1: X {any}, not `-1`")),
        ("1 1000000001\n1", format!("line 1: X {any}, not `1000000001`")),
        ("3 0\n1 2\n\n", format!("line 2: a_3 {any}, but the input ends before it")),
        ("3 0\r\n\r\n1 2\r\n1000000001", format!("line 4: a_3 {any}, not `1000000001`")),
        ("2 0\n1 2\n3", "line 3: the input must end after a_2, as N = 2, but `3` follows".into()),
    ] {
        assert_eq!(refusal("bit-tennis-2", input), message);
    }
}

#[test]
fn bad_lists_are_refused() {
    let (n, a) = ("must be an integer from 1 to 1000000", "must be an integer from 1 to 1000000000");
    for (input, message) in [
        ("0", format!("line 1: N {n}, not `0`")),
        ("1000001", format!("line 1: N {n}, not `1000001`")),
        ("1000000\n1", format!("line 2: a_2 {a}, but the input ends before it")),
        ("1\n0", format!("line 2: a_1 {a}, not `0`")),
        ("1\n1000000001", format!("line 2: a_1 {a}, not `1000000001`")),
        ("2\n1 2.0", format!("line 2: a_2 {a}, not `2.0`")),
        ("1\n\x1b[2J\0", format!("line 2: a_1 {a}, not `\\u{{1b}}[2J\\0`")),
        ("1\n\u{feff}1", format!("line 2: a_1 {a}, not `\\u{{feff}}1`")),
        (&format!("1\n{}", "9".repeat(10_000)), format!("line 2: a_1 {a}, not `{}...`", "9".repeat(24))),
        (&format!("1\n{}", "€".repeat(25)), format!("line 2: a_1 {a}, not `{}...`", "€".repeat(24))),
        ("1\n1 end", "line 2: the input must end after a_1, as N = 1, but `end` follows".into()),
    ] {
        assert_eq!(refusal("steven-todd", input), message);
        assert_eq!(refusal("operator-game", input), message);
    }
}

#[test]
fn random_text_gets_a_verdict_or_a_printable_error() {
    let pieces =
        ["0", "1", "2", "3", "1 ", "2 ", "3 ", " ", "\n", "\r", "-", "é", "\0", "\u{feff}", "99999999999"];
    let mut rng = fastrand::Rng::with_seed(1);
    for _ in 0..20_000 {
        let input: String = (0..rng.usize(..8)).map(|_| pieces[rng.usize(..pieces.len())]).collect();
        for problem in PROBLEMS {
            match problem.solve(&input) {
                Ok(verdict) => assert!(problem.format.contains(verdict.winner), "{input:?}"),
                Err(error) => {
                    let message = error.message();
                    assert!(message.starts_with("line ") && !message.contains(char::is_control), "{input:?}");
                }
            }
        }
    }
}
