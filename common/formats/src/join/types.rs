//! Tells a joined table's sets from its other columns.

use eciton_data::{DataError, Schema, limits};
use rustc_hash::{FxHashMap, FxHashSet};

use super::keyed::{Keyed, key_of};
use crate::columns::{Predictor, Standing};
use crate::notation::is_quantity;
use crate::sets::{Members, SEPARATOR};
use crate::table::{Column, Declaration};
use crate::{ColumnType, Options};

/// Those of some columns that hold sets: a cell lists several members, or the table has two columns, and names that
/// come again with words.
fn find_sets(Keyed { file, key }: &Keyed, columns: &[usize]) -> Result<FxHashSet<usize>, DataError> {
    let (mut records, mut names, mut sets) = (file.records()?, FxHashSet::default(), FxHashSet::default());
    while sets.len() < columns.len()
        && names.len() <= limits::JOINED_ROWS
        && let Some(record) = records.next()?
    {
        let comes_again = file.header.columns.len() == 2 && !names.insert(key_of(record.cell(*key)));
        let is_word = |cell: &str| !is_quantity(cell) && !file.header.gaps.has_among_numbers(cell);
        let is_set = |cell: &str| cell.contains(SEPARATOR) || comes_again && is_word(cell);
        sets.extend(columns.iter().filter(|&&column| is_set(record.cell(column))));
    }
    Ok(sets)
}

/// Declares the sets among all `columns` of the file. Returns those that are attributes and have yet to be read.
pub(super) fn settle(
    keyed: &Keyed,
    columns: &mut [Column],
    options: &Options,
    model: Option<&Schema>,
) -> Result<Vec<(usize, Predictor)>, DataError> {
    let attributes = FxHashMap::from_iter(model.iter().flat_map(|own| &own.attributes).map(|own| (&*own.name, own)));
    let (members, mut open) = (model.map(Members::of_model).unwrap_or_default(), Vec::new());
    for (at, Column { name, declaration }) in columns.iter_mut().enumerate().filter(|&(at, _)| at != keyed.key) {
        let (kind, key) = (options.type_of(name), keyed.file.header.key(at));
        match (&*declaration, attributes.get(&**name)) {
            (Declaration::Numeric, _) if kind.is_none() && !members.has(name) => {}
            _ if options.gives_role(name) => {}
            (_, Some(own)) => {
                let kind = Some(if own.values.is_some() { ColumnType::Nominal } else { ColumnType::Numeric });
                open.push((at, Predictor { key, kind, unit: own.unit.clone(), standing: Standing::OfModel }));
            }
            _ if kind == Some(ColumnType::Set) || members.has(name) => *declaration = Declaration::Set,
            _ if model.is_some() => {}
            _ if kind.is_some() => {
                open.push((at, Predictor { standing: Standing::Typed, ..Predictor::new(key, kind) }))
            }
            (Declaration::Lists, _) => *declaration = Declaration::Set,
            (Declaration::None | Declaration::Text, _) => open.push((at, Predictor::new(key, None))),
            _ => {}
        }
    }
    let sets = find_sets(keyed, &Vec::from_iter(open.iter().filter(|own| own.1.kind.is_none()).map(|own| own.0)))?;
    sets.iter().for_each(|&at| columns[at].declaration = Declaration::Set);
    open.retain(|(at, _)| !sets.contains(at));
    Ok(open)
}
