//! The classes of some rows, with all that have the same rows merged into one of their summed weight.
//!
//! Every sum of the variance stays what it was. Deep in a tree over a hierarchy, most classes merge.

use eciton_data::Labels;

use super::counts::Counts;

#[derive(Default)]
pub(super) struct Merged {
    /// For each training row of the node, its place in `labels`.
    places: Vec<u32>,
    labels: Labels,
    pub counts: Counts,
    pub weights: Vec<i64>,
    /// Each class's group, and then the merged class that it stands for, if any.
    groups: Vec<u32>,
}

const NONE: u32 = u32::MAX;

impl Merged {
    /// `counts` are those of the rows.
    pub fn set(&mut self, labels: &Labels, weights: &[i64], rows: &[u32], counts: &Counts) {
        let Self { places, groups, .. } = self;
        places.resize(labels.rows(), 0);
        groups.resize(weights.len(), 0);
        counts.classes.iter().for_each(|&(class, _)| groups[class as usize] = 0);
        // Each row parts every group into the classes that it has and the rest. A group knows the last row that did so,
        // and the new group that came of it.
        let mut parted = vec![(NONE, 0)];
        for (place, &row) in (0..).zip(rows) {
            places[row as usize] = place;
            for &class in labels.of(row as usize) {
                let group = groups[class as usize] as usize;
                if parted[group].0 != place {
                    parted[group] = (place, parted.len() as u32);
                    parted.push((NONE, 0));
                }
                groups[class as usize] = parted[group].1;
            }
        }
        let mut merged_of_group = vec![NONE; parted.len()];
        (self.counts, self.weights, self.labels) =
            (Counts { rows: counts.rows, classes: Vec::new() }, Vec::new(), Labels::default());
        for &(class, count) in &counts.classes {
            let merged = &mut merged_of_group[std::mem::replace(&mut groups[class as usize], NONE) as usize];
            if *merged == NONE {
                *merged = self.weights.len() as u32;
                groups[class as usize] = *merged;
                self.weights.push(0);
                self.counts.classes.push((*merged, count));
            }
            self.weights[*merged as usize] += weights[class as usize];
        }
        let mut own = Vec::new();
        for &row in rows {
            own.clear();
            own.extend(labels.of(row as usize).iter().map(|&class| groups[class as usize]).filter(|&own| own != NONE));
            self.labels.push(&own);
        }
    }

    /// The merged classes of one of the rows.
    #[inline]
    pub fn of(&self, row: u32) -> &[u32] {
        self.labels.of(self.places[row as usize] as usize)
    }
}
