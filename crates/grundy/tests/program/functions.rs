//! Plain functions of a rule file: as sequences, and as helpers of a query or a formula.

use crate::{Ran, run, run_in, scratch};

const FILE: &str = "
from functools import cache
from collections import namedtuple, deque
TAKES = (1, 3, 4)
e = 5
LAST, ODD, STAR = 8, {1, 3}, star(3)
size = 'no free name'
Pile = namedtuple('Pile', 'size spare')

@cache
def grundy(n):
    seen = {grundy(n - k) for k in TAKES if k <= n}
    return min(set(range(4)) - seen)

def win(n): return n % 7 not in (0, 2)
def twice(n): return 2 * n
def broken(n): return 3 - n
def start(n): return heap(twice(n))

def sizes(n): return range(1, n)
def odd_one(n): return 4 if n == 2 else n

def take(n, moves):
    yield from (move(f'take {k} of {n}', take(n - k, moves)) for k in moves if k <= n)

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
fn constants_and_helpers_serve_anywhere_in_a_position_or_a_range() {
    for (position, printed) in [
        ("nim(LAST)", "nim(8)"),
        ("nim(twice(3) + 1, -twice(-twice(1) - LAST))", "nim(7,20)"),
        ("take(LAST, TAKES) + take(2, ODD)", "take(8,(1,3,4)) + take(2,set([1,3]))"),
        ("subtraction(9, S=ODD) + node_kayles(STAR)", "subtraction(9,S=[1,3]) + node_kayles(star(3))"),
        ("(twice(1) + 1)*nim(*sizes(3)) + start(1)", "3*nim(1,2) + heap(2)"),
        ("sum(nim(k) for k in sizes(4) if win(k))", "nim(1) + nim(3)"),
        ("sum(nim(LAST) for LAST in [2])", "nim(2)"),
    ] {
        succeeds(&["solve", position], &format!("position  {printed}\n"));
    }
    succeeds(&["table", "take(n, TAKES)", "n=0..LAST"], "0 1 0 1 2 3 2 0 1\n");
    succeeds(&["table", "nim(twice(n) + 1)", "n=twice(0)..twice(2) - 1"], "1 3 5 7\n");
    succeeds(&["table", "nim(n)", "n=TAKES"], "1 3 4\n");
    succeeds(&["period", "take(n, TAKES)"], "period      7");
    succeeds(&["period", "take(size, TAKES)", "size=0..100*LAST"], "period      7");
    succeeds(&["guess", "nim(n + LAST)", "n=0..5*LAST"], "n + 8");
    succeeds(&["quotient", "subtraction(n, S=ODD)", "n=0..LAST"], "heaps up to 8");
}

#[test]
fn a_free_name_stays_one() {
    succeeds(&["table", "nim(LAST)", "LAST=1..3"], "1 2 3\n");
    succeeds(&["period", "heap(size)"], "period      7");
    succeeds(&["guess", "nim(size, LAST)"], "^");
    let ran = with_file(&["table", "nim(n)", "n=0..LAST", "LAST=1..2"]);
    assert!(ran.code == 2 && ran.err.contains("before its range is given"), "{}", ran.err);
}

#[test]
fn a_period_is_not_proved_through_a_helper_or_lost_to_words() {
    succeeds(&["period", "take(n, (1, 2))"], "rules/bounded-takes");
    let ran = with_file(&["period", "subtraction(odd_one(n), S=[1, 2])", "n=0..500"]);
    assert!(ran.out.contains("pre-period  3"), "{}{}", ran.out, ran.err);
}

#[test]
fn the_words_of_a_move_are_shown_by_every_command() {
    succeeds(&["solve", "take(8, TAKES)"], "move      take 1 of 8\n  leaves  take(7,");
    succeeds(&["solve", "take(8, TAKES)", "--json"], "\"move\":\"take 1 of 8\"");
    succeeds(&["moves", "take(8, TAKES)"], "take 4 of 8");
    succeeds(&["play", "take(8, TAKES)"], "take 3 of 8");
}

#[test]
fn the_moves_of_a_rule_that_fails_give_its_error() {
    let ran = with_file(&["moves", "take(3, 5)"]);
    assert!(ran.code == 2 && ran.err.contains("something to loop over"), "{}", ran.err);
}

#[test]
fn a_game_of_a_file_is_given_the_graph_that_is_read() {
    let folder = tempfile::tempdir().unwrap();
    let write = |name: &str, text: &str| std::fs::write(folder.path().join(name), text).unwrap();
    let ask = |args: &[&str]| run_in(folder.path(), &[args, &["--rules=own.py"]].concat());
    write(
        "own.py",
        "def order(G): return len(G)
def own(G):
    yield from (own(G.without([v, *G[v]])) for v in G)
def same(position):
    yield from map(same, options(position))
",
    );
    write("g.edges", "a b\nb c\n");
    let own = ["solve", "own(read('g.edges'))"];
    assert!(
        ask(&own).out.contains("own(graph([\"a\",\"b\",\"c\"],[(\"a\",\"b\"),(\"b\",\"c\")]))\nvalue     2")
    );
    assert!(ask(&["solve", "nim(order(read('g.edges')))"]).out.contains("nim(3)"));
    assert!(ask(&["table", "order(G)", "G=[read('g.edges')]"]).out.contains(" 3\n"));
    assert!(ask(&["solve", "same(token(read('g.edges',directed=True),'b'))"]).out.contains("value     1"));
    assert_eq!(ask(&[&own[..], &["--checkpoint=saved"]].concat()).code, 0);
    assert!(ask(&[&own[..], &["--certificate=g.edges"]].concat()).code == 2);
    write("g.edges", "a b\nb c\nc d\n");
    assert!(ask(&own).out.contains("value     0"));
    assert!(ask(&[&own[..], &["--checkpoint=saved"]].concat()).err.contains("has been edited"));
    assert!(ask(&["solve", "own(read('none'))"]).err.contains("none"));
    write(
        "own.py",
        "from collections import namedtuple\nread = namedtuple('read', 'file')\nWAY = read('g.edges')\ndef way(): return WAY\n",
    );
    for position in ["node_kayles(WAY)", "node_kayles(way())"] {
        let ran = ask(&["solve", position]);
        assert!(
            ran.code == 2 && ran.err.contains("cannot give `read`"),
            "{position}: {}{}",
            ran.out,
            ran.err
        );
    }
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
