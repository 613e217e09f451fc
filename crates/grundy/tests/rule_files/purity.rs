//! Rules that give two answers for one position, and memos, which do not.

use grundy::{Convention, Method, Moves, Query};

use crate::{ask, both, common, value};

const IMPURE: &str = "the options do not depend on the position alone";

/// The top level, and a condition that comes out differently at different times.
const STATES: &[(&str, &str)] = &[
    ("count = [0]\ndef tick():\n    count[0] += 1\n    return count[0]", "tick() % 2"),
    ("count = 0\ndef tick():\n    global count\n    count += 1\n    return count", "tick() % 3"),
    (
        "def make():\n    k = 0\n    def tick():\n        nonlocal k\n        k += 1\n        return k\n    return tick\ntick = make()",
        "tick() % 2",
    ),
    ("def tick(log=[]):\n    log.append(0)\n    return len(log)", "tick() > 5"),
    ("import itertools\nticks = itertools.count()", "next(ticks) % 2"),
    ("deep = ({1: [set()]},)", "deep[0][1][0].add(n) or len(deep[0][1][0]) % 2"),
    (
        "table = {1: []}\nviews, table = table.values(), None",
        "[row.append(0) or len(row) % 2 for row in views][0]",
    ),
    ("push = [0, 1, 1] * 9999\npush = push.pop", "push()"),
    ("import functools\n@functools.cache\ndef log(): return []", "log().append(0) or len(log()) % 2"),
];

fn queries() -> impl Iterator<Item = Query> {
    let methods = [Method::Auto, Method::Search, Method::Plain].map(|method| Query::new().method(method));
    let each = |query: Query| [query.clone(), query.convention(Convention::Misere)];
    methods.into_iter().flat_map(each).map(|query| query.moves(Moves::None))
}

#[test]
fn a_rule_that_gives_two_answers_is_an_error_by_every_method() {
    for (top, test) in STATES {
        let text = format!(
            "{top}\ndef g(n):\n    more = {test}\n    if n > 0: yield g(n - 1)\n    if n > 1 and more: yield g(n - 2)\n"
        );
        for query in queries() {
            for file in both(&text) {
                let error = ask(&file, "g(10)", &query).expect_err(&text);
                assert!(error.message().starts_with(IMPURE), "{error}\n{text}");
                assert_eq!(error.line(), Some(("test.py", top.lines().count() + 1)));
                // Nothing that was found before is believed.
                assert_eq!(ask(&file, "g(0)", &query).unwrap_err().message(), error.message());
            }
        }
    }
}

#[test]
fn a_change_that_comes_late_is_seen() {
    let text = "count = [0]\ndef g(n):\n    count[0] += 1\n    if n: yield g(n - 1)\n    if n > 1 and count[0] > 5000: yield g(n - 2)\n";
    for (file, query) in both(text).iter().zip(queries()) {
        assert!(ask(file, "g(20000)", &query).unwrap_err().message().starts_with(IMPURE));
    }
}

#[test]
fn a_board_that_is_changed_around_a_yield_is_no_position() {
    let text = "
USED = set()
def g(n):
    for k in (1, 2, 3):
        if k <= n and k not in USED:
            USED.add(k)
            yield g(n - k)
            USED.remove(k)
";
    for file in both(text) {
        assert!(ask(&file, "g(6)", &Query::new()).unwrap_err().message().starts_with(IMPURE));
    }
}

#[test]
fn a_parameter_that_is_kept_in_a_global_is_seen() {
    let text = "
MOST = 1
def g(n):
    yield from (g(n - k) for k in range(1, min(n, MOST) + 1))

def start(n, most):
    global MOST
    MOST = most
    return g(n)

def door(n, most):
    global MOST
    MOST = most
    yield g(n)
";
    for second in ["start(8, 2)", "door(8, 2)"] {
        for file in both(text) {
            let mut solver = common::solver();
            let mut ask = |text: &str| solver.solve(&file.position(text)?, &Query::new());
            assert_eq!(ask("g(8)").unwrap().value.unwrap(), 0);
            assert!(ask(second).unwrap_err().message().starts_with(IMPURE), "{second}");
        }
    }
}

#[test]
fn a_memo_a_counter_and_a_table_that_is_filled_on_demand_are_legal() {
    let text = "
MEMO, SQUARES, calls = {}, None, 0

def steps(n):
    global SQUARES
    if SQUARES is None:
        SQUARES = [k * k for k in range(1, 4)]
    if n not in MEMO:
        MEMO[n] = [s for s in SQUARES if s <= n]
    return MEMO[n]

def g(n):
    global calls
    calls += 1
    for s in steps(n):
        yield g(n - s)

def start(n):
    return g(n + len(steps(n)))
";
    for query in queries() {
        let expected = common::value("subtraction(2003, S=[1,4,9])", &query).to_string();
        for file in both(text) {
            assert_eq!(value(&file, "start(2000)", &query), expected);
        }
    }
}
