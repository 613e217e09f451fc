"""Holds `read` to networkx: a file that it writes gives the graph that it reads back, or a refusal.

Where networkx cannot read its own file back, as with a name that has a space or a `#`, the graph that was written is right too.
"""

import random
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial

import networkx as nx
import pytest

import grundy

PLAIN = ["ann", "bob", "cy", "dee", "eve", "flo", "gus", "hal", "ida"]
AWKWARD = [
    *(0, 1, 2, 3, 4, 7, 10, 100, -1, 2.5, 10**20, "00", "01", "007", "+1", "1e3", "nan", "inf", "True"),
    *("a", "A", "b", "c", "e", "p", "u", "x'", "ann", "Ann", "ann.", "é", "e\u0301", "東京", "Ch", "A_", ":Cdv"),
    *("#red", "#green", "#1", "a#b", "C#", "%a", "%d", "50%", "//x", "http://a/b", "#N/A", "*Edges"),
    *("a,b", "b,c", "1,2", "x;y", "p|q", "a:", "a:b", "1:", "->", "-", "--", "<a>", "a&b", "&amp;x", "it's", '5"', "a\\"),
    *("graph", "node", "edge", "source", "target", "from", "to", "weight", "id",  "(", ")", "[", "]", "{x}", "f(x)"),
]
SPACED = ["New York", "Flat # 4", "Flat # 5", "Room 1", "Room 2", "a b", "1 2", "x, y", (0, 0), (0, 1), (1, 1), ("a", 1)]
# Only a format with quotes or escapes can hold these.
ESCAPED = ['say "hi"', '"a"', "'a'", " a", "a\nb", "a\tb", "1.0"]


@dataclass
class Writer:
    name: str
    write: Callable
    read: Callable
    extension: str
    # The options that are true of its files.
    truth: dict = field(default_factory=dict)
    names: list = field(default_factory=lambda: AWKWARD + SPACED + ESCAPED)
    keeps_isolated: bool = True


def rows(name, write, read, extension, format, separator=" ", **how):
    truth = {"format": format, "separator": separator, "header": False, "comments": False, "vertices": "listed"}
    # A name that holds the separator makes a file that is simply that of another graph.
    names = [name for name in AWKWARD + SPACED if separator not in str(name) or isinstance(name, tuple) or how.get("data") is True]

    def read_back(path, kind):
        return nx.relabel_nodes(read(path, delimiter=separator, create_using=kind), str.strip)

    return Writer(name, partial(write, delimiter=separator, **how), read_back, extension, truth, names, format != "edges")


def whole(name, write, read, **more):
    return Writer(name, write, lambda path, kind: read(path), name, **more)


WRITERS = [
    rows("edgelist", nx.write_edgelist, nx.read_edgelist, "edgelist", "edges", data=True),
    rows("bare", nx.write_edgelist, nx.read_edgelist, "edgelist", "edges", data=False),
    rows("csv", nx.write_edgelist, nx.read_edgelist, "csv", "edges", ",", data=False),
    rows("tsv", nx.write_edgelist, nx.read_edgelist, "tsv", "edges", "\t", data=True),
    rows("weighted", nx.write_weighted_edgelist, nx.read_weighted_edgelist, "edgelist", "edges"),
    rows("weighted_csv", nx.write_weighted_edgelist, nx.read_weighted_edgelist, "csv", "edges", ","),
    rows("adjlist", nx.write_adjlist, nx.read_adjlist, "adjlist", "adjlist"),
    rows("adjlist_csv", nx.write_adjlist, nx.read_adjlist, "adjlist", "adjlist", ","),
    rows("multiline", nx.write_multiline_adjlist, nx.read_multiline_adjlist, "multiline_adjlist", "multiline_adjlist"),
    whole("gml", partial(nx.write_gml, stringizer=str), nx.read_gml),
    whole("graphml", nx.write_graphml_xml, nx.read_graphml),
    whole("gexf", nx.write_gexf, nx.read_gexf),
    whole("net", nx.write_pajek, nx.read_pajek, names=AWKWARD + SPACED),
]
KINDS = [nx.Graph, nx.Graph, nx.DiGraph, nx.MultiGraph, nx.MultiDiGraph]


def random_graph(rng, kind, names, loops=0.0):
    graph, density = kind(), rng.choice([0.15, 0.3, 0.6, 1])
    graph.add_nodes_from(names)
    weight = rng.choice([lambda: 1, lambda: rng.randint(1, 5), lambda: rng.randint(1, 99), rng.random])
    for i, u in enumerate(names):
        for v in names if graph.is_directed() else names[i:]:
            if rng.random() < (loops if u == v else density):
                graph.add_edges_from([(u, v, {"weight": weight()}) for _ in range(rng.choice([1, 1, 2]))])
    return graph


def vertex(name):
    """What grundy calls a vertex that is written so."""
    text = str(name)
    return int(text) if text.removeprefix("-").isdecimal() and str(int(text)) == text and abs(int(text)) < 2**63 else text


def options(position):
    return position.options()


def refusal(path, directed, **given):
    """The error that reading gives, if any."""
    try:
        game = grundy.line_digraph(grundy.read(path, **given)) if directed else grundy.read(path, **given)
        options(grundy.token(grundy.union(game, grundy.directed_path(1)), 0) if directed else grundy.hackenbush(game, []))
    except grundy.InputError as error:
        return str(error)
    return None


def is_read_as(path, expected, **given):
    """Whether the file has just these vertices and edges. Hackenbush counts each repeat of an edge."""
    vertices, edges = [vertex(v) for v in expected], [(vertex(u), vertex(v)) for u, v in expected.edges()]
    graph = grundy.read(path, **given)
    try:
        if expected.is_directed():
            options(grundy.weighted_arc_kayles(grundy.read(path, **given | {"directed": False}), dict.fromkeys(vertices, 0)))
            return {(u, option.args[1]) for u in vertices for option in options(grundy.token(graph, u))} == set(edges)
        options(grundy.weighted_arc_kayles(graph, dict.fromkeys(vertices, 0)))
        return not options(grundy.hackenbush(graph, vertices, cut=edges))
    except grundy.InputError:
        return False


def outcome(writer, graph, path):
    """Checks one file, and takes the advice of each error that is true of it. Says how it came to be read."""
    writer.write(graph, path)
    written = graph if writer.keeps_isolated else graph.subgraph(v for v in graph if graph.degree(v))
    try:
        right = [written, writer.read(path, type(graph))]
    except (nx.NetworkXError, TypeError, ValueError, IndexError):
        right = [written]
    if not writer.keeps_isolated:
        # A row that starts with a # which nothing else shows to be a name is a comment, as it is to networkx.
        right.append(type(graph)([(u, v) for u, v in graph.edges() if not str(u).startswith("#")]))
    # If every name is a number, 007 is 7.
    for one in right[:]:
        numbers = {v: int(v) for v in one if str(v).removeprefix("+").isdecimal()}
        if len(set(numbers.values())) == len(one):
            right.append(nx.relabel_nodes(one, numbers))
    given = {}
    while error := refusal(path, graph.is_directed(), **given):
        spelt = {key: f'{key}="{value}"' if isinstance(value, str) else f"{key}={value}" for key, value in writer.truth.items()}
        advised = {key: value for key, value in writer.truth.items() if spelt[key] in error and key not in given}
        if not advised:
            return "refused"
        given |= dict([advised.popitem()])
    assert any(is_read_as(path, one, **given) for one in right), (given, path.name, list(graph.edges()), path.read_bytes())
    return "advised" if given else "read"


def file_for(writer, rng, folder):
    return folder / f"graph.{rng.choice([writer.extension, 'txt'])}{rng.choice(['', '', '.gz'])}"


@pytest.mark.parametrize("writer", WRITERS, ids=lambda writer: writer.name)
def test_a_file_with_awkward_names_gives_its_graph_or_a_refusal(writer, tmp_path, rounds=150):
    rng, outcomes = random.Random(writer.name), Counter()
    for _ in range(rounds):
        usual = rng.choice([PLAIN, list(range(9)), list(range(1, 10)), rng.sample(range(30), 9)])[: rng.randint(0, 7)]
        names = list({str(name): name for name in usual + rng.sample(writer.names, rng.choice([0, 1, 1, 2, 5]))}.values())
        rng.shuffle(names)
        graph = random_graph(rng, rng.choice(KINDS), names, loops=rng.choice([0, 0, 0.3]))
        outcomes[outcome(writer, graph, file_for(writer, rng, tmp_path))] += 1
    assert outcomes["read"] > rounds / 10 and outcomes["refused"] < rounds / 2, outcomes


@pytest.mark.parametrize("writer", WRITERS, ids=lambda writer: writer.name)
def test_a_plain_file_is_read_without_a_question(writer, tmp_path):
    rng = random.Random(writer.name)
    for _ in range(30):
        names = rng.choice([PLAIN, list(range(9)), list(range(1, 10))])[: rng.randint(5, 9)]
        graph = random_graph(rng, rng.choice(KINDS), names)
        # No vertex is isolated, and the first starts two rows, so that an edge list can be no adjacency list.
        graph.add_edges_from([(names[0], names[2]), *zip(names, names[1:])], weight=2)
        assert outcome(writer, graph, file_for(writer, rng, tmp_path)) == "read", list(graph.edges(data=True))


@pytest.mark.parametrize(("write", "kind"), [(nx.write_graph6, nx.Graph), (nx.write_sparse6, nx.MultiGraph)])
def test_codes_are_read(write, kind, tmp_path):
    rng = random.Random(6)
    for order in [*range(18), 32, 63, 64]:
        graph, path = random_graph(rng, kind, list(range(order)), loops=0.2 * (kind is nx.MultiGraph)), tmp_path / "graph.txt.gz"
        graph.remove_edges_from(list(graph.edges)[:-40])
        write(graph, path, header=order % 2 == 0)
        assert "to networkx" in refusal(path, False) if order == 1 and graph.size() else is_read_as(path, graph)


def test_a_drawing_is_refused(tmp_path):
    for write in nx.write_network_text, nx.write_latex:
        write(nx.path_graph(PLAIN), tmp_path / "graph.txt")
        assert "cannot be read" in refusal(tmp_path / "graph.txt", False)


def test_the_comparison_tells_graphs_apart(tmp_path):
    path = tmp_path / "graph.txt"
    path.write_text("a b\nb c\nb c\nd\n")
    for kind in nx.MultiGraph, nx.MultiDiGraph:
        same = kind({"a": ["b"], "b": [], "c": [], "d": []})
        same.add_edges_from(["bc", "bc"])
        changes = [("add_node", "e"), ("remove_node", "d"), ("add_edge", *"ac"), ("remove_edge", *"ab")]
        assert is_read_as(path, same)
        for method, *arguments in changes + [("remove_edge", *"bc")] * (kind is nx.MultiGraph):
            other = same.copy()
            getattr(other, method)(*arguments)
            assert not is_read_as(path, other), method
