//! What the text of a cell means. Every reader of later rows follows this, and every export is made from it.
//!
//! 1. Spaces around a cell do not count, and an empty cell is missing.
//! 2. So is one of the model's words for missing. A word that is a number stands for every spelling of that number.
//! 3. In a numeric column, true and false are 1 and 0, and NaN is missing. A number may have the column's unit, and a date
//!    or a time must be one. Other text gets no answer.
//! 4. In a nominal column, the value with the cell's spelling is meant. Failing that, it is the one value with the cell's
//!    [`key`]. If there is none, or more than one, the cell counts as missing.
//! 5. A 32-bit float is the decimal that it prints as, unless it is a [rounded](rounded_singles) cut or code.

mod missing;
mod spelling;
mod values;

pub use missing::{Gaps, is_missing, is_missing_number};
pub use spelling::{TRUTHS, canonical, composed, other_ending, plain, truth};
pub use values::{
    SPACES, Spellings, Values, is_fraction, is_whole, key, other_cases, outer_spaces, rounded_singles, single, withhold,
};
