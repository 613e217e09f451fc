"""The constants of a function: the sizes at which its game may begin to behave in a new way. Only their sizes matter."""

import dis
import functools
import inspect
import math
import numbers
import operator
import re
import sys
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from types import CodeType, FunctionType, MethodType, ModuleType
from typing import Any

from ._bundle import LIBRARIES
from ._notation import Written, is_built_in
from ._own import CACHED, Game
from ._uses import scopes, uses_of

OPERATORS: dict[str, Callable[[float, float], float]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": operator.truediv,
    "//": operator.truediv,
    "**": math.pow,
    "<<": lambda number, places: number * math.pow(2, places),
}


def size_of(value: Any) -> float | None:
    try:
        return float(value) if isinstance(value, numbers.Real) and math.isfinite(value) else None
    except OverflowError:
        return sys.float_info.max


def outer_values(function: FunctionType) -> dict[str, object]:
    cells = {}
    for name, cell in zip(function.__code__.co_freevars, function.__closure__ or ()):
        with suppress(ValueError):
            cells[name] = cell.cell_contents
    return {**function.__globals__, **cells}


def arithmetic(code: CodeType, names: dict[str, object]) -> Iterator[float]:
    """What it computes from numbers alone, such as `K * K`."""
    stack: list[float] = []
    for step in dis.get_instructions(code):
        operands = step.argval if isinstance(step.argval, tuple) and "FAST" in step.opname else [step.argval]
        is_literal, is_name = step.opname in ("LOAD_CONST", "LOAD_SMALL_INT"), re.match("LOAD_(GLOBAL|DEREF|FAST)", step.opname)
        loaded = [size_of(one if is_literal else names.get(one)) for one in operands] if is_literal or is_name else [None]
        if None not in loaded:
            stack += [size for size in loaded if size is not None]
        elif step.opname == "BINARY_OP" and step.argrepr in OPERATORS and len(stack) > 1:
            try:
                stack[-2:] = [OPERATORS[step.argrepr](*stack[-2:])]
            except (ArithmeticError, ValueError) as error:
                stack[-2:] = [sys.float_info.max if isinstance(error, OverflowError) else 0]
            yield stack[-1]
        else:
            if step.opname in ("STORE_FAST", "STORE_DEREF") and stack:
                names[step.argval] = stack[-1]
            stack = []


def held_by_function(function: FunctionType) -> Iterator[object]:
    outer = outer_values(function)
    defaults = {name: one.default for name, one in inspect.signature(function, follow_wrapped=False).parameters.items()}
    yield from defaults.values()
    names = {**outer, **defaults}
    for code, _ in scopes(function.__code__, frozenset()):
        yield from (constant for constant in code.co_consts if constant is not function.__doc__)
        yield from arithmetic(code, names)
    for path in uses_of(function.__code__).paths:
        yield (value := outer.get(path.name))
        for name in path.attributes:
            yield (value := inspect.getattr_static(value, name, None))


def held_by(value: Any, homes: set[str]) -> Iterator[object]:
    """What a value leads to. The code of a library is left out, unless it is the home of a game."""
    file = getattr(sys.modules.get(getattr(value, "__module__", None) or ""), "__file__", None)
    is_own = getattr(value, "__module__", None) in homes or file is not None and not file.startswith(LIBRARIES)
    if isinstance(value, Game):
        homes.add(value.__module__)
        yield value._rule
    elif isinstance(value, Written):
        yield from [str(value), *value._scope.values()]
    elif isinstance(value, str):
        yield from [len(value), *map(float, re.findall("[0-9]{1,300}", value))]
    elif isinstance(value, range):
        yield from [value.start, value.stop, value.step]
    elif isinstance(value, tuple | list | set | frozenset | bytes | Mapping):
        # A table that is indexed by a heap ends somewhere.
        yield from [len(value), *value, *(value.values() if isinstance(value, Mapping) else ())]
    elif type(value).__module__ == "numpy" and hasattr(value, "tolist"):
        yield value.tolist()
    elif isinstance(value, functools.partial):
        yield from [value.func, value.args, value.keywords]
    elif isinstance(value, MethodType):
        yield from [value.__func__, value.__self__]
    elif isinstance(value, (CACHED, staticmethod, classmethod)):
        yield value.__wrapped__
    elif isinstance(value, FunctionType):
        yield from held_by_function(value) if is_own and not is_built_in(value) else ()
    elif isinstance(value, type):
        yield from [*value.__bases__, *(one for name, one in vars(value).items() if name != "__doc__")] if is_own else ()
    elif not isinstance(value, ModuleType):
        yield from [type(value), *getattr(value, "__dict__", {}).values()]


def constants_of(function: object, *arguments: object) -> list[float]:
    """The numbers in a function or a game, in all that it uses, and in its fixed arguments."""
    found, rest, homes = set[float](), [function, *arguments], {"__main__", getattr(function, "__module__", "")}
    # Each object is held, so that no other can take its address.
    seen: dict[int, object] = {}
    while rest:
        value = rest.pop()
        if (size := size_of(value)) is not None:
            found.add(abs(size))
        elif id(value) not in seen:
            seen[id(value)] = value
            rest += held_by(value, homes)
    return sorted(found)
