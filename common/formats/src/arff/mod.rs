//! ARFF as Weka, OpenML, KEEL, Clus and MEKA write it.

mod clus;
mod rows;
mod tokens;
mod write;

use std::ops::Range;

use eciton_data::{DataError, DateOrder, Gaps, composed, limits, quote};

use crate::input::Lines;
use crate::table::{Column, DataFile, Declaration, Header, check_width};
use crate::{Input, Options};
use rows::{Arff, Sparse};
use tokens::{is_comment, list, unquote};

const HIERARCHIES: usize = 100;
const KEY: &str = "is a key";

/// What a `hierarchical` attribute lists. Its meaning may depend on the rows.
struct Entries {
    column: usize,
    line: u64,
    entries: Vec<String>,
}

/// Splits `@keyword rest`.
fn keyword(line: &str) -> (String, &str) {
    let (word, rest) = line.split_once(char::is_whitespace).unwrap_or((line, ""));
    (word.to_ascii_lowercase(), rest.trim())
}

pub(crate) fn recognise(mut lines: Lines) -> Result<bool, DataError> {
    while let Some((_, line)) = lines.next()? {
        if !is_comment(line.trim()) {
            return Ok(matches!(&*keyword(line.trim()).0, "@relation" | "@attribute"));
        }
    }
    Ok(false)
}

pub(crate) fn open(input: &Input, options: &Options) -> Result<DataFile, DataError> {
    let (mut header, hierarchies, data_line) = declarations(Lines::of(input, options)?)?;
    let (gaps, input, options) = (&Gaps::new(options.missing.as_deref()), input.clone(), options.clone());
    let data = move || Lines::of(&input, &options)?.after(data_line);

    // Clus's rows always give their key and their classes. So if one of these is last, they have the index `width`.
    let width = header.columns.len();
    let is_of_clus = |column: &Column| matches!(column.declaration, Declaration::Unused(KEY) | Declaration::None);
    let last_of_clus = header.columns.iter().rposition(is_of_clus);
    let usual = usize::from(last_of_clus.is_some_and(|last| last + 1 < width));
    let first_index = clus::first_index(data()?, width, usual)?;
    let sparse = Sparse::new(header.columns.iter().map(|column| omitted(column, gaps)), first_index);
    if first_index == 1 && last_of_clus.is_none() {
        header.notices.push(format!("a sparse row has the index {width}, so indexes count from 1, as in Clus"));
    }
    let rows = move || Ok(Arff { lines: data()?, sparse: sparse.clone() });
    for Entries { column, line, entries } in hierarchies {
        let classes = clus::hierarchy(&entries, clus::has_edges(&entries, rows()?, column));
        header.columns[column].declaration =
            Declaration::Hierarchical(classes.map_err(|error| DataError::at(line, error.cause))?);
    }
    Ok(DataFile::new(header, rows))
}

/// The cell of a sparse row that omits this column.
fn omitted<'a>(column: &'a Column, gaps: &Gaps) -> &'a str {
    let cell = match &column.declaration {
        Declaration::Numeric => "0",
        Declaration::Nominal(Some(values)) => values.first().map_or("", String::as_str),
        _ => "",
    };
    if gaps.is_named(cell) { "" } else { cell }
}

/// Reads all that comes before the rows. Returns the number of the `@data` line too.
fn declarations(mut lines: Lines) -> Result<(Header, Vec<Entries>, u64), DataError> {
    let (mut header, mut hierarchies, mut inputs) = (Header::default(), Vec::new(), None);
    let mut relation = String::new();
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
            "@relation" => relation = rest.into(),
            "@attribute" => {
                let (column, (declared, entries)) = (header.columns.len(), attribute(rest).map_err(at)?);
                hierarchies.extend(entries.map(|entries| Entries { column, line: number, entries }));
                if let Declaration::Dates = declared.declaration {
                    header.dates = header.dates.or(date_order(rest));
                }
                header.columns.push(declared);
                limits::check(hierarchies.len(), HIERARCHIES, "hierarchical attributes").map_err(at)?;
                check_width(header.columns.len(), number)?;
            }
            "@input" | "@inputs" => inputs = Some(named(&header.columns)?),
            "@output" | "@outputs" => match named(&header.columns)?[..] {
                [target] => header.targets = vec![target],
                _ => return Err(at("exactly one output can be learnt".into())),
            },
            "@data" if header.columns.is_empty() => return Err(at("no @attribute comes before @data".into())),
            "@data" if is_comment(rest) => break number,
            // Some copies of KEEL's files have declarations switched off by a #.
            _ if is_comment(&word) || word.starts_with('#') => {}
            _ => return Err(at(format!("expected @attribute or @data, found {}", quote(line.trim())))),
        }
    };
    if header.targets.is_empty() {
        let labels = meka_labels(&relation, header.columns.len()).filter(|labels| !labels.is_empty());
        header.targets = labels.map_or(Vec::from_iter(hierarchies.first().map(|first| first.column)), Vec::from_iter);
    }
    if let Some(inputs) = inputs {
        let target = header.targets.first().copied().unwrap_or(header.columns.len() - 1);
        for (_, column) in
            (0..).zip(&mut header.columns).filter(|(index, _)| *index != target && !inputs.contains(index))
        {
            column.declaration = Declaration::Aside("is not among the file's @inputs");
        }
    }
    Ok((header, hierarchies, data_line))
}

/// A column, and its entries if it is hierarchical.
fn attribute(line: &str) -> Result<(Column, Option<Vec<String>>), String> {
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
    let kind = kind.to_ascii_lowercase();
    let declaration = match &*kind {
        "" if tail.starts_with('{') => Declaration::Nominal(Some(list(&tail[1..], Some('}'))?)),
        "numeric" | "real" | "integer" => Declaration::Numeric,
        "string" => Declaration::Aside("holds free text"),
        "date" => Declaration::Dates,
        "key" => Declaration::Unused(KEY),
        "binary" => Declaration::Nominal(Some(vec!["1".into(), "0".into()])),
        "hierarchical" => Declaration::None,
        _ => {
            let known = "numeric, real, integer, string, date, key, binary, hierarchical or a list in braces";
            return Err(format!("the type of {} is {}, not {known}", quote(&name), quote(rest)));
        }
    };
    let entries = (kind == "hierarchical").then(|| list(tail, None)).transpose()?;
    Ok((Column { name: composed(name.trim()).into(), declaration }, entries))
}

/// The order in the pattern of a `date` attribute, such as `"dd/MM/yyyy"`.
fn date_order(line: &str) -> Option<DateOrder> {
    let (_, pattern) = line.split_at(line.to_ascii_lowercase().rfind("date")? + "date".len());
    match pattern.trim_start_matches([' ', '\t', '"', '\'']) {
        pattern if pattern.starts_with('d') => Some(DateOrder::Day),
        pattern if pattern.starts_with('M') => Some(DateOrder::Month),
        pattern => (pattern.starts_with("yy") && !pattern.starts_with("yyyy")).then_some(DateOrder::Year),
    }
}

/// The labels of a MEKA file, whose relation is named like `'songs: -C 6'`: the first so many attributes, or with a
/// negative count the last. Weka's filters add options of their own, and a count that leaves no predictor is another's.
fn meka_labels(relation: &str, width: usize) -> Option<Range<usize>> {
    let (_, options) = relation.split("-weka.filters").next()?.split_once(':')?;
    let words = options.split(|c: char| c.is_whitespace() || c == '\'' || c == '"').filter(|word| !word.is_empty());
    let count: isize = words.skip_while(|word| !word.eq_ignore_ascii_case("-C")).nth(1)?.parse().ok()?;
    let labels = Some(count.unsigned_abs()).filter(|&labels| labels < width)?;
    Some(if count > 0 { 0..labels } else { width - labels..width })
}
