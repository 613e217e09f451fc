//! Beling and Rogalski's search by sets of candidates: "what is the value, if it lies in the set R?"
//!
//! With r options left to look at, the value is one of the r + 1 least numbers that no option is known to have.
//! Call those P. The next option matters only if its value is in P, is not the largest there and is at most the
//! largest of R, so it is asked for its value within that set. Either way P loses one member. The search stops
//! as soon as P and R are disjoint.
//!
//! P. Beling and M. Rogalski, "On pruning search trees of impartial games", Artificial Intelligence 283 (2020).

use super::node::{Node, Step, Strategy};
use crate::facts::Want;

#[derive(Clone, Copy)]
pub struct Candidates {
    wanted: u32,
    /// The options before this one have been looked at.
    next: usize,
}

/// The `count` least members of a set, or all of them.
#[inline]
fn least(mut set: u32, count: usize) -> u32 {
    while set.count_ones() as usize > count {
        set ^= 1 << set.ilog2();
    }
    set
}

impl Strategy for Candidates {
    fn begin(set: u32) -> Self {
        Self { wanted: set, next: 0 }
    }

    #[inline]
    fn step<K>(&mut self, node: &Node<K>) -> Step {
        let open = self.wanted & !node.excluded;
        let unseen = !node.seen & u32::MAX.unbounded_shr(open.leading_zeros());
        loop {
            let left = node.choices.len() - self.next;
            let candidates = least(unseen, left + 1);
            if candidates & open == 0 {
                return Step::Not(self.wanted);
            }
            if left == 0 {
                return Step::Is(candidates.trailing_zeros());
            }
            let want = Want(least(candidates, left));
            if !node.choices[self.next].answers(want) {
                return Step::QueryArgs(self.next, want);
            }
            self.next += 1;
        }
    }
}
