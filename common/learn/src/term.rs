//! A test of one binned column.

use eciton_data::bins::{Bins, MISSING};
use serde::{Deserialize, Serialize};

use crate::description::{Condition, Operator};

/// Holds for the bins from `low` to `high`. The range may wrap round from [`MISSING`] to 0, so the opposite of a term
/// is a term too.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Term {
    pub attribute: u32,
    pub low: u32,
    pub high: u32,
}

impl Term {
    /// With the bin [`MISSING`], it holds for missing cells.
    pub fn equal(attribute: u32, bin: u32) -> Self {
        Self { attribute, low: bin, high: bin }
    }

    pub fn up_to(attribute: u32, bin: u32) -> Self {
        Self { attribute, low: 0, high: bin }
    }

    pub fn above(attribute: u32, bin: u32) -> Self {
        Self { attribute, low: bin + 1, high: MISSING - 1 }
    }

    /// The term that holds wherever this one does not, missing cells included.
    #[must_use]
    pub fn opposite(self) -> Self {
        Self { low: self.high.wrapping_add(1), high: self.low.wrapping_sub(1), ..self }
    }

    #[inline]
    pub fn holds(self, bin: u32) -> bool {
        bin.wrapping_sub(self.low) <= self.high.wrapping_sub(self.low)
    }

    /// The same test of a cell, given the bins of its attribute. A missing cell passes a cut only if the column had
    /// some. For a range that is cut at both ends, use [`Self::conditions`].
    pub fn condition(self, bins: &Bins) -> Condition {
        let (values, takes_missing) = (bins.values(), bins.has_missing && self.holds(MISSING));
        let (operator, value) = match (self.low, self.high) {
            (MISSING, MISSING) => (Operator::Missing, 0.0),
            (0, high) if high == MISSING - 1 => (Operator::Known, 0.0),
            (low, high) if !bins.is_numeric() => match values {
                _ if low == high => (Operator::Equal, values[low as usize]),
                [_, _] if bins.count() == 2 && !takes_missing => (Operator::Equal, values[2 - low as usize]),
                _ => (Operator::NotEqual, values[low as usize - 1]),
            },
            _ if let Some(value) = bins.tick => (Operator::AtMost, value),
            (0 | MISSING, high) if takes_missing => (Operator::AtMostOrMissing, bins.cut(high)),
            (0 | MISSING, high) => (Operator::AtMost, bins.cut(high)),
            (low, _) if takes_missing => (Operator::AboveOrMissing, bins.cut(low - 1)),
            (low, _) => (Operator::Above, bins.cut(low - 1)),
        };
        Condition(self.attribute as usize, operator, value)
    }

    /// Two conditions for a range of a number that is cut at both ends, and otherwise one.
    pub fn conditions(self, bins: &Bins) -> impl Iterator<Item = Condition> {
        let Self { attribute, low, high } = self;
        let is_range = bins.is_numeric() && 0 < low && low <= high && high < MISSING - 1;
        let sides =
            if is_range { vec![Self::above(attribute, low - 1), Self::up_to(attribute, high)] } else { vec![self] };
        sides.into_iter().map(|side| side.condition(bins))
    }
}

#[cfg(test)]
mod tests {
    use eciton_data::bins::{Binner, Cuts};
    use eciton_data::{Attribute, SparseColumn, Weights};

    use super::*;
    use crate::description::all_hold;

    #[test]
    fn a_term_and_its_conditions_hold_for_the_same_cells() {
        for cells in [&[0.0, 1.0][..], &[0.0, 1.0, f64::NAN], &[0.0, 1.0, 2.0], &[2.0, f64::NAN, 0.0, 1.0]] {
            let (mut column, known) = (SparseColumn::default(), cells.iter().filter(|cell| !cell.is_nan()).count());
            cells.iter().enumerate().for_each(|(row, &cell)| column.push(row, cell));
            let cuts = (0..known as u32 - 1).flat_map(|bin| [Term::up_to(0, bin), Term::above(0, bin)]);
            let values = (0..known as u32).map(|bin| Term::equal(0, bin));
            for (names, terms) in [(None, Vec::from_iter(cuts)), (Some(vec![String::new(); known]), values.collect())] {
                let binner = Binner::new(Cuts::Quantiles(0), cells.len(), Weights::EQUAL);
                let bins = binner.bin(&Attribute::new("a".into(), names), &column).bins;
                let sides = terms.into_iter().chain([Term::equal(0, MISSING)]).flat_map(|term| [term, term.opposite()]);
                for term in sides.chain((known == 3).then_some(Term::equal(0, 1))) {
                    let conditions = Vec::from_iter(term.conditions(&bins));
                    for &cell in cells {
                        assert_eq!(all_hold(&conditions, &[cell]), term.holds(bins.of(cell)), "{term:?} for {cell}");
                    }
                }
            }
        }
    }
}
