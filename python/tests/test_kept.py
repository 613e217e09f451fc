"""What is kept between questions is never out of date, and a family is what its function gives."""

import functools
import itertools
import math
import mmap
import os
import random
import runpy
import sys
import types
from fractions import Fraction

import networkx
import pytest

import grundy
from grundy import InputError, game, kayles, nim, solve, table

pytestmark = pytest.mark.filterwarnings("ignore::grundy.SlowWarning")

# Each line reads the steps of a game, and then changes them from 1 and 2 to 2 and 3.
SOURCES = {
    "an attribute of the game": ("take.S", "take.S = steps"),
    "one with the name of a method": ("[take][0].count", "take.count = steps"),
    "an attribute of a helper": ("helper.S", "helper.S = steps"),
    "an attribute of a class": ("Settings.S", "Settings.S = steps"),
    "a property": ("Settings().steps", "Settings.S = steps"),
    "an attribute of a module": ("settings.S", "settings.S = steps"),
    "an attribute of math": ("math.S", "math.S = steps"),
    "a module imported inside": ("imported()", "settings.S = steps"),
    "a file": ("map(int, open(FILE).read())", "open(FILE, 'w').write('%d%d' % tuple(steps))"),
    "the environment": ("map(int, os.environ['STEPS'])", "os.environ['STEPS'] = '%d%d' % tuple(steps)"),
    "a function of a library": ("map(int, getenv('STEPS'))", "os.environ['STEPS'] = '%d%d' % tuple(steps)"),
    "globals()": ("globals()['S']", "S = steps"),
    "eval": ("eval('S')", "S = steps"),
    "a field of a format": ("map(int, '{0.S}'.format(helper)[1::3])", "helper.S = steps"),
    "a builtin": ("STEPS_", "builtins.STEPS_ = steps"),
    "a default": ("default()", "default.__defaults__ = (steps,)"),
    "the code of a helper": ("helper()", "helper.__code__ = eval(f'lambda: {steps}').__code__"),
    "a list": ("S", "S[:] = steps"),
    "a graph in a file": ("[1, 2] if grundy.solve(GRAPH).value == 1 else [2, 3]", "open(FILE, 'w').write('0 1\\n' + '1 2\\n' * (steps[0] - 1))"),
}

HEAD = """
import builtins, math, os, settings, grundy
from os import getenv
S = []
GRAPH = f"node_kayles(read({FILE!r}, header=False))"
class Settings:
    steps = property(lambda self: self.S)
def helper(): pass
def default(steps=None): return steps
def imported():
    import settings
    return settings.S
"""


@pytest.mark.filterwarnings("ignore::ResourceWarning", "ignore::pytest.PytestUnraisableExceptionWarning")
@pytest.mark.parametrize("has_source", [True, False])
@pytest.mark.parametrize("source", SOURCES)
def test_a_change_to_anything_that_a_rule_reads_is_seen(source, has_source, tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "settings", types.ModuleType("settings"))
    monkeypatch.setenv("STEPS", "")
    monkeypatch.setattr(math, "S", None, raising=False)
    monkeypatch.setattr("builtins.STEPS_", None, raising=False)
    read, change = SOURCES[source]
    text = f"{HEAD}@grundy.game\ndef take(n):\n    for s in {read}:\n        if s <= n:\n            yield take(n - s)\n"
    (tmp_path / "take.py").write_text(text)
    names = {"FILE": str(tmp_path / "steps.edges")}
    exec(compile(text, str(tmp_path / "take.py") if has_source else "<stdin>", "exec"), names)
    for steps, value in [([1, 2], 0), ([2, 3], 1)] * 2:
        names["steps"] = steps
        exec(change, names)
        take = names["take"]
        assert (solve(take(3)).value, solve(take(3), threads=1).value, table(take, [3])[0], solve("take(3)").value) == (value,) * 4


def nodes(capsys, position):
    solve(position, stats=True, moves="none")
    return int(capsys.readouterr().err.split()[1].rstrip(","))


def test_a_rule_that_depends_on_plain_values_alone_is_kept(capsys):
    steps = {"most": 3}

    @game
    def guarded(n):
        for step in itertools.islice(itertools.count(1), math.gcd(steps.get("most"), 0)):
            try:
                yield guarded(range(n)[-step]) + grundy.nim(0)
            except IndexError:
                pass

    assert (nodes(capsys, guarded(100)), nodes(capsys, guarded(110))) == (101, 10)
    steps["most"] = 2
    assert nodes(capsys, guarded(110)) == 111


def test_a_file_whose_top_level_changes_starts_afresh(tmp_path):
    text = "TOP = 1\ndef g(n):\n    yield from (g(n - k) for k in (1, 2)[: TOP if n == 5000 else 1] if n)\n"
    (tmp_path / "g.py").write_text(text + "def start(n):\n    global TOP\n    TOP = 2\n    return g(n)\n")
    assert solve("start(3)", rules=tmp_path / "g.py").value == 1
    assert solve("g(5000)", rules=tmp_path / "g.py").value == 0


def test_a_kept_answer_belongs_to_the_game_that_is_asked_about():
    def make():
        @game
        def take(n):
            yield from map(take, range(n))

        return take

    for take in [make(), make()]:
        assert solve(take(3), threads=1).moves[0].to == take(0)


@pytest.mark.parametrize("call", ["read #\n({!r}, header=False)", "read({!r}, header=False) if '\"' else '\"'", "ｒead({!r}, header=False)"])
def test_a_file_is_read_afresh_however_that_is_written(call, tmp_path):
    @game
    def done():
        yield from ()

    for edges, value in [("0 1\n1 2\n2 3\n", 0), ("0 1\n0 2\n0 3\n", 1)]:
        (tmp_path / "g.edges").write_text(edges)
        assert solve(f"done() + node_kayles('\"' and {call.format(str(tmp_path / 'g.edges'))})", threads=1).value == value


def test_through_cpython_equal_arguments_of_different_types_are_different_positions():
    @game
    def by_type(x):
        os.sep
        yield from (nim(k) for k in range([int, bool, float].index(type(x[0]))))

    assert [answer.value for answer in solve(batch=[by_type((1,)), by_type((True,)), by_type((1.0,))])] == [0, 1, 2]


def test_through_cpython_a_built_in_part_is_not_hidden_by_a_game_of_its_name():
    @game
    def kayles(n):
        yield from map(kayles, range(n))

    @game
    def door(n):
        os.sep
        yield from (nim(0), grundy.kayles(n))

    assert solve(door(4)).value == 2


def test_one_object_with_two_names_stays_one():
    first = second = []

    @game
    def scratch(n):
        first.append(n)
        step = len(second)
        first.pop()
        yield from (scratch(n - k) for k in range(1, min(n, step) + 1))

    @game
    def same(n):
        if n and first is second:
            yield same(0)

    assert (solve(scratch(3)).value, solve(same(3)).value) == (1, 1)


@pytest.mark.parametrize("edit", [("def take(n, k)", "def take(k, n)"), ("        yield 0", "    yield 0"), ("k=k, n=0", "n=k, k=0")])
def test_no_edit_of_the_source_is_taken_for_the_function(edit, tmp_path):
    text = "import grundy\n@grundy.game\ndef take(n, k):\n    if n:\n        yield take(k=k, n=0)\n        yield 0\n"
    (tmp_path / "take.py").write_text(text)
    take = runpy.run_path(tmp_path / "take.py")["take"]
    (tmp_path / "take.py").write_text(text.replace(*edit))
    assert [solve(take(*given)).value for given in [(0, 1), (1, 1)]] == [0, 1]


def guarded(n):
    try:
        return nim([3, 1, 4][n])
    except Exception:
        return nim(n)


def matched(n):
    match n:
        case [first]:
            return nim(first)
    return nim(n)


@functools.wraps(nim)
def wrapped(n):
    return nim(2 * n if type(n) is int else n)


class Doubler:
    def __call__(self, n):
        return nim(n + self.extra)

    extra = property(lambda self: next(TICKS))


TICKS, LEFT, OFFSETS = itertools.count(), [], types.SimpleNamespace(k=2)


@pytest.mark.parametrize(
    "family, values",
    [
        (guarded, range(3)),
        (matched, [[1], [2]]),
        (wrapped, range(3)),
        (lambda n: nim(2 * n if type(n) is int else n), range(3)),
        (lambda n: nim(n + (5 if hasattr(n, "real") else 0)), range(3)),
        (lambda n: nim(7) if n is None else nim(n), [None, 1]),
        (lambda n: nim(n * 0 + random.randrange(1000)), range(4)),
        (lambda n: nim(n + next(TICKS)), range(4)),
        (lambda n: nim(n + LEFT.pop()), range(3)),
        (lambda n: nim(*(n + m)) if (m := n) else 0, [(1,), (2, 3)]),
        (lambda n: grundy.subtraction(9, S=n * 1), [[1], [2]]),
        (Doubler(), range(3)),
    ],
)
def test_a_family_is_what_its_function_gives(family, values):
    def afresh():
        global TICKS
        TICKS, LEFT[:] = itertools.count(), [5, 6, 7]
        random.seed(1)

    afresh()
    expected = [solve(family(value)).value for value in values]
    afresh()
    assert table(family, values).tolist() == expected


def shifted(n, by=1):
    return kayles(n + by)


@pytest.mark.parametrize(
    "family",
    [
        lambda n: grundy.kayles(n + OFFSETS.k),
        lambda n: shifted(n, by=math.isqrt(4)),
        functools.partial(shifted, by=2),
        lambda n: [kayles(n + k) for k in range(3)][-1],
    ],
)
def test_a_function_that_only_calculates_is_a_family_of_the_notation(family):
    assert grundy._family.Family(family, [], {}).text == "kayles(n+2)"


def test_the_positions_of_a_function_that_is_called_keep_their_games():
    @game
    def kayles(n):
        yield from map(kayles, range(n if kayles.is_on else 0))

    kayles.is_on = True
    [found] = table(lambda n: kayles(int(n)), range(9), where="value == 4")
    assert found == kayles(4) and solve(found).value == 4
    found = table(lambda n: kayles(4) if n else grundy.kayles(4), range(2), where="value > 0")
    with pytest.raises(InputError, match="two different games"):
        solve(found[0])


def test_a_function_gets_the_very_values_of_its_range():
    light, heavy = (networkx.path_graph(2) for _ in range(2))
    assert table(lambda graph: nim(len(graph)), [light, heavy]).tolist() == [2, 2]
    heavy.graph["weight"] = 5
    with pytest.raises(InputError, match="two different values"):
        table(lambda graph: nim(graph.graph.get("weight", 0)), [light, heavy])

    @game
    def shrink(cells):
        yield from (shrink(cells - {cell}) for cell in cells)

    assert table(lambda cells: shrink(cells), [frozenset({1}), frozenset({1, 2})]).tolist() == [1, 0]
    assert solve(shrink({Fraction(1, 2)})).value == 1


@pytest.mark.skipif(sys.platform != "linux", reason="it needs to know where the system puts new pages")
def test_compiled_code_may_lie_far_apart():
    @game
    def squares(n, k):
        if n > 0:
            for a in sorted({(k * k + j) % n for j in range(3)}):
                yield squares(a, k)

    assert solve(squares(10, 5)).value == solve(squares(10, 5), method="plain").value
    # New pages go to the highest gap that has room, so these put the next ones beyond the reach of 32 bits.
    far = mmap.mmap(-1, 5 << 30, prot=0, flags=mmap.MAP_PRIVATE)
    gaps = [mmap.mmap(-1, size, prot=0, flags=mmap.MAP_PRIVATE) for size in [1 << 24, 1 << 20, 1 << 16, 1 << 12] for _ in range(1000)]
    assert solve(squares(10, 10**30)).value == solve(squares(10, 10**30), method="plain").value
    del far, gaps
