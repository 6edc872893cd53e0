//! An ant's tree as its tests alone: how it marks the pheromone, and how it becomes a model.

use eciton_colony::policy::Update;
use eciton_data::bins::MISSING;
use eciton_learn::Term;
use eciton_learn::description::{Branch, Condition, Operator};
use serde::{Deserialize, Serialize};

use super::node::{Node, Part, Test, all_rows, total, weigh};
use super::settings::DEEPEST;
use crate::flat::{Flat, Weight, in_rows};
use crate::max_min::{GraphSize, Solution};
use crate::pheromone::Pheromone;

/// The branch that leads to a node. Pheromone lies on the edges from it to the attributes that the node may test.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Entrance {
    /// The depth of the node that the branch leaves.
    pub depth: u32,
    pub term: Term,
}

/// Each node's test, or `None` for a leaf. A node is followed by those below it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Outline(Vec<Option<Test>>);

/// The way down an [`Outline`]: each test above the next node, with the branch that leads on from it.
#[derive(Default)]
struct Path<'a>(Vec<(&'a Test, u32)>);

impl<'a> Path<'a> {
    fn entrance(&self) -> Option<Entrance> {
        self.0.last().map(|(test, branch)| Entrance { depth: self.0.len() as u32 - 1, term: test.term(*branch) })
    }

    /// Goes past a node. The path is empty again after the last.
    fn pass(&mut self, node: Option<&'a Test>) {
        if let Some(test) = node {
            return self.0.push((test, 0));
        }
        while self.0.pop_if(|(test, branch)| *branch + 1 == test.branches).is_some() {}
        self.0.last_mut().into_iter().for_each(|(_, branch)| *branch += 1);
    }
}

impl Outline {
    pub fn of(root: &Node) -> Self {
        let (mut tests, mut pending) = (Vec::new(), vec![root]);
        while let Some(node) = pending.pop() {
            tests.push(node.test.clone());
            pending.extend(node.children.iter().rev());
        }
        Self(tests)
    }

    /// Its nodes, with the training rows that reach them.
    pub fn branches(&self, flat: &Flat) -> Vec<Branch> {
        let root = Branch { conditions: Vec::new(), share: 1.0, below: 0, rows: 0.0, probabilities: Vec::new() };
        let mut nodes = Vec::new();
        self.describe(flat, &all_rows(flat), root, &mut nodes);
        nodes
    }

    /// Adds the next node and those below it. `node` has its parent's probabilities, which it keeps if it has no rows.
    fn describe(&self, flat: &Flat, parts: &[Part], mut node: Branch, nodes: &mut Vec<Branch>) {
        let (place, classes) = (nodes.len(), weigh(flat, parts));
        let all: Weight = classes.iter().sum();
        if all > 0 {
            let present = classes.iter().enumerate().filter(|(_, own)| **own > 0);
            node.probabilities = present.map(|(class, &own)| (class, own as f64 / all as f64)).collect();
        }
        nodes.push(Branch { rows: in_rows(all), ..node });
        let Some(test) = &self.0[place] else { return };
        for (branch, own) in (0..).zip(test.part(flat, parts).branches()) {
            let is_tick = flat.bins[test.attribute as usize].tick.is_some();
            let share = if is_tick { branch.into() } else { (total(own) as f64 / all.max(1) as f64).min(1.0) };
            let child = Branch { conditions: conditions(flat, test, branch), share, below: 0, ..nodes[place].clone() };
            self.describe(flat, own, child, nodes);
        }
        nodes[place].below = nodes.len() - place - 1;
    }
}

/// As in C4.5, a cut lies at a value that a training row has.
fn conditions(flat: &Flat, test: &Test, branch: u32) -> Vec<Condition> {
    let (Term { low, high, .. }, column) = (test.term(branch), test.attribute as usize);
    if flat.bins[column].tick.is_some() {
        return vec![Condition(column, if branch == 0 { Operator::Known } else { Operator::Missing }, 0.0)];
    }
    if test.cuts.is_empty() {
        return vec![Condition(column, Operator::Equal, branch.into())];
    }
    let cuts = [(Operator::Above, low.checked_sub(1)), (Operator::AtMost, (high < MISSING - 1).then_some(high))];
    let condition =
        |(operator, code): (_, Option<u32>)| Some(Condition(column, operator, flat.bins[column].highest(code?)));
    cuts.into_iter().filter_map(condition).collect()
}

impl Solution for Outline {
    type Pheromone = Pheromone<Entrance>;
    const DEPOSIT: f64 = 0.1;

    fn size(&self) -> [usize; 2] {
        [self.0.len(), 0]
    }

    fn choices(&self, graph: GraphSize) -> f64 {
        f64::from(graph.decisions) / 2.0 * self.0.len() as f64
    }

    fn is_on(&self, graph: GraphSize) -> bool {
        let is_test = |Test { attribute, branches, cuts }: &Test| {
            let has_cuts = cuts.len() + 1 == *branches as usize && cuts.iter().all(|&cut| cut < MISSING - 1);
            *attribute < graph.vertices && *branches > 1 && (cuts.is_empty() || has_cuts)
        };
        let mut path = Path::default();
        let is_tree = self.0.iter().enumerate().all(|(place, node)| {
            let fits = node.as_ref().is_none_or(is_test)
                && (place == 0) == path.0.is_empty()
                && path.0.len() <= DEEPEST as usize;
            path.pass(node.as_ref());
            fits
        });
        is_tree && path.0.is_empty() && !self.0.is_empty()
    }

    fn lay(pheromone: &mut Self::Pheromone, update: &Update<'_, Self>) {
        pheromone.change(|pheromone| update.evaporated(pheromone));
        let (mut path, start) = (Path::default(), update.evaporated(update.limits.most));
        for &(Self(nodes), amount) in &update.deposits {
            for node in nodes {
                if let Some(test) = node {
                    update.add(pheromone.out_of(path.entrance(), start).to(test.attribute), amount);
                }
                path.pass(node.as_ref());
            }
        }
    }
}
