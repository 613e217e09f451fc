"""Runs the lines of expressions.txt or modules.txt, seeded formats and sorts, seeded steps on a container, or a range of characters
in CPython, and prints each as JSON.

    python3 expressions.py listed|modules|drawn|containers|characters FIRST COUNT
"""

import ast
import json
import random
import re
import sys
import warnings
from pathlib import Path

sys.dont_write_bytecode = True
from programs import written  # noqa: E402

HEAD = "import functools, itertools, math\ndef out(*values):\n    return\n    yield\ndef game(n):\n    yield out(body(n))\ndef body(n):\n"
MODULES = """
import bisect, heapq, operator, sys
from collections import Counter, OrderedDict, defaultdict, deque, namedtuple
from dataclasses import dataclass, replace
from typing import NamedTuple
Point = namedtuple("Point", "x, y", defaults=[7])
SIEVE = bytearray([0, 0, 1, 1, 0, 1])
class Span(NamedTuple):
    low: int
    high: int = 9
    @property
    def size(self): return self.high - self.low
@dataclass(frozen=True, order=True)
class Pile:
    "A heap."
    size: int
    spare: bool = True
    def smaller(self, by=1):
        yield replace(self, size=self.size - by)
@dataclass(frozen=True)
class Other:
    size: int
    spare: bool = True
"""

# Rule files follow 3.11. A later Python is no judge of sums of floats, sorts by a partial order, or two methods.
IS_LATER = sys.version_info >= (3, 12)
CHANGED_LATER = re.compile(r"sum\(\[?(0\.1|1e100)|sorted\(.*frozenset|n\.is_integer|issubset\(it\)")


def text_of(body):
    head = MODULES + HEAD if sys.argv[1] in ("modules", "containers") else HEAD
    return head + "".join(f"    {line}\n" for line in body.split("¶"))


def found_by(body):
    names = {"__name__": "__main__"}
    exec(text_of(body), names)
    try:
        return [f"out({written(names['body'](3))})"]
    except Exception as error:
        return type(error).__name__


def members(expression):
    tree = ast.parse(expression, mode="eval").body
    return [ast.get_source_segment(expression, member) for member in tree.elts] if isinstance(tree, ast.Tuple) else []


def listed(_):
    name = "modules.txt" if sys.argv[1] == "modules" else "expressions.txt"
    expressions, bodies = Path(__file__).with_name(name).read_text("utf-8").split("\n---\n")
    for line in expressions.split("\n"):
        if not line.startswith("#"):
            own, _, promised = line.partition(" ⇒ ")
            for pair in [(own, promised or own), *zip(members(own), members(promised or own))]:
                yield [f"return {expression}" for expression in pair]
    yield from ((line.split(" ⇒ ") * 2)[:2] for line in bodies.strip().split("\n"))


VALUES = """
    0 n -n 255 True 1234567 -10**20 0.0 -0.0 0.5 2.5 -1.5 2.675 99.99 100.0 1234567.891 1e-5 -0.00012345 1e15 1e16 1.5e300 5e-324
    math.inf -math.inf float("nan") "" "é" "abc" None
""".split()


def drawn(seeds):
    for dice in map(random.Random, seeds):

        def some(*parts):
            return "".join(dice.choice(part.split(",")).replace("comma", ",") for part in parts)

        spec = some(",,,,<,>,^,=,*<,0=,0>,é^", ",,,+,-, ", ",,,,,z", ",,,#", ",,0", ",,1,8,13", ",,,comma,_")
        spec += some(",,,.0,.1,.3,.17", ",,,,b,c,d,e,E,f,F,g,G,n,o,s,x,X,%")
        percent = some(",,-,+, ,#,0,-0,+0,#0", ",,1,8", ",,.,.0,.3", "d,i,o,x,X,e,E,f,F,g,G,c,r,s,a")
        number = some(",,,-,+, ", ",,,0,0x,0B,0o", "1,0,10,1_0,٣,f,_1,", ",,,,.5,e2,_, ")
        sets = [dice.sample(range(4), dice.randint(0, 3)) for _ in range(dice.choice([2, 3, 5, 9, 30, 63]))]
        for expression in [
            f"format({dice.choice(VALUES)}, {spec!r})",
            f"'%{percent}' % ({dice.choice(VALUES)})",
            dice.choice([f"float({number!r})", f"int({number!r}, {dice.choice([0, 2, 10, 16])})"]),
            f"sorted({sets}, key=frozenset, reverse={dice.random() < 0.5})",
        ]:
            yield [f"return {expression}"] * 2


STEPS = {
    "[]": "heapq.heappush(c, X); heapq.heappush(c, X); heapq.heappop(c); heapq.heappushpop(c, X); heapq.heapreplace(c, X); c.extend([X, X]); "
    "heapq.heapify(c); bisect.insort(c, X); bisect.insort_left(c, X, key=lambda x: x % 3); bisect.bisect(c, X)",
    "deque([], 5)": "c.append(X); c.appendleft(X); c.pop(); c.popleft(); c.rotate(X - 4); c.extendleft([X, X]); c.remove(X); c.index(X); "
    "c.insert(X, X); c[X - 4]; c.reverse(); c.count(X); list(c + c); list(c * 2)",
    "Counter()": "c.update([X, X]); c.subtract([X]); c[X]; c.pop(X); c.most_common(X); list(c.elements()); c.total(); c == +c; "
    "list((c - Counter([X, X])).items()); list((Counter([X, X]) | c).items()); list((c & Counter([X, X])).items()); list(-c)",
    "OrderedDict()": "c.setdefault(X, X); c.update({X: 1}); c.popitem(); c.popitem(last=False); c.move_to_end(X); c.move_to_end(X, False); c[X]",
    "defaultdict(list)": "c[X].append(X); len(c[X]); X in c; c.get(X, 0) == []; len(c.pop(X)); list(c.copy()[X])",
    "bytearray()": "c.append(X * 40); c.extend([X, X]); c.pop(); c.count(X); c.find(X, X - 4); c.index(X); list(c[X::-2]); c.insert(X, X); X in c",
}


def containers(seeds):
    """Steps on one container. Each gives its result, or the name of its exception."""
    for dice in map(random.Random, seeds):
        start, steps = dice.choice(list(STEPS.items()))
        body = f"c, seen = {start}, []"
        for step in dice.choices(steps.split("; "), k=14):
            step = "".join(str(dice.randrange(8)) if letter == "X" else letter for letter in step)
            body += f"¶try: seen.append({step})¶except LookupError: seen.append('lookup')¶except ValueError: seen.append('value')"
        yield [body + "¶return seen, list(c.items() if isinstance(c, dict) else c)"] * 2


def characters(codes):
    kinds = "c.isalpha(), c.isdigit(), c.isspace(), c.islower(), c.isupper(), (c + 'a').islower(), len(repr(c))"
    kinds += ", c.isalnum(), c.isdecimal(), c.isprintable(), c.istitle(), ('A' + c).istitle(), ord((c + 'a')[::-1].title()[-1])"
    # A letter whose title case is a case of its own is refused at the start of a word.
    plain = "c if len(c.upper()) == 1 and not 'Ǆ' <= c <= 'ǳ' and not 'ა' <= c <= 'ჿ' else ''"
    cases = f"c.upper() + c.lower() + c.swapcase() + ({plain}).title()"
    # A later Unicode agrees on Latin-1.
    codes, block = (codes[:0x100], 0x100) if IS_LATER else (codes, 0x800)
    for first in codes[::block]:
        if first != 0xD800:
            each = f"({kinds}, *map(ord, {cases})) for c in map(chr, range({first}, {first + block}))"
            yield [f"total = 0¶for row in ({each}):¶ for x in row: total = (total * 1009 + x) % 10**12¶return total"] * 2


if __name__ == "__main__":
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit("this test needs Python 3.11 or later as python3")
    warnings.simplefilter("ignore")
    draw = {"listed": listed, "modules": listed, "drawn": drawn, "containers": containers, "characters": characters}[sys.argv[1]]
    first, count = int(sys.argv[2]), int(sys.argv[3])
    for body, meaning in draw(range(first, first + count)):
        if not (IS_LATER and CHANGED_LATER.search(body)):
            print(json.dumps({"body": body, "text": text_of(body), "found": found_by(meaning)}))
