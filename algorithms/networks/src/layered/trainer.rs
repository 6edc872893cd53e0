//! Trains one network in batches, with dropout, on the cross-entropy of its outputs.

use eciton_colony::{Purpose, Seed, Stream};
use eciton_learn::{stop_if_cancelled, with_spare_threads};
use serde::{Deserialize, Serialize};

use super::adam::{Moments, Step};
use super::layers::{Layers, set_inputs};
use super::matrix::Matrix;
use super::product::{Left, Machine};
use super::rows::EncodedRows;
use super::settings::{LayeredSettings, Recipe};
use crate::examples::shuffle;
use crate::simd;

/// The fewest multiplications in a product that pay for another thread.
const THREAD_WORK: usize = 2_000_000;
/// The multiplications for which spare threads are borrowed at a time: a few hundredths of a second.
const LOAN_WORK: usize = 4_000_000_000;
/// The steps between two updates of the average of the weights.
const AVERAGE_EVERY: u64 = 4;
/// The higher this is, the more the average favours the latest weights. At 1 all steps would count the same.
const RECENCY: f64 = 4.0;

/// All that changes as a network is trained.
#[derive(Clone, Serialize, Deserialize)]
pub struct Progress {
    pub epochs: u32,
    random: Stream,
    order: Vec<u32>,
    /// Steps so far.
    taken: u64,
    weights: Layers,
    /// The network that is kept: a mean of the weights so far, in which the later ones count for more. It is steadier
    /// than they are, so the rate need not fall, and training can stop after any epoch.
    pub average: Layers,
    moments: Vec<Moments>,
}

pub struct Trainer<'a> {
    settings: &'a LayeredSettings,
    data: &'a EncodedRows,
    recipe: Recipe,
    pub progress: Progress,
    values: Vec<Matrix>,
    /// For each layer: its neurons' errors, and its sources with a row for each example.
    errors: Vec<Matrix>,
    sources: Vec<Matrix>,
}

/// Sets each value to 0 with this chance, and raises the others so that their mean stays.
fn drop_out(values: &mut [f32], chance: f64, random: &mut Stream) {
    let (least, gain) = (least_kept(chance), gain(chance));
    for eight in values.as_chunks_mut::<8>().0.iter_mut().filter(|_| least > 0) {
        let draws = random.bits().to_le_bytes();
        eight.iter_mut().zip(draws).for_each(|(value, draw)| *value *= f32::from(u8::from(draw >= least)) * gain);
    }
}

/// A value is kept if a random byte is at least this.
fn least_kept(chance: f64) -> u8 {
    (256.0 * chance).round() as u8
}

fn gain(chance: f64) -> f32 {
    256.0 / (256.0 - f32::from(least_kept(chance)))
}

impl Progress {
    pub fn new(settings: &LayeredSettings, data: &EncodedRows, rows: Vec<u32>, recipe: Recipe, seed: Seed) -> Self {
        let hidden = vec![settings.hidden as usize; recipe.layers as usize];
        let random = &mut seed.child(Purpose::Weights, 0).stream();
        let weights = Layers::new(data.encoding.inputs(), &hidden, &data.priors, random);
        Self {
            epochs: 0,
            random: seed.child(Purpose::Epoch, 0).stream(),
            order: rows,
            taken: 0,
            average: weights.clone(),
            moments: weights.0.iter().map(Moments::new).collect(),
            weights,
        }
    }
}

impl<'a> Trainer<'a> {
    pub fn new(settings: &'a LayeredSettings, data: &'a EncodedRows, recipe: Recipe, progress: Progress) -> Self {
        let (weights, batch) = (&progress.weights, progress.order.len().min(settings.batch as usize));
        Self {
            settings,
            data,
            recipe,
            values: weights.values(batch),
            errors: weights.0.iter().map(|layer| Matrix::zeros(layer.rows(), batch)).collect(),
            sources: weights.0.iter().map(|layer| Matrix::zeros(batch, layer.columns())).collect(),
            progress,
        }
    }

    fn batch(&self) -> usize {
        self.values[0].columns()
    }

    /// The steps of one epoch.
    pub fn steps(&self) -> usize {
        self.progress.order.len().div_ceil(self.batch())
    }

    /// The last batch is filled up with rows of the first.
    pub fn epoch(&mut self) {
        self.progress.epochs += 1;
        let mut order = self.progress.order.clone();
        shuffle(&mut order, &self.data.weights, &mut self.progress.random);
        let (steps, work) = (self.steps(), self.batch() * self.progress.weights.connections().max(1));
        let rows = Vec::from_iter(order.iter().cycle().take(steps * self.batch()).copied());
        // An epoch that is drawn by weight lacks some rows, so the next one cannot start from it.
        if self.data.weights.unequal().is_none() {
            self.progress.order = order;
        }
        for rows in rows.chunks(self.batch() * (LOAN_WORK / (3 * work)).max(1)) {
            stop_if_cancelled();
            with_spare_threads(work / THREAD_WORK, |threads| {
                let machine = Machine { level: simd::level(), threads };
                rows.chunks(self.batch()).for_each(|batch| self.step(machine, batch));
            });
        }
    }

    fn step(&mut self, machine: Machine, batch: &[u32]) {
        let Self { data, recipe, values, errors, sources, .. } = self;
        let Progress { random, taken, weights, average, moments, .. } = &mut self.progress;
        let rows = batch.iter().enumerate();
        rows.for_each(|(example, &row)| set_inputs(&mut values[0], example, data.inputs.row(row as usize)));
        drop_out(values[0].padded_mut(data.encoding.inputs()), recipe.input_dropout, random);
        weights.forward(machine, values, |hidden| drop_out(hidden, recipe.dropout, random));

        let last = errors.len() - 1;
        data.set_errors(batch, &values[last + 1], &mut errors[last]);
        *taken += 1;
        let turn = (*taken / AVERAGE_EVERY) as f64;
        let averaging = if *taken % AVERAGE_EVERY == 1 { RECENCY / (turn + RECENCY) } else { 0.0 };
        let step = Step::new(*taken, self.settings.rate, self.settings.decay, averaging);
        for number in (0..=last).rev() {
            let (earlier, own) = errors.split_at_mut(number);
            if let Some(earlier) = earlier.last_mut() {
                let (neurons, gain) = (earlier.rows(), gain(recipe.dropout));
                machine.multiply(Left::Transposed(&weights.0[number]), &own[0], earlier, neurons);
                let pairs = earlier.padded_mut(neurons).iter_mut().zip(values[number].padded());
                pairs.for_each(|(error, &value)| *error *= if value > 0.0 { gain } else { 0.0 });
            }
            sources[number].set_to_transpose(&values[number]);
            let layer = [&mut weights.0[number], &mut average.0[number]];
            moments[number].step(machine, step, [&own[0], &sources[number]], layer);
        }
    }
}
