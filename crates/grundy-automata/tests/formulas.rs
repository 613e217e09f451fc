//! Holds the automata of seeded terms to plain arithmetic.

use grundy_automata::Automata;
use grundy_core::{Budget, Limits};
use grundy_logic::{Bitwise, Logic, Numeration, Term};
use num_bigint::{BigInt, BigUint};

const NUMERATIONS: [Numeration; 5] = [
    Numeration::Base(2),
    Numeration::Base(3),
    Numeration::Base(10),
    Numeration::Zeckendorf,
    Numeration::Pell,
];

fn automata(numeration: Numeration) -> Automata {
    Automata::new(numeration, &Budget::new(Limits::with_memory(1 << 30)))
}

/// A term, and its value at each point.
fn draw(
    depth: u32,
    on: &[(Term, Vec<i128>)],
    numeration: Numeration,
    logic: &mut Logic,
    rng: &mut fastrand::Rng,
) -> (Term, Vec<i128>) {
    if depth == 0 {
        return on[rng.usize(..on.len())].clone();
    }
    let ((a, xs), (b, ys)) =
        (draw(depth - 1, on, numeration, logic, rng), draw(rng.u32(..depth), on, numeration, logic, rng));
    let k = [-3, -2, -1, 2, 3][rng.usize(..5)];
    let floor = |x: i128| if k > 0 { x.div_euclid(k) } else { (-x).div_euclid(-k) };
    let (term, value): (Term, Box<dyn Fn(i128, i128) -> i128>) = match (rng.u8(..11), numeration) {
        (0, _) => (logic.add_times(a, k, b), Box::new(|x, y| x + k * y)),
        (1, _) => (logic.affine(-1, a, 50 * k), Box::new(|x, _| 50 * k - x)),
        (2, _) => (logic.quotient(a, &k.into()), Box::new(|x, _| floor(x))),
        (3, _) => (logic.remainder(a, &k.into()), Box::new(|x, _| x - k * floor(x))),
        (4, _) => (logic.in_order(a, b)[0], Box::new(i128::min)),
        (5, _) => (logic.size(a), Box::new(|x, _| x.abs())),
        (6, Numeration::Base(2)) => (logic.bitwise(Bitwise::And, a, b), Box::new(|x, y| x & y)),
        (7, Numeration::Base(2)) => (logic.bitwise(Bitwise::Or, a, b), Box::new(|x, y| x | y)),
        (8, Numeration::Base(2)) => (logic.bitwise(Bitwise::Xor, a, b), Box::new(|x, y| x ^ y)),
        (9, Numeration::Base(2)) => {
            (logic.power_above(a), Box::new(|x, _| (x.unsigned_abs() + 1).next_power_of_two() as i128))
        }
        (6, Numeration::Zeckendorf) if depth == 1 => (logic.root(1, a), Box::new(|x, _| (5 * x * x).isqrt())),
        (6, Numeration::Pell) if depth == 1 => (logic.root(2, a), Box::new(|x, _| (2 * x * x).isqrt())),
        (10, _) => {
            let var = logic.fresh();
            let own = logic.var(var);
            let double = logic.affine(2, own, 0);
            let reaches = logic.at_most(a, double);
            let (least, moved) = (logic.least(var, reaches), logic.add_times(own, 1, b));
            (logic.substitute_in(moved, var, least), Box::new(|x, y| (x.max(0) + 1) / 2 + y))
        }
        _ => (logic.add_times(a, -1, b), Box::new(|x, y| x - y)),
    };
    (term, xs.iter().zip(ys).map(|(&x, y)| value(x, y)).collect())
}

#[test]
fn seeded_terms_have_their_values_and_no_others() {
    let mut rng = fastrand::Rng::with_seed(1);
    for (numeration, rounds) in NUMERATIONS.into_iter().zip([300, 60, 10, 60, 30]) {
        for round in 0..rounds {
            let (mut logic, automata) = (Logic::default(), automata(numeration));
            let vars = [(); 3].map(|()| logic.fresh());
            let mut points =
                || Vec::from_iter((0..40).map(|place| rng.i128(0..[4, 20, 200, 1 << 50][place % 4])));
            let on = [vars[0], vars[1]].map(|var| (logic.var(var), points()));
            let depth = 1 + round % if numeration == Numeration::Base(2) { 3 } else { 2 };
            let (term, values) = draw(depth, &on, numeration, &mut logic, &mut rng);
            let (size, result, natural) = (logic.size(term), logic.var(vars[2]), logic.is_natural(term));
            let gives = logic.equal(result, size);
            let [gives, natural] = [gives, natural].map(|formula| automata.decide(&logic, formula).unwrap());
            for (place, value) in values.into_iter().enumerate() {
                let point = on.each_ref().map(|own| BigUint::from(own.1[place] as u128));
                let found =
                    automata.list(&automata.at(&gives, &vars[..2], &point).unwrap(), &vars[2..], 5).unwrap();
                assert_eq!(
                    found,
                    Some(vec![vec![value.unsigned_abs().into()]]),
                    "{numeration}, round {round}, {point:?}"
                );
                assert_eq!(
                    automata.contains(&natural, &vars[..2], &point),
                    value >= 0,
                    "{numeration}, round {round}"
                );
                let [least, most] = logic.bounds(term);
                assert!(
                    least.iter().all(|least| *least <= value.into())
                        && most.iter().all(|most| *most >= value.into())
                );
            }
        }
    }
}

#[test]
fn tuples_are_counted_and_the_least_is_found() {
    for numeration in NUMERATIONS {
        let (mut logic, automata) = (Logic::default(), automata(numeration));
        let (vars, side) = ([logic.fresh(), logic.fresh()], BigInt::from(10).pow(18));
        let ([x, y], end) = (vars.map(|var| logic.var(var)), logic.number(side.clone()));
        let [rises, is_within] = [logic.less(x, y), logic.at_most(y, end)];
        let (triangle, beyond) = (logic.all([rises, is_within]), logic.not(is_within));
        let count = |formula| {
            automata.count(&automata.decide(&logic, formula).unwrap(), &vars).unwrap().map(BigInt::from)
        };
        assert_eq!([triangle, rises, is_within].map(count), [Some(&side * (&side + 1) / 2), None, None]);
        let first = automata.first(&automata.decide(&logic, beyond).unwrap(), &vars[1..]).unwrap();
        assert_eq!(BigInt::from(first[0].clone()), side + 1);
    }
}

#[test]
fn powers_are_those_of_the_base_alone() {
    let mut logic = Logic::default();
    let var = logic.fresh();
    let own = logic.var(var);
    let formula = logic.is_power(own, 9);
    let ternary = automata(Numeration::Base(3));
    let powers = ternary.decide(&logic, formula).unwrap();
    assert_eq!(
        Vec::from_iter((0..999u32).filter(|&n| ternary.contains(&powers, &[var], &[n.into()]))),
        [1, 9, 81, 729]
    );
    assert!(
        [Numeration::Base(2), Numeration::Pell]
            .iter()
            .all(|&other| automata(other).decide(&logic, formula).is_err())
    );
}
