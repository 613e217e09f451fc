//! The colouring games, past the reach of the conformance suite.

use fastrand::Rng;
use grundy::{Answer, Budget, Convention, ErrorKind, Method, Moves, Outcome, Position, Query, Solver};

const CONVENTIONS: [Convention; 2] = [Convention::Normal, Convention::Misere];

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

#[test]
fn the_table_of_pendant_paths_holds() {
    let mut asker = Asker::new(Convention::Normal);
    let small = (1..=12).flat_map(|s| (0..9).map(move |e| (s, e)));
    let large = [48u128, 49, 10u128.pow(30), 10u128.pow(30) + 1, 10u128.pow(30) + 3];
    for (s, e) in small.chain(large.into_iter().flat_map(|s| (0..7).map(move |e| (s, e)))) {
        let n = 2 * s + e as u128 + 2;
        let odd = if s <= 3 {
            0
        } else if s % 4 == 1 {
            3
        } else {
            2
        };
        let row = if s % 2 == 0 { [2, 1, 0, 0, 1] } else { [0, odd, 0, 1, 0] };
        let (text, value) = (
            format!("proper_coloring(pendant_path({n},{s}))"),
            row.get(e).map_or(u64::from(n.is_multiple_of(2)), |&x| x),
        );
        assert_eq!(asker.value(&text), value, "{text}");
        if value != 0 && (12..50).contains(&s) {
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
