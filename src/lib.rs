//! Eciton's learners as a library: read a file, train a model, predict with it.
//!
//! This is the whole of the supported interface. The `eciton-*` crates behind it may change in any release.
//!
//! ```
//! use eciton::{Dataset, Learner};
//!
//! let iris = Dataset::read("studies/data/iris.csv")?;
//! let model = Learner::new("ant-miner")?.set("ants", 20)?.fit(&iris, 1)?;
//! assert!(model.evaluate(&iris)?["accuracy"] > 0.9);
//! # Ok::<(), eciton::Error>(())
//! ```

mod cli;

use std::collections::BTreeMap;
use std::fmt::{self, Display};
use std::path::Path;
use std::sync::Arc;

use eciton_colony::settings::Value;
use eciton_data::read::{self, Options, Source};
use eciton_study::{Algorithm, PreparedRun, Progress, Run};

pub use cli::main;

/// What went wrong, in the words that the command would use.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{0}")]
pub struct Error(String);

fn error(cause: impl Display) -> Error {
    Error(cause.to_string())
}

/// How to read a data file, where its last column is not all that needs saying.
#[derive(Clone, Debug, Default)]
pub struct Reader(Options);

impl Reader {
    /// Names the column of classes.
    #[must_use]
    pub fn target(mut self, column: &str) -> Self {
        self.0.target = Some(column.into());
        self
    }

    /// Leaves a column out.
    #[must_use]
    pub fn ignore(mut self, column: &str) -> Self {
        self.0.ignore.push(column.into());
        self
    }

    /// Names a file of parent-child edges, or an `.obo` ontology, for the classes.
    #[must_use]
    pub fn hierarchy(mut self, path: impl AsRef<Path>) -> Self {
        self.0.hierarchy = Some(path.as_ref().into());
        self
    }

    /// Reads an ARFF or CSV file with labels.
    pub fn read(&self, path: impl AsRef<Path>) -> Result<Dataset, Error> {
        let source = Source::file(path, self.0.clone());
        let loaded = read::load(&source).map_err(error)?;
        Ok(Dataset { data: loaded.dataset.into(), notices: loaded.notices, source })
    }
}

/// Labelled rows.
#[derive(Clone, Debug)]
pub struct Dataset {
    data: Arc<eciton_data::Dataset>,
    notices: Vec<String>,
    source: Source,
}

impl Dataset {
    /// Reads an ARFF or CSV file whose last column holds the classes.
    pub fn read(path: impl AsRef<Path>) -> Result<Self, Error> {
        Reader::default().read(path)
    }

    pub fn rows(&self) -> usize {
        self.data.rows()
    }

    /// What a careful analyst would want to know of the file.
    pub fn notices(&self) -> &[String] {
        &self.notices
    }
}

/// An algorithm with its settings, as `eciton settings` lists them.
#[derive(Clone, Debug)]
pub struct Learner {
    algorithm: Algorithm,
    settings: Vec<(String, Value)>,
}

impl Learner {
    pub fn new(kind: &str) -> Result<Self, Error> {
        Ok(Self { algorithm: Algorithm::new(kind, &[]).map_err(error)?, settings: Vec::new() })
    }

    /// Changes a setting, and checks it at once.
    pub fn set(mut self, name: &str, value: impl Display) -> Result<Self, Error> {
        self.settings.push((name.into(), Value::from_text(&value.to_string())));
        Ok(Self { algorithm: Algorithm::new(self.algorithm.kind().name, &self.settings).map_err(error)?, ..self })
    }

    /// Trains on the calling thread. The model is the one that `eciton train` gives for the same seed.
    pub fn fit(&self, dataset: &Dataset, seed: u64) -> Result<Model, Error> {
        let run =
            PreparedRun::new(Run::training(String::new(), self.algorithm.clone(), seed), dataset.data.clone(), None)
                .map_err(error)?;
        match eciton_study::advance_runs(&[(&run, None)], || true).remove(0).progress.map_err(error)? {
            Progress::Done(outcome) => Model::from_json(&outcome.model.unwrap_or_default()),
            Progress::Paused(_) => unreachable!("it was never told to pause"),
        }
    }
}

/// A trained model. It displays as `eciton show` prints it.
#[derive(Clone, Debug)]
pub struct Model(eciton_study::Model);

impl Model {
    /// Reads the text of a model file.
    pub fn from_json(json: &str) -> Result<Self, Error> {
        eciton_study::Model::from_json(json.as_bytes()).map(Self).map_err(error)
    }

    /// The text of a model file.
    pub fn to_json(&self) -> String {
        self.0.to_json()
    }

    pub fn classes(&self) -> &[String] {
        self.0.classes()
    }

    /// For each row of a file, a probability for each of [`Self::classes`]. Columns are matched by name.
    pub fn predict(&self, path: impl AsRef<Path>) -> Result<Vec<Vec<f64>>, Error> {
        let mut rows = read::Rows::open(&self.0.schema, &path.into(), &Options::default(), &[]).map_err(error)?;
        let (mut cells, mut all) = (Vec::new(), Vec::new());
        while rows.read(&mut cells).map_err(error)? {
            let mut shares = vec![0.0; self.classes().len()];
            self.0.predict(&cells, &mut shares);
            all.push(shares);
        }
        Ok(all)
    }

    /// Scores by name, such as `accuracy` or `auprc`. The dataset's file is read again, in the model's terms.
    pub fn evaluate(&self, dataset: &Dataset) -> Result<BTreeMap<String, f64>, Error> {
        let loaded = read::load_for(&self.0.schema, &dataset.source).map_err(error)?;
        Ok(eciton_study::evaluate(&self.0, &loaded.dataset, false)
            .into_iter()
            .map(|(metric, value)| (metric.word().into(), value))
            .collect())
    }
}

impl Display for Model {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&eciton_report::models::describe(&self.0))
    }
}
