//! Nim multiplication. With XOR as addition, the numbers below each F = 2^(2^k) are a field.
//!
//! F times a smaller number is the ordinary product, and F times F is 3F/2.

use std::sync::LazyLock;

use num_bigint::BigUint;
use num_traits::{One, ToPrimitive, Zero};

/// The field of the numbers with this many bits, a power of two.
#[derive(Clone, Copy)]
pub struct Field {
    pub bits: u64,
}

/// The high and low half of a product, from those of its factors. `top` is F/2.
fn by_halves<T>([a1, a0, b1, b0, top]: [&T; 5], times: impl Fn(&T, &T) -> T) -> (T, T)
where
    for<'a> &'a T: std::ops::BitXor<Output = T>,
{
    let low = times(a0, b0);
    (&times(&(a0 ^ a1), &(b0 ^ b1)) ^ &low, &low ^ &times(&times(a1, b1), top))
}

/// Products of `bits` bits come from `base` once they have `least`.
fn of_words(a: u64, b: u64, bits: u64, least: u64, base: &impl Fn(u64, u64) -> u64) -> u64 {
    if bits <= least {
        return base(a, b);
    }
    let (half, mask) = (bits / 2, (1 << (bits / 2)) - 1);
    let halves = [&(a >> half), &(a & mask), &(b >> half), &(b & mask), &(1 << (half - 1))];
    let (high, low) = by_halves::<u64>(halves, |&a, &b| of_words(a, b, half, least, base));
    high << half | low
}

pub fn multiply(a: &BigUint, b: &BigUint) -> BigUint {
    static NIBBLES: LazyLock<[u8; 256]> = LazyLock::new(|| {
        std::array::from_fn(|pair| of_words(pair as u64 / 16, pair as u64 % 16, 4, 1, &|a, b| a & b) as u8)
    });
    let field = Field::holding(&(a | b));
    if let Some((a, b)) = a.to_u64().zip(b.to_u64()) {
        let nibbles = &*NIBBLES;
        return of_words(a, b, field.bits, 4, &|a, b| nibbles[(16 * a + b) as usize].into()).into();
    }
    let half = field.half().expect("many bits");
    let ((a1, a0), (b1, b0)) = (half.split(a), half.split(b));
    let (high, low) =
        by_halves::<BigUint>([&a1, &a0, &b1, &b0, &(BigUint::one() << (half.bits - 1))], multiply);
    half.join(&high, &low)
}

impl Field {
    /// The least that has this number.
    pub fn holding(number: &BigUint) -> Self {
        Self { bits: number.bits().next_power_of_two() }
    }

    /// The next smaller.
    pub fn half(self) -> Option<Self> {
        (self.bits > 1).then_some(Self { bits: self.bits / 2 })
    }

    /// A number of the next larger field as two of this one.
    pub fn split(self, number: &BigUint) -> (BigUint, BigUint) {
        let high = number >> self.bits;
        let low = number ^ (&high << self.bits);
        (high, low)
    }

    pub fn join(self, high: &BigUint, low: &BigUint) -> BigUint {
        high << self.bits | low
    }

    /// Of a number that is not 0. Its product with its conjugate lies in the next smaller field.
    pub fn inverse(self, number: &BigUint) -> BigUint {
        let Some(half) = self.half() else { return BigUint::one() };
        let conjugate = number ^ (number >> half.bits);
        multiply(&conjugate, &half.inverse(&multiply(number, &conjugate)))
    }

    /// The z of this field for which z z + `sum` z + `product` is 0.
    pub fn roots(self, sum: &BigUint, product: &BigUint) -> Vec<BigUint> {
        let square = |z: &BigUint| multiply(z, z);
        if sum.is_zero() {
            return vec![(1..self.bits).fold(product.clone(), |z, _| square(&z))];
        }
        // With z = sum t, it is t t + t = rest. That map is linear, and the top bit of its image is one below that of t.
        let (mut rest, mut t) = (multiply(product, &square(&self.inverse(sum))), BigUint::ZERO);
        if rest.bits() == self.bits {
            return Vec::new();
        }
        while !rest.is_zero() {
            let bit = BigUint::one() << rest.bits();
            rest ^= square(&bit) ^ &bit;
            t ^= bit;
        }
        let root = multiply(sum, &t);
        vec![&root ^ sum, root]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn products_are_those_of_the_definition() {
        let mut table = [[0u32; 40]; 40];
        for (a, b) in (0..40).flat_map(|a| (0..40).map(move |b| (a, b))) {
            let mut seen = [false; 257];
            for (c, d) in (0..a).flat_map(|c| (0..b).map(move |d| (c, d))) {
                seen[(table[c][b] ^ table[a][d] ^ table[c][d]) as usize] = true;
            }
            table[a][b] = seen.iter().position(|seen| !seen).unwrap() as u32;
            assert_eq!(multiply(&a.into(), &b.into()), table[a][b].into());
        }
    }

    #[test]
    fn every_field_has_inverses_and_roots() {
        let mut rng = fastrand::Rng::with_seed(2);
        for bits in (0..=8).flat_map(|power| [1u64 << power; 6]) {
            let (field, fermat) = (Field { bits }, BigUint::one() << bits);
            assert_eq!(multiply(&fermat, &fermat), &fermat * 3u32 / 2u32);
            let [a, b] = [(); 2]
                .map(|()| (BigUint::from(rng.u128(..)) << 128u32 | BigUint::from(rng.u128(..))) % &fermat);
            assert!(a.is_zero() || multiply(&a, &field.inverse(&a)).is_one());
            assert!(field.roots(&(&a ^ &b), &multiply(&a, &b)).contains(&a));
            assert_eq!(field.roots(&BigUint::ZERO, &multiply(&a, &a)), [a]);
        }
    }
}
