//! The Euclid games, Fibonacci nim and i-Mark, past the reach of the conformance suite.

use std::time::Duration;

use fastrand::Rng;
use grundy::{
    Answer, Budget, Convention, ErrorKind, HowKind, Method, Moves, Outcome, Position, Query, Solver,
};

use crate::common::CONVENTIONS;

/// One solver for many questions, so that its tables are kept.
struct Asker(Solver, Convention);

impl Asker {
    fn new(convention: Convention) -> Self {
        Self(Solver::new(Budget::new().threads(1).memory(1 << 30)), convention)
    }

    fn ask(&mut self, text: &str, query: Query) -> Answer {
        let answer = self.0.solve(&text.parse().unwrap(), &query.convention(self.1));
        answer.unwrap_or_else(|error| panic!("{text:.200} in {} play: {error}", self.1))
    }

    fn value(&mut self, text: &str) -> usize {
        self.ask(text, Query::new().moves(Moves::None)).value.unwrap().to_u64().unwrap() as usize
    }

    fn outcome(&mut self, text: &str) -> Outcome {
        self.ask(text, Query::new().moves(Moves::None).outcome_only(true)).outcome
    }

    /// The value, and every winning move in sorted order.
    fn all(&mut self, text: &str, method: Method) -> (Option<u64>, Vec<(String, String)>) {
        let answer = self.ask(text, Query::new().method(method).moves(Moves::All));
        let mut moves: Vec<_> =
            answer.moves.unwrap().into_iter().map(|found| (found.text, found.to)).collect();
        moves.sort();
        (answer.value.and_then(|value| value.to_u64()), moves)
    }

    fn check_against_plain(&mut self, text: &str) {
        assert_eq!(self.all(text, Method::Auto), self.all(text, Method::Plain), "{text} in {} play", self.1);
    }

    /// An N-position must have a winning move, and each must lead to a P-position.
    fn check_moves(&mut self, text: &str, moves: Moves) {
        let answer = self.ask(text, Query::new().outcome_only(true).moves(moves));
        let moves = answer.moves.unwrap();
        assert_eq!(moves.is_empty(), answer.outcome == Outcome::P, "{text:.200}");
        moves.iter().for_each(|found| assert_eq!(self.outcome(&found.to), Outcome::P, "{text:.200}"));
    }
}

fn mex(values: &[usize], convention: Convention) -> usize {
    match values {
        [] => usize::from(convention == Convention::Misere),
        _ => (0..).find(|value| !values.contains(value)).unwrap(),
    }
}

const EUCLIDS: [&str; 3] = ["euclid", "grossman", "m_euclid"];

/// The pair whose quotients these are.
fn pair_of(quotients: &[u128]) -> (u128, u128) {
    quotients.iter().rev().fold((0, 1), |(a, b), q| (b, q * b + a))
}

#[test]
fn euclid_games_agree_with_the_plain_method_on_runs_of_quotients() {
    let mut rng = Rng::with_seed(1);
    for mut asker in CONVENTIONS.map(Asker::new) {
        for _ in 0..150 {
            let mut quotients = vec![rng.u128(1..=4); rng.usize(1..=20)];
            quotients.extend((0..rng.usize(..4)).map(|_| rng.u128(1..=5)));
            let ((a, b), scale) = (pair_of(&quotients), rng.u128(1..=3));
            for name in EUCLIDS {
                asker.check_against_plain(&format!("{name}({},{})", a * scale, b * scale));
                asker.check_against_plain(&format!("{name}({b},{a}) + nim({})", rng.u8(..5)));
            }
        }
        asker.check_against_plain("euclid(2**64-1,2**64//3)");
    }
}

#[test]
fn the_three_euclid_games_differ_only_on_equal_quotients() {
    let mut asker = Asker::new(Convention::Normal);
    for (a, b) in (1..=60u64).flat_map(|b| (1..=b).map(move |a| (a, b))) {
        let pairs = std::iter::successors(Some((a, b)), |&(a, b)| (b % a > 0).then_some((b % a, a)));
        let q: Vec<u64> = pairs.map(|(a, b)| b / a).collect();
        let [euclid, grossman, m_euclid] =
            EUCLIDS.map(|name| asker.value(&format!("{name}({a},{b})")) as i64);
        let n = q.len() - 1;
        let (sign, level) =
            (if n.is_multiple_of(2) { 1 } else { -1 }, q[..n].iter().all(|&each| each == q[0]));
        assert_eq!(grossman, euclid - sign * i64::from(level && q[n] == q[0]), "{a},{b}");
        assert!(n == 0 || m_euclid == euclid - sign * i64::from(level && q[n] >= q[0]), "{a},{b}");
    }
}

/// F(index), as an expression. The powers of 2^k modulo 4^k - 2^k - 1 hold two Fibonacci numbers as their digits.
fn fibonacci(index: u32) -> String {
    format!("(2**({index}*{index})%(4**{index}-2**{index}-1)//2**{index})")
}

#[test]
fn huge_euclid_games_have_winning_moves_to_any_value() {
    for mut asker in CONVENTIONS.map(Asker::new) {
        for name in EUCLIDS {
            for text in
                ["(10**18,7**15)", "(3**500,2**900)", "(10**40,3) + nim(10**30)", "(7,10**40) + nim(10**50)"]
            {
                asker.check_moves(&format!("{name}{text}"), Moves::All);
            }
        }
        // Play from two Fibonacci numbers in a row is forced, down to (1,1).
        for index in [500, 501] {
            let value = asker.value(&format!("grossman({},{})", fibonacci(index), fibonacci(index + 1)));
            assert_eq!(value, (index as usize + 1 + usize::from(asker.1 == Convention::Misere)) % 2);
        }
    }
}

/// Each row of Fibonacci nim in full, by the definition.
fn fibonacci_rows(count: usize, convention: Convention) -> Vec<Vec<usize>> {
    let mut rows: Vec<Vec<usize>> = Vec::new();
    for n in 0..count {
        let (mut row, mut seen, mut mex) = (vec![mex(&[], convention)], [false; 64], 0);
        for take in 1..=n {
            seen[rows[n - take][(2 * take).min(n - take)]] = true;
            mex += seen[mex..].iter().take_while(|&&seen| seen).count();
            row.push(mex);
        }
        rows.push(row);
    }
    rows
}

#[test]
fn fibonacci_nim_agrees_with_its_full_rows() {
    let mut rng = Rng::with_seed(2);
    for mut asker in CONVENTIONS.map(Asker::new) {
        let rows = fibonacci_rows(3000, asker.1);
        for _ in 0..3000 {
            let n = rng.usize(..rows.len()) >> rng.u8(..3);
            let r = rng.usize(..=n) >> (rng.u8(..4) * rng.u8(..4));
            let goal = if asker.1 == Convention::Normal { rng.usize(..6) } else { 0 };
            let rest = if goal > 0 { format!(" + nim({goal})") } else { String::new() };
            let (value, moves) = asker.all(&format!("fibonacci_nim({n},{r}){rest}"), Method::Auto);
            assert_eq!(value, Some((rows[n][r] ^ goal) as u64), "{n},{r}");
            let takes = (1..=r).filter(|take| rows[n - take][(2 * take).min(n - take)] == goal);
            let mut expected: Vec<_> =
                takes.map(|take| format!("fibonacci_nim({},{}){rest}", n - take, 2 * take)).collect();
            let mut found: Vec<_> = moves
                .into_iter()
                .filter(|found| !found.0.starts_with("in nim"))
                .map(|found| found.1)
                .collect();
            expected.sort();
            found.sort();
            assert_eq!(found, expected, "{n},{r} to {goal} in {} play", asker.1);
        }
        (0..60).for_each(|n| asker.check_against_plain(&format!("fibonacci_nim({n})")));
    }
}

#[test]
fn fibonacci_nim_starts_and_grows_as_proved() {
    let mut asker = Asker::new(Convention::Normal);
    let whole: Vec<usize> = (0..1500).map(|n| asker.value(&format!("fibonacci_nim({n},{n})"))).collect();
    let firsts: Vec<usize> = (0..whole.len()).filter(|&n| n == 0 || whole[n] != whole[n - 1]).collect();
    assert_eq!(
        firsts[..25],
        [
            0, 1, 2, 3, 5, 8, 12, 16, 22, 33, 42, 58, 85, 104, 142, 172, 240, 310, 373, 489, 606, 707, 830,
            1066, 1263
        ]
    );
    assert!(firsts.iter().enumerate().all(|(value, &n)| whole[n] == value));
    for n in 1..1000usize {
        let is_fibonacci =
            [5 * n * n + 4, 5 * n * n - 4].iter().any(|square| square.isqrt().pow(2) == *square);
        assert_eq!(asker.value(&format!("fibonacci_nim({n})")), if is_fibonacci { 0 } else { whole[n] });
        assert!(whole[(3 * n).div_ceil(2)] > whole[n]);
        assert_eq!(asker.outcome(&format!("fibonacci_nim({n},{n}) + nim({})", whole[n])), Outcome::P);
    }
    // The bounds at 10^18 are 102 and 2 * 10^9 + 1.
    let query = Query::new().outcome_only(true).moves(Moves::None);
    for (heap, ruled_out) in [(101, true), (102, false), (2_000_000_001, false), (2_000_000_002u64, true)] {
        let position = format!("fibonacci_nim(10**18) + nim({heap})").parse().unwrap();
        assert_eq!(grundy::solve(&position, &query).is_ok(), ruled_out, "{heap}");
    }
}

#[test]
fn huge_fibonacci_nim_has_moves_to_each_low_value() {
    let mut asker = Asker::new(Convention::Normal);
    let (even, odd) = (fibonacci(100), fibonacci(101));
    for n in [even.to_string(), odd.to_string(), format!("{even}+4"), format!("{odd}-1"), "10**30".into()] {
        for goal in 0..4 {
            let after = |take: u32| format!("fibonacci_nim({n}-{take},{}) + nim({goal})", 2 * take);
            let text = format!("fibonacci_nim({n},40) + nim({goal})");
            let wins = (1..=40).any(|take| asker.outcome(&after(take)) == Outcome::P);
            assert!(!wins || asker.outcome(&text) == Outcome::N, "{text}");
            asker.check_moves(&text, Moves::One);
        }
    }
    for mut asker in CONVENTIONS.map(Asker::new) {
        asker.check_moves("fibonacci_nim(10**100)", Moves::All);
        asker.check_moves("fibonacci_nim(3**20000)", Moves::One);
    }
    (1..4).for_each(|goal| asker.check_moves(&format!("fibonacci_nim(7**300) + nim({goal})"), Moves::One));
}

fn imark_values(count: usize, s: &[usize], d: &[usize], convention: Convention) -> Vec<usize> {
    let mut values = Vec::new();
    for n in 0..count {
        let quotients = d.iter().filter(|&&d| n > 0 && n % d == 0).map(|d| n / d);
        let options = s.iter().filter_map(|&s| n.checked_sub(s)).chain(quotients);
        values.push(mex(&options.map(|option| values[option]).collect::<Vec<_>>(), convention));
    }
    values
}

/// Holds the value of a heap, and the number of its moves to `goal`, to the definition. Says how the value is known.
fn check_imark(
    asker: &mut Asker,
    n: usize,
    (s, d): (&[usize], &[usize]),
    values: &[usize],
    goal: usize,
) -> Option<&'static str> {
    let text = format!("imark({n},S={s:?},D={d:?})");
    let answer = asker.ask(&text, Query::new().moves(Moves::None));
    assert_eq!(answer.value.unwrap(), values[n] as u64, "{text} in {} play", asker.1);
    let (text, goal) =
        if asker.1 == Convention::Normal { (format!("{text} + nim({goal})"), goal) } else { (text, 0) };
    let quotients = d.iter().filter(|&&d| n > 0 && n.is_multiple_of(d)).map(|d| n / d);
    let options = s.iter().filter_map(|&s| n.checked_sub(s)).chain(quotients);
    let expected = options.filter(|&option| values[option] == goal).count() + usize::from(values[n] < goal);
    assert_eq!(asker.all(&text, Method::Auto).1.len(), expected, "{text} in {} play", asker.1);
    answer.how.id
}

#[test]
fn the_closed_forms_of_imark_agree_with_the_definition() {
    let mut asker = Asker::new(Convention::Normal);
    let intervals = (2..=5).flat_map(|t| (2..=2 * t + 1).map(move |d| ((1..t).collect::<Vec<_>>(), d)));
    for (s, d) in intervals.chain([3, 5, 7, 9].map(|d| (vec![2], d))) {
        let values = imark_values(20_000, &s, &[d], asker.1);
        // The greatest value marks the chains.
        let marks = (0..values.len() - 5).filter(|&n| values[n] > s.len()).rev().take(6);
        for n in (0..70).chain(marks.flat_map(|n| n.saturating_sub(1)..n + 5)) {
            check_imark(&mut asker, n, (&s, &[d]), &values, n / 3 % (s.len() + 2));
        }
    }
}

#[test]
fn convergence_agrees_with_the_definition() {
    let sets: [(&[usize], &[usize]); 8] = [
        (&[1], &[2, 3]),
        (&[1], &[2, 4]),
        (&[1], &[5, 7]),
        (&[1], &[2, 3, 5]),
        (&[2], &[2, 3]),
        (&[1, 2], &[2, 3]),
        (&[1, 3], &[3, 4]),
        (&[1, 2], &[2]),
    ];
    let (mut rng, mut converged) = (Rng::with_seed(3), 0);
    for (convention, (s, d)) in
        CONVENTIONS.into_iter().flat_map(|convention| sets.map(|sets| (convention, sets)))
    {
        let values = imark_values(if d.len() > 2 { 800_000 } else { 300_000 }, s, d, convention);
        for _ in 0..12 {
            // A new solver has no table to prefer.
            let n = values.len() - rng.usize(1..20_000);
            let how = check_imark(&mut Asker::new(convention), n, (s, d), &values, rng.usize(..4));
            converged += usize::from(how == Some("imark/converge"));
        }
    }
    assert!(converged >= 100, "{converged}");
}

#[test]
fn the_table_of_imark_agrees_with_the_definition_at_every_width() {
    let mut rng = Rng::with_seed(4);
    for mut asker in CONVENTIONS.map(Asker::new) {
        let wide = [62, 63, 254, 255].map(|count| ((1..=count).collect(), vec![2]));
        for (s, d) in
            wide.into_iter().chain([(vec![40, 700, 5000], vec![2, 3, 4099]), (vec![1, 90], vec![2, 7])])
        {
            let values = imark_values(if s.len() > 3 { 800 } else { 13_000 }, &s, &d, asker.1);
            let top = (0..values.len()).max_by_key(|&n| values[n]).unwrap();
            for n in (0..20).map(|_| rng.usize(..values.len())).chain([0, top]) {
                check_imark(&mut asker, n, (&s, &d), &values, 0);
            }
        }
        assert_eq!(
            asker.value("imark(70000,S=range(69999,140000),D=[2])"),
            asker.value("imark(70000,S=[69999,70000],D=[2])")
        );
        for text in [
            "imark(50,S=[1,10**30],D=[2,10**30])",
            "imark(2**64-1,S=[2**62],D=[3,5])",
            "imark(2,S=[1],D=[2])",
        ] {
            asker.check_against_plain(text);
        }
    }
}

#[test]
fn huge_imark_has_winning_moves() {
    for mut asker in CONVENTIONS.map(Asker::new) {
        (0..3).for_each(|more| asker.check_moves(&format!("imark(10**18+{more},S=[1],D=[2,3])"), Moves::All));
    }
    let mut asker = Asker::new(Convention::Normal);
    for sets in ["S=[1,2],D=[4]", "S=[1,2],D=[5]", "S=[2],D=[5]", "S=[1],D=[10**30+1]"] {
        (0..3).for_each(|more| asker.check_moves(&format!("imark(20**3000+{more},{sets})"), Moves::All));
    }
    // The chain that starts at td, where the value is t.
    assert_eq!(asker.value("imark((40*4**5000-4)//3,S=[1,2],D=[4])"), 3);
    assert_eq!(asker.outcome("imark(10**18,S=[1,2],D=[2,4]) + nim(5)"), Outcome::N);
    asker.check_moves("imark(6**30,S=[1],D=[2,3]) + nim(2)", Moves::All);
}

#[test]
fn the_values_of_imark_recur_with_short_gaps() {
    let (mut asker, values) =
        (Asker::new(Convention::Normal), imark_values(1_000_000, &[1], &[2, 3], Convention::Normal));
    for (value, (first, gap)) in [(0, 4), (1, 8), (3, 19), (60, 234)].into_iter().enumerate() {
        let heaps: Vec<usize> = (0..values.len()).filter(|&n| values[n] == value).collect();
        assert_eq!((heaps[0], heaps.windows(2).map(|pair| pair[1] - pair[0]).max()), (first, Some(gap)));
        assert_eq!(asker.value(&format!("imark({},S=[1],D=[2,3])", heaps[heaps.len() - 1])), value);
    }
}

#[test]
fn a_family_of_imark_goes_over_to_one_table() {
    let mut asker = Asker::new(Convention::Normal);
    let kinds: Vec<HowKind> = (0..200)
        .map(|more| asker.ask(&format!("imark(10**6+{more},S=[1],D=[2,3])"), Query::new()).how.kind)
        .collect();
    assert_eq!((kinds[0], &kinds[100..]), (HowKind::Theorem, &[HowKind::Table; 100][..]));
}

#[test]
fn budgets_are_kept() {
    let solve = |text: &str, budget: Budget| Solver::new(budget).solve(&text.parse().unwrap(), &Query::new());
    let (tight, brief) = (Budget::new().memory(1_100_000), Budget::new().timeout(Duration::from_millis(20)));
    assert_eq!(solve("imark(10**6,S=[1,100],D=[2])", tight.clone()).unwrap().how.kind, HowKind::Table);
    for (text, budget) in [
        ("imark(2*10**6,S=[1,100],D=[2])", &tight),
        ("imark(10**18,S=[2],D=[2,4])", &tight),
        ("imark(2**10**5,S=[1],D=[2,3])", &tight),
        ("imark(10**1000,S=[1],D=[2,3])", &brief),
        ("imark(10**8,S=[1,100],D=[2])", &brief),
        ("fibonacci_nim(17000)", &tight),
        ("fibonacci_nim(10**6)", &brief),
    ] {
        assert_eq!(solve(text, budget.clone()).unwrap_err().kind(), ErrorKind::Budget, "{text}");
    }
}

#[test]
fn bad_positions_name_the_rule_that_they_break() {
    for (text, message) in [
        ("grossman(0,3)", "`a` cannot be 0"),
        ("m_euclid(3,0)", "`b` cannot be 0"),
        ("euclid(-1,3)", "`a` cannot be negative"),
        ("fibonacci_nim(5,-1)", "`r` cannot be negative"),
        ("imark(5,S=[],D=[2])", "`S` cannot be empty"),
        ("imark(5,S=[1],D=[])", "`D` cannot be empty"),
        ("imark(5,S=[0],D=[2])", "`S` must be at least 1"),
        ("imark(5,S=[1],D=[3,1])", "`D` must be at least 2"),
        ("imark(5,S=1,D=[2])", "`S` must be a list"),
        ("imark(5,S=[1])", "needs `D`"),
    ] {
        let error = text.parse::<Position>().err().unwrap();
        assert!(error.kind() == ErrorKind::Input && error.to_string().contains(message), "{text}: {error}");
    }
}

#[test]
fn imark_converges_with_one_subtraction_and_large_divisors() {
    let value = |n: u64| {
        let position = format!("imark({n},S=[1],D=[5001,5003])").parse().unwrap();
        grundy::solve(&position, &grundy::Query::new()).unwrap().value.unwrap().to_u64().unwrap()
    };
    let n = 5001 * 5003 * 10u64.pow(10);
    let options = [n - 1, n / 5001, n / 5003].map(value);
    assert_eq!(Some(value(n)), (0..).find(|value| !options.contains(value)));
}
