//! Lemoine and Viennot's search by couples: "has this position the value k?"
//!
//! It has not if some option has the value k. Otherwise its value is at most k, and is the least number that no
//! option has. A single option refutes k, so that is tried before any value below k.

use super::node::{Node, Step, Strategy};
use crate::facts::Want;

#[derive(Clone, Copy)]
pub struct Couples {
    k: u32,
    /// The value that an option is sought for: first k, then each value below it that is not ruled out.
    sought: u32,
    /// No option before this one has the value sought.
    next: usize,
}

impl Strategy for Couples {
    fn begin(set: u32) -> Self {
        let k = set.trailing_zeros();
        Self { k, sought: k, next: 0 }
    }

    #[inline]
    fn step<K>(&mut self, node: &Node<K>) -> Step {
        if node.excluded >> self.k & 1 != 0 {
            return Step::Not(1 << self.k);
        }
        let least = node.excluded.trailing_ones();
        if node.excluded >> self.sought & 1 != 0 {
            (self.sought, self.next) = (least, 0);
        }
        loop {
            let want = Want::is(self.sought);
            while let Some(choice) = node.choices.get(self.next) {
                if !choice.answers(want) {
                    return Step::QueryArgs(self.next, want);
                }
                self.next += 1;
            }
            // No option has the value sought, so the position's value is at most that.
            if self.sought == least || least == self.k {
                return Step::Is(least);
            }
            (self.sought, self.next) = (least, 0);
        }
    }
}
