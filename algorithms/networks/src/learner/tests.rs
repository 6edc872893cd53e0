use eciton_data::{Dataset, Truth, Weights, synthetic};
use eciton_learn::fit;

use super::*;
use crate::encoding::{Encoding, Input, Scaling};
use crate::network::{Activation, Output};

fn weighted(dataset: &Dataset, weight: impl Fn(usize) -> f64) -> Dataset {
    let (rows, all) = (0..dataset.rows(), Vec::from_iter(0..dataset.rows() as u32));
    Dataset { weights: Weights::new(rows.map(weight).collect()).select(&all), ..dataset.clone() }
}

/// Each row comes twice. Its second copy is 20 times as heavy, and has the other class or the negative number.
pub(crate) fn contradicted(dataset: Dataset) -> Dataset {
    let rows = dataset.rows() as u32;
    let twice = dataset.training(&Vec::from_iter((0..rows).chain(0..rows)));
    let truth = match &dataset.truth {
        Truth::Numbers(numbers) => Truth::Numbers(numbers.iter().copied().chain(numbers.iter().map(|y| -y)).collect()),
        Truth::Classes(labels) => {
            let other = |row| (0..rows).find(|&other| labels.of(other as usize) != labels.of(row as usize)).unwrap();
            dataset.truth.select(&Vec::from_iter((0..rows).chain((0..rows).map(other))))
        }
    };
    weighted(&Dataset { truth, ..twice }, |row| if row < rows as usize { 1.0 } else { 20.0 })
}

/// With one heavy row, one light row, and every other row heavy.
pub(crate) fn uneven(dataset: &Dataset) -> Vec<Dataset> {
    let patterns: [fn(usize) -> bool; 3] = [|row| row == 7, |row| row != 7, |row| row % 2 == 0];
    let with =
        |[light, heavy]: [f64; 2]| patterns.map(|is| weighted(dataset, |row| if is(row) { heavy } else { light }));
    [[1e-9, 1e6], [1e-100, 1e100]].into_iter().flat_map(with).collect()
}

fn quick() -> NeuralSettings {
    let (scaling, activation, output) = (Scaling::Standard, Activation::Tanh, Output::Softmax);
    NeuralSettings {
        scaling,
        activation,
        output,
        ants: 3,
        iterations: 3,
        ant_epochs: 2,
        epochs: 30,
        ..Default::default()
    }
}

fn predictions(settings: NeuralSettings, dataset: &Dataset) -> Vec<Vec<f64>> {
    let model = fit(&NeuralLearner(settings), dataset, Seed::new(1), None).unwrap().model;
    let mut all = vec![vec![0.0; dataset.schema.outputs()]; dataset.rows()];
    model.predict_rows(all.iter_mut().enumerate().map(|(row, out)| (dataset.row(row), &mut out[..])));
    all
}

#[test]
fn heavy_rows_turn_the_prediction_round() {
    let dataset = contradicted(synthetic::flat(100, 3, 2, Seed::new(1)));
    for settings in [quick(), NeuralSettings { searches: false, patience: 5, ..quick() }] {
        let all = predictions(settings, &dataset);
        let right = (100..200).filter(|&row| all[row][dataset.labels().of(row)[0] as usize] > 0.5).count();
        assert!(right > 80, "{right}");
    }
}

#[test]
fn a_number_is_learnt_by_weight_and_keeps_its_weighted_mean() {
    let dataset = contradicted(synthetic::numeric(100, 3, Seed::new(1)));
    let (all, truth) = (predictions(NeuralSettings { members: 2, ..quick() }, &dataset).concat(), dataset.numbers());
    let miss = Weights::EQUAL.root_mean_square((100..200).map(|row| all[row] - truth[row] * 19.0 / 21.0));
    assert!(miss < 2.0, "{miss}");
    assert!(dataset.weights.mean((0..200).map(|row| all[row] - truth[row])).abs() < 1e-3);
}

#[test]
fn inputs_are_scaled_as_if_a_heavy_row_had_copies() {
    let dataset = synthetic::numeric(20, 1, Seed::new(1));
    let copies = dataset.training(&Vec::from_iter((0..20).chain([19; 9])));
    let [weighted, copies] = [weighted(&dataset, |row| if row == 19 { 10.0 } else { 1.0 }), copies].map(|dataset| {
        let Input::Number { mean, ramps, .. } = &Encoding::fit(&dataset, Scaling::Standard, 0).0[0] else { panic!() };
        [*mean, ramps[0].scale]
    });
    assert!((weighted[0] - copies[0]).abs() + (weighted[1] - copies[1]).abs() < 1e-9, "{weighted:?} {copies:?}");
}

#[test]
fn very_uneven_weights_give_finite_predictions() {
    let datasets = [synthetic::flat(60, 5, 3, Seed::new(1)), synthetic::numeric(60, 5, Seed::new(1))];
    for dataset in datasets.iter().flat_map(uneven) {
        for (patience, quality) in [(0, Quality::CpeMedian), (2, Quality::InformationReward)] {
            let settings = NeuralSettings { patience, quality, ramps: 3, members: 4, epochs: 5, ..quick() };
            assert!(predictions(settings, &dataset).concat().iter().all(|output| output.is_finite()));
        }
    }
}

#[test]
fn each_policy_takes_its_own_course() {
    let dataset = synthetic::flat(60, 3, 2, Seed::new(1));
    let [plain, max_min, rank] = [PolicyName::AntSystem, PolicyName::MaxMin, PolicyName::Rank].map(|policy| {
        let settings = NeuralSettings { policy, iterations: 30, evaporation: 0.3, epochs: 0, ..quick() };
        fit(&NeuralLearner(settings), &dataset, Seed::new(1), None).unwrap().trace
    });
    assert!(plain[0] == max_min[0] && plain[0] == rank[0] && plain != max_min && plain != rank && rank != max_min);
}
