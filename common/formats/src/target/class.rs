//! A target column with one class in each row.

use eciton_data::{Classes, DataError, Schema, limits, quote};

use super::reader::TargetReader;
use crate::columns::nominal::{Coder, Dictionary, KEEP_WORD};
use crate::columns::number::{self, Spelling};
use crate::table::{Header, Key, Part, Record};

const CONTINUOUS: &str = "looks continuous";
const REGRESSION: &str = "to predict it as a number, say `task = \"regression\"` (--task regression)";

pub(crate) struct ClassColumn {
    key: Key,
    /// Whether the file, the user or a model has said that it is nominal.
    is_declared: bool,
    dictionary: Dictionary,
    is_for_model: bool,
    file: Option<InFile>,
}

struct InFile {
    column: usize,
    coder: Coder,
    part: Part,
    /// How many classes the earlier files or the model have, and whether this file has one of them.
    earlier: usize,
    has_earlier: bool,
}

impl ClassColumn {
    pub fn new(key: Key, is_declared: bool, model: Option<&Schema>) -> Self {
        let dictionary = Dictionary::of_classes(model.map_or(&[], Schema::class_names));
        Self { key, is_declared: is_declared || model.is_some(), dictionary, is_for_model: model.is_some(), file: None }
    }

    /// If a class looks like several labels, a sentence on how to have them read so.
    fn joined(&self) -> Option<String> {
        let name = self.dictionary.values.iter().find(|name| name.contains(['@', ';', '|']))?;
        let advice = "for several labels a row, give a `hierarchy` (--hierarchy)";
        Some(format!("the label {} is read as one class; {advice}", quote(name)))
    }

    /// If the classes are too many, and all are numbers, a sentence on how to have them read so.
    fn continuous(&self) -> Option<String> {
        let values = &self.dictionary.values;
        (values.len() > limits::FLAT_CLASSES && values.iter().all(|value| number::spelling(value).is_some()))
            .then(|| format!("the target {} {CONTINUOUS}; {REGRESSION}", quote(&self.key.name)))
    }
}

impl TargetReader for ClassColumn {
    fn begin_file(&mut self, header: &Header, part: Part) -> Result<(), DataError> {
        let column = header.find(&self.key)?;
        let (coder, earlier) = (Coder::new(header, column, limits::FLAT_CLASSES), self.dictionary.values.len());
        self.file = Some(InFile { column, coder, part, earlier, has_earlier: false });
        Ok(())
    }

    fn read(&mut self, record: &Record, labels: &mut Vec<u32>) -> Result<bool, DataError> {
        let file = self.file.as_mut().expect("a file has begun");
        if record.cell(file.column).contains('\n') {
            return Err(DataError::at(record.line, "the label runs over several lines; is a quote not closed?"));
        }
        let class = file.coder.code(record, &mut self.dictionary);
        file.has_earlier |= matches!(class, Ok(Some(class)) if (class as usize) < file.earlier);
        labels.extend(class.map_err(|error| error.with_notes(self.joined().or_else(|| self.continuous()).as_slice()))?);
        Ok(!labels.is_empty())
    }

    fn lack(&self) -> String {
        let word = self.file.as_ref().and_then(|file| file.coder.taken_for_missing.as_deref());
        let why = word.map(|word| format!(", where {} is read as missing; {KEEP_WORD}", quote(word)));
        format!("no label in {}{}", quote(&self.key.name), why.unwrap_or_default())
    }

    fn end_file(&mut self) -> Result<Vec<String>, DataError> {
        self.dictionary.end_file();
        let Some(InFile { part, earlier: earlier @ 1.., has_earlier: false, .. }) = self.file else {
            return Ok(Vec::new());
        };
        let (known, own) = self.dictionary.values.split_at(earlier);
        let likeness = |name: &&String| strsim::normalized_levenshtein(&bare(name), &bare(&own[0]));
        let nearest = known.iter().max_by(|a, b| likeness(a).total_cmp(&likeness(b))).expect("a class is known");
        let whose = if self.is_for_model { "the model has" } else { "the files before it have" };
        let cause = format!(
            "none of its labels is a training label: it has {}, and {whose} {}",
            quote(&own[0]),
            quote(nearest)
        );
        // A model may well be tried on a few rows of a new class.
        if part == Part::Test || self.is_for_model && likeness(&nearest) == 1.0 {
            return Err(DataError::new(format!("{cause}; no prediction could be right")));
        }
        Ok(Vec::from_iter((!self.is_for_model).then(|| format!("{cause}; they are kept apart"))))
    }

    fn finish(self: Box<Self>, rows: usize, notices: &mut Vec<String>) -> Result<(String, Option<Classes>), DataError> {
        let (joined, name, names) = (self.joined(), self.key.name, self.dictionary.values);
        if !self.is_declared {
            check_discrete(&name, &names, rows).map_err(|error| error.with_notes(joined.as_slice()))?;
        }
        notices.extend(joined);
        Ok((name, Some(Classes::new(names, None))))
    }
}

/// A name without its letter case and its punctuation.
fn bare(name: &str) -> String {
    name.chars().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase).take(100).collect()
}

/// Refuses a target that was not declared nominal, and whose values do not look like classes.
fn check_discrete(name: &str, values: &[String], rows: usize) -> Result<(), DataError> {
    let spellings: Option<Vec<Spelling>> = values.iter().map(|value| number::spelling(value)).collect();
    let distinct = values.len();
    let looks = match spellings {
        Some(all)
            if all.iter().any(|&one| one != Spelling::Whole)
                && (distinct > 10 || distinct > 2 && distinct * 2 > rows) =>
        {
            CONTINUOUS
        }
        Some(_) if distinct > 20 && distinct * 4 > rows => CONTINUOUS,
        None if distinct > 20 && distinct * 10 > rows * 9 => "looks like an identifier",
        _ => return Ok(()),
    };
    let classes = "name the column of classes with `target` (--target), or declare this one nominal (--type)";
    let advice = if looks == CONTINUOUS { format!("{REGRESSION}; otherwise {classes}") } else { classes.into() };
    Err(DataError::new(format!("the target {} {looks}, with {distinct} values in {rows} rows; {advice}", quote(name))))
}
