//! Bit Tennis 2 against every way of doubling, followed by minimax on the piles.

use std::collections::{BTreeSet, HashMap};

use grundy_games::contest::PROBLEMS;
use grundy_games::contest::bit_tennis::{Doubling, Pile, Rule, Solution, Strategy, TO_ZERO, solve};

#[derive(Default)]
struct Minimax(HashMap<Vec<u32>, bool>);

impl Minimax {
    fn mover_wins(&mut self, piles: &[u32]) -> bool {
        let mut piles = piles.to_vec();
        piles.sort_unstable();
        if let Some(&known) = self.0.get(&piles) {
            return known;
        }
        let wins = (0..piles.len()).any(|i| {
            let mut takes = (0..).map(|power| 1 << power).take_while(|&stones| stones <= piles[i]);
            takes.any(|stones| self.move_wins(&piles, i, stones))
        });
        self.0.insert(piles, wins);
        wins
    }

    fn move_wins(&mut self, piles: &[u32], index: usize, stones: u32) -> bool {
        assert!(stones.is_power_of_two() && stones <= piles[index], "illegal move");
        let mut option = piles.to_vec();
        option[index] -= stones;
        !self.mover_wins(&option)
    }
}

fn all_doublings(piles: &[u32], x: u32) -> BTreeSet<Vec<u32>> {
    let double = |piles: &[u32], i: usize| [&piles[..i], &[2 * piles[i]], &piles[i + 1..]].concat();
    (0..x).fold(BTreeSet::from([piles.to_vec()]), |reached, _| {
        reached.iter().flat_map(|piles| (0..piles.len()).map(|i| double(piles, i))).collect()
    })
}

fn nimber(piles: &[u32]) -> u32 {
    piles.iter().fold(0, |nimber, size| nimber ^ (size % 3))
}

fn numbers_in(line: &str) -> Vec<u32> {
    line.replace("once", "1")
        .split(|c: char| !c.is_ascii_digit())
        .filter_map(|word| word.parse().ok())
        .collect()
}

/// The rule for this position names a pile, and every pile that it names wins.
fn check_rule(minimax: &mut Minimax, piles: &[u32]) {
    let rule = TO_ZERO.iter().find(|rule| rule.nimber == nimber(piles)).unwrap();
    let named: Vec<_> = (0..piles.len()).filter(|&i| piles[i] % 3 == rule.residue).collect();
    assert!(
        !named.is_empty() && named.iter().all(|&i| minimax.move_wins(piles, i, rule.stones)),
        "{piles:?}"
    );
}

fn check(minimax: &mut Minimax, piles: &[u32], x: u32) {
    let input = piles.iter().fold(format!("{} {x}\n", piles.len()), |text, size| format!("{text} {size}"));
    let verdict =
        PROBLEMS.iter().find(|problem| problem.name == "bit-tennis-2").unwrap().solve(&input).unwrap();
    let reached = all_doublings(piles, x);
    let julia_wins = reached.iter().all(|piles| minimax.mover_wins(piles));
    assert_eq!(verdict.winner, if julia_wins { "Julia" } else { "Giovana" }, "{input}");

    let Solution { nimber: start, strategy } = solve(&input).unwrap();
    assert_eq!(julia_wins, !matches!(strategy, Strategy::Giovana(_)), "{input}");
    assert_eq!((start, numbers_in(&verdict.explanation[0])), (nimber(piles), vec![3, start]), "{input}");
    let plan = &verdict.explanation[1];
    match strategy {
        Strategy::Giovana(doublings) => {
            let (mut doubled, mut named) = (piles.to_vec(), vec![0]);
            for &Doubling { pile: Pile { index, size }, times } in &doublings {
                assert!(size == doubled[index] && times > 0, "{input}");
                doubled[index] <<= times;
                named.extend([index as u32 + 1, size, times]);
            }
            assert_eq!(doublings.iter().map(|doubling| doubling.times).sum::<u32>(), x, "{input}");
            assert!(!minimax.mover_wins(&doubled), "{input}");
            assert_eq!(numbers_in(plan), named, "{input}");
        }
        Strategy::JuliaOpens { pile: Pile { index, size }, stones } => {
            assert!(x == 0 && size == piles[index] && minimax.move_wins(piles, index, stones), "{input}");
            assert!(
                plan.ends_with(&format!("take {stones} from pile {} (size {size}).", index + 1)),
                "{input}"
            );
        }
        Strategy::JuliaFacesOneOrTwo => {
            assert!(x > 0 && reached.iter().all(|piles| matches!(nimber(piles), 1 | 2)), "{input}");
            assert!(plan.ends_with("Julia starts from 1 or 2."), "{input}");
        }
        Strategy::JuliaFacesThree => {
            assert!(x > 0 && reached.iter().all(|piles| nimber(piles) == 3), "{input}");
            assert!(
                piles.iter().all(|size| size % 3 != 0) && plan.ends_with("Julia starts from 3."),
                "{input}"
            );
        }
    }
    for piles in &reached {
        if minimax.mover_wins(piles) {
            check_rule(minimax, piles);
        }
    }
    let rules: Vec<_> = verdict.explanation[3..].iter().map(|line| numbers_in(line)).collect();
    assert_eq!(rules, TO_ZERO.map(|Rule { nimber, stones, residue }| vec![nimber, stones, residue, 3]));
}

#[test]
fn winners_and_strategies_agree_with_minimax() {
    let mut minimax = Minimax::default();
    for (n, largest, most_doublings) in [(1, 40, 6), (2, 12, 6), (3, 7, 5), (4, 5, 4), (5, 3, 3)] {
        let base: u32 = largest + 1;
        for code in 0..base.pow(n) {
            let piles: Vec<_> = (0..n).map(|i| code / base.pow(i) % base).collect();
            for x in 0..=most_doublings {
                check(&mut minimax, &piles, x);
            }
        }
    }
}
