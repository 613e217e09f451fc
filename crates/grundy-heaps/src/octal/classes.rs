//! Rare and common values, and the choice of the mask that tells them apart.

/// A value is common if it has an odd number of bits in the mask. So the XOR of two values is common exactly when one
/// of them is rare.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Classes {
    /// Not 0.
    pub mask: usize,
    /// If every split takes a number of this parity, the class may be turned round at heaps of the other parity.
    pub parity: Option<usize>,
}

impl Classes {
    #[inline(always)]
    pub fn is_common(self, value: usize, heap: usize) -> bool {
        ((value & self.mask).count_ones() as usize + self.parity.map_or(0, |parity| heap + parity)) % 2 == 1
    }

    /// The bits below the lowest of the mask.
    #[inline(always)]
    fn low(self) -> usize {
        !self.mask & (self.mask - 1)
    }

    /// The place of a value among those of its class. Dropping the lowest bit of the mask keeps order and XOR.
    #[inline(always)]
    pub fn number(self, value: usize) -> usize {
        value >> 1 & !self.low() | value & self.low()
    }

    /// The common value of this number at a heap.
    #[inline(always)]
    pub fn common(self, number: usize, heap: usize) -> usize {
        let value = (number & !self.low()) << 1 | number & self.low();
        value | (usize::from(!self.is_common(value, heap)) * (self.low() + 1))
    }
}

/// How many even and odd heaps above 0 have each value.
#[derive(Default)]
pub struct Census {
    counts: Vec<[usize; 2]>,
    len: usize,
}

impl Census {
    /// Counts the heaps that are new. `bound` is a power of two above every value.
    pub fn update(&mut self, values: &[u16], bound: usize) {
        self.counts.resize(bound, [0; 2]);
        for (heap, &value) in values.iter().enumerate().skip(self.len.max(1)) {
            self.counts[usize::from(value)][heap % 2] += 1;
        }
        self.len = values.len();
    }

    pub fn count(&self, value: usize) -> usize {
        self.counts[value][0] + self.counts[value][1]
    }

    /// The classes with the fewest rare heaps. The Walsh-Hadamard transform of the counts gives, for every mask at once,
    /// the rare heaps less the common ones.
    pub fn best(&self, parity: Option<usize>) -> Classes {
        let mut excess: Vec<i64> = self.counts.iter().flatten().map(|&count| count as i64).collect();
        for half in (0..excess.len().ilog2()).map(|level| 1 << level) {
            for block in excess.chunks_mut(2 * half) {
                let (low, high) = block.split_at_mut(half);
                low.iter_mut().zip(high).for_each(|(a, b)| (*a, *b) = (*a + *b, *a - *b));
            }
        }
        let masks = 1..self.counts.len();
        let plain = masks.clone().map(|mask| (excess[2 * mask], Classes { mask, parity: None }));
        let sign = if parity == Some(1) { -1 } else { 1 };
        let turned = masks.map(|mask| (sign * excess[2 * mask + 1], Classes { mask, parity }));
        let choices = plain.chain(turned.filter(|_| parity.is_some()));
        choices.min_by_key(|choice| choice.0).expect("a mask").1
    }
}
