//! The rows of an ARFF file, dense or sparse.

use std::rc::Rc;

use eciton_data::matching::plain;
use eciton_data::words::count;
use eciton_data::{DataError, quote};

use super::tokens::{is_comment, mark_missing, value};
use crate::input::Lines;
use crate::table::{Record, Records, check_width};

/// What the sparse rows of a file leave unsaid.
#[derive(Clone)]
pub(super) struct Sparse {
    /// The row that lists no column.
    omitted: Rc<Record>,
    /// The index of the first column: 0 in Weka, and 1 in Clus.
    first: usize,
}

impl Sparse {
    pub fn new<'a>(omitted: impl Iterator<Item = &'a str>, first: usize) -> Self {
        let mut record = Record::default();
        for cell in omitted {
            record.text.push_str(cell);
            record.spans.push((record.text.len() - cell.len(), record.text.len()));
        }
        Self { omitted: record.into(), first }
    }

    /// If the record holds the sparse row before, this takes time only for the columns that the two list.
    fn read(&self, number: u64, line: &str, record: &mut Record) -> Result<(), String> {
        let (Self { omitted, first }, mut listed) = (self, Vec::new());
        if let Some(before) = record.listed.take() {
            before.into_iter().for_each(|column| record.spans[column] = omitted.spans[column]);
            record.text.truncate(omitted.text.len());
        } else {
            record.spans.clone_from(&omitted.spans);
            record.text.clone_from(&omitted.text);
        }
        let last = first + omitted.spans.len() - 1;
        let unknown = |index: &str| format!("{} is not a new index from {first} to {last}", quote(index));
        let rest = pairs(line, record, |index, span| {
            let column = index.parse().ok().filter(|index| (*first..=last).contains(index));
            column.map(|index: usize| listed.push((index - first, span))).ok_or_else(|| unknown(index))
        })?;
        listed.sort_unstable();
        if let Some(twice) = listed.windows(2).find(|pair| pair[0].0 == pair[1].0) {
            return Err(unknown(&(first + twice[0].0).to_string()));
        }
        listed.iter().for_each(|&(column, span)| record.spans[column] = span);
        (record.line, record.weight) = (number, weight(rest)?);
        record.listed = Some(listed.into_iter().map(|(column, _)| column).collect());
        Ok(())
    }
}

pub(super) struct Arff {
    pub lines: Lines,
    pub sparse: Sparse,
}

/// Reads what follows a row's values: nothing, or its weight in braces.
fn weight(rest: &str) -> Result<Option<f64>, String> {
    let rest = rest.trim_start_matches(|c: char| c == ',' || c.is_whitespace());
    match rest.strip_prefix('{').and_then(|rest| rest.split_once('}')) {
        None if is_comment(rest) => Ok(None),
        Some((weight, after)) if is_comment(after.trim()) => {
            plain(weight.trim()).map(Some).ok_or_else(|| format!("the row's weight {} is no number", quote(weight)))
        }
        _ => Err(format!("{} follows the row's values", quote(rest))),
    }
}

fn dense(line: &str, by_space: bool, record: &mut Record) -> Result<(), String> {
    let mut rest = line;
    while !is_comment(rest) && !rest.starts_with('{') && check_width(record.spans.len(), record.line).is_ok() {
        rest = value(rest, |c| c == ',' || c == '{' || by_space && c.is_whitespace(), record)?;
        rest = rest.strip_prefix(',').unwrap_or(rest).trim_start();
    }
    weight(rest).map(|weight| record.weight = weight)
}

/// Reads each `index value` of a sparse row into the record, and hands it to `each`. Returns what follows the row.
pub(super) fn pairs<'a>(
    line: &'a str,
    record: &mut Record,
    mut each: impl FnMut(&str, (usize, usize)) -> Result<(), String>,
) -> Result<&'a str, String> {
    let mut rest = line[1..].trim_start();
    while !rest.starts_with('}') {
        let (index, after) = rest.split_once(char::is_whitespace).ok_or("a sparse row is `{index value, ...}`")?;
        rest = value(after.trim_start(), |c| c == ',' || c == '}', record)?;
        each(index, record.spans.pop().unwrap_or_default())?;
        rest = rest.strip_prefix(',').unwrap_or(rest).trim_start();
    }
    Ok(&rest[1..])
}

impl Records for Arff {
    fn read(&mut self, record: &mut Record) -> Result<bool, DataError> {
        let width = self.sparse.omitted.spans.len();
        while let Some((number, line)) = self.lines.next()? {
            let (line, at) = (line.trim(), |cause: String| DataError::at(number, cause));
            if is_comment(line) {
                continue;
            }
            if line.starts_with('{') {
                return self.sparse.read(number, line, record).map(|()| true).map_err(at);
            }
            record.start(number);
            let bytes = line.as_bytes();
            if memchr::memchr3(b'\'', b'"', b'%', bytes).is_none() && !line.ends_with(['}', ',']) {
                record.split(line, b',', width + 1);
                if memchr::memchr2(b'?', b'<', bytes).is_some() {
                    (0..record.spans.len()).for_each(|cell| mark_missing(record, cell));
                }
            }
            // Commas separate the values; failing that, commas and spaces both do, as in Weka.
            let mut found = 0;
            for by_space in [false, true] {
                if record.spans.len() != width {
                    record.start(number);
                    dense(line, by_space, record).map_err(at)?;
                    found = if found > 1 { found } else { record.spans.len() };
                }
            }
            if record.spans.len() != width {
                return Err(at(format!("{} for {}", count(found, "values"), count(width, "attributes"))));
            }
            // An empty first value has the span of a missing one.
            let is_empty = |&span: &(usize, usize)| span.0 == span.1 && span != Record::MISSING;
            if let Some(empty) = line.starts_with(',').then_some(0).or_else(|| record.spans.iter().position(is_empty)) {
                // An empty value in quotes is what OpenML writes for empty text.
                if !line.contains("''") && !line.contains("\"\"") {
                    return Err(at(format!("value {} is empty; write ? for a missing value", empty + 1)));
                }
            }
            return Ok(true);
        }
        Ok(false)
    }
}
