use std::collections::BTreeSet;

use eciton_colony::Seed;
use eciton_data::{Dataset, Scale, Weights, synthetic};
use eciton_learn::description::Form;
use eciton_learn::{Batch, Learner, Model, Term, fit};

use crate::classes::{WeightedCounts, WeightedTarget};
use crate::clus::{ClusLearner, Layout};
use crate::data::{AnyTarget, TreeData};
use crate::forest::CommitteeLearner;
use crate::prior::PriorLearner;
use crate::*;

fn cases() -> impl Iterator<Item = (Dataset, Impurity, u32, Vec<u32>)> {
    (0..160).map(|seed| {
        let random = &mut Seed::new(seed).stream();
        let (rows, bins) = (5 + random.below(if seed % 4 == 0 { 600 } else { 60 }), [0, 0, 3, 16][random.below(4)]);
        let (dataset, impurity) = match seed % 3 {
            _ if seed >= 120 => {
                (with_wild_scale(synthetic::numeric(rows, 4, Seed::new(seed)), seed), Impurity::Variance)
            }
            0 => (synthetic::flat(rows, 4, 3, Seed::new(seed)), Impurity::Entropy),
            _ => (synthetic::hierarchical(rows, 4, Seed::new(seed)), Impurity::Variance),
        };
        let share = 0.2 + 0.8 * random.unit();
        (dataset, impurity, bins, random.sample(rows, share))
    })
}

fn with_wild_scale(mut dataset: Dataset, seed: u64) -> Dataset {
    let (factor, offset) = [(1.0, 0.0), (1e-200, 0.0), (1e250, 0.0), (1.0, 1e9)][seed as usize / 3 % 4];
    dataset.truth =
        eciton_data::Truth::Numbers(dataset.numbers().iter().map(|number| number * factor + offset).collect());
    dataset
}

/// The weight of some rows times the mean squared distance of their label vectors from the mean one, or times their entropy.
fn naive(dataset: &Dataset, impurity: Impurity, rows: &[u32]) -> f64 {
    let weight = |row: &u32| dataset.weights.of(*row as usize);
    let (classes, total) = (dataset.schema.classes(), rows.iter().map(weight).sum::<f64>());
    if let Some(all) = dataset.scale() {
        let deviation = Scale::of(&dataset.numbers_of(rows), &dataset.weights.select(rows)).deviation / all.deviation;
        return total * deviation * deviation;
    }
    let has = |row: &u32, class: usize| f64::from(dataset.labels().of(*row as usize).contains(&(class as u32)));
    let shares =
        (0..classes.names.len()).map(|class| rows.iter().map(|row| weight(row) * has(row, class)).sum::<f64>() / total);
    let levels = classes.hierarchy.as_ref().map_or(vec![1.0; classes.names.len()], |hierarchy| hierarchy.weights(0.75));
    total
        * match impurity {
            Impurity::Entropy => shares.filter(|&p| p > 0.0).map(|p| -p * p.ln()).sum::<f64>(),
            Impurity::Variance => shares.zip(levels).map(|(p, level)| level * p * (1.0 - p)).sum(),
        }
}

/// Compares the cuts of some rows with a naive search, and returns how many it found. `unit` turns totals into naive ones.
fn check_cuts<S: Statistic>(
    dataset: &Dataset,
    impurity: Impurity,
    bins: u32,
    rows: &[u32],
    target: &S::Target,
    unit: f64,
) -> usize {
    let (columns, bins) = Columns::new(dataset, bins);
    let mut splitter = Splitter::<S>::new(&columns, target, 2);
    let (sums, mut cuts_found) = (splitter.sum(rows, None), 0);
    for attribute in [0, 3] {
        let term = |code| if attribute == 0 { Term::up_to(0, code) } else { Term::equal(3, code) };
        let sides = |code| {
            [true, false].map(|side| {
                Vec::from_iter(rows.iter().copied().filter(|&row| columns.test(term(code), row) == Some(side)))
            })
        };
        let all_sides =
            (0..bins[attribute].count()).map(sides).filter(|sides| sides.iter().all(|side| side.len() >= 2));
        let least = all_sides
            .map(|sides| sides.iter().map(|side| naive(dataset, impurity, side)).sum::<f64>())
            .reduce(f64::min);
        let found = splitter.cut(attribute, rows, &sums);
        assert_eq!(found.is_some(), least.is_some());
        let Some(cut) = found else { continue };
        let [left, right] = sides(cut.code);
        let [on_left, on_right] = [cut.left, cut.right].map(|side| side.total / unit);
        // Weights are rounded, and so are the weights of levels beside them.
        let tolerance = if dataset.weights.unequal().is_some() { 1e-3 * (1.0 + least.unwrap()) } else { 1e-5 };
        assert!((on_left - naive(dataset, impurity, &left)).abs() < tolerance);
        assert!((on_right - naive(dataset, impurity, &right)).abs() < tolerance);
        assert!((on_left + on_right - least.unwrap()).abs() < tolerance);
        let condition = term(cut.code).condition(&bins[attribute]);
        assert!(
            (0..dataset.rows()).all(|row| condition.test(dataset.row(row)) == columns.test(term(cut.code), row as u32))
        );
        cuts_found += 1;
    }
    cuts_found
}

fn all_rows<S: Statistic>(dataset: &Dataset, target: &S::Target) -> Spread {
    S::of_rows(&mut S::workspace(target, 1), &Vec::from_iter(0..dataset.rows() as u32), None).spread(target)
}

fn weighted(dataset: Dataset, weight: impl FnMut(usize) -> f64) -> Dataset {
    let (weights, all) = ((0..dataset.rows()).map(weight).collect(), Vec::from_iter(0..dataset.rows() as u32));
    Dataset { weights: Weights::new(weights).select(&all), ..dataset }
}

#[test]
fn the_incremental_impurity_is_the_naive_one_and_the_cut_is_the_best() {
    let (mut found, random) = ([0; 3], &mut Seed::new(1).stream());
    for (plain, impurity, bins, rows) in cases().filter(|case| case.3.len() < 70) {
        for dataset in [weighted(plain.clone(), |_| 0.05 + random.unit().powi(3)), plain] {
            let count = dataset.rows() as f64;
            if dataset.schema.target().is_number() {
                let target = NumberTarget::new(&dataset);
                let unit = all_rows::<Moments>(&dataset, &target).total / count;
                found[0] += check_cuts::<Moments>(&dataset, impurity, bins, &rows, &target, unit);
            } else if let Some(weights) = dataset.weights.unequal() {
                let target = WeightedTarget::new(&dataset, weights, 0.75);
                let unit = f64::from(all_rows::<WeightedCounts>(&dataset, &target).weight) / count;
                found[1] += check_cuts::<WeightedCounts>(&dataset, Impurity::Variance, bins, &rows, &target, unit);
            } else {
                found[2] +=
                    check_cuts::<Counts>(&dataset, impurity, bins, &rows, &class_target(&dataset, impurity), 1.0);
            }
        }
    }
    assert!(found.iter().all(|&cuts| cuts > 40), "{found:?}");
}

fn class_target(dataset: &Dataset, impurity: Impurity) -> ClassTarget {
    ClassTarget::new(dataset.labels().clone(), Criterion::new(impurity, dataset, 0.75))
}

#[test]
fn a_contingency_table_gives_the_cut_of_a_sweep() {
    for seed in 0..60 {
        let random = &mut Seed::new(seed).stream();
        let dataset = synthetic::flat(20 + random.below(3000), 4, 2 + random.below(9), Seed::new(seed));
        let (without, data) =
            (class_target(&dataset, Impurity::Variance), TreeData::new(dataset, [0, 16][random.below(2)], 1.0));
        let AnyTarget::Classes(with @ ClassTarget { contingency: Some(_), .. }) = &data.target else {
            panic!("it has no table")
        };
        let [mut plain, mut quick] = [&without, with].map(|target| Splitter::<Counts>::new(&data.columns, target, 2));
        for (share, attribute) in [1.0, 0.1, 0.005].into_iter().flat_map(|share| (0..4).map(move |at| (share, at))) {
            let rows = random.sample(data.dataset.rows(), share);
            let counts = plain.sum(&rows, None);
            assert_eq!(quick.cut(attribute, &rows, &counts), plain.cut(attribute, &rows, &counts));
        }
    }
}

#[test]
fn merged_classes_give_the_same_cuts() {
    fn check<S: Statistic>(dataset: &Dataset, bins: u32, all: &[u32], target: &S::Target) {
        let (columns, bins) = Columns::new(dataset, bins);
        let [mut plain, mut quick] = [(); 2].map(|()| Splitter::<S>::new(&columns, target, 1));
        for rows in [all, &all[all.len() / 2..]] {
            let sums = plain.sum(rows, None);
            sums.enter_node(&mut quick.space, rows, usize::MAX);
            for at in 0..bins.len() {
                assert_eq!(quick.cut(at, rows, &sums), plain.cut(at, rows, &sums));
                assert_eq!(quick.cut_ticks(at, rows, &sums), plain.cut_ticks(at, rows, &sums));
            }
        }
    }
    for (dataset, _, bins, all) in cases().filter(|case| case.0.schema.target().has_several_classes()) {
        check::<Counts>(&dataset, bins, &all, &class_target(&dataset, Impurity::Variance));
        let weights = Vec::from_iter((0..dataset.rows()).map(|row| 1.0 + (row % 7) as f64));
        check::<WeightedCounts>(&dataset, bins, &all, &WeightedTarget::new(&dataset, &weights, 0.75));
    }
}

/// What a learner's model gives for each row of the dataset that it has learnt from.
fn outputs<L: Learner>(learner: &L, dataset: &Dataset) -> Vec<Vec<f64>> {
    let (model, schema) = (fit(learner, dataset, Seed::new(1), None).unwrap().model, &dataset.schema);
    assert!(model.fits(schema) && model.describe(schema).checked(schema).is_ok());
    let mut outputs = vec![0.0; dataset.rows() * schema.outputs()];
    model.predict(Batch::new(schema, dataset.cells.dense().as_slice().unwrap(), &mut outputs));
    outputs.chunks(schema.outputs()).map(<[f64]>::to_vec).collect()
}

fn each_target(rows: usize, attributes: usize) -> [Dataset; 3] {
    let seed = Seed::new(1);
    [
        synthetic::flat(rows, attributes, 3, seed),
        synthetic::hierarchical(rows, attributes, seed),
        synthetic::numeric(rows, attributes, seed),
    ]
}

/// The mean squared distance of some rows' outputs from their truth.
fn error(dataset: &Dataset, outputs: &[Vec<f64>], rows: impl ExactSizeIterator<Item = usize>) -> f64 {
    let truth = |row: usize, class: usize| {
        dataset.numbers().get(row).copied().unwrap_or(dataset.labels().of(row).contains(&(class as u32)).into())
    };
    eciton_data::mean(
        rows.map(|row| outputs[row].iter().enumerate().map(|(class, own)| (own - truth(row, class)).powi(2)).sum()),
    )
}

#[test]
fn a_forest_splits_for_its_heavy_rows() {
    // The light rows are the many, and their target follows the last attribute in place of the first.
    for mut dataset in each_target(1200, 7) {
        for mut cells in dataset.cells.dense_mut().rows_mut().into_iter().skip(200) {
            cells.swap(0, 6);
        }
        // Such large leaves leave room for only one or two splits, so weighted leaves alone cannot help much.
        let learner = CommitteeLearner { members: 5, min_rows: 300, ant_factor: 100.0, ..Default::default() };
        let heavy = weighted(dataset.clone(), |row| if row < 200 { 1000.0 } else { 1.0 });
        let [plain, heavy] = [dataset, heavy].map(|own| error(&own, &outputs(&learner, &own), 0..200));
        assert!(heavy < 0.85 * plain, "{heavy} and {plain}");
    }
}

#[test]
fn leaves_and_the_prior_predict_the_weighted_mean() {
    // A leaf of 40 rows of a hierarchy is summed row by row, and one of 200 is counted once.
    for dataset in [40, 200].into_iter().flat_map(|rows| each_target(rows, 4)) {
        let dataset = weighted(dataset, |row| if row == 0 { 1e9 } else { 1.0 + row as f64 });
        let stumps = CommitteeLearner { members: 3, min_rows: 1000, row_share: 1.0, ..Default::default() };
        let (forest, prior) = (outputs(&stumps, &dataset), outputs(&PriorLearner {}, &dataset));
        assert!(forest[0].iter().zip(&prior[0]).all(|(forest, prior)| (forest - prior).abs() < 1e-12));
        assert!(error(&dataset, &prior, 0..1) < 1e-6);
    }
}

#[test]
fn very_uneven_weights_give_sound_forests() {
    for (dataset, every) in [2, 300].into_iter().flat_map(|every| each_target(300, 24).map(|own| (own, every))) {
        let dataset = weighted(dataset, |row| if row % every == 0 { 1e6 } else { 1e-9 });
        let learner = CommitteeLearner { members: 4, ant_factor: 100.0, level_weight: 0.5, ..Default::default() };
        let range = if dataset.schema.target().is_number() { 0.0..=16.0 } else { 0.0..=1.0 };
        assert!(outputs(&learner, &dataset).concat().iter().all(|output| range.contains(output)));
    }
}

#[test]
fn no_class_gets_more_than_its_parent() {
    for index in 0..20 {
        let dataset = synthetic::hierarchical(3 + 15 * index, 5, Seed::new(index as u64));
        let tree = |layout| outputs(&ClusLearner::new(layout), &dataset);
        let forest = |dataset| outputs(&CommitteeLearner { members: 7, ..Default::default() }, dataset);
        let heavy = weighted(dataset.clone(), |row| 0.1 + (row % 5) as f64);
        for shares in [tree(Layout::AllClasses), tree(Layout::EachEdge), forest(&dataset), forest(&heavy)].concat() {
            let is_below =
                |class: usize| dataset.schema.parents(class).iter().all(|&up| shares[class] <= shares[up as usize]);
            assert!(shares.iter().all(|share| (0.0..=1.0).contains(share)) && (0..39).all(is_below));
        }
    }
}

/// Gives the fourth attribute 40 values, by the `group` of three that a row is in. Every 50th row has a value of its
/// own.
fn with_many_values(mut dataset: Dataset, group: impl Fn(&Dataset, usize) -> usize) -> Dataset {
    let rows = dataset.rows();
    let value = |row: usize| if row.is_multiple_of(50) { 39 + row / 50 } else { group(&dataset, row) + 3 * (row % 13) };
    let values = Vec::from_iter((0..rows).map(|row| value(row) as f64));
    dataset.cells.dense_mut().fill(0.0);
    dataset.cells.dense_mut().column_mut(3).assign(&ndarray::aview1(&values));
    dataset.schema.attributes[3].values = Some((0..39 + rows / 50).map(|value| format!("v{value:02}")).collect());
    dataset
}

#[test]
fn a_forest_parts_the_values_of_one_group_from_the_others_by_one_test() {
    let group = |dataset: &Dataset, row: usize| match dataset.numbers().get(row) {
        Some(number) => (number / 5.4) as usize,
        None => dataset.labels().of(row)[0] as usize,
    };
    let all = each_target(1000, 4).into_iter().chain([synthetic::flat(1000, 4, 2, Seed::new(1))]);
    for plain in all.map(|dataset| with_many_values(dataset, group)) {
        for dataset in [weighted(plain.clone(), |row| 1.0 + (row % 3) as f64), plain] {
            let (learner, schema) = (CommitteeLearner { members: 1, ..Default::default() }, &dataset.schema);
            let model = fit(&learner, &dataset, Seed::new(1), None).unwrap().model;
            let Ok(Form::Ensemble(members)) = model.describe(schema).checked(schema) else { panic!("no ensemble") };
            let Ok(Form::Tree(tree)) = members.get(0, schema) else { panic!("no tree") };
            let named = Vec::from_iter(tree.split(0).unwrap().test.iter().map(|own| own.2 as usize));
            let groups = BTreeSet::from_iter(named.iter().map(|value| value % 3));
            assert!(named.len() == 13 * groups.len() && named.iter().all(|&value| value < 39), "{named:?}");

            let copies = [
                Model::from_binary(&model.to_binary().unwrap()).unwrap(),
                serde_json::from_str(&serde_json::to_string(&model).unwrap()).unwrap(),
                model.clone(),
            ];
            let cells = Vec::from_iter((0..41).map(f64::from).chain([f64::NAN]).flat_map(|cell| [0.0, 0.0, 0.0, cell]));
            for copy in copies {
                let (mut found, mut described) = (vec![0.0; 42 * schema.outputs()], vec![0.0; schema.outputs()]);
                copy.predict(Batch::new(schema, &cells, &mut found));
                let found = Vec::from_iter(found.chunks(schema.outputs()));
                assert!(copy.fits(schema) && found[40] == found[41], "a rare value goes with a missing one");
                for (row, found) in cells.chunks(4).zip(found) {
                    tree.predict(row, &mut described);
                    assert!(found.iter().zip(&described).all(|(found, own)| (found - own).abs() < 1e-9));
                }
            }
            let mut shorter = schema.clone();
            shorter.attributes[3].values.iter_mut().for_each(|values| values.truncate(30));
            assert!(!model.fits(&shorter));
        }
    }
}
