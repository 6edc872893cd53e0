//! Makes models of rules and trees. What each predicts is counted on the training rows.

use eciton_learn::description::{Coverage, Form, Node, Prediction};
use eciton_learn::{Description, Invalid, ListRule, Model, RuleList, ensure};

use super::Terms;
use crate::ant_tree_miner::model::Multiway;
use crate::pittsburgh::graph::remove;

impl Terms {
    /// The kinds whose models have the forms of a list and of a tree.
    pub const LIST_FORM: &str = "ant-miner";
    pub const TREE_FORM: &str = "ant-tree-miner";

    pub(super) fn all_rows(&self) -> Vec<u32> {
        (0..self.dataset.rows() as u32).collect()
    }

    /// A rule that no row reaches is left out. The default rule is added, unless one without terms stands for it.
    pub fn list(&self, found: &[Vec<usize>], smoothing: f64) -> RuleList {
        let (mut left, mut rules) = (self.all_rows(), Vec::new());
        let prior = Coverage::of_rows(&self.dataset, &left);
        for rule in found.iter().take_while(|rule| !rule.is_empty()) {
            let (covered, conditions) =
                (self.covered(rule, &left), rule.iter().map(|&term| self.condition(term)).collect());
            remove(&mut left, &covered);
            if !covered.is_empty() {
                rules.push(ListRule { conditions, coverage: Coverage::of_rows(&self.dataset, &covered) });
            }
        }
        let mut coverage = Coverage::of_rows(&self.dataset, &left);
        coverage.mean = if left.is_empty() { prior.mean } else { coverage.mean };
        rules.push(ListRule { conditions: Vec::new(), coverage });
        RuleList { rules, prior, smoothing }
    }

    /// `outline` has each node's term, or `None` for a leaf; then all below its branch for yes; and then the others.
    /// A leaf that no row reaches predicts as the nearest node above it that some do.
    pub fn tree(&self, outline: &[Option<usize>]) -> Result<impl Model, Invalid> {
        const UNEVEN: &str = "each test of a tree has two branches";
        let (schema, mut nodes) = (&self.dataset.schema, Vec::new());
        // Each branch that is yet to come: its rows, what its parent predicts, and that parent if it is the branch for no.
        let mut waiting = vec![(self.all_rows(), Vec::new(), None::<(usize, usize)>)];
        for (place, &test) in outline.iter().enumerate() {
            let (mut rows, above, parent) = waiting.pop().ok_or_else(|| Invalid(UNEVEN.into()))?;
            if let Some((parent, term)) = parent {
                nodes[parent] = Node::split(self.condition(term), false, parent + 1, place);
            }
            let coverage = Coverage::of_rows(&self.dataset, &rows);
            let outputs = if rows.is_empty() { above } else { coverage.all_shares(schema) };
            nodes.push(Node::leaf(Prediction::new(outputs.iter().copied(), rows.len())));
            if let Some(term) = test {
                let passing = self.covered(&[term], &rows);
                remove(&mut rows, &passing);
                waiting.extend([(rows, outputs.clone(), Some((place, term))), (passing, outputs, None)]);
            }
        }
        ensure(waiting.is_empty(), UNEVEN)?;
        match Description::tree(nodes).checked(schema)? {
            Form::Tree(branches) => Ok(Multiway { branches }),
            _ => unreachable!("a tree is described as one"),
        }
    }
}
