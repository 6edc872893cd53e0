//! The rows of a joined table that match, held in memory.
//!
//! Its cells are checked and its numbers are read here, by its own decimal mark. So a fault is named with its own line.

use std::ops::Range;

use eciton_data::{DataError, Schema, key_of, limits, quote};
use indexmap::IndexSet;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::keyed::Keyed;
use super::types::settle;
use crate::columns::{Context, Decoder, Dictionary};
use crate::notation::Stored;
use crate::sets::SEPARATOR;
use crate::table::{Column, Declaration, Header, Record};
use crate::{ColumnType, Options};

/// A row is held as the bytes of these, which take a tenth of a record's memory.
#[derive(Serialize, Deserialize)]
enum Kept<'a> {
    Text(&'a str),
    Stored(Stored),
}

impl<'a> Kept<'a> {
    /// A plain number is kept as it was read. Any other cell stays as it is, and is read again with the data.
    fn new(header: &Header, record: &'a Record, at: usize, number: Option<f64>) -> Result<Self, DataError> {
        Ok(match (number, record.stored(at)) {
            (Some(number), _) => Self::Stored(Stored::Number(number)),
            (_, Some(stored)) if stored.is_infinite() => {
                let cause = format!("`{stored}` in the column {} is no finite number", quote(&header.columns[at].name));
                return Err(DataError::at(record.line, cause));
            }
            (_, Some(stored)) => Self::Stored(stored.clone()),
            _ if header.separator.is_some() && header.gaps.has(record.cell(at)) => Self::Text(""),
            _ => Self::Text(record.cell(at)),
        })
    }
}

/// The first line of a name, and where its rows' bytes are. Only a table of one set has several.
type Rows = (u64, Vec<Range<usize>>);

#[derive(Default)]
pub(super) struct Table {
    pub columns: Vec<Column>,
    pub rows: FxHashMap<String, Rows>,
    /// In one block, which the system takes back once the data is read.
    bytes: Vec<u8>,
    /// How many lines name no row of the data, and the first such name.
    pub strays: usize,
    pub stray: Option<String>,
    pub notices: Vec<String>,
}

impl Table {
    /// Keeps the rows that have these names.
    pub fn read(
        keyed: &Keyed,
        names: &IndexSet<String>,
        options: &Options,
        model: Option<&Schema>,
    ) -> Result<Self, DataError> {
        let (Keyed { file, key }, header) = (keyed, &keyed.file.header);
        let mut table = Self { columns: header.columns.clone(), notices: header.notices.clone(), ..Self::default() };
        let (places, mut predictors): (Vec<_>, Vec<_>) =
            settle(keyed, &mut table.columns, options, model)?.into_iter().unzip();
        let context = Context { options, model: None, dates: model.and_then(|own| own.dates), surveyed: usize::MAX };
        let mut decoder = Decoder::new(file, context, &mut predictors, [None, None, None], &mut table.notices)?;
        let (mut dictionaries, mut numbers) =
            (vec![Dictionary::default(); places.len()], vec![None; header.columns.len()]);
        for (&at, predictor) in places.iter().zip(&predictors) {
            (table.columns[at].declaration, numbers[at]) = match (predictor.kind, &predictor.unit) {
                (Some(ColumnType::Numeric), None) => (Declaration::Numeric, Some(0.0)),
                (Some(ColumnType::Nominal), _) => (Declaration::Nominal(None), None),
                _ => (Declaration::Text, None),
            };
        }
        table.columns.remove(*key);
        let (mut records, mut rows) = (file.records()?, 0);
        while let Some(record) = records.next()? {
            let (name, at) = (key_of(record.cell(*key)), |cause: String| DataError::at(record.line, cause));
            rows += 1;
            limits::check(rows, limits::JOINED_ROWS, "rows").map_err(at)?;
            if !names.contains(&name) {
                table.strays += 1;
                table.stray.get_or_insert(name);
                continue;
            }
            numbers.iter_mut().flatten().for_each(|number| *number = 0.0);
            decoder.decode(record, &mut dictionaries, |at, own| {
                numbers[places[at]] = numbers[places[at]].and(Some(own))
            })?;
            let cells = (0..numbers.len()).filter(|at| at != key).map(|at| Kept::new(header, record, at, numbers[at]));
            table.add(name, record.line, &cells.collect::<Result<Vec<_>, _>>()?).map_err(at)?;
        }
        table.notices.extend(decoder.notices().into_iter().filter(|_| model.is_none()));
        Ok(table)
    }

    fn add(&mut self, name: String, line: u64, cells: &[Kept<'_>]) -> Result<(), String> {
        limits::check((self.rows.len() + 1) * cells.len(), limits::CELLS, "cells")?;
        let bytes = postcard::to_stdvec(cells).map_err(|error| error.to_string())?;
        let (is_one_set, quoted) = (cells.len() == 1 && self.has_only_sets(), quote(&name));
        let (first, own) = self.rows.entry(name).or_insert((line, Vec::new()));
        if own.is_empty() || is_one_set {
            own.push(self.bytes.len()..self.bytes.len() + bytes.len());
            self.bytes.extend(bytes);
        } else if self.bytes[own[0].clone()] != bytes {
            let advice = "a joined table has one row for a name, or two columns with a line for each member of a `set`";
            return Err(format!("{quoted} has other cells in line {first}; {advice}"));
        }
        Ok(())
    }

    pub fn has_only_sets(&self) -> bool {
        self.columns.iter().all(|column| matches!(column.declaration, Declaration::Set | Declaration::Aside(_)))
    }

    /// Pushes the cells of the row with this name onto a record. They are missing if there is none.
    pub fn add_to(&self, record: &mut Record, name: &str) {
        let own = record.spans.len()..record.spans.len() + self.columns.len();
        let cells = |row: &Range<usize>| {
            postcard::from_bytes::<Vec<Kept<'_>>>(&self.bytes[row.clone()]).expect("it was written so")
        };
        match self.rows.get(name).map_or(&[][..], |(_, rows)| rows) {
            [] => record.spans.resize(own.end, Record::MISSING),
            [row] => cells(row).into_iter().for_each(|cell| match cell {
                Kept::Text(text) => record.push_text(text),
                Kept::Stored(stored) => record.push_stored(stored),
            }),
            lines => {
                let members = lines.iter().flat_map(cells).map(|cell| match cell {
                    Kept::Text(text) => text.to_owned(),
                    Kept::Stored(stored) => stored.to_string(),
                });
                record.push_text(&Vec::from_iter(members).join(SEPARATOR));
            }
        }
        record.listed.iter_mut().for_each(|listed| listed.extend(own.clone()));
    }
}
