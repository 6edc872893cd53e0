//! What a report shows of a run beyond its scores. It is small, so every run keeps it.

mod outcomes;
pub mod points;
mod uses;

use std::cmp::Reverse;
use std::collections::BTreeMap;

use eciton_data::Dataset;
use eciton_stats::{ClassArea, Groups, Scored};
use serde::{Deserialize, Serialize};

use crate::search::Findings;
pub use outcomes::Said;
pub use uses::{Pattern, Uses};

/// The most rows of a run that are kept as points.
const POINTS: usize = 100;
/// The most classes of a dataset that get scores of their own.
const CLASSES: usize = 200;

/// `study.db` holds it as JSON.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Breakdown {
    /// For a number: the true and the predicted one of some test rows.
    pub points: Vec<[f64; 2]>,
    /// Likewise, of the rows with the largest errors; and the count of all test rows.
    pub worst: Vec<[f64; 2]>,
    pub rows: usize,
    /// For one class a row: a true class, a predicted one, and the test rows with both, where there are any.
    pub confusion: Vec<[u32; 3]>,
    /// For several: of the [commonest](Self::classes) classes, those that some test row has.
    pub areas: Vec<ClassArea>,
    pub uses: Uses,
    /// Of a run that has searched.
    pub findings: Option<Findings>,
}

/// The numbers of the classes with the most rows, in order. A class with no row is not among them.
fn commonest(dataset: &Dataset) -> Vec<u32> {
    let rows = dataset.labels().counts(dataset.schema.class_names().len());
    let mut classes = Vec::from_iter((0..rows.len() as u32).filter(|&class| rows[class as usize] > 0));
    classes.sort_by_key(|&class| Reverse(rows[class as usize]));
    classes.truncate(CLASSES);
    classes.sort_unstable();
    classes
}

impl Breakdown {
    /// The classes that get scores of their own, by number, with their names.
    pub fn classes(dataset: &Dataset) -> BTreeMap<u32, String> {
        commonest(dataset).into_iter().map(|class| (class, dataset.schema.classes().describe(class as usize))).collect()
    }

    pub(crate) fn new(groups: &dyn Groups, scored: &Scored, dataset: &Dataset, test: &[u32]) -> Self {
        let mut breakdown = Self::default();
        if dataset.schema.target().is_number() {
            let rows = dataset.numbers_of(test).into_iter().zip(groups.whole().numbers());
            let all = Vec::from_iter(rows.map(<[f64; 2]>::from));
            (breakdown.rows, breakdown.worst) = (all.len(), points::worst(all.clone()));
            breakdown.points = points::evenly(all, POINTS);
        } else if let Some(confusion) = &scored.confusion {
            breakdown.confusion = confusion.cells().collect();
        } else {
            let shown = commonest(dataset);
            breakdown.areas.extend(scored.areas.iter().filter(|area| shown.binary_search(&area.class).is_ok()));
        }
        breakdown
    }

    pub(crate) fn is_sound(&self) -> bool {
        self.points.len() <= POINTS
            && self.worst.len() <= points::WORST
            && self.points.iter().chain(&self.worst).flatten().all(|number| number.is_finite())
            && self.areas.len() <= CLASSES
            && self.areas.iter().all(|own| own.area.is_finite())
            && self.uses.is_sound()
    }
}
