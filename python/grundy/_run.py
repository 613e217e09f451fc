"""Runs a command of the program on a thread of the engine's, while this one watches for Ctrl-C."""

import datetime
import json
import numbers
import os
import sys
import time
from collections.abc import Callable, Mapping, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple, TypedDict, TypeVar

from . import _native
from ._binding import Binding, Files, Points, bind
from ._cpython import Guard
from ._errors import IMPURE, GrundyError, InputError, error_of, natively
from ._notation import Scope, Writer, is_whole
from ._progress import Progress

if TYPE_CHECKING:
    from .cluster import Cluster

T = TypeVar("T")

TICK = 0.02
# A rule that is deep in a library's own code cannot be stopped, so it is left behind after this long.
GRACE = 0.5


class Budget(TypedDict, total=False):
    threads: int | None
    memory: int | str | None
    timeout: float | str | datetime.timedelta | None
    stats: bool
    progress: bool


class Options(Budget, total=False):
    rules: Files
    loopy: bool


class Saved(Options, total=False):
    checkpoint: str | os.PathLike[str] | None


class Spread(Saved, total=False):
    cluster: "str | Cluster | None"
    workers: int | None


class Ran(NamedTuple):
    output: _native.Output
    records: list[dict[str, Any]]
    scope: Scope
    binding: Binding

    def objects(self) -> list[dict[str, Any]]:
        return [json.loads(line) for line in self.output.text().split("\n") if line]

    def error(self) -> GrundyError | None:
        """The first error that was no part of the output."""
        return next((error_of(record["error"], record.get("at")) for record in self.records if "error" in record), None)


def flag(name: str, value: object) -> str:
    if isinstance(value, os.PathLike):
        value = os.fspath(value)
    if isinstance(value, datetime.timedelta):
        value = value.total_seconds()
    if isinstance(value, numbers.Real) and not is_whole(value):
        value = f"{float(value):.9f}"
    if name == "memory" and not isinstance(value, str):
        value = f"{value}B"
    return f"--{name.replace('_', '-')}" + ("" if value is True else f"={value if isinstance(value, str) else Writer().write(value)}")


def seconds(timeout: str) -> float:
    """A time that the engine has accepted."""
    number = timeout.lower().rstrip("abcdefghijklmnopqrstuvwxyz ")
    return float(number) * {"ms": 0.001, "m": 60, "min": 60, "h": 3600, "d": 86400}.get(timeout[len(number) :].strip().lower(), 1)


def check_options(command: str, options: Mapping[str, object], known: type) -> None:
    for name in options.keys() - known.__annotations__.keys():
        raise TypeError(f"{command}() got an unexpected keyword argument {name!r}")


class Command(NamedTuple):
    name: str
    operands: Sequence[str]
    options: Mapping[str, Any]
    scope: Scope
    # What it reads, or a way to ask for that.
    given: str | Callable[[str], str | None] = ""
    total: int | None = None
    # A function of the user's that stands for a family.
    family: tuple[_native.Rules, Points] | None = None
    # Options that are written out, since they may repeat.
    repeated: Sequence[str] = ()

    def bind(self) -> Binding:
        texts = [*self.operands, self.given, *self.options.values()]
        return bind(self.scope, " ".join(text for text in texts if isinstance(text, str)))

    def run(self, read: Callable[[Ran], T]) -> T:
        """`read` gives the result, or raises the error that it finds."""
        while True:
            binding, points = self.bind(), self.family[1] if self.family else Points()
            points.clear()
            try:
                ran = self._run(binding)
                if any([one.was_unfaithful() for one in [binding, *points.compiled.values()]]):
                    continue
                return read(ran)
            except InputError as error:
                failure = error
            if not binding.blames(failure) and not any([one.blames(failure, replay=False) for one in points.compiled.values()]):
                failure.partial = None if IMPURE in str(failure) else failure.partial
                raise next(reversed(points.compiled.values()), binding).relocate(failure)

    def _run(self, binding: Binding) -> Ran:
        options = {name: value for name, value in self.options.items() if value is not None and value is not False and name != "rules"}
        # CPython runs one rule at a time, so more threads would only wait for each other.
        options.update({"threads": 1} if binding.guards else {})
        options.pop("progress", None)
        carrier = None
        if "cluster" in options:
            from .cluster import _reach

            carrier, options["cluster"] = _reach(options["cluster"], options.pop("workers", None))._carrier, "ray"
        flags = {name: flag(name, value) for name, value in options.items()}
        arguments = ["grundy", self.name, *flags.values(), *self.repeated, *(["--", *self.operands] if self.operands else [])]
        rules, guards = binding.rules, binding.guards
        if self.family:
            rules, guards = [*rules, self.family[0]], [*guards, self.family[1]]
        task = natively(_native.Task, arguments, rules, carrier and (lambda *_: carrier))
        if isinstance(self.given, str):
            task.feed(self.given)
            task.feed(None)
        timeout = seconds(flags["timeout"].partition("=")[2]) if "timeout" in flags else float("inf")
        self._watch(task, binding, guards, timeout)
        output, records = task.take()
        ran = Ran(output, json.loads(records), {**binding.scope, **self.family[1].scope} if self.family else binding.scope, binding)
        for guard in guards:
            if fault := guard.any_fault():
                raise fault
        tell(ran.records, binding)
        return ran

    def _watch(self, task: _native.Task, binding: Binding, guards: Sequence[Guard], timeout: float) -> None:
        progress, done, deadline = Progress(self.options.get("progress", True), self.total), 0, time.monotonic() + timeout
        try:
            while not task.wait(TICK):
                counts = task.progress()
                if callable(self.given) and task.is_hungry():
                    progress.erase()
                    output, records = task.take()
                    tell(json.loads(records), binding)
                    task.feed(self.given(output.text()))
                    deadline = time.monotonic() + timeout
                # The time of a batch starts again with each line.
                if "batch" in self.options and counts[0] > done:
                    done, deadline = counts[0], time.monotonic() + timeout
                if any(guard.any_fault() for guard in guards):
                    task.stop()
                for guard in guards if time.monotonic() > deadline + 2 * TICK else ():
                    guard.stop()
                progress.show(*counts)
                binding.pass_notes()
        except BaseException:
            task.stop()
            deadline = time.monotonic() + GRACE
            while time.monotonic() < deadline and not has_ended(task):
                for guard in guards:
                    guard.stop()
            raise
        finally:
            progress.erase()


def has_ended(task: _native.Task) -> bool:
    try:
        return task.wait(TICK)
    except RuntimeError:
        # Its end has been seen already.
        return True


def tell(records: Sequence[Mapping[str, Any]], binding: Binding) -> None:
    for record in records:
        if "note" in record:
            binding.warn(record["note"])
        elif "remark" in record:
            print(record["remark"], file=sys.stderr)
