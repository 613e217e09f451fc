//! Sharing Nim, the games of coins on a strip, and the star games: every fast path against the bare rules, huge
//! positions, the statements that answer nothing, and bad input.

use std::collections::{HashMap, HashSet};
use std::time::Duration;

use fastrand::Rng;
use grundy::{Answer, Budget, Convention, ErrorKind, Method, Moves, Outcome, Query, Solver};

use crate::common::CONVENTIONS;

struct Asker(Solver);

impl Asker {
    fn new() -> Self {
        Self(Solver::new(Budget::new().threads(1).memory(1 << 30)))
    }

    fn ask(&mut self, text: &str, query: &Query) -> Answer {
        self.0.solve(&text.parse().unwrap(), query).unwrap_or_else(|error| panic!("{text}: {error}"))
    }

    fn value(&mut self, text: &str) -> u64 {
        self.ask(text, &Query::new().moves(Moves::None)).value.unwrap().to_u64().unwrap()
    }

    fn plain(&mut self, text: &str) -> u64 {
        self.ask(text, &Query::new().moves(Moves::None).method(Method::Plain))
            .value
            .unwrap()
            .to_u64()
            .unwrap()
    }

    /// Holds the value and all winning moves to the bare rules: alone in both conventions, and beside a Nim heap,
    /// which asks for the moves to another value.
    fn check(&mut self, text: &str, heap: u64) {
        let beside = format!("{text} + nim({heap})");
        for (text, convention) in [(text, CONVENTIONS[0]), (text, CONVENTIONS[1]), (&beside, CONVENTIONS[0])]
        {
            let [fast, plain] = [Method::Auto, Method::Plain].map(|method| {
                let answer =
                    self.ask(text, &Query::new().convention(convention).moves(Moves::All).method(method));
                let mut moves: Vec<_> = answer.moves.unwrap().into_iter().map(|m| (m.text, m.to)).collect();
                moves.sort();
                (answer.value.unwrap(), moves)
            });
            assert_eq!(fast, plain, "{text} in {convention} play");
        }
    }

    /// The position is won, by a move to a P-position.
    fn wins(&mut self, text: &str, convention: Convention) {
        let query = Query::new().convention(convention);
        let moves = self.ask(text, &query).moves.unwrap_or_else(|| panic!("no move from {text}"));
        assert_eq!(self.ask(&moves[0].to, &query).outcome, Outcome::P, "{text}");
    }
}

fn list(numbers: &[u64]) -> String {
    numbers.iter().map(u64::to_string).collect::<Vec<_>>().join(",")
}

fn distinct(rng: &mut Rng, count: usize, squares: std::ops::Range<u64>) -> Vec<u64> {
    let mut squares: Vec<u64> = squares.collect();
    rng.shuffle(&mut squares);
    squares[..count].to_vec()
}

#[test]
fn coins_on_a_strip_match_the_bare_rules() {
    let (mut asker, mut rng) = (Asker::new(), Rng::with_seed(1));
    for (name, rounds) in [("welter", 40), ("silver_dollar", 40), ("max_welter", 200)] {
        for _ in 0..rounds {
            let (count, squares) = [(2, 36), (3, 18), (4, 13), (5, 12), (7, 12)][rng.usize(..5)];
            asker.check(&format!("{name}({})", list(&distinct(&mut rng, count, 0..squares))), rng.u64(1..12));
        }
    }
}

#[test]
fn sharing_nim_matches_the_bare_rules() {
    let (mut asker, mut rng) = (Asker::new(), Rng::with_seed(2));
    for _ in 0..40 {
        let piles = [rng.u64(..50), rng.u64(..50), rng.u64(..50)];
        asker.check(&format!("sharing_nim({})", list(&piles)), rng.u64(1..12));
    }
    // This value lies in the second word of a line's set.
    assert!(asker.value("sharing_nim(0,73,150)") >= 64);
    assert_eq!(asker.value("sharing_nim(0,73,150)"), asker.plain("sharing_nim(0,73,150)"));
}

#[test]
fn star_games_match_the_bare_rules() {
    let (mut asker, mut rng) = (Asker::new(), Rng::with_seed(3));
    for round in 0..40 {
        let (a, b, lowest) = (rng.u64(..25), rng.u64(1..25), u64::from(round % 4 > 0));
        let forms = [format!("star_nim([{b}],[{a}])"), format!("star_nim([],[{a},{b}])")];
        asker.check(&forms[round % 2], rng.u64(1..12));
        let (first, second) = (rng.usize(1..=5), rng.usize(1..=3));
        let (first, second) = (distinct(&mut rng, first, lowest..8), distinct(&mut rng, second, 1..7));
        asker.check(&format!("star_silver_dollar([{}],[{}])", list(&first), list(&second)), rng.u64(1..8));
    }
    for text in
        ["star_nim([4,4,0],[7])", "star_silver_dollar([9],[14])", "star_silver_dollar([1,3,5],[2],[4,2])"]
    {
        asker.check(text, 2);
    }
}

#[test]
fn welter_matches_its_formula_across_words() {
    let (mut asker, mut rng) = (Asker::new(), Rng::with_seed(4));
    for _ in 0..100 {
        let base = rng.u128(..);
        let coins: HashSet<u128> =
            (0..rng.usize(1..12)).map(|_| base ^ rng.u128(..) << rng.u32(..128)).collect();
        let mut coins: Vec<u128> = coins.into_iter().collect();
        coins.sort_unstable();
        let pairs =
            |i: usize| coins[..i].iter().map(|low| coins[i] - low).fold(0, |xor, d| xor ^ d ^ (d - 1));
        let value = (0..coins.len()).fold(0, |xor, i| xor ^ coins[i] ^ pairs(i));
        let text = format!("welter(*{coins:?})");
        assert_eq!(asker.ask(&text, &Query::new()).value.unwrap().to_string(), value.to_string());
        asker.wins(&format!("{text} + nim({})", rng.u128(..value)), Convention::Normal);
    }
}

#[test]
fn huge_positions_have_winning_moves() {
    let mut asker = Asker::new();
    for text in [
        "welter(3**500,2**700,2**700+2**640,5)",
        "welter(*range(1,30000,3),10**30)",
        "silver_dollar(3**500,2**700,7**90,5,10**40)",
        "max_welter(5,9,10**40)",
        "max_welter(17,10**20,10**30,10**30+1,10**30+8,10**30+11)",
        "star_nim([10**30],[0],[3**70])",
        "star_nim([10**30,3**70])",
        "star_silver_dollar([10**30],[3**70])",
        "star_silver_dollar([0,10**20,10**30],[5,3**70])",
    ] {
        CONVENTIONS.into_iter().for_each(|convention| asker.wins(text, convention));
    }
    for text in [
        "sharing_nim(0,10**30,3**70)",
        "sharing_nim(0,10**30,10**30+5) + nim(1)",
        "max_welter(5,9,10**40) + nim(10**39)",
        "max_welter(10**9,10**20,10**30)",
        "star_silver_dollar([3,6,10**20,10**30],[5,3**50,3**70])",
        "star_silver_dollar([10**9,10**20,10**30],[10**9])",
        "star_silver_dollar([10**9,10**20,10**20+1],[10**10])",
    ] {
        asker.wins(text, Convention::Normal);
    }
    assert_eq!(asker.value("sharing_nim(10**30+1,10**30+19,10**30+43)"), asker.plain("sharing_nim(1,19,43)"));
}

#[test]
fn a_shape_keeps_its_value_at_every_height() {
    let mut asker = Asker::new();
    let value = asker.plain("max_welter(2,3,10,13)");
    for height in ["9", "2**30", "2**32-1", "2**32", "2**32+1", "2**64-1", "10**40"] {
        assert_eq!(asker.value(&format!("max_welter(1,5,*[{height}+d for d in [0,1,8,11]])")), value);
    }
}

#[test]
fn sharing_nim_has_its_symmetries_and_its_spread() {
    let mut asker = Asker::new();
    for (x, w) in (0..14).flat_map(|w| (0..=w).map(move |x| (x, w))) {
        let value = asker.plain(&format!("sharing_nim(0,{x},{w})"));
        assert_eq!(asker.plain(&format!("sharing_nim(7,7+{x},7+{w})")), value);
        assert_eq!(asker.plain(&format!("sharing_nim(0,{w}-{x},{w})")), value);
    }
    for (e, w) in (0..=200).flat_map(|w| (0..=w / 2).map(move |e| (e, w))) {
        let value = asker.value(&format!("sharing_nim(0,{e},{w})"));
        assert!(value < 2 || e < 2 * value, "e = {e}, w = {w}");
    }
}

fn three_tokens_are_p_as_in_nim(most: u64) {
    let mut asker = Asker::new();
    for (a, b) in (1..=most).flat_map(|b| (0..=b).map(move |a| (a, b))) {
        for c in b..=most {
            let query = Query::new().outcome_only(true).moves(Moves::None);
            let outcome = asker.ask(&format!("star_nim([{a}],[{b}],[{c}])"), &query).outcome;
            assert_eq!(outcome == Outcome::P, a ^ b ^ c == 0, "{a}, {b}, {c}");
        }
    }
}

/// Checks `star/two-bounds`, and `star/two-greedy` for the values up to 20.
fn two_tokens_are_bounded_and_greedy(end: u64) {
    let (mut asker, mut greedy) = (Asker::new(), HashMap::new());
    for value in 0..=20 {
        let mut used = HashSet::new();
        for a in 0..end {
            if !used.contains(&a) {
                let b = (a.max(1)..).find(|&b| !used.contains(&b) && !greedy.contains_key(&(a, b))).unwrap();
                used.extend([a, b]);
                greedy.insert((a, b), value);
            }
        }
    }
    for (a, b) in (1..end).flat_map(|b| (0..=b).map(move |a| (a, b))) {
        let value = asker.value(&format!("star_nim([{a}],[{b}])"));
        assert!(b - a <= value + 1 && value < a + b, "{a}, {b}");
        assert_eq!(greedy.get(&(a, b)).copied(), (value <= 20).then_some(value), "{a}, {b}");
    }
}

#[test]
fn star_nim_has_its_patterns() {
    three_tokens_are_p_as_in_nim(9);
    two_tokens_are_bounded_and_greedy(50);
}

#[test]
#[ignore = "slow tier"]
fn star_nim_has_its_patterns_on_their_whole_range() {
    three_tokens_are_p_as_in_nim(20);
    two_tokens_are_bounded_and_greedy(600);
}

#[test]
fn tables_keep_to_their_budget() {
    let query = Query::new().convention(Convention::Misere);
    for budget in [Budget::new().timeout(Duration::from_millis(50)), Budget::new().memory(1 << 16)] {
        let mut solver = Solver::new(budget);
        for text in ["sharing_nim(0,9,20000)", "sharing_nim(0,9,2**16)", "sharing_nim(0,9,2**64)"] {
            assert_eq!(solver.solve(&text.parse().unwrap(), &query).unwrap_err().kind(), ErrorKind::Budget);
        }
        let twice = "max_welter(*range(2,400,3)) + max_welter(*range(2,300,3))".parse().unwrap();
        assert_eq!(solver.solve(&twice, &Query::new()).unwrap_err().kind(), ErrorKind::Budget);
    }
}

#[test]
fn an_invalid_position_names_its_rule() {
    for (text, rule, fault) in [
        ("welter(4,1,2+2)", "a square holds at most one coin", "2+2"),
        ("max_welter(0,0)", "a square holds at most one coin", "0"),
        ("silver_dollar(3,-1)", "cannot be negative", "-1"),
        ("sharing_nim(1,2,3,4)", "at most 3 arguments", "4"),
        ("star_nim([0],[2,0])", "square 0 holds at most one token", "[2,0]"),
        ("star_nim(3,5)", "a strip must be a list", "3"),
        ("star_silver_dollar([1,0],[0])", "square 0 holds at most one coin", "[0]"),
        ("star_silver_dollar([1],[2,2])", "a square holds at most one coin", "[2,2]"),
        ("star_silver_dollar([[1]])", "a square must be an integer", "[[1]]"),
    ] {
        let error = text.parse::<grundy::Position>().err().unwrap_or_else(|| panic!("{text} is accepted"));
        let (source, place) = error.location().unwrap();
        assert_eq!((error.kind(), &source[place]), (ErrorKind::Input, fault), "{text}");
        assert!(error.message().contains(rule), "{text}: {error}");
    }
}
