//! Makes the model of `rule-list` from the rules that the search has found.

use eciton_learn::description::{Coverage, all_hold};
use eciton_learn::{ListRule, RuleList};

use super::data::ListData;
use crate::conditions::conditions;
use crate::terms::Rule;

/// Counts all training rows by rule. A rule that none of them ends at is left out.
pub fn model(found: &[Rule], ListData { dataset, terms, .. }: &ListData) -> RuleList {
    let (mut rules, mut left) = (Vec::new(), Vec::from_iter(0..dataset.rows() as u32));
    let prior = Coverage::of_rows(dataset, &left);
    for (number, rule) in (1..).zip(found.iter().chain([&Vec::new()])) {
        // A last rule of one term can change roles with the default.
        let conditions = conditions(terms, rule, number == found.len(), dataset, &left);
        let taken = left.extract_if(.., |&mut row| all_hold(&conditions, dataset.row(row as usize)));
        let coverage = Coverage::of_rows(dataset, &Vec::from_iter(taken));
        if coverage.rows > 0 {
            rules.push(ListRule { conditions: if left.is_empty() { Vec::new() } else { conditions }, coverage });
        }
    }
    RuleList { rules, prior, smoothing: 1.0 }
}
