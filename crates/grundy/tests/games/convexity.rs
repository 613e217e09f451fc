//! The convexity games, against their definitions and past the reach of the conformance suite.

use std::time::Duration;

use fastrand::Rng;
use grundy::{Answer, Budget, Convention, ErrorKind, Method, Moves, Outcome, Position, Query, Solver};

use crate::common::CONVENTIONS;

const GAMES: [&str; 4] = ["interval_game", "hull_game", "closed_interval_game", "closed_hull_game"];
const CONVEXITIES: [&str; 4] = ["geodesic", "monophonic", "p3", "p3*"];

type Edges = Vec<(usize, usize)>;

fn ask(text: &str, query: Query) -> Answer {
    let mut solver = Solver::new(Budget::new().threads(1).memory(1 << 28));
    solver.solve(&text.parse().unwrap(), &query).unwrap_or_else(|error| panic!("{text:.300}: {error}"))
}

fn value(text: &str, convention: Convention) -> u64 {
    ask(text, Query::new().convention(convention).moves(Moves::None)).value.unwrap().to_u64().unwrap()
}

fn position(game: &str, graph: &str, convexity: &str, chosen: &[usize]) -> String {
    format!("{game}({graph},convexity={convexity:?},chosen={chosen:?})")
}

fn listed(order: usize, edges: &Edges) -> String {
    format!("graph({order},{edges:?})")
}

fn pairs(order: usize) -> impl Iterator<Item = (usize, usize)> {
    (0..order).flat_map(|v| (0..v).map(move |u| (u, v)))
}

fn some_vertices(order: usize, rng: &mut Rng) -> Vec<usize> {
    let count = rng.usize(0..4);
    rng.choose_multiple(0..order, count)
}

fn tree(order: usize, reach: usize, rng: &mut Rng) -> Edges {
    (1..order).map(|v| (rng.usize(v.saturating_sub(reach)..v), v)).collect()
}

fn is_by(text: &str, convention: Convention, theorem: &str) -> bool {
    format!("{:?}", ask(text, Query::new().convention(convention).moves(Moves::None)).how).contains(theorem)
}

/// The value and all winning moves are those of another method.
fn check_against(method: Method, text: &str, convention: Convention) {
    let [auto, other] = [Method::Auto, method].map(|method| {
        let answer = ask(text, Query::new().convention(convention).method(method).moves(Moves::All));
        let mut moves: Vec<_> = answer.moves.unwrap().into_iter().map(|found| found.to).collect();
        moves.sort();
        (answer.value, moves)
    });
    assert_eq!(auto, other, "{text} in {convention} play");
}

/// An N-position has a winning move, which leaves a P-position.
fn check_move(text: &str, convention: Convention) {
    let answer = ask(text, Query::new().convention(convention));
    let moves = answer.moves.unwrap();
    assert_eq!(moves.is_empty(), answer.outcome == Outcome::P, "{text:.300}");
    moves.iter().for_each(|found| assert_eq!(value(&found.to, convention), 0, "{text:.300}"));
}

/// The interval of every set, from a list of all paths.
fn intervals(order: usize, edges: &Edges, convexity: &str) -> Vec<usize> {
    let adjacent = |u: usize, v: usize| edges.contains(&(u.min(v), u.max(v)));
    let (mut paths, mut next): (Vec<Vec<usize>>, _) = ((0..order).map(|v| vec![v]).collect(), 0);
    while let Some(path) = paths.get(next).cloned() {
        let steps = (0..order).filter(|v| !path.contains(v) && adjacent(path[path.len() - 1], *v));
        paths.extend(steps.map(|v| [&path[..], &[v]].concat()));
        next += 1;
    }
    let mut shortest = vec![vec![usize::MAX; order]; order];
    paths.iter().rev().for_each(|path| shortest[path[0]][path[path.len() - 1]] = path.len());
    let chordless =
        |path: &[usize]| pairs(path.len()).all(|(i, j)| j == i + 1 || !adjacent(path[i], path[j]));
    paths.retain(|path| match convexity {
        "geodesic" => path.len() == shortest[path[0]][path[path.len() - 1]],
        "monophonic" => chordless(path),
        "p3" => path.len() == 3,
        _ => path.len() == 3 && chordless(path),
    });
    let interval = |set: usize| {
        let joins = paths.iter().filter(|path| set >> path[0] & set >> path[path.len() - 1] & 1 == 1);
        joins.flatten().fold(set, |cover, v| cover | 1 << v)
    };
    (0..1 << order).map(interval).collect()
}

/// The value of every set.
fn by_definition(game: &str, intervals: &[usize], convention: Convention) -> Vec<u64> {
    let (all, mut values) = (intervals.len() - 1, vec![0; intervals.len()]);
    for set in (0..=all).rev() {
        let rounds = if game.contains("hull") { all.count_ones() } else { 1 };
        let cover = (0..rounds).fold(set, |cover, _| intervals[cover]);
        let barred = if game.contains("closed") { cover } else { set };
        let options: Vec<u64> =
            (0..all.count_ones()).filter(|v| barred >> v & 1 == 0).map(|v| values[set | 1 << v]).collect();
        values[set] = match cover == all {
            true => u64::from(convention == Convention::Misere),
            false => (0..).find(|value| !options.contains(value)).unwrap(),
        };
    }
    values
}

fn check_definitions(seed: u64, count: usize) {
    let mut rng = Rng::with_seed(seed);
    for _ in 0..count {
        let (order, density) = (rng.usize(5..=9), rng.usize(2..=4));
        let edges: Edges = pairs(order).filter(|_| rng.usize(..order) < density).collect();
        for convexity in CONVEXITIES {
            let intervals = intervals(order, &edges, convexity);
            for (game, convention) in GAMES.into_iter().flat_map(|game| CONVENTIONS.map(|c| (game, c))) {
                let chosen = some_vertices(order, &mut rng);
                let set: usize = chosen.iter().map(|v| 1 << v).sum();
                let text = position(game, &listed(order, &edges), convexity, &chosen);
                let expected = by_definition(game, &intervals, convention)[set];
                assert_eq!(value(&text, convention), expected, "{text} in {convention} play");
            }
        }
    }
}

#[test]
fn values_are_those_of_the_definitions() {
    check_definitions(1, 40);
}

#[test]
#[ignore = "slow tier"]
fn many_more_values_are_those_of_the_definitions() {
    check_definitions(2, 600);
}

#[test]
fn formulas_agree_with_the_oracle_at_any_position() {
    let mut rng = Rng::with_seed(3);
    for _ in 0..1500 {
        let (game, convexity) = (GAMES[rng.usize(..4)], CONVEXITIES[rng.usize(..4).min(rng.usize(..4))]);
        let n = rng.usize(3..=if game.contains("closed") { 11 } else { 10 });
        let a = rng.usize(1..n);
        let graph = match rng.u8(..8) {
            0 => format!("complete({n})"),
            1 => format!("star({})", n - 1),
            2 | 3 => format!("complete_bipartite({a},{})", n - a),
            4 => format!("path({n})"),
            _ => format!("cycle({n})"),
        };
        let text = position(game, &graph, convexity, &some_vertices(n, &mut rng));
        check_against(Method::Plain, &text, CONVENTIONS[rng.usize(..2)]);
    }
}

#[test]
fn formulas_play_on_at_any_size() {
    let graphs = ["path(N)", "cycle(N)", "star(N)", "complete(N)", "complete_bipartite(N,10**30)"];
    for (game, graph) in GAMES.into_iter().flat_map(|game| graphs.map(|graph| (game, graph))) {
        for more in (0..4).filter(|_| game != "interval_game" || !graph.contains("bipartite")) {
            let graph = graph.replace('N', &format!("10**18+{more}"));
            // Two vertices on one side would end a hull game.
            let second = if graph.contains("bipartite") { 1 << 62 } else { 1 << 50 };
            for chosen in [&[][..], &[7], &[12345, second]] {
                CONVENTIONS
                    .into_iter()
                    .for_each(|c| check_move(&position(game, &graph, "geodesic", chosen), c));
            }
        }
    }
    assert_eq!(
        value("closed_hull_game(path(10**18),chosen=[5])", Convention::Normal),
        5 ^ (10u64.pow(18) - 6)
    );
}

#[test]
fn forests_agree_with_a_search() {
    let mut rng = Rng::with_seed(4);
    for round in 0..150 {
        let order = rng.usize(8..=14);
        let mut edges = tree(order, rng.usize(2..9), &mut rng);
        edges.retain(|_| rng.u8(..7) > 0);
        let chosen = some_vertices(order, &mut rng);
        let text =
            position(GAMES[2 + round % 2], &listed(order, &edges), CONVEXITIES[round / 2 % 2], &chosen);
        CONVENTIONS.into_iter().for_each(|convention| check_against(Method::Search, &text, convention));
    }
    // Values of several words, and bit sets of every width up to 256.
    for order in [64, 65, 129] {
        let graph = listed(order, &tree(order, 2, &mut rng));
        for chosen in [&[][..], &[0], &[order / 2]] {
            let text = position(GAMES[3], &graph, "geodesic", chosen);
            check_against(Method::Search, &text, Convention::Normal);
        }
    }
}

#[test]
fn large_trees_need_no_search() {
    let mut rng = Rng::with_seed(5);
    let path = listed(10_001, &tree(10_001, 1, &mut rng));
    let text = position(GAMES[3], &path, "geodesic", &[]);
    assert!(is_by(&text, Convention::Misere, "cvx/tree-misere"));
    assert_eq!(value(&text, Convention::Misere), 1);
    assert_eq!(value(&position(GAMES[3], &path, "geodesic", &[4000]), Convention::Misere), 4000 ^ 6000);
    for (reach, game) in [(2, GAMES[2]), (5000, GAMES[3]), (3, GAMES[0])] {
        let text = position(game, &listed(3001, &tree(3001, reach, &mut rng)), "geodesic", &[]);
        CONVENTIONS.into_iter().for_each(|convention| check_move(&text, convention));
    }
}

/// Whether a graph of at most 7 vertices is chordal, and has no induced subgraph with any of these lists of degrees.
fn is_free_of(order: usize, edges: &Edges, forbidden: &[&[usize]]) -> bool {
    (0..1usize << order).all(|set| {
        let inside: Edges = edges.iter().copied().filter(|(u, v)| set >> u & set >> v & 1 == 1).collect();
        let degree = |x: usize| inside.iter().filter(|&&(u, v)| u == x || v == x).count();
        let mut degrees: Vec<usize> = (0..order).filter(|v| set >> v & 1 == 1).map(degree).collect();
        degrees.sort_unstable();
        let triangle = |&(u, v): &(usize, usize)| {
            (v..order).any(|w| inside.contains(&(u, w)) && inside.contains(&(v, w)))
        };
        let hole = degrees.len() > 3 && degrees.iter().all(|&d| d == 2) && !inside.iter().any(triangle);
        !hole && !forbidden.contains(&&degrees[..])
    })
}

#[test]
fn geometries_are_the_graphs_without_the_forbidden_subgraphs() {
    let (gem, path, triangle): (&[usize], &[usize], &[usize]) = (&[2, 2, 3, 3, 4], &[1, 1, 2, 2], &[2, 2, 2]);
    let (mut rng, mut counts) = (Rng::with_seed(6), [0; 4]);
    for _ in 0..600 {
        let (order, density) = (rng.usize(4..=7), rng.u8(1..8));
        let edges: Edges = pairs(order).filter(|_| rng.u8(..8) < density).collect();
        for (index, forbidden) in [&[gem][..], &[], &[path, triangle], &[path]].into_iter().enumerate() {
            let text = position(GAMES[1], &listed(order, &edges), CONVEXITIES[index], &[]);
            let is_geometry = is_free_of(order, &edges, forbidden);
            assert_eq!(is_by(&text, Convention::Normal, "cvx/geometry"), is_geometry, "{text}");
            counts[index] += usize::from(is_geometry);
        }
    }
    assert!(counts.iter().all(|count| (50..550).contains(count)), "{counts:?}");
}

#[test]
fn large_graphs_are_covered_by_their_extreme_vertices() {
    let mut rng = Rng::with_seed(7);
    // Each vertex of a tree becomes a clique of three.
    let joins = tree(1001, 9, &mut rng).into_iter().chain((0..1001).map(|v| (v, v)));
    let blown = joins.flat_map(|(u, v)| (0..9).map(move |i| (3 * u + i / 3, 3 * v + i % 3)));
    let ptolemaic = listed(3003, &blown.filter(|(u, v)| u < v).collect());
    let chordal = listed(3001, &(2..3001).flat_map(|v| [(v - 2, v), (v - 1, v)]).chain([(0, 1)]).collect());
    let crown = listed(2001, &(0..1000).flat_map(|v| [(v, (v + 1) % 1000), (v, v + 1000)]).collect());
    let cases = [
        (&*ptolemaic, "geodesic", "cvx/geometry"),
        (&chordal, "monophonic", "cvx/geometry"),
        ("union(star(2000),star(999))", "p3", "cvx/geometry"),
        ("join(complete(3),union(star(2000),complete(9)))", "p3*", "cvx/geometry"),
        (&crown, "geodesic", "cvx/extreme"),
    ];
    for ((graph, convexity, theorem), game) in cases.into_iter().zip(GAMES[..2].iter().cycle()) {
        let text = position(game, graph, convexity, &[]);
        assert!(is_by(&text, Convention::Normal, theorem), "{text:.99}");
        assert_eq!(CONVENTIONS.map(|convention| value(&text, convention)), [1, 0], "{text:.99}");
        check_move(&text, Convention::Normal);
    }
}

#[test]
fn p3_paths_follow_the_plain_recurrence() {
    let mex = |options: Vec<u64>| (0..).find(|value| !options.contains(value)).unwrap();
    let splits = |a: &[u64], b: &[u64], m: usize| mex((0..m).map(|i| a[i] ^ b[m - 1 - i]).collect());
    let (mut inner, mut outer) = (vec![0, 0], vec![0]);
    (2..=2000).for_each(|m| inner.push(splits(&inner, &inner, m)));
    (1..=2000).for_each(|m| outer.push(splits(&inner, &outer, m)));
    for n in (4..100).chain([409, 1000, 1999, 2000]) {
        let of = |graph: &str, chosen: &[usize]| {
            value(
                &position(GAMES[2 + n % 2], &format!("{graph}({n})"), CONVEXITIES[2 + n / 2 % 2], chosen),
                CONVENTIONS[0],
            )
        };
        assert_eq!(of("path", &[]), splits(&outer, &outer, n));
        assert_eq!(of("path", &[0]), outer[n - 1]);
        assert_eq!((of("cycle", &[1]), of("cycle", &[])), (inner[n - 1], u64::from(inner[n - 1] == 0)));
    }
}

fn check_gadgets(order: usize, masks: impl Iterator<Item = usize>) {
    for mask in masks {
        let edges = pairs(order).enumerate().filter(|(bit, _)| mask >> bit & 1 == 1).map(|(_, edge)| edge);
        let graph = listed(order, &edges.collect());
        let lost = value(&format!("node_kayles({graph})"), Convention::Normal) == 0;
        for (convention, misere) in CONVENTIONS.into_iter().zip(["False", "True"]) {
            for (game, convexity) in [(1, 0), (1, 1), (3, 0), (3, 1)] {
                let gadget = format!("hull_gadget({graph},misere={misere})");
                let text = position(GAMES[game], &gadget, CONVEXITIES[convexity], &[]);
                assert_eq!(value(&text, convention) == 0, lost, "{text}");
            }
        }
    }
}

#[test]
fn the_gadgets_have_the_winner_of_node_kayles() {
    (1..=4).for_each(|order| check_gadgets(order, 0..1 << pairs(order).count()));
}

#[test]
#[ignore = "slow tier"]
fn the_gadgets_of_all_graphs_up_to_six_vertices_have_the_winner_of_node_kayles() {
    for order in [5, 6] {
        // Every graph has a numbering in which the degrees do not decrease.
        let degree = |mask: usize, x: usize| {
            pairs(order)
                .enumerate()
                .filter(|&(bit, (u, v))| mask >> bit & 1 == 1 && (u == x || v == x))
                .count()
        };
        let sorted = |&mask: &usize| (0..order).map(|x| degree(mask, x)).is_sorted();
        check_gadgets(order, (0..1 << pairs(order).count()).filter(sorted));
    }
}

fn failure(text: &str) -> (ErrorKind, String) {
    let mut solver =
        Solver::new(Budget::new().threads(1).memory(1 << 26).timeout(Duration::from_millis(200)));
    let error =
        text.parse::<Position>().and_then(|position| solver.solve(&position, &Query::new())).unwrap_err();
    (error.kind(), error.to_string())
}

#[test]
fn large_positions_stop_at_the_budget() {
    for text in [
        "interval_game(grid(12,12),convexity=\"monophonic\")",
        "hull_game(grid(60,60))",
        "closed_hull_game(grid(10**9,10**9))",
        "closed_hull_game(path(10**18),convexity=\"p3\")",
        "closed_hull_game(path(10**6),convexity=\"p3\")",
        "closed_hull_game(pendant_path(100000,5))",
    ] {
        assert_eq!(failure(text).0, ErrorKind::Budget, "{text}");
    }
}

#[test]
fn bad_positions_name_the_rule_that_they_break() {
    for (text, message) in [
        ("hull_game(path(3),convexity=\"p4\")", "there is no convexity \"p4\""),
        ("hull_game(path(3),[1])", "`convexity` must be a string"),
        ("interval_game(path(3),chosen=[1,1])", "vertex 1 is in `chosen` twice"),
        ("closed_hull_game(path(3),chosen=[3])", "there is no vertex 3"),
        ("closed_interval_game(graph(2,[(1,1)]))", "no loop is allowed"),
        ("hull_game(directed_path(3))", "a graph is needed"),
    ] {
        let (kind, error) = failure(text);
        assert!(kind == ErrorKind::Input && error.contains(message), "{text}: {error}");
    }
}
