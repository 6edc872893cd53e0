//! Trees, as one `TreeEnsembleRegressor`.
//!
//! Cells and cuts are negated. onnxruntime 1.32 merges chains of tests for equality with small positive numbers, and
//! then gives some rows the wrong leaf.

use eciton_learn::description::{Branch, BranchingTree, Operator, Prediction, Subject};
use eciton_learn::{Invalid, ensure};
use onnx_rs::ast::{Attribute, AttributeType, DataType, OpType, TensorProto};

use super::builder::{Builder, integer, integers, strings};

/// The limit on the weights of all leaves, which keeps the file under the 2 GB that the format allows.
const WEIGHTS: usize = 80_000_000;

/// The operator's lists: an entry in each for every node, or for every weight of a leaf.
#[derive(Default)]
pub struct TreeLists {
    trees: i64,
    nodes: [Vec<i64>; 6],
    modes: Vec<&'static str>,
    cuts: Vec<f64>,
    targets: [Vec<i64>; 3],
    weights: Vec<f64>,
}

const NODES: [&str; 6] = [
    "nodes_treeids",
    "nodes_nodeids",
    "nodes_featureids",
    "nodes_truenodeids",
    "nodes_falsenodeids",
    "nodes_missing_value_tracks_true",
];
const TARGETS: [&str; 3] = ["target_treeids", "target_nodeids", "target_ids"];

impl TreeLists {
    /// `adds` gives the outputs that a leaf adds to, and how much.
    pub fn add(
        &mut self,
        tree: &BranchingTree,
        adds: impl Fn(&Prediction) -> Vec<(usize, f64)>,
    ) -> Result<(), Invalid> {
        for (index, node) in (0..).zip(&tree.0) {
            let (mode, cut, [attribute, yes, no, missing]) =
                tree.split(index as usize).map_or(("LEAF", 0.0, [0; 4]), |split| {
                    let mode = match split.condition.1 {
                        Operator::Equal => "BRANCH_EQ",
                        Operator::AtMost => "BRANCH_GTE",
                        _ => "BRANCH_LT",
                    };
                    let numbers = [split.condition.0, split.yes, split.no, split.missing_passes.into()];
                    (mode, -split.condition.2, numbers.map(|number| number as i64))
                });
            self.nodes
                .iter_mut()
                .zip([self.trees, index, attribute, yes, no, missing])
                .for_each(|(list, own)| list.push(own));
            self.modes.push(mode);
            self.cuts.push(cut);
            if node.is_leaf() {
                let own = Some(adds(&node.prediction())).filter(|own| !own.is_empty());
                for (output, weight) in own.unwrap_or(vec![(0, 0.0)]) {
                    self.targets
                        .iter_mut()
                        .zip([self.trees, index, output as i64])
                        .for_each(|(list, own)| list.push(own));
                    self.weights.push(weight);
                }
            }
        }
        self.trees += 1;
        ensure(self.weights.len() <= WEIGHTS, "the model is too large for an ONNX file; train it with fewer `members`")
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
        let lists = NODES.into_iter().zip(nodes).chain(TARGETS.into_iter().zip(targets));
        let mut attributes = Vec::from_iter(lists.map(|(name, list)| integers(name, list)));
        attributes.extend([integer("n_targets", outputs as i64), strings("nodes_modes", modes)]);
        attributes.extend([doubles("nodes_values_as_tensor", cuts), doubles("target_weights_as_tensor", weights)]);
        let cells = self.cells();
        let negated = self.apply(OpType::Neg, &[cells], None);
        let sums = self.apply_learned("TreeEnsembleRegressor", negated, attributes);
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
        // One more output is always 1, and so is one more class. They stand in for a tree or a parent that is not there.
        ensemble.add(&BranchingTree(vec![Branch::default()]), |_| vec![(trees.len(), 1.0)])?;
        of_class.push(Vec::new());
        let given = self.sums_of_trees(ensemble, trees.len() + 1);
        let mut shares = self.columns(given, vec![trees.len(); classes + 1]);
        let most_trees = of_class.iter().map(Vec::len).max().unwrap_or(0);
        for _ in 0..self.schema.classes().hierarchy.as_ref().map_or(1, |hierarchy| hierarchy.depth()) {
            for place in 0..most_trees {
                let own = || of_class.iter().map(|numbers| numbers.get(place).copied());
                let factors = [
                    self.columns(given, own().map(|tree| tree.unwrap_or(trees.len()))),
                    self.columns(
                        shares,
                        own().map(|tree| tree.and_then(|tree| trees[tree].0.parent).unwrap_or(classes)),
                    ),
                ];
                let bounds = self.apply(OpType::Mul, &factors, None);
                shares = self.apply(OpType::Min, &[shares, bounds], None);
            }
        }
        Ok(self.columns(shares, 0..classes))
    }
}
