"""A function for each game and each constructor of the registry. `_games.pyi` has their types."""

import inspect
import textwrap
from collections.abc import Callable
from typing import Any

from . import _native
from ._binding import bind
from ._errors import natively
from ._notation import REGISTRY, Writer, joined
from ._position import Call, Position, Sketch, Structure, from_terms

Parameter = inspect.Parameter


def _signature(entry: dict[str, Any]) -> inspect.Signature:
    """A constructor has only its written forms, which give its parameters if there is one and it is plain."""
    listed = entry.get("parameters") or entry["signatures"][0].partition("(")[2][:-1].split(",")
    if "parameters" not in entry and (len(entry["signatures"]) > 1 or not all(name.isidentifier() for name in listed if name)):
        return inspect.Signature([Parameter("args", Parameter.VAR_POSITIONAL), Parameter("kwargs", Parameter.VAR_KEYWORD)])
    parameters: list[Parameter] = []
    for name in filter(None, listed):
        is_late = any(parameter.kind == Parameter.VAR_POSITIONAL or parameter.default is ... and name[-1] != "=" for parameter in parameters)
        kind = Parameter.VAR_POSITIONAL if name[0] == "*" else Parameter.KEYWORD_ONLY if is_late else Parameter.POSITIONAL_OR_KEYWORD
        parameters.append(Parameter(name.strip("*="), kind, default=... if name[-1] == "=" else Parameter.empty))
    return inspect.Signature(parameters)


def _docstring(entry: dict[str, Any]) -> str:
    summary = f"A {entry['kind']}: {entry['summary']}" if "kind" in entry else entry["summary"][0].upper() + entry["summary"][1:]
    paragraphs = [f"{summary}.", entry.get("rules"), f"Written as {' or '.join(entry['signatures'])}."]
    paragraphs.append(entry.get("example") and f"Example: {entry['example']}")
    return "\n\n".join(textwrap.fill(paragraph, 110) for paragraph in paragraphs if paragraph)


def _function(entry: dict[str, Any]) -> Callable[..., object]:
    name, is_game = entry["name"], "kind" not in entry

    def function(*args: object, **kwargs: object) -> object:
        writer = Writer()
        text = writer.call(name, args, kwargs)
        if writer.inner and any(type(part) is Sketch for part in writer.inner):
            return Sketch(text, writer.inner)
        if not is_game:
            return Structure(text)
        if writer.inner and (scope := joined([Call(f"{name}()"), *writer.inner])):
            return from_terms(natively(_native.parse, text, bind(scope, text).rules), scope)
        return Position(((1, Call(natively(_native.parse, text, ())[0][1])),))

    function.__name__ = function.__qualname__ = name
    function.__module__, function.__doc__ = "grundy", _docstring(entry)
    vars(function).update(__signature__=_signature(entry), _built_in=function)
    return function


globals().update({name: _function(entry) for name, entry in REGISTRY.items()})
__all__ = list(REGISTRY)
