//! The GO Annotation File format, versions 2.0 to 2.2. Its cells are parted by tabs, and comments start with `!`.

use eciton_data::DataError;

use super::line::{Annotation, Visit};
use crate::input::bytes::Input;
use crate::input::lines::Lines;

/// The last two of its 17 columns may be empty, and many files end their lines before them.
const COLUMNS: usize = 15;

/// A spreadsheet puts quotes around a cell that holds a comma.
fn cells(line: &str) -> Vec<&str> {
    line.split('\t').map(|cell| cell.trim().trim_matches('"')).collect()
}

/// By its first line. What is not text may be a workbook of two columns.
pub(super) fn recognise(input: &Input, encoding: Option<&str>) -> Result<bool, DataError> {
    let mut lines = Lines::of(input, encoding)?;
    while let Ok(Some((number, line))) = lines.next() {
        let cells = cells(line);
        if ["!gpa", "!gpi"].iter().any(|other| cells[0].starts_with(other)) {
            return Err(DataError::at(number, "this is a GPAD or GPI file; use the GAF file of the same release"));
        }
        if !line.trim().is_empty() {
            return Ok(cells[0].starts_with('!') || cells.len() >= COLUMNS);
        }
    }
    Ok(false)
}

pub(super) fn read(input: &Input, encoding: Option<&str>, visit: Visit<'_>) -> Result<(), DataError> {
    let mut lines = Lines::of(input, encoding)?;
    while let Some((number, line)) = lines.next()? {
        let cells = cells(line);
        if cells[0].starts_with('!') || line.trim().is_empty() {
            continue;
        }
        let Some(&[database, id, symbol, qualifiers, terms, _, evidence, _, aspect, _, synonyms, ..]) =
            cells.get(..COLUMNS)
        else {
            let cause =
                format!("a line of a GAF file has at least {COLUMNS} cells between tabs, and this has {}", cells.len());
            return Err(DataError::at(number, cause));
        };
        let is_negated = qualifiers.split('|').any(|qualifier| qualifier.trim().eq_ignore_ascii_case("NOT"));
        let aspect = aspect.parse().ok();
        visit(Annotation { id, terms, database, symbol, synonyms, is_negated, evidence, aspect })
            .map_err(|cause| DataError::at(number, cause))?;
    }
    Ok(())
}
