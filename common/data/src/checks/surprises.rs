//! Counts the cells of later rows that a model was not trained for, and says them in one notice.

use std::cmp::Reverse;
use std::collections::HashSet;

use serde::{Deserialize, Serialize};

use super::usual_range::UsualRange;
use crate::error::short;
use crate::words::count;
use crate::{Dataset, Schema, quote};

/// The notice names so many columns of each sort.
const NAMED: usize = 5;

/// A column that a model reads. Model files hold it as it is.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct ReadColumn {
    pub attribute: usize,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub usual: Option<UsualRange>,
}

struct Tally {
    column: ReadColumn,
    name: String,
    /// Where a model file withholds values, a new one cannot be told from those.
    knows_all_values: bool,
    filled: u64,
    unknown: u64,
    example: Option<String>,
    /// Of the numbers other than 0.
    numbers: u64,
    far: u64,
}

impl Tally {
    /// A tenth of any column lies outside its usual range, so a few far numbers prove nothing.
    fn is_far(&self) -> bool {
        self.far * 2 > self.numbers && self.far >= 3 || self.far * 4 > self.numbers && self.far >= 10
    }
}

#[derive(Default)]
pub struct Surprises {
    tallies: Vec<Tally>,
    rows: u64,
    rows_with_unknown: u64,
}

impl Surprises {
    pub fn new(model: &Schema, columns: &[ReadColumn]) -> Self {
        let tally = |&column: &ReadColumn| {
            let attribute = &model.attributes[column.attribute];
            let (name, knows_all_values) =
                (quote(&attribute.name), !attribute.values.iter().flatten().any(String::is_empty));
            Tally { column, name, knows_all_values, filled: 0, unknown: 0, example: None, numbers: 0, far: 0 }
        };
        Self { tallies: columns.iter().map(tally).collect(), ..Self::default() }
    }

    /// Counts a row as the model reads it. Given an attribute whose cell is NaN, `unknown` gives the text of a value that
    /// the model lacks, or `None` if the cell was missing.
    pub fn add<'a>(&mut self, row: &[f64], unknown: impl Fn(usize) -> Option<&'a str>) {
        let mut has_unknown = false;
        for tally in &mut self.tallies {
            let cell = row[tally.column.attribute];
            let text = cell.is_nan().then(|| unknown(tally.column.attribute)).flatten();
            tally.filled += u64::from(!cell.is_nan() || text.is_some());
            if let Some(text) = text.filter(|_| tally.knows_all_values) {
                tally.example.get_or_insert_with(|| quote(text));
                (tally.unknown, has_unknown) = (tally.unknown + 1, true);
            }
            if let Some(usual) = tally.column.usual.filter(|_| !cell.is_nan() && cell != 0.0) {
                tally.numbers += 1;
                tally.far += u64::from(usual.is_far(cell));
            }
        }
        self.rows += 1;
        self.rows_with_unknown += u64::from(has_unknown);
    }

    /// Lists the columns for which `say` gives a count and a phrase, those with most first, and sums the counts.
    fn listed(&self, say: impl Fn(&Tally) -> Option<(u64, String)>) -> Option<(String, u64)> {
        let mut columns = Vec::from_iter(self.tallies.iter().filter_map(say));
        columns.sort_by_key(|&(count, _)| Reverse(count));
        let more = (columns.len() > NAMED).then(|| format!("and {} more", columns.len() - NAMED));
        let named = Vec::from_iter(columns.iter().take(NAMED).map(|(_, phrase)| phrase.clone()).chain(more));
        (!named.is_empty()).then(|| (named.join(", "), columns.iter().map(|(count, _)| count).sum()))
    }

    pub fn notice(&self) -> Option<String> {
        let rows = count(self.rows, "rows");
        let far = self.listed(|tally @ Tally { name, far, .. }| {
            let usual = tally.column.usual.filter(|_| tally.is_far())?;
            let [low, high] = [usual.low, usual.high].map(short);
            Some((*far, format!("{name} ({far} of {rows}; it was mostly {low} to {high})")))
        });
        // One row with a gap is no empty column.
        let empty = self.listed(|tally| (tally.filled == 0 && self.rows > 1).then(|| (1, tally.name.clone())));
        let unknown = self.listed(|Tally { name, unknown, example, .. }| {
            Some((*unknown, format!("{name} ({unknown}, such as {})", example.as_ref()?)))
        });
        let parts = [
            far.map(|(list, cells)| {
                format!("{} far outside the training range, as if in another unit: {list}", count(cells, "cells"))
            }),
            empty.map(|(list, columns)| format!("{} empty in all {rows}: {list}", count(columns, "columns"))),
            unknown.map(|(list, cells)| {
                let own = self.rows_with_unknown;
                let cells = count(cells, "cells");
                format!("{cells} in {own} of {rows} with a value never seen in training, read as missing: {list}")
            }),
        ];
        Some(Vec::from_iter(parts.into_iter().flatten()).join("; ")).filter(|notice| !notice.is_empty())
    }
}

impl Dataset {
    /// The notice of a model that reads these columns. The dataset has that model's attributes.
    pub fn surprises(&self, model: &Schema, columns: &[ReadColumn]) -> Option<String> {
        let (mut surprises, recode) = (Surprises::new(model, columns), model.recoder(self.schema.attributes.iter()));
        self.cells.each_block(|block| {
            for own in block.axis_chunks_iter(ndarray::Axis(0), 256) {
                let mut cells = own.as_standard_layout().into_owned();
                recode(&mut cells);
                for (own, row) in own.rows().into_iter().zip(cells.rows()) {
                    surprises.add(row.as_slice().expect("cells are stored row by row"), |attribute| {
                        let values = self.schema.attributes[attribute].values.as_ref()?;
                        (!own[attribute].is_nan()).then(|| &*values[own[attribute] as usize])
                    });
                }
            }
        });
        surprises.notice()
    }

    /// A notice if it has flat classes that a model never saw.
    pub fn unseen_classes(&self, model: &Schema) -> Option<String> {
        let seen: HashSet<_> = model.target().has_one_class().then(|| model.class_names().iter().collect())?;
        let class = self.schema.class_names().iter().find(|name| !seen.contains(name))?;
        Some(format!("classes never seen in training, such as {}, are never predicted", quote(class)))
    }

    /// Notices of the values and classes here that any model with these attributes never saw.
    pub fn unseen_by(&self, model: &Schema) -> Vec<String> {
        let nominal = (0..model.attributes.len()).filter(|&attribute| model.attributes[attribute].values.is_some());
        let columns = Vec::from_iter(nominal.map(|attribute| ReadColumn { attribute, usual: None }));
        self.surprises(model, &columns).into_iter().chain(self.unseen_classes(model)).collect()
    }
}
