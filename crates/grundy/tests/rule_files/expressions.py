"""Runs the lines of expressions.txt, seeded formats and sorts, or a range of characters in CPython, and prints each as JSON.

    python3 expressions.py listed|drawn|characters FIRST COUNT
"""

import ast
import json
import random
import sys
import warnings
from pathlib import Path

sys.dont_write_bytecode = True
from programs import written  # noqa: E402

HEAD = "import functools, itertools, math\ndef out(*values):\n    return\n    yield\ndef game(n):\n    yield out(body(n))\ndef body(n):\n"


def text_of(body):
    return HEAD + "".join(f"    {line}\n" for line in body.split("¶"))


def found_by(body):
    names = {}
    exec(text_of(body), names)
    try:
        return [f"out({written(names['body'](3))})"]
    except Exception as error:
        return type(error).__name__


def members(expression):
    tree = ast.parse(expression, mode="eval").body
    return [ast.get_source_segment(expression, member) for member in tree.elts] if isinstance(tree, ast.Tuple) else []


def listed(_):
    expressions, bodies = Path(__file__).with_suffix(".txt").read_text("utf-8").split("\n---\n")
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


def characters(codes):
    kinds = "c.isalpha(), c.isdigit(), c.isspace(), c.islower(), c.isupper(), (c + 'a').islower(), len(repr(c))"
    for first in codes[::0x800]:
        if first != 0xD800:
            each = f"({kinds}, *map(ord, c.upper() + c.lower())) for c in map(chr, range({first}, {first + 0x800}))"
            yield [f"total = 0¶for row in ({each}):¶ for x in row: total = (total * 1009 + x) % 10**12¶return total"] * 2


if __name__ == "__main__":
    if sys.version_info[:2] != (3, 11):
        sys.exit("rule files follow Python 3.11, so this test needs that as python3")
    warnings.simplefilter("ignore")
    draw, first, count = {"listed": listed, "drawn": drawn, "characters": characters}[sys.argv[1]], int(sys.argv[2]), int(sys.argv[3])
    for body, meaning in draw(range(first, first + count)):
        print(json.dumps({"body": body, "text": text_of(body), "found": found_by(meaning)}))
