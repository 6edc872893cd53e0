//! What Clus takes from its settings file, and the ARFF file alone must tell here.

use std::collections::HashSet;

use eciton_data::{Classes, DataError, Declared, composed, quote, refuse};

use super::rows::{Arff, pairs};
use crate::input::Lines;
use crate::table::{Record, Records};

/// So many rows are looked at.
const ROWS: usize = 200;

/// The index of the first column in sparse rows. A row that has 0, or `width`, settles it. Otherwise it is `usual`.
pub(super) fn first_index(mut lines: Lines, width: usize, usual: usize) -> Result<usize, DataError> {
    let (mut record, mut has_zero, mut has_width) = (Record::default(), false, false);
    for _ in 0..ROWS {
        let Some((number, line)) = lines.next()? else { break };
        if line.trim_start().starts_with('{') {
            record.start(number);
            // A fault is reported when the row is read.
            let _ = pairs(line.trim(), &mut record, |index, _| {
                (has_zero, has_width) = (has_zero || index == "0", has_width || index.parse() == Ok(width));
                Ok(())
            });
        }
    }
    Ok(if has_zero { 0 } else { usual.max(has_width.into()) })
}

/// Whether the entries of a `hierarchical` attribute are `parent/child` edges, and not whole paths. They are if one
/// starts at `root`. Failing that, each must have two parts, and the rows must name classes by one part alone.
pub(super) fn has_edges(entries: &[String], mut rows: Arff, column: usize) -> bool {
    if entries.iter().any(|entry| entry.starts_with("root/")) {
        return true;
    }
    if entries.iter().any(|entry| entry.matches('/').count() != 1) {
        return false;
    }
    let children = HashSet::<&str>::from_iter(entries.iter().filter_map(|entry| Some(entry.split_once('/')?.1.trim())));
    let (mut record, mut names_child) = (Record::default(), false);
    for _ in 0..ROWS {
        if rows.read(&mut record) != Ok(true) {
            break;
        }
        if record.cell(column).contains('/') {
            return false;
        }
        names_child = names_child || record.cell(column).split('@').any(|label| children.contains(label.trim()));
    }
    names_child
}

pub(super) fn hierarchy(entries: &[String], has_edges: bool) -> Result<Classes, DataError> {
    let mut declared = Declared::default();
    for entry in entries.iter().filter(|entry| !entry.is_empty()).map(|entry| composed(entry)) {
        match entry.split_once('/') {
            _ if !has_edges => declared.path(&entry)?,
            Some((parent, child)) if !child.contains('/') => declared.edge(parent.trim(), child.trim())?,
            _ => refuse!("{} is not a parent/child edge", quote(&entry)),
        }
    }
    declared.build()
}
