"""Draws seeded rule files, runs them in CPython, and prints each with what CPython found, as a line of JSON.

    python3 programs.py values|games SEED COUNT
"""

import functools
import json
import random
import re
import sys
import warnings
from pathlib import Path

sys.dont_write_bytecode = True
sys.path.insert(0, str(Path(__file__).parents[2] / "benches" / "baselines"))
import by_cpython  # noqa: E402

# Ways to write each type. `<i>` is an integer, `<n>` a small natural and `<p>` is never 0. In `<i:v>`, the integer
# may use a new variable v. A set is looped over only where its order cannot matter.
FORMS = {
    "i": """
        <i> + <i> ; <i> - <i> ; <i> * <i> ; <i> // <p> ; <i> % <p> ; <i> & <i> ; <i> | <i> ; <i> ^ <i> ; -<i> ; ~<i> ; +<b>
        <i> + <i> ; <i> - <i> ; <i> * <n> ; <i> // 4 ; <i> % 8 ; <i> % 7 ; <i> // 3 ; <i> // -2 ; <n> // <p> ; <n> % (<n> + 1)
        <i> << <n> ; <i> >> <n> ; <i> << <i> % 140 ; <i> >> <i> % 140 ; 1 << <i> % 70 ; 2 ** (<i> % 70) ; <i> ** 2 ; <i> ** (<n> % 4)
        abs(<i>) ; min(<i>, <i>) ; max(<i>, <i>, <i>) ; min(<q>, default=<i>) ; max(<q>, default=0, key=lambda v: <i:v>)
        sum(<q>) ; sum(<S>) ; sum(<b:v> for v in <q>) ; len(<l>) ; len(<t>) ; len(<s>) ; len(<S>) ; len(<d>) ; len(<r>)
        <i> if <b> else <i> ; <i> or <i> ; <i> and <i> ; <b> + <b> ; int(<b>) ; (<o> or 0) ; (0 if (w := <o>) is None else w)
        (<l> + [<i>])[-1] ; (<t> or (5,))[0] ; (1, 2, <i>)[<i> % 3] ; <t>[<n>] ; TABLE[<i> % 5 - 2] ; GRID[<n> % 2][<n> % 3] ; <r>[-1]
        <d>.get(<i>, <i>) ; NAMES[<c>] ; <l>.count(<i>) ; (<t> + (1,)).index(1) ; <i>.bit_length() ; <i>.bit_count()
        <s>.count(<s>) ; <s>.find(<s>) ; <s>.rfind(<c>, <i>) ; <s>.find(<c>, <i>, <i>) ; ord(<c>) ; int(str(<i>)) ; int(bin(<i>), 2)
        bin(<i>).count("1") ; divmod(<i>, <p>)[<n> % 2] ; pow(<i>, <n>, <p>) ; pow(<n> + 1, -1, 101) ; round(<i>, -1)
        math.isqrt(abs(<i>)) ; math.gcd(<i>, <i>) ; math.lcm(<i>, <i>) ; math.comb(<n> * 9, <n> * 4) ; math.perm(<n>, <n>)
        math.factorial(<n> * 4) ; math.prod(<q>) ; int(<f>) ; math.floor(<f>) ; math.ceil(<f>) ; round(<f>) ; math.trunc(<f>)
        int(abs(<i>) ** 0.5) ; functools.reduce(lambda u, v: u ^ <i:v>, <q>, <i>) ; next((v for v in <q> if <b:v>), <i>)
        (lambda v, u=<i>: <i:v> + u)(<i>) ; digits(abs(<i>)) ; digits(abs(<i>), base=<n> + 2) ; ways(<n> * 15) ; spread(<i>, *<t>)
        spread(*(<i>, <i>), scale=<n>) ; functools.partial(spread, <i>)(<i>) ; counter(<n>) ; climb(<t>) ; hash_of(<l>)
    """,
    "b": """
        <i> < <i> ; <i> <= <i> ; <i> == <i> ; <i> != <i> ; <i> > <i> >= <i> ; 0 <= <i> < <n> ; <n> == <n> ; <i> % 2 == 0
        not <i> ; not <l> ; <b> and <b> ; <b> or <b> ; <b> ^ <b> ; <b> == <b> ; <b> is True ; bool(<s>) ; bool(<S>) ; bool(<r>)
        <i> in <t> ; <i> not in <l> ; <i> in <S> ; <n> in <S> ; <i> in <d> ; <i> in <r> ; <s> in <s> ; <c> in "ab" ; <i> in (1, 2)
        <t> == <t> ; <t> < <t> ; <l> >= <l> ; <s> < <s> ; <s> == <s> ; <c> == <c> ; <S> == <S> ; <S> <= <S> ; <S> > <S> ; <t> == <l>
        (<i>, <s>) < (<i>, <s>) ; (<n>, <n>) in <P> ; (<n>, <n>) in set(<P>) ; <f> < <i> ; <f> == <f> ; <o> is None ; <o> == <o>
        any(<b:v> for v in <q>) ; all(<q>) ; <s>.startswith(<s>) ; <s>.endswith((<c>, <s>)) ; <S>.isdisjoint(<q>) ; <S>.issuperset(<t>)
        <s>.isalpha() ; <s>.isdigit() ; <s>.islower() ; <f>.is_integer() ; isinstance(<i>, (str, int)) ; math.isclose(<f>, <f>) ; <d> == <d>
    """,
    "f": """
        <i> / <p> ; <n> / 2 ; <f> + <f> ; <f> * <n> ; <n> - <f> ; <f> / 1.5 ; <f> // 0.75 ; <f> % -1.25 ; -<f> ; abs(<f>) ; float(<i>)
        math.sqrt(abs(<i>)) ; abs(<f>) ** 0.5 ; 2 ** -(<n> + 1) ; math.log2(abs(<i>) + 1) ; math.log(<n> + 1, 3) ; round(<f>, <n>)
        max(<f>, <f>) ; math.pi ; math.fabs(<n>) ; math.pow(<n>, 2) ; math.exp(<n>) ; math.log10(<n> + 1)
    """,
    "s": """
        <s> + <s> ; <s> * <n> ; <s>[<i>:] ; <s>[:<i>] ; <s>[::-1] ; <s>[<n>:<n> + 2] ; <c> ; str(<i>) ; <s> if <b> else <c>
        "".join(sorted(<s>)) ; <s>.join(<s>.split(<c>)) ; "-".join(str(v) for v in <q>) ; "".join(reversed(<s>)) ; <s>.upper()
        <s>.replace(<s>, <s>) ; <s>.replace(<s>, <c>, <n>) ; <s>.strip(<s>) ; <s>.lstrip() ; <s>.zfill(<n>) ; <s>.ljust(<n>, <c>)
        <s>.rjust(<n>) ; <s>.partition(<c>)[2] ; <s>.removeprefix(<c>) ; <s>.removesuffix(<c>) ; "|".join(<s>.split(None, <n>))
        hex(<i>) ; oct(<i>) ; format(<i>, "08b") ; format(<s>, "*^7") ; format(<f>, "+.2f") ; "{}{:>3}".format(<i>, <s>) ; str(<f>)
        repr((<s>, <l>, <o>)) ; str(<d>) ; f"{a:03d}{text!r}{b=}" ; max(<s>, <s>)
    """,
    "c": """ "a" ; "b" ; "+" ; chr(97 + <n> % 2) ; "ab+"[<i> % 3] """,
    "l": """
        list(<q>) ; [<i>, <i>] ; [<i:v> for v in <q>] ; [v for v in <q> if <b:v>] ; [u + v for u in <t> for v in range(<n> % 3)]
        <l> + <l> ; <l> * (<n> % 3) ; [<i>] * <n> ; <l>[<i>:<i>] ; <l>[::<p>] ; <l>[<i>:<i>:-1] ; <l>.copy() ; [*<q>, <i>] ; sorted(<q>)
        sorted(<S>) ; sorted(<q>, reverse=<b>) ; sorted(<q>, key=lambda v: <i:v>) ; sorted(<q>, key=abs, reverse=True) ; list(<d>)
        list(<d>.values()) ; [u * v for u, v in <P>] ; [u - v for u, v in <d>.items()] ; [ord(letter) for letter in <s>]
    """,
    "t": """
        tuple(<q>) ; (<i>,) ; (<i>, <i>, <i>) ; () ; <t> + <t> ; <t> * 2 ; <t>[1:] ; <t>[:<i>] ; <t>[::-1] ; <t>[<n>::2] ; (*<t>, <i>)
        <t>[:<n>] + (<i>,) + <t>[<n> + 1:] ; divmod(<i>, <p>) ; max(<T>, default=()) ; min(<t>, <t>) ; <t> if <b> else <t>
    """,
    "r": """ range(<n>) ; range(<n>, <n> + 3) ; range(<n>, -2, -1) ; range(-<n>, <n>, <n> + 1) ; range(<n> * 3, 0, <i> % -4 - 1) """,
    "q": """
        <l> ; <t> ; <r> ; <l> ; <t> ; <r> ; (<i:v> for v in <q>) ; reversed(<l>) ; reversed(<r>) ; map(lambda v: <i:v>, <q>) ; iter(<t>)
        map(max, <t>, <l>) ; filter(None, <q>) ; filter(lambda v: <b:v>, <q>) ; map(sum, <T>) ; evens(<q>) ; itertools.chain(<q>, <q>)
        itertools.chain.from_iterable(<T>) ; itertools.accumulate(<q>) ; itertools.accumulate(<q>, max, initial=<i>) ; itertools.repeat(<i>, <n>)
        itertools.islice(itertools.count(<i>), <n>) ; itertools.islice(<q>, <n>, None, 2) ; itertools.islice(itertools.cycle(<t>), <n>, <n>)
        itertools.takewhile(lambda v: <b:v>, <q>) ; itertools.dropwhile(lambda v: <b:v>, <q>) ; itertools.compress(<q>, <t>)
        itertools.filterfalse(None, <q>) ; itertools.starmap(min, <P>) ; (len(list(run)) for _, run in itertools.groupby(<q>))
    """,
    "P": """
        list(enumerate(<q>)) ; list(enumerate(<l>, <i>)) ; list(zip(<q>, <t>)) ; list(zip(<l>, <l>[1:])) ; list(itertools.pairwise(<q>))
        list(itertools.product(<r>, <t>)) ; sorted(<P>) ; sorted(<d>.items()) ; [(<i>, <i>), (0, 1)] ; JUMPS
        list(itertools.zip_longest(<t>, <l>, fillvalue=<i>)) ; list(itertools.combinations(<t>[:4], 2))
    """,
    "T": """
        list(itertools.combinations(<l>[:4], <n> % 4)) ; list(itertools.permutations(<t>[:3])) ; list(itertools.permutations(<r>[:3], <n> % 3))
        list(itertools.combinations_with_replacement(<t>[:3], <n> % 3)) ; list(itertools.product(<t>[:2], repeat=<n> % 4))
        list(parts(<n>, <n>)) ; [<t>, <t>] ; sorted({<t>, <t>, <t>}) ; list(zip(*<T>))
        list(itertools.product(*[range(v % 3) for v in <t>[:3]])) ; [tuple(steps) for steps in [<r>, <r>]]
    """,
    "S": """
        set(<q>) ; {<i>, <n>} ; {<i:v> for v in <q>} ; set() ; <S> | <S> ; <S> & <S> ; <S> - <S> ; <S> ^ <S> ; <S>.union(<q>) ; set(<F>)
        <S>.intersection(<q>) ; <S>.difference(<t>, <l>) ; <S>.copy() ; <S> - <F>
    """,
    "F": """ frozenset(<q>) ; <F> | <S> ; <F> - {<n>} ; frozenset(<S>) ; <F> & <F> """,
    "d": """ {<i>: <i>, <n>: <i>} ; {v: <i:v> for v in <q>} ; dict(<P>) ; {} ; {**<d>, <n>: 1} ; <d> | <d> ; dict.fromkeys(<q>, <i>) """,
    "o": """ None ; <i> ; <i> if <b> else None ; <d>.get(<i>) ; first_odd(<q>) """,
    "n": """ 0 ; 1 ; 2 ; 3 ; <i> % 6 ; <i> & 3 """,
    "p": """ 2 ; 3 ; -3 ; <i> or 7 ; <n> + 1 ; <i> | 1 ; <i> """,
}
FORMS = {kind: [form.strip() for form in re.split(r" ; |\n", text) if form.strip()] for kind, text in FORMS.items()}

EDGES = [2**31 - 1, 2**31, 2**32, 2**53 + 1, 10**18, 2**62 - 1, 2**62, 2**63 - 1, 2**63, 2**64, 2**127, 2**128 + 1, 207, 208, 17]
NAMES = {"i": ["a", "b", "x", "y"], "l": ["xs", "ys"], "t": ["row"], "s": ["text"], "S": ["seen"], "d": ["table"], "b": ["flag"], "o": ["maybe"]}
LEAVES = {
    "b": ["True", "False"], "f": ["0.5", "2.0", "-1.25", "1e20"], "s": ['"ab+a"', '""', '" a b"', '"12"'], "c": ['"a"', '"b"'],
    "l": ["[]", "[3, 1, 2]"], "t": ["(2, 0, 2)"], "r": ["range(3)"], "q": ["row", "xs", "range(4)"], "P": ["JUMPS"], "T": ["GRID"],
    "S": ["{1, 63}"], "F": ["frozenset(row)"], "d": ["{1: 2}"], "o": ["None"], "n": list("01235"), "p": ["2", "-3", "5"],
}  # fmt: skip

STATEMENTS = """
    x = <i> % BIG - 5 ; y = <i> % BIG ; x += <n> ; y ^= <i> % BIG ; x, y = y, x ; x = y = <n> ; flag = <b> ; maybe = <o> ; a //= 2
    xs = <l>[:6] ; ys = xs ; row = <t>[:6] ; text = <s>[:8] ; seen = <S> ; table = <d> ; x, *ys = <t>[:6] + (1,) ; *ys, x, y = [1, 2, *row]
    xs.append(<i> % BIG) ; ys += <t>[:2] ; xs.extend(ys[:2]) ; xs.insert(<i> % 9 - 4, <n>) ; xs.sort() ; xs.sort(key=lambda v: <i:v>, reverse=<b>)
    xs.reverse() ; ys.clear() ; ys *= <n> % 2 ; xs[<n>:<n>] = <t>[:3] ; del xs[:<n>] ; del xs[::2] ; if xs: x = xs.pop() ; if xs: y = xs.pop(0)
    if xs: xs[<i> % len(xs)] += <n> ; if ys: ys[-1], ys[0] = ys[0], <n> ; if <n> in xs: xs.remove(xs[-1]) ; if xs: del xs[0]
    seen.add(<i> % BIG) ; seen.add(<n>) ; seen.discard(<i>) ; seen |= <S> ; seen -= <S> ; seen &= <S> ; seen ^= <S> ; seen.update(<t>)
    table[<n>] = <i> % BIG ; table[1] = table.get(1, 0) + 1 ; table.setdefault(<n>, 4) ; table.pop(<n>, None) ; table.update(<P>[:3])
    yield out(<i>) ; yield out(<i>, <b>) ; yield out(<l>) ; yield out(<t>, <s>) ; yield out(<S>, <F>) ; yield out(<d>, <f>) ; yield out(<o>)
    yield out(<i>) ; yield out(<P>) ; yield out(<T>) ; yield from (out(v, <i:v>) for v in <q>) ; yield out(<i>) if <b> else out(<b>)
"""
STATEMENTS = [form.strip() for form in re.split(r" ; |\n", STATEMENTS) if form.strip()]

HEAD = """import functools
import itertools
import math

BIG = 1 << 140
TABLE = [4, -1, 0, 9, 2]
GRID = ((1, 2, 3), (4, 5, 6))
JUMPS = [(1, 2), (-2, 0)]
NAMES = {"a": 1, "b": 20, "+": 300}


def digits(n: int, *, base: int = 10) -> int:
    return 0 if n == 0 else n % base + digits(n // base, base=base)


@functools.lru_cache(maxsize=None)
def ways(n):
    return 1 if n < 2 else ways(n - 1) + 2 * ways(n - 2)


def spread(first, *rest, scale=1):
    return first + scale * sum(rest)


def counter(n):
    count = 0

    def tick(step):
        nonlocal count
        count += step

    for i in range(n):
        tick(i)
    return count


def climb(row):
    path = []

    def go(i):
        if i < len(row):
            path.append(row[i])
            return go(i + 1) + len(path)
        return 0

    return go(0)


def hash_of(items):
    total = 0
    for item in items:
        if item < 0:
            break
        total = total * 31 + item
    else:
        total += 1
    return total


def first_odd(items):
    for item in items:
        if item % 2:
            return item


def evens(items):
    yield 0
    for item in items:
        if item > 100:
            return
        if item % 2 == 0:
            yield item


def parts(total, most):
    if total == 0:
        yield ()
    for first in range(1, min(total, most) + 1):
        yield from ((first, *rest) for rest in parts(total - first, first))


def out(*values):
    return
    yield


"""


class Writer:
    def __init__(self, seed):
        self.dice = random.Random(seed)
        self.edges = self.dice.choice([0, 0.1, 0.3])
        self.loops = 0

    def integer(self):
        if self.dice.random() < self.edges:
            return self.dice.choice(EDGES) * self.dice.choice([1, -1])
        return self.dice.randint(-3, 9)

    def fill(self, form, depth, local=()):
        def hole(found):
            inner = (*local, found[2]) if found[2] else local
            return f"({self.expression(found[1], depth, inner)})"

        return re.sub(r"<(\w)(?::(\w))?>", hole, form)

    def expression(self, kind, depth, local):
        if depth > 0 and self.dice.random() < 0.8:
            forms = [form for form in FORMS[kind] if not (":=" in form and (local or depth < 2))]
            return self.fill(self.dice.choice(forms), depth - 1, local)
        if kind == "i":
            return self.dice.choice([*NAMES["i"], *local, *local, str(self.integer()), str(self.integer())])
        return self.dice.choice(NAMES.get(kind, []) * 2 + LEAVES[kind])

    def block(self, size, depth):
        lines = []
        for _ in range(size):
            choice = self.dice.random() if depth else 1
            if choice < 0.12:
                lines += [self.fill("if <b>:", 2), *self.inner(depth), "else:", *self.inner(depth)]
            elif choice < 0.27:
                head = self.dice.choice(["for y in <r>:", "for y in <t>[:4]:", "for x, y in <P>[:3]:", "while len(xs) < 4:"])
                self.loops += 1
                lines += [self.fill(head, 1), *(["    xs = xs + [1]", "    if (fuel := fuel - 1) < 0: break"] * ("while" in head))]
                lines += self.inner(depth)
                self.loops -= 1
                lines += ["else:", *self.inner(depth)] * (self.dice.random() < 0.2)
            elif choice < 0.35 and self.loops:
                lines.append(self.fill("if <b>: " + self.dice.choice(["break", "continue", "return"]), 1))
            else:
                lines.append(self.fill(self.dice.choice(STATEMENTS), self.dice.randint(1, 3)))
        return lines

    def inner(self, depth):
        return ["    " + line for line in self.block(self.dice.randint(1, 3), depth - 1)]


def written(value):
    """A value in the notation."""
    if isinstance(value, (set, frozenset)):
        return f"{type(value).__name__}({written(sorted(value))})"
    if isinstance(value, dict):
        return "{" + ",".join(f"{written(key)}:{written(item)}" for key, item in value.items()) + "}"
    if isinstance(value, (list, tuple, range)):
        items = ",".join(map(written, value))
        return f"({items}{',' * (len(value) == 1)})" if isinstance(value, tuple) else f"[{items}]"
    if isinstance(value, float):
        return f'float("{value}")'
    if not isinstance(value, str):
        return repr(value)
    escaped = value.replace("\\", "\\\\").replace('"', '\\"')
    return '"' + re.sub("[\\x00-\\x1f\\x7f-\\x9f]", lambda control: f"\\x{ord(control[0]):02x}", escaped) + '"'


def values(seed):
    """A game whose options show the values of expressions."""
    writer = Writer(seed)
    lines = ["x, y, xs, seen, table, flag, maybe, fuel = 1, b, list(row), {2}, {0: 1}, a > b, None, 9", "ys = [a]"]
    lines += [*writer.block(writer.dice.randint(2, 5), 2), "yield out(a, x, y, xs, ys, row, text, seen, table, flag, maybe)"]
    text = HEAD + "def game(a, b, row, text):\n" + "".join(f"    {line}\n" for line in lines)
    names, cases = by_cpython.load(text, []), []
    names["out"] = lambda *given: f"out({','.join(map(written, given))})"
    for _ in range(3):
        row = tuple(writer.integer() for _ in range(writer.dice.randint(0, 4)))
        given = (writer.integer(), writer.integer(), row, writer.dice.choice(["", "ab", "a+b+"]))
        try:
            found = list(dict.fromkeys(names["game"](*given)))
        except (ArithmeticError, LookupError, ValueError) as error:
            found = type(error).__name__
        cases.append({"position": f"game({','.join(map(written, given))})", "found": found})
    return {"text": text, "cases": cases}


MOVES = """
    if n > <k>: yield g(n - <k> - 1, m, k) ; for i in range(n): yield g(i, m, k) ; if m: yield g(n, m - 1, k) ; if n: yield g(n // 2, n % 3, k)
    if n >= k: yield g(n - k, m, k=k) ; if n: yield g(n - 1, m, k % 3 + 1) ; if n and m: yield g(n - 1, m + 1, k) if n % 2 else h((m,), n > 2)
    yield from (g(n - d, m, k) for d in (1, 3, 4) if d <= n) ; if n == <k>: yield h((n, m)) ; if n == <k>: yield 0
    if n: yield from [g(i, m, k) for i in range(n % 3, n, 2)] ; if n > 2: yield far(10**30 + n // 2) ; if n: yield heap(n % 4)
"""
SUMS = """
    for i in range(1, n - <k>): yield g(i, m, k) + g(n - <k> - 1 - i, 0, k) ; if n: yield (n % 3) * g(n // 3, m, k)
    if n > 1: yield g(n // 3, 0, k) + h((m, 1))
    if n > 2: yield sum(g(i, 0, k) for i in range(n % 4)) ; if n > 1: yield 2 * (g(1, 0, k) + heap(2)) + g(n - 2, m, k)
"""
OTHERS = """
def h(piles, twice=False):
    for i, pile in enumerate(piles):
        for left in range(max(0, pile - 2), pile):
            yield h(piles[:i] + (left,) * (left > 0) + piles[i + 1:], not twice)
    if twice and piles:
        yield h(piles[1:])


def far(n):
    for step in (1, 2):
        if n - step >= 10**30:
            yield far(n - step)


def heap(n):
    return nim(n)


"""


def games(seed):
    """A game, with its values in both conventions."""
    dice = random.Random(seed)
    forms = [form.strip() for form in re.split(r" ; |\n", MOVES + SUMS * (seed % 2)) if form.strip()]
    lines = [form.replace("<k>", str(dice.randint(0, 3))) for form in dice.sample(forms, dice.randint(2, 4))]
    text = OTHERS + "def g(n, m, k=2):\n" + "".join(f"    {line}\n" for line in lines)
    names = by_cpython.load(text + "def nim(n):\n    yield from map(nim, range(n))\n", ["g", "h", "far", "nim"])

    @functools.cache
    def misere(terms):
        rest = [(terms[:i] + terms[i + 1 :], option) for i, term in enumerate(terms) for option in by_cpython.options(term)]
        alive = [[term for term in (*others, *(option or ())) if next(by_cpython.options(term), None) is not None] for others, option in rest]
        seen = {misere(tuple(sorted(option, key=repr))) for option in alive}
        return min(set(range(len(seen) + 1)) - seen) if seen else 1

    cases = []
    for size in (dice.randint(0, 7), dice.randint(3, 7), dice.randint(20, 40)):
        query = f"g({size}, {dice.randint(0, 2)}, {dice.randint(1, 3)})" + dice.choice(["", "", " + g(2, 1)", " + nim(2)"])
        position = eval(query, names)
        cases.append({"position": query, "value": by_cpython.value(position, {}), "misere": misere(tuple(position)) if size < 8 else None})
    return {"text": text, "cases": cases}


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    draw, first, count = {"values": values, "games": games}[sys.argv[1]], int(sys.argv[2]), int(sys.argv[3])
    for seed in range(first, first + count):
        try:
            print(json.dumps({"seed": seed, **draw(seed)}))
        except SyntaxError:
            # Python allows `:=` in only some places within a comprehension.
            continue
