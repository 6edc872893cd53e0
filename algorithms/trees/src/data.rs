//! The training rows of a tree learner.

use eciton_data::bins::Bins;
use eciton_data::{Dataset, Truth};

use crate::classes::{ClassTarget, Contingency, Criterion, Impurity, WeightedTarget};
use crate::columns::Columns;
use crate::moments::NumberTarget;

/// The target of each statistic that a tree can be grown by.
pub enum AnyTarget {
    Classes(ClassTarget),
    WeightedClasses(WeightedTarget),
    Number(NumberTarget),
}

pub struct TreeData {
    pub dataset: Dataset,
    pub columns: Columns,
    pub bins: Vec<Bins>,
    pub target: AnyTarget,
}

impl TreeData {
    pub fn new(dataset: Dataset, bins: u32, level_weight: f64) -> Self {
        let ((columns, bins), size) = (Columns::new(&dataset, bins), dataset.size());
        let target = match (&dataset.truth, dataset.weights.unequal()) {
            (Truth::Numbers(_), _) => AnyTarget::Number(NumberTarget::new(&dataset)),
            (_, Some(weights)) => AnyTarget::WeightedClasses(WeightedTarget::new(&dataset, weights, level_weight)),
            (Truth::Classes(labels), None) => {
                let criterion = Criterion::new(Impurity::Variance, &dataset, level_weight);
                let table = size.target.has_one_class().then(|| Contingency::new(&columns, labels.all(), size.classes));
                AnyTarget::Classes(ClassTarget { labels: labels.clone(), criterion, contingency: table })
            }
        };
        Self { dataset, columns, bins, target }
    }
}
