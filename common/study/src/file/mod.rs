//! The study file. Every mistake in it is found before any work starts, and shown at its line.

mod algorithms;
mod datasets;
mod section;
#[cfg(test)]
mod tests;

use std::collections::HashSet;
use std::ops::Range;
use std::path::Path;

use eciton_colony::settings::Value;
use miette::NamedSource;
use toml::de::DeTable;

pub use algorithms::AlgorithmEntry;
pub use datasets::{DatasetEntry, Files};
pub use section::StudyError;
use section::{Section, Text};

use crate::plan::RUNS;
use crate::{Keep, Metric, Protocol};

#[derive(Clone, Debug)]
pub struct StudyFile {
    pub name: String,
    pub seed: u64,
    pub metric: Option<Metric>,
    pub keep: Keep,
    pub protocol: Protocol,
    pub datasets: Vec<DatasetEntry>,
    pub algorithms: Vec<AlgorithmEntry>,
    text: Text,
}

impl StudyFile {
    /// `path` names the file in messages; the paths in it are relative to it.
    pub fn parse(path: &Path, bytes: &[u8]) -> Result<Self, StudyError> {
        let (decoded, _, is_malformed) = encoding_rs::UTF_8.decode(bytes);
        let text = Text::new(NamedSource::new(path.display().to_string(), decoded.to_string()));
        if let Some(at) = decoded.find('\u{fffd}').filter(|_| is_malformed) {
            return Err(section::error(&text, at..at + 3, "the text is not UTF-8; save the file as UTF-8"));
        }
        let table = DeTable::parse(&decoded)
            .map_err(|error| section::error(&text, error.span().unwrap_or(0..0), error.message()))?;
        let top = Section { text: &text, table: table.get_ref(), span: 0..0 };
        top.only("a study", &["name", "seed", "metric", "keep", "protocol", "dataset", "algorithm"])?;
        let mut file = Self {
            name: top.text("name")?.unwrap_or_else(|| path.file_stem().unwrap_or_default().to_string_lossy().into()),
            seed: seed(&top)?,
            metric: top.setting("metric")?,
            keep: keep(&top)?,
            protocol: protocol(&top)?,
            datasets: Vec::new(),
            algorithms: Vec::new(),
            text: text.clone(),
        };
        for section in top.sections("dataset")? {
            file.datasets.extend(datasets::read(&section, path.parent().unwrap_or(Path::new("")))?);
        }
        for (block, section) in top.sections("algorithm")?.iter().enumerate() {
            file.algorithms.extend(algorithms::read(section, block)?);
            let folds =
                |entry: &DatasetEntry| if entry.has_protocol_folds() { file.protocol.folds as usize } else { 1 };
            if file.datasets.iter().map(folds).sum::<usize>() * file.algorithms.len() * file.protocol.repeats as usize
                > RUNS
            {
                return Err(
                    top.error(section.span.clone(), format!("this takes the study past {RUNS} runs, the limit"))
                );
            }
        }
        file.check_names("dataset", file.datasets.iter().map(|entry| (&entry.name, &entry.span)))?;
        file.check_names("algorithm", file.algorithms.iter().map(|entry| (&entry.named.name, &entry.span)))?;
        let lacks = |entry: &&AlgorithmEntry, metric: Metric| {
            metric.is_count() && !entry.named.algorithm.kind().reports.contains(&metric)
        };
        if let Some(entry) = file.algorithms.iter().find(|entry| file.metric.is_some_and(|metric| lacks(entry, metric)))
        {
            return Err(top.error(top.place("metric"), format!("`{}` does not have this metric", entry.named.name)));
        }
        Ok(file)
    }

    pub fn text(&self) -> &str {
        self.text.inner()
    }

    pub fn error(&self, span: Range<usize>, message: impl Into<String>) -> StudyError {
        section::error(&self.text, span, message)
    }

    fn check_names<'a>(
        &self,
        what: &str,
        names: impl Iterator<Item = (&'a String, &'a Range<usize>)>,
    ) -> Result<(), StudyError> {
        let mut seen = HashSet::new();
        for (name, span) in names {
            if !seen.insert(name) {
                return Err(
                    self.error(span.clone(), format!("another {what} is named `{name}` too; give each its own `name`"))
                );
            }
        }
        if seen.is_empty() { Err(self.error(0..0, format!("a study needs at least one [[{what}]]"))) } else { Ok(()) }
    }
}

fn seed(top: &Section<'_>) -> Result<u64, StudyError> {
    match top.get("seed").map(|node| top.scalar("seed", node)) {
        None => Ok(1),
        Some(Ok(Value::Integer(seed @ 0..))) => Ok(seed as u64),
        Some(_) => Err(top.error(top.place("seed"), format!("`seed` takes a whole number from 0 to {}", i64::MAX))),
    }
}

fn keep(top: &Section<'_>) -> Result<Keep, StudyError> {
    let mut keep = Keep::default();
    for word in top.texts("keep")? {
        match &*word.to_lowercase() {
            "predictions" => keep.predictions = true,
            "models" => keep.models = true,
            _ => {
                return Err(top
                    .error(top.place("keep"), format!("`{word}` cannot be kept; valid choices: predictions, models")));
            }
        }
    }
    Ok(keep)
}

fn protocol(top: &Section<'_>) -> Result<Protocol, StudyError> {
    let empty = DeTable::new();
    let section = match &top.sections("protocol")?[..] {
        [] => Section { table: &empty, ..top.clone() },
        [only] => only.clone(),
        [_, second, ..] => return Err(top.error(second.span.clone(), "a study has one [protocol]")),
    };
    section.only("the protocol", &["folds", "repeats", "reshuffle", "go_roots"])?;
    Ok(Protocol {
        folds: section.count("folds", 10, 2, RUNS as u32)?,
        repeats: section.count("repeats", 1, 1, RUNS as u32)?,
        reshuffle: section.setting("reshuffle")?.unwrap_or(true),
        go_roots: section.setting("go_roots")?.unwrap_or(false),
    })
}
