//! Several 64-bit boards side by side. Vector code is written once against this trait, and `u64` is its
//! portable twin with one lane.

use grundy_core::Plane;

/// A vector of words. `From<u64>` puts one word in every lane. A mask has all bits or none in each lane.
pub trait Lanes: Plane + From<u64> {
    const LANES: usize;

    fn load(words: &[u64]) -> Self;
    fn store(self, words: &mut [u64]);
    fn plus(self, other: Self) -> Self;
    fn minus(self, other: Self) -> Self;
    /// The product of lanes that are below 2^32.
    fn times(self, other: Self) -> Self;
    /// Each lane shifted down by its own amount, to 0 if that is 64 or more.
    fn lowered_each(self, by: Self) -> Self;
    fn count(self) -> Self;
    fn reversed(self) -> Self;
    fn least(self, other: Self) -> Self;
    /// The mask of the lanes that are equal.
    fn equal(self, other: Self) -> Self;
    /// Bit `i` says whether lane `i` of this mask is set.
    fn lanes_set(self) -> u32;
    fn is_zero(self) -> bool;

    /// The index of each lane's lowest bit, or 64.
    #[inline(always)]
    fn lowest(self) -> Self {
        (self.minus(Self::from(1)) & !self).count()
    }
}

impl Lanes for u64 {
    const LANES: usize = 1;

    #[inline(always)]
    fn load(words: &[u64]) -> Self {
        words[0]
    }

    #[inline(always)]
    fn store(self, words: &mut [u64]) {
        words[0] = self;
    }

    #[inline(always)]
    fn plus(self, other: Self) -> Self {
        self.wrapping_add(other)
    }

    #[inline(always)]
    fn minus(self, other: Self) -> Self {
        self.wrapping_sub(other)
    }

    #[inline(always)]
    fn times(self, other: Self) -> Self {
        self * other
    }

    #[inline(always)]
    fn lowered_each(self, by: Self) -> Self {
        if by < 64 { self >> by } else { 0 }
    }

    #[inline(always)]
    fn count(self) -> Self {
        self.count_ones().into()
    }

    #[inline(always)]
    fn reversed(self) -> Self {
        self.reverse_bits()
    }

    #[inline(always)]
    fn least(self, other: Self) -> Self {
        self.min(other)
    }

    #[inline(always)]
    fn equal(self, other: Self) -> Self {
        u64::from(self == other).wrapping_neg()
    }

    #[inline(always)]
    fn lanes_set(self) -> u32 {
        self as u32 & 1
    }

    #[inline(always)]
    fn is_zero(self) -> bool {
        self == 0
    }

    #[inline(always)]
    fn lowest(self) -> Self {
        self.trailing_zeros().into()
    }
}

/// Work that is written once for any lanes.
pub trait WithLanes {
    type Output;

    /// It must be `#[inline(always)]`, and so must all that it calls with lanes: only then is it compiled with
    /// the vector instructions enabled.
    fn with<L: Lanes>(self) -> Self::Output;
}

/// Does `work` with the widest lanes of the level.
#[inline]
pub fn with_lanes<W: WithLanes>(simd: grundy_core::Simd, work: W) -> W::Output {
    #[cfg(target_arch = "x86_64")]
    if simd.has_avx2() {
        // SAFETY: a level with AVX2 only exists if the processor has all these features.
        return unsafe { avx2::run(work) };
    }
    let _ = simd;
    work.with::<u64>()
}

#[cfg(target_arch = "x86_64")]
mod avx2 {
    use std::arch::x86_64::*;
    use std::ops::{BitAnd, BitOr, BitXor, Not};

    use grundy_core::Plane;

    use super::{Lanes, WithLanes};

    /// It is private, and named only in `run`, so its methods only ever run where AVX2 has been detected.
    #[derive(Clone, Copy)]
    struct Four(__m256i);

    #[target_feature(enable = "avx2,bmi1,bmi2,lzcnt,popcnt")]
    pub fn run<W: WithLanes>(work: W) -> W::Output {
        work.with::<Four>()
    }

    macro_rules! methods {
        ($(fn $name:ident($($params:tt)*) $(-> $output:ty)? $body:block)*) => {$(
            #[inline(always)]
            fn $name($($params)*) $(-> $output)? {
                // SAFETY: the processor has AVX2 (see `Four`), and each pointer is to a slice of four words.
                unsafe { $body }
            }
        )*};
    }

    macro_rules! operators {
        ($($Trait:ident $name:ident $intrinsic:ident),*) => {$(
            impl $Trait for Four {
                type Output = Self;
                methods! { fn $name(self, other: Self) -> Self { Self($intrinsic(self.0, other.0)) } }
            }
        )*};
    }
    operators!(BitAnd bitand _mm256_and_si256, BitOr bitor _mm256_or_si256, BitXor bitxor _mm256_xor_si256);

    impl Not for Four {
        type Output = Self;

        #[inline(always)]
        fn not(self) -> Self {
            self ^ Self::from(!0)
        }
    }

    impl From<u64> for Four {
        methods! { fn from(word: u64) -> Self { Self(_mm256_set1_epi64x(word as i64)) } }
    }

    impl Plane for Four {
        methods! {
            fn raised(self, by: u32) -> Self { Self(_mm256_sllv_epi64(self.0, Self::from(u64::from(by)).0)) }
            fn lowered(self, by: u32) -> Self { Self(_mm256_srlv_epi64(self.0, Self::from(u64::from(by)).0)) }
        }
    }

    impl Four {
        methods! {
            // Looks each byte up in a table of 16 bytes.
            fn through(self, table: u128) -> Self {
                let (low, high) = (table as i64, (table >> 64) as i64);
                Self(_mm256_shuffle_epi8(_mm256_set_epi64x(high, low, high, low), self.0))
            }
        }

        /// The low and the high half of each byte.
        #[inline(always)]
        fn nibbles(self) -> (Self, Self) {
            let mask = Self::from(0x0F0F_0F0F_0F0F_0F0F);
            (self & mask, self.lowered(4) & mask)
        }
    }

    impl Lanes for Four {
        const LANES: usize = 4;

        methods! {
            fn load(words: &[u64]) -> Self { Self(_mm256_loadu_si256(words[..4].as_ptr().cast())) }
            fn store(self, words: &mut [u64]) { _mm256_storeu_si256(words[..4].as_mut_ptr().cast(), self.0) }
            fn plus(self, other: Self) -> Self { Self(_mm256_add_epi64(self.0, other.0)) }
            fn minus(self, other: Self) -> Self { Self(_mm256_sub_epi64(self.0, other.0)) }
            fn times(self, other: Self) -> Self { Self(_mm256_mul_epu32(self.0, other.0)) }
            fn lowered_each(self, by: Self) -> Self { Self(_mm256_srlv_epi64(self.0, by.0)) }
            fn equal(self, other: Self) -> Self { Self(_mm256_cmpeq_epi64(self.0, other.0)) }
            fn lanes_set(self) -> u32 { _mm256_movemask_pd(_mm256_castsi256_pd(self.0)) as u32 }
            fn is_zero(self) -> bool { _mm256_testz_si256(self.0, self.0) != 0 }

            fn count(self) -> Self {
                const ONES: u128 = 0x04_03_03_02_03_02_02_01_03_02_02_01_02_01_01_00;
                let (low, high) = self.nibbles();
                Self(_mm256_sad_epu8(low.through(ONES).plus(high.through(ONES)).0, _mm256_setzero_si256()))
            }

            fn reversed(self) -> Self {
                const BITS: u128 = 0x0F_07_0B_03_0D_05_09_01_0E_06_0A_02_0C_04_08_00;
                const BYTES: (i64, i64) = (0x0809_0A0B_0C0D_0E0F, 0x0001_0203_0405_0607);
                let (low, high) = self.nibbles();
                let bytes = low.through(BITS << 4) | high.through(BITS);
                Self(_mm256_shuffle_epi8(bytes.0, _mm256_set_epi64x(BYTES.0, BYTES.1, BYTES.0, BYTES.1)))
            }

            fn least(self, other: Self) -> Self {
                // The comparison is signed, so the top bits are flipped for it.
                let top = Self::from(1 << 63);
                Self(_mm256_blendv_epi8(self.0, other.0, _mm256_cmpgt_epi64((self ^ top).0, (other ^ top).0)))
            }
        }
    }
}
