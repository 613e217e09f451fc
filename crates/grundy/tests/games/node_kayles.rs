//! Node Kayles and the graph constructors, past the reach of the conformance suite.

use fastrand::Rng;
use grundy::{Convention, ErrorKind, Method, Moves, Outcome, Query};
use grundy_graphs::{Graph, Kind, Shape};

use crate::common::{CONVENTIONS, agrees, ask, normal, refusal, solver, value, wins};

fn game(graph: impl std::fmt::Display) -> String {
    format!("node_kayles({graph})")
}

fn graph(text: &str) -> Graph {
    let budget = grundy_core::Budget::new(grundy_core::Limits::with_memory(1 << 30));
    let call = grundy_lang::position(text, &budget).unwrap().0.remove(0).call;
    Shape::of(&call.into(), Kind::Simple).unwrap().neighbours().unwrap().graph()
}

/// The same graph as a bare list, with its vertices shuffled.
fn disguised(text: &str, rng: &mut Rng) -> String {
    let Graph { order, edges } = graph(text);
    let mut names: Vec<usize> = (0..order).collect();
    rng.shuffle(&mut names);
    Graph { order, edges: edges.iter().map(|&(u, v)| (names[u], names[v])).collect() }.call().to_string()
}

fn random(order: usize, rng: &mut Rng) -> Graph {
    let pairs = (0..order).flat_map(|v| (0..v).map(move |u| (u, v)));
    Graph { order, edges: pairs.filter(|_| rng.u8(..5) < 2).collect() }
}

/// A random graph with such a graph, of one level less, in place of each vertex.
fn substituted(levels: u32, rng: &mut Rng) -> Graph {
    let quotient = random(rng.usize(1..=5), rng);
    let (mut whole, mut spans) = (Graph::default(), Vec::new());
    for _ in 0..quotient.order {
        let inner = if levels > 0 && rng.bool() { substituted(levels - 1, rng) } else { random(1, rng) };
        whole.edges.extend(inner.edges.iter().map(|(u, v)| (whole.order + u, whole.order + v)));
        spans.push(whole.order..whole.order + inner.order);
        whole.order += inner.order;
    }
    for (a, b) in quotient.edges {
        whole.edges.extend(spans[a].clone().flat_map(|u| spans[b].clone().map(move |v| (u, v))));
    }
    whole
}

#[test]
fn combinations_number_their_vertices_as_stated() {
    for (built, named) in [
        ("cartesian(path(3),path(4))", "grid(3,4)"),
        ("cartesian(path(2),hypercube(3))", "hypercube(4)"),
        ("join(path(1),cycle(5))", "wheel(5)"),
        ("join(graph(2,[]),graph(3,[]))", "complete_bipartite(2,3)"),
        ("complement(union(complete(2),complete(3)))", "complete_bipartite(2,3)"),
        ("line_graph(path(6))", "path(5)"),
        ("line_graph(star(4))", "complete(4)"),
        ("union(path(2),path(0),path(2))", "graph(4,[(0,1),(2,3)])"),
        ("cartesian(path(0),path(10**30))", "union()"),
        ("g6(\"IheA@GUAo\")", "petersen(5,2)"),
    ] {
        assert_eq!(graph(built), graph(named), "{built}");
    }
}

#[test]
fn the_heap_graphs_have_every_value() {
    for h in 0..=33 {
        assert_eq!(normal(&game(format!("heap_graph({h})"))), h);
    }
    for h in 0..=9 {
        assert_eq!(value(&game(format!("heap_graph({h})")), &Query::new().method(Method::Search)), h);
        assert_eq!(normal(&game(format!("union(grid(3,5),heap_graph({h}))"))) == 0, h == 3);
    }
}

#[test]
fn modules_and_twins_agree_with_a_search() {
    let (mut rng, mut cited) = (Rng::with_seed(1), Vec::new());
    for _ in 0..250 {
        let graph = substituted(2, &mut rng);
        for convention in CONVENTIONS.into_iter().filter(|&c| c == Convention::Normal || graph.order <= 18) {
            cited.extend(agrees(&game(graph.call()), convention, Method::Search));
        }
    }
    for id in ["nk/modules", "nk/twins"] {
        assert!(cited.iter().filter(|&&cited| cited == id).count() > 30, "{id}");
    }
}

/// A threshold graph, whose modules nest as deep as it has vertices.
#[test]
fn a_deep_cograph_follows_its_recurrence() {
    let (mut options, mut edges) = (std::collections::BTreeSet::from([0u64]), Vec::new());
    for vertex in 1..=600 {
        let before = (0..).find(|value| !options.contains(value)).unwrap();
        if vertex % 3 == 0 {
            edges.extend((0..vertex).map(|earlier| (earlier, vertex)));
            options.insert(0);
        } else {
            options = options.iter().map(|value| value ^ 1).chain([before]).collect();
        }
    }
    let answer = ask(&game(Graph { order: 601, edges }.call()), &Query::new());
    assert_eq!(answer.value.unwrap(), (0..).find(|value| !options.contains(value)).unwrap());
    assert_eq!(answer.how.id, Some("nk/modules"));
}

#[test]
fn mirrors_are_found_in_bare_lists() {
    let mut rng = Rng::with_seed(2);
    for (named, outcome) in [
        ("grid(30,40)", Outcome::P),
        ("cartesian(cycle(12),cycle(10))", Outcome::P),
        ("petersen(100,7)", Outcome::P),
        ("hypercube(8)", Outcome::P),
        ("grid(21,25)", Outcome::N),
        ("queen_graph(13)", Outcome::N),
    ] {
        let query = Query::new().outcome_only(true);
        let answer = ask(&game(disguised(named, &mut rng)), &query);
        assert_eq!((answer.outcome, answer.how.id), (outcome, Some("nk/mirror")), "{named}");
        answer.moves.unwrap().iter().for_each(|found| assert_eq!(ask(&found.to, &query).outcome, Outcome::P));
    }
}

#[test]
fn families_of_any_size_are_won_by_their_moves() {
    for (text, convention) in [
        ("node_kayles(complete(10**18))", Convention::Normal),
        ("node_kayles(star(10**18))", Convention::Misere),
        ("node_kayles(complete_bipartite(10**18,10**18+1),chosen=[5])", Convention::Normal),
        ("node_kayles(wheel(10**18))", Convention::Normal),
        ("node_kayles(wheel(10**18),chosen=[1,77])", Convention::Normal),
        ("queens(10**9+1)", Convention::Normal),
    ] {
        wins(text, convention);
    }
    assert_eq!(normal("node_kayles(hypercube(1000)) + node_kayles(petersen(10**18,3))"), 0);
}

/// The oracle has no key for shapes or symmetries. These graphs need one word, two, and more.
#[test]
fn keys_by_symmetry_and_by_shape_keep_the_value() {
    let mut rng = Rng::with_seed(3);
    for named in ["queen_graph(6)", "petersen(9,2)", "cartesian(cycle(5),cycle(5))", "grid(3,7)"] {
        CONVENTIONS.iter().for_each(|&c| _ = agrees(&game(disguised(named, &mut rng)), c, Method::Plain));
    }
    for (n, i) in [(64, 20), (65, 20), (66, 7), (128, 5), (129, 6)] {
        // With the path cut at a and b, the game round the leaf is known by the lengths of its arms.
        let paths: Vec<u64> = (0..n).map(|length| normal(&game(format!("path({length})")))).collect();
        let path = |length: usize, less: usize| paths[length.saturating_sub(less)];
        let mut forks = vec![vec![0; n - 1 - i]; i + 1];
        for (a, b) in (0..=i).flat_map(|a| (0..n - 1 - i).map(move |b| (a, b))) {
            let mut options = vec![path(a, 0) ^ path(b, 0), path(a, 1) ^ path(b, 1)];
            options.extend(
                (1..=a).map(|k| path(a, k + 1) ^ if k == 1 { 1 ^ path(b, 0) } else { forks[k - 2][b] }),
            );
            options.extend(
                (1..=b).map(|k| path(b, k + 1) ^ if k == 1 { 1 ^ path(a, 0) } else { forks[a][k - 2] }),
            );
            forks[a][b] = (0..).find(|value| !options.contains(value)).unwrap();
        }
        let text = game(disguised(&format!("pendant_path({n},{i})"), &mut rng));
        assert_eq!(normal(&text), forks[i][n - 2 - i], "T({n},{i})");
    }
}

#[test]
fn the_conjectures_hold_on_their_ranges() {
    let search = Query::new().method(Method::Search);
    (0..=20).for_each(|n| assert_eq!(value(&game(format!("grid(2,{n})")), &search), n % 2));
    (0..=13).for_each(|n| assert_eq!(value(&game(format!("grid(4,{n})")), &search), 0));
}

#[test]
fn named_vertices_are_used_in_moves() {
    let text = r#"node_kayles(graph(["a","b\"",(0,1),7],[("a","b\""),("b\"",(0,1))]),chosen=[7])"#;
    let found = ask(text, &Query::new().moves(Moves::All)).moves.unwrap();
    assert_eq!(found.iter().map(|found| &found.text).collect::<Vec<_>>(), [r#"pick vertex "b\"""#]);
    assert_eq!(normal(&found[0].to), 0);
}

#[test]
fn faults_are_named_and_large_graphs_are_refused_at_once() {
    for (text, words) in [
        ("node_kayles(petersen(6,3))", "k < n/2"),
        ("node_kayles(pendant_path(5,3))", "i <= n-3"),
        ("node_kayles(directed_path(3))", "not a digraph"),
        ("node_kayles(union(path(2),graph(1,[(0,0)])))", "no loop"),
        ("node_kayles(g6(\"Ihe\"))", "length 9, not 3"),
        ("node_kayles(g6(\"~~~~~~~~\"))", "order 68719476735"),
        ("node_kayles(graph([\"a\",\"a\"],[]))", "listed twice"),
        ("node_kayles(graph([\"a\"],[]),chosen=[0])", "no vertex 0: they are \"a\""),
        ("queens(10**9,chosen=[0,10**9+1])", "attack each other"),
        ("queens(3,chosen=[9])", "from 0 to 8"),
    ] {
        assert!(refusal(text).contains(words), "{text}: {}", refusal(text));
    }
    for named in ["queen_graph(1000)", "complement(path(50000))", "join(path(10**9),path(2))"] {
        let error = solver().solve(&game(named).parse().unwrap(), &Query::new()).unwrap_err();
        assert!(error.kind() == ErrorKind::Budget && error.to_string().contains("more than"), "{error}");
    }
}
