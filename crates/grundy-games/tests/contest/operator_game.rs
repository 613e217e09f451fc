//! The operator game against minimax on true integers.

use grundy_games::contest::Operation::{self, Add, Multiply};
use grundy_games::contest::PROBLEMS;
use grundy_games::contest::operator_game::{Move, Opening, Strategy, solve};

struct Game<'a> {
    row: &'a [u32],
    signs: Vec<Option<Operation>>,
    /// Whether Steven wins, by the signs read as a number in base 3.
    known: Vec<Option<bool>>,
}

impl<'a> Game<'a> {
    fn new(row: &'a [u32]) -> Self {
        let gaps = row.len() - 1;
        Self { row, signs: vec![None; gaps], known: vec![None; 3usize.pow(gaps as u32)] }
    }

    fn moves(&self) -> Vec<Move> {
        let empty = (0..self.signs.len()).filter(|&gap| self.signs[gap].is_none());
        empty.flat_map(|gap| [Add, Multiply].map(|sign| Move { gap, sign })).collect()
    }

    fn value(&self) -> u128 {
        let (mut sum, mut product) = (0, u128::from(self.row[0]));
        for (&sign, &number) in self.signs.iter().zip(&self.row[1..]) {
            if sign == Some(Add) {
                (sum, product) = (sum + product, 1);
            }
            product *= u128::from(number);
        }
        sum + product
    }

    fn steven_wins_after(&mut self, moves: &[Move]) -> bool {
        let Some((&Move { gap, sign }, later)) = moves.split_first() else { return self.steven_wins() };
        assert_eq!(self.signs[gap].replace(sign), None, "gap {gap} of {:?} is filled twice", self.row);
        let wins = self.steven_wins_after(later);
        self.signs[gap] = None;
        wins
    }

    fn steven_wins(&mut self) -> bool {
        let key = self.signs.iter().fold(0, |key, sign| 3 * key + sign.map_or(0, |sign| 1 + sign as usize));
        if let Some(known) = self.known[key] {
            return known;
        }
        let steven_moves = self.signs.iter().flatten().count().is_multiple_of(2);
        let moves = self.moves();
        let wins = if moves.is_empty() {
            self.value().is_multiple_of(2)
        } else {
            moves.into_iter().any(|next| self.steven_wins_after(&[next]) == steven_moves) == steven_moves
        };
        self.known[key] = Some(wins);
        wins
    }
}

/// The sign and the gap in words such as "+ between a_2 and a_3".
fn read_place(text: &str) -> (&str, usize) {
    let (sign, place) = text.split_once(" between a_").unwrap();
    let (left, right) = place.split_once(" and a_").unwrap();
    let left: usize = left.parse().unwrap();
    assert_eq!(right.parse(), Ok(left + 1), "{text}");
    (sign, left - 1)
}

fn read_move(text: &str) -> Move {
    match read_place(text) {
        ("+", gap) => Move { gap, sign: Add },
        ("*", gap) => Move { gap, sign: Multiply },
        _ => panic!("no move in {text}"),
    }
}

fn read_case(line: &str) -> (Opening, Move) {
    let (condition, reply) = line.trim_start().split_once(", write ").unwrap();
    let opening = match condition.strip_prefix("if Steven writes ") {
        Some(text) if text.starts_with("either sign") => Opening::InGap(read_place(text).1),
        Some(text) => Opening::Exactly(read_move(text)),
        None if condition == "otherwise" => Opening::Any,
        None => panic!("no case in {line}"),
    };
    (opening, read_move(reply))
}

fn check(row: &[u32]) {
    let input = row.iter().fold(format!("{}\n", row.len()), |text, number| format!("{text} {number}"));
    let verdict =
        PROBLEMS.iter().find(|problem| problem.name == "operator-game").unwrap().solve(&input).unwrap();
    let lines = &verdict.explanation;
    let mut game = Game::new(row);
    assert_eq!(verdict.winner, if game.steven_wins() { "Steven" } else { "Todd" }, "{row:?}");
    match solve(&input).unwrap().strategy {
        Strategy::NoMove { even } => {
            assert_eq!((row.len(), even), (1, game.steven_wins()));
            assert_eq!(
                lines,
                &[format!("N = 1, so nobody moves, and a_1 is {}.", if even { "even" } else { "odd" })]
            );
        }
        Strategy::Steven(opening) => {
            assert!(game.steven_wins_after(&[opening]), "{row:?}");
            let text = lines[1].strip_prefix("Steven's first move: write ").unwrap();
            assert_eq!(read_move(text.trim_end_matches('.')), opening);
        }
        Strategy::Todd(cases) => {
            assert_eq!(lines[2..].iter().map(|line| read_case(line)).collect::<Vec<_>>(), cases);
            let mut used = vec![false; cases.len()];
            for opening in game.moves() {
                let fitting = [Opening::Exactly(opening), Opening::InGap(opening.gap), Opening::Any];
                let case = cases.iter().position(|(case, _)| fitting.contains(case)).unwrap();
                assert!(!game.steven_wins_after(&[opening, cases[case].1]), "{row:?}, {opening:?}");
                used[case] = true;
            }
            assert!(cases.len() <= 6 && !used.contains(&false), "{row:?}");
        }
    }
}

#[test]
fn every_short_row_of_small_numbers_agrees_with_minimax() {
    for n in 1..=6 {
        for code in 0..4u32.pow(n) {
            check(&(0..n).map(|i| 1 + code / 4u32.pow(i) % 4).collect::<Vec<_>>());
        }
    }
}

#[test]
fn every_pattern_of_parities_agrees_with_minimax() {
    let mut rng = fastrand::Rng::with_seed(2);
    for n in 1..=10 {
        for odd in 0..1u32 << n {
            check(&(0..n).map(|i| 2 * rng.u32(1..=500) - (odd >> i & 1)).collect::<Vec<_>>());
        }
    }
}
