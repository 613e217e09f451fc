import functools
import inspect
import itertools
import math
import pickle
import re
import runpy
import traceback
import warnings
from fractions import Fraction
from math import isqrt as root
from pathlib import Path

import networkx
import pytest
import sympy

import grundy
from grundy import LOSS, WIN, InputError, SlowWarning, game, nim, solve, table

STEPS = [1, 2]


@functools.cache
def squares(n: int) -> list[int]:
    return [k * k for k in range(1, root(n) + 1)]


@game
def square_nim(n: int):
    for square in squares(n):
        yield square_nim(n - square)


def here():
    return inspect.currentframe().f_back.f_lineno


def test_a_game_is_compiled_with_its_helpers():
    assert table(square_nim, range(3000)).tolist() == table(grundy.subtraction, range(3000), S="squares").tolist()
    answer = solve(square_nim(200_000) + nim(1000))
    assert answer.how.parts[0].how.method == "memo" and solve(answer.moves[0].to).value == 0
    assert solve(square_nim(n=6)).moves[0].to == square_nim(5) == pickle.loads(pickle.dumps(square_nim(5)))
    assert solve(grundy.selective(square_nim(4), nim(2))).value == solve(grundy.selective(grundy.subtraction(4, S="squares"), nim(2))).value


def test_closures_defaults_lambdas_and_modules():
    def make(most):
        legal = lambda k, n: math.gcd(k, n) == 1  # noqa: E731

        @grundy.game
        def coprime(n, least=most - 2, *, tag=frozenset("ab")):
            for k in itertools.takewhile(lambda k: k <= min(most, n), itertools.count(least)):
                if legal(k, n) and tag:
                    yield coprime(n - k, least, tag=tag) + grundy.nim(0)

        return coprime

    three, four = make(3), make(4)
    assert table(three, range(8)).tolist() == [0, 1, 0, 2, 0, 1, 0, 2] and solve(four(1)).value == 0
    assert str(three(5, 1)) == "coprime(5)" and solve(three(3, 2, tag={"c"})).moves[0].to == three(1, least=2, tag={"c"}) + nim(0)
    assert three(5) != four(5)
    assert solve("coprime(1)").value == 0
    with pytest.raises(InputError, match="two different games are called `coprime`"):
        solve(three(5) + four(5))


def test_a_game_may_have_the_name_of_a_built_in_one():
    @game
    def kayles(n):
        yield from (kayles(k) for k in range(n))

    assert (solve(kayles(4)).value, solve("kayles(4)").value, solve(grundy.kayles(4)).value) == (4, 4, 1)
    assert (table(kayles, [4])[0], table(grundy.kayles, [4])[0]) == (4, 1)
    with pytest.raises(InputError, match="two different games"):
        solve(kayles(4) + grundy.kayles(4))


@pytest.mark.filterwarnings("ignore::grundy.SlowWarning")
@pytest.mark.parametrize("kind", [list, sympy.Array, lambda steps: networkx.empty_graph(steps)])
@pytest.mark.parametrize("slow", [int, sympy.Integer])
def test_a_change_to_what_a_game_uses_is_seen(kind, slow):
    @game
    def take(n):
        for step in steps:
            if slow(step) <= n:
                yield take(n - int(step))

    steps = kind([1, 2])
    assert solve(take(2), threads=1).value == 2
    if isinstance(steps, sympy.Array):
        steps = kind([1])
    else:
        (steps.remove if isinstance(steps, list) else steps.remove_node)(2)
    assert solve(take(2), threads=1).value == 0


def test_other_python_runs_through_cpython_with_a_warning():
    @game
    def primes(n):
        for p in range(2, n + 1):
            if sympy.isprime(p):
                yield primes(n - p)

    line = here() - 3
    with pytest.warns(SlowWarning, match=f"line {line}: `sympy`") as caught:
        values = table(primes, range(150))
    assert (caught[0].filename, caught[0].lineno) == (__file__, line)
    assert values.tolist() == table(grundy.subtraction, range(150), S=sympy.primerange(150)).tolist()


def test_what_the_language_lacks_is_found_when_it_is_read_or_run():
    @game
    def guarded(n):
        try:
            yield guarded(range(n)[-1])
        except IndexError:
            pass

    @game
    def folded(word):
        if word.casefold() != word:
            yield folded(word.casefold())

    with pytest.warns(SlowWarning, match=f"line {here() - 10}: .*try"):
        assert solve(guarded(5001)).value == 1
    with pytest.warns(SlowWarning, match=f"line {here() - 5}: .*casefold"):
        assert solve(folded("Nim")).moves[0].to == folded("nim")


def test_a_line_that_is_left_to_the_interpreter_is_named():
    @game
    def mixed(n):
        for step in [1, "two"]:
            if isinstance(step, int) and n:
                yield mixed(n - step)

    with pytest.warns(SlowWarning, match=f"line {here() - 3}: .*interpreter"):
        assert solve(mixed(5)).value == 1


@pytest.mark.filterwarnings("ignore::grundy.SlowWarning")
def test_arguments_of_any_type():
    @game
    def halve(x):
        if x > Fraction(1, 10):
            yield halve(x / 2)

    @game
    def walk(graph, v):
        for u in graph[v]:
            yield walk(graph, u)

    assert solve(halve(Fraction(1, 2))).moves[0].to.args == (Fraction(1, 4),)
    graph = networkx.DiGraph([(0, 1)])
    assert solve(walk(graph, 0)).value == 1
    graph.add_edge(1, 2)
    assert solve(walk(graph, 0)).value == 0


def test_source_that_is_missing_or_edited_is_not_compiled(tmp_path):
    text = "import grundy\n@grundy.game\ndef take(n):\n    if n >= 2:\n        yield take(n - 2)\n"
    names = {}
    exec(text, names)
    (tmp_path / "take.py").write_text(text)
    edited = runpy.run_path(tmp_path / "take.py")["take"]
    (tmp_path / "take.py").write_text(text.replace("2", "1"))
    for take in [names["take"], edited]:
        with pytest.warns(SlowWarning, match="source of `take`"):
            assert solve(take(2)).value == 1


@pytest.mark.filterwarnings("ignore::grundy.SlowWarning")
@pytest.mark.parametrize("whole", [int, sympy.Integer])
def test_an_exception_keeps_its_traceback(whole):
    def share(n):
        return 10 // (n - 3)

    @game
    def faulty(n):
        if whole(n) > 0 and share(n):
            yield faulty(n - 1)

    for ask in [lambda: solve(faulty(9)), lambda: table(faulty, range(9)), lambda: grundy.count(faulty, range(9))]:
        with pytest.raises(ZeroDivisionError) as caught:
            ask()
        assert [frame.line for frame in traceback.extract_tb(caught.tb)][-2:] == ["if whole(n) > 0 and share(n):", "return 10 // (n - 3)"]
        assert caught.value.__notes__ == ["in the position faulty(3)"]


@pytest.mark.filterwarnings("ignore::grundy.SlowWarning")
@pytest.mark.parametrize("whole", [int, sympy.Integer])
def test_misuse_cycles_verdicts_and_budgets(whole):
    @game
    def asks(n):
        if whole(n) and asks(n - 1) == 0:
            yield asks(n - 1)

    @game
    def number(n):
        yield whole(n)

    @game
    def ring(n):
        yield ring(int(whole(n + 1) % 3))

    @game
    def race(n):
        if whole(n) < 2:
            return WIN if n else LOSS
        yield race(n - 2)

    @game
    def endless(n):
        while whole(n):
            pass
        yield 0

    with pytest.raises(TypeError, match="not its value"):
        solve(asks(2))
    with pytest.raises(InputError, match="not a position"):
        solve(number(2))
    with pytest.raises(InputError, match=r"ring\(0\) -> ring\(1\).*loopy=True"):
        solve(ring(0))
    assert solve(ring(0), loopy=True).outcome == "D"
    assert "".join(table(race, range(6))) == "PNNPPN" and solve(race(2)).moves[0].to == race(0)
    with pytest.raises(InputError, match="WIN or LOSS"):
        solve(race(3) + nim(1))
    with pytest.raises(grundy.BudgetError, match="time budget"):
        solve(endless(1), timeout=0.2)
    with pytest.raises(InputError, match="yield"):
        game(lambda n: [])


@pytest.mark.filterwarnings("ignore::grundy.SlowWarning")
def test_cpython_and_the_compiler_agree_on_sums_lists_and_built_in_games():
    def make(whole):
        @game
        def mixed(heaps):
            for place in range(len(heaps)):
                if whole(heaps[place]):
                    heaps[place] -= 1
                    yield mixed(heaps) + 2 * nim(1)
                    heaps[place] += 1
            if heaps:
                yield mixed(heaps[1:]) + grundy.kayles(heaps[0])

        return mixed

    for options in [{}, {"misere": True}, {"method": "search"}, {"method": "plain"}]:
        for heaps in [[], [3], [2, 3], [1, 2, 1]]:
            fast, slow = (solve(make(whole)(heaps), moves="all", **options) for whole in (int, sympy.Integer))
            assert (fast.value, [str(move.to) for move in fast.moves]) == (slow.value, [str(move.to) for move in slow.moves])


ROWS = [line.split("\t") for line in (Path(__file__).parents[2] / "crates/grundy/tests/data/rules.tsv").read_text().splitlines()[1:]]


@pytest.mark.parametrize("file", sorted({row[0] for row in ROWS}))
@pytest.mark.parametrize("compiles", [True, False])
def test_the_examples_give_their_reference_values_when_decorated(file, compiles, tmp_path):
    name, text = file[:-3], Path("examples", file).read_text()
    text = re.sub(rf"(?m)^def {name}\(.*\n", lambda head: f"@game\n{head[0]}" + "    sys\n" * (not compiles), text)
    text = "from grundy import *\nimport sys\n" + text
    (tmp_path / file).write_text(text)
    # A plain function of the file may make an argument.
    names = {}
    exec(compile(text, tmp_path / file, "exec"), names)
    rows = sorted((row for row in ROWS if row[0] == file), key=lambda row: len(row[1]))[:3]
    with warnings.catch_warnings(action="error" if compiles else "ignore"):
        for _, position, expected, _ in rows:
            answer = solve(eval(position, names), outcome=expected in "PN", timeout=120)
            assert str(answer.outcome if expected in "PN" else answer.value) == expected, position
