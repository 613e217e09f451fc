//! Bit Tennis 2 (Codeforces Gym 105790, problem B).
//!
//! There are N piles of stones. Giovana makes exactly X doublings, each of any one pile. Then the
//! players alternate, Julia first, taking 1, 2, 4, 8, ... stones from one pile. Whoever cannot move loses.
//!
//! **Theorem `bit-tennis/doubling`.** Let S be the XOR of the sizes mod 3, and call a pile *spare* if 3
//! divides its size. Giovana wins exactly when
//!
//! - S = 0, and X is even or there is a spare pile; or
//! - S = 3, and X is odd, or X > 0 and there is a spare pile.
//!
//! *Proof.* A pile of n has nimber n mod 3: every move changes the residue, as 3 divides no power of 2,
//! and taking 1 or 2 reaches each smaller one. So Giovana wins when she can leave S = 0. Doubling keeps
//! a spare pile spare, and swaps the residues 1 and 2 of any other pile, which turns S into S XOR 3.
//! She thus needs S = 0 and an even number of swaps, or S = 3 and an odd number. Without a spare pile
//! she makes exactly X swaps. With one she can make none, or one if X > 0, and spend the rest on it.

use std::fmt;

use grundy_core::Result;

use super::reader::Reader;
use super::{Problem, Verdict};

pub(super) const PROBLEM: Problem = Problem {
    name: "bit-tennis-2",
    title: "Bit Tennis 2",
    rules: "There are N piles of stones. Giovana makes exactly X doublings, each of any one pile; she may \
            choose a pile again. Then the players alternate, Julia first, taking 1, 2, 4, 8, ... stones \
            from one pile. Whoever cannot move loses.",
    format: "Input: N and X, then the sizes a_1 ... a_N.\n\
             Output: Giovana or Julia.\n\
             Limits: 1 <= N <= 10^5, 0 <= X <= 10^9, 0 <= a_i <= 10^9.",
    example: "2 1\n1 2\n",
    theorem: "bit-tennis/doubling",
    solve: |input| Ok(solve(input)?.verdict()),
};

/// The winner's side of one input.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Solution {
    /// The nimber S before any doubling.
    pub nimber: u32,
    /// Who wins, and how.
    pub strategy: Strategy,
}

/// Who wins, and how. Once the doublings are over, the winner follows [`TO_ZERO`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Strategy {
    /// Giovana leaves the nimber 0 by these doublings, X in all.
    Giovana(Vec<Doubling>),
    /// X = 0, and Julia leaves the nimber 0 by this move.
    JuliaOpens {
        /// Where she takes from.
        pile: Pile,
        /// How many she takes.
        stones: u32,
    },
    /// Julia wins because doublings only move the nimber between 1 and 2.
    JuliaFacesOneOrTwo,
    /// Julia wins because no pile is spare, so that X doublings always end at the nimber 3.
    JuliaFacesThree,
}

/// A pile of the input.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Pile {
    /// Its place, counted from 0.
    pub index: usize,
    /// Its size before any doubling.
    pub size: u32,
}

/// Repeated doubling of one pile.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Doubling {
    /// The pile to double.
    pub pile: Pile,
    /// How often, at least once.
    pub times: u32,
}

/// A way to move from a non-zero nimber to 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Rule {
    /// The nimber at which the rule applies.
    pub nimber: u32,
    /// How many stones to take.
    pub stones: u32,
    /// The size mod 3 of the pile to take them from. Any such pile will do.
    pub residue: u32,
}

/// The winning moves. Each residue is a bit of its nimber, so an odd number of piles have it.
pub const TO_ZERO: [Rule; 3] = [
    Rule { nimber: 1, stones: 1, residue: 1 },
    Rule { nimber: 2, stones: 2, residue: 2 },
    Rule { nimber: 3, stones: 1, residue: 2 },
];

/// Reads an input and finds the winner's strategy.
pub fn solve(input: &str) -> Result<Solution> {
    let mut reader = Reader::new(input);
    let n = reader.number("N", 1..=100_000)?;
    let x = reader.number("X", 0..=1_000_000_000)?;
    let sizes = reader.final_list(n, 0..=1_000_000_000)?;
    let nimber = sizes.iter().fold(0, |nimber, size| nimber ^ (size % 3));
    Ok(Solution { nimber, strategy: strategy(&sizes, x, nimber) })
}

fn strategy(sizes: &[u32], x: u32, nimber: u32) -> Strategy {
    let first_with = |residue| {
        sizes.iter().position(|size| size % 3 == residue).map(|index| Pile { index, size: sizes[index] })
    };
    if x == 0
        && let Some(rule) = TO_ZERO.iter().find(|rule| rule.nimber == nimber)
        && let Some(pile) = first_with(rule.residue)
    {
        return Strategy::JuliaOpens { pile, stones: rule.stones };
    }
    let giovana = |plan: &[(Pile, u32)]| {
        let doublings = plan.iter().map(|&(pile, times)| Doubling { pile, times });
        Strategy::Giovana(doublings.filter(|doubling| doubling.times > 0).collect())
    };
    let (spare, swapping) = (first_with(0), first_with(1).or_else(|| first_with(2)));
    match (nimber, spare, swapping) {
        (1 | 2, _, _) => Strategy::JuliaFacesOneOrTwo,
        (0, Some(spare), _) => giovana(&[(spare, x)]),
        (0, _, Some(swapping)) if x.is_multiple_of(2) => giovana(&[(swapping, x)]),
        (3, _, Some(swapping)) if x % 2 == 1 => giovana(&[(swapping, x)]),
        (3, Some(spare), Some(swapping)) if x > 0 => giovana(&[(swapping, 1), (spare, x - 1)]),
        _ => Strategy::JuliaFacesThree,
    }
}

impl Solution {
    fn verdict(&self) -> Verdict {
        let mut explanation =
            vec![format!("The nimber, the XOR of the pile sizes mod 3, is {}.", self.nimber)];
        let (winner, plan) = match &self.strategy {
            Strategy::Giovana(doublings) if doublings.is_empty() => {
                ("Giovana", "There are no doublings, so Julia starts from the nimber 0.".to_owned())
            }
            Strategy::Giovana(doublings) => {
                let steps: Vec<_> = doublings.iter().map(Doubling::to_string).collect();
                ("Giovana", format!("Giovana leaves Julia the nimber 0: {}.", steps.join(", then ")))
            }
            Strategy::JuliaOpens { pile, stones } => {
                ("Julia", format!("There are no doublings. Julia's first move: take {stones} from {pile}."))
            }
            Strategy::JuliaFacesOneOrTwo => (
                "Julia",
                "No doubling helps: each keeps the nimber or swaps 1 and 2, so Julia starts from 1 or 2."
                    .to_owned(),
            ),
            Strategy::JuliaFacesThree => (
                "Julia",
                "No doubling helps: 3 divides no size, so each swaps the nimbers 0 and 3, and Julia \
                 starts from 3."
                    .to_owned(),
            ),
        };
        explanation.push(plan);
        explanation.push(format!("{winner} then wins by moving to the nimber 0 on every turn:"));
        explanation.extend(TO_ZERO.iter().map(|Rule { nimber, stones, residue }| {
            format!("  at nimber {nimber}, take {stones} from any pile whose size is {residue} mod 3")
        }));
        Verdict { winner, explanation }
    }
}

impl fmt::Display for Pile {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "pile {} (size {})", self.index + 1, self.size)
    }
}

impl fmt::Display for Doubling {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.times {
            1 => write!(f, "double {} once", self.pile),
            times => write!(f, "double {} {times} times", self.pile),
        }
    }
}
