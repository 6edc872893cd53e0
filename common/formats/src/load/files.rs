//! Opens a dataset's files, and reads them once, or twice if a glance at their first rows misled.

use std::path::Path;

use eciton_data::{DataError, Schema};

use super::builder::Builder;
use crate::loaded::Loaded;
use crate::open;
use crate::options::{Options, Source};
use crate::table::records::{DataFile, Part};
use crate::target::rare_classes::drop_rare;

/// Most files show what their columns are in this many rows. Where that proves wrong, the whole file is surveyed.
const GLANCE: usize = 500;

pub fn load(source: &Source) -> Result<Loaded, DataError> {
    load_spilling(source, false)
}

/// With `may_spill`, the cells of a large dataset are left in a temporary file.
pub fn load_spilling(source: &Source, may_spill: bool) -> Result<Loaded, DataError> {
    let (files, options) = (open(source)?, &source.options);
    let glanced = load_with(&files, options, None, GLANCE, may_spill).ok().flatten();
    glanced
        .map_or_else(|| load_whole(&files, options, None, may_spill), Ok)
        .and_then(|loaded| with_positive(loaded, options))
}

fn with_positive(mut loaded: Loaded, options: &Options) -> Result<Loaded, DataError> {
    options.positive.as_ref().map_or(Ok(()), |typed| loaded.dataset.schema.set_positive(typed)).map(|()| loaded)
}

/// Reads labelled files for a model: the result has that model's attributes, in its order and of its types, and its
/// classes beside the files' own.
pub fn load_for(schema: &Schema, source: &Source) -> Result<Loaded, DataError> {
    let source = Source { options: source.options.for_model(schema), ..source.clone() };
    let mut loaded = load_whole(&open(&source)?, &source.options, Some(schema), false)?;
    loaded.dataset.adopt_classes(schema)?;
    with_positive(loaded, &source.options)
}

/// One of a dataset's files.
struct SourceFile<'a> {
    path: &'a Path,
    part: Part,
    file: DataFile,
}

fn open(source: &Source) -> Result<Vec<SourceFile<'_>>, DataError> {
    if source.train.is_empty() {
        return Err(DataError::new("no data file is named"));
    }
    source.options.check()?;
    let mut files = Vec::new();
    for (part, inputs) in [(Part::Train, &source.train), (Part::Valid, &source.valid), (Part::Test, &source.test)] {
        for input in inputs {
            let file = open::open(input, &source.options).map_err(|error| error.in_file(input.name()))?;
            files.push(SourceFile { path: input.name(), part, file });
        }
    }
    Ok(files)
}

impl SourceFile<'_> {
    fn blame(&self, error: DataError) -> DataError {
        error.with_notes(&self.file.header.doubts).in_file(self.path)
    }
}

fn load_whole(
    files: &[SourceFile<'_>],
    options: &Options,
    schema: Option<&Schema>,
    may_spill: bool,
) -> Result<Loaded, DataError> {
    Ok(load_with(files, options, schema, usize::MAX, may_spill)?.expect("a whole survey leaves no doubt"))
}

/// Returns `None` if a survey of `surveyed` rows was not enough.
fn load_with(
    files: &[SourceFile<'_>],
    options: &Options,
    schema: Option<&Schema>,
    surveyed: usize,
    may_spill: bool,
) -> Result<Option<Loaded>, DataError> {
    let in_first = |error: DataError| files[0].blame(error);
    let mut builder = Builder::new(&files[0].file.header, options, schema, surveyed).map_err(in_first)?;
    builder.cells.may_spill = may_spill;
    for file in files {
        builder.add(&file.file, file.path, file.part).map_err(|error| file.blame(error))?;
        if builder.is_misled() {
            return Ok(None);
        }
    }
    let mut loaded = builder.finish().map_err(in_first)?;
    options.min_class_rows.map_or(Ok(()), |least| drop_rare(&mut loaded, least, schema)).map(|()| Some(loaded))
}
