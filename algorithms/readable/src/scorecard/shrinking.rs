//! The points for a set of labels or a hierarchy, where the rows themselves say how much each class's are shrunk.
//!
//! The lines are shared by all classes. They say much of some and nothing of most, so no one penalty suits all. Each
//! class is fitted under several, and takes the mean of those fits by their probability (empirical Bayes).

use std::collections::HashMap;
use std::rc::Rc;

use eciton_data::Dataset;
use eciton_learn::{Vectors, stop_if_cancelled};

use super::fit::Fit;
use super::lanes::Column;
use super::rounding::Fitted;
use super::targets::{Family, Targets};

/// The penalties, strongest first, so that each fit starts near its optimum.
const RIDGES: [f64; 6] = [256.0, 64.0, 16.0, 4.0, 1.0, 0.25];
const TOLERANCE: f64 = 0.01;
/// Most classes' totals hardly move under the strong penalties, so one Hessian serves several.
const SLACK: f64 = 0.3;
/// Where the base points start, for a class that no row has or lacks.
const LEAST_SHARE: f64 = 1e-6;
/// Rounds of expectation-maximisation, which estimates how common each penalty is among the classes.
const ROUNDS: usize = 30;

type ByRidge = [f64; RIDGES.len()];

pub fn fit_each(columns: &[Rc<Column>], dataset: &Dataset, vectors: Vectors) -> Vec<Fitted> {
    let of_class = |class: usize| {
        stop_if_cancelled();
        let targets = Targets::of_classes(Family::Logistic, class..class + 1, dataset.labels(), &dataset.weights);
        let mut fit = Fit::new(&targets, columns.iter().cloned(), RIDGES[0], vectors);
        let share = fit.dot(&targets.truths[0], targets.row_weights()) / dataset.rows() as f64;
        fit.start_at(0, libm::log((share + LEAST_SHARE) / (1.0 - share + LEAST_SHARE)));
        fit.slack = SLACK;
        let under = |ridge: f64| {
            fit.ridge = ridge;
            fit.settle(TOLERANCE);
            // Laplace's approximation of the logarithm of the marginal likelihood.
            let volume = columns.len() as f64 * libm::log(ridge) - fit.hessians[0].log_determinant();
            (volume / 2.0 - fit.cost, fit.weights[0].clone())
        };
        let fits = RIDGES.map(under);
        let best = fits.iter().map(|fit| fit.0).fold(f64::MIN, f64::max);
        (fits.each_ref().map(|fit| libm::exp(fit.0 - best)), (fits.map(|fit| fit.1), fit.hessians.remove(0)))
    };
    // In a hierarchy, many classes have the same rows.
    let (labels, mut known) = (dataset.labels(), HashMap::new());
    let mut rows = vec![Vec::new(); dataset.schema.outputs()];
    (0..labels.rows()).for_each(|row| labels.of(row).iter().for_each(|&class| rows[class as usize].push(row as u32)));
    let fitted = |(class, rows)| known.entry(rows).or_insert_with(|| of_class(class)).clone();
    let (likelihoods, fits): (Vec<ByRidge>, Vec<_>) = rows.into_iter().enumerate().map(fitted).unzip();
    let mut prior = [1.0; RIDGES.len()];
    for _ in 0..ROUNDS {
        let add = |sums: ByRidge, own: ByRidge| std::array::from_fn(|ridge| sums[ridge] + own[ridge]);
        prior = likelihoods.iter().map(|own| posterior(own, &prior)).fold([0.5; RIDGES.len()], add);
    }
    let mean = |((weights, hessian), own): (([Vec<f64>; RIDGES.len()], _), &ByRidge)| {
        let shares = posterior(own, &prior);
        let weight = |column: usize| weights.iter().zip(shares).map(|(weights, share)| share * weights[column]).sum();
        Fitted { weights: (0..=columns.len()).map(weight).collect(), hessian }
    };
    fits.into_iter().zip(&likelihoods).map(mean).collect()
}

fn posterior(likelihoods: &ByRidge, prior: &ByRidge) -> ByRidge {
    let joint: ByRidge = std::array::from_fn(|ridge| likelihoods[ridge] * prior[ridge]);
    joint.map(|own| own / joint.iter().sum::<f64>())
}
