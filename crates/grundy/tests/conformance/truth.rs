//! The oracle's word on positions written in the notation.

use std::collections::HashMap;
use std::ops::ControlFlow::Continue;

use grundy_core::{Args, Budget, Convention, Game, Limits, Move};
use grundy_engine::{Engine, Method, Moves, Query, Summand, Tuning};
use grundy_games::game_named;

pub const CONVENTIONS: [Convention; 2] = [Convention::Normal, Convention::Misere];

pub fn budget() -> Budget {
    Budget::new(Limits::with_memory(1 << 30))
}

pub fn parse(text: &str) -> Vec<Summand> {
    let sum = grundy_lang::position(text, &budget())
        .unwrap_or_else(|error| panic!("{text} does not parse: {error}"));
    let summand = |term: grundy_core::Term| {
        let spec = game_named(&term.call.name).unwrap();
        let game = Args::bind(&term.call, spec.params, spec.forms).and_then(|args| (spec.build)(&args));
        Summand {
            copies: term.copies,
            game: game.unwrap_or_else(|error| panic!("{text} is refused: {error}")),
        }
    };
    sum.0.into_iter().map(summand).collect()
}

/// Every move of one game, by its bare rules.
pub fn moves(game: &dyn Game) -> Vec<Move> {
    let (rules, mut moves) = (game.rules(&budget()).unwrap(), Vec::new());
    rules.describe(&(0..rules.breadth(usize::MAX)).collect::<Vec<_>>(), &mut |found| {
        moves.push(found);
        Continue(())
    });
    moves
}

/// A sum as its sorted calls, so that two spellings compare equal.
pub fn terms(summands: &[Summand]) -> Vec<String> {
    let copies =
        |summand: &Summand| vec![summand.game.call().to_string(); summand.copies.clone().try_into().unwrap()];
    let mut terms: Vec<String> = summands.iter().flat_map(copies).collect();
    terms.sort();
    terms
}

/// Every option of a sum, as from `terms`.
pub fn options(summands: &[Summand]) -> Vec<Vec<String>> {
    let (all, mut options) = (terms(summands), Vec::new());
    for (index, term) in all.iter().enumerate() {
        for found in moves(&*parse(term)[0].game) {
            let mut option =
                [&all[..index], &all[index + 1..], &terms(&parse(&found.to.to_string()))].concat();
            option.sort();
            options.push(option);
        }
    }
    options.sort();
    options.dedup();
    options
}

pub fn text(terms: &[String]) -> String {
    if terms.is_empty() { "0".into() } else { terms.join(" + ") }
}

/// The number of sums that can be reached.
pub fn positions(text: &str) -> u64 {
    let engine = Engine::new(Limits::with_memory(1 << 30), Tuning::default());
    engine
        .solve(
            &parse(text),
            &Query::new().method(Method::Plain).moves(Moves::None).convention(Convention::Misere),
        )
        .unwrap();
    engine.budget().meter().nodes()
}

/// The same, or the entries that a search fills if they are more: the bare rules may merge positions that it keeps apart.
pub fn entries(text: &str) -> usize {
    let engine = Engine::new(Limits::with_memory(1 << 30), Tuning::default());
    engine.solve(&parse(text), &Query::new().method(Method::Search).convention(Convention::Misere)).unwrap();
    positions(text).max(engine.budget().meter().stored()) as usize
}

#[derive(Default)]
pub struct Truth(HashMap<(String, Convention), u64>);

impl Truth {
    pub fn value(&mut self, text: &str, convention: Convention) -> u64 {
        *self.0.entry((text.to_owned(), convention)).or_insert_with(|| {
            let query = Query::new().method(Method::Plain).moves(Moves::None).convention(convention);
            let answer =
                Engine::new(Limits::with_memory(1 << 30), Tuning::default()).solve(&parse(text), &query);
            answer.unwrap().value.unwrap().to_u64().unwrap()
        })
    }
}
