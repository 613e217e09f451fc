"""Tables as NumPy arrays."""

import math
from collections.abc import Sequence
from typing import Any

import numpy

from . import _draw, _native
from ._answers import number
from ._errors import GrundyError
from ._family import Family
from ._networkx import as_given
from ._position import value_of
from ._run import Ran

UNKNOWN = -1


class Table(numpy.ndarray[Any, Any]):
    """An array that knows what it is a table of. Whatever is computed from it is a plain array.

    names:   the free names
    ranges:  the values of each name, if it has an axis for each
    points:  otherwise, the values of the names at each of its cells
    how:     how many of its cells are known in each way
    """

    names: tuple[str, ...] = ()
    ranges: tuple[Sequence[Any], ...] | None = None
    points: list[tuple[Any, ...]] | None = None
    how: dict[str, int] | None = None

    def __array_wrap__(self, array: Any, context: Any = None, return_scalar: bool = False) -> Any:
        return array[()] if return_scalar or array.ndim == 0 else array.view(numpy.ndarray)

    def __getitem__(self, key: Any) -> Any:
        return self.view(numpy.ndarray)[key]

    def __repr__(self) -> str:
        return repr(self.view(numpy.ndarray))

    def __reduce__(self) -> tuple[Any, ...]:
        return labelled, (self.view(numpy.ndarray), vars(self))

    def _repr_html_(self) -> str | None:
        if self.how is None or self.ndim > 2:
            return None
        foot = "; ".join(f"{count:,} by {how}" for how, count in self.how.items())
        if self.ranges is None:
            return _draw.grid(", ".join(self.names), [", ".join(map(str, point)) for point in self.points or ()], [""], self[:, None], foot)
        if self.ndim == 1:
            return _draw.grid(self.names[0], [""], self.ranges[0], self[None, :], foot)
        return _draw.grid(" \\ ".join(self.names), self.ranges[0], self.ranges[1], self[:, :], foot)


def labelled(cells: Any, labels: dict[str, Any]) -> Table:
    table: Table = cells.view(Table)
    vars(table).update(labels)
    return table


def table_of(ran: Ran, family: Family) -> Table:
    """Its cells are those that the engine wrote, unless it was stopped or they are not all 64-bit integers."""
    error, record = ran.error, ran.response
    if record is None:
        raise error or GrundyError("the table was not made")
    cells, shape = numpy.asarray(ran.cells), record["shape"]
    if shape and len(cells) < math.prod(shape):
        cells = numpy.pad(cells, (0, math.prod(shape) - len(cells)), constant_values=UNKNOWN)
    if record["outcomes"]:
        cells = numpy.array(["P", "N", "D", "?"])[cells]
    if record["others"]:
        cells = cells.astype(object)
        for place, text in record["others"]:
            cells[place] = _native.integer(text) or text
    labels = {"names": tuple(record["names"]), "how": dict(record["how"])}
    if shape is None:
        labels["points"] = [
            tuple(value_of(as_given(one, ran.scope), ran.scope) if isinstance(number(one), str) else number(one) for one in point)
            for point in record["points"]
        ]
    else:
        cells, labels["ranges"] = cells.reshape(shape), tuple(family.labels(name, ran.binding.rules) for name in record["names"])
    table = labelled(cells, labels)
    if error:
        error.partial = table
        raise error
    return table
