"""Gathers decorated games, with all that they use, into the text of one rule file."""

import bisect
import collections
import functools
import heapq
import inspect
import itertools
import math
import operator
import re
import sys
import sysconfig
from collections.abc import Iterable
from types import FunctionType, ModuleType
from typing import Any, NamedTuple

from ._in_rules import canonical, components, move, options
from ._networkx import STRING, is_simple, listed
from ._notation import Writer, in_order, is_built_in, is_whole, may_read
from ._own import CACHED, Game, Verdict
from ._position import Structure
from ._source import default_name, outer_names, source_of
from ._uses import uses_of

MODULES = (math, itertools, functools, bisect, collections, heapq, operator)
IN_RULES = (canonical, components, move, options)
LIBRARIES = tuple({sysconfig.get_path(kind) for kind in ("stdlib", "purelib", "platlib")})
# A rule file is no longer than this.
MAX_TEXT = 256 << 10


class Place(NamedTuple):
    file: str
    line: int


class Obstacle(NamedTuple):
    place: Place
    reason: str


def literal(value: Any, mutable: list[int], depth: int = 0) -> str | None:
    """`mutable` gets the address of each list, set and dict in it."""
    kind = type(value)
    if value is None or kind in (bool, str, range):
        return repr(value)
    if kind is float:
        return f'float("{value!r}")'
    if kind is int or kind.__module__ == "numpy" and not hasattr(value, "__len__") and is_whole(value):
        return Writer().write(value)
    if kind not in (tuple, list, set, frozenset, dict) or depth > 50 or len(value) > MAX_TEXT:
        return None
    mutable += [id(value)] * (kind in (list, set, dict))
    words = ""
    for member in value.items() if kind is dict else in_order(value) if kind in (set, frozenset) else value:
        if (word := literal(member, mutable, depth + 1)) is None:
            return None
        words += f"{word},"
    return f"({words})" if kind is tuple else f"[{words}]" if kind is list else f"{kind.__name__}([{words}])"


def qualified(text: str) -> str:
    """A graph or a group in the notation, with names that no name of the user's can hide."""
    return re.sub(rf"{STRING}|\b(\w+\()", lambda found: f"grundy__.{found[1]}" if found[1] else found[0], text)


def home(value: Any) -> str | None:
    """The module that a rule file may import this function from."""
    if is_built_in(value) or any(value is own for own in IN_RULES):
        return "grundy"
    name = getattr(value, "__name__", None) if callable(value) else None
    return next((module.__name__ for module in MODULES if isinstance(name, str) and getattr(module, name, None) is value), None)


def is_library(function: FunctionType) -> bool:
    """Whether it is installed."""
    return (getattr(sys.modules.get(function.__module__), "__file__", None) or "").startswith(LIBRARIES)


class Bundle:
    """What some games reach, as it stands now."""

    def __init__(self, games: Iterable[Game[...]]) -> None:
        self.games: dict[str, Game[...]] = {}
        # The first thing that a rule file cannot hold.
        self.obstacle: Obstacle | None = None
        self.has_verdicts = False
        # Whether the definitions are all there, and each name has one meaning.
        self.has_sources = True
        # The constants that are graphs of networkx.
        self.graphs: dict[str, Any] = {}
        self._mutable: list[int] = []
        self._identity: Place | None = None
        self._bound: dict[str, object] = {}
        self._seen: set[object] = set()
        # Imports and constants, then definitions, and last their other names.
        self._sections: list[list[tuple[str, Place]]] = [[], [], []]
        for game in games:
            code = inspect.unwrap(game._rule).__code__
            self.start = Place(code.co_filename, code.co_firstlineno)
            self._bind(game.__name__, game, self.start)
        # Whether the text has two copies of something that is one object in Python.
        self.is_aliased = len(set(self._mutable)) < len(self._mutable)
        if self.is_aliased and self._identity:
            self._object(self._identity, "this uses `is`, and a list, a set or a dict outside it has two names")
        lines = [line for section in self._sections for line in section]
        self.text, self.places = "".join(f"{text}\n" for text, _ in lines), [place for _, place in lines]

    @property
    def definitions(self) -> str:
        return "".join(f"{text}\n" for text, _ in self._sections[1])

    @property
    def values(self) -> dict[str, object]:
        """What each name stands for, unless it is a builtin."""
        return {name: value for name, value in self._bound.items() if value is not Bundle}

    def _is_own(self, value: object) -> bool:
        """Whether it is a function of the user's, who may have installed the module of a game too."""
        if not isinstance(value, FunctionType):
            return False
        return not is_library(value) or any(value.__module__ == game.__module__ for game in self.games.values())

    def _object(self, place: Place, reason: str) -> None:
        self.obstacle = self.obstacle or Obstacle(place, reason)

    def _claim(self, name: str, value: object, place: Place) -> bool:
        """Whether the name is new. One file has one meaning for it."""
        if self._bound.get(name, value) is not value:
            self.has_sources = False
            self._object(place, f"`{name}` means two things in these rules")
        self._bound[name] = value
        is_new = (name, id(value)) not in self._seen
        self._seen.add((name, id(value)))
        return is_new

    def _bind(self, name: str, value: Any, place: Place) -> None:
        if not self._claim(name, value, place):
            return
        if isinstance(value, Verdict):
            self.has_verdicts = True
            if name != value.name:
                self._object(place, f"`{name}` is another name for {value.name}")
        elif (text := literal(value, self._mutable)) is not None:
            self._sections[0].append((f"{name} = {text}", place))
        elif is_simple(value) or type(value) is Structure and not may_read(str(value)):
            self.graphs.update({} if type(value) is Structure else {name: value})
            self._bind("grundy__", sys.modules["grundy"], place)
            self._sections[0].append((f"{name} = {qualified(listed(value) if name in self.graphs else str(value))}", place))
        elif isinstance(value, ModuleType) and (value in MODULES or value.__name__ == "grundy"):
            self._sections[0].append((f"import {value.__name__} as {name}", place))
        elif module := home(value):
            self._sections[0].append((f"from {module} import {value.__name__} as {name}", place))
        elif isinstance(value, Game) and name != value.__name__:
            self._sections[2].append((f"{name} = {value.__name__}", place))
            self._bind(value.__name__, value, place)
        elif isinstance(value, Game):
            self.games[name] = value
            self._define(name, value._rule, place)
        elif isinstance(value, CACHED) and self._is_own(value.__wrapped__):
            self._bind("cache__", functools.cache, place)
            self._sections[1].append(("@cache__", place))
            self._define(name, value.__wrapped__, place)
        elif self._is_own(value):
            self._define(name, value, place)
        else:
            self._object(place, f"`{name}` is outside the language of rule files")

    def _define(self, name: str, function: Any, place: Place) -> None:
        if not isinstance(function, FunctionType):
            self.has_sources = False
            return self._object(place, f"`{name}` is not a plain function")
        code = function.__code__
        here, source = Place(code.co_filename, code.co_firstlineno), source_of(function, name)
        if source is None:
            self.has_sources = False
            self._object(here, f"the source of `{name}` cannot be found, or has changed")
        else:
            self._sections[1] += [(text, Place(here.file, line)) for text, line in zip(source.text.split("\n"), source.lines)]
        self.has_verdicts |= any(verdict in code.co_names for verdict in Verdict.__members__)
        self._identity = here if "IDENTITY" in uses_of(code).operations else self._identity
        defaults = zip(reversed(code.co_varnames[: code.co_argcount]), reversed(function.__defaults__ or ()))
        for parameter, value in [*defaults, *(function.__kwdefaults__ or {}).items()]:
            self._bind(default_name(name, parameter), value, here)
        cells = dict(zip(code.co_freevars, function.__closure__ or ()))
        for used, line in outer_names(code).items():
            try:
                value = cells[used].cell_contents if used in cells else function.__globals__[used]
            except (KeyError, ValueError):
                # It is a builtin, and must not be hidden by a name of another module.
                self._claim(used, Bundle, Place(here.file, line))
            else:
                self._bind(used, value, Place(here.file, line))
