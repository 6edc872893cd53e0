//! A target column with a number in each row.

use eciton_data::{Classes, DataError, limits, quote};

use super::reader::TargetReader;
use crate::table::{Header, Key, Part, Record};

pub(crate) struct NumberColumn(pub Key);

impl TargetReader for NumberColumn {
    fn begin_file(&mut self, _: &Header, _: Part) -> Result<(), DataError> {
        Ok(())
    }

    fn number_column(&self) -> Option<&Key> {
        Some(&self.0)
    }

    fn read(&mut self, _: &Record, _: &mut Vec<u32>) -> Result<bool, DataError> {
        Ok(true)
    }

    fn lack(&self) -> String {
        format!("no number in {}", quote(&self.0.name))
    }

    fn end_file(&mut self) -> Result<Vec<String>, DataError> {
        Ok(Vec::new())
    }

    fn finish(self: Box<Self>, _: usize, _: &mut Vec<String>) -> Result<(String, Option<Classes>), DataError> {
        Ok((self.0.name, None))
    }
}

/// Refuses a target's number that is too large.
pub(crate) fn within_limit(number: f64) -> Result<f64, String> {
    let too_large = || format!("the target has {number:e}, past the limit of {:e}", limits::TARGET);
    if number.abs() > limits::TARGET { Err(too_large()) } else { Ok(number) }
}
