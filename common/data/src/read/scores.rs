//! A table of results: a name in the first column, and numbers in the others.

use super::decode::Decoder;
use super::format;
use super::layout::{Key, Predictor};
use super::missing::is_missing_number;
use super::nominal::Dictionary;
use super::number::{Spelling, spelling};
use super::table::{Column, DataFile, Declaration, Record};
use super::{ColumnType, Input, Options};
use crate::DataError;
use crate::error::quote;

#[derive(Debug)]
pub struct ScoreTable {
    pub columns: Vec<String>,
    /// Each row's name and numbers, with NaN for a gap.
    pub rows: Vec<(String, Vec<f64>)>,
}

/// The column that names the rows: the first, unless pandas or R has put a row index before it.
fn title_column(file: &DataFile) -> Result<usize, DataError> {
    let (header, mut records, mut record) = (&file.header, file.records()?, Record::default());
    let is_index = matches!(&header.columns[..], [Column { declaration: Declaration::Aside(_), .. }, _, ..]);
    let (mut fraction, mut all_numbers, mut second_is_text) = (None, true, true);
    while records.read(&mut record)? {
        match spelling(record.cell(0)) {
            None => all_numbers = false,
            Some(Spelling::Whole) => {}
            Some(_) => fraction = fraction.or(Some(record.line)),
        }
        second_is_text &= is_index && spelling(record.cell(1)).is_none() && !is_missing_number(record.cell(1));
    }
    match fraction.filter(|_| all_numbers) {
        Some(line) => Err(DataError::at(line, "the first column holds scores; it must name the datasets")),
        None => Ok(usize::from(is_index && all_numbers && second_is_text)),
    }
}

pub fn score_table(input: &Input, options: &Options) -> Result<ScoreTable, DataError> {
    let read = || {
        let file = format::open(input, options)?;
        let (titles, mut records) = (title_column(&file)?, file.records()?);
        let columns: Vec<String> =
            file.header.columns.iter().skip(titles + 1).map(|column| column.name.clone()).collect();
        let twice = |what: &str, name: &str| format!("two {what} are named {}", quote(name));
        let mut names = std::collections::HashSet::new();
        if let Some(name) = columns.iter().find(|&name| !names.insert(name.clone())) {
            return Err(DataError::new(twice("columns", name)));
        }
        let predictor = |name: &String| Predictor {
            key: Key { name: name.clone(), occurrence: 0 },
            kind: Some(ColumnType::Numeric),
            is_of_model: false,
        };
        let mut decoder =
            Decoder::new(&file, options, &mut columns.iter().map(predictor).collect(), usize::MAX, &mut Vec::new())?;
        let (mut rows, mut record, mut unused) =
            (Vec::new(), Record::default(), vec![Dictionary::default(); columns.len()]);
        names.clear();
        while records.read(&mut record)? {
            let (name, mut numbers) = (record.cell(titles).to_owned(), Vec::new());
            if !names.insert(name.clone()) {
                return Err(DataError::at(record.line, twice("rows", &name)));
            }
            // The decoder's own advice is for datasets.
            let brief = |error: DataError| {
                DataError::at(record.line, error.cause.split("; correct").next().unwrap_or_default())
            };
            decoder.decode(&record, &mut unused, false, &mut numbers).map_err(brief)?;
            rows.push((name, numbers));
        }
        Ok(ScoreTable { columns, rows })
    };
    read().map_err(|error| error.in_file(input.name()))
}
