//! Four boards in an AVX2 register.

use std::arch::x86_64::*;

use grundy_core::Plane;

use super::shuffle::Shuffle;
use super::{Lanes, WithLanes};

/// It is private, and named only in `run`, so its methods only ever run where AVX2 has been detected.
#[derive(Clone, Copy)]
struct Four(__m256i);

#[target_feature(enable = "avx2,bmi1,bmi2,lzcnt,popcnt")]
pub fn run<W: WithLanes>(work: W) -> W::Output {
    work.with::<Four>()
}

operators!(Four: _mm256_and_si256, _mm256_or_si256, _mm256_xor_si256);

impl From<u64> for Four {
    methods! { fn from(word: u64) -> Self { Self(_mm256_set1_epi64x(word as i64)) } }
}

impl Plane for Four {
    methods! {
        fn raised(self, by: u32) -> Self { Self(_mm256_sllv_epi64(self.0, Self::from(u64::from(by)).0)) }
        fn lowered(self, by: u32) -> Self { Self(_mm256_srlv_epi64(self.0, Self::from(u64::from(by)).0)) }
    }
}

impl Shuffle for Four {
    methods! {
        fn repeating(bytes: u128) -> Self {
            Self(_mm256_broadcastsi128_si256(_mm_set_epi64x((bytes >> 64) as i64, bytes as i64)))
        }

        fn through(self, table: Self) -> Self { Self(_mm256_shuffle_epi8(table.0, self.0)) }
    }
}

/// For each set of lanes, the indices of their halves.
const GATHERS: [[u64; 4]; 16] = {
    let (mut table, mut lanes) = ([[0; 4]; 16], 0);
    while lanes < 16 {
        let (mut rest, mut place) = (lanes as u32, 0);
        while rest != 0 {
            let half = 2 * rest.trailing_zeros() as u64;
            table[lanes][place] = half | (half + 1) << 32;
            (rest, place) = (rest & (rest - 1), place + 1);
        }
        lanes += 1;
    }
    table
};

impl Lanes for Four {
    const LANES: usize = 4;

    methods! {
        fn load(words: &[u64]) -> Self { Self(_mm256_loadu_si256(words[..4].as_ptr().cast())) }
        fn store(self, words: &mut [u64]) { _mm256_storeu_si256(words[..4].as_mut_ptr().cast(), self.0) }
        fn plus(self, other: Self) -> Self { Self(_mm256_add_epi64(self.0, other.0)) }
        fn minus(self, other: Self) -> Self { Self(_mm256_sub_epi64(self.0, other.0)) }
        fn times(self, other: Self) -> Self { Self(_mm256_mul_epu32(self.0, other.0)) }
        fn lowered_each(self, by: Self) -> Self { Self(_mm256_srlv_epi64(self.0, by.0)) }
        fn raised_each(self, by: Self) -> Self { Self(_mm256_sllv_epi64(self.0, by.0)) }
        fn least(self, other: Self) -> Self { Self(_mm256_min_epi32(self.0, other.0)) }
        fn select(self, chosen: Self, other: Self) -> Self { Self(_mm256_blendv_epi8(other.0, chosen.0, self.0)) }
        fn extract(word: u64, mask: u64) -> u64 { _pext_u64(word, mask) }
        fn deposit(word: u64, mask: u64) -> u64 { _pdep_u64(word, mask) }
        fn equal(self, other: Self) -> Self { Self(_mm256_cmpeq_epi64(self.0, other.0)) }
        fn lanes_set(self) -> u32 { _mm256_movemask_pd(_mm256_castsi256_pd(self.0)) as u32 }
        fn is_zero(self) -> bool { _mm256_testz_si256(self.0, self.0) != 0 }

        fn gathered(self, lanes: u32) -> Self {
            Self(_mm256_permutevar8x32_epi32(self.0, Self::load(&GATHERS[lanes as usize % 16]).0))
        }

        fn count(self) -> Self { Self(_mm256_sad_epu8(self.count_of_each_byte().0, _mm256_setzero_si256())) }

        fn less(self, other: Self) -> Self {
            // The comparison is signed, so the top bits are flipped for it.
            let top = Self::from(1 << 63);
            Self(_mm256_cmpgt_epi64((other ^ top).0, (self ^ top).0))
        }
    }

    #[inline(always)]
    fn reversed(self) -> Self {
        self.shuffled_into_reverse()
    }
}
