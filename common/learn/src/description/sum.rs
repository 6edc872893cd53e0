//! Trees whose leaves add up, as boosting makes them.

use eciton_data::{Attribute, Schema};
use serde::{Deserialize, Serialize};

use crate::invalid::{Invalid, ensure};

/// A number for each value of a nominal attribute, such as the mean target of its rows. Model files hold it as it is.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Lookup {
    pub attribute: usize,
    pub numbers: Vec<f32>,
    /// For a missing value. One that has this number too need not be named in the schema.
    pub otherwise: f32,
}

impl Lookup {
    #[inline]
    pub fn of(&self, cell: f64) -> f32 {
        if cell.is_nan() { self.otherwise } else { self.numbers[cell as usize] }
    }

    /// The values that it tells from a missing one, with their numbers.
    pub fn named(&self) -> impl Iterator<Item = (usize, f32)> {
        self.numbers.iter().copied().enumerate().filter(|&(_, number)| number != self.otherwise)
    }

    pub fn fits(&self, schema: &Schema) -> bool {
        let values = schema.attributes.get(self.attribute).and_then(|attribute| attribute.values.as_ref());
        values.is_some_and(|values| values.len() == self.numbers.len())
            && self.numbers.iter().chain([&self.otherwise]).all(|number| number.is_finite())
    }
}

/// How the binary trees of an ensemble add up. In place of probabilities, a leaf has what it adds to each output's
/// total.
pub struct Sum {
    /// The total that each output starts with.
    pub base: Vec<f64>,
    /// The trees test these as further numeric attributes, which follow the schema's and are never missing.
    pub lookups: Vec<Lookup>,
    /// Whether the total is the logarithm of a number.
    pub is_logarithm: bool,
    /// Sentences on what it was trained for.
    pub remarks: Vec<String>,
    /// The model's schema with an attribute for each lookup, which the trees are described by.
    pub schema: Schema,
}

impl Sum {
    /// Each lookup comes with a name for people.
    pub fn new(base: Vec<f64>, lookups: Vec<(String, Lookup)>, is_logarithm: bool, schema: &Schema) -> Self {
        let (mut schema, (names, lookups)): (_, (Vec<_>, _)) = (schema.clone(), lookups.into_iter().unzip());
        schema.attributes.extend(names.into_iter().map(|name| Attribute::new(name, None)));
        Self { base, lookups, is_logarithm, remarks: Vec::new(), schema }
    }

    /// The lookup that a tree means by this attribute, if it is none of the model's own.
    pub fn lookup(&self, attribute: usize) -> Option<&Lookup> {
        self.lookups.get(attribute.checked_sub(self.schema.attributes.len() - self.lookups.len())?)
    }

    /// A row as the trees read it.
    pub fn widened(&self, row: &[f64]) -> Vec<f64> {
        row.iter().copied().chain(self.lookups.iter().map(|lookup| lookup.of(row[lookup.attribute]).into())).collect()
    }

    pub(super) fn check(&self, schema: &Schema) -> Result<(), Invalid> {
        ensure(self.base.len() == schema.outputs(), "a sum has a base for each output")?;
        ensure(self.lookups.iter().all(|lookup| lookup.fits(schema)), "a lookup has a number for each value")
    }
}

/// Turns totals, each times `unit`, into outputs. With one class a row they go through a softmax. With several, each
/// goes through the logistic function, and no class gets more than a parent.
pub fn link(totals: &mut [f64], unit: f64, schema: &Schema) {
    if schema.target().is_number() {
        totals[0] *= unit;
    } else if schema.target().has_one_class() {
        let most = totals.iter().copied().fold(f64::MIN, f64::max);
        totals.iter_mut().for_each(|total| *total = libm::exp(unit * (*total - most)));
        let sum: f64 = totals.iter().sum();
        totals.iter_mut().for_each(|share| *share /= sum);
    } else {
        for class in 0..totals.len() {
            let own = 1.0 / (1.0 + libm::exp(-unit * totals[class]));
            totals[class] = schema.parents(class).iter().map(|&parent| totals[parent as usize]).fold(own, f64::min);
        }
    }
}
