//! Stacks files into a dataset.

use std::path::Path;

use ndarray::Array2;

use super::decode::Decoder;
use super::format;
use super::labels::{LabelReader, check_discrete};
use super::layout::{Finder, Layout};
use super::markers::{Marker, Part};
use super::nominal::{Coder, Dictionary, KEEP_WORD};
use super::table::{DataFile, Declaration, Header, Record};
use super::terms::Terms;
use super::{ColumnType, Options, Source, number, ontology};
use crate::error::quote;
use crate::{Attribute, Classes, DataError, Dataset, Labels, Partition, Schema, limits};

/// Most files show what their columns are in this many rows. Where that proves wrong, the whole file is surveyed.
const GLANCE: usize = 500;

#[derive(Debug)]
pub struct Loaded {
    pub dataset: Dataset,
    pub notices: Vec<String>,
}

pub fn load(source: &Source) -> Result<Loaded, DataError> {
    let (files, options) = (open(source)?, &source.options);
    load_with(&files, options, None, GLANCE).ok().flatten().map_or_else(|| load_whole(&files, options, None), Ok)
}

/// Reads labelled files for a model: the result has that model's attributes, in its order and of its types, and its
/// classes beside the files' own.
pub fn load_for(schema: &Schema, source: &Source) -> Result<Loaded, DataError> {
    let source = Source { options: source.options.for_model(schema), ..source.clone() };
    let mut loaded = load_whole(&open(&source)?, &source.options, Some(schema))?;
    loaded.dataset.adopt_classes(schema)?;
    Ok(loaded)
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
    let mut files = Vec::new();
    for (part, inputs) in [(Part::Train, &source.train), (Part::Valid, &source.valid), (Part::Test, &source.test)] {
        for input in inputs {
            let file = format::open(input, &source.options).map_err(|error| error.in_file(input.name()))?;
            files.push(SourceFile { path: input.name(), part, file });
        }
    }
    Ok(files)
}

impl SourceFile<'_> {
    fn blame(&self, error: DataError) -> DataError {
        error.with_doubts(&self.file.header.doubts).in_file(self.path)
    }
}

fn load_whole(files: &[SourceFile<'_>], options: &Options, schema: Option<&Schema>) -> Result<Loaded, DataError> {
    Ok(load_with(files, options, schema, usize::MAX)?.expect("a whole survey leaves no doubt"))
}

/// Returns `None` if a survey of `surveyed` rows was not enough.
fn load_with(
    files: &[SourceFile<'_>],
    options: &Options,
    schema: Option<&Schema>,
    surveyed: usize,
) -> Result<Option<Loaded>, DataError> {
    let in_first = |error: DataError| files[0].blame(error);
    let mut builder = Builder::new(&files[0].file.header, options, schema, surveyed).map_err(in_first)?;
    let mut starts = [None; 3];
    for file in files {
        starts[file.part as usize].get_or_insert(builder.labels.rows() as u32);
        builder.add(file).map_err(|error| file.blame(error))?;
        if builder.doubtful && surveyed != usize::MAX {
            return Ok(None);
        }
    }
    builder.finish(starts[1], starts[2]).map(Some).map_err(in_first)
}

struct Builder<'a> {
    options: &'a Options,
    surveyed: usize,
    doubtful: bool,
    layout: Layout,
    target: LabelReader,
    /// Whether the file or the user has said that the target is nominal.
    target_declared: bool,
    dictionaries: Vec<Dictionary>,
    cells: Vec<f64>,
    labels: Labels,
    group: Option<Marker>,
    fold: Option<Marker>,
    notices: Vec<String>,
}

impl<'a> Builder<'a> {
    fn new(header: &Header, options: &'a Options, schema: Option<&Schema>, surveyed: usize) -> Result<Self, DataError> {
        let mut notices = Vec::new();
        let layout = match schema {
            Some(schema) => Layout::of_model(schema, options.target.as_deref()),
            None => Layout::of_file(header, options, &mut notices)?,
        };
        let finder = Finder::new(header);
        let column = finder.find(&layout.target)?;
        let declaration = &header.columns[column].declaration;
        let known = schema.map(|schema| &schema.classes).filter(|classes| classes.hierarchy.is_some());
        let target = match (&options.hierarchy, declaration, known) {
            (Some(file), ..) => LabelReader::Hierarchical(
                ontology::read(file, options.encoding.as_deref()).map_err(|error| error.in_file(file.name()))?,
            ),
            (None, Declaration::Hierarchical(classes), _) | (None, _, Some(classes)) => {
                LabelReader::Hierarchical(Terms::new(Classes::clone(classes)))
            }
            _ => LabelReader::Flat(Dictionary::open(schema.map_or(&[], Schema::class_names))),
        };
        let known_values = |attribute: &Attribute| Dictionary::open(attribute.values.as_deref().unwrap_or_default());
        let is_typed = options.types.keys().any(|name| finder.all(name).is_ok_and(|columns| columns.contains(&column)));
        Ok(Self {
            options,
            surveyed,
            doubtful: false,
            layout,
            target,
            target_declared: is_typed || schema.is_some() || matches!(declaration, Declaration::Nominal(_)),
            dictionaries: schema.iter().flat_map(|schema| &schema.attributes).map(known_values).collect(),
            cells: Vec::new(),
            labels: Labels::default(),
            group: options.group.as_deref().map(Marker::new),
            fold: options.fold.as_deref().map(Marker::new),
            notices,
        })
    }

    fn add(&mut self, SourceFile { path, part, file }: &SourceFile<'_>) -> Result<(), DataError> {
        let mut notices = Vec::new();
        let mut decoder = Decoder::new(file, self.options, &mut self.layout.predictors, self.surveyed, &mut notices)?;
        let is_glance = self.surveyed != usize::MAX;
        self.doubtful |= decoder.doubtful;
        if self.doubtful && is_glance {
            return Ok(());
        }
        self.dictionaries.resize_with(self.layout.predictors.len(), Dictionary::default);
        let (header, mut records) = (&file.header, file.records()?);
        let finder = Finder::new(header);
        let target = finder.find(&self.layout.target)?;
        let mut coder = Coder::new(header, target, limits::FLAT_CLASSES);
        self.group.iter_mut().chain(&mut self.fold).try_for_each(|marker| marker.begin_file(header, &finder, *part))?;
        let (mut record, mut labels) = (Record::default(), Vec::new());
        let (before, mut unlabelled) = (self.labels.rows(), 0);
        while records.read(&mut record)? {
            self.target.read(&record, target, &mut coder, &mut labels)?;
            if labels.is_empty() {
                unlabelled += 1;
                continue;
            }
            let room = |cause: &str| DataError::at(record.line, format!("the data has {cause}"));
            if self.cells.len().max(self.labels.all().len()) > limits::CELLS {
                return Err(room(&format!("more than {} cells, the limit", limits::CELLS)));
            }
            self.cells.try_reserve(self.dictionaries.len()).map_err(|_| room("more cells than fit in memory"))?;
            decoder.decode(&record, &mut self.dictionaries, is_glance, &mut self.cells)?;
            self.labels.push(&labels);
            self.group.iter_mut().chain(&mut self.fold).try_for_each(|marker| marker.read(&record))?;
        }
        self.dictionaries.iter_mut().for_each(Dictionary::end_file);
        notices.extend(self.target.end_file());
        notices.extend(self.group.as_ref().and_then(Marker::shared_groups));
        let name = quote(&self.layout.target.name);
        if self.labels.rows() == before {
            return Err(DataError::new(format!("no row has a label in the column {name}")));
        }
        if header.separator.is_some() {
            self.doubtful |=
                self.dictionaries.iter().flat_map(|words| &words.values).any(|word| number::spelling(word).is_some());
        }
        let word = coder.taken_for_missing.map(|word| format!(", as {} is read as missing; {KEEP_WORD}", quote(&word)));
        let left_out = format!("{unlabelled} row(s) with no label in {name} are left out{}", word.unwrap_or_default());
        notices.extend((unlabelled > 0).then_some(left_out));
        let all = header.notices.iter().chain(&header.doubts).cloned().chain(notices).chain(decoder.notices());
        self.notices
            .extend(all.map(|notice| if before > 0 { format!("{}: {notice}", path.display()) } else { notice }));
        Ok(())
    }

    fn finish(mut self, valid_from: Option<u32>, test_from: Option<u32>) -> Result<Loaded, DataError> {
        let (rows, target) = (self.labels.rows(), self.layout.target.name);
        if self.dictionaries.is_empty() {
            let advice = "if the file has more columns, name their `separator` (--separator)";
            return Err(DataError::new(format!("no column is left to predict {} from; {advice}", quote(&target))));
        }
        let classes = self.target.into_classes();
        if classes.target().has_one_class() {
            if !self.target_declared {
                check_discrete(&target, &classes.names, rows)?;
            }
            let joined = classes.names.iter().find(|name| name.contains(['@', ';', '|']));
            let advice = "is read as one class; for several labels a row, give a `hierarchy` (--hierarchy)";
            self.notices.extend(joined.map(|name| format!("the label {} {advice}", quote(name))));
        }
        let attributes =
            self.layout.predictors.into_iter().zip(self.dictionaries).map(|(predictor, words)| Attribute {
                name: predictor.key.name,
                values: (predictor.kind == Some(ColumnType::Nominal)).then_some(words.values),
            });
        let schema = Schema {
            attributes: attributes.collect(),
            target_name: target,
            classes,
            missing: self.options.missing.clone(),
        };
        let groups = self.group.map(|marker| marker.into_groups(rows));
        let folds = self.fold.and_then(|marker| marker.into_folds(rows));
        let partition = Partition { groups, folds, valid_from, test_from };
        self.cells.shrink_to_fit();
        let cells = Array2::from_shape_vec((rows, schema.attributes.len()), self.cells).expect("whole rows were read");
        let mut dataset = Dataset { schema, cells, labels: self.labels, partition };
        dataset.canonicalise();
        self.notices.extend(dataset.oddities());
        if let Some(from) = test_from {
            self.notices.extend(dataset.unseen_by(&dataset.training(&Vec::from_iter(0..from)).schema));
        }
        Ok(Loaded { dataset, notices: self.notices })
    }
}
