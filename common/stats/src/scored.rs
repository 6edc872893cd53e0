//! Every score that applies to some predictions.

use std::borrow::Cow;

use eciton_data::{Schema, Target};

use crate::metric::Source;
use crate::scores::by_group;
use crate::{
    ClassArea, Confusion, Groups, Metric, Scores, Threshold, cafa, flat, hierarchical, label_sets, regression,
};

/// What scores depend on, beside the predictions and the truth.
#[derive(Clone, Copy)]
pub struct Scoring<'a> {
    pub schema: &'a Schema,
    /// Whether the roots of the Gene Ontology count.
    pub go_roots: bool,
    pub threshold: Option<Threshold>,
    /// Whether the [extra](Metric::is_extra) scores are wanted.
    pub extras: bool,
    /// Each class's information accretion in the training rows, if that is known.
    pub information: Option<&'a [f64]>,
    /// The classes that a learner has named itself, as 1 among 0s. They need not be its likeliest. Unless there is a
    /// threshold, the scores of predicted classes are of these.
    pub decided: Option<&'a Scores>,
}

#[derive(Default)]
pub struct Scored {
    pub metrics: Vec<(Metric, f64)>,
    /// Where a row has several classes: the precision at even steps of recall.
    pub curve: Vec<f32>,
    pub areas: Vec<ClassArea>,
    /// Where it has one.
    pub confusion: Option<Confusion>,
}

impl Scored {
    pub fn of_numbers(predictions: &[f64], truths: &[f64]) -> Self {
        let scores = regression::score(predictions, truths);
        let value = |metric: &Metric| match metric.source() {
            Source::Error(pick) => Some(pick(&scores)),
            Source::Relative(pick) => pick(&scores),
            _ => None,
        };
        let metrics = Metric::known().filter_map(|metric| value(&metric).map(|value| (metric, value)));
        Self { metrics: metrics.collect(), ..Self::default() }
    }

    /// `labels` gives each row's true classes.
    pub fn new<'a>(groups: &dyn Groups, labels: impl Iterator<Item = &'a [u32]> + Clone, scoring: Scoring<'_>) -> Self {
        let Scoring { schema, go_roots, threshold, extras, information, decided } = scoring;
        let decided = decided.filter(|_| threshold.is_none());
        let (classes, target) = (&schema.classes, schema.target());
        let counted = Vec::from_iter((0..classes.names.len()).map(|class| go_roots || !classes.is_go_root(class)));
        let sets = (target == Target::Labels)
            .then(|| label_sets::score(&decided.map_or_else(|| groups.whole(), Cow::Borrowed), labels.clone()));
        let of_one_class = || {
            let (scores, truths) = (groups.whole(), Vec::from_iter(labels.clone().map(|classes| classes[0])));
            let confusion = decided.unwrap_or(&scores).confusion(&truths, threshold);
            (flat::score(&scores, &truths, &confusion, schema.positive_class()), confusion)
        };
        let (flat, confusion) = target.has_one_class().then(of_one_class).unzip();
        let mut hierarchical = flat.is_none().then(|| hierarchical::score(groups, labels.clone(), &counted));
        if let Some((scores, decided)) = hierarchical.as_mut().zip(decided).filter(|_| target == Target::Hierarchy) {
            scores.f = hierarchical::score(decided, labels.clone(), &counted).f;
        }
        let cafa = (extras && target == Target::Hierarchy)
            .then(|| cafa::score(groups, &by_group(groups, labels), classes, &counted, information));
        let positive = flat.and_then(|flat| flat.positive);
        let value = |metric: &Metric| match metric.source() {
            Source::Flat(pick) => flat.as_ref().and_then(pick),
            Source::Extra(pick) => flat.as_ref().map(pick).filter(|_| extras),
            Source::Positive(pick) => positive.as_ref().map(pick),
            Source::AveragePrecision => positive
                .map(|scores| scores.average_precision)
                .or(hierarchical.as_ref().map(|scores| scores.average_precision)),
            Source::Area(pick) | Source::Hierarchical(pick) => hierarchical.as_ref().map(pick),
            Source::Cafa(aspect, pick) => {
                let parts = cafa.iter().flatten().filter(|part| aspect.is_none() || part.0 == aspect);
                let values = Vec::from_iter(parts.filter_map(|part| pick(&part.1)));
                (!values.is_empty()).then(|| values.iter().sum::<f64>() / values.len() as f64)
            }
            Source::Sets(pick) => sets.as_ref().map(pick),
            Source::Error(_) | Source::Relative(_) | Source::Count => None,
        };
        let metrics = Metric::known()
            .filter(|metric| metric.applies_to(target))
            .filter_map(|metric| value(&metric).map(|value| (metric, value)))
            .collect();
        let (curve, areas) = hierarchical.map(|scores| (scores.curve, scores.areas)).unwrap_or_default();
        Self { metrics, curve, areas, confusion }
    }
}
