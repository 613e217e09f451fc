//! `move(text, option)`.

use grundy::{Method, Moves, Query, RuleFile};

use crate::{ask, both, value};

fn words(file: &RuleFile, position: &str, method: Method) -> Vec<String> {
    let answer = ask(file, position, &Query::new().method(method).moves(Moves::All)).unwrap();
    answer.moves.unwrap().into_iter().map(|found| found.text).collect()
}

#[test]
fn every_method_tells_the_words_and_nothing_is_left_to_the_interpreter() {
    let text = "
import grundy
from functools import cache
from grundy import move as say
NAMES = {1: 'one', 2: 'two', 3: 'three'}

def heap(n, most=3):
    for k in range(1, min(n, most) + 1):
        yield move(f'take {NAMES[k]} of {n}', heap(n - k, most) if k < n else 0)

def strip(n):
    yield from (grundy.move(f'at {a}', strip(a) + strip(n - 2 - a)) for a in range(n - 1))

def listed(n):
    return [say(k, partly(k)) for k in range(n) if k % 2]

def partly(n):
    yield from listed(n)
    yield from (partly(k) for k in range(0, n, 2))

def late(n):
    for k in range(n):
        text = f'leave {k}'
        yield move(text, late(k))
";
    for file in &both(text) {
        for method in [Method::Auto, Method::Search, Method::Plain] {
            for (position, expected) in [
                ("heap(10)", &["take two of 10"][..]),
                ("heap(3)", &["take three of 3"]),
                ("heap(9,most=1)", &["take one of 9"]),
                ("strip(6)", &["at 2"]),
                ("partly(3) + nim(1)", &["in partly(3), 1"]),
                ("partly(3)", &["move to partly(0)"]),
                ("late(4)", &["leave 0"]),
            ] {
                assert_eq!(words(file, position, method), expected, "{position} by {method:?}");
            }
        }
        assert_eq!(file.take_notes(), [""; 0]);
    }
}

#[test]
fn words_that_a_cache_or_the_top_level_holds_are_told() {
    let text = "
from functools import cache
@cache
def taken(n): return [move(text=f'to {k}', option=heap(k)) for k in range(n)]
def heap(n): yield from taken(n)
END = move('end', 0)
def once(): yield END
";
    for file in &both(text) {
        for _ in 0..2 {
            assert_eq!(words(file, "heap(40) + once()", Method::Auto), ["in heap(40), to 1"]);
            assert_eq!(words(file, "once()", Method::Auto), ["end"]);
        }
    }
}

#[test]
fn a_rule_with_words_is_still_a_game_on_cells() {
    let text = "
def name(cell): return chr(97 + cell[1]) + str(cell[0] + 1)
def dominoes(cells):
    for r, c in cells:
        for other in ((r + 1, c), (r, c + 1)):
            if other in cells:
                text = name((r, c))
                yield move(f'{text}-{name(other)} of {sorted(cells)[0]}', dominoes(cells - {(r, c), other}))
def board(rows, columns):
    return dominoes(frozenset((r, c) for r in range(rows) for c in range(columns)))
";
    let [file, _] = &both(text);
    let answer = ask(file, "board(4,7)", &Query::new()).unwrap();
    assert_eq!(answer.how.id, Some("rules/node-kayles"));
    assert_eq!(answer.value.unwrap().to_string(), value(file, "cram(4,7)", &Query::new()));
    assert!(answer.moves.unwrap()[0].text.ends_with(" of (0, 0)"));
    assert_eq!(words(file, "board(1,2)", Method::Search), ["a1-b1 of (0, 0)"]);
}

#[test]
fn a_text_that_bears_on_the_rule_is_built_at_every_move() {
    let text = "
def popped(n):
    left = list(range(n))
    while left: yield move(f'leave {left.pop()}', popped(len(left)))
def last(left): return left.pop()
def helped(n):
    left = list(range(n))
    while left: yield move(last(left), helped(len(left)))
def named(n):
    for j in range(n): yield move(k := j, named(k))
";
    let caught = "
def known(n):
    for k in range(1, n + 1):
        try: yield move({1: 'one', 2: 'two'}[k], known(n - k))
        except KeyError: pass
";
    for (file, other) in both(text).iter().zip(&both(caught)) {
        for game in ["popped", "helped", "named"] {
            assert_eq!(value(file, &format!("{game}(7)"), &Query::new()), "7");
        }
        assert_eq!(words(file, "popped(7)", Method::Auto), ["leave 0"]);
        assert_eq!(value(other, "known(7)", &Query::new()), "1");
    }
}

#[test]
fn a_name_of_the_file_hides_it() {
    for text in [
        "def move(n, k): return g(n - k)\ndef g(n):\n    for k in (1, 2):\n        if k <= n: yield move(n, k)\n",
        "def g(n):\n    move = lambda n, k: g(n - k)\n    for k in (1, 2):\n        if k <= n: yield move(n, k)\n",
        "def g(n):\n    for move in (1, 2):\n        if move <= n: yield g(n - move)\n",
        "move = 2\nfrom grundy import *\ndef g(n):\n    yield from map(g, range(max(n - move, 0), n))\n",
    ] {
        both(text).iter().for_each(|file| assert_eq!(words(file, "g(5)", Method::Auto), ["move to g(3)"]));
    }
}

#[test]
fn words_are_one_line_of_text() {
    let [file, _] = &both("def g(text, n):\n    if n: yield move(text * n, 0)\n");
    assert_eq!(words(file, r"g('a\n\x1b[2J\u202e<b>é',1)", Method::Auto), [r"a\n\x1b[2J\u202e<b>é"]);
    assert_eq!(words(file, "g(' ',1)", Method::Auto), ["move to 0"]);
    assert_eq!(words(file, "g('x',5000)", Method::Auto), ["x".repeat(1000) + "..."]);
}

#[test]
fn a_text_that_fails_loses_no_move() {
    for (text, cause) in [("missing", "`missing` is not defined"), ("'x' * 10**15", "memory")] {
        for method in [Method::Auto, Method::Search] {
            let [file, _] = &both(&format!("def g(n):\n    if n: yield move({text}, g(n - 1))\n"));
            assert_eq!(words(file, "g(3)", method), ["move to g(2)"]);
            let notes = file.take_notes().concat();
            assert!(
                notes.contains("line 2") && notes.contains("without their words") && notes.contains(cause),
                "{notes}"
            );
        }
    }
}
