//! Reads the target column: one class, or a set of classes in a hierarchy.

use rustc_hash::FxHashMap;

use super::nominal::{Coder, Dictionary};
use super::number::{self, Spelling};
use super::table::{Record, composed};
use crate::error::quote;
use crate::{Classes, DataError};

pub(super) enum LabelReader {
    Flat(Dictionary),
    Hierarchical { classes: Classes, numbers: FxHashMap<String, u32>, marks: Vec<bool> },
}

impl LabelReader {
    /// `aliases` are other names of classes, as an ontology keeps for terms that it has merged.
    pub fn hierarchical(classes: Classes, aliases: &[(String, String)]) -> Self {
        let mut numbers: FxHashMap<String, u32> = classes.names.iter().cloned().zip(0..).collect();
        for (alias, name) in aliases {
            if let Some(&number) = numbers.get(name) {
                numbers.entry(alias.clone()).or_insert(number);
            }
        }
        Self::Hierarchical { marks: vec![false; classes.names.len()], classes, numbers }
    }

    /// Fills `labels` with a row's classes; with none if it has no label.
    pub fn read(
        &mut self,
        record: &Record,
        column: usize,
        coder: &mut Coder,
        labels: &mut Vec<u32>,
    ) -> Result<(), DataError> {
        labels.clear();
        let cell = record.cell(column);
        match self {
            Self::Flat(_) if cell.contains('\n') => {
                return Err(DataError::at(record.line, "the label runs over several lines; is a quote not closed?"));
            }
            Self::Flat(dictionary) => labels.extend(coder.code(record, dictionary)?),
            Self::Hierarchical { .. } if coder.missing.anywhere(cell) => {}
            Self::Hierarchical { classes, numbers, marks } => {
                split(&composed(cell), &[&['@'], &[';', '|'], &[','], &[' ']], numbers, labels).map_err(|label| {
                    let advice = "it may be misspelt or obsolete, or the `hierarchy` (--hierarchy) incomplete";
                    DataError::at(record.line, format!("{} is not a class of the hierarchy; {advice}", quote(&label)))
                })?;
                classes.hierarchy.as_ref().expect("it was built as one").close(labels, marks);
            }
        }
        Ok(())
    }

    pub fn end_file(&mut self) {
        if let Self::Flat(dictionary) = self {
            dictionary.end_file();
        }
    }

    pub fn into_classes(self) -> Classes {
        match self {
            Self::Flat(dictionary) => Classes { names: dictionary.values, hierarchy: None },
            Self::Hierarchical { classes, .. } => classes,
        }
    }
}

/// Splits text at one kind of separator after another, until each piece is a class. Returns a piece that is none.
fn split(
    text: &str,
    separators: &[&[char]],
    numbers: &FxHashMap<String, u32>,
    labels: &mut Vec<u32>,
) -> Result<(), String> {
    match (numbers.get(text), separators) {
        (Some(&class), _) => labels.push(class),
        (None, _) if text.is_empty() => {}
        (None, [first, rest @ ..]) => {
            text.split(*first).try_for_each(|piece| split(piece.trim(), rest, numbers, labels))?
        }
        (None, []) => return Err(text.to_owned()),
    }
    Ok(())
}

/// Refuses a target that was not declared nominal, and whose values do not look like classes.
pub(super) fn check_discrete(name: &str, values: &[String], rows: usize) -> Result<(), DataError> {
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
