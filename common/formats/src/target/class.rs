//! A target column with one class in each row.

use eciton_data::{Classes, DataError, Schema, limits, plain, quote, refuse};

use super::reader::ClassReader;
use crate::columns::{Coder, Dictionary, KEEP_WORD};
use crate::notation::number::Spelling;
use crate::notation::{Written, is_known_sign};
use crate::table::{Header, Key, Part, Record};

const CONTINUOUS: &str = "looks continuous";
const REGRESSION: &str = "to predict it as a number, say `task = \"regression\"` (--task regression)";

#[derive(Default)]
pub(crate) struct ClassColumn {
    key: Key,
    /// Whether the file, the user or a model has said that it is nominal.
    is_declared: bool,
    dictionary: Dictionary,
    is_for_model: bool,
    /// The reader of the current file, and what that file is for.
    coder: Coder,
    part: Part,
    /// How many classes the earlier files or the model have, and whether the current file has one of them.
    earlier: usize,
    has_earlier: bool,
}

impl ClassColumn {
    pub fn new(key: Key, is_declared: bool, model: Option<&Schema>) -> Self {
        let dictionary = Dictionary::of_classes(model.map_or(&[], Schema::class_names));
        let is_for_model = model.is_some();
        Self { key, is_declared: is_declared || is_for_model, dictionary, is_for_model, ..Self::default() }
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
        (values.len() > limits::FLAT_CLASSES && values.iter().all(|value| spelling(value).is_some()))
            .then(|| format!("the target {} {CONTINUOUS}; {REGRESSION}", quote(&self.key.name)))
    }
}

impl ClassReader for ClassColumn {
    fn begin_file(&mut self, header: &Header, part: Part) -> Result<(), DataError> {
        self.coder = Coder::new(header, header.find(&self.key)?, limits::FLAT_CLASSES);
        (self.part, self.earlier, self.has_earlier) = (part, self.dictionary.values.len(), false);
        Ok(())
    }

    fn read(&mut self, record: &Record, labels: &mut Vec<u32>) -> Result<bool, DataError> {
        if record.cell(self.coder.column).contains('\n') {
            return Err(DataError::at(record.line, "the label runs over several lines; is a quote not closed?"));
        }
        let class = self.coder.code(record, &mut self.dictionary);
        let class = class.map_err(|error| error.with_notes(self.joined().or_else(|| self.continuous()).as_slice()))?;
        self.has_earlier |= class.is_some_and(|class| (class as usize) < self.earlier);
        labels.extend(class);
        Ok(!labels.is_empty())
    }

    fn lack(&self) -> String {
        let word = self.coder.taken_for_missing.as_deref();
        let why = word.map(|word| format!(", where {} is read as missing; {KEEP_WORD}", quote(word)));
        format!("no label in {}{}", quote(&self.key.name), why.unwrap_or_default())
    }

    fn end_file(&mut self) -> Result<Vec<String>, DataError> {
        self.dictionary.end_file();
        if self.earlier == 0 || self.has_earlier {
            return Ok(Vec::new());
        }
        let (known, own) = self.dictionary.values.as_slice().split_at(self.earlier);
        let likeness = |name: &&String| strsim::normalized_levenshtein(&bare(name), &bare(&own[0]));
        let nearest = known.iter().max_by(|a, b| likeness(a).total_cmp(&likeness(b))).expect("a class is known");
        let whose = if self.is_for_model { "the model has" } else { "the files before it have" };
        let (label, known) = (quote(&own[0]), quote(nearest));
        let cause = format!("none of its labels is a training label: it has {label}, and {whose} {known}");
        // A model may well be tried on a few rows of a new class.
        if self.part == Part::Test || self.is_for_model && likeness(&nearest) == 1.0 {
            refuse!("{cause}; no prediction could be right");
        }
        Ok(Vec::from_iter((!self.is_for_model).then(|| format!("{cause}; they are kept apart"))))
    }

    fn finish(self: Box<Self>, rows: usize, notices: &mut Vec<String>) -> Result<(String, Classes), DataError> {
        let (joined, name, names) = (self.joined(), self.key.name, Vec::from_iter(self.dictionary.values));
        if !self.is_declared {
            check_discrete(&name, &names, rows).map_err(|error| error.with_notes(joined.as_slice()))?;
            notices.extend(counts_as_classes(&name, &names));
        }
        notices.extend(joined);
        Ok((name, Classes::new(names, None)))
    }
}

/// How a class is spelled if it is an amount, such as `5` or `$1,200`.
fn spelling(class: &str) -> Option<Spelling> {
    match Written::of(class)? {
        Written::Amount(amount) => amount.sign.is_none_or(is_known_sign).then(|| amount.spelling()),
        Written::Time(_) => Some(Spelling::Whole),
        Written::Date(_) => None,
    }
}

/// A notice if more than two classes are all numbers, as a count or a rating is.
fn counts_as_classes(name: &str, classes: &[String]) -> Option<String> {
    let numbers: Vec<f64> = classes.iter().map(plain).collect::<Option<_>>()?;
    let (least, most) = (numbers.iter().copied().reduce(f64::min)?, numbers.iter().copied().reduce(f64::max)?);
    let (name, count) = (quote(name), classes.len());
    let assumed = format!("the target {name} has numbers from {least} to {most}, which are taken for {count} classes");
    (count > 2).then(|| format!("{assumed}; {REGRESSION}; `classification` confirms the classes"))
}

/// A name without its letter case and its punctuation.
fn bare(name: &str) -> String {
    name.chars().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase).take(100).collect()
}

/// Refuses a target that was not declared nominal, and whose values do not look like classes.
fn check_discrete(name: &str, values: &[String], rows: usize) -> Result<(), DataError> {
    let spellings: Option<Vec<Spelling>> = values.iter().map(|value| spelling(value)).collect();
    let (distinct, has_fraction) = (values.len(), spellings.iter().flatten().any(|&one| one != Spelling::Whole));
    let looks = match spellings {
        Some(_) if has_fraction && (distinct > 10 || distinct > 2 && distinct * 2 > rows) => CONTINUOUS,
        Some(_) if distinct > 20 && distinct * 4 > rows => CONTINUOUS,
        None if distinct > 20 && distinct * 10 > rows * 9 => "looks like an identifier",
        _ => return Ok(()),
    };
    let classes = "name the column of classes with `target` (--target), or declare this one nominal (--type)";
    let advice = if looks == CONTINUOUS { format!("{REGRESSION}; otherwise {classes}") } else { classes.into() };
    Err(DataError::new(format!("the target {} {looks}, with {distinct} values in {rows} rows; {advice}", quote(name))))
}
