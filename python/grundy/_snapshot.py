"""Shows that a function depends on nothing but some plain values, and writes those down.

It goes by lists of what is known to be constant. Anything else might read a file, a clock or a random number, so it is refused.
"""

import builtins
import functools
import inspect
import itertools
import math
import re
from collections.abc import Hashable, Iterable
from types import FunctionType, ModuleType, SimpleNamespace
from typing import Any

from ._notation import is_built_in, may_read
from ._own import Game, OwnCall, Verdict
from ._position import Position, Structure
from ._uses import Path, Uses, uses_of

ATOMS = {type(None), bool, int, str, bytes, Verdict}
MUTABLE = {list, set, dict}
DATA = {*ATOMS, *MUTABLE, float, range, tuple, frozenset}

# `format` is left out, since its fields can name any attribute.
METHODS = {name for kind in DATA - {Verdict} for name in dir(kind) if not name.startswith(("_", "format"))} | {"from_iterable"}
CHANGES = {name for kind in MUTABLE for name in dir(kind)} - {*dir(tuple), *dir(frozenset), "get", "keys", "values", "items", "fromkeys"}

PURE_BUILTINS = """abs all any ascii bin bool chr dict divmod enumerate filter float format frozenset hex int iter len list map max min next
    oct ord pow range repr reversed round set slice sorted str sum tuple zip""".split()
PURE = {id(getattr(builtins, name)) for name in PURE_BUILTINS} | {id(functools.reduce), id(functools.partial)}
PURE |= {id(value) for module in (math, itertools) for name, value in vars(module).items() if callable(value) and name[0] != "_"}
PURE |= {id(value) for value in vars(builtins).values() if isinstance(value, type) and issubclass(value, BaseException)}
# These depend on nothing either, but would tell a stand-in from a number, or show how often they are called.
PURE_IN_RULES = PURE | {id(type), id(isinstance), id(callable), id(print)}

PLAIN_LOOKUPS = [kind.__getattribute__ for kind in (object, type, ModuleType, FunctionType, SimpleNamespace)]

# Each of these treats a stand-in as it would the number, or raises an exception. `is`, `match` and `except` do not.
TRACEABLE = re.compile(
    r"""RESUME|NOP|NOT_TAKEN|PRECALL|CALL.*|KW_NAMES|PUSH_NULL|POP_TOP|POP_ITER|COPY.*|SWAP|MAKE_.*|SET_FUNCTION_ATTRIBUTE|IN_PLACE
    |LOAD_(CONST|SMALL_INT|COMMON_CONSTANT|ASSERTION_ERROR|FAST.*|GLOBAL|DEREF|CLOSURE|ATTR|METHOD)|STORE_(FAST.*|DEREF|SUBSCR)
    |BINARY_.*|UNARY_.*|COMPARE_OP|CONTAINS_OP|TO_BOOL|FORMAT_.*|CONVERT_VALUE|BUILD_.*|UNPACK_.*|(LIST|DICT)_.*|SET_(ADD|UPDATE)|MAP_ADD
    |GET_ITER|FOR_ITER|END_FOR|JUMP_.*|POP_JUMP_.*(TRUE|FALSE)|RETURN_.*|YIELD_VALUE|RAISE_VARARGS|RERAISE""",
    re.VERBOSE,
)


class Unproved(Exception):
    """Something is not known to be constant."""


def require(holds: object) -> None:
    if not holds:
        raise Unproved


def attribute(owner: object, name: str) -> object:
    """One that is just looked up, with no code run."""
    require(type(owner).__getattribute__ in PLAIN_LOOKUPS)
    found = inspect.getattr_static(owner, name, Unproved)
    require(found is not Unproved and (not hasattr(type(found), "__get__") or getattr(owner, "__dict__", {}).get(name) is found))
    return found


class Snapshot:
    """All that some values lead to. With `of_rules` that includes the rules of games, which otherwise only name positions."""

    def __init__(self, values: Iterable[object], of_rules: bool) -> None:
        self.parts: list[object] = []
        self.uses: list[Uses] = []
        self.has_mutable = False
        self._of_rules, self._pure = of_rules, PURE_IN_RULES if of_rules else PURE
        # Each object is held, so that no other can take its address.
        self._seen: dict[int, tuple[int, object]] = {}
        self._add_all(values)

    def _add_all(self, values: Iterable[object]) -> None:
        for value in values:
            self._add(value)
        self.parts.append(None)

    def _add(self, value: Any) -> None:
        kind = type(value)
        if kind in ATOMS or kind in (float, range):
            return self.parts.append((kind, value if kind in ATOMS else repr(value)))
        if id(value) in self._seen:
            return self.parts.append(self._seen[id(value)][0])
        self._seen[id(value)] = (len(self._seen), value)
        self.parts.append((kind,))
        if kind in DATA:
            self.has_mutable |= kind in MUTABLE
            self._add_all(itertools.chain(*value.items()) if kind is dict else value)
        elif id(value) in self._pure or is_built_in(value):
            require(not (self._of_rules and may_read(value.__name__)))
            self.parts.append(value)
        elif kind in (Position, Structure):
            if self._of_rules:
                self._add_position(value)
        else:
            # Wherever it is passed, only a method's name can follow it.
            require(kind in (Game, FunctionType, functools.partial) and METHODS.isdisjoint(vars(value)))
            if kind is FunctionType:
                self._add_function(value)
            elif kind is functools.partial:
                self._add_all([value.func, value.args, tuple(value.keywords.items())])
            elif self._of_rules:
                self._add(value._rule)

    def _add_position(self, value: Position | Structure) -> None:
        for copies, call in value._terms if isinstance(value, Position) else [(1, value)]:
            if type(call) is OwnCall:
                self._add_all([copies, call.game, call.args, call.kwargs])
            else:
                require(not may_read(str(call)) and not call._scope)
                self._add_all([copies, str(call)])
        self.parts.append(None)

    def _add_function(self, function: FunctionType) -> None:
        uses = uses_of(function.__code__)
        require(uses.is_closed and uses.methods <= METHODS)
        self.uses.append(uses)
        self.parts += [function, function.__code__]
        self._add_all([function.__defaults__, tuple((function.__kwdefaults__ or {}).items())])
        self._add_all(self._follow(function, path) for path in uses.paths)

    def _follow(self, function: FunctionType, path: Path) -> object:
        if path.is_global:
            names = function.__globals__ if path.name in function.__globals__ else function.__builtins__
            require(type(names) is dict and path.name in names)
            value = names[path.name]
        else:
            try:
                value = (function.__closure__ or ())[function.__code__.co_freevars.index(path.name)].cell_contents
            except ValueError:
                raise Unproved from None
        for place, name in enumerate(path.attributes):
            if type(value) in DATA or id(value) in self._pure:
                require(METHODS.issuperset(path.attributes[place:]))
                break
            value = attribute(value, name)
        return value


def state_of(games: Iterable[Game[...]]) -> Hashable | None:
    """All that these games depend on, if that is known. They are the same games whenever this is the same."""
    try:
        return tuple(Snapshot(games, of_rules=True).parts)
    except (Unproved, RecursionError):
        return None


def is_traceable(function: object) -> bool:
    """Whether one call with stand-ins that ends well shows what every call gives."""
    try:
        snapshot = Snapshot([function], of_rules=False)
    except (Unproved, RecursionError):
        return False
    steps = {step for uses in snapshot.uses for step in uses.operations}
    names = {name for uses in snapshot.uses for names in [uses.methods, *(path.attributes for path in uses.paths)] for name in names}
    may_change = not CHANGES.isdisjoint(names) or not steps.isdisjoint({"IN_PLACE", "STORE_SUBSCR"})
    return all(map(TRACEABLE.fullmatch, steps)) and not (may_change and snapshot.has_mutable)
