//! True theorems, with their proofs.

use grundy_logic::{Bitwise, Encoding, Expected, Formula, Logic, Measure, Node, Numeration, Part, Term};

use super::games::{BINARY, Case, automaton, is, modulo, part};

/// Take 1 or 2. The value is n % 3.
pub fn subtraction(numeration: Numeration, encoding: Encoding) -> Case {
    let mut case = Case::new(1, numeration, encoding);
    [1, 2].into_iter().for_each(|amount| case.add_subtraction(&[amount], false));
    case.claim(0, 3, |logic, heaps| {
        let value = modulo(logic, heaps[0], 3);
        if encoding == Encoding::Powers { power_of_small(logic, value) } else { value }
    });
    case
}

/// 2 to the power of 0, 1 or 2.
pub fn power_of_small(logic: &mut Logic, value: Term) -> Term {
    let (is_two, four, low) = (is(logic, value, 2), logic.number(4), logic.affine(1, value, 1));
    logic.choose(is_two, four, low)
}

pub fn xor(logic: &mut Logic, terms: &[Term]) -> Term {
    terms.iter().copied().reduce(|a, b| logic.bitwise(Bitwise::Xor, a, b)).unwrap()
}

pub fn nim(heaps: usize) -> Case {
    let mut case = Case::new(heaps, BINARY, Encoding::Graph);
    for heap in 0..heaps {
        case.add_subtraction(&Vec::from_iter((0..heaps).map(|own| i64::from(own == heap))), true);
    }
    case.claim(0, 0, xor);
    let names = case.names();
    case.statement.expected = Some(Expected::Value(xor(case.logic(), &names)));
    case
}

/// Take this amount from a heap, and leave the rest as two heaps of at least `least`.
fn add_split(case: &mut Case, amount: i64, least: i64) {
    case.add_move(0, 1, |logic, terms| {
        let (rest, least) = (logic.affine(1, terms[0], -amount), logic.number(least));
        let heaps = [terms[1], logic.add_times(rest, -1, terms[1])];
        let fit = heaps.map(|heap| logic.at_most(least, heap));
        (logic.all(fit), heaps.map(|heap| part(0, &[heap])).into())
    });
}

/// Nim in which a heap may also be split. The values 3 and 4 change places, modulo 4.
pub fn lasker() -> Case {
    let mut case = Case::new(1, BINARY, Encoding::Graph);
    case.add_subtraction(&[1], true);
    add_split(&mut case, 0, 1);
    case.claim(0, 0, |logic, heaps| {
        let (rest, is_empty) = (modulo(logic, heaps[0], 4), is(logic, heaps[0], 0));
        let [down, up] = [0, 3].map(|own| is(logic, rest, own));
        let down = [down, logic.not(is_empty)];
        let [down, up] = [logic.all(down), up].map(|formula| logic.indicator(formula));
        let raised = logic.add_times(heaps[0], 1, up);
        logic.add_times(raised, -1, down)
    });
    case
}

/// An octal game in which these amounts may be taken from anywhere in a row, with
/// values that repeat from 100 on.
pub fn row_game(numeration: Numeration, amounts: &[usize], period: usize) -> Case {
    const START: usize = 100;
    let mut case = Case::new(1, numeration, Encoding::Sets);
    amounts.iter().for_each(|&amount| add_split(&mut case, amount as i64, 0));
    let mut values = Vec::<usize>::new();
    for heap in 0..START + period {
        let rests = amounts.iter().filter_map(|&amount| heap.checked_sub(amount));
        let options = Vec::from_iter(rests.flat_map(|rest| (0..=rest).map(move |left| (left, rest - left))));
        let is_free =
            |value: &usize| options.iter().all(|&(left, right)| values[left] ^ values[right] != *value);
        values.push((0..).find(is_free).unwrap());
    }
    for value in 0..=*values.iter().max().unwrap() {
        case.add_automaton(0, |logic, heaps| {
            let (start, rest) = (logic.number(START), modulo(logic, heaps[0], period as u32));
            let is_late = logic.at_most(start, heaps[0]);
            let cases = Vec::from_iter((0..values.len()).filter(|&heap| values[heap] == value).map(|heap| {
                let repeats = [is_late, is(logic, rest, (heap % period) as u64)];
                if heap < START { is(logic, heaps[0], heap as u64) } else { logic.all(repeats) }
            }));
            logic.any(cases)
        });
    }
    case
}

/// Take any amount from one heap, or amounts that differ by less than m from both. The P-positions are (⌊αn⌋ − (m − 1) n,
/// ⌊αn⌋ + n), for the α of [`Node::Beatty`].
pub fn wythoff(m: u32) -> Case {
    let numeration = if m == 1 { Numeration::Zeckendorf } else { Numeration::Pell };
    let mut case = Case::new(2, numeration, Encoding::Capped);
    [[1, 0], [0, 1]].iter().for_each(|amounts| case.add_subtraction(amounts, true));
    case.add_move(0, 2, |logic, terms| {
        let [a, b] = [0, 1].map(|heap| logic.add_times(terms[heap], -1, terms[2 + heap]));
        let (gap, limit) = (logic.add_times(a, -1, b), logic.number(m));
        let gap = logic.size(gap);
        let all = [logic.less(terms[2], terms[0]), logic.less(terms[3], terms[1]), logic.less(gap, limit)];
        (logic.all(all), vec![part(0, &terms[2..])])
    });
    let loses = |logic: &mut Logic, heaps: &[Term]| {
        let vars = [logic.fresh(), logic.fresh()];
        let [n, floor] = vars.map(|var| logic.var(var));
        let pair = [logic.add_times(floor, 1 - i64::from(m), n), logic.add_times(floor, 1, n)];
        let orders = [0, 1].map(|low| {
            let all = [
                logic.formula(Node::Beatty(m, vars)),
                logic.equal(heaps[low], pair[0]),
                logic.equal(heaps[1 - low], pair[1]),
            ];
            let all = logic.all(all);
            logic.exists(&vars, all)
        });
        logic.any(orders)
    };
    case.claim(0, 2, |logic, heaps| {
        let loses = loses(logic, heaps);
        let wins = logic.not(loses);
        logic.indicator(wins)
    });
    let names = case.names();
    case.statement.expected = Some(Expected::Loses(loses(case.logic(), &names)));
    case
}

/// One heap of Nim in misère play, where the values 0 and 1 change places. Taking all leaves the empty sum.
pub fn misere_heap(encoding: Encoding) -> Case {
    let mut case = Case::new(1, BINARY, encoding);
    case.statement.misere = true;
    case.add_move(0, 1, |logic, terms| {
        let zero = logic.number(0);
        let both = [logic.less(zero, terms[1]), logic.less(terms[1], terms[0])];
        (logic.all(both), vec![part(0, &terms[1..])])
    });
    case.add_move(0, 0, |logic, heaps| {
        let is_empty = is(logic, heaps[0], 0);
        (logic.not(is_empty), vec![])
    });
    case.claim(0, 4, |logic, heaps| {
        let (one, swapped) = (logic.number(1), logic.affine(-1, heaps[0], 1));
        let is_small = logic.at_most(heaps[0], one);
        logic.choose(is_small, swapped, heaps[0])
    });
    case
}

/// Take 1. The player to move at 0 has won.
pub fn verdict() -> Case {
    let mut case = Case::new(1, BINARY, Encoding::Capped);
    case.add_subtraction(&[1], false);
    let heap = case.heaps(0)[0];
    let wins = is(case.logic(), heap, 0);
    (case.statement.games[0].wins, case.statement.games[0].has_verdicts) = (wins, true);
    case.claim(0, 2, |logic, heaps| {
        let next = logic.affine(1, heaps[0], 1);
        modulo(logic, next, 2)
    });
    case
}

/// The subtraction game, and a game with no heap whose one option is so many copies of its heap of 5.
pub fn copies(numeration: Numeration, encoding: Encoding, copies: u64) -> Case {
    let mut case = subtraction(numeration, encoding);
    case.add_game(0);
    case.add_move(1, 0, |logic, _| (Formula::TRUE, vec![Part { copies, ..part(0, &[logic.number(5)]) }]));
    let value = u8::from(copies.is_multiple_of(2)) + u8::from(encoding == Encoding::Powers);
    case.claim(1, 3, |logic, _| logic.number(value));
    case.proof.rank[0][1] = Measure::Linear(vec![], 6.into());
    case
}

/// The subtraction game in Zeckendorf digits, whose automata all accept each word that has 11.
pub fn with_other_words() -> Case {
    let mut case = subtraction(Numeration::Zeckendorf, Encoding::Sets);
    let var = case.statement.games[0].position[0];
    for value in 0..3 {
        let heap = case.logic().var(var);
        let rest = modulo(case.logic(), heap, 3);
        let formula = is(case.logic(), rest, value);
        let mut set = automaton(case.logic(), Numeration::Zeckendorf, formula, &[var]).unwrap();
        let after_two_ones = set.next[2 * set.next[1] as usize + 1];
        set.accepts[after_two_ones as usize] = true;
        case.proof.values[0][value as usize] = set;
    }
    case
}
