//! Positions past the reach of the oracle: the edge of every packing, huge numbers, and the end of a budget.

use std::time::Duration;

use grundy::{Budget, Convention, ErrorKind, Interrupt, Method, Moves, Outcome, Position, Query, Solver};

use crate::common::ask;

fn value(text: &str, query: &Query) -> u64 {
    ask(text, query).value.unwrap().to_u64().unwrap()
}

fn search() -> Query {
    Query::new().method(Method::Search)
}

fn misere() -> Query {
    Query::new().convention(Convention::Misere)
}

#[test]
fn lines_at_every_width_of_key_match_their_period() {
    for n in [63, 64, 65, 127, 128, 129, 256, 257] {
        for text in [
            format!("cram(1,{n})"),
            format!("cram({n},1)"),
            format!("node_kayles(path({n}))"),
            format!("node_kayles(cycle({n}))"),
        ] {
            assert_eq!(value(&text, &search()), value(&text, &Query::new()), "{text}");
        }
    }
}

fn drawn(rows: usize, columns: usize, empty: impl Fn(usize, usize) -> bool) -> String {
    let row = |r| (0..columns).map(|c| if empty(r, c) { '.' } else { '#' }).collect::<String>();
    format!("cram(\"{}\")", (0..rows).map(row).collect::<Vec<_>>().join("/"))
}

const FRAMES: [(usize, usize); 14] = [
    (2, 32),
    (8, 8),
    (3, 21),
    (3, 17),
    (5, 13),
    (3, 22),
    (2, 64),
    (8, 16),
    (11, 11),
    (42, 3),
    (3, 43),
    (12, 12),
    (16, 16),
    (17, 16),
];

#[test]
fn a_corridor_round_a_frame_is_a_strip() {
    for (rows, columns) in FRAMES {
        let text = drawn(rows, columns, |r, c| r == rows - 1 || c == columns - 1);
        assert_eq!(
            value(&text, &search()),
            value(&format!("cram(1,{})", rows + columns - 1), &Query::new()),
            "{text}"
        );
    }
}

#[test]
fn cells_at_the_corners_of_a_frame_do_not_touch_across_its_edges() {
    let mut rng = fastrand::Rng::with_seed(1);
    for (rows, columns) in FRAMES.into_iter().chain([(32, 32), (33, 32), (64, 64)]) {
        let cells: Vec<bool> = (0..rows * columns).map(|_| rng.u8(0..6) > 0).collect();
        let text = drawn(rows, columns, |r, c| {
            (r < 2 || r >= rows - 2) && (c < 2 || c >= columns - 2) && cells[r * columns + c]
        });
        // A misère search keeps the whole frame.
        for query in [Query::new(), misere()] {
            assert_eq!(value(&text, &query), value(&text, &query.clone().method(Method::Plain)), "{text}");
        }
    }
}

#[test]
fn cram_is_node_kayles_on_its_dominoes() {
    // A comb, whose teeth keep it easy. Its frames have 64, 66, 128 and 130 cells.
    for columns in [32, 33, 64, 65] {
        let empty = |r: usize, c: usize| r == 0 || c % 7 < 2;
        let across = (0..2).flat_map(|r| (1..columns).map(move |c| [(r, c - 1), (r, c)]));
        let dominoes: Vec<_> = across
            .chain((0..columns).map(|c| [(0, c), (1, c)]))
            .filter(|d| d.iter().all(|&(r, c)| empty(r, c)))
            .collect();
        let pairs = (0..dominoes.len()).flat_map(|i| (0..i).map(move |j| (i, j)));
        let edges: Vec<_> =
            pairs.filter(|&(i, j)| dominoes[i].iter().any(|cell| dominoes[j].contains(cell))).collect();
        let graph = format!("node_kayles(graph({},{edges:?}))", dominoes.len());
        assert_eq!(
            value(&drawn(2, columns, empty), &Query::new()),
            value(&graph, &Query::new()),
            "{columns} columns"
        );
    }
}

#[test]
fn values_pass_the_edge_of_every_cell() {
    let plain = Query::new().method(Method::Plain);
    for text in [
        "chomp([254,2])",
        "chomp([255,2])",
        "chomp([256,2])",
        "chomp([2,2]+[1]*256)",
        "wythoff(63,65)",
        "wythoff(3,520)",
    ] {
        assert_eq!(value(text, &Query::new()), value(text, &plain), "{text}");
    }
    for text in ["nim(25)", "nim(26)", "nim(27,33)", "nim(300,5)", "wythoff(20,33)", "chomp(3,17)"] {
        assert_eq!(value(text, &search()), value(text, &Query::new()), "{text}");
    }
    // The second question of a solver builds a table, with narrow cells if the values allow.
    let mut solver = Solver::new(Budget::new());
    for large in [5, 65_533, 65_534, 65_535, 65_536, 70_000] {
        let position = format!("wythoff(1,{large})").parse().unwrap();
        let expected = if large % 3 == 2 { large - 2 } else { large + 1 };
        assert_eq!(solver.solve(&position, &Query::new()).unwrap().value.unwrap(), expected);
    }
}

#[test]
fn winning_moves_at_huge_sizes_lead_to_p_positions() {
    let normal = [
        "nim(10**30,3**50,7)",
        "bit_tennis(10**30,2**99)",
        "wythoff(10**18,10**18+5)",
        "wythoff(10**40,3)",
        "kayles(10**18)",
        "cram(10**18+1,1)",
        "cram(100,201)",
        "chomp(2,10**20)",
        "chomp(500,500)",
        "chomp([10**20,1,1])",
        "node_kayles(path(10**18),chosen=[10**9])",
        "node_kayles(cycle(10**18+1),chosen=[0,10**18-2])",
        "node_kayles(grid(10**9+1,10**9+3))",
        "node_kayles(grid(1,10**18))",
        "(10**30+1)*kayles(10**9) + nim(10**19) + 2*cram(9,9)",
    ];
    let in_misere = [
        "nim(10**30,1,1)",
        "wythoff(10**18,10**18+5) + nim(1)+ nim(1)",
        "bit_tennis(10**30+1) + 10**20*nim(1)",
    ];
    for (text, query) in
        normal.map(|text| (text, Query::new())).into_iter().chain(in_misere.map(|text| (text, misere())))
    {
        let answer = ask(text, &query);
        assert_eq!(answer.outcome, Outcome::N, "{text}");
        assert_eq!(ask(&answer.moves.unwrap()[0].to, &query).outcome, Outcome::P, "{text}");
    }
}

#[test]
fn wythoff_moves_by_theorem_are_those_of_a_sieve() {
    let mut solver = Solver::new(Budget::new());
    let mut zero = std::collections::HashSet::new();
    for (a, b) in (0..150).flat_map(|a| (0..150).map(move |b| (a, b))) {
        let options = (0..a)
            .map(|x| (x, b))
            .chain((0..b).map(|y| (a, y)))
            .chain((1..=a.min(b)).map(|k| (a - k, b - k)));
        let mut expected: Vec<String> = options
            .filter(|option| zero.contains(option))
            .map(|(a, b)| format!("wythoff({a},{b})"))
            .collect();
        zero.extend(expected.is_empty().then_some((a, b)));
        let answer = solver.solve(
            &format!("wythoff({a},{b})").parse().unwrap(),
            &Query::new().outcome_only(true).moves(Moves::All),
        );
        let mut found: Vec<String> =
            answer.unwrap().moves.unwrap().into_iter().map(|found| found.to).collect();
        found.sort();
        expected.sort();
        assert_eq!(found, expected, "({a},{b})");
    }
}

#[test]
fn an_outcome_is_given_at_once_when_the_value_is_out_of_reach() {
    for text in [
        "wythoff(10**18,10**18+5)",
        "chomp(10**9,10**9+1)",
        "chomp(40,50)",
        "cram(10**9,10**9+1)",
        "cram(20,21) + nim(2,2)",
    ] {
        let answer = ask(text, &Query::new());
        assert_eq!((answer.value, answer.outcome), (None, Outcome::N), "{text}");
        assert!(answer.note.unwrap().contains("out of reach"), "{text}");
    }
}

#[test]
fn a_huge_heap_beside_a_hard_game_decides_the_outcome() {
    assert_eq!(
        ask("nim(10**18) + cram(9,9)", &Query::new().outcome_only(true).moves(Moves::None)).outcome,
        Outcome::N
    );
}

#[test]
fn depth_is_not_limited_by_the_call_stack() {
    for method in [Method::Search, Method::Plain] {
        assert_eq!(value("bit_tennis(100000)", &Query::new().method(method)), 100_000 % 3);
    }
}

const HARD: [(&str, Method); 11] = [
    ("cram(9,9)", Method::Auto),
    ("cram(13,13)", Method::Auto),
    ("node_kayles(grid(12,13))", Method::Auto),
    ("sprouts(60)", Method::Auto),
    ("bit_tennis(10**9)", Method::Search),
    ("cram(9,9)", Method::Plain),
    ("chomp([16]*15+[3])", Method::Auto),
    ("wythoff(20000,30001) + nim(1)", Method::Auto),
    ("nim(10**9)", Method::Search),
    ("kayles(10**9)", Method::Plain),
    // A search cannot forget its path.
    ("subtraction(10**9,S=[1,2])", Method::Search),
];

#[test]
fn every_route_stops_for_the_clock_and_for_an_interrupt() {
    for (text, method) in HARD {
        for convention in [Convention::Normal, Convention::Misere] {
            let (position, query) =
                (Position::parse(text).unwrap(), Query::new().method(method).convention(convention));
            let budget = Budget::new().memory(4 << 30).threads(3);
            let error = Solver::new(budget.clone().timeout(Duration::from_millis(30)))
                .solve(&position, &query)
                .unwrap_err();
            assert!(error.kind() == ErrorKind::Budget && error.message().contains("time"), "{text}: {error}");
            let interrupt = Interrupt::new();
            let mut solver = Solver::new(budget.interrupt(interrupt.clone()));
            std::thread::spawn(move || {
                std::thread::sleep(Duration::from_millis(20));
                interrupt.trigger();
            });
            assert_eq!(solver.solve(&position, &query).unwrap_err().kind(), ErrorKind::Interrupted, "{text}");
        }
    }
}

#[test]
fn every_route_that_cannot_forget_stops_at_the_memory_budget() {
    // The first five are searches that forget, and go on.
    for (text, method) in &HARD[..5] {
        let mut solver =
            Solver::new(Budget::new().threads(2).memory(2 << 20).timeout(Duration::from_secs(1)));
        let error = solver.solve(&text.parse().unwrap(), &Query::new().method(*method)).unwrap_err();
        assert!(error.message().contains("time"), "{text}: {error}");
    }
    for (text, method) in &HARD[5..] {
        let mut solver = Solver::new(Budget::new().memory(1 << 20));
        let error = solver.solve(&text.parse().unwrap(), &Query::new().method(*method)).unwrap_err();
        assert!(error.kind() == ErrorKind::Budget && error.message().contains("memory"), "{text}: {error}");
        assert_eq!(
            solver.solve(&"cram(4,7)".parse().unwrap(), &Query::new()).unwrap().value.unwrap(),
            3,
            "memory is given back"
        );
    }
}

#[test]
fn a_stopped_search_keeps_what_it_knew() {
    let mut solver = Solver::new(Budget::new().timeout(Duration::from_millis(500)));
    let error = solver.solve(&"cram(8,9)".parse().unwrap(), &Query::new()).unwrap_err();
    let known = error.partial_answer().unwrap();
    assert_eq!((&known.value, known.outcome, known.how.id), (&None, Outcome::N, Some("cram/even")));
    assert_eq!(known.moves.as_ref().unwrap()[0].text, "fill rows 4 and 5, column 5");
    let error = solver.solve(&"cram(9,9) + kayles(5)".parse().unwrap(), &Query::new()).unwrap_err();
    assert!(error.partial_answer().is_none());
    assert_eq!(
        error
            .parts()
            .iter()
            .map(|part| part.value.as_ref().and_then(|value| value.to_u64()))
            .collect::<Vec<_>>(),
        [None, Some(4)]
    );
}
