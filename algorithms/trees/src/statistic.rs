//! What a learner sums over rows. A new target or loss is one more implementation of [`Statistic`].
//!
//! All sums are of integers, and floats appear only where two finished sums are compared. So no result depends on the
//! order of the rows, or on how they are dealt to shards.

use eciton_data::bins::MISSING;

use crate::value_sets::ValueOrder;

/// The sums of a set of rows, such as its class counts or its moments.
pub trait Statistic: Clone {
    /// What each training row adds to the sums.
    type Target: Send + Sync;
    /// A target, with one thread's memory for summing and cutting.
    type Workspace<'a>;

    /// Each side of a cut will have at least `min_rows`.
    fn workspace(target: &Self::Target, min_rows: u32) -> Self::Workspace<'_>;

    /// `superset` holds the sums of a set that includes the rows, and only saves time.
    fn of_rows(space: &mut Self::Workspace<'_>, rows: &[u32], superset: Option<&Self>) -> Self;

    fn rows(&self) -> u32;

    /// Whether all rows have the same target, so that no cut can gain anything.
    fn is_pure(&self) -> bool;

    /// The sums of the rows that are not in `subset`.
    #[must_use]
    fn without(&self, subset: &Self) -> Self;

    fn spread(&self, target: &Self::Target) -> Spread;

    /// The cut that takes most impurity away from the rows that these sums are of. Of equal cuts, the first wins.
    fn cut(&self, space: &mut Self::Workspace<'_>, rows: Sorted<'_>) -> Option<Cut>;

    /// The result of [`Self::cut`], if there is a way to find it without sorting the rows. With an `order`, it is the cut of
    /// the ranks that this gives to a nominal attribute's values.
    fn cut_unsorted(
        &self,
        _space: &mut Self::Workspace<'_>,
        _attribute: usize,
        _rows: &[u32],
        _order: Option<&mut ValueOrder<'_>>,
    ) -> Option<Option<Cut>> {
        None
    }

    /// A chance to do shared work once, before so many attributes of a node are cut. A grower calls it for every node.
    fn enter_node(&self, _space: &mut Self::Workspace<'_>, _rows: &[u32], _attributes: usize) {}
}

/// The weight of some rows, and their impurity times that weight. Without row weights, each row weighs 1.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Spread {
    pub weight: u32,
    pub total: f64,
}

impl Spread {
    pub fn per_row(self) -> f64 {
        self.total / f64::from(self.weight.max(1))
    }
}

/// Codes up to `code` go left. Of a nominal attribute, only that code does.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Cut {
    pub code: u32,
    pub left: Spread,
    pub right: Spread,
    /// Both sides together. Rows without a value are on neither.
    pub all: Spread,
}

/// Rows, or groups of rows, each with its code of one attribute.
pub struct Sorted<'a, E = u32> {
    /// The entries that have a value, by ascending code.
    pub known: &'a [(u32, E)],
    pub missing: &'a [(u32, E)],
    pub is_numeric: bool,
}

impl<'a, E> Sorted<'a, E> {
    /// From entries by ascending code, with missing values last. `None` unless there are two codes to cut between.
    #[inline]
    pub fn new(entries: &'a [(u32, E)], is_numeric: bool) -> Option<Self> {
        let (known, missing) = entries.split_at(entries.partition_point(|entry| entry.0 != MISSING));
        (known.first()?.0 != known.last()?.0).then_some(Self { known, missing, is_numeric })
    }

    /// Goes through all cuts: between any two codes of a number, or each nominal value against the others.
    ///
    /// All entries start on the right. `shift` moves one to the left, or with a sign of -1 back, and is given what
    /// `look_up` finds for it. Entries only ever move back all together. `offer` is given the code of each cut.
    #[inline(always)]
    pub fn scan<S, T>(
        &self,
        sides: &mut S,
        look_up: impl Fn(&'a E) -> T,
        shift: impl Fn(&mut S, T, i32),
        offer: impl Fn(&mut S, u32),
    ) {
        if !self.is_numeric {
            for same in self.known.chunk_by(|a, b| a.0 == b.0) {
                same.iter().for_each(|(_, entry)| shift(sides, look_up(entry), 1));
                offer(sides, same[0].0);
                same.iter().for_each(|(_, entry)| shift(sides, look_up(entry), -1));
            }
        } else if let [(_, first), ..] = self.known {
            let mut own = look_up(first);
            for pair in self.known.windows(2) {
                // The next entry is looked up while this one is moved, which hides the wait for memory.
                let (code, next) = (pair[0].0, pair[1].0);
                shift(sides, std::mem::replace(&mut own, look_up(&pair[1].1)), 1);
                if code != next {
                    // Halfway, since these rows may skip some codes.
                    offer(sides, code + (next - code - 1) / 2);
                }
            }
        }
    }
}

/// Row weights as whole numbers of at least 1, which add up to about `total`.
pub(crate) fn whole_weights(weights: &[f64], total: u32) -> Vec<u32> {
    let sum: f64 = weights.iter().sum();
    weights.iter().map(|weight| ((weight / sum * f64::from(total)).round() as u32).max(1)).collect()
}
