//! Tells a joined table's sets from its other columns.

use eciton_data::{DataError, Schema, key_of, limits};
use rustc_hash::{FxHashMap, FxHashSet};

use super::keyed::Keyed;
use crate::columns::{Predictor, Standing};
use crate::notation::is_quantity;
use crate::ontology::has_go_term;
use crate::sets::{Members, SEPARATOR};
use crate::table::{Column, Declaration};
use crate::{ColumnType, Options};

/// Why a column of GO terms is left out.
const TERMS: &str =
    "has GO terms, which give the target away unless they are of another sort (then give it the type `set`)";

/// What some columns turn out to hold, where that is not one value a row. A column holds sets if a cell lists several
/// members, or if the table has two columns, and names that come again with words.
fn survey(
    Keyed { file, key }: &Keyed,
    columns: &[usize],
    predicts_terms: bool,
) -> Result<FxHashMap<usize, Declaration>, DataError> {
    let (mut records, mut names, mut found) = (file.records()?, FxHashSet::default(), FxHashMap::default());
    while !columns.is_empty()
        && names.len() <= limits::JOINED_ROWS
        && let Some(record) = records.next()?
    {
        let comes_again = file.header.columns.len() == 2 && !names.insert(key_of(record.cell(*key)));
        let is_word = |cell: &str| !is_quantity(cell) && !file.header.gaps.has_among_numbers(cell);
        for (&column, cell) in columns.iter().map(|column| (column, record.cell(*column))) {
            if predicts_terms && has_go_term(cell) {
                found.insert(column, Declaration::Aside(TERMS));
            } else if cell.contains(SEPARATOR) || comes_again && is_word(cell) {
                found.entry(column).or_insert(Declaration::Set);
            }
        }
    }
    Ok(found)
}

/// Declares the sets and the GO terms among all `columns` of the file. Returns the attributes that have yet to be read.
pub(super) fn settle(
    keyed: &Keyed,
    columns: &mut [Column],
    options: &Options,
    model: Option<&Schema>,
) -> Result<Vec<(usize, Predictor)>, DataError> {
    let attributes = FxHashMap::from_iter(model.iter().flat_map(|own| &own.attributes).map(|own| (&*own.name, own)));
    let (members, mut open, mut untyped) = (model.map(Members::of_model).unwrap_or_default(), Vec::new(), Vec::new());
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
            // The model passes it over, whether or not it has a line for each member.
            _ if model.is_some_and(|own| own.target_name != *name) && keyed.file.header.columns.len() == 2 => {
                *declaration = Declaration::Set
            }
            _ if model.is_some() => {}
            _ if kind.is_some() => {
                open.push((at, Predictor { standing: Standing::Typed, ..Predictor::new(key, kind) }))
            }
            (Declaration::None | Declaration::Text, _) => {
                untyped.push(at);
                open.push((at, Predictor::new(key, None)));
            }
            (Declaration::Lists | Declaration::Nominal(_), _) => untyped.push(at),
            _ => {}
        }
    }
    let mut found = survey(keyed, &untyped, options.annotations.is_some() || options.hierarchy.is_some())?;
    for at in untyped.into_iter().filter(|&at| matches!(columns[at].declaration, Declaration::Lists)) {
        found.entry(at).or_insert(Declaration::Set);
    }
    open.retain(|(at, _)| !found.contains_key(at));
    found.into_iter().for_each(|(at, declaration)| columns[at].declaration = declaration);
    Ok(open)
}
