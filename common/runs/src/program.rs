//! An outside program as an algorithm. It is given the training rows and the test rows' cells, and answers with
//! predictions. Its results are not promised to repeat.

use std::collections::BTreeMap;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::time::Duration;

use eciton_colony::TracePoint;
use eciton_data::{Cells, Dataset, Size};
use eciton_learn::{Invalid, SettingError};
use ndarray::Array2;
use serde::{Deserialize, Serialize};

use crate::site::{Site, Sources};

/// The type that implements it is the struct of its settings.
pub trait Program: Send + Sync + 'static {
    fn check(&self) -> Result<(), SettingError>;

    /// Refuses data that it cannot take, before any work starts.
    fn check_size(&self, _size: &Size) -> Result<(), Invalid> {
        Ok(())
    }

    /// The numerics version of its kind: of what Eciton does around the program.
    fn numerics(&self) -> u32 {
        1
    }

    /// The code that it runs, as seen from a study's folder on this machine.
    fn sources(&self, folder: &Path) -> Result<Sources, SettingError>;

    fn timeout(&self) -> Duration;

    /// Trains and predicts. The [`Cancel`](eciton_learn::Cancel) that this thread watches must stop it.
    fn predict(&self, problem: &Problem<'_>) -> Result<Predicted, Invalid>;

    /// Whether it trains in phases, as a learner does. It is then [opened](Self::open), and never asked to predict.
    fn has_phases(&self) -> bool {
        false
    }

    fn open(&self, _problem: &Problem<'_>) -> Result<Box<dyn Steps>, Invalid> {
        Err(Invalid("this program has no phases".into()))
    }
}

/// A program with phases, on the rows of one run. No one else reads its states and answers.
pub trait Steps: Send + Sync {
    /// Starts, or goes on from a state with the answers to its phase, if those are in. Then it begins phases for so long.
    fn advance(&self, state: Option<&[u8]>, answers: &[Vec<u8>], time: Duration) -> Result<Standing, Invalid>;

    /// An answer for each of some tasks of the state's phase, and what all have taken.
    fn tasks(&self, state: &[u8], tasks: Range<u32>) -> Result<(Vec<Vec<u8>>, Spent), Invalid>;

    fn finish(&self, state: &[u8]) -> Result<Ending, Invalid>;
}

/// Where a program with phases has got to.
#[derive(Default, Serialize, Deserialize)]
pub struct Standing {
    #[serde(default, with = "serde_bytes")]
    pub state: Vec<u8>,
    /// Of its next phase; 0 if it has only to finish.
    pub tasks: u32,
    pub spent: Spent,
}

/// What some steps have taken. It bears on no result.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub struct Spent {
    pub tasks: f64,
    /// Of those tasks alone, by the clock.
    pub seconds: f64,
    pub cpu_seconds: f64,
}

impl Spent {
    pub(crate) fn add(&mut self, other: Self, share: f64) {
        self.tasks += share * other.tasks;
        self.seconds += share * other.seconds;
        self.cpu_seconds += share * other.cpu_seconds;
    }
}

pub enum Ending {
    Predicted(Predicted),
    Model(GivenModel, Course, Provenance),
}

/// A model that a program has made of Eciton's parts.
#[derive(Clone, Serialize, Deserialize)]
pub struct GivenModel {
    /// The kind whose models have its form.
    pub form: String,
    pub json: String,
}

/// All that a program is told.
pub struct Problem<'a> {
    pub training: &'a Dataset,
    /// The test rows' cells, by the training rows' attributes.
    pub test: Cells,
    pub seed: u32,
    /// Where it runs on this machine.
    pub folder: PathBuf,
    pub site: &'a Site,
}

pub struct Predicted {
    /// For each test row, a probability for each class of the training rows, or else its number.
    pub outputs: Array2<f64>,
    /// Likewise, with 1 for each class that the program has named, if it has done so beside the probabilities.
    pub decided: Option<Array2<f64>>,
    /// Whether the program has only named a class for each row, which then has probability 1.
    pub is_crisp: bool,
    pub course: Course,
    pub provenance: Provenance,
}

/// What a program tells of its search.
#[derive(Default, Deserialize)]
pub struct Course {
    pub trace: Vec<TracePoint>,
    /// How many points at the start of the trace are the first search's.
    pub first_search: usize,
    /// Its sizes and its `evaluations`, by name.
    pub counts: BTreeMap<String, f64>,
}

/// What is known of the program that computed a run.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Provenance {
    pub versions: String,
    pub cpu_seconds: f64,
}
