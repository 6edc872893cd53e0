//! Back-propagation, a row at a time, with the same bits on every instruction set.
//!
//! `reference` is the definition. `lanes` puts one network in each vector lane, so each lane does exactly the
//! reference's arithmetic whatever the width of the vector and whatever its neighbours hold.

pub(crate) mod arithmetic;
mod lanes;
mod pack;
pub(crate) mod reference;
#[cfg(test)]
mod tests;

use eciton_colony::{Purpose, Seed};
use eciton_learn::{SimdLevel, stop_if_cancelled};

use crate::{Examples, Network, Neurons};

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
}

impl Recipe<'_> {
    fn order(&self, epoch: u32, rows: &mut Vec<u32>) {
        rows.clear();
        rows.extend_from_slice(self.learn);
        self.seed.child(Purpose::Epoch, epoch).stream().shuffle(rows);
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
        alike.chunks_mut(level.lanes()).for_each(|jobs| dispatch(level, pack::Pack { recipes, jobs }));
    }
}

fn dispatch(level: SimdLevel, pack: pack::Pack<'_, '_>) {
    #[cfg(target_arch = "x86_64")]
    match (level, pack.jobs.len(), pulp::x86::V4::try_new(), pulp::x86::V3::try_new()) {
        (SimdLevel::Avx512, 9.., Some(simd), _) => return pulp::Simd::vectorize(simd, pack),
        // A half-empty vector would only double the weights' room in the cache.
        (SimdLevel::Avx512 | SimdLevel::Avx2, ..=8, _, Some(simd)) => return pulp::Simd::vectorize(simd, pack),
        _ => {}
    }
    #[cfg(target_arch = "aarch64")]
    if let (SimdLevel::Neon, Some(simd)) = (level, pulp::aarch64::Neon::try_new()) {
        return pulp::Simd::vectorize(simd, pack);
    }
    pack.jobs.iter_mut().for_each(|job| reference::train(&pack.recipes[job.recipe], job));
}
