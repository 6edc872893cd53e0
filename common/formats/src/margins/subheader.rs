//! Rows under the header that belong to it: a survey's `Response`, units, or the parts of a group of columns.

use std::collections::{BTreeMap, BTreeSet};

use eciton_data::{is_missing, is_missing_number};

use crate::notation::{is_known_sign, is_quantity};
use crate::table::{Record, Row};

/// What survey tools put under a question.
const OF_SURVEYS: [&str; 3] = ["Response", "Open-Ended Response", "{\"ImportId\":"];
/// Qualtrics has two such rows.
const MOST: usize = 2;
/// Fewer cells do not show that a column's values recur.
const FEWEST: usize = 8;

/// Such as `kg`, `(%)` or `[m/s]`.
fn is_unit(cell: &str) -> bool {
    let bare = cell.trim_matches(['(', ')', '[', ']']);
    is_known_sign(bare) || ["000s", "'000", "thousands", "millions"].contains(&bare)
}

/// Text with one sign for all digits, one for all capitals, and one for all other letters.
fn shape(text: &str) -> impl Iterator<Item = char> {
    text.chars().map(|own| match own {
        _ if own.is_numeric() => '9',
        _ if own.is_uppercase() => 'A',
        _ if own.is_alphabetic() => 'a',
        _ => own,
    })
}

/// Whether a row is of the header. None of its cells may be in place in its column, and two must be out of place,
/// unless it has only units.
fn is_of_header(row: &Row, names: &[String], data: &[Row]) -> bool {
    let (mut clear, mut unseen, mut repeats, mut fits) = (0, Vec::new(), 0, false);
    let mut units = 0;
    let is_of_survey = |cell: &&String| OF_SURVEYS.iter().any(|word| cell.starts_with(word));
    // The first column may be a row index, which numbers this row too.
    for (column, cell) in
        row.cells.iter().enumerate().skip(usize::from(names[0].is_empty())).filter(|own| !is_missing(own.1))
    {
        let others = || data.iter().filter_map(|row| row.cells.get(column)).filter(|own| !is_missing_number(own));
        if names.get(column) == Some(cell) && others().filter(|&other| other == cell).count() * 10 < others().count() {
            repeats += 1;
        } else if is_unit(cell)
            && others().any(|other| is_quantity(other))
            && others().all(|other| other == cell || is_quantity(other))
        {
            (clear, units) = (clear + 1, units + 1);
        } else if others().any(|other| other == cell) {
            fits = true;
        } else if !is_unit(cell) && is_quantity(cell.trim_start_matches(['<', '>', '=', '~', '≤', '≥', ' '])) {
            fits |= others().any(|other| is_quantity(other));
        } else if is_of_survey(&cell) {
            clear += 1;
        } else if others().next().is_some()
            && others().filter(|other| is_quantity(other)).count() * 5 >= others().count() * 4
        {
            clear += usize::from(!is_missing_number(cell));
        } else if others().count() >= FEWEST.max(2 * BTreeSet::from_iter(others()).len()) {
            unseen.push(cell);
        } else {
            // In a column of names, it is one more.
            fits |= others().any(|other| shape(other).eq(shape(cell)));
        }
    }
    // A row of data may have a rare value or two, but hardly the same one twice.
    let is_telling = clear > 0 || unseen.len() > 2 || unseen.len() == 2 && unseen[0] == unseen[1];
    let is_only_here = |cell: &&String| is_of_survey(cell) && !data.iter().any(|other| other.cells.contains(cell));
    // Under a question with boxes to tick stands each box's label, as it does in the rows that have ticked it.
    row.cells.iter().filter(is_only_here).count() >= 2
        || repeats >= 2 && row.cells != names
        || !fits
            && is_telling
            && (clear + repeats + unseen.len() >= 2
                || units == row.cells.iter().filter(|cell| !is_missing_number(cell)).count())
}

/// How many of the first rows below the names are of the header.
pub(crate) fn count(names: &[String], below: &[Row]) -> usize {
    let data = |at: usize| below.get(MOST..).filter(|data| data.len() >= FEWEST).unwrap_or(&below[at + 1..]);
    (0..MOST.min(below.len())).take_while(|&at| !names.is_empty() && is_of_header(&below[at], names, data(at))).count()
}

/// Where one name stands over several columns, each gets its own from the row below. One that repeats there gets both.
pub(crate) fn join(names: &mut Vec<String>, below: &Row) {
    names.resize(names.len().max(below.extent()), String::new());
    // Names that are whole and distinct by themselves need no group before them.
    let has_groups = BTreeSet::from_iter(names.iter().filter(|name| !name.is_empty())).len()
        < names.len() - usize::from(names[0].is_empty());
    if has_groups && BTreeSet::from_iter(below.cells.iter().filter(|cell| !cell.is_empty())).len() == names.len() {
        return *names = below.cells[..names.len()].to_vec();
    }
    let own = |column: usize| below.cells.get(column).map_or("", String::as_str);
    let (mut start, mut times) = (0, BTreeMap::<&str, usize>::new());
    below.cells.iter().for_each(|cell| *times.entry(cell).or_default() += 1);
    while let Some(group) = names.get(start).cloned() {
        let is_within =
            |&column: &usize| (names[column].is_empty() || names[column] == group) && !own(column).is_empty();
        let end = (start + 1..names.len()).find(|column| !is_within(column)).unwrap_or(names.len());
        for column in
            (start..end).filter(|_| end > start + 1 || group.is_empty() && (start > 0 || !is_quantity(own(0))))
        {
            let group = if times.get(own(column)) == Some(&1) { "" } else { &group };
            names[column] = format!("{group} {}", own(column)).trim().into();
        }
        start = end;
    }
}

/// Whether a later record is a row of the header again, as above each season of a series. If that row repeats a name,
/// a few of its cells may differ.
pub(crate) fn comes_again(record: &Record, names: &[String], row: &[String]) -> bool {
    let same = || record.cells().zip(row).zip(names).filter(|((own, cell), _)| own == cell && !own.is_empty());
    let filled = row.iter().filter(|cell| !cell.is_empty()).count();
    record.cells().eq(row) || same().any(|((own, _), name)| own == name) && 2 * same().count() > filled.max(4)
}
