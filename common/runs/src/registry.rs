//! The kinds that a program has.

use std::sync::Arc;

use eciton_data::Dataset;
use eciton_data::words::suggest;
use eciton_learn::{Invalid, SettingError};

use crate::algorithm::{Algorithm, AlgorithmSpec};
use crate::any_kind::AnyKind;
use crate::blend::BlendKind;

#[derive(Clone, Default)]
pub struct Registry {
    kinds: Vec<Arc<AnyKind>>,
    allows_programs: bool,
    blend: Option<BlendKind>,
}

impl Registry {
    /// # Panics
    ///
    /// If it has a kind of that name.
    #[must_use]
    pub fn with(mut self, kind: impl Into<AnyKind>) -> Self {
        let kind = kind.into();
        assert!(self.find(kind.name()).is_err(), "there is a kind named `{}` already", kind.name());
        self.kinds.push(kind.into());
        self.with_blend_renewed()
    }

    /// Adds the kind that blends any of its kinds, also those that are added later.
    #[must_use]
    pub fn with_blend(self, blend: BlendKind) -> Self {
        Self { blend: Some(blend), ..self }.with_blend_renewed()
    }

    /// The blend holds a copy of the rest of the registry, so each change makes it anew.
    fn with_blend_renewed(mut self) -> Self {
        let Some(blend) = self.blend else { return self };
        let place = self.kinds.iter().position(|kind| kind.name() == blend.name).unwrap_or(self.kinds.len());
        self.kinds.retain(|kind| kind.name() != blend.name);
        self.kinds.insert(place, blend.over(Self { blend: None, ..self.clone() }).into());
        self
    }

    pub(crate) fn only(kind: &Arc<AnyKind>) -> Self {
        Self { kinds: vec![kind.clone()], ..Self::default() }
    }

    /// Says whether study files and coordinators may have this process start outside programs. At first they may not.
    #[must_use]
    pub fn allowing_programs(&self, allows_programs: bool) -> Self {
        Self { allows_programs, ..self.clone() }.with_blend_renewed()
    }

    pub fn allows_programs(&self) -> bool {
        self.allows_programs
    }

    /// Like [`Self::find`], for a kind that is to be run.
    pub fn find_allowed(&self, name: &str) -> Result<&Arc<AnyKind>, SettingError> {
        let kind = self.find(name)?;
        if kind.about.is_program && !self.allows_programs {
            let message = format!(
                "the kind `{name}` runs code that the study file names; if you trust that, add --allow-programs"
            );
            return Err(SettingError::of_kind(message));
        }
        Ok(kind)
    }

    pub fn kinds(&self) -> &[Arc<AnyKind>] {
        &self.kinds
    }

    /// In any letter case.
    pub fn find(&self, name: &str) -> Result<&Arc<AnyKind>, SettingError> {
        self.kinds.iter().find(|kind| kind.name().eq_ignore_ascii_case(name.trim())).ok_or_else(|| {
            let choices = suggest(name, self.kinds.iter().map(|kind| kind.name()));
            SettingError::of_kind(format!("there is no kind `{name}`; {choices}"))
        })
    }

    /// The algorithm that another process has sent, if this one computes the same for it.
    pub(crate) fn resolve(&self, spec: &AlgorithmSpec) -> Result<Algorithm, Invalid> {
        let AlgorithmSpec { kind: name, settings, numerics, site } = spec;
        self.find(name).map_err(|_| Invalid(format!("this program has no kind `{name}`")))?;
        let kind = self.find_allowed(name).map_err(|error| Invalid(error.message))?;
        let algorithm = Algorithm::without_inner_runs(kind, &Vec::from_iter(settings.clone()));
        // Another version is the likelier cause of a setting that is not understood.
        let own = algorithm.as_ref().map_or(&kind.version, |algorithm| &algorithm.spec().numerics);
        if own != numerics && (algorithm.is_ok() || !numerics.starts_with(&format!("{own}+"))) {
            return Err(Invalid(format!("this program's `{name}` has numerics version {own}, not {numerics}")));
        }
        Ok(algorithm.map_err(|error| Invalid(error.message))?.at(site.clone()))
    }

    /// Likewise, from [`Algorithm::to_json`].
    pub fn resolve_json(&self, json: &str) -> Result<Algorithm, Invalid> {
        let unreadable = |error| Invalid(format!("this program cannot read an algorithm: {error}"));
        self.resolve(&serde_json::from_str(json).map_err(unreadable)?)
    }

    /// Refuses data that an algorithm cannot take. If that is for its target, the message names the kinds that can.
    pub fn check(&self, algorithm: &Algorithm, dataset: &Dataset) -> Result<(), Invalid> {
        let size = dataset.size();
        algorithm.check_positive(&dataset.schema)?;
        algorithm.estimate(&size).map(drop).map_err(|cause| {
            let able = self.kinds.iter().filter(|kind| kind.takes(size.target) && !kind.about.is_program);
            let able = Vec::from_iter(able.map(|kind| kind.name()));
            let has_advice = !algorithm.kind().takes(size.target) && !able.is_empty();
            if has_advice { Invalid(format!("{cause}; these can: {}", able.join(", "))) } else { cause }
        })
    }
}
