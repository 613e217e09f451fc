"""What can go wrong."""

import json
import re
from collections.abc import Callable
from typing import Any, TypeVar

from . import _native

T = TypeVar("T")


class GrundyError(Exception):
    """A question was not answered in full. `partial` is what is known all the same, or `None`."""

    partial: Any = None


class InputError(GrundyError, ValueError):
    """The input is wrong. If the fault is in the rules of a game, `file` and `line` say where."""

    file: str | None = None
    line: int | None = None


class BudgetError(GrundyError):
    """The answer needs more time or memory than was allowed."""


class SlowWarning(UserWarning):
    """A line of a game could not be compiled, so the game runs far more slowly."""


# How the error for a rule that has given two answers starts, here and in the engine.
IMPURE = "the options do not depend on the position alone"

# The engine words its hints for the program.
HINTS = {
    "`grundy games` lists the games, and --rules FILE adds your own": "grundy.games() lists the games, and @grundy.game adds your own",
    "`grundy games --rules FILE`": "grundy.games()",
    "`grundy games`": "grundy.games()",
    "`grundy solve`": "grundy.solve",
    "add --json": 'add format="json"',
}
SWITCH = re.compile(r"(?<![\w-])--(loopy|outcome|misere|conjectures|unordered|list|first|both-ways)\b")
OPTION = re.compile(r"(?<![\w-])--(timeout|memory|threads|moves|method|pruning|format|where|heaps|mod|sum|equals|holds|what|piles)\b( <\w+>)?")


def error_of(fields: dict[str, Any], at: str | None = None) -> GrundyError:
    """The exception for an error in JSON."""
    message = fields["message"]
    for words, ours in HINTS.items():
        message = message.replace(words, ours)
    message = OPTION.sub(r"\1=", SWITCH.sub(lambda match: match[1].replace("-", "_") + "=True", message))
    message = f"{at}: {message}" if at else message
    if fields["kind"] != "input":
        return BudgetError(message)
    error = InputError(message)
    error.file, error.line = fields.get("file"), fields.get("line")
    return error


def natively(function: Callable[..., T], *arguments: object) -> T:
    """Calls the engine."""
    try:
        return function(*arguments)
    except _native.Failure as failure:
        raise error_of(json.loads(failure.args[0])) from None
