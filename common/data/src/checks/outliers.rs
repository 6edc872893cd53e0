//! Numbers so far from the rest that they are likely slips, or codes for a gap such as 9999.

use crate::bulk::Fence;
use crate::error::short;
use crate::unit::with_unit;
use crate::words::count;
use crate::{Bulk, Dataset, Unit, quote};

/// The far numbers get a notice if they make up so much of the squares about the median. A long tail has less.
const SHARE_OF_TARGET: f64 = 0.6;
const SHARE_OF_ATTRIBUTE: f64 = 0.9;
/// Fewer numbers do not show what is usual.
const FEWEST: usize = 20;
/// The columns that a notice names.
const NAMED: usize = 3;

/// Counts one column's far numbers.
struct Tally {
    fence: Fence,
    bulk: Bulk,
    near_squares: f64,
    far_squares: f64,
    far: usize,
    /// The farthest number, and its row.
    farthest: (f64, usize),
}

impl Tally {
    /// `None` if the sample has no spread to go by.
    fn new(sample: impl Iterator<Item = f64> + Clone) -> Option<Self> {
        sample.clone().filter(|cell| !cell.is_nan()).nth(FEWEST - 1)?;
        let fence = Fence::of(sample).filter(|fence| fence.reach > 0.0)?;
        let (bulk, farthest) = (Bulk::at(fence.median), (fence.median, 0));
        Some(Self { fence, bulk, near_squares: 0.0, far_squares: 0.0, far: 0, farthest })
    }

    fn add(&mut self, row: usize, cell: f64) {
        let Fence { median, reach } = self.fence;
        let square = ((cell - median) / reach).powi(2);
        self.bulk.add(cell, self.fence);
        if self.fence.is_far(cell) {
            (self.far, self.far_squares) = (self.far + 1, self.far_squares + square);
            if (cell - median).abs() > (self.farthest.0 - median).abs() {
                self.farthest = (cell, row);
            }
        } else if !cell.is_nan() {
            self.near_squares += square;
        }
    }

    fn exceeds(&self, share: f64) -> bool {
        self.far > 0 && self.far_squares * (1.0 - share) >= self.near_squares * share
    }

    fn describe(&self, name: &str, unit: Option<&Unit>, place: &dyn Fn(usize) -> String) -> String {
        let write = |number| with_unit(number, unit, short);
        let [farthest, low, high] = [self.farthest.0, self.bulk.low, self.bulk.high].map(write);
        let others = if self.far > 1 { format!(" and {} more far out", self.far - 1) } else { String::new() };
        let row = place(self.farthest.1);
        format!("{} has {farthest} in {row}{others}, while the rest lie between {low} and {high}", quote(name))
    }
}

impl Dataset {
    /// A notice for the target, and one for all attributes. `place` says where a row is.
    pub(crate) fn outliers(&self, place: &dyn Fn(usize) -> String) -> impl Iterator<Item = String> + use<> {
        const CURE: &str = "correct any slip, and name a code for a gap as `missing` (--missing)";
        let ((rows, sample), attributes) = (self.sample(), &self.schema.attributes);
        let mut target = Tally::new(self.numbers_of(&rows).into_iter());
        target.iter_mut().for_each(|own| self.numbers().iter().enumerate().for_each(|(row, &cell)| own.add(row, cell)));
        let target = target.filter(|own| own.exceeds(SHARE_OF_TARGET)).map(|own| {
            let found = own.describe(&self.schema.target_name, self.schema.target_unit.as_ref(), place);
            format!("the target {found}; so far an outlier sways every model and its errors; {CURE}")
        });

        let numeric = (0..attributes.len()).filter(|&column| attributes[column].values.is_none());
        let tally = |column: usize| Some((column, Tally::new(sample.column(column).iter().copied())?));
        let mut tallies = Vec::from_iter(numeric.filter_map(tally));
        self.cells.each_row(|row, cells| tallies.iter_mut().for_each(|(column, own)| own.add(row, cells[*column])));
        tallies.retain(|(_, own)| own.exceeds(SHARE_OF_ATTRIBUTE));
        let named = tallies
            .iter()
            .take(NAMED)
            .map(|(column, own)| own.describe(&attributes[*column].name, attributes[*column].unit.as_ref(), place));
        let found = Vec::from_iter(named).join("; ");
        let columns = (!tallies.is_empty())
            .then(|| format!("far outliers in {}: {found}; {CURE}", count(tallies.len(), "columns")));
        target.into_iter().chain(columns)
    }
}
