//! Whether an algorithm suits some data, and what a run on it would cost.

use std::collections::BTreeSet;

use eciton_data::{Dataset, Schema, Size, limits};
use eciton_learn::{Estimate, Invalid, contain, ensure};
use eciton_stats::Metric;

use crate::algorithm::{Algorithm, Method};
use crate::any_kind::{AnyKind, FAST, PARTS};
use crate::registry::Registry;
use crate::run::BLEND_FOLDS;

/// A blend learns no weights from fewer rows than the first number, and needs no more than the second.
const HELD_OUT_ROWS: (usize, usize) = (30, 10_000);

impl Algorithm {
    /// Refuses data that the algorithm cannot take. A tuned run is taken to cost what its costliest candidate does.
    pub fn estimate(&self, size: &Size) -> Result<Estimate, Invalid> {
        let (Size { rows, target, .. }, folds) = (*size, self.inner_folds().unwrap_or(0));
        ensure(
            rows >= folds as usize || self.kind.is_auto,
            &format!("{rows} rows are too few for {folds} inner folds"),
        )?;
        let judge = self.tune().map(|tune| tune.metric(target)).or(self.searching().map(|own| own.metric(target)));
        if let Some(metric) = &judge {
            ensure(metric.applies_to(target), &format!("the data has {target}, and so no `{metric}`"))?;
        }
        let predicts_mean = |each: &Self| each.learner().map_or(true, |learner| learner.predicts_mean());
        let mut all = self.candidates().iter().chain(self.searching().into_iter().flat_map(|_| self.all_parts()));
        ensure(
            judge.is_none() || self.named_metric().is_some() || all.all(predicts_mean),
            "the usual score judges a number's mean, and would choose a poor quantile; for the median, name the metric `mae`",
        )?;
        self.candidates().iter().try_fold(Estimate::new(0.0), |most, candidate| {
            let own = candidate.check_size(size).and_then(|()| candidate.cost(size))?;
            Ok(if own.seconds >= most.seconds { own } else { most })
        })
    }

    fn check_size(&self, size: &Size) -> Result<(), Invalid> {
        let (Size { rows, target, .. }, name, shards) = (*size, self.kind.name(), self.shards());
        ensure(self.kind.takes(target), &format!("the data has {target}, which `{name}` cannot learn"))?;
        let takes_weights = !size.is_weighted || self.kind.about.takes_weights;
        ensure(takes_weights, &format!("the data has row weights, which `{name}` cannot learn from"))?;
        let needs_hits = |own: &Self| own.kind.about.needs_hits;
        ensure(size.has_hits || !needs_hits(self), &format!("`{name}` needs the `hits` (--hits) of an aligner"))?;
        let voting = self.parts(size).filter(|(_, part)| self.is_blend() && needs_hits(part));
        ensure(voting.count() <= 1, "only one part of a blend can vote among hits")?;
        let is_dense = matches!(self.method, Method::Learner(_) | Method::Program(..)) && !self.kind.about.takes_sparse;
        limits::check(if is_dense { rows * size.attributes } else { 0 }, limits::CELLS, "cells")
            .map_err(|why| Invalid(format!("`{name}` would make a dense copy of the data, with {why}")))?;
        ensure(shards as usize <= rows, &format!("there are {shards} `shards` for {rows} rows; use fewer"))?;
        let has_classes = !target.has_one_class() || size.classes > 1;
        ensure(has_classes, "all rows have the same class; is the `target` (--target) the right column?")?;
        ensure(size.labels > 0 || target.is_number(), "no row has any label")?;
        self.parts(size).try_for_each(|(_, part)| part.check_size(size).map_err(|cause| self.blame(part, cause)))
    }

    fn check_data(&self, dataset: &Dataset) -> Result<(), Invalid> {
        self.candidates().iter().try_for_each(|each| {
            each.learner().map_or(Ok(()), |learner| learner.check_data(dataset))?;
            each.parts(&dataset.size())
                .try_for_each(|(_, part)| part.check_data(dataset).map_err(|cause| each.blame(part, cause)))
        })
    }

    /// Of one run with these settings. A blend's is that of its parts, and a search's that of its first ant.
    pub(crate) fn cost(&self, size: &Size) -> Result<Estimate, Invalid> {
        match &self.method {
            Method::Learner(learner) => contain(|| learner.estimate(size)),
            Method::Program(program, _) => {
                program.check_size(size).map(|()| Estimate::new(0.3 + 1e-5 * size.rows as f64 * size.attributes as f64))
            }
            Method::Search(searching, samples) if !searching.is_auto() => {
                samples.iter().map(|(sample, _)| sample.cost(size)).collect::<Result<Vec<_>, _>>().map(|all| all[0])
            }
            Method::Blend(_) | Method::Search(..) => {
                let each = |(_, part): (usize, &Self)| {
                    let fits = 1.0 + f64::from(part.folds_as_part(size)) * (1.0 - 1.0 / f64::from(BLEND_FOLDS));
                    part.cost(size).map(|own| fits * own.seconds).map_err(|cause| self.blame(part, cause))
                };
                self.parts(size).map(each).sum::<Result<_, _>>().map(Estimate::new)
            }
        }
    }

    /// On how many inner folds it is run as a part, for predictions of rows that it has not learnt from.
    pub(crate) fn folds_as_part(&self, size: &Size) -> u32 {
        let enough = (HELD_OUT_ROWS.1 * BLEND_FOLDS as usize).div_ceil(size.rows.max(1)).min(BLEND_FOLDS as usize);
        let holds_out = self.kind.about.holds_out && self.learner().map_or(true, |learner| learner.holds_out());
        if holds_out || size.rows < HELD_OUT_ROWS.0 { 0 } else { enough as u32 }
    }

    /// Says where in a blend something has happened.
    pub(crate) fn as_part(&self) -> String {
        format!("in the part `{}`", self.kind.name())
    }

    fn blame(&self, part: &Self, cause: Invalid) -> Invalid {
        if self.is_blend() || self.kind.is_auto { Invalid(format!("{}: {cause}", part.as_part())) } else { cause }
    }

    /// The score that the user has named for `tune` or a search to go by.
    fn named_metric(&self) -> Option<Metric> {
        let of_search = || self.searching()?.settings.search_metric.as_deref().map(Metric::named);
        self.tune().and_then(|tune| tune.metric.clone()).or_else(of_search)
    }

    /// Why it cannot choose, if `who` has no score on any inner fold.
    pub(crate) fn lacks_score(&self, who: &str, metric: &Metric) -> Invalid {
        let advice = if self.is_outside() { "; a program must give probabilities for that" } else { "" };
        Invalid(format!("{who} has no `{metric}` on any inner fold{advice}"))
    }

    /// Refuses data that lacks the positive class or the aspect which a threshold, or the score that tunes, is of.
    pub fn check_positive(&self, schema: &Schema) -> Result<(), Invalid> {
        let advice = "needs one class a row, and the class of interest named as `positive` (--positive)";
        ensure(self.threshold().is_none() || schema.positive.is_some(), &format!("`threshold` {advice}"))?;
        let metric = self.named_metric();
        if let Some(metric) = metric.as_ref().filter(|metric| metric.lacks_aspect(schema)) {
            return Err(Invalid(format!("`{metric}` needs terms of that aspect of the Gene Ontology")));
        }
        let metric = metric.filter(|metric| metric.lacks_positive(schema));
        metric.map_or(Ok(()), |metric| Err(Invalid(format!("`{metric}` {advice}"))))
    }
    /// Each setting that was changed, and has an effect in no candidate, with what it needs.
    pub fn idle_settings(&self, size: &Size) -> Vec<(&str, &'static str)> {
        let candidates = self.candidates();
        let changed = BTreeSet::from_iter(candidates.iter().flat_map(Self::changes).map(|(name, _)| name));
        let needs = |name| candidates.iter().map(|each| each.needs(name, size)).reduce(|a, b| b.and(a))?;
        changed.into_iter().filter_map(|name| Some((name, needs(name)?))).collect()
    }
    fn needs(&self, setting: &str, size: &Size) -> Option<&'static str> {
        let is_idle = self.is_blend() && setting == FAST && self.spec.settings.contains_key(PARTS);
        is_idle.then_some("`parts` to be \"none\"").or_else(|| self.learner().ok()?.needs(setting, size))
    }

    /// Those, as notices.
    pub fn idle_notices(&self, size: &Size) -> Vec<String> {
        let notice = |(setting, lacks)| format!("`{setting}` does nothing; it needs {lacks}");
        self.idle_settings(size).into_iter().map(notice).collect()
    }
}

impl Registry {
    /// Refuses data that an algorithm cannot take. If its kind takes no such data, the message names the kinds that do.
    pub fn check(&self, algorithm: &Algorithm, dataset: &Dataset) -> Result<(), Invalid> {
        let size = dataset.size();
        let suits = |kind: &AnyKind| kind.takes(size.target) && (kind.about.takes_weights || !size.is_weighted);
        let is_offered = |kind: &AnyKind| !kind.about.is_program && (size.has_hits || !kind.about.needs_hits);
        algorithm.check_positive(&dataset.schema)?;
        algorithm.estimate(&size).and_then(|_| algorithm.check_data(dataset)).map_err(|cause| {
            let able = Vec::from_iter(
                self.kinds().iter().filter(|kind| suits(kind) && is_offered(kind)).map(|kind| kind.name()),
            );
            if suits(algorithm.kind()) || able.is_empty() {
                cause
            } else {
                Invalid(format!("{cause}; these can: {}", able.join(", ")))
            }
        })
    }
}
