"""`move`, `options`, `components`, `canonical`, graphs and groups mean the same in a bundle and in CPython."""

import bisect
import collections
import contextlib
import heapq
import operator
import pickle
import runpy
import warnings
from pathlib import Path

import networkx
import numpy
import pytest

import grundy
from grundy import SlowWarning, canonical, components, game, move, nim, options, solve, table


@contextlib.contextmanager
def way(through_cpython):
    grundy._binding.WARNED.clear()
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always", SlowWarning)
        yield
    notes = [str(one.message) for one in caught]
    assert any("through CPython" in note for note in notes) == through_cpython, notes


def both(position):
    """Its value and its moves, which must be the same both ways."""

    def ask():
        return solve(position).value, [(one.move, str(one.to), one.value) for one in grundy.moves(position)]

    with way(through_cpython=False):
        bundled = ask()
    with pytest.MonkeyPatch.context() as patch, way(through_cpython=True):
        patch.setattr(grundy._binding, "obstacle_of", lambda bundle, *_: grundy._bundle.Obstacle(bundle.start, "a test"))
        assert ask() == bundled
    return bundled


@game
def take_away(G):
    for H in [G.without(edges=[edge]) for edge in G.edges] + [G.without(vertices=[v]) for v in G]:
        yield sum(take_away(canonical(part)) for part in components(H))


@game
def kayles_on(G):
    for v in G.nodes():
        yield move(f"pick {v}", kayles_on(G.subgraph(G.nodes - {v, *G.neighbors(v)})))


@game
def with_pass(position):
    yield from (with_pass(option) for option in options(position))
    if options(position):
        yield position


@game
def heap(n):
    for k in range(1, n + 1):
        yield grundy.move(f"take {k}", heap(n - k) if k < n else 0)


def around(cell):
    return [(cell[0] + a, cell[1] + b) for a, b in ((0, 1), (1, 0), (0, -1), (-1, 0))]


@game
def tiles(cells):
    for cell in sorted(cells):
        for other in around(cell):
            if other in cells:
                yield sum(tiles(canonical(part)) for part in components(cells - {cell, other}, around))


@game
def enlarge(G, subgroup=()):
    for g in G.elements:
        if g not in G.generated(subgroup):
            yield move(f"{g} {G.product(g, G.elements[-1], G.inverse(g))}", enlarge(G, G.generated([g, G.identity, *subgroup])))


def test_graphs_parts_and_options():
    named = grundy.graph(["b", (1, 2), 7, "a"], [("a", 7), (7, (1, 2)), ("b", 7), ("a", "b")])
    for graph in [grundy.path(0), grundy.cycle(5), grundy.grid(2, 3), named]:
        assert both(kayles_on(graph))[0] == solve(grundy.node_kayles(graph)).value
    assert both(take_away(grundy.complete(4)))[0] == 1
    assert both(take_away(named))[1]
    assert both(tiles(frozenset((r, c) for r in range(3) for c in range(4))))[0] == solve(grundy.cram(3, 4)).value
    assert both(with_pass(2 * heap(2) + nim(1)))[0] == both(with_pass(2 * nim(2) + nim(1)))[0]


def test_groups():
    for group in [grundy.dihedral(4), grundy.symmetric(3), grundy.abelian_group(2, 4), grundy.product(grundy.cyclic(2), grundy.symmetric(3))]:
        assert both(enlarge(group))[0] == solve(grundy.subgroup_game(group)).value
    group = grundy.symmetric(3)
    assert len(group) == 6 and (1, 0, 2) in group and list(group)[0] == group.identity == (0, 1, 2)
    with pytest.raises(grundy.BudgetError, match="100000 elements"):
        len(grundy.symmetric(12))
    with pytest.raises(ValueError, match="no element"):
        group.inverse(5)


def test_a_structure_is_still_one_value():
    graph = grundy.path(3)
    assert (list(graph.edges), graph[1], graph.distance(0, 2), (1, 0) in graph.edges) == ([(0, 1), (1, 2)], (0, 2), 2, True)
    assert grundy.path(0) and grundy.integers_mod(4) and not hasattr(graph, "elements") and not hasattr(grundy.cyclic(3), "nodes")
    assert pickle.loads(pickle.dumps(graph)) == graph and table(grundy.node_kayles, graph).tolist() == [2]
    assert numpy.array([graph, grundy.cycle(3)]).tolist() == [graph, grundy.cycle(3)]
    assert canonical(networkx.Graph([(5, 6), (5, 7)])) == canonical(graph)


def test_words_stay_text():
    @game
    def shout(n):
        if n:
            yield move("<b>\n\x1b", shout(n - 1))

    assert both(heap(2))[1] == [("take 1", "heap(1)", 1), ("take 2", "0", 0)]
    assert both(shout(1))[1] == [("<b>\\n\\x1b", "shout(0)", 0)]
    assert "&lt;b&gt;" in solve(shout(1))._repr_html_() and "<b>\\n" not in solve(shout(1))._repr_html_()


def test_a_rule_file_runs_in_cpython():
    rule = runpy.run_path("examples/generate.py")["generate"]
    generate = rule.__globals__["generate"] = game(rule)
    assert both(generate(grundy.cyclic(6)))[0] == 4


def test_the_modules_of_rule_files_are_bundled():
    @game
    def take(n):
        steps = list(collections.deque([3, 1]))
        heapq.heapify(steps)
        yield from (take(operator.sub(n, k)) for k in steps[: bisect.bisect(steps, n)])

    @game
    def spelt(n):
        yield nim(len(str(collections.deque([n]))))

    assert both(take(9))[0] == 1
    with way(through_cpython=True):
        assert spelt(1).options() == [nim(len("deque([1])"))]


@game
def dominate(G, free):
    for v in free:
        yield dominate(G, free - {v, *G[v]})


@game
def geography(G, at, seen):
    for v in G.neighbors(at):
        if v not in seen:
            yield geography(G, v, seen | {v})


def test_a_graph_of_networkx_is_bundled():
    grid = networkx.grid_2d_graph(4, 7)
    with way(through_cpython=False):
        answer = solve(dominate(grid, frozenset(grid)))
    assert (answer.value, answer.how.id) == (solve(grundy.node_kayles(grid)).value, "rules/node-kayles")
    cycle = networkx.cycle_graph(6)
    with way(through_cpython=False):
        left = solve(geography(cycle, 0, frozenset({0}))).moves[0].to
        graphs = networkx.graph_atlas_g()[1:30]
        for family in [kayles_on, lambda G: kayles_on(G)]:
            assert table(family, graphs).tolist() == table(grundy.node_kayles, graphs).tolist()
    assert left.args[0] is cycle and left == geography(cycle, 1, frozenset({0, 1}))


def test_a_graph_in_a_constant_is_bundled():
    @game
    def pick(free):
        yield from (pick(free - {v, *graph[v]}) for v in free)

    for graph in [networkx.petersen_graph(), grundy.grid(2, 4)]:
        assert both(pick(frozenset(graph)))[0] == solve(grundy.node_kayles(graph)).value


def test_what_differs_in_networkx_runs_through_cpython():
    @game
    def first(G):
        for v in G[0]:
            yield nim(v)
            break

    @game
    def last(G):
        for v in G[0]:
            found = v
        yield from map(nim, range(found))

    @game
    def empty(G):
        if not G:
            yield 0

    @game
    def item(G):
        if not G[0][1]:
            yield 0

    @game
    def weighed(G):
        yield from map(nim, range(G.degree(0, weight="weight")))

    @game
    def copied(G):
        yield from map(nim, range(len(G.copy())))

    @game
    def alone(G, v):
        yield from map(nim, range(len(G.subgraph(v))))

    star = networkx.Graph()
    star.add_nodes_from(range(3))
    star.add_edges_from([(0, 2, {"weight": 5}), (0, 1)])
    for position, value in [(first(star), 0), (last(star), 1), (empty(networkx.Graph()), 1), (item(star), 1), (weighed(star), 6), (copied(star), 3)]:
        with way(through_cpython=True):
            assert solve(position).value == value
    with way(through_cpython=True):
        assert first(star).options() == [nim(2)]
    with way(through_cpython=True):
        assert solve(alone(networkx.grid_2d_graph(2, 2), (0, 1))).value == 1


def test_a_file_is_read_for_a_game(tmp_path):
    path = tmp_path / "g.edges"
    for text, value in [("a b\nb c\n", 2), ("a b\nb c\nc d\n", 0)]:
        path.write_text(text)
        with way(through_cpython=False):
            assert solve(kayles_on(grundy.read(path))).value == value
        assert len(grundy.read(path).edges) == text.count("\n")


def test_text_has_the_constants_of_a_rule_file(tmp_path):
    Path(rules := tmp_path / "own.py").write_text("N = 3\ndef twice(n): return 2 * n\n")
    assert solve("nim(N)", rules=rules).value == 3 and solve(batch=["nim(twice(N) + 1)"], rules=rules)[0].value == 7
    assert table("nim(n)", n="0..N", rules=rules).ranges == (range(4),)


def test_the_edges_of_a_subgraph_come_as_networkx_gives_them():
    @game
    def tail(G, free):
        for u, _ in G.subgraph(free).edges:
            yield tail(G, free - {u})

    graph = networkx.Graph([(3, 4), (0, 1), (5, 6), (0, 4), (3, 6), (2, 5), (4, 6), (0, 2), (1, 6), (1, 4), (2, 6)])
    with way(through_cpython=True):
        assert solve(tail(graph, frozenset(graph))).value == 3


def test_one_of_two_neighbours_is_enough_to_join_them():
    assert components({(0, 1), (1, 0), (1, 1)}, lambda p: [(p[0] + 1, p[1]), (p[0], p[1] + 1)]) == [{(0, 1), (1, 0), (1, 1)}]
