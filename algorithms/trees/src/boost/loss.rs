//! What boosting minimises: each row's loss, and its slope and curvature, from the row's totals.
//!
//! The totals of one output stand together, for all rows. A slope points downhill, so Newton's step is the slope over
//! the curvature.

use std::ops::Range;

use eciton_data::{Dataset, Scale, Schema, Truth};
use eciton_learn::{Invalid, Loss};
use serde::{Deserialize, Serialize};

/// How many totals a row has. Of two classes, only the second has one.
pub fn outputs(schema: &Schema) -> usize {
    if schema.has_one_total() { 1 } else { schema.outputs() }
}

#[derive(Clone, Copy, Serialize, Deserialize)]
enum Shape {
    Squared,
    Quantile(f32),
    /// With its power: 1 is Poisson's, and 2 the gamma distribution's.
    Tweedie(f32),
    /// Each output by itself.
    Logistic,
    Softmax,
}

/// A loss, with the truths of the training rows.
#[derive(Serialize, Deserialize)]
pub struct Objective {
    shape: Shape,
    /// Each row's number: in deviations from the mean, or for Tweedie's loss as a multiple of the mean.
    numbers: Vec<f32>,
    /// For classes, the rows of each output in ascending order.
    members: Vec<Vec<u32>>,
    /// Empty if all rows count the same.
    pub weights: Vec<f32>,
    pub rows: usize,
    pub outputs: usize,
    /// Brings a total back to the scale of the number, or of its logarithm.
    pub scale: Scale,
}

/// `e^x` to about one part in a million, by operations that give the same bits in any vector.
#[inline(always)]
fn exp(x: f32) -> f32 {
    const ROUND: f32 = 12_582_912.0 + 127.0;
    let x = if x < -30.0 { -30.0 } else { x };
    let x = if x > 30.0 { 30.0 } else { x } * std::f32::consts::LOG2_E;
    let rounded = x + ROUND;
    let f = (x - (rounded - ROUND)) * std::f32::consts::LN_2;
    let series =
        [1.0 / 120.0, 1.0 / 24.0, 1.0 / 6.0, 0.5, 1.0, 1.0].iter().fold(1.0 / 720.0, |sum, term| sum * f + term);
    series * f32::from_bits(rounded.to_bits() << 23)
}

/// The number below which this share of the weight lies. It reorders the pairs of a number and its weight.
pub fn quantile_of(pairs: &mut [(f32, f32)], share: f32) -> f32 {
    pairs.sort_unstable_by(|a, b| a.0.total_cmp(&b.0).then(a.1.total_cmp(&b.1)));
    let mut left = f64::from(share) * pairs.iter().map(|pair| f64::from(pair.1)).sum::<f64>();
    let is_past = |pair: &&(f32, f32)| {
        left -= f64::from(pair.1);
        left <= 0.0
    };
    pairs.iter().find(is_past).or(pairs.last()).map_or(0.0, |pair| pair.0)
}

impl Objective {
    /// The loss suits the dataset's target.
    pub fn new(dataset: &Dataset, loss: Loss, quantile: f64, power: f64) -> Result<Self, Invalid> {
        let (rows, outputs) = (dataset.rows(), outputs(&dataset.schema));
        loss.check_numbers(power, dataset)?;
        let shape = match loss {
            _ if let Some(power) = loss.power(power) => Shape::Tweedie(power as f32),
            Loss::Quantile => Shape::Quantile(quantile as f32),
            _ if dataset.schema.target().is_number() => Shape::Squared,
            _ if dataset.schema.target().has_one_class() && outputs > 1 => Shape::Softmax,
            _ => Shape::Logistic,
        };
        let (mut scale, mut numbers, mut members) = (Scale { mean: 0.0, deviation: 1.0 }, Vec::new(), Vec::new());
        match (&dataset.truth, shape) {
            (Truth::Numbers(all), Shape::Tweedie(_)) => {
                let mean = Scale::of(all, &dataset.weights).mean;
                (scale.mean, numbers) =
                    (libm::log(mean), all.iter().map(|number| (number / mean).min(1e12) as f32).collect());
            }
            (Truth::Numbers(all), _) => {
                scale = Scale::of(all, &dataset.weights);
                numbers = all.iter().map(|&number| scale.standard(number).clamp(-1e12, 1e12) as f32).collect();
            }
            (Truth::Classes(labels), _) => {
                members = vec![Vec::new(); dataset.schema.outputs()];
                (0..rows)
                    .for_each(|row| labels.of(row).iter().for_each(|&class| members[class as usize].push(row as u32)));
                members.drain(..dataset.schema.outputs() - outputs);
            }
        }
        let weights = dataset.weights.unequal().unwrap_or_default().iter().map(|&weight| weight as f32).collect();
        Ok(Self { shape, numbers, members, weights, rows, outputs, scale })
    }

    /// The same loss, of some rows.
    pub fn select(&self, rows: &Range<u32>) -> Self {
        let select = |all: &[f32]| all.get(rows.start as usize..rows.end as usize).unwrap_or_default().to_vec();
        let members = self.members.iter().map(|members| within(members, rows)).collect();
        Self { numbers: select(&self.numbers), members, weights: select(&self.weights), rows: rows.len(), ..*self }
    }

    pub fn is_logarithm(&self) -> bool {
        matches!(self.shape, Shape::Tweedie(_))
    }

    #[inline]
    pub fn weight(&self, row: u32) -> f32 {
        self.weights.get(row as usize).copied().unwrap_or(1.0)
    }

    /// Each row's truth for one output: its number, or 1 if it has the class and otherwise 0.
    pub fn truths(&self, output: usize) -> Vec<f32> {
        let Some(members) = self.members.get(output) else { return self.numbers.clone() };
        let mut truths = vec![0.0; self.rows];
        members.iter().for_each(|&row| truths[row as usize] = 1.0);
        truths
    }

    /// The outputs, those whose rows are nearest to half of all first.
    pub fn most_even_outputs(&self) -> Vec<usize> {
        let mut outputs = Vec::from_iter(0..self.outputs);
        outputs.sort_by_key(|&output| self.members.get(output).map(|own| (2 * own.len()).abs_diff(self.rows)));
        outputs
    }

    /// How many rows have an output's class.
    pub fn rows_of(&self, output: usize) -> usize {
        self.members[output].len()
    }

    /// For a number: what to add to all totals, so that the mean or the quantile comes out right. Shrinking and early
    /// stopping leave it short. `all` has each row's total, and `held_out` some rows with theirs by members that did not
    /// learn from them.
    pub fn shift(&self, all: &[f32], held_out: &[(u32, f32)]) -> f64 {
        let mean = |of: &dyn Fn(f32, f32) -> f32| {
            let rows = (0..).zip(all.iter().zip(&self.numbers));
            rows.map(|(row, (&total, &number))| f64::from(of(total, number)) * f64::from(self.weight(row))).sum::<f64>()
                / self.rows as f64
        };
        match self.shape {
            Shape::Squared => mean(&|total, number| number - total) / mean(&|_, _| 1.0),
            Shape::Tweedie(_) => libm::log(mean(&|_, number| number) / mean(&|total, _| exp(total))),
            Shape::Quantile(share) => {
                let residuals =
                    held_out.iter().map(|&(row, total)| (self.numbers[row as usize] - total, self.weight(row)));
                quantile_of(&mut Vec::from_iter(residuals), share).into()
            }
            Shape::Logistic | Shape::Softmax => 0.0,
        }
    }

    /// The totals that are best for some rows if nothing is known of them.
    pub fn base(&self, rows: &[u32]) -> Vec<f32> {
        let total: f64 = rows.iter().map(|&row| f64::from(self.weight(row))).sum();
        let of_output = |output| {
            let truths = self.truths(output);
            let pairs = rows.iter().map(|&row| (truths[row as usize], self.weight(row)));
            let sum: f64 = pairs.clone().map(|(truth, weight)| f64::from(truth) * f64::from(weight)).sum();
            // A class that the rows lack counts for a tenth of a row.
            let own = sum.max(0.1);
            match self.shape {
                Shape::Squared => (sum / total.max(1e-30)) as f32,
                Shape::Quantile(share) => quantile_of(&mut Vec::from_iter(pairs), share),
                Shape::Tweedie(_) | Shape::Softmax => libm::log(own / total.max(0.1)) as f32,
                Shape::Logistic => libm::log(own / (total - sum).max(0.1)) as f32,
            }
        };
        (0..self.outputs).map(of_output).collect()
    }

    /// The share of the quantile loss, which has no curvature.
    pub fn quantile(&self) -> Option<f32> {
        if let Shape::Quantile(share) = self.shape { Some(share) } else { None }
    }

    pub fn residual(&self, totals: &[f32], row: u32) -> f32 {
        self.numbers[row as usize] - totals[row as usize]
    }

    /// Fills in the slope and the curvature of each total, times its row's weight.
    #[inline(always)]
    pub fn derive(&self, totals: &[f32], slopes: &mut [f32], curvatures: &mut [f32]) {
        let all = totals.iter().zip(slopes.iter_mut().zip(curvatures.iter_mut()));
        match self.shape {
            Shape::Squared => {
                for ((total, (slope, curvature)), number) in all.zip(&self.numbers) {
                    (*slope, *curvature) = (number - total, 1.0);
                }
            }
            Shape::Quantile(share) => {
                for ((total, (slope, curvature)), number) in all.zip(&self.numbers) {
                    (*slope, *curvature) = (if number > total { share } else { share - 1.0 }, 1.0);
                }
            }
            Shape::Tweedie(power) => {
                for ((total, (slope, curvature)), number) in all.zip(&self.numbers) {
                    let (seen, expected) = (number * exp((1.0 - power) * total), exp((2.0 - power) * total));
                    // With the mean of the two in place of the true curvature, no step is longer than 2.
                    (*slope, *curvature) = (seen - expected, 0.5 * (seen + expected));
                }
            }
            Shape::Logistic => {
                for (total, (slope, curvature)) in all {
                    let odds = exp(*total);
                    let rest = 1.0 / (1.0 + odds);
                    (*slope, *curvature) = (-odds * rest, odds * rest * rest);
                }
            }
            Shape::Softmax => self.softmax(totals, slopes, curvatures),
        }
        for (slopes, members) in slopes.chunks_exact_mut(self.rows).zip(&self.members) {
            members.iter().for_each(|&row| slopes[row as usize] += 1.0);
        }
        for own in slopes.chunks_exact_mut(self.rows).chain(curvatures.chunks_exact_mut(self.rows)) {
            for (number, weight) in own.iter_mut().zip(&self.weights) {
                *number *= weight;
            }
        }
    }

    #[inline(always)]
    fn softmax(&self, totals: &[f32], slopes: &mut [f32], curvatures: &mut [f32]) {
        let mut sums = vec![0.0; self.rows];
        for (totals, slopes) in totals.chunks_exact(self.rows).zip(slopes.chunks_exact_mut(self.rows)) {
            for ((total, slope), sum) in totals.iter().zip(slopes).zip(&mut sums) {
                *slope = exp(*total);
                *sum += *slope;
            }
        }
        for (slopes, curvatures) in slopes.chunks_exact_mut(self.rows).zip(curvatures.chunks_exact_mut(self.rows)) {
            for ((slope, curvature), sum) in slopes.iter_mut().zip(curvatures).zip(&sums) {
                let share = *slope / sum;
                (*slope, *curvature) = (-share, share * (1.0 - share));
            }
        }
    }

    /// The weighted loss of some rows, which ascend, up to a constant. `totals` has theirs, for each output.
    pub fn loss(&self, totals: &[Vec<f32>], rows: &[u32]) -> f64 {
        let mut losses = vec![0.0f32; rows.len()];
        let softplus = |total: f32| if total > 20.0 { total } else { libm::logf(1.0 + exp(total)) };
        for totals in totals {
            for ((loss, &total), &row) in losses.iter_mut().zip(totals).zip(rows) {
                let number = self.numbers.get(row as usize).copied().unwrap_or(0.0);
                // The integral of e^(factor x) from 0 to the total.
                let area = |factor: f32| if factor.abs() < 0.01 { total } else { (exp(factor * total) - 1.0) / factor };
                *loss += match self.shape {
                    Shape::Squared => (number - total) * (number - total),
                    Shape::Quantile(share) => (number - total) * if number > total { share } else { share - 1.0 },
                    Shape::Tweedie(power) => area(2.0 - power) - number * area(1.0 - power),
                    Shape::Logistic => softplus(total),
                    Shape::Softmax => exp(total),
                };
            }
        }
        if let Shape::Softmax = self.shape {
            losses.iter_mut().for_each(|sum| *sum = libm::logf(*sum));
        }
        let mut sum: f64 = losses.iter().zip(rows).map(|(&loss, &row)| f64::from(loss * self.weight(row))).sum();
        for (totals, members) in totals.iter().zip(&self.members) {
            let mut members = &members[..];
            for (&row, total) in rows.iter().zip(totals) {
                members = &members[members.iter().take_while(|&&member| member < row).count()..];
                sum -= if members.first() == Some(&row) { f64::from(total * self.weight(row)) } else { 0.0 };
            }
        }
        sum
    }
}

/// Those of some ascending rows that are in a range, numbered from its start.
pub fn within(rows: &[u32], range: &Range<u32>) -> Vec<u32> {
    let [start, end] = [range.start, range.end].map(|row| rows.partition_point(|&own| own < row));
    rows[start..end].iter().map(|row| row - range.start).collect()
}
