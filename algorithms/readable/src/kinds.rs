//! The kinds of this crate.

use eciton_data::Target;
use eciton_learn::{Kind, Learner};

use crate::rule_list::ListLearner;
use crate::scorecard::CardLearner;

pub fn rule_list() -> Kind<impl Learner> {
    let summary = "A short list of ordered rules, searched and judged as a whole.";
    let kind = Kind::new("rule-list", summary, ListLearner::default());
    kind.targets(&[Target::Class, Target::Number]).weighted().numerics(2).pinned()
}

pub fn scorecard() -> Kind<impl Learner> {
    let summary = "A few rules and numbers whose points add up.";
    let kind = Kind::new("scorecard", summary, CardLearner::default()).preset("credit", CardLearner::credit());
    kind.targets(&[Target::Class, Target::Hierarchy, Target::Number]).weighted().numerics(3).pinned()
}
