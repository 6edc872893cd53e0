//! Scoring a model on test rows, and what a finished run hands in.

use std::collections::HashMap;

use eciton_colony::{Invalid, TracePoint, ensure};
use eciton_data::Dataset;
use eciton_stats::{Scores, flat, hierarchical};
use ndarray::Array2;
use serde::{Deserialize, Serialize};

use crate::engine::{decode, encode};
use crate::{Metric, Model, Run};

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Outcome {
    pub metrics: Vec<(Metric, f64)>,
    pub trace: Vec<TracePoint>,
    pub first_search: Option<u32>,
    /// For hierarchical data, the precision at even steps of recall.
    pub curve: Vec<f32>,
    /// [`Predictions`] and the [`Model`] as JSON, if the run keeps them.
    pub predictions: Option<String>,
    pub model: Option<String>,
}

/// A run's predictions for its test rows.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Predictions {
    pub classes: Vec<String>,
    /// Each test row's place in the dataset, its true classes, and which of the `probabilities` it got.
    pub rows: Vec<u32>,
    pub labels: Vec<Vec<u32>>,
    pub group_of_row: Vec<u32>,
    pub probabilities: Vec<Vec<f64>>,
}

impl Predictions {
    fn is_sound(&self) -> bool {
        self.labels.iter().flatten().all(|&class| (class as usize) < self.classes.len())
            && self.group_of_row.iter().all(|&group| (group as usize) < self.probabilities.len())
            && self.probabilities.iter().all(|shares| shares.len() == self.classes.len())
    }
}

/// The model's probabilities for some rows, by the dataset's classes. A class that the model never saw gets 0.
fn predict(model: &Model, dataset: &Dataset, rows: &[u32]) -> Scores {
    let names = &dataset.schema.classes.names;
    let columns = model.columns_of(names);
    let (mut groups, mut group_of_row, mut deciders) = (Vec::new(), Vec::new(), HashMap::new());
    let mut own = vec![0.0; model.classes().len()];
    for row in dataset.cells_for(rows, &model.schema).rows() {
        let (row, next) = (row.to_slice().expect("cells are stored row by row"), (groups.len() / names.len()) as u32);
        let group = model.decider(row).map_or(next, |decider| *deciders.entry(decider).or_insert(next));
        if group == next {
            model.predict(row, &mut own);
            groups.extend(columns.iter().map(|column| column.map_or(0.0, |column| own[column])));
        }
        group_of_row.push(group);
    }
    let groups =
        Array2::from_shape_vec((groups.len() / names.len(), names.len()), groups).expect("whole rows were added");
    Scores { groups, group_of_row }
}

fn score(scores: &Scores, dataset: &Dataset, rows: &[u32], go_roots: bool) -> (Vec<(Metric, f64)>, Vec<f32>) {
    let (classes, labels) = (&dataset.schema.classes, rows.iter().map(|&row| dataset.labels.of(row as usize)));
    if classes.target().has_one_class() {
        let scored = flat::score(scores, &labels.map(|classes| classes[0]).collect::<Vec<_>>());
        let mut metrics = vec![
            (Metric::Accuracy, scored.accuracy),
            (Metric::BalancedAccuracy, scored.balanced_accuracy),
            (Metric::MacroF1, scored.macro_f1),
            (Metric::LogLoss, scored.log_loss + 0.0),
        ];
        metrics.extend(scored.roc_auc.map(|area| (Metric::RocAuc, area)));
        return (metrics, Vec::new());
    }
    let counted: Vec<bool> = (0..classes.names.len()).map(|class| go_roots || !classes.is_go_root(class)).collect();
    let scored = hierarchical::score(scores, labels, &counted);
    let metrics = vec![
        (Metric::Auprc, scored.auprc),
        (Metric::AveragePrecision, scored.average_precision),
        (Metric::AuprcClus, scored.auprc_clus),
        (Metric::AuprcMacro, scored.auprc_macro),
        (Metric::AuprcWeighted, scored.auprc_weighted),
        (Metric::HierarchicalF, scored.f),
    ];
    (metrics, scored.curve)
}

fn sizes(model: &Model) -> impl Iterator<Item = (Metric, f64)> {
    model.sizes().into_iter().map(|(metric, size)| (metric, size as f64))
}

/// A model's scores on all rows of a dataset that was read for it, and its size.
pub fn evaluate(model: &Model, dataset: &Dataset, go_roots: bool) -> Vec<(Metric, f64)> {
    let rows: Vec<u32> = (0..dataset.rows() as u32).collect();
    score(&predict(model, dataset, &rows), dataset, &rows, go_roots).0.into_iter().chain(sizes(model)).collect()
}

impl Outcome {
    pub(crate) fn new(run: &Run, model: &Model, trace: Vec<TracePoint>, dataset: &Dataset, test: &[u32]) -> Self {
        let mut outcome = Self { trace, model: run.keep.models.then(|| model.to_json()), ..Self::default() };
        if !test.is_empty() {
            let scores = predict(model, dataset, test);
            (outcome.metrics, outcome.curve) = score(&scores, dataset, test, run.go_roots);
            outcome.predictions = run.keep.predictions.then(|| {
                let predictions = Predictions {
                    classes: dataset.schema.classes.names.clone(),
                    rows: test.to_vec(),
                    labels: test.iter().map(|&row| dataset.labels.of(row as usize).to_vec()).collect(),
                    probabilities: scores.groups.rows().into_iter().map(|row| row.to_vec()).collect(),
                    group_of_row: scores.group_of_row,
                };
                serde_json::to_string(&predictions).expect("predictions have no map")
            });
        }
        outcome.metrics.extend(sizes(model));
        if run.algorithm.kind().reports.contains(&Metric::Iterations) {
            outcome.metrics.push((Metric::Iterations, outcome.trace.len() as f64));
        }
        outcome
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        encode(self)
    }

    /// Reads and checks what a worker has sent for a run.
    pub fn from_bytes(bytes: &[u8], run: &Run) -> Result<Self, Invalid> {
        let mut outcome: Self = decode(bytes)?;
        outcome.metrics.sort_by_key(|&(metric, _)| metric);
        ensure(outcome.metrics.iter().all(|(_, value)| value.is_finite()), "a metric is not a number")?;
        let points = outcome.trace.iter().flat_map(|point| [&point.best, &point.mean]);
        ensure(points.chain(&outcome.curve).all(|value| value.is_finite()), "a point of a curve is not a number")?;
        let predictions = outcome.predictions.as_deref().map(serde_json::from_str::<Predictions>);
        ensure(predictions.is_none_or(|read| read.is_ok_and(|read| read.is_sound())), "the predictions are damaged")?;
        ensure(outcome.metrics.is_sorted_by(|a, b| a.0 < b.0), "a metric came twice")?;
        ensure(run.test_rows == crate::TestRows::None || !outcome.metrics.is_empty(), "the scores are missing")?;
        ensure(outcome.model.is_some() == run.keep.models, "the model is missing")?;
        let model = outcome.model.as_ref().map(|json| Model::from_json(json.as_bytes()));
        model.transpose().map_err(|error| Invalid(error.to_string()))?;
        Ok(outcome)
    }
}
