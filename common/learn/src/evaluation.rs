//! A model's predictions for labelled rows, and its scores on them.

use std::collections::HashMap;

use eciton_colony::{Invalid, ensure};
use eciton_data::Dataset;
use eciton_stats::{Confusion, Metric, Scored, Scores};
use ndarray::Array2;

use crate::model_file::{ModelFile, columns_of};

/// The model's probabilities for some rows, by the dataset's classes. A class that the model never saw gets 0.
pub(crate) fn predict(model: &ModelFile, dataset: &Dataset, rows: &[u32]) -> Result<Scores, Invalid> {
    let cells = dataset.cells_for(rows, &model.schema);
    // Rows with the same decider are a group, of which only the first is predicted.
    let (mut firsts, mut group_of_row, mut deciders) = (Vec::new(), Vec::new(), HashMap::new());
    for row in cells.rows() {
        let (row, next) = (row.to_slice().expect("cells are stored row by row"), firsts.len() as u32);
        let group = model.model.decider(row).map_or(next, |decider| *deciders.entry(decider).or_insert(next));
        firsts.extend((group == next).then_some(row));
        group_of_row.push(group);
    }
    let columns = columns_of(model.classes(), dataset.schema.class_names());
    let mut groups = Vec::with_capacity(firsts.len() * columns.len());
    for batch in firsts.chunks(model.batch_rows()) {
        let probabilities = model.predict(&batch.concat());
        ensure(probabilities.iter().all(|share| share.is_finite()), "the model gave a probability that is no number")?;
        for own in probabilities.chunks_exact(model.classes().len()) {
            groups.extend(columns.iter().map(|column| column.map_or(0.0, |column| own[column])));
        }
    }
    let groups = Array2::from_shape_vec((firsts.len(), columns.len()), groups).expect("whole rows were added");
    Ok(Scores { groups, group_of_row })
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
    let (schema, rows) = (&dataset.schema, Vec::from_iter(0..dataset.rows() as u32));
    let (scores, threshold) = (predict(model, dataset, &rows)?, model.threshold_among(schema.class_names()));
    let labels = (0..dataset.rows()).map(|row| dataset.labels.of(row));
    let metrics = Scored::new(&scores, labels, schema, go_roots, threshold).metrics.into_iter().chain(sizes(model));
    Ok(Evaluation {
        metrics: metrics.chain(threshold.map(|threshold| (Metric::THRESHOLD, threshold.least))).collect(),
        confusion: schema.target().has_one_class().then(|| scores.confusion(dataset.labels.all(), threshold)),
    })
}
