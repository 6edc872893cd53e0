//! A model's predictions for labelled rows, and its scores on them.

use std::cell::Cell;
use std::collections::HashMap;

use eciton_data::{ClassRows, Dataset, Schema, Truth};
use eciton_learn::{Invalid, ensure, stop_if_cancelled};
use eciton_stats::{Confusion, Groups, Metric, Scored, Scores, Scoring, Threshold};
use ndarray::Array2;

use crate::model_file::{ModelFile, columns_of};

/// With more outputs than this, each pass of the scoring predicts them anew.
const HELD: usize = 1 << 24;

/// A model's outputs for some rows, by the dataset's classes. A class that the model never saw gets 0.
struct Predicting<'a> {
    model: &'a ModelFile,
    dataset: &'a Dataset,
    /// The first row of each group.
    firsts: Vec<u32>,
    group_of_row: Vec<u32>,
    columns: Vec<Option<usize>>,
    are_finite: Cell<bool>,
}

impl<'a> Predicting<'a> {
    /// Rows with the same decider are a group. They come in ascending order.
    fn new(model: &'a ModelFile, dataset: &'a Dataset, rows: &[u32]) -> Self {
        let (mut firsts, mut group_of_row, mut deciders) = (Vec::new(), Vec::new(), HashMap::new());
        dataset.each_stretch_for(rows, &model.schema, |stretch| {
            for row in stretch.rows() {
                let (own, next) = (row.to_slice().expect("cells are stored row by row"), firsts.len() as u32);
                let group = model.model.decider(own).map_or(next, |decider| *deciders.entry(decider).or_insert(next));
                firsts.extend((group == next).then_some(rows[group_of_row.len()]));
                group_of_row.push(group);
            }
        });
        let columns = columns_of(model.classes(), dataset.schema.class_names());
        Self { model, dataset, firsts, group_of_row, columns, are_finite: true.into() }
    }
}

impl Groups for Predicting<'_> {
    fn group_of_row(&self) -> &[u32] {
        &self.group_of_row
    }

    fn each(&self, each: &mut dyn FnMut(usize, &[f64])) {
        let (mut group, mut placed, schema) = (0, vec![0.0; self.columns.len()], &self.model.schema);
        let mut predict = |cells: &[f64]| {
            stop_if_cancelled();
            let mut outputs = self.model.predict(cells);
            for (&row, own) in self.firsts[group..].iter().zip(outputs.chunks_exact_mut(schema.outputs())) {
                self.model.vote(self.dataset.hits_of(row as usize), own);
            }
            if !outputs.iter().all(|output| output.is_finite()) {
                self.are_finite.set(false);
                outputs.fill(0.0);
            }
            for own in outputs.chunks_exact(schema.outputs()) {
                placed.iter_mut().zip(&self.columns).for_each(|(output, at)| *output = at.map_or(0.0, |at| own[at]));
                each(group, &placed);
                group += 1;
            }
        };
        let (mut waiting, batch) = (Vec::new(), self.model.batch_rows() * schema.attributes.len());
        self.dataset.each_stretch_for(&self.firsts, schema, |stretch| {
            waiting.extend(stretch);
            waiting.chunks_exact(batch).for_each(&mut predict);
            waiting.drain(..waiting.len() / batch * batch);
        });
        predict(&waiting);
    }
}

/// Gives `score` the model's predictions for some rows.
pub(crate) fn with_predictions<T>(
    model: &ModelFile,
    dataset: &Dataset,
    rows: &[u32],
    score: impl FnOnce(&dyn Groups) -> T,
) -> Result<T, Invalid> {
    let all = Predicting::new(model, dataset, rows);
    let target = dataset.schema.target();
    let is_held = all.firsts.len() * all.columns.len() <= HELD || !target.has_several_classes();
    let scored = if is_held { score(&*all.whole()) } else { score(&all) };
    let what = if target.is_number() { "prediction" } else { "probability" };
    ensure(all.are_finite.get(), &format!("the model gave a {what} that is no number")).map(|()| scored)
}

/// The information accretion of each of a dataset's classes, in the training rows of this schema.
pub(crate) fn information(counted: &ClassRows, trained: &Schema, dataset: &Dataset) -> Vec<f64> {
    let columns = columns_of(trained.class_names(), dataset.schema.class_names());
    columns.into_iter().map(|class| class.map_or(0.0, |class| counted.accretion(trained.classes(), class))).collect()
}

pub(crate) fn sizes(model: &ModelFile) -> impl Iterator<Item = (Metric, f64)> {
    model.sizes().into_iter().map(|(metric, size)| (metric, size as f64))
}

pub struct Evaluation {
    /// The model's scores, its size, and its threshold.
    pub metrics: Vec<(Metric, f64)>,
    /// For one class a row. It is by the dataset's classes.
    pub confusion: Option<Confusion>,
}

/// Scores a model's predictions for any rows of a dataset that was read for it.
pub(crate) struct Judge<'a> {
    dataset: &'a Dataset,
    pub threshold: Option<Threshold>,
    information: Option<Vec<f64>>,
    go_roots: bool,
}

impl<'a> Judge<'a> {
    pub fn new(model: &ModelFile, dataset: &'a Dataset, go_roots: bool) -> Self {
        let information = model.class_rows.as_ref().map(|counted| information(counted, &model.schema, dataset));
        Self { dataset, threshold: model.threshold_among(dataset.schema.class_names()), information, go_roots }
    }

    /// `groups` has the predictions of these rows.
    pub fn score(&self, groups: &dyn Groups, rows: &[u32]) -> Scored {
        let Self { dataset, threshold, go_roots, .. } = *self;
        let (schema, truth, weights) = (&dataset.schema, &dataset.truth.select(rows), &dataset.weights.select(rows));
        let (information, is_crisp, decided) = (self.information.as_deref(), false, None);
        Scored::new(groups, Scoring { schema, truth, weights, go_roots, threshold, is_crisp, information, decided })
    }
}

/// Scores outputs that no model of Eciton's has given: for each row of the dataset, one for each of its classes.
/// See [`Scoring`] for `decided` and `is_crisp`.
pub fn evaluate_outputs(
    outputs: Array2<f64>,
    decided: Option<Array2<f64>>,
    is_crisp: bool,
    dataset: &Dataset,
    go_roots: bool,
) -> Evaluation {
    let by_row = |groups: Array2<f64>| Scores { group_of_row: (0..groups.nrows() as u32).collect(), groups };
    let (Dataset { schema, truth, weights, .. }, outputs, decided) = (dataset, by_row(outputs), decided.map(by_row));
    let (threshold, information, decided) = (None, None, decided.as_ref());
    let scoring = Scoring { schema, truth, weights, go_roots, threshold, is_crisp, information, decided };
    let Scored { mut metrics, confusion, .. } = Scored::new(&outputs, scoring);
    metrics.extend(bias(&outputs, dataset));
    Evaluation { metrics, confusion }
}

fn bias(groups: &dyn Groups, Dataset { truth, weights, .. }: &Dataset) -> Option<(Metric, f64)> {
    let Truth::Numbers(truths) = truth else { return None };
    let errors = groups.whole().numbers().into_iter().zip(truths).map(|(own, truth)| own - truth);
    Some((Metric::BIAS, weights.mean(errors)))
}

/// On all rows of a dataset that was read for the model.
pub fn evaluate(model: &ModelFile, dataset: &Dataset, go_roots: bool) -> Result<Evaluation, Invalid> {
    model.check_hits(dataset.hits.as_deref())?;
    let (rows, judge) = (Vec::from_iter(0..dataset.rows() as u32), Judge::new(model, dataset, go_roots));
    with_predictions(model, dataset, &rows, |groups| {
        let Scored { mut metrics, confusion, .. } = judge.score(groups, &rows);
        metrics.extend(bias(groups, dataset));
        metrics.extend(sizes(model).chain(judge.threshold.map(|threshold| (Metric::THRESHOLD, threshold.least))));
        Evaluation { metrics, confusion }
    })
}
