//! Models in which several rules or leaves decide a row together, in the one form that their exports share.

use eciton_data::Schema;
use eciton_learn::description::{BranchingTree, Condition, Conflict, Rules, tests_of};

use crate::clauses;

/// A test that gives 1 if its conditions hold, and otherwise 0.
pub(crate) struct Step {
    /// They are all on one attribute.
    pub conditions: Vec<Condition>,
    /// What it gives if that attribute is missing.
    pub if_missing: f64,
}

impl Step {
    pub fn attribute(&self) -> usize {
        self.conditions[0].0
    }
}

/// A rule or a leaf. A row's part in it is the product of its steps.
pub(crate) struct Voter {
    /// By their places in [`Votes::steps`].
    pub steps: Vec<usize>,
    /// What a whole row adds to each class, and to the total that the classes are divided by.
    pub classes: Vec<f64>,
    pub total: f64,
}

pub(crate) struct Votes {
    pub steps: Vec<Step>,
    pub voters: Vec<Voter>,
    /// The probabilities of a row whose total is 0.
    pub otherwise: Vec<f64>,
}

impl Votes {
    pub fn of_tree(tree: &BranchingTree, schema: &Schema) -> Self {
        let shares = |node: usize| tree.0[node].prediction().probabilities(schema);
        let steps = tree.0[1..].iter().map(|node| Step { conditions: node.conditions.clone(), if_missing: node.share });
        let parents = tree.parents();
        let voter = |leaf| Voter {
            steps: clauses::way_to(leaf, &parents).into_iter().map(|node| node - 1).collect(),
            classes: shares(leaf),
            total: 1.0,
        };
        Self { steps: steps.collect(), voters: tree.leaves().map(voter).collect(), otherwise: shares(0) }
    }

    /// It has no voter unless the set's rules vote.
    pub fn of_set(set: &Rules, schema: &Schema) -> Self {
        let (mut steps, mut voters) = (Vec::new(), Vec::new());
        let all = if let Conflict::Votes(all) = &set.conflict { &all[..] } else { &[] };
        let step =
            |test: &[Condition]| Step { conditions: test.to_vec(), if_missing: test[0].1.takes_missing().into() };
        for (rule, votes) in set.rules.iter().zip(all) {
            let first = steps.len();
            steps.extend(tests_of(&rule.conditions).map(step));
            let total = votes.iter().sum();
            voters.push(Voter { steps: (first..steps.len()).collect(), classes: votes.clone(), total });
        }
        Self { steps, voters, otherwise: set.rules[set.rules.len() - 1].prediction.probabilities(schema) }
    }
}
