use eciton_data::{Scale, synthetic};
use eciton_learn::description::all_hold;
use eciton_learn::{Model, SimdLevel, fit};

use super::edits::Edit;
use super::judge::Judge;
use super::*;
use crate::terms::Rule;

fn quick() -> ListLearner {
    let mut learner = ListLearner::default();
    (learner.colony.edits, learner.colony.iterations) = (2000, 2);
    learner
}

/// The quality by its definition, row by row.
fn quality(data: &ListData, rules: &[Rule]) -> f64 {
    let (dataset, mut counts) = (&data.all.dataset, vec![[0.0; 3]; rules.len() + 1]);
    let conditions = |rule: &Rule| Vec::from_iter(rule.iter().map(|&term| data.terms.condition(term)));
    for row in 0..dataset.rows() {
        let firing = rules.iter().position(|rule| all_hold(&conditions(rule), dataset.row(row)));
        counts[firing.unwrap_or(rules.len())][dataset.labels().of(row)[0] as usize] += 1.0;
    }
    let rising = |prior: f64, rows: f64| libm::lgamma(prior + rows) - libm::lgamma(prior);
    let evidence =
        |own: &[f64; 3]| own.map(|rows| rising(0.5, rows)).iter().sum::<f64>() - rising(1.5, own.iter().sum());
    counts.iter().map(evidence).sum::<f64>() - data.price(&rules.concat())
}

#[test]
fn an_edit_is_judged_as_counting_the_rows_would() {
    let (learner, seed) = (ListLearner { practice: 0.0, ..quick() }, Seed::new(1));
    let data = learner.prepare_with(synthetic::flat(1700, 5, 3, seed), seed, Vectors::Plain).unwrap();
    let (mut list, stock, random) =
        (Judge::new(&data, &[]), Vec::from_iter(0..data.terms.tests.len() as u32), &mut seed.stream());
    for _ in 0..300 {
        let Some(edit) =
            Edit::draw(&data, &list.rules, &list.reaching, &stock, random).filter(|edit| edit.terms().len() < 5)
        else {
            continue;
        };
        let tried = list.try_edit(&edit, f64::MIN);
        list.apply(&edit);
        assert!((tried - list.quality).abs() < 1e-6 && (tried - quality(&data, &list.rules)).abs() < 1e-6);
    }
    assert!(list.rules.len() > 20);
}

#[test]
fn a_list_for_a_number_is_judged_nearly_as_by_its_squared_error() {
    let (learner, seed) = (ListLearner { practice: 0.0, ..quick() }, Seed::new(1));
    let data = learner.prepare_with(synthetic::numeric(900, 5, seed), seed, Vectors::Plain).unwrap();
    let state = learner.start(&data, seed);
    let (Ant { solution: rules, quality }, dataset) = (learner.task(&data, &state, 0).unwrap(), &data.all.dataset);
    let conditions = |rule: &Rule| Vec::from_iter(rule.iter().map(|&term| data.terms.condition(term)));
    let (scale, mut groups) =
        (Scale::of(dataset.numbers(), eciton_data::Weights::EQUAL), vec![Vec::new(); rules.len() + 1]);
    for (row, &number) in dataset.numbers().iter().enumerate() {
        let firing = rules.iter().position(|rule| all_hold(&conditions(rule), dataset.row(row)));
        groups[firing.unwrap_or(rules.len())].push(scale.standard(number));
    }
    let squares =
        groups.iter().map(|own| own.len() as f64 * Scale::of(own, eciton_data::Weights::EQUAL).deviation.powi(2)).sum();
    let expected = crate::noise::log_likelihood(squares, 900.0) - data.price(&rules.concat());
    assert!(rules.len() > 3 && (quality / expected - 1.0).abs() < 0.01, "{quality} {expected}");
}

#[test]
fn every_vector_width_finds_the_same_list() {
    let (learner, seed) = (quick(), Seed::new(1));
    let found = [SimdLevel::Scalar, SimdLevel::Avx2, SimdLevel::Avx512].map(|level| {
        let data = learner.prepare_with(synthetic::flat(900, 6, 3, seed), seed, Vectors::up_to(level)).unwrap();
        let ant = learner.task(&data, &learner.start(&data, seed), 0).unwrap();
        (ant.solution, ant.quality)
    });
    assert!(found[0].0.len() > 1 && found[0] == found[1] && found[0] == found[2]);
}

#[test]
fn a_list_keeps_to_its_limits() {
    let dataset = synthetic::flat(600, 4, 8, Seed::new(1));
    for (max_terms, max_rules, expected) in [(3, 0, [4, 3]), (40, 3, [3, 2]), (40, 1, [1, 0])] {
        let mut learner = quick();
        learner.shape = Shape { max_terms, max_rules, rule_length: 1, ..learner.shape };
        assert_eq!(fit(&learner, &dataset, Seed::new(1), None).unwrap().model.sizes(), expected);
    }
}

#[test]
fn practice_rows_weigh_what_they_are_asked_to_and_only_small_data_has_them() {
    let seed = Seed::new(1);
    for (rows, practice, copies, all) in
        [(100, 1.0, 16, 3200), (500, 0.5, 5, 4000), (100, 0.0, 1, 100), (3000, 1.0, 1, 3000)]
    {
        let dataset = synthetic::flat(rows, 3, 2, seed);
        let sets = ListLearner { practice, ..quick() }.prepare_with(dataset, seed, Vectors::Plain).unwrap().sets;
        assert_eq!((sets.copies, sets.class_bits.iter().sum::<usize>()), (copies, all));
    }
}
