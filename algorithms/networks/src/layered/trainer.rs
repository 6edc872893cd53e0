//! Trains one network in batches, with dropout, and keeps a mean of its weights.

use std::ops::Range;

use eciton_colony::{Purpose, Seed, Stream};
use eciton_learn::{SimdLevel, stop_if_cancelled, with_spare_threads};
use pulp::{Simd, WithSimd};
use serde::{Deserialize, Serialize};

use super::adam::{Moments, Step};
use super::first_table::first_table;
use super::layers::{Network, first_layers};
use super::matrix::Matrix;
use super::product::{Left, Machine};
use super::rare::add_to_sums;
use super::rare_weights::RareWeights;
use super::rows::EncodedRows;
use super::settings::Recipe;
use super::table::{Scratch, TableMoments};
use crate::examples::shuffle;
use crate::simd::{self, vectorize};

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
    weights: Network,
    /// The network that is kept: a mean of the weights so far, in which the later ones count for more. It is steadier
    /// than they are, so training can stop after any epoch.
    average: Network,
    moments: Vec<Moments>,
    table_moments: Option<TableMoments>,
    rare: Option<RareWeights>,
}

pub struct Trainer<'a> {
    data: &'a EncodedRows,
    recipe: Recipe,
    /// No training goes beyond it.
    last_epoch: u32,
    pub progress: Progress,
    /// The encoded rows of a batch.
    batch: Vec<f32>,

    values: Vec<Matrix>,
    /// For each layer: its neurons' errors, and its sources with a row for each example.
    errors: Vec<Matrix>,
    sources: Vec<Matrix>,
    /// What the embeddings learn from.
    input_errors: Matrix,
    scratch: Scratch,
}

/// Sets each value to 0 with this chance, and raises the others so that their mean stays.
fn drop_out(level: SimdLevel, values: &mut [f32], chance: f64, random: &mut Stream) {
    if least_kept(chance) > 0 {
        vectorize(level, Dropout { values, chance, random });
    }
}

struct Dropout<'a> {
    values: &'a mut [f32],
    chance: f64,
    random: &'a mut Stream,
}

impl WithSimd for Dropout<'_> {
    type Output = ();

    #[inline(always)]
    fn with_simd<S: Simd>(self, _: S) {
        let (least, gain, mut draws) = (least_kept(self.chance), gain(self.chance), [0; 512]);
        for values in self.values.chunks_mut(draws.len()) {
            for eight in draws[..values.len()].as_chunks_mut().0 {
                *eight = self.random.bits().to_le_bytes();
            }
            for (value, &draw) in values.iter_mut().zip(&draws) {
                *value *= if draw >= least { gain } else { 0.0 };
            }
        }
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
    pub fn new(data: &EncodedRows, rows: Vec<u32>, recipe: Recipe, seed: Seed) -> Self {
        let hidden = vec![data.plan.hidden; recipe.layers as usize];
        let random = &mut seed.child(Purpose::Weights, 0).stream();
        let layers = first_layers(data.reader.inputs(), &hidden, &data.biases, random);
        let weights =
            Network { table: (!data.reader.embeddings.is_empty()).then(|| first_table(data, random)), layers };
        Self {
            epochs: 0,
            random: seed.child(Purpose::Epoch, 0).stream(),
            order: rows,
            taken: 0,
            average: weights.clone(),
            moments: weights.layers.iter().map(Moments::new).collect(),
            table_moments: weights.table.as_ref().map(|_| TableMoments::new(data)),
            weights,
            rare: data.rare.first_weights(data.plan.hidden).map(RareWeights::new),
        }
    }

    pub fn connections(&self) -> usize {
        self.average.connections()
    }

    pub fn is_finite(&self) -> bool {
        self.average.is_finite() && self.rare.iter().flat_map(|rare| rare.average.numbers()).all(f32::is_finite)
    }

    /// The network that is kept, with its rare inputs.
    pub fn network(&self, data: &EncodedRows) -> Network {
        let average = self.average.clone();
        match &self.rare {
            Some(rare) => data.rare.whole_network(&data.reader, average, &rare.average),
            None => average,
        }
    }

    /// Gives `each` the place of each of these rows, and that network's outputs for it by number.
    pub fn outputs(&self, data: &EncodedRows, rows: &[u32], each: impl FnMut(usize, &dyn Fn(usize) -> f32)) {
        let write = |place: usize, batch: &mut Vec<f32>| data.encoded.write(rows[place], batch);
        let add = |places: Range<usize>, sums: &mut Matrix| {
            if let Some(rare) = &self.rare {
                add_to_sums(&data.rare.entries(&rows[places]), &rare.average, sums);
            }
        };
        self.average.outputs(simd::level(), (&data.reader, &data.outputs), rows.len(), write, add, each);
    }
}

impl<'a> Trainer<'a> {
    pub fn new(data: &'a EncodedRows, recipe: Recipe, last_epoch: u32, progress: Progress) -> Self {
        let (weights, batch) = (&progress.weights, progress.order.len().min(data.plan.batch));
        Self {
            data,
            recipe,
            batch: Vec::new(),
            last_epoch,
            scratch: Scratch::default(),
            input_errors: Matrix::zeros(weights.table.as_ref().map_or(0, |_| data.reader.inputs()), batch),
            values: weights.values(batch),
            errors: weights.layers.iter().map(|layer| Matrix::zeros(layer.rows(), batch)).collect(),
            sources: weights.layers.iter().map(|layer| Matrix::zeros(batch, layer.columns())).collect(),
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

    fn step(&mut self, machine: Machine, rows: &[u32]) {
        let rate =
            self.data.plan.rate_at(self.progress.taken as f64 / (f64::from(self.last_epoch) * self.steps() as f64));
        let Self { data, recipe, batch, values, errors, sources, input_errors, scratch, .. } = self;
        let Progress { random, taken, weights, average, moments, table_moments, rare, .. } = &mut self.progress;
        batch.clear();
        rows.iter().for_each(|&row| data.encoded.write(row, batch));
        weights.set_inputs(&data.reader, batch, &mut values[0]);
        drop_out(machine.level, values[0].padded_mut(data.reader.inputs()), recipe.input_dropout, random);
        let mut entries = data.rare.entries(rows);
        entries.retain(|_| random.bits() as u8 >= least_kept(recipe.input_dropout));
        entries.iter_mut().for_each(|entry| entry.value *= gain(recipe.input_dropout));
        let add = |sums: &mut Matrix| rare.iter().for_each(|rare| add_to_sums(&entries, &rare.weights, sums));
        let drop = |hidden: &mut [f32]| drop_out(machine.level, hidden, recipe.dropout, random);
        weights.forward(machine, &data.outputs, values, add, drop);

        let (last, connections) = (errors.len() - 1, weights.connections());
        data.set_errors(rows, &values[last + 1], &mut errors[last]);
        *taken += 1;
        let averaging =
            |every: u64| if *taken % every == 1 { RECENCY / ((*taken / every) as f64 + RECENCY) } else { 0.0 };
        let [first_step, step] = [rate * data.plan.first_pace(data.reader.inputs()), rate]
            .map(|rate| Step::new(*taken, rate, data.plan.decay, averaging(AVERAGE_EVERY)));
        for number in (0..=last).rev() {
            let (earlier, own) = errors.split_at_mut(number);
            let (earlier, dropout) =
                earlier.last_mut().map_or((&mut *input_errors, recipe.input_dropout), |own| (own, recipe.dropout));
            let (neurons, gain) = (earlier.rows(), gain(dropout));
            machine.multiply(Left::Transposed(&weights.layers[number]), &own[0], earlier, neurons);
            // A source that is 0 was left out, or is a neuron at rest.
            let pairs = earlier.padded_mut(neurons).iter_mut().zip(values[number].padded());
            pairs.for_each(|(error, &value)| *error *= if value != 0.0 { gain } else { 0.0 });
            sources[number].set_to_transpose(&values[number]);
            let layer = [&mut weights.layers[number], &mut average.layers[number]];
            let step = if number == 0 { first_step } else { step };
            moments[number].step(machine, step, [&own[0], &sources[number]], layer);
        }
        // Weights that a step hardly touches are averaged less often, so that its cost does not grow with their number.
        let part = |count: usize| averaging(AVERAGE_EVERY * (1 + count / connections) as u64) as f32;
        if let Some(rare) = rare {
            rare.step(step, &entries, &errors[0]);
            rare.average.move_toward(&rare.weights, part(rare.weights.padded().len()));
        }
        if let (Some(moments), Some(table), Some(average)) = (table_moments, &mut weights.table, &mut average.table) {
            let step = Step::new(*taken, rate, recipe.embedding_decay, 0.0);
            moments.step(data, step, (batch, input_errors), table, scratch);
            average.move_toward(table, part(table.rows()));
        }
    }
}
