//! Annotations in two columns: a gene, and one term or several.

use super::{Annotation, Visit};
use crate::DataError;
use crate::read::missing::is_missing;
use crate::read::table::Record;
use crate::read::{Input, Options, format};

/// The terms come second, unless the first row that has one has it first. A first row with no term is a header.
pub(super) fn read(
    input: &Input,
    encoding: Option<&str>,
    is_term: &dyn Fn(&str) -> bool,
    visit: Visit<'_>,
) -> Result<(), DataError> {
    let options = Options { header: Some(false), encoding: encoding.map(String::from), ..Options::default() };
    let file = format::open(input, &options)?;
    if file.header.columns.len() != 2 {
        let columns = file.header.columns.len();
        return Err(DataError::new(format!(
            "annotations are a GAF file, or two columns of genes and terms; this has {columns}"
        )));
    }
    let has_term = |cell: &str| is_term(cell) || cell.split(['@', ';', '|', ',', ' ']).any(is_term);
    let (mut records, mut record, mut column) = (file.records()?, Record::default(), None);
    while column.is_none() && records.read(&mut record)? {
        column = [1, 0].into_iter().find(|&column| has_term(record.cell(column)));
    }
    let (mut records, column, mut is_first) = (file.records()?, column.unwrap_or(1), true);
    while records.read(&mut record)? {
        let (id, terms) = (record.cell(1 - column), record.cell(column));
        let is_header =
            std::mem::take(&mut is_first) && !has_term(terms) && !terms.contains(|c: char| c.is_ascii_digit());
        if !is_header && !is_missing(terms) {
            visit(Annotation { id, terms, ..Annotation::default() })
                .map_err(|cause| DataError::at(record.line, cause))?;
        }
    }
    Ok(())
}
