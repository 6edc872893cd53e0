//! Makes the model of `rule-list` from the rules that the search has found, or that the user has given.

use eciton_data::columns::Columns;
use eciton_learn::description::{Condition, Coverage};
use eciton_learn::{ListRule, RuleList};

use super::data::ListData;
use crate::conditions::conditions;
use crate::terms::Rule;

/// Counts all training rows by rule. A rule that was found, and that none of them ends at, is left out.
pub fn model(found: &[Rule], ListData { all, given, terms, .. }: &ListData) -> (RuleList, Option<Columns>) {
    let (dataset, count) = (&all.dataset, given.as_ref().map_or(found.len(), Vec::len));
    let (mut rules, mut left) = (Vec::new(), Vec::from_iter(0..dataset.rows() as u32));
    let prior = Coverage::of_rows(dataset, &left);
    for number in 0..=count {
        let conditions = match given {
            _ if number == count => Some(Vec::new()),
            Some(given) => Some(given[number].clone()),
            // A last rule of one term can change roles with the default.
            None => all.with_sets(&conditions(terms, &found[number], number + 1 == count, all, &left)),
        };
        let Some(conditions) = conditions else { continue };
        let fires = all.fires(&conditions);
        let mut coverage =
            Coverage::of_rows(dataset, &Vec::from_iter(left.extract_if(.., |&mut row| fires[row as usize])));
        if given.is_some() {
            coverage.mean = if coverage.rows > 0 { coverage.mean } else { prior.mean };
            rules.push(ListRule { conditions, coverage });
        } else if coverage.rows > 0 {
            rules.push(ListRule { conditions: if left.is_empty() { Vec::new() } else { conditions }, coverage });
        }
    }
    let (columns, place) =
        all.model_columns(&Vec::from_iter(rules.iter().flat_map(|rule| &rule.conditions).map(|own| own.0)));
    rules.iter_mut().flat_map(|rule| &mut rule.conditions).for_each(|Condition(column, ..)| *column = place(*column));
    (RuleList { rules, prior, smoothing: 1.0 }, columns)
}
