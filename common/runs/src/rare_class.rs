//! The score that chooses among candidates, where the data has a positive class and the user has named no score.
//!
//! Accuracy would choose a model that never predicts a rare class.

use eciton_stats::{Goal, Metric};

use crate::algorithm::{Algorithm, Tuning};
use crate::search::SEARCH_METRIC;
use crate::threshold::Wanted;

/// Average precision, unless a threshold is to be judged, or a program may give no probabilities.
pub fn rare_class_metric<'a>(candidates: impl Iterator<Item = &'a Algorithm> + Clone) -> Metric {
    let is_balanced = |each: &Algorithm| each.threshold() == Some(Wanted::Best(Goal::BalancedAccuracy));
    Metric::named(match () {
        () if candidates.clone().any(is_balanced) => "balanced_accuracy",
        () if candidates.clone().any(|each| each.threshold().is_some() || each.is_outside()) => "f1",
        () => "average_precision",
    })
}

impl Algorithm {
    /// The algorithm for data that has a positive class.
    #[must_use]
    pub fn for_rare_class(&self) -> Self {
        let metric = || rare_class_metric(self.candidates().iter());
        if let Some(tuning) = self.tuning().filter(|own| own.tune.metric.is_none()) {
            let mut tuning = Tuning::clone(tuning);
            tuning.tune.metric = Some(metric());
            return Self::of_tuning(tuning);
        }
        let Some(searching) = self.searching().filter(|own| !own.is_auto() && own.settings.search_metric.is_none())
        else {
            return self.clone();
        };
        let mut spec = self.spec().clone();
        spec.settings.insert(SEARCH_METRIC.into(), metric().name().into());
        searching.registry.resolve(&spec).unwrap_or_else(|_| self.clone())
    }
}
