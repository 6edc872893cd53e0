//! What the totals of a card are fitted to, and by which loss.

use eciton_data::{Labels, Scale};

use super::lanes::{Column, Lanes, LogSum, column, dot};
use crate::noise;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Loss {
    /// Each output is the logarithm of the odds of a class.
    Logistic,
    Softmax,
    Squared,
    /// The one output is a number, with normal [`noise`].
    Normal,
}

pub struct Targets {
    pub loss: Loss,
    /// For each output.
    pub truths: Vec<Column>,
    /// 1 for each row, and so 0 in the lanes after the last.
    pub ones: Column,
}

/// By output and row: the total of points, and the loss's slope downhill and its curvature there.
#[derive(Clone)]
pub struct Outputs {
    pub totals: Vec<Column>,
    pub residuals: Vec<Column>,
    pub curvatures: Vec<Column>,
}

impl Targets {
    /// An output for each of these classes.
    pub fn of_classes(loss: Loss, classes: impl Iterator<Item = usize>, labels: &Labels) -> Self {
        let truth = |class| column((0..labels.rows()).map(|row| f64::from(labels.of(row).contains(&(class as u32)))));
        Self::new(loss, classes.map(truth).collect(), labels.rows())
    }

    /// For one class a row. Of two classes, only the second has an output.
    pub fn flat(classes: usize, labels: &Labels) -> Self {
        match classes {
            2 => Self::of_classes(Loss::Logistic, 1..2, labels),
            _ => Self::of_classes(Loss::Softmax, 0..classes, labels),
        }
    }

    /// For a number. It is fitted in deviations from its mean.
    pub fn number(numbers: &[f64], scale: Scale) -> Self {
        Self::new(Loss::Normal, vec![column(numbers.iter().map(|&number| scale.standard(number)))], numbers.len())
    }

    pub fn new(loss: Loss, truths: Vec<Column>, rows: usize) -> Self {
        Self { loss, truths, ones: column(vec![1.0; rows]) }
    }

    /// Sets the residuals and the curvatures from the totals, and returns the loss.
    #[inline(always)]
    pub fn judge(&self, Outputs { totals, residuals, curvatures }: &mut Outputs) -> f64 {
        let (zero, one) = (Lanes::default(), Lanes::all(1.0));
        let (mut plain, mut logs) = (zero, LogSum::new());
        if self.loss == Loss::Normal {
            return self.judge_number(&totals[0], &mut residuals[0], &mut curvatures[0]);
        }
        if self.loss == Loss::Softmax {
            for (at, &live) in self.ones.iter().enumerate() {
                let (mut most, mut sum) = (totals[0][at], zero);
                for totals in &totals[1..] {
                    most = most.max(totals[at]);
                }
                for (totals, weights) in totals.iter().zip(residuals.iter_mut()) {
                    weights[at] = (totals[at] - most).exp();
                    sum = sum + weights[at];
                }
                logs.add((sum * live).max(one));
                let scale = live / sum;
                for (output, truths) in self.truths.iter().enumerate() {
                    let share = residuals[output][at] * scale;
                    plain = plain + truths[at] * (most - totals[output][at]);
                    (residuals[output][at], curvatures[output][at]) = (truths[at] - share, share * (one - share));
                }
            }
            return plain.sum() + logs.total();
        }
        for (output, truths) in self.truths.iter().enumerate() {
            let slopes = residuals[output].iter_mut().zip(&mut curvatures[output]);
            for (((residual, curvature), &total), (&truth, &live)) in
                slopes.zip(&totals[output]).zip(truths.iter().zip(&self.ones))
            {
                if self.loss == Loss::Squared {
                    (*residual, *curvature) = (truth - total, live);
                    plain = plain + *residual * *residual * Lanes::all(0.5);
                } else {
                    let odds = (zero - total.max(zero - total)).exp() * live;
                    let likelier = live / (one + odds);
                    let share = total.zip(odds, |total, odds| if total < 0.0 { odds } else { 1.0 }) * likelier;
                    logs.add(one + odds);
                    plain = plain + total.max(zero) - truth * total;
                    (*residual, *curvature) = (truth - share, odds * likelier * likelier);
                }
            }
        }
        plain.sum() + logs.total()
    }

    #[inline(always)]
    fn judge_number(&self, totals: &Column, residuals: &mut Column, curvatures: &mut Column) -> f64 {
        for ((residual, &truth), &total) in residuals.iter_mut().zip(&self.truths[0]).zip(totals) {
            *residual = truth - total;
        }
        let (squares, rows) = (dot(residuals, residuals), dot(&self.ones, &self.ones));
        let precision = Lanes::all(1.0 / noise::variance(squares, rows));
        for ((residual, curvature), &live) in residuals.iter_mut().zip(curvatures).zip(&self.ones) {
            (*residual, *curvature) = (*residual * precision, live * precision);
        }
        -noise::log_likelihood(squares, rows)
    }

    /// The second derivative of the loss when the totals move by these changes.
    #[inline(always)]
    pub fn curvature(&self, outputs: &Outputs, changes: &[Column]) -> f64 {
        let mut sum = Lanes::default();
        for at in 0..self.ones.len() {
            let mut mean = Lanes::default();
            for (output, changes) in changes.iter().enumerate() {
                if self.loss == Loss::Softmax {
                    let weighted = (self.truths[output][at] - outputs.residuals[output][at]) * changes[at];
                    (sum, mean) = (sum + weighted * changes[at], mean + weighted);
                } else {
                    sum = sum + outputs.curvatures[output][at] * changes[at] * changes[at];
                }
            }
            sum = sum - mean * mean;
        }
        sum.sum()
    }

    /// What a gain is multiplied by when it was summed over the outputs one by one. Those of a softmax overlap.
    pub fn overlap(&self) -> f64 {
        if self.loss == Loss::Softmax { 1.0 - 1.0 / self.truths.len() as f64 } else { 1.0 }
    }
}
