"""Gives compiled rules a `graph(...)` in the place of a graph of networkx, where their text shows that they cannot tell.

The two differ in much: an empty one of networkx is false, `G[u][v]` is a dict, and neighbours come in the order in which their
edges were added. So every use of such a graph must be one of a few that are known to mean the same.
"""

import ast
import re
import sys
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from ._notation import Objects, Scope, Writer

MAX_VERTICES, MAX_EDGES = 100_000, 100_000

STRING = r'"(?:[^"\\]|\\.)*"'
OBJECT = re.compile(rf"\bpython\(({STRING})\)|{STRING}")
LISTED = re.compile(rf'\bgraph\((?:{STRING}|[^"])*?\]\)|{STRING}')

ANSWERS = {"degree", "has_edge", "has_node", "number_of_nodes", "number_of_edges"}
# The functions and the methods that see no order in what they are given, and those that see no more than that.
UNORDERED = {"all", "any", "frozenset", "len", "max", "min", "set", "sorted", "sum"}
UNORDERED_METHODS = {"difference", "intersection", "isdisjoint", "issubset", "issuperset", "subgraph", "symmetric_difference", "union"}
ORDERED = {"enumerate", "list", "tuple", "zip", "combinations", "permutations", "product"}
# With any of these, the order of a loop may matter beyond that of the options.
CHANGING = re.compile(
    r"\b(next|options|global|nonlocal|del|heapq|bisect|operator|collections|add|append|clear|discard|extend|insert|pop\w*|remove"
    r"|reverse|setdefault|sort|\w*update)\b|([-+*/%|&^:]|<<|>>)=|\] = "
)


def is_name(vertex: object) -> bool:
    return type(vertex) in (int, str) or type(vertex) is tuple and all(map(is_name, vertex))


def is_simple(value: Any) -> bool:
    """Whether it is a graph of networkx that a rule file can hold."""
    if type(value) is not getattr(sys.modules.get("networkx"), "Graph", None):
        return False
    return len(value) <= MAX_VERTICES and value.size() <= MAX_EDGES and all(is_name(vertex) and vertex not in value[vertex] for vertex in value)


def is_in_order(graph: Any) -> bool:
    """Whether it gives neighbours in the order of its vertices, as ours do."""
    places = {vertex: place for place, vertex in enumerate(graph)}
    return all(list(graph[vertex]) == sorted(graph[vertex], key=places.__getitem__) for vertex in graph)


def objects_in(text: str) -> dict[str, object]:
    """What each `python("...")` stands for."""
    return {found[0]: Objects.named.get(ast.literal_eval(found[1])) for found in OBJECT.finditer(text) if found[1]}


def spelled_out(text: str, graphs: Mapping[str, str]) -> str:
    return OBJECT.sub(lambda found: graphs.get(found[0], found[0]), text) if graphs else text


def as_given(text: str, scope: Scope) -> str:
    """Puts back each graph that was spelled out. A scope has its `python("...")` under its text."""

    def given(found: re.Match[str]) -> str:
        name = scope.get(found[0])
        return name if isinstance(name, str) and name.startswith("python(") else found[0]

    return LISTED.sub(given, text) if scope and "graph(" in text else text


def listed(graph: Any) -> str:
    return Writer().graph(graph)


class Differs(Exception):
    """It holds the line of a use that might mean something else."""


class Uses:
    """Follows graphs through the text of a bundle, from its constants and from the calls of a query."""

    def __init__(self, text: str, own: Iterable[str], games: Iterable[str], constants: Iterable[str], graphs: list[Any]) -> None:
        self._tree, self._own, self._games = ast.parse(text), set(own), set(games)
        self._functions = {node.name: node for node in self._tree.body if isinstance(node, ast.FunctionDef)}
        self._parents: dict[ast.AST, ast.AST] = {child: node for node in ast.walk(self._tree) for child in ast.iter_child_nodes(node)}
        self._is_ordered, self._changes = "subgraph" not in text and all(map(is_in_order, graphs)), bool(CHANGING.search(text))
        self._is_numbered = all(type(vertex) is int for graph in graphs for vertex in graph)
        self._constants = list(constants)
        self._seen: set[tuple[ast.AST, str, bool]] = set()
        self._is_a_subgraph = False

    def check(self, position: str, ranges: Iterable[str]) -> None:
        """Raises `Differs`, unless every use is known to mean the same."""
        for name in self._constants:
            self._name(self._tree, name)
        ranged = {given.partition("=")[0] for given in ranges if self._is_ranged(given)}
        query = self._parsed(position)
        for node in ast.walk(query):
            is_graph = self._is_object(node) or isinstance(node, ast.Name) and node.id in ranged
            if is_graph and not self._is_passed(node):
                raise Differs(None)
        if self._seen:
            for node in ast.walk(self._tree):
                # A missing vertex raises another exception, and a name is followed only within its function.
                if isinstance(node, ast.Try | ast.Global):
                    raise Differs(node.lineno)

    def _parsed(self, text: str) -> ast.Module:
        try:
            tree = ast.parse(text)
        except (SyntaxError, ValueError, RecursionError, MemoryError):
            raise Differs(None) from None
        self._parents.update({child: node for node in ast.walk(tree) for child in ast.iter_child_nodes(node)})
        return tree

    def _is_object(self, node: ast.AST) -> bool:
        return isinstance(node, ast.Call) and isinstance(node.func, ast.Name) and node.func.id == "python"

    def _is_ranged(self, given: str) -> bool:
        if not objects_in(given):
            return False
        match self._parsed(given).body:
            case [ast.Assign(value=ast.List(members))] if all(self._is_object(one) or not objects_in_node(one) for one in members):
                return True
        raise Differs(None)

    def _name(self, scope: ast.AST, name: str) -> None:
        """The name may be a graph anywhere within this node."""
        if (scope, name, self._is_a_subgraph) not in self._seen:
            self._seen.add((scope, name, self._is_a_subgraph))
            for node in ast.walk(scope):
                if isinstance(node, ast.Name) and node.id == name and isinstance(node.ctx, ast.Load):
                    self._graph(node)

    def _above(self, node: ast.AST) -> Iterator[ast.AST]:
        while node in self._parents:
            yield (node := self._parents[node])

    def _outermost(self, node: ast.AST) -> ast.AST:
        return [node, *self._above(node)][-2]

    def _is_passed(self, node: ast.AST) -> bool:
        """Whether it is an argument of a function of the bundle, whose parameter is then followed."""
        given = self._parents[node]
        call = self._parents[given] if isinstance(given, ast.keyword) else given
        if not isinstance(call, ast.Call) or not isinstance(call.func, ast.Name) or call.func is node:
            return False
        if (function := self._functions.get(call.func.id)) is None or any(isinstance(one, ast.Starred) for one in call.args):
            return False
        placed = [*function.args.posonlyargs, *function.args.args]
        names = [one.arg for one, argument in zip(placed, call.args) if argument is node]
        names += [one.arg for one in [*function.args.args, *function.args.kwonlyargs] if isinstance(given, ast.keyword) and one.arg == given.arg]
        for name in names:
            self._name(function, name)
        return bool(names)

    def _graph(self, node: ast.expr) -> None:
        parent = self._parents[node]
        call = self._parents.get(parent)
        method = call if isinstance(call, ast.Call) and call.func is parent else None
        match parent:
            case ast.Attribute(attr=name) if method and name in ANSWERS:
                pass
            case ast.Attribute(attr="subgraph") if method:
                # A string or a tuple that is a vertex would stand for just that vertex.
                self._require(self._is_numbered or all(map(self._is_a_set_or_a_list, method.args)), node)
                outer, self._is_a_subgraph = self._is_a_subgraph, True
                self._graph(method)
                self._is_a_subgraph = outer
            case ast.Attribute(attr="neighbors") if method:
                self._members(method, is_sized=False)
            case ast.Attribute(attr="nodes" | "edges" as name) if not method or not method.args and not method.keywords:
                # Which end of an edge comes first in a subgraph depends on the order of a set.
                self._require(name == "nodes" or not self._is_a_subgraph or self._is_not_listed(method or parent), node)
                self._members(method or parent, is_sized=True)
            case ast.Subscript(value=of, ctx=ast.Load()) if of is node:
                self._members(parent, is_sized=True)
            case ast.Assign(targets=[ast.Name(name)]):
                self._name(self._outermost(parent), name)
            case ast.arguments(defaults=defaults) if node in defaults:
                self._name(self._outermost(parent), [*parent.posonlyargs, *parent.args][defaults.index(node) - len(defaults)].arg)
            case ast.Call(func=ast.Name("components" | "canonical" as name), args=[_]) if name not in self._own:
                self._require(self._is_ordered or name == "canonical" or self._is_unordered(parent), node)
            case _ if not self._is_passed(node):
                self._members(node, is_sized=False)

    def _is_not_listed(self, node: ast.expr) -> bool:
        parent = self._parents[node]
        return isinstance(parent, ast.Compare | ast.UnaryOp | ast.If) or isinstance(parent, ast.Call) and self._called(parent) == "len"

    def _is_a_set_or_a_list(self, node: ast.expr) -> bool:
        if isinstance(node, ast.Call):
            return self._called(node) in ("frozenset", "list", "set", "sorted")
        if isinstance(node, ast.BinOp):
            return isinstance(node.op, ast.Sub | ast.BitAnd | ast.BitOr)
        return isinstance(node, ast.Set | ast.SetComp | ast.List | ast.ListComp | ast.GeneratorExp)

    def _require(self, holds: bool, node: ast.expr) -> None:
        if not holds:
            raise Differs(node.lineno)

    def _members(self, node: ast.expr, is_sized: bool) -> None:
        """It is a graph, its vertices, its edges or the neighbours of a vertex. With `is_sized`, it is false if it is empty."""
        match parent := self._parents[node]:
            case ast.Compare(ops=[ast.In() | ast.NotIn()], comparators=[container]) if container is node:
                pass
            case ast.UnaryOp(op=ast.Not()) | ast.If():
                self._require(is_sized, node)
            case ast.BinOp(op=ast.Sub() | ast.BitAnd() | ast.BitOr()):
                self._require(ast.unparse(node).endswith((".nodes", ".nodes()")), node)
            case ast.For() | ast.comprehension() if parent.iter is node:
                self._require(self._is_ordered or self._is_unordered(node), node)
            case ast.Starred() | ast.Call():
                is_read = isinstance(parent, ast.Starred) or self._called(parent) in ORDERED
                self._require(self._is_ordered and is_read or self._is_unordered(node), node)
            case _:
                raise Differs(node.lineno)

    def _called(self, call: ast.Call) -> str | None:
        """The name of a function that is not the user's."""
        if isinstance(call.func, ast.Attribute):
            return call.func.attr if ast.unparse(call.func.value) == "itertools" else None
        return call.func.id if isinstance(call.func, ast.Name) and call.func.id not in self._own else None

    def _is_unordered(self, node: ast.AST) -> bool:
        """Whether the order of its members plays no part."""
        match parent := self._parents[node]:
            case ast.Call(func=function, args=given, keywords=[]) if node in given:
                is_method = isinstance(function, ast.Attribute) and function.attr in UNORDERED_METHODS
                return is_method or len(given) == 1 and self._called(parent) in UNORDERED
            case ast.Starred():
                return isinstance(self._parents[parent], ast.Set)
            case ast.comprehension() if not self._changes:
                whole = self._parents[parent]
                return isinstance(whole, ast.SetComp) or not isinstance(whole, ast.DictComp) and self._is_unordered(whole)
            case ast.YieldFrom():
                return self._is_in_a_game(parent)
            case ast.For() if not self._changes:
                return self._is_in_a_game(parent) and self._only_yields(parent)
        return False

    def _is_in_a_game(self, node: ast.AST) -> bool:
        around = [one for one in self._above(node) if isinstance(one, ast.FunctionDef)]
        return len(around) == 1 and around[0].name in self._games

    def _only_yields(self, loop: ast.For) -> bool:
        """Whether each round only gives options, and leaves nothing to the next or to what follows the loop."""
        inside = set(ast.walk(loop))
        if any(isinstance(node, ast.Break | ast.Return) for node in inside):
            return False
        stored = {node.id for node in inside if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store)}
        read = (node for node in ast.walk(self._outermost(loop)) if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Load))
        return all(self._is_fresh(node, loop if node in inside else None) for node in read if node.id in stored)

    def _is_fresh(self, name: ast.Name, within: ast.For | None) -> bool:
        """Whether a loop around it has set it in the same round, by its head or by an earlier line. None outside `within` counts."""
        below: ast.AST = name
        for node in self._above(name):
            setters: list[ast.expr] = [one.target for one in getattr(node, "generators", ())]
            if isinstance(node, ast.For | ast.If) and below in node.body:
                earlier = node.body[: node.body.index(below)] if within else []
                setters += [target for one in earlier if isinstance(one, ast.Assign) for target in one.targets]
                setters += [node.target] if isinstance(node, ast.For) else []
            if any(isinstance(part, ast.Name) and part.id == name.id for setter in setters for part in ast.walk(setter)):
                return True
            if (below := node) is within:
                break
        return False


def objects_in_node(node: ast.AST) -> bool:
    return any(isinstance(part, ast.Name) and part.id == "python" for part in ast.walk(node))
