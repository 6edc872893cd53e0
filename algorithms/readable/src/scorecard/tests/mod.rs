mod adapting;
mod constraints;

use eciton_data::{Labels, synthetic};
use eciton_learn::description::{Card, Factor};
use eciton_learn::{Model, SimdLevel, fit};

use super::draft::Draft;
use super::targets::{Family, Targets};
use super::*;
use crate::shape::Shape;
use crate::terms::TermId;

fn quick() -> CardLearner {
    let mut learner = CardLearner { max_constructed: 0, ..CardLearner::default() };
    (learner.colony.ants, learner.colony.iterations) = (2, 2);
    learner
}

fn card(learner: &CardLearner, dataset: &Dataset) -> Card {
    fit(learner, dataset, Seed::new(1), None).unwrap().model.0
}

fn probabilities(card: &Card, dataset: &Dataset, row: usize) -> Vec<f64> {
    let mut out = card.base.clone();
    card.predict(dataset.row(row), &dataset.schema, &mut out);
    out
}

fn log_loss(card: &Card, dataset: &Dataset) -> f64 {
    let loss = |row| -libm::log(probabilities(card, dataset, row)[dataset.labels().of(row)[0] as usize]);
    (0..dataset.rows()).map(loss).sum()
}

#[test]
fn no_change_of_the_points_fits_better() {
    for classes in [2, 4] {
        let dataset = synthetic::flat(500, 5, classes, Seed::new(1));
        let found = card(&CardLearner { ridge: Some(0.001), ..quick() }, &dataset);
        for (line, class) in (0..found.lines.len()).flat_map(|line| (0..classes).map(move |class| (line, class))) {
            let factors = Vec::from_iter((0..500).map(|row| found.lines[line].factor.of(dataset.row(row))));
            for change in [-0.2, 0.2] {
                let mut changed = found.clone();
                changed.lines[line].points[class] +=
                    change / eciton_data::Scale::of(&factors, eciton_data::Weights::EQUAL).deviation;
                // The ridge holds back the points of a rule that is never wrong.
                let [old, new] = [&found, &changed].map(|own| own.lines[line].points[class]);
                let penalty =
                    found.lines[line].factor.conditions().map_or(0.0, |_| 0.001 * (new * new - old * old) / 2.0);
                assert!(log_loss(&changed, &dataset) + penalty > log_loss(&found, &dataset) - 0.01);
            }
        }
        assert!(log_loss(&found, &dataset) < 0.6 * 500.0 * libm::log(classes as f64));
    }
}

#[test]
fn the_estimated_gain_and_worth_of_a_line_are_near_the_real_ones() {
    for classes in [2, 3] {
        let (learner, seed) = (quick(), Seed::new(1));
        let data = learner.prepare_with(synthetic::flat(2000, 5, classes, seed), seed, Vectors::Plain).unwrap();
        let line =
            |attribute: usize, cut| vec![TermId::new(data.table.terms.of_attribute[attribute].start + cut, false)];
        let mut card = Draft::new(data.goal(), &[line(0, 20), line(1, 30)]);
        card.fit.settle(1e-6);
        for new in [line(1, 25), line(1, 50), line(2, 10), line(4, 40)] {
            let (gain, mut longer) = (card.fit.gains(&[data.column(&new)])[0], card.clone());
            longer.add(new);
            longer.fit.settle(1e-6);
            let real = card.fit.cost - longer.fit.cost;
            for estimate in [gain, longer.fit.worth(2)] {
                assert!((0.5..2.0).contains(&(estimate / real)), "{estimate} for {real}");
            }
        }
    }
}

#[test]
fn it_finds_attributes_that_say_nothing_alone() {
    let mut dataset = synthetic::flat(600, 8, 2, Seed::new(1));
    let mut labels = Labels::default();
    (0..600).for_each(|row| labels.push(&[u32::from(dataset.row(row)[3] == dataset.row(row)[7])]));
    dataset.truth = eciton_data::Truth::Classes(labels);
    let found = card(&CardLearner { max_constructed: 0, ..CardLearner::default() }, &dataset);
    assert!((0..600).all(|row| probabilities(&found, &dataset, row)[dataset.labels().of(row)[0] as usize] > 0.5));
}

/// Two of six attributes give the class, as the square of a board of 8 by 8.
fn board(rows: usize) -> Dataset {
    let (mut dataset, random) = (synthetic::flat(rows, 6, 64, Seed::new(1)), &mut Seed::new(2).stream());
    dataset.schema.attributes.iter_mut().for_each(|attribute| attribute.values = None);
    let cells = ndarray::Array2::from_shape_simple_fn((rows, 6), || random.below(8) as f64);
    let classes = Vec::from_iter(cells.rows().into_iter().map(|row| [(8.0 * row[1] + row[4]) as u32]));
    let labels = classes.iter().map(|class| &class[..]).collect();
    Dataset::new(dataset.schema, eciton_data::Cells::Dense(cells), eciton_data::Truth::Classes(labels))
}

#[test]
fn a_few_lines_tell_more_classes_apart_than_there_are_components() {
    let dataset = board(1500);
    let found = card(&quick(), &dataset);
    let predicted = |row| eciton_stats::most_likely(&probabilities(&found, &dataset, row)) as u32;
    let right = (0..1500).filter(|&row| dataset.labels().of(row) == [predicted(row)]).count();
    assert!(right > 1450 && log_loss(&found, &dataset) < 1500.0, "{right}, {}", log_loss(&found, &dataset));
    assert!(found.lines.iter().flat_map(|line| line.factor.attributes()).all(|attribute| attribute % 3 == 1));
}

#[test]
fn every_vector_width_finds_the_same_card() {
    let (learner, seed) = (quick(), Seed::new(1));
    let flat = |classes| synthetic::flat(301, 6, classes, seed);
    for dataset in [flat(2), flat(5), board(301), synthetic::hierarchical(301, 6, seed)] {
        let found = [SimdLevel::Scalar, SimdLevel::Avx2, SimdLevel::Avx512].map(|level| {
            let data = learner.prepare_with(dataset.clone(), seed, Vectors::up_to(level)).unwrap();
            let ant = learner.task(&data, &learner.start(&data, seed), 0).unwrap();
            (ant.quality, Scorecard(points::card(&learner, &data, &model::factors(&data, &ant.solution)).unwrap().0))
        });
        assert!(!found[0].1.0.lines.is_empty() && found[0] == found[1] && found[0] == found[2]);
    }
}

#[test]
fn a_card_keeps_to_its_limits() {
    for dataset in [synthetic::flat(900, 6, 8, Seed::new(1)), synthetic::hierarchical(900, 6, Seed::new(1))] {
        for (max_terms, max_rules, rule_length) in [(1, 0, 4), (5, 0, 2), (30, 3, 4)] {
            let mut learner = quick();
            learner.shape = Shape { max_terms, max_rules, rule_length, term_price: 0.1, ..learner.shape };
            let found = Scorecard(card(&learner, &dataset));
            let (rules, terms) =
                (found.sizes()[0], found.0.lines.iter().map(|line| line.factor.attributes().len()).sum());
            assert!(
                learner.shape.allows(rules, terms) && !learner.shape.allows(rules + 1, terms + 1),
                "{rules}, {terms}"
            );
            assert!(found.0.lines.iter().all(|line| line.factor.attributes().len() <= rule_length as usize));
        }
    }
}

#[test]
fn whole_points_are_small_and_cost_little() {
    let dataset = synthetic::flat(800, 5, 3, Seed::new(1));
    let whole = card(&CardLearner { whole_points: true, max_points: 5, ..quick() }, &dataset);
    assert!(whole.lines.iter().all(|line| matches!(line.factor, Factor::Rule(_))));
    assert!(
        whole.lines.iter().flat_map(|line| &line.points).all(|points| points.fract() == 0.0 && points.abs() <= 5.0)
    );
    assert!(log_loss(&whole, &dataset) < 1.1 * log_loss(&card(&quick(), &dataset), &dataset));
}

#[test]
fn no_class_of_a_hierarchy_is_likelier_than_its_parent() {
    let dataset = synthetic::hierarchical(600, 6, Seed::new(1));
    let (found, mut right) = (card(&quick(), &dataset), 0);
    for row in 0..600 {
        let shares = probabilities(&found, &dataset, row);
        assert!(
            (0..39).all(|class| dataset
                .schema
                .parents(class)
                .iter()
                .all(|&parent| shares[class] <= shares[parent as usize]))
        );
        right += usize::from(dataset.labels().of(row).contains(&(eciton_stats::most_likely(&shares) as u32)));
    }
    assert!(right > 570, "{right}");
}

#[test]
fn a_number_with_a_bend_and_a_step_gets_a_knot_and_a_rule() {
    let mut dataset = synthetic::numeric(800, 3, Seed::new(1));
    let random = &mut Seed::new(2).stream();
    dataset.cells.dense_mut().mapv_inplace(|cell| if cell.is_nan() { 0.25 } else { cell });
    let truth = |row: &[f64]| 1000.0 + 40.0 * (row[0] - 0.5).max(0.0) - 6.0 * f64::from(row[1] > 0.3);
    dataset.truth =
        eciton_data::Truth::Numbers((0..800).map(|row| truth(dataset.row(row)) + random.unit() - 0.5).collect());
    let card = fit(&CardLearner { max_constructed: 0, ..CardLearner::default() }, &dataset, Seed::new(1), None)
        .unwrap()
        .model
        .0;
    let mut total = [0.0];
    for row in [[0.1, 0.1, 0.5], [0.45, 0.9, 0.5], [0.95, 0.9, 0.1]] {
        card.predict(&row, &dataset.schema, &mut total);
        assert!((total[0] - truth(&row)).abs() < 0.2, "{total:?} for {row:?}");
    }
    assert!(card.lines.len() <= 4, "{card:?}");
}

#[test]
fn a_loss_takes_only_its_own_target() {
    let (classes, number) = (synthetic::flat(100, 3, 2, Seed::new(1)), synthetic::numeric(100, 3, Seed::new(1)));
    for (loss, own, other) in [(Loss::Log, &classes, &number), (Loss::Squared, &number, &classes)] {
        let learner = CardLearner { loss, ..quick() };
        assert_eq!(card(&learner, own), card(&quick(), own));
        assert!(learner.estimate(&other.size()).is_err() && fit(&learner, other, Seed::new(1), None).is_err());
    }
}

#[test]
fn a_row_of_weight_2_is_fitted_as_two_rows() {
    let (seed, twice) = (Seed::new(1), Vec::from_iter((0..300).chain(0..100)));
    let (labels, weights) =
        (synthetic::flat(300, 3, 3, seed).labels().clone(), (0..300).map(|row| 1.0 + f64::from(row < 100)));
    let (weights, random) = (eciton_data::Weights::new(weights.collect()), &mut seed.stream());
    let factor = Vec::from_iter((0..300).map(|row| f64::from(labels.of(row)[0]) + 3.0 * random.unit()));
    for family in [Family::Logistic, Family::Softmax, Family::Components, Family::Number(NumberLoss::Squared)] {
        let outputs = if let Family::Number(_) = family { 1 } else { 3 };
        let fitted = |rows: &[u32], weights| {
            let targets = Targets::of_classes(family, 0..outputs, &labels.select(rows), weights);
            let line = lanes::column(rows.iter().map(|&row| factor[row as usize]));
            let mut fit = super::fit::Fit::new(&targets, [line.into()], 1.0, Vectors::Plain);
            fit.settle(1e-9);
            Vec::from_iter(fit.weights.concat().into_iter().chain([fit.cost, fit.worth(0)]))
        };
        let (heavy, doubled) = (fitted(&twice[..300], &weights), fitted(&twice, eciton_data::Weights::EQUAL));
        assert!(heavy.iter().zip(&doubled).all(|(a, b)| (a - b).abs() < 1e-4), "{heavy:?} against {doubled:?}");
    }
}
