//! A card or a list that a person has edited: an algorithm with its `lines`, and how its data is read.

use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

use eciton_data::Dataset;
use eciton_formats::{LabelNames, Options};
use eciton_learn::description::written::{Mistake, ReadLines, WrittenLine};
use eciton_learn::settings::Value;
use eciton_runs::{Algorithm, Registry};

use super::datasets;
use super::error::{NOWHERE, Result, StudyError, Text};
use super::section::{Section, parse_table, word_of};

const LINES: &str = "lines";
/// The keys that are no settings.
const OF_READING: [&str; 8] = ["weighted", "target", "labels", "task", "positive", "missing", "dates", "types"];

pub struct CardFile {
    pub algorithm: Algorithm,
    pub options: Options,
    lines: Vec<WrittenLine>,
    /// Where it says that its rows are to have weights, if it does.
    weighted: Option<Range<usize>>,
    text: Arc<Text>,
}

impl CardFile {
    /// `path` names the file in messages.
    pub fn parse(path: &Path, bytes: &[u8], registry: &Registry) -> Result<Self> {
        let text = Text::decode(path, bytes)?;
        let table = parse_table(&text)?;
        let top = Section { text: &text, table: &table, span: NOWHERE };
        let (Some(kind), Some(_)) = (top.text("kind")?, top.get(LINES)) else {
            return Err(top.error(
                NOWHERE,
                "it needs a `kind` and [[lines]], as `eciton export MODEL --to card.toml` writes them",
            ));
        };
        let line = |section: &Section<'_>| {
            section.entries().map(|(key, node)| Ok((key.into(), section.value(key, node)?))).collect()
        };
        let lines: Vec<WrittenLine> = top.sections(LINES)?.iter().map(line).collect::<Result<_>>()?;
        let mut settings = vec![(LINES.to_owned(), Value::from_iter(lines.clone()))];
        for (key, node) in top.entries().filter(|(key, _)| !["kind", LINES].contains(key) && !OF_READING.contains(key))
        {
            settings.push((key.into(), top.value(key, node)?));
        }
        let algorithm = registry.algorithm(&kind, &settings).map_err(|error| {
            let setting = error.setting.as_deref().unwrap_or("kind");
            let line = setting.strip_prefix("lines.").and_then(|line| line.parse().ok());
            top.error(line.map_or_else(|| top.place(setting), |line| place(&top, line, &[])), error.message)
        })?;
        let options = Options {
            target: top.text("target")?,
            labels: LabelNames::new(top.texts("labels")?, path.parent().unwrap_or(Path::new(""))),
            task: top.choice("task")?,
            positive: top.read("positive", |given| Ok(word_of(given)))?,
            missing: top.words("missing")?,
            dates: top.choice("dates")?,
            types: datasets::types(&top)?,
            ..Options::default()
        };
        let weighted = (top.switch("weighted")? == Some(true)).then(|| top.place("weighted"));
        Ok(Self { algorithm, options, lines, weighted, text: text.clone() })
    }

    /// Refuses data that does not suit it.
    pub fn check(&self, dataset: &Dataset) -> Result<()> {
        if let Some(span) = self.weighted.clone().filter(|_| dataset.weights.unequal().is_none()) {
            let why = "it was fitted to weighted rows; give --weight, or remove this line";
            return Err(StudyError::new(&self.text, span, why));
        }
        ReadLines::checked(&self.lines, dataset).map(drop).map_err(|mistake| self.error(mistake))
    }

    pub fn error(&self, Mistake { line, keys, message }: Mistake) -> StudyError {
        let table = parse_table(&self.text).expect("it has been parsed before");
        let top = Section { text: &self.text, table: &table, span: NOWHERE };
        top.error(place(&top, line, &keys), message)
    }
}

/// Of a line, or of what these keys name within it.
fn place(top: &Section<'_>, line: usize, keys: &[String]) -> Range<usize> {
    let Some(section) = top.sections(LINES).ok().and_then(|all| all.get(line).cloned()) else { return NOWHERE };
    let (mut span, mut table) = (section.span, Some(section.table));
    for key in keys {
        let Some((name, node)) = table.and_then(|own| own.iter().find(|entry| entry.0.get_ref() == key)) else { break };
        (span, table) = (name.span(), node.get_ref().as_table());
    }
    span
}
