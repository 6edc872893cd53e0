//! What the totals of a card are fitted to, and the loss over all rows with its derivatives.

use eciton_data::{Labels, Scale, Weights};

use super::lanes::{Column, Lanes, LogSum, at, column, dot, multiply};
use super::loss::{NumberLoss, RowLoss};
use crate::noise;

const SCANNED: usize = 16;

/// What the outputs stand for.
#[derive(Clone, Copy, PartialEq)]
pub enum Family {
    /// Each output is the log-odds of a class.
    Logistic,
    Softmax,
    /// Each output is a [component](super::components) of the classes, under a squared error.
    Components,
    /// The one output is a number. The scale of its [`noise`] is fitted too.
    Number(NumberLoss),
}

#[derive(Clone)]
pub struct Targets {
    pub family: Family,
    /// The true values, for each output.
    pub truths: Vec<Column>,
    /// 1 for each row, and so 0 in the lanes after the last.
    pub ones: Column,
    /// The weights of the rows. Unless `is_weighted`, each is 1, or 0 for a row that is held out.
    row_weights: Column,
    is_weighted: bool,
    /// For a number, the least loss that each row can have.
    floors: Column,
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
        let (row_weights, is_weighted) = (column((0..rows).map(|row| weights.of(row))), weights.unequal().is_some());
        let floors = if let Family::Number(loss) = family {
            let best = column((0..rows).map(|row| loss.best_total(at(&truths[0], row))));
            truths[0].iter().zip(best).map(|(&truth, total)| loss.of(truth, total).value).collect()
        } else {
            Column::new()
        };
        Self { family, truths, ones: column(vec![1.0; rows]), row_weights, is_weighted, floors }
    }

    /// The same, where only the rows that have a 1 count.
    #[must_use]
    pub fn of_rows(&self, marks: &Column) -> Self {
        let mut own = self.clone();
        multiply(&mut own.row_weights, &self.row_weights, marks);
        own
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

    /// For a number, with the [scale](NumberLoss::scale) of its loss.
    pub fn number(loss: NumberLoss, numbers: &[f64], scale: Scale, weights: &Weights) -> Self {
        let truths = column(numbers.iter().map(|&number| loss.truth(number, scale)));
        Self::new(Family::Number(loss), vec![truths], numbers.len(), weights)
    }

    #[inline(always)]
    pub fn row_weights(&self) -> &Column {
        &self.row_weights
    }

    /// Sets the residuals and the curvatures from the totals, and returns the loss.
    #[inline(always)]
    pub fn judge(&self, outputs: &mut Outputs) -> f64 {
        match (self.family, self.is_weighted) {
            (Family::Number(loss), _) => self.judge_number(loss, outputs),
            (Family::Softmax, false) => self.judge_softmax::<false>(outputs),
            (Family::Softmax, true) => self.judge_softmax::<true>(outputs),
            (_, false) => self.judge_each::<false>(outputs),
            (_, true) => self.judge_each::<true>(outputs),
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

    /// The scale of the noise is the one that suits the mean loss, so prices mean the same at any level of noise. For a
    /// quantile the noise has an asymmetric Laplace distribution. Otherwise twice the loss stands for a squared error.
    #[inline(always)]
    fn judge_number(&self, loss: NumberLoss, Outputs { totals, residuals, curvatures }: &mut Outputs) -> f64 {
        let (weights, mut sum) = (self.row_weights(), Lanes::default());
        for (at, &weight) in weights.iter().enumerate() {
            let RowLoss { value, slope, curvature } = loss.of(self.truths[0][at], totals[0][at]);
            sum = sum + (value - self.floors[at]).max(Lanes::default()) * weight;
            (residuals[0][at], curvatures[0][at]) = (slope * weight, curvature * weight);
        }
        let (sum, rows, is_quantile) = (sum.sum(), dot(&self.ones, weights), matches!(loss, NumberLoss::Quantile(_)));
        let squares = if is_quantile { sum * sum / rows } else { 2.0 * sum };
        let precision = 1.0 / noise::variance(squares, rows);
        let steepness = Lanes::all(if is_quantile { precision * sum / rows } else { precision });
        for (residual, curvature) in residuals[0].iter_mut().zip(&mut curvatures[0]) {
            (*residual, *curvature) = (*residual * steepness, *curvature * Lanes::all(precision));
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
