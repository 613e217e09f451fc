import functools
import io
import json
import pickle
import signal
import subprocess
import sys
import threading
import time

import numpy
import pytest

import grundy
from grundy import BudgetError, InputError, cram, kayles, nim, solve, table, wythoff


def nodes(capsys):
    return int(capsys.readouterr().err.split()[1].rstrip(","))


def test_an_answer_is_that_of_the_program(program):
    text = "wythoff(3,5) + cram(3,4) + kayles(9)"
    for options in [{}, {"misere": True}, {"outcome": True}]:
        flags = [f"--{name}" for name in options]
        fields, answer = json.loads(program("solve", text, "--json", "--moves=all", *flags).stdout), solve(text, moves="all", **options)
        assert (answer.value, answer.outcome, answer.how.kind) == (fields["value"], fields["outcome"], fields["how"]["kind"])
        assert [(move.move, str(move.to)) for move in answer.moves] == [(move["move"], move["to"]) for move in fields["moves"]]
        assert f"{answer}\n" == program("solve", text, "--moves=all", *flags).stdout
        assert pickle.loads(pickle.dumps(answer)) == answer


def test_the_quick_path_and_the_patient_one_agree():
    for position in [nim(3, 4, 5), kayles(8) + kayles(5), grundy.euclid(25, 7), grundy.chomp(3, 4), wythoff(10**18, 10**18 + 5)]:
        for misere in [False, True]:
            assert solve(position, misere=misere, moves="all") == solve(position, misere=misere, moves="all", threads=1)


def test_options():
    assert solve(kayles(5), genus=True).genus == "4^146"
    assert solve(nim(3, 4), method="plain", memory=10**7, timeout=numpy.float32(60)).how.method == "plain"
    assert solve("paper_strip(8)", rules="examples/paper_strip.py").moves[0].to._scope.keys() == {"paper_strip"}
    assert solve(solve("paper_strip(8)", rules="examples/paper_strip.py").moves[0].to).value == 0
    with pytest.raises(TypeError, match="misre"):
        solve(nim(1), misre=True)


def test_a_batch(tmp_path):
    assert [answer.value for answer in solve(batch=[nim(3), "kayles(5)", nim(1) + nim(4)])] == [3, 4, 5]
    (tmp_path / "batch").write_text("nim(1)\n# none\nnim(-1)\nnim(2)\n")
    with pytest.raises(InputError, match="index 1: a heap cannot be negative") as caught:
        solve(batch=tmp_path / "batch")
    assert caught.value.partial[2].value == 2


def test_a_budget_that_runs_out_keeps_what_is_known():
    with pytest.raises(BudgetError, match="time budget") as caught:
        solve(cram(7, 9) + nim(3), timeout=0.2)
    assert [part.value for part in caught.value.partial] == [None, 3]
    with pytest.raises(BudgetError) as caught:
        solve(cram(6, 9), timeout="200ms")
    assert caught.value.partial.outcome == "N"
    with pytest.raises(BudgetError, match="r=7") as caught:
        table(cram, [1, 7, 2], [9], timeout=0.3)
    assert caught.value.partial.tolist() == [[0], [-1], [-1]]
    assert solve(cram(3, 7)).value == 1


def test_what_is_solved_is_used_again(capsys):
    for first, second in [(cram(5, 7), cram(5, 7) + nim(2)), (grundy.grundys_game(20000), grundy.grundys_game(15000))]:
        costs = []
        for position in [first, second]:
            solve(position, stats=True, threads=1, moves="none")
            costs.append(nodes(capsys))
        assert costs[1] * 100 < costs[0]
        grundy.clear_cache()
        solve(first, stats=True, threads=1, moves="none")
        assert nodes(capsys) == costs[0]


def test_a_file_is_read_afresh(tmp_path):
    for edges, value in [("0 1\n1 2\n2 3\n", 0), ("0 1\n0 2\n0 3\n", 1)]:
        (tmp_path / "g.edges").write_text(edges)
        assert solve(grundy.node_kayles(grundy.read(tmp_path / "g.edges", header=False))).value == value


def test_solving_lets_other_threads_run():
    stop = threading.Event()
    thread = threading.Thread(target=lambda: (pytest.raises(BudgetError, solve, cram(7, 9), timeout=1, threads=1), stop.set()))
    thread.start()
    turns = 0
    while not stop.is_set():
        turns += solve(nim(3, 4, 5)).value == 2
    assert turns > 20


@pytest.mark.parametrize(
    "work",
    [
        "solve(cram(7, 9))",
        "table(wythoff, range(10**4), range(10**4))",
        "table(lambda n: spin(n), [1])",
        "solve(endless(1))",
        "solve(sleepy(1))",
        "position('start(1)', rules=__file__[:-3] + '_rules.py')",
    ],
)
def test_ctrl_c_raises_and_leaves_all_in_order(work, tmp_path):
    spin = "def spin(n):\n    while n:\n        pass\n"
    (tmp_path / "stop_rules.py").write_text(spin + "def start(n):\n    return spin(n)\n")
    (tmp_path / "stop.py").write_text(
        "import signal, time\nfrom grundy import *\nsignal.signal(signal.SIGINT, signal.default_int_handler)\n"
        + spin
        + "@game\ndef endless(n):\n    yield spin(n)\n@game\ndef sleepy(n):\n    yield spin(time.time())\n"
        + f"try:\n    print('ready', flush=True)\n    {work}\nexcept KeyboardInterrupt:\n    print(solve(cram(3, 7)).value)\n"
    )
    with subprocess.Popen([sys.executable, "-W", "ignore", tmp_path / "stop.py"], stdout=subprocess.PIPE, text=True) as child:
        assert child.stdout.readline() == "ready\n"
        time.sleep(0.5)
        child.send_signal(signal.SIGINT)
        try:
            assert child.communicate(timeout=60)[0] == "1\n"
        finally:
            child.kill()


def test_a_table_is_an_array_on_the_engines_own_memory(program):
    values = table(wythoff, range(30), range(40))
    printed = subprocess.run([sys.executable, "-m", "grundy", "table", "wythoff(a,b)", "a=0..29", "b=0..39", "--format=npy"], capture_output=True)
    assert values.dtype == numpy.int64 and numpy.array_equal(values, numpy.load(io.BytesIO(printed.stdout)))
    assert (values.names, values.ranges, sum(values.how.values())) == (("a", "b"), (range(30), range(40)), 1200)
    owner = values
    while isinstance(owner, numpy.ndarray):
        owner = owner.base
    assert isinstance(owner, grundy._native.Output) and values.flags.aligned and values.flags.writeable
    assert type(values == 0) is type(values[1:]) is numpy.ndarray and type(values.max()) is numpy.int64
    assert values.T._repr_html_() is None and pickle.loads(pickle.dumps(values)).names == ("a", "b")


def test_every_way_to_write_a_family():
    expected = [[a ^ 2 * b for b in (1, 3)] for a in range(3)]
    for made in [
        table(nim, range(3), [2, 6]),
        table("nim(a,2*b)", a=range(3), b=range(1, 4, 2)),
        table("nim(a,2*b)", "a=0..2", "b=1,3"),
        table("nim(a,2*b)", range(3), numpy.array([1, 3])),
        table(lambda a, b: nim(a) + nim(2 * b), range(3), b=(n for n in [1, 3])),
        table(lambda a, b: nim(a, b << 1), range(3), [1, 3]),
        table(lambda a, b: nim(a, 2 if b == 1 else 6), "0..2", [1, 3]),
        table(lambda a, b: nim(a, 2 * b if isinstance(b, int) else 0), range(3), [1, 3]),
        table(lambda a, b: nim(a, 2 * int(f"{b}")), range(3), [1, 3]),
        table(functools.partial(grundy.moore_nim, k=1), range(3), [2, 6]),
        table(grundy.moore_nim, range(3), [2, 6], k=1),
    ]:
        assert made.tolist() == expected and list(made.ranges[0]) == [0, 1, 2]
    assert table(grundy.octal, range(9), code="0.77").tolist() == table(kayles, range(9)).tolist()
    assert table(grundy.subtraction, range(5), S=[1, 2]).tolist() == [0, 1, 2, 0, 1]
    assert table(kayles, range(0)).shape == (0,)


def test_tables_that_are_no_box_of_integers():
    triangle = table("nim(a,b)", a=range(3), b="0..a")
    assert list(zip(triangle.points, triangle)) == [((a, b), a ^ b) for a in range(3) for b in range(a + 1)]
    trees = table(grundy.node_kayles, G="trees(6)")
    assert [solve(grundy.node_kayles(tree)).value for (tree,) in trees.points] == trees.tolist() and len(trees) == 6
    assert table(nim, [1, 2**63, 10**30]).tolist() == [1, 2**63, 10**30]
    assert table(nim, range(3), outcome=True, misere=True).tolist() == ["N", "P", "N"]
    assert table(wythoff, range(4), range(6), where="value == 0 and a < b") == [wythoff(1, 2), wythoff(3, 5)]
    assert table(nim, range(2), format="csv") == "a,value\n0,0\n1,1\n"
    assert table(nim, [3], format="json", moves="one")[0].moves[0].to == nim(0)
    with pytest.raises(InputError, match="at n=2") as caught:
        table(lambda n: grundy.node_kayles(grundy.cycle(n)), range(2, 5))
    assert caught.value.partial.tolist() == [-1, 1, 0]
    with pytest.raises(InputError, match="does not use `misre`"):
        table("nim(a)", a=range(3), misre=True)
    with pytest.raises(ZeroDivisionError):
        table(lambda n: nim(int(1 / n)), range(3))


def test_the_commands_on_families():
    found = grundy.period(lambda n: grundy.octal(n, code="0.77"))
    assert (found.preperiod, found["period"], found.proved) == (71, 12, True)
    assert not grundy.period(grundy.grundys_game, range(200))
    assert grundy.quotient(kayles).order == 40
    formula = grundy.guess(grundy.subtraction, S=[1, 2]).formula
    assert [eval(formula, {"n": n}) for n in range(1, 99)] == [n % 3 for n in range(1, 99)]
    counted = grundy.count(nim, range(4), heaps=100)
    assert (counted.total, counted.by_value) == (4**100, dict.fromkeys(range(4), 4**99))
    for claim in [{"equals": "a + b"}, {"equals": lambda b, a: a + b}, {"holds": "value >= a"}, {"holds": lambda value, a: value >= a}]:
        failed = grundy.check(nim, range(5), range(5), **claim)
        assert not failed and (failed.checked, dict(failed.counterexample.at), failed.counterexample.value) == (7, {"a": 1, "b": 1}, 0)
    for claim in [{"equals": "a ^ b"}, {"equals": lambda a, b: "NP"[a == b]}, {"holds": lambda outcome, a, b: (outcome == "P") == (a == b)}]:
        assert grundy.check(nim, range(5), range(5), **claim).holds is True


@pytest.mark.parametrize(
    "claim",
    [
        {"holds": 'outcome != "p"'},
        {"holds": lambda outcome: outcome != "p"},
        {"holds": lambda outcome: outcome != 0},
        {"holds": lambda outcome: outcome},
        {"holds": lambda value: value != "P"},
        {"holds": lambda a: "P" if a else "N"},
        {"holds": lambda a: (k > a for k in range(2))},
        {"holds": lambda a: None},
        {"equals": lambda a: "p"},
    ],
)
def test_a_claim_that_cannot_mean_what_was_typed_is_an_error(claim):
    with pytest.raises(InputError):
        grundy.check(nim, range(4), **claim)


def test_patterns_are_tested_past_the_constants_of_python_code():
    side = 40

    @grundy.game
    def late(n):
        for take in (1, 2, side * side):
            if numpy.less_equal(take, n):
                yield late(n - take)

    def switch(n):
        return grundy.subtraction(n, [1, 2]) if n < 1500 else grundy.subtraction(n, [1])

    with pytest.warns(grundy.SlowWarning):
        assert grundy.period(late, range(2000)).period is None
    assert grundy.period(switch, range(1400)).period is None
    assert grundy.period(switch).period == 2


def test_every_command_on_families_takes_a_condition():
    assert grundy.count(nim, range(9), range(9), where="a < b").total == 36
    for claim in ["abs(a - b)", lambda a, b: abs(a - b)]:
        assert grundy.check(nim, range(9), range(9), equals=claim, outcome=True).holds
        assert grundy.check(nim, range(9), range(9), equals=claim, where="a == 0 or value == 0").checked == 17
    assert grundy.check(nim, range(9), range(9), holds=lambda a, b: a == b, where="value == 0").holds
    with pytest.raises(InputError, match="as text"):
        grundy.count(nim, range(9), where=lambda a: a > 2)
    assert grundy.period(lambda n: nim(n % 3), outcome=True).period == 3


def test_a_large_table_is_one_sweep():
    values, outcomes = table(wythoff, range(40), range(50)), table(wythoff, range(40), range(50), outcome=True)
    assert values.how == {"table (sweep)": 2000} and (values == table(wythoff, range(40), list(range(50)))).all()
    assert ((outcomes == "P") == (values == 0)).all()


def test_moves_and_options():
    @grundy.game
    def halves(n):
        for left in range(1, n // 2 + 1):
            yield halves(left) + halves(n - left)

    assert halves(5).options() == [halves(1) + halves(4), halves(2) + halves(3)]
    assert (nim(1) + halves(2)).options() == [nim(0) + halves(2), nim(1) + halves(1) + halves(1)]
    listed = grundy.moves(wythoff(1, 2) + halves(3))
    assert [one.to for one in listed] == (wythoff(1, 2) + halves(3)).options()
    assert [(one.value, one.outcome) for one in listed] == [(answer.value, answer.outcome) for answer in map(solve, (one.to for one in listed))]


def test_the_other_commands(tmp_path):
    assert grundy.classify(kayles(5)).classes.tame.holds is False
    assert grundy.hypergraph([[0], [1]]).condition_t is False
    assert grundy.kernels(grundy.directed_cycle(4), list=True).found == [[0, 2], [1, 3]]
    assert grundy.contest("bit-tennis-2", "2 2\n1 2\n").winner == "Julia"
    assert grundy.games("cram").example == "cram(4,5)"
    assert grundy.plot(kayles, range(50)).data.startswith(b"<svg")
    assert grundy.plot(wythoff, range(9), range(9), output=tmp_path / "w.png").data == (tmp_path / "w.png").read_bytes()


def test_every_command_and_option_of_the_program_is_here(program):
    listed = program("--help").stdout.split("Commands:")[1].split("Options:")[0]
    for command in {line.split()[0] for line in listed.strip().split("\n") if not line.startswith("     ")} - {"help", "completions"}:
        keywords = {*grundy._solve.Asking.__annotations__, *getattr(grundy, command).__code__.co_varnames, "json", "help"}
        flags = {word[2:].replace("-", "_") for word in program(command, "--help").stdout.split() if word.startswith("--") and word[-1].isalpha()}
        assert flags <= keywords, command


def test_play(monkeypatch, capsys):
    typed = iter(["nonsense", "hint", "nim(1,1)", "1"])
    monkeypatch.setattr("builtins.input", lambda prompt: next(typed))
    grundy.play(nim(1, 2))
    out = capsys.readouterr().out
    assert "try again" in out and "hint: take 1" in out and out.endswith("You win.\n")


def test_the_program(program):
    assert program("solve", "--batch", "-", given="nim(3)\nnim(\n").returncode == 2
    assert program("--version").stdout == f"grundy {grundy.__version__}\n"


def test_certificates_and_checkpoints(tmp_path, capsys, monkeypatch):
    proof, saved = tmp_path / "proof", tmp_path / "saved"
    for _ in range(2):
        proof.unlink(missing_ok=True)
        answer = solve(cram(3, 4) + kayles(3), certificate=proof, strict=True)
        found = grundy.verify(proof, strict=True, claims=True)
        assert len(found.found) == found.claims and not grundy.verify(proof, rules="examples/queens.py")
        assert found and (found.value, found.claims) == (answer.value, answer.certificate["claims"])
    monkeypatch.setattr("builtins.input", lambda _: "1")
    grundy.play(certificate=proof)
    assert capsys.readouterr().out.endswith("The engine wins.\n")
    proof.write_text(proof.read_text().replace("kayles(3)", "kayles(4)"))
    assert not grundy.verify(proof)

    first = table(cram, [3], range(1, 13), checkpoint=saved, stats=True)
    spent = nodes(capsys)
    assert (table(cram, [3], range(1, 13), checkpoint=saved, stats=True) == first).all() and nodes(capsys) < spent / 10
    with pytest.raises(InputError, match="is the checkpoint of"):
        solve(cram(3, 5), checkpoint=saved)


def test_a_theorem_is_proved_from_a_function(tmp_path):
    @grundy.game
    def take(n, most):
        for k in range(1, min(n, most) + 1):
            yield take(n - k, most)

    path = tmp_path / "proof"
    assert grundy.prove(lambda n: take(n, 3), "n=0..", equals="n % 4", certificate=path).proved
    assert grundy.verify(path).valid
    assert grundy.prove("take(n,3)", equals="n % 4 if n != 10**9 else 1").counterexample["at"] == {"n": 10**9}
    undecided = grundy.prove("take(n,m)", equals="n % (m + 1)")
    assert undecided.proved is None and not undecided and "divides by an unknown" in undecided.reason
    assert grundy.prove(wythoff, a="0..", b="0..", outcome=True).proof["digits"] == "Zeckendorf"
