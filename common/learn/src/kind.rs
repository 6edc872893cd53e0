//! A kind: a learner under a name, with its defaults.

use eciton_data::Target;

use crate::learner::Learner;

/// A learner under a name, with its default settings. A study's `kind` and `train --algorithm` pick one.
pub struct Kind<L: Learner> {
    #[doc(hidden)]
    pub about: About,
    #[doc(hidden)]
    pub defaults: L,
    #[doc(hidden)]
    pub presets: Vec<(String, L)>,
    #[doc(hidden)]
    pub fixed: Vec<String>,
    #[doc(hidden)]
    pub is_pinned: bool,
}

/// What is known of a kind without its learner.
#[derive(Default)]
pub struct About {
    pub name: String,
    pub summary: String,
    pub targets: Vec<Target>,
    pub numerics: u32,
    pub is_random: bool,
    pub counts_iterations: bool,
    pub is_baseline: bool,
    pub takes_weights: bool,
    pub takes_sparse: bool,
    pub holds_out: bool,
    pub needs_hits: bool,
    /// Whether it starts an outside program.
    pub is_program: bool,
}

impl About {
    pub fn new(name: &str, summary: &str) -> Self {
        let (name, summary) = (name.into(), summary.into());
        Self { name, summary, targets: vec![Target::Class], numerics: 1, is_random: true, ..Self::default() }
    }
}

impl<L: Learner> Kind<L> {
    /// A kind that learns [one class a row](Target::Class). `summary` is a sentence for `eciton settings`.
    pub fn new(name: &str, summary: &str, defaults: L) -> Self {
        let about = About { takes_sparse: L::TAKES_SPARSE, ..About::new(name, summary) };
        Self { about, defaults, presets: Vec::new(), fixed: Vec::new(), is_pinned: false }
    }

    /// Says which targets it takes. Other data is refused before any work. With a hierarchy it takes a set of labels
    /// too, which is one with only top classes.
    #[must_use]
    pub fn targets(mut self, targets: &[Target]) -> Self {
        let implied = targets.contains(&Target::Hierarchy) && !targets.contains(&Target::Labels);
        self.about.targets = targets.iter().copied().chain(implied.then_some(Target::Labels)).collect();
        self
    }

    /// The version of its results, at first 1. Raise it when a change to its code changes a result or its state: stored
    /// runs of this kind are then computed again, and workers of another version decline them. A changed default does the
    /// same by itself.
    #[must_use]
    pub fn numerics(mut self, version: u32) -> Self {
        self.about.numerics = version;
        self
    }

    /// Adds other settings to start from, which users pick by `preset = "name"`.
    #[must_use]
    pub fn preset(mut self, name: &str, settings: L) -> Self {
        self.presets.push((name.into(), settings));
        self
    }

    /// Holds these settings at their defaults, and hides them from users.
    #[must_use]
    pub fn without(mut self, settings: &[&str]) -> Self {
        self.fixed.extend(settings.iter().map(|&name| name.into()));
        self
    }

    /// Says that the seed only ever picks its validation rows. Where a dataset's files fix those and the test rows,
    /// one run then answers for all repeats.
    #[must_use]
    pub fn deterministic(mut self) -> Self {
        self.about.is_random = false;
        self
    }

    /// Says that it learns from the [weights](crate::TrainingSet::weight) of rows. Any other kind refuses data that has
    /// some.
    #[must_use]
    pub fn weighted(mut self) -> Self {
        self.about.takes_weights = true;
        self
    }

    /// Gives each run the metric `iterations`: the length of its trace.
    #[must_use]
    pub fn counts_iterations(mut self) -> Self {
        self.about.counts_iterations = true;
        self
    }

    /// Says that it ignores the attributes, so that no one expects a good score of it.
    #[doc(hidden)]
    #[must_use]
    pub fn baseline(mut self) -> Self {
        self.about.is_baseline = true;
        self
    }

    /// Says that its model has [held-out predictions](crate::Model::held_out), so that a blend needs no inner folds.
    #[doc(hidden)]
    #[must_use]
    pub fn holds_out(mut self) -> Self {
        self.about.holds_out = true;
        self
    }

    /// Says that it refuses data with no hits of an aligner.
    #[doc(hidden)]
    #[must_use]
    pub fn needs_hits(mut self) -> Self {
        self.about.needs_hits = true;
        self
    }

    /// For Eciton's own kinds, whose defaults a test ties to their numerics version. The defaults then stay out of the
    /// keys of runs, so that a release can add a setting and recompute nothing.
    #[doc(hidden)]
    #[must_use]
    pub fn pinned(mut self) -> Self {
        self.is_pinned = true;
        self
    }
}
