//! Joins files into a dataset, or streams one file's rows to a model.

use ndarray::Array2;

use super::decode::{Coder, Decoder, Dictionary};
use super::format;
use super::labels::{LabelReader, check_discrete};
use super::layout::{Finder, Layout};
use super::markers::{Marker, Part};
use super::table::{Declaration, Record, Records};
use super::{ColumnType, Input, Options, Source, number, ontology};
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
    load_with(source, None, GLANCE).ok().flatten().map_or_else(|| load_whole(source, None), Ok)
}

/// Reads labelled files for a model: the result has that model's attributes, in its order and of its types, and its
/// classes beside the files' own.
pub fn load_for(schema: &Schema, source: &Source) -> Result<Loaded, DataError> {
    let mut loaded = load_whole(source, Some(schema))?;
    loaded.dataset.adopt_classes(schema)?;
    Ok(loaded)
}

fn load_whole(source: &Source, schema: Option<&Schema>) -> Result<Loaded, DataError> {
    Ok(load_with(source, schema, usize::MAX)?.expect("a whole survey leaves no doubt"))
}

/// Returns `None` if a survey of `surveyed` rows was not enough.
fn load_with(source: &Source, schema: Option<&Schema>, surveyed: usize) -> Result<Option<Loaded>, DataError> {
    let first = source.train.first().ok_or_else(|| DataError::new("no data file is named"))?;
    let in_first = |error: DataError| error.in_file(first.path());
    let mut builder = Builder::new(first, &source.options, schema, surveyed).map_err(in_first)?;
    let mut starts = [None; 3];
    for (part, inputs) in [(Part::Train, &source.train), (Part::Valid, &source.valid), (Part::Test, &source.test)] {
        for input in inputs {
            starts[part as usize].get_or_insert(builder.labels.rows() as u32);
            builder.add(input, part).map_err(|error| error.in_file(input.path()))?;
            if builder.doubtful && surveyed != usize::MAX {
                return Ok(None);
            }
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
    fn new(first: &Input, options: &'a Options, schema: Option<&Schema>, surveyed: usize) -> Result<Self, DataError> {
        let (header, _) = format::open(first, options)?;
        let mut notices = Vec::new();
        let layout = match schema {
            Some(schema) => Layout::of_model(schema, options.target.as_deref()),
            None => Layout::of_file(&header, options, &mut notices)?,
        };
        let finder = Finder::new(&header);
        let column = finder.find(&layout.target)?;
        let declaration = &header.columns[column].declaration;
        let known = schema.map(|schema| &schema.classes).filter(|classes| classes.hierarchy.is_some());
        let target = match (&options.hierarchy, declaration, known) {
            (Some(path), ..) => {
                ontology::read(&path.into(), options.encoding.as_deref()).map_err(|e| e.in_file(path))?
            }
            (None, Declaration::Hierarchical(classes), _) | (None, _, Some(classes)) => {
                LabelReader::hierarchical(Classes::clone(classes), &[])
            }
            _ => LabelReader::Flat(Dictionary::default()),
        };
        let is_typed = options.types.keys().any(|name| finder.all(name).is_ok_and(|columns| columns.contains(&column)));
        Ok(Self {
            options,
            surveyed,
            doubtful: false,
            layout,
            target,
            target_declared: is_typed || schema.is_some() || matches!(declaration, Declaration::Nominal(_)),
            dictionaries: Vec::new(),
            cells: Vec::new(),
            labels: Labels::default(),
            group: options.group.as_deref().map(Marker::new),
            fold: options.fold.as_deref().map(Marker::new),
            notices,
        })
    }

    fn add(&mut self, input: &Input, part: Part) -> Result<(), DataError> {
        let mut notices = Vec::new();
        let mut decoder = Decoder::new(input, self.options, &mut self.layout.predictors, self.surveyed, &mut notices)?;
        let is_glance = self.surveyed != usize::MAX;
        self.doubtful |= decoder.doubtful;
        if self.doubtful && is_glance {
            return Ok(());
        }
        self.dictionaries.resize_with(self.layout.predictors.len(), Dictionary::default);
        let (header, mut records) = format::open(input, self.options)?;
        let finder = Finder::new(&header);
        let target = finder.find(&self.layout.target)?;
        let mut coder = Coder::new(&header, target, limits::FLAT_CLASSES);
        self.group.iter_mut().chain(&mut self.fold).try_for_each(|marker| marker.begin_file(&header, &finder, part))?;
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
        notices.extend(self.group.as_ref().and_then(Marker::shared_groups));
        let name = quote(&self.layout.target.name);
        if self.labels.rows() == before {
            return Err(DataError::new(format!("no row has a label in the column {name}")));
        }
        if header.separator.is_some() {
            self.doubtful |=
                self.dictionaries.iter().flat_map(|words| &words.values).any(|word| number::spelling(word).is_some());
        }
        notices.extend((unlabelled > 0).then(|| format!("{unlabelled} row(s) with no label in {name} are left out")));
        let all = header.notices.iter().cloned().chain(notices).chain(decoder.notices());
        self.notices.extend(
            all.map(|notice| if before > 0 { format!("{}: {notice}", input.path().display()) } else { notice }),
        );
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
        let schema = Schema { attributes: attributes.collect(), target_name: target, classes };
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

/// A file's rows one at a time, as a model reads them. The file needs no target column.
pub struct Rows {
    input: Input,
    records: Box<dyn Records>,
    decoder: Decoder,
    dictionaries: Vec<Dictionary>,
    carried: Vec<usize>,
    record: Record,
    /// The first line that follows a row of empty cells.
    gap: Option<u64>,
}

impl Rows {
    /// `carry` names columns whose text is passed through.
    pub fn open(schema: &Schema, input: &Input, options: &Options, carry: &[String]) -> Result<Self, DataError> {
        let open = || {
            let mut predictors = Layout::of_model(schema, None).predictors;
            let decoder = Decoder::new(input, options, &mut predictors, usize::MAX, &mut Vec::new())?;
            let (header, records) = format::open(input, options)?;
            let finder = Finder::new(&header);
            let carried = carry.iter().map(|name| finder.one(name)).collect::<Result<_, _>>()?;
            let closed = |attribute: &Attribute| Dictionary::closed(attribute.values.as_deref().unwrap_or_default());
            let dictionaries = schema.attributes.iter().map(closed).collect();
            Ok(Self {
                input: input.clone(),
                records,
                decoder,
                dictionaries,
                carried,
                record: Record::default(),
                gap: None,
            })
        };
        open().map_err(|error: DataError| error.in_file(input.path()))
    }

    /// Fills `cells` with the next row. Returns `false` at the end.
    pub fn read(&mut self, cells: &mut Vec<f64>) -> Result<bool, DataError> {
        cells.clear();
        let read = self.records.read(&mut self.record).and_then(|more| match more {
            true => {
                self.gap = self.gap.or(self.record.follows_gap.then_some(self.record.line));
                self.decoder.decode(&self.record, &mut self.dictionaries, false, cells).map(|()| true)
            }
            false => Ok(false),
        });
        read.map_err(|error| error.in_file(self.input.path()))
    }

    /// The carried cells of the row just read.
    pub fn carried(&self) -> impl Iterator<Item = &str> {
        self.carried.iter().map(|&column| self.record.cell(column))
    }

    pub fn notices(&self) -> Vec<String> {
        let gap =
            self.gap.map(|line| format!("rows of empty cells, such as that above line {line}, are not predicted"));
        self.decoder.notices().into_iter().chain(gap).collect()
    }
}
