//! The kinds that learn trees without a colony, and the prior with its revision by hits.

use eciton_data::Target;
use eciton_learn::{Kind, Learner};

use crate::boost::BoostLearner;
use crate::clus::{ClusLearner, Layout};
use crate::forest::CommitteeLearner;
use crate::neighbours::NeighboursLearner;
use crate::prior::PriorLearner;

const ANY_TARGET: &[Target] = &[Target::Class, Target::Hierarchy, Target::Number];

pub fn boost() -> Kind<impl Learner> {
    let summary = "Gradient-boosted trees on histograms. The best score for its time.";
    Kind::new("boost", summary, BoostLearner::default()).targets(ANY_TARGET).weighted().holds_out().pinned()
}

pub fn rule_committee() -> Kind<impl Learner> {
    let summary = "A random forest of predictive clustering trees.";
    let kind = Kind::new("rule-committee", summary, CommitteeLearner::default())
        .preset("fast", CommitteeLearner { members: 100, max_rows: 8000, ..Default::default() });
    kind.targets(ANY_TARGET).weighted().holds_out().numerics(4).pinned()
}

fn clus(name: &str, summary: &str, layout: Layout) -> Kind<ClusLearner> {
    Kind::new(name, summary, ClusLearner::new(layout)).without(&["layout"]).numerics(2).deterministic().pinned()
}

pub fn clus_hmc() -> Kind<impl Learner> {
    let summary = "One predictive clustering tree for all classes (Vens and others, 2008).";
    clus("clus-hmc", summary, Layout::AllClasses).targets(ANY_TARGET)
}

pub fn clus_hsc() -> Kind<impl Learner> {
    let summary = "A tree for each edge of the hierarchy, on the parent's rows.";
    clus("clus-hsc", summary, Layout::EachEdge).targets(&[Target::Hierarchy]).without(&["level_weight"])
}

pub fn clus_sc() -> Kind<impl Learner> {
    let summary = "A tree for each class. A class may get more probability than its parent.";
    clus("clus-sc", summary, Layout::EachClass).targets(&[Target::Hierarchy]).without(&["level_weight"])
}

pub fn prior() -> Kind<impl Learner> {
    let summary = "Predicts each class's share of the training rows, or their mean, whatever the attributes.";
    Kind::new("prior", summary, PriorLearner {}).targets(ANY_TARGET).weighted().deterministic().baseline().pinned()
}

pub fn neighbours() -> Kind<impl Learner> {
    let summary = "The training proteins among a protein's `hits` vote on its classes, each by its bit score.";
    let kind =
        Kind::new("neighbours", summary, NeighboursLearner::default()).targets(&[Target::Class, Target::Hierarchy]);
    kind.needs_hits().weighted().holds_out().deterministic().pinned()
}
