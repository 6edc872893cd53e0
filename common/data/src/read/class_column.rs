//! A target column with one class in each row.

use super::layout::{Finder, Key};
use super::markers::Part;
use super::nominal::{Coder, Dictionary, KEEP_WORD};
use super::number::{self, Spelling};
use super::table::{Header, Record};
use super::target::TargetReader;
use crate::error::quote;
use crate::{Classes, DataError, Schema, limits};

pub(super) struct ClassColumn {
    key: Key,
    /// Whether the file, the user or a model has said that it is nominal.
    is_declared: bool,
    dictionary: Dictionary,
    /// The current file's column, and its reader.
    file: Option<(usize, Coder)>,
}

impl ClassColumn {
    pub fn new(key: Key, is_declared: bool, model: Option<&Schema>) -> Self {
        let dictionary = Dictionary::open(model.map_or(&[], Schema::class_names));
        Self { key, is_declared: is_declared || model.is_some(), dictionary, file: None }
    }

    /// If a class looks like several labels, a sentence on how to have them read so.
    fn joined(&self) -> Option<String> {
        let name = self.dictionary.values.iter().find(|name| name.contains(['@', ';', '|']))?;
        let advice = "for several labels a row, give a `hierarchy` (--hierarchy)";
        Some(format!("the label {} is read as one class; {advice}", quote(name)))
    }
}

impl TargetReader for ClassColumn {
    fn begin_file(&mut self, header: &Header, finder: &Finder, _: Part) -> Result<(), DataError> {
        let column = finder.find(&self.key)?;
        self.file = Some((column, Coder::new(header, column, limits::FLAT_CLASSES)));
        Ok(())
    }

    fn read(&mut self, record: &Record, labels: &mut Vec<u32>) -> Result<bool, DataError> {
        let (column, coder) = self.file.as_mut().expect("a file has begun");
        if record.cell(*column).contains('\n') {
            return Err(DataError::at(record.line, "the label runs over several lines; is a quote not closed?"));
        }
        labels.extend(
            coder.code(record, &mut self.dictionary).map_err(|error| error.with_doubts(self.joined().as_slice()))?,
        );
        Ok(!labels.is_empty())
    }

    fn whereabouts(&self) -> String {
        let word = self.file.as_ref().and_then(|(_, coder)| coder.taken_for_missing.as_deref());
        let why = word.map(|word| format!(", where {} is read as missing; {KEEP_WORD}", quote(word)));
        format!("in {}{}", quote(&self.key.name), why.unwrap_or_default())
    }

    fn end_file(&mut self) -> Result<Vec<String>, DataError> {
        self.dictionary.end_file();
        Ok(Vec::new())
    }

    fn finish(self: Box<Self>, rows: usize, notices: &mut Vec<String>) -> Result<(String, Classes), DataError> {
        let (joined, name, names) = (self.joined(), self.key.name, self.dictionary.values);
        if !self.is_declared {
            check_discrete(&name, &names, rows).map_err(|error| error.with_doubts(joined.as_slice()))?;
        }
        notices.extend(joined);
        Ok((name, Classes { names, hierarchy: None }))
    }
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
            "looks continuous"
        }
        Some(_) if distinct > 20 && distinct * 4 > rows => "looks continuous",
        None if distinct > 20 && distinct * 10 > rows * 9 => "looks like an identifier",
        _ => return Ok(()),
    };
    let advice =
        "Eciton learns classes, so name their column with `target` (--target), or declare this one nominal (--type)";
    Err(DataError::new(format!("the target {} {looks}, with {distinct} values in {rows} rows; {advice}", quote(name))))
}
