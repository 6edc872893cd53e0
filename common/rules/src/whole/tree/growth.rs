//! How an ant grows a tree. Each subtree is pruned as soon as it is grown, while its rows are at hand.

use eciton_colony::Stream;
use eciton_learn::stop_if_cancelled;

use super::heuristic::Surveyor;
use super::node::{Node, Part, Parted, Test, all_rows, weigh};
use super::pruning::{Shears, TreePruner};
use super::solution::Entrance;
use super::{TreeBuilder, TreeData};
use crate::counting::{ROW, Weight};
use crate::pheromone::Pheromone;

pub struct Grower<'a> {
    settings: &'a TreeBuilder,
    data: &'a TreeData,
    pheromone: &'a Pheromone<Entrance>,
    random: &'a mut Stream,
    surveyor: Surveyor<'a>,
    /// The attributes that are of no more use on the way to this node.
    spent: Vec<u32>,
    weights: Vec<f64>,
}

impl<'a> Grower<'a> {
    pub fn new(
        settings: &'a TreeBuilder,
        data: &'a TreeData,
        pheromone: &'a Pheromone<Entrance>,
        random: &'a mut Stream,
    ) -> Self {
        let surveyor = Surveyor::new(&data.flat, settings);
        Self { settings, data, pheromone, random, surveyor, spent: Vec::new(), weights: Vec::new() }
    }

    pub fn tree(mut self) -> Node {
        let parts = all_rows(&self.data.flat);
        let mut root = Node::leaf(weigh(&self.data.flat, &parts));
        self.grow(&mut root, &parts, None);
        root
    }

    /// Draws an attribute by pheromone times heuristic.
    fn draw(&mut self, parts: &[Part], entrance: Option<Entrance>) -> Option<u32> {
        self.weights.clone_from(&self.data.heuristic);
        if self.settings.colony.dynamic_heuristic {
            (0..)
                .zip(&mut self.weights)
                .for_each(|(attribute, weight)| *weight = self.surveyor.heuristic(attribute, parts));
        }
        self.spent.iter().for_each(|&attribute| self.weights[attribute as usize] = 0.0);
        self.pheromone.weigh(entrance, self.settings.colony.alpha, &mut self.weights);
        Some(self.random.roulette(&self.weights)).filter(|&drawn| self.weights[drawn] > 0.0).map(|drawn| drawn as u32)
    }

    /// A test with its branches' rows and weights. A number that has no cut ends the search, as in MYRA.
    fn choose(&mut self, parts: &[Part], entrance: Option<Entrance>) -> Option<(Test, Parted, Vec<Node>)> {
        loop {
            let attribute = self.draw(parts, entrance)?;
            let test = self.surveyor.test(attribute, parts)?;
            let parted = test.part(&self.data.flat, parts);
            let leaves = Vec::from_iter(parted.branches().map(|own| Node::leaf(weigh(&self.data.flat, own))));
            let is_enough = self.surveyor.is_enough(leaves.iter().map(Node::weight));
            self.spent.extend((test.cuts.is_empty() || !is_enough).then_some(attribute));
            if is_enough {
                return Some((test, parted, leaves));
            }
        }
    }

    /// Turns a leaf into a pruned subtree. Returns the training errors that it had before it was pruned.
    fn grow(&mut self, node: &mut Node, parts: &[Part], entrance: Option<Entrance>) -> f64 {
        let (depth, as_leaf) =
            (entrance.map_or(0, |above| above.depth + 1), TreePruner::Accuracy.errors(&node.classes));
        let is_large = node.weight() >= 2 * Weight::from(self.settings.min_rows) * ROW;
        let (spent, mut errors, shears) =
            (self.spent.len(), as_leaf, Shears { data: self.data, by: self.settings.pruner });
        node.estimate = shears.by.errors(&node.classes);
        if as_leaf > 0.0
            && is_large
            && depth < self.settings.max_depth
            && let Some((test, parted, mut children)) = self.choose(parts, entrance)
        {
            stop_if_cancelled();
            let branches = (0..).zip(parted.branches()).zip(&mut children).filter(|((_, own), _)| !own.is_empty());
            let grow =
                |((branch, own), child)| self.grow(child, own, Some(Entrance { depth, term: test.term(branch) }));
            let below = branches.map(grow).sum();
            // Below the root, a subtree stays only if it makes fewer errors than a leaf.
            if entrance.is_none() || below < as_leaf - 1e-3 {
                (node.test, node.children, errors) = (Some(test), children, below);
                shears.prune_top(node, parts, &parted, entrance.is_none());
            }
        }
        self.spent.truncate(spent);
        errors
    }
}
