//! The kind `python`: a scikit-learn estimator, in an interpreter that a worker keeps between runs.
//!
//! `estimator.py` is the other end, and describes the files that the two exchange.

use std::collections::{BTreeMap, BTreeSet};
use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Stdio;
use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use eciton_learn::settings::Value;
use eciton_learn::{Invalid, SettingError};
use eciton_runs::{Hashes, Predicted, Problem, Program, Provenance, Sources};
use ndarray::Array2;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::json;

use crate::answer::Answer;
use crate::imports::Question;
use crate::process::{Process, USUAL_TIMEOUT, disk_fault, one_line};

/// The environment variable that names the interpreter.
pub const INTERPRETER: &str = "ECITON_PYTHON";

pub(crate) fn interpreter() -> OsString {
    let python = std::env::var_os(INTERPRETER).filter(|name| !name.is_empty()).unwrap_or("python3".into());
    if python.to_string_lossy().contains('/') {
        std::path::absolute(&python).map_or(python, OsString::from)
    } else {
        python
    }
}

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct Python {
    /// The full name of a class, or of a function that returns an estimator.
    estimator: String,
    /// Its keyword arguments, each of which can be tuned as `params.NAME`.
    params: BTreeMap<String, Value>,
    /// Impute, scale and one-hot encode the cells. Otherwise it gets a DataFrame with categories and gaps.
    preprocess: bool,
    /// A run that takes longer fails.
    #[schemars(extend("format" = "seconds", "placement" = true))]
    timeout: f64,
}

impl Default for Python {
    fn default() -> Self {
        Self { estimator: String::new(), params: BTreeMap::new(), preprocess: true, timeout: USUAL_TIMEOUT }
    }
}

struct Interpreter {
    process: Process,
    folder: PathBuf,
    /// The modules and packages that it may have imported. It cannot serve another version of one.
    modules: Hashes,
}

/// The interpreters that wait for a run: at most one for each of the worker's threads.
static IDLE: Mutex<Vec<Interpreter>> = Mutex::new(Vec::new());

#[derive(Deserialize)]
struct Reply {
    is_crisp: bool,
    has_decided: bool,
    #[serde(flatten)]
    provenance: Provenance,
}

impl Interpreter {
    fn start(folder: &Path) -> Result<Self, Invalid> {
        let mut process = Process::new()?;
        let script = process.file("eciton_estimator.py");
        fs::write(&script, include_str!("estimator.py")).map_err(disk_fault)?;
        // -B leaves no __pycache__ in the study's folder.
        let started =
            process.start(&[interpreter(), "-B".into(), script.into()], folder, Stdio::piped(), Stdio::null());
        started.map_err(|Invalid(why)| Invalid(format!("{why}; {INTERPRETER} names the interpreter")))?;
        Ok(Self { process, folder: folder.into(), modules: BTreeMap::new() })
    }

    /// One that waits, if it suits the run, or else a new one.
    fn take(problem: &Problem<'_>) -> Result<Self, Invalid> {
        let idle = IDLE.lock().unwrap_or_else(PoisonError::into_inner).pop();
        let code = problem.site.files.iter().chain(&problem.site.uses);
        let suits = |idle: &Self| {
            idle.folder == problem.folder
                && code.clone().all(|(name, state)| idle.modules.get(name).is_none_or(|imported| imported == state))
                && idle.process.ending().is_none()
        };
        let mut taken = idle.filter(suits).map_or_else(|| Self::start(&problem.folder), Ok)?;
        taken.modules.extend(code.map(|(name, state)| (name.clone(), state.clone())));
        Ok(taken)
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
    /// Those of its estimators.
    fn modules(&self) -> impl Iterator<Item = &str> {
        let estimators = self.params.values().flat_map(nested).chain([&*self.estimator]);
        estimators.filter_map(|name| Some(name.rsplit_once('.')?.0))
    }

    fn question(&self) -> Question {
        let modules = self.modules().chain(["sklearn"]).chain((!self.preprocess).then_some("pandas"));
        let modules = modules.map(String::from).collect();
        Question { interpreter: interpreter(), modules, scripts: BTreeSet::new(), may_import: true }
    }

    fn ask(&self, problem: &Problem<'_>, process: &Process) -> std::io::Result<()> {
        let (training, schema) = (problem.training, &problem.training.schema);
        for (name, cells) in [("train", &training.cells), ("test", &problem.test)] {
            let mut bytes = Vec::new();
            cells.each_row(|_, row| bytes.extend(row.iter().flat_map(|cell| cell.to_ne_bytes())));
            fs::write(process.file(name), bytes)?;
        }
        let request = json!({
            "settings": self,
            "seed": problem.seed,
            "attributes": schema.attributes,
            "classes": schema.class_names(),
            "has_one_class": schema.target().has_one_class(),
            "numbers": training.numbers(),
            "weights": training.weights.unequal(),
            "labels": Vec::from_iter((0..training.labels().rows()).map(|row| training.labels().of(row))),
        });
        fs::write(process.file("request"), request.to_string())
    }
}

fn read_reply(process: &Process, problem: &Problem<'_>) -> Result<Predicted, String> {
    let take = |name| {
        let path = process.file(name);
        let read = fs::read(&path).and_then(|bytes| fs::remove_file(path).map(|()| bytes));
        read.map_err(|_| "it has left early".to_owned())
    };
    let Reply { is_crisp, has_decided, mut provenance } =
        serde_json::from_slice(&take("reply")?).map_err(|error| error.to_string())?;
    provenance.versions = one_line(&provenance.versions);
    let schema = &problem.training.schema;
    let table = |name| {
        let numbers = take(name)?.as_chunks().0.iter().copied().map(f64::from_ne_bytes).collect();
        let outputs = Array2::from_shape_vec((problem.test.dense().nrows(), schema.class_names().len()), numbers);
        let outputs = outputs.map_err(|_| "it has not a number for each test row and class")?;
        Answer { outputs, is_crisp }.checked(schema).map(|answer| answer.outputs)
    };
    let (outputs, decided) = (table("probabilities")?, has_decided.then(|| table("decided")).transpose()?);
    Ok(Predicted { outputs, decided, is_crisp, provenance })
}

impl Program for Python {
    fn check(&self) -> Result<(), SettingError> {
        let is_name = |part: &str| !part.is_empty() && part.chars().all(|c| c.is_alphanumeric() || c == '_');
        if self.estimator.contains('.') && self.estimator.split('.').all(is_name) {
            return Ok(());
        }
        let why = "it needs an `estimator` by its full name, such as \"sklearn.svm.SVC\"; arguments go in `params`";
        Err(SettingError::new("estimator", why))
    }

    fn numerics(&self) -> u32 {
        2
    }

    /// Its own files are the modules of its estimators, where they are in that folder.
    fn sources(&self, folder: &Path) -> Result<Sources, SettingError> {
        let stems = self.modules().map(|module| module.replace('.', "/"));
        let names = stems.flat_map(|stem| [format!("{stem}/__init__.py"), format!("{stem}.py")]);
        let files = names.filter(|name| folder.join(name).is_file()).collect();
        Ok(Sources { files, ..self.question().sources(folder) })
    }

    fn timeout(&self) -> Duration {
        Duration::from_secs_f64(self.timeout)
    }

    /// An interpreter that has failed a run is ended.
    fn predict(&self, problem: &Problem<'_>) -> Result<Predicted, Invalid> {
        self.question().check_worker(problem)?;
        let mut interpreter = Interpreter::take(problem)?;
        let (reply, process) = (interpreter.process.file("reply"), &mut interpreter.process);
        self.ask(problem, process).map_err(disk_fault)?;
        // If it has died, the wait says how.
        let _ = process.prompt();
        process.wait(self.timeout(), || reply.exists())?;
        let predicted =
            read_reply(process, problem).map_err(|why| process.failure(&format!("gave a malformed answer: {why}")))?;
        IDLE.lock().unwrap_or_else(PoisonError::into_inner).push(interpreter);
        Ok(predicted)
    }
}
