//! A boosted tree, as the list of its splits in the order in which they were made.
//!
//! All rows start in leaf 0, and the `i`th split moves those of its leaf that fail its test to the new leaf `i + 1`. So
//! a split is one pass over bytes with no branch, which a vector takes 64 rows at a time.

use eciton_learn::description::{Condition, Description, Node, Prediction};
use serde::{Deserialize, Serialize};

use super::column::{Column, Range};

/// A leaf, a column, and the codes that stay in the leaf.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Test(pub u8, pub u32, pub Range);

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Tree {
    pub tests: Vec<Test>,
    /// The outputs that it adds to, and for each of them, what each leaf adds.
    pub outputs: Vec<u32>,
    pub amounts: Vec<f32>,
    /// How many of the rows that it was grown on are in each leaf.
    pub rows: Vec<u32>,
}

impl Test {
    /// Makes the split with this number, given its column's codes.
    #[inline(always)]
    pub fn apply(self, number: usize, codes: &[u8], leaves: &mut [u8]) {
        let (Self(from, _, range), to) = (self, number as u8 + 1);
        for (leaf, &code) in leaves.iter_mut().zip(codes) {
            *leaf = if (*leaf == from) & !range.holds(code) { to } else { *leaf };
        }
    }
}

impl Tree {
    pub fn leaves(&self) -> usize {
        self.tests.len() + 1
    }

    /// The leaf of one row, given its code of each column.
    #[inline(always)]
    pub fn leaf(&self, codes: &[u8]) -> u8 {
        (1..=u8::MAX).zip(&self.tests).fold(0, |leaf, (to, &Test(from, column, range))| {
            if (leaf == from) & !range.holds(codes[column as usize]) { to } else { leaf }
        })
    }

    /// Adds what it gives for rows in these leaves to their totals, which stand output by output.
    #[inline(always)]
    pub fn add<T: From<f32> + Copy + std::ops::AddAssign>(&self, leaves: &[u8], totals: &mut [T]) {
        for (&output, amounts) in self.outputs.iter().zip(self.amounts.chunks_exact(self.leaves())) {
            for (total, &leaf) in totals[output as usize * leaves.len()..].iter_mut().zip(leaves) {
                *total += amounts[usize::from(leaf)].into();
            }
        }
    }

    /// `condition` describes a test, and `says` an output's amount as a class and what is added to it.
    pub fn describe<'a>(
        &self,
        condition: impl Fn(Test) -> (Condition, bool),
        says: impl Fn(u32, f32) -> (usize, f64),
    ) -> Description<'a> {
        // Each leaf's node so far.
        let (mut nodes, mut places) = (vec![Node::leaf(Prediction::default()); 2 * self.leaves() - 1], vec![0]);
        for (number, &test) in self.tests.iter().enumerate() {
            let ((condition, missing_passes), yes) = (condition(test), 2 * number + 1);
            nodes[std::mem::replace(&mut places[usize::from(test.0)], yes)] =
                Node::split(condition, missing_passes, yes, yes + 1);
            places.push(yes + 1);
        }
        for (leaf, place) in places.into_iter().enumerate() {
            let amounts = self.outputs.iter().zip(self.amounts[leaf..].iter().step_by(self.leaves()));
            nodes[place] = Node::leaf(Prediction::sparse(
                amounts.map(|(&output, &amount)| says(output, amount)),
                self.rows[leaf] as usize,
            ));
        }
        Description::tree(nodes)
    }

    /// `column` gives a column by its number.
    pub fn fits<'a>(&self, column: impl Fn(usize) -> Option<&'a Column>, outputs: usize) -> bool {
        let fits = |(number, &Test(leaf, at, range)): (usize, &Test)| {
            usize::from(leaf) <= number && column(at as usize).is_some_and(|column| column.allows(range))
        };
        self.leaves() <= 256
            && self.tests.iter().enumerate().all(fits)
            && self.outputs.iter().all(|&output| (output as usize) < outputs)
            && self.amounts.len() == self.outputs.len() * self.leaves()
            && self.amounts.iter().all(|amount| amount.is_finite())
            && self.rows.len() == self.leaves()
    }
}
