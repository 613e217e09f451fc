//! Heap games, coin turning and Hackenbush, beyond what the oracle can follow.

use fastrand::Rng;
use grundy::{Convention, ErrorKind, HowKind, Method, Moves, Outcome, Query};

use crate::common::*;

fn code(rng: &mut Rng, digits: &str) -> String {
    (0..rng.usize(1..4)).fold("0.".into(), |code, _| code + &digits[rng.usize(..digits.len())..][..1])
}

fn failure(text: &str) -> grundy::Error {
    solver().solve(&text.parse().unwrap(), &Query::new()).expect_err(text)
}

#[test]
fn a_code_has_one_spelling_and_a_wrong_one_is_put_right() {
    for spelling in [".77", "0.77", "0.770"] {
        let position: grundy::Position = format!("octal(9,code={spelling:?})").parse().unwrap();
        assert_eq!(position.to_string(), r#"octal(9,code="0.77")"#);
    }
    assert_eq!(
        r#"octal(9,"c.f")"#.parse::<grundy::Position>().unwrap().to_string(),
        r#"octal(9,code="C.F")"#
    );
    for (code, hint) in [
        ("0.77", r#""0.77""#),
        (r#""77""#, r#"code="0.77""#),
        ("77", r#"code="0.77""#),
        (r#""4""#, r#"code="4.0""#),
    ] {
        let error = format!("octal(9,code={code})").parse::<grundy::Position>().unwrap_err();
        assert!(error.hint().unwrap().contains(hint), "{code}: {error}");
    }
    for (code, cause) in [
        ("0.7g", "'g'"),
        ("1.7", "pass"),
        ("0.7.7", "one point"),
        (".", "one digit"),
        ("44.7", "one digit"),
        ("", "point"),
        ("0.٧", "'٧'"),
    ] {
        assert!(refusal(&format!("octal(9,code=\"{code}\")")).contains(cause), "{code}");
    }
}

#[test]
fn bad_sets_coins_and_edges_are_refused() {
    for (text, cause) in [
        ("subtraction(5,S=[0,1])", "positive"),
        ("all_but(5,S=[-1])", "a member of S"),
        (r#"subtraction(5,S="cubes")"#, "no set is called"),
        ("ruler(0)", "numbered from 1"),
        ("mock_turtles(3,3)", "listed twice"),
        ("turning_corners((1,2,3))", "a pair"),
        ("turning_corners((2**256,1))", "below 2**256"),
        ("hackenbush(path(3),ground=[3])", "3"),
        ("hackenbush(path(3),ground=[0],cut=[(0,1),(1,0)])", "no edge (0,1) left"),
    ] {
        assert!(refusal(text).contains(cause), "{text}: {}", refusal(text));
    }
}

#[test]
fn moves_found_through_a_period_are_all_those_of_a_search() {
    let (mut rng, mut cited) = (Rng::with_seed(1), Vec::new());
    for round in 0..240 {
        let set: Vec<u32> = (1..7).filter(|_| rng.bool()).collect();
        let heap = match round % 6 {
            0 | 1 => format!("octal({},code={:?})", rng.u32(150..300), code(&mut rng, "01234567")),
            2 => format!("octal({},code={:?})", rng.u32(70..110), code(&mut rng, "0389ABF")),
            3 => format!("all_but({},S={set:?})", rng.u32(100..300)),
            4 => format!("laskers_nim({})", rng.u32(20..300)),
            _ => format!("kayles({})", rng.u32(200..420)),
        };
        let text = format!("{heap} + nim({})", rng.u64(..=normal(&heap) + 1));
        agrees(&text, Convention::Normal, Method::Plain);
        cited.extend(ask(&heap, &Query::new()).how.id);
    }
    for id in ["octal/period", "octal/austin", "all_but/period", "lasker/value"] {
        assert!(cited.contains(&id), "{id}");
    }
}

#[test]
fn a_huge_heap_has_a_move_to_every_smaller_value_that_is_tried() {
    let mut rng = Rng::with_seed(2);
    let games =
        ["0.77", "0.156", "0.B", "0.8", "0.8B", "0.9C", "0.28"].map(|code| format!("octal(#,code={code:?})"));
    for game in games.iter().map(String::as_str).chain([
        "all_but(#,S=[2,7,8])",
        "laskers_nim(#)",
        "subtraction(#,S=[2,5,7])",
    ]) {
        for _ in 0..12 {
            let heap = game.replace('#', &rng.u64(1 << 40..1 << 60).to_string());
            let value = normal(&heap);
            let smaller = [value.saturating_sub(rng.u64(1..40)), rng.u64(..=value)];
            smaller
                .iter()
                .filter(|&&smaller| smaller < value)
                .for_each(|smaller| wins(&format!("{heap} + nim({smaller})"), Convention::Normal));
        }
    }
}

#[test]
fn every_answer_says_what_it_rests_on() {
    let kind = |text: &str| ask(text, &Query::new()).how.kind;
    assert_eq!(kind(r#"octal(10**30,code="0.16")"#), HowKind::Period);
    assert_eq!(kind(r#"octal(1000,code="0.16")"#), HowKind::Table);
    assert_eq!(kind(r#"octal(10**30,code="0.8")"#), HowKind::Period);
    assert_eq!(kind(r#"octal(1000,code="0.3F")"#), HowKind::Table);
    let error = failure(r#"octal(10**30,code="0.3F")"#);
    assert!(error.kind() == ErrorKind::Budget && error.to_string().contains("only observed"), "{error}");
    for text in ["grundys_game(10**30)", r#"subtraction(10**30,S="primes")"#] {
        assert!(failure(text).to_string().contains("no known period"));
    }
}

#[test]
fn a_member_larger_than_the_heap_plays_no_part() {
    assert_eq!(normal("subtraction(10**12+1,S=[1,2,10**15])"), 2);
    assert_eq!(normal("all_but(10**12,S=[10**15])"), 10u64.pow(12));
    assert_eq!(failure("subtraction(10**16,S=[1,2,10**15])").kind(), ErrorKind::Budget);
    // Taking 1 or an even number k repeats 0, 1 until heap k, whose options have both values.
    assert_eq!(normal("subtraction(2**21-1,S=[1,2**21]) + subtraction(2**21,S=[1,2**21])"), 3);
}

#[test]
fn coins_with_huge_numbers_have_winning_moves() {
    let mut rng = Rng::with_seed(3);
    for _ in 0..40 {
        let [a, b, c, d] = [(); 4].map(|()| (rng.u128(..) >> rng.u32(..120)) + 1);
        let corners = format!("turning_corners(({a},{b}),({c},{d}),(2**32,2**32),(3,2**200))");
        for text in [
            format!("turning_turtles({a},{a}+{b})"),
            format!("mock_turtles({a},{a}+{b},{a}+{b}+{c})"),
            corners,
        ] {
            wins(&text, Convention::Normal);
        }
        wins(&format!("turning_corners((2**64,2**64)) + nim({})", a >> 1), Convention::Normal);
    }
    wins("ruler(2**80+8,2**90+2)", Convention::Normal);
    let answer = ask("ruler(2**80) + ruler(2**79)", &Query::new());
    assert!(answer.outcome == Outcome::N && answer.moves.is_none() && answer.note.is_some());
}

#[test]
fn hackenbush_agrees_with_a_search_on_larger_pictures() {
    let mut rng = Rng::with_seed(4);
    for _ in 0..60 {
        let order = rng.usize(5..13);
        let mut edges: Vec<_> =
            (1..order).map(|vertex| (rng.usize(vertex.saturating_sub(3)..vertex), vertex)).collect();
        edges.extend((0..rng.usize(..4)).map(|_| (rng.usize(..order), rng.usize(..order))));
        let text = format!("hackenbush(graph({order},{edges:?}),ground=[0]) + nim({})", rng.u8(..5));
        agrees(&text, Convention::Normal, Method::Search);
    }
    assert_eq!(normal("hackenbush(path(100000),ground=[0])"), 99_999);
    wins("hackenbush(path(100000),ground=[7]) + nim(5)", Convention::Normal);
    wins("hackenbush(cycle(1001),ground=[0])", Convention::Normal);
}

#[test]
fn a_quotient_agrees_with_a_search_of_the_whole_sum() {
    let (mut rng, mut cited) = (Rng::with_seed(5), 0);
    for round in 0..27 {
        let code = ["0.77", "0.123", "0.75", "0.34", "0.53", "0.15", "0.71", "0.144", "0.B"][round % 9];
        let (a, b) = (rng.u32(14..22), rng.u32(5..10));
        let other = ["nim(3)", "nim(5)", "dawsons_kayles(9)", "kayles(4)", "laskers_nim(3)"][rng.usize(..5)];
        let text = format!(
            "octal({a},code={code:?}) + 2*octal({b},code={code:?}) + {other} + octal(6,code={code:?})"
        );
        cited += u32::from(
            agrees(&text, Convention::Misere, Method::Search).is_some_and(|id| id.starts_with("misere/")),
        );
    }
    assert!(cited > 12, "{cited}");
}

#[test]
fn huge_misere_sums_are_answered_from_a_proved_quotient() {
    let (mut rng, mut valued, misere) = (Rng::with_seed(6), 0, Query::new().convention(Convention::Misere));
    for game in ["kayles(#)", r#"octal(#,code="0.123")"#, r#"octal(#,code="0.15")"#] {
        for _ in 0..4 {
            let [a, b] = [(); 2].map(|()| game.replace('#', &rng.u64(1 << 40..).to_string()));
            let text = format!("{a} + {}*{b}", rng.u64(1..));
            let answer = ask(&text, &misere);
            assert_eq!(answer.how.id, Some("misere/period"));
            if let Some(value) = answer.value {
                let balanced = format!("{text} + nim({value})");
                assert_eq!(
                    ask(&balanced, &misere.clone().moves(Moves::None)).outcome,
                    Outcome::P,
                    "{balanced}"
                );
                valued += 1;
            }
            if answer.outcome == Outcome::N {
                wins(&text, Convention::Misere);
            }
        }
    }
    assert!(valued >= 4, "{valued}");
}

/// Sibert and Conway's solution: misère Kayles has the outcome of normal Kayles, but for these sums.
#[test]
fn misere_kayles_is_as_sibert_and_conway_found() {
    let (mut rng, mut solver, mut exceptions) = (Rng::with_seed(7), solver(), 0);
    for _ in 0..3000 {
        let pool = [1, 4, 5, 9, 12, 17, 20, 25, rng.u64(1..200)];
        let pool: Vec<_> = pool.into_iter().filter(|_| rng.bool()).collect();
        let heaps: Vec<u64> = (0..rng.usize(1..8)).filter_map(|_| rng.choice(pool.clone())).collect();
        // Each group of sizes must hold an even (0) or odd (1) number of the heaps, and no heap lies outside the groups.
        let is = |groups: &[(&[u64], usize)]| {
            let count = |sizes: &[u64]| heaps.iter().filter(|heap| sizes.contains(heap)).count();
            groups.iter().all(|&(sizes, odd)| count(sizes) % 2 == odd)
                && groups.iter().map(|group| count(group.0)).sum::<usize>() == heaps.len()
        };
        let differs = is(&[(&[5], 0), (&[4, 1], 0)])
            || is(&[(&[17, 12, 9], 0), (&[20, 4, 1], 0)])
            || is(&[(&[25], 1), (&[17, 12, 9], 0), (&[20, 4, 1], 1)])
                && heaps.iter().filter(|&&heap| heap == 25).count() == 1
            || is(&[(&[5], 1), (&[4, 1], 1)])
            || is(&[(&[5], 0), (&[4, 1], 1)])
            || is(&[(&[9], 1), (&[4, 1], 0)])
            || is(&[(&[12], 1), (&[4, 1], 0)]) && heaps.iter().filter(|&&heap| heap == 12).count() == 1
            || is(&[(&[17, 12, 9], 0), (&[20, 4, 1], 1)])
            || is(&[(&[25], 1), (&[9], 1), (&[4, 1], 1)])
                && heaps.iter().filter(|&&heap| heap == 25).count() == 1;
        if heaps.iter().sum::<u64>() > 32 {
            let position = heaps
                .iter()
                .map(|heap| format!("kayles({heap})"))
                .collect::<Vec<_>>()
                .join("+")
                .parse()
                .unwrap();
            let query = Query::new().outcome_only(true).moves(Moves::None);
            let [normal, misere] = CONVENTIONS.map(|convention| {
                solver.solve(&position, &query.clone().convention(convention)).unwrap().outcome
            });
            assert_eq!(normal != misere, differs, "{heaps:?}");
            exceptions += u32::from(differs);
        }
    }
    assert!(exceptions > 50, "{exceptions}");
}
