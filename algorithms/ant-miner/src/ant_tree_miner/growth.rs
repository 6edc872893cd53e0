//! How an ant grows a tree. Each subtree is pruned as soon as it is grown, while its rows are at hand.

use eciton_colony::{Purpose, Seed, Stream};
use eciton_learn::stop_if_cancelled;

use super::heuristic::Surveyor;
use super::memory::{Known, KnownTest, Memory};
use super::node::{Node, Part, Test, all_rows, weigh};
use super::pruning::Pruning;
use super::settings::{TreeBuilder, TreePruner};
use super::solution::Entrance;
use crate::flat::{Flat, ROW, Weight};
use crate::pheromone::Pheromone;

/// What all ants of a run share.
pub struct TreeData {
    pub flat: Flat,
    /// Whether any row lacks any value.
    pub has_missing: bool,
    /// The heuristic of each attribute, on all rows.
    pub heuristic: Vec<f64>,
    pub memory: Memory,
}

/// Where in its tree an ant is.
#[derive(Clone, Copy)]
struct Place<'a, 'b> {
    parts: &'b [Part],
    entrance: Option<Entrance>,
    known: Option<&'a Known>,
    /// Each node has its own, so that to skip a subtree changes no other.
    seed: Seed,
}

pub struct Grower<'a> {
    settings: &'a TreeBuilder,
    data: &'a TreeData,
    pheromone: &'a Pheromone<Entrance>,
    surveyor: Surveyor<'a>,
    /// The attributes that are of no more use on the way to this node.
    spent: Vec<u32>,
    weights: Vec<f64>,
}

impl<'a> Grower<'a> {
    pub fn new(settings: &'a TreeBuilder, data: &'a TreeData, pheromone: &'a Pheromone<Entrance>) -> Self {
        let surveyor = Surveyor::new(&data.flat, settings);
        Self { settings, data, pheromone, surveyor, spent: Vec::new(), weights: Vec::new() }
    }

    pub fn tree(mut self, seed: Seed) -> Node {
        let parts = &all_rows(&self.data.flat);
        let mut root = Node::leaf(&weigh(&self.data.flat, parts), self.settings.pruner);
        if self.can_grow(&root, 0) {
            self.grow(&mut root, Place { parts, entrance: None, known: Some(&self.data.memory.root), seed });
        }
        root
    }

    /// Draws an attribute by pheromone times heuristic.
    fn draw(&mut self, Place { parts, entrance, .. }: Place<'_, '_>, random: &mut Stream) -> Option<u32> {
        self.weights.clone_from(&self.data.heuristic);
        if self.settings.colony.dynamic_heuristic {
            (0..).zip(&mut self.weights).for_each(|(at, weight)| *weight = self.surveyor.heuristic(at, parts));
        }
        self.spent.iter().for_each(|&attribute| self.weights[attribute as usize] = 0.0);
        self.pheromone.weigh(entrance, self.settings.colony.alpha, &mut self.weights);
        Some(random.roulette(&self.weights)).filter(|&drawn| self.weights[drawn] > 0.0).map(|drawn| drawn as u32)
    }

    /// A test, with a leaf for each branch. A number that has no cut ends the search, as in MYRA.
    fn choose(&mut self, place: Place<'a, '_>) -> Option<(Test, Vec<Node>, Option<&'a KnownTest>)> {
        let (TreeData { flat, memory, .. }, Place { parts, known, .. }) = (self.data, place);
        let mut random = place.seed.stream();
        loop {
            let attribute = self.draw(place, &mut random)?;
            let recalled = known.and_then(|node| node.test(attribute));
            let test = recalled.map(|own| own.test.clone()).or_else(|| self.surveyor.test(attribute, parts))?;
            let table = recalled.map_or_else(|| self.surveyor.branches(&test, parts), |own| &own.table);
            let is_enough = self.settings.is_enough(table.chunks_exact(flat.classes));
            self.spent.extend((test.cuts.is_empty() || !is_enough).then_some(attribute));
            if is_enough {
                let size = (parts.len(), flat.attributes() as usize);
                let kept = recalled.or_else(|| memory.note(known?, (&test, table), size, || test.part(flat, parts)));
                let leaves = table.chunks_exact(flat.classes).map(|classes| Node::leaf(classes, self.settings.pruner));
                return Some((test, leaves.collect(), kept));
            }
        }
    }

    fn can_grow(&self, leaf: &Node, depth: u32) -> bool {
        let TreeBuilder { min_rows, max_depth, pruner, .. } = *self.settings;
        // A leaf with one error has a pessimistic estimate under 2.62, and any subtree of its rows one of 2.75 or more.
        let is_one_in_vain = pruner == TreePruner::Pessimistic && min_rows > 1 && !self.data.has_missing;
        leaf.wrong > if is_one_in_vain { ROW } else { 0 }
            && leaf.weight >= 2 * Weight::from(min_rows) * ROW
            && depth < max_depth
    }

    /// Turns a leaf into a pruned subtree. Returns the weight of its training errors before it was pruned.
    fn grow(&mut self, node: &mut Node, place: Place<'a, '_>) -> Weight {
        stop_if_cancelled();
        let Place { parts, entrance, seed, .. } = place;
        let (depth, spent, mut wrong) = (entrance.map_or(0, |above| above.depth + 1), self.spent.len(), node.wrong);
        if let Some((test, mut children, known)) = self.choose(place) {
            // Many tests have only leaves below them, and so need not part their rows.
            let grows = known.is_none() && children.iter().any(|child| self.can_grow(child, depth + 1));
            let own = grows.then(|| test.part(&self.data.flat, parts));
            let (parted, mut below) = (known.map(|known| &known.parted).or(own.as_ref()), 0);
            for (branch, child) in (0..).zip(&mut children) {
                let place = parted.filter(|_| self.can_grow(child, depth + 1)).map(|parted| Place {
                    parts: parted.branch(branch),
                    entrance: Some(Entrance { depth, term: test.term(branch) }),
                    known: known.map(|known| &known.below[branch as usize]),
                    seed: seed.child(Purpose::Member, branch),
                });
                below += place.map_or(child.wrong, |place| self.grow(child, place));
            }
            // Below the root, a subtree stays only if it makes fewer errors than a leaf.
            if entrance.is_none() || below + ROW / 1000 < wrong {
                (node.test, node.children, wrong) = (Some(test), children, below);
                let pruning =
                    Pruning { flat: &self.data.flat, has_missing: self.data.has_missing, by: self.settings.pruner };
                pruning.prune_top(node, parts, parted, entrance.is_none());
            }
        }
        self.spent.truncate(spent);
        wrong
    }
}
