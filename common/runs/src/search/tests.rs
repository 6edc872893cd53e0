//! Searches with a learner whose score is a known function of its settings and its columns.

use std::sync::Arc;

use eciton_colony::Seed;
use eciton_data::{Attribute, Cells, Dataset, Schema, Target, Truth};
use eciton_learn::{Batch, Description, Fitted, Invalid, Kind, Learner, Model, Phase, SettingError, TrainingSet};
use ndarray::Array2;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::*;

/// Predicts the sum of its columns, and errs by how far its settings are from 0.2, 30 and `true`.
#[derive(Clone, Serialize, Deserialize, JsonSchema)]
struct Summer {
    #[schemars(range(min = 0, max = 1))]
    a: f64,
    b: u32,
    c: bool,
}

#[derive(Serialize, Deserialize)]
struct Offset(f64);

impl Learner for Summer {
    type Data = ();
    type State = ();
    type Answer = ();
    type Model = Offset;

    fn check(&self) -> Result<(), SettingError> {
        if self.a > 0.9 && self.b > 500 { Err(SettingError::new("a", "too much of both")) } else { Ok(()) }
    }

    fn prepare(&self, _: TrainingSet) -> Result<(), Invalid> {
        Ok(())
    }

    fn start(&self, (): &(), _: Seed) {}

    fn phase(&self, (): &()) -> Option<Phase> {
        None
    }

    fn task(&self, (): &(), (): &(), _: u32) -> Result<(), Invalid> {
        Ok(())
    }

    fn merge(&self, (): &mut (), _: Vec<()>) -> Result<(), Invalid> {
        Ok(())
    }

    fn finish(&self, (): &(), (): ()) -> Result<Fitted<Offset>, Invalid> {
        let distance = (self.a - 0.2).abs() + (f64::from(self.b) / 30.0).ln().abs() / 7.0 + f64::from(!self.c);
        Ok(Fitted::new(Offset(distance)))
    }
}

impl Model for Offset {
    const SIZES: &'static [&'static str] = &[];

    fn sizes(&self) -> Vec<usize> {
        Vec::new()
    }

    fn predict(&self, batch: Batch<'_>) {
        batch.rows().for_each(|(cells, out)| out[0] = self.0 + cells.iter().sum::<f64>());
    }

    fn describe(&self, _: &Schema) -> Description<'_> {
        Description::text("a sum")
    }
}

fn algorithm(settings: Value) -> Result<Algorithm, SettingError> {
    let kind = Kind::new("summer", "", Summer { a: 0.2, b: 30, c: true }).targets(&[Target::Number]);
    Registry::default().with(kind).algorithm("summer", &Vec::from_iter(settings.as_object().unwrap().clone()))
}

fn dataset(rows: usize, attributes: usize, truth: impl Fn(&[f64]) -> f64) -> Arc<Dataset> {
    let random = &mut Seed::new(1).stream();
    let cells = Array2::from_shape_simple_fn((rows, attributes), || random.normal());
    let truth = Truth::Numbers(cells.rows().into_iter().map(|row| truth(row.as_slice().unwrap())).collect());
    let attributes = (0..attributes).map(|own| Attribute::new(format!("x{own}"), None)).collect();
    Dataset::new(Schema::new(attributes, "y".into(), None), Cells::Dense(cells), truth).into()
}

fn search(settings: Value, dataset: &Arc<Dataset>, seed: u64) -> Findings {
    let run = Run::training("data".into(), algorithm(settings).unwrap(), seed);
    let outcome = run_locally(&Runner::new().threads(1), &[(run, dataset.clone())]).unwrap().remove(0).unwrap();
    outcome.breakdown.clone().unwrap().findings.unwrap()
}

fn best(findings: &Findings) -> f64 {
    *findings.curve().last().unwrap()
}

/// It holds the default of `a` alone.
fn space() -> Value {
    json!({ "a": { "from": 0, "to": 1 }, "b": { "from": 31, "to": 1000, "log": true }, "c": [false, true] })
}

#[test]
fn the_pheromone_finds_better_settings_than_chance_and_draws_again_what_cannot_go_together() {
    let dataset = dataset(20, 1, |row| row[0]);
    let mean = |alpha: f64| {
        let each = |seed| search(json!({ "search": space(), "search_alpha": alpha, "inner_folds": 2 }), &dataset, seed);
        let all = Vec::from_iter((0..8).map(each));
        assert!(
            all.iter().all(|own| own.ants.len() == 64 && own.ants[0].words() == "a=0.2 b=175 c=true"),
            "{:?}",
            all[0]
        );
        all.iter().map(best).sum::<f64>()
    };
    assert!(2.0 * mean(1.0) < mean(0.0), "{} {}", mean(1.0), mean(0.0));
}

#[test]
fn the_pheromone_selects_the_attributes_that_matter() {
    let dataset = dataset(100, 14, |row| row[1] + row[4] + row[6] + row[7] + row[12]);
    let [with, without] = [1, 0].map(|alpha| {
        search(json!({ "search_columns": "select", "search_alpha": alpha, "search_evaluations": 200 }), &dataset, 1)
    });
    assert_eq!(with.chosen().next().unwrap().left_out.join(" "), "x0 x2 x3 x5 x8 x9 x10 x11 x13");
    assert!(best(&without) > 0.3);
}

#[test]
fn the_errors_lead_to_the_column_that_is_missing() {
    let dataset = dataset(600, 12, |row| row.iter().sum::<f64>() + row[3] * row[8]);
    let findings = search(json!({ "search_columns": "construct", "search_evaluations": 32 }), &dataset, 1);
    assert_eq!(findings.chosen().next().unwrap().constructed, ["x3 * x8"]);
}

#[test]
fn a_larger_budget_has_the_ants_of_a_smaller_one_and_drops_some() {
    let ants = |budget: u32| {
        let settings = json!({ "search": space(), "search_columns": "both", "search_evaluations": budget });
        let findings = search(settings, &dataset(60, 4, |row| row[0] * row[1]), 3);
        Vec::from_iter(findings.ants.into_iter().map(|ant| (ant.words(), ant.attributes, ant.constructed, ant.score)))
    };
    let all = ants(50);
    assert!([5, 21, 32].into_iter().all(|budget| ants(budget) == all[..budget as usize]));
    assert!((10..40).contains(&all.iter().filter(|ant| ant.3.is_none()).count()));
}

#[test]
fn a_small_space_ends_the_search() {
    let findings = search(json!({ "search": { "c": [false, true], "b": [90, 3] } }), &dataset(20, 1, |row| row[0]), 1);
    assert_eq!((findings.ants.len(), findings.chosen().next().unwrap().words()), (4, "b=90 c=true".into()));
}

#[test]
fn a_wrong_search_is_refused_at_its_key() {
    for (settings, key, says) in [
        (json!({ "search": { "a": { "from": 0, "to": 2 } } }), "search.a", "from 0 to 1"),
        (json!({ "search": { "a": { "from": 0, "to": 1, "log": true } } }), "search.a", "above 0"),
        (json!({ "search": { "a": { "from": 1, "to": 0 } } }), "search.a", "below its `to`"),
        (json!({ "search": { "a": { "low": 0, "high": 1 } } }), "search.a", "or a range such as"),
        (json!({ "search": { "b": { "from": 1.5, "to": 9 } } }), "search.b", "whole numbers"),
        (json!({ "search": { "b": [1, 1] } }), "search.b", "twice"),
        (json!({ "search": { "d": [1, 2] } }), "search.d", "no setting `d`"),
        (json!({ "search": { "b": [1, 2] }, "b": 1 }), "search.b", "both set and searched"),
        (json!({ "search": { "threshold": [0.1, 0.2] } }), "search.threshold", "use `tune`"),
        (json!({ "search_alpha": 0 }), "search_alpha", "needs `search`"),
        (json!({ "search_columns": "select", "search_metric": "terms" }), "search_metric", "no score `terms`"),
        (json!({ "chosen_columns": [[0], []] }), "chosen_columns", "no setting"),
    ] {
        let error = algorithm(settings).unwrap_err();
        assert!(error.setting.as_deref() == Some(key) && error.message.contains(says), "{error:?}");
    }
}
