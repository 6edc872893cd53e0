//! From a dataset's cells to a network's inputs, fitted on training rows alone.

use eciton_data::{Dataset, Scale, Schema};
use eciton_learn::{description as neutral, stop_if_cancelled};
use ndarray::{Array2, ArrayView1, Axis};
use serde::{Deserialize, Serialize};

use crate::settings::Scaling;

/// How one attribute enters a network.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Input {
    /// One input for each ramp, with `mean` for a missing number.
    Number {
        mean: f64,
        ramps: Vec<Ramp>,
        /// A power of two that multiplies each cell first, if the column's sums would otherwise overflow or vanish.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        factor: Option<f64>,
    },
    /// One input for each of so many values; all zero for a missing one.
    OneHot(usize),
}

/// `(x - offset) * scale`, held within plus or minus `bound`.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Ramp {
    pub offset: f64,
    pub scale: f64,
    pub bound: f64,
}

/// Even a plainly scaled number is held within this, so that one wild cell cannot overflow a sum.
const BOUND: f64 = 1e6;

impl Input {
    pub fn width(&self) -> usize {
        match self {
            Self::Number { ramps, .. } => ramps.len(),
            Self::OneHot(values) => *values,
        }
    }

    pub(crate) fn encode(&self, cell: f64, out: &mut Vec<f32>) {
        match *self {
            Self::Number { mean, ref ramps, factor } => out.extend(ramps.iter().map(|ramp| {
                let cell = if cell.is_nan() { mean } else { cell * factor.unwrap_or(1.0) };
                let scaled = (cell - ramp.offset) * ramp.scale;
                if scaled.abs() > 1e-20 { scaled.max(-ramp.bound).min(ramp.bound) as f32 } else { 0.0 }
            })),
            Self::OneHot(values) => out.extend((0..values).map(|value| f32::from(cell == value as f64))),
        }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Encoding(pub Vec<Input>);

impl Encoding {
    pub(crate) fn fit(dataset: &Dataset, scaling: Scaling, ramps: u32) -> Self {
        let columns = dataset.schema.attributes.iter().zip(dataset.cells.axis_iter(Axis(1)));
        let input = |(attribute, cells): (&eciton_data::Attribute, _)| match &attribute.values {
            Some(values) => Input::OneHot(values.len()),
            None => number(cells, scaling, ramps as usize),
        };
        Self(columns.inspect(|_| stop_if_cancelled()).map(input).collect())
    }

    pub fn inputs(&self) -> usize {
        self.0.iter().map(Input::width).sum()
    }

    pub fn has_factors(&self) -> bool {
        self.0.iter().any(|input| matches!(input, Input::Number { factor: Some(_), .. }))
    }

    pub(crate) fn describe(&self) -> Vec<neutral::Input> {
        let mut all = Vec::new();
        for (attribute, input) in self.0.iter().enumerate() {
            match *input {
                Input::OneHot(values) => all.extend((0..values).map(|value| neutral::Input::value(attribute, value))),
                Input::Number { mean, ref ramps, factor } => {
                    all.extend(ramps.iter().map(|&Ramp { offset, scale, bound }| {
                        let scaling =
                            neutral::Scaling { factor: factor.unwrap_or(1.0), missing: mean, offset, scale, bound };
                        neutral::Input::scaled(attribute, scaling)
                    }))
                }
            }
        }
        all
    }

    pub(crate) fn fits(&self, schema: &Schema) -> bool {
        let values = self.0.iter().map(|input| if let Input::OneHot(values) = input { Some(*values) } else { None });
        values.eq(schema.attributes.iter().map(|attribute| attribute.values.as_ref().map(Vec::len)))
    }

    pub(crate) fn encode(&self, row: &[f64], out: &mut Vec<f32>) {
        stop_if_cancelled();
        self.0.iter().zip(row).for_each(|(input, &cell)| input.encode(cell, out));
    }
}

/// The power of two that brings a column within about 1e-120 to 1e120, where its variance and its inverse are finite.
fn factor(largest: f64) -> Option<f64> {
    let exponent = libm::frexp(largest).1;
    (exponent.abs() > 400).then(|| libm::ldexp(1.0, -700 * exponent.signum()))
}

fn larger(largest: f64, cell: f64) -> f64 {
    cell.abs().max(largest)
}

/// Whether some column of a dataset needs a factor.
pub fn has_extreme_column(dataset: &Dataset) -> bool {
    let largest = dataset.cells.fold_axis(Axis(0), 0.0, |&largest, &cell| larger(largest, cell));
    largest.into_iter().any(|largest| factor(largest).is_some())
}

fn number(cells: ArrayView1<'_, f64>, scaling: Scaling, extra: usize) -> Input {
    let factor = factor(cells.iter().copied().fold(0.0, larger));
    let known = || cells.iter().filter(|cell| !cell.is_nan()).map(|cell| cell * factor.unwrap_or(1.0));
    let count = known().count().max(1) as f64;
    let mean = known().map(|cell| cell / count).sum::<f64>();
    let (low, high) = (known().reduce(f64::min).unwrap_or(0.0), known().reduce(f64::max).unwrap_or(0.0));
    let (offset, spread) = match scaling {
        Scaling::Range => (low, high - low),
        Scaling::Standard => (mean, (known().map(|cell| (cell - mean) * (cell - mean)).sum::<f64>() / count).sqrt()),
    };
    // A constant column says nothing, whatever a later file holds in it.
    let mut ramps =
        vec![Ramp { offset, scale: if high > low && spread.is_normal() { 1.0 / spread } else { 0.0 }, bound: BOUND }];
    if extra > 0 && high > low {
        let mut sorted: Vec<f64> = known().collect();
        sorted.sort_unstable_by(f64::total_cmp);
        let mut knots: Vec<f64> = (0..=extra).map(|knot| sorted[knot * (sorted.len() - 1) / extra]).collect();
        knots.dedup();
        // A lone ramp would only repeat the number itself.
        let between = knots.windows(2).filter(|pair| knots.len() > 2 && (pair[1] - pair[0]).is_normal());
        ramps.extend(between.map(|pair| Ramp {
            offset: pair[0].midpoint(pair[1]),
            scale: 2.0 / (pair[1] - pair[0]),
            bound: 1.0,
        }));
    }
    Input::Number { mean, ramps, factor }
}

/// Encoded rows with what is to be predicted.
pub struct Examples {
    inputs: Array2<f32>,
    /// For each row, a bit for each input that is not zero.
    nonzero: Vec<u64>,
    /// Each row's class, or its number in deviations from the mean.
    pub(crate) truths: Vec<f32>,
    /// Whether no input is negative.
    pub(crate) is_unsigned: bool,
}

impl Examples {
    pub fn new(inputs: Array2<f32>, truths: Vec<f32>) -> Self {
        let word = |chunk: &[f32]| (0..).zip(chunk).map(|(bit, &input)| u64::from(input != 0.0) << bit).sum::<u64>();
        let is_unsigned = inputs.iter().all(|input| input.is_sign_positive());
        let mut examples = Self { inputs, nonzero: Vec::new(), truths, is_unsigned };
        examples.nonzero =
            (0..examples.truths.len() as u32).flat_map(|row| examples.row(row).chunks(64)).map(word).collect();
        examples
    }

    pub(crate) fn encode(dataset: &Dataset, encoding: &Encoding) -> Self {
        let mut inputs = Vec::with_capacity(dataset.rows() * encoding.inputs());
        (0..dataset.rows()).for_each(|row| encoding.encode(dataset.row(row), &mut inputs));
        let inputs =
            Array2::from_shape_vec((dataset.rows(), encoding.inputs()), inputs).expect("whole rows were encoded");
        let scale = Scale::of(&dataset.numbers);
        let numbers = dataset.numbers.iter().map(|&number| scale.standard(number) as f32);
        Self::new(inputs, dataset.labels.all().iter().map(|&class| class as f32).chain(numbers).collect())
    }

    #[inline]
    pub(crate) fn row(&self, row: u32) -> &[f32] {
        let width = self.inputs.ncols();
        &self.inputs.as_slice().expect("inputs are stored row by row")[row as usize * width..][..width]
    }

    /// Has a row brought into the cache. Rows come in random order, which the processor cannot foresee.
    #[inline(always)]
    pub(crate) fn prefetch(&self, row: u32) {
        #[cfg(target_arch = "x86_64")]
        if let Some(sse) = pulp::core_arch::x86::Sse::try_new() {
            let fetch = |place: *const i8| sse._mm_prefetch::<{ std::arch::x86_64::_MM_HINT_T1 }>(place);
            let inputs = self.row(row);
            inputs.iter().step_by(16).chain(inputs.last()).for_each(|input| fetch(std::ptr::from_ref(input).cast()));
            fetch(self.nonzero(row).as_ptr().cast());
            fetch(std::ptr::from_ref(&self.truths[row as usize]).cast());
        }
        let _ = row;
    }

    /// Whether the rows are too many to stay in the cache.
    pub(crate) fn are_many(&self) -> bool {
        self.inputs.len() > 100_000
    }

    #[inline]
    pub(crate) fn nonzero(&self, row: u32) -> &[u64] {
        let words = self.inputs.ncols().div_ceil(64);
        &self.nonzero[row as usize * words..][..words]
    }
}
