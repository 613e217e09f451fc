//! What the tests of several games share.
#![allow(dead_code, reason = "each test program uses some of it")]

use std::time::Duration;

use grundy::{Answer, Budget, Convention, ErrorKind, Method, Moves, Outcome, Position, Query, Solver};

pub const CONVENTIONS: [Convention; 2] = [Convention::Normal, Convention::Misere];

/// A budget that turns a runaway search into a failure. Under an emulator, `GRUNDY_SLOWDOWN` says how many times slower all work is.
pub fn solver() -> Solver {
    let slowdown: u64 =
        std::env::var("GRUNDY_SLOWDOWN").map_or(1, |times| times.parse().expect("a whole number"));
    Solver::new(Budget::new().memory(1 << 30).timeout(Duration::from_secs(60 * slowdown)))
}

pub fn ask(text: &str, query: &Query) -> Answer {
    let position = text.parse().unwrap_or_else(|error| panic!("{text:.200}: {error}"));
    solver().solve(&position, query).unwrap_or_else(|error| panic!("{text:.200} with {query:?}: {error}"))
}

pub fn value(text: &str, query: &Query) -> u64 {
    ask(text, &query.clone().moves(Moves::None)).value.unwrap().to_u64().unwrap()
}

pub fn normal(text: &str) -> u64 {
    value(text, &Query::new())
}

/// Holds `auto` to another method: the value and every winning move. Gives the theorem that `auto` cited.
pub fn agrees(text: &str, convention: Convention, method: Method) -> Option<&'static str> {
    let query = Query::new().convention(convention).moves(Moves::All);
    let [auto, other] = [Method::Auto, method].map(|method| ask(text, &query.clone().method(method)));
    let facts = |answer: &Answer| {
        let mut moves: Vec<_> =
            answer.moves.iter().flatten().map(|found| (found.text.clone(), found.to.clone())).collect();
        moves.sort();
        (answer.value.clone(), moves)
    };
    assert_eq!(facts(&auto), facts(&other), "{text} in {convention} play");
    auto.how.id
}

/// The position has a winning move, and that leads to a P-position.
pub fn wins(text: &str, convention: Convention) {
    let query = Query::new().convention(convention).outcome_only(true);
    let moves = ask(text, &query).moves.unwrap();
    assert_eq!(moves.len(), 1, "{text:.200}");
    assert_eq!(ask(&moves[0].to, &query).outcome, Outcome::P, "{text:.200}");
}

/// The message with which a text is refused as bad input.
pub fn refusal(text: &str) -> String {
    let error = text.parse::<Position>().expect_err(text);
    assert_eq!(error.kind(), ErrorKind::Input, "{text}: {error}");
    error.to_string()
}
