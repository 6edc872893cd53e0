//! Annotations in a table: a column of genes, and beside it one whose cells each hold a term or several.

use eciton_data::{DataError, is_missing};

use super::line::{Annotation, Visit};
use crate::input::bytes::Input;
use crate::open;
use crate::options::Options;

/// The first row that has a term shows their column. The genes are in the one before it, or else in the next. A first
/// row with no term is a header.
pub(super) fn read(
    input: &Input,
    encoding: Option<&str>,
    is_term: &dyn Fn(&str) -> bool,
    visit: Visit<'_>,
) -> Result<(), DataError> {
    let options = Options { header: Some(false), encoding: encoding.map(String::from), ..Options::default() };
    let file = open::open(input, &options)?;
    let width = file.header.columns.len();
    if width < 2 {
        return Err(DataError::new("annotations are a GAF file, or two columns of genes and terms; this has one"));
    }
    let has_term = |cell: &str| is_term(cell) || cell.split(['@', ';', '|', ',', ' ']).any(is_term);
    let (mut records, mut column) = (file.records()?, None);
    while let (None, Some(record)) = (column, records.next()?) {
        column = (1..width).chain([0]).find(|&column| has_term(record.cell(column)));
    }
    let (mut records, column, mut is_first) = (file.records()?, column.unwrap_or(1), true);
    let genes = column.checked_sub(1).unwrap_or(1);
    while let Some(record) = records.next()? {
        let (id, terms) = (record.cell(genes), record.cell(column));
        let is_header =
            std::mem::take(&mut is_first) && !has_term(terms) && !terms.contains(|c: char| c.is_ascii_digit());
        let mut others = record.cells().enumerate().filter(|&(at, _)| at != genes);
        let is_negated = others.any(|(_, cell)| cell.split(['|', ' ']).next() == Some("NOT"));
        if !is_header && !is_missing(terms) {
            visit(Annotation { id, terms, is_negated, ..Annotation::default() })
                .map_err(|cause| DataError::at(record.line, cause))?;
        }
    }
    Ok(())
}
