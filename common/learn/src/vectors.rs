//! Runs a loop with the widest vector instructions that this process may use.
//!
//! The loops are plain Rust, and the compiler never reorders a sum. So every width gives the same bits.

use crate::invalid::Invalid;
use crate::simd::SimdLevel;

#[cfg(target_arch = "x86_64")]
pulp::simd_type! {
    /// AVX-512 with its population count, which the first processors of that kind lack.
    pub struct Avx512 {
        avx512f: "avx512f",
        avx512bw: "avx512bw",
        avx512dq: "avx512dq",
        avx512vl: "avx512vl",
        avx512vpopcntdq: "avx512vpopcntdq",
        popcnt: "popcnt",
    }
}

#[derive(Clone, Copy, Debug)]
pub enum Vectors {
    /// What every processor of the target has. On 64-bit Arm that includes Neon.
    Plain,
    #[cfg(target_arch = "x86_64")]
    Avx2(pulp::x86::V3),
    #[cfg(target_arch = "x86_64")]
    Avx512(Avx512),
}

impl Vectors {
    pub fn from_environment() -> Result<Self, Invalid> {
        SimdLevel::from_environment().map(Self::up_to).map_err(Invalid)
    }

    pub fn up_to(level: SimdLevel) -> Self {
        match level {
            #[cfg(target_arch = "x86_64")]
            SimdLevel::Avx512 if let Some(features) = Avx512::try_new() => Self::Avx512(features),
            #[cfg(target_arch = "x86_64")]
            SimdLevel::Avx512 | SimdLevel::Avx2 if let Some(features) = pulp::x86::V3::try_new() => {
                Self::Avx2(features)
            }
            _ => Self::Plain,
        }
    }

    /// Call it through [`vectorised`].
    #[inline(always)]
    pub fn run<T>(self, work: impl FnOnce() -> T) -> T {
        match self {
            Self::Plain => work(),
            #[cfg(target_arch = "x86_64")]
            Self::Avx2(features) => features.vectorize(work),
            #[cfg(target_arch = "x86_64")]
            Self::Avx512(features) => features.vectorize(work),
        }
    }
}

/// Computes an expression with these [`Vectors`]. Only inlined code gains, so mark what it calls `#[inline(always)]`.
#[macro_export]
macro_rules! vectorised {
    ($vectors:expr, $work:expr) => {
        $vectors.run(
            #[inline(always)]
            || $work,
        )
    };
}
