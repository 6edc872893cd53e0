//! From a dataset's cells to a network's inputs, fitted on training rows alone.

use eciton_data::{Attribute, Bulk, Dataset, Schema, Weights};
use eciton_learn::{description as neutral, stop_if_cancelled};
use ndarray::{Array2, ArrayView1, Axis};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Scaling {
    Range,
    Standard,
}

/// How one attribute enters a network.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Input {
    /// One input for each ramp, with `mean` for a missing number.
    Number {
        mean: f64,
        ramps: Vec<Ramp>,
        /// A power of two that multiplies each cell first, if the column's sums would otherwise overflow or vanish.
        #[serde(skip_serializing_if = "Option::is_none")]
        factor: Option<f64>,
    },
    /// The number of inputs: one for each value, all zero for a missing cell. A column of identifiers gets none.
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
pub(crate) const BOUND: f64 = 1e6;
/// A nominal column holds identifiers if it has more values than this share of its cells.
const NAMES: f64 = 0.9;

impl Input {
    pub(crate) fn fit(
        dataset: &Dataset,
        attribute: &Attribute,
        cells: ArrayView1<'_, f64>,
        scaling: Scaling,
        ramps: u32,
    ) -> Self {
        match &attribute.values {
            Some(values) if names_rows(values.len(), cells) => Self::OneHot(0),
            Some(values) => Self::OneHot(values.len()),
            None => number(cells, &dataset.weights, scaling, ramps as usize, dataset.schema.target().is_number()),
        }
    }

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
        let input = |(attribute, cells)| Input::fit(dataset, attribute, cells, scaling, ramps);
        Self(columns.inspect(|_| stop_if_cancelled()).map(input).collect())
    }

    pub fn inputs(&self) -> usize {
        self.0.iter().map(Input::width).sum()
    }

    /// For each attribute, the place of its first input.
    pub(crate) fn starts(&self) -> Vec<usize> {
        self.0.iter().scan(0, |end, input| Some(std::mem::replace(end, *end + input.width()))).collect()
    }

    pub(crate) fn describe(&self) -> Vec<neutral::Input> {
        let mut all = Vec::new();
        for (attribute, input) in self.0.iter().enumerate() {
            match *input {
                Input::OneHot(values) => all.extend((0..values).map(|value| neutral::Input::value(attribute, value))),
                Input::Number { mean: missing, ref ramps, factor } => {
                    let factor = factor.unwrap_or(1.0);
                    all.extend(ramps.iter().map(|&Ramp { offset, scale, bound }| {
                        neutral::Input::scaled(attribute, neutral::Scaling { factor, missing, offset, scale, bound })
                    }))
                }
            }
        }
        all
    }

    pub(crate) fn fits(&self, schema: &Schema) -> bool {
        let fits = |(input, attribute): (&Input, &Attribute)| match (input, &attribute.values) {
            (Input::OneHot(inputs), Some(values)) => [0, values.len()].contains(inputs),
            (input, values) => matches!(input, Input::Number { .. }) && values.is_none(),
        };
        self.0.len() == schema.attributes.len() && self.0.iter().zip(&schema.attributes).all(fits)
    }

    /// The inputs of some rows.
    pub(crate) fn encode<'a>(&self, rows: impl ExactSizeIterator<Item = &'a [f64]>) -> Array2<f32> {
        let shape = (rows.len(), self.inputs());
        let mut inputs = Vec::with_capacity(shape.0 * shape.1);
        for row in rows.inspect(|_| stop_if_cancelled()) {
            self.0.iter().zip(row).for_each(|(input, &cell)| input.encode(cell, &mut inputs));
        }
        Array2::from_shape_vec(shape, inputs).expect("whole rows were encoded")
    }
}

/// The power of two that brings a column within about 1e-120 to 1e120, where its variance and its inverse are finite.
pub(crate) fn factor(largest: f64) -> f64 {
    let exponent = libm::frexp(largest).1;
    if exponent.abs() > 400 { libm::ldexp(1.0, -700 * exponent.signum()) } else { 1.0 }
}

/// A network could only memorise a column of identifiers, and its model file would then list them.
fn names_rows(values: usize, cells: ArrayView1<'_, f64>) -> bool {
    values >= 10 && values as f64 > NAMES * cells.iter().filter(|cell| !cell.is_nan()).count() as f64
}

/// The mean of some cells, each with its weight, and the ramp that scales them. A constant column's input is always 0.
fn scaled(cells: impl Iterator<Item = (f64, f64)> + Clone, scaling: Scaling) -> (f64, Ramp) {
    let total = cells.clone().map(|(_, weight)| weight).sum::<f64>();
    let mean = cells.clone().map(|(cell, weight)| cell / total * weight).sum::<f64>();
    let [low, high] = [f64::min, f64::max].map(|end| cells.clone().map(|(cell, _)| cell).reduce(end).unwrap_or(0.0));
    let squares = cells.map(|(cell, weight)| (cell - mean) * (cell - mean) * weight);
    let (offset, spread) = match scaling {
        Scaling::Range => (low, high - low),
        Scaling::Standard => (mean, (squares.sum::<f64>() / total).sqrt()),
    };
    (mean, Ramp { offset, scale: if high > low && spread.is_normal() { 1.0 / spread } else { 0.0 }, bound: BOUND })
}

/// Far outliers have no part in the scaling, and are clipped to the range of the other cells. With `has_tails`, a second
/// input is scaled with the outliers, since a numeric target may keep growing with them.
fn number(cells: ArrayView1<'_, f64>, weights: &Weights, scaling: Scaling, extra: usize, has_tails: bool) -> Input {
    let bulk = Bulk::of(cells.iter().copied()).unwrap_or(Bulk::at(0.0));
    let factor = factor(bulk.low.abs().max(bulk.high.abs()));
    let weighted = |(row, cell): (usize, &f64)| (cell * factor, weights.of(row));
    let known = || cells.iter().enumerate().filter(|&(_, &cell)| bulk.holds(cell)).map(weighted);
    let ((mean, first), low, high) = (scaled(known(), scaling), bulk.low * factor, bulk.high * factor);
    let mut ramps = vec![first];
    if bulk.has_outliers() {
        ramps[0].bound = ((high - first.offset).max(first.offset - low) * first.scale).min(BOUND);
        let all = cells.iter().enumerate().filter(|(_, cell)| !cell.is_nan()).map(weighted);
        ramps.extend(has_tails.then(|| scaled(all, scaling).1).filter(|whole| whole.scale > 0.0));
    }
    if extra > 0 && high > low {
        let mut sorted: Vec<f64> = known().map(|(cell, _)| cell).collect();
        sorted.sort_unstable_by(f64::total_cmp);
        let mut knots: Vec<f64> = (0..=extra).map(|knot| sorted[knot * (sorted.len() - 1) / extra]).collect();
        knots.dedup();
        // The knots go by rows and not by weight, so that light rows get their thresholds too. A lone ramp would only
        // repeat the number itself.
        let between = knots.windows(2).filter(|pair| knots.len() > 2 && (pair[1] - pair[0]).is_normal());
        ramps.extend(between.map(|pair| Ramp {
            offset: pair[0].midpoint(pair[1]),
            scale: 2.0 / (pair[1] - pair[0]),
            bound: 1.0,
        }));
    }
    Input::Number { mean, ramps, factor: (factor != 1.0).then_some(factor) }
}
