//! The model of each algorithm's first run on each dataset, in words and as a drawing.

use std::collections::HashMap;

use eciton_export::{Drawing, describe_for_report};

use eciton_runs::{ModelFile, Registry};
use eciton_study::Snapshot;

/// A drawing of more lines than this is a blur.
const LINES: usize = 1000;
/// The bytes of all drawings together. The smallest come first.
const DRAWINGS: usize = 1_500_000;

/// What is at hand of a model.
pub enum Source {
    File(Vec<u8>),
    Description(String),
}

pub(super) struct Sample {
    pub text: String,
    pub drawing: Option<String>,
}

/// The samples by the keys of their runs. Each model is read once, and only one is in memory at a time.
#[derive(Default)]
pub struct Samples(HashMap<String, Sample>);

impl Sample {
    /// A model that this program cannot read or describe is replaced by the reason.
    fn new(source: Source, registry: &Registry) -> Self {
        let read = match source {
            Source::File(file) => {
                ModelFile::from_bytes(&file, registry).map_err(|cause| format!("Not shown: {cause}."))
            }
            Source::Description(text) => Err(text),
        };
        let drawing = read
            .iter()
            .find_map(|model| Drawing::new(model, 0).ok())
            .filter(|own| own.adds_to_text() && own.lines() <= LINES);
        Self {
            drawing: drawing.map(|own| own.to_svg()),
            text: read.map_or_else(|text| text, |model| describe_for_report(&model)),
        }
    }
}

impl Samples {
    /// Adds the models that it lacks. `read` gives the model of a run's key.
    pub fn update<E>(
        &mut self,
        snapshot: &Snapshot,
        registry: &Registry,
        read: impl Fn(&str) -> Result<Option<Source>, E>,
    ) -> Result<(), E> {
        for run in snapshot.runs.iter().filter(|run| run.cell.is_sample() && run.finished.is_some()) {
            if !self.0.contains_key(&run.key) {
                self.0.extend(read(&run.key)?.map(|source| (run.key.clone(), Sample::new(source, registry))));
            }
        }
        Ok(())
    }

    pub(super) fn get(&self, key: &str) -> Option<&Sample> {
        self.0.get(key)
    }

    /// The bytes of the largest drawing that the page has room for.
    pub(super) fn largest_drawing(&self, snapshot: &Snapshot) -> usize {
        let shown = snapshot.runs.iter().filter(|run| run.cell.is_sample());
        let mut sizes = Vec::from_iter(shown.filter_map(|run| Some(self.get(&run.key)?.drawing.as_ref()?.len())));
        sizes.sort_unstable();
        let mut total = 0;
        let fits = |size: &usize| {
            total += size;
            total <= DRAWINGS
        };
        sizes.into_iter().take_while(fits).last().unwrap_or(0)
    }
}
