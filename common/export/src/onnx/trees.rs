//! Trees, as one `TreeEnsembleRegressor`.
//!
//! Cells and cuts are negated. onnxruntime 1.32 merges chains of tests for equality with small positive numbers, and
//! then gives some rows the wrong leaf.

use eciton_learn::description::{Branch, BranchingTree, Prediction, Subject, Sum};
use eciton_learn::{Invalid, ensure};
use onnx_rs::ast::{Attribute, AttributeType, DataType, OpType, TensorProto};

use super::builder::{Builder, MACHINE_LEARNING, integer};
use crate::clauses::{Fork, Test};
use crate::summed::Summed;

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
        let forks = Vec::from_iter((0..tree.0.len()).map(|node| Fork::of(tree, node)));
        let length = |fork: &Option<Fork>| {
            if let Some(Fork { test: Test::OneOf(values), .. }) = fork { values.len() } else { 1 }
        };
        let firsts =
            Vec::from_iter(forks.iter().scan(0, |next, fork| Some(std::mem::replace(next, *next + length(fork)))));
        for ((node, fork), &index) in tree.0.iter().zip(forks).zip(&firsts) {
            if let Some(Fork { attribute, test, yes, no, missing }) = fork {
                let (mode, cuts) = match test {
                    Test::AtMost(cut) => ("BRANCH_GTE", vec![cut]),
                    Test::OneOf(values) => ("BRANCH_EQ", values.iter().map(|&value| value as f64).collect()),
                };
                for (own, cut) in (index..).zip(&cuts) {
                    let next = if own + 1 < index + cuts.len() { own + 1 } else { firsts[no] };
                    push(&mut self.nodes, [self.trees, own, attribute, firsts[yes], next, (missing == yes).into()]);
                    self.cuts.push(-cut);
                    self.modes.push(mode);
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
    pub fn sums_of_trees(&mut self, ensemble: TreeLists, cells: &'a str, outputs: usize) -> &'a str {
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
        let negated = self.apply(OpType::Neg, &[cells]);
        let sums = self.apply_with(OpType::Custom("TreeEnsembleRegressor"), &[negated], attributes);
        self.last_node().domain = MACHINE_LEARNING;
        self.cast(sums, DataType::Double)
    }

    /// The trees' sum has 32 bits, so the base is added after it, and a number is summed in units of `deviation`.
    pub fn summed(&mut self, summed: Summed<'_, '_>, deviation: f64) -> Result<&'a str, Invalid> {
        let (Sum { base, lookups, is_logarithm, .. }, mut lists) = (summed.sum, TreeLists::default());
        let unit = if *is_logarithm { 1.0 } else { deviation };
        for tree in summed.trees() {
            lists
                .add(&tree?, |leaf| leaf.shares().iter().map(|&(output, amount)| (output, amount / unit)).collect())?;
        }
        // The operator needs a tree.
        lists.add(&BranchingTree(vec![Branch::default()]), |_| Vec::new())?;
        let mut columns = vec![self.cells()];
        columns.extend(lookups.iter().map(|lookup| self.looked_up(lookup)));
        let cells = self.by_column(OpType::Concat, &columns);
        let sums = self.sums_of_trees(lists, cells, base.len());
        let (sums, base) = (self.by_constants(sums, [(OpType::Mul, unit)]), self.doubles(&[base.len()], base.clone()));
        let totals = self.apply(OpType::Sum, &[sums, base]);
        Ok(if *is_logarithm { self.apply(OpType::Exp, &[totals]) } else { self.link(totals) })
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
        let cells = self.cells();
        let given = self.sums_of_trees(ensemble, cells, trees.len() + 1);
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
