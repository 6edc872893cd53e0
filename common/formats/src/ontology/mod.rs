//! Class hierarchies in files of their own: parent-child edges, or an ontology in OBO format.

mod obo;
mod terms;

use eciton_data::{DataError, Declared, composed, is_missing, refuse};

use crate::input::Lines;
use crate::table::Record;
use crate::{Input, Options, open};
pub(crate) use terms::{Strays, Terms, bracketed, has_go_term};

pub(crate) fn read(input: &Input, options: &Options) -> Result<Terms, DataError> {
    obo_or_edges(input, options).map_err(|error| error.in_file(input.name()))
}

fn obo_or_edges(input: &Input, options: &Options) -> Result<Terms, DataError> {
    let mut lines = Lines::of(input, options)?;
    // What is not text may be a workbook of edges.
    while let Ok(Some((_, line))) = lines.next() {
        if line.trim() == "[Term]" {
            return obo::read(Lines::of(input, options)?);
        }
    }
    edges(input, options)
}

/// What a header's cell says of its column.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Role {
    Either,
    Child,
    Parent,
}

/// `None` unless the cell is made of words that name columns, as `Parent ID` is and `parental care` is not.
fn role(cell: &str) -> Option<Role> {
    let of_word = |word: &str| match word.strip_suffix("id").unwrap_or(word) {
        "parent" | "parents" | "broader" | "superclass" | "from" | "source" => Some(Role::Parent),
        "child" | "children" | "narrower" | "subclass" | "to" | "target" => Some(Role::Child),
        "" | "term" | "class" | "name" | "label" | "node" | "category" | "code" | "go" => Some(Role::Either),
        _ => None,
    };
    let cell = cell.to_lowercase();
    let words = cell.split([' ', '_', '.', '-']).filter(|word| !word.is_empty());
    words.map(of_word).collect::<Option<Vec<Role>>>()?.into_iter().max()
}

/// The column of parents, if this first row is a header.
fn parent_column(first: &Record) -> Result<Option<usize>, DataError> {
    match [0, 1].map(|column| role(first.cell(column))) {
        [None, None | Some(Role::Either)] | [Some(Role::Either), None] => Ok(None),
        [Some(Role::Parent), Some(Role::Child | Role::Either)] | [Some(Role::Either), Some(Role::Child)] => Ok(Some(0)),
        [Some(Role::Child | Role::Either), Some(Role::Parent)] | [Some(Role::Child), Some(Role::Either)] => Ok(Some(1)),
        _ => Err(DataError::at(first.line, "this may be a header or an edge; head the columns `parent` and `child`")),
    }
}

/// Two columns, the parent first unless a header says otherwise. A top class may have a missing parent, or `root`.
fn edges(input: &Input, options: &Options) -> Result<Terms, DataError> {
    let file = open::without_header(input, options)?;
    if file.header.columns.len() != 2 {
        refuse!("a hierarchy is an .obo file, or two columns: a parent and a child on each line");
    }
    let (mut records, mut declared) = (file.records()?, Declared::default());
    let (mut parent, mut is_first) = (0, true);
    while let Some(record) = records.next()? {
        if std::mem::take(&mut is_first)
            && let Some(column) = parent_column(record)?
        {
            parent = column;
            continue;
        }
        let added = match (&*composed(record.cell(parent)), &*composed(record.cell(1 - parent))) {
            (none, top) | (top, none) if is_missing(none) => declared.edge("root", top),
            (parent, child) => declared.edge(parent, child),
        };
        added.map_err(|error| DataError::at(record.line, error.cause))?;
    }
    Ok(Terms::new(declared.build()?))
}
