//! `monotone`, `require`, `min_rows`, `scale` and the losses.

use eciton_data::Truth;
use eciton_learn::description::cell_in;
use eciton_learn::monotone::Direction;

use super::*;
use crate::scorecard::settings::{Monotone, PointScale};

/// The target rises and falls with the first number, and goes with the second only where the first is high.
fn waves(rows: usize, is_number: bool, seed: u64) -> Dataset {
    let (seed, random) = (Seed::new(seed), &mut Seed::new(seed + 100).stream());
    let mut dataset = if is_number { synthetic::numeric(rows, 5, seed) } else { synthetic::flat(rows, 5, 2, seed) };
    let signal = |row: &[f64]| {
        let [first, second] = [row[0], row[1]].map(|cell| cell.max(0.0));
        first + libm::sin(14.0 * first) + (first - 0.5) * (4.0 * second - 1.0)
    };
    let noisy = Vec::from_iter((0..rows).map(|row| signal(dataset.row(row)) + random.normal() / 3.0));
    dataset.truth = match is_number {
        true => Truth::Numbers(noisy.into_iter().map(libm::exp).collect()),
        false => Truth::Classes(noisy.iter().map(|&own| [u32::from(own > 0.8)]).collect()),
    };
    dataset
}

/// Whether the last output goes only this way as an attribute grows, whatever the other cells are.
fn goes_only(way: f64, card: &Card, dataset: &Dataset, attribute: usize) -> bool {
    (0..60).all(|row| {
        let (mut cells, mut out) = (dataset.row(row).to_vec(), card.base.clone());
        let outputs = (-20..=220).map(|step| {
            cells[attribute] = f64::from(step) / 200.0;
            card.predict(&cells, &dataset.schema, &mut out);
            way * out[out.len() - 1]
        });
        outputs.is_sorted()
    })
}

#[test]
fn no_change_of_a_monotone_attribute_moves_a_prediction_the_wrong_way() {
    let mut unconstrained = 0;
    for seed in 0..24 {
        let (dataset, random) = (waves(500, seed % 3 == 0, seed), &mut Seed::new(seed).stream());
        let ways = [0, 1].map(|_| [(Direction::Up, 1.0), (Direction::Down, -1.0)][random.below(2)]);
        let named = dataset.schema.attributes.iter().zip(ways).map(|(own, way)| (own.name.clone(), way.0));
        let mut learner = CardLearner { whole_points: seed % 4 == 1, max_constructed: 4, ..quick() };
        learner.loss = if seed % 6 == 0 { Loss::Gamma } else { Loss::Auto };
        learner.shape.search_rows = [150, 1000][random.below(2)];
        let free = card(&CardLearner { max_constructed: 0, ..learner.clone() }, &dataset);
        unconstrained += usize::from(!goes_only(ways[0].1, &free, &dataset, 0));
        learner.monotone = Some(Monotone::Named(named.collect()));
        let found = fit(&learner, &dataset, Seed::new(seed), None).unwrap();
        let dataset = found.columns.iter().fold(dataset, |own, columns| {
            assert!(columns.0[5..].iter().all(|column| column.sources().iter().all(|&source| source > 1)));
            columns.dataset(own)
        });
        assert!((0..2).all(|attribute| goes_only(ways[attribute].1, &found.model.0, &dataset, attribute)), "{seed}");
    }
    assert!(unconstrained >= 20, "{unconstrained}");
}

#[test]
fn credit_is_a_table_of_monotone_ranges_with_enough_rows() {
    let (dataset, scale) = (waves(2000, false, 1), Some(PointScale::default()));
    let found = card(&CardLearner { scale, ..CardLearner::credit() }, &dataset);
    assert!(found.monotone.contains(&(0, true)) && found.lines.len() > 4);
    for &(attribute, rises) in &found.monotone {
        assert!(goes_only(if rises { 1.0 } else { -1.0 }, &found, &dataset, attribute));
    }
    for ranges in found.ranges.chunk_by(|a, b| a.conditions[0].0 == b.conditions[0].0) {
        assert_eq!(ranges.iter().map(|range| range.coverage.rows).sum::<u32>(), 2000);
        assert!(
            ranges.iter().all(|own| own.coverage.rows >= 60
                || cell_in(&own.conditions).is_nan()
                || !own.conditions[0].1.is_cut())
        );
    }
    // The second class is the rarer, so the score is for the first.
    for row in 0..100 {
        let (score, shares) = (found.score(dataset.row(row)).unwrap(), probabilities(&found, &dataset, row));
        assert!(score.fract() == 0.0 && (600.0 + 20.0 * libm::log2(shares[0] / shares[1] / 50.0) - score).abs() < 1e-6);
    }
    assert!(log_loss(&found, &dataset) < 1.005 * log_loss(&card(&CardLearner::credit(), &dataset), &dataset));
}

#[test]
fn every_rule_has_its_least_rows() {
    let dataset = waves(1500, false, 2);
    let fewest = |min_rows| {
        let lines = card(&CardLearner { min_rows, numbers: false, ..quick() }, &dataset).lines;
        lines.iter().map(|line| line.coverage.rows.min(1500 - line.coverage.rows)).min().unwrap()
    };
    assert!(fewest(1.0) < 300 && fewest(300.0) >= 300 && fewest(0.2) >= 300);
}

#[test]
fn a_required_attribute_gets_points_or_the_training_fails() {
    let mut dataset = waves(600, false, 3);
    let names = [3, 4].map(|attribute| dataset.schema.attributes[attribute].name.clone());
    let mut learner = CardLearner { whole_points: true, ..quick() };
    learner.shape.max_terms = 4;
    let reads = |learner: &CardLearner, dataset: &Dataset| {
        let lines = card(learner, dataset).lines;
        [3, 4].map(|own| lines.iter().any(|line| line.factor.reads().contains(&own) && line.points[1] != 0.0))
    };
    assert_eq!(reads(&learner, &dataset), [false; 2]);
    learner.require = Some(names.into());
    assert_eq!(reads(&learner, &dataset), [true; 2]);
    dataset.cells.dense_mut().column_mut(4).fill(0.0);
    assert!(fit(&learner, &dataset, Seed::new(1), None).err().unwrap().0.contains("is required, and no line"));
}

#[test]
fn each_loss_of_a_number_finds_what_it_is_for() {
    let dataset = waves(1500, true, 4);
    let predictions = |learner: CardLearner| {
        let found = card(&learner, &dataset);
        Vec::from_iter((0..1500).map(|row| probabilities(&found, &dataset, row)[0]))
    };
    let error = |all: &[f64]| {
        all.iter().zip(dataset.numbers()).map(|(own, truth)| libm::log(own / truth).abs()).sum::<f64>() / 1500.0
    };
    assert!(predictions(quick()).iter().any(|&own| own < 0.0));
    for loss in [Loss::Poisson, Loss::Gamma, Loss::Tweedie] {
        let found = predictions(CardLearner { loss, ..quick() });
        let ratio = found.iter().sum::<f64>() / dataset.numbers().iter().sum::<f64>();
        assert!(
            found.iter().all(|&own| own > 0.0) && (0.95..1.05).contains(&ratio) && error(&found) < 0.4,
            "{loss:?}: {ratio}, {}",
            error(&found)
        );
    }
    for quantile in [0.1, 0.5, 0.9] {
        let found = predictions(CardLearner { loss: Loss::Quantile, quantile, ..quick() });
        let below = found.iter().zip(dataset.numbers()).filter(|own| own.1 < own.0).count() as f64 / 1500.0;
        let spread = eciton_data::Scale::of(&found, eciton_data::Weights::EQUAL).deviation;
        assert!((below - quantile).abs() < 0.02 && spread > 0.5, "{quantile}: {below}, {spread}");
    }
}
