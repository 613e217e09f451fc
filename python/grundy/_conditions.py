"""What a claim in Python is given, and may give back. One that cannot mean what was typed is an error."""

import numbers
import re
from collections.abc import Iterator
from typing import NoReturn

from ._errors import InputError

OUTCOMES = ("P", "N", "D")
INFINITE_VALUE = re.compile(r"w(\+.*)?|inf(\(.*)?")


def refuse_comparison(what: str, other: object) -> NoReturn:
    raise InputError(f'this compares {what} with {other!r:.40}, which are never equal; an outcome is "P", "N" or "D", and a value is a number')


class Outcome(str):
    __hash__ = str.__hash__

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, str) or str(other) not in OUTCOMES:
            refuse_comparison("an outcome", other)
        return str(self) == str(other)

    def __ne__(self, other: object) -> bool:
        return not self == other

    def __bool__(self) -> bool:
        raise InputError('an outcome is not a condition; compare it, as in outcome == "P"')


class Value(int):
    __hash__ = int.__hash__

    def __eq__(self, other: object) -> bool:
        if isinstance(other, str) and not INFINITE_VALUE.fullmatch(other):
            refuse_comparison("a value", other)
        return int(self) == other

    def __ne__(self, other: object) -> bool:
        return not self == other


def checked_result(result: object, is_condition: bool) -> object:
    """The truth of a condition, or else the value or the outcome that a formula gives."""
    is_number = isinstance(result, numbers.Real) or getattr(result, "shape", None) == ()
    if is_condition:
        if result is None or isinstance(result, str | tuple | list | Iterator) or callable(result):
            raise InputError(f"the condition gives {result!r:.40}, which is not true or false")
        return bool(result)
    if isinstance(result, str) and (str(result) in OUTCOMES or INFINITE_VALUE.fullmatch(result)):
        return str(result)
    if isinstance(result, str) or not is_number:
        raise InputError(f'the formula gives {result!r:.40}; it must give an integer, "P" or "N"')
    return int(result) if isinstance(result, Value) else result
