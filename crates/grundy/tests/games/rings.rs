//! The game on rings, past the reach of the conformance suite.

use std::collections::{BTreeSet, HashMap};
use std::time::Duration;

use fastrand::Rng;
use grundy::{Budget, Convention, ErrorKind, Method, Moves, Outcome, Query, Solver};

use crate::common::{CONVENTIONS, agrees, ask, normal, refusal, solver, value, wins};

fn ring(p: u64, relations: &[String]) -> String {
    format!("ring_game(polynomials_mod({p},*{relations:?}))")
}

/// F_p[x,y]/(x^a, y^b), by its multiplication table. It shares no code with the game.
struct Truncated {
    p: usize,
    sides: [usize; 2],
}

impl Truncated {
    fn dimension(&self) -> usize {
        self.sides[0] * self.sides[1]
    }

    fn digits(&self, element: usize) -> Vec<usize> {
        (0..self.dimension()).map(|i| element / self.p.pow(i as u32) % self.p).collect()
    }

    fn number(&self, digits: &[usize]) -> usize {
        digits.iter().rev().fold(0, |number, digit| number * self.p + digit % self.p)
    }

    fn order(&self) -> usize {
        self.p.pow(self.dimension() as u32)
    }

    fn times(&self, u: usize, v: usize) -> usize {
        let ([a, b], mut product) = (self.sides, vec![0; self.dimension()]);
        for (i, c) in self.digits(u).into_iter().enumerate() {
            for (j, d) in self.digits(v).into_iter().enumerate() {
                if i % a + j % a < a && i / a + j / a < b {
                    product[i + j] += c * d;
                }
            }
        }
        self.number(&product)
    }

    fn plus(&self, u: usize, v: usize) -> usize {
        self.number(&Vec::from_iter(self.digits(u).iter().zip(self.digits(v)).map(|(c, d)| c + d)))
    }

    fn enlarged(&self, ideal: &BTreeSet<usize>, element: usize) -> BTreeSet<usize> {
        let multiples: BTreeSet<usize> = (0..self.order()).map(|r| self.times(r, element)).collect();
        multiples.iter().flat_map(|&u| ideal.iter().map(move |&v| self.plus(u, v))).collect()
    }

    fn value(&self, ideal: &BTreeSet<usize>, known: &mut HashMap<BTreeSet<usize>, u64>) -> u64 {
        if let Some(&value) = known.get(ideal) {
            return value;
        }
        let picks = (0..self.order()).filter(|element| !ideal.contains(element));
        let seen: BTreeSet<u64> = picks.map(|pick| self.value(&self.enlarged(ideal, pick), known)).collect();
        let value = (0..).find(|value| !seen.contains(value)).unwrap();
        known.insert(ideal.clone(), value);
        value
    }

    fn written(&self, element: usize) -> String {
        let term = |(i, c): (usize, usize)| format!("{c}*x^{}*y^{}", i % self.sides[0], i / self.sides[0]);
        Vec::from_iter(self.digits(element).into_iter().enumerate().map(term)).join("+")
    }
}

#[test]
fn quotients_agree_with_a_multiplication_table() {
    let mut rng = Rng::with_seed(1);
    for (p, sides) in [(2, [2, 3]), (3, [2, 2])] {
        let (table, mut known) = (Truncated { p, sides }, HashMap::new());
        for _ in 0..25 {
            // No constant term, or most would be units.
            let picks = [0; 2].map(|_| p * rng.usize(..table.order() / p));
            let ideal = picks.iter().fold([0].into(), |ideal, &pick| table.enlarged(&ideal, pick));
            let mut relations = vec![format!("x^{}", sides[0]), format!("y^{}", sides[1])];
            relations.extend(picks.map(|pick| table.written(pick)));
            let text = ring(p as u64, &relations);
            assert_eq!(normal(&text), table.value(&ideal, &mut known), "{text}");
        }
    }
}

fn polynomial(rng: &mut Rng, p: u64, degree: u64, letter: char) -> String {
    (0..degree).fold(format!("{letter}^{degree}"), |sum, i| format!("{sum}+{}*{letter}^{i}", rng.u64(..p)))
}

#[test]
fn factoring_a_polynomial_agrees_with_the_plain_rules() {
    let mut rng = Rng::with_seed(2);
    for (p, degree) in [(2, 9), (2, 7), (3, 5), (5, 4), (7, 3)].into_iter().cycle().take(40) {
        let text = ring(p, &[polynomial(&mut rng, p, degree, 't')]);
        for convention in CONVENTIONS {
            agrees(&text, convention, Method::Plain);
        }
    }
}

#[test]
fn rings_that_are_not_local_agree_with_the_plain_rules() {
    let mut rng = Rng::with_seed(3);
    for (p, a, b) in [(2, 2, 3), (2, 2, 4), (2, 3, 3), (3, 2, 2)].into_iter().cycle().take(24) {
        let mixed = ["", "+y", "+x*y"][rng.usize(..if a > 2 { 3 } else { 2 })];
        let text = ring(p, &[polynomial(&mut rng, p, a, 'x') + mixed, polynomial(&mut rng, p, b, 'y')]);
        for convention in CONVENTIONS {
            agrees(&text, convention, Method::Plain);
        }
    }
}

#[test]
fn the_published_local_rings_are_misere_p_positions() {
    let search = Query::new().convention(Convention::Misere).method(Method::Search);
    for (p, n) in [(2, 1), (2, 2), (2, 3), (2, 4), (2, 5), (3, 1), (3, 2), (5, 1)] {
        let text = ring(p, &["x^2".into(), format!("y^{}", n + 1), format!("x*y^{n}")]);
        assert_eq!(value(&text, &search), 0, "{text}");
    }
    let large = ring(1_000_003, &["x^2", "y^1001", "x*y^1000"].map(String::from));
    let answer = ask(&large, &Query::new().convention(Convention::Misere));
    assert_eq!((answer.outcome, answer.how.id), (Outcome::P, Some("ring/dual")));
}

#[test]
fn theorems_reach_rings_of_any_size() {
    assert_eq!(normal("ring_game(integers_mod(10**100))"), 200);
    // x^255 - 1 is the product of the irreducibles of degree 1, 2, 4 and 8, apart from x.
    assert_eq!(normal(r#"ring_game(polynomials_mod(2,"x^255-1"))"#), 1 + 1 + 3 + 30);
    assert_eq!(
        normal(r#"ring_game(product(integers_mod(6**50),polynomials_mod(7,"x^1000000")))"#),
        1_000_100
    );
    wins("ring_game(integers_mod(10**100))", Convention::Misere);
    wins(r#"ring_game(product(polynomials_mod(5,"x^9","y^9"),integers_mod(10**30)))"#, Convention::Misere);
    wins("ring_game(integers_mod(10**100)) + nim(77)", Convention::Normal);
}

#[test]
fn infinite_rings_are_solved_by_theorems() {
    let misere = Query::new().convention(Convention::Misere);
    for (ring, outcome) in [
        ("integers()", Outcome::N),
        (r#"polynomials(integers(),"x")"#, Outcome::N),
        (r#"polynomials(integers(),"x",mod=["x^2"])"#, Outcome::P),
        (r#"polynomials(integers_mod(5),"x")"#, Outcome::N),
        (r#"polynomials(integers_mod(5),"x","y")"#, Outcome::N),
        (r#"polynomials(integers_mod(5),"x","y",mod=["x^2"])"#, Outcome::P),
    ] {
        let text = format!("ring_game({ring})");
        let answer = ask(&text, &misere);
        let how = match ring.contains("\"y\"") || ring.contains("integers(),") {
            true => (Some("ring/polynomials"), None),
            false => (Some("ring/domain"), Some("cited")),
        };
        assert_eq!((answer.outcome, (answer.how.id, answer.how.method)), (outcome, how), "{text}");
        if outcome == Outcome::N {
            wins(&text, Convention::Misere);
        }
        wins(&text, Convention::Normal);
        let error = solver().solve(&text.parse().unwrap(), &misere.clone().method(Method::Search));
        assert!(error.unwrap_err().to_string().contains("infinite ring"), "{text}");
    }
}

#[test]
fn hard_rings_stop_at_the_budget() {
    let mut hasty = Solver::new(Budget::new().memory(1 << 28).timeout(Duration::from_millis(300)));
    for ring in [
        "integers_mod((2**521-1)*(2**607-1))",
        r#"polynomials_mod(2,"x^60000+x+1")"#,
        r#"polynomials_mod(2,"x^5","y^6")"#,
        r#"polynomials_mod(3,"x^100","y^100")"#,
    ] {
        let position = format!("ring_game({ring})").parse().unwrap();
        match hasty.solve(&position, &Query::new().moves(Moves::None)) {
            Ok(answer) => assert!(answer.value.is_none() && answer.note.is_some(), "{ring}"),
            Err(error) => assert_eq!(error.kind(), ErrorKind::Budget, "{ring}"),
        }
    }
}

#[test]
fn bad_input_is_refused_with_its_cause() {
    for (ring, cause) in [
        ("integers_mod(0)", "at least 1"),
        ("integers_mod(-3)", "cannot be negative"),
        (r#"polynomials_mod(4,"x^2")"#, "must be prime, and 4 is not"),
        (r#"polynomials_mod(2,"x*y")"#, "the ring is infinite"),
        (r#"polynomials_mod(2,"2x")"#, "expected `+`, `-` or `*`"),
        (r#"polynomials_mod(2,"(x+1)^2")"#, "expected an integer or a lower-case letter"),
        (r#"polynomials_mod(2,"x^99999999999999999999")"#, "below 2**64"),
        ("polynomials_mod(2,3)", "must be a string"),
        (r#"polynomials(integers(),"x","y")"#, "only one variable"),
        (r#"polynomials(integers_mod(2),"x","y","z")"#, "the ring is infinite"),
        (r#"polynomials(integers_mod(2),"x",mod=["y"])"#, "not a letter of the ring"),
        ("product(integers(),integers_mod(2))", "must be finite"),
        ("cyclic(4)", "does not make a ring"),
        ("12", "a ring is needed"),
    ] {
        let message = refusal(&format!("ring_game({ring})"));
        assert!(message.contains(cause), "{ring}: {message}");
    }
}
