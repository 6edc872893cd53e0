//! The conditions of a rule or of a path, with all cuts of one number joined into a range.

use std::collections::BTreeMap;

use eciton_learn::description::{Branch, BranchingTree, Condition, Operator, Prediction};

/// A tree may rule out thousands of a column's values on the way to a leaf. Only so many are named.
const EXCLUSIONS: usize = 20;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Clause {
    pub attribute: usize,
    pub known: Known,
    /// Whether a missing value satisfies it.
    pub takes_missing: bool,
}

/// Which known values satisfy a clause.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Known {
    All,
    None,
    Is(usize),
    IsNot(usize),
    /// It has at least one bound.
    Range {
        above: Option<f64>,
        at_most: Option<f64>,
    },
}

impl Clause {
    pub fn new(Condition(attribute, operator, value): Condition) -> Self {
        let known = match operator {
            Operator::Equal => Known::Is(value as usize),
            Operator::NotEqual => Known::IsNot(value as usize),
            Operator::AtMost | Operator::AtMostOrMissing => Known::Range { above: None, at_most: Some(value) },
            Operator::Above | Operator::AboveOrMissing => Known::Range { above: Some(value), at_most: None },
            Operator::Known => Known::All,
            _ => Known::None,
        };
        Self { attribute, known, takes_missing: operator.takes_missing() }
    }

    pub fn excludes_of(&self, attribute: usize) -> bool {
        self.attribute == attribute && matches!(self.known, Known::IsNot(_))
    }

    /// One that holds where both do, if they are ranges of one number.
    fn joined(self, other: Self) -> Option<Self> {
        let (Known::Range { above, at_most }, Known::Range { above: low, at_most: high }) = (self.known, other.known)
        else {
            return None;
        };
        let (above, at_most) = (above.into_iter().chain(low), at_most.into_iter().chain(high));
        let known = Known::Range { above: above.reduce(f64::max), at_most: at_most.reduce(f64::min) };
        let takes_missing = self.takes_missing && other.takes_missing;
        (self.attribute == other.attribute).then_some(Self { known, takes_missing, ..self })
    }
}

/// Long lists of values that are ruled out are dropped where the value itself is named.
pub(crate) fn join(all: impl IntoIterator<Item = Clause>) -> Vec<Clause> {
    let (mut clauses, mut ranges) = (Vec::<Clause>::new(), Vec::new());
    for clause in all {
        let is_range = matches!(clause.known, Known::Range { .. });
        match ranges
            .iter()
            .filter(|_| is_range)
            .find_map(|&place: &usize| Some((clauses[place].joined(clause)?, place)))
        {
            Some((joined, place)) => clauses[place] = joined,
            None => {
                ranges.extend(is_range.then_some(clauses.len()));
                clauses.push(clause);
            }
        }
    }
    for attribute in long_exclusions(&clauses) {
        let takes_missing = clauses.iter().all(|own| own.attribute != attribute || own.takes_missing);
        let is_value = |own: &&mut Clause| own.attribute == attribute && matches!(own.known, Known::Is(_));
        if let Some(value) = clauses.iter_mut().find(is_value) {
            value.takes_missing = takes_missing;
            clauses.retain(|own| !own.excludes_of(attribute));
        }
    }
    clauses
}

/// The attributes of which more values are ruled out than anyone would read.
pub(crate) fn long_exclusions(clauses: &[Clause]) -> Vec<usize> {
    let mut counts = BTreeMap::<usize, usize>::new();
    let excluding = clauses.iter().filter(|own| own.excludes_of(own.attribute) && clauses.len() > EXCLUSIONS);
    excluding.for_each(|own| *counts.entry(own.attribute).or_default() += 1);
    counts.into_iter().filter(|&(_, count)| count > EXCLUSIONS).map(|(attribute, _)| attribute).collect()
}

pub(crate) fn of_rule(conditions: &[Condition]) -> Vec<Clause> {
    join(conditions.iter().copied().map(Clause::new))
}

/// A leaf as a rule.
pub(crate) struct Leaf {
    pub clauses: Vec<Clause>,
    pub prediction: Prediction,
}

impl Leaf {
    /// The comparisons that are left in its clauses.
    pub fn terms(&self) -> usize {
        let is_range = |clause: &&Clause| matches!(clause.known, Known::Range { above: Some(_), at_most: Some(_) });
        self.clauses.len() + self.clauses.iter().filter(is_range).count()
    }
}

/// The test that leads to a node; `None` for the root.
pub(crate) fn of_branch(node: &Branch) -> Option<Clause> {
    of_rule(&node.conditions).pop().map(|clause| Clause { takes_missing: node.share == 1.0, ..clause })
}

/// The nodes on the way to a node: from below the root, to the node itself.
pub(crate) fn way_to(node: usize, parents: &[Option<usize>]) -> Vec<usize> {
    let upward = Vec::from_iter(std::iter::successors(Some(node), |&node| parents[node]));
    upward.into_iter().rev().skip(1).collect()
}

/// The clauses on that way.
pub(crate) fn path(tree: &BranchingTree, parents: &[Option<usize>], node: usize) -> Vec<Clause> {
    join(way_to(node, parents).into_iter().filter_map(|step| of_branch(&tree.0[step])))
}

/// In the order of an outline.
pub(crate) fn leaves(tree: &BranchingTree) -> impl Iterator<Item = Leaf> {
    let parents = tree.parents();
    tree.leaves().map(move |node| Leaf { clauses: path(tree, &parents, node), prediction: tree.0[node].prediction() })
}
