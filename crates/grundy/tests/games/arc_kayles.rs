//! Arc-Kayles, its weighted form and rooks, past the reach of the conformance suite.

use fastrand::Rng;
use grundy::{Convention, HowKind, Method, Moves, Query};
use grundy_graphs::Graph;

use crate::common::{CONVENTIONS, agrees, ask, normal, refusal, solver, value, wins};

fn weighted(graph: &Graph, weights: &[u64]) -> String {
    format!("weighted_arc_kayles({},{weights:?})", graph.call())
}

fn random(order: usize, rng: &mut Rng) -> Graph {
    let pairs = (0..order).flat_map(|v| (0..=v).map(move |u| (u, v)));
    Graph { order, edges: pairs.filter(|(u, v)| rng.u8(..10) < if u == v { 2 } else { 5 }).collect() }
}

/// A root 0 with these children, and leaves under them at random.
fn depth_two(children: usize, leaves: usize, rng: &mut Rng) -> Graph {
    let below = (1..=leaves).map(|leaf| (rng.usize(1..=children), children + leaf));
    Graph {
        order: 1 + children + leaves,
        edges: (1..=children).map(|child| (0, child)).chain(below).collect(),
    }
}

fn one_hole((rows, columns): (usize, usize), (p, q): (usize, usize), (top, left): (usize, usize)) -> String {
    let cell = |r, c| if (top..top + p).contains(&r) && (left..left + q).contains(&c) { '#' } else { '.' };
    let lines: Vec<String> = (0..rows).map(|r| (0..columns).map(|c| cell(r, c)).collect()).collect();
    format!("rooks({:?})", lines.join("/"))
}

#[test]
fn the_formula_for_trees_agrees_with_a_search() {
    let (mut rng, mut cited) = (Rng::with_seed(1), 0);
    for _ in 0..300 {
        let mut tree = depth_two(rng.usize(1..=3), rng.usize(1..=3), &mut rng);
        tree.edges.extend((rng.u8(..5) == 0).then_some((0, 0)));
        let weights: Vec<u64> =
            (0..tree.order).map(|vertex| rng.u64(1..if vertex < 4 { 18 } else { 8 })).collect();
        cited += u32::from(
            agrees(&weighted(&tree, &weights), Convention::Normal, Method::Search) == Some("wak/depth-2"),
        );
    }
    assert!(cited > 15, "{cited}");
}

#[test]
fn a_heavy_tree_is_solved_by_a_theorem() {
    let tree = "weighted_arc_kayles(path(5),[100,300,500,400,201])";
    let how = |text: &str| ask(text, &Query::new().outcome_only(true).moves(Moves::None)).how;
    assert_eq!((how(tree).kind, how(tree).id), (HowKind::Theorem, Some("wak/depth-2")));
    assert_eq!(how(&format!("selective({tree},nim(0,0))")).id, Some("selective/p"));
}

#[test]
fn a_heavy_loop_has_period_two() {
    let (mut rng, mut cited) = (Rng::with_seed(2), 0);
    for _ in 0..150 {
        let mut graph = random(rng.usize(3..=5), &mut rng);
        graph.edges.push((0, 0));
        let weights: Vec<u64> =
            (0..graph.order).map(|v| if v == 0 { rng.u64(5..45) } else { rng.u64(1..=3) }).collect();
        for convention in CONVENTIONS {
            cited += u32::from(
                agrees(&weighted(&graph, &weights), convention, Method::Plain) == Some("wak/periodic"),
            );
        }
    }
    assert!(cited > 30, "{cited}");
}

#[test]
fn the_constructions_keep_both_values() {
    let mut rng = Rng::with_seed(3);
    for (_, convention) in (0..100).zip(CONVENTIONS.into_iter().cycle()) {
        let plain = Query::new().convention(convention).method(Method::Plain);
        let mut graph = random(rng.usize(1..=4), &mut rng);
        let weights: Vec<u64> = (0..graph.order).map(|_| rng.u64(0..=2)).collect();
        let expanded = format!("arc_kayles(expanded({},{weights:?}))", graph.call());
        assert_eq!(value(&expanded, &plain), value(&weighted(&graph, &weights), &plain), "{expanded}");
        graph = random(7, &mut rng).neighbours().graph();
        let [own, line] = ["arc_kayles(G)", "node_kayles(line_graph(G))"]
            .map(|text| text.replace('G', &graph.call().to_string()));
        assert_eq!(value(&own, &plain), value(&line, &plain), "{own}");
    }
    for text in ["weighted_arc_kayles(looped_tree(M))", "arc_kayles(expanded(looped_tree(M)))"] {
        assert_eq!(["1", "2", "3", "4"].map(|m| normal(&text.replace('M', m))), [1, 3, 2, 6]);
    }
}

#[test]
fn a_grid_takes_the_search_of_cram() {
    for (rows, columns) in [(3, 7), (7, 3), (5, 5)] {
        let work = |text: String| {
            let answer = ask(&text, &Query::new().moves(Moves::All));
            (answer.value, answer.moves.unwrap().len(), answer.how.method)
        };
        assert_eq!(
            work(format!("arc_kayles(grid({rows},{columns}))")),
            work(format!("cram({rows},{columns})"))
        );
    }
    assert_eq!(ask("arc_kayles(grid(5,5))", &Query::new()).how.id, Some("ak/grid"));
    for text in ["arc_kayles(grid(5,3),chosen=[(4,7)])", "arc_kayles(grid(3,5),chosen=[(2,7),(11,12)])"] {
        CONVENTIONS.iter().for_each(|&convention| _ = agrees(text, convention, Method::Plain));
    }
}

/// Weights are packed in two words up to 128 bits, and vertices in one word, two, and more.
#[test]
fn every_packing_survives_its_edge() {
    for order in [32usize, 33] {
        // Far from the triangle every edge is cut off by a weight of 1, and the last vertex fills its four bits.
        let mut graph = Graph {
            order,
            edges: vec![(order - 3, order - 2), (order - 2, order - 1), (order - 1, order - 3)],
        };
        graph.edges.extend((0..order - 3).map(|vertex| (vertex, order - 3)));
        let weights: Vec<u64> = (0..order)
            .map(|vertex| if vertex < order - 3 { 1 } else { [2, 14, 15][vertex + 3 - order] })
            .collect();
        agrees(&weighted(&graph, &weights), Convention::Normal, Method::Plain);
        agrees(&weighted(&graph, &weights), Convention::Normal, Method::Search);
    }
    for order in [64, 65, 128, 129] {
        let tree = format!("pendant_path({order},4)");
        assert_eq!(
            normal(&format!("arc_kayles({tree})")),
            normal(&format!("node_kayles(line_graph({tree}))"))
        );
    }
}

#[test]
fn a_board_with_one_hole_is_a_weighted_path() {
    let mut rng = Rng::with_seed(4);
    for _ in 0..30 {
        let (rows, columns) = (rng.usize(20..50), rng.usize(20..50));
        let (p, q) = (rng.usize(1..rows), rng.usize(1..columns));
        let board = one_hole((rows, columns), (p, q), (rng.usize(..=rows - p), rng.usize(..=columns - q)));
        let path = format!("weighted_arc_kayles(path(4),[{p},{},{},{q}])", columns - q, rows - p);
        assert_eq!(normal(&board), value(&path, &Query::new().method(Method::Search)), "{path}");
    }
}

#[test]
fn large_positions_are_won_by_their_structure() {
    let mut rng = Rng::with_seed(5);
    let tree = depth_two(400, 600, &mut rng);
    let weights: Vec<u64> = (0..tree.order).map(|_| rng.u64(1..1 << 60)).collect();
    for text in [weighted(&tree, &weights), one_hole((301, 200), (70, 90), (5, 9))] {
        let heap = u64::from(normal(&text) == 0);
        wins(&format!("{text} + nim({heap})"), Convention::Normal);
    }
    for text in [
        "arc_kayles(path(10**30+2))",
        "arc_kayles(cycle(10**20),chosen=[(10**20-1,0),(7,8)])",
        "arc_kayles(complete(10**18+2))",
        "arc_kayles(grid(10**9,10**9+1))",
        "arc_kayles(grid(10**9+1,10**9))",
        "weighted_arc_kayles(graph(3,[(0,0),(0,1),(1,2),(2,0)]),[10**30+1,4,6])",
    ] {
        wins(text, Convention::Normal);
    }
    wins("arc_kayles(complete_bipartite(10**18+1,10**19),chosen=[(0,10**19)])", Convention::Misere);
    let error = solver()
        .solve(&"weighted_arc_kayles(cycle(3),[10**18]*3)".parse().unwrap(), &Query::new())
        .unwrap_err();
    assert!(error.to_string().contains("cannot be searched"), "{error}");
}

#[test]
fn faults_are_named() {
    for (text, words) in [
        ("arc_kayles(path(4),chosen=[(0,2)])", "no edge joins 0 and 2"),
        ("arc_kayles(path(4),chosen=[(0,1),(2,1)])", "vertex 1 is in the chosen edges twice"),
        ("arc_kayles(path(4),chosen=[0,1])", "a chosen edge must be a list"),
        ("arc_kayles(path(4),chosen=[(3,4)])", "no vertex 4"),
        ("arc_kayles(graph(1,[(0,0)]))", "no loop"),
        ("weighted_arc_kayles(path(3),[1,2])", "the number of vertices is 3, and of weights 2"),
        ("weighted_arc_kayles(path(2),[1,-2])", "a weight cannot be negative"),
        ("rooks(\"../.\")", "equally long"),
    ] {
        assert!(refusal(text).contains(words), "{text}: {}", refusal(text));
    }
}
