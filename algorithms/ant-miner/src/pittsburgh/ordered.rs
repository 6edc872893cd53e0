//! cAnt-MinerPB (Otero, Freitas and Johnson, 2013): each ant builds a whole list of rules.

use eciton_colony::{Ant, Stream};
use eciton_data::{Dataset, Size};
use eciton_learn::description::Coverage;
use eciton_learn::{ListRule, RuleList};
use eciton_stats::most_likely;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::construction::Walker;
use super::graph::{Terms, remove};
use super::pruning::Built;
use super::settings::{Aim, RuleSettings};
use super::solution::{Draft, Levels, Rules};
use crate::discretisation::Cutting;
use crate::max_min::{Builder, Colony, GraphSize};
use crate::quality::{Measure, RuleQuality};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum ListPruner {
    None,
    TopDown,
}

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
}

impl Default for ListBuilder {
    fn default() -> Self {
        let rule = RuleSettings::new(RuleQuality::SensitivitySpecificity, Measure::Pessimistic);
        Self { colony: Colony::default(), cuts: Cutting::Mdl, rule, list_pruner: ListPruner::None }
    }
}

impl ListBuilder {
    /// The errors of a rule that has so many rows of each class.
    fn errors(&self, classes: &[u32]) -> f64 {
        self.rule.list_quality.errors(classes, most_likely(classes))
    }

    /// Each rule's class counts, and last the default rule's. A rule with no term, or too few rows, has none.
    fn apply(&self, terms: &Terms, rules: &[Draft]) -> Vec<Option<Vec<u32>>> {
        let mut left = terms.all_rows();
        let mut counts = Vec::from_iter(rules.iter().map(|rule| {
            let rows = terms.covered(rule.terms(), &left);
            (!rule.walk.is_empty() && rows.len() >= self.rule.min_rows as usize).then(|| {
                remove(&mut left, &rows);
                terms.classes(&rows)
            })
        }));
        counts.push(Some(terms.classes(&left)));
        counts
    }

    fn all_errors(&self, counts: &[Option<Vec<u32>>]) -> f64 {
        counts.iter().flatten().map(|classes| self.errors(classes)).sum()
    }

    /// Returns the errors of the pruned list.
    fn prune(&self, terms: &Terms, rules: &mut Vec<Draft>) -> f64 {
        let mut counts = self.apply(terms, rules);
        let mut least = self.all_errors(&counts);
        for place in 0..rules.len() {
            while let Some(last) = rules[place].walk.pop_if(|_| counts[place].is_some()) {
                let shorter = self.apply(terms, rules);
                let errors = self.all_errors(&shorter);
                if errors > least {
                    rules[place].walk.push(last);
                    break;
                }
                (counts, least) = (shorter, errors);
            }
        }
        let default = counts.pop().flatten().map(|classes| most_likely(&classes) as u32);
        let kept =
            |(rule, classes): (Draft, Option<Vec<u32>>)| Some(Draft { class: most_likely(&classes?) as u32, ..rule });
        *rules = std::mem::take(rules).into_iter().zip(counts).filter_map(kept).collect();
        // The rules just before the default rule add nothing if they predict its class.
        while rules.pop_if(|rule| Some(rule.class) == default).is_some() {}
        self.all_errors(&self.apply(terms, rules))
    }
}

impl Builder for ListBuilder {
    type Data = Terms;
    type Solution = Rules;
    type Model = RuleList;

    fn colony(&self) -> &Colony {
        &self.colony
    }

    fn needs(&self, setting: &str) -> Option<&'static str> {
        self.rule.needs(setting, false)
    }

    fn seconds(size: &Size) -> f64 {
        2e-6 + 2e-10 * (size.rows as f64).powi(2) / 4.0 + 2e-8 * size.rows as f64 * size.attributes as f64
    }

    fn prepare(&self, dataset: &Dataset) -> (Terms, GraphSize) {
        Terms::new(dataset, 0, self.rule.min_rows)
    }

    fn build(&self, terms: &Terms, levels: &Levels, random: &mut Stream) -> Ant<Rules> {
        let mut walker = Walker::new(terms, (&self.rule, &self.colony), levels, random);
        let (mut rules, mut errors) = (Vec::new(), 0.0);
        while self.rule.goes_on(walker.left().len() as u32, terms.flat.rows())
            && let Some(Built { rule, rows, classes }) = walker.rule(rules.len(), Aim::AnyClass(self.cuts))
        {
            walker.take(&rows);
            errors += self.errors(&classes);
            rules.push(rule);
        }
        let errors = match self.list_pruner {
            ListPruner::None => errors + self.errors(&walker.classes),
            ListPruner::TopDown => self.prune(terms, &mut rules),
        };
        Ant { quality: 1.0 - errors / f64::from(terms.flat.rows()), solution: Rules(rules) }
    }

    fn model(&self, terms: &Terms, Rules(best): &Rules) -> RuleList {
        let coverage = |classes: Vec<u32>| Coverage::of_classes(classes.iter().sum(), classes);
        let conditions = best.iter().map(|rule| terms.conditions(rule)).chain([Vec::new()]);
        let rule = |(conditions, classes): (_, Option<_>)| Some(ListRule { conditions, coverage: coverage(classes?) });
        let rules = conditions.zip(self.apply(terms, best)).filter_map(rule).collect();
        RuleList { rules, prior: coverage(terms.sizes.clone()), smoothing: 0.0 }
    }
}
