//! Finds the runs whose results a correction has changed, so that stored ones are computed again.

use std::collections::BTreeSet;

use eciton_data::Dataset;
use eciton_learn::Marks;

use crate::plan::Plan;

/// The runs on one dataset that get a mark in their keys.
pub(crate) enum Marked {
    All,
    /// By the repeat that cut the folds, and the fold.
    Folds(BTreeSet<(u32, u32)>),
}

impl Marked {
    /// `dataset` is the plan's last.
    pub fn find(marks: Marks, plan: &Plan, dataset: &Dataset) -> Self {
        let (number, mut marked) = (plan.datasets.len() - 1, BTreeSet::new());
        let applies = match marks {
            Marks::Datasets(applies) => return if applies(dataset) { Self::All } else { Self::Folds(marked) },
            Marks::TrainingRows(applies) => applies,
        };
        for shuffle in 0..if plan.protocol.reshuffle { plan.protocol.repeats } else { 1 } {
            let fold_of = plan.test_rows(number, shuffle, 0).folds(dataset, plan.seed);
            for fold in 0..plan.datasets[number].folds.unwrap_or(1) {
                let train = (0..).zip(&fold_of).filter(|&(_, &own)| own != Some(fold)).map(|(row, _)| row);
                marked.extend(applies(dataset, &Vec::from_iter(train)).then_some((shuffle, fold)));
            }
        }
        Self::Folds(marked)
    }

    pub fn has(&self, plan: &Plan, repeat: u32, fold: u32) -> bool {
        match self {
            Self::All => true,
            Self::Folds(marked) => marked.contains(&(if plan.protocol.reshuffle { repeat } else { 0 }, fold)),
        }
    }
}
