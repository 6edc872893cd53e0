//! How many rows of a set have each class.

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Counts {
    pub rows: u32,
    /// (class, rows), by class, without zeros.
    pub classes: Vec<(u32, u32)>,
}

impl Counts {
    pub fn from_dense(rows: usize, dense: Vec<u32>) -> Self {
        Self { rows: rows as u32, classes: (0..).zip(dense).filter(|&(_, count)| count > 0).collect() }
    }

    pub fn dense(&self, classes: usize) -> Vec<u32> {
        let mut dense = vec![0; classes];
        self.classes.iter().for_each(|&(class, count)| dense[class as usize] = count);
        dense
    }

    /// Each class that has rows, with its share of all rows.
    pub fn class_shares(&self) -> impl Iterator<Item = (usize, f64)> {
        self.classes.iter().map(|&(class, count)| (class as usize, f64::from(count) / f64::from(self.rows.max(1))))
    }

    /// Fills in each class's share of the rows.
    pub(crate) fn shares(&self, out: &mut [f64]) {
        out.fill(0.0);
        self.class_shares().for_each(|(class, share)| out[class] = share);
    }

    /// Checks counts that came from a file or a peer.
    pub fn is_sound(&self, classes: usize) -> bool {
        self.classes.is_sorted_by(|a, b| a.0 < b.0)
            && self.classes.iter().all(|&(class, count)| (class as usize) < classes && count <= self.rows)
    }
}
