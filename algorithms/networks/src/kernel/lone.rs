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
use super::job::{Job, Recipe, pace};
use super::live::Live;
use super::update::{Blended, Frozen, Masked, Update, feed};
use crate::network::is_present;
use crate::{ABSENT, Network, Neurons, Shape};

/// The most vectors of sums that are kept in registers.
const GROUP: usize = 5;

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

#[inline(always)]
fn numbers_mut<S: Simd>(vectors: &mut [S::f32s]) -> &mut [f32] {
    bytemuck::cast_slice_mut(vectors)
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
    fn update<U: Update>(&mut self, simd: S, neuron: usize, deltas: &[S::f32s], earlier: &[S::f32s]) {
        let (Span { start, vectors, .. }, delta) = (&self.spans[neuron], simd.splat_f32s(numbers::<S>(deltas)[neuron]));
        for (weight, &earlier) in self.weights[*start..].iter_mut().zip(&earlier[vectors.clone()]) {
            U::apply(simd, weight, delta, earlier);
        }
    }

    /// Adds a neuron's share to the errors of its hidden sources.
    #[inline(always)]
    fn carry_back(&self, simd: S, neuron: usize, delta: S::f32s, errors: &mut [S::f32s]) {
        let Span { start, vectors, .. } = &self.spans[neuron];
        for (error, &weight) in errors[vectors.clone()].iter_mut().zip(&self.weights[*start..]) {
            *error = simd.mul_add_f32s(weight, delta, *error);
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
    /// The bias and the inputs, for this row and for the one whose update waits.
    inputs: Vec<f32>,
    earlier: Vec<f32>,
    /// A lane for each neuron.
    sums: AVec<S::f32s>,
    values: AVec<S::f32s>,
    earlier_values: AVec<S::f32s>,
    deltas: AVec<S::f32s>,
    errors: AVec<S::f32s>,
    /// Each output in every lane.
    outputs: AVec<S::f32s>,
    /// The weight from each hidden neuron to the next, in every lane.
    links: AVec<S::f32s>,
    is_linked: Vec<bool>,
}

impl<S: Simd> Passes<S> {
    #[inline(always)]
    fn new(simd: S, network: &Network, neurons: Neurons) -> Self {
        let (shape, zero) = (network.shape, simd.splat_f32s(0.0));
        let (vectors, first_hidden) = (shape.neurons().div_ceil(S::F32_LANES), shape.first_hidden());
        let out_of = |hidden: usize| {
            let weight = |neuron| network.of(neuron).get(first_hidden + hidden).copied().unwrap_or(ABSENT);
            (0..shape.neurons()).map(weight).collect()
        };
        let into = |neuron: usize| network.of(neuron)[first_hidden..].to_vec();
        let mut inputs = vec![0.0; first_hidden];
        inputs[0] = 1.0;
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
            outputs: avec![zero; shape.outputs],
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
    fn present(&mut self, row: &[f32]) {
        std::mem::swap(&mut self.inputs, &mut self.earlier);
        self.inputs[1..].copy_from_slice(row);
    }

    /// Computes all neurons, after applying the waiting update.
    #[inline(always)]
    fn forward<U: Update>(&mut self, live: &[u32]) {
        self.errors.fill(self.simd.splat_f32s(0.0));
        for first in (0..self.sums.len()).step_by(GROUP) {
            match self.sums.len() - first {
                1 => self.sum_inputs::<U, 1>(first, live),
                2 => self.sum_inputs::<U, 2>(first, live),
                3 => self.sum_inputs::<U, 3>(first, live),
                4 => self.sum_inputs::<U, 4>(first, live),
                _ => self.sum_inputs::<U, GROUP>(first, live),
            }
        }
        let (simd, activation, hidden) = (self.simd, self.neurons.activation, self.shape.hidden);
        std::mem::swap(&mut self.values, &mut self.earlier_values);
        let (sums, deltas, earlier_values) = (&mut self.sums[..], &self.deltas[..], &self.earlier_values[..]);
        let (weights, values) = (&mut self.outgoing.weights[..], &mut numbers_mut::<S>(&mut self.values)[..hidden]);
        let mut next = U::activate(simd, activation, simd.splat_f32s(numbers::<S>(sums)[0]));
        for (neuron, span) in self.outgoing.spans.iter().enumerate() {
            let (value, earlier) = (next, simd.splat_f32s(numbers::<S>(earlier_values)[neuron]));
            let own = &mut weights[span.start..][..span.vectors.len()];
            if neuron + 1 < hidden {
                let mut sum = simd.splat_f32s(numbers::<S>(sums)[neuron + 1]);
                // Two neurons that are not connected need not wait for one another.
                if self.is_linked[neuron] {
                    let mut weight = simd.splat_f32s(numbers::<S>(own)[(neuron + 1) % S::F32_LANES]);
                    let delta = simd.splat_f32s(numbers::<S>(deltas)[neuron + 1]);
                    feed::<S, U>(simd, &mut weight, delta, [earlier, value], &mut sum);
                    self.links[neuron] = weight;
                }
                next = U::activate(simd, activation, sum);
            }
            let targets = sums[span.vectors.clone()].iter_mut().zip(&deltas[span.vectors.clone()]);
            for (weight, (sum, &delta)) in own.iter_mut().zip(targets) {
                feed::<S, U>(simd, weight, delta, [earlier, value], sum);
            }
            values[neuron] = numbers::<S>(&[value])[0];
            self.incoming.update::<U>(simd, neuron, deltas, earlier_values);
        }
        for (output, &sum) in self.outputs.iter_mut().zip(&numbers::<S>(sums)[hidden..]) {
            *output = simd.splat_f32s(sum);
        }
        activate_outputs(simd, self.neurons.output, &mut self.outputs);
        for neuron in hidden..self.shape.neurons() {
            self.incoming.update::<U>(simd, neuron, deltas, earlier_values);
        }
    }

    #[inline(always)]
    fn sum_inputs<U: Update, const N: usize>(&mut self, first: usize, live: &[u32]) {
        let (simd, sources) = (self.simd, self.shape.first_hidden());
        let weights = &mut self.of_inputs[first * sources..].as_chunks_mut::<N>().0[..sources];
        let (earlier, inputs) = (&self.earlier[..sources], &self.inputs[..sources]);
        let deltas: [S::f32s; N] = self.deltas[first..][..N].try_into().expect("it has N vectors");
        let mut sums = [simd.splat_f32s(0.0); N];
        for &source in live {
            let source = source as usize;
            let both = [simd.splat_f32s(earlier[source]), simd.splat_f32s(inputs[source])];
            for ((weight, sum), delta) in weights[source].iter_mut().zip(&mut sums).zip(deltas) {
                feed::<S, U>(simd, weight, delta, both, sum);
            }
        }
        self.sums[first..][..N].copy_from_slice(&sums);
    }

    /// Works out the deltas of the row just fed forward.
    #[inline(always)]
    fn backward(&mut self, truth: f32, rate: f32) {
        let (simd, Neurons { activation, output }, hidden) = (self.simd, self.neurons, self.shape.hidden);
        let (errors, values) = (&mut self.errors[..], &numbers::<S>(&self.values)[..hidden]);
        let (deltas, output_deltas) = numbers_mut::<S>(&mut self.deltas).split_at_mut(hidden);
        for (number, &value) in self.outputs.iter().enumerate().rev() {
            let target = target(simd, output, number, simd.splat_f32s(truth));
            let own = output_delta(simd, output, value, target, simd.splat_f32s(rate));
            output_deltas[number] = numbers::<S>(&[own])[0];
            self.incoming.carry_back(simd, hidden + number, own, errors);
        }
        let mut later = simd.splat_f32s(0.0);
        for (neuron, (&value, &link)) in values.iter().zip(&self.links[..hidden]).enumerate().rev() {
            // The next neuron's share comes last, and has not been carried back yet.
            let error = simd.mul_add_f32s(link, later, simd.splat_f32s(numbers::<S>(errors)[neuron]));
            let own = delta(simd, activation, simd.splat_f32s(value), error);
            deltas[neuron] = numbers::<S>(&[own])[0];
            if neuron + 1 < hidden {
                self.incoming.carry_back(simd, neuron + 1, later, errors);
            }
            later = own;
        }
    }

    #[inline(always)]
    fn epoch<U: Update>(&mut self, recipe: &Recipe<'_>, rate: f32, rows: &[u32], live: &mut Live) {
        // The step past the last row applies that row's update.
        for step in 0..=rows.len() {
            pace(step);
            recipe.prefetch(rows, step);
            let row = rows[step.min(rows.len() - 1)];
            self.present(recipe.examples.row(row));
            live.add(recipe.examples.nonzero(row));
            self.forward::<U>(live.advance());
            if step < rows.len() {
                self.backward(recipe.examples.truths[row as usize], rate);
            }
        }
        self.deltas.fill(self.simd.splat_f32s(0.0));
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
            if S::F32_LANES == 8 && recipe.is_unsigned() {
                passes.epoch::<Masked>(recipe, rate, &rows, &mut live);
            } else {
                passes.epoch::<Blended>(recipe, rate, &rows, &mut live);
            }
            passes.shrink(shrink);
        }
        for (step, &row) in recipe.check.iter().enumerate() {
            pace(step);
            passes.present(examples.row(row));
            live.add(examples.nonzero(row));
            passes.forward::<Frozen>(live.advance());
            job.outputs.extend(numbers::<S>(&passes.outputs).iter().step_by(S::F32_LANES));
        }
        passes.copy_to(&mut job.network);
    }
}
