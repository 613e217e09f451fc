//! Rulesets from outside the registry, through the public interface.

use std::ops::ControlFlow::Continue;

use fastrand::Rng;
use grundy::{
    Budget, Call, Convention, ErrorKind, Flow, Method, Moves, Position, Pruning, Query, Ruleset, Solver,
};

/// Position `p` has the options `self.0[p]`.
#[derive(Clone)]
struct Listed(Vec<Vec<Vec<usize>>>);

impl Ruleset for Listed {
    type Pos = usize;

    fn moves(&self, &p: &usize, to: &mut impl FnMut(&[usize]) -> Flow) -> Flow {
        self.0[p].iter().try_for_each(|option| to(option))
    }

    fn show(&self, &p: &usize) -> Call {
        Call::new("node", [p])
    }
}

fn routes() -> [Query; 4] {
    [
        Query::new().pruning(Pruning::Couples),
        Query::new().pruning(Pruning::Candidates),
        Query::new().pruning(Pruning::ProofNumbers),
        Query::new().method(Method::Plain),
    ]
}

fn mex(values: &[u64]) -> u64 {
    (0..).find(|value| !values.contains(value)).unwrap()
}

fn random_game(size: usize, breadth: usize, rng: &mut Rng) -> Listed {
    let mut options = |p: usize| {
        (0..rng.usize(0..=breadth.min(3 * p)))
            .map(|_| (0..rng.usize(0..3)).map(|_| rng.usize(0..p)).collect())
            .collect()
    };
    Listed((0..size).map(&mut options).collect())
}

#[test]
fn random_games_have_the_values_of_the_definition() {
    let mut rng = Rng::with_seed(1);
    for round in 0..120 {
        // The broad games have values too large to be pruned.
        let game = random_game(150, [4, 12, 400][round % 3], &mut rng);
        let mut values: Vec<u64> = Vec::new();
        let of = |values: &[u64], p: usize| -> Vec<u64> {
            game.0[p].iter().map(|option| option.iter().fold(0, |sum, &part| sum ^ values[part])).collect()
        };
        (0..150).for_each(|p| values.push(mex(&of(&values, p))));
        let (start, heap) = (rng.usize(100..150), rng.u64(0..40) >> rng.u32(0..5));
        let position = Position::new(game.clone(), start) + format!("nim({heap})").parse().unwrap();
        let wins = of(&values, start).iter().filter(|&&value| value == heap).count()
            + usize::from(values[start] < heap);
        for query in routes() {
            let answer = grundy::solve(&position, &query.clone().moves(Moves::All)).unwrap();
            assert_eq!(
                (answer.value.unwrap().to_u64(), answer.moves.unwrap().len()),
                (Some(values[start] ^ heap), wins),
                "round {round}"
            );
            let outcome = grundy::solve(&position, &query.outcome_only(true)).unwrap();
            assert_eq!(
                (outcome.outcome, outcome.moves.unwrap().len()),
                (answer.outcome, wins.min(1)),
                "round {round}"
            );
        }
    }
}

#[test]
fn random_games_have_the_misere_values_of_the_definition() {
    fn misere(
        game: &Listed,
        mut sum: Vec<usize>,
        known: &mut std::collections::HashMap<Vec<usize>, u64>,
    ) -> u64 {
        sum.sort_unstable();
        if let Some(&value) = known.get(&sum) {
            return value;
        }
        let options = (0..sum.len()).flat_map(|i| game.0[sum[i]].iter().map(move |option| (i, option)));
        let values: Vec<u64> = options
            .map(|(i, option)| misere(game, [&sum[..i], option, &sum[i + 1..]].concat(), known))
            .collect();
        *known.entry(sum).or_insert(if values.is_empty() { 1 } else { mex(&values) })
    }
    let mut rng = Rng::with_seed(2);
    for round in 0..150 {
        let game = random_game(9, 4, &mut rng);
        let (a, b) = (rng.usize(0..9), rng.usize(0..9));
        let expected = misere(&game, vec![a, b], &mut Default::default());
        let position = Position::new(game.clone(), a) + Position::new(game, b);
        for query in routes() {
            assert_eq!(
                grundy::solve(&position, &query.convention(Convention::Misere)).unwrap().value.unwrap(),
                expected,
                "round {round}"
            );
        }
    }
}

#[test]
fn two_games_that_print_alike_do_not_cancel() {
    let position = Position::new(Listed(vec![vec![]]), 0) + Position::new(Listed(vec![vec![vec![]]]), 0);
    assert_eq!(grundy::solve(&position, &Query::new()).unwrap().value.unwrap(), 1);
}

#[test]
fn a_cycle_is_reported_with_its_path() {
    let game = Listed(vec![vec![vec![1]], vec![vec![2]], vec![vec![3]], vec![vec![1]]]);
    for query in routes() {
        for convention in [Convention::Normal, Convention::Misere] {
            let error = grundy::solve(&Position::new(game.clone(), 0), &query.clone().convention(convention))
                .unwrap_err();
            assert_eq!(error.kind(), ErrorKind::Input);
            assert_eq!(error.message(), "play can go on for ever: node(1) -> node(2) -> node(3) -> node(1)");
        }
    }
}

/// A rule with no end of options.
struct Endless;

impl Ruleset for Endless {
    type Pos = (u64, String);

    fn moves(&self, p: &Self::Pos, to: &mut impl FnMut(&[Self::Pos]) -> Flow) -> Flow {
        for n in p.0 + 1.. {
            to(&[(n, p.1.clone())])?;
        }
        Continue(())
    }

    fn show(&self, p: &Self::Pos) -> Call {
        Call::new("endless", [p.0]).and(p.1.clone())
    }
}

#[test]
fn endless_options_end_with_the_budget() {
    let position = Position::new(Endless, (0, "a\"b".into()));
    assert_eq!(position.to_string(), r#"endless(0,"a\"b")"#);
    for query in routes() {
        let error = Solver::new(Budget::new().memory(1 << 20)).solve(&position, &query).unwrap_err();
        assert_eq!(error.kind(), ErrorKind::Budget);
    }
}
