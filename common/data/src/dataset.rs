//! A parsed dataset, in a canonical form: files that say the same thing give equal values.

use std::collections::BTreeSet;

use ndarray::{Array2, ArrayView2, Axis};
use serde::{Deserialize, Serialize};

use crate::cells::matching::{Gaps, Values};
use crate::hierarchy::Classes;
use crate::labels::Labels;
use crate::spilled::Spilled;
use crate::{Attribute, DataError, Schema, Target};

/// What the user has said about how the rows may be split.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Partition {
    /// Rows of one group are never parted.
    pub groups: Option<Vec<u32>>,
    /// Each row's fold, numbered from 0.
    pub folds: Option<Vec<u32>>,
    /// The training rows from this one on came from a validation file.
    pub valid_from: Option<u32>,
    /// The rows from this one on came from a test file.
    pub test_from: Option<u32>,
}

/// The measures of a dataset that the cost of a run depends on.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Size {
    pub rows: usize,
    pub attributes: usize,
    /// Attributes after one-hot encoding.
    pub inputs: usize,
    pub classes: usize,
    /// The classes of all rows, ancestors included.
    pub labels: usize,
    #[serde(rename = "hierarchical", with = "crate::target::as_flag")]
    pub target: Target,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Dataset {
    pub schema: Schema,
    /// Rows by attributes: a number, or the index of a nominal value, or NaN where missing.
    pub cells: Array2<f64>,
    /// If the cells are here, `cells` has no rows.
    #[serde(skip)]
    pub spilled: Option<Spilled>,
    pub labels: Labels,
    /// Each row's number, if that is the target; otherwise empty.
    pub numbers: Vec<f64>,
    pub partition: Partition,
}

impl Dataset {
    pub fn new(schema: Schema, cells: Array2<f64>, labels: Labels, partition: Partition) -> Self {
        Self { schema, cells, spilled: None, labels, numbers: Vec::new(), partition }
    }

    pub fn rows(&self) -> usize {
        self.labels.rows()
    }

    /// Empty unless the target is a number.
    pub fn numbers_of(&self, rows: &[u32]) -> Vec<f64> {
        rows.iter().filter_map(|&row| self.numbers.get(row as usize)).copied().collect()
    }

    /// Of a dataset that is in memory.
    pub fn row(&self, row: usize) -> &[f64] {
        self.cells.row(row).to_slice().expect("cells are stored row by row")
    }

    /// A column's cells, a stretch of rows at a time.
    pub fn column_in_stretches(&self, column: usize) -> impl Iterator<Item = Vec<f64>> {
        let held = self.cells.axis_chunks_iter(Axis(0), 4096).map(move |rows| rows.column(column).to_vec());
        held.chain(self.spilled.iter().flat_map(move |own| (0..own.blocks()).map(move |block| own.read(block, column))))
    }

    pub fn column(&self, column: usize) -> Vec<f64> {
        let mut cells = Vec::with_capacity(self.rows());
        self.column_in_stretches(column).for_each(|stretch| cells.extend(stretch));
        cells
    }

    /// Shows `visit` all rows in order, some at a time.
    pub fn each_block(&self, mut visit: impl FnMut(ArrayView2<'_, f64>)) {
        let Some(spilled) = &self.spilled else { return visit(self.cells.view()) };
        for block in 0..spilled.blocks() {
            let columns = Vec::from_iter((0..self.cells.ncols()).map(|column| spilled.read(block, column)));
            visit(
                Array2::from_shape_fn((columns[0].len(), columns.len()), |(row, column)| columns[column][row]).view(),
            );
        }
    }

    /// Shows `visit` each row's number and its cells, in order.
    pub(crate) fn each_row(&self, mut visit: impl FnMut(usize, &[f64])) {
        let mut row = 0;
        self.each_block(|block| {
            for cells in block.rows() {
                visit(row, cells.to_slice().expect("cells are stored row by row"));
                row += 1;
            }
        });
    }

    /// The same with its cells in memory.
    #[must_use]
    pub fn in_memory(self) -> Self {
        if self.spilled.is_none() {
            return self;
        }
        Self { cells: self.cells_for(&Vec::from_iter(0..self.rows() as u32), &self.schema), spilled: None, ..self }
    }

    pub fn size(&self) -> Size {
        let attributes = &self.schema.attributes;
        Size {
            rows: self.rows(),
            attributes: attributes.len(),
            inputs: attributes.iter().map(|attribute| attribute.values.as_ref().map_or(1, Vec::len)).sum(),
            classes: self.schema.classes.names.len(),
            labels: self.labels.all().len(),
            target: self.schema.target(),
        }
    }

    /// The dataset that a file of only these rows (in ascending order) would give. Nominal values and flat classes
    /// that none of them has are gone, so a learner cannot tell what the other rows hold.
    #[must_use]
    pub fn training(&self, rows: &[u32]) -> Self {
        let held = if self.spilled.is_some() { &[] } else { rows };
        let mut cells = Vec::with_capacity(held.len() * self.cells.ncols());
        held.iter().for_each(|&row| cells.extend_from_slice(self.row(row as usize)));
        let mut subset = Self {
            schema: self.schema.clone(),
            cells: Array2::from_shape_vec((held.len(), self.cells.ncols()), cells).expect("whole rows were copied"),
            spilled: self.spilled.as_ref().map(|spilled| spilled.select(rows)),
            labels: self.labels.select(rows),
            numbers: self.numbers_of(rows),
            partition: Partition {
                groups: self.partition.groups.as_ref().map(|of| rows.iter().map(|&row| of[row as usize]).collect()),
                valid_from: self.partition.valid_from.map(|from| rows.partition_point(|&row| row < from) as u32),
                ..Partition::default()
            },
        };
        subset.canonicalise();
        subset
    }

    /// Sorts nominal values and flat classes, and drops those that do not occur.
    pub fn canonicalise(&mut self) {
        let columns = self.schema.attributes.iter_mut().enumerate();
        let nominal: Vec<_> = columns.filter_map(|(at, attribute)| Some((at, attribute.values.as_mut()?))).collect();
        let mut occurs: Vec<Vec<bool>> = nominal.iter().map(|(_, values)| vec![false; values.len()]).collect();
        // Row by row, which is how the cells lie in memory.
        for row in self.cells.rows() {
            for ((at, _), occurs) in nominal.iter().zip(&mut occurs).filter(|((at, _), _)| !row[*at].is_nan()) {
                occurs[row[*at] as u32 as usize] = true;
            }
        }
        for ((at, _), occurs) in nominal.iter().zip(&mut occurs) {
            let cells = self.spilled.iter().flat_map(|own| (0..own.blocks()).flat_map(|block| own.read(block, *at)));
            cells.filter(|cell| !cell.is_nan()).for_each(|value| occurs[value as usize] = true);
        }
        let numbers: Vec<(usize, Vec<u32>)> = nominal
            .into_iter()
            .zip(&occurs)
            .map(|((at, values), occurs)| (at, keep_sorted(values, occurs, |_| None)))
            .collect();
        for mut row in self.cells.rows_mut() {
            for (at, numbers) in &numbers {
                if !row[*at].is_nan() {
                    row[*at] = f64::from(numbers[row[*at] as u32 as usize]);
                }
            }
        }
        if let Some(spilled) = &mut self.spilled {
            numbers.into_iter().for_each(|(at, numbers)| spilled.renumber(at, numbers));
        }
        if self.schema.target().has_one_class() {
            let counts = self.labels.counts(self.schema.class_names().len());
            self.sort_classes(&Vec::from_iter(counts.iter().map(|&rows| rows > 0)));
        }
        self.schema.classes.trim_ontology(&mut self.labels);
    }

    /// Whole numbers go by their size, as in NumPy, so that a tie between 2 and 10 is settled alike everywhere.
    fn sort_classes(&mut self, occurs: &[bool]) {
        let (names, whole) = (&mut self.schema.classes.names, |name: &str| name.parse::<i64>().ok());
        let are_whole = names.iter().zip(occurs).all(|(name, &occurs)| !occurs || whole(name).is_some());
        self.labels.renumber(&keep_sorted(names, occurs, |name| whole(name).filter(|_| are_whole)));
    }

    /// Adds those of a model's classes that it lacks, so that predicting one of them counts as a mistake. It
    /// takes the model's positive class too, unless it has one.
    pub fn adopt_classes(&mut self, model: &Schema) -> Result<(), DataError> {
        let (ours, theirs) = (self.schema.target(), model.target());
        if ours != theirs {
            let theirs = if theirs.is_number() { "a number".into() } else { theirs.to_string() };
            return Err(DataError::new(format!("the data has {ours}, and the model predicts {theirs}")));
        }
        if ours.is_number() {
            self.schema.classes.clone_from(&model.classes);
            return Ok(());
        }
        self.schema.positive = self.schema.positive.take().or_else(|| model.positive.clone());
        if ours.has_one_class() {
            self.respell_classes(model.class_names());
        }
        self.schema.classes.add_absent(&model.classes);
        if let Classes { names, hierarchy: None, .. } = &self.schema.classes {
            self.sort_classes(&vec![true; names.len()]);
        }
        Ok(())
    }

    /// Gives each flat class the name of the known one that it matches. Several may become one.
    fn respell_classes(&mut self, known: &[String]) {
        let values = Values::new(known, &Gaps::default());
        let meant = |name: &String| values.find(name).map_or(name, |class| &known[class as usize]).clone();
        let meant = Vec::from_iter(self.schema.classes.names.iter().map(meant));
        let names = Vec::from_iter(BTreeSet::from_iter(meant.clone()));
        self.labels.renumber(&Vec::from_iter(meant.iter().map(|name| names.partition_point(|own| own < name) as u32)));
        self.schema.classes.names = names;
    }

    /// The cells of some rows as a model with the given schema reads them: a value that it never saw is missing.
    pub fn cells_for(&self, rows: &[u32], schema: &Schema) -> Array2<f64> {
        let (mut cells, mut order) = (Array2::zeros((rows.len(), self.cells.ncols())), Vec::from_iter(0..rows.len()));
        order.sort_by_key(|&place| rows[place]);
        let mut places = order.iter();
        self.each_stretch_for(&Vec::from_iter(order.iter().map(|&place| rows[place])), schema, |stretch| {
            stretch.rows().into_iter().zip(&mut places).for_each(|(row, &place)| cells.row_mut(place).assign(&row));
        });
        cells
    }

    /// Likewise for rows in ascending order, some at a time.
    pub fn each_stretch_for(&self, mut rows: &[u32], schema: &Schema, mut visit: impl FnMut(Array2<f64>)) {
        let (mut first, recode) = (0, schema.recoder(self.schema.attributes.iter()));
        self.each_block(|block| {
            let own = rows.split_off(..rows.partition_point(|&row| (row as usize) < first + block.nrows()));
            for own in own.unwrap_or_default().chunks(4096) {
                let mut cells =
                    Array2::from_shape_fn((own.len(), block.ncols()), |(i, j)| block[[own[i] as usize - first, j]]);
                recode(&mut cells);
                visit(cells);
            }
            first += block.nrows();
        });
    }

    /// The bytes that travel to workers. They are never stored, and lack spilled cells.
    pub fn to_bytes(&self) -> Vec<u8> {
        postcard::to_stdvec(self).expect("a dataset has no map or sequence of unknown length")
    }

    pub fn from_bytes(bytes: &[u8]) -> Result<Self, DataError> {
        let dataset = postcard::from_bytes(bytes).ok().filter(Self::is_sound);
        dataset.ok_or_else(|| DataError::new("the bytes are not those of a dataset"))
    }

    fn is_sound(&self) -> bool {
        let Partition { groups, folds, .. } = &self.partition;
        let coded = |(attribute, column): (&Attribute, ndarray::ArrayView1<'_, f64>)| match &attribute.values {
            Some(values) => column.iter().all(|&cell| cell.is_nan() || (cell as usize) < values.len()),
            None => true,
        };
        self.schema.is_sound()
            && self.cells.dim() == (self.labels.rows(), self.schema.attributes.len())
            && self.labels.is_sound(self.schema.classes.names.len())
            && self.numbers.len() == if self.schema.target().is_number() { self.rows() } else { 0 }
            && [groups, folds].into_iter().flatten().all(|column| column.len() == self.rows())
            && self.schema.attributes.iter().zip(self.cells.axis_iter(Axis(1))).all(coded)
    }
}

/// Keeps the names that occur, sorted by their `number` and then as text. Returns each old index's new one.
fn keep_sorted(names: &mut Vec<String>, occurs: &[bool], number: impl Fn(&str) -> Option<i64>) -> Vec<u32> {
    let kept = names.drain(..).zip(0..).filter(|&(_, old): &(_, usize)| occurs[old]);
    let mut kept = Vec::from_iter(kept.map(|(name, old)| (number(&name), name, old)));
    kept.sort_unstable();
    let mut numbers = vec![u32::MAX; occurs.len()];
    for (_, name, old) in kept {
        numbers[old] = names.len() as u32;
        names.push(name);
    }
    numbers
}
