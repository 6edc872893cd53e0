//! The kind `python`: a scikit-learn estimator, or a subclass of `eciton.Learner`.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::time::Duration;

use eciton_learn::settings::Value;
use eciton_learn::{Invalid, SettingError};
use eciton_runs::{Predicted, Problem, Program, Sources, Steps};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::json;

use crate::imports::Question;
use crate::interpreter::{Code, Interpreter, interpreter};
use crate::process::USUAL_TIMEOUT;
use crate::python_learner::OpenLearner;
use crate::python_reply::{Reply, in_bytes};

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct Python {
    /// The full name of a class, or of a function that returns an estimator.
    estimator: String,
    /// In its place, that of a subclass of `eciton.Colony` or `eciton.Learner`.
    learner: String,
    /// Its keyword arguments, each of which can be tuned as `params.NAME`.
    params: BTreeMap<String, Value>,
    /// Impute, scale and one-hot encode an estimator's cells. Otherwise it gets a DataFrame with categories and gaps.
    preprocess: bool,
    /// More files that it reads, as paths from the study's folder. They are watched, sent to workers and bundled.
    files: Vec<String>,
    /// An estimator's run that takes longer fails, and so does one step of a learner.
    #[schemars(extend("format" = "seconds", "placement" = true))]
    timeout: f64,
}

impl Default for Python {
    fn default() -> Self {
        let (estimator, learner, params, files) = Default::default();
        Self { estimator, learner, params, preprocess: true, files, timeout: USUAL_TIMEOUT }
    }
}

/// The estimators that stand within a parameter.
fn nested(given: &Value) -> Vec<&str> {
    match given {
        Value::Array(items) => items.iter().flat_map(nested).collect(),
        Value::Object(entries) => {
            given["estimator"].as_str().into_iter().chain(entries.values().flat_map(nested)).collect()
        }
        _ => Vec::new(),
    }
}

impl Python {
    /// Those of its estimators, or of its learner.
    fn modules(&self) -> impl Iterator<Item = &str> {
        let classes = self.params.values().flat_map(nested).chain([&*self.estimator, &self.learner]);
        classes.filter_map(|name| Some(name.rsplit_once('.')?.0))
    }

    fn question(&self) -> Question {
        let modules = self.modules().chain(["sklearn"]).chain((!self.preprocess).then_some("pandas"));
        let modules = modules.map(String::from).collect();
        let learner = self.has_phases().then(|| (self.learner.clone(), self.params.keys().cloned().collect()));
        Question { interpreter: interpreter(), modules, scripts: BTreeSet::new(), may_import: true, learner }
    }
}

impl Program for Python {
    fn check(&self) -> Result<(), SettingError> {
        let (key, name) = if self.has_phases() { ("learner", &self.learner) } else { ("estimator", &self.estimator) };
        let is_name = |part: &str| !part.is_empty() && part.chars().all(|c| c.is_alphanumeric() || c == '_');
        let (key, why) = match () {
            () if self.has_phases() && !self.estimator.is_empty() => {
                (key, "it takes a `learner` or an `estimator`, and not both")
            }
            () if self.has_phases() && !self.preprocess => {
                ("preprocess", "`preprocess` is for an `estimator`; a learner gets the cells as they are")
            }
            () if name.starts_with("__main__.") => {
                (key, "workers cannot import a notebook or a running script; save the class in a file, such as mine.py")
            }
            () if name.contains('.') && name.split('.').all(is_name) => return Ok(()),
            () if self.has_phases() => {
                (key, "it needs the `learner` by its full name, such as \"mine.MyColony\"; arguments go in `params`")
            }
            () => (
                key,
                "it needs an `estimator` by its full name, such as \"sklearn.svm.SVC\", or a `learner`; arguments go in `params`",
            ),
        };
        Err(SettingError::new(key, why))
    }

    fn numerics(&self) -> u32 {
        2
    }

    /// Its own files are the modules of its classes, where they are in that folder.
    fn sources(&self, folder: &Path) -> Result<Sources, SettingError> {
        self.question().check_learner(folder)?;
        let stems = self.modules().map(|module| module.replace('.', "/"));
        let names = stems.flat_map(|stem| [format!("{stem}/__init__.py"), format!("{stem}.py")]);
        let files = names.filter(|name| folder.join(name).is_file()).chain(self.files.clone()).collect();
        Ok(Sources { files, ..self.question().sources(folder) })
    }

    fn timeout(&self) -> Duration {
        Duration::from_secs_f64(self.timeout)
    }

    fn predict(&self, problem: &Problem<'_>) -> Result<Predicted, Invalid> {
        self.question().check_worker(problem)?;
        let (training, schema) = (problem.training, &problem.training.schema);
        let request = json!({
            "step": "fit",
            "settings": self,
            "seed": problem.seed,
            "attributes": schema.attributes,
            "classes": schema.class_names(),
            "has_one_class": schema.target().has_one_class(),
            "numbers": training.numbers(),
            "weights": training.weights.unequal(),
            "labels": Vec::from_iter((0..training.labels().rows()).map(|row| training.labels().of(row))),
        });
        let ([train, test], rows) = ([&training.cells, &problem.test].map(in_bytes), problem.test.dense().nrows());
        let read = |reply: Reply, blocks: Vec<Vec<u8>>| reply.predicted(&blocks, schema, rows);
        Interpreter::take(&Code::of(problem), None)?.ask(request, &[&train, &test], self.timeout(), read)
    }

    fn has_phases(&self) -> bool {
        !self.learner.is_empty()
    }

    fn open(&self, problem: &Problem<'_>) -> Result<Box<dyn Steps>, Invalid> {
        self.question().check_worker(problem)?;
        Ok(Box::new(OpenLearner::new(json!(self), self.timeout(), problem)))
    }
}
