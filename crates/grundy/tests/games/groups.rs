//! The games on groups, past the reach of the conformance suite.

use std::collections::{BTreeSet, HashMap};
use std::time::{Duration, Instant};

use fastrand::Rng;
use grundy::{Budget, Convention, ErrorKind, Method, Moves, Outcome, Query, Solver};

use crate::common::{CONVENTIONS, agrees, ask, normal, refusal, solver, value, wins};

/// A product of two primes, of 157 and 183 digits.
const HARD: &str = "(2**521-1)*(2**607-1)";

const S8: &str = "permutations([[1,0,2,3,4,5,6,7],[1,2,3,4,5,6,7,0]])";

fn abelian(orders: &[u64]) -> String {
    format!("abelian_group(*{orders:?})")
}

/// The 2-group of this shape.
fn of_shape(shape: &[u64]) -> String {
    format!("abelian_group(*[2**e for e in {shape:?}])")
}

fn outcome(text: &str, convention: Convention) -> Outcome {
    ask(text, &Query::new().convention(convention).outcome_only(true).moves(Moves::None)).outcome
}

/// Every list with one item from each of `choices`.
fn lists(choices: impl IntoIterator<Item = Vec<u64>>) -> Vec<Vec<u64>> {
    choices.into_iter().fold(vec![Vec::new()], |lists, choice| {
        lists.iter().flat_map(|list| choice.iter().map(move |&item| [&list[..], &[item]].concat())).collect()
    })
}

#[test]
fn every_abelian_group_to_order_200_agrees_with_the_plain_rules() {
    let (mut open, mut count) = (vec![vec![]], 0);
    while let Some(factors) = open.pop() {
        let (order, step) = (factors.iter().product::<u64>(), factors.last().copied().unwrap_or(1));
        let next = (step.max(2)..=200 / order).step_by(step as usize);
        open.extend(next.map(|next| [&factors[..], &[next]].concat()));
        for convention in CONVENTIONS {
            agrees(&abelian(&factors), convention, Method::Plain);
        }
        count += 1;
    }
    assert_eq!(count, 389);
}

/// The game on shapes, by its definition.
fn shape_value(shape: &[u64], misere: bool, known: &mut HashMap<Vec<u64>, u64>) -> u64 {
    if let Some(&value) = known.get(shape) {
        return value;
    }
    let seen: BTreeSet<u64> = shape_options(shape).iter().map(|to| shape_value(to, misere, known)).collect();
    let value = if seen.is_empty() { misere.into() } else { (0..).find(|v| !seen.contains(v)).unwrap() };
    known.insert(shape.to_vec(), value);
    value
}

fn shape_options(shape: &[u64]) -> Vec<Vec<u64>> {
    let mut options = lists([0].iter().chain(shape).zip(shape).map(|(&low, &high)| (low..=high).collect()));
    options.retain(|option| option != shape);
    options
}

#[test]
fn the_formula_and_the_table_of_shapes_agree_with_the_recursion() {
    let mut rng = Rng::with_seed(1);
    for convention in CONVENTIONS {
        // One solver, so that its table is used again and grows.
        let (misere, mut known, mut solver) = (convention == Convention::Misere, HashMap::new(), solver());
        let sizes = [(2, 40), (2, 12), (3, 14), (4, 9), (6, 5), (10, 3)];
        for (length, most) in sizes.into_iter().cycle().take(240) {
            let mut shape: Vec<u64> = (0..length).map(|_| rng.u64(..=most)).collect();
            shape.sort_unstable();
            let position = of_shape(&shape).parse().unwrap();
            let found = solver.solve(&position, &Query::new().convention(convention)).unwrap();
            assert_eq!(found.value.unwrap(), shape_value(&shape, misere, &mut known), "{shape:?}");
            if !misere {
                let heap = rng.u64(..=shape.iter().sum::<u64>() / 2);
                let sum = format!("{} + nim({heap})", of_shape(&shape)).parse().unwrap();
                let moves = solver.solve(&sum, &Query::new().moves(Moves::All)).unwrap().moves.unwrap();
                let options = shape_options(&shape);
                assert_eq!(
                    moves.iter().filter(|found| found.text.contains("pick")).count(),
                    options.iter().filter(|option| shape_value(option, false, &mut known) == heap).count(),
                    "{shape:?} to {heap}"
                );
            }
        }
    }
}

#[test]
fn values_past_the_first_word_of_a_set_agree_with_a_search() {
    // The values of the long shape pass 64, which makes its table start again with wider sets.
    for shape in [&[3, 20, 60][..], &[1, 1, 1, 1, 1, 1, 1, 2, 62]] {
        let expected = value(&of_shape(shape), &Query::new().method(Method::Search));
        assert!(expected >= 64, "{expected}");
        assert_eq!(normal(&of_shape(shape)), expected);
    }
}

fn numbers(text: &str) -> Vec<i128> {
    text.split(|c: char| !c.is_ascii_digit() && c != '-').filter_map(|word| word.parse().ok()).collect()
}

fn gcd(a: i128, b: i128) -> i128 {
    if b == 0 { a.abs() } else { gcd(b, a % b) }
}

fn minor(matrix: &[Vec<i128>], rows: u32, columns: u32) -> i128 {
    if rows == 0 {
        return 1;
    }
    let entries = matrix[rows.trailing_zeros() as usize].iter().enumerate();
    let terms = entries.filter(|(column, _)| columns >> column & 1 == 1).zip([1, -1].into_iter().cycle());
    terms.map(|((j, entry), sign)| sign * entry * minor(matrix, rows & (rows - 1), columns ^ 1 << j)).sum()
}

/// The invariant factors of a quotient. The product of the first k is the gcd of the k by k minors of the relations.
fn quotient(orders: &[u64], element: &[i128]) -> Vec<i128> {
    let size = orders.len();
    let axis = |i: usize| (0..size).map(|j| if i == j { orders[i].into() } else { 0 }).collect();
    let matrix: Vec<Vec<i128>> = (0..size).map(axis).chain([element.to_vec()]).collect();
    let mut divisors = vec![0; size + 1];
    for (rows, columns) in (0u32..2 << size).flat_map(|rows| (0u32..1 << size).map(move |set| (rows, set))) {
        if rows.count_ones() == columns.count_ones() {
            let divisor = &mut divisors[rows.count_ones() as usize];
            *divisor = gcd(*divisor, minor(&matrix, rows, columns));
        }
    }
    divisors.windows(2).map(|pair| pair[1].checked_div(pair[0]).unwrap_or(0)).filter(|&n| n != 1).collect()
}

#[test]
fn the_element_of_a_move_gives_its_quotient() {
    let (mut rng, mut count) = (Rng::with_seed(2), 0);
    for _ in 0..500 {
        let order = |_| [0, 0, 1, 2, 3, 4, 6, 8, 9, 10, 12, 15, 18, 30, 36, 60][rng.usize(..16)];
        let orders: Vec<u64> = (0..4).map(order).collect();
        let (orders, heap) = (&orders[rng.usize(..4)..], rng.u64(..7));
        let (text, convention) = (format!("{} + nim({heap})", abelian(orders)), CONVENTIONS[rng.usize(..2)]);
        let moves = if orders.contains(&0) { Moves::One } else { Moves::All };
        for found in ask(&text, &Query::new().convention(convention).moves(moves)).moves.unwrap() {
            assert_eq!(outcome(&found.to, convention), Outcome::P, "{text}: {}", found.text);
            let Some((_, element)) = found.text.split_once("pick") else { continue };
            let element = &numbers(element)[..orders.len()];
            let mut left = numbers(found.to.split(" + ").find(|term| term.starts_with("abelian")).unwrap());
            left.retain(|&n| n != 1);
            assert_eq!(quotient(orders, element), left, "{text}: {}", found.text);
            assert_ne!(quotient(orders, &vec![0; orders.len()]), left, "{text}: {}", found.text);
            count += 1;
        }
    }
    assert!(count > 500, "{count}");
}

#[test]
fn infinite_groups_have_ordinal_values() {
    for (text, expected) in [
        ("abelian_group(0)", "w"),
        ("abelian_group(0,4)", "w+2"),
        ("abelian_group(0,0,4,8)", "1"),
        ("abelian_group(0,4) + nim(3)", "w+1"),
        ("abelian_group(0,4) + abelian_group(0,0,0,8)", "1"),
        ("3*abelian_group(0,6) + nim(10**30)", "w+1000000000000000000000000000002"),
    ] {
        for convention in CONVENTIONS {
            let query = Query::new().convention(convention).moves(Moves::None);
            assert_eq!(ask(text, &query).value.unwrap().to_string(), expected, "{text}");
        }
    }
    wins("abelian_group(0,4) + nim(3000)", Convention::Normal);
    wins("abelian_group(0,2,4) + nim(300)", Convention::Misere);
    wins("abelian_group(0,4) + abelian_group(0,0,0,8)", Convention::Normal);
}

/// The quotients of a 2-group of finite rank. Each coordinate may be taken to be 0 or a power of 2, and in Z it is
/// tried up to 2^12.
fn quotients(orders: &[u64]) -> BTreeSet<Vec<u64>> {
    let powers =
        |&order: &u64| (0..=12).map(|e| 1 << e).filter(|&a| a < order || order == 0).chain([0]).collect();
    let elements = lists(orders.iter().map(powers)).into_iter().filter(|a| a.iter().any(|&a| a != 0));
    let divide = |a: Vec<u64>| quotient(orders, &Vec::from_iter(a.into_iter().map(i128::from)));
    elements.map(|a| divide(a).into_iter().map(|n| n as u64).collect()).collect()
}

#[test]
fn a_sum_with_infinite_groups_is_won_exactly_when_an_option_is_lost() {
    let groups: [&[u64]; 9] =
        [&[], &[2], &[0], &[2, 0], &[4, 0], &[0, 0], &[2, 2, 0], &[2, 0, 0], &[2, 4, 0]];
    let options = groups.map(quotients);
    for (i, j) in (0..groups.len()).flat_map(|i| (0..=i).map(move |j| (i, j))) {
        for (heap, convention) in (0..4).flat_map(|heap| CONVENTIONS.map(|convention| (heap, convention))) {
            let sum =
                |a: &[u64], b: &[u64], heap: u64| format!("{} + {} + nim({heap})", abelian(a), abelian(b));
            let (a, b) = (groups[i], groups[j]);
            let all: Vec<String> = (options[i].iter().map(|a| sum(a, b, heap)))
                .chain(options[j].iter().map(|b| sum(a, b, heap)))
                .chain((0..heap).map(|heap| sum(a, b, heap)))
                .collect();
            let won = all.iter().any(|option| outcome(option, convention) == Outcome::P)
                || all.is_empty() && convention == Convention::Misere;
            let text = sum(a, b, heap);
            assert_eq!(outcome(&text, convention) == Outcome::N, won, "{text} in {convention} play");
            if won && !all.is_empty() {
                wins(&text, convention);
            }
        }
    }
}

#[test]
fn infinitely_many_winning_moves_are_not_listed_as_if_they_were_all() {
    let all = |text| solver().solve(&str::parse(text).unwrap(), &Query::new().moves(Moves::All)).unwrap();
    // Z can go to any Z/p, but only one way to the trivial group.
    let answer = all("abelian_group(0) + nim(1)");
    assert!(answer.moves.is_none() && answer.note.is_some());
    let answer = all("abelian_group(0)");
    assert_eq!((answer.moves.unwrap().len(), answer.note), (1, None));
}

/// Holds the theorems to the lattice, alone and beside a heap. They may name different elements for one move.
fn agrees_with_the_lattice(text: &str, heap: u64) {
    for convention in CONVENTIONS {
        let search = Query::new().convention(convention).method(Method::Search);
        for text in [text.to_owned(), format!("{text} + nim({heap})")] {
            let expected = ask(&text, &search.clone().moves(Moves::All));
            for moves in [Moves::One, Moves::All] {
                let found = ask(&text, &Query::new().convention(convention).moves(moves));
                let context = format!("{text} in {convention} play");
                assert_eq!(found.value, expected.value, "{context}");
                let (found, count) = (found.moves.unwrap(), expected.moves.as_ref().unwrap().len());
                assert_eq!(found.len(), if moves == Moves::All { count } else { count.min(1) }, "{context}");
                for found in found.iter().take(3) {
                    assert_eq!(value(&found.to, &search), 0, "{context}: {}", found.text);
                }
            }
        }
    }
}

#[test]
fn dihedral_and_dicyclic_groups_agree_with_their_lattices() {
    let mut rng = Rng::with_seed(3);
    for n in (1..=40).chain([48, 60, 64, 72, 96]) {
        for (game, family) in [("group", "dihedral"), ("group", "dicyclic"), ("subgroup", "dihedral")] {
            let mut word = || format!("r^{}*s^{}", rng.u64(..12) * rng.u64(..12), rng.u64(..8) / 5);
            for chosen in [vec![], vec![word()], vec![word(), word()]] {
                let text = format!("{game}_game({family}({n}),chosen={chosen:?})");
                agrees_with_the_lattice(&text, rng.u64(1..6));
            }
        }
    }
}

#[test]
fn symmetric_and_alternating_groups_agree_with_their_lattices() {
    for (n, heap) in (1..=7).flat_map(|n| [(n, 1), (n, 2)]) {
        for family in ["symmetric", "alternating"] {
            let elements = [("[]", 0), ("[[1,2,0]]", 3), ("[[1,0,3,2]]", 4)];
            for (chosen, _) in elements.into_iter().filter(|&(_, points)| points <= n) {
                agrees_with_the_lattice(&format!("group_game({family}({n}),chosen={chosen})"), heap);
            }
        }
    }
}

#[test]
fn products_agree_with_their_lattices() {
    let mut rng = Rng::with_seed(4);
    for _ in 0..30 {
        let orders = [rng.u64(2..13), rng.u64(2..13), rng.u64(1..5)];
        let chosen = vec![orders.map(|order| rng.u64(..order)); rng.usize(..2)];
        let game = ["group", "subgroup"][rng.usize(..2)];
        agrees_with_the_lattice(
            &format!("{game}_game({},chosen={chosen:?})", abelian(&orders)),
            rng.u64(1..5),
        );
    }
    let frobenius = "permutations([[1,2,3,4,5,6,0],[0,2,4,6,1,3,5]])";
    for even in ["dihedral(2)", "dihedral(4)", "dicyclic(2),dicyclic(2)", "dihedral(5)", "symmetric(3)"] {
        for odd in ["cyclic(9)", "abelian_group(3,3)", "cyclic(5),cyclic(7)", frobenius] {
            agrees_with_the_lattice(&format!("group_game(product({odd},{even}))"), 1);
        }
    }
}

#[test]
fn lattices_of_permutation_groups_agree_with_the_plain_rules() {
    let (mut rng, mut count) = (Rng::with_seed(5), 0);
    while count < 40 {
        // Two orbits keep the group small, and give it many normal subgroups.
        let mut generator = || {
            let mut images: Vec<u64> = (0..7).collect();
            rng.shuffle(&mut images[..4]);
            rng.shuffle(&mut images[4..]);
            images
        };
        let group = format!("permutations({:?})", [generator(), generator()]);
        for game in ["group", "subgroup"] {
            agrees(&format!("{game}_game({group})"), CONVENTIONS[count % 2], Method::Plain);
        }
        count += 1;
    }
}

#[test]
fn small_groups_are_as_the_catalogue_says() {
    let dihedral = (3..=7).map(|n| format!("dihedral({n})"));
    for group in dihedral.chain(["dicyclic(2)", "dicyclic(3)", "alternating(4)"].map(String::from)) {
        assert_ne!(value(&format!("group_game({group})"), &Query::new().method(Method::Plain)), 0, "{group}");
    }
    for n in 1..=12 {
        assert_ne!(normal(&format!("subgroup_game(dicyclic({n}))")), 0, "{n}");
    }
    let misere = Query::new().convention(Convention::Misere);
    for (group, expected) in [
        ("symmetric(3)", 1),
        ("alternating(4)", 1),
        ("symmetric(4)", 0),
        ("alternating(5)", 0),
        ("symmetric(5)", 0),
    ] {
        let text = format!("subgroup_game({group})");
        assert_eq!((normal(&text), value(&text, &misere)), (0, expected), "{group}");
    }
}

#[test]
fn groups_of_order_50_000_are_listed() {
    assert_eq!(normal(&format!("group_game({S8})")), 2);
    // Three simple factors can be divided out in any set, so their count is a Nim heap.
    assert_eq!(normal("group_game(product(alternating(5),alternating(5),cyclic(13)))"), 3);
    let search = Query::new().method(Method::Search);
    assert_eq!(value("group_game(dihedral(25200))", &search), normal("group_game(dihedral(25200))"));
}

#[test]
fn theorems_reach_groups_of_any_size() {
    assert_eq!(normal("abelian_group(10**1000)"), 2000);
    assert_eq!(normal("abelian_group(2**64+1, 2**521-1)"), 3);
    assert_eq!(normal("abelian_group(*[7]*10001)"), 1);
    assert_eq!(normal("group_game(dihedral(6**100))"), 201);
    assert_eq!(normal("group_game(symmetric(10**20))"), 2);
    assert_eq!(normal("subgroup_game(dihedral(2**127-1))"), 0);
    wins("group_game(product(symmetric(100),cyclic(101)))", Convention::Normal);
}

#[test]
fn the_outcome_needs_no_factors_and_the_value_stops_at_the_budget() {
    assert_eq!(normal(&format!("abelian_group({HARD},{HARD})")), 0);
    for convention in CONVENTIONS {
        wins(&format!("abelian_group({HARD},3*{HARD},0)"), convention);
        wins(&format!("group_game(dihedral({HARD}))"), convention);
        assert_eq!(outcome(&format!("abelian_group({HARD})"), convention), Outcome::N);
    }
    let mut hasty = Solver::new(Budget::new().memory(1 << 28).timeout(Duration::from_millis(300)));
    for text in [
        &format!("abelian_group({HARD})"),
        &format!("group_game(dicyclic({HARD}))"),
        "abelian_group(2**300,2**600,2**900,2**1200)",
        "subgroup_game(symmetric(9))",
        "group_game(product(*[dihedral(4)]*6))",
    ] {
        let start = Instant::now();
        let error = hasty.solve(&text.parse().unwrap(), &Query::new());
        match error {
            Ok(answer) => assert!(answer.value.is_none() && answer.note.is_some(), "{text}"),
            Err(error) => assert_eq!(error.kind(), ErrorKind::Budget, "{text}"),
        }
        assert!(start.elapsed() < Duration::from_secs(5), "{text}");
    }
}

#[test]
fn a_group_past_the_limit_is_refused_at_once() {
    for text in [
        "subgroup_game(symmetric(10))",
        "subgroup_game(dicyclic(250001))",
        "group_game(product(symmetric(10**9),symmetric(3)))",
        "group_game(permutations([[1,0,*range(2,300)],[*range(1,300),0]]))",
    ] {
        let start = Instant::now();
        let error = solver().solve(&text.parse().unwrap(), &Query::new()).unwrap_err();
        assert!(error.to_string().contains("more than 1000000 elements"), "{text}: {error}");
        assert!(start.elapsed() < Duration::from_secs(5), "{text}");
    }
}

#[test]
fn bad_input_is_refused_with_its_cause() {
    for (text, cause) in [
        ("abelian_group(4,-2)", "cannot be negative"),
        ("group_game(permutations([[0,0,1]]))", "not a permutation: it has 0 twice"),
        ("group_game(permutations([[1,2,3]]))", "not a permutation: 3 is not below"),
        ("group_game(permutations([[1,0],[0,2,1]]))", "the same points"),
        ("group_game(permutations([1,0]))", "must be a list"),
        ("group_game(dihedral(0))", "at least 1"),
        ("group_game(5)", "a group is needed"),
        ("group_game(path(3))", "does not make a group"),
        ("group_game(abelian_group(0,2))", "must be finite"),
        ("group_game(alternating(4),chosen=[[1,0]])", "an even permutation"),
        ("group_game(dihedral(4),chosen=['t'])", "a word in r and s"),
        ("selective(abelian_group(0),nim(2))", "finitely many positions"),
    ] {
        assert!(refusal(text).contains(cause), "{text}: {}", refusal(text));
    }
    let outside = "group_game(permutations([[1,2,0]]),chosen=[[1,0,2]])".parse().unwrap();
    assert_eq!(solver().solve(&outside, &Query::new()).unwrap_err().kind(), ErrorKind::Input);
}
