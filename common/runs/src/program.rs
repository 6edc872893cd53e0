//! An outside program as an algorithm. It is given the training rows and the test rows' cells, and answers with
//! predictions. It has no phases and no model, and its results are not promised to repeat.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::time::Duration;

use eciton_data::{Cells, Dataset, Size, hash};
use eciton_learn::{Invalid, SettingError};
use ndarray::Array2;
use serde::{Deserialize, Serialize};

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

    /// Trains and predicts. The [`Cancel`](crate::Cancel) that this thread watches must stop it.
    fn predict(&self, problem: &Problem<'_>) -> Result<Predicted, Invalid>;
}

/// What a program's results depend on, beside its settings.
#[derive(Clone, Debug, Default)]
pub struct Sources {
    /// The user's own code that every worker must have, as paths from the study's folder.
    pub files: Vec<String>,
    /// See [`Site`].
    pub uses: Hashes,
    pub notices: Vec<String>,
}

/// All that a program is told.
pub struct Problem<'a> {
    pub training: &'a Dataset,
    /// The test rows' cells, by the training rows' attributes.
    pub test: Cells,

    /// Below 2^31, which any program's seed can hold.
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
    pub provenance: Provenance,
}

/// What is known of the program that computed a run.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Provenance {
    pub versions: String,
    pub cpu_seconds: f64,
}

/// The hash of each of some files, by name.
pub type Hashes = BTreeMap<String, String>;

/// The folder that a program runs in, and the code that it depends on.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Site {
    /// The study file's folder. It is no part of a run's key, so a study can be moved.
    pub folder: String,
    /// The program's [own files](Sources::files). Their hashes are a part of the key.
    pub files: Hashes,
    /// The hash or the version of all else that it uses, such as packages. They are a part of the key too, but a
    /// worker may have them elsewhere.
    #[serde(default, skip_serializing_if = "Hashes::is_empty")]
    pub uses: Hashes,
    /// Notices of what could not be seen.
    #[serde(skip)]
    pub notices: Vec<String>,
}

impl Site {
    /// `hashes` holds those of the files that have been read.
    pub(crate) fn find(program: &dyn Program, folder: &Path, hashes: &mut Hashes) -> Result<Self, SettingError> {
        let unreadable = |error| SettingError::of_kind(format!("cannot read the program: {error}"));
        let folder = std::path::absolute(folder.join(".")).map_err(unreadable)?;
        let (Sources { files: names, uses, notices }, mut files) = (program.sources(&folder)?, Hashes::new());
        for name in names {
            if !hashes.contains_key(&name) {
                hashes.insert(name.clone(), hash(&std::fs::read(folder.join(&name)).map_err(unreadable)?));
            }
            files.insert(name.clone(), hashes[&name].clone());
        }
        Ok(Self { folder: folder.to_string_lossy().into(), files, uses, notices })
    }

    /// For two programs in one folder.
    pub(crate) fn with(mut self, other: Self) -> Self {
        self.files.extend(other.files);
        self.uses.extend(other.uses);
        self.notices.extend(other.notices);
        self
    }

    pub fn key_words(&self) -> impl Iterator<Item = String> {
        let files = self.files.values().map(|hash| format!("file {hash}"));
        files.chain(self.uses.iter().map(|(name, state)| format!("uses {name} {state}")))
    }

    /// The folder to run in on this machine: the study's, or else the working directory. It must have the same files.
    pub(crate) fn locate(&self) -> Result<PathBuf, Invalid> {
        let suits = |folder: &&Path| {
            let is_same = |(name, wanted): (&String, &String)| {
                std::fs::read(folder.join(name)).is_ok_and(|bytes| hash(&bytes) == *wanted)
            };
            folder.is_dir() && self.files.iter().all(is_same)
        };
        let found = [Path::new(&self.folder), Path::new(".")].into_iter().find(suits);
        found.and_then(|folder| std::path::absolute(folder).ok()).ok_or_else(|| {
            let (names, folder) = (Vec::from_iter(self.files.keys().map(String::as_str)).join(", "), &self.folder);
            Invalid(format!(
                "this worker lacks {names} as at the study's start, both in {folder} and in its working directory"
            ))
        })
    }
}
