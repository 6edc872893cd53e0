//! Trains the networks of one vector: copies them into its lanes, presents the rows, and copies them back.

use std::ops::Range;

use pulp::{Simd, WithSimd};

use super::job::{Job, Recipe, pace};
use super::lanes::Lanes;
use super::live::Live;
use super::update::{Frozen, Learning, ROWS, Rows};
use crate::Shape;

/// The jobs of one vector. They differ at most in their inputs, and are sorted by recipe.
pub struct Pack<'a, 'b> {
    pub recipes: &'a [Recipe<'a>],
    pub jobs: &'a mut [&'b mut Job],
}

/// The lanes that share a recipe.
struct Track<'a, S: Simd> {
    recipe: &'a Recipe<'a>,
    lanes: Range<usize>,
    /// All bits set in those lanes.
    mask: S::u32s,
    /// The rows and the rate of the current epoch.
    rows: Vec<u32>,
    rate: f32,
}

/// Sets a track's lanes. The compiler would turn a plain selection into a masked store, which is slow with AVX2 on AMD.
#[inline(always)]
fn fill<S: Simd>(simd: S, track: &Track<'_, S>, vector: &mut S::f32s, value: f32) {
    let old = simd.transmute_u32s_f32s(*vector);
    let change = simd.and_u32s(track.mask, simd.xor_u32s(old, simd.splat_u32s(value.to_bits())));
    *vector = simd.transmute_f32s_u32s(simd.xor_u32s(old, change));
}

/// Gives each track's lanes the rows of the step that starts at `first`, and returns their truths and learning rates. A
/// track that has run out of rows gets the rate 0, so its weights stand still.
#[inline(always)]
fn present<S: Simd>(
    simd: S,
    tracks: &[Track<'_, S>],
    first: usize,
    lanes: &mut Lanes<S>,
    live: &mut Live,
) -> [Rows<S>; 2] {
    let [mut truths, mut rates] = [[simd.splat_f32s(0.0); ROWS]; 2];
    lanes.turn();
    for track in tracks {
        let examples = track.recipe.examples;
        track.recipe.prefetch(&track.rows, first);
        for at in 0..ROWS {
            let Some(&row) = track.rows.get(first + at) else { continue };
            let inputs = lanes.values[1..].iter_mut().zip(examples.row(row));
            if track.lanes.len() == 1 {
                let place = at * S::F32_LANES + track.lanes.start % S::F32_LANES;
                for (vectors, &input) in inputs {
                    bytemuck::cast_slice_mut(vectors)[place] = input;
                }
            } else {
                for (vectors, &input) in inputs {
                    fill(simd, track, &mut vectors[at], input);
                }
            }
            live.add(examples.nonzero(row));
            fill(simd, track, &mut truths[at], examples.truths[row as usize]);
            fill(simd, track, &mut rates[at], track.rate);
        }
    }
    [truths, rates]
}

/// Shows `visit` each weight of a network beside its place in the lanes, where there may be more inputs.
#[inline(always)]
fn pair<S: Simd>(lanes: &mut Lanes<S>, wide: Shape, lane: usize, job: &mut Job, visit: impl Fn(&mut f32, &mut f32)) {
    let shape = job.network.shape;
    for neuron in 0..shape.neurons() {
        let (near, far) = job.network.weights[shape.slots(neuron)].split_at_mut(shape.first_hidden());
        let mut places = lanes.weights_of(neuron, lane);
        near.iter_mut().zip(places.by_ref()).for_each(|(weight, place)| visit(weight, place));
        far.iter_mut().zip(places.skip(wide.inputs - shape.inputs)).for_each(|(weight, place)| visit(weight, place));
    }
}

impl WithSimd for Pack<'_, '_> {
    type Output = ();

    #[inline(always)]
    fn with_simd<S: Simd>(self, simd: S) {
        let Self { recipes, jobs } = self;
        let first = &recipes[jobs[0].recipe];
        let inputs = jobs.iter().map(|job| job.network.shape.inputs).max().unwrap_or(0);
        let shape = Shape { inputs, ..jobs[0].network.shape };
        let mut lanes = Lanes::new(simd, shape, first.neurons);
        for (lane, job) in jobs.iter_mut().enumerate() {
            pair(&mut lanes, shape, lane, job, |weight, place| *place = *weight);
        }

        let (mut tracks, mut start) = (Vec::<Track<'_, S>>::new(), 0);
        let mut shrink = simd.splat_f32s(1.0);
        for sharing in jobs.chunk_by(|a, b| a.recipe == b.recipe) {
            let (recipe, own) = (&recipes[sharing[0].recipe], start..start + sharing.len());
            let mut mask = simd.splat_u32s(0);
            bytemuck::cast_slice_mut(std::slice::from_mut(&mut mask))[own.clone()].fill(u32::MAX);
            start = own.end;
            tracks.push(Track { recipe, lanes: own, mask, rows: Vec::new(), rate: 0.0 });
        }
        let mut live = Live::new(inputs);

        let rows = tracks.iter().map(|track| track.recipe.learn.len()).max().unwrap_or(0);

        let shrinks = tracks.iter().any(|track| track.recipe.shrink != 1.0);
        for epoch in 0..first.epochs.len() as u32 {
            for track in &mut tracks {
                let epoch = track.recipe.epochs.start + epoch;
                track.recipe.order(epoch, &mut track.rows);
                let [rate, own] = track.recipe.rate_and_shrink(epoch);
                track.rate = rate;
                fill(simd, track, &mut shrink, own);
            }
            // The step past the last row applies the waiting update, and leaves all deltas at zero.
            for first in (0..rows + ROWS).step_by(ROWS) {
                pace(first);
                let [truths, rates] = present(simd, &tracks, first, &mut lanes, &mut live);
                lanes.forward::<Learning>(live.advance());
                lanes.backward(truths, rates);
            }
            if shrinks {
                lanes.shrink(shrink);
            }
        }

        for track in &mut tracks {
            track.rows = track.recipe.check.to_vec();
        }
        for first in (0..tracks.iter().map(|track| track.rows.len()).max().unwrap_or(0)).step_by(ROWS) {
            pace(first);
            present(simd, &tracks, first, &mut lanes, &mut live);
            lanes.forward::<Frozen>(live.advance());
            for (at, outputs) in (first..).zip(&lanes.outputs) {
                let outputs: &[f32] = bytemuck::cast_slice(outputs);
                for lane in tracks.iter().filter(|track| at < track.rows.len()).flat_map(|track| track.lanes.clone()) {
                    jobs[lane].outputs.extend(outputs[lane..].iter().step_by(S::F32_LANES));
                }
            }
        }
        for (lane, job) in jobs.iter_mut().enumerate() {
            pair(&mut lanes, shape, lane, job, |weight, place| *weight = *place);
        }
    }
}
