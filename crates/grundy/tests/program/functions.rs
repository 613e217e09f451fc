//! Plain functions of a rule file: as sequences, and as helpers of a query or a formula.

use crate::{Ran, run, scratch};

const FILE: &str = "
from functools import cache
from collections import namedtuple, deque
TAKES = (1, 3, 4)
e = 5
Pile = namedtuple('Pile', 'size spare')

@cache
def grundy(n):
    seen = {grundy(n - k) for k in TAKES if k <= n}
    return min(set(range(4)) - seen)

def win(n): return n % 7 not in (0, 2)
def twice(n): return 2 * n
def broken(n): return 3 - n
def start(n): return heap(twice(n))

def heap(n):
    yield from (heap(n - k) for k in TAKES if k <= n)

def zero_move(pile):
    yield from (zero_move(pile._replace(size=size)) for size in range(pile.size))
    if pile.size and pile.spare:
        yield zero_move(Pile(pile.size, False))

def line(coins):
    for take in (0, -1) if coins else ():
        left = coins.copy()
        del left[take]
        yield line(left)
";

fn with_file(args: &[&str]) -> Ran {
    let (_folder, path) = scratch();
    std::fs::write(&path, FILE).unwrap();
    run(&[args, &["--rules", &path]].concat())
}

fn succeeds(args: &[&str], words: &str) {
    let ran = with_file(args);
    assert!(ran.code == 0 && ran.out.contains(words), "{args:?}\n{}{}", ran.out, ran.err);
}

#[test]
fn a_function_that_returns_a_value_or_a_winner_is_a_sequence() {
    succeeds(&["table", "grundy(n)", "n=0..8"], "0 1 0 1 2 3 2 0 1\n\n9 by your own function");
    succeeds(&["table", "win(n)", "n=0..3"], "P N P N");
    succeeds(&["table", "grundy(n)", "n=0..9", "--where", "value == 3"], "grundy(5)");
    succeeds(&["table", "grundy(n)", "n=5", "--json"], "\"kind\":\"function\"");
    succeeds(&["period", "grundy(n)"], "period      7");
    succeeds(&["guess", "win(n)"], "% 7");
    succeeds(&["check", "grundy(n)", "n=0..200", "--equals", "value_of(heap(n))"], "holds for all 201");
    succeeds(
        &["check", "win(n)", "n=0..200", "--holds", "outcome == outcome_of(heap(n))"],
        "holds for all 201",
    );
}

#[test]
fn it_is_no_position() {
    for (args, words) in [
        (&["solve", "grundy(5)"][..], "`grundy` is not a game"),
        (&["table", "grundy(n) + nim(1)", "n=0..3"], "`grundy` is not a game"),
        (&["table", "2*grundy(n)", "n=0..3"], "`grundy` is not a game"),
        (&["table", "grundy(n)", "n=0..3", "--misere"], "no misère play"),
        (&["table", "broken(n)", "n=0..4"], "broken(4) is -1"),
    ] {
        let ran = with_file(args);
        assert!(ran.code == 2 && ran.err.contains(words), "{args:?}\n{}", ran.err);
    }
}

#[test]
fn helpers_and_constants_serve_in_queries_and_formulas() {
    succeeds(&["solve", "nim(twice(3)) + subtraction(twice(2), [1, twice(1)])"], "nim(6) + subtraction(4");
    succeeds(&["check", "heap(n)", "n=0..50", "--equals", "grundy(n)"], "holds for all 51");
    succeeds(
        &["check", "start(n)", "n=0..50", "--holds", "value == value_of(start(n)) == grundy(twice(n))"],
        "holds for all 51",
    );
    succeeds(&["table", "heap(n)", "n=0..9", "--where", "n == max(TAKES)"], "heap(4)");
    // A free name, and a name of the language, hide a constant.
    succeeds(&["check", "heap(TAKES)", "TAKES=0..2", "--holds", "TAKES < e < 3"], "holds for all 3");
}

#[test]
fn records_and_deques_are_positions_that_print_and_read_back() {
    for (position, printed) in [
        ("zero_move(Pile(2,spare=True))", "zero_move(Pile(0,True))"),
        ("line(deque([1]))", "line(deque([]))"),
    ] {
        for method in ["auto", "search", "plain"] {
            succeeds(&["solve", position, "--method", method], &format!("move to {printed}"));
        }
        succeeds(&["solve", printed], "value     0");
    }
}

#[test]
fn a_list_has_the_calls_of_the_family_and_json_their_positions() {
    let listed = ["table", "start(n)", "n=0..4", "--where", "value == 0"];
    assert_eq!(with_file(&listed).out, "start(0)\nstart(1)\n");
    assert_eq!(with_file(&[&listed[..], &["--json"]].concat()).objects()[1]["position"], "heap(2)");
}
