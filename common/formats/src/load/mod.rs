//! From the files of a dataset to the dataset. They are read once, or twice if their first rows leave a type in doubt.

mod builder;
mod cells;
mod row_lines;

use std::rc::Rc;

use eciton_data::columns::{Column, Columns};
use eciton_data::{Attribute, DataError, Reads, Schema, refuse};

use crate::options::LabelNames;
use crate::table::{DataFile, Part};
use crate::target::rare_classes::drop_rare;
use crate::whole_rows::open_all;
use crate::{Loaded, Options, Source};
use builder::Builder;

/// Most files show what their columns are in this many rows. Where that proves wrong, the whole file is surveyed.
const FIRST_ROWS: usize = 500;

pub fn load(source: &Source) -> Result<Loaded, DataError> {
    load_spilling(source, false)
}

/// With `may_spill`, the cells of a large dataset are left in a temporary file.
pub fn load_spilling(source: &Source, may_spill: bool) -> Result<Loaded, DataError> {
    let files = open(source, None)?;
    let read = |surveyed| stack(&files, &source.options, None, surveyed, may_spill);
    with_positive(read(FIRST_ROWS).or_else(|_| read(usize::MAX))?, &source.options)
}

/// Reads labelled files for a model: the result has that model's attributes, in its order and of its types, and its
/// classes beside the files' own. An attribute that it never reads is missing, and the files need not have it.
pub fn load_for(model: &dyn Reads, source: &Source) -> Result<Loaded, DataError> {
    let schema = model.schema();
    let source = Source { options: source.options.for_model(schema), ..source.clone() };
    let mut loaded = stack(&open(&source, Some(schema))?, &source.options, Some(model), usize::MAX, false)?;
    loaded.dataset.adopt_classes(schema)?;
    with_positive(loaded, &source.options)
}

/// A column with its cells.
type FurtherColumn = (Attribute, Vec<f64>);

/// As [`load_for`], with the cells of some more columns, which the model need not have.
pub fn load_with_columns(
    model: &dyn Reads,
    source: &Source,
    names: &[String],
) -> Result<(Loaded, Vec<FurtherColumn>), DataError> {
    if names.is_empty() {
        return Ok((load_for(model, source)?, Vec::new()));
    }
    let mut wider = Wider { model, schema: model.schema().clone(), places: Vec::new() };
    for name in names {
        if name == source.options.target.as_ref().unwrap_or(&model.schema().target_name) {
            refuse!("`{name}` is the target, and cannot part the rows as well");
        }
        let attributes = &mut wider.schema.attributes;
        let known = attributes.iter().position(|own| own.name == *name);
        wider.places.push(known.unwrap_or(attributes.len()));
        attributes.extend(known.is_none().then(|| Attribute::new(name.clone(), Some(Vec::new()))));
    }
    let loaded = load_for(&wider, source)?;
    let dataset = &loaded.dataset;
    let columns = wider
        .places
        .iter()
        .map(|&place| (dataset.schema.attributes[place].clone(), dataset.cells.column(place)))
        .collect();
    let own = Columns((0..model.schema().attributes.len()).map(Column::Attribute).collect());
    Ok((Loaded { dataset: own.dataset(loaded.dataset), ..loaded }, columns))
}

/// A model that also reads the attributes at some places.
struct Wider<'a> {
    model: &'a dyn Reads,
    schema: Schema,
    places: Vec<usize>,
}

impl Reads for Wider<'_> {
    fn schema(&self) -> &Schema {
        &self.schema
    }

    fn is_read(&self, attribute: usize) -> bool {
        self.places.contains(&attribute) || self.model.is_read(attribute)
    }

    fn cuts(&self, attribute: usize) -> &[f64] {
        if self.model.is_read(attribute) && attribute < self.model.schema().attributes.len() {
            self.model.cuts(attribute)
        } else {
            &[]
        }
    }
}

fn with_positive(mut loaded: Loaded, options: &Options) -> Result<Loaded, DataError> {
    options.positive.as_ref().map_or(Ok(()), |typed| loaded.dataset.schema.set_positive(typed)).map(|()| loaded)
}

/// With `test_annotations` and no test file, the same files are gone through again for the test rows.
fn open(source: &Source, model: Option<&Schema>) -> Result<Vec<(Rc<DataFile>, Part)>, DataError> {
    let Source { train, valid, test, options } = source;
    if train.is_empty() {
        refuse!("no data file is named");
    }
    options.check()?;
    let parts = [(Part::Train, train), (Part::Valid, valid), (Part::Test, test)];
    let inputs = parts.into_iter().flat_map(|(part, inputs)| inputs.iter().map(move |input| (input, part)));
    let mut files =
        Vec::from_iter(open_all(inputs, options, model)?.into_iter().map(|(file, part)| (Rc::new(file), part)));
    if options.test_annotations.is_some() && options.only_part.is_none() && test.is_empty() {
        files.extend(Vec::from_iter(files.iter().map(|(file, _)| (file.clone(), Part::Test))));
    }
    Ok(files)
}

/// Reads the files into one dataset. It fails, too, if the first `surveyed` rows leave a column's type in doubt.
fn stack(
    files: &[(Rc<DataFile>, Part)],
    options: &Options,
    model: Option<&dyn Reads>,
    surveyed: usize,
    may_spill: bool,
) -> Result<Loaded, DataError> {
    let (first, mut options) = (&files[0].0, options.clone());
    options.ignore = first.header.names_in(&options.ignore);
    if let Some(LabelNames::Columns(names)) = &mut options.labels {
        *names = first.header.names_in(names);
    }
    let mut builder = Builder::new(&first.header, &options, model, surveyed).map_err(|error| first.explain(error))?;
    builder.cells.may_spill = may_spill;
    files.iter().try_for_each(|(file, part)| builder.add(file, *part).map_err(|error| file.explain(error)))?;
    let mut loaded = builder.finish().map_err(|error| first.explain(error))?;
    options
        .min_class_rows
        .map_or(Ok(()), |least| drop_rare(&mut loaded, least, model.map(Reads::schema)))
        .map(|()| loaded)
}
