//! What one neuron computes, written once for plain numbers and for vectors. It uses only operations that IEEE 754
//! rounds one way, so every processor gives the same bits.

use pulp::Simd;

use crate::{Activation, Output};

/// Past this a logistic neuron is flat, and e^-30 is still far from subnormal.
const CLAMP: f32 = 30.0;
/// Adding this rounds to a whole number. The low bits then hold that number plus the exponent's bias.
const ROUND: f32 = 12_582_912.0 + 127.0;
/// 2^f on [-1/2, 1/2], to 3 parts in ten million.
#[allow(clippy::approx_constant, reason = "a fitted coefficient, which is near ln 2 and not it")]
const POWER: [f32; 6] = [1.0, 0.693_147, 0.240_221_2, 0.055_507_13, 0.009_675_54, 0.001_327_647];
/// Up to `FLAT`, tanh x is about x (a0 + a1 x²) / (b0 + b1 x² + x⁴).
const FLAT: f32 = 3.5;
const ABOVE: [f32; 2] = [137.549_9, 11.926_324];
const BELOW: [f32; 2] = [137.482, 57.737_8];
/// Adding and taking off 2^-24 leaves nothing between 0 and 2^-48, whatever mode the processor is in.
const FLUSH: f32 = 1.0 / 16_777_216.0;

/// A number's error is cut off at this many deviations (Huber's loss), so that no row can blow the weights up. That
/// biases the mean of a skewed target, which `NeuralModel::calibrate` corrects.
const MISS: f32 = 5.0;

/// e^(gain x) as a mantissa and a power of two.
#[inline(always)]
fn exp_parts<S: Simd>(simd: S, x: S::f32s, gain: f32) -> (S::f32s, S::f32s) {
    let bound = CLAMP / gain.abs();
    let x = simd.min_f32s(simd.max_f32s(x, simd.splat_f32s(-bound)), simd.splat_f32s(bound));
    let gain = simd.splat_f32s(gain * std::f32::consts::LOG2_E);
    let rounded = simd.mul_add_f32s(x, gain, simd.splat_f32s(ROUND));
    let f = simd.mul_add_f32s(x, gain, simd.sub_f32s(simd.splat_f32s(ROUND), rounded));
    // Estrin's scheme, whose steps wait less for one another than Horner's.
    let low = simd.mul_add_f32s(f, simd.splat_f32s(POWER[1]), simd.splat_f32s(POWER[0]));
    let middle = simd.mul_add_f32s(f, simd.splat_f32s(POWER[3]), simd.splat_f32s(POWER[2]));
    let high = simd.mul_add_f32s(f, simd.splat_f32s(POWER[5]), simd.splat_f32s(POWER[4]));
    let square = simd.mul_f32s(f, f);
    let mantissa = simd.mul_add_f32s(simd.mul_add_f32s(high, square, middle), square, low);
    let exponent = simd.wrapping_dyn_shl_u32s(simd.transmute_u32s_f32s(rounded), simd.splat_u32s(23));
    (mantissa, simd.transmute_f32s_u32s(exponent))
}

/// `top / (1 + e^(-top x))`: the logistic function for 1, and tanh + 1 for 2.
#[inline(always)]
fn sigmoid<S: Simd>(simd: S, x: S::f32s, top: f32) -> S::f32s {
    let (mantissa, power) = exp_parts(simd, x, -top);
    simd.div_f32s(simd.splat_f32s(top), simd.mul_add_f32s(mantissa, power, simd.splat_f32s(1.0)))
}

#[inline(always)]
pub fn activate<S: Simd>(simd: S, activation: Activation, sum: S::f32s) -> S::f32s {
    match activation {
        Activation::Logistic => sigmoid(simd, sum, 1.0),
        Activation::Tanh => simd.sub_f32s(sigmoid(simd, sum, 2.0), simd.splat_f32s(1.0)),
    }
}

/// What a hidden neuron gives while its network learns. The next neuron waits for it, and it takes half as long as
/// [`activate`]: a ratio of two polynomials, within 0.0003 of tanh until both are flat, and within 0.002 from there on.
#[inline(always)]
pub fn activate_quickly<S: Simd>(simd: S, activation: Activation, sum: S::f32s) -> S::f32s {
    // The logistic function is 1/2 + tanh(x / 2) / 2.
    let gain = if activation == Activation::Logistic { 0.5 } else { 1.0 };
    let (flat, scale) = (FLAT / gain, 1.0 / (gain * gain));
    let x = simd.min_f32s(simd.max_f32s(sum, simd.splat_f32s(-flat)), simd.splat_f32s(flat));
    let square = simd.min_f32s(simd.mul_f32s(sum, sum), simd.splat_f32s(flat * flat));
    let above = simd.mul_add_f32s(square, simd.splat_f32s(ABOVE[1]), simd.splat_f32s(ABOVE[0] * scale));
    let below = simd.add_f32s(square, simd.splat_f32s(BELOW[1] * scale));
    let below = simd.mul_add_f32s(below, square, simd.splat_f32s(BELOW[0] * scale * scale));
    let ratio = simd.div_f32s(simd.mul_f32s(x, above), below);
    if activation == Activation::Logistic { simd.add_f32s(ratio, simd.splat_f32s(0.5)) } else { ratio }
}

/// A neuron's error times the slope of its function at `value`.
#[inline(always)]
pub fn delta<S: Simd>(simd: S, activation: Activation, value: S::f32s, error: S::f32s) -> S::f32s {
    let one = simd.splat_f32s(1.0);
    let slope = match activation {
        Activation::Logistic => simd.mul_f32s(value, simd.sub_f32s(one, value)),
        Activation::Tanh => simd.mul_f32s(simd.add_f32s(one, value), simd.sub_f32s(one, value)),
    };
    flushed(simd, error, slope)
}

#[inline(always)]
fn flushed<S: Simd>(simd: S, a: S::f32s, b: S::f32s) -> S::f32s {
    simd.sub_f32s(simd.mul_add_f32s(a, b, simd.splat_f32s(FLUSH)), simd.splat_f32s(FLUSH))
}

/// Turns the output neurons' sums into their values.
#[inline(always)]
pub fn activate_outputs<S: Simd>(simd: S, output: Output, sums: &mut [S::f32s]) {
    if output == Output::Linear {
        return;
    }
    if output == Output::Logistic {
        for sum in sums {
            *sum = sigmoid(simd, *sum, 1.0);
        }
        return;
    }
    let (mut top, mut total) = (sums[0], simd.splat_f32s(0.0));
    for sum in &sums[1..] {
        top = simd.max_f32s(top, *sum);
    }
    for sum in &mut *sums {
        let (mantissa, power) = exp_parts(simd, simd.sub_f32s(*sum, top), 1.0);
        *sum = simd.mul_f32s(mantissa, power);
        total = simd.add_f32s(total, *sum);
    }
    for sum in sums {
        *sum = simd.div_f32s(*sum, total);
    }
}

/// What an output neuron should give for a row: 1 for the row's class and 0 for any other, or else the row's number.
#[inline(always)]
pub fn target<S: Simd>(simd: S, output: Output, number: usize, truth: S::f32s) -> S::f32s {
    if output == Output::Linear {
        return truth;
    }
    let is_own = simd.equal_f32s(truth, simd.splat_f32s(number as f32));
    simd.select_f32s(is_own, simd.splat_f32s(1.0), simd.splat_f32s(0.0))
}

/// An output neuron's delta. The learning rate enters here, and so is part of every delta.
#[inline(always)]
pub fn output_delta<S: Simd>(simd: S, output: Output, value: S::f32s, target: S::f32s, rate: S::f32s) -> S::f32s {
    let miss = simd.sub_f32s(value, target);
    match output {
        Output::Logistic => delta(simd, Activation::Logistic, value, simd.mul_f32s(miss, rate)),
        Output::Softmax => flushed(simd, miss, rate),
        Output::Linear => {
            flushed(simd, simd.min_f32s(simd.max_f32s(miss, simd.splat_f32s(-MISS)), simd.splat_f32s(MISS)), rate)
        }
    }
}
