//! The kinds that a program has.

use std::sync::Arc;

use eciton_data::words::suggest;
use eciton_learn::SettingError;

use crate::any_kind::AnyKind;

#[derive(Clone, Default)]
pub struct Registry {
    kinds: Vec<Arc<AnyKind>>,
    allows_programs: bool,
}

impl std::fmt::Debug for Registry {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        out.debug_list().entries(self.kinds.iter().map(|kind| kind.name())).finish()
    }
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
        self
    }

    pub(crate) fn of_kinds(kinds: Vec<Arc<AnyKind>>) -> Self {
        Self { kinds, allows_programs: false }
    }

    /// Says whether study files and coordinators may have this process start outside programs. At first they may not.
    #[must_use]
    pub fn allowing_programs(&self, allows_programs: bool) -> Self {
        Self { allows_programs, ..self.clone() }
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
}
