//! Compounds against their definition, at huge sizes, and the conjectures on two piles.

use grundy::{Convention, ErrorKind, Method, Moves, Outcome, Position, Query};

use crate::common::{ask, value};

fn plain() -> Query {
    Query::new().method(Method::Plain)
}

#[test]
fn a_compound_of_singletons_is_the_sum() {
    for parts in [["kayles(5)", "wythoff(2,3)"], ["cram(2,3) + nim(1)", "2*kayles(2)"], ["0", "chomp(2,3)"]] {
        for convention in [Convention::Normal, Convention::Misere] {
            let query = Query::new().convention(convention);
            assert_eq!(
                value(&format!("compound({},edges=[[0],[1]])", parts.join(",")), &query),
                value(&parts.join(" + "), &query)
            );
        }
    }
}

#[test]
fn extended_proper_nim_has_the_values_and_the_moves_of_its_rules() {
    let mut rng = fastrand::Rng::with_seed(1);
    for _ in 0..60 {
        let base = rng.u64(0..6);
        let piles: Vec<u64> = (0..3).map(|_| base + (rng.u64(0..4) >> rng.u32(0..2))).collect();
        let text = format!(
            "selective(nim({}),proper_nim(*{piles:?}),nim({})) + nim({})",
            rng.u64(0..3),
            rng.u64(0..2),
            rng.u64(0..20) >> rng.u32(0..3)
        );
        let [fast, slow] = [Query::new(), plain()].map(|query| {
            let answer = ask(&text, &query.moves(Moves::All));
            let mut moves: Vec<_> =
                answer.moves.unwrap().into_iter().map(|found| (found.text, found.to)).collect();
            moves.sort();
            (answer.value, moves)
        });
        assert_eq!(fast, slow, "{text}");
    }
}

#[test]
fn winning_moves_at_huge_sizes_lead_to_p_positions() {
    for (text, theorem) in [
        ("selective(nim(10**30),exact_nim(10**18,10**18,5,k=2),selective(nim(7),nim(9)))", "selective/sum"),
        ("selective(nim(3),proper_nim(10**18,10**18+1,10**18+7))", "proper/extended"),
        (
            "compound(moore_nim(10**18,10**18+1,10**18,k=2),nim(10**18),edges=[[0],[1],[0,1]])",
            "proper/extended",
        ),
        ("compound(wythoff(10**18,10**18+5),nim(7),edges=[[1],[0],[0,1]])", "selective/p"),
        ("compound(euclid(10**18,7),nim(10**18),nim(0),edges=[[0],[1],[0,1,2]])", "compound/sum"),
        ("selective(euclid(10**18,7),nim(0))", "compound/sum"),
        ("selective(wythoff(0,10**18),nim(3))", "selective/sum"),
        ("selective(wythoff(10**18,10**18+5),kayles(10**18),cram(3,4) + nim(2))", "selective/p"),
        (
            "compound(nim(10**18),selective(nim(10**17),nim(5)),nim(10**18+3),edges=[[0,1],[1,2],[0,2]])",
            "compound/reduce",
        ),
    ] {
        let answer = ask(text, &Query::new());
        assert_eq!((answer.outcome, answer.how.id), (Outcome::N, Some(theorem)), "{text}");
        assert_eq!(ask(&answer.moves.unwrap()[0].to, &Query::new()).outcome, Outcome::P, "{text}");
        if answer.value.is_some() {
            let in_a_sum = ask(&format!("{text} + nim(20)"), &Query::new());
            assert_eq!(ask(&in_a_sum.moves.unwrap()[0].to, &Query::new()).outcome, Outcome::P, "{text}");
        }
    }
}

#[test]
fn adding_a_heap_selectively_adds_to_the_value_only_if_the_game_is_decreasing() {
    let adds = |game: &str| {
        (0..5).all(|k| value(&format!("selective({game},nim({k}))"), &plain()) == value(game, &plain()) + k)
    };
    assert_eq!(
        ["nim(3)", "exact_nim(2,3,2,k=2)", "nim(1,1)", "kayles(4)"].map(adds),
        [true, true, false, false]
    );
}

#[test]
fn an_invalid_compound_names_the_rule() {
    for (text, words) in [
        ("compound(nim(1),edges=[[]])", "empty"),
        ("compound(nim(1),nim(2))", "needs `edges`"),
        ("selective(3,4)", "must be a position"),
        ("selective(path(3))", "not a game"),
        ("selective(nim(1) + kales(2))", "did you mean `kayles`"),
        ("selective(chomp([1,2]))", "may not increase"),
    ] {
        let error = Position::parse(text).unwrap_err();
        assert!(error.kind() == ErrorKind::Input && error.to_string().contains(words), "{text}: {error}");
    }
}

/// `table[x][a][b]` is the value of `selective(nim(x),proper_nim(a,b))`.
fn two_pile_table(xs: usize, small: usize, large: usize) -> Vec<Vec<Vec<usize>>> {
    let mut table = vec![vec![vec![0; large + 1]; small + 1]; xs + 1];
    for (x, a, b) in (0..=xs).flat_map(|x| (0..=small).flat_map(move |a| (0..=large).map(move |b| (x, a, b))))
    {
        let mut seen = vec![false; x + a + b + 2];
        for (lower, layer) in table.iter().enumerate().take(x + 1) {
            (0..a + usize::from(lower < x)).for_each(|less| seen[layer[less][b]] = true);
            layer[a][..b].iter().for_each(|&value| seen[value] = true);
        }
        table[x][a][b] = seen.iter().position(|seen| !seen).unwrap();
    }
    table
}

fn check_two_pile_conjectures(xs: usize, most: usize) {
    let table = two_pile_table(xs, most, most);
    assert_eq!(value("selective(nim(2),proper_nim(5,9))", &Query::new()), table[2][5][9] as u64);
    for (x, a, b) in (0..=xs).flat_map(|x| (0..=most).flat_map(move |b| (0..=b).map(move |a| (x, a, b)))) {
        let (g, u) = (table[x][a][b], x + a + b);
        assert!((x + (a ^ b)..=u).contains(&g));
        assert!(g == u || a > 0 && x + a < (a + 1).next_power_of_two());
        if a.is_power_of_two() {
            assert_eq!(g, if a <= b % (2 * a) && b % (2 * a) + x < 2 * a { u - 2 * a } else { u });
        }
        for n in (0..7).map(|power| 1 << power).filter(|&n| n > b && b + n <= most) {
            assert_eq!(table[x][a + n][b + n].min(n), g.min(n));
        }
    }
}

#[test]
fn the_conjectures_on_two_piles_hold_at_first() {
    check_two_pile_conjectures(4, 33);
}

#[test]
#[ignore = "slow tier"]
fn the_conjectures_on_two_piles_hold_on_their_ranges() {
    check_two_pile_conjectures(16, 129);
    for (a, row) in two_pile_table(4, 15, 416).iter().flat_map(|layer| layer.iter().enumerate()) {
        let period = (a + 1).next_power_of_two();
        assert!((200..400).all(|b| row[b + period] == row[b] + period));
    }
}
