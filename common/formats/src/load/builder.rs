//! Stacks the rows of files into a dataset.

use std::sync::Arc;

use eciton_data::words::count;
use eciton_data::{
    Attribute, DataError, Dataset, DateOrder, Labels, Partition, Reads, Schema, Truth, Weights, limits, quote, ranks,
    refuse,
};

use super::cells::Gathered;
use super::row_lines::RowLines;
use crate::columns::{Context, Decoder, Dictionary, Layout, Predictor, SplitColumn, Standing, identifiers};
use crate::hits::{describe_groups, describe_hits, read_hits};
use crate::input::file_name;
use crate::notation::number;
use crate::table::{DataFile, Header, Key, Part};
use crate::target::reader::ClassReader;
use crate::{ColumnType, Loaded, Options, target};

#[derive(Default)]
pub(super) struct Builder<'a> {
    options: Options,
    /// How many of each file's first rows settle what its columns are.
    surveyed: usize,
    /// A model's columns get one notice for all, from [`Dataset::surprises`].
    model: Option<&'a dyn Reads>,
    predictors: Vec<Predictor>,
    target: Key,
    /// The target if it is a number, and the column of times.
    number: Option<Predictor>,
    time: Option<Predictor>,
    /// The order of dates, once a file or the model has shown it.
    dates: Option<DateOrder>,
    /// `None` if the target is a number.
    classes: Option<Box<dyn ClassReader>>,
    dictionaries: Vec<Dictionary>,
    pub cells: Gathered,
    labels: Labels,
    numbers: Vec<f64>,
    weights: Vec<f64>,
    times: Vec<f64>,
    /// The first row of each part.
    starts: [Option<u32>; 3],
    group: Option<SplitColumn>,
    fold: Option<SplitColumn>,
    ids: Vec<String>,
    /// Whether the rows are known by those.
    has_names: bool,
    left_out: Vec<usize>,
    row_lines: RowLines,
    notices: Vec<String>,
}

impl<'a> Builder<'a> {
    /// `header` is the first file's.
    pub fn new(
        header: &Header,
        options: &Options,
        model: Option<&'a dyn Reads>,
        surveyed: usize,
    ) -> Result<Self, DataError> {
        let mut notices = Vec::new();
        let (Layout { mut predictors, target }, classes) = target::find(header, options, model, &mut notices)?;
        if options.only_target {
            // A dataset has at least one attribute.
            let absent = Predictor::new(Key { name: String::new(), occurrence: usize::MAX }, Some(ColumnType::Numeric));
            predictors = vec![Predictor { standing: Standing::Unread, ..absent }];
        }
        let known_values = |attribute: &Attribute| Dictionary::open(attribute.values.as_deref().unwrap_or_default());
        let (schema, numeric) = (model.map(Reads::schema), |key| Predictor::new(key, Some(ColumnType::Numeric)));
        let mut number = classes.is_none().then(|| numeric(target.clone()));
        if let Some((number, schema)) = number.as_mut().zip(schema) {
            (number.unit, number.standing) = (schema.target_unit.clone(), Standing::OfModel);
        }
        let time = options.time.as_ref().map(|name| header.one(name)).transpose()?;
        let is_date = |column| {
            options.types.iter().any(|(name, &kind)| kind == ColumnType::Date && header.one(name) == Ok(column))
        };
        let time = time.map(|column| {
            Predictor::new(
                header.key(column),
                Some(if is_date(column) { ColumnType::Date } else { ColumnType::Numeric }),
            )
        });
        Ok(Self {
            options: options.clone(),
            surveyed,
            model,
            predictors,
            target,
            number,
            time,
            dates: schema.and_then(|schema| schema.dates),
            classes,
            dictionaries: schema.iter().flat_map(|model| &model.attributes).map(known_values).collect(),
            group: options.group.as_deref().map(SplitColumn::new),
            has_names: header.id.is_some(),
            fold: options.fold.as_deref().map(SplitColumn::new),
            notices,
            ..Self::default()
        })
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
        let (header, before, mut notices) = (&file.header, self.labels.rows(), Vec::new());
        self.starts[part as usize].get_or_insert(before as u32);
        if before == 0 && !self.options.only_target {
            self.notices.extend(identifiers::leave_out(file, &mut self.predictors)?);
        }
        self.row_lines.begin_file(&file.name);

        let weight = self.options.weight.as_ref().or(header.weight.as_ref());
        let weight = weight.map(|name| header.one(name)).transpose()?;
        let mut weight = weight.map(|column| Predictor::new(header.key(column), Some(ColumnType::Numeric)));
        // No split looks at the time of a test row.
        let others = [self.number.as_mut(), weight.as_mut(), self.time.as_mut().filter(|_| part != Part::Test)];
        let context = Context { options: &self.options, model: self.model, dates: self.dates, surveyed: self.surveyed };
        let mut decoder = Decoder::new(file, context, &mut self.predictors, others, &mut notices)?;
        self.dates = self.dates.or(decoder.dates);
        self.check_survey(decoder.needs_all_rows)?;
        self.dictionaries.resize_with(self.predictors.len(), Dictionary::default);
        self.classes.iter_mut().try_for_each(|classes| classes.begin_file(header, part))?;
        self.group.iter_mut().chain(&mut self.fold).try_for_each(|column| column.begin_file(header, part))?;
        let (mut records, mut labels, mut unlabelled, mut weightless) = (file.records()?, Vec::new(), 0, 0);
        let id = self.options.id.as_ref().and_then(|name| header.one(name).ok()).or(header.id);
        let has_ids = id.is_some() || self.options.id.is_some();
        while let Some(record) = records.next()? {
            labels.clear();
            let number = decoder.target(record)?;
            let weight = decoder.weight(record);
            if let Ok(0.0) = weight {
                weightless += 1;
                self.left_out.push(self.left_out.len() + self.labels.rows());
                continue;
            }
            let has_classes = self.classes.as_mut().map_or(Ok(true), |classes| classes.read(record, &mut labels))?;
            if !has_classes || number.is_some_and(f64::is_nan) {
                unlabelled += 1;
                self.left_out.push(self.left_out.len() + self.labels.rows());
                continue;
            }
            let width = self.dictionaries.len();
            limits::check(self.labels.all().len(), limits::CELLS, "labels")
                .and_then(|()| self.cells.make_room(width, record))
                .map_err(|why| DataError::at(record.line, format!("the data has {why}")))?;
            decoder.decode(record, &mut self.dictionaries, self.cells.add_row(width, record)?)?;
            self.weights.push(weight?);
            self.labels.push(&labels);
            self.numbers.extend(number);
            self.times.extend(decoder.time(record)?);
            self.ids.extend(has_ids.then(|| id.map_or("", |column| record.cell(column)).to_owned()));
            self.row_lines.add_row(record.line);
            self.group.iter_mut().chain(&mut self.fold).try_for_each(|column| column.read(record))?;
        }
        let no_number = || format!("no number in {}", quote(&self.target.name));
        let lack = self.classes.as_ref().map_or_else(no_number, |classes| classes.lack());
        if self.labels.rows() == before {
            return Err(DataError::new(match (unlabelled, weightless) {
                (0, 0) => "no row has a label, as the file has no rows".into(),
                (0, _) => "all weights are zero".into(),
                _ => format!("no row has a label: each has {lack}"),
            }));
        }
        notices.extend(records.notices());
        // Annotations say why each row is left out.
        if unlabelled > 0 && self.options.annotations.is_none() {
            notices.push(format!("left out: {} with {lack}", count(unlabelled, "rows")));
        }
        let weightless =
            (weightless > 0).then(|| format!("left out: {} with a weight of 0", count(weightless, "rows")));
        notices.extend(weightless.map(|notice| notice + "; they get no `row` number in a study's files"));
        notices.extend(self.classes.as_mut().map_or(Ok(Vec::new()), |classes| classes.end_file())?);
        notices.extend(self.group.as_ref().and_then(SplitColumn::shared_groups));
        self.dictionaries.iter_mut().for_each(Dictionary::end_file);
        let mut values = self.dictionaries.iter().flat_map(|words| &words.values);
        self.check_survey(header.separator.is_some() && values.any(|word| number::spelling(word).is_some()))?;
        notices.extend(if self.model.is_some() { Vec::new() } else { decoder.notices() });
        let all = header.notices.iter().chain(&header.option_hints).cloned().chain(notices);
        // The test rows of a later release are in files that have been gone through already.
        let is_repeated = part == Part::Test && self.options.test_annotations.is_some();
        let prefix = if before > 0 && !is_repeated { file_name(&file.name) + ": " } else { String::new() };
        let known = if is_repeated { self.notices.clone() } else { Vec::new() };
        self.notices.extend(all.filter(|notice| !known.contains(notice)).map(|notice| format!("{prefix}{notice}")));
        Ok(())
    }

    pub fn finish(mut self) -> Result<Loaded, DataError> {
        let (rows, [_, valid_from, test_from]) = (self.labels.rows(), self.starts);
        if self.dictionaries.is_empty() {
            let advice = "; if the file has more columns, name their `separator` (--separator)";
            let left_out = self.notices.iter().find(|notice| notice.contains("is left out"));
            let why = left_out.map_or(advice.into(), |notice| format!(": {notice}"));
            refuse!("no column is left to predict from{why}");
        }

        let groups = self.group.map(|column| column.into_groups(rows)).or_else(|| self.classes.as_ref()?.groups());
        let (target, classes, truth) =
            match self.classes.map(|classes| classes.finish(rows, &mut self.notices)).transpose()? {
                Some((name, classes)) => (name, Some(classes), Truth::Classes(self.labels)),
                None => (self.target.name, None, Truth::Numbers(self.numbers)),
            };
        let attributes = self.predictors.into_iter().zip(self.dictionaries).map(|(predictor, words)| {
            let values = Vec::from_iter(words.values);
            let mut attribute =
                Attribute::new(predictor.key.name, (predictor.kind == Some(ColumnType::Nominal)).then_some(values));
            attribute.unit = predictor.unit;
            attribute
        });
        let mut schema = Schema::new(attributes.collect(), target, classes);
        schema.missing.clone_from(&self.options.missing);
        (schema.target_unit, schema.dates) = (self.number.and_then(|number| number.unit), self.dates);
        let given = self.fold.and_then(|column| column.into_folds(rows));
        // The rows of a test file come last.
        self.times.resize(if self.time.is_some() { rows } else { 0 }, f64::MAX);
        let times = self.time.map(|_| ranks(&self.times));
        let partition = Partition { groups, folds: given, times, valid_from, test_from };
        let cells = self.cells.finish(schema.attributes.len())?;
        let mut dataset =
            Dataset { weights: Weights::new(self.weights), partition, ..Dataset::new(schema, cells, truth) };
        dataset.canonicalise();
        if self.has_names && self.ids.len() == rows {
            let hits = self.options.hits.as_ref().map(|input| read_hits(input, &self.options).map(Arc::new));
            dataset.name_rows(&self.ids, hits.transpose()?);
        }
        let is_for_training = self.model.is_none() && self.options.only_part != Some(Part::Test);
        self.notices.extend((is_for_training && dataset.hits.is_some()).then(|| describe_hits(&dataset)));
        if let Some(identity) = self.options.group_identity {
            dataset.group_similar(identity);
            self.notices.push(describe_groups(&dataset, identity));
        }
        if self.model.is_none() && !self.options.only_target {
            self.notices.extend(dataset.oddities(&|row| self.row_lines.of(row)));
        }
        if let Some(from) = test_from {
            self.notices.extend(dataset.unseen_by(&dataset.training(&Vec::from_iter(0..from)).schema));
        }
        Ok(Loaded { dataset, notices: self.notices, ids: self.ids, left_out: self.left_out })
    }
}
