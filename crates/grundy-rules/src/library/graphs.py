"""What a rule can ask of a graph, a set of cells or a position, apart from the native functions."""

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    # These are native.
    _canonical: Any = ...
    _components: Any = ...
    _is_graph: Any = ...
    _without: Any = ...


def graph_degree(graph: Any, vertex: Any, /) -> int:
    return len(graph[vertex])


def graph_has_node(graph: Any, vertex: Any, /) -> bool:
    return vertex in graph


def graph_number_of_nodes(graph: Any) -> int:
    return len(graph)


def graph_number_of_edges(graph: Any) -> int:
    return len(graph.edges)


def graph_without(graph: Any, vertices: Any = (), edges: Any = ()) -> Any:
    return _without(graph, vertices, edges)


def components(cells: Any, adjacent: Any = None) -> Any:
    if adjacent is None:
        return _components(cells)
    left = set(cells)
    earlier: set[Any] = set()
    parts: list[frozenset[Any]] = []
    for first in sorted(left):
        if first in left:
            left.remove(first)
            part, met = [first], []
            for cell in part:
                for other in adjacent(cell):
                    if other in left:
                        left.remove(other)
                        part.append(other)
                    elif other in earlier:
                        met.append(other)
            earlier.update(part)
            # Two cells are joined even if only one names the other.
            if met:
                part += [cell for own in parts if not own.isdisjoint(met) for cell in own]
                parts = [own for own in parts if own.isdisjoint(met)]
            parts.append(frozenset(part))
    return parts


def _in_the_corner(squares: Any) -> Any:
    top, left = min(row for row, _ in squares), min(column for _, column in squares)
    return sorted((row - top, column - left) for row, column in squares)


def canonical(cells: Any) -> Any:
    if not isinstance(cells, (set, frozenset, tuple, list)) and _is_graph(cells):
        return _canonical(cells)
    squares = list(cells)
    if not squares:
        return frozenset(squares)
    best = _in_the_corner(squares)
    for turn in range(7):
        squares = [(column, row) if turn == 3 else (column, -row) for row, column in squares]
        best = min(best, _in_the_corner(squares))
    return frozenset(best)
