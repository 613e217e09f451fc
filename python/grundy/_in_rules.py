"""The functions that a rule file has without an import, for CPython."""

from collections.abc import Callable, Iterable
from typing import Any, TypeVar, overload

from ._notation import Writer, Written, is_graph
from ._own import Game, OwnCall, copied
from ._position import Position, Structure, arguments_of

Cell = TypeVar("Cell")


def as_position(given: object) -> Position:
    if type(given) is Position:
        return given
    if type(given) is int and given == 0:
        return Position()
    raise TypeError(f"expected a position, found {given!r:.60}")


def move(text: object, option: Position | int) -> Position:
    """The option, with words for the move that leads to it: `yield move(f"take {k}", heap(n - k))`."""
    worded = Position(as_position(option)._terms)
    worded._words = str(text)
    return worded


def options(position: Position | int, /) -> list[Position]:
    """The options of any position. A move in a sum is one in any of its terms."""
    terms, found = tuple(term for term in as_position(position)._terms if term[0]), []
    for place, (copies, call) in enumerate(terms):
        before = terms[:place] + ((copies - 1, call),) * (copies > 1)
        found += [Position(before + option._terms + terms[place + 1 :]) for option in options_of_one(call)]
    return found


def options_of_one(call: Written) -> list[Position]:
    if type(call) is not OwnCall:
        game = call._scope.get(str(call).partition("(")[0])
        if not isinstance(game, Game):
            return Position(((1, call),)).options()
        _, args, kwargs = arguments_of(str(call), call._scope)
    else:
        game, args, kwargs = call.game, copied(call.args), copied(call.kwargs)
    rule, found = game._rule(*args, **kwargs), []
    try:
        while True:
            found.append(as_position(next(rule)))
    except StopIteration as end:
        if end.value is not None:
            raise TypeError("`options` is given a position that ends with WIN or LOSS") from None
    return found


def as_graph(given: Any) -> Structure:
    """A graph of networkx is taken as it would be by a built-in game."""
    if is_graph(given):
        return Structure(Writer().graph(given))
    if not isinstance(given, Structure):
        raise TypeError(f"expected a graph, found {given!r:.60}")
    return given


@overload
def components(cells: Any) -> list[Structure]: ...
@overload
def components(cells: Iterable[Cell], adjacent: Callable[[Cell], Iterable[Cell]]) -> list[frozenset[Cell]]: ...
def components(cells: Any, adjacent: Callable[[Any], Iterable[Any]] | None = None) -> list[Any]:
    """The connected parts of a graph, or those of a set where `adjacent(cell)` gives the neighbours of a cell."""
    if adjacent is None:
        return as_graph(cells)._components()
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


def in_the_corner(squares: list[tuple[int, int]]) -> list[tuple[int, int]]:
    top, left = min(row for row, _ in squares), min(column for _, column in squares)
    return sorted((row - top, column - left) for row, column in squares)


def canonical(cells: Any) -> Any:
    """One graph for all that are isomorphic, or one frozenset of pairs `(row, column)` for all its shifts, turns and reflections."""
    if isinstance(cells, Structure) or is_graph(cells):
        return as_graph(cells)._canonical()
    images = [list(cells)]
    for turn in range(7):
        images.append([(column, row) if turn == 3 else (column, -row) for row, column in images[-1]])
    return frozenset(min(map(in_the_corner, images)) if images[0] else ())
