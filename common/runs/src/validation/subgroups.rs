//! The scores of the rows that share a value of some column.

use std::cmp::Reverse;

use eciton_data::bins::{Binner, Cuts, MISSING};
use eciton_data::{Attribute, SparseColumn, Weights};
use itertools::Itertools;
use serde::Serialize;

use super::scores::Score;
use super::trial::Trial;

/// The most values of a column that each get a subgroup. Beyond that, numbers are cut into so many ranges.
const VALUES: usize = 20;
const RANGES: u32 = 5;

/// A column to part the rows by. The model need not read it.
pub struct By {
    pub attribute: Attribute,
    pub cells: Vec<f64>,
}

#[derive(Serialize)]
pub struct Subgroup {
    pub column: String,
    pub subgroup: String,
    pub rows: usize,
    #[serde(flatten)]
    pub score: Score,
}

/// One of the ranges between some cuts of a number. The one after the last has the missing cells.
pub(super) fn range_in_words(cuts: &[f64], range: usize, attribute: &Attribute) -> String {
    let bound = |cut: &f64| {
        attribute.write(attribute.unit.as_ref().map_or(*cut, |unit| unit.round_down(*cut)), |own| own.to_string())
    };
    match (range.checked_sub(1).and_then(|low| cuts.get(low)).map(bound), cuts.get(range).map(bound)) {
        _ if range > cuts.len() => "missing".into(),
        (Some(low), Some(high)) => format!("over {low} to {high}"),
        (Some(low), None) => format!("over {low}"),
        (None, Some(high)) => format!("up to {high}"),
        (None, None) => "known".into(),
    }
}

impl By {
    /// Words that all stand for numbers become those, if they are too many.
    fn as_numbers(&self) -> Option<Self> {
        let values = self.attribute.values.as_ref().filter(|values| values.len() > VALUES)?;
        let numbers: Vec<f64> =
            values.iter().map(|word| word.parse().ok().filter(|own: &f64| own.is_finite())).collect::<Option<_>>()?;
        let cells = self.cells.iter().map(|&cell| if cell.is_nan() { cell } else { numbers[cell as usize] });
        Some(Self { attribute: Attribute::new(self.attribute.name.clone(), None), cells: cells.collect() })
    }

    /// Each subgroup's name and rows.
    fn parted(&self) -> Vec<(String, Vec<u32>)> {
        let Self { attribute, cells } = self;
        let few = cells.iter().filter(|cell| !cell.is_nan()).map(|cell| cell.to_bits()).unique().nth(VALUES).is_none();
        let binner =
            Binner::new(if few { Cuts::Quantiles(0) } else { Cuts::Round(RANGES) }, cells.len(), Weights::EQUAL);
        let binned = binner.with_most_values(VALUES).bin(attribute, &SparseColumn::from_iter(cells.iter().copied()));
        let (bins, mut all) = (&binned.bins, Vec::new());
        for rows in binned.by_bin().chunk_by(|a, b| a.0 == b.0) {
            let (bin, rows) = (rows[0].0, Vec::from_iter(rows.iter().map(|own| own.1).sorted_unstable()));
            let name = match &attribute.values {
                _ if bin == MISSING => "missing".into(),
                Some(values) => {
                    bins.values().get(bin as usize).map_or("any other".into(), |&own| values[own as usize].clone())
                }
                None if few => attribute.write(cells[rows[0] as usize], |own| own.to_string()),
                None => range_in_words(
                    &Vec::from_iter((0..bins.count() - 1).map(|cut| bins.highest(cut))),
                    bin as usize,
                    attribute,
                ),
            };
            all.push((name, rows));
        }
        if attribute.values.is_some() {
            all.sort_by_key(|own| Reverse(own.1.len()));
        }
        all
    }
}

impl Trial<'_> {
    pub(super) fn subgroups(&self, by: &By) -> Vec<Subgroup> {
        let mut all = Vec::new();
        for (subgroup, rows) in by.as_numbers().as_ref().unwrap_or(by).parted() {
            let (column, scores, rows) = (&by.attribute.name, self.scores(&rows).into_iter(), rows.len());
            all.extend(scores.map(|score| Subgroup {
                column: column.clone(),
                subgroup: subgroup.clone(),
                rows,
                score,
            }));
        }
        all
    }
}
