//! Eight boards in an AVX-512 register. It needs nothing that the first processors with AVX-512 lack.

use std::arch::x86_64::*;

use grundy_core::Plane;

use super::shuffle::Shuffle;
use super::{Lanes, WithLanes};

/// It is private, and named only in `run`, so its methods only ever run where AVX-512 has been detected.
#[derive(Clone, Copy)]
struct Eight(__m512i);

#[target_feature(enable = "avx512f,avx512bw,avx512cd,avx512vl,avx2,bmi1,bmi2,lzcnt,popcnt")]
pub fn run<W: WithLanes>(work: W) -> W::Output {
    work.with::<Eight>()
}

operators!(Eight: _mm512_and_si512, _mm512_or_si512, _mm512_xor_si512);

impl From<u64> for Eight {
    methods! { fn from(word: u64) -> Self { Self(_mm512_set1_epi64(word as i64)) } }
}

impl Plane for Eight {
    methods! {
        fn raised(self, by: u32) -> Self { Self(_mm512_sllv_epi64(self.0, Self::from(u64::from(by)).0)) }
        fn lowered(self, by: u32) -> Self { Self(_mm512_srlv_epi64(self.0, Self::from(u64::from(by)).0)) }
    }
}

impl Shuffle for Eight {
    methods! {
        fn repeating(bytes: u128) -> Self {
            Self(_mm512_broadcast_i32x4(_mm_set_epi64x((bytes >> 64) as i64, bytes as i64)))
        }

        fn through(self, table: Self) -> Self { Self(_mm512_shuffle_epi8(table.0, self.0)) }
    }
}

impl Lanes for Eight {
    const LANES: usize = 8;

    methods! {
        fn load(words: &[u64]) -> Self { Self(_mm512_loadu_si512(words[..8].as_ptr().cast())) }
        fn store(self, words: &mut [u64]) { _mm512_storeu_si512(words[..8].as_mut_ptr().cast(), self.0) }
        fn plus(self, other: Self) -> Self { Self(_mm512_add_epi64(self.0, other.0)) }
        fn minus(self, other: Self) -> Self { Self(_mm512_sub_epi64(self.0, other.0)) }
        fn times(self, other: Self) -> Self { Self(_mm512_mul_epu32(self.0, other.0)) }
        fn lowered_each(self, by: Self) -> Self { Self(_mm512_srlv_epi64(self.0, by.0)) }
        fn least(self, other: Self) -> Self { Self(_mm512_min_epi32(self.0, other.0)) }
        fn less(self, other: Self) -> Self { Self(_mm512_maskz_set1_epi64(_mm512_cmplt_epu64_mask(self.0, other.0), -1)) }
        fn raised_each(self, by: Self) -> Self { Self(_mm512_sllv_epi64(self.0, by.0)) }
        fn extract(word: u64, mask: u64) -> u64 { _pext_u64(word, mask) }
        fn deposit(word: u64, mask: u64) -> u64 { _pdep_u64(word, mask) }
        fn equal(self, other: Self) -> Self { Self(_mm512_maskz_set1_epi64(_mm512_cmpeq_epi64_mask(self.0, other.0), -1)) }
        fn lanes_set(self) -> u32 { _mm512_test_epi64_mask(self.0, self.0).into() }
        fn is_zero(self) -> bool { _mm512_test_epi64_mask(self.0, self.0) == 0 }
        fn gathered(self, lanes: u32) -> Self { Self(_mm512_mask_compress_epi64(self.0, lanes as u8, self.0)) }
        fn lowest(self) -> Self { Self::from(64).minus(Self(_mm512_lzcnt_epi64((self.minus(Self::from(1)) & !self).0))) }

        fn count(self) -> Self { Self(_mm512_sad_epu8(self.count_of_each_byte().0, _mm512_setzero_si512())) }
    }

    #[inline(always)]
    fn reversed(self) -> Self {
        self.shuffled_into_reverse()
    }
}
