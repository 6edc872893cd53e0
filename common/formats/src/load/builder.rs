//! Stacks the rows of files into a dataset.

use eciton_data::{Attribute, DataError, Dataset, Labels, Partition, Schema, Truth, Weights, limits, quote};

use super::cells::Gathered;
use super::row_lines::{Places, file_name};
use crate::annotations::AnnotatedGenes;
use crate::columns::decode::Decoder;
use crate::columns::groups::Marker;
use crate::columns::nominal::Dictionary;
use crate::columns::roles::{Layout, Predictor, gene_column};
use crate::columns::{identifiers, number};
use crate::loaded::Loaded;
use crate::ontology::edges;
use crate::ontology::terms::Terms;
use crate::options::{ColumnType, Options, Task};
use crate::table::{DataFile, Declaration, Header, Key, Part};
use crate::target::class::ClassColumn;
use crate::target::hierarchy::TermColumn;
use crate::target::labels::LabelColumns;
use crate::target::number::NumberColumn;
use crate::target::reader::TargetReader;

pub(super) struct Builder<'a> {
    options: &'a Options,
    surveyed: usize,

    predictors: Vec<Predictor>,
    target: Box<dyn TargetReader>,
    dictionaries: Vec<Dictionary>,
    pub cells: Gathered,
    labels: Labels,
    numbers: Vec<f64>,
    weights: Vec<f64>,
    /// The first row of each part.
    starts: [Option<u32>; 3],
    group: Option<Marker>,
    fold: Option<Marker>,
    places: Places,
    notices: Vec<String>,
}

/// The reader of a target that is one column.
fn column_reader(
    key: Key,
    header: &Header,
    options: &Options,
    model: Option<&Schema>,
) -> Result<Box<dyn TargetReader>, DataError> {
    let column = header.find(&key).map_err(|error| match model {
        Some(model) if model.is_of_annotations() => DataError::new(
            "the model was trained with annotations; name them (--annotations), and their `hierarchy` (--hierarchy)",
        ),
        _ => error,
    })?;
    let declaration = &header.columns[column].declaration;
    let is_typed_as = |wanted: &[ColumnType]| {
        let mut types = options.types.iter().filter(|(_, kind)| wanted.contains(kind));
        types.any(|(name, _)| header.all(name).is_ok_and(|all| all.contains(&column)))
    };
    if options.is_regression() {
        let both = format!(
            "the target {} is declared nominal in `types` (--type), and regression needs a number",
            quote(&key.name)
        );
        return if is_typed_as(&[ColumnType::Nominal]) {
            Err(DataError::new(both))
        } else {
            Ok(Box::new(NumberColumn(key)))
        };
    }
    let known = model.map(|model| model.classes()).filter(|classes| classes.hierarchy.is_some());
    let terms = match (&options.hierarchy, declaration, known) {
        (Some(file), ..) => edges::read(file, options.encoding.as_deref())?,
        (None, Declaration::Hierarchical(classes), _) | (None, _, Some(classes)) => Terms::new(classes.clone()),
        _ => {
            let is_declared = options.task == Some(Task::Classification)
                || is_typed_as(&[ColumnType::Nominal, ColumnType::Numeric])
                || matches!(declaration, Declaration::Nominal(_));
            return Ok(Box::new(ClassColumn::new(key, is_declared, model)));
        }
    };
    Ok(Box::new(TermColumn::new(key, terms)))
}

impl<'a> Builder<'a> {
    /// `header` is the first file's. Each file's first `surveyed` rows settle what its columns are.
    pub fn new(
        header: &Header,
        options: &'a Options,
        model: Option<&Schema>,
        surveyed: usize,
    ) -> Result<Self, DataError> {
        let mut notices = Vec::new();
        let labels =
            if options.is_regression() { None } else { LabelColumns::find(header, options, model, &mut notices)? };
        let Layout { predictors, target } = match model {
            Some(model) => Layout::of_model(model, options.target.as_deref()),
            None => {
                Layout::of_file(header, options, labels.as_ref().map_or(&[], |labels| &labels.columns), &mut notices)?
            }
        };
        let target: Box<dyn TargetReader> = match (labels, &options.annotations) {
            (Some(labels), _) => Box::new(labels),
            (None, Some(file)) => {
                Box::new(AnnotatedGenes::new(header.key(gene_column(header, options)?), file, options, model)?)
            }
            (None, None) => column_reader(target, header, options, model)?,
        };
        let known_values = |attribute: &Attribute| Dictionary::open(attribute.values.as_deref().unwrap_or_default());
        Ok(Self {
            options,
            surveyed,

            predictors,
            target,
            dictionaries: model.iter().flat_map(|model| &model.attributes).map(known_values).collect(),
            cells: Gathered::default(),
            labels: Labels::default(),
            numbers: Vec::new(),
            weights: Vec::new(),
            starts: [None; 3],
            group: options.group.as_deref().map(Marker::new),
            fold: options.fold.as_deref().map(Marker::new),
            places: Places::default(),
            notices,
        })
    }

    /// A model's columns get one notice for all, from [`Dataset::surprises`].
    fn is_for_model(&self) -> bool {
        self.predictors.iter().any(|predictor| predictor.is_of_model)
    }

    /// Fails if only a survey of all rows can settle what was found. The caller then starts again with one.
    fn check_survey(&self, is_in_doubt: bool) -> Result<(), DataError> {
        if is_in_doubt && self.surveyed != usize::MAX {
            Err(DataError::new("too few rows were surveyed"))
        } else {
            Ok(())
        }
    }

    pub fn add(&mut self, file: &DataFile, part: Part) -> Result<(), DataError> {
        self.starts[part as usize].get_or_insert(self.labels.rows() as u32);
        let mut notices = Vec::new();
        if self.labels.rows() == 0 {
            self.notices.extend(identifiers::leave_out(file, self.options, &mut self.predictors)?);
        }
        self.places.begin_file(&file.name);
        let header = &file.header;
        let weight = self.options.weight.as_ref().or(file.header.weight.as_ref());
        let weight = weight.map(|name| header.one(name).map(|column| header.key(column))).transpose()?;
        let beside = [self.target.number_column(), weight.as_ref()];
        let mut decoder = Decoder::new(file, self.options, &mut self.predictors, beside, self.surveyed, &mut notices)?;
        let is_glance = self.surveyed != usize::MAX;
        self.check_survey(decoder.doubtful)?;
        self.dictionaries.resize_with(self.predictors.len(), Dictionary::default);
        let mut records = file.records()?;
        self.target.begin_file(header, part)?;
        self.group.iter_mut().chain(&mut self.fold).try_for_each(|marker| marker.begin_file(header, part))?;
        let mut labels = Vec::new();
        let (before, mut unlabelled, mut weightless) = (self.labels.rows(), 0, 0);
        while let Some(record) = records.next()? {
            labels.clear();
            let number = decoder.target(record, is_glance)?;
            let weight = decoder.weight(record, is_glance);
            if weight == Ok(0.0) {
                weightless += 1;
                continue;
            }
            if number.is_some_and(f64::is_nan) || !self.target.read(record, &mut labels)? {
                unlabelled += 1;
                continue;
            }
            let width = self.dictionaries.len();
            if (self.labels.rows() * width).max(self.labels.all().len()) > limits::CELLS {
                return Err(DataError::at(
                    record.line,
                    format!("the data has more than {} cells, the limit", limits::CELLS),
                ));
            }
            decoder.decode(record, &mut self.dictionaries, is_glance, self.cells.add_row(width, record)?)?;
            self.weights.push(weight?);
            self.labels.push(&labels);
            self.numbers.extend(number);
            self.places.add_row(record.line);
            self.group.iter_mut().chain(&mut self.fold).try_for_each(|marker| marker.read(record))?;
        }
        let lack = self.target.lack();
        if self.labels.rows() == before {
            return Err(DataError::new(if unlabelled == 0 && weightless > 0 {
                "all weights are zero".into()
            } else if unlabelled == 0 {
                "no row has a label, as the file has no rows".into()
            } else {
                format!("no row has a label: each has {lack}")
            }));
        }
        // Annotations say why each row is left out.
        notices.extend(
            (unlabelled > 0 && self.options.annotations.is_none())
                .then(|| format!("left out: {unlabelled} row(s) with {lack}")),
        );
        notices.extend((weightless > 0).then(|| format!("left out: {weightless} row(s) with a weight of 0")));
        notices.extend(self.target.end_file()?);
        notices.extend(self.group.as_ref().and_then(Marker::shared_groups));
        self.dictionaries.iter_mut().for_each(Dictionary::end_file);
        let mut values = self.dictionaries.iter().flat_map(|words| &words.values);
        self.check_survey(header.separator.is_some() && values.any(|word| number::spelling(word).is_some()))?;
        notices.extend(if self.is_for_model() { Vec::new() } else { decoder.notices() });
        let all = header.notices.iter().chain(&header.option_hints).cloned().chain(notices);
        self.notices
            .extend(all.map(|notice| if before > 0 { format!("{}: {notice}", file_name(&file.name)) } else { notice }));
        Ok(())
    }

    pub fn finish(mut self) -> Result<Loaded, DataError> {
        let (rows, [_, valid_from, test_from]) = (self.labels.rows(), self.starts);
        if self.dictionaries.is_empty() {
            let advice = "; if the file has more columns, name their `separator` (--separator)";
            let left_out = self.notices.iter().find(|notice| notice.contains("is left out"));
            let why = left_out.map_or(advice.into(), |notice| format!(": {notice}"));
            return Err(DataError::new(format!("no column is left to predict from{why}")));
        }
        let is_for_model = self.is_for_model();
        let groups = self.group.map(|marker| marker.into_groups(rows)).or_else(|| self.target.groups());
        let (target, classes) = self.target.finish(rows, &mut self.notices)?;
        let attributes = self.predictors.into_iter().zip(self.dictionaries).map(|(predictor, words)| {
            Attribute::new(predictor.key.name, (predictor.kind == Some(ColumnType::Nominal)).then_some(words.values))
        });
        let mut schema = Schema::new(attributes.collect(), target, classes);
        schema.missing.clone_from(&self.options.missing);
        let folds = self.fold.and_then(|marker| marker.into_folds(rows));
        let partition = Partition { groups, folds, valid_from, test_from };
        let cells = self.cells.finish(schema.attributes.len())?;
        let truth =
            if schema.target().is_number() { Truth::Numbers(self.numbers) } else { Truth::Classes(self.labels) };
        let mut dataset = Dataset { schema, cells, truth, weights: Weights::new(self.weights), partition };
        dataset.canonicalise();
        if !is_for_model {
            self.notices.extend(dataset.oddities(&|row| self.places.of(row)));
        }
        if let Some(from) = test_from {
            self.notices.extend(dataset.unseen_by(&dataset.training(&Vec::from_iter(0..from)).schema));
        }
        Ok(Loaded { dataset, notices: self.notices })
    }
}
