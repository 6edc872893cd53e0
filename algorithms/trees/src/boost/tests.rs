use eciton_data::{Attribute, Cells, Dataset, Schema, Sparse, Truth, synthetic};
use eciton_learn::description::{Form, link};
use eciton_learn::monotone::Direction;
use eciton_learn::{Batch, Model, SimdLevel, Vectors, fit};
use ndarray::Array2;

use super::*;

fn quick() -> BoostSettings {
    BoostSettings { trees: 20, members: Some(2), rate: Some(0.3), ..BoostSettings::default() }
}

fn trained(settings: BoostSettings, dataset: &Dataset) -> Boosted {
    fit(&BoostLearner(settings), dataset, Seed::new(1), None).unwrap().model
}

fn predictions(model: &Boosted, dataset: &Dataset) -> Vec<f64> {
    let mut outputs = vec![0.0; dataset.rows() * dataset.schema.outputs()];
    model.predict(Batch::new(&dataset.schema, dataset.cells.dense().as_slice().unwrap(), &mut outputs));
    outputs
}

fn json(model: &Boosted) -> String {
    serde_json::to_string(model).unwrap()
}

/// Two numbers from 0 to 1, a tenth of the second missing, and a nominal column. `target` is given them and a random number.
fn table(rows: usize, values: usize, seed: u64, target: impl Fn([f64; 4]) -> f64) -> Dataset {
    let (random, mut cells) = (&mut Seed::new(seed).stream(), Array2::zeros((rows, 3)));
    let mut row = |mut row: ndarray::ArrayViewMut1<'_, f64>| {
        (row[0], row[2]) = (random.unit(), random.below(values) as f64);
        row[1] = if random.below(10) == 0 { f64::NAN } else { random.unit() };
        target([row[0], row[1], row[2], random.unit()])
    };
    let truth = Truth::Numbers(cells.rows_mut().into_iter().map(&mut row).collect());
    let names = Some((0..values).map(|value| format!("v{value:05}")).collect());
    let attributes = [("x", None), ("z", None), ("k", names)].map(|(name, values)| Attribute::new(name.into(), values));
    Dataset::new(Schema::new(attributes.into(), "y".into(), None), Cells::Dense(cells), truth)
}

fn all_targets() -> Vec<Dataset> {
    let weighted =
        synthetic::flat(300, 6, 2, Seed::new(2)).with_weights((0..300).map(|row| f64::from(1 + row % 4)).collect());
    let many_values = table(600, 60, 1, |[x, z, k, _]| 1e9 + x + k % 3.0 + f64::from(z.is_nan()));
    vec![
        weighted.unwrap(),
        synthetic::flat(300, 6, 3, Seed::new(1)),
        synthetic::hierarchical(200, 5, Seed::new(1)),
        many_values,
    ]
}

fn error(model: &Boosted, dataset: &Dataset) -> f64 {
    let misses = predictions(model, dataset).into_iter().zip(dataset.numbers()).map(|(own, truth)| own - truth);
    dataset.weights.root_mean_square(Vec::from_iter(misses).into_iter())
}

#[test]
fn the_description_and_both_files_predict_what_the_model_does() {
    for dataset in all_targets() {
        let (model, schema) = (trained(quick(), &dataset), &dataset.schema);
        let Ok(Form::Ensemble(parts)) = model.describe(schema).checked(schema) else { panic!("it is no ensemble") };
        let tree =
            |part| if let Ok(Form::Tree(tree)) = parts.get(part, schema) { tree } else { panic!("it is no tree") };
        let (sum, trees, expected) =
            (parts.sum().unwrap(), Vec::from_iter((0..parts.count).map(tree)), predictions(&model, &dataset));
        for (row, expected) in expected.chunks(schema.outputs()).enumerate() {
            let (row, mut totals, mut own) = (sum.widened(dataset.row(row)), sum.base.clone(), sum.base.clone());
            for tree in &trees {
                tree.predict(&row, &mut own);
                totals.iter_mut().zip(&own).for_each(|(total, own)| *total += own);
            }
            link(&mut totals, 1.0, schema);
            assert!(
                totals.iter().zip(expected).all(|(a, b)| (a - b).abs() <= 1e-12 * (1.0 + b.abs())),
                "{totals:?} {expected:?}"
            );
        }
        for read in
            [serde_json::from_str(&json(&model)).unwrap(), Boosted::from_binary(&model.to_binary().unwrap()).unwrap()]
        {
            assert!(read.fits(schema) && predictions(&read, &dataset) == expected);
        }
    }
}

#[test]
fn every_vector_width_and_a_worker_that_starts_anew_at_each_task_give_the_same_bytes() {
    for dataset in all_targets() {
        let (learner, expected) = (BoostLearner(quick()), json(&trained(quick(), &dataset)));
        for level in SimdLevel::available() {
            let prepare = || {
                let mut data = learner.prepare(TrainingSet::new(dataset.clone(), Seed::new(1), None)).unwrap();
                data.rows.vectors = Vectors::up_to(level);
                data
            };
            let (mut state, mut phases) = (learner.start(&prepare(), Seed::new(1)), 0);
            while let Some(phase) = learner.phase(&state) {
                let answers = (0..phase.tasks).map(|task| learner.task(&prepare(), &state, task).unwrap()).collect();
                learner.merge(&mut state, answers).unwrap();
                phases += 1;
            }
            assert!(phases > 1 && json(&learner.finish(&prepare(), state).unwrap().model) == expected, "{level:?}");
        }
    }
}

#[test]
fn sparse_columns_are_learnt_from_and_their_layout_changes_nothing() {
    let random = &mut Seed::new(1).stream();
    let cells =
        Array2::from_shape_fn((2000, 40), |_| if random.below(15) == 0 { 1.0 + random.below(3) as f64 } else { 0.0 });
    let truth = Truth::Numbers(cells.rows().into_iter().map(|row| row[3] - row[37]).collect());
    let attributes = (0..40).map(|number| Attribute::new(format!("a{number}"), None)).collect();
    let dense = Dataset::new(Schema::new(attributes, "y".into(), None), Cells::Dense(cells), truth);
    let columns = (0..40).map(|column| dense.cells.listed(column, None)).collect();
    let sparse = Dataset { cells: Cells::Sparse(Sparse { rows: 2000, columns }), ..dense.clone() };
    assert_eq!(Rows::new(&quick(), &dense, Seed::new(1), false).unwrap().table.sparse.len(), 5);
    let model = trained(quick(), &sparse);
    assert!(
        json(&model) == json(&trained(quick(), &dense)) && error(&model, &dense) < 0.1,
        "{}",
        error(&model, &dense)
    );
}

#[test]
fn thousands_of_values_are_learnt_and_noise_among_them_is_not() {
    let signal = |[_, _, k, noise]: [f64; 4]| k % 2.0 + noise;
    let model = trained(quick(), &table(12_000, 2000, 1, signal));
    // The noise alone has 0.29, and the mean 0.58.
    assert!(error(&model, &table(2000, 2000, 2, signal)) < 0.35);
    let noise = table(4000, 2000, 1, |cells| cells[3]);
    let model = trained(BoostSettings { validation: 0.0, leaves: Some(4), ..quick() }, &noise);
    assert!(error(&model, &table(2000, 2000, 2, |cells| cells[3])) < 0.3);
}

#[test]
fn it_stops_early_on_noise_and_its_held_out_predictions_know_nothing_of_their_rows() {
    let (noise, settings) =
        (table(800, 200, 1, |cells| cells[3]), BoostSettings { trees: 1000, members: Some(8), ..quick() });
    assert!(trained(settings.clone(), &noise).sizes()[1] <= 8 * 10);
    // With no tree to spare it cannot stop, and learns its rows by heart.
    let model = trained(
        BoostSettings { trees: 5, rate: Some(1.0), cut_rows: 0, ridge: 0.0, leaves: Some(64), ..settings },
        &noise,
    );
    let (mut outputs, rows) = (vec![0.0; 800], Vec::from_iter(0..800));
    let are_known =
        model.held_out(&rows, Batch::new(&noise.schema, noise.cells.dense().as_slice().unwrap(), &mut outputs));
    let agreement =
        |outputs: &[f64]| outputs.iter().zip(noise.numbers()).map(|(a, b)| (a - 0.5) * (b - 0.5)).sum::<f64>() / 800.0;
    let [unseen, seen] = [agreement(&outputs), agreement(&predictions(&model, &noise))];
    assert!(are_known == [true; 800] && unseen.abs() < 0.01 && seen > 0.025, "{unseen} {seen}");
}

#[test]
fn a_monotone_column_never_turns_the_prediction_the_other_way() {
    let dataset =
        table(1500, 3, 1, |[x, z, _, noise]| x + (20.0 * x).sin() / 3.0 + noise + if z > 0.5 { -x } else { 0.0 });
    let mut grid = table(400, 3, 2, |_| 0.0);
    let cells = grid.cells.dense_mut();
    (0..400).for_each(|row| {
        (cells[[row, 0]], cells[[row, 1]], cells[[row, 2]]) =
            ((row % 100) as f64 / 100.0, (row / 100) as f64 / 3.0, 0.0)
    });
    for loss in [Loss::Squared, Loss::Quantile] {
        let steps = |direction: Option<Direction>| {
            let monotone = direction.map(|direction| [("x".into(), direction)].into());
            let outputs = predictions(&trained(BoostSettings { monotone, loss, ..quick() }, &dataset), &grid);
            let steps =
                Vec::from_iter(outputs.chunks(100).flat_map(|line| line.windows(2)).map(|pair| pair[1] - pair[0]));
            [steps.iter().any(|&step| step > 0.0), steps.iter().any(|&step| step < 0.0)]
        };
        assert_eq!(
            [None, Some(Direction::Up), Some(Direction::Down)].map(steps),
            [[true, true], [true, false], [false, true]]
        );
    }
}

#[test]
fn each_loss_finds_what_it_is_for() {
    // An exponential distribution, whose mean is 1 or 3.
    let skewed = |[x, _, _, noise]: [f64; 4]| -(1.0 - noise).ln() * if x > 0.5 { 3.0 } else { 1.0 };
    let (dataset, new) = (table(6000, 2, 1, skewed), table(300, 2, 2, skewed));
    let ninth_decile = 10f64.ln();
    for (loss, factor) in
        [(Loss::Poisson, 1.0), (Loss::Gamma, 1.0), (Loss::Tweedie, 1.0), (Loss::Quantile, ninth_decile)]
    {
        let outputs = predictions(
            &trained(BoostSettings { loss, quantile: 0.9, leaves: Some(4), trees: 40, ..quick() }, &dataset),
            &new,
        );
        let ratios =
            outputs.iter().enumerate().map(|(row, own)| own / factor / if new.row(row)[0] > 0.5 { 3.0 } else { 1.0 });
        let miss = ratios.map(|ratio| ratio.ln().abs()).sum::<f64>() / 300.0;
        assert!(miss < 0.1, "{loss:?} {miss}");
    }
    let negative = table(50, 2, 1, |[x, ..]| x - 0.1);
    let refused = fit(&BoostLearner(BoostSettings { loss: Loss::Poisson, ..quick() }), &negative, Seed::new(1), None);
    assert!(refused.err().unwrap().0.contains("at least 0"));
}

#[test]
fn a_heavy_row_counts_for_more() {
    let dataset = table(1000, 2, 1, |cells| f64::from(cells[3] > 0.5));
    let weighted =
        dataset.clone().with_weights(dataset.numbers().iter().map(|number| 1.0 + 3.0 * number).collect()).unwrap();
    let mean = eciton_data::mean(
        predictions(&trained(quick(), &weighted.training(&Vec::from_iter(0..1000))), &dataset).into_iter(),
    );
    assert!((mean - 0.8).abs() < 0.04, "{mean}");
}

#[test]
fn a_few_rows_train_and_damage_to_the_binary_form_never_panics() {
    for rows in 1..6 {
        let dataset = table(rows, 2, 1, |[x, ..]| x);
        assert!(predictions(&trained(quick(), &dataset), &dataset).iter().all(|own| (0.0..1.0).contains(own)));
    }
    let random = &mut Seed::new(1).stream();
    for dataset in all_targets() {
        let binary = trained(BoostSettings { trees: 2, leaves: Some(4), ..quick() }, &dataset).to_binary().unwrap();
        for _ in 0..300 {
            let mut damaged = binary.clone();
            damaged[random.below(binary.len())] = random.bits() as u8;
            if let Some(model) = Boosted::from_binary(&damaged).ok().filter(|read| read.fits(&dataset.schema)) {
                model.predict(Batch::new(&dataset.schema, dataset.row(0), &mut vec![0.0; dataset.schema.outputs()]));
            }
        }
    }
}

#[test]
fn rare_large_claims_keep_their_mean_and_a_far_quantile_its_share() {
    let dataset = table(3000, 2, 1, |[x, _, _, noise]| if noise < 0.1 * x { (50.0 * noise / x).exp() } else { 0.0 });
    let outputs = predictions(&trained(BoostSettings { loss: Loss::Tweedie, ..quick() }, &dataset), &dataset);
    let ratio = outputs.iter().sum::<f64>() / dataset.numbers().iter().sum::<f64>();
    assert!((ratio - 1.0).abs() < 0.03, "{ratio}");

    let [dataset, new] = [1, 2].map(|seed| table(4000, 2, seed, |[x, _, _, noise]| x * noise));
    let outputs =
        predictions(&trained(BoostSettings { loss: Loss::Quantile, quantile: 0.98, ..quick() }, &dataset), &new);
    let above = outputs.iter().zip(new.numbers()).filter(|(own, truth)| own < truth).count();
    assert!((40..120).contains(&above), "{above} of 4000");
}

#[test]
fn a_rare_class_is_found_beside_common_ones_that_are_noise() {
    let mut dataset = table(1500, 2, 1, |[x, _, _, noise]| if x > 0.993 { 2.0 } else { noise.round() });
    dataset.truth = Truth::Classes(dataset.numbers().iter().map(|&class| [class as u32]).collect());
    dataset.schema.classes =
        Some(eciton_data::Classes { names: ["a", "b", "rare"].map(String::from).into(), hierarchy: None });
    let outputs =
        predictions(&trained(BoostSettings { members: Some(4), ..BoostSettings::default() }, &dataset), &dataset);
    let found =
        Vec::from_iter((0..1500).filter(|&row| dataset.labels().of(row) == [2]).map(|row| outputs[3 * row + 2] > 0.5));
    assert!(2 * found.iter().filter(|&&is_found| is_found).count() > found.len(), "{found:?}");
}

/// Shards in this process. Now and then one is asked twice, or is opened anew as on another worker.
struct Restless(Mutex<(Vec<Opened>, eciton_colony::Stream)>);
type Opened = (Vec<u8>, Box<dyn Shard>);

impl eciton_learn::ShardHost for Restless {
    fn add(&self, bytes: Vec<u8>) {
        self.0.lock().unwrap().0.push((bytes.clone(), BoostLearner::open_shard(&bytes).unwrap()));
    }

    fn ask(&self, question: Vec<u8>, check: eciton_learn::Check) -> Result<Vec<Vec<u8>>, Invalid> {
        let (shards, random) = &mut *self.0.lock().unwrap();
        let answer = |(bytes, shard): &mut Opened| {
            match random.below(60) {
                0 => *shard = BoostLearner::open_shard(bytes)?,
                1 => drop(shard.answer(&question)?),
                _ => {}
            }
            shard.answer(&question).and_then(|answer| check(&answer).map(|()| answer))
        };
        shards.iter_mut().map(answer).collect()
    }
}

#[test]
fn shards_give_the_same_bytes_though_they_move() {
    let random = &mut Seed::new(1).stream();
    let mut sparse = table(300, 3, 1, |[x, ..]| x);
    sparse.cells = Cells::Dense(Array2::from_shape_fn((300, 24), |_| f64::from(random.below(15) == 0)));
    sparse.schema.attributes = (0..24).map(|at| Attribute::new(format!("x{at}"), None)).collect();
    let cases = all_targets().into_iter().map(|dataset| (dataset, Loss::Auto));
    for (dataset, loss) in cases.chain([(sparse, Loss::Auto), (table(200, 12, 2, |[x, ..]| x), Loss::Quantile)]) {
        let settings = BoostSettings { trees: 8, leaves: Some(6), row_share: 0.8, loss, ..quick() };
        let host = std::sync::Arc::new(Restless(Mutex::new((Vec::new(), Seed::new(2).stream()))));
        let learner = BoostLearner(BoostSettings { shards: 3, ..settings.clone() });
        let sharded = fit(&learner, &dataset, Seed::new(1), Some(host.clone())).unwrap().model;
        assert!(host.0.lock().unwrap().0.len() == 3 && json(&sharded) == json(&trained(settings, &dataset)));
    }
}
