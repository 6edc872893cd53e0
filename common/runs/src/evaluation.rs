//! A model's predictions for labelled rows, and its scores on them.

use std::cell::Cell;
use std::collections::HashMap;

use eciton_data::{ClassRows, Dataset, Schema, mean};
use eciton_learn::{Invalid, ensure, stop_if_cancelled};
use eciton_stats::{Confusion, Groups, Metric, Scored, Scoring};
use ndarray::{Array2, Axis};

use crate::model_file::{ModelFile, columns_of};

/// With more probabilities than this, each pass of the scoring predicts them anew.
const HELD: usize = 1 << 24;

/// A model's probabilities for some rows, by the dataset's classes. A class that the model never saw gets 0.
struct Predicting<'a> {
    model: &'a ModelFile,
    /// The first row of each group.
    cells: Array2<f64>,
    group_of_row: Vec<u32>,
    columns: Vec<Option<usize>>,
    are_finite: Cell<bool>,
}

impl<'a> Predicting<'a> {
    /// Rows with the same decider are a group. They come in ascending order.
    fn new(model: &'a ModelFile, dataset: &Dataset, rows: &[u32]) -> Self {
        let (mut cells, mut group_of_row, mut deciders) =
            (Array2::zeros((0, dataset.cells.ncols())), Vec::new(), HashMap::new());
        dataset.each_stretch_for(rows, &model.schema, |stretch| {
            for row in stretch.rows() {
                let (own, next) = (row.to_slice().expect("cells are stored row by row"), cells.nrows() as u32);
                let group = model.model.decider(own).map_or(next, |decider| *deciders.entry(decider).or_insert(next));
                if group == next {
                    cells.push_row(row).expect("all rows are as long");
                }
                group_of_row.push(group);
            }
        });
        let columns = columns_of(model.classes(), dataset.schema.class_names());
        Self { model, cells, group_of_row, columns, are_finite: true.into() }
    }
}

impl Groups for Predicting<'_> {
    fn group_of_row(&self) -> &[u32] {
        &self.group_of_row
    }

    fn each(&self, each: &mut dyn FnMut(usize, &[f64])) {
        let (mut group, mut shares) = (0, vec![0.0; self.columns.len()]);
        for batch in self.cells.axis_chunks_iter(Axis(0), self.model.batch_rows()) {
            stop_if_cancelled();
            let mut probabilities = self.model.predict(&Vec::from_iter(batch.iter().copied()));
            if !probabilities.iter().all(|share| share.is_finite()) {
                self.are_finite.set(false);
                probabilities.fill(0.0);
            }
            for own in probabilities.chunks_exact(self.model.classes().len()) {
                shares.iter_mut().zip(&self.columns).for_each(|(share, at)| *share = at.map_or(0.0, |at| own[at]));
                each(group, &shares);
                group += 1;
            }
        }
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
    let is_held = all.cells.nrows() * all.columns.len() <= HELD || !target.has_several_classes();
    let scored = if is_held { score(&*all.whole()) } else { score(&all) };
    let what = if target.is_number() { "prediction" } else { "probability" };
    ensure(all.are_finite.get(), &format!("the model gave a {what} that is no number")).map(|()| scored)
}

/// The scores of the predictions for some of a dataset's rows.
pub(crate) fn score(groups: &dyn Groups, dataset: &Dataset, rows: &[u32], scoring: Scoring<'_>) -> Scored {
    if dataset.schema.target().is_number() {
        return Scored::of_numbers(&groups.whole().numbers(), &dataset.numbers_of(rows));
    }
    Scored::new(groups, rows.iter().map(|&row| dataset.labels.of(row as usize)), scoring)
}

/// The information accretion of each of a dataset's classes, in the training rows of this schema.
pub(crate) fn information(counted: &ClassRows, trained: &Schema, dataset: &Dataset) -> Vec<f64> {
    let columns = columns_of(trained.class_names(), dataset.schema.class_names());
    columns.into_iter().map(|class| class.map_or(0.0, |class| counted.accretion(&trained.classes, class))).collect()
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

/// On all rows of a dataset that was read for the model.
pub fn evaluate(model: &ModelFile, dataset: &Dataset, go_roots: bool) -> Result<Evaluation, Invalid> {
    let (schema, threshold) = (&dataset.schema, model.threshold_among(dataset.schema.class_names()));
    let information = model.class_rows.as_ref().map(|counted| information(counted, &model.schema, dataset));
    let scoring =
        Scoring { schema, go_roots, threshold, extras: true, information: information.as_deref(), decided: None };
    let rows = Vec::from_iter(0..dataset.rows() as u32);
    with_predictions(model, dataset, &rows, |groups| {
        let Scored { mut metrics, confusion, .. } = score(groups, dataset, &rows, scoring);
        if schema.target().is_number() {
            let errors = groups.whole().numbers().into_iter().zip(&dataset.numbers).map(|(own, truth)| own - truth);
            metrics.push((Metric::BIAS, mean(errors)));
        }
        metrics.extend(sizes(model).chain(threshold.map(|threshold| (Metric::THRESHOLD, threshold.least))));
        Evaluation { metrics, confusion }
    })
}
