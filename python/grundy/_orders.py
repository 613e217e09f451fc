"""Copies of the rules that run through CPython, in which every set gives its members backwards."""

import ast
import functools
import itertools
from collections.abc import Callable
from types import BuiltinMethodType, CodeType
from typing import Any

from ._bundle import Bundle
from ._own import Game, copied

# What loops over any set that it is given.
LOOPS = {id(function) for function in (list, tuple, iter, enumerate, zip, map, filter, sorted)}
LOOPS |= {id(function) for name, function in vars(itertools).items() if name != "repeat" and name[0] != "_"}


def backwards(items: Any) -> Any:
    return list(items)[::-1] if type(items) in (set, frozenset) else items


def pop_last(members: set[Any]) -> Any:
    *_, last = members
    members.remove(last)
    return last


def turned(function: Any) -> Any:
    """The function, as it would be if sets were backwards."""
    method = function.__name__ if type(function) is BuiltinMethodType else None
    if method == "pop" and type(function.__self__) is set:
        return functools.partial(pop_last, function.__self__)
    if function is min or function is max:
        return lambda *given, **named: function(*(map(backwards, given) if len(given) == 1 else given), **named)
    if id(function) in LOOPS or method in ("join", "extend", "fromkeys"):
        return lambda *given, **named: function(*map(backwards, given), **named)
    return function


@functools.lru_cache(64)
def rewritten(definitions: str) -> CodeType:
    """Whatever is looped over goes through `items__`, and whatever is called through `function__`."""
    tree = ast.parse(definitions)
    for node in list(ast.walk(tree)):
        if isinstance(node, ast.For | ast.comprehension):
            node.iter = through("items__", node.iter)
        elif isinstance(node, ast.Call):
            node.func = through("function__", node.func)
        elif (
            isinstance(node, ast.YieldFrom)
            or (isinstance(node, ast.Starred) and isinstance(node.ctx, ast.Load))
            or (isinstance(node, ast.Assign) and all(isinstance(target, ast.Tuple | ast.List) for target in node.targets))
        ):
            node.value = through("items__", node.value)
    return compile(ast.fix_missing_locations(tree), "<games>", "exec", dont_inherit=True)


def through(name: str, inner: ast.expr) -> ast.expr:
    return ast.Call(ast.Name(name, ast.Load()), [inner], [])


def copy_of_rules(bundle: Bundle, is_turned: bool) -> dict[Game[...], Callable[..., Any]]:
    """They work on their own copies of lists, sets and dicts. There are none if the source will not serve."""
    if not bundle.has_sources:
        return {}
    try:
        names = {"print": lambda *_, **__: None, **copied(bundle.values)}
        names["items__"], names["function__"] = (backwards, turned) if is_turned else [lambda same: same] * 2
        exec(rewritten(bundle.definitions), names)
    except (SyntaxError, NameError, RecursionError):
        return {}
    rules = {game: names[name] for name, game in bundle.games.items()}
    names.update(bundle.games)
    return rules
