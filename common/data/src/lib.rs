//! A table in memory: its cells, its target and its folds. It knows no file format.

#[macro_use]
mod error;

mod aspect;
pub mod bins;
mod bulk;
mod cells;
mod checks;
mod chronology;
mod class_rows;
pub mod columns;
mod dataset;

mod fingerprint;
pub mod folds;
mod hierarchy;
mod hierarchy_builder;
mod hits;
pub mod identifier;
mod labels;
pub mod limits;
pub mod matching;
mod names;
mod neighbourhood;
mod profile;
mod scale;
mod schema;
pub mod synthetic;
mod target;
pub mod unit;
mod weights;
pub mod words;

pub use aspect::Aspect;
pub use bulk::Bulk;
pub use cells::{Cells, Sparse, SparseColumn, Spill, Spilled};
pub use checks::leaks::evidence::{TOO_GOOD, is_leak};
pub use checks::surprises::{ReadColumn, Surprises};
pub use checks::usual_range::UsualRange;
pub use chronology::ranks;
pub use class_rows::ClassRows;
pub use dataset::{Dataset, Partition, Size};
pub use error::{DataError, quote, shorten};
pub use fingerprint::hash;
pub use hierarchy::{Classes, Hierarchy};
pub use hierarchy_builder::{Declared, LABELS};
pub use hits::{Hit, Hits};
pub use labels::Labels;
pub use matching::{
    Gaps, SPACES, Spellings, TRUTHS, Values, canonical, composed, is_fraction, is_missing, is_missing_number, is_whole,
    key, other_cases, other_ending, outer_spaces, plain, rounded_singles, single, truth, withhold,
};
pub use names::{accession, key_of};
pub use profile::{ColumnProfile, NumberProfile, Profile};
pub use scale::{Scale, mean};
pub use schema::{ANNOTATIONS, Attribute, Reads, Schema};
pub use target::{Target, Truth};
pub use unit::{DateOrder, Unit};
pub use weights::Weights;
