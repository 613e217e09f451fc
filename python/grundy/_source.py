"""The source of a function, cut out for a rule file."""

import ast
import bisect
import copy
import dis
import functools
import inspect
import linecache
import warnings
from collections.abc import Hashable, Iterator
from types import CodeType, FunctionType
from typing import Any, NamedTuple

from ._own import frozen

GLOBAL = {"LOAD_GLOBAL", "LOAD_NAME", "STORE_GLOBAL", "DELETE_GLOBAL"}


class Source(NamedTuple):
    text: str
    # For each line of the text, that of the file.
    lines: list[int]


def codes(code: CodeType) -> Iterator[CodeType]:
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from codes(constant)


@functools.lru_cache(1024)
def outer_names(code: CodeType) -> dict[str, int]:
    """The globals and the free variables that it uses, each with its first line."""
    names: dict[str, int] = {}
    for inner in codes(code):
        for step in dis.get_instructions(inner):
            if step.opname in GLOBAL or step.opname.endswith("_DEREF") and step.argval in code.co_freevars:
                names.setdefault(step.argval, step.positions and step.positions.lineno or inner.co_firstlineno)
    return names


def meaning(code: CodeType) -> list[object]:
    """Its parameters and instructions, apart from what depends on the rest of the file."""
    found: list[object] = []
    for inner in codes(code):
        steps = [step for step in dis.get_instructions(inner) if step.opname not in ("PUSH_NULL", "EXTENDED_ARG", "NOP")]
        place = functools.partial(bisect.bisect_left, [step.offset for step in steps])
        stars = inner.co_flags & (inspect.CO_VARARGS | inspect.CO_VARKEYWORDS)
        found.append((inner.co_varnames, inner.co_argcount, inner.co_posonlyargcount, inner.co_kwonlyargcount, stars))
        for step in steps:
            value = inner.co_consts[step.arg or 0] if step.opcode in dis.hasconst else step.argval
            operand = place(value) if step.opcode in dis.hasjrel else None if isinstance(value, CodeType) else frozen(value)
            found.append((step.opname.replace("LOAD_METHOD", "LOAD_ATTR"), operand))
    return found


@functools.lru_cache(16)
def parsed(text: str) -> tuple[ast.Module, list[CodeType]]:
    with warnings.catch_warnings(action="ignore"):
        return ast.parse(text), list(codes(compile(text, "", "exec", ast.PyCF_ALLOW_TOP_LEVEL_AWAIT, dont_inherit=True)))


def default_name(function: str, parameter: str) -> str:
    return f"{function}__{parameter}"


def node_of(code: CodeType, file: str, module: dict[str, Any]) -> ast.FunctionDef | ast.Lambda | None:
    try:
        tree, compiled = parsed("".join(linecache.getlines(file, module)))
    except (SyntaxError, ValueError):
        return None
    # The file may have been edited since it was run.
    if not any(
        (other.co_firstlineno, other.co_name) == (code.co_firstlineno, code.co_name) and meaning(other) == meaning(code) for other in compiled
    ):
        return None
    nodes = [
        node
        for node in ast.walk(tree)
        if isinstance(node, ast.FunctionDef | ast.Lambda) and getattr(node, "name", "<lambda>") == code.co_name
        if min(part.lineno for part in [node, *getattr(node, "decorator_list", [])]) == code.co_firstlineno
    ]
    return copy.deepcopy(nodes[0]) if len(nodes) == 1 else None


def catches_all(node: ast.AST) -> bool:
    """Whether a handler may take an exception that a rule file cannot catch, such as a TypeError."""
    types = [handler.type for handler in ast.walk(node) if isinstance(handler, ast.ExceptHandler)]
    return any(own is None or "Exception" in ast.unparse(own) or "ArithmeticError" in ast.unparse(own) for own in types)


KEPT: dict[Hashable, Source | None] = {}


def source_of(function: FunctionType, name: str) -> Source | None:
    """A definition of `name` with no decorators and no type hints. Its defaults are names, which `default_name` gives."""
    code, module = function.__code__, function.__globals__
    defaults = (len(function.__defaults__ or ()), frozenset(function.__kwdefaults__ or ()))
    key = (code, code.co_filename, name, defaults)
    if key not in KEPT:
        node = node_of(code, code.co_filename, module)
        if node is None:
            # The module may have been edited and loaded again.
            linecache.checkcache(code.co_filename)
            node = node_of(code, code.co_filename, module)
        KEPT[key] = written(node, name, *defaults) if node and not catches_all(node) else None
    return KEPT[key]


def written(node: ast.FunctionDef | ast.Lambda, name: str, defaults: int, keywords: frozenset[str]) -> Source:
    """So many positional parameters have defaults, and these others."""
    given = node.args
    positional = given.posonlyargs + given.args
    for parameter in [*positional, *given.kwonlyargs, *filter(None, [given.vararg, given.kwarg])]:
        parameter.annotation = None
    given.defaults = [ast.Name(default_name(name, parameter.arg)) for parameter in positional[max(len(positional) - defaults, 0) :]]
    given.kw_defaults = [ast.Name(default_name(name, parameter.arg)) if parameter.arg in keywords else None for parameter in given.kwonlyargs]
    if isinstance(node, ast.Lambda):
        return Source(f"{name} = {ast.unparse(node)}", [node.lineno])
    node.name, node.decorator_list, node.returns = name, [], None
    text = ast.unparse(node)
    pairs = zip(*([part for part in ast.walk(tree) if isinstance(part, ast.stmt)] for tree in (ast.parse(text), node)))
    starts, lines = {new.lineno: old.lineno for new, old in pairs}, [node.lineno]
    for number in range(2, text.count("\n") + 2):
        lines.append(starts.get(number, lines[-1]))
    return Source(text, lines)
