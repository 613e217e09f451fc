//! A position under search, as a pruning strategy sees it.

use crate::facts::{Facts, Want};

/// Ends a list of easier parts.
pub const END: u32 = u32::MAX;

/// An option whose value is large or was not in the table.
#[derive(Clone, Copy, Debug)]
pub struct Choice<K> {
    /// Its hardest unsolved part. Only this one is asked about rather than solved.
    pub key: K,
    /// The XOR of its solved parts.
    pub nimber: u32,
    /// The values that the hardest part does not have.
    pub excluded: u32,
    /// The first of its other unsolved parts.
    pub easier: u32,

    /// Every part is solved, so `nimber` is its value.
    pub solved: bool,
    /// It was put off once because another thread was on it.
    pub deferred: bool,
}

impl<K> Choice<K> {
    /// Whether it is known what value in `want`, if any, the option has.
    #[inline]
    pub fn answers(&self, want: Want) -> bool {
        self.solved || self.easier == END && Facts::Not(self.excluded).answers(want.beside(self.nimber))
    }
}

pub struct Node<'a, K> {
    /// The small values that options are known to have.
    pub seen: u32,
    /// The small values that the position is known not to have. They include `seen`.
    pub excluded: u32,
    /// The options that `seen` did not account for at first, cheapest first.
    pub choices: &'a [Choice<K>],
}

pub enum Step {
    /// Find out about this option, then come back.
    QueryArgs(usize, Want),
    /// The position has this value.
    Is(u32),
    /// The position has no value in this set.
    Not(u32),
}

/// A way to decide a question about a position by questions about its options.
///
/// Between two steps the caller may reorder the options from the one last asked about onwards.
pub trait Strategy: Copy + Send {
    /// Starts on the question "which value in `set`, if any?". The set holds small values only.
    fn begin(set: u32) -> Self;

    /// The next thing to ask or to conclude.
    fn step<K>(&mut self, node: &Node<K>) -> Step;
}
