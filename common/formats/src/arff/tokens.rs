//! The values on a line of ARFF, quoted or bare.

use eciton_data::limits::CLASSES;
use eciton_data::quote;

use crate::table::Record;

pub(super) fn is_comment(line: &str) -> bool {
    line.is_empty() || line.starts_with('%')
}

/// Appends the content of the quoted text that starts `text`, and returns what follows it.
pub(super) fn unquote<'a>(text: &'a str, out: &mut String) -> Result<&'a str, String> {
    let mut chars = text.chars();
    let mark = chars.next();
    while let Some(c) = chars.next() {
        match c {
            '\\' => match chars.next() {
                Some('n') => out.push('\n'),
                Some('t') => out.push('\t'),
                Some('r') => out.push('\r'),
                Some(escaped @ ('\\' | '\'' | '"' | '%')) => out.push(escaped),
                other => out.extend(['\\'].into_iter().chain(other)),
            },
            _ if Some(c) != mark => out.push(c),
            _ if chars.as_str().starts_with(c) => out.extend(chars.next()),
            _ => return Ok(chars.as_str()),
        }
    }
    Err(format!("a quote is not closed in {}", quote(text)))
}

/// Adds the value that starts `text` to the record, and returns what follows it. A bare value runs to a character
/// that `ends` it, or to a comment or a quoted value.
pub(super) fn value<'a>(text: &'a str, ends: impl Fn(char) -> bool, record: &mut Record) -> Result<&'a str, String> {
    let start = record.text.len();
    if text.starts_with(['\'', '"']) {
        let rest = unquote(text, &mut record.text)?;
        record.push_trimmed(start, record.text.len());
        return Ok(rest.trim_start());
    }
    let mut before = ' ';
    let starts_other = |c: char, before: char| before.is_whitespace() && matches!(c, '%' | '\'' | '"');
    let end = text.find(|c: char| starts_other(c, std::mem::replace(&mut before, c)) || ends(c));
    let (bare, rest) = text.split_at(end.unwrap_or(text.len()));
    record.text.push_str(bare);
    record.push_trimmed(start, record.text.len());
    mark_missing(record, record.spans.len() - 1);
    Ok(rest.trim_start())
}

/// For a value that is not in quotes.
pub(super) fn mark_missing(record: &mut Record, cell: usize) {
    if matches!(record.cell(cell), "?" | "<null>") {
        record.spans[cell] = Record::MISSING;
    }
}

/// The values of a declaration, up to its closing brace or the end of the line. Only one in quotes can be empty.
pub(super) fn list(text: &str, close: Option<char>) -> Result<Vec<String>, String> {
    let by_space = !text.contains(',');
    let (mut rest, mut record) = (text.trim_start(), Record::default());
    while !is_comment(rest) && !rest.starts_with(|c| Some(c) == close) {
        let is_quoted = rest.starts_with(['\'', '"']);
        rest = value(rest, |c| c == ',' || Some(c) == close || by_space && c.is_whitespace(), &mut record)?;
        record.spans.pop_if(|span| span.0 == span.1 && !is_quoted);
        rest = rest.strip_prefix(',').unwrap_or(rest).trim_start();
        if record.spans.len() > 10 * CLASSES {
            return Err("the list is longer than the limits on values and classes allow".into());
        }
    }
    if close.is_some() && is_comment(rest) {
        return Err("the list of values has no closing brace on its line".into());
    }
    Ok(record.cells().map(String::from).collect())
}
