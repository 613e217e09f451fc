//! Even-Odd Sort against minimax on true integers.

use std::collections::HashMap;

use grundy_games::contest::Operation::{self, Add, Multiply};
use grundy_games::contest::PROBLEMS;
use grundy_games::contest::steven_todd::{Move, Strategy, solve};

const STARTS: [i64; 5] = [-3, 0, 1, 2, 7];

#[derive(Clone, PartialEq, Eq, Hash)]
struct Position {
    x: i64,
    /// The numbers left, sorted.
    list: Vec<u32>,
    steven_moves: bool,
}

impl Position {
    fn after(&self, k: u32, operation: Operation) -> Self {
        let mut list = self.list.clone();
        list.remove(list.binary_search(&k).expect("the number is in the list"));
        let x = if operation == Add { self.x + i64::from(k) } else { self.x * i64::from(k) };
        Self { x, list, steven_moves: !self.steven_moves }
    }

    fn play(&self, chosen: Move) -> Self {
        self.after(chosen.number, if self.x % 2 == 0 { chosen.if_even } else { chosen.if_odd })
    }

    fn options(&self) -> impl Iterator<Item = Self> {
        self.list.iter().flat_map(|&k| [self.after(k, Add), self.after(k, Multiply)])
    }
}

#[derive(Default)]
struct Minimax(HashMap<Position, bool>);

impl Minimax {
    fn steven_wins(&mut self, position: &Position) -> bool {
        if position.list.is_empty() {
            return position.x % 2 == 0;
        }
        if let Some(&known) = self.0.get(position) {
            return known;
        }
        let mover_wins = position.options().any(|option| self.steven_wins(&option) == position.steven_moves);
        let wins = mover_wins == position.steven_moves;
        self.0.insert(position.clone(), wins);
        wins
    }
}

/// Whether every line of play ends well for a player who keeps to the explanation's "from then on".
fn plan_wins(position: &Position, steven: bool) -> bool {
    let goal = |position: &Position| (position.x % 2 == 0) == steven;
    let Some(&any) = position.list.first() else { return goal(position) };
    if position.steven_moves != steven {
        return position.options().all(|option| plan_wins(&option, steven));
    }
    let k = position.list.iter().copied().find(|k| (k % 2 == 1) == steven).unwrap_or(any);
    let mut options = vec![position.after(k, Add), position.after(k, Multiply)];
    if steven || position.list.len() == 1 {
        options.retain(goal);
    }
    !options.is_empty() && options.iter().all(|option| plan_wins(option, steven))
}

/// The move that a line of the explanation names.
fn read_move(line: &str, list: &[u32]) -> Move {
    let words: Vec<_> = line.trim_end_matches('.').split_once("take a_").unwrap().1.split(' ').collect();
    let index = words[0].parse::<usize>().unwrap() - 1;
    let number = list[index];
    let operation = |sign, k: &str| {
        assert_eq!((k, words[2]), (&*number.to_string(), k), "{line}");
        [("+", Add), ("*", Multiply)].into_iter().find(|&(text, _)| text == sign).unwrap().1
    };
    let (if_even, if_odd) = match words[3..] {
        ["and", "make", "x", sign, k] => (operation(sign, k), operation(sign, k)),
        ["and", "make", "x", even, k, "if", "x", "is", "even,", "x", odd, l, "if", "x", "is", "odd"] => {
            (operation(even, k), operation(odd, l))
        }
        _ => panic!("no move in {line}"),
    };
    Move { index, number, if_even, if_odd }
}

fn check(minimax: &mut Minimax, list: &[u32]) {
    let input = list.iter().fold(format!("{}\n", list.len()), |text, k| format!("{text} {k}"));
    let verdict =
        PROBLEMS.iter().find(|problem| problem.name == "steven-todd").unwrap().solve(&input).unwrap();
    let lines = &verdict.explanation;
    let strategy = solve(&input).unwrap().strategy;
    match strategy {
        Strategy::Steven(opening) => assert_eq!(read_move(&lines[1], list), opening),
        Strategy::Todd { usual, fallback } => {
            assert!(lines[2].starts_with(&format!("  if Steven takes a_{},", usual.index + 1)), "{input}");
            assert!(lines[3].starts_with("  otherwise,"), "{input}");
            assert_eq!([read_move(&lines[2], list), read_move(&lines[3], list)], [fallback, usual]);
        }
    }
    for x in STARTS {
        let mut start = Position { x, list: list.to_vec(), steven_moves: true };
        start.list.sort_unstable();
        assert_eq!(verdict.winner, if minimax.steven_wins(&start) { "Steven" } else { "Todd" }, "{input}");
        match strategy {
            Strategy::Steven(opening) => {
                assert!(minimax.steven_wins(&start.play(opening)), "{input}, x = {x}")
            }
            Strategy::Todd { usual, fallback } => {
                for (index, operation) in (0..list.len()).flat_map(|index| [(index, Add), (index, Multiply)])
                {
                    let reply = if index == usual.index { fallback } else { usual };
                    assert_ne!(reply.index, index, "{input}");
                    let position = start.after(list[index], operation).play(reply);
                    assert!(!minimax.steven_wins(&position), "{input}, x = {x}");
                }
            }
        }
    }
}

#[test]
fn winners_and_first_moves_agree_with_minimax() {
    let mut minimax = Minimax::default();
    for (lengths, largest) in [(1..=6, 4u32), (7..=10, 2)] {
        for n in lengths {
            for code in 0..largest.pow(n) {
                let list: Vec<_> = (0..n).map(|i| 1 + code / largest.pow(i) % largest).collect();
                check(&mut minimax, &list);
            }
        }
    }
}

#[test]
fn the_winner_can_keep_to_his_plan() {
    let mut minimax = Minimax::default();
    for n in 1..=8 {
        for odd in 0..=n {
            for x in STARTS {
                let start =
                    Position { x, list: [vec![2; n - odd], vec![3; odd]].concat(), steven_moves: true };
                assert!(plan_wins(&start, minimax.steven_wins(&start)), "{odd} odd of {n}, x = {x}");
            }
        }
    }
}
