//! The columns that a learner sees in place of a dataset's attributes: some of those, and others constructed from them.

use std::collections::HashSet;

use ndarray::Array2;
use serde::{Deserialize, Serialize};

use crate::{Attribute, Cells, Dataset, Schema, Sparse, SparseColumn};

/// The most attributes of one crossing.
pub const CROSSED: usize = 3;
/// A combination with fewer training rows counts as missing. So a model never names one that only one row has.
const LEAST_ROWS: usize = 2;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Operation {
    Sum,
    Difference,
    Product,
    Ratio,
}

impl Operation {
    pub const ALL: [Self; 4] = [Self::Difference, Self::Ratio, Self::Product, Self::Sum];

    /// As people and most languages write it.
    pub fn sign(self) -> char {
        match self {
            Self::Sum => '+',
            Self::Difference => '-',
            Self::Product => '*',
            Self::Ratio => '/',
        }
    }

    /// Missing if either is, if it divides by 0, or if it is too large for a number.
    #[inline]
    pub fn of(self, left: f64, right: f64) -> f64 {
        let cell = match self {
            Self::Sum => left + right,
            Self::Difference => left - right,
            Self::Product => left * right,
            Self::Ratio => left / right,
        };
        if cell.is_finite() { cell + 0.0 } else { f64::NAN }
    }
}

/// One value of each attribute of a crossing, and zeros after those.
pub type Combination = [u32; CROSSED];

/// Model files hold it as it is.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Column {
    Attribute(usize),
    /// Of two numeric attributes.
    Arithmetic(Operation, usize, usize),
    /// Of nominal attributes. Its values are these combinations of theirs, which ascend; any other is missing.
    Crossing(Vec<usize>, Vec<Combination>),
}

impl Column {
    /// The attributes that it is made from.
    pub fn sources(&self) -> Vec<usize> {
        match *self {
            Self::Attribute(attribute) => vec![attribute],
            Self::Arithmetic(_, left, right) => vec![left, right],
            Self::Crossing(ref attributes, _) => attributes.clone(),
        }
    }

    /// Such as `debt / income` or `job & city`. A name that is more than a word stands in brackets.
    pub fn name(&self, schema: &Schema) -> String {
        let sign = match *self {
            Self::Attribute(attribute) => return schema.attributes[attribute].name.clone(),
            Self::Arithmetic(operation, ..) => operation.sign(),
            Self::Crossing(..) => '&',
        };
        let operand = |attribute: usize| {
            let name = &schema.attributes[attribute].name;
            if name.contains([' ', '+', '*', '/', '&']) { format!("({name})") } else { name.clone() }
        };
        Vec::from_iter(self.sources().into_iter().map(operand)).join(&format!(" {sign} "))
    }

    fn attribute(&self, schema: &Schema) -> Attribute {
        match self {
            &Self::Attribute(attribute) => schema.attributes[attribute].clone(),
            Self::Arithmetic(..) => Attribute::new(self.name(schema), None),
            Self::Crossing(attributes, known) => {
                let word = |(&attribute, &value): (&usize, &u32)| {
                    let own = schema.attributes[attribute].value(value as usize);
                    // Quotes keep two combinations from having one name.
                    if own.contains(['&', '"']) { format!("\"{}\"", own.replace('"', "\"\"")) } else { own.into() }
                };
                let values = known.iter().map(|own| Vec::from_iter(attributes.iter().zip(own).map(word)).join(" & "));
                Attribute::new(self.name(schema), Some(values.collect()))
            }
        }
    }

    /// `cell` gives a row's cell of an attribute.
    #[inline]
    pub fn of(&self, cell: impl Fn(usize) -> f64) -> f64 {
        match *self {
            Self::Attribute(attribute) => cell(attribute),
            Self::Arithmetic(operation, left, right) => operation.of(cell(left), cell(right)),
            Self::Crossing(ref attributes, ref known) => {
                let place = combination(attributes, cell).and_then(|own| known.binary_search(&own).ok());
                place.map_or(f64::NAN, |place| place as f64)
            }
        }
    }

    /// Its cell in each row.
    pub fn cells(&self, dataset: &Dataset) -> Vec<f64> {
        match *self {
            Self::Attribute(attribute) => dataset.cells.column(attribute),
            _ => by_rows(dataset, &self.sources(), |cell| self.of(cell)),
        }
    }

    fn fits(&self, schema: &Schema) -> bool {
        let values = |attribute: usize| schema.attributes.get(attribute).map(|own| own.values.as_ref().map(Vec::len));
        match *self {
            Self::Attribute(attribute) => values(attribute).is_some(),
            Self::Arithmetic(_, left, right) => [left, right].map(values) == [Some(None); 2],
            Self::Crossing(ref attributes, ref known) => {
                let has_values = |(place, &attribute): (usize, &usize)| {
                    values(attribute)
                        .flatten()
                        .is_some_and(|count| known.iter().all(|own| (own[place] as usize) < count))
                };
                (2..=CROSSED).contains(&attributes.len())
                    && attributes.iter().enumerate().all(has_values)
                    && known.is_sorted_by(|a, b| a < b)
            }
        }
    }
}

/// `None` if a cell is missing.
#[inline]
fn combination(attributes: &[usize], cell: impl Fn(usize) -> f64) -> Option<Combination> {
    let mut all = Combination::default();
    for (value, &attribute) in all.iter_mut().zip(attributes) {
        *value = Some(cell(attribute)).filter(|cell| !cell.is_nan())? as u32;
    }
    Some(all)
}

/// Something of each row, which `of` makes from the row's cells of some attributes.
fn by_rows<T>(dataset: &Dataset, attributes: &[usize], of: impl Fn(&dyn Fn(usize) -> f64) -> T) -> Vec<T> {
    let columns = Vec::from_iter(attributes.iter().map(|&attribute| dataset.cells.column(attribute)));
    let place = |attribute| attributes.iter().position(|&own| own == attribute).expect("no other is read");
    (0..dataset.rows()).map(|row| of(&|attribute| columns[place(attribute)][row])).collect()
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Columns(pub Vec<Column>);

impl Columns {
    /// Gives each crossing the combinations of these training rows. No column depends on their target. `None` if a column
    /// does not suit their attributes.
    pub fn fitted(columns: Vec<Column>, training: &Dataset) -> Option<Self> {
        let mut columns = Some(Self(columns)).filter(|own| own.fits(&training.schema))?;
        for column in &mut columns.0 {
            let Column::Crossing(attributes, known) = column else { continue };
            let all = by_rows(training, attributes, |cell| combination(attributes, cell));
            let mut all = Vec::from_iter(all.into_iter().flatten());
            all.sort_unstable();
            *known = all.chunk_by(|a, b| a == b).filter(|same| same.len() >= LEAST_ROWS).map(|same| same[0]).collect();
        }
        columns.0.retain(|column| !matches!(column, Column::Crossing(_, known) if known.is_empty()));
        Some(columns)
    }

    pub fn fits(&self, schema: &Schema) -> bool {
        !self.0.is_empty() && self.0.iter().all(|column| column.fits(schema))
    }

    /// That of a table with these columns. A constructed one gets `'` added if an attribute has its name.
    pub fn schema(&self, schema: &Schema) -> Schema {
        let taken = HashSet::<&str>::from_iter(schema.attributes.iter().map(|attribute| &*attribute.name));
        let attribute = |column: &Column| {
            let mut own = column.attribute(schema);
            while !matches!(column, Column::Attribute(_)) && taken.contains(&*own.name) {
                own.name.push('\'');
            }
            own
        };
        Schema { attributes: self.0.iter().map(attribute).collect(), ..schema.clone() }
    }

    /// From whole rows of so many attributes, one after another, to its own in the same way.
    pub fn cells(&self, cells: &[f64], attributes: usize) -> Vec<f64> {
        let mut all = Vec::with_capacity(cells.len() / attributes * self.0.len());
        for row in cells.chunks_exact(attributes) {
            all.extend(self.0.iter().map(|column| column.of(|attribute| row[attribute])));
        }
        all
    }

    /// Likewise, from rows by attributes.
    pub fn matrix(&self, cells: &Array2<f64>) -> Array2<f64> {
        Array2::from_shape_fn((cells.nrows(), self.0.len()), |(row, at)| {
            self.0[at].of(|attribute| cells[[row, attribute]])
        })
    }

    /// The same rows with these columns. Sparse cells stay sparse.
    pub fn dataset(&self, dataset: Dataset) -> Dataset {
        let rows = dataset.rows();
        let cells = if let Cells::Sparse(Sparse { columns, .. }) = &dataset.cells {
            let sparse = |column: &Column| {
                if let &Column::Attribute(attribute) = column {
                    return columns[attribute].clone();
                }
                SparseColumn::from_iter(column.cells(&dataset))
            };
            Cells::Sparse(Sparse { rows, columns: self.0.iter().map(sparse).collect() })
        } else {
            let mut all = Vec::with_capacity(rows * self.0.len());
            dataset
                .cells
                .each_row(|_, row| all.extend(self.0.iter().map(|column| column.of(|attribute| row[attribute]))));
            Cells::Dense(Array2::from_shape_vec((rows, self.0.len()), all).expect("each row has each column"))
        };
        Dataset { schema: self.schema(&dataset.schema), cells, ..dataset }
    }
}
