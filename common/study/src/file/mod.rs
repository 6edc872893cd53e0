//! The study file. Every mistake in it is found before any work starts, and shown at its line.

mod algorithms;
mod card;
mod datasets;
mod error;
mod paths;
mod published;
mod section;
mod testing;
#[cfg(test)]
mod tests;

use std::collections::{BTreeSet, HashSet};
use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

use eciton_runs::{Keep, Registry};
use eciton_stats::{Metric, Testing};
use toml::de::DeTable;

use crate::plan::{Protocol, RUNS};
pub use algorithms::AlgorithmEntry;
pub use card::CardFile;
pub use datasets::{DatasetEntry, Files};
use error::Result;
pub use error::{StudyError, Text};
pub use published::PublishedEntry;
use section::{Section, parse_table, word_of};

#[derive(Clone, Debug)]
pub struct StudyFile {
    pub name: String,
    pub seed: u64,
    pub metric: Option<Metric>,
    pub keep: Keep,
    pub protocol: Protocol,
    pub testing: Testing,
    pub datasets: Vec<DatasetEntry>,
    pub algorithms: Vec<AlgorithmEntry>,
    pub published: Vec<PublishedEntry>,
    text: Arc<Text>,
}

impl StudyFile {
    /// The span of a mistake that is on no one line.
    pub const NOWHERE: Range<usize> = error::NOWHERE;

    /// The path that stands for a study that is in no file. Its paths are relative to the working directory.
    pub const UNNAMED: &str = "study";

    /// The name alone, which takes no registry.
    pub fn name(path: &Path, bytes: &[u8]) -> Result<String> {
        let text = Text::decode(path, bytes)?;
        name(&Section { text: &text, table: &parse_table(&text)?, span: Self::NOWHERE }, path)
    }

    /// `path` names the file in messages; the paths in it are relative to it.
    pub fn parse(path: &Path, bytes: &[u8], registry: &Registry) -> Result<Self> {
        let text = Text::decode(path, bytes)?;
        let table = parse_table(&text)?;
        let top = Section { text: &text, table: &table, span: Self::NOWHERE };
        top.only(
            "a study",
            &["name", "seed", "metric", "keep", "protocol", "dataset", "algorithm", "published", "compare"],
        )?;
        let mut file = Self {
            name: name(&top, path)?,
            seed: seed(&top)?,
            metric: metric(&top, registry)?,
            keep: keep(&top)?,
            protocol: protocol(&top)?,
            testing: Testing::default(),
            datasets: Vec::new(),
            algorithms: Vec::new(),
            published: Vec::new(),
            text: text.clone(),
        };
        let folder = path.parent().unwrap_or(Path::new(""));
        for section in top.sections("dataset")? {
            file.datasets.extend(datasets::read(&section, folder)?);
        }
        for (block, section) in top.sections("algorithm")?.iter().enumerate() {
            file.algorithms.extend(algorithms::read(section, block, registry, file.metric.as_ref(), folder)?);
            let folds =
                |entry: &DatasetEntry| if entry.has_protocol_folds() { file.protocol.folds as usize } else { 1 };
            if file.datasets.iter().map(folds).sum::<usize>().saturating_mul(file.runs_a_fold()) > RUNS {
                return Err(
                    top.error(section.span.clone(), format!("this takes the study past {RUNS} runs, the limit"))
                );
            }
        }
        for section in top.sections("published")? {
            file.published.extend(published::read(&section, folder, file.metric.as_ref())?);
        }
        file.check_names("dataset", file.datasets.iter().map(|entry| (&entry.name, &entry.span)))?;
        let published = file.published.iter().map(|entry| (&entry.name, &entry.span));
        file.check_names("algorithm", file.algorithms.iter().map(|entry| (&entry.name, &entry.span)).chain(published))?;
        if file.algorithms.is_empty() {
            return Err(top.error(Self::NOWHERE, "a study needs at least one [[algorithm]]"));
        }
        if let Some(section) = top.single("compare")? {
            let names =
                file.algorithms.iter().map(|entry| &entry.name).chain(file.published.iter().map(|entry| &entry.name));
            file.testing = testing::read(&section, &Vec::from_iter(names.cloned()))?;
        }
        let lacks = |entry: &&AlgorithmEntry, metric: &Metric| {
            !entry.algorithm.is_outside() && entry.algorithm.kind().counts().all(|has| has != *metric)
        };
        if let Some(count) = file.metric.as_ref().filter(|metric| metric.is_count())
            && let Some(entry) = file.algorithms.iter().find(|entry| lacks(entry, count))
        {
            return Err(top.error(top.place("metric"), format!("`{}` does not have this metric", entry.name)));
        }
        Ok(file)
    }

    /// Of all algorithms and repeats, inner runs included.
    pub(crate) fn runs_a_fold(&self) -> usize {
        let inner: usize = self.algorithms.iter().map(|entry| entry.algorithm.inner_runs(None)).sum();
        (self.algorithms.len() + inner) * self.protocol.repeats as usize
    }

    pub fn text(&self) -> &str {
        &self.text.content
    }

    pub fn error(&self, span: Range<usize>, message: impl Into<String>) -> StudyError {
        StudyError::new(&self.text, span, message)
    }

    fn check_names<'a>(&self, what: &str, names: impl Iterator<Item = (&'a String, &'a Range<usize>)>) -> Result<()> {
        let mut seen = HashSet::new();
        for (name, span) in names {
            if !seen.insert(name) {
                return Err(
                    self.error(span.clone(), format!("another {what} is named `{name}` too; give each its own `name`"))
                );
            }
        }
        Ok(())
    }
}

/// Reads the keys of one `[[dataset]]` block alone. Its paths are relative to the working directory.
pub fn dataset_block(keys: &str) -> Result<Vec<DatasetEntry>> {
    let text = Arc::new(Text { name: "dataset".into(), content: keys.into() });
    datasets::read(&Section { text: &text, table: &parse_table(&text)?, span: error::NOWHERE }, Path::new(""))
}

fn name(top: &Section<'_>, path: &Path) -> Result<String> {
    Ok(top.text("name")?.unwrap_or_else(|| path.file_stem().unwrap_or_default().to_string_lossy().into()))
}

fn seed(top: &Section<'_>) -> Result<u64> {
    let takes = || format!("it takes a whole number from 0 to {}", i64::MAX);
    Ok(top.read("seed", |given| given.as_u64().ok_or_else(takes))?.unwrap_or(1))
}

/// A score, or one of the counts of some kind.
fn metric(top: &Section<'_>, registry: &Registry) -> Result<Option<Metric>> {
    let all = BTreeSet::from_iter(Metric::known().chain(registry.kinds().iter().flat_map(|kind| kind.counts())));
    let takes = || format!("it takes one of {}", Vec::from_iter(all.iter().map(Metric::name)).join(", "));
    let find = |name: &str| all.iter().find(|metric| metric.name().eq_ignore_ascii_case(name.trim())).cloned();
    top.read("metric", |given| find(&word_of(given)).ok_or_else(takes))
}

fn keep(top: &Section<'_>) -> Result<Keep> {
    const CHOICES: &str = "valid choices: predictions, models";
    let mut keep = Keep::default();
    for word in top.texts("keep")? {
        match &*word.to_lowercase() {
            "predictions" => keep.predictions = true,
            "models" => keep.models = true,
            _ => return Err(top.error(top.place("keep"), format!("`{word}` cannot be kept; {CHOICES}"))),
        }
    }
    Ok(keep)
}

fn protocol(top: &Section<'_>) -> Result<Protocol> {
    let empty = DeTable::new();
    let section = top.single("protocol")?.unwrap_or_else(|| Section { table: &empty, ..top.clone() });
    section.only("the protocol", &["folds", "repeats", "reshuffle", "go_roots"])?;
    Ok(Protocol {
        folds: section.count("folds", 2, RUNS as u32)?.unwrap_or(10),
        repeats: section.count("repeats", 1, RUNS as u32)?.unwrap_or(1),
        reshuffle: section.switch("reshuffle")?.unwrap_or(true),
        go_roots: section.switch("go_roots")?.unwrap_or(false),
    })
}
