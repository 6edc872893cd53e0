//! The forward and backward pass over a vector of networks.
//!
//! Time goes to moving weights, so a step's update is not applied at once. It waits for the next step's forward pass,
//! which loads each weight anyway; the backward pass then only reads. Neurons go in blocks of three, whose weights lie
//! side by side: one load of a source serves three neurons, and their chains of multiply-adds overlap.
//!
//! Closures are avoided here, since one that is not inlined would lose the instruction set.
#![allow(clippy::needless_range_loop, reason = "an index walks several fixed arrays in step")]

use aligned_vec::{AVec, avec};
use pulp::Simd;

use super::arithmetic::{activate_outputs, delta, output_delta, target};
use super::update::{Pass, ROWS, Rows, add_times, feed};
use crate::{ABSENT, Activation, Neurons, Shape};

const BLOCK: usize = 3;

/// pulp's vectors ask for no alignment, and one that straddles two cache lines costs double: hence `AVec`.
pub struct Lanes<S: Simd> {
    simd: S,
    shape: Shape,
    neurons: Neurons,
    /// The weights, block by block and then source by source.
    weights: AVec<[S::f32s; BLOCK]>,
    starts: Vec<usize>,
    /// The bias, the inputs and the neurons, for this step and for the one whose update waits.
    pub values: AVec<Rows<S>>,
    earlier: AVec<Rows<S>>,
    pub outputs: [AVec<S::f32s>; ROWS],
    deltas: AVec<[Rows<S>; BLOCK]>,
    errors: AVec<Rows<S>>,
}

impl<S: Simd> Lanes<S> {
    #[inline(always)]
    pub fn new(simd: S, shape: Shape, neurons: Neurons) -> Self {
        let blocks = shape.neurons().div_ceil(BLOCK);
        let mut starts = vec![0];
        for block in 0..blocks {
            starts.push(starts[block] + shape.first_hidden() + shape.hidden.min(BLOCK * block + BLOCK - 1));
        }
        let zero = [simd.splat_f32s(0.0); ROWS];
        let mut values = avec![zero; shape.first_hidden() + shape.neurons()];
        values[0] = [simd.splat_f32s(1.0); ROWS];
        Self {
            simd,
            shape,
            neurons,
            weights: avec![[simd.splat_f32s(ABSENT); BLOCK]; starts[blocks]],
            starts,
            earlier: values.clone(),
            values,
            outputs: zero.map(|zero| avec![zero; shape.outputs]),
            deltas: avec![[zero; BLOCK]; blocks],
            errors: avec![zero; shape.hidden],
        }
    }

    /// One lane's weights into a neuron, source by source.
    #[inline(always)]
    pub fn weights_of(&mut self, neuron: usize, lane: usize) -> impl Iterator<Item = &mut f32> {
        let block = &mut self.weights[self.starts[neuron / BLOCK]..][..self.shape.slots(neuron).len()];
        block.iter_mut().map(move |three| &mut bytemuck::cast_slice_mut(three)[neuron % BLOCK * S::F32_LANES + lane])
    }

    /// Makes room for the next step's inputs.
    #[inline(always)]
    pub fn turn(&mut self) {
        std::mem::swap(&mut self.values, &mut self.earlier);
    }

    /// Computes all neurons, after applying the waiting update. `live` lists the bias and the inputs that
    /// are not zero in some lane, in this step or the one before; the others change neither a sum nor a weight.
    #[inline(always)]
    pub fn forward<P: Pass>(&mut self, live: &[u32]) {
        let blocks = self.shape.neurons() / BLOCK;
        for block in 0..blocks {
            self.forward_block::<P, BLOCK>(block, live);
        }
        match self.shape.neurons() % BLOCK {
            1 => self.forward_block::<P, 1>(blocks, live),
            2 => self.forward_block::<P, 2>(blocks, live),
            _ => {}
        }
        let sums = &self.values[self.shape.first_hidden() + self.shape.hidden..];
        for (row, outputs) in self.outputs.iter_mut().enumerate() {
            outputs.iter_mut().zip(sums).for_each(|(output, sums)| *output = sums[row]);
            activate_outputs(self.simd, self.neurons.output, outputs);
        }
    }

    #[inline(always)]
    fn forward_block<P: Pass, const N: usize>(&mut self, block: usize, live: &[u32]) {
        let (simd, first_hidden, first) = (self.simd, self.shape.first_hidden(), BLOCK * block);
        let weights = &mut self.weights[self.starts[block]..self.starts[block + 1]];
        let deltas = self.deltas[block];
        let mut sums = [[simd.splat_f32s(0.0); ROWS]; N];

        let known = first_hidden + first.min(self.shape.hidden);
        let (outside, inside) = weights.split_at_mut(known);
        let (earlier, values) = (&self.earlier[..known], &self.values[..known]);
        for &source in live {
            let source = source as usize;
            let (weights, source) = (&mut outside[source], [earlier[source], values[source]]);
            for k in 0..N {
                feed::<S, P>(simd, &mut weights[k], deltas[k], source, &mut sums[k]);
            }
        }
        for source in first_hidden..known {
            let (weights, source) = (&mut outside[source], [earlier[source], values[source]]);
            for k in 0..N {
                feed::<S, P>(simd, &mut weights[k], deltas[k], source, &mut sums[k]);
            }
        }
        let (earlier, values) =
            (&self.earlier[first_hidden + first..][..N], &mut self.values[first_hidden + first..][..N]);
        // Spelled out, so that the sums stay in registers however the optimiser judges the loop.
        macro_rules! settle {
            ($($j:literal)*) => {$(
                if let Some(mut own) = sums.get($j).copied() {
                    if first + $j < self.shape.hidden {
                        for sum in &mut own {
                            *sum = P::activate(simd, self.neurons.activation, *sum);
                        }
                        for k in ($j..N).skip(1) {
                            feed::<S, P>(simd, &mut inside[$j][k], deltas[k], [earlier[$j], own], &mut sums[k]);
                        }
                    }
                    values[$j] = own;
                }
            )*};
        }
        settle!(0 1 2);
    }

    /// Works out the deltas of the rows just fed forward. `truths` holds each lane's.
    #[inline(always)]
    pub fn backward(&mut self, truths: Rows<S>, rates: Rows<S>) {
        let (simd, output) = (self.simd, self.neurons.output);
        for row in 0..ROWS {
            let deltas = &mut self.deltas.as_flattened_mut()[self.shape.hidden..];
            for (number, (&value, deltas)) in self.outputs[row].iter().zip(deltas).enumerate() {
                deltas[row] = output_delta(simd, output, value, target(simd, output, number, truths[row]), rates[row]);
            }
        }
        let blocks = self.shape.neurons() / BLOCK;
        match self.shape.neurons() % BLOCK {
            1 => self.backward_block::<true, 1>(blocks),
            2 => self.backward_block::<true, 2>(blocks),
            _ => self.backward_block::<true, BLOCK>(blocks - 1),
        }
        for block in (0..self.deltas.len() - 1).rev() {
            self.backward_block::<false, BLOCK>(block);
        }
    }

    /// The `LAST` block is the first to add to the errors, and so starts them from zero.
    #[inline(always)]
    fn backward_block<const LAST: bool, const N: usize>(&mut self, block: usize) {
        let (simd, first_hidden, first) = (self.simd, self.shape.first_hidden(), BLOCK * block);
        let (activation, zero): (Activation, _) = (self.neurons.activation, [simd.splat_f32s(0.0); ROWS]);
        let weights = &self.weights[self.starts[block] + first_hidden..self.starts[block + 1]];
        let mut deltas = self.deltas[block];
        for j in (0..N).rev() {
            let neuron = first + j;
            if neuron < self.shape.hidden {
                let mut errors = if LAST { zero } else { self.errors[neuron] };
                for k in (j + 1..N).rev() {
                    add_times(simd, weights[neuron][k], deltas[k], &mut errors);
                }
                for row in 0..ROWS {
                    deltas[j][row] = delta(simd, activation, self.values[first_hidden + neuron][row], errors[row]);
                }
            }
        }
        self.deltas[block] = deltas;
        // Downward, as the next block waits for the nearest errors.
        let known = first.min(self.shape.hidden);
        for (error, weights) in self.errors[..known].iter_mut().zip(&weights[..known]).rev() {
            let mut sum = if LAST { zero } else { *error };
            for k in (0..N).rev() {
                add_times(simd, weights[k], deltas[k], &mut sum);
            }
            *error = sum;
        }
    }

    /// Multiplies each lane's weights, but not its biases.
    #[inline(always)]
    pub fn shrink(&mut self, factors: S::f32s) {
        for block in self.starts.windows(2) {
            for weight in self.weights[block[0] + 1..block[1]].as_flattened_mut() {
                *weight = self.simd.mul_f32s(*weight, factors);
            }
        }
    }
}
