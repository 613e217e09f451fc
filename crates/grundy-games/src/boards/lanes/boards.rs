//! A board in each lane, of one word or of two, so that vector code is written once for both.

use std::ops::{BitAnd, BitOr, BitXor, Not};

use grundy_core::{Bits, Plane};

use super::Lanes;

/// A bit set that has a form in lanes.
pub trait InLanes: Bits + Into<u128> {
    type In<L: Lanes>: Boards<L> + From<Self>;

    /// The set of the low bits.
    fn from_bits(bits: u128) -> Self;
}

impl InLanes for u64 {
    type In<L: Lanes> = L;

    #[inline(always)]
    fn from_bits(bits: u128) -> Self {
        bits as u64
    }
}

impl InLanes for u128 {
    type In<L: Lanes> = Double<L>;

    #[inline(always)]
    fn from_bits(bits: u128) -> Self {
        bits
    }
}

/// The operations of [`Lanes`] that treat a board as one number.
pub trait Boards<L: Lanes>: Plane {
    /// From the low words and the high. Boards of one word leave the high ones out.
    fn from_words(words: [L; 2]) -> Self;
    fn words(self) -> [L; 2];
    /// The sum with boards that contain these.
    fn added_to(self, larger: Self) -> Self;
    fn lowered_by(self, by: L) -> Self;
    fn reverse(self) -> Self;
    fn size(self) -> L;
    /// The index of the lowest member.
    fn first(self) -> L;
    /// The set of that member.
    fn only_first(self) -> Self;
    fn is_less(self, other: Self) -> L;

    /// A word that is 0 just where the board is empty.
    #[inline(always)]
    fn folded(self) -> L {
        let [low, high] = self.words();
        low | high
    }

    #[inline(always)]
    fn is_equal(self, other: Self) -> L {
        (self ^ other).folded().equal(L::from(0))
    }

    /// These boards where the mask is set, and elsewhere the others.
    #[inline(always)]
    fn or_else(self, mask: L, other: Self) -> Self {
        let ([low, high], [other_low, other_high]) = (self.words(), other.words());
        Self::from_words([mask.select(low, other_low), mask.select(high, other_high)])
    }
}

macro_rules! inlined {
    ($($method:item)*) => {$(#[inline(always)] $method)*};
}

impl<L: Lanes> Boards<L> for L {
    inlined! {
        fn from_words([low, _]: [L; 2]) -> Self { low }
        fn words(self) -> [L; 2] { [self, L::from(0)] }
        fn added_to(self, larger: Self) -> Self { self.plus(larger) }
        fn lowered_by(self, by: L) -> Self { self.lowered_each(by) }
        fn reverse(self) -> Self { self.reversed() }
        fn size(self) -> L { self.count() }
        fn first(self) -> L { self.lowest() }
        fn only_first(self) -> Self { self & L::from(0).minus(self) }
        fn is_less(self, other: Self) -> L { self.less(other) }
    }
}

/// The low words and the high words.
#[derive(Clone, Copy)]
pub struct Double<L>(L, L);

macro_rules! wordwise {
    ($($Trait:ident $method:ident),*) => {$(
        impl<L: Lanes> $Trait for Double<L> {
            type Output = Self;
            inlined! { fn $method(self, other: Self) -> Self { Self(self.0.$method(other.0), self.1.$method(other.1)) } }
        }
    )*};
}
wordwise!(BitAnd bitand, BitOr bitor, BitXor bitxor);

impl<L: Lanes> Not for Double<L> {
    type Output = Self;
    inlined! { fn not(self) -> Self { Self(!self.0, !self.1) } }
}

impl<L: Lanes> From<u128> for Double<L> {
    inlined! { fn from(bits: u128) -> Self { Self(L::from(bits as u64), L::from((bits >> 64) as u64)) } }
}

impl<L: Lanes> Plane for Double<L> {
    inlined! {
        fn raised(self, by: u32) -> Self {
            let carried = if by < 64 { self.0.lowered(64 - by) } else { self.0.raised(by - 64) };
            Self(self.0.raised(by), self.1.raised(by) | carried)
        }

        fn lowered(self, by: u32) -> Self {
            let carried = if by < 64 { self.1.raised(64 - by) } else { self.1.lowered(by - 64) };
            Self(self.0.lowered(by) | carried, self.1.lowered(by))
        }
    }
}

impl<L: Lanes> Boards<L> for Double<L> {
    inlined! {
        fn from_words([low, high]: [L; 2]) -> Self { Self(low, high) }
        fn words(self) -> [L; 2] { [self.0, self.1] }
        fn reverse(self) -> Self { Self(self.1.reversed(), self.0.reversed()) }
        fn size(self) -> L { self.0.count().plus(self.1.count()) }
        fn only_first(self) -> Self { Self(self.0.only_first(), self.1.only_first() & self.0.equal(L::from(0))) }
        fn is_less(self, other: Self) -> L { self.1.less(other.1) | self.1.equal(other.1) & self.0.less(other.0) }

        fn first(self) -> L {
            let is_high = self.0.equal(L::from(0));
            is_high.select(self.1, self.0).lowest().plus(is_high & L::from(64))
        }

        fn added_to(self, larger: Self) -> Self {
            let low = self.0.plus(larger.0);
            Self(low, self.1.plus(larger.1).plus((self.0 | larger.0 & !low).lowered(63)))
        }

        /// A negative amount counts as a huge one, which gives 0.
        fn lowered_by(self, by: L) -> Self {
            let carried = self.1.raised_each(L::from(64).minus(by)) | self.1.lowered_each(by.minus(L::from(64)));
            Self(self.0.lowered_each(by) | carried, self.1.lowered_each(by))
        }
    }
}
