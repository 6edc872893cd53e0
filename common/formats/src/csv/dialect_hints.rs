//! Signs that delimited text is in a dialect that only an option can settle.

use eciton_data::{is_missing_number, quote};

use crate::Options;
use crate::table::Row;

pub(super) const COMMENTS: [&str; 2] = ["#", "//"];

/// A sentence for each sign of a dialect in these rows, which names its option, unless the user has set that.
pub(super) fn dialect_hints(rows: &[Row], options: &Options) -> Vec<String> {
    let comment = comment(rows).filter(|_| options.comment.is_none());
    let quotes = rows.iter().find_map(single_quotes).filter(|_| options.quote.is_none());
    let escape = rows.iter().find_map(escaped_quote).filter(|_| options.escape.is_none());
    [comment, quotes, escape].into_iter().flatten().collect()
}

fn comment(rows: &[Row]) -> Option<String> {
    let mark_of = |row: &Row| {
        // A lone `#` heads a column of numbers, and `#N/A` is a gap.
        let first = row.cells.first().filter(|cell| *cell != "#" && !is_missing_number(cell))?;
        Some((row.line, COMMENTS.into_iter().find(|mark| first.starts_with(mark))?))
    };
    let marked = Vec::from_iter(rows.iter().filter_map(mark_of));
    // Where every row below the header has the mark, it is a part of the values, as in `#ff0000`.
    let &(line, mark) = marked.first().filter(|first| first.0 == rows[0].line || marked.len() + 1 < rows.len())?;
    Some(format!("line {line} starts with `{mark}`; if it is a comment, set `comment` (--comment '{mark}')"))
}

fn single_quotes(row: &Row) -> Option<String> {
    let opening = row.cells.iter().position(|cell| cell.starts_with('\''))?;
    let (first, later) = (&row.cells[opening], &row.cells[opening + 1..]);
    let is_closed = first[1..].ends_with('\'') || later.iter().any(|cell| cell.ends_with('\''));
    let advice = "if single quotes enclose values, set `quote` (--quote \"'\")";
    is_closed.then(|| format!("line {} has {}; {advice}", row.line, quote(first)))
}

/// `"a\", b"` is cut into `a\` and `b"`.
fn escaped_quote(row: &Row) -> Option<String> {
    let cut = row.cells.iter().position(|cell| cell.ends_with('\\'))?;
    let advice = "if a backslash escapes a quote there, set `escape` (--escape '\\')";
    let is_closed_later = row.cells[cut + 1..].iter().any(|cell| cell.ends_with(['"', '\'']));
    is_closed_later.then(|| format!("line {} has {}; {advice}", row.line, quote(&row.cells[cut])))
}
