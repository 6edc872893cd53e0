//! ARFF as Weka, OpenML, KEEL and Clus write it.

mod rows;
mod tokens;

use rows::{Arff, Sparse};
use tokens::{is_comment, list, unquote};

use super::table::{Column, DataFile, Declaration, Header, check_width, composed};
use super::text::Lines;
use crate::error::quote;
use crate::hierarchy::Declared;
use crate::{Classes, DataError};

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
    let sparse = Sparse { omitted: omitted.collect(), first: 0 };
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
    Ok(DataFile::new(header, move || Ok(Arff { lines: start()?.after(data_line)?, sparse: sparse.clone() })))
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
    for entry in entries.iter().filter(|entry| !entry.is_empty()).map(|entry| composed(entry)) {
        match entry.split_once('/') {
            _ if !is_dag => declared.path(&entry)?,
            Some((parent, child)) if !child.contains('/') => declared.edge(parent, child)?,
            _ => return Err(DataError::new(format!("{} is not a parent/child edge", quote(&entry)))),
        }
    }
    declared.build()
}
