//! Ways in which data gives its target away, so that a study's scores are better than any on new rows would be.

mod copies;
pub(crate) mod evidence;
mod repeats;

use eciton_colony::mix;

use crate::Dataset;

impl Dataset {
    pub(crate) fn leaks(&self) -> impl Iterator<Item = String> {
        repeats::notice(self).into_iter().chain(copies::notice(self))
    }

    /// Equal for rows with the same classes, or the same number.
    fn answer(&self, row: usize) -> u64 {
        let number = self.numbers().get(row).map_or(0, |number| number.to_bits());
        self.labels().of(row).iter().fold(number, |hash, &class| mix(hash) ^ u64::from(class))
    }
}
