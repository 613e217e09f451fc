"""`solve`, for one position or a batch."""

import contextlib
import json
import os
import threading
from collections.abc import Iterable
from typing import Any, Literal, Unpack, overload

from . import _binding, _native
from ._answers import Answer, parts_of, position_of
from ._binding import Files, Query, RuleFile, bind, scope_of
from ._errors import GrundyError, InputError, error_of, natively
from ._notation import Scope, Written, joined, may_read
from ._position import Call, Position, from_terms
from ._run import Command, Ran, Spread, check_options, source

MOVES = {"none": 0, None: 1, "one": 1, "all": 2}
# The answers that took a while, by all that they depend on. The oldest goes first.
KEPT: dict[object, dict[str, Any]] = {}
# With any other option a question does more than answer, or its answer may not last.
KEPT_OPTIONS = {"position", "misere", "outcome", "moves", "method", "pruning", "genus", "remoteness", "loopy", "memory", "timeout", "threads"}
MAX_KEPT = 1024
KEEPING = threading.Lock()


class Asking(Spread, total=False):
    method: Literal["auto", "search", "plain"]
    pruning: Literal["auto", "couples", "candidates", "proof-numbers"]
    genus: bool
    remoteness: bool
    conjectures: bool
    certificate: str | os.PathLike[str] | None
    strict: bool


Moves = Literal["none", "one", "all"] | None


def position(text: str, *, rules: Files = None) -> Position:
    """Reads the notation, such as "wythoff(3,5) + 3*kayles(7)". The text is never run as Python."""
    binding = bind(scope_of([text], rules), text)
    try:
        return from_terms(natively(_native.parse, text, binding.rules), binding.scope)
    except InputError as error:
        raise next((guard.fault for guard in binding.guards if guard.fault), binding.relocate(error)) from None


def options_of(given: Position) -> list[Position]:
    binding = bind(given._scope, str(given))
    try:
        return [position_of(text, binding.scope) for text in natively(_native.options, str(given), binding.rules)]
    except InputError as error:
        if binding.blames(error):
            return options_of(given)
        raise next((guard.fault for guard in binding.guards if guard.fault), binding.relocate(error)) from None


def from_text(text: str, scope: Scope) -> Call:
    """A text that is not yet read. If it may name a constant of a rule file, it keeps all those files."""
    call, files = Call(text, scope), {name: owner for name, owner in scope.items() if isinstance(owner, RuleFile)}
    with contextlib.suppress(InputError):
        free: list[str] = natively(_native.free_names, text) if files else []
        if free:
            call.scope = {**files, **call.scope}
    return call


def written(given: object, rules: Files) -> Written:
    """A position or a text. The empty sum is 0, as `sum` gives it."""
    if isinstance(given, Position):
        return given
    if isinstance(given, str) or type(given) is int and given == 0:
        return from_text(str(given), scope_of([str(given)], rules))
    hint = (
        "call it with its arguments" if callable(given) else "batch= takes many" if isinstance(given, list | tuple) else "give a game's call, or text"
    )
    raise InputError(f"{given!r:.60} is not a position; {hint}")


def partial_of(fields: dict[str, Any], scope: Scope) -> object:
    return Answer(fields, scope) if fields.get("outcome") else parts_of(fields) or None


def answer_of(fields: dict[str, Any], scope: Scope) -> Answer | GrundyError:
    if "error" not in fields:
        return Answer(fields, scope)
    error = error_of(fields["error"])
    error.partial = partial_of(fields, scope)
    return error


def answers_of(ran: Ran) -> list[Answer]:
    """If any has failed, the error of the first holds them all, with an exception in the place of each failure."""
    found = [answer_of(fields, ran.scope) for fields in ran.results]
    found += [ran.error] if ran.error and not (ran.was_reported and found) else []
    for place, error in enumerate(found):
        if isinstance(error, GrundyError):
            whole = type(error)(f"at index {place}: {error}")
            whole.partial = found
            raise whole
    return [answer for answer in found if isinstance(answer, Answer)]


def one_answer(ran: Ran) -> Answer:
    if ran.error:
        ran.error.partial = partial_of(ran.response or {}, ran.scope)
        raise ran.error
    return Answer(ran.response, ran.scope)


@overload
def solve(
    position: Position | str | Literal[0], *, misere: bool = ..., outcome: bool = ..., moves: Moves = ..., **options: Unpack[Asking]
) -> Answer: ...
@overload
def solve(
    *,
    batch: Iterable[Position | str] | str | os.PathLike[str],
    misere: bool = ...,
    outcome: bool = ...,
    moves: Moves = ...,
    **options: Unpack[Asking],
) -> list[Answer]: ...
def solve(
    position: object = None, *, batch: Any = None, misere: bool = False, outcome: bool = False, moves: Moves = None, **options: Unpack[Asking]
) -> Answer | list[Answer]:
    """The Grundy value of a position, who wins, a winning move, and how each is known.

    misere:   whoever moves last loses
    outcome:  only who wins, which is often far cheaper
    moves:    "none", "one" or "all"
    batch:    many positions, or a file of them, in place of one; it gives a list
    timeout, memory, threads, checkpoint, certificate, cluster, method and the rest are as for the program
    """
    if options:
        check_options("solve", options, Asking)
    if batch is not None and position is None:
        return solve_batch(batch, {"misere": bool(misere), "outcome": bool(outcome), "moves": moves, **options})
    given = position if type(position) is Position else written(position, options.get("rules"))
    text, scope = str(given), given._scope
    binding = bind(scope, text, Query(text)) if scope else None
    is_direct = not binding or not binding.guards and not binding.graphs and not (binding.bundle and binding.bundle.is_aliased)
    if not options and moves in MOVES and is_direct and not may_read(text):
        found = _native.solve_at_once(text, binding.rules if binding else (), bool(misere), bool(outcome), MOVES[moves])
        if binding:
            binding.pass_notes()
        if found:
            return Answer(json.loads(found), binding.scope if binding else scope)
    if not scope and not isinstance(given, Position) and "timeout" not in options:
        # The engine keeps the facts of a search only for a text that is just as it prints.
        text = str(from_terms(natively(_native.parse, text, ()), scope))
    command = Command("solve", {"position": text, "misere": bool(misere), "outcome": bool(outcome), "moves": moves, **options}, scope)
    asked = {name: value for name, value in command.options.items() if value is not None and value is not False and name not in ("rules", "progress")}
    if may_read(text) or binding and binding.graphs or not asked.keys() <= KEPT_OPTIONS:
        return command.run(one_answer)
    question = (text, frozenset((name, repr(value)) for name, value in asked.items()))
    if fields := KEPT.get((question, *(binding.rules if binding else ()))):
        return Answer(fields, binding.scope if binding else scope)

    def keep(ran: Ran) -> Answer:
        answer = one_answer(ran)
        # The rules that gave it may be others, if CPython has had to take over.
        if ran.binding.is_constant():
            with KEEPING:
                KEPT[question, *ran.binding.rules] = answer._fields
                if len(KEPT) > MAX_KEPT:
                    del KEPT[next(iter(KEPT))]
        return answer

    return command.run(keep)


def solve_batch(batch: Any, options: dict[str, Any]) -> list[Answer]:
    if isinstance(batch, str | os.PathLike):
        scope = scope_of([_binding.read(batch).text], options.get("rules"))
        return Command("batch", {**options, "input": source(batch)}, scope).run(answers_of)
    known = scope_of([], options.get("rules"))
    given = [from_text(one, scope_of([one], None) | known) if isinstance(one, str) else written(one, None) for one in batch]
    lines = [str(one).strip() for one in given]
    for line in lines:
        if not line or line.startswith("#") or "\n" in line or "\r" in line:
            raise InputError(f"each position of a batch is one line, and {line!r:.60} is not")
    return Command("batch", {**options, "input": {"text": "\n".join(lines)}}, joined(given), None, len(lines)).run(answers_of)


def clear_cache() -> None:
    """Forgets all that has been solved, and gives its memory back."""
    KEPT.clear()
    _binding.forget()
    _native.forget()
