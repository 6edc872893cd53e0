//! Settles, from their cells, whether a delimited file's columns are numeric and which decimal mark they use.

use eciton_data::{DataError, Gaps, quote, shorten};
use rustc_hash::FxHashSet;

use super::dates::is_date;
use super::number::{self, Spelling};
use crate::table::DataFile;
use crate::{ColumnType, Decimal};

/// Whole numbers with no more distinct values than this may be codes of categories.
const CODES: usize = 30;

/// With so many different words, text among numbers is no stand-in for a gap, such as `unknown`.
const WORDS: usize = 3;

type Example = Option<(u64, String)>;

fn note(example: &mut Example, line: u64, cell: &str) {
    example.get_or_insert_with(|| (line, cell.to_owned()));
}

/// What one column's cells show of its type.
#[derive(Clone, Debug, Default)]
pub(crate) struct Evidence {
    pub numbers: usize,
    codes: FxHashSet<String>,
    /// The first number that needs each mark, and the first that has it and could do without.
    only: [Example; 2],
    either: [Example; 2],
    /// The cells that are neither numbers nor missing, those of them with a letter, and the first.
    pub texts: usize,
    pub with_letters: usize,
    text: Example,
    words: FxHashSet<String>,
    dates: usize,
    measures: usize,
    /// Cells such as `none`, which are missing if the column is numeric.
    missing_words: usize,
}

impl Evidence {
    fn add(&mut self, line: u64, cell: &str, gaps: &Gaps) {
        match number::spelling(cell) {
            Some(spelling) => {
                self.numbers += 1;
                match spelling {
                    Spelling::Only(mark) => note(&mut self.only[mark as usize], line, cell),
                    Spelling::Either(mark) => note(&mut self.either[mark as usize], line, cell),
                    Spelling::Whole if self.codes.len() <= CODES => drop(self.codes.insert(cell.to_owned())),
                    Spelling::Whole => {}
                }
            }
            None if gaps.has(cell) => {}
            None if gaps.has_among_numbers(cell) => self.missing_words += 1,
            None => {
                self.texts += 1;
                self.dates += usize::from(is_date(cell));
                self.measures += usize::from(is_measure(cell));
                note(&mut self.text, line, cell);
                if cell.contains(char::is_alphabetic) {
                    self.with_letters += 1;
                    self.words.extend((self.words.len() < WORDS).then(|| cell.to_lowercase()));
                }
            }
        }
    }

    pub fn is_empty(&self) -> bool {
        self.numbers + self.texts + self.missing_words == 0
    }

    /// The first line with a number that is not whole.
    pub fn first_fraction(&self) -> Option<u64> {
        self.only.iter().chain(&self.either).flatten().map(|&(line, _)| line).min()
    }

    /// The type of a column that no one has declared; `None` if it holds dates.
    pub fn guess_type(&self, name: &str, notices: &mut Vec<String>) -> Result<Option<ColumnType>, DataError> {
        let (line, cell) = match &self.text {
            None if self.numbers == 0 && self.missing_words > 0 => return Ok(Some(ColumnType::Nominal)),
            None => return Ok(Some(ColumnType::Numeric)),
            Some(_) if self.numbers == 0 && self.dates == self.texts => return Ok(None),
            Some(first) => first,
        };
        let are_codes = self.codes.len() <= CODES && self.first_fraction().is_none();
        let is_common = self.texts >= 3 && self.texts * 50 >= self.numbers;
        let are_mixed_codes = self.words.len() == WORDS && self.texts * 9 >= self.numbers;
        let is_nominal = self.texts > self.numbers || are_codes && is_common || are_mixed_codes;
        if !is_nominal || self.measures * 2 > self.texts {
            return Err(not_a_number(*line, cell, name, false));
        }
        if self.numbers > 0 {
            let (name, cell) = (quote(name), quote(cell));
            notices.push(format!("the column {name} has numbers and text such as {cell}; it is read as nominal"));
        }
        Ok(Some(ColumnType::Nominal))
    }

    /// A numeric column's decimal mark. `elsewhere` tells which marks the file's other numbers need.
    pub fn decimal(&self, name: &str, given: Option<Decimal>, elsewhere: [bool; 2]) -> Result<Decimal, DataError> {
        let unclear = |(line, cell): &(u64, String), why: &str| {
            let advice = "set `decimal` (--decimal) to point or comma";
            Err(DataError::at(*line, format!("{} in the column {} {why}; {advice}", quote(cell), quote(name))))
        };
        match (given, &self.only, &self.either, elsewhere) {
            (Some(mark), ..) => Ok(mark),
            (_, [Some(point), Some(comma)], ..) => {
                unclear(point.max(comma), "has another decimal mark than the rows above")
            }
            (_, [Some(_), None], [_, Some(comma)], _) | (_, [None, None], [Some(_), Some(comma)], _)
                if elsewhere[1] =>
            {
                unclear(comma, "may have a decimal comma or thousands")
            }
            (_, [Some(_), None], ..) | (_, [None, None], [None, None], _) => Ok(Decimal::Point),
            (_, [None, Some(_)], ..) | (_, _, [None, Some(_)], [false, true]) => Ok(Decimal::Comma),
            (_, _, [Some(_), None], [_, false]) | (_, _, _, [true, false]) => Ok(Decimal::Point),
            (_, _, [Some(example), _] | [_, Some(example)], _) => {
                unclear(example, "may have a decimal mark or thousands")
            }
        }
    }
}

pub(super) fn not_a_number(line: u64, cell: &str, name: &str, is_of_model: bool) -> DataError {
    let (column, bare) = (quote(name), shorten(name));
    let advice = if is_of_model {
        format!("the model has {column} as a number, so correct it")
    } else {
        format!("correct it, or declare the column nominal in `types` (--type '{bare}=nominal')")
    };
    let cause = format!("{} in the column {column} is not a plain finite number", quote(cell));
    DataError::at(line, format!("{cause}; {advice}; if it marks a gap, name it as `missing` (--missing)"))
}

/// A number in disguise: `12%`, `$5`, `7.5 kg`, or one in the digits of another script.
fn is_measure(cell: &str) -> bool {
    let bare = cell.trim_matches(['%', '$', '€', '£', '¥', ' ', '\u{a0}']);
    let unitless = cell.trim_end_matches(|c: char| c.is_alphabetic() || matches!(c, ' ' | '°' | '/'));
    let is_foreign = |c: char| c.is_numeric() && !c.is_ascii() && !c.is_alphabetic();
    number::spelling(bare).is_some()
        || matches!(number::spelling(unitless), Some(Spelling::Only(_) | Spelling::Either(_)))
        || cell.chars().any(is_foreign) && !cell.chars().any(char::is_alphabetic)
}

/// The evidence of some columns in a file's first `rows` rows, and which decimal marks some of them need.
pub(crate) fn survey(file: &DataFile, columns: &[usize], rows: usize) -> Result<(Vec<Evidence>, [bool; 2]), DataError> {
    let mut evidence = vec![Evidence::default(); columns.len()];
    let mut records = file.records()?;
    for _ in 0..if columns.is_empty() { 0 } else { rows } {
        let Some(record) = records.next()? else { break };
        for (evidence, &column) in evidence.iter_mut().zip(columns) {
            evidence.add(record.line, record.cell(column), &file.header.gaps);
        }
    }
    let needs = |mark: usize| evidence.iter().any(|column| column.texts == 0 && column.only[mark].is_some());
    let marks = [needs(0), needs(1)];
    // Semicolons come from places where `1.200` is a whole number, so only other cells can say that it is not.
    Ok((evidence, if file.header.separator == Some(b';') && marks == [false; 2] { [true; 2] } else { marks }))
}
