//! What every way of writing classes has in common.

use eciton_data::{Classes, DataError};

use crate::table::{Header, Part, Record};

/// Reads each row's classes, over all files of a dataset.
pub(crate) trait ClassReader {
    fn begin_file(&mut self, header: &Header, part: Part) -> Result<(), DataError>;

    /// Adds a row's classes to `labels`. Returns `false` if they are not known.
    fn read(&mut self, record: &Record, labels: &mut Vec<u32>) -> Result<bool, DataError>;

    /// What a row lacks if its classes are not known.
    fn lack(&self) -> String;

    /// Returns notices of the file that has ended.
    fn end_file(&mut self) -> Result<Vec<String>, DataError> {
        Ok(Vec::new())
    }

    /// Each row's group, if the target shows that some rows are of one thing.
    fn groups(&self) -> Option<Vec<u32>> {
        None
    }

    /// The target's name and its classes .
    fn finish(self: Box<Self>, rows: usize, notices: &mut Vec<String>) -> Result<(String, Classes), DataError>;
}
