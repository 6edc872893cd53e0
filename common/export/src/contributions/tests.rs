//! Tree SHAP against its definition, and the links against their functions.

use eciton_colony::{Seed, Stream};
use eciton_data::{Attribute, Schema, Target};
use eciton_learn::Description;
use eciton_learn::description::{Branch, BranchingTree, Combination, Condition, Form, Lookup, Operator, Sum, all_hold};

use super::question::{Question, weighted};
use super::{secants, trees};

/// The first attribute is nominal. A sum looks a number up by it, which its trees test as one more attribute.
const ATTRIBUTES: usize = 6;

fn schema() -> Schema {
    let values = |attribute| (attribute == 0).then(|| ["a", "b", "c"].map(String::from).to_vec());
    Schema::new((0..ATTRIBUTES).map(|at| Attribute::new(format!("x{at}"), values(at))).collect(), "y".into(), None)
}

/// Adds a node and those below it. Tests have two or three branches, some part a missing value, and some leaves are empty.
fn grow(nodes: &mut Vec<Branch>, top: Branch, depth: usize, attributes: usize, random: &mut Stream) {
    let own = nodes.len();
    nodes.push(top);
    if depth == 0 || own > 1 && random.below(5) == 0 {
        (nodes[own].rows, nodes[own].probabilities) = (random.below(30) as f64, vec![(0, random.unit() - 0.5)]);
        nodes[own].rows += f64::from(nodes[own - 1].rows == 0.0);
        return;
    }
    // The first path tests the last attribute and the first, which in a sum are one player.
    let attribute = [attributes - 1, 0].get(own).copied().unwrap_or(random.below(attributes));
    let (cut, share) = (random.unit(), random.below(3) as f64 / 2.0);
    let test = |operator, values: &[f64]| Vec::from_iter(values.iter().map(|&own| Condition(attribute, operator, own)));
    let branches = match attribute {
        0 if cut < 0.3 => [0.0, 1.0, 2.0].map(|value| (test(Operator::Equal, &[value]), 1.0 / 3.0)).to_vec(),
        0 if cut < 0.6 => vec![(test(Operator::Equal, &[2.0]), share), (test(Operator::NotEqual, &[2.0]), 1.0 - share)],
        0 => vec![(test(Operator::OneOf, &[0.0, 2.0]), 0.0), (test(Operator::NotEqual, &[0.0, 2.0]), 1.0)],
        _ => vec![(test(Operator::AtMost, &[cut]), share), (test(Operator::Above, &[cut]), 1.0 - share)],
    };
    for (conditions, share) in branches {
        grow(nodes, Branch { conditions, share, ..Branch::default() }, depth - 1, attributes, random);
    }
    nodes[own].below = nodes.len() - own - 1;
}

/// The mean of the leaves below a node, if only the attributes with a bit in `known` are known.
fn expected(tree: &BranchingTree, node: usize, row: &[f64], known: usize) -> f64 {
    let rows = |top: usize| tree.0[top..=top + tree.0[top].below].iter().map(|own| own.rows).sum::<f64>();
    let children = (0..).zip(tree.parents()).filter(|own| own.1 == Some(node)).map(|(child, _): (usize, _)| {
        let Branch { conditions, share, .. } = &tree.0[child];
        let part = match conditions[0].0 {
            attribute if known >> (attribute % ATTRIBUTES) & 1 == 0 => rows(child) / rows(node),
            attribute if row[attribute].is_nan() => *share,
            _ => f64::from(all_hold(conditions, row)),
        };
        if part > 0.0 { part * expected(tree, child, row, known) } else { 0.0 }
    });
    if tree.0[node].is_leaf() { tree.0[node].probabilities[0].1 } else { children.sum() }
}

fn shapley(worth: &[f64], attribute: usize) -> f64 {
    let factorial = |number: usize| (1..=number).product::<usize>() as f64;
    let gain = |known: usize| {
        let size = known.count_ones() as usize;
        factorial(size) * factorial(ATTRIBUTES - 1 - size) * (worth[known | 1 << attribute] - worth[known])
    };
    (0..worth.len()).filter(|known| known >> attribute & 1 == 0).map(gain).sum::<f64>() / factorial(ATTRIBUTES)
}

#[test]
fn a_mean_or_a_sum_of_trees_has_the_shapley_values_of_the_definition() {
    let (schema, random) = (schema(), &mut Seed::new(1).stream());
    let lookup = Lookup { attribute: 0, numbers: vec![0.2, 0.9, 0.6], otherwise: 0.4 };
    let sum = || Sum::new(vec![3.0], vec![("mean".into(), lookup.clone())], false, &schema);
    for (is_sum, depths, rows) in [(false, [1, 3], 19), (true, [2, 5], 5), (false, [6, 1], 2)] {
        let grown = depths.map(|depth| {
            let mut nodes = Vec::new();
            grow(&mut nodes, Branch::default(), depth, ATTRIBUTES + usize::from(is_sum), random);
            BranchingTree(nodes)
        });

        let combination = if is_sum { Combination::Sum(sum().into()) } else { Combination::Committee };
        let described = Description::ensemble(combination, 2, |part| Description::of(Form::Tree(grown[part].clone())));
        let form = described.checked(&schema).unwrap();
        let cell = |at: usize| match (random.below(6), at % ATTRIBUTES) {
            (0, _) => f64::NAN,
            (value, 0) => (value % 3) as f64,
            _ => random.unit(),
        };
        let (cells, weights) = (Vec::from_iter((0..rows * ATTRIBUTES).map(cell)), vec![1.0; rows]);
        let mut found = vec![0.0; cells.len()];
        trees::add(&form, &schema, Question { cells: &cells, weights: &weights }, &mut found);
        for (row, found) in cells.chunks(ATTRIBUTES).zip(found.chunks(ATTRIBUTES)) {
            let total = |known| grown.iter().map(|tree| expected(tree, 0, &sum().widened(row), known)).sum::<f64>();
            let worth = (0..1 << ATTRIBUTES).map(|known| if is_sum { 3.0 + total(known) } else { total(known) / 2.0 });
            let worth = Vec::from_iter(worth);
            assert!((trees::base(&form, &schema).unwrap()[0] - worth[0]).abs() < 1e-10);
            for (attribute, found) in found.iter().enumerate() {
                assert!((found - shapley(&worth, attribute)).abs() < 1e-10, "{row:?}, attribute {attribute}");
            }
        }
    }
}

#[test]
fn a_question_has_the_same_answer_on_both_sides_of_a_link() {
    let (now, base) = ([2.0, -1.0, 0.5], [-0.3, 0.4, 0.5]);
    for target in [Target::Class, Target::Labels, Target::Number] {
        let link = |totals: [f64; 3]| match target {
            Target::Class => totals.map(|own| own.exp() / totals.map(f64::exp).iter().sum::<f64>()),
            Target::Labels => totals.map(|own| 1.0 / (1.0 + (-own).exp())),
            _ => totals.map(f64::exp),
        };
        let mut weights = [1.0, 0.3, -2.0];
        let change = weighted(&weights, &link(now)) - weighted(&weights, &link(base));
        secants::to_totals(&mut weights, &link(now), &link(base), target);
        assert!((weighted(&weights, &now) - weighted(&weights, &base) - change).abs() < 1e-12, "{target}");
    }
}
