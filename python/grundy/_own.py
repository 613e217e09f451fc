"""A user's own games."""

import enum
import functools
import inspect
from collections.abc import Callable, Generator, Hashable, Iterator
from typing import Any, Generic, ParamSpec, cast

from ._errors import InputError
from ._notation import Scope, Writer, Written, joined
from ._position import Call, Position, Sketch

Arguments = ParamSpec("Arguments")
CACHED = type(functools.cache(int))


class Verdict(enum.Enum):
    """What a rule returns to end the game for the player to move."""

    WIN, LOSS = True, False

    def __repr__(self) -> str:
        return self.name


WIN, LOSS = Verdict.WIN, Verdict.LOSS

# The games that text can name: the last that was defined under each name.
DEFINED: dict[str, "Game[...]"] = {}


def copied(value: Any) -> Any:
    """A copy that a rule cannot change."""
    kind = type(value)
    if kind is dict:
        return {key: copied(member) for key, member in value.items()}
    return kind(map(copied, value)) if kind in (list, tuple) else set(value) if kind is set else value


PLAIN = frozenset({int, str})


def frozen(value: Any) -> object:
    """A key that keeps 1, 1.0 and True apart, as a rule can."""
    kind = type(value)
    if kind in PLAIN:
        return value
    if kind in (list, tuple, set, frozenset, dict):
        members = value.items() if kind is dict else value
        members = members if PLAIN.issuperset(map(type, members)) else map(frozen, members)
        return kind, (frozenset if kind in (set, frozenset) else tuple)(members)
    return kind, repr(value) if kind is float else value


class Game(Generic[Arguments]):
    """A function that `@grundy.game` has made a game. A call to it gives a position."""

    __name__: str
    __qualname__: str

    def __init__(self, function: Callable[Arguments, Iterator[object]]) -> None:
        functools.update_wrapper(self, function)
        self._rule = cast(Callable[..., Generator[Any, None, Any]], function)
        self._signature = inspect.signature(function)
        self._is_plain = all(parameter.default is parameter.empty for parameter in self._signature.parameters.values())

    def __call__(self, *args: Arguments.args, **kwargs: Arguments.kwargs) -> Position:
        given, named = (args, kwargs) if self._is_plain and not kwargs else self._standard(args, kwargs)
        if not named and PLAIN.issuperset(map(type, given)):
            return Position(((1, OwnCall(self, given, named, (self._rule, given), False)),))
        key = (self._rule, frozen(given), frozen(named) if named else None)
        try:
            hash((given, *named.values()))
        except TypeError:
            writer = Writer(for_own=True)
            text = writer.call(self.__name__, given, named)
            if any(type(part) is Sketch for part in writer.inner):
                return cast(Position, Sketch(text, [self._head(), *writer.inner]))
            return Position(((1, OwnCall(self, copied(given), copied(named), key, True)),))
        return Position(((1, OwnCall(self, given, named, key, False)),))

    def _head(self) -> Call:
        return Call(f"{self.__name__}()", {self.__name__: self})

    def _standard(self, args: tuple[Any, ...], kwargs: dict[str, Any]) -> tuple[tuple[Any, ...], dict[str, Any]]:
        """A parameter with a default is a keyword, and is left out if it has that value."""
        bound = self._signature.bind(*args, **kwargs)
        parameters, given, named = self._signature.parameters, list[Any](), dict[str, Any]()
        has_rest = any(parameters[name].kind == inspect.Parameter.VAR_POSITIONAL for name in bound.arguments)
        for name, value in bound.arguments.items():
            kind, default = parameters[name].kind, parameters[name].default
            if kind == inspect.Parameter.VAR_POSITIONAL:
                given += value
            elif kind == inspect.Parameter.VAR_KEYWORD:
                named.update(value)
            elif kind != inspect.Parameter.KEYWORD_ONLY and (
                default is inspect.Parameter.empty or has_rest or kind == inspect.Parameter.POSITIONAL_ONLY
            ):
                given.append(value)
            elif type(value) is not type(default) or value != default:
                named[name] = value
        return tuple(given), named

    def __eq__(self, other: object) -> bool:
        return self._rule is other._rule if isinstance(other, Game) else NotImplemented

    def __hash__(self) -> int:
        return hash(self._rule)

    def __reduce__(self) -> str:
        return self.__qualname__

    def __repr__(self) -> str:
        return f"<game {self.__name__}{self._signature}>"


class OwnCall(Written):
    """A call to a user's game. Rules make millions, so it is not written out until that is needed."""

    __slots__ = ("game", "args", "kwargs", "key", "may_change")

    def __init__(self, game: Game[...], args: tuple[Any, ...], kwargs: dict[str, Any], key: Hashable, may_change: bool) -> None:
        self.game, self.args, self.kwargs, self.key, self.may_change = game, args, kwargs, key, may_change

    def __str__(self) -> str:
        return Writer(for_own=True).call(self.game.__name__, self.args, self.kwargs)

    @property
    def _scope(self) -> Scope:
        writer = Writer(for_own=True)
        writer.call("", self.args, self.kwargs)
        return joined([self.game._head(), *writer.inner]) if writer.inner else {self.game.__name__: self.game}


def game(function: Callable[Arguments, Iterator[object]]) -> Game[Arguments]:
    """Makes a game of a generator that yields its options.

    >>> @game
    ... def paper_strip(n):
    ...     for left in range(n - 1):
    ...         yield paper_strip(left) + paper_strip(n - 2 - left)

    It is compiled as a rule file is, with the helpers and constants that it uses, as they stand at each question. Any other
    Python runs through CPython, with a `SlowWarning`. From here on, text may use its name too.
    """
    while isinstance(function, CACHED):
        function = function.__wrapped__
    if not inspect.isgeneratorfunction(inspect.unwrap(function)) or not function.__name__.isidentifier():
        raise InputError(f"`{getattr(function, '__name__', function)}` is not a game: a game is a `def` that gives its options with `yield`")
    made = DEFINED[function.__name__] = Game(function)
    return cast(Game[Arguments], made)
