//! From a dataset's cells to a network's inputs, fitted on training rows alone.

use eciton_data::{Bulk, Dataset, Scale, Schema};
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
    /// One input for each of so many values; all zero for a missing one. A column that names its rows has none.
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
/// A nominal column names its rows if it has more than this share of a value for each cell.
const NAMES: f64 = 0.9;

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
        let columns = dataset.schema.attributes.iter().zip(dataset.cells.dense().axis_iter(Axis(1)));
        let input = |(attribute, cells): (&eciton_data::Attribute, _)| match &attribute.values {
            Some(values) if names_rows(values.len(), cells) => Input::OneHot(0),
            Some(values) => Input::OneHot(values.len()),
            None => number(cells, scaling, ramps as usize, dataset.schema.target().is_number()),
        };
        Self(columns.inspect(|_| stop_if_cancelled()).map(input).collect())
    }

    pub fn inputs(&self) -> usize {
        self.0.iter().map(Input::width).sum()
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
        let fits = |(input, attribute): (&Input, &eciton_data::Attribute)| match (input, &attribute.values) {
            (Input::OneHot(inputs), Some(values)) => [0, values.len()].contains(inputs),
            (input, values) => matches!(input, Input::Number { .. }) && values.is_none(),
        };
        self.0.len() == schema.attributes.len() && self.0.iter().zip(&schema.attributes).all(fits)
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

/// A network could only memorise such a column, and its file would then list the names.
fn names_rows(values: usize, cells: ArrayView1<'_, f64>) -> bool {
    values >= 10 && values as f64 > NAMES * cells.iter().filter(|cell| !cell.is_nan()).count() as f64
}

/// The mean of some numbers, and the ramp that scales them. That of a constant column says nothing, whatever a later file holds in it.
fn scaled(numbers: impl Iterator<Item = f64> + Clone, scaling: Scaling) -> (f64, Ramp) {
    let count = numbers.clone().count().max(1) as f64;
    let mean = numbers.clone().map(|cell| cell / count).sum::<f64>();
    let [low, high] = [f64::min, f64::max].map(|further| numbers.clone().reduce(further).unwrap_or(0.0));
    let (offset, spread) = match scaling {
        Scaling::Range => (low, high - low),
        Scaling::Standard => (mean, (numbers.map(|cell| (cell - mean) * (cell - mean)).sum::<f64>() / count).sqrt()),
    };
    (mean, Ramp { offset, scale: if high > low && spread.is_normal() { 1.0 / spread } else { 0.0 }, bound: BOUND })
}

/// Far outliers have no part in the scaling, and enter no further out than the other cells. With `has_tails` a second
/// input is scaled with them, since a numeric target may keep growing with them.
fn number(cells: ArrayView1<'_, f64>, scaling: Scaling, extra: usize, has_tails: bool) -> Input {
    let bulk = Bulk::of(cells.iter().copied()).unwrap_or(Bulk::at(0.0));
    let factor = factor(bulk.low.abs().max(bulk.high.abs()));
    let times = |cell: &f64| cell * factor.unwrap_or(1.0);
    let known = || cells.iter().filter(|&&cell| bulk.holds(cell)).map(times);
    let ((mean, first), low, high) = (scaled(known(), scaling), times(&bulk.low), times(&bulk.high));
    let mut ramps = vec![first];
    if bulk.has_outliers() {
        ramps[0].bound = (high - first.offset).max(first.offset - low) * first.scale;
        let whole = has_tails.then(|| scaled(cells.iter().filter(|cell| !cell.is_nan()).map(times), scaling).1);
        ramps.extend(whole.filter(|whole| whole.scale > 0.0));
    }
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
        let scale = Scale::of(dataset.numbers(), eciton_data::Weights::EQUAL);
        let numbers = dataset.numbers().iter().map(|&number| scale.standard(number) as f32);
        Self::new(inputs, dataset.labels().all().iter().map(|&class| class as f32).chain(numbers).collect())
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

    /// The mean over the rows of the sum of their inputs' squares.
    pub(crate) fn mean_square_length(&self) -> f64 {
        self.inputs.iter().map(|&input| f64::from(input) * f64::from(input)).sum::<f64>() / self.truths.len() as f64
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
