//! Takes one vector's worth of networks through their lessons: into lanes, row by row, and out again.

use std::ops::Range;

use pulp::{Simd, WithSimd};

use super::lanes::Lanes;
use super::{Lesson, Pupil};
use crate::Shape;

/// No more pupils than lanes, alike but for their inputs, and sorted by lesson.
pub struct Pack<'a, 'b> {
    pub lessons: &'a [Lesson<'a>],
    pub pupils: &'a mut [&'b mut Pupil],
}

/// The lanes that share a lesson.
struct Track<'a, S: Simd> {
    lesson: &'a Lesson<'a>,
    lanes: Range<usize>,
    mask: S::m32s,
    rows: Vec<u32>,
}

/// The inputs that a forward pass cannot skip.
struct Live {
    now: Vec<u64>,
    before: Vec<u64>,
    listed: Vec<u64>,
    sources: Vec<u32>,
}

impl Live {
    #[inline(always)]
    fn advance(&mut self) -> &[u32] {
        let mut changed = false;
        for ((now, before), listed) in self.now.iter_mut().zip(&mut self.before).zip(&mut self.listed) {
            let either = *now | std::mem::replace(before, *now);
            changed |= either != std::mem::replace(listed, either);
            *now = 0;
        }
        if changed {
            self.sources.truncate(1);
            for (first, mut bits) in (1..).step_by(64).zip(self.listed.iter().copied()) {
                while bits != 0 {
                    self.sources.push(first + bits.trailing_zeros());
                    bits &= bits - 1;
                }
            }
        }
        &self.sources
    }
}

#[inline(always)]
fn lanes_of<S: Simd>(vector: &mut S::f32s) -> &mut [f32] {
    bytemuck::cast_slice_mut(std::slice::from_mut(vector))
}

/// Gives each track's lanes its row at `step`, and returns their classes and learning rates. A track that has run
/// out of rows gets the rate 0, so its weights stand still.
#[inline(always)]
fn present<S: Simd>(
    simd: S,
    tracks: &[Track<'_, S>],
    step: usize,
    lanes: &mut Lanes<S>,
    live: &mut Live,
) -> [S::f32s; 2] {
    let [mut classes, mut rates] = [simd.splat_f32s(0.0); 2];
    lanes.turn();
    for track in tracks {
        let Some(&row) = track.rows.get(step) else { continue };
        let examples = track.lesson.examples;
        for (vector, &input) in lanes.values[1..].iter_mut().zip(examples.row(row)) {
            *vector = simd.select_f32s(track.mask, simd.splat_f32s(input), *vector);
        }
        for (word, bits) in live.now.iter_mut().zip(examples.nonzero(row)) {
            *word |= bits;
        }
        classes = simd.select_f32s(track.mask, simd.splat_f32s(examples.classes[row as usize] as f32), classes);
        rates = simd.select_f32s(track.mask, simd.splat_f32s(track.lesson.rate), rates);
    }
    [classes, rates]
}

/// Shows `visit` each weight of a network beside its place in the lanes, where there may be more inputs.
#[inline(always)]
fn pair<S: Simd>(
    lanes: &mut Lanes<S>,
    wide: Shape,
    lane: usize,
    pupil: &mut Pupil,
    visit: impl Fn(&mut f32, &mut f32),
) {
    let shape = pupil.network.shape;
    for neuron in 0..shape.neurons() {
        let (near, far) = pupil.network.weights[shape.slots(neuron)].split_at_mut(shape.first_hidden());
        let mut places = lanes.weights_of(neuron, lane);
        near.iter_mut().zip(places.by_ref()).for_each(|(weight, place)| visit(weight, place));
        far.iter_mut().zip(places.skip(wide.inputs - shape.inputs)).for_each(|(weight, place)| visit(weight, place));
    }
}

impl WithSimd for Pack<'_, '_> {
    type Output = ();

    #[inline(always)]
    fn with_simd<S: Simd>(self, simd: S) {
        let Self { lessons, pupils } = self;
        let first = &lessons[pupils[0].lesson];
        let inputs = pupils.iter().map(|pupil| pupil.network.shape.inputs).max().unwrap_or(0);
        let shape = Shape { inputs, ..pupils[0].network.shape };
        let mut lanes = Lanes::new(simd, shape, first.neurons);
        for (lane, pupil) in pupils.iter_mut().enumerate() {
            pair(&mut lanes, shape, lane, pupil, |weight, place| *place = *weight);
        }

        let (mut tracks, mut start) = (Vec::<Track<'_, S>>::new(), 0);
        let mut shrink = simd.splat_f32s(1.0);
        for class in pupils.chunk_by(|a, b| a.lesson == b.lesson) {
            let (lesson, own) = (&lessons[class[0].lesson], start..start + class.len());
            let mut marks = simd.splat_f32s(0.0);
            lanes_of::<S>(&mut marks)[own.clone()].fill(1.0);
            lanes_of::<S>(&mut shrink)[own.clone()].fill(lesson.shrink);
            start = own.end;
            tracks.push(Track {
                lesson,
                lanes: own,
                mask: simd.equal_f32s(marks, simd.splat_f32s(1.0)),
                rows: Vec::new(),
            });
        }
        let words = vec![0; inputs.div_ceil(64)];
        let mut live = Live { now: words.clone(), before: words.clone(), listed: words, sources: vec![0] };

        let steps = tracks.iter().map(|track| track.lesson.learn.len()).max().unwrap_or(0);
        let shrinks = tracks.iter().any(|track| track.lesson.shrink != 1.0);
        for epoch in 0..first.epochs.len() as u32 {
            for track in &mut tracks {
                track.lesson.order(track.lesson.epochs.start + epoch, &mut track.rows);
            }
            // The step past the last row applies that row's update, and leaves all deltas at zero.
            for step in 0..=steps {
                let [classes, rates] = present(simd, &tracks, step, &mut lanes, &mut live);
                lanes.forward::<true>(live.advance());
                lanes.backward(classes, rates);
            }
            if shrinks {
                lanes.shrink(shrink);
            }
        }

        for track in &mut tracks {
            track.rows = track.lesson.check.to_vec();
        }
        for step in 0..tracks.iter().map(|track| track.rows.len()).max().unwrap_or(0) {
            present(simd, &tracks, step, &mut lanes, &mut live);
            lanes.forward::<false>(live.advance());
            let outputs: &[f32] = bytemuck::cast_slice(lanes.outputs());
            for lane in tracks.iter().filter(|track| step < track.rows.len()).flat_map(|track| track.lanes.clone()) {
                pupils[lane].outputs.extend(outputs[lane..].iter().step_by(S::F32_LANES));
            }
        }
        for (lane, pupil) in pupils.iter_mut().enumerate() {
            pair(&mut lanes, shape, lane, pupil, |weight, place| *weight = *place);
        }
    }
}
