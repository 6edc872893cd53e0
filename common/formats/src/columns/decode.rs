//! Turns the cells of one file into numbers and codes.

use std::collections::BTreeMap;

use eciton_data::{DataError, Gaps, Missing, Weights, is_missing, limits, plain, quote, shorten};

use super::nominal::{Coder, Dictionary};
use super::number;
use super::roles::Predictor;
use super::types::{Reading, not_a_number, survey};
use crate::options::{ColumnType, Decimal, Options};
use crate::table::{DataFile, Key, Record};
use crate::target::number::within_limit;

/// Reads one numeric column of one file.
struct Numbers {
    column: usize,
    decimal: Decimal,
    missing: Missing,
    gaps: Gaps,
    /// Whether only its cells say that it is numeric, and whether a model does.
    is_guessed: bool,
    is_of_model: bool,
    /// How often each word such as `none` was taken for missing, and the first whole number with a zero before it.
    blanks: BTreeMap<String, usize>,
    padded: Option<String>,
}

impl Numbers {
    #[inline]
    fn read(&mut self, record: &Record, name: &str, strict: bool) -> Result<f64, DataError> {
        let cell = record.cell(self.column);
        // One comparison, which is nearly always false, where two would often be mispredicted.
        if cell.as_bytes().first_chunk().is_some_and(|&start| (0x3030..=0x3039).contains(&u16::from_be_bytes(start))) {
            self.note_padded(cell);
        }
        match if strict { plain(cell) } else { number::parse(cell, self.decimal) } {
            Some(number) => Ok(self.gaps.number(number)),
            None => self.read_other(record.line, cell, name),
        }
    }

    #[cold]
    fn note_padded(&mut self, cell: &str) {
        if self.is_guessed && self.padded.is_none() && cell.bytes().all(|byte| byte.is_ascii_digit()) {
            self.padded = Some(cell.to_owned());
        }
    }

    fn read_other(&mut self, line: u64, cell: &str, name: &str) -> Result<f64, DataError> {
        if self.is_of_model {
            return self.gaps.number_of(cell).ok_or_else(|| not_a_number(line, cell, name, true));
        }
        if !self.missing.among_numbers(cell) {
            return Err(not_a_number(line, cell, name, false));
        }
        if !is_missing(cell) {
            *self.blanks.entry(cell.to_lowercase()).or_default() += 1;
        }
        Ok(f64::NAN)
    }

    fn notices(&self, name: &str) -> impl Iterator<Item = String> {
        let (column, nominal) = (quote(name), format!("--type '{}=nominal'", shorten(name)));
        let advice = format!("; if it is a value, say {nominal}");
        let padded = self.padded.as_deref().map(quote).map(|cell| {
            format!(
                "{cell} in the column {column} is read as a number; if its zeros count, as in a code, say {nominal}"
            )
        });
        let blanks = self.blanks.iter().map(move |(word, count)| {
            format!("`{word}` is read as missing in {count} row(s) of the numeric column {column}{advice}")
        });
        blanks.chain(padded)
    }
}

enum Slot {
    Number(Box<Numbers>),
    Value(Box<Coder>),
}

impl Slot {
    #[inline(always)]
    fn read(
        &mut self,
        record: &Record,
        dictionary: &mut Dictionary,
        name: &str,
        strict: bool,
    ) -> Result<f64, DataError> {
        match self {
            Self::Value(coder) => Ok(coder.code(record, dictionary)?.map_or(f64::NAN, f64::from)),
            Self::Number(numbers) => numbers.read(record, name, strict),
        }
    }
}

/// Reads the predictors of one file, and any numbers beside them.
#[derive(Default)]
pub(crate) struct Decoder {
    slots: Vec<Slot>,
    /// The target if it is a number, and the weight.
    beside: [Option<(Slot, String)>; 2],
    /// The predictor that each column of the file is.
    slot_of_column: Vec<Option<usize>>,
    /// The predictors that are not known to be 0 in a sparse row that omits them.
    unsettled: Vec<usize>,
    names: Vec<String>,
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
        beside: [Option<&Key>; 2],
        rows: usize,
        notices: &mut Vec<String>,
    ) -> Result<Self, DataError> {
        let header = &file.header;
        // A numeric target and the weight are surveyed as more columns, since they share the decimal mark.
        let numeric = |key: &Key| Predictor { key: key.clone(), kind: Some(ColumnType::Numeric), is_of_model: true };
        predictors.extend(beside.into_iter().flatten().map(numeric));
        let columns: Vec<usize> = predictors.iter().map(|wanted| header.find(&wanted.key)).collect::<Result<_, _>>()?;
        let mut survey = survey(file, &columns, if header.separator.is_some() { rows } else { 0 })?;
        // Semicolons come from places where `1.200` is a whole number, so only other cells can say that it is not.
        if header.separator == Some(b';') && survey.marks == [false; 2] {
            survey.marks = [true; 2];
        }
        let mut decoder = Self::default();
        for ((mut predictor, column), evidence) in
            std::mem::take(predictors).into_iter().zip(columns).zip(&survey.evidence)
        {
            let (name, told) = (predictor.key.name.clone(), notices.len());
            let reading =
                evidence.reading(&predictor.key.name, predictor.kind, options.decimal, survey.marks, notices)?;
            decoder.doubtful |=
                notices.len() > told || matches!(reading, Reading::Dates | Reading::Number(Decimal::Comma));
            decoder.doubtful |= header.separator.is_some() && (evidence.is_empty() || survey.marks[1]);
            let (kind, slot) = match reading {
                Reading::Number(decimal) => {
                    let (is_guessed, is_of_model) = (predictor.kind.is_none(), predictor.is_of_model);
                    let (missing, blanks) = (header.missing, BTreeMap::new());
                    let gaps = Gaps::new(options.missing.as_deref());
                    let numbers =
                        Numbers { column, decimal, missing, gaps, is_guessed, is_of_model, blanks, padded: None };
                    (ColumnType::Numeric, Slot::Number(numbers.into()))
                }
                Reading::Value => (ColumnType::Nominal, Slot::Value(Coder::new(header, column, limits::VALUES).into())),
                Reading::Dates => {
                    notices.push(format!("the column {} holds dates, and is left out", quote(&name)));
                    continue;
                }
            };
            predictor.kind = Some(kind);
            predictors.push(predictor);
            decoder.slots.push(slot);
            decoder.names.push(name);
        }
        for place in [1, 0].into_iter().filter(|&place| beside[place].is_some()) {
            predictors.pop();
            decoder.beside[place] = decoder.slots.pop().zip(decoder.names.pop());
        }
        decoder.slot_of_column = vec![None; header.columns.len()];
        for (at, slot) in decoder.slots.iter().enumerate() {
            decoder.slot_of_column[match slot {
                Slot::Number(numbers) => numbers.column,
                Slot::Value(coder) => coder.column,
            }] = Some(at);
            decoder.unsettled.push(at);
        }
        Ok(decoder)
    }

    /// A row's number, or NaN if it is missing. `None` unless the target is a number.
    pub fn target(&mut self, record: &Record, strict: bool) -> Result<Option<f64>, DataError> {
        let Some((Slot::Number(numbers), name)) = &mut self.beside[0] else { return Ok(None) };
        let number = numbers.read(record, name, strict).map_err(|_| {
            let (cell, name) = (quote(record.cell(numbers.column)), quote(name));
            let advice = "correct it, or name the column of numbers as `target` (--target)";
            let gap = "if it marks a gap, name it as `missing` (--missing)";
            format!("{cell} in the target {name} is not a plain finite number, as regression needs; {advice}; {gap}")
        });
        number.and_then(within_limit).map(Some).map_err(|cause| DataError::at(record.line, cause))
    }

    /// A row's weight: in the column of weights, or else as its format gives it, or else 1.
    pub fn weight(&mut self, record: &Record, strict: bool) -> Result<f64, DataError> {
        let weight = match &mut self.beside[1] {
            Some((_, name)) if record.weight.is_some() => {
                Err(format!("the row has a weight in braces, and another in {}", quote(name)))
            }
            Some((Slot::Number(numbers), name)) => numbers.read(record, name, strict).map_err(|_| {
                format!("the weight {} in {} is not a plain number", quote(record.cell(numbers.column)), quote(name))
            }),
            _ => Ok(record.weight.unwrap_or(1.0)),
        };
        weight.and_then(Weights::check).map_err(|cause| DataError::at(record.line, cause))
    }

    /// Gives `put` each predictor with its cell; of a sparse row, only those that may not be 0. With `strict`, any number that is not plainly spelled is refused, since a survey of part
    /// of a file cannot vouch for it.
    pub fn decode(
        &mut self,
        record: &Record,
        dictionaries: &mut [Dictionary],
        strict: bool,
        mut put: impl FnMut(usize, f64),
    ) -> Result<(), DataError> {
        let Some(listed) = &record.listed else {
            for (at, ((slot, dictionary), name)) in self.slots.iter_mut().zip(dictionaries).zip(&self.names).enumerate()
            {
                put(at, slot.read(record, dictionary, name, strict)?);
            }
            return Ok(());
        };
        let mut own = Vec::from_iter(listed.iter().filter_map(|&column| self.slot_of_column[column]));
        own.sort_unstable();
        let (mut unsettled, omitted): (Vec<_>, Vec<_>) =
            self.unsettled.iter().partition(|at| own.binary_search(at).is_ok());
        for (at, is_omitted) in own.into_iter().map(|at| (at, false)).chain(omitted.into_iter().map(|at| (at, true))) {
            let cell = self.slots[at].read(record, &mut dictionaries[at], &self.names[at], strict)?;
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
        let of_slot = |(slot, name): (&Slot, &String)| match slot {
            Slot::Value(coder) => coder.notices(),
            Slot::Number(numbers) => numbers.notices(name).collect(),
        };
        self.slots.iter().zip(&self.names).flat_map(of_slot).collect()
    }
}
