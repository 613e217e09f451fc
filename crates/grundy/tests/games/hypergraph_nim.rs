//! Moore's, Exact, proper and hypergraph Nim against the bare rules, at huge sizes, and through `grundy hypergraph`.

use std::process::Command;
use std::time::Duration;

use fastrand::Rng;
use grundy::{Answer, Budget, Convention, ErrorKind, Method, Moves, Outcome, Position, Query, Solver};
use serde_json::{Value as Json, json};

use crate::common::CONVENTIONS;

type Edges = Vec<Vec<usize>>;

fn ask(text: &str, query: &Query) -> Answer {
    let mut solver = Solver::new(Budget::new().threads(1).timeout(Duration::from_secs(60)));
    solver.solve(&text.parse().unwrap(), query).unwrap_or_else(|error| panic!("{text}: {error}"))
}

fn value(text: &str, method: Method) -> String {
    ask(text, &Query::new().method(method).moves(Moves::None)).value.unwrap().to_string()
}

fn members(set: usize) -> Vec<usize> {
    (0..16).filter(|pile| set >> pile & 1 == 1).collect()
}

fn symmetric(n: usize, sizes: &[usize]) -> Edges {
    (1..1 << n).map(members).filter(|edge| sizes.contains(&edge.len())).collect()
}

fn spectra(n: usize) -> impl Iterator<Item = Vec<usize>> {
    (1..1 << n).map(|set| members(set << 1))
}

fn position(piles: &[u64], edges: &Edges) -> String {
    format!("hypergraph_nim(*{piles:?},edges={edges:?})")
}

fn meet(a: &[usize], b: &[usize]) -> bool {
    a.iter().any(|pile| b.contains(pile))
}

fn random_edges(rng: &mut Rng, n: usize, largest: usize, tries: usize) -> Edges {
    let edge = |_| {
        let size = rng.usize(1..=largest).max(rng.usize(1..=largest));
        rng.choose_multiple(0..n, size)
    };
    (0..tries).map(edge).collect()
}

fn intersecting(rng: &mut Rng, n: usize) -> Edges {
    let mut edges = Edges::new();
    for _ in 0..4 * n {
        let size = n / 2 + rng.usize(0..2);
        let edge = rng.choose_multiple(0..n, size);
        if edges.iter().all(|other| meet(other, &edge)) {
            edges.push(edge);
        }
    }
    edges
}

/// Compares the value, all winning moves and one winning move with the bare rules.
fn agrees(text: &str, convention: Convention) {
    let query = Query::new().convention(convention);
    let [fast, plain] = [Method::Auto, Method::Plain].map(|method| {
        let answer = ask(text, &query.clone().method(method).moves(Moves::All));
        let mut moves: Vec<_> =
            answer.moves.unwrap().into_iter().map(|found| (found.text, found.to)).collect();
        moves.sort();
        (answer.value, moves)
    });
    assert_eq!(fast, plain, "{text} in {convention} play");
    let one = ask(text, &query.moves(Moves::One)).moves.unwrap();
    assert_eq!(one.len(), plain.1.len().min(1), "{text} in {convention} play");
    assert!(one.into_iter().all(|found| plain.1.contains(&(found.text, found.to))), "{text}");
}

/// A Nim heap beside the position asks for its options of that value.
fn agrees_for_goals(text: &str, rng: &mut Rng, goals: u64) {
    CONVENTIONS.into_iter().for_each(|convention| agrees(text, convention));
    for goal in [1, rng.u64(2..=goals), rng.u64(2..=goals / 2)] {
        agrees(&format!("{text} + nim({goal})"), Convention::Normal);
    }
}

fn named_games(seed: u64, rounds: usize) {
    let rng = &mut Rng::with_seed(seed);
    let games = [
        ("proper_nim", 3, "", 9, 26),
        ("proper_nim", 4, "", 4, 16),
        ("moore_nim", 4, "k=2", 5, 12),
        ("moore_nim", 5, "k=3", 3, 8),
        ("moore_nim", 3, "k=10**30", 4, 12),
        ("moore_nim", 9, "k=8", 1, 8),
        ("exact_nim", 3, "k=2", 8, 10),
        ("exact_nim", 4, "k=2", 7, 12),
        ("exact_nim", 5, "k=2", 4, 8),
        ("exact_nim", 5, "k=3", 4, 6),
        ("exact_nim", 6, "k=3", 3, 6),
    ];
    for (name, n, k, top, goals) in games {
        for _ in 0..rounds {
            // Piles that are nearly equal reach the second case of the Jenkyns-Mayberry formula.
            let least = rng.u64(0..=top);
            let piles: Vec<u64> = (0..n).map(|_| rng.u64(least..=top)).collect();
            agrees_for_goals(&format!("{name}(*{piles:?},{k})"), rng, goals);
        }
    }
}

#[test]
fn named_games_agree_with_the_bare_rules() {
    named_games(1, 2);
}

#[test]
#[ignore = "slow tier"]
fn symmetric_games_agree_on_many_more_positions() {
    named_games(2, 40);
    every_spectrum(&[(4, 6), (5, 3), (6, 2)]);
}

#[test]
fn every_spectrum_agrees_with_the_bare_rules() {
    every_spectrum(&[(3, 6), (4, 4), (5, 2)]);
}

/// Takes pairs of a number of piles and their greatest size.
fn every_spectrum(ranges: &[(usize, u64)]) {
    let rng = &mut Rng::with_seed(3);
    for &(n, top) in ranges {
        for sizes in spectra(n) {
            let piles: Vec<u64> = (0..n).map(|_| rng.u64(1..=top).max(rng.u64(1..=top))).collect();
            agrees_for_goals(&position(&piles, &symmetric(n, &sizes)), rng, 8);
        }
    }
}

#[test]
fn other_hypergraphs_agree_with_the_bare_rules() {
    let rng = &mut Rng::with_seed(4);
    for round in 0..120 {
        let n = rng.usize(4..=6);
        let edges =
            if round % 3 == 0 { intersecting(rng, n) } else { random_edges(rng, n, 3, 2 + round % 5) };
        let piles: Vec<u64> = (0..n).map(|_| rng.u64(0..=3).max(rng.u64(0..=3))).collect();
        agrees_for_goals(&position(&piles, &edges), rng, 6);
    }
}

#[test]
fn a_kept_table_serves_a_family_and_values_past_one_word() {
    let mut solver = Solver::new(Budget::new());
    for last in [1, 2, 5, 3, 60, 61, 62, 63, 64, 130] {
        let text = format!("moore_nim(1,2,1,{last},k=2)");
        let answer = solver.solve(&text.parse().unwrap(), &Query::new()).unwrap();
        assert_eq!(answer.value.unwrap().to_string(), value(&text, Method::Plain), "{text}");
    }
}

/// The position has a winning move, which leads to a P-position.
fn wins(text: &str, convention: Convention) {
    let query = Query::new().convention(convention).outcome_only(true);
    let moves = ask(text, &query.clone().moves(Moves::One)).moves.unwrap_or_else(|| panic!("{text}"));
    assert_eq!(ask(&moves[0].to, &query).outcome, Outcome::P, "{text}");
}

#[test]
fn huge_positions_have_moves_to_every_smaller_value() {
    let rng = &mut Rng::with_seed(5);
    let listed = format!("edges={:?}", symmetric(7, &[2, 4, 5]));
    let games = [
        ("proper_nim", 3, ""),
        ("proper_nim", 60, ""),
        ("exact_nim", 4, "k=2"),
        ("exact_nim", 40, "k=20"),
        ("exact_nim", 41, "k=21"),
        ("hypergraph_nim", 7, &listed),
    ];
    for (name, n, rest) in games {
        for _ in 0..40 {
            let (base, spread) = (1 << rng.u32(0..56), rng.u32(0..56));
            let mut pile = |_| base + (rng.u64(..1 << spread) >> rng.u32(0..=spread));
            let text = format!("{name}(*{:?},{rest})", (0..n).map(&mut pile).collect::<Vec<u64>>());
            let own: u64 = value(&text, Method::Auto).parse().unwrap();
            let (near, far) = (rng.u64(..=own.min(50)), rng.u64(..=own) >> rng.u32(0..40));
            for goal in [own - near, near, far, own - far].into_iter().filter(|&goal| goal < own) {
                wins(&format!("{text} + nim({goal})"), Convention::Normal);
            }
        }
    }
}

#[test]
fn a_move_can_raise_the_value() {
    // The position has value 0, and the heap is larger than any pile.
    let text = "proper_nim(10**30,10**30,10**30) + nim(25*10**29)";
    let mut solver = Solver::new(Budget::new().memory(1 << 20));
    let error = solver.solve(&text.parse().unwrap(), &Query::new().moves(Moves::All)).unwrap_err();
    let moves = error.partial_answer().unwrap().moves.as_ref().unwrap();
    assert!(moves.len() > 100);
    assert!(moves[..100].iter().all(|found| value(&found.to, Method::Auto) == "0"));
}

#[test]
fn many_piles_and_long_integers_are_won() {
    for convention in CONVENTIONS {
        wins("moore_nim(3**5000,5**3000,7**2000,2**7000,11**2500,k=2)", convention);
        wins("moore_nim(*range(20003),k=7)", convention);
        wins("proper_nim(*range(5,20000))", convention);
        wins("exact_nim(*range(1,20000),k=10000)", convention);
    }
    wins("exact_nim(*range(1,20001),k=10000) + nim(777)", Convention::Normal);
    wins("proper_nim(3**5000,3**5000+5**900,3**5000+7) + nim(2**3000)", Convention::Normal);
    wins("moore_nim(10**18,10**17,10**16,10**15,k=2) + nim(1)", Convention::Normal);
}

#[test]
fn packing_gives_the_height_at_huge_sizes() {
    let rng = &mut Rng::with_seed(6);
    // A pile that is in every edge and never runs out hides the symmetry, and leaves the height as it is.
    for (n, k) in [(3, 2), (5, 3), (7, 4)] {
        let edges: Edges = symmetric(n, &[k]).into_iter().map(|edge| [edge, vec![n]].concat()).collect();
        for _ in 0..10 {
            let spread = 1 << rng.u32(0..60);
            let piles: Vec<u64> = (0..n).map(|_| (1 << 57) + rng.u64(..spread)).collect();
            let exact = value(&format!("exact_nim(*{piles:?},k={k})"), Method::Auto);
            assert_eq!(value(&position(&[piles, vec![u64::MAX]].concat(), &edges), Method::Auto), exact);
        }
    }
    for round in 0..150 {
        let (n, spread) = (4 + round % 8, 1 << rng.u32(0..60));
        let piles: Vec<u64> = (0..n).map(|_| (1 << 57) + rng.u64(..spread)).collect();
        let text = position(&piles, &intersecting(rng, n));
        let own: u64 = value(&text, Method::Auto).parse().unwrap();
        wins(&format!("{text} + nim({})", [own - 1, rng.u64(..own)][round % 2]), Convention::Normal);
        wins(&text, Convention::Misere);
    }
}

#[test]
fn groups_of_edges_add_at_huge_sizes() {
    let text = "hypergraph_nim(10**20,5,3*10**20,10**19,7,edges=[[0,2],[1],[2,3]])";
    assert_eq!(value(text, Method::Auto), ((110 * 10u128.pow(18)) ^ 5).to_string());
    CONVENTIONS.into_iter().for_each(|convention| wins(text, convention));
}

#[test]
fn tame_groups_agree_with_the_bare_rules_in_misere_play() {
    let rng = &mut Rng::with_seed(8);
    let edges = vec![vec![0, 1], vec![1, 2], vec![3], vec![4], vec![3, 4], vec![5]];
    for _ in 0..40 {
        let piles: Vec<u64> = (0..6).map(|_| [0, 1, 1, 1, 1, 2, 3][rng.usize(..7)]).collect();
        agrees(&position(&piles, &edges), Convention::Misere);
        agrees(&format!("{} + nim({})", position(&piles, &edges), rng.u8(1..3)), Convention::Misere);
    }
}

#[test]
fn many_single_tokens_are_searched() {
    // Every play of the first has 13 moves. The second is a subtraction game that takes 1 or 2.
    assert_eq!(value("exact_nim(*[1]*40,k=3)", Method::Auto), "1");
    assert_eq!(value("moore_nim(*[1]*41,k=2)", Method::Auto), "2");
}

#[test]
fn open_cases_are_refused_when_too_large() {
    for text in ["exact_nim(*[10**6]*5,k=2)", "exact_nim(*[2**32]*5,k=2)", "exact_nim(*[1]*10**5,k=2)"] {
        assert_eq!(
            grundy::solve(&text.parse().unwrap(), &Query::new()).unwrap_err().kind(),
            ErrorKind::Budget
        );
    }
    let answer = ask("moore_nim(10**9,10**8,10**7,10**6,k=2)", &Query::new());
    assert_eq!((answer.value, answer.outcome), (None, Outcome::N));
}

#[test]
fn invalid_positions_name_their_rule() {
    for (text, rule, place) in [
        ("moore_nim(1,2,k=0)", "at least 1", "k=0"),
        ("exact_nim(1,2,k=0)", "at least 1", "k=0"),
        ("proper_nim(1,-2)", "negative", "-2"),
        ("hypergraph_nim(1,edges=[[0],[]])", "cannot be empty", "[[0],[]]"),
        ("hypergraph_nim(1,2,edges=[[2]])", "out of range", "[[2]]"),
        ("hypergraph_nim(1,2,edges=[[2**64]])", "out of range", "[[2**64]]"),
        ("hypergraph_nim(1,2,edges=[0,1])", "an edge must be a list", "[0,1]"),
    ] {
        let error = Position::parse(text).unwrap_err();
        assert!(error.message().contains(rule), "{text}: {error}");
        assert!(text[error.location().unwrap().1].ends_with(place.trim_start_matches("k=")), "{text}");
    }
}

fn survey(edges: &Edges, n: usize) -> Json {
    let args = ["hypergraph", &format!("{edges:?}"), "--piles", &n.to_string(), "--json"];
    serde_json::from_slice(&Command::new(env!("CARGO_BIN_EXE_grundy")).args(args).output().unwrap().stdout)
        .unwrap()
}

fn breaks_t(edges: &Edges, set: &[usize]) -> bool {
    let inside: Vec<_> = edges.iter().filter(|edge| edge.iter().all(|pile| set.contains(pile))).collect();
    !inside.is_empty() && !inside.iter().any(|hub| inside.iter().all(|edge| meet(hub, edge)))
}

/// The height, where the piles of `set` have one token each and the others have none.
fn height(edges: &Edges, set: &[usize]) -> usize {
    let inside = edges.iter().filter(|edge| edge.iter().all(|pile| set.contains(pile)));
    let left =
        |edge: &Vec<usize>| set.iter().copied().filter(|pile| !edge.contains(pile)).collect::<Vec<_>>();
    inside.map(|edge| 1 + height(edges, &left(edge))).max().unwrap_or(0)
}

#[test]
fn the_polynomial_test_agrees_with_the_definition_of_t() {
    let (rng, mut failures) = (&mut Rng::with_seed(7), 0);
    for round in 0..100 {
        let n = rng.usize(4..=7);
        let edges = random_edges(rng, n, 3 + round % 2, 3 + round % 6);
        let found = survey(&edges, n);
        assert_eq!(
            found["condition_t"],
            (0..1 << n).all(|set| !breaks_t(&edges, &members(set))),
            "{edges:?}"
        );
        if let Some(set) = serde_json::from_value::<Option<Vec<usize>>>(found["witness"].clone()).unwrap() {
            assert!(breaks_t(&edges, &set) && found["sg_decreasing"] == false, "{edges:?}");
            let piles: Vec<u64> = (0..n).map(|pile| set.contains(&pile).into()).collect();
            assert_ne!(value(&position(&piles, &edges), Method::Plain), height(&edges, &set).to_string());
            failures += 1;
        }
    }
    assert!((20..80).contains(&failures));
}

#[test]
fn symmetric_hypergraphs_are_told_by_their_spectrum() {
    for n in 3..=5 {
        for sizes in spectra(n) {
            let (found, ends) = (survey(&symmetric(n, &sizes), n), sizes[0] + sizes[sizes.len() - 1]);
            let close = sizes.windows(2).all(|pair| pair[1] - pair[0] <= sizes[0]);
            assert_eq!(found["spectrum"], json!(sizes));
            assert_eq!(found["jm"], close && ends == n, "{sizes:?} of {n}");
            assert_eq!([&found["sg_decreasing"], &found["condition_t"]], [&json!(close && ends > n); 2]);
        }
    }
    assert_eq!(survey(&symmetric(3, &[2]), 4)["symmetric"], false);
    assert_eq!(survey(&symmetric(2, &[1]), 2)["jm"], false);
}

#[test]
fn t_is_not_enough_with_edges_of_four_piles() {
    let shifted = |steps: &'static [usize]| {
        (0..9).map(|i| steps.iter().map(|step| (i + step) % 9).collect()).collect::<Edges>()
    };
    let edges = [shifted(&[0, 1, 2]), shifted(&[0, 1, 4, 6])].concat();
    let found = survey(&edges, 9);
    assert_eq!([&found["condition_t"], &found["sg_decreasing"]], [&json!(true), &Json::Null]);
    assert_eq!(
        (value(&position(&[1; 9], &edges), Method::Auto), height(&edges, &members(511))),
        ("1".into(), 3)
    );
}
