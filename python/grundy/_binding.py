"""Gives the engine the user's games that a text names: compiled if they can be, and otherwise through CPython."""

import codecs
import functools
import os
import re
import warnings
from collections import ChainMap
from collections.abc import Hashable, Iterable, MutableMapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

from . import _native
from ._bundle import Bundle, Obstacle, Place
from ._cpython import Guard, Runner, is_plain
from ._errors import IMPURE, InputError, SlowWarning, natively
from ._networkx import Differs, Uses, is_simple, listed, objects_in
from ._notation import REGISTRY, Scope, called_in
from ._own import DEFINED, Game
from ._snapshot import state_of

# The name of a bundle in the engine's messages.
BUNDLE = "<games>"
LOCATED = re.compile(rf"{BUNDLE}, line (\d+): (.*)", re.DOTALL)
WARNED: dict[Any, Any] = {}

Files = str | os.PathLike[str] | Iterable[str | os.PathLike[str]] | None


# What a name stands for if it has meant different games at different points of a family.
AMBIGUOUS = "ambiguous"


@functools.lru_cache(64)
def place_of_file(_name: str, _text: str) -> list[_native.Rules]:
    return []


def loaded(name: str, text: str) -> _native.Rules:
    """It is kept, with all that has been solved, as long as its rules have changed nothing at its top level."""
    kept = place_of_file(name, text)
    if not kept or not kept[0].is_unchanged():
        kept[:] = [natively(_native.Rules.of_text, name, text, name == BUNDLE)]
    return kept[0]


@dataclass(frozen=True)
class RuleFile:
    name: str
    text: str = field(repr=False)


def read(path: str | os.PathLike[str]) -> RuleFile:
    try:
        data = Path(path).read_bytes()
    except OSError as error:
        raise InputError(f"cannot read {os.fspath(path)!r}: {error.strerror}") from None
    return RuleFile(os.fspath(path), data.decode("utf-16" if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)) else "utf-8", "replace"))


def scope_of(texts: Iterable[str], files: Files) -> dict[str, Any]:
    """What the names of some texts mean: the functions of these files, and then the decorated games."""
    scope: dict[str, Any] = {name: DEFINED[name] for text in texts for name in called_in(text) & DEFINED.keys()} if DEFINED else {}
    for file in map(read, [files] if isinstance(files, str | os.PathLike) else files or ()):
        scope.update(dict.fromkeys(loaded(file.name, file.text).names(), file))
    return scope


class Query(NamedTuple):
    """The texts of a command that can go to the engine with their graphs of networkx spelled out."""

    position: str
    ranges: Sequence[str] = ()


@dataclass
class Binding:
    rules: list[_native.Rules]
    # It has all the games that play can reach.
    scope: MutableMapping[str, Any]
    bundle: Bundle | None = None
    guards: list[Guard] = field(default_factory=list)
    # For games that run through CPython, whether all that they depend on is known.
    is_known: bool = False
    # For compiled games, the `graph(...)` that stands for each `python("...")`.
    graphs: dict[str, str] = field(default_factory=dict)

    def is_constant(self) -> bool:
        """Whether these very rules will always give what they have given."""
        return all(rules.is_unchanged() for rules in self.rules[: -1 if self.guards and self.is_known else None])

    def was_unfaithful(self) -> bool:
        """Whether compiled rules have changed something of which they may have two copies. CPython then takes over."""
        if not self.bundle or not self.bundle.is_aliased or self.guards or self.rules[-1].is_unchanged():
            return False
        REFUSED[self.bundle.text] = (1, "these rules change a list, a set or a dict outside them, and one has two names")
        return True

    def relocate(self, error: InputError) -> InputError:
        """Names the user's own file and line."""
        if self.bundle and (match := LOCATED.search(str(error))) and int(match[1]) <= len(self.bundle.places):
            error.file, error.line = self.bundle.places[int(match[1]) - 1]
            error.args = (f"{str(error)[: match.start()]}{error.file}, line {error.line}: {match[2]}",)
        return error

    def warn(self, note: str) -> None:
        """Passes on a note of the compiler."""
        if self.bundle and (match := LOCATED.fullmatch(note)):
            warn(self.bundle.places[int(match[1]) - 1], match[2])
        else:
            warnings.warn(note, SlowWarning, stacklevel=5)

    def pass_notes(self) -> None:
        for rules in self.rules:
            for note in rules.take_notes():
                self.warn(note)

    def blames(self, error: InputError, replay: bool = True) -> bool:
        """Whether this is a fault that compiled rules have met. CPython then has the last word on them.

        With `replay`, if it finds fault with the same position, that exception is raised here.
        """
        match = LOCATED.search(str(error))
        if not match or not self.bundle or self.guards or match[2].startswith(IMPURE):
            return False
        reason, _, position = match[2].partition("; ")[0].rpartition(", in ")
        # The position in the message has lost its graphs of networkx.
        runner, replay = Runner(self.bundle), replay and not self.graphs and not self.bundle.graphs
        try:
            number = runner.start(position)[0] if replay and position.partition("(")[0] in self.bundle.games else None
        except InputError:
            number = None
        if number is not None:
            runner.options(number, False)
        REFUSED[self.bundle.text] = (min(int(match[1]), len(self.bundle.places)), reason or position)
        return True


def warn(place: Place, words: str) -> None:
    warnings.warn_explicit(f"line {place.line}: {words}", SlowWarning, place.file, place.line, registry=WARNED)


# The bundles that the engine has refused, with the line and the reason.
REFUSED: dict[str, tuple[int, str]] = {}


def graphs_in(text: str) -> dict[str, str]:
    """The text of each `python("...")`, if all are graphs of networkx that can be told apart by that."""
    objects = objects_in(text)
    graphs = {name: listed(graph) for name, graph in objects.items() if is_simple(graph)}
    return graphs if len(set(graphs.values())) == len(objects) else {}


def obstacle_in_graphs(bundle: Bundle, text: str, query: Query) -> Obstacle | None:
    graphs = [*objects_in(text).values(), *bundle.graphs.values()]
    own = (name for name, value in bundle.values.items() if getattr(value, "__module__", None) not in ("itertools", "grundy._in_rules"))
    try:
        Uses(bundle.text, own, bundle.games, bundle.graphs, graphs).check(*query)
    except Differs as found:
        return Obstacle(bundle.places[found.args[0] - 1] if found.args[0] else bundle.start, "this use of a graph needs networkx")
    return None


def obstacle_of(bundle: Bundle, text: str, query: Query | None, graphs: dict[str, str]) -> Obstacle | None:
    if bundle.obstacle:
        return bundle.obstacle
    if "python" in called_in(text) and not graphs:
        return Obstacle(bundle.start, "an argument is of a type that rule files lack")
    if (graphs or bundle.graphs) and (obstacle := obstacle_in_graphs(bundle, text, query if query and graphs else Query(""))):
        return obstacle
    if bundle.text not in REFUSED:
        try:
            loaded(BUNDLE, bundle.text)
            return None
        except InputError as error:
            match = LOCATED.fullmatch(str(error))
            REFUSED[bundle.text] = (int(match[1]), match[2].partition("; ")[0]) if match else (1, str(error))
    line, reason = REFUSED[bundle.text]
    return Obstacle(bundle.places[line - 1], reason)


@functools.lru_cache(8)
def place_of_runner(_state: Hashable) -> list[tuple[_native.Rules, Runner]]:
    return []


def hosted(bundle: Bundle, state: Hashable | None) -> tuple[_native.Rules, Runner]:
    """It is kept, with all that has been solved, only if all that its games depend on is known."""
    kept = [] if state is None else place_of_runner((tuple(bundle.games), state))
    if not kept or kept[0][1].fault or not kept[0][1].has_plain_starts:
        runner = Runner(bundle)
        kept[:] = [(_native.Rules.of_runner(list(bundle.games), runner), runner)]
    return kept[0]


def bind(scope: Scope, text: str, query: Query | None = None) -> Binding:
    files = dict.fromkeys(owner for owner in scope.values() if isinstance(owner, RuleFile))
    rules, games = [loaded(file.name, file.text) for file in files], [owner for owner in scope.values() if isinstance(owner, Game)]
    binding = Binding(rules, {name: file for file, own in zip(files, rules) for name in own.names()})
    if games:
        bundle = binding.bundle = Bundle(games)
        graphs = graphs_in(text) if query and "python(" in text and not callable(bundle.values.get("graph")) and "graph" not in binding.scope else {}
        if obstacle := obstacle_of(bundle, text, query, graphs):
            warn(obstacle.place, f"{obstacle.reason}, so the game runs through CPython, which is far slower")
            state = state_of(bundle.games.values()) if is_plain(text) else None
            own, runner = hosted(bundle, state)
            binding.guards, binding.is_known = [runner], state is not None
            binding.scope = ChainMap(runner.scope, dict(binding.scope))
        else:
            own, binding.graphs = loaded(BUNDLE, bundle.text), graphs
            binding.scope.update({graph: name for name, graph in graphs.items()})
            binding.scope.update({name: bundle.games.get(name) or RuleFile(BUNDLE, bundle.text) for name in own.names()})
        rules.append(own)
    for name in called_in(text) & {*binding.scope, *scope} if scope else ():
        owner = binding.scope.get(name)
        if scope.get(name, owner if name not in REGISTRY else None) != owner:
            raise InputError(f"two different games are called `{name}` here; rename one")
    return binding


class Points(Guard):
    """What a function has given at the points of a family."""

    def __init__(self) -> None:
        super().__init__()
        self.compiled: dict[str, Binding] = {}
        self._owners: dict[str, Any] = {}
        # The engine may ask twice in a row for one point, and the function is called once.
        self.last: dict[str, tuple[str, list[_native.Rules]]] = {}

    def add(self, binding: Binding, text: str) -> None:
        self.inner.update(binding.guards)
        if binding.bundle and not binding.guards:
            self.compiled[binding.bundle.text] = binding
        for name in called_in(text) | binding.scope.keys():
            if self._owners.setdefault(name, binding.scope.get(name)) != binding.scope.get(name):
                self._owners[name] = AMBIGUOUS

    @property
    def scope(self) -> Scope:
        return {name: owner for name, owner in self._owners.items() if owner}

    def clear(self) -> None:
        self.compiled, self._owners, self.last = {}, {}, {}


def forget() -> None:
    place_of_file.cache_clear()
    place_of_runner.cache_clear()
    REFUSED.clear()
