//! The totals of a sum of trees. Each tree is one `CASE`, and each step adds some of them.

use std::collections::{BTreeMap, BTreeSet};

use eciton_learn::description::{BranchingTree, Lookup};
use eciton_learn::{Invalid, ensure};
use itertools::Itertools;

use super::cells::cell;
use super::chain::{Chain, case};
use super::literals::{cut, decimal, double, text};
use crate::clauses::{Fork, Test};
use crate::summed::Summed;

const TREES_A_STEP: usize = 100;
/// The longest query that SQLite takes, and about the longest that PostgreSQL does.
const MOST_BYTES: usize = 1_000_000_000;

struct Writer<'a, 'b> {
    summed: Summed<'a, 'b>,
    /// For each attribute that is a lookup, its distinct numbers in ascending order. Its column holds a place among
    /// them, which is shorter to write than a number that every engine reads exactly.
    numbers: BTreeMap<usize, Vec<f32>>,
}

fn distinct_numbers(lookup: &Lookup) -> Vec<f32> {
    lookup.numbers.iter().copied().chain([lookup.otherwise]).sorted_by(f32::total_cmp).dedup().collect()
}

/// A sum of at least one term. DuckDB's planner reads each term again for each `+` that it stands under.
fn in_halves(terms: &[String]) -> String {
    match terms.split_at(terms.len() / 2) {
        ([], only) => only.concat(),
        (first, second) => format!("({}\n    + {})", in_halves(first), in_halves(second)),
    }
}

impl Writer<'_, '_> {
    fn value(&self, attribute: usize, value: usize) -> String {
        text(self.summed.sum.schema.attributes[attribute].value(value))
    }

    fn looked_up(&self, attribute: usize, lookup: &Lookup) -> String {
        let place = |number: f32| self.numbers[&attribute].partition_point(|&own| own < number).to_string();
        let arms = lookup.named().map(|(value, number)| (self.value(lookup.attribute, value), place(number)));
        case(&cell(lookup.attribute, &self.summed.sum.schema), arms, &place(lookup.otherwise))
    }

    /// Holds for the rows that go on to the node `next`.
    fn leads_to(&self, fork: &Fork, next: usize) -> String {
        let (cell, passes) = (cell(fork.attribute, &self.summed.sum.schema), next == fork.yes);
        let test = match &fork.test {
            Test::AtMost(bound) if let Some(numbers) = self.numbers.get(&fork.attribute) => {
                let passing = numbers.partition_point(|&own| f64::from(own) <= *bound);
                return format!("{cell} {} {passing}", if passes { "<" } else { ">=" });
            }
            Test::AtMost(f64::MAX) if passes => format!("{cell} IS NOT NULL"),
            Test::AtMost(f64::MAX) => "FALSE".into(),
            Test::AtMost(bound) => format!("{cell} {} {}", if passes { "<=" } else { ">" }, cut(*bound)),
            Test::OneOf(values) if let [only] = values[..] => {
                format!("{cell} {} {}", if passes { "=" } else { "!=" }, self.value(fork.attribute, only))
            }
            Test::OneOf(values) => {
                let mut values = values.iter().map(|&value| self.value(fork.attribute, value));
                format!("{cell} {} ({})", if passes { "IN" } else { "NOT IN" }, values.join(", "))
            }
        };
        if next == fork.missing { format!("{cell} IS NULL OR {test}") } else { test }
    }

    /// Only a test's smaller side is a `CASE` of its own. So they nest no deeper than the logarithm of the number of
    /// leaves, and each test is written once.
    fn below(&self, tree: &BranchingTree, mut node: usize, leaf: &dyn Fn(usize) -> String) -> String {
        let mut arms = String::new();
        while let Some(fork) = Fork::of(tree, node) {
            let mut sides = [fork.yes, fork.no];
            sides.sort_by_key(|&side| tree.0[side].below);
            arms += &format!(" WHEN {} THEN {}", self.leads_to(&fork, sides[0]), self.below(tree, sides[0], leaf));
            node = sides[1];
        }
        if arms.is_empty() { leaf(node) } else { format!("CASE{arms} ELSE {} END", leaf(node)) }
    }
}

/// Adds the steps that find each output's total, and returns the names of those.
pub fn totals(chain: &mut Chain, summed: Summed<'_, '_>) -> Result<Vec<String>, Invalid> {
    let numbers = summed.lookups().map(|(attribute, lookup)| (attribute, distinct_numbers(lookup))).collect();
    let (writer, mut bytes) = (Writer { summed, numbers }, 0);
    let column = |(attribute, lookup)| (writer.looked_up(attribute, lookup), cell(attribute, &summed.sum.schema));
    chain.step(summed.lookups().map(column).collect());
    // An engine may misread the last bit of an amount, which matters less than the rounding of the sum.
    let mut totals = chain.add("total", summed.sum.base.iter().map(|&base| double(&decimal(base))));
    for some in &summed.trees().chunks(TREES_A_STEP) {
        let (mut leaves, mut terms) = (Vec::new(), BTreeMap::<usize, Vec<String>>::new());
        for tree in some {
            let tree = &tree?;
            let amounts = |leaf: usize| tree.0[leaf].probabilities.iter().copied();
            let outputs = BTreeSet::from_iter(tree.leaves().flat_map(amounts).map(|own| own.0));
            let mut add = |output: usize, term: String| terms.entry(output).or_default().push(term);
            if let Ok(&output) = outputs.iter().exactly_one() {
                add(output, writer.below(tree, 0, &|leaf| decimal(amounts(leaf).next().map_or(0.0, |own| own.1))));
            } else if !outputs.is_empty() {
                // A tree that adds to several totals is followed once, to the number of its leaf.
                let (name, mut arms) = (chain.name("leaf"), BTreeMap::<usize, String>::new());
                for (leaf, (output, amount)) in tree.leaves().flat_map(|leaf| amounts(leaf).map(move |own| (leaf, own)))
                {
                    *arms.entry(output).or_default() += &format!(" WHEN {leaf} THEN {}", decimal(amount));
                }
                arms.into_iter().for_each(|(output, arms)| add(output, format!("CASE {name}{arms} ELSE 0 END")));
                leaves.push((writer.below(tree, 0, &|leaf| leaf.to_string()), name));
            }
        }
        bytes += leaves.iter().map(|own| &own.0).chain(terms.values().flatten()).map(String::len).sum::<usize>();
        ensure(
            bytes <= MOST_BYTES,
            "the query would be too long to run; train with fewer `trees` or `members`, or export to .onnx or .py",
        )?;
        chain.step(leaves);
        let names = chain
            .add("total", terms.iter().map(|(&output, terms)| format!("{} + {}", totals[output], in_halves(terms))));
        terms.into_keys().zip(names).for_each(|(output, name)| totals[output] = name);
    }
    Ok(totals)
}
