//! Permutation importance (Breiman, 2001): how much worse a model predicts once a column is shuffled.
//!
//! Unlike a sum of weights or of gains, it does not grow with the number of a column's values.

use eciton_colony::{Purpose, Seed};
use eciton_data::{Dataset, Scale, Schema};
use eciton_learn::{Variations, map_with_spare_threads, stop_if_cancelled};
use ndarray::{ArrayView2, Axis};
use serde::{Deserialize, Serialize};

use crate::any_model::{AnyModel, vary};

/// The least and the most rows to draw. A small dataset's rows are drawn several times.
pub(crate) const DRAWS: (usize, usize) = (1000, 4000);
/// Training spends on the shuffling at most an estimated second, or half its own time, and does without if that is too
/// little for so many draws.
const ALWAYS_SECONDS: f64 = 1.0;
const FEWEST_DRAWS: usize = 500;
const STEP_SECONDS: f64 = 1e-9;
/// The most outputs that are predicted at once.
const OUTPUTS: usize = 1 << 20;
/// Spare threads are borrowed for so many batches of rows at a time.
const WAVE: usize = 64;
/// A rise within so many standard errors of 0 is put down to chance. With two, one noise column in forty would count.
const CHANCE: f64 = 3.0;

/// The rows that an importance was measured on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum MeasuredOn {
    /// Rows that the model learnt from. Training never measures on those, but a model file may hold such a measure.
    Training,
    /// Training rows, each predicted by a [twin](crate::Twins) of the model that did not learn from it.
    HeldOut,
    /// Training rows, each predicted by those members of a committee that did not learn from it.
    OutOfBag,
    /// A file of the user's.
    Given,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Importance {
    pub measured_on: MeasuredOn,
    /// How many different rows were drawn.
    pub rows: usize,
    /// For each attribute, the rise in the Brier score; for a number, in the squared error over the target's variance.
    pub rises: Vec<f64>,
}

impl Importance {
    /// They add up to 1, unless all are 0.
    pub fn shares(&self) -> Vec<f64> {
        let rises = || self.rises.iter().map(|rise| rise.max(0.0));
        let total = rises().sum::<f64>().max(f64::MIN_POSITIVE);
        rises().map(|rise| rise / total).collect()
    }
}

/// A model, and the dataset to measure it on.
pub(crate) struct Subject<'a> {
    pub model: &'a dyn AnyModel,
    pub schema: &'a Schema,
    pub scale: Option<Scale>,
    pub seed: u64,
    pub dataset: &'a Dataset,
    /// The place of each of the dataset's classes among the model's.
    pub columns: Vec<Option<usize>>,
}

impl Subject<'_> {
    pub fn on_given_rows(&self) -> Importance {
        self.measure(&self.sample(self.dataset.rows(), DRAWS.1), DRAWS.1, None).importance(MeasuredOn::Given)
    }

    /// How many draws training can afford, beside its estimated seconds. `None` if the model can be read, or if they
    /// would be too few.
    pub fn draws_in_training(&self, rows: usize, training_seconds: f64) -> Option<usize> {
        let (variations, attributes) = (self.model.variations()?, self.schema.attributes.len());
        let seconds_of_draw = (attributes * variations.steps(self.schema)) as f64 * STEP_SECONDS;
        let affordable = (ALWAYS_SECONDS.max(training_seconds / 2.0) / seconds_of_draw) as usize;
        // As many predictions as four passes over the rows, which is little beside the training.
        let draws = (4 * rows / attributes).clamp(DRAWS.0, DRAWS.1).min(affordable);
        (draws >= rows.min(FEWEST_DRAWS)).then_some(draws)
    }

    /// `None` unless the model is a committee whose members have left out some of these, its training rows.
    pub fn out_of_bag(&self, train: &[u32], draws: usize) -> Option<Importance> {
        let variations = self.model.variations()?;
        let unseen = |place: u32| Some((train[place as usize], variations.out_of_bag(place)?));
        let (rows, voters): (Vec<u32>, Vec<Vec<u32>>) =
            self.sample(train.len(), draws).into_iter().filter_map(unseen).unzip();
        (!rows.is_empty()).then(|| self.measure(&rows, draws, Some(&voters)).importance(MeasuredOn::OutOfBag))
    }

    /// On rows that the model did not learn from.
    pub fn on_held_out_rows(&self, held_out: &[u32], draws: usize) -> Rises {
        let rows = Vec::from_iter(self.sample(held_out.len(), draws).into_iter().map(|place| held_out[place as usize]));
        self.measure(&rows, draws, None)
    }

    /// At most `most` of `0..rows`, in random order.
    fn sample(&self, rows: usize, most: usize) -> Vec<u32> {
        let mut all: Vec<u32> = (0..rows as u32).collect();
        Seed::new(self.seed).child(Purpose::Sample, 0).stream().shuffle(&mut all);
        all.truncate(most);
        all
    }

    /// Shuffles each of `rows` equally often, about so many `draws` in all. `voters` has, for each, the members that
    /// predict it.
    fn measure(&self, rows: &[u32], draws: usize, voters: Option<&[Vec<u32>]>) -> Rises {
        let (cells, rounds) = (self.dataset.cells_for(rows, self.schema), (draws / rows.len().max(1)).max(1));
        let weights = self.dataset.weights.select(rows);
        // One shuffle serves every column, so that chance favours none.
        let mut donors = Vec::from_iter((0..rows.len()).cycle().take(rounds * rows.len()));
        Seed::new(self.seed).child(Purpose::Sample, 1).stream().shuffle(&mut donors);

        let width = self.schema.outputs();
        let at_once = self.model.variations().map_or(1, Variations::rows_at_once).min(OUTPUTS / width / rounds).max(1);
        let of_some = |&(first, some): &(usize, ArrayView2<'_, f64>)| {
            let (mut all, mut shares) = (Rises { rows: some.nrows(), ..Rises::new(cells.ncols()) }, Vec::new());
            let (places, own) = (first..first + some.nrows(), some.as_slice().expect("cells are stored row by row"));
            let mut predict = vary(self.model, self.schema, own, voters.map(|voters| &voters[places.clone()]));
            let mut losses = |attribute: usize, changes: &[(usize, f64)]| {
                stop_if_cancelled();
                shares.resize(changes.len() * width, 0.0);
                predict(attribute, changes, &mut shares);
                Vec::from_iter(
                    changes
                        .iter()
                        .zip(shares.chunks_exact_mut(width))
                        .map(|(change, shares)| self.loss(rows[first + change.0], shares)),
                )
            };
            let before = losses(0, &Vec::from_iter(some.column(0).into_iter().copied().enumerate()));
            for (attribute, [sum, squares]) in all.sums.iter_mut().enumerate() {
                let drawn = donors[first * rounds..places.end * rounds].iter().enumerate();
                let changes = drawn.map(|(draw, &donor)| (draw / rounds, cells[[donor, attribute]]));
                let changes =
                    Vec::from_iter(changes.filter(|&(row, cell)| cell.total_cmp(&some[[row, attribute]]).is_ne()));
                let mut after = losses(attribute, &changes).into_iter();
                for same in changes.chunk_by(|a, b| a.0 == b.0) {
                    let (row, after) = (same[0].0, after.by_ref().take(same.len()));
                    let rise =
                        after.map(|loss| loss - before[row]).sum::<f64>() / rounds as f64 * weights.of(first + row);
                    (*sum, *squares) = (*sum + rise, *squares + rise * rise);
                }
            }
            all
        };
        let mut all = Rises::new(cells.ncols());
        for wave in Vec::from_iter((0..).step_by(at_once).zip(cells.axis_chunks_iter(Axis(0), at_once))).chunks(WAVE) {
            stop_if_cancelled();
            map_with_spare_threads(wave, of_some).into_iter().for_each(|own| all.add(own, 0..));
        }
        all
    }

    /// Of these outputs for one of the dataset's rows. They become its errors.
    fn loss(&self, row: u32, shares: &mut [f64]) -> f64 {
        if let Some(scale) = self.scale {
            shares[0] = (shares[0] - self.dataset.numbers()[row as usize]) / scale.unit();
        }
        let labels = self.dataset.labels().of(row as usize).iter();
        labels.filter_map(|&class| self.columns[class as usize]).for_each(|class| shares[class] -= 1.0);
        shares.iter().map(|error| error * error).sum()
    }
}

/// The rises of the loss in some rows.
pub(crate) struct Rises {
    pub rows: usize,
    /// For each attribute, their sum and the sum of their squares.
    pub sums: Vec<[f64; 2]>,
}

impl Rises {
    pub fn new(attributes: usize) -> Self {
        Self { rows: 0, sums: vec![[0.0; 2]; attributes] }
    }

    /// Takes in those of other rows, whose attributes have these places here.
    pub fn add(&mut self, other: Self, places: impl IntoIterator<Item = usize>) {
        self.rows += other.rows;
        for ([sum, squares], at) in other.sums.into_iter().zip(places) {
            self.sums[at] = [self.sums[at][0] + sum, self.sums[at][1] + squares];
        }
    }

    /// Shuffling a column that a model has memorised moves its loss up or down by chance. So a mean rise of `t` standard
    /// errors is multiplied by `1 - (3 / t)^2`: a clear one hardly changes, and one within three errors is 0.
    pub fn importance(&self, measured_on: MeasuredOn) -> Importance {
        let rows = self.rows.max(1) as f64;
        let rise = |&[sum, squares]: &[f64; 2]| {
            let mean = sum / rows;
            let squared_error = (squares / rows - mean * mean).max(0.0) / rows;
            if mean > 0.0 { (mean - CHANCE * CHANCE * squared_error / mean).max(0.0) } else { 0.0 }
        };
        Importance { measured_on, rows: self.rows, rises: self.sums.iter().map(rise).collect() }
    }
}
