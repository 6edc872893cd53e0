//! What both kinds make of row weights, and `scorecard` of sparse cells.

use eciton_colony::Seed;
use eciton_data::{Attribute, Cells, Dataset, Sparse, SparseColumn, Truth, synthetic};
use eciton_learn::{Batch, Learner, Model, fit};

use crate::rule_list::ListLearner;
use crate::scorecard::CardLearner;

fn card() -> CardLearner {
    let mut learner = CardLearner { max_constructed: 0, ..CardLearner::default() };
    (learner.colony.ants, learner.colony.iterations) = (2, 2);
    learner
}

fn list() -> ListLearner {
    let mut learner = ListLearner::default();
    (learner.colony.edits, learner.colony.iterations) = (3000, 2);
    learner
}

/// Two classes, four classes and a number; and last a hierarchy, which only a scorecard takes.
fn datasets(rows: usize, seed: Seed) -> [Dataset; 4] {
    let flat = |classes| synthetic::flat(rows, 4, classes, seed);
    [flat(2), flat(4), synthetic::numeric(rows, 4, seed), synthetic::hierarchical(rows, 4, seed)]
}

fn weighted(dataset: &Dataset, weight: impl Fn(usize) -> f64) -> Dataset {
    let all = Vec::from_iter(0..dataset.rows() as u32);
    dataset.clone().with_weights((0..dataset.rows()).map(weight).collect()).unwrap().training(&all)
}

/// Trains on a dataset, and predicts its rows.
fn outputs(learner: &impl Learner, dataset: &Dataset) -> Vec<f64> {
    let (model, schema) = (fit(learner, dataset, Seed::new(1), None).unwrap().model, &dataset.schema);
    let mut outputs = vec![0.0; dataset.rows() * schema.outputs()];
    assert!(model.fits(schema));
    model.predict(Batch::new(schema, dataset.cells.dense().as_slice().unwrap(), &mut outputs));
    outputs
}

/// The squared error of every third row.
fn error(outputs: &[f64], dataset: &Dataset) -> f64 {
    let width = dataset.schema.outputs();
    let truth = |row: usize, output: usize| match &dataset.truth {
        Truth::Numbers(numbers) => numbers[row],
        Truth::Classes(labels) => f64::from(labels.of(row).contains(&(output as u32))),
    };
    let cells = (0..outputs.len()).filter(|at| (at / width).is_multiple_of(3));
    cells.map(|at| (outputs[at] - truth(at / width, at % width)).powi(2)).sum()
}

#[test]
fn a_few_heavy_rows_outweigh_many_that_follow_another_attribute() {
    fn check(learner: &impl Learner, mut dataset: Dataset) {
        for (row, mut cells) in dataset.cells.dense_mut().rows_mut().into_iter().enumerate() {
            if !row.is_multiple_of(3) {
                [0, 1, 2].into_iter().for_each(|attribute| cells[attribute] = 1.0 - cells[attribute]);
            }
        }
        let heavy = weighted(&dataset, |row| if row.is_multiple_of(3) { 50.0 } else { 1.0 });
        let [plain, heavy] = [&dataset, &heavy].map(|own| error(&outputs(learner, own), own));
        assert!(heavy < 0.65 * plain, "{heavy} against {plain} for {}", dataset.schema.target());
    }
    datasets(900, Seed::new(1)).into_iter().for_each(|dataset| check(&card(), dataset));
    datasets(900, Seed::new(1)).into_iter().take(3).for_each(|dataset| check(&list(), dataset));
}

#[test]
fn very_uneven_weights_give_a_sound_model() {
    for (every, light, heavy) in [(2, 1e-9, 1e6), (1000, 1e-9, 1e6), (7, 1e-100, 1e100), (1000, 1e-100, 1e100)] {
        for dataset in datasets(150, Seed::new(1)) {
            let dataset = weighted(&dataset, |row| if row.is_multiple_of(every) { heavy } else { light });
            assert!(outputs(&card(), &dataset).iter().all(|output| output.is_finite()));
            if !dataset.schema.target().has_several_classes() {
                assert!(outputs(&list(), &dataset).iter().all(|output| output.is_finite()));
            }
        }
    }
}

#[test]
fn sparse_and_dense_cells_give_the_same_card_and_it_finds_the_signal() {
    let (rows, random) = (600, &mut Seed::new(1).stream());
    for width in [30, 1100] {
        let mut attributes = Vec::new();
        let column = |at: usize| {
            // Every other column is nominal, and half of those are usually their second value.
            let is_nominal = at % 2 == 1;
            let mut column = SparseColumn { usual: f64::from(at % 4 == 3), ..SparseColumn::default() };
            for row in 0..rows {
                match random.below(if at < 4 {
                    10
                } else if at < 6 {
                    2
                } else {
                    100
                }) {
                    0 if random.below(30) == 0 => column.push(row, f64::NAN),
                    0 => column.push(row, if is_nominal { 1.0 - column.usual } else { 0.5 + random.unit() }),
                    _ => {}
                }
            }
            attributes.push(Attribute::new(format!("a{at}"), is_nominal.then(|| vec!["n".into(), "y".into()])));
            column
        };
        let cells = Cells::Sparse(Sparse { rows, columns: (0..width).map(column).collect() });
        let [first, second] = [0, 3].map(|at| cells.column(at));
        let signal =
            Vec::from_iter((0..rows).map(|row| 4.0 * first[row].max(0.0) + 2.0 * f64::from(second[row] == 0.0)));
        let [mut classes, _, mut number, _] = datasets(rows, Seed::new(1));
        classes.truth = Truth::Classes(signal.iter().map(|&own| [u32::from(own > 0.0)]).collect());
        number.truth = Truth::Numbers(signal.iter().map(|own| own + random.unit()).collect());
        for (mut dataset, search_rows, step) in [(classes.clone(), 1000, 0), (classes, 500, 1), (number, 1000, 1)] {
            (dataset.schema.attributes, dataset.cells) = (attributes.clone(), cells.clone());
            let (sparse, mut learner) = (weighted(&dataset, |row| 1.0 + 0.3 * (row % 3 * step) as f64), card());
            let dense = Dataset { cells: sparse.cells.clone().into_dense(), ..sparse.clone() };
            learner.shape.search_rows = search_rows;
            let [sparse, dense] = [sparse, dense].map(|own| fit(&learner, &own, Seed::new(1), None).unwrap());
            assert_eq!((&sparse.model, &sparse.trace), (&dense.model, &dense.trace));
            let used = Vec::from_iter(sparse.model.0.lines.iter().flat_map(|line| line.factor.attributes()));
            assert!(used.contains(&0) && used.contains(&3) && used.len() < 8, "{used:?}");
        }
    }
}
