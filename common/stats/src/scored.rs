//! Every score that applies to some predictions.

use std::borrow::Cow;

use eciton_data::{Labels, Schema, Target, Truth, Weights};

use crate::flat::OneClass;
use crate::metric::Source;
use crate::regression::Numbers;
use crate::scores::by_group;
use crate::{ClassArea, Confusion, Groups, Metric, Scores, Threshold, cafa, hierarchical, label_sets};

/// What scores depend on, beside the predictions.
#[derive(Clone, Copy)]
pub struct Scoring<'a> {
    pub schema: &'a Schema,
    /// Of the rows that were predicted.
    pub truth: &'a Truth,
    pub weights: &'a Weights,
    /// Whether the roots of the Gene Ontology count.
    pub go_roots: bool,
    pub threshold: Option<Threshold>,
    /// Whether a program has only named a class for each row, so that its probabilities are 0 and 1.
    pub is_crisp: bool,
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
    /// Where a row has one class.
    pub confusion: Option<Confusion>,
}

impl Scored {
    pub fn new(groups: &dyn Groups, scoring: Scoring<'_>) -> Self {
        let scoring = Scoring { decided: scoring.decided.filter(|_| scoring.threshold.is_none()), ..scoring };
        match scoring.truth {
            Truth::Numbers(truths) => {
                let rows = Numbers { predictions: &groups.whole().numbers(), truths, weights: scoring.weights };
                Self::of(scoring, |source| if let Source::Numbers(pick) = source { pick(&rows) } else { None })
            }
            Truth::Classes(labels) if scoring.schema.target().has_one_class() => {
                Self::of_one_class(&groups.whole(), labels.all(), scoring)
            }
            Truth::Classes(labels) => Self::of_several_classes(groups, labels, scoring),
        }
    }

    fn of(scoring: Scoring<'_>, value: impl Fn(Source) -> Option<f64>) -> Self {
        let fitting = Metric::known().filter(|metric| metric.applies_to(scoring.schema.target()));
        let metrics = fitting.filter_map(|metric| value(metric.source()).map(|value| (metric, value))).collect();
        Self { metrics, ..Self::default() }
    }

    fn of_one_class(scores: &Scores, truths: &[u32], scoring: Scoring<'_>) -> Self {
        let Scoring { schema, weights, threshold, is_crisp, decided, .. } = scoring;
        let confusion = decided.unwrap_or(scores).confusion(truths, weights, threshold);
        let rows = OneClass { scores, truths, weights, confusion };
        let positive = schema.positive_class().filter(|&class| rows.confusion.actual[class] > 0.0);
        let scored = Self::of(scoring, |source| match source {
            Source::Decisions(pick) => pick(&rows),
            Source::Positive(pick) => positive.map(|class| pick(&rows.confusion, class)),
            Source::Probabilities(pick) if !is_crisp => pick(&rows),
            Source::AveragePrecision if !is_crisp => positive.map(|class| rows.average_precision(class)),
            _ => None,
        });
        Self { confusion: Some(rows.confusion), ..scored }
    }

    fn of_several_classes(groups: &dyn Groups, labels: &Labels, scoring: Scoring<'_>) -> Self {
        let Scoring { schema, weights, go_roots, information, decided, .. } = scoring;
        let (classes, rows) = (schema.classes(), by_group(groups, labels, weights));
        let counted = Vec::from_iter((0..classes.names.len()).map(|class| go_roots || !classes.is_go_root(class)));
        let (mut ranked, mut cafa, mut sets) = (hierarchical::score(groups, &rows, &counted), Vec::new(), None);
        if schema.target() == Target::Labels {
            sets = Some(label_sets::score(&decided.map_or_else(|| groups.whole(), Cow::Borrowed), labels, weights));
        } else {
            cafa = cafa::score(groups, &rows, classes, &counted, information);
            ranked.f =
                decided.map_or(ranked.f, |own| hierarchical::score(own, &by_group(own, labels, weights), &counted).f);
        }
        let scored = Self::of(scoring, |source| match source {
            Source::AveragePrecision => Some(ranked.average_precision),
            Source::Area(pick) | Source::Hierarchical(pick) => Some(pick(&ranked)),
            Source::Sets(pick) => sets.as_ref().map(pick),
            Source::Cafa(aspect, pick) => {
                let parts = cafa.iter().filter(|part| aspect.is_none() || part.0 == aspect);
                let values = Vec::from_iter(parts.filter_map(|part| pick(&part.1)));
                (!values.is_empty()).then(|| values.iter().sum::<f64>() / values.len() as f64)
            }
            _ => None,
        });
        Self { curve: ranked.curve, areas: ranked.areas, ..scored }
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use eciton_colony::Seed;
    use eciton_data::{Dataset, Declared, synthetic};

    use super::*;

    /// The metrics of some rows of a dataset, each with outputs of its own, among which there are ties.
    fn metrics(dataset: &Dataset, rows: &[u32], weights: Weights) -> Vec<(Metric, f64)> {
        let (schema, random) = (&dataset.schema, &mut Seed::new(2).stream());
        let groups =
            ndarray::Array2::from_shape_fn((dataset.rows(), schema.outputs()), |_| (random.unit() * 9.0).ceil() / 10.0);
        let information = vec![1.5; schema.outputs()];
        let scoring = Scoring {
            schema,
            truth: &dataset.truth.select(rows),
            weights: &weights,
            go_roots: false,
            threshold: None,
            is_crisp: false,
            information: Some(&information),
            decided: None,
        };
        Scored::new(&Scores { groups, group_of_row: rows.to_vec() }, scoring).metrics
    }

    #[test]
    fn whole_weights_equal_repeated_rows() {
        const ROWS: u32 = 40;
        let (count, seed) = (ROWS as usize, Seed::new(1));
        let (numbers, hierarchy) = (synthetic::numeric(count, 1, seed), synthetic::hierarchical(count, 1, seed));
        let mut flat = synthetic::flat(count, 3, 3, seed);
        flat.schema.set_positive("c01").unwrap();
        let mut labels = hierarchy.clone();
        let names = Vec::from_iter((0..hierarchy.schema.outputs()).map(|label| format!("label{label:02}")));
        let classes = Declared::of_columns(names.iter().map(|name| (None, &**name))).unwrap();
        labels.schema = Schema::new(labels.schema.attributes, "labels".into(), Some(classes));

        let (rows, mut checked) = (Vec::from_iter(0..ROWS), BTreeSet::new());
        let weight = |row: u32| 1 + row % 4;
        let repeated = Vec::from_iter(rows.iter().flat_map(|&row| vec![row; weight(row) as usize]));
        for dataset in [&flat, &numbers, &labels, &hierarchy] {
            let weights = Weights::new(rows.iter().map(|&row| weight(row).into()).collect());
            let [found, wanted] = [metrics(dataset, &rows, weights), metrics(dataset, &repeated, Weights::default())];
            assert_eq!(found.len(), wanted.len());
            for ((metric, found), (_, wanted)) in found.into_iter().zip(wanted) {
                assert!((found - wanted).abs() < 1e-12, "{metric}: {found} and {wanted}");
                checked.insert(metric);
            }
        }
        // The metrics of one aspect are computed as `fmax` and `smin` are.
        let is_left_out = |metric: &Metric| metric.is_count() || metric.lacks_aspect(&hierarchy.schema);
        assert_eq!(checked, Metric::known().filter(|metric| !is_left_out(metric)).collect());
    }
}
