//! The contract, tried with a learner that has every sort of setting.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex};

use eciton_colony::{Purpose, Seed, TracePoint};
use eciton_data::{Dataset, Schema, synthetic};
use eciton_learn::description::{Condition, Node, Operator, Prediction, Rule};
use eciton_learn::settings::value;
use eciton_learn::{
    Batch, Cancel, Cancelled, Description, Estimate, Fitted, Invalid, Kind, Learner, Model, Phase, SettingError,
    TrainingSet, contain, ensure, fit,
};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::*;

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
enum Fault {
    Sound,
    /// A task returns an error.
    Error,
    Panic,
    NoTasks,
    NotANumber,
}

#[derive(Clone, Serialize, Deserialize, JsonSchema)]
struct Colony {
    /// Ants in
    /// an iteration.
    #[schemars(range(min = 1, max = 100))]
    ants: u32,
    rate: f32,
}

/// Adds up random numbers, in an order that matters.
#[derive(Clone, Serialize, Deserialize, JsonSchema)]
struct Adder {
    colony: Colony,
    rounds: u8,
    fault: Fault,
    layers: Vec<u32>,
    limit: Option<u32>,
    side: Option<Fault>,
    formula: String,
    weights: BTreeMap<String, f64>,
}

#[derive(Serialize, Deserialize)]
struct Sum(f64);

impl Learner for Adder {
    type Data = ();
    type State = (Seed, Vec<TracePoint>, f64);
    type Answer = f64;
    type Model = Sum;

    fn estimate(&self, _: &eciton_data::Size) -> Result<Estimate, Invalid> {
        Ok(Estimate::new(0.01).with_batch(8))
    }

    fn prepare(&self, _: TrainingSet) -> Result<(), Invalid> {
        Ok(())
    }

    fn start(&self, (): &(), seed: Seed) -> Self::State {
        (seed, Vec::new(), 0.0)
    }

    fn phase(&self, (_, trace, _): &Self::State) -> Option<Phase> {
        let tasks = if self.fault == Fault::NoTasks { 0 } else { self.colony.ants };
        (trace.len() < self.rounds.into()).then(|| Phase::new(tasks))
    }

    fn task(&self, (): &(), (seed, trace, _): &Self::State, task: u32) -> Result<f64, Invalid> {
        assert!(self.fault != Fault::Panic, "a planted bug");
        ensure(self.fault != Fault::Error, "a planted error")?;
        Ok(seed.child(Purpose::Iteration, trace.len() as u32).child(Purpose::Ant, task).stream().unit())
    }

    fn merge(&self, (_, trace, sum): &mut Self::State, answers: Vec<f64>) -> Result<(), Invalid> {
        *sum = answers.iter().fold(*sum, |sum, answer| (sum + answer) / 2.0);
        trace.push(TracePoint { best: *sum as f32, mean: 0.0 });
        Ok(())
    }

    fn finish(&self, (): &(), (_, trace, sum): Self::State) -> Result<Fitted<Sum>, Invalid> {
        Ok(Fitted::new(Sum(if self.fault == Fault::NotANumber { f64::NAN } else { sum })).with_trace(trace))
    }
}

impl Model for Sum {
    const SIZES: &'static [&'static str] = &["sums"];

    fn sizes(&self) -> Vec<usize> {
        vec![1]
    }

    fn predict(&self, batch: Batch<'_>) {
        batch.matrices().1.column_mut(0).fill(self.0);
    }

    fn describe(&self, _: &Schema) -> Description<'_> {
        Description::text("a sum")
    }
}

fn adder() -> Adder {
    Adder {
        colony: Colony { ants: 20, rate: 0.1 },
        rounds: 5,
        fault: Fault::Sound,
        layers: vec![2],
        limit: Some(3),
        side: None,
        formula: "tp".into(),
        weights: BTreeMap::new(),
    }
}

fn kind() -> Kind<Adder> {
    Kind::new("adder", "Adds.", adder()).preset("long", Adder { rounds: 200, ..adder() })
}

fn algorithm(kind: Kind<Adder>, settings: &str) -> Result<Algorithm, SettingError> {
    let settings = Vec::from_iter(settings.split(';').filter_map(|pair| pair.split_once('=')));
    Registry::default().with(kind).algorithm_from_text("adder", &settings)
}

fn dataset() -> Arc<Dataset> {
    synthetic::flat(30, 4, 2, Seed::new(1)).into()
}

fn run(settings: &str, seed: u64) -> (Run, Arc<Dataset>) {
    let training = Run::training("data".into(), algorithm(kind(), settings).unwrap(), seed);
    (Run { test_rows: TestRows::Fold { fold: 0, folds: 3, shuffle: 0 }, ..training }, dataset())
}

#[test]
fn settings_describe_themselves() {
    let fields = AnyKind::from(kind()).fields;
    let lines =
        fields.iter().map(|field| format!("{} = {}: {}", field.name, value::to_toml(&field.default), field.takes));
    assert_eq!(
        Vec::from_iter(lines),
        [
            "colony.ants = 20: a whole number from 1 to 100",
            "colony.rate = 0.1: a number",
            "rounds = 5: a whole number from 0 to 255",
            "fault = \"sound\": one of sound, panic, no-tasks, not-a-number, error",
            "layers = [2]: a list, each a whole number of at least 0",
            "limit = 3: a whole number of at least 0, or \"none\"",
            "side = \"none\": one of sound, panic, no-tasks, not-a-number, error, or \"none\"",
            "formula = \"tp\": text",
            "weights = {  }: a table or another value",
        ]
    );
    assert_eq!(fields[0].doc, "Ants in an iteration.");
}

#[test]
fn settings_are_checked_and_have_one_spelling() {
    let changes = |settings| {
        let algorithm = algorithm(kind(), settings).unwrap();
        Vec::from_iter(algorithm.changes().map(|(name, value)| format!("{name}={}", value::to_text(value)))).join(";")
    };
    assert_eq!(changes("colony.ants=2e1;colony.rate=0.10;fault=Sound;layers=[2.0];side=none"), "");
    assert_eq!(changes("rounds=7;preset=LONG;colony.rate=-0.0"), "colony.rate=0;rounds=7");
    assert_eq!(changes("formula=1 + tp;limit=none;layers=[]"), "formula=\"1 + tp\";layers=[];limit=\"none\"");
    for (settings, says) in [
        ("colony.ants=0", "`colony.ants` cannot be 0; it takes a whole number from 1 to 100"),
        ("colony.ants=2.5", "cannot be 2.5"),
        ("colony.rate=nan", "it takes a number"),
        ("colony.ant=2", "did you mean `colony.ants`?"),
        ("layers=[1, -1]", "a list, each a whole number"),
        ("rounds=1;limit=5000000000", "`limit` cannot be 5000000000; invalid value"),
        ("weights={\"a\": true}", "`weights` cannot be { \"a\" = true }; invalid type"),
        ("preset=short", "there is no preset `short`"),
    ] {
        let error = algorithm(kind(), settings).unwrap_err();
        assert!(error.message.contains(says), "{settings}: {error}");
        assert_eq!(error.setting.as_deref(), settings.rsplit(';').next().unwrap().split('=').next());
    }
    assert!(algorithm(kind().without(&["limit"]), "limit=1").unwrap_err().message.contains("has no setting"));
}

#[test]
fn another_version_or_default_gives_another_key_and_is_refused_by_a_worker() {
    let other_default = || Kind::new("adder", "", Adder { rounds: 6, ..adder() });
    let run = |kind| Run::training("data".into(), algorithm(kind, "").unwrap(), 1);
    let (first, registry) = (run(kind()), Registry::default().with(kind()));
    assert_eq!(Run::from_json(&first.to_json(), &registry).unwrap().key(), first.key());
    for other in [run(kind().numerics(2)), run(other_default()), run(kind().pinned())] {
        assert_ne!(other.key(), first.key());
        assert!(Run::from_json(&other.to_json(), &registry).unwrap_err().0.contains("has numerics version"));
    }
    assert_ne!(run(kind().pinned()).key(), run(kind().pinned().numerics(2)).key());
}

#[test]
fn a_wrong_declaration_is_named() {
    let too_many = Adder { colony: Colony { ants: 101, rate: 0.0 }, ..adder() };
    for (kind, says) in [
        (Kind::new("my adder", "", adder()), "a kind's name is made of"),
        (Kind::new("adder", "", too_many), "the default of `colony.ants` is not a whole number from 1 to 100"),
        (kind().without(&["round"]), "no setting `round`"),
        (kind().without(&["rounds"]), "`long` changes a hidden setting"),
        (Kind::new("TAKEN", "", adder()), "there is a kind named `TAKEN` already"),
    ] {
        let registry = Registry::default().with(Kind::new("taken", "", adder()));
        let cause = contain(|| Ok(registry.with(kind).kinds().len())).unwrap_err();
        assert!(cause.0.contains(says), "{cause}");
    }
}

#[test]
fn threads_change_no_outcome() {
    for count in [1, 2, 7] {
        let runs = Vec::from_iter((0..count).map(|seed| run("", seed)));
        let bytes = |threads| {
            let outcomes = run_locally(&Runner::new().threads(threads), &runs).unwrap();
            Vec::from_iter(outcomes.into_iter().map(|outcome| outcome.unwrap().to_bytes()))
        };
        assert!(bytes(1) == bytes(3) && bytes(1) == bytes(0));
    }
    let (run, dataset) = run("", 1);
    let plain = fit(&adder(), &dataset, run.streams(), None).unwrap();
    assert_eq!(
        run_locally(&Runner::new().threads(4), &[(run, dataset)]).unwrap().remove(0).unwrap().trace,
        plain.trace
    );
}

#[test]
fn a_faulty_learner_fails_its_own_run_alone() {
    let faults = ["sound", "error", "panic", "no-tasks", "not-a-number"];
    let runs = faults.map(|fault| run(&format!("fault={fault}"), 1));
    for threads in [1, 3] {
        let outcomes = run_locally(&Runner::new().threads(threads), &runs).unwrap();
        assert_eq!(
            Vec::from_iter(outcomes.into_iter().map(|outcome| outcome.err().map(|cause| cause.0).unwrap_or_default())),
            [
                "",
                "a planted error",
                "the computation crashed: a planted bug",
                "a phase has no tasks",
                "the model gave a probability that is no number"
            ]
        );
    }
}

#[test]
fn progress_rises_to_the_end_unless_it_is_cancelled() {
    let runs = [run("preset=long", 1), run("", 2), run("", 3)];
    for (threads, cancel_at) in [(1, 2.0), (2, 2.0), (1, 0.1), (2, 0.1)] {
        let (seen, cancel) = (Arc::new(Mutex::new(Vec::new())), Cancel::new());
        let (record, switch) = (seen.clone(), cancel.clone());
        let runner = Runner::new().threads(threads).cancelled_by(&cancel).on_progress(move |progress| {
            record.lock().unwrap().push(progress);
            if progress.share > cancel_at {
                switch.cancel();
            }
        });
        let ended = run_locally(&runner, &runs).map(|outcomes| outcomes.len());
        let seen = seen.lock().unwrap();
        assert!(seen.is_sorted_by(|a, b| a.share <= b.share && a.ended <= b.ended));
        if cancel_at > 1.0 {
            assert_eq!((ended, seen.last()), (Ok(3), Some(&Progress { ended: 3, runs: 3, share: 1.0 })));
        } else {
            assert!(ended == Err(Cancelled) && seen.len() < 50, "{}", seen.len());
        }
    }
}

#[test]
fn a_description_that_names_what_does_not_exist_is_refused() {
    let (schema, leaf) = (&dataset().schema, || Node::leaf(Prediction::new([1.0, 0.0], 1)));
    let (number, word) = (Condition(0, Operator::AtMost, 1.0), Condition(3, Operator::Equal, 2.0));
    let tree = |condition, yes, no| Description::tree([Node::split(condition, true, yes, no), leaf(), leaf()]);
    assert!(tree(number, 1, 2).checked(schema).is_ok() && tree(word, 2, 1).checked(schema).is_ok());
    for wrong in [
        tree(number, 0, 1),
        tree(number, 1, 1),
        tree(number, 1, 3),
        tree(Condition(4, Operator::AtMost, 1.0), 1, 2),
        tree(Condition(3, Operator::Equal, 3.0), 1, 2),
        tree(Condition(3, Operator::Above, 1.0), 1, 2),
        Description::tree([]),
        Description::tree([Node::leaf(Prediction::new([0.0, 0.0, 1.0], 1))]),
        Description::rules([Rule::new([number], Prediction::default())]),
        Description::mean(0, |_| Description::text("")),
    ] {
        assert!(wrong.checked(schema).is_err());
    }
}
