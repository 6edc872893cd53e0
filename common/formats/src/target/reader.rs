//! What every way of writing a target has in common.

use eciton_data::{Classes, DataError};

use crate::table::{Header, Key, Part, Record};

/// Reads what is to be predicted, over all files of a dataset.
pub(crate) trait TargetReader {
    fn begin_file(&mut self, header: &Header, part: Part) -> Result<(), DataError>;

    /// The column of a numeric target. Its cells are decoded with the predictors', which may show its decimal mark.
    fn number_column(&self) -> Option<&Key> {
        None
    }

    /// Adds a row's classes to `labels`. Returns `false` if they are not known.
    fn read(&mut self, record: &Record, labels: &mut Vec<u32>) -> Result<bool, DataError>;

    /// What a row lacks if its classes are not known.
    fn lack(&self) -> String;

    /// Returns notices of the file that has ended.
    fn end_file(&mut self) -> Result<Vec<String>, DataError>;

    /// Each row's group, if the target shows that some rows are of one thing.
    fn groups(&self) -> Option<Vec<u32>> {
        None
    }

    /// The target's name and its classes unless it is a number.
    fn finish(self: Box<Self>, rows: usize, notices: &mut Vec<String>) -> Result<(String, Option<Classes>), DataError>;
}
