//! ARFF as Weka, OpenML, KEEL and Clus write it.

use super::table::{Column, DataFile, Declaration, Header, Record, Records, check_width, composed};
use super::text::Lines;
use crate::error::quote;
use crate::hierarchy::Declared;
use crate::{Classes, DataError};

struct Arff {
    lines: Lines,
    /// What each column holds where a sparse row leaves it out.
    omitted: Vec<String>,
}

fn is_comment(line: &str) -> bool {
    line.is_empty() || line.starts_with('%')
}

/// Splits `@keyword rest`.
fn keyword(line: &str) -> (String, &str) {
    let (word, rest) = line.split_once(char::is_whitespace).unwrap_or((line, ""));
    (word.to_ascii_lowercase(), rest.trim())
}

pub(super) fn recognise(mut lines: Lines) -> Result<bool, DataError> {
    while let Some((_, line)) = lines.next()? {
        if !is_comment(line.trim()) {
            return Ok(matches!(&*keyword(line.trim()).0, "@relation" | "@attribute"));
        }
    }
    Ok(false)
}

pub(super) fn open(start: impl Fn() -> Result<Lines, DataError> + 'static) -> Result<DataFile, DataError> {
    let (mut lines, mut header, mut inputs) = (start()?, Header::default(), None);
    let data_line = loop {
        let (number, line) = lines.next()?.ok_or_else(|| DataError::new("the file ends before its @data line"))?;
        let at = |cause: String| DataError::at(number, cause);
        let (word, rest) = keyword(line.trim());
        let named = |columns: &[Column]| -> Result<Vec<usize>, DataError> {
            let find = |name: &String| columns.iter().position(|column| column.name == composed(name));
            let found = |name| find(&name).ok_or_else(|| at(format!("{} is not a declared attribute", quote(&name))));
            list(rest, None).map_err(at)?.into_iter().map(found).collect()
        };
        match &*word {
            "@relation" => {}
            "@attribute" => {
                header.columns.push(attribute(rest).map_err(at)?);
                check_width(header.columns.len(), number)?;
            }
            "@input" | "@inputs" => inputs = Some(named(&header.columns)?),
            "@output" | "@outputs" => match named(&header.columns)?[..] {
                [target] => header.targets = vec![target],
                _ => return Err(at("exactly one output can be learnt".into())),
            },
            "@data" if header.columns.is_empty() => return Err(at("no @attribute comes before @data".into())),
            "@data" if is_comment(rest) => break number,
            _ if is_comment(&word) => {}
            _ => return Err(at(format!("expected @attribute or @data, found {}", quote(line.trim())))),
        }
    };
    let omitted = header.columns.iter().map(|column| match &column.declaration {
        Declaration::Numeric => "0".to_owned(),
        Declaration::Nominal(Some(values)) => values.first().cloned().unwrap_or_default(),
        _ => String::new(),
    });
    let omitted: Vec<String> = omitted.collect();
    let is_hierarchical = |column: &Column| matches!(column.declaration, Declaration::Hierarchical(_));
    if header.targets.is_empty() {
        header.targets.extend(header.columns.iter().position(is_hierarchical));
    }
    if let Some(inputs) = inputs {
        let target = header.targets.first().copied().unwrap_or(header.columns.len().saturating_sub(1));
        for (_, column) in
            (0..).zip(&mut header.columns).filter(|(index, _)| *index != target && !inputs.contains(index))
        {
            column.declaration = Declaration::Aside("is not among the file's @inputs");
        }
    }
    Ok(DataFile::new(header, move || Ok(Arff { lines: start()?.after(data_line)?, omitted: omitted.clone() })))
}

fn attribute(line: &str) -> Result<Column, String> {
    let mut name = String::new();
    let rest = if line.starts_with(['\'', '"']) {
        unquote(line, &mut name)?
    } else {
        let (bare, rest) = line.split_at(line.find(|c: char| c.is_whitespace() || c == '{').unwrap_or(line.len()));
        name.push_str(bare);
        rest
    };
    let rest = rest.trim_start();
    let (kind, tail) = rest.split_at(rest.find(|c: char| !c.is_ascii_alphabetic()).unwrap_or(rest.len()));
    let declaration = match &*kind.to_ascii_lowercase() {
        "" if tail.starts_with('{') => Declaration::Nominal(Some(list(&tail[1..], Some('}'))?)),
        "numeric" | "real" | "integer" => Declaration::Numeric,
        "string" => Declaration::Aside("holds free text"),
        "date" => Declaration::Aside("holds dates"),
        "hierarchical" => Declaration::Hierarchical(hierarchy(&list(tail, None)?).map_err(|error| error.cause)?),
        _ => {
            let known = "numeric, real, integer, string, date, hierarchical or a list in braces";
            return Err(format!("the type of {} is {}, not {known}", quote(&name), quote(rest)));
        }
    };
    Ok(Column { name: composed(name.trim()).into(), declaration })
}

/// Entries are `parent/child` edges if some start at `root`, and otherwise whole paths.
fn hierarchy(entries: &[String]) -> Result<Classes, DataError> {
    let is_dag = entries.iter().any(|entry| entry.starts_with("root/"));
    let mut declared = Declared::default();
    for entry in entries.iter().map(|entry| composed(entry)) {
        match entry.split_once('/') {
            _ if !is_dag => declared.path(&entry)?,
            Some((parent, child)) if !child.contains('/') => declared.edge(parent, child)?,
            _ => return Err(DataError::new(format!("{} is not a parent/child edge", quote(&entry)))),
        }
    }
    declared.build()
}

/// Appends the content of the quoted text that starts `text`, and returns what follows it.
fn unquote<'a>(text: &'a str, out: &mut String) -> Result<&'a str, String> {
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
fn value<'a>(text: &'a str, ends: impl Fn(char) -> bool, record: &mut Record) -> Result<&'a str, String> {
    let start = record.text.len();
    if text.starts_with(['\'', '"']) {
        let rest = unquote(text, &mut record.text)?;
        record.push_trimmed(start, record.text.len());
        return Ok(rest.trim_start());
    }
    let mut before = ' ';
    let end = text
        .find(|c: char| std::mem::replace(&mut before, c).is_whitespace() && matches!(c, '%' | '\'' | '"') || ends(c));
    let (bare, rest) = text.split_at(end.unwrap_or(text.len()));
    record.text.push_str(bare);
    record.push_trimmed(start, record.text.len());
    mark_missing(record, record.spans.len() - 1);
    Ok(rest.trim_start())
}

/// For a value that is not in quotes.
fn mark_missing(record: &mut Record, cell: usize) {
    if matches!(record.cell(cell), "?" | "<null>") {
        record.spans[cell] = Record::MISSING;
    }
}

/// The values of a declaration, up to its closing brace or the end of the line.
fn list(text: &str, close: Option<char>) -> Result<Vec<String>, String> {
    let split = |by_space: bool| -> Result<Vec<String>, String> {
        let (mut rest, mut record) = (text.trim_start(), Record::default());
        while !is_comment(rest) && !rest.starts_with(|c| Some(c) == close) {
            rest = value(rest, |c| c == ',' || Some(c) == close || by_space && c.is_whitespace(), &mut record)?;
            rest = rest.strip_prefix(',').unwrap_or(rest).trim_start();
            if record.spans.len() > 10 * crate::limits::CLASSES {
                return Err("the list is longer than the limits on values and classes allow".into());
            }
        }
        if close.is_some() && is_comment(rest) {
            return Err("the list of values has no closing brace on its line".into());
        }
        Ok(record.cells().filter(|cell| !cell.is_empty()).map(String::from).collect())
    };
    split(!text.contains(','))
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

fn sparse(line: &str, omitted: &[String], record: &mut Record) -> Result<(), String> {
    let mut given = vec![None; omitted.len()];
    let mut rest = line[1..].trim_start();
    while !rest.starts_with('}') {
        let (index, after) = rest.split_once(char::is_whitespace).ok_or("a sparse row is `{index value, ...}`")?;
        let slot = index.parse().ok().and_then(|index: usize| given.get_mut(index)).filter(|slot| slot.is_none());
        let slot = slot.ok_or_else(|| format!("{} is not a new index below {}", quote(index), omitted.len()))?;
        rest = value(after.trim_start(), |c| c == ',' || c == '}', record)?;
        *slot = record.spans.pop();
        rest = rest.strip_prefix(',').unwrap_or(rest).trim_start();
    }
    for (span, default) in given.into_iter().zip(omitted) {
        let start = record.text.len();
        record.spans.push(span.unwrap_or((start, start + default.len())));
        if span.is_none() {
            record.text.push_str(default);
        }
    }
    weight(&rest[1..])
}

impl Records for Arff {
    fn read(&mut self, record: &mut Record) -> Result<bool, DataError> {
        let width = self.omitted.len();
        while let Some((number, line)) = self.lines.next()? {
            let (line, at) = (line.trim(), |cause: String| DataError::at(number, cause));
            if is_comment(line) {
                continue;
            }
            record.start(number);
            if line.starts_with('{') {
                return sparse(line, &self.omitted, record).map(|()| true).map_err(at);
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
