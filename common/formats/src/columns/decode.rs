//! Turns the cells of one file into numbers and codes.

use std::collections::BTreeMap;

use eciton_data::{DataError, Gaps, Weights, is_missing, limits, plain, quote, shorten};

use super::nominal::{Coder, Dictionary};
use super::number::{self, within_limit};
use super::roles::Predictor;
use super::types::{Evidence, not_a_number, survey};
use crate::table::{DataFile, Key, Record};
use crate::{ColumnType, Decimal, Options};

/// Reads one numeric column of one file.
#[derive(Default)]
struct Numbers {
    column: usize,
    name: String,
    decimal: Decimal,

    gaps: Gaps,
    /// Whether only its cells say that it is numeric, and whether a model does.
    is_guessed: bool,
    is_of_model: bool,
    /// Whether it refuses a number that is not plainly spelled, since a survey of part of a file cannot vouch for it.
    is_strict: bool,
    /// How often each word such as `none` was taken for missing, and the first whole number with a zero before it.
    missing_words: BTreeMap<String, usize>,
    padded: Option<String>,
}

impl Numbers {
    #[inline]
    fn read(&mut self, record: &Record) -> Result<f64, DataError> {
        let cell = record.cell(self.column);
        // One comparison, which is nearly always false, where two would often be mispredicted.
        if cell.as_bytes().first_chunk().is_some_and(|&start| (0x3030..=0x3039).contains(&u16::from_be_bytes(start))) {
            self.note_padded(cell);
        }
        match if self.is_strict { plain(cell) } else { number::parse(cell, self.decimal) } {
            Some(number) => Ok(self.gaps.number(number)),
            None => self.read_other(record.line, cell),
        }
    }

    #[cold]
    fn note_padded(&mut self, cell: &str) {
        if self.is_guessed && self.padded.is_none() && cell.bytes().all(|byte| byte.is_ascii_digit()) {
            self.padded = Some(cell.to_owned());
        }
    }

    fn read_other(&mut self, line: u64, cell: &str) -> Result<f64, DataError> {
        if self.is_of_model {
            return self.gaps.number_of(cell).ok_or_else(|| not_a_number(line, cell, &self.name, true));
        }
        if !self.gaps.has_among_numbers(cell) {
            return Err(not_a_number(line, cell, &self.name, false));
        }
        if !is_missing(cell) {
            *self.missing_words.entry(cell.to_lowercase()).or_default() += 1;
        }
        Ok(f64::NAN)
    }

    fn notices(&self) -> Vec<String> {
        let (name, cure) = (quote(&self.name), format!("say --type '{}=nominal'", shorten(&self.name)));
        let advice = format!("if it is a value, {cure}");
        let of_word = |(word, count)| {
            format!("`{word}` is read as missing in {count} row(s) of the numeric column {name}; {advice}")
        };
        let of_padded =
            |cell| format!("{cell} in the column {name} is read as a number; if its zeros count, as in a code, {cure}");
        self.missing_words.iter().map(of_word).chain(self.padded.as_deref().map(quote).map(of_padded)).collect()
    }
}

enum Slot {
    Number(Box<Numbers>),
    Value(Box<Coder>),
}

impl Slot {
    #[inline(always)]
    fn read(&mut self, record: &Record, dictionary: &mut Dictionary) -> Result<f64, DataError> {
        match self {
            Self::Value(coder) => Ok(coder.code(record, dictionary)?.map_or(f64::NAN, f64::from)),
            Self::Number(numbers) => numbers.read(record),
        }
    }
}

/// Reads the predictors of one file, its weights, and its target if that is a number.
#[derive(Default)]
pub(crate) struct Decoder {
    /// The reader of each predictor.
    slots: Vec<Slot>,
    target: Option<Numbers>,
    weight: Option<Numbers>,
    /// The predictor that each column of the file is.
    slot_of_column: Vec<Option<usize>>,
    /// The predictors that are not known to be 0 in a sparse row that omits them.
    unsettled: Vec<usize>,
    /// Whether some type or decimal mark can be trusted only if all rows were surveyed.
    pub needs_all_rows: bool,
}

impl Decoder {
    /// Finds the predictors in a file, and settles their open types from up to `rows` rows. Those that turn out to hold
    /// dates are removed. `target_and_weight` are surveyed with them, since all numbers share the decimal mark.
    pub fn new(
        file: &DataFile,
        options: &Options,
        predictors: &mut Vec<Predictor>,
        target_and_weight: [Option<&Key>; 2],
        rows: usize,
        notices: &mut Vec<String>,
    ) -> Result<Self, DataError> {
        let (header, is_delimited) = (&file.header, file.header.separator.is_some());
        let keys = predictors.iter().map(|predictor| &predictor.key).chain(target_and_weight.into_iter().flatten());
        let columns: Vec<usize> = keys.map(|key| header.find(key)).collect::<Result<_, _>>()?;
        let (evidence, marks) = survey(file, &columns, if is_delimited { rows } else { 0 })?;
        let numbers = |place: usize, key: &Key| {
            Ok::<_, DataError>(Numbers {
                column: columns[place],
                name: key.name.clone(),
                decimal: evidence[place].decimal(&key.name, options.decimal, marks)?,
                gaps: header.gaps.clone(),
                is_of_model: true,
                is_strict: rows != usize::MAX,
                ..Numbers::default()
            })
        };
        let mut decoder = Self { slot_of_column: vec![None; header.columns.len()], ..Self::default() };
        let (count, told) = (predictors.len(), notices.len());
        for (place, Predictor { key, kind: declared, is_of_model }) in
            std::mem::take(predictors).into_iter().enumerate()
        {
            let kind = if declared.is_some() { declared } else { evidence[place].guess_type(&key.name, notices)? };
            let slot = match kind {
                Some(ColumnType::Numeric) => Slot::Number(
                    Numbers { is_guessed: declared.is_none(), is_of_model, ..numbers(place, &key)? }.into(),
                ),
                Some(ColumnType::Nominal) => Slot::Value(Coder::new(header, columns[place], limits::VALUES).into()),
                None => {
                    notices.push(format!("the column {} holds dates, and is left out", quote(&key.name)));
                    continue;
                }
            };
            decoder.slot_of_column[columns[place]] = Some(predictors.len());
            decoder.slots.push(slot);
            predictors.push(Predictor { key, kind, is_of_model });
        }
        let [target, weight] = target_and_weight;
        decoder.target = target.map(|key| numbers(count, key)).transpose()?;
        decoder.weight = weight.map(|key| numbers(columns.len() - 1, key)).transpose()?;
        decoder.unsettled.extend(0..predictors.len());
        decoder.needs_all_rows = notices.len() > told
            || options.decimal == Some(Decimal::Comma)
            || is_delimited && (marks[1] || evidence.iter().any(Evidence::is_empty));
        Ok(decoder)
    }

    /// A row's number, or NaN if it is missing. `None` unless the target is a number.
    pub fn target(&mut self, record: &Record) -> Result<Option<f64>, DataError> {
        let Some(numbers) = &mut self.target else { return Ok(None) };
        let number = numbers.read(record).map_err(|_| {
            let (cell, name) = (quote(record.cell(numbers.column)), quote(&numbers.name));
            let advice = "correct it, or name the column of numbers as `target` (--target)";
            let gap = "if it marks a gap, name it as `missing` (--missing)";
            format!("{cell} in the target {name} is not a plain finite number, as regression needs; {advice}; {gap}")
        });
        number.and_then(within_limit).map(Some).map_err(|cause| DataError::at(record.line, cause))
    }

    /// A row's weight: in the column of weights, or else as its format gives it, or else 1.
    pub fn weight(&mut self, record: &Record) -> Result<f64, DataError> {
        let weight = match &mut self.weight {
            Some(numbers) if record.weight.is_some() => {
                Err(format!("the row has a weight in braces, and another in {}", quote(&numbers.name)))
            }
            Some(numbers) => numbers.read(record).map_err(|_| {
                let (cell, name) = (quote(record.cell(numbers.column)), quote(&numbers.name));
                format!("the weight {cell} in {name} is not a plain number")
            }),
            None => Ok(record.weight.unwrap_or(1.0)),
        };
        weight.and_then(Weights::check).map_err(|cause| DataError::at(record.line, cause))
    }

    /// Gives `put` each predictor with its cell; of a sparse row, only those that may not be 0.
    pub fn decode(
        &mut self,
        record: &Record,
        dictionaries: &mut [Dictionary],
        mut put: impl FnMut(usize, f64),
    ) -> Result<(), DataError> {
        let Some(listed) = &record.listed else {
            for (at, (slot, dictionary)) in self.slots.iter_mut().zip(dictionaries).enumerate() {
                put(at, slot.read(record, dictionary)?);
            }
            return Ok(());
        };
        let mut own = Vec::from_iter(listed.iter().filter_map(|&column| self.slot_of_column[column]));
        own.sort_unstable();
        let (mut unsettled, omitted): (Vec<_>, Vec<_>) =
            self.unsettled.iter().partition(|at| own.binary_search(at).is_ok());
        for (at, is_omitted) in own.into_iter().map(|at| (at, false)).chain(omitted.into_iter().map(|at| (at, true))) {
            let cell = self.slots[at].read(record, &mut dictionaries[at])?;
            put(at, cell);
            unsettled.extend((is_omitted && cell != 0.0).then_some(at));
        }
        self.unsettled = unsettled;
        Ok(())
    }

    /// The text of a nominal predictor in a record.
    pub fn text<'a>(&self, record: &'a Record, predictor: usize) -> Option<&'a str> {
        if let Slot::Value(coder) = &self.slots[predictor] { Some(record.cell(coder.column)) } else { None }
    }

    pub fn notices(&self) -> Vec<String> {
        let of_slot = |slot: &Slot| match slot {
            Slot::Value(coder) => Vec::from_iter(coder.notice()),
            Slot::Number(numbers) => numbers.notices(),
        };
        self.slots.iter().flat_map(of_slot).collect()
    }
}
