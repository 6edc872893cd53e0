//! Runs code that is written for any vectors on those of this processor.

use eciton_learn::SimdLevel;
use pulp::{Simd, WithSimd};

/// The widest vectors allowed. A bad `ECITON_SIMD` gives none, which changes no result.
pub(crate) fn level() -> SimdLevel {
    SimdLevel::from_environment().unwrap_or(SimdLevel::Scalar)
}

/// Only code that is inlined into `work` gains by the vectors.
#[inline(always)]
pub(crate) fn vectorize<W: WithSimd>(level: SimdLevel, work: W) -> W::Output {
    match level {
        #[cfg(target_arch = "x86_64")]
        SimdLevel::Avx512 if let Some(simd) = pulp::x86::V4::try_new() => Simd::vectorize(simd, work),
        #[cfg(target_arch = "x86_64")]
        SimdLevel::Avx2 if let Some(simd) = pulp::x86::V3::try_new() => Simd::vectorize(simd, work),
        #[cfg(target_arch = "aarch64")]
        SimdLevel::Neon if let Some(simd) = pulp::aarch64::Neon::try_new() => Simd::vectorize(simd, work),
        _ => work.with_simd(pulp::Scalar),
    }
}
