//! The bins of one column.

/// The bin of a missing cell.
pub const MISSING: u32 = u32::MAX;

/// The bins of one column, numbered from 0. Those of a number are ranges, in ascending order.
#[derive(Clone, Debug, PartialEq)]
pub struct Bins {
    pub(super) is_numeric: bool,
    /// For a number: the greatest value that is below each cut, and a bound that the cut stays under.
    pub(super) gaps: Vec<(f64, f64)>,
    /// For a nominal column: the values that have a bin of their own. Any others share the next bin.
    pub(super) values: Vec<f64>,
    /// How many rows each bin has.
    pub sizes: Vec<u32>,
    pub has_missing: bool,
    /// The column's only value, if its other cells are missing, as where a sheet has an `x` or nothing.
    pub tick: Option<f64>,
}

impl Bins {
    pub fn is_numeric(&self) -> bool {
        self.is_numeric
    }

    /// How many bins there are, without that of missing cells.
    #[inline]
    pub fn count(&self) -> u32 {
        self.sizes.len() as u32
    }

    /// The bin of a cell.
    #[inline]
    pub fn of(&self, cell: f64) -> u32 {
        if cell.is_nan() {
            MISSING
        } else if self.is_numeric {
            self.gaps.partition_point(|gap| gap.0 < cell) as u32
        } else {
            self.values.binary_search_by(|value| value.total_cmp(&cell)).unwrap_or(self.values.len()) as u32
        }
    }

    /// The nominal values that have a bin of their own, by bin.
    pub fn values(&self) -> &[f64] {
        &self.values
    }

    /// The number that parts a bin from the next. It is halfway, without the stray digits that binary fractions leave.
    pub fn cut(&self, bin: u32) -> f64 {
        let (below, above) = self.gaps[bin as usize];
        let exact = below.midpoint(above);
        let rounded = format!("{exact:.11e}").parse().unwrap_or(exact);
        [rounded, exact].into_iter().find(|value| (below..above).contains(value)).unwrap_or(below)
    }

    /// The highest number in a bin that is not the last.
    pub fn highest(&self, bin: u32) -> f64 {
        self.gaps[bin as usize].0
    }

    /// The last bin that is at most halfway between the numbers of two bins.
    pub fn halfway(&self, below: u32, above: u32) -> u32 {
        let between = &self.gaps[below as usize..above as usize];
        let middle = between[0].0.midpoint(between[between.len() - 1].1);
        below + between[1..].partition_point(|gap| gap.0 <= middle) as u32
    }
}
