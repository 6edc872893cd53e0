//! Trains one network, with a neuron in each vector lane. Each sum still takes its terms in the reference's order.
//!
//! A hidden neuron waits for the one before it, and that chain is most of the time. So a neuron's own arithmetic is done
//! with its number in every lane, which needs no shuffle, and all else is fitted in while the next one waits.
//!
//! The forward pass wants a source's weights side by side, and the backward pass a neuron's. The weights from hidden
//! neurons are therefore held both ways, and both copies get the same updates.

use std::ops::Range;

use aligned_vec::{AVec, avec};
use pulp::{Simd, WithSimd};

use super::arithmetic::{activate_outputs, delta, output_delta, target};
use super::job::{Job, Recipe, pace, rows_of_step};
use super::live::Live;
use super::update::{Frozen, Learning, Pass, ROWS, Rows, add_times, feed};
use crate::examples::Examples;
use crate::network::is_present;
use crate::{ABSENT, Activation, Network, Neurons, Shape};

/// The most vectors of sums that are kept in registers.
const GROUP: usize = 3;

pub struct Lone<'a> {
    pub recipe: &'a Recipe<'a>,
    pub job: &'a mut Job,
}

/// Some weights of one neuron, without the vectors in which all are absent at either end.
struct Span {
    /// The span's start among the weights, and the vectors of neurons that it covers.
    start: usize,
    vectors: Range<usize>,
}

struct Spans<S: Simd> {
    spans: Vec<Span>,
    weights: AVec<S::f32s>,
}

#[inline(always)]
fn numbers<S: Simd>(vectors: &[S::f32s]) -> &[f32] {
    bytemuck::cast_slice(vectors)
}

/// Where a row's number of a neuron is, among the numbers of vectors that have a lane for each neuron.
#[inline(always)]
fn place<S: Simd>(neuron: usize, row: usize) -> usize {
    (neuron / S::F32_LANES * ROWS + row) * S::F32_LANES + neuron % S::F32_LANES
}

/// Each row's number of a neuron, in every lane.
#[inline(always)]
fn get<S: Simd>(simd: S, vectors: &[Rows<S>], neuron: usize) -> Rows<S> {
    let own = numbers::<S>(&vectors[neuron / S::F32_LANES]);
    splat(simd, std::array::from_fn(|row| own[place::<S>(neuron % S::F32_LANES, row)]))
}

#[inline(always)]
fn set<S: Simd>(vectors: &mut [Rows<S>], neuron: usize, rows: Rows<S>) {
    let own: &mut [f32] = bytemuck::cast_slice_mut(&mut vectors[neuron / S::F32_LANES]);
    for row in 0..ROWS {
        own[place::<S>(neuron % S::F32_LANES, row)] = numbers::<S>(&rows)[row * S::F32_LANES];
    }
}

#[inline(always)]
fn splat<S: Simd>(simd: S, numbers: [f32; ROWS]) -> Rows<S> {
    let mut rows = [simd.splat_f32s(0.0); ROWS];
    for row in 0..ROWS {
        rows[row] = simd.splat_f32s(numbers[row]);
    }
    rows
}

#[inline(always)]
fn activate<S: Simd, P: Pass>(simd: S, activation: Activation, mut sums: Rows<S>) -> Rows<S> {
    for sum in &mut sums {
        *sum = P::activate(simd, activation, *sum);
    }
    sums
}

impl<S: Simd> Spans<S> {
    /// Each line has a weight for each neuron.
    fn new(lines: impl Iterator<Item = Vec<f32>>) -> Self {
        let (mut spans, mut weights) = (Vec::new(), AVec::new(0));
        for mut line in lines {
            line.resize(line.len().next_multiple_of(S::F32_LANES), ABSENT);
            let (first, last) = (line.iter().position(|&w| is_present(w)), line.iter().rposition(|&w| is_present(w)));
            let vectors = first.zip(last).map_or(0..0, |(first, last)| first / S::F32_LANES..last / S::F32_LANES + 1);
            spans.push(Span { start: weights.len(), vectors: vectors.clone() });
            weights.extend_from_slice(&bytemuck::cast_slice(&line)[vectors]);
        }
        Self { spans, weights }
    }

    /// Applies the waiting update to the weights into a neuron.
    #[inline(always)]
    fn update<P: Pass>(&mut self, simd: S, neuron: usize, deltas: &[Rows<S>], earlier: &[Rows<S>]) {
        let (Span { start, vectors, .. }, deltas) = (&self.spans[neuron], get(simd, deltas, neuron));
        for (weight, &earlier) in self.weights[*start..].iter_mut().zip(&earlier[vectors.clone()]) {
            P::update(simd, weight, deltas, earlier);
        }
    }

    /// Adds a neuron's share to the errors of its hidden sources.
    #[inline(always)]
    fn carry_back(&self, simd: S, neuron: usize, deltas: Rows<S>, errors: &mut [Rows<S>]) {
        let Span { start, vectors, .. } = &self.spans[neuron];
        for (error, &weight) in errors[vectors.clone()].iter_mut().zip(&self.weights[*start..]) {
            add_times(simd, weight, deltas, error);
        }
    }
}

struct Passes<S: Simd> {
    simd: S,
    shape: Shape,
    neurons: Neurons,
    /// The weights from the bias and the inputs: group by group, then source by source.
    of_inputs: AVec<S::f32s>,
    /// The weights out of each hidden neuron, and into each neuron from the hidden ones.
    outgoing: Spans<S>,
    incoming: Spans<S>,
    /// The bias and the inputs, for this step and for the one whose update waits.
    inputs: Vec<[f32; ROWS]>,
    earlier: Vec<[f32; ROWS]>,
    /// A lane for each neuron.
    sums: AVec<Rows<S>>,
    values: AVec<Rows<S>>,
    earlier_values: AVec<Rows<S>>,
    deltas: AVec<Rows<S>>,
    errors: AVec<Rows<S>>,
    /// Each row's outputs, each in every lane.
    outputs: [AVec<S::f32s>; ROWS],
    /// The weight from each hidden neuron to the next, in every lane.
    links: AVec<S::f32s>,
    is_linked: Vec<bool>,
}

impl<S: Simd> Passes<S> {
    #[inline(always)]
    fn new(simd: S, network: &Network, neurons: Neurons) -> Self {
        let (shape, zero) = (network.shape, [simd.splat_f32s(0.0); ROWS]);
        let (vectors, first_hidden) = (shape.neurons().div_ceil(S::F32_LANES), shape.first_hidden());
        let out_of = |hidden: usize| {
            let weight = |neuron| network.of(neuron).get(first_hidden + hidden).copied().unwrap_or(ABSENT);
            (0..shape.neurons()).map(weight).collect()
        };
        let into = |neuron: usize| network.of(neuron)[first_hidden..].to_vec();
        let mut inputs = vec![[0.0; ROWS]; first_hidden];
        inputs[0] = [1.0; ROWS];
        let mut passes = Self {
            simd,
            shape,
            neurons,
            of_inputs: avec![simd.splat_f32s(ABSENT); vectors * first_hidden],
            outgoing: Spans::new((0..shape.hidden).map(out_of)),
            incoming: Spans::new((0..shape.neurons()).map(into)),
            earlier: inputs.clone(),
            inputs,
            sums: avec![zero; vectors],
            values: avec![zero; vectors],
            earlier_values: avec![zero; vectors],
            deltas: avec![zero; vectors],
            errors: avec![zero; vectors],
            outputs: zero.map(|zero| avec![zero; shape.outputs]),
            is_linked: (1..shape.hidden).map(|next| is_present(network.of(next)[first_hidden + next - 1])).collect(),
            links: avec![simd.splat_f32s(ABSENT); shape.hidden],
        };
        for neuron in 0..shape.neurons() {
            passes.input_weights(neuron).zip(network.of(neuron)).for_each(|(place, weight)| *place = *weight);
        }
        passes
    }

    /// A neuron's weights from the bias and the inputs.
    fn input_weights(&mut self, neuron: usize) -> impl Iterator<Item = &mut f32> {
        let (first, sources) = (neuron / S::F32_LANES / GROUP * GROUP, self.shape.first_hidden());
        let width = GROUP.min(self.sums.len() - first);
        let group: &mut [f32] = bytemuck::cast_slice_mut(&mut self.of_inputs[first * sources..][..width * sources]);
        group[neuron - first * S::F32_LANES..].iter_mut().step_by(width * S::F32_LANES)
    }

    fn copy_to(mut self, network: &mut Network) {
        for neuron in 0..self.shape.neurons() {
            let (near, far) = network.weights[self.shape.slots(neuron)].split_at_mut(self.shape.first_hidden());
            near.iter_mut().zip(self.input_weights(neuron)).for_each(|(weight, place)| *weight = *place);
            let Span { start, vectors, .. } = &self.incoming.spans[neuron];
            let own = numbers::<S>(&self.incoming.weights[*start..][..vectors.len()]);
            far.iter_mut().skip(vectors.start * S::F32_LANES).zip(own).for_each(|(weight, place)| *weight = *place);
        }
    }

    #[inline(always)]
    fn present(&mut self, examples: &Examples, rows: [(u32, f32); ROWS], live: &mut Live) {
        std::mem::swap(&mut self.inputs, &mut self.earlier);
        for (at, (row, _)) in rows.into_iter().enumerate() {
            self.inputs[1..].iter_mut().zip(examples.row(row)).for_each(|(inputs, &input)| inputs[at] = input);
            live.add(examples.nonzero(row));
        }
    }

    /// Computes all neurons, after applying the waiting update.
    #[inline(always)]
    fn forward<P: Pass>(&mut self, live: &[u32]) {
        self.errors.fill([self.simd.splat_f32s(0.0); ROWS]);
        for first in (0..self.sums.len()).step_by(GROUP) {
            match self.sums.len() - first {
                1 => self.sum_inputs::<P, 1>(first, live),
                2 => self.sum_inputs::<P, 2>(first, live),

                _ => self.sum_inputs::<P, GROUP>(first, live),
            }
        }
        let (simd, activation, hidden) = (self.simd, self.neurons.activation, self.shape.hidden);
        std::mem::swap(&mut self.values, &mut self.earlier_values);
        let (sums, deltas, earlier_values) = (&mut self.sums[..], &self.deltas[..], &self.earlier_values[..]);
        let (weights, values) = (&mut self.outgoing.weights[..], &mut self.values[..]);
        let mut next = activate::<S, P>(simd, activation, get(simd, sums, 0));
        for (neuron, span) in self.outgoing.spans.iter().enumerate() {
            let source = [get(simd, earlier_values, neuron), next];
            let own = &mut weights[span.start..][..span.vectors.len()];
            set::<S>(values, neuron, next);
            if neuron + 1 < hidden {
                let mut sum = get(simd, sums, neuron + 1);
                // Two neurons that are not connected need not wait for one another.
                if self.is_linked[neuron] {
                    let mut weight = simd.splat_f32s(numbers::<S>(own)[(neuron + 1) % S::F32_LANES]);
                    feed::<S, P>(simd, &mut weight, get(simd, deltas, neuron + 1), source, &mut sum);
                    self.links[neuron] = weight;
                }
                next = activate::<S, P>(simd, activation, sum);
            }
            let targets = sums[span.vectors.clone()].iter_mut().zip(&deltas[span.vectors.clone()]);
            for (weight, (sum, &delta)) in own.iter_mut().zip(targets) {
                feed::<S, P>(simd, weight, delta, source, sum);
            }
            self.incoming.update::<P>(simd, neuron, deltas, earlier_values);
        }
        for (row, outputs) in self.outputs.iter_mut().enumerate() {
            for (neuron, output) in (hidden..).zip(outputs.iter_mut()) {
                *output = get(simd, sums, neuron)[row];
            }
            activate_outputs(simd, self.neurons.output, outputs);
        }
        for neuron in hidden..self.shape.neurons() {
            self.incoming.update::<P>(simd, neuron, deltas, earlier_values);
        }
    }

    #[inline(always)]
    fn sum_inputs<P: Pass, const N: usize>(&mut self, first: usize, live: &[u32]) {
        let (simd, sources) = (self.simd, self.shape.first_hidden());
        let weights = &mut self.of_inputs[first * sources..].as_chunks_mut::<N>().0[..sources];
        let (earlier, inputs) = (&self.earlier[..sources], &self.inputs[..sources]);
        let deltas: [Rows<S>; N] = self.deltas[first..][..N].try_into().expect("it has N vectors");
        let mut sums = [[simd.splat_f32s(0.0); ROWS]; N];
        for &source in live {
            let source = source as usize;
            let both = [splat(simd, earlier[source]), splat(simd, inputs[source])];
            for ((weight, sum), delta) in weights[source].iter_mut().zip(&mut sums).zip(deltas) {
                feed::<S, P>(simd, weight, delta, both, sum);
            }
        }
        self.sums[first..][..N].copy_from_slice(&sums);
    }

    /// Works out the deltas of the rows just fed forward.
    #[inline(always)]
    fn backward(&mut self, truths: Rows<S>, rates: Rows<S>) {
        let (simd, Neurons { activation, output }, hidden) = (self.simd, self.neurons, self.shape.hidden);
        let (errors, values, deltas) = (&mut self.errors[..], &self.values[..], &mut self.deltas[..]);
        let mut own = [simd.splat_f32s(0.0); ROWS];
        for number in (0..self.shape.outputs).rev() {
            for row in 0..ROWS {
                let target = target(simd, output, number, truths[row]);
                own[row] = output_delta(simd, output, self.outputs[row][number], target, rates[row]);
            }
            set::<S>(deltas, hidden + number, own);
            self.incoming.carry_back(simd, hidden + number, own, errors);
        }
        let mut later = [simd.splat_f32s(0.0); ROWS];
        for (neuron, &link) in self.links[..hidden].iter().enumerate().rev() {
            let (value, mut error) = (get(simd, values, neuron), get(simd, errors, neuron));
            // The next neuron's share comes last, and has not been carried back yet.
            add_times(simd, link, later, &mut error);
            for row in 0..ROWS {
                own[row] = delta(simd, activation, value[row], error[row]);
            }
            set::<S>(deltas, neuron, own);
            if neuron + 1 < hidden {
                self.incoming.carry_back(simd, neuron + 1, later, errors);
            }
            later = own;
        }
    }

    #[inline(always)]
    fn epoch(&mut self, recipe: &Recipe<'_>, rate: f32, order: &[u32], live: &mut Live) {
        // The step past the last row applies the waiting update, and leaves all deltas at zero.
        for first in (0..order.len() + ROWS).step_by(ROWS) {
            pace(first);
            recipe.prefetch(order, first);
            let rows = rows_of_step(order, first, rate);
            self.present(recipe.examples, rows, live);
            self.forward::<Learning>(live.advance());
            let truths = rows.map(|(row, _)| recipe.examples.truths[row as usize]);
            self.backward(splat(self.simd, truths), splat(self.simd, rows.map(|(_, rate)| rate)));
        }
    }

    /// Multiplies the weights, but not the biases.
    #[inline(always)]
    fn shrink(&mut self, factor: f32) {
        let (simd, sources) = (self.simd, self.shape.first_hidden());
        let of_inputs = self.of_inputs.chunks_mut(GROUP * sources).flat_map(|group| {
            let biases = group.len() / sources;
            &mut group[biases..]
        });
        for weight in of_inputs.chain(&mut self.outgoing.weights[..]).chain(&mut self.incoming.weights[..]) {
            *weight = simd.mul_f32s(*weight, simd.splat_f32s(factor));
        }
    }
}

impl WithSimd for Lone<'_> {
    type Output = ();

    #[inline(always)]
    fn with_simd<S: Simd>(self, simd: S) {
        let Self { recipe, job } = self;
        let (mut passes, examples) = (Passes::new(simd, &job.network, recipe.neurons), recipe.examples);
        let (mut rows, mut live) = (Vec::new(), Live::new(job.network.shape.inputs));
        for epoch in recipe.epochs.clone() {
            recipe.order(epoch, &mut rows);
            let [rate, shrink] = recipe.rate_and_shrink(epoch);
            passes.epoch(recipe, rate, &rows, &mut live);
            passes.shrink(shrink);
        }
        for first in (0..recipe.check.len()).step_by(ROWS) {
            pace(first);
            passes.present(examples, rows_of_step(recipe.check, first, 0.0), &mut live);
            passes.forward::<Frozen>(live.advance());
            for outputs in passes.outputs.iter().take(recipe.check.len() - first) {
                job.outputs.extend(numbers::<S>(outputs).iter().step_by(S::F32_LANES));
            }
        }
        passes.copy_to(&mut job.network);
    }
}
