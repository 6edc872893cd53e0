//! The kinds that learn rules and trees, and the prior.

use eciton_colony::Convergence;
use eciton_data::Target;
use eciton_learn::{Kind, Learner};

use crate::counting::Impurity;
use crate::covering::RuleLearner;
use crate::covering::settings::{Roulette, RuleSettings, Sides, Update};
use crate::judge::Quality;
use crate::prior::PriorLearner;
use crate::trees::{CommitteeLearner, CommitteeSettings, Layout, TreeLearner, TreeSettings};
use crate::whole::{ListBuilder, MaxMinLearner, SetBuilder, TreeBuilder};

const ANY_TARGET: &[Target] = &[Target::Class, Target::Hierarchy, Target::Number];

fn miner(name: &str, summary: &str, defaults: RuleSettings) -> Kind<RuleLearner> {
    let compact = RuleSettings {
        max_rules: 13,
        quality: Quality::Distance,
        coverage_power: 0.39,
        side: Sides::Either,
        ants: 20,
        iterations: 30,
        min_rows: 30,
        bins: 32,
        smoothing: 30.0,
        roulette: Roulette::Plain,
        update: Update::Intensive,
        validation_stop: false,
        ..defaults.clone()
    };
    Kind::new(name, summary, RuleLearner(defaults))
        .preset("compact", RuleLearner(compact))
        .without(&["error_weight"])
        .counts_iterations()
        .pinned()
}

pub fn hm_ant_miner() -> Kind<impl Learner> {
    let summary = "hmAnt-Miner: a rule list for a hierarchy of classes, by variance gain.";
    miner("hm-ant-miner", summary, RuleSettings::default()).targets(&[Target::Hierarchy]).without(&["impurity"])
}

pub fn hm_ant_miner_order() -> Kind<impl Learner> {
    let summary = "hmAntMiner_order: hmAnt-Miner with an orderly roulette, an intensive update and a validation stop.";
    let defaults = RuleSettings {
        roulette: Roulette::Orderly,
        update: Update::Intensive,
        validation_stop: true,
        ..Default::default()
    };
    miner("hm-ant-miner-order", summary, defaults).targets(&[Target::Hierarchy]).without(&["impurity"])
}

pub fn ant_miner() -> Kind<impl Learner> {
    let summary = "Ant-Miner with cAnt-Miner's cuts of numbers: a rule list for one class a row.";
    let defaults =
        RuleSettings { impurity: Impurity::Entropy, quality: Quality::SensitivitySpecificity, ..Default::default() };
    miner("ant-miner", summary, defaults).without(&["class_weight"])
}

pub fn ant_miner_reg() -> Kind<impl Learner> {
    let summary = "Ant-Miner-Reg: a rule list for a number, in which each rule predicts its rows' mean.";
    let defaults =
        RuleSettings { iterations: 500, converge_on: Convergence::NoImprovement, beta: 0.0, ..Default::default() };
    Kind::new("ant-miner-reg", summary, RuleLearner(defaults))
        .targets(&[Target::Number])
        .without(&["quality", "quality_formula", "coverage_power", "impurity", "update", "smoothing", "class_weight"])
        .counts_iterations()
        .pinned()
}

pub fn cant_miner_pb() -> Kind<impl Learner> {
    let summary = "cAnt-MinerPB: each ant builds a whole rule list.";
    Kind::new("cant-miner-pb", summary, MaxMinLearner(ListBuilder::default())).counts_iterations().pinned()
}

pub fn cant_miner_unordered() -> Kind<impl Learner> {
    let summary = "Unordered cAnt-MinerPB: each ant builds a set of rules, class by class.";
    Kind::new("cant-miner-unordered", summary, MaxMinLearner(SetBuilder::default())).counts_iterations().pinned()
}

pub fn ant_tree_miner() -> Kind<impl Learner> {
    let summary = "Ant-Tree-Miner: each ant grows and prunes a decision tree.";
    Kind::new("ant-tree-miner", summary, MaxMinLearner(TreeBuilder::default())).counts_iterations().pinned()
}

pub fn rule_committee() -> Kind<impl Learner> {
    let summary = "A random forest of predictive clustering trees. Its pheromone makes no measurable difference.";
    Kind::new("rule-committee", summary, CommitteeLearner(CommitteeSettings::default()))
        .preset("fast", CommitteeLearner(CommitteeSettings { members: 100, max_rows: 8000, ..Default::default() }))
        .targets(ANY_TARGET)
        .numerics(2)
        .pinned()
}

fn clus(name: &str, summary: &str, layout: Layout) -> Kind<TreeLearner> {
    let defaults = TreeLearner { settings: TreeSettings::default(), layout };
    Kind::new(name, summary, defaults).without(&["layout"]).numerics(2).deterministic().pinned()
}

pub fn clus_hmc() -> Kind<impl Learner> {
    let summary = "One predictive clustering tree for all classes (Vens and others, 2008).";
    clus("clus-hmc", summary, Layout::AllClasses).targets(ANY_TARGET)
}

pub fn clus_hsc() -> Kind<impl Learner> {
    let summary = "A tree for each edge of the hierarchy, on the parent's rows.";
    clus("clus-hsc", summary, Layout::EachEdge).targets(&[Target::Hierarchy]).without(&["class_weight"])
}

pub fn clus_sc() -> Kind<impl Learner> {
    let summary = "A tree for each class. A class may get more probability than its parent.";
    clus("clus-sc", summary, Layout::EachClass).targets(&[Target::Hierarchy]).without(&["class_weight"])
}

pub fn prior() -> Kind<impl Learner> {
    let summary = "Predicts each class's share of the training rows, or their mean, whatever the attributes.";
    Kind::new("prior", summary, PriorLearner {}).targets(ANY_TARGET).deterministic().baseline().pinned()
}
