//! Finds the [identifiers](eciton_data::identifier) among a file's columns, before their cells are decoded.

use eciton_data::{DataError, identifier, plain, shorten};
use indexmap::IndexSet;

use super::roles::{Predictor, Standing};
use crate::notation::is_quantity;
use crate::table::DataFile;

#[derive(Default)]
struct Seen {
    /// Each cell as a number that stands for its text, and as the number that it spells, if any.
    codes: Vec<f64>,
    numbers: Vec<f64>,
    texts: IndexSet<String>,
    has_letters: bool,
}

impl Seen {
    fn add(&mut self, cell: &str) {
        self.codes.push(self.texts.insert_full(cell.into()).0 as f64);
        if is_quantity(cell) {
            // A number that is not plainly spelled is an amount, and stands here as a fraction.
            self.numbers.push(plain(cell).unwrap_or(0.5));
        } else {
            self.has_letters |= cell.contains(char::is_alphabetic);
        }
    }

    /// A notice, if the column is an identifier.
    fn notice(&self, name: &str) -> Option<String> {
        let are_numbers = self.numbers.len() * 2 > self.codes.len();
        let (cells, kind) = if are_numbers { (&self.numbers, "numeric") } else { (&self.codes, "nominal") };
        identifier::is_identifier(name, self.has_letters && !are_numbers, cells.iter().copied())
            .then(|| identifier::notice(name, &format!("declare it in `types` (--type '{}={kind}')", shorten(name))))
    }
}

/// Removes them from the predictors, unless a user has given them a type or a model has them. Returns their notices.
pub(crate) fn leave_out(file: &DataFile, predictors: &mut Vec<Predictor>) -> Result<Vec<String>, DataError> {
    let mut suspects = Vec::new();
    for (place, predictor) in predictors.iter().enumerate() {
        if predictor.standing == Standing::New && identifier::is_named(&predictor.key.name, true) {
            let column = file.header.find(&predictor.key)?;
            suspects.push((place, column, Seen::default()));
        }
    }
    if suspects.is_empty() {
        return Ok(Vec::new());
    }
    let mut records = file.records()?;
    for _ in 0..identifier::ROWS {
        let Some(record) = records.next()? else { break };
        for (_, column, seen) in &mut suspects {
            if !file.header.gaps.has_among_numbers(record.cell(*column)) {
                seen.add(record.cell(*column));
            }
        }
    }
    let found =
        suspects.iter().filter_map(|(place, _, seen)| Some((*place, seen.notice(&predictors[*place].key.name)?)));
    let (places, notices): (Vec<usize>, _) = found.unzip();
    places.into_iter().rev().for_each(|place| drop(predictors.remove(place)));
    Ok(notices)
}
