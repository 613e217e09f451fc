"""What a rule can ask of a finite group. It means the same as in a rule file."""

import functools
from collections.abc import Iterable
from typing import Any

from . import _native
from ._errors import natively
from ._notation import REGISTRY, Written


class Listed:
    def __init__(self, law: _native.Group) -> None:
        self.law, self.elements = law, tuple(law.elements())
        self.numbers = {element: number for number, element in enumerate(self.elements)}

    def number(self, element: Any) -> int:
        if element not in self.numbers:
            raise ValueError(f"the group has no element {element!r:.60}")
        return self.numbers[element]


@functools.lru_cache(16)
def listed(text: str) -> Listed | None:
    law = natively(_native.Group.of, text) if text.partition("(")[0] in REGISTRY and " + " not in text else None
    return Listed(law) if law else None


class Group(Written):
    """The attributes that only a group has. `abelian_group(...)` is both a group and a position."""

    __slots__ = ()

    @property
    def _group(self) -> Listed:
        if (group := listed(str(self))) is None:
            raise AttributeError(f"{self!s:.60} is not a group")
        return group

    @property
    def elements(self) -> tuple[Any, ...]:
        """The elements of a group, from the identity on."""
        return self._group.elements

    @property
    def identity(self) -> Any:
        """The identity of a group."""
        return self.elements[0]

    def product(self, *elements: Any) -> Any:
        """The product of elements of a group. Of two permutations, the first is applied first."""
        group = self._group
        return group.elements[functools.reduce(group.law.product, map(group.number, elements), 0)]

    def inverse(self, element: Any, /) -> Any:
        """The inverse of an element of a group."""
        group = self._group
        return group.elements[group.law.inverse(group.number(element))]

    def generated(self, elements: Iterable[Any], /) -> frozenset[Any]:
        """The elements of the subgroup that these generate."""
        group, members, seen, generators = self._group, [0], {0}, []
        for number in map(group.number, elements):
            if number not in seen:
                generators.append(number)
                for member in members:
                    new = {group.law.product(member, generator) for generator in generators} - seen
                    members += new
                    seen |= new
        return frozenset(group.elements[number] for number in members)
