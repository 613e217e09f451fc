//! Facts in a form that any process can read.

use serde::{Deserialize, Serialize};

use crate::facts::Facts;

/// Facts about the positions of one subject.
///
/// ```text
/// a fact   a head, and then the words of its position
/// a head   bit 0: exact; bits 1 to 6: log2 of the nodes spent; bits 7 to 31: the number of words;
///          above: the value, or those ruled out
/// ```
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Findings(pub(crate) Vec<u64>);

impl Findings {
    const MAX_WORDS: u64 = (1 << 25) - 1;

    /// The memory that they take.
    pub fn bytes(&self) -> usize {
        size_of_val(&self.0[..])
    }

    /// Adds a fact, if `export` can write its position.
    pub(crate) fn push(&mut self, facts: Facts, nodes: u64, export: impl FnOnce(&mut Vec<u64>) -> bool) {
        let place = self.0.len();
        self.0.push(0);
        let (written, words) = (export(&mut self.0), (self.0.len() - place - 1) as u64);
        if !written || words > Self::MAX_WORDS {
            return self.0.truncate(place);
        }
        let (Facts::Is(bits) | Facts::Not(bits)) = facts;
        self.0[place] = u64::from(facts.value().is_some())
            | u64::from((nodes | 1).ilog2()) << 1
            | words << 7
            | u64::from(bits) << 32;
    }

    /// Each position with its facts, and their nodes rounded down to a power of two.
    pub(crate) fn iter(&self) -> impl Iterator<Item = (&[u64], Facts, u64)> {
        let mut rest = &self.0[..];
        std::iter::from_fn(move || {
            let head = *rest.split_off_first()?;
            let facts = if head & 1 != 0 { Facts::Is } else { Facts::Not }((head >> 32) as u32);
            Some((rest.split_off(..(head >> 7 & Self::MAX_WORDS) as usize)?, facts, 1 << (head >> 1 & 63)))
        })
    }

    /// Those that took at least so many nodes.
    pub fn costing(&self, least: u64) -> Self {
        let mut kept = Self::default();
        for (position, facts, nodes) in self.iter().filter(|found| found.2 >= least) {
            kept.push(facts, nodes, |words| {
                words.extend_from_slice(position);
                true
            });
        }
        kept
    }
}
