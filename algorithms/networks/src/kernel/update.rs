//! A step's update of a vector of weights. It waits for the next step's forward pass, which loads each weight anyway.

use pulp::Simd;

use super::arithmetic::{activate, activate_quickly};
use crate::{ABSENT, Activation};

/// A step takes so many rows, and adds up their gradients. They share each load and store of a weight, and one's chain of
/// hidden neurons is computed while the other's waits.
pub const ROWS: usize = 2;

/// A vector for each row of a step.
pub type Rows<S> = [<S as Simd>::f32s; ROWS];

/// What a forward pass does besides its sums.
pub trait Pass {
    /// Applies the waiting update to a weight. One that is absent stays so.
    fn update<S: Simd>(simd: S, weight: &mut S::f32s, deltas: Rows<S>, earlier: Rows<S>);

    /// A hidden neuron's value.
    fn activate<S: Simd>(simd: S, activation: Activation, sum: S::f32s) -> S::f32s;
}

pub struct Learning;
pub struct Frozen;

impl Pass for Learning {
    #[inline(always)]
    fn update<S: Simd>(simd: S, weight: &mut S::f32s, deltas: Rows<S>, earlier: Rows<S>) {
        let mut step = simd.mul_f32s(deltas[0], earlier[0]);
        for row in 1..ROWS {
            step = simd.mul_add_f32s(deltas[row], earlier[row], step);
        }
        // An absent weight is -0, and so is -0 - 0.
        let is_absent = simd.equal_u32s(simd.transmute_u32s_f32s(*weight), simd.splat_u32s(ABSENT.to_bits()));
        *weight = simd.sub_f32s(*weight, simd.select_f32s(is_absent, simd.splat_f32s(0.0), step));
    }

    #[inline(always)]
    fn activate<S: Simd>(simd: S, activation: Activation, sum: S::f32s) -> S::f32s {
        activate_quickly(simd, activation, sum)
    }
}

impl Pass for Frozen {
    #[inline(always)]
    fn update<S: Simd>(_: S, _: &mut S::f32s, _: Rows<S>, _: Rows<S>) {}

    #[inline(always)]
    fn activate<S: Simd>(simd: S, activation: Activation, sum: S::f32s) -> S::f32s {
        activate(simd, activation, sum)
    }
}

/// Brings a weight up to date, and adds its share to each row's sum. `source` has its earlier values and its present ones.
#[inline(always)]
pub fn feed<S: Simd, P: Pass>(
    simd: S,
    weight: &mut S::f32s,
    deltas: Rows<S>,
    source: [Rows<S>; 2],
    sums: &mut Rows<S>,
) {
    let [earlier, values] = source;
    P::update(simd, weight, deltas, earlier);
    add_times(simd, *weight, values, sums);
}

#[inline(always)]
pub fn add_times<S: Simd>(simd: S, weight: S::f32s, values: Rows<S>, sums: &mut Rows<S>) {
    for row in 0..ROWS {
        sums[row] = simd.mul_add_f32s(weight, values[row], sums[row]);
    }
}
