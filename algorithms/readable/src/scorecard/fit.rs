//! Fits the points of given lines: a generalised linear model with a ridge penalty.
//!
//! It takes conjugate gradient steps. Each output's own block of the Hessian preconditions them, which makes them
//! Newton's steps unless a softmax ties the outputs together.

use std::borrow::Borrow;
use std::rc::Rc;

use eciton_learn::{Vectors, vectorised};

use super::cholesky::Cholesky;
use super::lanes::{Column, Lanes, add_dots, add_multiple, combine, dot, multiply};
use super::targets::{Family, Outputs, Targets};

/// The penalty on the base points, which only keeps those of a class with no rows finite.
const BASE_RIDGE: f64 = 1e-3;
const MOST_STEPS: usize = 60;
/// The Hessian is computed anew after so many steps.
const STEPS_PER_HESSIAN: usize = 3;
/// No step changes a weight by more. Far from the optimum, the curvature misleads.
const LONGEST_STEP: f64 = 6.0;
/// Columns are multiplied so many lanes at a time, which keeps those of a whole card in the processor's cache.
const BLOCK: usize = 64;
/// Likewise, so many outputs meet each column in turn.
const OUTPUTS: usize = 6;

/// By output and column.
type Coefficients = Vec<Vec<f64>>;

#[derive(Clone)]
pub struct Fit<'a> {
    targets: &'a Targets,
    pub ridge: f64,
    vectors: Vectors,
    /// A column of ones for the base points, and then each line's factor.
    columns: Vec<Rc<Column>>,
    pub weights: Coefficients,
    pub outputs: Outputs,
    /// Each output's Hessian. They are valid after [`Self::settle`].
    pub hessians: Vec<Cholesky>,
    /// The loss and the penalty.
    pub cost: f64,
    /// Those Hessians without the penalty, and how far the totals have moved since they were computed.
    grams: Vec<Vec<f64>>,
    moved: f64,
    /// They are kept until the totals have moved this far, as a root mean square.
    pub slack: f64,
}

impl<'a> Fit<'a> {
    /// All weights are 0 until it is settled.
    pub fn new(
        targets: &'a Targets,
        lines: impl IntoIterator<Item = Rc<Column>>,
        ridge: f64,
        vectors: Vectors,
    ) -> Self {
        let columns = Vec::from_iter([Rc::new(targets.ones.clone())].into_iter().chain(lines));
        let zeros = vec![vec![Default::default(); targets.ones.len()]; targets.truths.len()];
        let outputs = Outputs { totals: zeros.clone(), residuals: zeros.clone(), curvatures: zeros };
        let weights = vec![vec![0.0; columns.len()]; targets.truths.len()];
        let (hessians, grams, moved, slack) = Default::default();
        Self { targets, ridge, vectors, columns, weights, outputs, hessians, cost: f64::INFINITY, grams, moved, slack }
    }

    /// Gives an output these base points, before it is settled.
    pub fn start_at(&mut self, output: usize, base: f64) {
        self.weights[output][0] = base;
        add_multiple(&mut self.outputs.totals[output], base, &self.targets.ones);
    }

    pub fn push(&mut self, line: Rc<Column>) {
        self.columns.push(line);
        self.grams.clear();
        self.weights.iter_mut().for_each(|weights| weights.push(0.0));
    }

    /// Removes a line from a settled fit. The other lines take over what they can of its points.
    pub fn remove(&mut self, line: usize) {
        let gone = line + 1;
        for ((weights, totals), hessian) in self.weights.iter_mut().zip(&mut self.outputs.totals).zip(&self.hessians) {
            // Least squares are solved anew.
            if self.targets.family != Family::Components {
                let mut changes = Vec::from_iter((0..weights.len()).map(|column| f64::from(column == gone)));
                hessian.solve(&mut changes);
                let factor = -weights[gone] / changes[gone];
                vectorised!(self.vectors, {
                    for ((weight, change), column) in weights.iter_mut().zip(changes).zip(&self.columns) {
                        *weight += factor * change;
                        add_multiple(totals, factor * change, column);
                    }
                });
            }
            weights.remove(gone);
        }
        self.columns.remove(gone);
        self.hessians.clear();
        self.grams.clear();
    }

    fn penalty(&self, column: usize) -> f64 {
        if column == 0 { BASE_RIDGE } else { self.ridge }
    }

    /// The sum of each weight's square times its penalty.
    fn penalised(&self, weights: &[Vec<f64>]) -> f64 {
        let all = weights.iter().flat_map(|own| own.iter().enumerate());
        all.map(|(at, weight)| self.penalty(at) * weight * weight).sum()
    }

    /// Moves the weights until a step would lower the cost by less than `tolerance`.
    pub fn settle(&mut self, tolerance: f64) {
        if self.targets.family == Family::Components {
            return self.solve();
        }
        self.judge();
        let mut changes = self.outputs.totals.clone();
        // The last step's direction, and the gradient and the promise that it came from.
        let mut last: Option<(Coefficients, Coefficients, f64)> = None;
        for step in 0..MOST_STEPS {
            // For a number, every step changes the variance and with it the whole Hessian.
            if step % STEPS_PER_HESSIAN == 0 || matches!(self.targets.family, Family::Number(_)) {
                self.factorise();
            }
            let downhill = self.downhill();
            let mut direction = downhill.clone();
            direction.iter_mut().zip(&self.hessians).for_each(|(own, hessian)| hessian.solve(own));
            let promise = inner(&downhill, &direction);
            if promise / 2.0 < tolerance {
                break;
            }
            if let Some((before, slope, promised)) = last.filter(|_| self.targets.family == Family::Softmax) {
                let kept = ((promise - inner(&slope, &direction)) / promised).max(0.0);
                direction.iter_mut().flatten().zip(before.iter().flatten()).for_each(|(new, old)| *new += kept * old);
            }
            if !self.step(&direction, inner(&downhill, &direction), &mut changes) {
                break;
            }
            last = Some((direction, downhill, promise));
        }
    }

    /// Least squares take one step, from any weights.
    fn solve(&mut self) {
        self.grams = vec![self.products(&self.columns, |row| row, self.targets.row_weights())];
        self.hessians = vec![self.hessian(&self.grams[0]); self.weights.len()];
        let mut weighted = Vec::from_iter(self.columns.iter().map(|own| Column::clone(own)));
        vectorised!(
            self.vectors,
            for (weighted, column) in weighted.iter_mut().zip(&self.columns) {
                multiply(weighted, column, self.targets.row_weights());
            }
        );
        self.weights = self.dots(&weighted, &self.targets.truths);
        self.weights.iter_mut().for_each(|weights| self.hessians[0].solve(weights));
        let mut totals = std::mem::take(&mut self.outputs.totals);
        self.combine(&self.weights, &mut totals);
        self.outputs.totals = totals;
        self.judge();
    }

    fn judge(&mut self) {
        let loss = vectorised!(self.vectors, self.targets.judge(&mut self.outputs));
        self.cost = loss + self.penalised(&self.weights) / 2.0;
    }

    fn factorise(&mut self) {
        if self.grams.is_empty() || self.moved >= self.slack {
            let gram = |curvatures| self.products(&self.columns, |row| row, curvatures);
            (self.grams, self.moved) = (self.outputs.curvatures.iter().map(gram).collect(), 0.0);
        }
        self.hessians = self.grams.iter().map(|gram| self.hessian(gram)).collect();
    }

    fn hessian(&self, gram: &[f64]) -> Cholesky {
        let (mut hessian, size) = (Cholesky::default(), self.columns.len());
        for (row, entries) in gram.to_vec().chunks_mut(size + 1).enumerate() {
            entries[row] = entries[size] + self.penalty(row);
            hessian.push(&mut entries[..=row]);
        }
        hessian
    }

    /// For each line, a row of a Hessian: its product with each column, and last with itself. `wanted` says how many of the
    /// columns a line needs.
    fn products(&self, lines: &[Rc<Column>], wanted: impl Fn(usize) -> usize, curvatures: &Column) -> Vec<f64> {
        let size = self.columns.len();
        let (mut rows, mut weighted) = (vec![0.0; lines.len() * (size + 1)], [Lanes::default(); BLOCK]);
        vectorised!(self.vectors, {
            for (start, curvatures) in (0..).step_by(BLOCK).zip(curvatures.chunks(BLOCK)) {
                let (block, weighted) = (start..start + curvatures.len(), &mut weighted[..curvatures.len()]);
                for (at, (line, entries)) in lines.iter().zip(rows.chunks_mut(size + 1)).enumerate() {
                    multiply(weighted, &line[block.clone()], curvatures);
                    entries[size] += dot(weighted, &line[block.clone()]);
                    add_dots(&mut entries[..wanted(at)], weighted, |other| &self.columns[other][block.clone()]);
                }
            }
        });
        rows
    }

    pub fn dot(&self, left: &Column, right: &Column) -> f64 {
        vectorised!(self.vectors, dot(left, right))
    }

    /// For each of some outputs' columns, its product with each line.
    pub fn dots(&self, lines: &[impl Borrow<Column>], outputs: &[Column]) -> Coefficients {
        let mut all = vec![Vec::with_capacity(lines.len()); outputs.len()];
        for (all, outputs) in all.chunks_mut(OUTPUTS).zip(outputs.chunks(OUTPUTS)) {
            for line in lines {
                let mut sums = [0.0; OUTPUTS];
                vectorised!(self.vectors, add_dots(&mut sums[..outputs.len()], line.borrow(), |at| &outputs[at]));
                all.iter_mut().zip(sums).for_each(|(own, sum)| own.push(sum));
            }
        }
        all
    }

    /// Fills in each output's sum of the columns times its coefficients.
    fn combine(&self, coefficients: &[Vec<f64>], sums: &mut [Column]) {
        vectorised!(
            self.vectors,
            for start in (0..self.targets.ones.len()).step_by(BLOCK) {
                for (sums, factors) in sums.iter_mut().zip(coefficients) {
                    let end = sums.len().min(start + BLOCK);
                    combine(&mut sums[start..end], factors, |at| &self.columns[at][start..]);
                }
            }
        );
    }

    /// The gradient of the cost, negated.
    fn downhill(&self) -> Coefficients {
        let mut all = self.dots(&self.columns, &self.outputs.residuals);
        for (slopes, weights) in all.iter_mut().zip(&self.weights) {
            slopes.iter_mut().enumerate().for_each(|(at, slope)| *slope -= self.penalty(at) * weights[at]);
        }
        all
    }

    /// Goes along a direction in which the cost falls with this slope. Returns whether the cost is now lower.
    fn step(&mut self, direction: &[Vec<f64>], slope: f64, changes: &mut [Column]) -> bool {
        self.combine(direction, changes);
        let curvature = vectorised!(self.vectors, self.targets.curvature(&self.outputs, changes));
        let longest = LONGEST_STEP / direction.iter().flatten().fold(0.0, |most, change| change.abs().max(most));
        let mut length = (slope / (curvature + self.penalised(direction))).clamp(-longest, longest);
        let (before, mut gone) = (self.cost, 0.0);
        let weight: f64 = self.hessians.iter().map(|hessian| hessian.row(0)[0].powi(2)).sum();
        self.moved += length.abs() * (curvature.abs() / weight).sqrt();
        for _ in 0..12 {
            let further = length - gone;
            let steps = self.weights.iter_mut().flatten().zip(direction.iter().flatten());
            steps.for_each(|(own, by)| *own += further * by);
            vectorised!(self.vectors, {
                for (totals, changes) in self.outputs.totals.iter_mut().zip(&*changes) {
                    add_multiple(totals, further, changes);
                }
            });
            self.judge();
            if self.cost < before {
                return true;
            }
            (gone, length) = (length, length / 3.0);
        }
        false
    }

    /// Of the lines whose points lack the sign that is wanted of them, the one that is furthest from it. `None` wants none.
    pub fn most_wrong(&self, signs: impl Iterator<Item = Option<f64>>) -> Option<usize> {
        let along = signs.zip(&self.weights[0][1..]).map(|(sign, weight)| sign.map_or(f64::MIN, |sign| sign * weight));
        along.enumerate().filter(|own| own.1 < 0.0).min_by(|a, b| a.1.total_cmp(&b.1)).map(|own| own.0)
    }

    /// About how much the cost would fall with each of these lines, if all weights were fitted anew.
    pub fn gains(&self, lines: &[Rc<Column>]) -> Vec<f64> {
        let (size, mut gains, mut curvatures) = (self.columns.len(), vec![0.0; lines.len()], Vec::new());
        for (output, (hessian, slopes)) in
            self.hessians.iter().zip(self.dots(lines, &self.outputs.residuals)).enumerate()
        {
            if output == 0 || self.targets.family != Family::Components {
                let mut rows = self.products(lines, |_| size, &self.outputs.curvatures[output]);
                let left = |entries: &mut [f64]| (entries[size] - hessian.forward(entries)).max(0.0) + self.ridge;
                curvatures = rows.chunks_mut(size + 1).map(left).collect();
            }
            for ((gain, slope), curvature) in gains.iter_mut().zip(slopes).zip(&curvatures) {
                *gain += slope * slope / curvature / 2.0;
            }
        }
        gains.into_iter().map(|gain| gain * self.targets.overlap()).collect()
    }

    /// About how much the cost would rise without a line, if all weights were fitted anew.
    pub fn worth(&self, line: usize) -> f64 {
        let mut spread = 0.0;
        let of_output = |(output, weights): (usize, &Vec<f64>)| {
            if output == 0 || self.targets.family != Family::Components {
                spread = self.hessians[output].inverse_diagonal(line + 1);
            }
            weights[line + 1] * weights[line + 1] / spread / 2.0
        };
        self.weights.iter().enumerate().map(of_output).sum()
    }
}

fn inner(left: &[Vec<f64>], right: &[Vec<f64>]) -> f64 {
    left.iter().flatten().zip(right.iter().flatten()).map(|(a, b)| a * b).sum()
}
