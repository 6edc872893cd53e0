//! Opens the files of a dataset's rows with all their columns: their own, those of joined tables, and the members of sets.

use eciton_data::{DataError, Schema};

use crate::columns::gene_column;
use crate::sets::{self, Members};
use crate::table::{DataFile, Part};
use crate::{Input, Options, join, open};

fn joined(input: &Input, options: &Options, model: Option<&Schema>) -> Result<DataFile, DataError> {
    let mut file = open::open(input, options)?;
    if options.annotations.is_some() || options.hits.is_some() || !options.join.is_empty() {
        let id = gene_column(&file.header, options).map_err(|error| file.explain(error))?;
        file.header.id = Some(id);
        file = join::all(file, id, options, model).map_err(|error| error.in_file(input.name()))?;
    }
    sets::declare(&mut file, options);
    Ok(file)
}

/// The members of a set are those that the model has, or else those of the files that are not for testing.
pub(crate) fn open_all<'a>(
    inputs: impl IntoIterator<Item = (&'a Input, Part)>,
    options: &Options,
    model: Option<&Schema>,
) -> Result<Vec<(DataFile, Part)>, DataError> {
    let (mut files, mut members) = (Vec::new(), model.map(Members::of_model).unwrap_or_default());
    for (input, part) in inputs {
        let mut file = joined(input, options, model)?;
        if model.is_none() && part != Part::Test {
            let found = Members::of_file(&file).map_err(|error| error.in_file(input.name()))?;
            file.header.notices.extend(members.add(found));
        }
        files.push((file, part));
    }
    let expand = |(file, part): (DataFile, Part)| {
        let name = file.name.clone();
        members
            .expand(file, model.is_some() || part == Part::Test)
            .map(|file| (file, part))
            .map_err(|error| error.in_file(&name))
    };
    files.into_iter().map(expand).collect()
}
