//! The rows of an ARFF file, dense or sparse.

use eciton_data::{DataError, quote};

use super::tokens::{is_comment, mark_missing, value};
use crate::input::lines::Lines;
use crate::table::records::{Record, Records};

/// What a sparse row leaves unsaid.
#[derive(Clone)]
pub(super) struct Sparse {
    /// What each column holds where it is left out.
    pub omitted: Vec<String>,
    /// The index of the first column: 0 in Weka, and 1 in Clus.
    pub first: usize,
}

pub(super) struct Arff {
    pub lines: Lines,
    pub sparse: Sparse,
}

/// Checks what follows a row's values: nothing, or a weight of 1.
fn weight(rest: &str) -> Result<(), String> {
    let rest = rest.trim_start_matches(|c: char| c == ',' || c.is_whitespace());
    match rest.strip_prefix('{').and_then(|rest| rest.split_once('}')) {
        None if is_comment(rest) => Ok(()),
        Some((weight, after)) if weight.trim().parse() == Ok(1.0) && is_comment(after.trim()) => Ok(()),
        Some((weight, _)) => Err(format!("the row has the weight {}, and no learner uses row weights", quote(weight))),
        None => Err(format!("{} follows the row's values", quote(rest))),
    }
}

fn dense(line: &str, by_space: bool, record: &mut Record) -> Result<(), String> {
    let mut rest = line;
    while !is_comment(rest) && !rest.starts_with('{') && record.check_width().is_ok() {
        rest = value(rest, |c| c == ',' || c == '{' || by_space && c.is_whitespace(), record)?;
        rest = rest.strip_prefix(',').unwrap_or(rest).trim_start();
    }
    weight(rest)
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

fn sparse(line: &str, Sparse { omitted, first }: &Sparse, record: &mut Record) -> Result<(), String> {
    let mut given = vec![None; omitted.len()];
    let rest = pairs(line, record, |index, span| {
        let column = index.parse().ok().and_then(|index: usize| index.checked_sub(*first));
        let slot = column.and_then(|column| given.get_mut(column)).filter(|slot| slot.is_none());
        let unknown = || format!("{} is not a new index from {first} to {}", quote(index), first + omitted.len() - 1);
        *slot.ok_or_else(unknown)? = Some(span);
        Ok(())
    })?;
    for (span, default) in given.into_iter().zip(omitted) {
        let start = record.text.len();
        record.spans.push(span.unwrap_or((start, start + default.len())));
        if span.is_none() {
            record.text.push_str(default);
        }
    }
    weight(rest)
}

impl Records for Arff {
    fn read(&mut self, record: &mut Record) -> Result<bool, DataError> {
        let width = self.sparse.omitted.len();
        while let Some((number, line)) = self.lines.next()? {
            let (line, at) = (line.trim(), |cause: String| DataError::at(number, cause));
            if is_comment(line) {
                continue;
            }
            record.start(number);
            if line.starts_with('{') {
                return sparse(line, &self.sparse, record).map(|()| true).map_err(at);
            }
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
                return Err(at(format!("{found} values for {width} attributes")));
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
