//! What games on two unordered piles share: Wythoff's game and its variants, and two tokens of Star Nim.

mod columns;
mod greedy;
mod levels;
mod rows;
mod variant;

use grundy_core::{Diagonal, PairRules};
use num_bigint::BigUint;
use num_traits::Zero;

pub use self::greedy::Greedy;
pub use self::levels::{Level, Tail};
pub use self::rows::{ROW_PERIOD, Row, is_in_a_row};
pub use self::variant::{TwoPiles, WythoffVariant};

/// Two piles, in the order written.
pub type Pair = [BigUint; 2];

fn sorted([a, b]: &Pair) -> [&BigUint; 2] {
    if a <= b { [a, b] } else { [b, a] }
}

/// Whether one move leads from one pair to the other.
fn is_move(rules: PairRules, from: &Pair, to: &Pair) -> bool {
    if to[0] > from[0] || to[1] > from[1] || to == from || !rules.origin && to.iter().all(Zero::is_zero) {
        return false;
    }
    if let Some(kept) = (0..2).find(|&pile| to[pile] == from[pile]) {
        return rules.in_smaller || from[kept] <= from[1 - kept];
    }
    let ([small, large], [less, more]) = (sorted(from), sorted(to));
    &from[0] - &to[0] == &from[1] - &to[1]
        && match rules.diagonal {
            Diagonal::Never => false,
            Diagonal::Always => true,
            Diagonal::SameQuotient => !less.is_zero() && more / less == large / small,
        }
}
