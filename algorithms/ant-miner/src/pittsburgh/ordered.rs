//! cAnt-MinerPB (Otero, Freitas and Johnson, 2013): each ant builds a whole list of rules.

use eciton_colony::{Ant, Stream};
use eciton_data::{Dataset, Size};
use eciton_learn::{RuleList, SettingError};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::construction::Walker;
use super::graph::Terms;
use super::list::{ListPruner, Listing};
use super::pruning::Built;
use super::settings::{Aim, RuleSettings};
use super::solution::{Draft, Levels, Rules};
use crate::discretisation::Cutting;
use crate::max_min::{Builder, Colony, GraphSize};
use crate::quality::{Measure, RuleQuality};

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct ListBuilder {
    #[serde(flatten)]
    pub colony: Colony,
    /// How a number is cut. A term takes the interval with the lowest entropy.
    pub cuts: Cutting,
    #[serde(flatten)]
    pub rule: RuleSettings,
    /// `top-down` then shortens or drops each rule in turn, for as long as the list's quality does not fall.
    pub list_pruner: ListPruner,
    /// Whether a rule takes away only the rows that it predicts rightly. The list then has its rules by their quality.
    pub unordered: bool,
}

impl Default for ListBuilder {
    fn default() -> Self {
        let rule = RuleSettings::new(RuleQuality::SensitivitySpecificity, Measure::Pessimistic);
        Self { colony: Colony::default(), cuts: Cutting::Mdl, rule, list_pruner: ListPruner::None, unordered: false }
    }
}

impl ListBuilder {
    /// As MYRA's `--unordered`.
    pub fn unordered() -> Self {
        Self { rule: RuleSettings::new(RuleQuality::MEstimate, Measure::Accuracy), unordered: true, ..Self::default() }
    }

    fn listing<'a>(&self, terms: &'a Terms) -> Listing<'a> {
        let min_rows = if self.unordered { 1 } else { self.rule.covering.min_rows };
        Listing { terms, min_rows, measure: self.rule.list_quality }
    }

    fn build(&self, terms: &Terms, levels: &Levels, random: &mut Stream) -> Ant<Rules> {
        let mut walker =
            Walker::for_classes(terms, (&self.rule, &self.colony), (Aim::AnyClass, Some(self.cuts)), random);
        let (listing, mut rules, mut errors) = (self.listing(terms), Rules::default(), 0.0);
        let mut uncovered = terms.flat.rows();
        while self.rule.covering.goes_on(uncovered, terms.flat.rows())
            && let Some(Built { rule, mut rows, classes }) = walker.rule(levels.get(rules.0.len()))
        {
            uncovered = walker.left().len() as u32 - rule.rows;
            if self.unordered {
                rows.retain(|&row| terms.flat.class_of[row as usize] == rule.class);
            }
            walker.take(&rows);
            errors += listing.errors(&classes);
            rules.0.push(rule);
        }
        let errors = match self.list_pruner {
            _ if self.unordered => listing.all_errors(&ranked(&rules)),
            ListPruner::None => errors + listing.errors(&walker.scout.classes),
            ListPruner::TopDown => listing.prune(&mut rules),
        };
        Ant { quality: listing.quality(errors), solution: rules }
    }
}

/// The best first, and of equals the shorter.
fn ranked(Rules(rules): &Rules) -> Vec<Draft> {
    let mut rules = rules.to_vec();
    rules.sort_by(|one, other| other.quality.total_cmp(&one.quality).then(one.walk.len().cmp(&other.walk.len())));
    rules
}

impl Builder for ListBuilder {
    type Data = Terms;
    type Solution = Rules;
    type Model = RuleList;

    fn colony(&self) -> &Colony {
        &self.colony
    }

    fn check(&self) -> Result<(), SettingError> {
        if self.unordered { self.rule.check_ranking("unordered") } else { Ok(()) }
    }

    fn needs(&self, setting: &str, _: &Size) -> Option<&'static str> {
        let of_list = (setting == "list_pruner" && self.unordered).then_some("`unordered` to be false");
        of_list.or(self.rule.needs(setting, self.unordered))
    }

    fn seconds(&self, size: &Size) -> f64 {
        2e-6 + 2e-10 * (size.rows as f64).powi(2) / 4.0 + 2e-8 * size.rows as f64 * size.attributes as f64
    }

    fn prepare(&self, dataset: &Dataset) -> (Terms, GraphSize) {
        Terms::new(dataset, 0, self.rule.covering.min_rows)
    }

    fn builder<'a>(
        &'a self,
        terms: &'a Terms,
        _: &'a [Rules],
        levels: &'a Levels,
    ) -> impl FnMut(&mut Stream) -> Ant<Rules> {
        move |random| self.build(terms, levels, random)
    }

    fn model(&self, terms: &Terms, found: &[Rules]) -> RuleList {
        self.listing(terms).model(&if self.unordered { ranked(&found[0]) } else { found[0].0.to_vec() })
    }
}
