"""Writes Python's values in the notation."""

import itertools
import json
import operator
import os
import re
import unicodedata
from collections.abc import Hashable, Iterable, Mapping
from types import FunctionType
from typing import Any

from . import _native
from ._errors import InputError

REGISTRY: dict[str, dict[str, Any]] = {entry["name"]: entry for entry in json.loads(_native.registry())}

# Python writes a longer integer slowly, or refuses to.
SHORT = 10**500
# Well past what the engine takes, and short of what would fill the memory.
MAX_ITEMS = 10**7
MAX_DEPTH = 200

# The user's own games and rule files that a text refers to, by name.
Scope = Mapping[str, Any]
NO_SCOPE: Scope = {}


class Written:
    """Something that is a text of the notation already."""

    __slots__ = ()

    @property
    def _scope(self) -> Scope:
        raise NotImplementedError

    def _spelt(self) -> str:
        return str(self)


STRING_OR_COMMENT = re.compile(r"""'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*"|#.*|\\\n""")


def called_in(text: str) -> set[str]:
    return set(re.findall(r"(\w+)\s*\(", STRING_OR_COMMENT.sub("", text)))


def may_read(text: str) -> bool:
    """Whether a text may have the one name that reaches a file. It takes no account of syntax, so none can hide it."""
    if text.isascii():
        return "read" in text and bool(re.search(r"\bread\b", text))
    return b"read" in unicodedata.normalize("NFKC", text).encode("ascii", "ignore")


def is_built_in(value: object) -> bool:
    """Whether it is the function of a built-in game or constructor. A wrapper has its attributes too."""
    return type(value) is FunctionType and vars(value).get("_built_in") is value


def joined(parts: Iterable[Written]) -> Scope:
    """The scope of one text that holds all these."""
    parts = list(parts)
    scope = {name: owner for part in parts for name, owner in part._scope.items()}
    for part in parts if scope else ():
        for name in called_in(part._spelt()) & scope.keys():
            if part._scope.get(name) != scope[name]:
                raise InputError(f"two different games are called `{name}` here; rename one")
    return scope


class Objects:
    """Arguments of users' games that the notation lacks. Each is written as `python("...")`."""

    names: dict[Hashable, str] = {}
    named: dict[str, object] = {}

    @classmethod
    def write(cls, value: object) -> str:
        if not isinstance(value, Hashable):
            raise InputError(f"an argument of a game must be hashable, or a list, a set or a dict; a {type(value).__name__} is not")
        key = (type(value), value)
        if key not in cls.names:
            name = repr(value)
            cls.names[key] = f"{name} #{len(cls.names)}" if name in cls.named else name
            cls.named[cls.names[key]] = value
        return f"python({quoted(cls.names[key])})"


def quoted(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)


def is_graph(value: object) -> bool:
    """Whether it is a graph of networkx, which need not be installed."""
    return all(hasattr(value, name) for name in ("is_multigraph", "nodes", "edges"))


def is_whole(value: Any) -> bool:
    """Whether it is an integer of another library, such as SymPy or Sage."""
    try:
        operator.index(value)
    except TypeError:
        return False
    return True


class Writer:
    """Writes arguments, and notes those that were written already. A game of the user's takes more kinds than a built-in one."""

    __slots__ = ("inner", "for_own", "depth")

    def __init__(self, for_own: bool = False) -> None:
        self.inner: list[Written] = []
        self.for_own, self.depth = for_own, 0

    def call(self, name: str, args: Iterable[object], kwargs: Mapping[str, object]) -> str:
        words = [str(arg) if type(arg) is int and -SHORT < arg < SHORT else self.write(arg) for arg in args]
        for keyword, arg in kwargs.items():
            if not keyword.isidentifier():
                raise InputError(f"{name} has no parameter {keyword!r}")
            words.append(f"{keyword}={self.write(arg)}")
        return f"{name}({','.join(words)})"

    def items(self, values: Iterable[object]) -> list[str]:
        if self.depth > MAX_DEPTH:
            raise InputError(f"an argument is nested more than {MAX_DEPTH} levels deep")
        self.depth += 1
        words = [self.write(value) for value in itertools.islice(values, MAX_ITEMS + 1)]
        self.depth -= 1
        if len(words) > MAX_ITEMS:
            raise InputError(f"an argument has more than {MAX_ITEMS} items")
        return words

    def write(self, value: Any) -> str:
        if issubclass(type(value), Written):
            self.inner.append(value)
            return str(value._spelt())
        if value is None or isinstance(value, bool):
            return repr(value)
        if isinstance(value, int):
            return int.__repr__(value) if -SHORT < value < SHORT else _native.digits(value)
        if isinstance(value, str):
            return quoted(value)
        if type(value) is tuple or isinstance(value, tuple) and not self.for_own:
            return f"({','.join(self.items(value))}{',' * (len(value) == 1)})"
        if type(value) is list:
            return f"[{','.join(self.items(value))}]"
        if type(value) is dict or isinstance(value, Mapping) and not self.for_own:
            return "{" + ",".join(map(":".join, zip(self.items(value), self.items(value.values())))) + "}"
        if isinstance(value, set | frozenset):
            members = f"[{','.join(self.items(in_order(value)))}]"
            return f"frozenset({members})" if self.for_own else members
        if isinstance(value, range):
            return self.call("range", (value.start, value.stop, value.step), {})
        if type(value).__module__ == "numpy" and hasattr(value, "tolist"):
            return self.write(value.tolist())
        if is_whole(value):
            return self.write(operator.index(value))
        if self.for_own:
            return f'float("{value!r}")' if type(value) is float else Objects.write(value)
        return self.structure(value)

    def structure(self, value: Any) -> str:
        if is_graph(value):
            return self.graph(value)
        if isinstance(value, os.PathLike):
            return quoted(os.fsdecode(value))
        if isinstance(value, Iterable) and not isinstance(value, bytes):
            return f"[{','.join(self.items(value))}]"
        raise InputError(f"a built-in game takes no {type(value).__name__}, such as {value!r:.40}")

    def graph(self, graph: Any) -> str:
        """A node that the notation cannot write is called by its text."""
        names = {}
        for node in graph.nodes:
            try:
                names[node] = Writer().write(node) if isinstance(node, str | tuple) or is_whole(node) else quoted(str(node))
            except InputError:
                names[node] = quoted(str(node))
        is_counted = list(names.values()) == [str(number) for number in range(len(names))]
        vertices = str(len(names)) if is_counted else f"[{','.join(names.values())}]"
        edges = ",".join(f"({names[u]},{names[v]})" for u, v in graph.edges())
        return f"{'digraph' if graph.is_directed() else 'graph'}({vertices},[{edges}])"


def in_order(members: Iterable[Any]) -> list[Any]:
    try:
        return sorted(members)
    except TypeError:
        return sorted(members, key=repr)
