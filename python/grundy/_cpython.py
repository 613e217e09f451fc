"""Runs rules through CPython, for the engine. Their positions are numbered as they are met."""

import ctypes
import threading
from collections.abc import Callable, Hashable
from typing import Any, TypeVar

from . import _native
from ._bundle import Bundle
from ._constants import constants_of
from ._errors import BudgetError, InputError, natively
from ._notation import NO_SCOPE, Written, called_in, may_read
from ._own import Game, OwnCall, Verdict, copied
from ._position import IN_RULES, Position, arguments_of, from_terms
from ._purity import Listing, Watch

T = TypeVar("T")

# The copies of one part that an option may have, unless pairs of them cancel.
MAX_COPIES = 4096


class Stop(BaseException):
    """Ends a rule from outside."""


class Guard:
    """Stands between the engine and a user's code. It keeps the first exception, and can stop code that never ends."""

    def __init__(self) -> None:
        self.fault: BaseException | None = None
        self._threads: set[int] = set()
        # Those of the games that the code has given.
        self.inner: set[Guard] = set()

    def any_fault(self) -> BaseException | None:
        return self.fault or next((guard.fault for guard in list(self.inner) if guard.fault), None)

    def run(self, work: Callable[[Any], T], argument: object) -> T:
        thread = threading.get_ident()
        try:
            self._threads.add(thread)
            return work(argument)
        except BaseException as error:
            self.fault = self.fault or (None if isinstance(error, Stop) else error)
            raise
        finally:
            self._threads.discard(thread)

    def stop(self) -> None:
        for guard in list(self.inner):
            guard.stop()
        for thread in list(self._threads):
            ctypes.pythonapi.PyThreadState_SetAsyncExc(ctypes.c_ulong(thread), ctypes.py_object(Stop))


class Runner(Guard):
    def __init__(self, bundle: Bundle) -> None:
        super().__init__()
        self.scope: dict[str, Any] = dict(bundle.games)
        # Whether every start has been a plain value, and no file or object that might change.
        self.has_plain_starts = True
        self._watch = Watch(bundle, self._by_rule)
        self._calls: list[Written] = []
        self._numbers: dict[Hashable, int] = {}
        self._verdicts: dict[Game[...], bool] = {}
        self._lock = threading.Lock()

    def _own(self, call: Written) -> Written:
        """A call that was read from text is made again."""
        if type(call) is OwnCall or not call._scope:
            return call
        name, args, kwargs = arguments_of(str(call), call._scope)
        if not isinstance(call._scope.get(name), Game):
            raise InputError(f"a rule that runs through CPython cannot move into {call}")
        made: Position = call._scope[name](*args, **kwargs)
        return made._terms[0][1]

    def _number(self, call: Written) -> int:
        if type(call) is not OwnCall:
            call = self._own(call)
        key = call.key if type(call) is OwnCall else str(call)
        if (number := self._numbers.get(key)) is None:
            with self._lock:
                self._calls.append(call)
                number = self._numbers.setdefault(key, len(self._calls) - 1)
        return number

    def _has_verdicts(self, call: Written) -> bool:
        if type(call) is OwnCall and call.game not in self._verdicts:
            self._verdicts[call.game] = Bundle([call.game]).has_verdicts
        return type(call) is OwnCall and self._verdicts[call.game]

    def _list(self, call: Written) -> Listing:
        if type(call) is OwnCall:
            return self._watch.listing(call)
        return [from_terms(natively(_native.parse, text, ()), NO_SCOPE) for text in natively(_native.options, str(call), ())], None

    def _by_rule(self, call: OwnCall, function: Callable[..., Any]) -> Listing:
        args, kwargs = (copied(call.args), copied(call.kwargs)) if call.may_change else (call.args, call.kwargs)
        options = []
        try:
            IN_RULES.add(threading.get_ident())
            rule = function(*args, **kwargs)
            while True:
                options.append(next(rule))
        except StopIteration as end:
            verdict = end.value
        except Exception as error:
            error.add_note(f"in the position {call}")
            raise
        finally:
            IN_RULES.discard(threading.get_ident())
        if verdict is not None and not (isinstance(verdict, Verdict) and self._has_verdicts(call)):
            raise InputError(f"{call} returns {verdict!r:.40}, but a game returns only nothing, or WIN or LOSS by those names")
        for place, option in enumerate(options):
            if type(option) is not Position:
                if type(option) is not int or option != 0:
                    hint = "put @grundy.game on its function" if hasattr(option, "gi_code") else "an option is a call to a game, a sum of them, or 0"
                    raise InputError(f"{call} yields {option!r:.60}, which is not a position; {hint}")
                options[place] = Position()
        return ([], verdict) if verdict else (options, None)

    def _options(self, call: Written, listing: Listing, reduce: bool) -> list[tuple[int, list[int]]]:
        options, verdict = listing
        # A win is as good as a move that ends the game.
        listed: list[tuple[int, list[int]]] = [(0, [])] if verdict is Verdict.WIN else []
        has_verdicts = self._has_verdicts(call)
        for option in options:
            nimber, parts = 0, []
            if has_verdicts and sum(copies for copies, _ in option._terms) > 1 and any(self._has_verdicts(part) for _, part in option._terms):
                raise InputError(f"a game that can end with WIN or LOSS cannot be in a sum, as it is in the option {option} of {call}")
            for copies, part in option._terms:
                copies = copies % 2 if reduce else copies
                if copies > MAX_COPIES:
                    raise BudgetError(f"an option that is searched whole has at most {MAX_COPIES} copies of a part")
                if copies and reduce and type(part) is not OwnCall and not part._scope:
                    nimber ^= nimber_of(str(part))
                else:
                    parts += [self._number(part)] * copies
            listed.append((nimber, parts))
        return listed

    def _start(self, text: str) -> tuple[int, str, bool, "Start"]:
        self.has_plain_starts &= is_plain(text)
        call = self._own(from_terms([(1, text)], self.scope)._terms[0][1])
        return self._number(call), str(call), not self._has_verdicts(call), Start(self, call)

    # The engine calls what follows.

    def start(self, text: str) -> tuple[int, str, bool, "Start"]:
        return self.run(self._start, text)

    def options(self, number: int, reduce: bool) -> list[tuple[int, list[int]]]:
        return self.run(lambda call: self._options(call, self._list(call), reduce), self._calls[number])

    def constants(self, name: str) -> list[float]:
        return constants_of(self.scope[name])

    def is_end(self, number: int) -> bool:
        return self.run(self._list, self._calls[number]) == ([], None)

    def show(self, number: int) -> str:
        return str(self._calls[number])


class Start:
    """A position that was asked about. The engine names its moves by their places, so it is listed just once."""

    def __init__(self, runner: Runner, call: Written) -> None:
        self._runner, self._call = runner, call
        self._listing: Listing | None = None

    def _list(self) -> Listing:
        self._listing = self._listing or self._runner.run(self._runner._list, self._call)
        return self._listing

    def options(self, reduce: bool) -> list[tuple[int, list[int]]]:
        return self._runner.run(lambda listing: self._runner._options(self._call, listing, reduce), self._list())

    def moves(self) -> list[tuple[str, str]]:
        """Any words of each, and what it leaves."""
        return self._runner.run(self._moves, self._list()[0])

    def _moves(self, options: list[Position]) -> list[tuple[str, str]]:
        for option in options:
            self._runner.scope.update(option._scope)
        return [(getattr(option, "_words", "").encode(errors="backslashreplace").decode(), str(option)) for option in options]


def is_plain(text: str) -> bool:
    """Whether it says all there is to say about its arguments."""
    return not may_read(text) and "python" not in called_in(text)


def nimber_of(text: str) -> int:
    from ._solve import solve

    answer = solve(from_terms([(1, text)], NO_SCOPE), moves="none")
    if not isinstance(answer.value, int) or answer.value >= 2**32:
        raise InputError(f"a rule that runs through CPython cannot move into {text}: it needs a value below 2**32")
    return answer.value
