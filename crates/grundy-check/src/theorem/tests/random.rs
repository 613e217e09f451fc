//! Random proofs, against values that are computed one by one.

use grundy_logic::{Encoding, Formula, Numeration};

use super::examples;
use super::games::{BINARY, Case, holds, is, part};

/// A game on a few positions, each with random options that are sums of lower ones, and its values.
fn finite_game(random: &mut fastrand::Rng, numeration: Numeration, encoding: Encoding) -> (Case, Vec<u64>) {
    let (mut case, mut values) = (Case::new(1, numeration, encoding), Vec::new());
    let misere = random.bool();
    let adds = !misere && (encoding == Encoding::Sets || (encoding, numeration) == (Encoding::Graph, BINARY));
    for heap in 0..6 {
        let mut options = Vec::new();
        for _ in 0..random.usize(..4) {
            let count = random.usize(..=if adds { 3 } else { 1 }).min(heap);
            let parts = Vec::from_iter((0..count).map(|_| random.usize(..heap)));
            options.push(parts.iter().map(|&own| values[own]).reduce(|a, b| a ^ b).unwrap_or(misere.into()));
            case.add_move(0, 0, |logic, heaps| {
                (
                    is(logic, heaps[0], heap as u64),
                    parts.iter().map(|&own| part(0, &[logic.number(own)])).collect(),
                )
            });
        }
        options.extend((misere && options.is_empty()).then_some(0));
        values.push((0..).find(|value| !options.contains(value)).unwrap());
    }
    let (name, end) = (case.names()[0], case.logic().number(values.len()));
    (case.statement.range, case.statement.misere) = (case.logic().less(name, end), misere);
    (case, values)
}

/// Claims these values for the first heaps, and none for the others.
fn claim_table(case: &mut Case, values: &[u64]) {
    let encoding = case.proof.encoding;
    case.proof.values[0].clear();
    for set in 0..[5, 3, 1, 1][encoding as usize] {
        case.add_automaton(0, |logic, terms| {
            let points = Vec::from_iter((0..).zip(values).map(|(heap, &value)| {
                let has_value = match encoding {
                    Encoding::Sets => Formula::of(value == set),
                    Encoding::Capped => Formula::of(value.min(2) == set),
                    Encoding::Graph => is(logic, terms[1], value),
                    Encoding::Powers => is(logic, terms[1], 1 << value),
                };
                let both = [is(logic, terms[0], heap), has_value];
                logic.all(both)
            }));
            logic.any(points)
        });
    }
}

#[test]
fn only_the_true_values_of_a_random_game_pass() {
    let mut random = fastrand::Rng::with_seed(3);
    for round in 0..80 {
        let encoding = [Encoding::Sets, Encoding::Capped, Encoding::Graph, Encoding::Powers][round % 4];
        let numerations = [BINARY, Numeration::Base(3), Numeration::Zeckendorf, Numeration::Pell];
        let numeration = numerations[if encoding == Encoding::Powers { 0 } else { round / 4 % 4 }];
        let (mut case, mut values) = finite_game(&mut random, numeration, encoding);
        claim_table(&mut case, &values);
        assert_eq!(case.flaw(), None, "round {round}");
        let heap = random.usize(..values.len());
        values[heap] = (values[heap].min(2) + random.u64(1..3)) % 3;
        claim_table(&mut case, &values);
        assert!(case.flaw().is_some(), "round {round}");
    }
}

#[test]
fn an_automaton_that_is_damaged_into_another_set_is_refused() {
    let mut random = fastrand::Rng::with_seed(4);
    let mut refused = 0;
    for whole in
        [examples::lasker(), examples::wythoff(1), examples::subtraction(Numeration::Pell, Encoding::Sets)]
    {
        for _ in 0..30 {
            let (mut case, index) = (whole.clone(), random.usize(..whole.proof.values[0].len()));
            let set = &mut case.proof.values[0][index];
            let arrow = random.usize(1..set.next.len());
            set.next[arrow] = random.u32(..set.accepts.len() as u32);
            let [old, new] = [&whole, &case].map(|case| &case.proof.values[0][index]);
            let differs = (0..10_000).any(|code| {
                let point = if old.tracks == 1 { vec![code] } else { vec![code % 100, code / 100] };
                holds(old, case.proof.numeration, &point) != holds(new, case.proof.numeration, &point)
            });
            if differs {
                assert!(case.flaw().is_some(), "{new:?}");
                refused += 1;
            }
        }
    }
    assert!(refused > 40, "{refused}");
}
