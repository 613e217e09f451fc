"""What a function can reach and do, read from its instructions."""

import dis
import functools
from collections.abc import Iterator
from types import CodeType
from typing import NamedTuple


class Path(NamedTuple):
    """A name from outside the function, and the attributes that follow it at once, as in `math.gcd`."""

    name: str
    is_global: bool
    attributes: list[str]


class Uses(NamedTuple):
    paths: list[Path]
    # The attributes of anything else.
    methods: set[str]
    # Its instructions. `+=` and its like are also "IN_PLACE", and `is` with no constant after it is also "IDENTITY".
    operations: set[str]
    # Whether it does nothing else with a name: it imports nothing, and sets no attribute and no outer variable.
    is_closed: bool


def scopes(code: CodeType, outer: frozenset[str]) -> Iterator[tuple[CodeType, frozenset[str]]]:
    """It and each function within it, with the free variables that come from outside them all."""
    yield code, outer
    for inner in code.co_consts:
        if isinstance(inner, CodeType):
            yield from scopes(inner, outer.intersection(inner.co_freevars))


@functools.lru_cache(1024)
def uses_of(code: CodeType) -> Uses:
    paths, methods, operations, is_closed = list[Path](), set[str](), set[str](), True
    for inner, outer in scopes(code, frozenset(code.co_freevars)):
        path, last = None, ""
        for step in dis.get_instructions(inner):
            path = None if step.is_jump_target else path
            is_outer = step.opname.endswith("DEREF") and step.argval in outer
            if step.opname == "EXTENDED_ARG":
                continue
            elif step.opname in ("LOAD_ATTR", "LOAD_METHOD"):
                (path.attributes.append if path else methods.add)(step.argval)
            elif step.opname == "LOAD_GLOBAL" or step.opname == "LOAD_DEREF" and is_outer:
                paths.append(path := Path(step.argval, not is_outer, []))
            else:
                path, is_closed = None, is_closed and not is_outer and step.opcode not in dis.hasname
            operations.add(step.opname)
            if step.opname == "BINARY_OP" and step.argrepr.endswith("="):
                operations.add("IN_PLACE")
            if step.opname == "IS_OP" and last != "LOAD_CONST":
                operations.add("IDENTITY")
            last = step.opname
    return Uses(paths, methods, operations, is_closed)
