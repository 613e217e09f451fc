//! Files that are wrong, or that would run away.

use std::time::Duration;

use grundy::{Budget, ErrorKind, Method, Query, RuleFile, Solver};

use crate::{ask, both, value};

#[test]
fn what_is_outside_the_language_is_refused_at_its_line_with_a_hint() {
    for (text, line, words) in [
        ("import math\nimport os\n", 2, "cannot import `os`"),
        ("def f():\n    from subprocess import run\n", 2, "cannot import `subprocess`"),
        ("from . import x\n", 1, "cannot import `.`"),
        ("x = 1\nclass A:\n    pass\n", 2, "other classes are outside"),
        (
            "from dataclasses import dataclass\n@dataclass\nclass A:\n    x: int\n",
            3,
            "other classes are outside",
        ),
        (
            "from typing import *\nclass A(NamedTuple):\n    def __lt__(a, b): pass\n",
            3,
            "this in a class is outside",
        ),
        (
            "def f():\n    try:\n        yield 0\n    finally:\n        pass\n",
            2,
            "`finally` around a `yield` is outside",
        ),
        ("def f():\n    try: pass\n    finally: return 1\n", 2, "in `finally` are outside"),
        ("try:\n    pass\nexcept* KeyError:\n    pass\n", 1, "`except*` is outside"),
        ("try:\n    pass\nexcept KeyError as e:\n    if e: print(e)\n", 3, "an exception as a value"),
        ("\nraise\n", 2, "this form of `raise`"),
        ("x = 'ǆ'.title()\n", 1, "the title case of `ǆ`"),
        ("try:\n    pass\nexcept TypeError:\n    pass\n", 3, "catching this is outside"),
        ("try:\n    pass\nexcept KeyError as e:\n    x = str(e)\n", 3, "an exception as a value"),
        ("match {}:\n    case {**rest}: pass\n", 2, "`**` in a pattern"),
        ("with x:\n    pass\n", 1, "`with` is outside"),
        ("def f():\n    x = 1 + (yield 1)\n", 2, "`yield` inside an expression"),
        ("\nx = '\\ud800'\n", 2, "surrogates are outside"),
        ("x = ().__class__\n", 1, "`__class__` is outside"),
        ("x = []\nx._sort()\n", 2, "`_sort` is outside"),
        ("\nopen('/etc/passwd')\n", 2, "NameError: `open`"),
        ("x = node_kayles(read('graph.g6'))\n", 1, "NameError: `read`"),
        ("__import__('os')\n", 1, "NameError: `__import__`"),
        ("x = isqrt(4)\n", 1, "NameError: `isqrt`"),
        ("from math import isqt\n", 1, "`math` has no `isqt`"),
    ] {
        let error = RuleFile::parse("test.py", text).err().expect(text);
        assert_eq!((error.kind(), error.line()), (ErrorKind::Input, Some(("test.py", line))), "{error}");
        assert!(error.message().contains(words) && error.hint().is_some(), "{error}");
    }
}

#[test]
fn malformed_and_monstrous_files_are_refused() {
    let nested_blocks = String::from_iter((0..400).map(|depth| format!("{}if x:\n", " ".repeat(depth))))
        + &" ".repeat(400)
        + "pass\n";
    for text in [
        "def f(:\n",
        "def f():\nreturn 1\n",
        "x = (1,\ny = 2\n",
        "break\n",
        "return\n",
        "yield 1\n",
        "def f(a, a): pass\n",
        "def f():\n    nonlocal x\n",
        "x = 'a\n",
        "\0",
        "x = 1 << 10**7\n",
        "x = 9**9**9\n",
        "def f(): f()\nf()\n",
        &format!("x = {}", "(".repeat(20_000)),
        &format!("x = {}1", "-".repeat(100_000)),
        &format!("x = 1{}", "+1".repeat(50_000)),
        &format!("x = f'{}'", "{(".repeat(20_000)),
        &format!("if x: pass\n{}", "elif x: pass\n".repeat(5000)),
        &"#".repeat(1 << 20),
        &nested_blocks,
    ] {
        assert_eq!(
            RuleFile::parse("test.py", text).err().map(|error| error.kind()),
            Some(ErrorKind::Input),
            "{text:.60}"
        );
    }
}

#[test]
fn what_python_would_ignore_is_ignored() {
    let text = "\u{feff}\"\"\"A game.\"\"\"\r
from __future__ import annotations\r
from functools import cache
from typing import Iterator, Optional, Tuple
from grundy import WIN, nim as heap
import grundy
import math as m

Pair = Optional[Tuple[int, ...]] | tuple[int, int]
LIMIT: int = m.isqrt(9)

@grundy.game
@cache
def game(n: int) -> Iterator[Pair]:
\t'Take up to three.'
\tprint(n, end='')
\tassert n >= 0, f'{n} is negative'
\tyield from (game(n - s) for s in range(1, min(n, LIMIT) + 1))

def main():
    print(game(int(input())))

if __name__ == '__main__':
    import sys
    main()
";
    both(text).iter().for_each(|file| assert_eq!(value(file, "game(14)", &Query::new()), "2"));
}

#[test]
fn an_exception_names_the_line_and_the_position() {
    for (statement, message) in [
        ("x = 1 // (n - 3)", "ZeroDivisionError: division by zero, in game(3)"),
        (
            "x = (1, 2, 3, 4, 5, 6)[n * (n == 3) * 2]",
            "IndexError: a tuple of length 6 has no index 6, in game(3)",
        ),
        ("x = {5: 1, 4: 1}[n]", "KeyError: 3, in game(3)"),
        ("assert n != 3, 'three'", "AssertionError: three, in game(3)"),
        ("x = min(range(n - 3))", "ValueError: there are no items to choose from, in game(3)"),
        ("x = n + 'a'", "TypeError: there is no `+` for `int` and `str`, in game(5)"),
        ("yield n - 1", "TypeError: expected a position, found `int`, in game(5)"),
        ("yield game()", "TypeError: game needs `n`, in game(5)"),
        ("yield -1 * game(0)", "ValueError: a negative number of copies of a position, in game(5)"),
        ("return True", "TypeError: a game returns `WIN`, `LOSS` or nothing, not a `bool`, in game(5)"),
        (
            "if not game(0): pass",
            "TypeError: a call to a game is a position, not its value or its outcome, in game(5)",
        ),
        (
            "x = game(0) == 0",
            "TypeError: a call to a game is a position, not its value or its outcome, in game(5)",
        ),
        ("yield from game(0)", "TypeError: a call to a game is one option, not several, in game(5)"),
        ("yield gaem(0)", "NameError: `gaem` is not defined, in game(5)"),
    ] {
        for file in both(&format!("def game(n):\n    {statement}\n    if n:\n        yield game(n - 1)\n")) {
            for method in [Method::Auto, Method::Search, Method::Plain] {
                let error = ask(&file, "game(5)", &Query::new().method(method)).unwrap_err();
                assert_eq!(
                    (error.kind(), error.message(), error.line()),
                    (ErrorKind::Input, message, Some(("test.py", 2)))
                );
            }
        }
    }
}

#[test]
fn a_rule_that_runs_away_is_stopped_by_the_budget() {
    for body in [
        "while True: pass",
        "for i in range(10**18): x = i",
        "yield game(n + 1)",
        "while True: yield game(n - 1) if n else 0",
        "x = sum(itertools.count())",
        "x = 10**17 in iter(range(10**18))",
        "x = [0] * 10**12",
        "x = list(range(10**12))",
        "x = 'ab'\n    while True: x += x",
        "x = []\n    while True: x.append([n])",
        "x = ()\n    while True: x = (x,)",
        "x = 3\n    while True: x = x * x % (7**90000)",
        "x = [0] * 10**5\n    while 1 not in x and x == x[:]: pass",
        "x = fib(200)",
        "x = max(endless(0))",
    ] {
        let helpers = "import itertools\ndef fib(n): return n if n < 2 else fib(n - 1) + fib(n - 2)
def endless(n):\n    if n < 0: yield from endless(n)\n    yield from itertools.count()\n";
        for file in both(&format!("{helpers}def game(n):\n    {body}\n    yield 0\n")) {
            let mut solver = Solver::new(Budget::new().timeout(Duration::from_millis(250)).memory(32 << 20));
            let error = solver.solve(&file.position("game(1)").unwrap(), &Query::new()).expect_err(body);
            assert_eq!(error.kind(), ErrorKind::Budget, "{body}: {error}");
        }
    }
}

#[test]
fn closures_and_deep_recursion_leave_no_memory_behind() {
    let text = "
def game(n):
    def depth(k):
        return 0 if k == 0 else 1 + depth(k - 1)
    big = [0] * 2000
    if depth(20000 if n == 7 else 3) and n and big:
        yield game(n - 1)
";
    for file in both(text) {
        let answer = Solver::new(Budget::new().memory(100 << 20))
            .solve(&file.position("game(9001)").unwrap(), &Query::new());
        assert_eq!(answer.unwrap().value.unwrap(), 1);
    }
}

#[test]
fn a_missing_base_case_and_rules_that_change_are_named() {
    let text = "def down(n):\n    yield down(n - 1)\n\nSEEN = set()\ndef once(n):\n    if n and n not in SEEN:\n        SEEN.add(n)\n        yield once(0)\n";
    let [file, _] = both(text);
    let error = Solver::new(Budget::new().memory(1 << 20))
        .solve(&file.position("down(5)").unwrap(), &Query::new())
        .unwrap_err();
    assert!(error.hint().is_some_and(|hint| hint.contains("moves deep, to down(-")), "{error}");
    assert!(ask(&file, "once(1)", &Query::new()).unwrap_err().message().contains("different options"));
}
