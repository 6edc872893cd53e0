//! The kinds of the Ant-Miner family.

use eciton_colony::Convergence;
use eciton_data::Target;
use eciton_learn::{Kind, Learner};
use eciton_trees::{Counts, Impurity, Moments};

use crate::ant_tree_miner::TreeBuilder;
use crate::max_min::{Builder, MaxMinLearner};
use crate::mixed_attributes::MixedBuilder;
use crate::pittsburgh::{HierarchyBuilder, ListBuilder, SetBuilder};
use crate::quality::Quality;
use crate::sequential_covering::RuleLearner;
use crate::sequential_covering::settings::{Roulette, RuleSettings, Sides, Update};

fn miner(name: &str, summary: &str, defaults: RuleSettings) -> Kind<RuleLearner<Counts>> {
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
    let kind = Kind::new(name, summary, RuleLearner::new(defaults)).preset("compact", RuleLearner::new(compact));
    kind.without(&["error_weight"]).counts_iterations().pinned()
}

pub fn hm_ant_miner() -> Kind<impl Learner> {
    let summary = "hmAnt-Miner: a rule list for a hierarchy of classes, by variance gain.";
    miner("hm-ant-miner", summary, RuleSettings::default()).targets(&[Target::Hierarchy]).without(&["impurity"])
}

pub fn hm_ant_miner_order() -> Kind<impl Learner> {
    let summary = "hmAntMiner_order: hmAnt-Miner with an orderly roulette, an intensive update and a validation stop.";
    let (roulette, update) = (Roulette::Orderly, Update::Intensive);
    let defaults = RuleSettings { roulette, update, validation_stop: true, ..Default::default() };
    miner("hm-ant-miner-order", summary, defaults).targets(&[Target::Hierarchy]).without(&["impurity"])
}

pub fn ant_miner() -> Kind<impl Learner> {
    let summary = "Ant-Miner with cAnt-Miner's cuts of numbers: a rule list for one class a row.";
    let defaults =
        RuleSettings { impurity: Impurity::Entropy, quality: Quality::SensitivitySpecificity, ..Default::default() };
    miner("ant-miner", summary, defaults).without(&["level_weight"])
}

pub fn ant_miner_reg() -> Kind<impl Learner> {
    let summary = "Ant-Miner-Reg: a rule list for a number, in which each rule predicts its rows' mean.";
    let defaults =
        RuleSettings { iterations: 500, converge_on: Convergence::NoImprovement, beta: 0.0, ..Default::default() };
    Kind::new("ant-miner-reg", summary, RuleLearner::<Moments>::new(defaults))
        .targets(&[Target::Number])
        .without(&["quality", "quality_formula", "coverage_power", "impurity", "update", "smoothing", "level_weight"])
        .without(&["heuristic_formula"])
        .counts_iterations()
        .pinned()
}

fn max_min<B: Builder>(name: &str, summary: &str, defaults: B) -> Kind<MaxMinLearner<B>> {
    Kind::new(name, summary, MaxMinLearner(defaults)).counts_iterations().pinned()
}

pub fn cant_miner_pb() -> Kind<impl Learner> {
    let kind = max_min("cant-miner-pb", "cAnt-MinerPB: each ant builds a whole rule list.", ListBuilder::default());
    kind.preset("unordered", MaxMinLearner(ListBuilder::unordered())).numerics(2)
}

pub fn cant_miner_unordered() -> Kind<impl Learner> {
    let summary = "Unordered cAnt-MinerPB: each ant builds a set of rules, class by class.";
    max_min("cant-miner-unordered", summary, SetBuilder::default()).numerics(2)
}

pub fn ant_tree_miner() -> Kind<impl Learner> {
    let summary = "Ant-Tree-Miner: each ant grows and prunes a decision tree.";
    max_min("ant-tree-miner", summary, TreeBuilder::default()).numerics(2)
}

pub fn hm_ant_miner_pb() -> Kind<impl Learner> {
    let summary = "hmAnt-MinerPB: each ant builds a whole rule list for a hierarchy of classes.";
    max_min("hm-ant-miner-pb", summary, HierarchyBuilder::default()).targets(&[Target::Hierarchy])
}

/// Its ants have no heuristic.
fn mixed(name: &str, summary: &str, defaults: MixedBuilder) -> Kind<MaxMinLearner<MixedBuilder>> {
    max_min(name, summary, defaults).without(&["beta", "dynamic_heuristic", "heuristic_formula", "whole_lists"])
}

pub fn ant_miner_ma() -> Kind<impl Learner> {
    let summary = "Ant-MinerMA: a rule list, found rule by rule, whose terms are drawn from archives.";
    mixed("ant-miner-ma", summary, MixedBuilder::rule_by_rule()).without(&[
        "uncovered_share",
        "list_quality",
        "list_pruner",
    ])
}

pub fn ant_miner_ma_pb() -> Kind<impl Learner> {
    let summary = "Ant-MinerMA for whole lists: each ant builds one, with terms drawn from archives.";
    mixed("ant-miner-ma-pb", summary, MixedBuilder::default()).without(&["uncovered"])
}
