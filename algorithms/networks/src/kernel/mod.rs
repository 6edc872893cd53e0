//! Back-propagation, a row at a time, with the same bits on every instruction set.
//!
//! `reference` is the definition. `lanes` puts one network in each vector lane, so each lane does exactly the
//! reference's arithmetic whatever the width of the vector and whatever its neighbours hold. `lone` puts one
//! neuron in each, for networks that are too few to fill a vector or too large for the cache.

pub(crate) mod arithmetic;
mod lanes;
mod live;
mod lone;
mod pack;
mod reference;
#[cfg(test)]
mod tests;
mod update;

use eciton_colony::{Purpose, Seed};
use eciton_learn::{SimdLevel, stop_if_cancelled};

use crate::{Activation, Examples, Network, Neurons, Shape};

/// How some networks are trained: on which rows, in what order, for how long and how fast.
pub struct Recipe<'a> {
    pub examples: &'a Examples,
    pub learn: &'a [u32],
    /// Rows whose outputs are wanted after the training.
    pub check: &'a [u32],
    pub neurons: Neurons,
    pub seed: Seed,
    /// Each epoch has its own order of rows, so training in several calls equals training in one.
    pub epochs: std::ops::Range<u32>,
    pub rate: f32,
    /// Weights, but not biases, are multiplied by this after each epoch.
    pub shrink: f32,
    /// With this, the rate and the shrinking fall in even steps, and would be 0 in that epoch.
    pub fades_by: Option<u32>,
}

impl Recipe<'_> {
    fn rate_and_shrink(&self, epoch: u32) -> [f32; 2] {
        let Some(end) = self.fades_by else { return [self.rate, self.shrink] };
        let left = (end - epoch) as f32 / end as f32;
        [self.rate * left, 1.0 - (1.0 - self.shrink) * left]
    }

    fn order(&self, epoch: u32, rows: &mut Vec<u32>) {
        rows.clear();
        rows.extend_from_slice(self.learn);
        self.seed.child(Purpose::Epoch, epoch).stream().shuffle(rows);
    }

    /// Readies the row that comes after `step`.
    #[inline(always)]
    fn prefetch(&self, rows: &[u32], step: usize) {
        if let Some(&next) = rows.get(step + 1).filter(|_| self.examples.are_many()) {
            self.examples.prefetch(next);
        }
    }

    /// Whether no source is ever negative.
    fn is_unsigned(&self) -> bool {
        self.neurons.activation == Activation::Logistic && self.examples.is_unsigned
    }
}

/// Now and then, lets a cancelled run stop.
#[inline(always)]
fn pace(step: usize) {
    if step.is_multiple_of(128) {
        stop_if_cancelled();
    }
}

/// One network to train.
pub struct Job {
    /// Its index among the recipes.
    pub recipe: usize,
    pub network: Network,
    /// Set by [`train`]: the outputs for each of the recipe's `check` rows.
    pub outputs: Vec<f32>,
}

impl Job {
    pub fn new(recipe: usize, network: Network) -> Self {
        Self { recipe, network, outputs: Vec::new() }
    }
}

/// Trains each network by its recipe. Networks that are alike share a vector, even if their recipes differ.
pub fn train(level: SimdLevel, recipes: &[Recipe<'_>], jobs: &mut [Job]) {
    let likeness = |job: &Job| {
        let (shape, recipe) = (job.network.shape, &recipes[job.recipe]);
        (shape.hidden, shape.outputs, recipe.neurons, recipe.epochs.len())
    };
    let mut sorted: Vec<&mut Job> = jobs.iter_mut().collect();
    sorted.sort_by_key(|job| (likeness(job), job.recipe));
    for alike in sorted.chunk_by_mut(|a, b| likeness(a) == likeness(b)) {
        for jobs in alike.chunks_mut(level.lanes()) {
            if level == SimdLevel::Scalar {
                jobs.iter_mut().for_each(|job| reference::train(&recipes[job.recipe], job));
            } else if jobs.len() <= most_alone(jobs[0].network.shape, level) {
                jobs.iter_mut().for_each(|job| train_alone(level, &recipes[job.recipe], job));
            } else {
                vectorize(level, jobs.len(), pack::Pack { recipes, jobs });
            }
        }
    }
}

/// Each network's outputs for all the examples.
pub(crate) fn predict(networks: &[Network], neurons: Neurons, examples: &Examples) -> Vec<Vec<f32>> {
    let check = &Vec::from_iter(0..examples.truths.len() as u32);
    let recipe = Recipe {
        examples,
        learn: &[],
        check,
        neurons,
        seed: Seed::new(0),
        epochs: 0..0,
        rate: 0.0,
        shrink: 1.0,
        fades_by: None,
    };
    let mut jobs = Vec::from_iter(networks.iter().map(|network| Job::new(0, network.clone())));
    train(SimdLevel::from_environment().unwrap_or(SimdLevel::Scalar), &[recipe], &mut jobs);
    jobs.into_iter().map(|job| job.outputs).collect()
}

fn train_alone(level: SimdLevel, recipe: &Recipe<'_>, job: &mut Job) {
    vectorize(level, job.network.shape.neurons(), lone::Lone { recipe, job });
}

/// Up to so many networks take less time one by one than in the lanes of one vector.
fn most_alone(shape: Shape, level: SimdLevel) -> usize {
    // Cycles for a row, fitted on Zen 3.
    let alone = 100 + 55 * shape.hidden + 5 * shape.weights() / level.lanes();
    ((400 + 7 * shape.weights() / 2) / alone).max(1)
}

/// `used` is how many lanes the work can fill.
fn vectorize(level: SimdLevel, used: usize, work: impl pulp::WithSimd<Output = ()>) {
    #[cfg(target_arch = "x86_64")]
    match (level, used, pulp::x86::V4::try_new(), pulp::x86::V3::try_new()) {
        (SimdLevel::Avx512, 9.., Some(simd), _) => return pulp::Simd::vectorize(simd, work),
        // A half-empty vector would only double the weights' room in the cache.
        (SimdLevel::Avx512 | SimdLevel::Avx2, _, _, Some(simd)) => return pulp::Simd::vectorize(simd, work),
        _ => {}
    }
    #[cfg(target_arch = "aarch64")]
    if let (SimdLevel::Neon, Some(simd)) = (level, pulp::aarch64::Neon::try_new()) {
        return pulp::Simd::vectorize(simd, work);
    }
    unreachable!("this processor lacks {level:?}, for {used} lanes");
}
