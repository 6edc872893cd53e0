//! Importances from rows that a model has not learnt from, although it has learnt from all.
//!
//! The training rows are cut in two. A twin of the model is trained in the same way on one half, and measured on the other.
//! A column that can only be memorised then counts for nothing.

use std::sync::Arc;

use eciton_colony::{Purpose, Seed};
use eciton_data::{Cells, Dataset, Size, folds};
use eciton_learn::{TrainingSet, with_spare_threads};
use ndarray::Array2;

use super::permutation::{DRAWS, Importance, MeasuredOn, Rises, Subject};
use crate::algorithm::Algorithm;
use crate::any_model::AnyModel;
use crate::erased::{Reached, Resumed};
use crate::held_out::HeldOut;
use crate::model_file::columns_of;
use crate::part::{Learnt, Part};
use crate::run::Run;
use crate::with_columns::with_columns;

/// A twin learns from a quarter of the training rows, but within these numbers, and from no more than half.
const TWIN_ROWS: (usize, usize) = (1000, 10_000);
/// Estimated, for both twins.
const QUICK_SECONDS: f64 = 1.0;
/// The most that a twin borrows.
const THREADS: usize = 16;

/// All that it takes to train and measure the twins of one model.
pub struct Twins {
    algorithm: Algorithm,
    /// Of all training rows, which picks a blend's parts.
    size: Size,
    seed: Seed,
    /// Some of the training rows, with some of their attributes.
    dataset: Dataset,
    /// The places of those attributes, and how many there are in all.
    attributes: Vec<usize>,
    all_attributes: usize,
}

impl Twins {
    /// For the model of a run, which learnt from the rows `train`. The twins see only these attributes, so that they do not
    /// give the credit to others that say the same.
    pub fn new(run: &Run, dataset: &Dataset, train: &[u32], attributes: Vec<usize>) -> Self {
        // Chosen columns name the attributes by their places among all.
        let all_attributes = dataset.schema.attributes.len();
        let attributes = if run.algorithm.has_columns() { (0..all_attributes).collect() } else { attributes };
        let seed = run.streams().child(Purpose::Sample, 2);
        let share = (2 * (train.len() / 4).clamp(TWIN_ROWS.0, TWIN_ROWS.1)) as f64 / train.len() as f64;
        let places = seed.stream().sample(train.len(), share.min(1.0));
        let mut own = dataset.training(&Vec::from_iter(places.iter().map(|&place| train[place as usize])));
        let columns = Vec::from_iter(attributes.iter().map(|&attribute| own.cells.column(attribute)));
        own.cells = Cells::Dense(Array2::from_shape_fn((own.rows(), columns.len()), |(row, at)| columns[at][row]));
        own.schema.attributes = attributes.iter().map(|&attribute| own.schema.attributes[attribute].clone()).collect();
        own.partition.valid_from = None;
        let size = run.training_size(dataset.size());
        Self { algorithm: run.algorithm.clone(), size, seed, dataset: own, attributes, all_attributes }
    }

    /// `None` if the rows are too few to train a twin on.
    pub fn importance(&self) -> Option<Importance> {
        self.measure(DRAWS.1)
    }

    pub(crate) fn measure(&self, draws: usize) -> Option<Importance> {
        let (first, second) = folds::hold_out(&self.dataset, 0.5, self.seed);
        // A half of few rows says little, so the halves then swap for a second twin, if that is quick.
        let is_quick = self.algorithm.cost(&self.dataset.size()).is_ok_and(|own| own.seconds <= QUICK_SECONDS);
        let twins = if is_quick && second.len() <= TWIN_ROWS.0 { 2 } else { 1 };
        let halves = [(&first, &second), (&second, &first)].into_iter().take(twins);
        let mut all = Rises::new(self.all_attributes);
        for (learnt, held_out) in halves.filter(|_| !self.attributes.is_empty()) {
            all.add(self.of_twin(learnt, held_out, draws.div_ceil(twins))?, self.attributes.iter().copied());
        }
        Some(all.importance(MeasuredOn::HeldOut))
    }

    fn of_twin(&self, learnt: &[u32], held_out: &[u32], draws: usize) -> Option<Rises> {
        if learnt.is_empty() || held_out.is_empty() {
            return None;
        }
        let (Self { algorithm, size, seed, dataset, .. }, training) = (self, self.dataset.training(learnt));
        let (twin, schema) = (train(algorithm, size, &training, *seed)?, &training.schema);
        let (seed, columns) = (seed.stream().bits(), columns_of(schema.class_names(), dataset.schema.class_names()));
        let subject = Subject { model: &*twin, schema, scale: dataset.scale(), seed, dataset, columns };
        Some(subject.on_held_out_rows(held_out, draws))
    }
}

/// Trains a model in this process. `None` if that fails. A blend runs no inner folds, so its parts count the same
/// unless all hold rows out.
fn train(algorithm: &Algorithm, size: &Size, rows: &Dataset, seed: Seed) -> Option<Arc<dyn AnyModel>> {
    if algorithm.is_blend() {
        let all = Vec::from_iter(0..rows.rows() as u32);
        let part = |(_, part): (usize, &Algorithm)| {
            let model = train(part, size, rows, seed)?;
            let held_out = HeldOut::of_model(&*model, &rows.schema, rows, &all);
            Some(Part { kind: part.kind().name().into(), learnt: Learnt::Model(model), held_out })
        };
        let parts = algorithm.parts(size).map(part).collect::<Option<_>>()?;
        let (parts, mix, held_out) = Part::mix(parts, &rows.schema, &rows.truth, &rows.weights).ok()?;
        return Part::blend(parts, mix, None, held_out).ok();
    }
    let learner = algorithm.learner().ok()?;
    let (rows, columns) = algorithm.columns().apply(rows.clone()).ok()?;
    let data = learner.prepare(TrainingSet::new(rows, seed, None)).ok()?;
    let mut advanced = None;
    with_spare_threads(THREADS, |threads| {
        advanced =
            learner.advance(&[Resumed { learner, data: &*data, seed, state: None }], threads, &mut |_| true).pop();
    });
    if let Reached::End(twin) = advanced?.0.ok()? { Some(with_columns(twin.model, columns)) } else { None }
}
