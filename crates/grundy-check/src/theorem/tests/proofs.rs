//! True proofs pass, and each condition stops a proof that meets all the others.

use std::time::Duration;

use grundy_core::{Budget, ErrorKind, Limits};
use grundy_logic::{
    Bitwise, Encoding, Expected, Fault, Formula, Logic, Measure, Node, Numeration, Part, Term,
};

use super::examples::*;
use super::games::{BINARY, Case, altered, is, modulo, part};
use crate::Failure;
use crate::theorem::check;

const FAR: u64 = 3_000_000_000_000;
const ENCODINGS: [Encoding; 4] = [Encoding::Sets, Encoding::Capped, Encoding::Graph, Encoding::Powers];

fn with(mut case: Case, change: impl FnOnce(&mut Case)) -> Case {
    change(&mut case);
    case
}

/// The subtraction game, with n % 3 as its formula, or 8 times 2 to that power. It is altered at one place, if one is given.
fn with_formula(encoding: Encoding, is_power: bool, place: Option<u64>) -> Case {
    with(subtraction(BINARY, encoding), |case| {
        let (name, logic) = (case.names()[0], case.logic());
        let mut term = modulo(logic, name, 3);
        if is_power {
            let power = power_of_small(logic, term);
            term = logic.affine(8, power, 0);
        }
        let term = place.map_or(term, |place| altered(logic, term, name, place));
        case.statement.expected =
            Some(if is_power { Expected::Power(term, 3) } else { Expected::Value(term) });
    })
}

/// The start is g(n) + g(1).
fn with_sum(encoding: Encoding) -> Case {
    with(subtraction(BINARY, encoding), |case| {
        let (name, logic) = (case.names()[0], case.logic());
        let terms = [modulo(logic, name, 3), logic.number(1)];
        case.statement.expected = Some(Expected::Value(xor(logic, &terms)));
        case.statement.start.push(part(0, &terms[1..]));
    })
}

/// Move up by 1 to at most 10.
fn climb() -> Case {
    with(Case::new(1, BINARY, Encoding::Sets), |case| {
        let (name, ten) = (case.names()[0], case.logic().number(10));
        case.add_move(0, 0, |logic, heaps| {
            (logic.less(heaps[0], ten), vec![part(0, &[logic.affine(1, heaps[0], 1)])])
        });
        case.claim(0, 2, |logic, heaps| {
            let lesser = logic.in_order(heaps[0], ten)[0];
            modulo(logic, lesser, 2)
        });
        case.statement.rank = vec![case.logic().add_times(ten, -1, name)];
        case.proof.rank = vec![vec![Measure::Given(0)]];
    })
}

/// Move one from the first heap to the second, or take one from the second.
fn staircase() -> Case {
    with(Case::new(2, BINARY, Encoding::Sets), |case| {
        [[1, -1], [0, 1]].iter().for_each(|amounts| case.add_subtraction(amounts, false));
        case.claim(0, 2, |logic, heaps| modulo(logic, heaps[1], 2));
        case.proof.rank =
            [[1, 1], [1, 0]].map(|weights| vec![Measure::Linear(weights.into(), 0.into())]).into();
    })
}

/// A statement that holds if the formula holds of any two numbers.
fn identity(numeration: Numeration, make: impl FnOnce(&mut Logic, Term, Term) -> Formula) -> Case {
    with(Case::new(2, numeration, Encoding::Sets), |case| {
        case.add_automaton(0, |_, _| Formula::TRUE);
        let names = case.names();
        case.statement.expected = Some(Expected::Loses(make(case.logic(), names[0], names[1])));
    })
}

fn identities() -> Vec<Case> {
    let mut cases = vec![identity(BINARY, |logic, x, y| {
        let [both, either] = [Bitwise::And, Bitwise::Or].map(|operation| logic.bitwise(operation, x, y));
        let (twice, sums) =
            (xor(logic, &[x, x]), [(both, either), (x, y)].map(|(a, b)| logic.add_times(a, 1, b)));
        let all = [logic.equal(sums[0], sums[1]), logic.is_zero(twice)];
        logic.all(all)
    })];
    cases.push(identity(BINARY, |logic, x, _| {
        let (of_two, rest) = (logic.is_power(x, 2), modulo(logic, x, 7));
        let both = [of_two, is(logic, rest, 1)];
        let (both, of_eight) = (logic.all(both), logic.is_power(x, 8));
        let neither = logic.not(both);
        logic.either(of_eight, both, neither)
    }));
    for numeration in [Numeration::Base(12), Numeration::Zeckendorf, Numeration::Pell] {
        cases.push(identity(numeration, |logic, x, _| {
            let rest = modulo(logic, x, 7);
            let both = [is(logic, x, FAR), is(logic, rest, FAR % 7)];
            let both = logic.all(both);
            logic.exists(&[logic.as_var(x).unwrap()], both)
        }));
    }
    // With x in the place of y, a quantifier on x must not capture it: no number exceeds them all.
    cases.push(identity(BINARY, |logic, x, y| {
        let (vars, exceeds) = ([x, y].map(|term| logic.as_var(term).unwrap()), logic.less(y, x));
        let some = logic.exists(&vars[..1], exceeds);
        logic.rename(some, vars[1], vars[0])
    }));
    cases
}

/// Its formula is nearly as deep as one can be.
fn deep() -> Case {
    identity(BINARY, |logic, x, y| {
        let sides = [1, 2, 3].map(|gap| {
            let above = logic.affine(1, y, gap);
            logic.at_most(above, x)
        });
        let nested = (0..290).fold(sides[0], |inner, level| {
            let both = [logic.not(inner), sides[1 + level % 2]];
            logic.all(both)
        });
        assert!(logic.nodes().count() > 2 * 290);
        let cases = [logic.not(nested), sides[0]];
        logic.any(cases)
    })
}

pub fn true_cases() -> Vec<Case> {
    let mut cases =
        vec![nim(3), lasker(), wythoff(1), wythoff(2), verdict(), climb(), staircase(), with_other_words()];
    cases.extend([
        row_game(BINARY, &[1, 2], 12),
        misere_heap(Encoding::Graph),
        misere_heap(Encoding::Capped),
    ]);
    cases.extend(identities().into_iter().chain([deep()]));
    cases.extend([with_sum(Encoding::Sets), with_sum(Encoding::Graph)]);
    for numeration in [Numeration::Base(3), Numeration::Base(10), Numeration::Zeckendorf, Numeration::Pell] {
        cases.extend([Encoding::Sets, Encoding::Graph].map(|encoding| copies(numeration, encoding, 2)));
    }
    for encoding in ENCODINGS {
        cases.extend([2, 3].map(|count| copies(BINARY, encoding, count)));
        if encoding != Encoding::Capped {
            cases.extend([false, true].map(|is_power| with_formula(encoding, is_power, None)));
        }
    }
    cases
}

/// Each with a part of the reason.
pub fn false_cases() -> Vec<(Case, &'static str)> {
    let sets = || subtraction(BINARY, Encoding::Sets);
    let fault =
        |case: &mut Case, term| Fault { condition: is(case.logic(), term, FAR), words: "line 3".into() };
    let lone = |encoding| Case::new(1, BINARY, encoding);
    let mut cases = vec![
        // The last set of a capped proof has no condition on its options but that they have the lower values.
        (
            with(subtraction(BINARY, Encoding::Capped), |case| {
                case.proof.values[0].truncate(2);
                case.add_automaton(0, |logic, heaps| {
                    let rest = modulo(logic, heaps[0], 3);
                    let cases = [is(logic, rest, 2), is(logic, heaps[0], FAR)];
                    logic.any(cases)
                });
            }),
            "at g(3000000000000), the proof gives two values",
        ),
        (
            with(lone(Encoding::Graph), |case| {
                case.add_automaton(0, |logic, terms| logic.at_most(terms[1], terms[0]))
            }),
            "at g(1), the proof gives two",
        ),
        (
            with(lone(Encoding::Powers), |case| case.claim(0, 1, |logic, _| logic.number(0))),
            "no power of two",
        ),
        (
            with(sets(), |case| {
                let heap = case.heaps(0)[0];
                case.statement.games[0].faults = vec![fault(case, heap)];
            }),
            "at g(3000000000000), there is a fault: line 3",
        ),
        (
            with(sets(), |case| {
                let name = case.names()[0];
                case.statement.faults = vec![fault(case, name)];
            }),
            "at x0=3000000000000, there is a fault",
        ),
        (
            with(sets(), |case| {
                case.add_move(0, 0, |logic, heaps| {
                    (is(logic, heaps[0], 7), vec![part(0, &[logic.number(-1)])])
                })
            }),
            "at g(7), an option has an argument that is no natural",
        ),
        (
            with(copies(BINARY, Encoding::Sets, 2), |case| {
                case.statement.start = vec![part(1, &[])];
                case.claim(0, 3, |logic, _| logic.number(3));
            }),
            "at g(), the proof gives no value to a part of an option",
        ),
        // n % 2 is the mex of the options of a game in which a heap may also grow.
        (
            with(lone(Encoding::Sets), |case| {
                [1, -1].into_iter().for_each(|amount| case.add_subtraction(&[amount], false));
                case.claim(0, 2, |logic, heaps| modulo(logic, heaps[0], 2));
            }),
            "the rank does not fall",
        ),
        // This rank falls for ever.
        (
            with(lone(Encoding::Sets), |case| {
                case.add_subtraction(&[-1], false);
                case.claim(0, 2, |logic, heaps| modulo(logic, heaps[0], 2));
                case.proof.rank = vec![vec![Measure::Linear(vec![-1], FAR.into())]];
            }),
            "at g(3000000000000), the rank does not fall",
        ),
        (with(sets(), |case| case.proof.rank.clear()), "the rank does not fall"),
        (with(staircase(), |case| case.proof.rank.truncate(1)), "the rank does not fall"),
        (
            with(staircase(), |case| case.proof.rank.insert(0, vec![Measure::Spread])),
            "the rank does not fall",
        ),
        (
            with(copies(BINARY, Encoding::Sets, 2), |case| {
                case.proof.rank[0][1] = Measure::Linear(vec![], 5.into())
            }),
            "at g(), the rank",
        ),
        // The user's rank has no value at any position.
        (
            with(climb(), |case| {
                let (name, logic) = (case.names()[0], case.logic());
                case.statement.rank = vec![logic.define(None, |logic, _, own| {
                    let both = [logic.less(own, name), logic.less(name, own)];
                    logic.all(both)
                })];
            }),
            "the rank does not fall",
        ),
        (with(verdict(), |case| case.statement.games[0].wins = Formula::FALSE), "at g(0), the lower value 0"),
        (
            with(misere_heap(Encoding::Graph), |case| case.statement.misere = false),
            "an option has the same value",
        ),
        (with(sets(), |case| case.statement.misere = true), "at g(0), an option has the same value"),
        (with(with_sum(Encoding::Sets), |case| case.statement.start.truncate(1)), "value of the formula"),
        (with_sum(Encoding::Capped), "the start is a sum, but values in this encoding"),
        (with_sum(Encoding::Powers), "the start is a sum, but values in this encoding"),
        (
            with(row_game(BINARY, &[1, 2], 12), |case| case.proof.encoding = Encoding::Capped),
            "an option is a sum, but",
        ),
        (
            with(subtraction(Numeration::Pell, Encoding::Graph), |case| {
                case.statement.start.extend_from_within(..)
            }),
            "cannot be added",
        ),
        (
            with(misere_heap(Encoding::Graph), |case| case.statement.start[0].copies = 3),
            "do not add in misère play",
        ),
        (with(verdict(), |case| case.statement.start[0].copies = 2), "WIN or LOSS"),
        (row_game(BINARY, &[1, 2], 6), "value"),
        (
            with_formula(Encoding::Capped, false, None),
            "at x0=2, the proof says only that the value is at least 2",
        ),
        (
            with(sets(), |case| {
                let name = case.names()[0];
                case.statement.start =
                    vec![Part { copies: 2, ..part(0, &[case.logic().affine(1, name, -1)]) }];
            }),
            "at x0=0, the start has an argument that is no natural",
        ),
        (
            with(lone(Encoding::Sets), |case| case.add_automaton(0, |logic, heaps| is(logic, heaps[0], 0))),
            "at x0=1, the proof gives no value to a part of the start",
        ),
        (
            with(wythoff(1), |case| case.statement.expected = Some(Expected::Loses(Formula::TRUE))),
            "outcome of the formula",
        ),
        (
            with(nim(2), |case| case.statement.expected = Some(Expected::Loses(Formula::FALSE))),
            "at x0=0 x1=0, the start does not have the outcome",
        ),
    ];
    for encoding in ENCODINGS {
        // In a game with one move from one heap, its value is left at 0, and then that of another is raised.
        let one_move = |place: Option<u64>| {
            with(lone(encoding), |case| {
                case.add_move(0, 0, |logic, heaps| {
                    (is(logic, heaps[0], FAR), vec![part(0, &[logic.number(0)])])
                });
                case.claim(0, 2, |logic, heaps| {
                    let zero = logic.number(u8::from(encoding == Encoding::Powers));
                    place
                        .into_iter()
                        .flat_map(|place| [FAR, place])
                        .fold(zero, |term, place| altered(logic, term, heaps[0], place))
                });
            })
        };
        cases.push((one_move(None), "at g(3000000000000), an option has the same value"));
        cases.push((one_move(Some(FAR + 1)), "is that of no option"));
        if encoding != Encoding::Capped {
            let far = [false, true].map(|is_power| with_formula(encoding, is_power, Some(FAR)));
            cases.extend(far.map(|case| (case, "at x0=3000000000000, the start does not have the value")));
        }
    }
    cases
}

#[test]
fn true_proofs_pass() {
    for (place, case) in true_cases().iter().enumerate() {
        assert_eq!(case.flaw(), None, "case {place}");
    }
}

#[test]
fn each_condition_stops_a_false_proof() {
    for (place, (case, reason)) in false_cases().iter().enumerate() {
        let flaw = case.flaw();
        assert!(flaw.as_ref().is_some_and(|flaw| flaw.contains(reason)), "case {place}: {flaw:?}");
    }
}

#[test]
fn dawsons_kayles_has_period_34() {
    assert_eq!(row_game(BINARY, &[2], 34).flaw(), None);
}

#[test]
fn nim_on_twelve_heaps() {
    assert_eq!(nim(12).flaw(), None);
}

#[test]
fn only_the_range_and_the_domain_matter() {
    let mut case = with_formula(Encoding::Sets, false, Some(FAR));
    let (name, heap, far) = (case.names()[0], case.heaps(0)[0], case.logic().number(FAR));
    case.statement.range = case.logic().less(name, far);
    case.claim(0, 3, |logic, _| {
        let (is_near, rest) = (logic.less(heap, far), modulo(logic, heap, 3));
        logic.choose(is_near, rest, far)
    });
    let [at_name, at_heap] =
        [name, heap].map(|term| vec![Fault { condition: is(case.logic(), term, FAR), words: "".into() }]);
    (case.statement.faults, case.statement.games[0].faults) = (at_name, at_heap);
    assert_eq!(case.flaw(), None);
}

#[test]
fn a_proof_of_the_wrong_shape_is_refused() {
    type Change = fn(&mut Case);
    let changes: [(Change, &str); 21] = [
        (|case| case.proof.numeration = Numeration::Base(1), "less than 2"),
        (|case| case.proof.numeration = Numeration::Base(u32::MAX), "one arrow for each"),
        (|case| case.proof.values.clear(), "just the games"),
        (|case| case.proof.values[0].clear(), "number of automata"),
        (|case| case.proof.values[1].truncate(2), "number of automata"),
        (|case| case.proof.encoding = Encoding::Graph, "number of automata"),
        (|case| case.proof.values[0][1].tracks = usize::MAX, "number of tracks"),
        (|case| case.proof.values[0][1].accepts.clear(), "no state"),
        (|case| case.proof.values[0][1].next.push(0), "one arrow for each"),
        (|case| case.proof.values[0][1].next[1] = 3, "leads to no state"),
        (|case| case.proof.values[0][1].next[0] = 1, "leading zero"),
        (|case| case.proof.rank[0].truncate(1), "one measure for each"),
        (|case| case.proof.rank.resize(65, vec![]), "more than 64 rows"),
        (|case| case.proof.rank[0][0] = Measure::Given(0), "does not suit"),
        (|case| case.proof.rank[0][0] = Measure::Linear(vec![1, 1], 0.into()), "does not suit"),
        (|case| case.proof.rank[0][1] = Measure::Spread, "does not suit"),
        (|case| case.statement.games[1].has_verdicts = true, "only outcomes"),
        (|case| case.statement.games[1].wins = Formula::TRUE, "only outcomes"),
        (|case| case.statement.start[0].game = 2, "malformed"),
        (
            |case| case.statement.games[1].moves[0].guard = case.statement.games[0].moves[0].guard,
            "belongs nowhere",
        ),
        (|case| case.statement.range = case.logic().formula(Node::TooLarge), "too large"),
    ];
    let mut cases =
        Vec::from(changes.map(|(change, reason)| (with(copies(BINARY, Encoding::Sets, 2), change), reason)));
    cases.push((with(verdict(), |case| case.statement.misere = true), "only outcomes"));
    cases.push((subtraction(Numeration::Base(4), Encoding::Powers), "need base 2"));
    cases.push((with(verdict(), |case| case.proof.values[0].truncate(1)), "number of automata"));
    for (case, reason) in cases {
        let flaw = case.flaw();
        assert!(flaw.as_ref().is_some_and(|flaw| flaw.contains(reason)), "{reason}: {flaw:?}");
    }
}

#[test]
fn the_budget_stops_a_check() {
    // The automaton for this rank needs billions of states.
    let case =
        with(staircase(), |case| case.proof.rank[0][0] = Measure::Linear(vec![-2_000_000_011, 3], 0.into()));
    let hurried = Limits { timeout: Some(Duration::ZERO), ..Limits::with_memory(1 << 30) };
    for (limits, words) in [(Limits::with_memory(1 << 20), "memory"), (hurried, "time")] {
        let budget = Budget::new(limits);
        let Err(Failure::Error(error)) = check(&mut case.statement.clone(), &case.proof, &budget) else {
            panic!("{words}")
        };
        assert!(error.kind() == ErrorKind::Budget && error.message().contains(words), "{error}");
        assert_eq!(budget.meter().held(), 0);
    }
}
