//! What the writers of all formats have in common: the cells of each row as text, with the target last.

use std::borrow::Cow;
use std::fmt::Write as _;
use std::io;

use eciton_data::unit::with_unit;
use eciton_data::{Cells, Dataset, Schema, Target, Truth, Weights};

#[derive(Clone, Copy)]
pub struct RowWriter<'a> {
    pub schema: &'a Schema,
    pub cells: &'a Cells,
    /// Without it, every row's target is missing.
    pub truth: Option<&'a Truth>,
    /// Only ARFF has a place for them.
    pub weights: &'a Weights,
    /// Whether numbers have their signs, and dates and times are written as such. Otherwise all are plain numbers.
    pub has_units: bool,
}

/// Turns a name or a nominal value into the text of a cell.
pub type Spell = fn(&str) -> Cow<'_, str>;

impl<'a> From<&'a Dataset> for RowWriter<'a> {
    fn from(Dataset { schema, cells, truth, weights, .. }: &'a Dataset) -> Self {
        Self { schema, cells, truth: Some(truth), weights, has_units: false }
    }
}

impl RowWriter<'_> {
    pub(crate) fn target_names(&self) -> &[String] {
        match self.schema.target() {
            Target::Labels => self.schema.class_names(),
            _ => std::slice::from_ref(&self.schema.target_name),
        }
    }

    /// Gives `put` the text of each cell of a row, or `None` for a missing one.
    pub(crate) fn each_cell(
        &self,
        row: usize,
        cells: &[f64],
        spell: Spell,
        mut put: impl FnMut(Option<&str>) -> io::Result<()>,
    ) -> io::Result<()> {
        let (mut digits, names) = (String::new(), self.schema.class_names());
        for (attribute, &cell) in self.schema.attributes.iter().zip(cells) {
            match &attribute.values {
                _ if cell.is_nan() => put(None)?,
                Some(values) => put(Some(&spell(&values[cell as usize])))?,
                None if self.has_units && attribute.unit.is_some() => {
                    put(Some(&attribute.write(cell, |own| own.to_string())))?
                }
                None => {
                    digits.clear();
                    let _ = write!(digits, "{cell}");
                    put(Some(&digits))?;
                }
            }
        }
        match self.truth {
            None => self.target_names().iter().try_for_each(|_| put(None)),
            Some(Truth::Numbers(numbers)) => {
                let unit = self.schema.target_unit.as_ref().filter(|_| self.has_units);
                put(Some(&with_unit(numbers[row], unit, |own| own.to_string())))
            }
            Some(Truth::Classes(labels)) if self.schema.target() == Target::Labels => (0..names.len() as u32)
                .try_for_each(|class| put(Some(if labels.of(row).binary_search(&class).is_ok() { "1" } else { "0" }))),
            Some(Truth::Classes(labels)) => {
                let own = Vec::from_iter(labels.of(row).iter().map(|&class| &*names[class as usize]));
                put(Some(&spell(&own.join("@"))))
            }
        }
    }
}
