//! Games whose positions repeat, against minimax on the product of the tokens.

use std::collections::{BTreeSet, HashMap};

use fastrand::Rng;
use grundy::{Call, Convention, ErrorKind, Flow, Method, Moves, Outcome, Position, Query, Ruleset};

use crate::common::{ask, refusal, solver};

/// A Nim heap, or a token on a digraph that is given by its successors.
struct Part {
    successors: Vec<Vec<usize>>,
    heap: bool,
}

struct Sum(Vec<Part>);

type State = Vec<usize>;

impl Sum {
    fn random(tokens: usize, heaps: usize, rng: &mut Rng) -> Self {
        let part = |index: usize| {
            let (order, heap) = (rng.usize(2..=if tokens > 2 { 4 } else { 7 }), index >= tokens);
            // Most arcs lead down, so that large finite values are common.
            let mut arc =
                |u: usize, v: usize| if heap { v < u } else { rng.u8(..10) < if v < u { 6 } else { 1 } };
            Part {
                successors: (0..order).map(|u| (0..order).filter(|&v| arc(u, v)).collect()).collect(),
                heap,
            }
        };
        Self((0..tokens + heaps).map(part).collect())
    }

    fn states(&self) -> Vec<State> {
        self.0.iter().fold(vec![Vec::new()], |states, part| {
            let longer = |state: &State, vertex: usize| [&state[..], &[vertex]].concat();
            states
                .iter()
                .flat_map(|state| (0..part.successors.len()).map(move |v| longer(state, v)))
                .collect()
        })
    }

    fn options(&self, state: &State) -> Vec<State> {
        let moved = |index: usize, to: usize| [&state[..index], &[to], &state[index + 1..]].concat();
        let parts = self.0.iter().enumerate();
        parts
            .flat_map(|(index, part)| part.successors[state[index]].iter().map(move |&to| moved(index, to)))
            .collect()
    }

    fn text(&self, state: &State) -> String {
        let term = |(part, vertex): (&Part, &usize)| {
            let arcs =
                (0usize..).zip(&part.successors).flat_map(|(u, heads)| heads.iter().map(move |&v| (u, v)));
            let digraph = Call::new("digraph", [part.successors.len()]).and(arcs.collect::<Vec<_>>());
            if part.heap { format!("nim({vertex})") } else { format!("token({digraph},{vertex})") }
        };
        self.0.iter().zip(state).map(term).collect::<Vec<_>>().join(" + ")
    }

    /// The remoteness of each state that is not drawn: the first depth at which minimax decides it.
    fn minimax(&self) -> HashMap<State, u64> {
        let (states, mut known) = (self.states(), HashMap::<State, u64>::new());
        for depth in 0.. {
            let decided = |state: &&State| {
                let mut parities =
                    self.options(state).into_iter().map(|option| known.get(&option).map(|r| r % 2));
                if depth % 2 == 0 { parities.all(|p| p == Some(1)) } else { parities.any(|p| p == Some(0)) }
            };
            let fresh: Vec<_> = states.iter().filter(|s| !known.contains_key(*s)).filter(decided).collect();
            if fresh.is_empty() {
                break;
            }
            known.extend(fresh.into_iter().map(|state| (state.clone(), depth)));
        }
        known
    }
}

fn outcome(remoteness: Option<&u64>) -> Outcome {
    remoteness.map_or(Outcome::D, |moves| if moves % 2 == 0 { Outcome::P } else { Outcome::N })
}

/// Checks every state, and then plays all games out: against any defence, the moves given must end the game.
fn check(sum: &Sum) {
    let (truth, mut replies) = (sum.minimax(), HashMap::new());
    for state in sum.states() {
        let (text, expected) = (sum.text(&state), outcome(truth.get(&state)));
        let wins: Vec<State> = sum
            .options(&state)
            .into_iter()
            .filter(|option| outcome(truth.get(option)) == Outcome::P)
            .collect();
        let [all, plain] = [Method::Auto, Method::Plain]
            .map(|method| ask(&text, &Query::new().method(method).moves(Moves::All)));
        assert_eq!((all.outcome, &all.value), (expected, &plain.value), "{text}");
        let listed: BTreeSet<String> = all.moves.unwrap().into_iter().map(|found| found.to).collect();
        assert_eq!(listed, wins.iter().map(|option| sum.text(option)).collect(), "{text}");
        let one = ask(&text, &Query::new().outcome_only(state[0] % 2 == 0));
        assert_eq!((one.outcome, one.note.is_some()), (expected, expected == Outcome::D), "{text}");
        if state.len() == 1 {
            assert_eq!(one.remoteness, truth.get(&state).copied(), "{text}");
        }
        if let Some(found) = one.moves.unwrap().first() {
            replies.insert(state, wins.into_iter().find(|option| sum.text(option) == found.to).expect(&text));
        }
    }
    let mut open: BTreeSet<State> =
        truth.into_iter().filter(|(_, moves)| moves % 2 == 0).map(|entry| entry.0).collect();
    while !open.is_empty() {
        let before = open.clone();
        open.retain(|state| sum.options(state).iter().any(|option| before.contains(&replies[option])));
        assert_ne!(open, before, "play can go round from {}", sum.text(before.first().unwrap()));
    }
}

fn check_sums(seed: u64, rounds: usize) {
    let mut rng = Rng::with_seed(seed);
    for (tokens, heaps, weight) in [(1, 0, 20), (1, 1, 3), (2, 0, 3), (2, 1, 1), (3, 0, 1)] {
        (0..weight * rounds).for_each(|_| check(&Sum::random(tokens, heaps, &mut rng)));
    }
}

#[test]
fn values_agree_with_minimax_and_winning_moves_make_progress() {
    check_sums(1, 8);
}

#[test]
#[ignore = "slow tier"]
fn many_more_sums() {
    check_sums(2, 100);
}

#[test]
fn reference_outcomes() {
    for row in include_str!("../data/loopy.tsv").lines().skip(1) {
        let (text, expected) = row.split_once('\t').unwrap();
        for query in [Query::new(), Query::new().outcome_only(true), Query::new().method(Method::Plain)] {
            assert_eq!(ask(text, &query).outcome.to_string(), expected, "{text}");
        }
    }
}

const SMITH: &str = "digraph(5,[(1,0),(2,0),(2,1),(3,1),(3,3),(4,0),(4,4)])";

#[test]
fn infinite_values_add_by_their_own_rule() {
    for (text, value) in [
        ("token(D,3)", "inf({1})"),
        ("token(D,3) + nim(10**20)", "inf({100000000000000000001})"),
        ("token(D,4) + 2*token(D,2) + 0*token(D,3)", "inf({0})"),
        ("2*token(D,4)", "inf({})"),
        ("token(D,4) + token(D,4) + cram(9,9)", "inf({})"),
        ("3*token(D,2) + token(D,1)", "3"),
    ] {
        assert_eq!(ask(&text.replace('D', SMITH), &Query::new()).value.unwrap().to_string(), value, "{text}");
    }
}

#[test]
fn a_long_way_round_takes_no_stack() {
    let answer = ask("token(directed_path(300001),1)", &Query::new());
    assert_eq!((answer.outcome, answer.remoteness), (Outcome::N, Some(299_999)));
    assert_eq!(ask("token(directed_cycle(300000),7)", &Query::new()).outcome, Outcome::D);
}

#[test]
fn cycles_are_refused_where_they_have_no_meaning() {
    let misere = Query::new().convention(Convention::Misere);
    let error = solver().solve(&format!("token({SMITH},4)").parse().unwrap(), &misere).unwrap_err();
    assert!(error.kind() == ErrorKind::Input && error.to_string().contains("can repeat"));
    assert_eq!(ask(&format!("token({SMITH},1)"), &misere).outcome, Outcome::P);
    assert!(refusal(&format!("selective(token({SMITH},3),nim(1))")).contains("can repeat"));
    assert!(refusal("token(path(3),0)").contains("a digraph is needed"));
}

/// A heap may be split in two unequal heaps, and a heap of 3 may also be left as it is.
struct Stalling;

impl Ruleset for Stalling {
    type Pos = u8;

    fn moves(&self, &heap: &u8, to: &mut impl FnMut(&[u8]) -> Flow) -> Flow {
        (1..heap.div_ceil(2)).try_for_each(|left| to(&[left, heap - left]))?;
        if heap == 3 { to(&[3]) } else { Flow::Continue(()) }
    }

    fn show(&self, &heap: &u8) -> Call {
        Call::new("stalling", [heap])
    }
}

#[test]
fn any_ruleset_may_repeat_and_split() {
    let value =
        |heap| solver().solve(&Position::with_cycles(Stalling, heap), &Query::new()).unwrap().value.unwrap();
    // From 4 the one option is 3 + 1, which has a move to 0. The options of 5 are 4 + 1 and 3 + 2.
    assert_eq!([2, 3, 4, 5].map(|heap| value(heap).to_string()), ["0", "inf({0})", "0", "inf({0})"]);
}
