//! A whole study, on the threads of this process.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use eciton_data::DataError;
use eciton_formats::Loaded;
use eciton_runs::{Registry, Runner, run_locally};
use eciton_study::file::{DatasetEntry, StudyFile};

use crate::dataset::Dataset;
use crate::error::Error;
use crate::kinds::BUILT_IN;
use crate::results::Results;

/// Datasets by algorithms by repeats by folds, as a study file says. The numbers are those of `eciton run`.
///
/// It keeps its results in memory. For a study that resumes, or that spans machines, use the command.
///
/// ```
/// use eciton::{Dataset, Runner, Study};
///
/// let study = Study::from_toml("protocol.folds = 3\n[[algorithm]]\nkind = ['prior', 'clus-hmc']")?;
/// let results = study.dataset("iris", &Dataset::read("studies/data/iris.csv")?).run(&Runner::new())?;
/// assert!(results.mean("iris", "clus-hmc") > results.mean("iris", "prior"));
/// # Ok::<(), eciton::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Study {
    file: StudyFile,
    registry: Registry,
    given: Vec<(String, Dataset)>,
    data_dir: Option<PathBuf>,
}

impl Study {
    /// Reads a study file with Eciton's own kinds. The paths in it are relative to it.
    pub fn read(path: impl AsRef<Path>) -> Result<Self, Error> {
        Self::of_file(&BUILT_IN, path.as_ref())
    }

    /// Likewise, from its text. The paths in it are relative to the working directory.
    pub fn from_toml(text: &str) -> Result<Self, Error> {
        Self::of_text(&BUILT_IN, text)
    }

    pub(crate) fn of_file(registry: &Registry, path: &Path) -> Result<Self, Error> {
        let bytes = std::fs::read(path).map_err(|error| Error::new(DataError::new(error).in_file(path)))?;
        Self::of(registry, path, &bytes)
    }

    pub(crate) fn of_text(registry: &Registry, text: &str) -> Result<Self, Error> {
        Self::of(registry, Path::new(StudyFile::UNNAMED), text.as_bytes())
    }

    fn of(registry: &Registry, path: &Path, bytes: &[u8]) -> Result<Self, Error> {
        let file = StudyFile::parse(path, bytes, registry).map_err(Error::new)?;
        Ok(Self { file, registry: registry.clone(), given: Vec::new(), data_dir: None })
    }

    /// Adds a dataset, after any that the file names.
    #[must_use]
    pub fn dataset(mut self, name: &str, dataset: &Dataset) -> Self {
        self.given.push((name.into(), dataset.clone()));
        self
    }

    /// Names the folder that holds the datasets of the `catalog`, as `--data-dir` does. The library downloads nothing.
    #[must_use]
    pub fn data_dir(self, folder: impl AsRef<Path>) -> Self {
        Self { data_dir: Some(folder.as_ref().into()), ..self }
    }

    fn load(&self, entry: &DatasetEntry) -> Result<Loaded, DataError> {
        let no_folder = || DataError::new("a dataset of the catalog needs a `data_dir`");
        let folder = self.data_dir.as_deref().ok_or_else(no_folder);
        eciton_formats::load(&entry.files.source(entry.options.clone(), |file| file.find_in(folder.clone()?))?)
    }

    /// Checks all data, and then computes all runs. A run that fails is no error: see [`RunResult`](crate::RunResult).
    pub fn run(&self, runner: &Runner) -> Result<Results, Error> {
        let (mut study, mut datasets) = (eciton_study::Study::new(&self.file, &self.registry), Vec::new());

        for entry in &self.file.datasets {
            let at_its_line = |error: DataError| Error::new(self.file.error(entry.span.clone(), error.to_string()));
            let Loaded { dataset, notices, .. } = self.load(entry).map_err(at_its_line)?;
            study.add(entry, &dataset, &notices).map_err(Error::new)?;
            datasets.push(Arc::new(dataset));
        }
        for (name, dataset) in &self.given {
            study.add_at(None, name, &dataset.data, dataset.notices()).map_err(Error::new)?;
            datasets.push(dataset.data.clone());
        }
        study.check().map_err(Error::new)?;

        let runs = Vec::from_iter(study.plan.cells().map(|cell| (study.run(cell), datasets[cell.dataset].clone())));
        let outcomes = run_locally(runner, &runs).map_err(Error::cancelled)?;
        Ok(Results::new(study.plan, self.registry.clone(), outcomes))
    }
}
