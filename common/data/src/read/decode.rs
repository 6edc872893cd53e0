//! Turns the cells of one file into numbers and codes.

use rustc_hash::{FxHashMap, FxHashSet};

use super::layout::{Finder, Predictor};
use super::missing::Missing;
use super::number;
use super::survey::{Reading, not_a_number, survey};
use super::table::{DataFile, Declaration, Header, Record, composed};
use super::{ColumnType, Decimal, Options};
use crate::error::quote;
use crate::{DataError, limits};

/// What to do if a word that was taken for missing is a value.
pub(super) const KEEP_WORD: &str = "to keep it, name the words that are `missing` (--missing '?')";

/// The values of a nominal column over all files, numbered as they come.
#[derive(Clone, Debug, Default)]
pub(super) struct Dictionary {
    pub values: Vec<String>,
    codes: FxHashMap<String, u32>,
    /// A closed dictionary takes no new values: they read as missing.
    closed: bool,
}

impl Dictionary {
    pub fn closed(values: &[String]) -> Self {
        Self { values: values.to_vec(), codes: values.iter().cloned().zip(0..).collect(), closed: true }
    }

    pub fn code(&mut self, value: String) -> Option<u32> {
        if !self.closed && !self.codes.contains_key(&value) {
            self.codes.insert(value.clone(), self.values.len() as u32);
            self.values.push(value.clone());
        }
        self.codes.get(&value).copied()
    }
}

/// pandas writes the whole numbers of a column with a gap as `1.0`, and numpy as `1.000000000000000000e+00`. Both are
/// the value `1` of any other file.
pub(super) fn canonical(cell: &str) -> String {
    if cell.contains("000e+")
        && let Some(whole) = number::plain(cell).filter(|number| number.fract() == 0.0)
    {
        return whole.to_string();
    }
    composed(cell.strip_suffix(".0").filter(|whole| whole.parse::<i64>().is_ok()).unwrap_or(cell)).into()
}

/// Reads one nominal column of one file.
pub(super) struct Coder {
    column: usize,
    name: String,
    declared: Option<FxHashSet<String>>,
    is_delimited: bool,
    pub missing: Missing,
    limit: usize,
    seen: FxHashMap<String, Option<u32>>,
    /// A word such as `NA` that was taken for missing, and the first value that a closed dictionary lacked.
    pub taken_for_missing: Option<String>,
    pub unseen: Option<String>,
}

impl Coder {
    pub fn new(header: &Header, column: usize, limit: usize) -> Self {
        let declared = match &header.columns[column].declaration {
            Declaration::Nominal(values) => Some(values.iter().map(|value| canonical(value)).collect()),
            _ => None,
        };
        let (name, is_delimited) = (quote(&header.columns[column].name), header.separator.is_some());
        Self {
            column,
            name,
            declared,
            is_delimited,
            missing: header.missing,
            limit,
            seen: FxHashMap::default(),
            taken_for_missing: None,
            unseen: None,
        }
    }

    #[inline]
    pub fn code(&mut self, record: &Record, dictionary: &mut Dictionary) -> Result<Option<u32>, DataError> {
        let cell = record.cell(self.column);
        if let Some(&code) = self.seen.get(cell) {
            return Ok(code);
        }
        let code = self.learn(cell, dictionary).map_err(|cause| DataError::at(record.line, cause))?;
        if self.seen.len() < self.limit {
            self.seen.insert(cell.to_owned(), code);
        }
        Ok(code)
    }

    fn learn(&mut self, cell: &str, dictionary: &mut Dictionary) -> Result<Option<u32>, String> {
        let value = canonical(cell);
        if cell.is_empty() || self.is_delimited && self.missing.anywhere(cell) && !dictionary.codes.contains_key(cell) {
            if cell.len() > 1 {
                self.taken_for_missing.get_or_insert(value);
            }
            return Ok(None);
        }
        if self.declared.as_ref().is_some_and(|declared| !declared.contains(&value)) {
            return Err(format!("{} is not a declared value of {}", quote(cell), self.name));
        }
        let code = dictionary.code(value);
        if code.is_none() {
            self.unseen.get_or_insert_with(|| cell.to_owned());
        }
        if dictionary.values.len() > self.limit {
            let advice = "`ignore` it (--ignore), or if it is taken for the target, name another (--target)";
            return Err(format!("the column {} has more than {} values, the limit; {advice}", self.name, self.limit));
        }
        Ok(code)
    }
}

enum Slot {
    Number { column: usize, decimal: Decimal },
    Value(Box<Coder>),
}

/// Reads the predictors of one file.
pub(super) struct Decoder {
    slots: Vec<Slot>,
    names: Vec<String>,
    missing: Missing,
    /// Whether the survey saw too little to be sure of, unless it saw the whole file.
    pub doubtful: bool,
}

impl Decoder {
    /// Finds the predictors in a file, and settles the open ones from up to `rows` rows. Those that turn out to hold
    /// dates are removed.
    pub fn new(
        file: &DataFile,
        options: &Options,
        predictors: &mut Vec<Predictor>,
        rows: usize,
        notices: &mut Vec<String>,
    ) -> Result<Self, DataError> {
        let header = &file.header;
        let finder = Finder::new(header);
        let columns: Vec<usize> = predictors.iter().map(|wanted| finder.find(&wanted.key)).collect::<Result<_, _>>()?;
        let mut survey = survey(file, &columns, if header.separator.is_some() { rows } else { 0 })?;
        // Semicolons come from places where `1.200` is a whole number, so only other cells can say that it is not.
        if header.separator == Some(b';') && survey.marks == [false; 2] {
            survey.marks = [true; 2];
        }
        let mut decoder = Self { slots: Vec::new(), names: Vec::new(), missing: header.missing, doubtful: false };
        for ((mut predictor, column), evidence) in
            std::mem::take(predictors).into_iter().zip(columns).zip(&survey.evidence)
        {
            let (name, told) = (quote(&predictor.key.name), notices.len());
            let reading =
                evidence.reading(&predictor.key.name, predictor.kind, options.decimal, survey.marks, notices)?;
            decoder.doubtful |=
                notices.len() > told || matches!(reading, Reading::Dates | Reading::Number(Decimal::Comma));
            decoder.doubtful |= header.separator.is_some() && (evidence.is_empty() || survey.marks[1]);
            let (kind, slot) = match reading {
                Reading::Number(decimal) => (ColumnType::Numeric, Slot::Number { column, decimal }),
                Reading::Value => (ColumnType::Nominal, Slot::Value(Coder::new(header, column, limits::VALUES).into())),
                Reading::Dates => {
                    notices.push(format!("the column {name} holds dates, and is left out"));
                    continue;
                }
            };
            predictor.kind = Some(kind);
            predictors.push(predictor);
            decoder.slots.push(slot);
            decoder.names.push(name);
        }
        Ok(decoder)
    }

    /// Appends a row's cells. With `strict`, any number that is not plainly spelled is refused, since a survey of part
    /// of a file cannot vouch for it.
    pub fn decode(
        &mut self,
        record: &Record,
        dictionaries: &mut [Dictionary],
        strict: bool,
        cells: &mut Vec<f64>,
    ) -> Result<(), DataError> {
        for ((slot, dictionary), name) in self.slots.iter_mut().zip(dictionaries).zip(&self.names) {
            cells.push(match slot {
                Slot::Value(coder) => coder.code(record, dictionary)?.map_or(f64::NAN, f64::from),
                Slot::Number { column, decimal } => {
                    let cell = record.cell(*column);
                    match if strict { number::plain(cell) } else { number::parse(cell, *decimal) } {
                        Some(number) => number,
                        None if self.missing.among_numbers(cell) => f64::NAN,
                        None => return Err(not_a_number(record.line, cell, name)),
                    }
                }
            });
        }
        Ok(())
    }

    pub fn notices(&self) -> Vec<String> {
        let mut notices = Vec::new();
        for (slot, name) in self.slots.iter().zip(&self.names) {
            let Slot::Value(coder) = slot else { continue };
            let missing = coder.taken_for_missing.as_deref().map(quote);
            notices.extend(
                missing.map(|word| format!("{word} in the nominal column {name} is read as missing; {KEEP_WORD}")),
            );
            let unseen = coder.unseen.as_deref().map(quote);
            notices
                .extend(unseen.map(|value| {
                    format!("values of {name} never seen in training, such as {value}, count as missing")
                }));
        }
        notices
    }
}
