//! Even-Odd Sort (DMOJ `aaaa1p1`; the winning rule is from the editorial by Sucram314).
//!
//! There are a number x and a list of N numbers. Steven and Todd alternate, Steven first. A move removes
//! any k from the list and replaces x by x + k or x * k. Steven wins if x ends even, Todd if it ends odd.
//!
//! **Theorem `steven-todd/winner`.** For N >= 1 and any starting x, Todd wins exactly when N is even and
//! more than N/2 of the numbers are odd.
//!
//! *Proof.* With an odd k the mover picks the parity of x, as x + k and x * k differ in parity. With an
//! even k he can make x even by multiplying, but cannot make an even x odd. So Steven can leave x even
//! on every move, and if N is odd he moves last and wins.
//!
//! If N is even, Todd moves last, and wins if the last number is odd. If it is even he loses, since
//! Steven has just left x even. Before that move Steven has N/2 turns and Todd N/2 - 1. With at most N/2
//! odd numbers, Steven has time to remove them all. With more, there are at most N/2 - 1 even numbers,
//! and Todd has time to remove those.

use std::fmt;

use grundy_core::Result;

use super::Operation::{self, Add, Multiply};
use super::reader::Reader;
use super::{Problem, Verdict};

pub(super) const PROBLEM: Problem = Problem {
    name: "steven-todd",
    title: "Even-Odd Sort",
    rules: "There are a number x and a list of N numbers. Steven and Todd alternate, Steven first. A move \
            removes any number k from the list and replaces x by x + k or x * k. When the list is empty, \
            Steven wins if x is even and Todd if it is odd. The starting x does not affect who wins.",
    format: FORMAT,
    example: "4\n1 3 5 2\n",
    theorem: "steven-todd/winner",
    solve: |input| Ok(solve(input)?.verdict()),
};

/// The format of this problem and of the operator game.
pub(super) const FORMAT: &str = "Input: N, then the numbers a_1 ... a_N.\n\
                                 Output: Steven or Todd.\n\
                                 Limits: 1 <= N <= 10^6, 1 <= a_i <= 10^9.";

/// Reads an input in [`FORMAT`]. The list is never empty.
pub(super) fn read(input: &str) -> Result<Vec<u32>> {
    let mut reader = Reader::new(input);
    let n = reader.number("N", 1..=1_000_000)?;
    reader.final_list(n, 1..=1_000_000_000)
}

/// The winner's side of one input.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Solution {
    /// The length of the list.
    pub n: usize,
    /// How many of its numbers are odd.
    pub odd: usize,
    /// Who wins, and how.
    pub strategy: Strategy,
}

/// The winner's first move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Strategy {
    /// Steven wins by this opening.
    Steven(Move),
    /// Todd wins by one of two replies.
    Todd {
        /// His reply whenever its number is still in the list.
        usual: Move,
        /// His reply if Steven took that number.
        fallback: Move,
    },
}

/// A move, for each parity that x may have when it is made.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Move {
    /// The place of the number to remove, counted from 0.
    pub index: usize,
    /// That number.
    pub number: u32,
    /// What to do with it if x is even.
    pub if_even: Operation,
    /// What to do with it if x is odd.
    pub if_odd: Operation,
}

/// Reads an input and finds the winner's strategy.
pub fn solve(input: &str) -> Result<Solution> {
    let list = read(input)?;
    let n = list.len();
    let odd = list.iter().filter(|&k| k % 2 == 1).count();
    let strategy = if n.is_multiple_of(2) && odd > n / 2 { todd(&list) } else { steven(&list) };
    Ok(Solution { n, odd, strategy })
}

/// Steven removes an odd number if he can, and leaves x even.
fn steven(list: &[u32]) -> Strategy {
    Strategy::Steven(match list.iter().position(|k| k % 2 == 1) {
        Some(index) => Move { index, number: list[index], if_even: Multiply, if_odd: Add },
        None => Move { index: 0, number: list[0], if_even: Multiply, if_odd: Multiply },
    })
}

/// Todd removes an even number if he can, and otherwise leaves x odd. The list has two numbers or more.
fn todd(list: &[u32]) -> Strategy {
    let even_except =
        |taken| (0..list.len()).find(|&index| list[index].is_multiple_of(2) && Some(index) != taken);
    let usual = even_except(None).unwrap_or(0);
    let fallback = even_except(Some(usual)).unwrap_or(if usual == 0 { 1 } else { 0 });
    let take = |index: usize| {
        let number = list[index];
        Move { index, number, if_even: Add, if_odd: if number % 2 == 1 { Multiply } else { Add } }
    };
    Strategy::Todd { usual: take(usual), fallback: take(fallback) }
}

impl Solution {
    fn verdict(&self) -> Verdict {
        let Self { n, odd, strategy } = *self;
        let count = |bound| format!("N is even and {bound} half of the numbers are odd ({odd} of {n})");
        match strategy {
            Strategy::Steven(opening) => {
                let reason = if n % 2 == 1 {
                    "N is odd, so Steven moves last, and he can always make x even.".to_owned()
                } else {
                    format!("{}, so Steven can leave Todd an even number last.", count("at most"))
                };
                let explanation = vec![
                    reason,
                    format!("Steven's first move: {opening}."),
                    "From then on he takes an odd number whenever there is one, and always leaves x even."
                        .into(),
                ];
                Verdict { winner: "Steven", explanation }
            }
            Strategy::Todd { usual, fallback } => {
                let explanation = vec![
                    format!("{}, so Todd can keep an odd number for last.", count("more than")),
                    "Todd's first move, with x as Steven leaves it:".into(),
                    format!("  if Steven takes a_{}, {fallback}", usual.index + 1),
                    format!("  otherwise, {usual}"),
                    "From then on he takes an even number whenever there is one, and makes x odd on the \
                     last move."
                        .into(),
                ];
                Verdict { winner: "Todd", explanation }
            }
        }
    }
}

impl fmt::Display for Move {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { index, number, if_even, if_odd } = *self;
        write!(f, "take a_{} = {number} and make x {if_even} {number}", index + 1)?;
        if if_even != if_odd {
            write!(f, " if x is even, x {if_odd} {number} if x is odd")?;
        }
        Ok(())
    }
}
