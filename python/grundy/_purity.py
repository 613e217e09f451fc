"""Finds a rule that runs through CPython and gives two answers for one position."""

import enum
import inspect
import numbers
from collections import Counter
from collections.abc import Callable, Hashable
from typing import Any

from ._bundle import Bundle
from ._errors import IMPURE, InputError
from ._notation import Written
from ._orders import copy_of_rules
from ._own import Game, OwnCall, Verdict
from ._position import Position

# The options of a position, or its verdict.
Listing = tuple[list[Position], Verdict | None]

# So many listings are checked, and after that one in SAMPLE, which is a prime so as to keep step with no pattern.
FIRST, SAMPLE = 64, 61


def outline(value: Any) -> object:
    """It is the same for two listings of one position. An object that each makes afresh need not be equal, so only its type counts."""
    kind = type(value)
    if kind is Position:
        parts: Counter[Hashable] = Counter()
        for copies, call in value._terms:
            parts[(call.game, outline(call.args), outline(call.kwargs)) if type(call) is OwnCall else built_in(call)] += copies
        return frozenset((+parts).items())
    if kind in (tuple, list):
        return tuple(map(outline, value))
    if kind in (set, frozenset, dict):
        return frozenset(map(outline, value.items() if kind is dict else value))
    return value if isinstance(value, str | bytes | range | enum.Enum | numbers.Real) and value == value else kind


def built_in(call: Written) -> Hashable:
    return None if "python(" in str(call) else str(call)


def digest(listing: Listing) -> int:
    return hash((frozenset(map(outline, listing[0])), listing[1]))


class Watch:
    """Lists some positions again: at once, much later, and with the sets backwards."""

    def __init__(self, bundle: Bundle, listing: Callable[[OwnCall, Callable[..., Any]], Listing]) -> None:
        self._bundle, self._listing, self._count = bundle, listing, 0
        self._early: list[tuple[OwnCall, int]] = []
        self._copies: dict[bool, dict[Game[...], Callable[..., Any]]] = {}

    def listing(self, call: OwnCall) -> Listing:
        self._count += 1
        if self._count > FIRST and self._count % SAMPLE:
            return self._listing(call, call.game._rule)
        # The copy is made before the rule can fill a memo.
        turned = self._by_copy(call, is_turned=True)
        listing = self._listing(call, call.game._rule)
        due = [(call, found := digest(listing))]
        if len(self._early) < FIRST:
            self._early += due
        else:
            due.append(self._early[self._count // SAMPLE % FIRST])
        for other, first in due:
            if digest(self._listing(other, other.game._rule)) != first:
                raise impure(other, f"{other} has given different options at two times; make whatever changes an argument")
        # A copy may differ for other reasons, such as a use of `globals()`.
        if turned not in (None, found) and self._by_copy(call, is_turned=False) == found:
            raise impure(call, f"those of {call} change with the order of a set; Python leaves that order open, so put `sorted(...)` around the set")
        return listing

    def _by_copy(self, call: OwnCall, is_turned: bool) -> int | None:
        if is_turned not in self._copies:
            self._copies[is_turned] = copy_of_rules(self._bundle, is_turned)
        rule = self._copies[is_turned].get(call.game)
        try:
            return digest(self._listing(call, rule)) if rule else None
        except Exception:
            return None


def impure(call: OwnCall, how: str) -> InputError:
    code = inspect.unwrap(call.game._rule).__code__
    error = InputError(f"{code.co_filename}, line {code.co_firstlineno}: {IMPURE}: {how}")
    error.file, error.line = code.co_filename, code.co_firstlineno
    return error
