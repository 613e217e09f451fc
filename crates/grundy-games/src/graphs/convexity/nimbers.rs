//! Sets of nimbers, to which a nimber can be added.

/// A bit for each value. The number of words is 0 or a power of two.
#[derive(Clone, Default)]
pub struct Nimbers(Vec<u64>);

impl Nimbers {
    pub fn zero() -> Self {
        Self(vec![1])
    }

    /// The most bytes that a set of values up to `most` takes.
    pub fn bytes(most: usize) -> usize {
        8 * (most / 64 + 1).next_power_of_two()
    }

    pub fn mex(&self) -> u32 {
        let full = self.0.iter().take_while(|&&word| word == u64::MAX).count();
        64 * full as u32 + self.word(full).trailing_ones()
    }

    fn word(&self, index: usize) -> u64 {
        self.0.get(index).copied().unwrap_or(0)
    }

    /// Each member XOR `nimber`.
    pub fn plus(&self, nimber: u32) -> Self {
        let far = nimber as usize / 64;
        let length = self.0.len().max((far + 1).next_power_of_two());
        let mut words: Vec<u64> = (0..length).map(|index| self.word(index ^ far)).collect();
        for step in [1, 2, 4, 8, 16, 32].into_iter().filter(|step| nimber & step != 0) {
            // The places that lack this bit.
            let low = u64::MAX / ((1 << step) + 1);
            words.iter_mut().for_each(|word| *word = (*word & low) << step | *word >> step & low);
        }
        Self(words)
    }

    /// Combines two sets word by word.
    pub fn zip(&self, other: &Self, combine: impl Fn(u64, u64) -> u64) -> Self {
        Self((0..self.0.len().max(other.0.len())).map(|i| combine(self.word(i), other.word(i))).collect())
    }
}
