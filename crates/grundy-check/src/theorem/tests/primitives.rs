//! The automata of formulas, against plain arithmetic.

use grundy_logic::{Bitwise, Formula, Logic, Node, Numeration, Var};

use super::budget;
use super::games::{BINARY, automaton, holds, is};
use crate::Failure;
use crate::theorem::automaton::Automata;

const NUMERATIONS: [Numeration; 5] =
    [BINARY, Numeration::Base(3), Numeration::Base(10), Numeration::Zeckendorf, Numeration::Pell];

/// Compares a formula with the truth on a box, and at some more points.
fn compare<const N: usize>(
    numeration: Numeration,
    make: impl FnOnce(&mut Logic, [Var; N]) -> Formula,
    truth: impl Fn([u64; N]) -> bool,
    more: impl IntoIterator<Item = [u64; N]>,
) {
    let mut logic = Logic::default();
    let vars = [(); N].map(|()| logic.fresh());
    let formula = make(&mut logic, vars);
    let set = automaton(&mut logic, numeration, formula, &vars).unwrap();
    let side = [1, 1100, 40, 13u64][N];
    let near =
        (0..side.pow(N as u32)).map(|code| std::array::from_fn(|place| code / side.pow(place as u32) % side));
    for point in near.chain(more) {
        assert_eq!(
            holds(&set, numeration, &point),
            truth(point),
            "{:?} at {point:?} in {numeration}",
            logic.node(formula)
        );
    }
}

#[test]
fn linear_constraints() {
    let mut random = fastrand::Rng::with_seed(1);
    for (numeration, round) in
        NUMERATIONS.into_iter().flat_map(|numeration| (0..8).map(move |round| (numeration, round)))
    {
        let (a, b) = (random.i64(-4..=4), random.i64(1..=4));
        let constant =
            [random.i64(-8..=8), random.i64(-40..=40), 3_000_000_000_000, -3_000_000_000_000][round % 4];
        let sum = |[x, y]: [u64; 2]| a * x as i64 + b * y as i64 + constant;
        // These lie along the line where the sum is 0.
        let far = Vec::from_iter((0..300).map(|_| {
            let x = random.u64(..1 << 44);
            [x, (-sum([x, 0]) / b + random.i64(-1..=1)).unsigned_abs()]
        }));
        let terms = |[x, y]: [Var; 2]| vec![(x, a.into()), (y, b.into())];
        compare(
            numeration,
            |logic, vars| logic.formula(Node::Zero(terms(vars), constant.into())),
            |point| sum(point) == 0,
            far.clone(),
        );
        compare(
            numeration,
            |logic, vars| logic.formula(Node::Natural(terms(vars), constant.into())),
            |point| sum(point) >= 0,
            far,
        );
    }
}

#[test]
fn an_adder_that_drops_a_carry_is_noticed() {
    let budget = budget();
    for numeration in NUMERATIONS {
        let within =
            |bound| Automata { numeration, budget: &budget }.compare_within(&[3, 2, -1], 0, bound).unwrap();
        assert!(within(1.0).is_none() && within(16.0).is_some(), "{numeration}");
    }
}

#[test]
fn operations_on_bits() {
    for operation in [Bitwise::And, Bitwise::Or, Bitwise::Xor] {
        let of = |x: u64, y: u64| [x & y, x | y, x ^ y][operation as usize];
        compare(
            BINARY,
            |logic, [x, y, z]| logic.formula(Node::Bits(operation, [z, x, y])),
            |[x, y, z]| of(z, x) == y,
            [],
        );
        compare(
            BINARY,
            |logic, [x, y]| logic.formula(Node::Bits(operation, [x, y, x])),
            |[x, y]| of(x, y) == x,
            [],
        );
    }
}

#[test]
fn powers() {
    for (base, power) in [(2, 2u64), (2, 8), (3, 3), (3, 9), (10, 10)] {
        let is_power = |[x]: [u64; 1]| (0..64).any(|exponent| power.checked_pow(exponent) == Some(x));
        let far = (0..18).map(|exponent| [u64::from(base).pow(exponent)]);
        compare(Numeration::Base(base), |logic, [x]| logic.formula(Node::Power(x, power)), is_power, far);
    }
}

#[test]
fn beatty_sequences() {
    let mut random = fastrand::Rng::with_seed(2);
    for (m, numeration) in [(1, Numeration::Zeckendorf), (2, Numeration::Pell)] {
        let floor = |x: u64| (m * x + (u128::from(m * m + 4) * u128::from(x).pow(2)).isqrt() as u64) / 2;
        let far =
            (0..900).map(|round| (random.u64(1..1 << 50), round % 3)).map(|(x, gap)| [x, floor(x) + gap - 1]);
        compare(
            numeration,
            |logic, vars| logic.formula(Node::Beatty(m as u32, vars)),
            |[x, y]| floor(x) == y,
            far,
        );
    }
}

#[test]
fn a_hidden_number_may_be_longer_than_the_others() {
    for numeration in NUMERATIONS {
        let make = |logic: &mut Logic, [x]: [Var; 1]| {
            let hidden = logic.fresh();
            let [x, y] = [x, hidden].map(|var| logic.var(var));
            let sum = logic.add_times(x, 3, y);
            let equation = is(logic, sum, 1_000_000);
            logic.exists(&[hidden], equation)
        };
        compare(numeration, make, |[x]| x % 3 == 1 && x <= 1_000_000, [[1_000_000], [1_000_003]]);
    }
}

#[test]
fn renaming_merges_tracks_and_captures_nothing() {
    for numeration in NUMERATIONS {
        let merged = |logic: &mut Logic, [x, y]: [Var; 2]| {
            let z = logic.fresh();
            let sum =
                logic.formula(Node::Zero(vec![(x, 1.into()), (y, (-1).into()), (z, 1.into())], 0.into()));
            logic.rename(sum, z, x)
        };
        compare(numeration, merged, |[x, y]| 2 * x == y, []);
        let shadowed = |logic: &mut Logic, [y]: [Var; 1]| {
            let x = logic.fresh();
            let double = logic.formula(Node::Zero(vec![(y, 2.into()), (x, (-1).into())], 0.into()));
            let is_even = logic.exists(&[y], double);
            logic.rename(is_even, x, y)
        };
        compare(numeration, shadowed, |[y]| y % 2 == 0, []);
    }
}

#[test]
fn what_a_numeration_lacks_is_refused() {
    let [x, y] = [Var(0), Var(1)];
    let cases = [
        (Numeration::Base(4), Node::Bits(Bitwise::Xor, [x, x, y])),
        (Numeration::Zeckendorf, Node::Bits(Bitwise::And, [x, x, y])),
        (Numeration::Base(4), Node::Power(x, 2)),
        (BINARY, Node::Power(x, 6)),
        (Numeration::Zeckendorf, Node::Power(x, 2)),
        (Numeration::Zeckendorf, Node::Beatty(2, [x, y])),
        (Numeration::Pell, Node::Beatty(1, [x, y])),
        (BINARY, Node::Beatty(1, [x, y])),
        (BINARY, Node::TooLarge),
    ];
    for (numeration, node) in cases {
        let mut logic = Logic::default();
        let formula = logic.formula(node.clone());
        assert!(
            matches!(automaton(&mut logic, numeration, formula, &[x, y]), Err(Failure::Flaw(_))),
            "{node:?}"
        );
    }
}
