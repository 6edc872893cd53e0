//! A set of unordered rules in words.

use eciton_learn::description::{Conflict, RuleSet};
use eciton_runs::ModelFile;

use super::conclusions::Overall;

pub(crate) fn overall(set: &RuleSet) -> Overall {
    Overall { rows: set.all.rows.into(), shares: set.all.shares().collect() }
}

/// Each rule's conclusion with its say in a conflict, and then the default rule's.
pub(crate) fn conclusions(set: &RuleSet, model: &ModelFile) -> Vec<String> {
    let say = |rule: usize| match &set.conflict {
        Conflict::Strength(of) => of.get(rule).map(|strength| format!("  strength {strength:.3}")),
        Conflict::Votes(of) => of.get(rule).map(|votes| format!("  {:.1} votes", votes.iter().sum::<f64>())),
    };
    let (overall, rules) = (overall(set), set.listed().into_iter().enumerate());
    rules.map(|(number, rule)| overall.conclusion(&rule.prediction, model) + &say(number).unwrap_or_default()).collect()
}

/// How the rules are to be read.
pub(super) fn reading(set: &RuleSet) -> &'static str {
    match set.conflict {
        Conflict::Strength(_) => "The rules have no order. Of those that fire, the strongest decides.",
        Conflict::Votes(_) => {
            "The rules have no order. Each that fires shares its votes among the classes, and those are added up."
        }
    }
}
