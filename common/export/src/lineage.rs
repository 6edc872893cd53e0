//! Whether one class of a hierarchy lies above another.

use eciton_data::Classes;

/// A class with its ancestors.
pub(crate) struct Lineage {
    pub class: usize,
    all: Vec<u32>,
}

impl Lineage {
    pub fn of(class: usize, classes: &Classes) -> Self {
        let (mut all, mut next) = (vec![class as u32], 0);
        while let Some(&own) = all.get(next) {
            for parent in classes.parents(own as usize) {
                all.extend((!all.contains(parent)).then_some(parent));
            }
            next += 1;
        }
        Self { class, all }
    }

    /// Whether either is an ancestor of the other.
    pub fn is_related(&self, other: &Self) -> bool {
        self.all.contains(&(other.class as u32)) || other.all.contains(&(self.class as u32))
    }
}
