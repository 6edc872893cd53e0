//! An ant's rules as a list for one class a row: their errors, their pruning as a whole, and their model.

use eciton_learn::description::Coverage;
use eciton_learn::{ListRule, RuleList};
use eciton_stats::most_likely;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::graph::{Terms, remove};
use super::solution::{Draft, Rules};
use crate::quality::Measure;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum ListPruner {
    None,
    TopDown,
}

/// All that a list is judged by.
pub struct Listing<'a> {
    pub terms: &'a Terms,
    /// A rule that fewer rows reach is left out.
    pub min_rows: u32,
    pub measure: Measure,
}

impl Listing<'_> {
    /// The errors of a rule that has so many rows of each class.
    #[inline]
    pub fn errors(&self, classes: &[u32]) -> f64 {
        self.measure.errors(classes, most_likely(classes))
    }

    /// Of a list with so many errors.
    pub fn quality(&self, errors: f64) -> f64 {
        1.0 - errors / f64::from(self.terms.flat.rows())
    }

    /// Each rule's class counts, and last the default rule's. A rule with no term, or too few rows, has none.
    fn apply(&self, rules: &[Draft]) -> Vec<Option<Vec<u32>>> {
        let (terms, mut left) = (self.terms, self.terms.all_rows());
        let mut counts = Vec::from_iter(rules.iter().map(|rule| {
            let rows = terms.covered(rule.terms(), &left);
            (!rule.walk.is_empty() && rows.len() >= self.min_rows as usize).then(|| {
                remove(&mut left, &rows);
                terms.classes(&rows)
            })
        }));
        counts.push(Some(terms.classes(&left)));
        counts
    }

    fn sum(&self, counts: &[Option<Vec<u32>>]) -> f64 {
        counts.iter().flatten().map(|classes| self.errors(classes)).sum()
    }

    pub fn all_errors(&self, rules: &[Draft]) -> f64 {
        self.sum(&self.apply(rules))
    }

    /// Shortens or drops each rule in turn, for as long as the errors do not rise. Returns those of the pruned list.
    pub fn prune(&self, list: &mut Rules) -> f64 {
        let Rules(rules) = list;
        let mut counts = self.apply(rules);
        let mut least = self.sum(&counts);
        for place in 0..rules.len() {
            while counts[place].is_some()
                && let Some(last) = rules[place].walk.pop()
            {
                let shorter = self.apply(rules);
                let errors = self.sum(&shorter);
                if errors > least {
                    rules[place].walk.push(last);
                    break;
                }
                (counts, least) = (shorter, errors);
            }
        }
        self.compact(list);
        self.all_errors(&list.0)
    }

    /// Drops the rules that too few rows reach, and those just before the default rule that predict its class.
    pub fn compact(&self, Rules(rules): &mut Rules) {
        let mut counts = self.apply(rules);
        let default = counts.pop().flatten().map(|classes| most_likely(&classes) as u32);
        let kept =
            |(rule, classes): (Draft, Option<Vec<u32>>)| Some(Draft { class: most_likely(&classes?) as u32, ..rule });
        *rules = std::mem::take(rules).into_iter().zip(counts).filter_map(kept).collect();
        rules.truncate(rules.iter().rposition(|rule| Some(rule.class) != default).map_or(0, |last| last + 1));
    }

    pub fn model(&self, rules: &[Draft]) -> RuleList {
        let coverage = |classes: Vec<u32>| Coverage::of_classes(classes.iter().sum(), classes);
        let conditions = rules.iter().map(|rule| self.terms.conditions(rule)).chain([Vec::new()]);
        let rule = |(conditions, classes): (_, Option<_>)| Some(ListRule { conditions, coverage: coverage(classes?) });
        let rules = conditions.zip(self.apply(rules)).filter_map(rule).collect();
        RuleList { rules, prior: coverage(self.terms.sizes.clone()), smoothing: 0.0 }
    }
}
