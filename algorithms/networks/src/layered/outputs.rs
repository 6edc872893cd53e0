//! What a layered network's outputs stand for.

use eciton_data::Schema;
use eciton_learn::SimdLevel;
use eciton_learn::description::{Link, Restoring};
use pulp::{Simd, WithSimd};
use serde::{Deserialize, Serialize};

use super::matrix::Matrix;
use crate::Activation;
use crate::kernel::arithmetic::activate;
use crate::simd::vectorize;

#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Outputs {
    /// Logistic outputs, with a link for each class.
    Shares(Vec<Link>),
    /// An output for each class.
    Softmax,
    Number(Restoring),
}

impl Outputs {
    /// Turns the sums of the last layer into its values.
    pub fn activate(&self, level: SimdLevel, sums: &mut Matrix) {
        let outputs = sums.rows();
        match self {
            Self::Shares(_) => vectorize(level, Logistic(sums.padded_mut(outputs))),
            Self::Softmax => {
                let (examples, stride) = (sums.columns(), sums.stride());
                for example in 0..examples {
                    let own = &mut sums.padded_mut(outputs)[example..];
                    let (top, mut total) = (own.iter().step_by(stride).copied().fold(f32::MIN, f32::max), 0.0);
                    for sum in own.iter_mut().step_by(stride) {
                        *sum = libm::expf((*sum - top).max(-30.0));
                        total += *sum;
                    }
                    own.iter_mut().step_by(stride).for_each(|value| *value /= total);
                }
            }
            Self::Number(_) => {}
        }
    }

    /// Fills in one row's prediction, from the value of each output.
    pub fn predict(&self, schema: &Schema, value: impl Fn(usize) -> f32, out: &mut [f64]) {
        match self {
            Self::Shares(links) => Link::follow(links, schema, value, out),
            Self::Softmax => {
                let total: f64 = (0..out.len()).map(|class| f64::from(value(class))).sum();
                out.iter_mut().enumerate().for_each(|(class, own)| *own = f64::from(value(class)) / total);
            }
            Self::Number(restoring) => out[0] = restoring.number(value(0).into()),
        }
    }

    pub fn fit(&self, schema: &Schema, outputs: usize) -> bool {
        match self {
            Self::Shares(links) => !schema.target().is_number() && Link::fit(links, schema, outputs),
            Self::Softmax => schema.target().has_one_class() && outputs == schema.outputs(),
            Self::Number(_) => schema.target().is_number() && outputs == 1,
        }
    }
}

struct Logistic<'a>(&'a mut [f32]);

impl WithSimd for Logistic<'_> {
    type Output = ();

    #[inline(always)]
    fn with_simd<S: Simd>(self, simd: S) {
        for sum in S::as_mut_simd_f32s(self.0).0 {
            *sum = activate(simd, Activation::Logistic, *sum);
        }
    }
}
