//! What a model file keeps of its training columns. It may be handed to people who must not see the rows.

use eciton_data::{Dataset, ReadColumn, Unit, UsualRange, withhold};

use super::ModelFile;

/// A column has real categories, and no names of people or things, if it has at most so many values, with so many rows
/// each on average.
const CATEGORIES: usize = 30;
const ROWS_A_CATEGORY: usize = 3;

impl ModelFile {
    /// Notes the usual range of each number that it reads, and drops the values that no prediction depends on. Real
    /// categories stay, so that a new one can be counted.
    pub(crate) fn keep_what_it_needs(&mut self, dataset: &Dataset, train: &[u32]) {
        let (needs, mut reads) = (self.needs().to_vec(), Vec::new());
        for (attribute, (own, need)) in self.schema.attributes.iter_mut().zip(&needs).enumerate() {
            if !need.is_read {
                own.values.iter_mut().flatten().for_each(String::clear);
                continue;
            }
            let column = dataset.cells.column(attribute);
            let known = train.iter().map(|&row| column[row as usize]).filter(|cell| !cell.is_nan());
            let usual = match &mut own.values {
                None => {
                    own.unit.iter_mut().for_each(|unit| unit.find_step(known.clone()));
                    // A date or a time cannot be in another unit, and later dates are to be expected.
                    UsualRange::of(known).filter(|_| !own.unit.as_ref().is_some_and(Unit::is_seconds))
                }
                Some(values) => {
                    let are_categories = values.len() <= CATEGORIES.min(known.count() / ROWS_A_CATEGORY);
                    withhold(values, |value| are_categories || need.has_use_for(value));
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
