//! What the totals of a card are fitted to, and the loss over all rows with its derivatives.

use eciton_data::{Labels, Scale, Weights};

use super::lanes::{Column, LANES, Lanes, LogSum, column, dot};
use super::loss::Loss;
use crate::noise;

const SCANNED: usize = 16;

/// What the outputs stand for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Family {
    /// Each output is the log-odds of a class.
    Logistic,
    Softmax,
    /// Each output is a [component](super::components) of the classes, under a squared error.
    Components,
    /// The one output is a number. The scale of its [`noise`] is fitted too.
    Number(Loss),
}

pub struct Targets {
    pub family: Family,
    /// The true values, for each output.
    pub truths: Vec<Column>,
    /// 1 for each row, and so 0 in the lanes after the last.
    pub ones: Column,
    /// The weights of the rows, which have a mean of 1. `None` if all are 1.
    row_weights: Option<Column>,
}

/// By output and row: the total of points, and the loss's slope downhill and its curvature there.
#[derive(Clone)]
pub struct Outputs {
    pub totals: Vec<Column>,
    pub residuals: Vec<Column>,
    pub curvatures: Vec<Column>,
}

impl Targets {
    pub fn new(family: Family, truths: Vec<Column>, rows: usize, weights: &Weights) -> Self {
        let row_weights = weights.unequal().map(|all| column(all.iter().copied()));
        Self { family, truths, ones: column(vec![1.0; rows]), row_weights }
    }

    /// An output for each of these classes.
    pub fn of_classes(family: Family, classes: std::ops::Range<usize>, labels: &Labels, weights: &Weights) -> Self {
        let has = |row, class: usize| labels.of(row).binary_search(&(class as u32)).is_ok();
        let truth = |class| column((0..labels.rows()).map(|row| f64::from(has(row, class))));
        Self::new(family, classes.map(truth).collect(), labels.rows(), weights)
    }

    /// For one class a row. Of two classes, only the second has an output.
    pub fn flat(classes: usize, labels: &Labels, weights: &Weights) -> Self {
        match classes {
            2 => Self::of_classes(Family::Logistic, 1..2, labels, weights),
            _ => Self::of_classes(Family::Softmax, 0..classes, labels, weights),
        }
    }

    /// For a number. It is fitted in deviations from its mean.
    pub fn number(loss: Loss, numbers: &[f64], scale: Scale, weights: &Weights) -> Self {
        let truths = column(numbers.iter().map(|&number| scale.standard(number)));
        Self::new(Family::Number(loss), vec![truths], numbers.len(), weights)
    }

    #[inline(always)]
    pub fn row_weights(&self) -> &Column {
        self.row_weights.as_ref().unwrap_or(&self.ones)
    }

    /// Sets the residuals and the curvatures from the totals, and returns the loss.
    #[inline(always)]
    pub fn judge(&self, outputs: &mut Outputs) -> f64 {
        match (self.family, &self.row_weights) {
            (Family::Number(loss), _) => self.judge_number(loss, outputs),
            (Family::Softmax, None) => self.judge_softmax::<false>(outputs),
            (Family::Softmax, Some(_)) => self.judge_softmax::<true>(outputs),
            (_, None) => self.judge_each::<false>(outputs),
            (_, Some(_)) => self.judge_each::<true>(outputs),
        }
    }

    #[inline(always)]
    fn judge_softmax<const WEIGHTED: bool>(&self, Outputs { totals, residuals, curvatures }: &mut Outputs) -> f64 {
        let (one, mut plain, mut logs) = (Lanes::all(1.0), Lanes::default(), LogSum::<WEIGHTED>::new());
        for (at, &weight) in self.row_weights().iter().enumerate() {
            let (mut most, mut sum) = (totals[0][at], Lanes::default());
            for totals in &totals[1..] {
                most = most.max(totals[at]);
            }
            for (totals, odds) in totals.iter().zip(residuals.iter_mut()) {
                odds[at] = (totals[at] - most).exp();
                sum = sum + odds[at];
            }
            logs.add(sum, weight);
            let scale = one / sum;
            for (output, truths) in self.truths.iter().enumerate() {
                let (truth, share) = (truths[at] * weight, residuals[output][at] * scale);
                plain = plain + truth * (most - totals[output][at]);
                (residuals[output][at], curvatures[output][at]) =
                    (truth - share * weight, share * weight * (one - share));
            }
        }
        plain.sum() + logs.total()
    }

    /// For outputs that do not bear on each other.
    #[inline(always)]
    fn judge_each<const WEIGHTED: bool>(&self, Outputs { totals, residuals, curvatures }: &mut Outputs) -> f64 {
        let (zero, one) = (Lanes::default(), Lanes::all(1.0));
        let (mut plain, mut logs) = (zero, LogSum::<WEIGHTED>::new());
        for (output, truths) in self.truths.iter().enumerate() {
            let slopes = residuals[output].iter_mut().zip(&mut curvatures[output]);
            for (((residual, curvature), &total), (&truth, &weight)) in
                slopes.zip(&totals[output]).zip(truths.iter().zip(self.row_weights()))
            {
                if self.family == Family::Components {
                    (*residual, *curvature) = ((truth - total) * weight, weight);
                    plain = plain + *residual * (truth - total) * Lanes::all(0.5);
                } else {
                    let odds = (zero - total.max(zero - total)).exp();
                    let likelier = one / (one + odds);
                    let share = total.zip(odds, |total, odds| if total < 0.0 { odds } else { 1.0 }) * likelier;
                    logs.add(one + odds, weight);
                    plain = plain + weight * total.max(zero) - weight * truth * total;
                    (*residual, *curvature) = ((truth - share) * weight, odds * likelier * likelier * weight);
                }
            }
        }
        plain.sum() + logs.total()
    }

    /// Twice the loss stands for the squared error of normal noise. So prices mean the same at any level of noise.
    #[inline(always)]
    fn judge_number(&self, loss: Loss, Outputs { totals, residuals, curvatures }: &mut Outputs) -> f64 {
        let (weights, mut values) = (self.row_weights(), self.truths[0].clone());
        let slopes = residuals[0].iter_mut().zip(&mut curvatures[0]);
        for ((residual, curvature), (value, total)) in slopes.zip(values.iter_mut().zip(&totals[0])) {
            for lane in 0..LANES {
                let own = loss.of_error(value.0[lane] - total.0[lane]).unwrap_or_default();
                (value.0[lane], residual.0[lane], curvature.0[lane]) = (own.value, own.slope, own.curvature);
            }
        }
        let (squares, rows) = (2.0 * dot(&values, weights), dot(&self.ones, weights));
        let precision = Lanes::all(1.0 / noise::variance(squares, rows));
        for ((residual, curvature), &weight) in residuals[0].iter_mut().zip(&mut curvatures[0]).zip(weights) {
            (*residual, *curvature) = (*residual * weight * precision, *curvature * weight * precision);
        }
        -noise::log_likelihood(squares, rows)
    }

    /// The second derivative of the loss when the totals move by these changes.
    #[inline(always)]
    pub fn curvature(&self, outputs: &Outputs, changes: &[Column]) -> f64 {
        let mut sum = Lanes::default();
        for (at, &weight) in self.row_weights().iter().enumerate() {
            let mut mean = Lanes::default();
            for (output, changes) in changes.iter().enumerate() {
                if self.family == Family::Softmax {
                    let weighted = (self.truths[output][at] * weight - outputs.residuals[output][at]) * changes[at];
                    (sum, mean) = (sum + weighted * changes[at], mean + weighted);
                } else {
                    sum = sum + outputs.curvatures[output][at] * changes[at] * changes[at];
                }
            }
            if self.family == Family::Softmax {
                sum = sum - mean * mean / weight.max(Lanes::all(f64::MIN_POSITIVE));
            }
        }
        sum.sum()
    }

    /// How many of the outputs make a short list of lines. Of components, the first tell most.
    pub fn scanned(&self) -> usize {
        self.truths.len().min(if self.family == Family::Components { SCANNED } else { usize::MAX })
    }

    /// The factor for a gain that was summed over the outputs one by one. The outputs of a softmax overlap.
    pub fn overlap(&self) -> f64 {
        if self.family == Family::Softmax { 1.0 - 1.0 / self.truths.len() as f64 } else { 1.0 }
    }
}
