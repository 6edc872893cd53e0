//! The one lowering of conditions, from which text, drawings, SQL, Python and ONNX are all written.
//!
//! A clause says which known values pass, and whether a missing one does. All cuts of one number join into a range,
//! and all conditions of a set into one clause.

use std::collections::BTreeMap;
use std::sync::Arc;

use eciton_learn::description::{Branch, BranchingTree, Condition, Operator, Prediction, Split};
use itertools::Itertools;

/// A set may have thousands of values, and a tree may rule out as many on the way to a leaf. Words name only so many.
pub(crate) const EXCLUSIONS: usize = 20;

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Clause {
    pub attribute: usize,
    pub known: Known,
    /// Whether a missing value satisfies it.
    pub takes_missing: bool,
}

/// Which known values satisfy a clause.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Known {
    All,
    None,
    Is(usize),
    IsNot(usize),
    /// At least two values, in ascending order.
    OneOf(Arc<[usize]>),
    NoneOf(Arc<[usize]>),
    /// It has at least one bound.
    Range {
        above: Option<f64>,
        at_most: Option<f64>,
    },
}

impl Clause {
    pub fn new(Condition(attribute, operator, value): Condition) -> Self {
        let known = match operator {
            Operator::Equal | Operator::OneOf => Known::Is(value as usize),
            Operator::NotEqual => Known::IsNot(value as usize),
            // No number is above this cut, so it only sets missing values apart.
            Operator::AtMost if value == f64::MAX => Known::All,
            Operator::AboveOrMissing if value == f64::MAX => Known::None,
            Operator::AtMost | Operator::AtMostOrMissing => Known::Range { above: None, at_most: Some(value) },
            Operator::Above | Operator::AboveOrMissing => Known::Range { above: Some(value), at_most: None },
            Operator::Known => Known::All,
            _ => Known::None,
        };
        Self { attribute, known, takes_missing: operator.takes_missing() }
    }

    /// Of one condition, a set, or a `!=` for each value of a set.
    pub fn of_test(test: &[Condition]) -> Self {
        let first = Self::new(test[0]);
        let values = || test.iter().map(|own| own.2 as usize).sorted_unstable().collect();
        let known = match first.known {
            Known::Is(_) if test.len() > 1 => Known::OneOf(values()),
            Known::IsNot(_) if test.len() > 1 => Known::NoneOf(values()),
            other => other,
        };
        Self { known, ..first }
    }

    /// Whether it rules out a value of this attribute.
    pub fn excludes_of(&self, attribute: usize) -> bool {
        self.attribute == attribute && matches!(self.known, Known::IsNot(_))
    }

    /// Narrows a range to the part that lies in another range of the same number.
    fn narrow(&mut self, Self { known, takes_missing, .. }: Self) {
        if let (Known::Range { above, at_most }, Known::Range { above: low, at_most: high }) = (&self.known, known) {
            let (above, at_most) = (above.iter().copied().chain(low), at_most.iter().copied().chain(high));
            self.known = Known::Range { above: above.reduce(f64::max), at_most: at_most.reduce(f64::min) };
            self.takes_missing &= takes_missing;
        }
    }
}

/// Joins the ranges of each number. A long list of values that are ruled out is dropped where the value itself is
/// named.
pub(crate) fn join(all: impl IntoIterator<Item = Clause>) -> Vec<Clause> {
    let (mut clauses, mut ranges) = (Vec::<Clause>::new(), BTreeMap::new());
    for clause in all {
        let is_range = matches!(clause.known, Known::Range { .. });
        let place = if is_range { *ranges.entry(clause.attribute).or_insert(clauses.len()) } else { clauses.len() };
        match clauses.get_mut(place) {
            Some(range) => range.narrow(clause),
            None => clauses.push(clause),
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
    let are_one_set =
        |a: &Condition, b: &Condition| matches!(a.1, Operator::OneOf | Operator::NotEqual) && (a.0, a.1) == (b.0, b.1);
    join(conditions.chunk_by(are_one_set).map(Clause::of_test))
}

/// The comparisons in some clauses. A range with two bounds has two.
pub(crate) fn terms(clauses: &[Clause]) -> usize {
    let is_range = |clause: &&Clause| matches!(clause.known, Known::Range { above: Some(_), at_most: Some(_) });
    clauses.len() + clauses.iter().filter(is_range).count()
}

/// The test that leads to a node; `None` for the root.
pub(crate) fn of_branch(node: &Branch) -> Option<Clause> {
    let test = &node.conditions;
    let clause = if test.first()?.1.is_cut() { of_rule(test).pop()? } else { Clause::of_test(test) };
    Some(Clause { takes_missing: node.share == 1.0, ..clause })
}

/// A node of a binary tree, for the exports that hold trees as data. Each of its three ways leads to a node.
pub(crate) struct Fork {
    pub attribute: usize,
    pub test: Test,
    pub yes: usize,
    pub no: usize,
    pub missing: usize,
}

pub(crate) enum Test {
    AtMost(f64),
    OneOf(Arc<[usize]>),
}

impl Fork {
    /// `None` for a leaf.
    pub fn of(tree: &BranchingTree, node: usize) -> Option<Self> {
        let Split { test, missing_passes, yes, no } = tree.split(node)?;
        let Clause { attribute, known, .. } = Clause::of_test(test);
        let (test, [passing, failing]) = match known {
            Known::All => (Test::AtMost(f64::MAX), [yes, no]),
            Known::None => (Test::AtMost(f64::MAX), [no, yes]),
            Known::Is(value) => (Test::OneOf([value].into()), [yes, no]),
            Known::IsNot(value) => (Test::OneOf([value].into()), [no, yes]),
            Known::OneOf(values) => (Test::OneOf(values), [yes, no]),
            Known::NoneOf(values) => (Test::OneOf(values), [no, yes]),
            Known::Range { above: Some(cut), .. } => (Test::AtMost(cut), [no, yes]),
            Known::Range { at_most, .. } => (Test::AtMost(at_most?), [yes, no]),
        };
        Some(Self { attribute, test, yes: passing, no: failing, missing: if missing_passes { yes } else { no } })
    }
}

/// The nodes on the way to a node: from below the root, to the node itself.
pub(crate) fn way_to(node: usize, parents: &[Option<usize>]) -> Vec<usize> {
    let upward = Vec::from_iter(std::iter::successors(Some(node), |&node| parents[node]));
    upward.into_iter().rev().skip(1).collect()
}

/// The clauses on the way to a node.
pub(crate) fn path(tree: &BranchingTree, parents: &[Option<usize>], node: usize) -> Vec<Clause> {
    join(way_to(node, parents).into_iter().filter_map(|step| of_branch(&tree.0[step])))
}

/// Each leaf as a rule, in the order of an outline.
pub(crate) fn leaves(tree: &BranchingTree) -> impl Iterator<Item = (Vec<Clause>, Prediction)> {
    let (parents, tests) = (tree.parents(), Vec::from_iter(tree.0.iter().map(of_branch)));
    let path = move |node| join(way_to(node, &parents).into_iter().filter_map(|step| tests[step].clone()));
    tree.leaves().map(move |node| (path(node), tree.0[node].prediction()))
}

/// The leaves that a row reaches, those with the greatest part of it first.
pub(crate) fn reached(tree: &BranchingTree, row: &[f64]) -> Vec<(usize, f64)> {
    let mut leaves = tree.reached(row);
    leaves.sort_by(|a, b| b.1.total_cmp(&a.1));
    leaves
}
