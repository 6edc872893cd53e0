//! Datasets from a program's memory. They equal those of a file with the same values.

use std::collections::BTreeMap;
use std::fmt::Display;

use ndarray::{Array2, ArrayView2, Axis};

use super::builder::Loaded;
use super::layout::{Finder, Layout};
use super::nominal::{Dictionary, canonical};
use super::table::{Column, Declaration, Header, composed};
use crate::declared::{Declared, LABELS};
use crate::error::quote;
use crate::{Attribute, Classes, DataError, Dataset, Labels, Partition, Schema, limits};

/// Named columns of equal length: the attributes of some rows.
#[derive(Clone, Debug, Default)]
pub struct Table {
    attributes: Vec<Attribute>,
    columns: Vec<Vec<f64>>,
}

/// Numbers some words as they come. An empty one is missing.
fn codes(words: impl IntoIterator<Item = impl Display>) -> (Vec<String>, Vec<Option<u32>>) {
    let mut dictionary = Dictionary::default();
    let code = |word: &str| (!word.is_empty()).then(|| canonical(word));
    let codes = words.into_iter().map(|word| dictionary.code(code(word.to_string().trim())?)).collect();
    (dictionary.values, codes)
}

fn tidy(name: &str) -> String {
    composed(name.trim()).into()
}

fn refuse<T>(cause: String) -> Result<T, DataError> {
    Err(DataError::new(cause))
}

impl Table {
    pub fn new() -> Self {
        Self::default()
    }

    /// Rows by numeric attributes. They are named `column1`, `column2` and so on, as in a file with no header.
    pub fn from_array(cells: ArrayView2<'_, f64>) -> Self {
        let columns = (1..).zip(cells.columns());
        columns.fold(Self::new(), |table, (number, cells)| table.numeric(&format!("column{number}"), cells.to_vec()))
    }

    /// Adds a column of numbers. NaN or `None` is missing.
    #[must_use]
    pub fn numeric(mut self, name: &str, cells: impl IntoIterator<Item = impl Into<Option<f64>>>) -> Self {
        // Adding zero turns -0 into 0. With one NaN for all, equal data then has equal bytes.
        let cell = |cell: Option<f64>| cell.filter(|cell| !cell.is_nan()).map_or(f64::NAN, |cell| cell + 0.0);
        self.attributes.push(Attribute { name: tidy(name), values: None });
        self.columns.push(cells.into_iter().map(Into::into).map(cell).collect());
        self
    }

    /// Adds a column of categories. Empty text is missing.
    #[must_use]
    pub fn nominal(mut self, name: &str, cells: impl IntoIterator<Item = impl Display>) -> Self {
        let (values, codes) = codes(cells);
        self.attributes.push(Attribute { name: tidy(name), values: Some(values) });
        self.columns.push(codes.into_iter().map(|code| code.map_or(f64::NAN, f64::from)).collect());
        self
    }

    /// Rows by attributes.
    fn cells(&self) -> Result<Array2<f64>, DataError> {
        let Some(rows) = self.columns.first().map(Vec::len) else { return refuse("the table has no columns".into()) };
        if self.columns.len() > limits::ATTRIBUTES || rows * self.columns.len() > limits::CELLS {
            let (columns, cells) = (limits::ATTRIBUTES, limits::CELLS);
            return refuse(format!("the table is past the limit of {columns} columns and {cells} cells"));
        }
        for (Attribute { name, values }, cells) in self.attributes.iter().zip(&self.columns) {
            let fault = if cells.len() != rows {
                format!("has {} rows, and the first column {rows}", cells.len())
            } else if values.as_ref().is_some_and(|values| values.len() > limits::VALUES) {
                format!("has more than {} values, the limit", limits::VALUES)
            } else if let Some(row) = cells.iter().position(|cell| cell.is_infinite()) {
                format!("is infinite in row {row}")
            } else {
                continue;
            };
            return refuse(format!("the column {} {fault}", quote(name)));
        }
        Ok(Array2::from_shape_fn((rows, self.columns.len()), |(row, column)| self.columns[column][row]))
    }
}

/// What is to be predicted, for each row of a [`Table`].
#[derive(Clone, Debug)]
pub struct Truth {
    name: String,
    classes: Classes,
    labels: Labels,
}

/// Takes each row's classes. A row must have one.
fn labels(rows: impl Iterator<Item = Result<Vec<u32>, DataError>>) -> Result<Labels, DataError> {
    let checked = |(row, classes): (usize, Result<Vec<u32>, _>)| match classes? {
        classes if classes.is_empty() => refuse(format!("row {row} has no class")),
        classes => Ok(classes),
    };
    rows.enumerate().map(checked).collect()
}

impl Truth {
    /// One class for each row. `name` is what a file would call the column.
    pub fn classes(name: &str, rows: impl IntoIterator<Item = impl Display>) -> Result<Self, DataError> {
        let (names, codes) = codes(rows);
        if names.len() > limits::FLAT_CLASSES {
            return refuse(format!("there are more than {} classes, the limit", limits::FLAT_CLASSES));
        }
        let labels = labels(codes.into_iter().map(|code| Ok(Vec::from_iter(code))))?;
        Ok(Self { name: tidy(name), classes: Classes { names, hierarchy: None }, labels })
    }

    /// For each label, its name and whether each row has it.
    pub fn labels(
        columns: impl IntoIterator<Item = (impl Display, impl IntoIterator<Item = bool>)>,
    ) -> Result<Self, DataError> {
        let columns =
            Vec::from_iter(columns.into_iter().map(|(name, cells)| (tidy(&name.to_string()), Vec::from_iter(cells))));
        let classes = Declared::of_columns(columns.iter().map(|(name, _)| (None, &**name)))?;
        let by_name = BTreeMap::from_iter(columns);
        let rows = by_name[&classes.names[0]].len();
        if let Some((name, cells)) = by_name.iter().find(|(_, cells)| cells.len() != rows) {
            return refuse(format!(
                "the label {} has {} rows, and {} has {rows}",
                quote(name),
                cells.len(),
                quote(&classes.names[0])
            ));
        }
        let of_row = |row: usize| {
            Vec::from_iter((0..).zip(by_name.values()).filter(|(_, cells)| cells[row]).map(|(class, _)| class))
        };
        Ok(Self { name: LABELS.into(), classes, labels: (0..rows).map(of_row).collect() })
    }

    /// Some classes of a hierarchy for each row.
    pub fn hierarchy(
        name: &str,
        edges: impl IntoIterator<Item = (impl Display, impl Display)>,
        rows: impl IntoIterator<Item = impl IntoIterator<Item = impl Display>>,
    ) -> Result<Self, DataError> {
        let mut declared = Declared::default();
        for (parent, child) in edges {
            match (&*tidy(&parent.to_string()), &*tidy(&child.to_string())) {
                (_, "") => return refuse("an edge of the hierarchy has no child".into()),
                ("", top) => declared.edge("root", top)?,
                (parent, child) => declared.edge(parent, child)?,
            }
        }
        let classes = declared.build()?;
        let hierarchy = classes.hierarchy.as_ref().expect("it was built as one");
        let (mut known, mut marks) = (Dictionary::closed(&classes.names), vec![false; classes.names.len()]);
        let mut number = |class: String| {
            let unknown = || DataError::new(format!("{} is not a class of the hierarchy", quote(&class)));
            known.code(tidy(&class)).ok_or_else(unknown)
        };
        let labels = labels(rows.into_iter().map(|row| {
            let mut own = row.into_iter().map(|class| number(class.to_string())).collect::<Result<_, _>>()?;
            hierarchy.close(&mut own, &mut marks);
            Ok(own)
        }))?;
        Ok(Self { name: tidy(name), classes, labels })
    }
}

pub fn load_table(table: &Table, Truth { name, classes, labels }: Truth) -> Result<Loaded, DataError> {
    let cells = table.cells()?;
    if cells.nrows() != labels.rows() || labels.rows() == 0 {
        return refuse(format!("the table has {} rows, and {} have classes", cells.nrows(), labels.rows()));
    }
    let schema =
        Schema { attributes: table.attributes.clone(), target_name: name, classes, missing: None, empty_first: false };
    let mut dataset = Dataset { schema, cells, labels, partition: Partition::default() };
    dataset.canonicalise();
    Ok(Loaded { notices: dataset.oddities(), dataset })
}

/// The place among `ours` of each of a model's attributes. They are matched by name, as a file's columns are.
fn places(ours: &[Attribute], model: &Schema) -> Result<Vec<usize>, DataError> {
    let columns = ours.iter().map(|each| Column { name: each.name.clone(), declaration: Declaration::None });
    let header = Header { columns: columns.collect(), ..Header::default() };
    let (finder, mut places) = (Finder::new(&header), Vec::new());
    let sort = |attribute: &Attribute| if attribute.values.is_some() { "nominal" } else { "numeric" };
    for (predictor, theirs) in Layout::of_model(model, None).predictors.iter().zip(&model.attributes) {
        let place = finder.find(&predictor.key)?;
        let (name, ours, theirs) = (quote(&theirs.name), sort(&ours[place]), sort(theirs));
        if ours != theirs {
            return refuse(format!("the column {name} is {ours}, and the model takes it as {theirs}"));
        }
        places.push(place);
    }
    Ok(places)
}

/// A table's rows as a model reads them.
pub fn table_for(model: &Schema, table: &Table) -> Result<Array2<f64>, DataError> {
    let (cells, places) = (table.cells()?, places(&table.attributes, model)?);
    let mut cells = Array2::from_shape_fn((cells.nrows(), places.len()), |(row, at)| cells[[row, places[at]]]);
    model.recode(&mut cells, places.iter().map(|&place| &table.attributes[place]));
    Ok(cells)
}

/// Like [`load_for`](super::load_for), for a dataset that has no file.
pub fn dataset_for(model: &Schema, dataset: &Dataset) -> Result<Dataset, DataError> {
    let places = places(&dataset.schema.attributes, model)?;
    let attributes = places.iter().map(|&place| dataset.schema.attributes[place].clone()).collect();
    let mut adapted = Dataset {
        schema: Schema { attributes, ..dataset.schema.clone() },
        cells: dataset.cells.select(Axis(1), &places).as_standard_layout().into_owned(),
        labels: dataset.labels.clone(),
        partition: Partition::default(),
    };
    adapted.adopt_classes(model).map(|()| adapted)
}
