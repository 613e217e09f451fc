//! Facts in a form that any process can read.

use serde::{Deserialize, Serialize};

use crate::facts::Facts;
use crate::search::{Estimate, Numbers};

/// Facts about the positions of one subject. Between workers, the proof numbers of open couples go with them.
///
/// ```text
/// a fact   a head, and then the words of its position
/// a head   bit 0: exact; bits 1 to 6: log2 of the nodes spent; bits 7 to 31: the number of words;
///          above: the value, or those ruled out
/// a couple a head with its value in bits 0 to 6 and its nodes above, its two numbers, and the words
/// ```
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Findings(#[serde(with = "as_bytes")] pub(crate) Vec<u64>, #[serde(with = "as_bytes")] Vec<u64>);

/// The driver writes each batch once for each worker, and a copy is much quicker than a varint for each word.
mod as_bytes {
    use serde::{Deserialize, Deserializer, Serializer};

    pub fn serialize<S: Serializer>(words: &[u64], serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_bytes(Vec::from_iter(words.iter().map(|word| word.to_le_bytes())).as_flattened())
    }

    pub fn deserialize<'a, D: Deserializer<'a>>(deserializer: D) -> Result<Vec<u64>, D::Error> {
        Ok(<&[u8]>::deserialize(deserializer)?
            .as_chunks()
            .0
            .iter()
            .map(|&bytes| u64::from_le_bytes(bytes))
            .collect())
    }
}

impl Findings {
    const MAX_WORDS: u64 = (1 << 25) - 1;

    pub(crate) fn of(facts: Vec<u64>) -> Self {
        Self(facts, Vec::new())
    }

    /// The memory that they take.
    pub fn bytes(&self) -> usize {
        size_of_val(&self.0[..]) + size_of_val(&self.1[..])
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

    /// Each fact, in a form that tells it from others.
    pub fn facts(&self) -> impl Iterator<Item = impl std::hash::Hash> {
        self.iter().map(|(position, facts, _)| (position, facts.value(), facts.excluded()))
    }

    /// Adds the numbers of an open couple, if `export` can write its position.
    pub(crate) fn push_open(
        &mut self,
        value: u32,
        estimate: Estimate,
        export: impl FnOnce(&mut Vec<u64>) -> bool,
    ) {
        let (place, Estimate { numbers, nodes }) = (self.1.len(), estimate);
        self.1.extend([0, u64::from(numbers.win.to_bits()) | u64::from(numbers.loss.to_bits()) << 32]);
        match (export(&mut self.1), (self.1.len() - place - 2) as u64) {
            (true, words @ ..=Self::MAX_WORDS) => {
                self.1[place] = u64::from(value) | words << 7 | u64::from(nodes.to_bits()) << 32
            }
            _ => self.1.truncate(place),
        }
    }

    /// The position and the value of each open couple, and how it stands.
    pub(crate) fn open(&self) -> impl Iterator<Item = (&[u64], u32, Estimate)> {
        let (mut rest, float) = (&self.1[..], |bits: u64| f32::from_bits(bits as u32));
        std::iter::from_fn(move || {
            let (head, numbers) = (*rest.split_off_first()?, *rest.split_off_first()?);
            let numbers = Numbers { win: float(numbers), loss: float(numbers >> 32) };
            let words = rest.split_off(..(head >> 7 & Self::MAX_WORDS) as usize)?;
            Some((words, (head & 127) as u32, Estimate { numbers, nodes: float(head >> 32) }))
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
