//! Trains the networks of one vector: copies them into its lanes, presents the rows, and copies them back.

use std::ops::Range;

use pulp::{Simd, WithSimd};

use super::job::{Job, Recipe, pace};
use super::lanes::Lanes;
use super::live::Live;
use super::update::{Blended, Frozen, Masked};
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

/// Gives each track's lanes its row at `step`, and returns their truths and learning rates. A track that has run
/// out of rows gets the rate 0, so its weights stand still.
#[inline(always)]
fn present<S: Simd>(
    simd: S,
    tracks: &[Track<'_, S>],
    step: usize,
    lanes: &mut Lanes<S>,
    live: &mut Live,
) -> [S::f32s; 2] {
    let [mut truths, mut rates] = [simd.splat_f32s(0.0); 2];
    lanes.turn();
    for track in tracks {
        let Some(&row) = track.rows.get(step) else { continue };
        let examples = track.recipe.examples;
        track.recipe.prefetch(&track.rows, step);
        let inputs = lanes.values[1..].iter_mut().zip(examples.row(row));
        if track.lanes.len() == 1 {
            let lane = track.lanes.start % S::F32_LANES;
            for (vector, &input) in inputs {
                bytemuck::cast_slice_mut(std::slice::from_mut(vector))[lane] = input;
            }
        } else {
            for (vector, &input) in inputs {
                fill(simd, track, vector, input);
            }
        }
        live.add(examples.nonzero(row));
        fill(simd, track, &mut truths, examples.truths[row as usize]);
        fill(simd, track, &mut rates, track.rate);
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

        let steps = tracks.iter().map(|track| track.recipe.learn.len()).max().unwrap_or(0);
        let unsigned = tracks.iter().all(|track| track.recipe.is_unsigned());
        let shrinks = tracks.iter().any(|track| track.recipe.shrink != 1.0);
        for epoch in 0..first.epochs.len() as u32 {
            for track in &mut tracks {
                let epoch = track.recipe.epochs.start + epoch;
                track.recipe.order(epoch, &mut track.rows);
                let [rate, own] = track.recipe.rate_and_shrink(epoch);
                track.rate = rate;
                fill(simd, track, &mut shrink, own);
            }
            // The step past the last row applies that row's update, and leaves all deltas at zero.
            for step in 0..=steps {
                pace(step);
                let [truths, rates] = present(simd, &tracks, step, &mut lanes, &mut live);
                if S::F32_LANES == 8 && unsigned {
                    lanes.forward::<Masked>(live.advance());
                } else {
                    lanes.forward::<Blended>(live.advance());
                }
                lanes.backward(truths, rates);
            }
            if shrinks {
                lanes.shrink(shrink);
            }
        }

        for track in &mut tracks {
            track.rows = track.recipe.check.to_vec();
        }
        for step in 0..tracks.iter().map(|track| track.rows.len()).max().unwrap_or(0) {
            pace(step);
            present(simd, &tracks, step, &mut lanes, &mut live);
            lanes.forward::<Frozen>(live.advance());
            let outputs: &[f32] = bytemuck::cast_slice(lanes.outputs());
            for lane in tracks.iter().filter(|track| step < track.rows.len()).flat_map(|track| track.lanes.clone()) {
                jobs[lane].outputs.extend(outputs[lane..].iter().step_by(S::F32_LANES));
            }
        }
        for (lane, job) in jobs.iter_mut().enumerate() {
            pair(&mut lanes, shape, lane, job, |weight, place| *weight = *place);
        }
    }
}
