//! What a search is to try on data of some size.

use std::sync::Arc;

use eciton_data::{Size, Target};
use eciton_learn::{Invalid, SettingError};
use eciton_stats::Metric;

use super::family::{AutoPlan, Family};
use super::settings::{ColumnSearch, SearchSettings};
use super::space::Space;
use crate::any_kind::{AnyKind, AutoKind};
use crate::registry::Registry;
use crate::tune::Tune;

/// The setting by which the search of `auto` tells its run what to blend.
pub(crate) const CHOSEN_PARTS: &str = "chosen_parts";
/// No further inner fold is used once so many rows judge an ant.
const JUDGING_ROWS: usize = 10_000;

pub(crate) enum Searched {
    One(Box<Family>),
    Auto(AutoKind, Option<u32>),
}

/// The method of an algorithm that searches.
pub(crate) struct Searching {
    pub registry: Registry,
    pub settings: SearchSettings,
    pub searched: Searched,
}

pub(crate) struct Plan {
    pub families: Vec<(Family, Arc<AnyKind>, Space)>,
    pub evaluations: u32,
    pub attributes: usize,
    pub selects: bool,
    pub constructs: bool,
    pub metric: Metric,
    /// How many folds the training rows are cut into, and those that are used. In time, the last tell the most.
    pub folds: u32,
    pub used_folds: Vec<u32>,
}

impl Searching {
    pub fn is_auto(&self) -> bool {
        matches!(self.searched, Searched::Auto(..))
    }

    /// Whether its ants choose this one of the kind's settings.
    pub fn chooses(&self, setting: &str) -> bool {
        matches!(&self.searched, Searched::One(family) if family.search.get(setting).is_some())
    }

    pub fn folds(&self) -> u32 {
        self.settings.inner_folds.unwrap_or(Tune::USUAL_FOLDS)
    }

    /// Accuracy changes by whole rows, so among many ants it would pick the luckiest.
    pub fn metric(&self, target: Target) -> Metric {
        match &self.settings.search_metric {
            Some(name) => Metric::named(name),
            None if self.is_auto() && target.has_one_class() => Metric::named("log_loss"),
            None if self.is_auto() && target.has_several_classes() => Metric::named("average_precision"),
            None => Metric::main(target),
        }
    }

    /// `size` is that of the training rows.
    pub fn plan(&self, size: &Size) -> Result<Plan, Invalid> {
        let (families, evaluations, most_folds, columns) = match &self.searched {
            Searched::One(family) => {
                (vec![Family::clone(family)], self.settings.search_evaluations, u32::MAX, self.settings.search_columns)
            }
            Searched::Auto(auto, given) => {
                let AutoPlan { families, evaluations, folds } = (auto.plan)(size);
                let evaluations = given.filter(|_| !families.is_empty()).unwrap_or(evaluations);
                (families, evaluations, folds, Some(ColumnSearch::Construct))
            }
        };
        let read = |family: Family| {
            let kind = self.registry.find(&family.kind)?.clone();
            Space::read(&Family::settings(&family.search), &family.start, &kind).map(|space| (family, kind, space))
        };
        let families = families.into_iter().map(read).collect::<Result<_, SettingError>>();
        let (folds, enough) = (self.folds(), (JUDGING_ROWS * self.folds() as usize).div_ceil(size.rows.max(1)) as u32);
        let used = self.settings.inner_folds.unwrap_or(enough.min(most_folds).max(2));
        Ok(Plan {
            families: families.map_err(|error| Invalid(error.message))?,
            evaluations,
            attributes: size.attributes,
            selects: matches!(columns, Some(ColumnSearch::Select | ColumnSearch::Both)),
            constructs: matches!(columns, Some(ColumnSearch::Construct | ColumnSearch::Both)),
            metric: self.metric(size.target),
            folds,
            used_folds: (0..folds).rev().take(used as usize).collect(),
        })
    }
}

impl Plan {
    /// The folds that every ant is scored on, and the others, which only the better ones are.
    pub fn stages(&self) -> (&[u32], &[u32]) {
        self.used_folds.split_at((2 * self.used_folds.len() + 2) / 5)
    }

    /// About how many inner runs an ant takes.
    pub fn runs_an_ant(&self) -> f64 {
        self.stages().0.len() as f64 + 0.5 * self.stages().1.len() as f64
    }
}
