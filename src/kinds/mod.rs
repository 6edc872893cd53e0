//! Eciton's own kinds. Each is added here, and nothing else outside its crate names it.

mod auto;
mod blend;

use std::sync::LazyLock;

use eciton_runs::Registry;

use auto::AUTO;
use blend::BLEND;

pub static BUILT_IN: LazyLock<Registry> = LazyLock::new(|| {
    Registry::default()
        .with(eciton_readable::kinds::rule_list())
        .with(eciton_readable::kinds::scorecard())
        .with(AUTO)
        .with(BLEND)
        .with(eciton_trees::kinds::boost())
        .with(eciton_networks::kinds::ann_miner())
        .with(eciton_networks::kinds::mlp())
        .with(eciton_networks::kinds::aco_r())
        .with(eciton_networks::kinds::ann_committee())
        .with(eciton_networks::kinds::hm_network())
        .with(eciton_ant_miner::kinds::hm_ant_miner())
        .with(eciton_ant_miner::kinds::hm_ant_miner_order())
        .with(eciton_ant_miner::kinds::ant_miner())
        .with(eciton_ant_miner::kinds::ant_miner_reg())
        .with(eciton_ant_miner::kinds::cant_miner_pb())
        .with(eciton_ant_miner::kinds::cant_miner_unordered())
        .with(eciton_ant_miner::kinds::ant_tree_miner())
        .with(eciton_ant_miner::kinds::ant_miner_ma())
        .with(eciton_ant_miner::kinds::ant_miner_ma_pb())
        .with(eciton_ant_miner::kinds::hm_ant_miner_pb())
        .with(eciton_trees::kinds::rule_committee())
        .with(eciton_trees::kinds::clus_hmc())
        .with(eciton_trees::kinds::clus_hsc())
        .with(eciton_trees::kinds::clus_sc())
        .with(eciton_trees::kinds::neighbours())
        .with(eciton_trees::kinds::prior())
});
