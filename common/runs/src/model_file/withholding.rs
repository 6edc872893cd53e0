//! What a model file keeps of its training columns. It may be handed to people who must not see the rows.

use eciton_data::{Dataset, ReadColumn, Unit, UsualRange, withhold};

use super::ModelFile;
use super::needs::Need;

/// A column has real categories, and no names of people or things, if it has at most so many values, with so many rows
/// each on average.
const CATEGORIES: usize = 30;
const ROWS_A_CATEGORY: usize = 3;
const FIRST_MEMBERS: usize = 4;

impl ModelFile {
    /// Notes the usual range of each number that it reads, and drops the values that no prediction depends on. Real
    /// categories stay, so that a new one can be counted.
    pub(crate) fn keep_what_it_needs(&mut self, dataset: &Dataset, train: &[u32]) {
        let known = |attribute| {
            let column = dataset.cells.column(attribute);
            Vec::from_iter(train.iter().map(|&row| column[row as usize]).filter(|cell| !cell.is_nan()))
        };
        let are_categories = Vec::from_iter(self.schema.attributes.iter().enumerate().map(|(attribute, own)| {
            own.values
                .as_ref()
                .is_none_or(|values| values.len() <= CATEGORIES.min(known(attribute).len() / ROWS_A_CATEGORY))
        }));
        // Describing a large committee takes long, and its first members often leave nothing to drop.
        let first = (!are_categories.contains(&false)).then(|| Need::of(self.describe(), &self.schema, FIRST_MEMBERS));
        let needs =
            first.filter(|needs| needs.iter().all(|need| need.is_read)).unwrap_or_else(|| self.needs().to_vec());
        let mut reads = Vec::new();
        for (attribute, (own, need)) in self.schema.attributes.iter_mut().zip(&needs).enumerate() {
            if !need.is_read {
                own.values.iter_mut().flatten().for_each(String::clear);
                continue;
            }

            let usual = match &mut own.values {
                None => {
                    let known = known(attribute).into_iter();
                    own.unit.iter_mut().for_each(|unit| unit.find_step(known.clone()));
                    // A date or a time cannot be in another unit, and later dates are to be expected.
                    UsualRange::of(known).filter(|_| !own.unit.as_ref().is_some_and(Unit::is_seconds))
                }
                Some(values) => {
                    withhold(values, |value| are_categories[attribute] || need.has_use_for(value));
                    None
                }
            };
            reads.push(ReadColumn { attribute, usual });
        }
        self.reads = reads;

        // The empty values of a column that it never reads can go too, unless the model counts them, as a network does.
        let mut shorter = self.schema.clone();
        let unread = shorter.attributes.iter_mut().zip(&needs).filter(|(_, need)| !need.is_read);
        unread.filter_map(|(attribute, _)| attribute.values.as_mut()).for_each(Vec::clear);
        if self.model.fits(&shorter) && self.model.describe(&shorter).checked(&shorter).is_ok() {
            self.schema = shorter;
        }
    }
}
