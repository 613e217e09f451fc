//! The operator game, posed without a solution in Sucram314's editorial of Even-Odd Sort.
//!
//! N numbers stand in a row. Steven and Todd alternate, Steven first, writing `+` or `*` into any empty
//! gap between neighbours. Steven wins if the finished expression is even, Todd if it is odd.
//!
//! **Theorem `operator/start`.** Add an odd number at each end of the row, and count the pairs of odd
//! neighbours. Todd wins exactly when N is odd and there are at least 2 such pairs.
//!
//! The proof goes through all positions. Multiply out each `*` and cut the row into pieces at each `+`.
//! A *cell* is the run of gaps between consecutive even numbers of a piece, and the f gaps in no cell
//! are *free*. The *excess* e is f plus max(g - 2, 0) for each cell of g gaps. The *holder* is the player
//! who wins if all empty gaps become `*`, and L is the player who will fill the last gap.
//!
//! **Theorem `operator/position`.** The winner is
//!
//! 1. the holder, if e = 0;
//! 2. the mover, if e = 1 and either f = 1 or the mover is the holder;
//! 3. L otherwise.
//!
//! *Proof.* A move in a free gap lowers e by 1 and picks the holder: `*` keeps him, and `+` cuts off an
//! odd term, which changes him. A move in a cell keeps the holder, as there is an even number on each
//! side. There `*` shortens the cell, and `+` frees its other g - 1 gaps, which raises e by 1 if g >= 2.
//! So no move lowers e by more than 1. Now induct on the number of empty gaps.
//!
//! 1. The holder keeps e = 0 by any `*`. His opponent keeps e = 0 too, or frees one gap and loses by case 2.
//! 2. The mover reaches e = 0 as the holder, by the free gap or else by `*` in the cell of 3 gaps.
//! 3. L to move leaves e >= 2 by `+` in a largest cell. If there is no cell, f is odd and not 1, so any
//!    move does. His opponent to move leaves either e >= 1, which L wins by case 2 or 3, or e = 0 by
//!    shortening a cell of 3 gaps, in which case L is the holder.
//!
//! *Proof of `operator/start`.* Steven is the mover, and L is Todd exactly when N is odd. If some number
//! is even, Steven is the holder and the pairs number e, so he wins if e <= 1, and otherwise L does. If
//! none is, there are N + 1 pairs and e = f = N - 1: Todd wins N = 1 as the holder, Steven wins N = 2 as
//! the mover, and L wins the rest.

use std::cmp::Reverse;
use std::fmt;
use std::ops::Range;

use grundy_core::Result;

use super::Operation::{self, Add, Multiply};
use super::steven_todd::{FORMAT, read};
use super::{Problem, Verdict};

pub(super) const PROBLEM: Problem = Problem {
    name: "operator-game",
    title: "The operator game",
    rules: "N numbers stand in a row. Steven and Todd alternate, Steven first, writing + or * into any empty \
            gap between neighbours. The finished expression is evaluated, products before sums. Steven wins \
            if it is even and Todd if it is odd.",
    format: FORMAT,
    example: "5\n2 1 1 1 2\n",
    theorem: "operator/start",
    solve: |input| Ok(solve(input)?.verdict()),
};

/// The winner's side of one input.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Solution {
    /// The length of the row.
    pub n: usize,
    /// The pairs of odd neighbours, with an odd number added at each end.
    pub odd_pairs: usize,
    /// Who wins, and how.
    pub strategy: Strategy,
}

/// The winner's first move.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Strategy {
    /// N = 1, so nobody moves.
    NoMove {
        /// Whether the only number is even, which is Steven's win.
        even: bool,
    },
    /// Steven wins by this opening.
    Steven(Move),
    /// Todd wins by the reply of the first case that fits Steven's opening. One always does.
    Todd(Vec<(Opening, Move)>),
}

/// A sign written into a gap.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Move {
    /// The gap, counted from 0.
    pub gap: usize,
    /// The sign.
    pub sign: Operation,
}

/// Some of Steven's first moves.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Opening {
    /// This move alone.
    Exactly(Move),
    /// Either sign in this gap.
    InGap(usize),
    /// Every move.
    Any,
}

/// Reads an input and finds the winner's strategy.
pub fn solve(input: &str) -> Result<Solution> {
    let row = read(input)?;
    let n = row.len();
    let padded = || [&1].into_iter().chain(&row).chain([&1]);
    let odd_pairs = padded().zip(padded().skip(1)).filter(|&(a, b)| a % 2 == 1 && b % 2 == 1).count();
    let strategy = if n == 1 {
        Strategy::NoMove { even: row[0].is_multiple_of(2) }
    } else if n % 2 == 1 && odd_pairs >= 2 {
        Strategy::Todd(Start::of(&row).replies())
    } else {
        Strategy::Steven(Start::of(&row).opening())
    };
    Ok(Solution { n, odd_pairs, strategy })
}

/// A row with all its gaps empty, in the terms of `operator/position`.
struct Start {
    gaps: usize,
    free: Vec<usize>,
    /// The first of the largest cells, or `0..0` if there is no cell.
    cell: Range<usize>,
    excess: usize,
    steven_holds: bool,
}

impl Start {
    fn of(row: &[u32]) -> Self {
        let gaps = row.len() - 1;
        let evens: Vec<_> = (0..row.len()).filter(|&i| row[i].is_multiple_of(2)).collect();
        let cells = evens.windows(2).map(|pair| pair[0]..pair[1]);
        let free: Vec<_> =
            (0..*evens.first().unwrap_or(&0)).chain(*evens.last().unwrap_or(&0)..gaps).collect();
        let excess = free.len() + cells.clone().map(|cell| cell.len().saturating_sub(2)).sum::<usize>();
        let cell = cells.min_by_key(|cell| Reverse(cell.len())).unwrap_or(0..0);
        Self { gaps, free, cell, excess, steven_holds: !evens.is_empty() }
    }

    /// Steven's move in the three cases of `operator/position`, given that he wins.
    fn opening(&self) -> Move {
        match (self.excess, &self.free[..]) {
            (1, &[gap]) => Move { gap, sign: if self.steven_holds { Multiply } else { Add } },
            (0 | 1, _) => Move { gap: self.cell.start, sign: Multiply },
            _ => Move { gap: self.cell.start, sign: Add },
        }
    }

    /// Todd's replies, given that he is L and e >= 2. Each leaves e >= 2, or e = 0 with Todd the holder.
    ///
    /// He writes `+` in the first gap of a largest cell (of the row, if it has no cell), or next to that
    /// gap if Steven took it.
    ///
    /// - If the cell has 2 gaps or more, the reply regains any excess that Steven removed. After a `+`
    ///   in the cell itself e >= 3, and he can afford to lose 1.
    /// - Otherwise e = f, and the cells are single gaps side by side. If f >= 4, any two moves leave
    ///   e >= 2. If f = 3 there is a cell, as the gaps are even in number, and one of the two moves fills it.
    /// - That leaves f = 2. Todd answers a free gap with the other, choosing the sign that makes him the
    ///   holder. The cells are even in number, so he can answer a cell with a cell.
    fn replies(&self) -> Vec<(Opening, Move)> {
        let mut cases = Vec::new();
        if let [left, right] = self.free[..]
            && self.cell.len() < 2
        {
            // Two different signs change the holder, and two equal ones keep him.
            let [after_add, after_multiply] =
                if self.steven_holds { [Multiply, Add] } else { [Add, Multiply] };
            for (gap, other) in [(left, right), (right, left)] {
                for (sign, reply) in [(Add, after_add), (Multiply, after_multiply)] {
                    cases.push((Opening::Exactly(Move { gap, sign }), Move { gap: other, sign: reply }));
                }
            }
            if self.cell.is_empty() {
                return cases;
            }
        }
        let gap = self.cell.start;
        let next = if gap + 1 < self.gaps { gap + 1 } else { gap - 1 };
        cases.push((Opening::InGap(gap), Move { gap: next, sign: Add }));
        cases.push((Opening::Any, Move { gap, sign: Add }));
        cases
    }
}

impl Solution {
    fn verdict(&self) -> Verdict {
        let count = format!(
            "N is odd, so Todd needs at least 2 pairs of odd neighbours once an odd number is added at \
             each end. He has {}.",
            self.odd_pairs
        );
        match &self.strategy {
            Strategy::NoMove { even } => {
                let (winner, parity) = if *even { ("Steven", "even") } else { ("Todd", "odd") };
                Verdict { winner, explanation: vec![format!("N = 1, so nobody moves, and a_1 is {parity}.")] }
            }
            Strategy::Steven(opening) => {
                let reason = if self.n.is_multiple_of(2) {
                    "N is even, so Steven fills the last gap, and he wins every such row.".to_owned()
                } else {
                    count
                };
                let explanation = vec![reason, format!("Steven's first move: write {opening}.")];
                Verdict { winner: "Steven", explanation }
            }
            Strategy::Todd(cases) => {
                let mut explanation = vec![count, "Todd's first move:".to_owned()];
                explanation
                    .extend(cases.iter().map(|(opening, reply)| format!("  {opening}, write {reply}")));
                Verdict { winner: "Todd", explanation }
            }
        }
    }
}

impl fmt::Display for Move {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} between a_{} and a_{}", self.sign, self.gap + 1, self.gap + 2)
    }
}

impl fmt::Display for Opening {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Exactly(opening) => write!(f, "if Steven writes {opening}"),
            Self::InGap(gap) => {
                write!(f, "if Steven writes either sign between a_{} and a_{}", gap + 1, gap + 2)
            }
            Self::Any => f.write_str("otherwise"),
        }
    }
}
