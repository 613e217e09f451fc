//! Graphs as values, and `components`, `canonical` and `options`, against built-in games and plain rules.

use grundy::{Convention, Query, RuleFile};

use crate::{ask, both, example, value, winning};

const RULES: &str = "
def kayles_on(G):
    for v in G.nodes():
        yield kayles_on(G.subgraph(G.nodes - {v, *G.neighbors(v)}))

def arcs(G):
    for u in G:
        for v in G:
            assert ((u, v) in G.edges) == G.has_edge(v, u) == (G.distance(u, v) == 1) == (v in G[u])
            if (u, v) in G.edges:
                yield sum(arcs(canonical(part)) for part in components(G.without([u, v])))
    assert sum(map(G.degree, G)) == 2 * G.number_of_edges() and len(G) == len(G.nodes)

def passes_on(G):
    for v in G:
        yield node_kayles(G.without([v, *G[v]]))

def around(cell):
    return [(cell[0] + a, cell[1] + b) for a, b in ((0, 1), (1, 0), (0, -1), (-1, 0))]

def tiles(cells):
    for cell in cells:
        for other in around(cell):
            if other in cells:
                yield sum(tiles(canonical(part)) for part in components(cells - {cell, other}, around))

def rectangle(rows, columns):
    return tiles(frozenset((r, c) for r in range(rows) for c in range(columns)))

def shapes(size):
    found = {frozenset([(0, 0)])}
    for _ in range(size - 1):
        found = {canonical(cells | {new}) for cells in found for cell in cells for new in around(cell) if new not in cells}
    return nim(len(found))

def distinct(G):
    seen = {canonical(G.without([v])) for v in G}
    for H in seen:
        assert H == canonical(H) and H != G
        yield distinct(H)

def every(G):
    for v in G.nodes:
        yield every(G.subgraph(u for u in G if u != v))

def then_heaps(n):
    for k in range(n):
        yield same(heap(k, 2) + 2 * nim(k % 3) + sum(heap(j, 1) for j in range(k % 4)))
        yield kayles_on(path(k))

def same(position):
    yield from map(same, options(position))

def heap(n, step):
    yield from (heap(k, step) + heap(n - step - k, step) for k in range(n - step + 1))

def heaps_with_pass(a, b, may_pass):
    yield from (heaps_with_pass(k, b, may_pass) for k in range(a))
    yield from (heaps_with_pass(a, k, may_pass) for k in range(b))
    if may_pass and a + b:
        yield heaps_with_pass(a, b, False)
";

fn files() -> [RuleFile; 2] {
    both(&[example("boards/graph_games.py"), example("boards/graph_chomp.py"), RULES.into()].concat())
}

fn agree(file: &RuleFile, own: &str, other: &str) {
    for convention in [Convention::Normal, Convention::Misere] {
        let query = Query::new().convention(convention);
        assert_eq!(value(file, own, &query), value(file, other, &query), "{own}, {convention}");
    }
}

#[test]
fn rules_that_look_into_a_graph_agree_with_the_built_in_games() {
    let named = "graph(['a',(1,2),7,'b'],[('a',7),(7,(1,2)),('b',7),('a','b')])";
    for graph in
        ["path(0)", "path(7)", "cycle(6)", "grid(2,4)", "union(star(3),complete(3))", "g6('Dhc')", named]
    {
        for file in &files() {
            for (own, built_in) in [
                ("kayles_on", "node_kayles"),
                ("independent", "node_kayles"),
                ("passes_on", "node_kayles"),
                ("arcs", "arc_kayles"),
            ] {
                agree(file, &format!("{own}({graph})"), &format!("{built_in}({graph})"));
            }
        }
    }
}

#[test]
fn graphs_and_options_are_compiled() {
    for position in [
        "kayles_on(grid(3,3))",
        "kayles_on(graph(['a','b','c'],[('a','c')]))",
        "arcs(cycle(3))",
        "passes_on(petersen(5,2))",
        "take_away(complete(5))",
        "distinct(grid(2,3))",
        "every(cycle(5))",
        "with_pass(heap(7,2) + kayles(3))",
        "with_pass(with_pass(heap(5,1)))",
        "then_heaps(7)",
    ] {
        let [file, plain] = &files();
        assert_eq!(value(file, position, &Query::new()), value(plain, position, &Query::new()), "{position}");
        assert_eq!(
            winning(file, position, &Query::new()).unwrap(),
            winning(plain, position, &Query::new()).unwrap()
        );
        assert_eq!(file.take_notes(), [""; 0], "{position}");
    }
}

#[test]
fn a_graph_that_no_move_changes_leaves_a_game_on_cells() {
    let [file, _] = &files();
    assert_eq!(ask(file, "independent(grid(4,7))", &Query::new()).unwrap().how.id, Some("rules/node-kayles"));
    agree(file, "independent(grid(4,5))", "node_kayles(grid(4,5))");
}

#[test]
fn components_and_canonical_forms_keep_the_value() {
    for file in &files() {
        (1..6)
            .for_each(|n| agree(file, &format!("take_away(complete({n}))"), &format!("chomp_complete({n})")));
        agree(file, "rectangle(3,5)", "cram(3,5)");
        // The free polyominoes, A000105.
        assert_eq!(
            [4, 5, 6, 7].map(|size| value(file, &format!("shapes({size})"), &Query::new())),
            ["5", "12", "35", "108"]
        );
    }
}

#[test]
fn options_are_those_of_any_position() {
    for file in &files() {
        for position in [
            "wythoff(3,4)",
            "2*kayles(3) + nim(2)",
            "heap(7,2)",
            "cram(2,3) + heap(3,1)",
            "node_kayles(cycle(5))",
            "0",
        ] {
            agree(file, &format!("same({position})"), position);
        }
        agree(file, "with_pass(nim(3) + nim(5))", "heaps_with_pass(3,5,True)");
    }
}

#[test]
fn what_is_no_graph_or_no_vertex_is_named() {
    let file = RuleFile::parse("test.py", "def g(G):\n    if G[9]: yield 0\n").unwrap();
    for (given, words) in [
        ("path(3)", "no vertex 9"),
        ("directed_path(12)", "not a digraph"),
        ("nim(3)", "something with items"),
    ] {
        let error = ask(&file, &format!("g({given})"), &Query::new()).unwrap_err();
        assert!(error.message().contains(words), "{error}");
    }
}

#[test]
fn a_position_within_one_of_the_same_game_keeps_its_own_parameters() {
    let text =
        "def then(n, k, rest):\n    if n >= k: yield then(n - k, k, rest)\n    if n == 0: yield rest\n";
    for file in &both(text) {
        // Every move is forced, so the value is the parity of their number.
        for (position, moves) in
            [("then(0,2,then(5,1,nim(0)))", 7), ("then(4,2,then(3,3,then(2,1,nim(0))))", 8)]
        {
            assert_eq!(value(file, position, &Query::new()), (moves % 2).to_string(), "{position}");
        }
    }
}

#[test]
fn positions_are_equal_in_any_order_and_spelling() {
    let rules = "
def avoid(p, banned):
    for q in options(p):
        if q != banned:
            yield avoid(q, banned)

def distinct(p):
    yield from map(nim, range(len({(0, q) for q in options(p)})))

def is_an_option(q, p):
    if q in options(p):
        yield 0

def parts(n):
    cells = {(0, n), (1, 0), (1, n), (5, 5)}
    yield from map(nim, range(len(components(cells, lambda p: [(p[0] + 1, p[1]), (p[0], p[1] + 1)]))))
";
    for file in &both(rules) {
        for (position, expected) in [
            ("avoid(nim(1) + nim(4), nim(1) + nim(2))", "nim(3)"),
            ("avoid(nim(4) + nim(1), nim(1) + nim(2))", "nim(3)"),
            ("distinct(nim(2) + nim(2))", "nim(2)"),
            ("is_an_option(2 * kayles(1), kayles(3))", "nim(1)"),
            ("is_an_option(subtraction(3, [1, 2]), subtraction(4, [1, 2]))", "nim(1)"),
            ("is_an_option(subtraction(1, [1, 2]), subtraction(4, [1, 2]))", "nim(0)"),
            ("parts(1)", "nim(2)"),
            ("parts(2)", "nim(3)"),
        ] {
            assert_eq!(
                value(file, position, &Query::new()),
                value(file, expected, &Query::new()),
                "{position}"
            );
        }
    }
}
