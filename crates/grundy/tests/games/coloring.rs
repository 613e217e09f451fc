//! The colouring games, past the reach of the conformance suite.

use std::collections::{BTreeSet, HashMap};

use fastrand::Rng;
use grundy::{Answer, Budget, Convention, ErrorKind, Method, Moves, Outcome, Position, Query, Solver};

use crate::common::CONVENTIONS;

struct Asker(Solver, Convention);

impl Asker {
    fn new(convention: Convention) -> Self {
        Self(Solver::new(Budget::new().threads(1).memory(1 << 30)), convention)
    }

    fn ask(&mut self, text: &str, query: Query) -> Answer {
        let position = text.parse().unwrap_or_else(|error| panic!("{text:.200}: {error}"));
        let answer = self.0.solve(&position, &query.convention(self.1));
        answer.unwrap_or_else(|error| panic!("{text:.200} in {} play: {error}", self.1))
    }

    fn value(&mut self, text: &str) -> u64 {
        self.ask(text, Query::new().moves(Moves::None)).value.unwrap().to_u64().unwrap()
    }

    /// The value, and what each winning move leaves.
    fn all(&mut self, text: &str, method: Method) -> (Option<u64>, Vec<String>) {
        let answer = self.ask(text, Query::new().method(method).moves(Moves::All));
        let mut moves: Vec<_> = answer.moves.unwrap().into_iter().map(|found| found.to).collect();
        moves.sort();
        (answer.value.and_then(|value| value.to_u64()), moves)
    }

    fn check_against(&mut self, method: Method, text: &str) {
        assert_eq!(self.all(text, Method::Auto), self.all(text, method), "{text} in {} play", self.1);
    }

    /// The position has a winning move, and it leads to a P-position.
    fn check_win(&mut self, text: &str) {
        let query = || Query::new().outcome_only(true);
        let moves = self.ask(text, query().moves(Moves::One)).moves.unwrap();
        assert_eq!(moves.len(), 1, "{text:.200}");
        assert_eq!(self.ask(&moves[0].to, query()).outcome, Outcome::P, "{text:.200}");
    }
}

/// A call that ends in a few colours drawn at random, and is legal.
fn mid_game(head: &str, n: usize, most: usize, rng: &mut Rng) -> String {
    loop {
        let mut vertices: Vec<usize> = (0..n).collect();
        rng.shuffle(&mut vertices);
        let count = rng.usize(..=most.min(n));
        let colors: Vec<_> = vertices[..count].iter().map(|v| format!("{v}:{}", rng.u8(1..=2))).collect();
        let text = format!("{head},colors={{{}}})", colors.join(","));
        if text.parse::<Position>().is_ok() {
            return text;
        }
    }
}

fn random_edges(n: usize, chance: f64, rng: &mut Rng) -> Vec<(usize, usize)> {
    let pairs: Vec<_> = (0..n).flat_map(|v| (0..v).map(move |u| (u, v))).collect();
    let mut draw = |(u, v)| (rng.f64() < chance).then(|| if rng.bool() { (u, v) } else { (v, u) });
    pairs.into_iter().filter_map(&mut draw).collect()
}

#[test]
fn lines_and_pendant_paths_agree_with_a_search_in_mid_game() {
    let mut rng = Rng::with_seed(1);
    for convention in CONVENTIONS {
        let mut asker = Asker::new(convention);
        for _ in 0..60 {
            let n = rng.usize(4..=if convention == Convention::Normal { 24 } else { 12 });
            let heads = [
                format!("proper_coloring(path({n})"),
                format!("proper_coloring(cycle({n})"),
                format!("proper_coloring(pendant_path({n},{})", rng.usize(1..=n - 3)),
                format!("proper_coloring(union(path({}),cycle(3))", n - 3),
                format!("blue_red_coloring(directed_path({n})"),
                format!("blue_red_coloring(directed_cycle({n})"),
            ];
            heads
                .iter()
                .for_each(|head| asker.check_against(Method::Search, &mid_game(head, n, 3, &mut rng)));
        }
    }
}

#[test]
fn weak_lines_agree_with_the_bare_rules() {
    let mut rng = Rng::with_seed(2);
    for mut asker in CONVENTIONS.map(Asker::new) {
        for (n, line) in (3..=9).flat_map(|n| [(n, "path"), (n, "cycle")]) {
            (0..4).for_each(|_| {
                asker.check_against(
                    Method::Plain,
                    &mid_game(&format!("weak_coloring({line}({n})"), n, 4, &mut rng),
                )
            });
        }
        for kept in 0..64 {
            let colors: Vec<_> =
                (0..6).filter(|i| kept >> i & 1 == 1).map(|i| format!("{}:{}", 2 * i, 1 + i % 2)).collect();
            if colors.len() >= 3 {
                asker.check_against(
                    Method::Plain,
                    &format!("weak_coloring(path(11),colors={{{}}})", colors.join(",")),
                );
            }
        }
    }
}

#[test]
fn mirrors_of_families_agree_with_a_search() {
    let (mut asker, mut rng) = (Asker::new(Convention::Normal), Rng::with_seed(3));
    let graphs = [
        ("grid(3,3)", 9),
        ("grid(2,4)", 8),
        ("grid(2,3)", 6),
        ("hypercube(3)", 8),
        ("petersen(4,1)", 8),
        ("wheel(6)", 7),
        ("star(6)", 7),
        ("cycle(8)", 8),
        ("complete_bipartite(2,4)", 6),
        ("complete_bipartite(3,3)", 6),
        ("queen_graph(2)", 4),
    ];
    for (graph, n) in graphs {
        for (k, d) in [(2, 1), (3, 1), (2, 2), (3, 2), (3, 3)] {
            for most in [0, 1, 2] {
                asker.check_against(
                    Method::Search,
                    &mid_game(&format!("distance_coloring({graph},{k},{d}"), n, most, &mut rng),
                );
            }
        }
        asker.check_against(Method::Search, &mid_game(&format!("weak_coloring({graph}"), n, 2, &mut rng));
    }
}

#[test]
fn the_scan_agrees_with_the_bare_rules_all_through_a_game() {
    let mut rng = Rng::with_seed(4);
    for mut asker in CONVENTIONS.map(Asker::new) {
        for _ in 0..200 {
            let n = rng.usize(2..=16);
            let edges = random_edges(n, 1.8 / n as f64, &mut rng);
            let mut colors = Vec::new();
            for vertex in 0..n {
                let text =
                    format!("sequential_coloring(graph({n},{edges:?}),colors={{{}}})", colors.join(","));
                if text.parse::<Position>().is_err() {
                    break;
                }
                asker.check_against(Method::Plain, &text);
                colors.push(format!("{vertex}:{}", rng.u8(1..=2)));
            }
        }
    }
}

/// The blank vertices of an arm, and the colour beyond them if it is closed.
type Arm = (u64, Option<u64>);

/// The values of a path with a leaf while the fork is blank, from the moves that the proof of its table lists.
#[derive(Default)]
struct Forks(HashMap<(Arm, Arm, Option<u64>), u64>);

impl Forks {
    fn value(&mut self, x: Arm, y: Arm, leaf: Option<u64>) -> u64 {
        if let Some(&value) = self.0.get(&(x, y, leaf)) {
            return value;
        }
        let mut options = BTreeSet::new();
        for colour in [0, 1] {
            let run = |(length, end): Arm| match end {
                Some(end) if end == colour => (length > 0).then_some(1),
                Some(_) => Some(0),
                None => Some(length),
            };
            if let [Some(a), Some(b), Some(c)] = [x, y, (leaf.is_none().into(), leaf)].map(run) {
                options.insert(a ^ b ^ c);
            }
            options.extend(leaf.is_none().then(|| self.value(x, y, Some(colour))));
            for (arm, other) in [(x, y), (y, x)] {
                for kept in 0..arm.0 {
                    let heap = run((arm.0 - 1 - kept, arm.1));
                    options.extend(heap.map(|heap| heap ^ self.value((kept, Some(colour)), other, leaf)));
                }
            }
        }
        let value = (0..).find(|value| !options.contains(value)).unwrap();
        self.0.insert((x, y, leaf), value);
        value
    }
}

/// The proof needs step 1 for k < 6, the exceptions of step 4, and the table for a < 18 and e <= 5.
#[test]
fn the_table_of_pendant_paths_and_the_steps_of_its_proof_hold() {
    let (mut forks, mut asker) = (Forks::default(), Asker::new(Convention::Normal));
    let closed = || (0..32).flat_map(|k| [(k, 0), (k, 1)]);
    let is_ordinary = |(k, c): (u64, u64)| k + c != 1;
    for (k, c) in closed() {
        let arm = (k, Some(c));
        assert_eq!(forks.value((1, Some(0)), arm, Some(0)), if (k + 2 * c) % 4 == 3 { k - 1 } else { k + 1 });
        for (l, d) in closed() {
            if is_ordinary((k, c)) && is_ordinary((l, d)) {
                assert_eq!(forks.value(arm, (l, Some(d)), Some(0)), 1 ^ c ^ d);
            }
            assert_eq!(forks.value(arm, (l, Some(d)), None), (c ^ d) + if k + l == c ^ d { 2 } else { 0 });
        }
        for a in 1..32 {
            let raised = k == c || c == 0 && a >= 2 && k + 1 == (a - 1) ^ (a - 2);
            let w = if is_ordinary((k, c)) { ((a - 1) ^ c) + 2 * u64::from(raised) } else { (a + c + 1) % 2 };
            assert_eq!(forks.value((a, None), arm, Some(0)), w);
            let b = match (k, a % 2) {
                (0, 0) => a - 1,
                (0, 1) | (1, 0) => a + 2,
                (1, 1) => a + 1,
                _ => a + k + 1,
            };
            assert_eq!(forks.value((a, None), arm, None), b);
        }
    }
    for (a, b) in (1..32).flat_map(|a| (1..32).map(move |b| (a, b))) {
        let text = format!("proper_coloring(pendant_path({},{a}))", a + b + 2);
        let answer = asker.ask(&text, Query::new().moves(Moves::None));
        let value = forks.value((a, None), (b, None), None);
        let found = (answer.value.unwrap().to_u64(), answer.how.id);
        assert_eq!(found, (Some(value), Some("col/pendant-table")), "{text}");
        if (10..18).contains(&a) && b >= a {
            let (a, b) = (u128::from(a) + 10u128.pow(30), u128::from(b) + 10u128.pow(30));
            assert_eq!(asker.value(&format!("proper_coloring(pendant_path({},{a}))", a + b + 2)), value);
        }
    }
}

#[test]
fn the_recursion_finds_the_wins_that_the_table_of_pendant_paths_promises() {
    let mut asker = Asker::new(Convention::Normal);
    for (s, e) in [48, 49].into_iter().flat_map(|s| (0..7).map(move |e| (s, e))) {
        let text = format!("proper_coloring(pendant_path({},{s}))", 2 * s + e + 2);
        if asker.value(&text) != 0 {
            asker.check_win(&text);
        }
    }
}

fn check_blue_red_zeros(longest: u64) {
    let zeros = [
        3, 6, 11, 15, 16, 22, 27, 32, 38, 43, 49, 55, 59, 65, 66, 81, 85, 92, 97, 101, 141, 145, 151, 178,
        523, 1251, 1376, 1456, 1526, 1538, 3625, 3678, 3933, 8084,
    ];
    let mut asker = Asker::new(Convention::Normal);
    for m in (1..=longest).rev() {
        assert_eq!(
            asker.value(&format!("blue_red_coloring(directed_path({m}))")) == 0,
            zeros.contains(&m),
            "{m}"
        );
        assert_eq!(asker.value(&format!("blue_red_coloring(directed_cycle({}))", m + 2)), 0);
        let closed = format!("blue_red_coloring(directed_path({}),colors={{0:1,{}:2}})", m + 2, m + 1);
        assert_eq!(asker.value(&closed) == 0, m == 1 || zeros.contains(&(m - 1)), "{closed}");
    }
    for (m, value) in [(10_000, 68), (30_000, 512)].into_iter().filter(|&(m, _)| m <= longest) {
        assert_eq!(asker.value(&format!("blue_red_coloring(directed_path({m}))")), value);
    }
}

#[test]
fn short_directed_paths_have_the_published_zeros() {
    check_blue_red_zeros(1600);
}

#[test]
#[ignore = "slow tier"]
fn long_directed_paths_have_the_published_zeros() {
    check_blue_red_zeros(30_000);
}

#[test]
fn the_observed_values_hold() {
    let mut asker = Asker::new(Convention::Normal);
    for (i, value) in [1, 0, 1, 2, 0, 0, 2, 0, 0, 0, 1, 1, 0, 2].into_iter().enumerate() {
        assert_eq!(asker.value(&format!("distance_coloring(path({}))", 2 * i + 1)), value);
    }
    (3..=19).for_each(|n| assert_eq!(asker.value(&format!("distance_coloring(cycle({n}))")), 0));
    (0..=8).for_each(|n| assert_eq!(asker.value(&format!("oriented_coloring(directed_path({n}))")), n % 2));
    (3..=8).for_each(|n| {
        assert_eq!(asker.value(&format!("oriented_coloring(directed_cycle({n}))")), u64::from(n == 3))
    });
}

#[test]
fn the_gadgets_have_both_values_of_node_kayles() {
    let mut rng = Rng::with_seed(5);
    for mut asker in CONVENTIONS.map(Asker::new) {
        for _ in 0..40 {
            let (n, k) = (rng.usize(..=8), rng.usize(1..=4));
            let edges = random_edges(n, 0.35, &mut rng);
            let colors: Vec<_> = (2..=k).map(|colour| format!("{}:{colour}", n + colour - 2)).collect();
            let kayles = asker.value(&format!("node_kayles(graph({n},{edges:?}))"));
            for text in [
                format!(
                    "proper_coloring(coloring_gadget(graph({n},{edges:?}),{k}),{k},{{{}}})",
                    colors.join(",")
                ),
                format!("blue_red_coloring(blue_red_gadget(digraph({n},{edges:?})),{{{n}:1}})"),
                format!("oriented_coloring(digraph({n},{edges:?}),1)"),
            ] {
                assert_eq!(asker.all(&text, Method::Plain).0, Some(kayles), "{text}");
                asker.check_against(Method::Plain, &text);
            }
        }
    }
}

#[test]
fn huge_positions_are_won_by_their_structure() {
    let both = [
        "proper_coloring(path(10**30+1))",
        "proper_coloring(cycle(10**30),colors={5:1,10**20:2,10**21:2})+proper_coloring(path(10**9),colors={0:2})",
        "proper_coloring(pendant_path(10**30,10**9),colors={10**9:1})",
        "proper_coloring(union(path(5001),cycle(7000)))",
    ];
    CONVENTIONS
        .map(Asker::new)
        .iter_mut()
        .for_each(|asker| both.iter().for_each(|text| asker.check_win(text)));
    let mut asker = Asker::new(Convention::Normal);
    for text in [
        "proper_coloring(grid(10**9+1,10**9+1))",
        "proper_coloring(grid(10**9,10**9+1),colors={12345:1})",
        "proper_coloring(cartesian(path(31),path(33)))",
        "proper_coloring(path(10**30+1),k=1)",
        "proper_coloring(wheel(10**12),k=10**40,colors={0:10**39,1:1})",
        "proper_coloring(wheel(10),k=10**40,colors={0:10**39,1:1})",
        "distance_coloring(cycle(10**20+1),k=7,d=3,colors={1:1,10**20:2})",
        "distance_coloring(path(10**20),colors={3:2})",
        "oriented_coloring(directed_cycle(3),k=10**30)",
        "weak_coloring(path(10**30+3))",
        "weak_coloring(hypercube(90),colors={5:2})",
        "sequential_coloring(path(10**30+1))",
        "sequential_coloring(path(20001),order=[*range(0,20001,2),*range(1,20001,2)])",
        "blue_red_coloring(directed_cycle(900),colors={7:2})",
    ] {
        asker.check_win(text);
    }
}

#[test]
fn bad_input_names_the_rule_that_it_breaks() {
    for (text, words) in [
        ("proper_coloring(path(3),colors={0:1,1:1})", "adjacent vertices must differ, but 0 and 1"),
        ("proper_coloring(cycle(10**9),colors={0:1,5:1,10**9-1:1})", "but 0 and 999999999"),
        ("proper_coloring(path(3),colors={0:3})", "the colours are 1 to 2"),
        ("proper_coloring(path(3),colors={0:0})", "the colours are 1 to 2"),
        ("proper_coloring(path(3),colors=[1,2])", "must be a dict"),
        ("proper_coloring(path(3),k=0)", "`k` must be at least 1"),
        ("distance_coloring(path(3),d=0)", "`d` must be at least 1"),
        ("distance_coloring(path(3),colors={0:1,2:1})", "within distance 2"),
        ("distance_coloring(grid(10**9,10),colors={9:1,18:1})", "within distance 2"),
        ("oriented_coloring(directed_path(3),colors={0:1,1:2,2:1})", "opposite ways"),
        ("blue_red_coloring(directed_path(3),colors={0:2,1:1})", "but 0 -> 1 does not"),
        ("blue_red_coloring(directed_cycle(10**9),colors={0:1,10**9-1:2})", "but 999999999 -> 0 does not"),
        ("weak_coloring(path(4),colors={0:2,1:1,2:1})", "but 2, next to 1, has none"),
        ("sequential_coloring(path(3),order=[0,1])", "2 is missing"),
        ("sequential_coloring(path(3),order=[0,1,1])", "twice"),
        ("sequential_coloring(path(3),colors={1:1})", "must come first in the order"),
    ] {
        let error = text.parse::<Position>().err().unwrap_or_else(|| panic!("{text} is accepted"));
        assert!(error.kind() == ErrorKind::Input && error.to_string().contains(words), "{text}: {error}");
    }
}
