//! The paper's seven quality functions, and users' own. Higher is better for all of them.

use eciton_colony::formula::{Formula, Variables, finite};
use eciton_data::Weights;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::network::Network;

/// Probabilities are kept this far from 0 and 1, where a logarithm would be infinite.
const MARGIN: f64 = 1e-7;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Quality {
    #[serde(rename = "acc")]
    Accuracy,
    Cpe,
    #[serde(rename = "cpe2")]
    CpePower,
    #[serde(rename = "cpem")]
    CpeMedian,
    #[serde(rename = "qlf")]
    QuadraticLoss,
    #[serde(rename = "ce")]
    CrossEntropy,
    #[serde(rename = "bir")]
    InformationReward,
}

/// The variables of `quality_formula`.
pub struct OfRow;

impl Variables for OfRow {
    const NAMES: &'static [&'static str] = &["p", "prior", "y", "correct", "classes", "connections", "possible"];
    const OF_CLASS: usize = 3;
}

/// The place of the variable `connections`, which takes a pass over the network to count.
const CONNECTIONS: usize = 5;

/// Equation 5: a network's outputs as probabilities.
pub(crate) fn probabilities(outputs: &[f32]) -> impl Iterator<Item = f64> {
    let total: f64 = outputs.iter().map(|&output| f64::from(output)).sum();
    outputs.iter().map(move |&output| f64::from(output) / total)
}

/// Whether the true class is the likeliest. Ties go to the first.
fn is_correct(p: &[f64], truth: usize) -> bool {
    (0..p.len()).all(|k| p[k] < p[truth] || p[k] == p[truth] && k >= truth)
}

/// Scores a network's predictions of classes on the validation rows.
pub(crate) struct Judge<'a> {
    pub quality: Quality,
    /// It takes the place of `quality`.
    pub formula: Option<&'a Formula<OfRow>>,
    pub power: f64,
    /// Each class's share of the learning rows.
    pub priors: &'a [f64],
    /// The weights of the validation rows.
    pub weights: &'a Weights,
}

impl Judge<'_> {
    /// `outputs` has the network's outputs for each row, and `truths` each row's class.
    pub fn score(&self, network: &Network, outputs: &[f32], truths: impl Iterator<Item = f32>) -> f64 {
        let (priors, classes, mut p) = (self.priors, self.priors.len(), Vec::new());
        let mut calculator = self.formula.map(Formula::calculator);
        let counts = self.formula.is_some_and(|formula| formula.uses(CONNECTIONS));
        let connections = if counts { network.connections() as f64 } else { 0.0 };
        let possible = network.shape.possible_connections() as f64;
        let scores = outputs.chunks(classes).zip(truths.map(|truth| truth as usize)).map(|(outputs, truth)| {
            p.clear();
            p.extend(probabilities(outputs));
            let Some(calculator) = &mut calculator else { return self.row(&p, truth) };
            let correct = is_correct(&p, truth).into();
            let variables = [p[truth], priors[truth], 1.0, correct, classes as f64, connections, possible];
            calculator.value(&variables, classes, |k, own| own.copy_from_slice(&[p[k], priors[k], (k == truth).into()]))
        });
        match (self.quality, self.formula) {
            (Quality::CpeMedian, None) => median(scores, self.weights),
            _ => finite(mean(scores, self.weights)),
        }
    }

    fn row(&self, p: &[f64], truth: usize) -> f64 {
        let error = 1.0 - p[truth];
        match self.quality {
            Quality::Accuracy => is_correct(p, truth).into(),
            Quality::Cpe | Quality::CpeMedian => 1.0 - error,
            Quality::CpePower if self.power == 2.0 => 1.0 - error * error,
            Quality::CpePower => 1.0 - libm::pow(error, self.power),
            Quality::QuadraticLoss => {
                1.0 - (0..).zip(p).map(|(k, p)| p - f64::from(k == truth)).map(|miss| miss * miss).sum::<f64>()
            }
            Quality::CrossEntropy => 1.0 + log(p[truth]),
            Quality::InformationReward => self.information_reward(p, truth),
        }
    }

    /// Equations 19 to 21, with the leading `1 -` that the printed penalty lacks.
    fn information_reward(&self, p: &[f64], truth: usize) -> f64 {
        let occurring = || (0..p.len()).filter(|&k| self.priors[k] > 0.0);
        let reward = |k: usize| match k == truth {
            true => 1.0 - log(p[k]) / log(self.priors[k]),
            false => 1.0 - log(1.0 - p[k]) / log(1.0 - self.priors[k]),
        };
        let classes = occurring().count() as f64;
        let phi = 50.0 / classes;
        phi + occurring().map(reward).sum::<f64>() / classes / phi
    }
}

/// The quality for a number: 1 less the mean squared error, in variances of the training rows.
pub(crate) fn explained_variance(outputs: &[f32], truths: impl Iterator<Item = f32>, weights: &Weights) -> f64 {
    let misses = outputs.iter().zip(truths).map(|(&output, truth)| f64::from(output) - f64::from(truth));
    1.0 - mean(misses.map(|miss| miss * miss), weights)
}

fn mean(scores: impl Iterator<Item = f64>, weights: &Weights) -> f64 {
    let mut rows = 0;
    let sum: f64 = scores.enumerate().inspect(|_| rows += 1).map(|(row, score)| score * weights.of(row)).sum();
    sum / weights.total(rows)
}

fn median(scores: impl Iterator<Item = f64>, weights: &Weights) -> f64 {
    let mut rows = Vec::from_iter(scores.enumerate());
    rows.sort_by(|one, other| one.1.total_cmp(&other.1));
    let (half, mut sum) = (weights.total(rows.len()) / 2.0, 0.0);
    let sums = Vec::from_iter(rows.iter().map(|&(row, _)| {
        sum += weights.of(row);
        sum
    }));
    (rows[sums.partition_point(|&sum| sum < half)].1 + rows[sums.partition_point(|&sum| sum <= half)].1) / 2.0
}

fn log(p: f64) -> f64 {
    libm::log(p.clamp(MARGIN, 1.0 - MARGIN))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::network::Shape;

    fn score(quality: Quality, power: f64, priors: &[f64], rows: &[[f32; 3]], weights: &Weights) -> f64 {
        let network = Network::from_fn(Shape { inputs: 0, hidden: 0, outputs: 3 }, |_, _| 0.0);
        let judge = Judge { quality, formula: None, power, priors, weights };
        judge.score(&network, rows.as_flattened(), std::iter::repeat(0.0))
    }

    fn check(quality: Quality, power: f64, priors: &[f64], rows: &[[f32; 3]], expected: f64) {
        let score = score(quality, power, priors, rows, Weights::EQUAL);
        assert!((score - expected).abs() < 1e-6, "{quality:?}: {score} is not {expected}");
    }

    #[test]
    fn a_weight_counts_as_so_many_copies_of_its_row() {
        let (a, b, c, priors) = ([0.9, 0.1, 0.0], [0.2, 0.4, 0.4], [0.6, 0.2, 0.2], [0.5, 0.25, 0.25]);
        for quality in [Quality::Accuracy, Quality::CpeMedian, Quality::CrossEntropy] {
            let weighted = score(quality, 2.0, &priors, &[a, b, c], &Weights::new(vec![1.0, 2.0, 1.0]));
            check(quality, 2.0, &priors, &[a, b, b, c], weighted);
        }
        let weights = Weights::new(vec![3.0, 1.0]);
        assert_eq!(explained_variance(&[0.0, 0.0], [0.0, 1.0].into_iter(), &weights), 0.75);
    }

    #[test]
    fn worked_values() {
        let rows = [[0.9, 0.1, 0.0], [0.6, 0.4, 0.0], [0.6, 0.2, 0.2]];
        let priors = [0.5, 0.25, 0.25];
        // The paper's first example: the errors are 0.1, 0.4, 0.4 and the quadratic losses 0.02, 0.32, 0.24.
        for (row, (error, loss)) in rows.iter().zip([(0.1, 0.02), (0.4, 0.32), (0.4, 0.24)]) {
            check(Quality::Cpe, 2.0, &priors, &[*row], 1.0 - error);
            check(Quality::QuadraticLoss, 2.0, &priors, &[*row], 1.0 - loss);
        }
        check(Quality::Accuracy, 2.0, &priors, &[rows[0], [0.2, 0.7, 0.1]], 0.5);
        check(Quality::CpePower, 2.0, &priors, &rows, 1.0 - 0.33 / 3.0);
        check(Quality::CpePower, 3.0, &priors, &rows, 1.0 - 0.129 / 3.0);
        check(Quality::CpeMedian, 2.0, &priors, &rows, 0.6);
        check(Quality::CpeMedian, 2.0, &priors, &rows[..2], 0.75);
        check(Quality::CrossEntropy, 2.0, &priors, &rows, 1.0 - (0.105_360_5 + 2.0 * 0.510_825_6) / 3.0);
        // Outputs are scaled to sum to 1 first.
        check(Quality::Cpe, 2.0, &priors, &[[0.9, 0.6, 0.3]], 0.5);
    }

    #[test]
    fn information_is_measured_from_the_prior() {
        let (bir, priors, phi) = (Quality::InformationReward, [0.5, 0.25, 0.25], 50.0 / 3.0);
        check(bir, 2.0, &priors, &[[0.5, 0.25, 0.25]], phi);
        check(bir, 2.0, &priors, &[[0.6, 0.2, 0.2]], phi + (0.263_034_4 + 2.0 * 0.224_339_7) / 3.0 / phi);
        // A class with no learning row does not count, and confidence in a wrong class is punished.
        check(bir, 2.0, &[0.5, 0.5, 0.0], &[[0.25, 0.75, 0.0]], 25.0 - 1.0 / 25.0);
    }
}
