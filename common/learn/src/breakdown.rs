//! What a report shows of a run's test rows beyond their scores. It is small, so every run keeps it.

use eciton_data::Dataset;
use eciton_stats::Groups;
use serde::{Deserialize, Serialize};

/// The most rows of a run that are kept as points.
const POINTS: usize = 100;

/// `study.db` holds it as JSON.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Breakdown {
    /// For a number: the true and the predicted one of some rows.
    Points(Vec<[f64; 2]>),
}

impl Breakdown {
    pub(crate) fn new(groups: &dyn Groups, dataset: &Dataset, test: &[u32]) -> Option<Self> {
        dataset.schema.target().is_number().then(|| {
            let rows = dataset.numbers_of(test).into_iter().zip(groups.whole().numbers());
            Self::Points(evenly(rows.map(<[f64; 2]>::from).collect(), POINTS))
        })
    }

    pub(crate) fn is_sound(&self) -> bool {
        let Self::Points(points) = self;
        points.len() <= POINTS && points.as_flattened().iter().all(|number| number.is_finite())
    }
}

/// At most so many points, at even steps through the order of their true numbers. Ties keep their own order, so the
/// predictions play no part in the choice.
pub fn evenly(mut points: Vec<[f64; 2]>, most: usize) -> Vec<[f64; 2]> {
    points.sort_by(|a, b| a[0].total_cmp(&b[0]));
    let count = most.min(points.len());
    (0..count).map(|step| points[(2 * step + 1) * points.len() / (2 * count)]).collect()
}
