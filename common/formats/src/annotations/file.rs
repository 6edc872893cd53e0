//! A file of annotations: a GAF file, versions 2.0 to 2.2, or a table of genes and terms.

use eciton_data::{Aspect, DataError, is_missing, limits, refuse};

use super::evidence::all_codes;
use crate::input::Lines;
use crate::ontology::{bracketed, has_go_term};
use crate::table::DataFile;
use crate::{Input, Options, open};

/// One line of a file of annotations. A table has only the first two of these, and perhaps evidence.
#[derive(Default)]
pub(super) struct Annotation<'a> {
    pub id: &'a str,
    /// One, or in a file of two columns any number.
    pub terms: &'a str,
    pub database: &'a str,
    pub symbol: &'a str,
    pub synonyms: &'a str,
    pub is_negated: bool,
    pub evidence: &'a str,
    pub aspect: Option<Aspect>,
}

type IsTerm<'a> = &'a dyn Fn(&str) -> bool;
type Visit<'a> = &'a mut dyn FnMut(Annotation<'_>) -> Result<(), String>;

/// Reads a GAF file, whose cells are parted by tabs and whose comments start with `!`. Returns `false` if its first
/// line shows that it is none. A file that is not text may be a workbook of two columns.
fn read_gaf(input: &Input, options: &Options, visit: Visit<'_>) -> Result<bool, DataError> {
    let (mut lines, mut is_gaf) = (Lines::of(input, options)?, false);
    while let Some((number, line)) = lines.next().or_else(|error| if is_gaf { Err(error) } else { Ok(None) })? {
        // A spreadsheet puts quotes around a cell that holds a comma.
        let cells = Vec::from_iter(line.split('\t').map(|cell| cell.trim().trim_matches('"')));
        let at = |cause: String| DataError::at(number, cause);
        match cells[..] {
            _ if line.trim().is_empty() => continue,
            [first, ..] if !is_gaf && (first.starts_with("!gpa") || first.starts_with("!gpi")) => {
                return Err(at("this is a GPAD or GPI file; use the GAF file of the same release".into()));
            }
            [first, ..] if first.starts_with('!') => {}
            // The last two of the 17 columns may be empty, and many files end their lines before them.
            [database, id, symbol, qualifiers, terms, _, evidence, _, aspect, _, synonyms, _, _, _, _, ..] => {
                let is_negated = qualifiers.split('|').any(|qualifier| qualifier.trim().eq_ignore_ascii_case("NOT"));
                let aspect = aspect.parse().ok();
                visit(Annotation { id, terms, database, symbol, synonyms, is_negated, evidence, aspect })
                    .map_err(at)?;
            }
            _ if !is_gaf => break,
            _ => {
                let found = cells.len();
                return Err(at(format!(
                    "a line of a GAF file has at least 15 cells between tabs, and this has {found}"
                )));
            }
        }
        is_gaf = true;
    }
    Ok(is_gaf)
}

/// The first row that has a term shows their column. The genes are in the one before it, or else in the next. A first
/// row with no term is a header.
fn read_pairs(input: &Input, options: &Options, is_term: IsTerm, visit: Visit<'_>) -> Result<(), DataError> {
    let file = open::without_header(input, options)?;
    let width = file.header.columns.len();
    if width < 2 {
        refuse!("annotations are a GAF file, or two columns of genes and terms; this has one");
    }
    let has_term = |cell: &str| is_term(cell) || cell.split(['@', ';', '|', ',', ' ']).any(is_term);
    let (mut records, mut column, mut codes) = (file.records()?, None, None);
    let (mut has_entries, mut is_of_uniprot) = (false, false);
    while let (None, false, Some(record)) = (column, is_of_uniprot, records.next()?) {
        has_entries |= width > 2 && record.cell(0) == "Entry";
        is_of_uniprot =
            record.cells().skip(1).any(|cell| has_entries && has_go_term(cell) || bracketed(cell).next().is_some());
        column = (1..width).chain([0]).find(|&column| has_term(record.cell(column)));
        let mut later = column.map_or(width, |column| column + 1)..width;
        codes = later.find(|&at| width > 2 && all_codes().any(|code| code == record.cell(at)));
    }
    if codes.is_none() && !options.evidence.is_empty() {
        refuse!("`evidence` (--evidence) needs a GAF file, or a column of evidence codes after the terms");
    } else if is_of_uniprot {
        return read_uniprot(&file, visit);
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
            let evidence = codes.map_or("", |at| record.cell(at));
            visit(Annotation { id, terms, is_negated, evidence, ..Annotation::default() })
                .map_err(|cause| DataError::at(record.line, cause))?;
        }
    }
    Ok(())
}

/// A table as UniProt exports it. The genes come first, and any columns have terms, with their names or without.
fn read_uniprot(file: &DataFile, visit: Visit<'_>) -> Result<(), DataError> {
    let mut records = file.records()?;
    while let Some(record) = records.next()? {
        for terms in record.cells().skip(1).filter(|cell| has_go_term(cell) || bracketed(cell).next().is_some()) {
            visit(Annotation { id: record.cell(0), terms, ..Annotation::default() })
                .map_err(|cause| DataError::at(record.line, cause))?;
        }
    }
    Ok(())
}

/// Goes through a file of either format. `is_term` helps to tell the columns of a table apart.
pub(super) fn read_file(input: &Input, options: &Options, is_term: IsTerm, visit: Visit) -> Result<(), DataError> {
    gaf_or_pairs(input, options, is_term, visit).map_err(|error| error.in_file(input.name()))
}

fn gaf_or_pairs(input: &Input, options: &Options, is_term: IsTerm, visit: Visit) -> Result<(), DataError> {
    let mut lines = 0;
    let mut counted = |annotation: Annotation<'_>| {
        lines += 1;
        limits::check(lines, limits::ANNOTATIONS, "annotations").and_then(|()| visit(annotation))
    };
    if read_gaf(input, options, &mut counted)? { Ok(()) } else { read_pairs(input, options, is_term, &mut counted) }
}
