//! Trees, as one `TreeEnsembleRegressor`.
//!
//! Cells and cuts are negated. onnxruntime 1.32 merges chains of tests for equality with small positive numbers, and
//! then gives some rows the wrong leaf.

use eciton_learn::description::{Branch, BranchingTree, Prediction, Split, Subject};
use eciton_learn::{Invalid, ensure};
use onnx_rs::ast::{Attribute, AttributeType, DataType, OpType, TensorProto};

use super::builder::{Builder, MACHINE_LEARNING, integer};
use crate::clauses::{Clause, Known};

/// About what a node and a leaf's weight take in the file, and what the format allows.
const NODE_BYTES: usize = 35;
const WEIGHT_BYTES: usize = 20;
const MOST_BYTES: usize = 2_000_000_000;

const NODES: [&str; 6] = [
    "nodes_treeids",
    "nodes_nodeids",
    "nodes_featureids",
    "nodes_truenodeids",
    "nodes_falsenodeids",
    "nodes_missing_value_tracks_true",
];
const TARGETS: [&str; 3] = ["target_treeids", "target_nodeids", "target_ids"];

/// The operator's lists: an entry in each for every node, or for every weight of a leaf.
#[derive(Default)]
pub struct TreeLists {
    trees: usize,
    nodes: [Vec<i64>; NODES.len()],
    modes: Vec<&'static str>,
    cuts: Vec<f64>,
    targets: [Vec<i64>; TARGETS.len()],
    weights: Vec<f64>,
}

/// Some outputs, each with what a leaf adds to it.
pub type Amounts = Vec<(usize, f64)>;

fn push<const N: usize>(lists: &mut [Vec<i64>; N], entries: [usize; N]) {
    lists.iter_mut().zip(entries).for_each(|(list, entry)| list.push(entry as i64));
}

impl TreeLists {
    /// The tree is binary.
    pub fn add(&mut self, tree: &BranchingTree, adds: impl Fn(&Prediction) -> Amounts) -> Result<(), Invalid> {
        // A set is a chain of nodes, one for each value, which all lead to the same node for yes.
        let splits = Vec::from_iter((0..tree.0.len()).map(|node| tree.split(node)));
        let lengths = splits.iter().map(|split| split.map_or(1, |split| split.test.len()));
        let firsts = Vec::from_iter(lengths.scan(0, |next, length| Some(std::mem::replace(next, *next + length))));
        for ((node, split), &index) in tree.0.iter().zip(splits).zip(&firsts) {
            if let Some(Split { test, missing_passes, yes, no }) = split {
                for (own, &condition) in (index..).zip(test) {
                    let no = if own + 1 < index + test.len() { own + 1 } else { firsts[no] };
                    push(&mut self.nodes, [self.trees, own, condition.0, firsts[yes], no, missing_passes.into()]);
                    self.cuts.push(-condition.2);
                    self.modes.push(match Clause::new(condition).known {
                        Known::Is(_) => "BRANCH_EQ",
                        Known::IsNot(_) => "BRANCH_NEQ",
                        Known::Range { above: None, .. } => "BRANCH_GTE",
                        _ => "BRANCH_LT",
                    });
                }
                continue;
            }
            push(&mut self.nodes, [self.trees, index, 0, 0, 0, 0]);
            self.cuts.push(0.0);
            self.modes.push("LEAF");
            let amounts = Some(adds(&node.prediction())).filter(|own| !own.is_empty());
            for (output, weight) in amounts.unwrap_or(vec![(0, 0.0)]) {
                push(&mut self.targets, [self.trees, index, output]);
                self.weights.push(weight);
            }
        }
        self.trees += 1;
        ensure(
            NODE_BYTES * self.cuts.len() + WEIGHT_BYTES * self.weights.len() <= MOST_BYTES,
            "the model is too large for an ONNX file; train it with fewer `members`",
        )
    }
}

impl<'a> Builder<'a> {
    /// Rows by outputs: the sums over the trees. The operator rounds them to 32 bits.
    pub fn sums_of_trees(&mut self, ensemble: TreeLists, outputs: usize) -> &'a str {
        let TreeLists { nodes, modes, cuts, targets, weights, .. } = ensemble;
        let doubles = |name, values: Vec<f64>| {
            let t = Some(TensorProto::from_f64(name, vec![values.len() as i64], values));
            Attribute { name, t, r#type: AttributeType::Tensor, ..Default::default() }
        };
        let integers = |(name, ints)| Attribute { name, ints, r#type: AttributeType::Ints, ..Default::default() };
        let strings = modes.into_iter().map(str::as_bytes).collect();
        let modes = Attribute { name: "nodes_modes", strings, r#type: AttributeType::Strings, ..Default::default() };
        let lists = NODES.into_iter().zip(nodes).chain(TARGETS.into_iter().zip(targets));
        let mut attributes = Vec::from_iter(lists.map(integers).chain([integer("n_targets", outputs as i64), modes]));
        attributes.extend([doubles("nodes_values_as_tensor", cuts), doubles("target_weights_as_tensor", weights)]);
        let cells = self.cells();
        let negated = self.apply(OpType::Neg, &[cells]);
        let sums = self.apply_with(OpType::Custom("TreeEnsembleRegressor"), &[negated], attributes);
        self.last_node().domain = MACHINE_LEARNING;
        self.cast(sums, DataType::Double)
    }

    /// A class gets the least that its trees give, each times the probability of its parent.
    pub fn class_trees(&mut self, trees: &[(Subject, BranchingTree)]) -> Result<&'a str, Invalid> {
        let (mut ensemble, classes) = (TreeLists::default(), self.schema.class_names().len());
        let mut of_class = vec![Vec::new(); classes];
        for (number, (subject, tree)) in trees.iter().enumerate() {
            ensemble.add(tree, |leaf| vec![(number, leaf.probability(subject.class))])?;
            of_class[subject.class].push(number);
        }
        // One more output is always 1, and so is one more class. They stand in for a tree or a parent that is not
        // there.
        ensemble.add(&BranchingTree(vec![Branch::default()]), |_| vec![(trees.len(), 1.0)])?;
        of_class.push(Vec::new());
        let given = self.sums_of_trees(ensemble, trees.len() + 1);
        let mut shares = self.columns(given, vec![trees.len(); classes + 1]);
        let most_trees = of_class.iter().map(Vec::len).max().unwrap_or(0);
        for _ in 0..self.schema.classes().hierarchy.as_ref().map_or(1, |hierarchy| hierarchy.depth()) {
            for place in 0..most_trees {
                let own = || of_class.iter().map(|numbers| numbers.get(place).copied());
                let parent = |tree: Option<usize>| tree.and_then(|tree| trees[tree].0.parent).unwrap_or(classes);
                let within = self.columns(given, own().map(|tree| tree.unwrap_or(trees.len())));
                let parents = self.columns(shares, own().map(parent));
                let bounds = self.apply(OpType::Mul, &[within, parents]);
                shares = self.apply(OpType::Min, &[shares, bounds]);
            }
        }
        Ok(self.columns(shares, 0..classes))
    }
}
