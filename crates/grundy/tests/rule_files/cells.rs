//! Rules on a fixed set of cells, whose moves are derived from their text, against the plain method.

use std::collections::BTreeMap;

use fastrand::Rng;
use grundy::{Answer, Convention, Method, Moves, Query, RuleFile};

use crate::{ask, example, value, verdict, winning};

const CELLS: usize = 10;

/// One way to keep the cells in `s`. In a text, `I` is a cell, and `ON` and `OFF` are lists of those to fill and to empty.
struct Form {
    start: &'static str,
    tests: &'static [&'static str],
    counts: &'static [&'static str],
    changes: &'static [&'static str],
}

const FORMS: &[Form] = &[
    Form {
        start: "frozenset(ON)",
        tests: &[
            "I in s",
            "{I} <= s",
            "any(x == I for x in s)",
            "not s.isdisjoint([I])",
            "len(s & {I})",
            "s - {I} != s",
        ],
        counts: &["len(s)", "sum(1 for x in s)"],
        changes: &[
            "t = s - set(OFF) | set(ON)",
            "t = frozenset(x for x in s if x not in OFF).union(ON)",
            "t = set(s)\nfor x in OFF:\n    t.discard(x)\nt |= set(ON)\nt = frozenset(t)",
            "t = s\nfor x in OFF + ON:\n    if (x in t) != (x in ON):\n        t = t ^ {x}",
        ],
    },
    Form {
        start: "sum(1 << x for x in ON)",
        tests: &[
            "s >> I & 1",
            "s & (1 << I) != 0",
            "s // 2**I % 2",
            "~s & 1 << I == 0",
            "(s | 1 << I) <= s",
            "I in ones(s)",
        ],
        counts: &[
            "s.bit_count()",
            "bin(s).count('1')",
            "(bin(v).count('0') if (v := (s - 512) >> 10) == 0 else 3)",
            "sum(s >> x & 1 for x in range(s.bit_length()))",
        ],
        changes: &[
            "t = s & ~sum(1 << x for x in OFF) | sum(1 << x for x in ON)",
            "t = s\nfor x in OFF:\n    if t >> x & 1:\n        t -= 1 << x\nfor x in ON:\n    t |= 1 << x",
            "t = sum(1 << x for x in range(10) if x in ON or s >> x & 1 and x not in OFF)",
        ],
    },
    Form {
        start: "''.join('.x'[x in ON] for x in range(10))",
        tests: &[
            "s[I] == 'x'",
            "'x' in s[I:I + 1]",
            "s.startswith('x', I)",
            "s[I] > '.'",
            "{'x': 1, '.': 0}[s[I]]",
            "s[::-1][9 - I] != '.'",
        ],
        counts: &["s.count('x')", "len([c for c in s if c != '.'])"],
        changes: &[
            "t = ''.join('x' if x in ON else '.' if x in OFF else c for x, c in enumerate(s))",
            "t = s\nfor x in ON + OFF:\n    t = t[:x] + '.x'[x in ON] + t[x + 1:]",
        ],
    },
    Form {
        start: "tuple(tuple(int(5 * r + c in ON) for c in range(5)) for r in range(2))",
        tests: &[
            "s[I // 5][I % 5]",
            "list(zip(*s))[I % 5][I // 5] == 1",
            "max(s[I // 5][I % 5], 0)",
            "sum(s, ())[I] > 0",
        ],
        counts: &["sum(map(sum, s))", "s[0].count(1) + s[1].count(1)"],
        changes: &[
            "t = [list(row) for row in s]\nfor x in ON + OFF:\n    t[x // 5][x % 5] = int(x in ON)\nt = tuple(map(tuple, t))",
            "t = tuple(tuple(1 if 5 * r + c in ON else v * (5 * r + c not in OFF) for c, v in enumerate(row)) for r, row in enumerate(s))",
        ],
    },
    Form {
        start: "[x in ON for x in range(10)]",
        tests: &[
            "s[I]",
            "s[I] is True",
            "next((x for x in range(I, 10) if s[x]), None) == I",
            "all(s[I:I + 1])",
        ],
        counts: &["sum(s)", "len(list(filter(None, s)))"],
        changes: &["t = s[:]\nfor x in ON:\n    t[x] = True\nfor x in OFF:\n    t[x:x + 1] = [False]"],
    },
    Form {
        start: "tuple(ON)",
        tests: &["I in s", "s.count(I)", "I in set(s)", "[x for x in s if x == I] != []"],
        counts: &["len(s)"],
        changes: &[
            "t = tuple(sorted([x for x in s if x not in OFF + ON] + ON))",
            "t = tuple(x for x in range(10) if x in ON or x in s and x not in OFF)",
        ],
    },
    // An empty square remembers which kind of move emptied it.
    Form {
        start: "tuple('x' if x in ON else None for x in range(10))",
        tests: &["s[I] == 'x'", "s[I] not in (None, 'a', 'b')"],
        counts: &["s.count('x')", "s.count('x') + s.count('a')"],
        changes: &[
            "t = tuple('x' if x in ON else 'ab'[len(OFF) % 2] if x in OFF and c == 'x' else c for x, c in enumerate(s))",
        ],
    },
];

const HELPERS: &str = "
def ones(mask):
    while mask:
        low = mask & -mask
        yield low.bit_length() - 1
        mask ^= low

def other(n):
    if n: yield other(n - 1)

SEEN = {}
";

/// What stands in the way, as a line of the rule. `TEST` is a condition.
const NEAR_MISSES: &[&str] = &[
    "if TEST: yield other(2)",
    "if TEST: yield nim(2)",
    "if TEST: yield other(1) + other(1)",
    "SEEN[str(s)] = 1",
    "if TEST and hash(len(str(s))) % 3 == 0: yield 0",
];

fn pick<T: Copy>(rng: &mut Rng, all: &[T]) -> T {
    all[rng.usize(..all.len())]
}

fn is_full(form: &Form, cell: usize, rng: &mut Rng) -> String {
    format!("({})", pick(rng, form.tests).replace('I', &cell.to_string()))
}

fn condition(form: &Form, depth: u32, rng: &mut Rng) -> String {
    let part = |rng: &mut Rng| condition(form, depth.saturating_sub(1), rng);
    match rng.u8(..if depth == 0 { 1 } else { 6 }) {
        0 => is_full(form, rng.usize(..CELLS), rng),
        1 => format!("(not {})", part(rng)),
        2 => format!("({} or {})", part(rng), part(rng)),
        3 => format!("({} if {} else {})", part(rng), part(rng), part(rng)),
        4 => format!("(bool({}) + bool({}) == 1)", part(rng), part(rng)),
        _ => format!(
            "({} {} {})",
            pick(rng, form.counts),
            pick(rng, &["<", ">=", "!=", "% 3 >"]),
            rng.u8(1..7)
        ),
    }
}

/// A move empties a full cell and fills only earlier ones, so play ends. In a `round` game the moves are alike under a turn
/// of the cells, and fill none.
fn rule(rng: &mut Rng) -> String {
    let form = &FORMS[rng.usize(..FORMS.len())];
    let [is_round, fills, has_conditions, ends, has_verdicts] =
        [4, 4, 2, 6, 10].map(|odds| rng.u8(..odds) == 0);
    let mut offsets = || Vec::from_iter((0..rng.usize(..3)).map(|_| rng.usize(1..4)));
    let (mut lines, mut shape) = (Vec::new(), [offsets(), offsets()]);
    for cell in (0..CELLS).chain((0..4).filter(|_| !is_round).map(|n| 3 * n)) {
        if !is_round {
            shape
                .iter_mut()
                .for_each(|own| *own = Vec::from_iter((0..rng.usize(..3)).map(|_| rng.usize(1..4))));
        }
        let near = |offsets: &[usize]| {
            let cells = offsets
                .iter()
                .filter(|&&offset| is_round || offset <= cell)
                .map(|offset| (cell + CELLS - offset) % CELLS);
            std::collections::BTreeSet::from_iter(cells.chain([cell]))
        };
        let (needs, mut off) = (near(&shape[0]), near(&shape[1]));
        let on = Vec::from_iter(
            (fills && !is_round && off.len() > 1 && rng.bool()).then(|| off.pop_first().unwrap()),
        );
        let mut tests = Vec::from_iter(needs.into_iter().map(|cell| is_full(form, cell, rng)));
        if has_conditions && is_round {
            tests.push(format!(
                "({} or not {})",
                is_full(form, (cell + 1) % CELLS, rng),
                is_full(form, (cell + 9) % CELLS, rng)
            ));
        } else if has_conditions && rng.u8(..3) == 0 {
            tests.push(condition(form, 2, rng));
        }
        let change = pick(rng, form.changes)
            .replace("OFF", &format!("{:?}", Vec::from_iter(off)))
            .replace("ON", &format!("{on:?}"));
        let (test, body) = (tests.join(" and "), change.replace('\n', "\n    "));
        lines.push(match rng.u8(..3) {
            0 => format!(
                "for _ in range(1):\n    if not ({test}):\n        continue\n    {body}\n    yield g(t)"
            ),
            1 => format!("while {test}:\n    {body}\n    yield g(t)\n    break"),
            _ => format!("if {test}:\n    {body}\n    yield g(t)"),
        });
    }
    let mut insert = |line: &str, rng: &mut Rng| {
        lines.insert(rng.usize(..lines.len()), line.replace("TEST", &condition(form, 2, rng)))
    };
    for (line, is_wanted) in [
        ("if TEST: yield 0", ends),
        ("if TEST: return", ends && rng.bool()),
        (pick(rng, &["if TEST: return WIN", "if TEST: return LOSS"]), has_verdicts),
        (pick(rng, NEAR_MISSES), rng.u8(..8) == 0),
    ] {
        if is_wanted {
            insert(line, rng);
        }
    }
    let start =
        form.start.replace("ON", &format!("{:?}", Vec::from_iter((0..CELLS).filter(|_| rng.u8(..16) > 0))));
    format!(
        "{HELPERS}\ndef g(s):\n    {}\n\ndef start():\n    return g({start})\n",
        lines.join("\n").replace('\n', "\n    ")
    )
}

fn told(answer: &Answer) -> (String, Vec<&str>) {
    (verdict(answer), answer.moves.iter().flatten().map(|own| own.to.as_str()).collect())
}

/// Gives how often each route was taken.
fn hold_to_the_plain_method(seeds: std::ops::Range<u64>) -> BTreeMap<Option<&'static str>, usize> {
    let mut routes = BTreeMap::new();
    for seed in seeds {
        let text = rule(&mut Rng::with_seed(seed));
        let file =
            RuleFile::parse("test.py", &text).unwrap_or_else(|error| panic!("{error}\n{text}")).interpreted();
        let conventions = if text.contains("return WIN") || text.contains("return LOSS") { 1 } else { 2 };
        for &convention in &[Convention::Normal, Convention::Misere][..conventions] {
            let query = |method| Query::new().convention(convention).method(method).moves(Moves::All);
            let [plain, searched] = [Method::Plain, Method::Search].map(|method| {
                ask(&file, "start()", &query(method))
                    .unwrap_or_else(|error| panic!("{seed}: {error}\n{text}"))
            });
            assert_eq!(told(&plain), told(&searched), "{seed}, {convention}\n{text}");
            *routes.entry(searched.how.id).or_default() += 1;
        }
    }
    routes
}

#[test]
fn seeded_rules_and_near_misses_agree_with_the_plain_method() {
    let routes = hold_to_the_plain_method(0..90);
    for route in [Some("rules/node-kayles"), Some("rules/cells"), None] {
        assert!(routes[&route] > 10, "{routes:?}");
    }
}

#[test]
#[ignore = "slow"]
fn many_more_seeded_rules_agree_with_the_plain_method() {
    assert!(hold_to_the_plain_method(90..3000)[&Some("rules/cells")] > 1000);
}

fn board(name: &str) -> RuleFile {
    RuleFile::parse(name, &example(&format!("boards/{name}"))).unwrap()
}

fn check_rows(is_heavy: bool) {
    let rows = include_str!("../data/cells.tsv").lines().skip(1).map(|line| Vec::from_iter(line.split('\t')));
    for row in rows.filter(|row| is_heavy == ["board(4,9)", "board(5,7)", "board(5,8)"].contains(&row[1])) {
        let (convention, expected) = row[2]
            .strip_prefix("misere ")
            .map_or((Convention::Normal, row[2]), |rest| (Convention::Misere, rest));
        let answer =
            ask(&board(row[0]), row[1], &Query::new().convention(convention).moves(Moves::None)).unwrap();
        let found =
            if expected.parse::<u64>().is_ok() { verdict(&answer) } else { answer.outcome.to_string() };
        assert_eq!(found, expected, "{row:?}");
    }
}

#[test]
fn the_examples_have_their_reference_values() {
    check_rows(false);
}

#[test]
#[ignore = "slow"]
fn the_large_examples_have_their_reference_values() {
    check_rows(true);
}

#[test]
fn each_example_takes_its_route_and_has_the_moves_of_the_plain_method() {
    for (name, position, route) in [
        ("dominoes.py", "board(3,5)", "rules/node-kayles"),
        ("dominoes.py", "board(4,4)", "rules/node-kayles"),
        ("domino_mask.py", "board(2,8)", "rules/node-kayles"),
        ("corners.py", "board(3,5)", "rules/node-kayles"),
        ("kings.py", "board(4,5)", "rules/node-kayles"),
        ("multiples.py", "up_to(16)", "rules/node-kayles"),
        ("graph_chomp.py", "chomp_complete(4)", "rules/node-kayles"),
        ("toggle.py", "toggle_petersen(6)", "rules/cells"),
        ("no_three.py", "no_three(1,13)", "rules/cells"),
        ("no_three.py", "no_three(3,4)", "rules/cells"),
        ("notakto.py", "notakto(3)", "rules/cells"),
        ("general_position.py", "general_position(3,4)", "rules/cells"),
    ] {
        let file = board(name);
        for convention in [Convention::Normal, Convention::Misere] {
            let [plain, search] = [Method::Plain, Method::Search]
                .map(|method| Query::new().convention(convention).method(method));
            assert_eq!(
                ask(&file, position, &search).unwrap().how.id,
                Some(route),
                "{name}: {:?}",
                file.take_obstacles()
            );
            assert_eq!(value(&file, position, &search), value(&file, position, &plain), "{name}");
            assert_eq!(
                winning(&file, position, &search).unwrap(),
                winning(&file, position, &plain).unwrap(),
                "{name}"
            );
        }
    }
}

#[test]
fn boards_of_many_shapes_are_cram() {
    let (file, mut rng) = (board("dominoes.py"), Rng::with_seed(1));
    for _ in 0..40 {
        let (rows, columns) = (rng.usize(2..6), rng.usize(4..8));
        let holes = rng.u8(3..20);
        let is_empty = Vec::from_iter((0..rows * columns).map(|cell| cell < 26 && rng.u8(..holes) > 0));
        let cells = Vec::from_iter(
            (0..rows * columns).filter(|&cell| is_empty[cell]).map(|cell| (cell / columns, cell % columns)),
        );
        let edges = cells.iter().enumerate().flat_map(|(u, &(r, c))| {
            let near =
                cells.iter().enumerate().filter(move |(_, cell)| [(r + 1, c), (r, c + 1)].contains(cell));
            near.map(move |(v, _)| (u, v))
        });
        let built_in = format!("arc_kayles(graph({},{:?}))", cells.len(), Vec::from_iter(edges));
        let own = format!("dominoes(frozenset({cells:?}))");
        assert_eq!(value(&file, &own, &Query::new()), value(&file, &built_in, &Query::new()), "{own}");
    }
}

#[test]
fn a_rule_that_does_not_fit_says_why() {
    let full = "frozenset(range(12))";
    for (rule, start, reason) in [
        ("if s > 2: yield g(s - 3)", "5000", "used as a number"),
        ("for x in s: yield g(s - {x}) + g(frozenset())", full, "a sum of games"),
        (
            "if s: yield g(s - {min(s)})\n    if 5 not in s and 4 in s: yield g(s | {5})\n    if 5 in s and 4 in s and 0 not in s and 11 not in s: yield g(s - {5})",
            full,
            "play must end",
        ),
        (
            "if 0 in s and 11 not in s: raise ValueError()\n    for x in s:\n        if x == min(s) or x < 11: yield g(s - {x})\n    if 11 in s and 0 not in s: yield g(s - {11})",
            full,
            "raises ValueError",
        ),
        ("for x in s[:1]: yield g(s[1:])", "(1,) * 12", "changes its type or its length"),
        ("for x in s: yield g(s - {x})", "frozenset(range(3))", "fewer than 8 cells"),
    ] {
        let file =
            RuleFile::parse("test.py", &format!("def g(s):\n    {rule}\ndef start(): return g({start})"))
                .unwrap();
        let answer = ask(&file, "start()", &Query::new().method(Method::Search));
        assert!(answer.is_err() && reason == "play must end" || answer.unwrap().how.id.is_none());
        let obstacles = file.take_obstacles();
        assert!(obstacles.len() == 1 && obstacles[0].contains(reason), "{rule}: {obstacles:?}");
    }
}

#[test]
fn misere_sums_by_canonical_forms_agree_with_the_plain_method() {
    let text = ["notakto.py", "dominoes.py"].map(|name| example(&format!("boards/{name}"))).join("\n")
        + &example("paper_strip.py");
    let (file, mut rng) = (RuleFile::parse("test.py", &text).unwrap(), Rng::with_seed(1));
    let parts = [
        "notakto(2)",
        "notakto(3,17)",
        "board(2,4)",
        "board(1,8)",
        "paper_strip(9)",
        "paper_strip(1)",
        "nim(2)",
        "kayles(4)",
    ];
    let misere = Query::new().convention(Convention::Misere);
    for _ in 0..30 {
        let sum = format!("{}*{} + {}", rng.u8(1..3), pick(&mut rng, &parts[..6]), pick(&mut rng, &parts));
        let [(by_forms, moves), (plain, plain_moves)] = [Method::Auto, Method::Plain].map(|method| {
            let answer = ask(&file, &sum, &misere.clone().method(method).moves(Moves::All)).unwrap();
            let moves = std::collections::BTreeSet::from_iter(told(&answer).1.into_iter().map(String::from));
            (answer, moves)
        });
        assert_eq!(
            (by_forms.how.method, by_forms.value, moves),
            (Some("forms"), plain.value, plain_moves),
            "{sum}"
        );
    }
    // Plambeck and Whitehead: the empty board is c in a quotient where c^2 is a P-position, and c^4 = a c^3 = c^2.
    for copies in 1..9 {
        let outcome = value(&file, &format!("{copies}*notakto(3)"), &misere.clone().outcome_only(true));
        assert_eq!(outcome, if copies % 2 == 0 { "P" } else { "N" });
    }
}
