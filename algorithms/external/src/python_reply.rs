//! Rows for Python, and its predictions for them.

use eciton_data::{Cells, Schema};
use eciton_runs::{Course, Predicted, Provenance};
use ndarray::Array2;
use serde::Deserialize;

use crate::answer::Answer;
use crate::process::one_line;

/// As doubles, one row after another.
pub(crate) fn in_bytes(cells: &Cells) -> Vec<u8> {
    let mut bytes = Vec::new();
    cells.each_row(|_, row| bytes.extend(row.iter().flat_map(|cell| cell.to_ne_bytes())));
    bytes
}

/// Its blocks are the outputs for the test rows, and perhaps the marks of the classes that were named beside those.
#[derive(Deserialize)]
pub(crate) struct Reply {
    is_crisp: bool,
    pub course: Course,
    #[serde(flatten)]
    pub provenance: Provenance,
}

impl Reply {
    pub fn predicted(self, blocks: &[Vec<u8>], schema: &Schema, rows: usize) -> Result<Predicted, String> {
        let Self { is_crisp, course, mut provenance } = self;
        provenance.versions = one_line(&provenance.versions);
        let table = |bytes: &Vec<u8>| {
            let numbers = bytes.as_chunks().0.iter().copied().map(f64::from_ne_bytes).collect();
            let outputs = Array2::from_shape_vec((rows, schema.class_names().len()), numbers);
            let outputs = outputs.map_err(|_| "it has not a number for each test row and class")?;
            Answer { outputs, is_crisp }.checked(schema).map(|answer| answer.outputs)
        };
        let (outputs, decided) =
            (table(blocks.first().ok_or("it has no predictions")?)?, blocks.get(1).map(table).transpose()?);
        Ok(Predicted { outputs, decided, is_crisp, course, provenance })
    }
}
