//! A row's update of a vector of weights. It waits for the next row's forward pass, which loads each weight anyway.

use pulp::Simd;

use super::arithmetic::{activate, activate_quickly};
use crate::{ABSENT, Activation};

/// How a forward pass applies the waiting update to a weight. One that is absent must stay so.
pub trait Update {
    fn apply<S: Simd>(simd: S, weight: &mut S::f32s, delta: S::f32s, earlier: S::f32s);

    /// A hidden neuron's value in such a pass.
    #[inline(always)]
    fn activate<S: Simd>(simd: S, activation: Activation, sum: S::f32s) -> S::f32s {
        activate_quickly(simd, activation, sum)
    }
}

/// Does not learn.
pub struct Frozen;
/// Updates every lane, and puts the absent weights back.
pub struct Blended;
/// For sources that are never negative: `-0 - 0 x` is then `-0`, so zeroing the delta is enough. On AVX2 that keeps a
/// blend off the units that multiply.
pub struct Masked;

#[inline(always)]
fn absent<S: Simd>(simd: S, weight: S::f32s) -> S::m32s {
    simd.equal_u32s(simd.transmute_u32s_f32s(weight), simd.splat_u32s(ABSENT.to_bits()))
}

impl Update for Frozen {
    #[inline(always)]
    fn apply<S: Simd>(_: S, _: &mut S::f32s, _: S::f32s, _: S::f32s) {}

    #[inline(always)]
    fn activate<S: Simd>(simd: S, activation: Activation, sum: S::f32s) -> S::f32s {
        activate(simd, activation, sum)
    }
}

impl Update for Blended {
    #[inline(always)]
    fn apply<S: Simd>(simd: S, weight: &mut S::f32s, delta: S::f32s, earlier: S::f32s) {
        *weight = simd.select_f32s(absent(simd, *weight), *weight, simd.mul_add_f32s(delta, earlier, *weight));
    }
}

impl Update for Masked {
    #[inline(always)]
    fn apply<S: Simd>(simd: S, weight: &mut S::f32s, delta: S::f32s, earlier: S::f32s) {
        let step = simd.select_f32s(absent(simd, *weight), simd.splat_f32s(0.0), simd.neg_f32s(delta));
        *weight = simd.mul_add_f32s(step, simd.neg_f32s(earlier), *weight);
    }
}

/// Brings a weight up to date, and adds its share to a sum.
#[inline(always)]
pub fn feed<S: Simd, U: Update>(
    simd: S,
    weight: &mut S::f32s,
    delta: S::f32s,
    source: [S::f32s; 2],
    sum: &mut S::f32s,
) {
    let [earlier, value] = source;
    U::apply(simd, weight, delta, earlier);
    *sum = simd.mul_add_f32s(*weight, value, *sum);
}
