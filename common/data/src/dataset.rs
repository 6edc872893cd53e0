//! A parsed dataset, in a canonical form: files that say the same thing give equal values.

use std::collections::BTreeSet;
use std::sync::Arc;

use ndarray::Array2;
use serde::{Deserialize, Serialize};

use crate::chronology::ranks;
use crate::{
    Cells, Classes, DataError, Gaps, Hits, Labels, Scale, Schema, Target, Truth, Values, Weights, other_ending,
};

/// What the user has said about how the rows may be split.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Partition {
    /// Rows of one group are never parted.
    pub groups: Option<Vec<u32>>,
    /// Each row's fold, numbered from 0.
    pub folds: Option<Vec<u32>>,
    /// Each row's rank in time. No row is then tested by a model that has learnt from one of its time, or a later one.
    pub times: Option<Vec<u32>>,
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
    /// 0 for a number.
    pub classes: usize,
    /// The classes of all rows, ancestors included.
    pub labels: usize,
    pub target: Target,
    /// Whether some rows count more than others.
    pub is_weighted: bool,
    /// How many of the rows came from test files.
    #[doc(hidden)]
    #[serde(default)]
    pub test_rows: usize,
    /// Whether the rows are proteins with the hits of an aligner.
    #[doc(hidden)]
    #[serde(default)]
    pub has_hits: bool,
}

impl Size {
    /// How many numbers a model gives for a row.
    pub fn outputs(&self) -> usize {
        if self.target.is_number() { 1 } else { self.classes }
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Dataset {
    pub schema: Schema,
    pub cells: Cells,
    pub truth: Truth,
    pub weights: Weights,
    pub partition: Partition,
    /// Each row's gene or protein; empty unless the rows [have names](Self::name_rows).
    pub names: Vec<String>,
    pub hits: Option<Arc<Hits>>,
}

impl Dataset {
    /// Its rows all count the same, and may be split in any way.
    pub fn new(schema: Schema, cells: Cells, truth: Truth) -> Self {
        let (weights, partition, names, hits) = Default::default();
        Self { schema, cells, truth, weights, partition, names, hits }
    }

    pub fn rows(&self) -> usize {
        self.truth.rows()
    }

    /// Those that are from no test file come first.
    pub fn training_rows(&self) -> usize {
        self.partition.test_from.map_or(self.rows(), |from| from as usize)
    }

    /// A row's cells, which must be dense.
    #[inline]
    pub fn row(&self, row: usize) -> &[f64] {
        self.cells.dense().row(row).to_slice().expect("cells are stored row by row")
    }

    /// Each row's classes. With a numeric target, no row has any.
    #[inline]
    pub fn labels(&self) -> &Labels {
        if let Truth::Classes(labels) = &self.truth { labels } else { Labels::NONE }
    }

    /// Empty unless the target is a number.
    #[inline]
    pub fn numbers(&self) -> &[f64] {
        if let Truth::Numbers(numbers) = &self.truth { numbers } else { &[] }
    }

    /// The numeric target of some rows; empty for any other target.
    pub fn numbers_of(&self, rows: &[u32]) -> Vec<f64> {
        rows.iter().filter_map(|&row| self.numbers().get(row as usize)).copied().collect()
    }

    /// The mean and the deviation of the target, if it is a number.
    pub fn scale(&self) -> Option<Scale> {
        self.schema.target().is_number().then(|| Scale::of(self.numbers(), &self.weights))
    }

    pub fn size(&self) -> Size {
        let attributes = &self.schema.attributes;
        Size {
            rows: self.rows(),
            attributes: attributes.len(),
            inputs: attributes.iter().map(|attribute| attribute.values.as_ref().map_or(1, Vec::len)).sum(),
            classes: self.schema.classes().names.len(),
            labels: self.labels().all().len(),
            target: self.schema.target(),
            is_weighted: self.weights.unequal().is_some(),
            test_rows: self.rows().saturating_sub(self.training_rows()),
            has_hits: self.hits.is_some(),
        }
    }

    /// Gives each row a weight, and leaves out those whose weight is 0.
    pub fn with_weights(mut self, mut weights: Vec<f64>) -> Result<Self, DataError> {
        if weights.len() != self.rows() {
            refuse!("there are {} weights for {} rows", weights.len(), self.rows());
        }
        for (row, &weight) in weights.iter().enumerate() {
            Weights::check(weight).map_err(|cause| DataError::new(format!("in row {row}, {cause}")))?;
        }
        let kept = Vec::from_iter((0..weights.len() as u32).filter(|&row| weights[row as usize] > 0.0));
        if kept.is_empty() {
            refuse!("all weights are zero");
        } else if kept.len() < weights.len() {
            self = self.training(&kept);
            weights.retain(|&weight| weight > 0.0);
        }
        Ok(Self { weights: Weights::new(weights), ..self })
    }

    /// The dataset that a file of only these rows (in ascending order) would give. Nominal values and flat classes
    /// that none of them has are gone, so a learner cannot tell what the other rows hold. Its weights have a mean of 1.
    #[must_use]
    pub fn training(&self, rows: &[u32]) -> Self {
        let names = Vec::from_iter(rows.iter().filter_map(|&row| self.names.get(row as usize)).cloned());
        let mut subset = Self {
            hits: self.hits.as_ref().map(|hits| hits.among(&names).into()),
            names,
            schema: self.schema.clone(),
            cells: self.cells.select(rows),
            truth: self.truth.select(rows),
            weights: self.weights.select(rows),
            partition: Partition {
                groups: self.partition.groups.as_ref().map(|of| rows.iter().map(|&row| of[row as usize]).collect()),
                times: self
                    .partition
                    .times
                    .as_ref()
                    .map(|of| ranks(&Vec::from_iter(rows.iter().map(|&row| of[row as usize].into())))),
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
        let (nominal, values): (Vec<_>, Vec<_>) =
            columns.filter_map(|(at, attribute)| Some((at, attribute.values.as_mut()?))).unzip();
        let mut occurs = Vec::from_iter(values.iter().map(|values| vec![false; values.len()]));
        self.cells.each_value(&nominal, |place, value| occurs[place][value] = true);
        let numbers = values.into_iter().zip(&occurs).map(|(values, occurs)| keep_sorted(values, occurs, |_| None));
        self.cells.renumber(nominal.into_iter().zip(numbers).collect());
        let Some((classes, labels)) = self.classes_mut() else { return };
        let occurs = Vec::from_iter(labels.counts(classes.names.len()).into_iter().map(|rows| rows > 0));
        match &classes.hierarchy {
            None => sort_classes(classes, labels, &occurs),
            Some(hierarchy) if hierarchy.ontology => classes.keep(&occurs, labels),
            Some(_) => {}
        }
    }

    /// The classes and each row's labels; `None` if the target is a number.
    pub fn classes_mut(&mut self) -> Option<(&mut Classes, &mut Labels)> {
        if let Truth::Classes(labels) = &mut self.truth { Some((self.schema.classes.as_mut()?, labels)) } else { None }
    }

    /// Adds those of a model's classes that it lacks, so that predicting one of them counts as a mistake. It
    /// takes the model's positive class too, unless it has one.
    pub fn adopt_classes(&mut self, model: &Schema) -> Result<(), DataError> {
        let (ours, theirs) = (self.schema.target(), model.target());
        if ours != theirs {
            let theirs = if theirs.is_number() { "a number".into() } else { theirs.to_string() };
            refuse!("the data has {ours}, and the model predicts {theirs}");
        }
        self.schema.positive = self.schema.positive.take().or_else(|| model.positive.clone());
        let Some((classes, labels)) = self.classes_mut() else {
            // Outputs are matched by name, and a number's has the name of its target.
            self.schema.target_name.clone_from(&model.target_name);
            return Ok(());
        };
        if ours.has_one_class() {
            respell_classes(classes, labels, model.class_names());
        }
        classes.add_absent(model.classes());
        if ours.has_one_class() {
            sort_classes(classes, labels, &vec![true; classes.names.len()]);
        }
        Ok(())
    }

    /// The cells of some rows as a model with the given schema reads them: a value that it never saw is missing.
    pub fn cells_for(&self, rows: &[u32], schema: &Schema) -> Array2<f64> {
        let (mut cells, mut order) =
            (Array2::zeros((rows.len(), self.schema.attributes.len())), Vec::from_iter(0..rows.len()));
        order.sort_by_key(|&place| rows[place]);
        let mut places = order.iter();
        self.each_stretch_for(&Vec::from_iter(order.iter().map(|&place| rows[place])), schema, |stretch| {
            stretch.rows().into_iter().zip(&mut places).for_each(|(row, &place)| cells.row_mut(place).assign(&row));
        });
        cells
    }

    /// Like [`Self::cells_for`], but for rows in ascending order, some at a time.
    pub fn each_stretch_for(&self, mut rows: &[u32], schema: &Schema, mut visit: impl FnMut(Array2<f64>)) {
        let (mut first, recode) = (0, schema.recoder(self.schema.attributes.iter()));
        self.cells.each_block(|block| {
            let own = rows.split_off(..rows.partition_point(|&row| (row as usize) < first + block.nrows()));
            if let Some(own @ [_, ..]) = own {
                let mut cells =
                    Array2::from_shape_fn((own.len(), block.ncols()), |(i, j)| block[[own[i] as usize - first, j]]);
                recode(&mut cells);
                visit(cells);
            }
            first += block.nrows();
        });
    }

    /// The bytes that travel to workers. They are never stored.
    pub fn to_bytes(&self) -> Vec<u8> {
        postcard::to_stdvec(self).expect("its cells are not spilled")
    }

    pub fn from_bytes(bytes: &[u8]) -> Result<Self, DataError> {
        let dataset = postcard::from_bytes(bytes).ok().filter(Self::is_sound);
        dataset.ok_or_else(|| DataError::new("the bytes are not those of a dataset"))
    }

    fn is_sound(&self) -> bool {
        let (Partition { groups, folds, times, .. }, attributes) = (&self.partition, &self.schema.attributes);
        let (nominal, counts): (Vec<_>, Vec<_>) =
            attributes.iter().enumerate().filter_map(|(at, own)| Some((at, own.values.as_ref()?.len()))).unzip();
        let mut is_sound = self.schema.is_sound()
            && self.cells.shape() == (self.rows(), attributes.len())
            && !matches!(&self.cells, Cells::Sparse(cells) if !cells.is_sound())
            && self.labels().is_sound(self.schema.classes().names.len())
            && matches!(self.truth, Truth::Numbers(_)) == self.schema.target().is_number()
            && self.weights.is_sound(self.rows())
            && (self.names.len() == self.rows() || self.names.is_empty() && self.hits.is_none())
            && self.hits.as_ref().is_none_or(|hits| hits.is_sound())
            && [groups, folds, times].into_iter().flatten().all(|column| column.len() == self.rows());
        if is_sound {
            self.cells.each_value(&nominal, |place, value| is_sound &= value < counts[place]);
        }
        is_sound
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

/// Whole numbers go by their size, as in NumPy, so that a tie between 2 and 10 is settled alike everywhere.
fn sort_classes(Classes { names, .. }: &mut Classes, labels: &mut Labels, occurs: &[bool]) {
    let whole = |name: &str| name.parse::<i64>().ok();
    let are_whole = names.iter().zip(occurs).all(|(name, &occurs)| !occurs || whole(name).is_some());
    labels.renumber(&keep_sorted(names, occurs, |name| whole(name).filter(|_| are_whole)));
}

/// Gives each flat class the name of the known one that it matches. Several may become one.
fn respell_classes(Classes { names, .. }: &mut Classes, labels: &mut Labels, known: &[String]) {
    let values = Values::new(known, &Gaps::default());
    let meant = |name: &String| {
        values
            .find(name)
            .or_else(|| values.find(&other_ending(name)))
            .map_or(name, |class| &known[class as usize])
            .clone()
    };
    let meant = Vec::from_iter(names.iter().map(meant));
    *names = Vec::from_iter(BTreeSet::from_iter(meant.clone()));
    labels.renumber(&Vec::from_iter(meant.iter().map(|name| names.partition_point(|own| own < name) as u32)));
}
