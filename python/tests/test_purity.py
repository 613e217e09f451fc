"""A rule that gives two answers for one position is an error, whether it is compiled or runs through CPython."""

import itertools
import os
import random

import networkx
import pytest

import grundy
from grundy import InputError, game, nim, solve, table

pytestmark = pytest.mark.filterwarnings("ignore::grundy.SlowWarning")

IMPURE = "the options do not depend on the position alone"
WAYS = [{"method": method, "misere": misere} for method in ("auto", "search", "plain") for misere in (False, True)]


@pytest.fixture(params=["compiled", "through CPython"])
def define(request, tmp_path):
    """Makes the game `g` from its body, which is at line 4 of a file."""

    def define(body, top=""):
        lines = [*body.split("\n"), "os.sep" if request.param != "compiled" else "pass"]
        text = "import grundy, itertools, os\n@grundy.game\ndef g(n):\n" + "".join(f"    {line}\n" for line in lines) + top
        (tmp_path / "g.py").write_text(text)
        exec(compile(text, str(tmp_path / "g.py"), "exec"), names := {})
        return names["g"]

    return define


@pytest.mark.parametrize("test", ["count[0] % 2", "count[0] > 150"])
def test_a_rule_that_counts_its_calls(define, test, tmp_path):
    for way in WAYS:
        for ask in [lambda g: solve(g(900), **way), lambda g: table(g, range(900), **way), lambda g: table(lambda n: g(int(n)), [900], **way)]:
            g = define(f"count[0] += 1\nif n: yield g(n - 1)\nif n > 1 and {test}: yield g(n - 2)", "count = [0]")
            with pytest.raises(InputError, match=IMPURE) as caught:
                ask(g)
            assert (caught.value.file, caught.value.partial) == (str(tmp_path / "g.py"), None) and caught.value.line in (2, 3)


def test_a_rule_file_that_counts_its_calls(program, tmp_path):
    text = "count = [0]\ndef g(n):\n    count[0] += 1\n    if n: yield g(n - 1)\n    if n > 1 and count[0] % 2: yield g(n - 2)\n"
    (path := tmp_path / "impure.py").write_text(text)
    for asked in [["solve", "g(10)"], ["table", "g(n)", "n=0..10"], ["table", "g(n)", "n=0..10", "--misere"], ["quotient", "g(n)"]]:
        ran = program(*asked, "--rules", str(path))
        assert ran.returncode == 2 and IMPURE in ran.stderr, asked
    with pytest.raises(InputError, match=IMPURE):
        solve("g(10)", rules=path)


def test_a_rule_that_draws_lots():
    @game
    def lottery(n):
        yield from (lottery(k) for k in range(n) if random.random() < 0.5)

    random.seed(1)
    with pytest.raises(InputError, match=IMPURE):
        solve(lottery(20))


@pytest.mark.parametrize(
    "steps",
    [
        "list({8, 1, 3})[:2]",
        "[next(iter(STEPS))]",
        "[set(STEPS).pop()]",
        "[[*STEPS][0]]",
        "[k for i, k in enumerate(STEPS) if i]",
        "[min(STEPS, key=lambda k: 0)]",
        "itertools.islice(STEPS, 2)",
        "[first(STEPS)]",
    ],
)
def test_a_rule_that_rests_on_the_order_of_a_set(define, steps):
    top = "STEPS = frozenset({8, 1, 3})\ndef first(items):\n    for item in items:\n        return item"
    g = define(f"for k in {steps}:\n    if k <= n: yield g(n - k)", top)
    for ask in [lambda: table(g, range(12)), lambda: solve(g(11)), lambda: solve(g(1000), misere=True)]:
        with pytest.raises(InputError, match=f"g.py, line .: {IMPURE}: those of g.* change with the order of a set"):
            ask()


def test_a_set_that_is_given_has_no_order_either(define):
    with pytest.raises(InputError, match="order of a set"):
        solve(define("for k in n:\n    yield grundy.nim(k)\n    break")(frozenset({1, 2})))


def test_a_rule_file_keeps_its_sorted_sets(tmp_path):
    (tmp_path / "g.py").write_text("def g(n):\n    yield from (g(n - k) for k in list({8, 1, 3})[:2] if k <= n)\n")
    assert table("g(n)", range(12), rules=tmp_path / "g.py").tolist() == table(grundy.subtraction, range(12), S=[1, 3]).tolist()


def test_the_order_of_the_options_and_of_their_parts_is_free(define):
    g = define("for k in {8, 1, 3}:\n    if k <= n: yield sum(g(part) for part in {0, n - k})")
    assert table(g, range(40)).tolist() == table(grundy.subtraction, range(40), S=[1, 3, 8]).tolist()


def test_a_memo_is_legal(define):
    top = "MEMO = {}\ndef steps(n):\n    if n not in MEMO:\n        MEMO[n] = {k for k in (1, 4, 9) if k <= n}\n    return MEMO[n]"
    g = define("for k in steps(n): yield g(n - k)", top)
    for way in WAYS:
        assert table(g, range(400), **way).tolist() == table(grundy.subtraction, range(400), S=[1, 4, 9], misere=way["misere"]).tolist()


@pytest.mark.parametrize("method", ["auto", "search", "plain"])
def test_a_winning_move_wins_however_the_rule_shuffles_its_options(method):
    @game
    def heap(n):
        yield from (heap(k) for k in random.sample(range(n), n))

    for n in range(2, 12):
        assert [move.to for move in solve(heap(n) + nim(1), method=method, moves="all").moves] == [heap(1) + nim(1)]


def test_objects_that_are_made_afresh_are_no_second_answer():
    @game
    def prune(graph):
        for vertex in graph:
            yield prune(graph.subgraph(set(graph) - {vertex}).copy())

    assert solve(prune(networkx.path_graph(3))).value == 1


def test_a_rule_that_is_not_its_copy_is_no_second_answer():
    @game
    def take(n):
        yield from (take(n - k) for k in {1, 2} if k <= n and "itertools" in globals() and os.sep)

    assert itertools and solve(take(5)).value == 2
