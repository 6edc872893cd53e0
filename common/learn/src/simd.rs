//! The vector instructions that this process may use. They never change a result.

use std::sync::LazyLock;

use eciton_data::words::choose;

#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::EnumString, strum::IntoStaticStr, strum::VariantNames)]
#[strum(serialize_all = "lowercase", ascii_case_insensitive)]
pub enum SimdLevel {
    Scalar,
    Neon,
    Avx2,
    Avx512,
}

impl SimdLevel {
    /// Those that this processor has, the widest last.
    pub fn available() -> Vec<Self> {
        let levels = [
            (Self::Scalar, true),
            #[cfg(target_arch = "aarch64")]
            (Self::Neon, pulp::aarch64::Neon::is_available()),
            #[cfg(target_arch = "x86_64")]
            (Self::Avx2, pulp::x86::V3::is_available()),
            #[cfg(target_arch = "x86_64")]
            (Self::Avx512, pulp::x86::V4::is_available()),
        ];
        levels.into_iter().filter_map(|(level, available)| available.then_some(level)).collect()
    }

    /// The widest that the processor has and `ECITON_SIMD` allows.
    pub fn from_environment() -> Result<Self, String> {
        static LEVEL: LazyLock<Result<SimdLevel, String>> = LazyLock::new(|| {
            let word = std::env::var("ECITON_SIMD").ok().filter(|word| !word.is_empty());
            let read = |word: String| choose(&word).map_err(|takes| format!("ECITON_SIMD is `{word}`; {takes}"));
            let cap = word.map_or(Ok(SimdLevel::Avx512), read)?;
            let widest = SimdLevel::available().into_iter().rfind(|level| level.lanes() <= cap.lanes());
            Ok(widest.unwrap_or(SimdLevel::Scalar))
        });
        LEVEL.clone()
    }

    pub fn name(self) -> &'static str {
        self.into()
    }

    /// How many 32-bit numbers a vector holds.
    pub fn lanes(self) -> usize {
        match self {
            Self::Scalar => 1,
            Self::Neon => 4,
            Self::Avx2 => 8,
            Self::Avx512 => 16,
        }
    }
}

/// Brings a place in memory into the cache, ahead of a read that the processor cannot foresee.
#[inline(always)]
pub fn prefetch<T>(place: *const T) {
    #[cfg(target_arch = "x86_64")]
    if let Some(sse) = pulp::core_arch::x86::Sse::try_new() {
        sse._mm_prefetch::<{ std::arch::x86_64::_MM_HINT_T0 }>(place.cast());
    }
    let _ = place;
}
