use eciton_colony::Seed;
use eciton_data::{Dataset, synthetic};
use eciton_learn::description::{Link, Share};
use eciton_learn::{SimdLevel, decode, encode, fit};

use super::*;

fn small() -> LayeredSettings {
    LayeredSettings { hidden: 40, ..LayeredSettings::default() }
}

fn trained(settings: LayeredSettings, dataset: &Dataset) -> LayeredModel {
    fit(&LayeredLearner(settings), dataset, Seed::new(1), None).unwrap().model
}

fn probabilities(model: &LayeredModel, dataset: &Dataset, level: SimdLevel) -> Vec<Vec<f64>> {
    let inputs = model.encoding.encode((0..dataset.rows()).map(|row| dataset.row(row)));
    let mut all = vec![vec![0.0; model.classes.len()]; dataset.rows()];
    model.layers.outputs(level, inputs.view(), |row, output| {
        Link::follow(&model.classes, &dataset.schema, output, &mut all[row])
    });
    all
}

#[test]
fn no_class_gets_more_than_its_parents_at_any_width() {
    let dataset = synthetic::hierarchical(150, 6, Seed::new(1));
    let model = trained(LayeredSettings { max_outputs: 20, max_epochs: Some(5), ..small() }, &dataset);
    assert_eq!(model.classes.iter().filter(|link| matches!(link.share, Share::Output(_))).count(), 20);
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
    let recipe = Recipe { layers: 2, dropout: 0.3, input_dropout: 0.0 };
    let settings =
        LayeredSettings { layers: Some(2), dropout: Some(0.3), input_dropout: Some(0.0), epochs: Some(3), ..small() };
    assert!(!settings.has_trials());
    let model = trained(settings, &synthetic::hierarchical(40, 6, Seed::new(1)));
    assert_eq!((model.recipe, model.epochs, model.layers.0.len()), (recipe, 3, 3));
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
}

#[test]
fn training_in_stretches_through_bytes_changes_nothing() {
    let dataset = synthetic::hierarchical(150, 6, Seed::new(1));
    let settings = || LayeredSettings { max_epochs: Some(30), ..small() };
    let stretched = fit(&Stretched(LayeredLearner(settings())), &dataset, Seed::new(1), None).unwrap().model;
    assert!(stretched.epochs > 3);
    assert_eq!(encode(&stretched.layers).unwrap(), encode(&trained(settings(), &dataset).layers).unwrap());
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
        State { seconds: STRETCH_SECONDS / 3.0, ..self.0.start(data, seed) }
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
