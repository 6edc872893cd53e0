//! Adds the columns of other tables to a file's rows, by their names.

mod keyed;
mod table;
mod types;

use eciton_data::words::count;
use eciton_data::{DataError, Schema, key_of, quote};
use indexmap::IndexSet;
use rustc_hash::FxHashSet;

use crate::Options;
use crate::input::file_name;
use crate::table::DataFile;
use keyed::Keyed;
use table::Table;

/// `id` is the file's column of names. With a model, the joined columns are read as that takes them.
pub(crate) fn all(
    mut file: DataFile,
    id: usize,
    options: &Options,
    model: Option<&Schema>,
) -> Result<DataFile, DataError> {
    if options.join.is_empty() {
        return Ok(file);
    }
    let (mut records, mut names) = (file.records()?, IndexSet::new());
    while let Some(record) = records.next()? {
        names.extend(Some(key_of(record.cell(id))).filter(|name| !name.is_empty()));
    }
    let mut inputs = options.join.iter();
    while let Some(input) = inputs.next() {
        let keyed = Keyed::open(input, &mut inputs, &file.header.columns[id].name, &names, options)?;
        let mut table = Table::read(&keyed, &names, options, model).map_err(|error| keyed.file.explain(error))?;
        let matches = matches(&table, &names, model.is_some()).map_err(|error| keyed.file.explain(error))?;
        let unknown = model.and_then(|model| unknown_columns(&table, model));
        let notices = [matches].into_iter().chain(unknown).chain(table.notices.drain(..));
        file.header.notices.extend(notices.map(|notice| format!("{}: {notice}", file_name(input.name()))));
        file.header.has_singles |= keyed.file.header.has_singles;
        file = file.widened(table.columns.clone(), move |record| table.add_to(record, &key_of(record.cell(id))))?;
    }
    Ok(file)
}

/// Counts the rows that match. A table that matches none is refused, unless a model's new rows merely have empty sets.
fn matches(table: &Table, names: &IndexSet<String>, is_for_model: bool) -> Result<String, DataError> {
    let (matched, lacking) = (table.rows.len(), names.iter().find(|name| !table.rows.contains_key(*name)));
    let stray = table.stray.as_deref().map(quote);
    if let Some(own) = lacking.filter(|_| matched == 0 && !(is_for_model && table.has_only_sets())) {
        let theirs = stray.map_or("no rows".into(), |name| format!("names such as {name}"));
        let advice = "Is the `id` (--id) the right column?";
        return Err(DataError::new(format!("no row matches: it has {theirs}, and the data {}. {advice}", quote(own))));
    }
    let gets = if table.has_only_sets() { "have no members" } else { "get missing cells" };
    let lacking = lacking.map(|name| format!("; the others, such as {}, {gets}", quote(name)));
    let strays =
        stray.map(|name| format!("; it also has {} with other names, such as {name}", count(table.strays, "lines")));
    Ok(format!("{matched} of {} rows match{}{}", names.len(), lacking.unwrap_or_default(), strays.unwrap_or_default()))
}

/// A notice if a model lacks many of the columns, as it would those of a wider embedding.
fn unknown_columns(table: &Table, model: &Schema) -> Option<String> {
    const MANY: usize = 20;
    let known = FxHashSet::from_iter(model.attributes.iter().map(|own| &own.name).chain(model.class_names()));
    let unknown = Vec::from_iter(table.columns.iter().filter(|column| !known.contains(&column.name)));
    let unknown = Some(unknown).filter(|all| all.len() >= MANY)?;
    let (columns, first) = (count(unknown.len(), "columns"), quote(&unknown[0].name));
    Some(format!("the model was not trained with {columns} of it, such as {first}; is it the same sort of table?"))
}
