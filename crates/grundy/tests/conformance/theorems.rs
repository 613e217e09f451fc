//! Asks each game's theorems directly, for every value that an option could have.

use std::collections::BTreeSet;
use std::ops::ControlFlow::Continue;

use fastrand::Rng;
use grundy_core::{
    Convention, Fact, Game, Goal, Limits, Move, ProofStatus, SolveContext, Source, TameKind, Theorem, Value,
};

use grundy_engine::{Engine, Tuning};

use crate::truth::{self, CONVENTIONS, Truth};

/// Theorems that these games cite only on larger positions than their samples. The games' own tests cover them.
const BEYOND_THE_ORACLE: &[(&str, &str)] = &[
    ("abelian_group", "abelian/infinite"),
    ("arc_kayles", "wak/depth-2"),
    ("arc_kayles", "wak/periodic"),
    ("dawsons_kayles", "octal/period"),
    ("kayles", "octal/period"),
    ("octal", "octal/austin"),
    ("ring_game", "ring/polynomials"),
    ("rooks", "wak/depth-2"),
    ("rooks", "wak/periodic"),
];

pub fn check_all(seed: u64, count: usize) {
    for spec in crate::games() {
        let (mut truth, mut rng, mut cited) = (Truth::default(), Rng::with_seed(seed), BTreeSet::new());
        // One engine for all samples, so that kept tables are used again.
        let engine = Engine::new(Limits::with_memory(1 << 30), Tuning::default());
        for _ in 0..count {
            let text = crate::sample(spec, &mut rng);
            let game = &*truth::parse(&text)[0].game;
            engine.with_context(|context| check(game, 0, &CONVENTIONS, context, &mut truth, &mut cited));
            let Some(summands) = game.summands() else { continue };
            let values: Vec<u64> = summands
                .iter()
                .map(|part| truth.value(&part.call().to_string(), Convention::Normal))
                .collect();
            let total = values.iter().fold(0, |sum, value| sum ^ value);
            assert_eq!(total, truth.value(&text, Convention::Normal), "the summands of {text}");
            for (part, value) in summands.iter().zip(values) {
                engine.with_context(|context| {
                    check(&**part, total ^ value, &[Convention::Normal], context, &mut truth, &mut cited)
                });
            }
        }
        assert!(spec.theorems.iter().all(|theorem| !matches!(theorem.status, ProofStatus::Observed(_))));
        cited.extend(BEYOND_THE_ORACLE.iter().filter(|(game, _)| *game == spec.name).map(|&(_, id)| id));
        let finite = |theorem: &&&Theorem| theorem.status != ProofStatus::Cited;
        assert_eq!(
            cited,
            spec.theorems.iter().filter(finite).map(|theorem| theorem.id).collect(),
            "the theorems of {}",
            spec.name
        );
    }
}

fn cite(source: Source, cited: &mut BTreeSet<&'static str>) {
    if let Source::Theorem(theorem) = source {
        cited.insert(theorem.id);
    }
}

/// Follows the options of greatest value down. Each step must lower the value by exactly 1.
fn check_decreasing(text: &str, truth: &mut Truth) {
    let options = truth::options(&truth::parse(text)).into_iter().map(|option| truth::text(&option));
    let best = options.map(|option| (truth.value(&option, Convention::Normal), option)).max();
    assert_eq!(
        truth.value(text, Convention::Normal),
        best.as_ref().map_or(0, |best| best.0 + 1),
        "{text} is not SG-decreasing"
    );
    best.iter().for_each(|(_, option)| check_decreasing(option, truth));
}

/// The moves of `game` leave it with other parts whose nimber is `rest`.
fn check(
    game: &dyn Game,
    rest: u64,
    conventions: &[Convention],
    context: &SolveContext,
    truth: &mut Truth,
    cited: &mut BTreeSet<&'static str>,
) {
    let text = game.call().to_string();
    let both = CONVENTIONS.map(|convention| truth.value(&text, convention));
    assert!(game.tame_kind().is_none() || game.deduce_tame_kind(context).unwrap() == game.tame_kind());
    match game.deduce_tame_kind(context).unwrap() {
        Some(TameKind::Fickle) => assert!(both == [0, 1] || both == [1, 0], "{text} is not fickle"),
        Some(TameKind::Firm) => assert_eq!(both[0], both[1], "{text} is not firm"),
        None => {}
    }
    cited.extend(game.rules(context.budget).unwrap().theorem().map(|theorem| theorem.id));
    if game.is_decreasing() {
        check_decreasing(&text, truth);
    }

    for &convention in conventions {
        let (own, mut ways) = (both[convention as usize], game.algorithms(convention));
        ways.retain(|way| way.cost(context).is_ok());
        for (value, source) in ways.iter_mut().filter_map(|way| way.value(context).unwrap()) {
            assert_eq!(value, own, "{text} in {convention} play by {source:?}");
            cite(source, cited);
        }
        for value in 0..own + 6 {
            if let Some(theorem) = game.rules_out(&Value::new(value), convention) {
                cited.insert(theorem.id);
                assert_ne!(value, own, "{text} by {}", theorem.id);
            }
        }
        for finding in game.theorem(convention).into_iter().chain(game.deduce(convention, context).unwrap()) {
            cited.insert(finding.by.id);
            match finding.fact {
                Fact::Is(value) => {
                    assert_eq!(value, both[convention as usize], "{text} by {}", finding.by.id)
                }
                Fact::IsNot(value) => {
                    assert_ne!(value, both[convention as usize], "{text} by {}", finding.by.id)
                }
            }
        }
        let legal = truth::moves(game).into_iter().map(|found| (found.text, found.to.to_string()));
        let legal: Vec<_> = legal.map(|found| (truth.value(&found.1, convention) ^ rest, found)).collect();
        let top = legal.iter().map(|(value, _)| value + 2).max().unwrap_or(2);
        let goals = (0..=top).flat_map(|value| [(value, true), (value, false)]);
        let count = ways.len();
        for ((value, all), way) in goals.flat_map(|goal| (0..=count).map(move |way| (goal, way))) {
            let (mut given, goal) = (Vec::new(), Goal { value: &Value::new(value), convention, all });
            let mut keep = |found: Move| {
                given.push((found.text, found.to.to_string()));
                Continue(())
            };
            let source = match ways.get_mut(way) {
                Some(way) => way.moves_to(goal, context, &mut keep).unwrap(),
                None => game
                    .moves_to(goal, &mut keep)
                    .or_else(|| game.deduce_moves(goal, context, &mut keep).unwrap())
                    .map(Source::Theorem),
            };
            let context = format!("moves from {text} to {value} in {convention} play by {source:?}");
            let Some(source) = source else {
                assert_eq!(given, [], "{context}");
                continue;
            };
            cite(source, cited);
            let mut expected: Vec<_> =
                legal.iter().filter(|option| option.0 == value).map(|option| option.1.clone()).collect();
            given.sort();
            expected.sort();
            if all {
                assert_eq!(given, expected, "{context}");
            } else {
                assert!(
                    given.is_empty() == expected.is_empty()
                        && given.iter().all(|found| expected.contains(found)),
                    "{context}"
                );
            }
        }
    }
}
