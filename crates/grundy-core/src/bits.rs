//! Bit sets of a fixed width, so that a game is written once for every size of board or graph.

use std::fmt::Debug;
use std::hash::Hash;
use std::ops::{BitAnd, BitOr, BitXor, Not};

use crate::{Error, Pack, Result};

/// The operations that work alike on one bit set and on a vector of them.
pub trait Plane:
    Copy + BitAnd<Output = Self> + BitOr<Output = Self> + BitXor<Output = Self> + Not<Output = Self>
{
    /// The set with `by` added to each member. Members that pass the width are lost.
    fn raised(self, by: u32) -> Self;

    /// The set with `by` taken from each member. Members that pass 0 are lost.
    fn lowered(self, by: u32) -> Self;
}

/// A set of the numbers below a fixed width.
pub trait Bits: Plane + Pack + Ord + Hash + Debug {
    /// The width.
    const WIDTH: u32;
    /// The empty set.
    const EMPTY: Self;

    /// The set of one member.
    fn only(member: u32) -> Self;

    /// The least member of a set that has one.
    fn lowest(self) -> u32;

    /// The greatest member of a set that has one.
    fn highest(self) -> u32;

    /// The number of members.
    fn count(self) -> u32;

    /// The members from `first` on, less `first`, as far as the end of its word.
    fn word_at(self, first: u32) -> u64;

    /// The set with each member `i` replaced by `WIDTH - 1 - i`.
    fn reversed(self) -> Self;

    /// The numbers below `end`, which is at most the width.
    fn below(end: u32) -> Self {
        !(!Self::EMPTY).raised(end)
    }

    /// The set of the given members.
    fn of(members: impl IntoIterator<Item = u32>) -> Self {
        members.into_iter().fold(Self::EMPTY, |set, member| set | Self::only(member))
    }

    /// Whether the set has no member.
    #[inline]
    fn is_empty(self) -> bool {
        self == Self::EMPTY
    }

    /// A set that has a member, without the least.
    #[inline]
    fn without_lowest(self) -> Self {
        self ^ Self::only(self.lowest())
    }

    /// The subset of this set that is packed into these words, if there is one.
    fn subset(self, words: &[u64]) -> Option<Self> {
        let (mut rest, mut packed) = (words.iter().copied(), Vec::new());
        let set = Self::unpack(&mut || rest.next().unwrap_or(0));
        set.pack(&mut |word| packed.push(word));
        ((set & !self).is_empty() && packed == words).then_some(set)
    }

    /// Whether `member` is in the set.
    #[inline]
    fn has(self, member: u32) -> bool {
        !(self & Self::only(member)).is_empty()
    }

    /// The members, in increasing order.
    #[inline]
    fn members(mut self) -> impl Iterator<Item = u32> {
        std::iter::from_fn(move || {
            let member = (!self.is_empty()).then(|| self.lowest())?;
            self = self.without_lowest();
            Some(member)
        })
    }

    /// Gives the members in increasing order, a word at a time, which is quicker for a wide set.
    #[inline(always)]
    fn for_each(self, mut member: impl FnMut(u32)) {
        for first in (0..Self::WIDTH).step_by(64) {
            self.word_at(first).members().for_each(|bit| member(first + bit));
        }
    }
}

macro_rules! integer_bits {
    ($($integer:ty)*) => {$(
        impl Plane for $integer {
            #[inline]
            fn raised(self, by: u32) -> Self {
                self.unbounded_shl(by)
            }

            #[inline]
            fn lowered(self, by: u32) -> Self {
                self.unbounded_shr(by)
            }
        }

        impl Bits for $integer {
            const WIDTH: u32 = Self::BITS;
            const EMPTY: Self = 0;

            #[inline]
            fn only(member: u32) -> Self {
                1 << member
            }

            #[inline]
            fn lowest(self) -> u32 {
                self.trailing_zeros()
            }

            #[inline]
            fn highest(self) -> u32 {
                self.ilog2()
            }

            #[inline]
            fn count(self) -> u32 {
                self.count_ones()
            }

            #[inline]
            fn without_lowest(self) -> Self {
                self & self.wrapping_sub(1)
            }

            #[inline]
            fn word_at(self, first: u32) -> u64 {
                (self >> (first & !63)) as u64 >> (first % 64)
            }

            #[inline]
            fn reversed(self) -> Self {
                self.reverse_bits()
            }

            #[inline]
            fn members(mut self) -> impl Iterator<Item = u32> {
                std::iter::from_fn(move || {
                    let member = (self != 0).then(|| self.trailing_zeros())?;
                    self &= self - 1;
                    Some(member)
                })
            }
        }
    )*};
}
integer_bits!(u64 u128);

/// A bit set of `N` words, lowest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Words<const N: usize>([u64; N]);

macro_rules! wordwise {
    ($($Trait:ident $method:ident),*) => {$(
        impl<const N: usize> $Trait for Words<N> {
            type Output = Self;

            fn $method(self, other: Self) -> Self {
                Self(std::array::from_fn(|i| self.0[i].$method(other.0[i])))
            }
        }
    )*};
}
wordwise!(BitAnd bitand, BitOr bitor, BitXor bitxor);

impl<const N: usize> Not for Words<N> {
    type Output = Self;

    fn not(self) -> Self {
        Self(self.0.map(Not::not))
    }
}

impl<const N: usize> Words<N> {
    /// The two words from index `low` up, where a word outside the set is 0.
    fn pair(&self, low: usize) -> u128 {
        let word = |index| u128::from(self.0.get(index).copied().unwrap_or(0));
        word(low) | word(low.wrapping_add(1)) << 64
    }
}

// Copies of these at each use would make wide boards slow to compile.
impl<const N: usize> Plane for Words<N> {
    #[inline(never)]
    fn raised(self, by: u32) -> Self {
        let word = |i: usize| self.pair(i.wrapping_sub(by as usize / 64 + 1)) << (by % 64) >> 64;
        Self(std::array::from_fn(|i| word(i) as u64))
    }

    #[inline(never)]
    fn lowered(self, by: u32) -> Self {
        Self(std::array::from_fn(|i| (self.pair(i + by as usize / 64) >> (by % 64)) as u64))
    }
}

impl<const N: usize> Pack for Words<N> {
    const WORDS: Option<usize> = None;

    fn pack(&self, put: &mut impl FnMut(u64)) {
        let used = self.0.iter().rposition(|&word| word != 0).map_or(0, |last| last + 1);
        used.pack(put);
        self.0[..used].iter().for_each(|&word| put(word));
    }

    fn unpack(take: &mut impl FnMut() -> u64) -> Self {
        let used = usize::unpack(take);
        Self(std::array::from_fn(|i| if i < used { take() } else { 0 }))
    }
}

impl<const N: usize> Bits for Words<N> {
    const WIDTH: u32 = 64 * N as u32;
    const EMPTY: Self = Self([0; N]);

    fn only(member: u32) -> Self {
        let mut set = Self::EMPTY;
        set.0[member as usize / 64] = 1 << (member % 64);
        set
    }

    fn lowest(self) -> u32 {
        let index = self.0.iter().position(|&word| word != 0).expect("a set with a member");
        64 * index as u32 + self.0[index].lowest()
    }

    fn highest(self) -> u32 {
        let index = self.0.iter().rposition(|&word| word != 0).expect("a set with a member");
        64 * index as u32 + self.0[index].highest()
    }

    fn count(self) -> u32 {
        self.0.iter().map(|word| word.count_ones()).sum()
    }

    fn word_at(self, first: u32) -> u64 {
        self.0[first as usize / 64] >> (first % 64)
    }

    fn reversed(self) -> Self {
        Self(std::array::from_fn(|i| self.0[N - 1 - i].reverse_bits()))
    }

    fn members(self) -> impl Iterator<Item = u32> {
        (0..N).flat_map(move |i| self.0[i].members().map(move |member| 64 * i as u32 + member))
    }
}

/// The widest set.
pub const MAX_BITS: usize = 4096;

/// Work that can be done with a set of any width.
pub trait WithBits {
    /// What the work gives.
    type Output;

    /// Does the work.
    fn with<B: Bits>(self) -> Self::Output;
}

/// Does `work` with the narrowest set that has room for `width` members, which are called `what`.
pub fn with_bits<W: WithBits>(width: usize, what: &str, work: W) -> Result<W::Output> {
    match width {
        0..=64 => Ok(work.with::<u64>()),
        65..=128 => Ok(work.with::<u128>()),
        129..=256 => Ok(work.with::<Words<4>>()),
        257..=1024 => Ok(work.with::<Words<16>>()),
        1025..=MAX_BITS => Ok(work.with::<Words<{ MAX_BITS / 64 }>>()),
        _ => Err(Error::budget(format!(
            "the position is too large to search: it has more than {MAX_BITS} {what}"
        ))),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn two_words_behave_as_a_u128() {
        let mut rng = fastrand::Rng::with_seed(1);
        let words = |n: u128| Words::<2>::of(n.members());
        for _ in 0..2000 {
            let (a, b, by) =
                (rng.u128(1..) >> rng.u32(0..64) | 1 << rng.u32(0..128), rng.u128(..), rng.u32(0..128));
            assert_eq!(words(a).raised(by), words(a << by));
            assert_eq!(words(a).lowered(by), words(a >> by));
            assert_eq!(words(a) & !words(b) ^ words(b), words(a & !b ^ b));
            assert_eq!(words(a).word_at(by), a.word_at(by));
            let members = || (0..128).filter(|member| a >> member & 1 != 0);
            assert!(a.members().eq(members()) && words(a).members().eq(members()));
            assert_eq!(words(a).reversed(), words(a.reverse_bits()));
            assert_eq!(Words::below(by + 1), words(u128::MAX >> (127 - by)));
            assert_eq!(
                (words(a).lowest(), words(a).highest(), words(a).count()),
                (a.lowest(), a.highest(), a.count())
            );
        }
    }
}
