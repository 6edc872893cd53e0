//! The columns that boosted trees test. Each turns a cell into a code of one byte, where 0 is for a missing cell.

use std::collections::BTreeSet;

use eciton_data::Schema;
use eciton_learn::description::{Condition, Lookup, Operator};
use serde::{Deserialize, Serialize};

use super::loss::outputs;

/// The highest code.
pub const LAST: u8 = u8::MAX;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Column {
    /// The code is 1 more than the number of cuts below the cell.
    Number { attribute: usize, cuts: Vec<f64> },
    /// The code is 1 more than the value's place in the list, which ascends. Any other value counts as missing.
    Values { attribute: usize, values: Vec<u32> },
    /// Like a number, for the mean truth of one output among the training rows that have a nominal value.
    Lookup { lookup: Lookup, output: usize, cuts: Vec<f64> },
}

/// Holds for the codes from `low` to `high`. Of a number, `low` is 0 if a missing cell passes, and otherwise 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Range(pub u8, pub u8);

impl Range {
    #[inline(always)]
    pub fn holds(self, code: u8) -> bool {
        code.wrapping_sub(self.0) <= self.1.wrapping_sub(self.0)
    }
}

/// Codes for numbers. Several are searched for at once, so that none waits for another's loads.
pub fn code_numbers(cuts: &[f64], numbers: impl Iterator<Item = f64>, codes: &mut [u8]) {
    const AT_ONCE: usize = 8;
    let (mut padded, mut numbers) = ([f64::INFINITY; 256], numbers);
    padded[..cuts.len()].copy_from_slice(cuts);
    let first = ((cuts.len() + 1).next_power_of_two() / 2) as u8;
    for codes in codes.chunks_mut(AT_ONCE) {
        let own: [f64; AT_ONCE] = std::array::from_fn(|_| numbers.next().unwrap_or(0.0));
        let (mut below, mut step) = ([0u8; AT_ONCE], first);
        while step > 0 {
            for (below, &number) in below.iter_mut().zip(&own) {
                *below += step * u8::from(padded[usize::from(*below + (step - 1))] < number);
            }
            step /= 2;
        }
        for ((code, below), number) in codes.iter_mut().zip(below).zip(own) {
            *code = if number.is_nan() { 0 } else { below + 1 };
        }
    }
}

impl Column {
    pub fn attribute(&self) -> usize {
        match *self {
            Self::Number { attribute, .. } | Self::Values { attribute, .. } => attribute,
            Self::Lookup { ref lookup, .. } => lookup.attribute,
        }
    }

    /// Whether its codes have an order, and so are cut. Otherwise one is tested against the rest.
    pub fn is_ordered(&self) -> bool {
        !matches!(self, Self::Values { .. })
    }

    /// How many codes it has, with that of a missing cell.
    pub fn codes(&self) -> usize {
        match self {
            Self::Number { cuts, .. } | Self::Lookup { cuts, .. } => cuts.len() + 2,
            Self::Values { values, .. } => values.len() + 1,
        }
    }

    /// Fills in a code for each of its attribute's cells.
    pub fn code(&self, cells: impl Iterator<Item = f64>, codes: &mut [u8]) {
        match self {
            Self::Number { cuts, .. } => code_numbers(cuts, cells, codes),
            Self::Lookup { lookup, cuts, .. } => code_numbers(cuts, cells.map(|cell| lookup.of(cell).into()), codes),
            Self::Values { values, .. } => {
                let place = |cell: f64| values.binary_search(&(cell as u32)).ok().filter(|_| !cell.is_nan());
                codes.iter_mut().zip(cells).for_each(|(code, cell)| *code = place(cell).map_or(0, |at| at as u8 + 1));
            }
        }
    }

    /// The same column, with only the cuts or the values that end these ranges.
    pub fn keeping(&self, highs: &BTreeSet<u8>) -> Self {
        fn kept<T: Copy>(all: &[T], highs: &BTreeSet<u8>) -> Vec<T> {
            highs.iter().filter_map(|&high| all.get(usize::from(high) - 1)).copied().collect()
        }
        match *self {
            Self::Number { attribute, ref cuts } => Self::Number { attribute, cuts: kept(cuts, highs) },
            Self::Values { attribute, ref values } => Self::Values { attribute, values: kept(values, highs) },
            Self::Lookup { ref lookup, output, ref cuts } => {
                Self::Lookup { lookup: lookup.clone(), output, cuts: kept(cuts, highs) }
            }
        }
    }

    /// The test of a cell, and whether a missing one passes it. `attribute` is the one that it is described by.
    pub fn condition(&self, attribute: usize, Range(low, high): Range) -> (Condition, bool) {
        let place = usize::from(high) - 1;
        let (operator, value) = match self {
            Self::Values { values, .. } => (Operator::Equal, values[place].into()),
            Self::Number { cuts, .. } | Self::Lookup { cuts, .. } => {
                (Operator::AtMost, cuts.get(place).copied().unwrap_or(f64::MAX))
            }
        };
        (Condition(attribute, operator, value), low == 0)
    }

    /// Whether a tree may test it by this range.
    pub fn allows(&self, Range(low, high): Range) -> bool {
        high > 0 && if self.is_ordered() { low <= 1 } else { low == high && usize::from(high) < self.codes() }
    }

    pub fn fits(&self, schema: &Schema) -> bool {
        let Some(known) = schema.attributes.get(self.attribute()).map(|attribute| &attribute.values) else {
            return false;
        };
        self.codes() <= usize::from(LAST) + 1
            && match (self, known) {
                (Self::Number { cuts, .. }, None) => cuts.is_sorted(),
                (Self::Values { values, .. }, Some(known)) => {
                    values.is_sorted() && values.iter().all(|&value| (value as usize) < known.len())
                }
                (Self::Lookup { lookup, output, cuts }, _) => {
                    cuts.is_sorted() && lookup.fits(schema) && *output < outputs(schema)
                }
                _ => false,
            }
    }
}
