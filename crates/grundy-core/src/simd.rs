//! Which vector instructions to use. The choice is made at run time, so one binary is fast everywhere.

/// A level of vector code that this processor can run. A level above the portable one can only come from
/// [`Simd::detect`], so holding one is proof that its instructions exist.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Simd {
    avx2: bool,
}

impl Simd {
    /// Plain code for any processor.
    pub const PORTABLE: Simd = Simd { avx2: false };

    /// The best level that this processor has.
    pub fn detect() -> Self {
        #[cfg(target_arch = "x86_64")]
        {
            use std::arch::is_x86_feature_detected as has;
            Self { avx2: has!("avx2") && has!("bmi1") && has!("bmi2") && has!("lzcnt") && has!("popcnt") }
        }
        #[cfg(not(target_arch = "x86_64"))]
        Self::PORTABLE
    }

    /// Every level that this processor has, lowest first.
    pub fn all() -> Vec<Self> {
        let mut levels = vec![Self::PORTABLE, Self::detect()];
        levels.dedup();
        levels
    }

    /// Whether AVX2, BMI1, BMI2, LZCNT and POPCNT may be used.
    pub fn has_avx2(self) -> bool {
        self.avx2
    }

    /// The name of the level.
    pub fn name(self) -> &'static str {
        if self.avx2 { "avx2" } else { "portable" }
    }
}
