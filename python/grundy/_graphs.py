"""What a rule can ask of a graph. It means the same as in a rule file."""

import functools
from collections.abc import Collection, Iterable, Iterator, Set
from typing import Any, Self

from . import _native
from ._errors import InputError, natively
from ._notation import Writer, Written, may_read

# Each vertex with its neighbours, all in the order of the vertices.
Adjacency = dict[Any, tuple[Any, ...]]


def adjacency_from(vertices: tuple[Any, ...], edges: Iterable[tuple[int, int]]) -> Adjacency:
    """The edges join places, and are in increasing order."""
    near: list[list[Any]] = [[] for _ in vertices]
    for u, v in edges:
        near[u].append(vertices[v])
        near[v].append(vertices[u])
    adjacency = dict(zip(vertices, map(tuple, near)))
    if len(adjacency) < len(vertices):
        raise InputError("two vertices of the graph have names that are equal in Python")
    return adjacency


@functools.lru_cache(256)
def adjacency_of(text: str) -> Adjacency | None:
    found = natively(_native.graph, text)
    return None if found is None else adjacency_from(*found)


def edges_of(adjacency: Adjacency) -> Iterator[tuple[Any, Any]]:
    places = {vertex: place for place, vertex in enumerate(adjacency)}
    return ((u, v) for u, near in adjacency.items() for v in near if places[u] < places[v])


class View(Set[Any]):
    """`G.nodes` or `G.edges`. As in networkx, it may be called too."""

    def __init__(self, adjacency: Adjacency) -> None:
        self._adjacency = adjacency

    @classmethod
    def _from_iterable(cls, members: Iterable[Any]) -> set[Any]:
        return set(members)

    def __call__(self) -> Self:
        return self

    def __repr__(self) -> str:
        return f"{type(self).__name__}({tuple(self)!r})"


class NodeView(View):
    def __iter__(self) -> Iterator[Any]:
        return iter(self._adjacency)

    def __len__(self) -> int:
        return len(self._adjacency)

    def __contains__(self, vertex: object) -> bool:
        return vertex in self._adjacency


class EdgeView(View):
    def __iter__(self) -> Iterator[tuple[Any, Any]]:
        return edges_of(self._adjacency)

    def __len__(self) -> int:
        return sum(map(len, self._adjacency.values())) // 2

    def __contains__(self, pair: Any) -> bool:
        u, v = pair
        return v in self._adjacency.get(u, ())


class Graph(Written):
    """The part of a structure that only a graph has. It is listed when it is first looked into."""

    __slots__ = ("_text", "_listed")

    def __init__(self, text: str) -> None:
        self._text = text
        self._listed: Adjacency | None = None

    def _if_graph(self) -> Adjacency | None:
        if self._listed is None:
            self._listed = (adjacency_of.__wrapped__ if may_read(self._text) else adjacency_of)(self._text)
        return self._listed

    @property
    def _adjacency(self) -> Adjacency:
        if (adjacency := self._if_graph()) is None:
            raise AttributeError(f"{self._text:.60} is not a graph")
        return adjacency

    def _another(self, adjacency: Adjacency) -> Self:
        is_numbered = all(type(vertex) is int and vertex == place for place, vertex in enumerate(adjacency))
        made = type(self)(Writer().call("graph", [len(adjacency) if is_numbered else list(adjacency), list(edges_of(adjacency))], {}))
        made._listed = adjacency
        return made

    def _induced(self, kept: Collection[Any], gone: Collection[tuple[Any, Any]] = ()) -> Self:
        return self._another({u: tuple(v for v in near if v in kept and (u, v) not in gone) for u, near in self._adjacency.items() if u in kept})

    def _distances(self, start: Any) -> dict[Any, int]:
        adjacency, distances, reached = self._adjacency, {start: 0}, [start]
        for u in reached:
            for v in adjacency[u]:
                if v not in distances:
                    distances[v] = distances[u] + 1
                    reached.append(v)
        return distances

    def _components(self) -> list[Self]:
        left, parts = set(self._adjacency), []
        for first in self._adjacency:
            if first in left:
                left.difference_update(part := self._distances(first))
                parts.append(self._induced(part))
        return parts

    def _canonical(self) -> Self:
        places = {vertex: place for place, vertex in enumerate(self._adjacency)}
        edges = natively(_native.canonical, len(places), [(places[u], places[v]) for u, v in self.edges])
        return self._another(adjacency_from(tuple(places.values()), edges))

    @property
    def nodes(self) -> NodeView:
        """The vertices of a graph."""
        return NodeView(self._adjacency)

    @property
    def edges(self) -> EdgeView:
        """The edges of a graph. A pair is among them in either order."""
        return EdgeView(self._adjacency)

    def neighbors(self, vertex: Any, /) -> tuple[Any, ...]:
        return self._adjacency[vertex]

    __getitem__ = neighbors

    def degree(self, vertex: Any, /) -> int:
        return len(self._adjacency[vertex])

    def has_node(self, vertex: Any, /) -> bool:
        return vertex in self._adjacency

    def has_edge(self, u: Any, v: Any, /) -> bool:
        return (u, v) in self.edges

    def number_of_nodes(self) -> int:
        return len(self.nodes)

    def number_of_edges(self) -> int:
        return len(self.edges)

    def distance(self, u: Any, v: Any, /) -> float:
        """The length of a shortest path, or `inf`."""
        if v not in self._adjacency:
            raise KeyError(v)
        return self._distances(u).get(v, float("inf"))

    def subgraph(self, vertices: Iterable[Any], /) -> Self:
        """The graph on these vertices, which keep their names."""
        return self._induced(set(vertices))

    def without(self, vertices: Iterable[Any] = (), edges: Iterable[Any] = ()) -> Self:
        """The graph without these vertices and edges."""
        return self._induced(self._adjacency.keys() - set(vertices), {pair for u, v in edges for pair in ((u, v), (v, u))})
