//! Codes that can leave three heaps.
//!
//! The values of two heaps with r tokens in all are kept as a bit set. Those of three heaps are then the union, over the
//! smallest heap a, of the set for r - a with every member XOR g(a).

use grundy_core::{Budget, Lease, Result, Saver, Simd, Tape};

use crate::Code;
use crate::source::{Source, Terms};

pub struct Hexadecimal {
    code: Code,
    values: Vec<u32>,
    /// For each number of tokens, the values of two heaps and of three.
    sums: Vec<[Vec<u64>; 2]>,
    /// A power of two, so that the sets are closed under XOR.
    words: usize,
    lease: Lease,
}

/// The set of the members XOR `by`, both below 64.
fn shuffled(mut set: u64, by: usize) -> u64 {
    for bit in (0..6).filter(|bit| by >> bit & 1 == 1) {
        let (width, low) = (1 << bit, u64::MAX / ((1 << (1 << bit)) + 1));
        set = (set & low) << width | set >> width & low;
    }
    set
}

fn insert(set: &mut [u64], value: u32) {
    set[value as usize / 64] |= 1 << (value % 64);
}

impl Hexadecimal {
    pub fn new(code: Code, budget: &Budget) -> Self {
        Self { code, values: Vec::new(), sums: Vec::new(), words: 1, lease: budget.empty_lease() }
    }

    fn make_room(&mut self) -> Result<()> {
        self.lease.reserve(&mut self.values, 1)?;
        self.lease.reserve(&mut self.sums, 1)?;
        self.lease.grow(16 * self.words + 32)
    }

    fn sums_of(&self, tokens: usize) -> [Vec<u64>; 2] {
        let (values, words) = (&self.values, self.words);
        let (mut two, mut three) = (vec![0; words], vec![0; words]);
        (1..=tokens / 2).for_each(|left| insert(&mut two, values[left] ^ values[tokens - left]));
        // Whole words are moved first. Those that need the same shuffle of their bits then share it.
        let mut by_shuffle = vec![0; 64 * words];
        for (least, &value) in values.iter().enumerate().take(tokens / 3 + 1).skip(1) {
            let (high, gathered) =
                (value as usize / 64, &mut by_shuffle[value as usize % 64 * words..][..words]);
            for (place, word) in self.sums[tokens - least][0].iter().enumerate() {
                gathered[place ^ high] |= word;
            }
        }
        for (place, &word) in by_shuffle.iter().enumerate().filter(|(_, word)| **word != 0) {
            three[place % words] |= shuffled(word, place / words);
        }
        [two, three]
    }
}

impl Source for Hexadecimal {
    fn extend(&mut self, len: usize, _: Simd, budget: &Budget) -> Result<()> {
        for heap in self.values.len()..len {
            budget.poll()?;
            self.make_room()?;
            self.sums.push(self.sums_of(heap));
            let mut seen = vec![0; self.words];
            for (take, parts) in self.code.cuts().take_while(|cut| cut.0 <= heap) {
                match (parts, heap - take) {
                    (0, 0) => insert(&mut seen, 0),
                    (1, rest @ 1..) => insert(&mut seen, self.values[rest]),
                    (2.., rest) => seen
                        .iter_mut()
                        .zip(&self.sums[rest][parts - 2])
                        .for_each(|(seen, more)| *seen |= more),
                    _ => {}
                }
            }
            let full = seen.iter().take_while(|&&word| word == u64::MAX).count();
            self.values.push(64 * full as u32 + seen.get(full).map_or(0, |word| word.trailing_ones()));
            if full == self.words {
                self.words *= 2;
            }
        }
        Ok(())
    }

    /// The sets are the costly part, so they follow each value.
    fn save(&self, first: usize, tape: &mut Tape) {
        for (value, sets) in self.values.iter().zip(&self.sums).skip(first) {
            tape.write([u64::from(*value).to_le_bytes()].into_iter());
            sets.iter().for_each(|set| tape.write(set.iter().map(|word| word.to_le_bytes())));
        }
    }

    fn restore(&mut self, _most: usize, tape: &mut Tape) -> Result<()> {
        let saved = tape.read(8 + 16 * self.words, 1)?.as_chunks().0;
        let mut words = saved.iter().map(|&bytes| u64::from_le_bytes(bytes));
        let (Some(value), bound) = (words.next(), 64 * self.words as u64) else { return Ok(()) };
        if value > bound {
            return Err(Saver::senseless());
        }
        self.make_room()?;
        self.values.push(value as u32);
        self.sums.push([(); 2].map(|()| words.by_ref().take(self.words).collect()));
        self.words <<= u32::from(value == bound);
        Ok(())
    }

    fn steps_per_heap(&self) -> usize {
        100 + self.values.len() * (1 + self.words / 8)
    }

    fn terms(&self) -> Terms<'_> {
        Terms::Wide(&self.values)
    }
}
