//! Asks each game's theorems directly, for every value that an option could have.

use std::collections::BTreeSet;
use std::ops::ControlFlow::Continue;

use fastrand::Rng;
use grundy_core::{Convention, Fact, Game, Goal, Temper, Value};
use grundy_games::GAMES;

use crate::truth::{self, CONVENTIONS, Truth};

pub fn check_all(seed: u64, count: usize) {
    for spec in GAMES {
        let (mut truth, mut rng, mut cited) = (Truth::default(), Rng::with_seed(seed), BTreeSet::new());
        for _ in 0..count {
            let text = crate::sample(spec, &mut rng);
            let game = &*truth::parse(&text)[0].game;
            check(game, 0, &CONVENTIONS, &mut truth, &mut cited);
            let Some(summands) = game.summands() else { continue };
            let values: Vec<u64> = summands
                .iter()
                .map(|part| truth.value(&part.call().to_string(), Convention::Normal))
                .collect();
            let total = values.iter().fold(0, |sum, value| sum ^ value);
            assert_eq!(total, truth.value(&text, Convention::Normal), "the summands of {text}");
            for (part, value) in summands.iter().zip(values) {
                check(&**part, total ^ value, &[Convention::Normal], &mut truth, &mut cited);
            }
        }
        assert_eq!(
            cited,
            spec.theorems.iter().map(|theorem| theorem.id).collect(),
            "the theorems of {}",
            spec.name
        );
    }
}

/// The moves of `game` leave it with other parts whose nimber is `rest`.
fn check(
    game: &dyn Game,
    rest: u64,
    conventions: &[Convention],
    truth: &mut Truth,
    cited: &mut BTreeSet<&'static str>,
) {
    let text = game.call().to_string();
    let both = CONVENTIONS.map(|convention| truth.value(&text, convention));
    match game.temper() {
        Some(Temper::Fickle) => assert!(both == [0, 1] || both == [1, 0], "{text} is not fickle"),
        Some(Temper::Firm) => assert_eq!(both[0], both[1], "{text} is not firm"),
        None => {}
    }
    for &convention in conventions {
        if let Some(finding) = game.theorem(convention) {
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
        for (value, all) in (0..=top).flat_map(|value| [(value, true), (value, false)]) {
            let mut given = Vec::new();
            let theorem = game.moves_to(Goal { value: &Value::new(value), convention, all }, &mut |found| {
                given.push((found.text, found.to.to_string()));
                Continue(())
            });
            let context = format!("moves from {text} to {value} in {convention} play");
            let Some(theorem) = theorem else {
                assert_eq!(given, [], "{context}");
                continue;
            };
            cited.insert(theorem.id);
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
