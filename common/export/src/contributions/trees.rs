//! Exact SHAP values of trees: path-dependent TreeSHAP (Lundberg and others, 2020).
//!
//! Where an attribute is left out, a row takes all branches of its tests, by their shares of the training rows. Let each
//! attribute be kept with the probability `t`. On the way to a leaf it then gives the factor `kept * t + left_out * (1 - t)`,
//! and its Shapley value is the integral over `t` of `kept - left_out` times the other factors. That is a polynomial, so
//! a few points give the integral exactly, and one walk through the tree serves all attributes.

use std::collections::HashMap;

use eciton_data::Schema;
use eciton_learn::description::{Branch, BranchingTree, Form, Sum};
use eciton_learn::{Vectors, stop_if_cancelled, vectorised};

use super::question::Question;
use crate::clauses::{Clause, Known, of_branch};

/// So many rows go through a tree together.
pub const LANES: usize = 16;
/// What a leaf without training rows counts as, so that no factor is 0.
const LEAST_ROWS: f64 = 1e-12;

type Lanes = [f64; LANES];

#[inline(always)]
fn lanes(of: impl Fn(usize) -> f64) -> Lanes {
    let mut all = [0.0; LANES];
    for (lane, own) in all.iter_mut().enumerate() {
        *own = of(lane);
    }
    all
}

fn sum_of<'a>(form: &'a Form<'_>) -> Option<&'a Sum> {
    if let Form::Ensemble(ensemble) = form { ensemble.sum() } else { None }
}

/// Shows `visit` each tree of one tree, a mean or a sum, with what its leaves are multiplied by. `None` if a part is no
/// tree.
fn each_tree(form: &Form<'_>, schema: &Schema, mut visit: impl FnMut(&BranchingTree, f64)) -> Option<()> {
    match form {
        Form::Tree(tree) => visit(tree, 1.0),
        Form::Ensemble(ensemble) => {
            for part in 0..ensemble.count {
                stop_if_cancelled();
                let Ok(Form::Tree(tree)) = ensemble.get(part, schema) else { return None };
                visit(&tree, if ensemble.sum().is_some() { 1.0 } else { 1.0 / ensemble.count as f64 });
            }
        }
        _ => return None,
    }
    Some(())
}

/// The training rows of the leaves at or below each node.
fn rows_below(tree: &BranchingTree, parents: &[Option<usize>]) -> Vec<f64> {
    let of_leaf = |node: &Branch| if node.is_leaf() { node.rows.max(LEAST_ROWS) } else { 0.0 };
    let mut rows = Vec::from_iter(tree.0.iter().map(of_leaf));
    for (node, parent) in parents.iter().enumerate().rev() {
        parent.iter().for_each(|&parent| rows[parent] += rows[node]);
    }
    rows
}

/// The totals where all attributes are left out. `None` unless the form is made of trees.
pub fn base(form: &Form<'_>, schema: &Schema) -> Option<Vec<f64>> {
    let mut base = sum_of(form).map_or_else(|| vec![0.0; schema.outputs()], |sum| sum.base.clone());
    each_tree(form, schema, |tree, times| {
        let rows = rows_below(tree, &tree.parents());
        for leaf in tree.leaves() {
            let share = times * rows[leaf] / rows[0];
            tree.0[leaf].probabilities.iter().for_each(|&(output, value)| base[output] += share * value);
        }
    })?;
    Some(base)
}

/// Adds each attribute's contribution to `sums`, row by row.
pub fn add(form: &Form<'_>, schema: &Schema, question: Question<'_>, sums: &mut [f64]) {
    let (sum, width) = (sum_of(form), schema.attributes.len());
    let read = sum.iter().flat_map(|sum| &sum.lookups).map(|lookup| lookup.attribute);
    let players = Vec::from_iter((0..width).chain(read));
    let widened = |row: &[f64]| sum.map_or_else(|| row.to_vec(), |sum| sum.widened(row));
    let mut rows = Vec::from_iter((0..).zip(question.rows(schema)).map(|(place, (row, weights))| Row {
        place,
        cells: widened(row),
        weights,
    }));
    // A block whose rows all ask about one class skips the trees of the others.
    rows.sort_by_cached_key(|row| row.weights.iter().position(|&weight| weight != 0.0));
    let mut blocks = Vec::from_iter(rows.chunks(LANES).map(|rows| Block::new(rows, width)));
    let (mut walk, vectors) = (Walk::default(), Vectors::from_environment().unwrap_or(Vectors::Plain));
    each_tree(form, schema, |tree, times| {
        let plan = Plan::new(tree, &players);
        walk.prepare(&plan, times);
        for block in blocks.iter_mut().filter(|block| plan.outputs.iter().any(|&own| block.weights[own].is_some())) {
            vectorised!(vectors, walk.through(&plan, block));
        }
    });
    for (block, (lane, row)) in
        blocks.iter().flat_map(|block| block.rows.iter().enumerate().map(move |own| (block, own)))
    {
        sums[row.place * width..].iter_mut().zip(&block.sums).for_each(|(sum, own)| *sum += own[lane]);
    }
}

struct Row<'a> {
    place: usize,
    /// As the trees read them.
    cells: Vec<f64>,
    weights: &'a [f64],
}

/// Some rows, with one in each lane.
struct Block<'a> {
    rows: &'a [Row<'a>],
    columns: Vec<Lanes>,
    /// For each output, unless all are 0.
    weights: Vec<Option<Box<Lanes>>>,
    /// The contributions so far.
    sums: Vec<Lanes>,
}

impl<'a> Block<'a> {
    fn new(rows: &'a [Row<'a>], attributes: usize) -> Self {
        let column = |column: usize| lanes(|lane| rows.get(lane).map_or(0.0, |row| row.cells[column]));
        let weights = |output: usize| {
            let own = lanes(|lane| rows.get(lane).map_or(0.0, |row| row.weights[output]));
            (own != [0.0; LANES]).then(|| own.into())
        };
        let columns = (0..rows[0].cells.len()).map(column).collect();
        let weights = (0..rows[0].weights.len()).map(weights).collect();
        Self { rows, columns, weights, sums: vec![[0.0; LANES]; attributes] }
    }

    /// The part of each row that goes on from the step's parent to it.
    #[inline(always)]
    fn takes(&self, step: &Step<'_>) -> Lanes {
        let cells = &self.columns[step.clause.attribute];
        let is_among = |values: &[usize], lane: usize| values.binary_search(&(cells[lane] as usize)).is_ok();
        let known = match &step.clause.known {
            Known::All => [1.0; LANES],
            Known::None => [0.0; LANES],
            &Known::Is(value) => lanes(|lane| f64::from(cells[lane] == value as f64)),
            &Known::IsNot(value) => lanes(|lane| f64::from(cells[lane] != value as f64)),
            Known::OneOf(values) => lanes(|lane| f64::from(is_among(values, lane))),
            Known::NoneOf(values) => lanes(|lane| f64::from(!is_among(values, lane))),
            Known::Range { above, at_most } => {
                let (above, at_most) = (above.unwrap_or(f64::NEG_INFINITY), at_most.unwrap_or(f64::INFINITY));
                lanes(|lane| if (cells[lane] > above) & (cells[lane] <= at_most) { 1.0 } else { 0.0 })
            }
        };
        lanes(|lane| if cells[lane].is_nan() { step.branch.share } else { known[lane] })
    }

    #[inline(always)]
    fn values(&self, leaf: &Branch) -> Lanes {
        let mut values = [0.0; LANES];
        for &(output, value) in &leaf.probabilities {
            if let Some(weights) = &self.weights[output] {
                values = lanes(|lane| values[lane] + value * weights[lane]);
            }
        }
        values
    }
}

/// A branch, with what a walk needs of it.
struct Step<'a> {
    branch: &'a Branch,
    clause: Clause,
    /// The model's attribute that the test reads, by itself or through a lookup.
    player: usize,

    depth: usize,
    /// The depth of the last branch above it that has its player, or 0.
    earlier: usize,
    /// The product of the shares of the training rows at its player's branches so far.
    left_out: f64,
}

struct Plan<'a> {
    /// All branches but the root, in the order of an outline.
    steps: Vec<Step<'a>>,
    /// The most players on one path.
    players: usize,
    /// Those that some leaf adds to.
    outputs: Vec<usize>,
}

impl<'a> Plan<'a> {
    fn new(tree: &'a BranchingTree, players: &[usize]) -> Self {
        let parents = tree.parents();
        let (rows, mut steps, mut most) = (rows_below(tree, &parents), Vec::<Step<'_>>::new(), 0);
        // The steps that lead to the current one, each with the count of players so far.
        let mut path = Vec::<(usize, usize)>::new();
        for (node, branch) in tree.0.iter().enumerate() {
            let (Some(parent), Some(clause)) = (parents[node], of_branch(branch)) else { continue };
            path.truncate(if parent == 0 { 0 } else { steps[parent - 1].depth });
            let player = players[clause.attribute];
            let earlier = path.iter().rev().map(|&(step, _)| &steps[step]).find(|step| step.player == player);
            let count = path.last().map_or(0, |last| last.1) + usize::from(earlier.is_none());
            let (earlier, share) = earlier.map_or((0, 1.0), |step| (step.depth, step.left_out));

            path.push((steps.len(), count));
            let left_out = share * rows[node] / rows[parent];
            steps.push(Step { branch, clause, player, depth: path.len(), earlier, left_out });
            most = most.max(count);
        }
        let mut outputs = Vec::from_iter(tree.leaves().flat_map(|leaf| &tree.0[leaf].probabilities).map(|own| own.0));
        outputs.sort_unstable();
        outputs.dedup();
        Self { steps, players: most, outputs }
    }
}

/// One branch on the current path, at one `t`.
#[derive(Clone, Copy, Default)]
#[repr(align(64))]
struct Point {
    /// The product of all players' factors down to here, times the weight of `t` in the integral.
    reach: Lanes,
    /// 1 over its own player's factor, and `kept - left_out` over that factor.
    inverse: Lanes,
    gain: Lanes,
    /// The sum of the leaves below it that have been visited, each times its reach.
    below: Lanes,
}

#[derive(Default)]
struct Walk {
    quadratures: HashMap<usize, Vec<(f64, f64)>>,
    /// The current tree's values of `t`.
    places: Vec<f64>,
    /// For each depth: its step, the part of each row that passes its player's tests so far, and a point for each `t`.
    path: Vec<(usize, Lanes)>,
    points: Vec<Point>,
}

impl Walk {
    fn prepare(&mut self, plan: &Plan<'_>, times: f64) {
        let (count, depths) = (plan.players.div_ceil(2), plan.steps.iter().map(|step| step.depth + 1).max());
        let quadrature = self.quadratures.entry(count).or_insert_with(|| gauss_legendre(count));
        let root = |&(_, weight): &(f64, f64)| Point {
            reach: [times * weight; LANES],
            inverse: [1.0; LANES],
            ..Point::default()
        };
        self.places = quadrature.iter().map(|point| point.0).collect();
        self.points.clear();
        self.points.extend(quadrature.iter().map(root));
        self.points.resize(count * depths.unwrap_or(1), Point::default());
        self.path.resize(depths.unwrap_or(1), (0, [1.0; LANES]));
    }

    #[inline(always)]
    fn through(&mut self, plan: &Plan<'_>, block: &mut Block<'_>) {
        for (number, step) in plan.steps.iter().enumerate() {
            self.enter(number, step, block);
            let next = plan.steps.get(number + 1).map_or(1, |next| next.depth);
            for depth in (next..=step.depth).rev() {
                self.leave(&plan.steps[self.path[depth].0], block);
            }
        }
    }

    /// The player's new factor takes the place of its earlier one.
    #[inline(always)]
    fn enter(&mut self, number: usize, step: &Step<'_>, block: &Block<'_>) {
        let (takes, so_far) = (block.takes(step), self.path[step.earlier].1);
        let kept = lanes(|lane| takes[lane] * so_far[lane]);
        let values = if step.branch.is_leaf() { block.values(step.branch) } else { [0.0; LANES] };
        self.path[step.depth] = (number, kept);
        let count = self.places.len();
        let (above, own) = self.points.split_at_mut(step.depth * count);
        for (at, (point, t)) in own.iter_mut().zip(&self.places).enumerate() {
            let (parent, earlier) = (&above[(step.depth - 1) * count + at], &above[step.earlier * count + at]);
            let factor = lanes(|lane| kept[lane] * t + step.left_out * (1.0 - t));
            let reach = lanes(|lane| parent.reach[lane] * (factor[lane] * earlier.inverse[lane]));
            let inverse = lanes(|lane| 1.0 / factor[lane]);
            let gain = lanes(|lane| (kept[lane] - step.left_out) * inverse[lane]);
            *point = Point { reach, inverse, gain, below: lanes(|lane| values[lane] * reach[lane]) };
        }
    }

    /// The player's earlier branch will count these leaves too, so its gain is taken off.
    #[inline(always)]
    fn leave(&mut self, step: &Step<'_>, block: &mut Block<'_>) {
        let (count, mut sum) = (self.places.len(), block.sums[step.player]);
        let (above, own) = self.points.split_at_mut(step.depth * count);
        for (at, point) in own[..count].iter().enumerate() {
            let earlier = &above[step.earlier * count + at].gain;
            sum = lanes(|lane| sum[lane] + point.below[lane] * (point.gain[lane] - earlier[lane]));
            let parent = &mut above[(step.depth - 1) * count + at].below;
            *parent = lanes(|lane| parent[lane] + point.below[lane]);
        }
        block.sums[step.player] = sum;
    }
}

/// So many places from 0 to 1 with their weights. They integrate any polynomial of less than twice that degree.
fn gauss_legendre(count: usize) -> Vec<(f64, f64)> {
    let degree = count as f64;
    let legendre_and_slope = |x: f64| {
        let next = |(last, before), n: f64| (((2.0 * n - 1.0) * x * last - (n - 1.0) * before) / n, last);
        let (value, before) = (1..=count).map(|n| n as f64).fold((1.0, 0.0), next);
        (value, degree * (x * value - before) / (x * x - 1.0))
    };
    let point = |root: usize| {
        let guess = libm::cos(std::f64::consts::PI * (root as f64 + 0.75) / (degree + 0.5));
        let x = (0..8).fold(guess, |x, _| {
            let (value, slope) = legendre_and_slope(x);
            x - value / slope
        });
        let slope = legendre_and_slope(x).1;
        ((1.0 + x) / 2.0, 1.0 / ((1.0 - x * x) * slope * slope))
    };
    (0..count).map(point).collect()
}
