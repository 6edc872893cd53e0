//! Lets shrinking and size follow the data, by cross-validating quick cards on the training rows.
//!
//! Exact data wants a few lines with large points. Noisy data wants many short lines with small points, since it has many
//! weak effects and its strong ones are partly luck.

use eciton_colony::Seed;
use eciton_data::folds;

use super::data::{CardData, Caution, Goal};
use super::fit::Fit;
use super::lanes::column;
use super::search::greedy;
use super::settings::CardLearner;
use super::targets::Targets;

use crate::sample::Sample;

/// From exact to noisy data: the ridge of the search, and the share of its price that a line of one term pays.
pub const LEVELS: [(f64, f64); 4] = [(0.4, 1.0), (2.0, 0.6), (8.0, 0.2), (20.0, 0.1)];
/// The points of the lines that were found are tried under these multiples of that ridge.
const RIDGES: [f64; 5] = [0.25, 0.5, 1.0, 2.0, 4.0];
/// Of so many folds, only as many are tried as it takes to hold out so many rows.
const FOLDS: u32 = 5;
const HELD_OUT_ROWS: usize = 4000;
/// A term must gain so much on the held-out rows, for a `term_price` of 1. So of two levels that are alike, the smaller
/// card wins.
const HELD_OUT_PRICE: f64 = 0.8;
const TOLERANCE: f64 = 0.01;

/// The caution with which cards have the least loss on rows that they have not seen.
pub fn caution(learner: &CardLearner, data: &CardData, sample: &Sample) -> Caution {
    if learner.ridge.is_some() || !data.is_fitted_whole() {
        return data.caution;
    }
    let (folds, mut best) = (parted(data, sample), (data.caution, f64::INFINITY));
    for (ridge, share) in LEVELS {
        // A card that is added up by hand stays short.
        let share = if learner.whole_points { 1.0 } else { share };
        let caution = Caution { ridge, single_price: share * learner.shape.term_price, ..data.caution };
        let mut losses = [0.0; RIDGES.len()];
        for [known, held_out] in &folds {
            let goal = Goal { data, targets: known, caution };
            let (mut fit, terms) = card(learner, goal, sample);
            for (loss, multiple) in losses.iter_mut().zip(RIDGES) {
                fit.ridge = multiple * goal.ridge();
                fit.settle(TOLERANCE);
                let price = HELD_OUT_PRICE * learner.shape.term_price * terms as f64 / folds.len() as f64;
                *loss += held_out.judge(&mut fit.outputs.clone()) + price;
            }
        }
        let least = RIDGES.into_iter().zip(losses).min_by(|a, b| a.1.total_cmp(&b.1));
        match least.filter(|own| own.1 < best.1 && !folds.is_empty()) {
            Some((multiple, loss)) => best = (Caution { last_ridge: multiple * ridge, ..caution }, loss),

            None => break,
        }
    }
    best.0
}

/// For each fold, the targets of the rows to learn from and of those that are held out. They are the same for every seed.
fn parted(data: &CardData, sample: &Sample) -> Vec<[Targets; 2]> {
    let (dataset, rows) = (&data.all.dataset, &sample.rows);
    let tested_in = folds::tested_in(dataset, FOLDS, Seed::new(1));
    let of_fold = |fold: u32| {
        let marks = |own: Vec<u32>| Vec::from_iter(rows.iter().map(|row| f64::from(own.binary_search(row).is_ok())));
        let both = <[_; 2]>::from(folds::rows_of(dataset, &tested_in, fold)).map(marks);
        both.iter().all(|own| own.contains(&1.0)).then(|| both.map(|own| data.targets.of_rows(&column(own))))
    };
    // In time, the last folds have the most to learn from.
    (0..FOLDS).rev().filter_map(of_fold).take((HELD_OUT_ROWS * FOLDS as usize).div_ceil(rows.len())).collect()
}

/// The fit of the lines that were given or else of a greedy card, and the terms that were searched.
fn card<'a>(learner: &CardLearner, goal: Goal<'a>, sample: &Sample) -> (Fit<'a>, usize) {
    let Some(given) = &goal.data.given else {
        let draft = greedy(goal, &learner.shape);
        let terms = draft.terms();
        return (draft.fit, terms);
    };
    let of_sample = |all: Vec<f64>| column(sample.rows.iter().map(|&row| all[row as usize])).into();
    let columns = given.iter().map(|factor| of_sample(goal.data.all.standard(factor).0));
    (Fit::new(goal.targets, columns, goal.ridge(), goal.data.vectors), 0)
}
