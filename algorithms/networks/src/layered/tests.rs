use std::collections::BTreeSet;

use eciton_colony::Seed;
use eciton_data::{Attribute, Cells, Dataset, Labels, Sparse, SparseColumn, Truth, synthetic};
use eciton_learn::description::{Share, Use};
use eciton_learn::{Batch, Model, SimdLevel, Variations, decode, encode, fit};

use super::outputs::Outputs;
use super::*;

fn small() -> LayeredSettings {
    LayeredSettings { hidden: Some(40), ..LayeredSettings::default() }
}

fn trained(settings: LayeredSettings, dataset: &Dataset) -> LayeredModel {
    fit(&LayeredLearner(settings), dataset, Seed::new(1), None).unwrap().model
}

/// Those of the first member.
fn probabilities(model: &LayeredModel, dataset: &Dataset, level: SimdLevel) -> Vec<Vec<f64>> {
    let (rows, mut all) = (Vec::from_iter((0..dataset.rows()).map(|row| dataset.row(row))), Vec::new());
    model.predict_by(level, &model.members[0], &dataset.schema, &rows, |_, own| all.push(own.to_vec()));
    all
}

/// What `fill` gives for all rows, one after another.
fn filled(dataset: &Dataset, fill: impl FnOnce(Batch<'_>)) -> Vec<f64> {
    let mut outputs = vec![0.0; dataset.rows() * dataset.schema.outputs()];
    fill(Batch::new(&dataset.schema, dataset.cells.dense().as_slice().unwrap(), &mut outputs));
    outputs
}

/// The rows that have a held-out prediction, and the outputs of all rows.
fn held_out(model: &LayeredModel, dataset: &Dataset) -> (Vec<usize>, Vec<f64>) {
    let (rows, mut are_held) = (Vec::from_iter(0..dataset.rows() as u32), Vec::new());
    let outputs = filled(dataset, |batch| are_held = model.held_out(&rows, batch));
    ((0..rows.len()).filter(|&row| are_held[row]).collect(), outputs)
}

/// A number that is at times missing or wild, and a nominal column with 40 common values and 20 of one row each. The
/// target is a wave of the first, or 2 where that is missing, plus 1 for every other common value.
fn table(rows: usize, seed: u64) -> Dataset {
    let (mut dataset, random) = (synthetic::numeric(rows, 2, Seed::new(1)), &mut Seed::new(seed).stream());
    let values = (0..60).map(|value| format!("v{value:02}")).collect();
    dataset.schema.attributes = vec![Attribute::new("x".into(), None), Attribute::new("v".into(), Some(values))];
    let mut numbers = Vec::new();
    for (row, mut cells) in dataset.cells.dense_mut().rows_mut().into_iter().enumerate() {
        let (x, value) =
            (if row % 9 == 0 { f64::NAN } else { random.unit() }, if row < 20 { 40 + row } else { random.below(40) });
        (cells[0], cells[1]) = (if row == 1 { 1e300 } else { x }, value as f64);
        numbers.push(if x.is_nan() { 2.0 } else { libm::sin(12.0 * x) } + f64::from(value < 40 && value % 2 == 1));
    }
    Dataset { truth: Truth::Numbers(numbers), ..dataset }
}

/// Four columns that tell nothing lie among 2,000 rare ones. Each row has one of 100 of those, which tells its classes.
/// The last column has only the first row, and the others are 0 throughout.
fn with_rare_columns(rows: usize, seed: u64) -> Dataset {
    let (noise, kinds) =
        (synthetic::hierarchical(rows, 4, Seed::new(seed)), synthetic::hierarchical(100, 4, Seed::new(9)));
    let (mut schema, mut columns) = (noise.schema.clone(), vec![SparseColumn::default(); 2000]);
    schema.attributes = (0..2000).map(|at| Attribute::new(format!("r{at}"), None)).collect();
    let mut labels = Labels::default();
    for row in 0..rows {
        columns[row % 100 * 19].push(row, 1000.0);
        labels.push(kinds.labels().of(row % 100));
    }
    columns[1999].push(0, 1.0);
    for (at, attribute) in noise.schema.attributes.iter().enumerate() {
        schema.attributes.insert(at * 300, attribute.clone());
        columns.insert(at * 300, noise.cells.listed(at, None));
    }
    Dataset::new(schema, Cells::Sparse(Sparse { rows, columns: columns.into() }), Truth::Classes(labels))
}

fn dense(dataset: Dataset) -> Dataset {
    Dataset { cells: dataset.cells.into_dense(), ..dataset }
}

#[test]
fn rare_columns_are_learnt_unless_only_one_row_has_them() {
    let (dataset, new) = (with_rare_columns(500, 1), dense(with_rare_columns(100, 2)));
    let model = trained(LayeredSettings { layers: Some(1), max_epochs: Some(60), ..small() }, &dataset);
    assert!(model.fits(&dataset.schema) && model.reader.inputs() == 6 + 100, "{}", model.reader.inputs());
    let all = probabilities(&model, &new, SimdLevel::Scalar);
    let found = |row: usize| (0..39).filter(|&class| all[row][class as usize] > 0.5).collect::<Vec<u32>>();
    let right = (0..100).filter(|&row| found(row) == new.labels().of(row)).count();
    assert!(right > 80, "{right}");
}

#[test]
fn a_trained_network_predicts_with_its_rare_inputs_as_it_did_in_training() {
    let (dataset, rows) = (dense(with_rare_columns(200, 1)), Vec::from_iter(0..200));
    let data = EncodedRows::new(TrainingSet::new(dataset.clone(), Seed::new(1), None), &small());
    let recipe = data.plan.recipes[0];
    let mut trainer = Trainer::new(&data, recipe, 3, Progress::new(&data, rows.clone(), recipe, Seed::new(1)));
    (0..3).for_each(|_| trainer.epoch());
    let (mut before, reader) = (Vec::new(), data.rare.whole_reader(&data.reader));
    trainer.progress.outputs(&data, &rows, |_, value| before.push(value(0)));
    let write = |row: usize, batch: &mut Vec<f32>| reader.encode(dataset.row(row), batch);
    let check = |row: usize, value: &dyn Fn(usize) -> f32| assert!((value(0) - before[row]).abs() < 1e-6, "{row}");
    trainer.progress.network(&data).outputs(SimdLevel::Scalar, (&reader, &data.outputs), 200, write, |_, _| {}, check);
}

fn mean_square(outputs: &[f64], dataset: &Dataset) -> f64 {
    outputs.iter().zip(dataset.numbers()).map(|(own, truth)| (own - truth).powi(2)).sum::<f64>() / outputs.len() as f64
}

fn few() -> LayeredSettings {
    LayeredSettings { members: Some(2), max_epochs: Some(30), ..small() }
}

#[test]
fn embeddings_learn_a_wave_a_gap_and_many_values() {
    let (model, new) = (trained(few(), &table(600, 1)), table(300, 2));
    let error = mean_square(&filled(&new, |batch| model.predict(batch)), &new);
    assert!(error < 0.06, "{error}");
    let first = probabilities(&model, &new, SimdLevel::Scalar);
    assert!(SimdLevel::available().into_iter().all(|level| probabilities(&model, &new, level) == first));
}

#[test]
fn a_value_of_one_row_is_not_named() {
    let (dataset, mut named) = (table(600, 1), BTreeSet::new());
    let model = trained(LayeredSettings { max_epochs: Some(1), ..few() }, &dataset);
    let note = &mut |used| named.extend(if let Use::Value(_, value) = used { Some(value) } else { None });
    model.describe(&dataset.schema).checked(&dataset.schema).unwrap().each_use(&dataset.schema, 2, note).unwrap();
    assert!(named.into_iter().eq(0..40));
}

#[test]
fn no_held_out_prediction_has_seen_its_row() {
    let (mut dataset, random) = (synthetic::numeric(80, 12, Seed::new(1)), &mut Seed::new(2).stream());
    dataset.truth = Truth::Numbers((0..80).map(|row| f64::from(row % 2) + random.unit() / 100.0).collect());
    let settings = LayeredSettings { epochs: Some(80), embedding_decay: Some(0.0), dropout: Some(0.0), ..small() };
    let model = trained(LayeredSettings { members: Some(4), validation: Some(0.25), ..settings }, &dataset);
    let ((rows, unseen), seen) = (held_out(&model, &dataset), filled(&dataset, |batch| model.predict(batch)));
    let [unseen, seen] = [unseen, seen].map(|outputs| mean_square(&outputs, &dataset));
    assert!(rows.len() == 80 && unseen > 0.2 && seen < 0.05, "{unseen} and {seen}");
    assert!((0..80).all(|row| model.out_of_bag(row).is_some_and(|members| members.len() == 1)));
}

#[test]
fn in_time_the_latest_rows_are_held_out() {
    let mut dataset = table(100, 1);
    dataset.partition.times = Some((0..100).rev().collect());
    assert_eq!(held_out(&trained(few(), &dataset), &dataset).0, Vec::from_iter(0..10));
}

#[test]
fn the_best_trial_predicts_the_validation_rows_of_a_hierarchy() {
    let mut dataset = synthetic::hierarchical(100, 6, Seed::new(1));
    dataset.partition.valid_from = Some(70);
    let model = trained(LayeredSettings { max_epochs: Some(3), ..small() }, &dataset);
    let (rows, outputs) = held_out(&model, &dataset);
    assert_eq!(rows, Vec::from_iter(70..100));
    assert!(outputs[70 * 39] > 0.0 && outputs[70 * 39..] != filled(&dataset, |batch| model.predict(batch))[70 * 39..]);
}

#[test]
fn a_variation_is_the_prediction_for_the_changed_row() {
    for dataset in
        [table(100, 1), synthetic::flat(60, 8, 3, Seed::new(1)), synthetic::hierarchical(60, 6, Seed::new(1))]
    {
        let (model, schema) = (trained(LayeredSettings { max_epochs: Some(3), ..few() }, &dataset), &dataset.schema);
        let (mut vary, [mut found, mut expected]) =
            (model.of_row(dataset.row(0), schema, None), [(); 2].map(|()| vec![0.0; schema.outputs()]));
        for (attribute, &cell) in (1..30).flat_map(|row| dataset.row(row).iter().enumerate()) {
            let mut row = dataset.row(0).to_vec();
            row[attribute] = cell;
            model.predict(Batch::new(schema, &row, &mut expected));
            vary(attribute, cell, &mut found);
            assert!(found.iter().zip(&expected).all(|(found, expected)| (found - expected).abs() < 1e-5));
        }
    }
}

#[test]
fn sparse_cells_give_the_same_model() {
    for dense in [table(100, 1), synthetic::hierarchical(60, 6, Seed::new(1)), dense(with_rare_columns(200, 1))] {
        let columns = (0..dense.schema.attributes.len()).map(|column| dense.cells.listed(column, None)).collect();
        let sparse = Dataset { cells: Cells::Sparse(Sparse { rows: dense.rows(), columns }), ..dense.clone() };
        let bytes =
            |dataset| encode(&trained(LayeredSettings { max_epochs: Some(2), ..few() }, dataset).members).unwrap();
        assert!(bytes(&dense) == bytes(&sparse));
    }
}

#[test]
fn the_defaults_bound_the_work_on_wide_and_long_tables() {
    for (rows, attributes, inputs) in
        [(200, 20_000, 20_000), (60_000, 10, 20_009), (1_048_000, 20, 20), (500, 100_000, 100_000)]
    {
        let mut size = synthetic::flat(9, 2, 2, Seed::new(1)).size();
        (size.rows, size.attributes, size.inputs) = (rows, attributes, inputs);
        let [usual, fast] =
            [LayeredLearner::default(), LayeredLearner::fast()].map(|own| own.estimate(&size).unwrap().seconds);
        assert!(usual < 70.0 && fast < usual / 2.0, "{rows} rows: {usual} and {fast}");
    }
}

#[test]
fn no_class_gets_more_than_its_parents_at_any_width() {
    let dataset = synthetic::hierarchical(150, 6, Seed::new(1));
    let model = trained(LayeredSettings { max_outputs: 20, max_epochs: Some(5), ..small() }, &dataset);
    let Outputs::Shares(links) = &model.outputs else { panic!("a hierarchy has shares") };
    assert_eq!(links.iter().filter(|link| matches!(link.share, Share::Output(_))).count(), 20);
    let all = probabilities(&model, &dataset, SimdLevel::Scalar);
    for (own, class) in all.iter().flat_map(|own| (0..39).map(move |class| (own, class))) {
        assert!(own[class] < 1.0 && dataset.schema.parents(class).iter().all(|&up| own[class] <= own[up as usize]));
    }
    assert!(SimdLevel::available().into_iter().all(|level| probabilities(&model, &dataset, level) == all));
}

#[test]
fn clean_labels_get_more_epochs_than_random_ones() {
    let clean = synthetic::hierarchical(600, 6, Seed::new(1));
    let random = Dataset { truth: synthetic::hierarchical(600, 6, Seed::new(2)).truth, ..clean.clone() };
    let [clean, random] = [clean, random].map(|dataset| trained(small(), &dataset));
    assert!(clean.epochs > 2 * random.epochs, "{} and {}", clean.epochs, random.epochs);
    assert!(clean.recipe.input_dropout < 0.1, "{:?}", clean.recipe);
}

#[test]
fn settings_that_leave_no_choice_are_used_as_given() {
    let recipe = Recipe { layers: 2, dropout: 0.3, input_dropout: 0.0, embedding_decay: 0.1 };
    let settings =
        LayeredSettings { layers: Some(2), dropout: Some(0.3), input_dropout: Some(0.0), epochs: Some(3), ..small() };
    let model = trained(settings, &synthetic::hierarchical(40, 6, Seed::new(1)));
    assert_eq!((model.recipe, model.epochs, model.members[0].layers.len()), (recipe, 3, 3));
    assert!(model.unseen.rows.is_empty());
}

#[test]
fn heavy_rows_turn_the_prediction_round() {
    let (dataset, settings) = (crate::learner::tests::contradicted(synthetic::flat(100, 3, 2, Seed::new(1))), small());
    let model = trained(LayeredSettings { max_epochs: Some(40), ..settings }, &dataset);
    let all = probabilities(&model, &dataset, SimdLevel::Scalar);
    let right = (100..200).filter(|&row| all[row][dataset.labels().of(row)[0] as usize] > 0.5).count();
    assert!(right > 80, "{right}");
}

#[test]
fn very_uneven_weights_give_probabilities() {
    for dataset in crate::learner::tests::uneven(&synthetic::hierarchical(60, 4, Seed::new(1))) {
        let model = trained(LayeredSettings { max_epochs: Some(3), ..small() }, &dataset);
        assert!(probabilities(&model, &dataset, SimdLevel::Scalar).concat().iter().all(|p| (0.0..=1.0).contains(p)));
    }
}

#[test]
fn one_row_is_enough() {
    let dataset = synthetic::hierarchical(1, 3, Seed::new(1));
    let own = probabilities(&trained(small(), &dataset), &dataset, SimdLevel::Scalar).remove(0);
    assert!((0..39).all(|class| own[class as usize] == f64::from(dataset.labels().of(0).contains(&class))));
    let dataset = synthetic::numeric(1, 3, Seed::new(1));
    assert_eq!(probabilities(&trained(small(), &dataset), &dataset, SimdLevel::Scalar), [dataset.numbers()]);
}

#[test]
fn training_in_stretches_through_bytes_changes_nothing() {
    for dataset in [synthetic::hierarchical(150, 6, Seed::new(1)), table(150, 1), with_rare_columns(200, 1)] {
        let stretched = fit(&Stretched(LayeredLearner(few())), &dataset, Seed::new(1), None).unwrap().model;
        assert!(stretched.epochs > 3);
        assert!(encode(&stretched.members).unwrap() == encode(&trained(few(), &dataset).members).unwrap());
    }
}

/// Takes an epoch to be so long that three fill a stretch, and passes each answer through bytes.
#[derive(Serialize, Deserialize, JsonSchema)]
struct Stretched(LayeredLearner);

impl Learner for Stretched {
    type Data = EncodedRows;
    type State = State;
    type Answer = Vec<u8>;
    type Model = LayeredModel;

    fn prepare(&self, training: TrainingSet) -> Result<EncodedRows, Invalid> {
        self.0.prepare(training)
    }

    fn start(&self, data: &EncodedRows, seed: Seed) -> State {
        State { seconds: STRETCH_SECONDS / 3.0, stretch: 3, ..self.0.start(data, seed) }
    }

    fn phase(&self, state: &State) -> Option<Phase> {
        self.0.phase(state).inspect(|phase| assert!(phase.seconds <= f64::from(phase.tasks) * STRETCH_SECONDS))
    }

    fn task(&self, data: &EncodedRows, state: &State, task: u32) -> Result<Vec<u8>, Invalid> {
        encode(&self.0.task(data, state, task)?)
    }

    fn merge(&self, state: &mut State, answers: Vec<Vec<u8>>) -> Result<(), Invalid> {
        self.0.merge(state, answers.iter().map(|bytes| decode(bytes).unwrap()).collect())
    }

    fn finish(&self, data: &EncodedRows, state: State) -> Result<Fitted<LayeredModel>, Invalid> {
        self.0.finish(data, state)
    }
}
