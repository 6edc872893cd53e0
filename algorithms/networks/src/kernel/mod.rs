//! Back-propagation, two rows at a time, with the same bits on every instruction set.
//!
//! `reference` is the definition. `lanes` puts one network in each vector lane, so each lane does exactly the
//! reference's arithmetic whatever the width of the vector and whatever its neighbours hold. `lone` puts one
//! neuron in each, for networks that are too few to fill a vector or too large for the cache.

pub(crate) mod arithmetic;
mod job;
mod lanes;
mod live;
mod lone;
mod pack;
mod reference;
#[cfg(test)]
mod tests;
mod update;

use eciton_colony::Seed;
use eciton_learn::SimdLevel;

use crate::examples::Examples;
use crate::network::{Network, Neurons, Shape};
use crate::simd;
pub use job::{Job, Recipe};

/// Trains each network by its recipe. Equal ones with one recipe are trained once, as the ants of a converged colony are.
pub fn train(level: SimdLevel, recipes: &[Recipe<'_>], jobs: &mut [Job]) {
    let mut sorted: Vec<&mut Job> = jobs.iter_mut().collect();
    sorted.sort_by(|a, b| a.key().cmp(&b.key()));
    let mut groups = Vec::from_iter(sorted.chunk_by_mut(|a, b| a.key() == b.key()));
    train_each(level, recipes, groups.iter_mut().map(|equal| &mut *equal[0]).collect());
    for (first, others) in groups.into_iter().filter_map(<[_]>::split_first_mut) {
        others.iter_mut().for_each(|other| (**other).clone_from(first));
    }
}

/// Networks that are alike share a vector, even if their recipes differ.
fn train_each(level: SimdLevel, recipes: &[Recipe<'_>], mut sorted: Vec<&mut Job>) {
    let likeness = |job: &Job| {
        let (shape, recipe) = (job.network.shape, &recipes[job.recipe]);
        (shape.hidden, shape.outputs, recipe.neurons, recipe.epochs.len())
    };
    sorted.sort_by_key(|job| (likeness(job), job.recipe));
    for alike in sorted.chunk_by_mut(|a, b| likeness(a) == likeness(b)) {
        for jobs in alike.chunks_mut(level.lanes()) {
            if level == SimdLevel::Scalar {
                jobs.iter_mut().for_each(|job| reference::train(&recipes[job.recipe], job));
            } else if jobs.len() <= most_alone(jobs[0].network.shape, level) {
                for job in jobs {
                    vectorize(level, job.network.shape.neurons(), lone::Lone { recipe: &recipes[job.recipe], job });
                }
            } else {
                vectorize(level, jobs.len(), pack::Pack { recipes, jobs });
            }
        }
    }
}

/// Each network's outputs for all the examples.
pub(crate) fn predict(networks: &[Network], neurons: Neurons, examples: &Examples) -> Vec<Vec<f32>> {
    let check = &Vec::from_iter(0..examples.truths.len() as u32);
    let (seed, epochs) = (Seed::new(0), 0..0);
    let recipe = Recipe { examples, learn: &[], check, neurons, seed, epochs, rate: 0.0, shrink: 1.0, fades_by: None };
    let mut jobs = Vec::from_iter(networks.iter().map(|network| Job::new(0, network.clone())));
    train(simd::level(), &[recipe], &mut jobs);
    jobs.into_iter().map(|job| job.outputs).collect()
}

/// The most networks that take less time one by one than together in the lanes of a vector.
fn most_alone(shape: Shape, level: SimdLevel) -> usize {
    // Cycles for a row, fitted on Zen 3.
    let alone = 100 + 55 * shape.hidden + 5 * shape.weights() / level.lanes();
    ((400 + 7 * shape.weights() / 2) / alone).max(1)
}

/// `used` is how many lanes the work can fill. A half-empty vector would only double the weights' room in the cache.
fn vectorize(level: SimdLevel, used: usize, work: impl pulp::WithSimd<Output = ()>) {
    simd::vectorize(if level == SimdLevel::Avx512 && used <= 8 { SimdLevel::Avx2 } else { level }, work);
}
