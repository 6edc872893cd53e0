//! Fits the points of given lines: a generalised linear model with a ridge penalty.
//!
//! It takes conjugate gradient steps. Each output's own block of the Hessian preconditions them, which makes them
//! Newton's steps unless a softmax ties the outputs together.

use std::rc::Rc;

use eciton_learn::{Vectors, vectorised};

use super::cholesky::Cholesky;
use super::lanes::{Column, Lanes, add_multiple, dot, multiply};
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
        Self { targets, ridge, vectors, columns, weights, outputs, hessians: Vec::new(), cost: f64::INFINITY }
    }

    pub fn push(&mut self, line: Rc<Column>) {
        self.columns.push(line);
        self.weights.iter_mut().for_each(|weights| weights.push(0.0));
    }

    /// Removes a line from a settled fit. The other lines take over what they can of its points.
    pub fn remove(&mut self, line: usize) {
        let gone = line + 1;
        for ((weights, totals), hessian) in self.weights.iter_mut().zip(&mut self.outputs.totals).zip(&self.hessians) {
            let mut changes = Vec::from_iter((0..weights.len()).map(|column| f64::from(column == gone)));
            hessian.solve(&mut changes);
            let factor = -weights[gone] / changes[gone];
            vectorised!(self.vectors, {
                for ((weight, change), column) in weights.iter_mut().zip(changes).zip(&self.columns) {
                    *weight += factor * change;
                    add_multiple(totals, factor * change, column);
                }
            });
            weights.remove(gone);
        }
        self.columns.remove(gone);
        self.hessians.clear();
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

    fn judge(&mut self) {
        let loss = vectorised!(self.vectors, self.targets.judge(&mut self.outputs));
        self.cost = loss + self.penalised(&self.weights) / 2.0;
    }

    fn factorise(&mut self) {
        // All principal components have the same Hessian.
        let distinct = if self.targets.family == Family::Components { 1 } else { self.weights.len() };
        let (mut hessians, size) = (vec![Cholesky::default(); distinct], self.columns.len());
        for (hessian, curvatures) in hessians.iter_mut().zip(&self.outputs.curvatures) {
            let mut rows = self.products(&self.columns, |row| row, curvatures);
            for (row, entries) in rows.chunks_mut(size + 1).enumerate() {
                entries[row] = entries[size] + self.penalty(row);
                hessian.push(&mut entries[..=row]);
            }
        }
        hessians.resize(self.weights.len(), hessians[0].clone());
        self.hessians = hessians;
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
                    for (entry, column) in entries.iter_mut().zip(&self.columns[..wanted(at)]) {
                        *entry += dot(weighted, &column[block.clone()]);
                    }
                }
            }
        });
        rows
    }

    pub fn dot(&self, left: &Column, right: &Column) -> f64 {
        vectorised!(self.vectors, dot(left, right))
    }

    /// The gradient of the cost, negated.
    fn downhill(&self) -> Coefficients {
        let of_output = |(weights, residuals): (&Vec<f64>, &Column)| {
            let slope =
                |(at, column): (usize, &Rc<Column>)| self.dot(column, residuals) - self.penalty(at) * weights[at];
            self.columns.iter().enumerate().map(slope).collect()
        };
        self.weights.iter().zip(&self.outputs.residuals).map(of_output).collect()
    }

    /// Goes along a direction in which the cost falls with this slope. Returns whether the cost is now lower.
    fn step(&mut self, direction: &[Vec<f64>], slope: f64, changes: &mut [Column]) -> bool {
        let curvature = vectorised!(self.vectors, {
            for (changes, direction) in changes.iter_mut().zip(direction) {
                changes.fill(Default::default());
                for (&factor, column) in direction.iter().zip(&self.columns) {
                    add_multiple(changes, factor, column);
                }
            }
            self.targets.curvature(&self.outputs, changes)
        });
        let longest = LONGEST_STEP / direction.iter().flatten().fold(0.0, |most, change| change.abs().max(most));
        let mut length = (slope / (curvature + self.penalised(direction))).clamp(-longest, longest);
        let (before, mut gone) = (self.cost, 0.0);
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

    /// About how much the cost would fall with each of these lines, if all weights were fitted anew.
    pub fn gains(&self, lines: &[Rc<Column>]) -> Vec<f64> {
        let (size, mut gains, mut curvatures) = (self.columns.len(), vec![0.0; lines.len()], Vec::new());
        for (output, hessian) in self.hessians.iter().enumerate() {
            if output == 0 || self.targets.family != Family::Components {
                let mut rows = self.products(lines, |_| size, &self.outputs.curvatures[output]);
                let left = |entries: &mut [f64]| (entries[size] - hessian.forward(entries)).max(0.0) + self.ridge;
                curvatures = rows.chunks_mut(size + 1).map(left).collect();
            }
            for ((gain, line), curvature) in gains.iter_mut().zip(lines).zip(&curvatures) {
                let slope = self.dot(line, &self.outputs.residuals[output]);
                *gain += slope * slope / curvature / 2.0;
            }
        }
        gains.into_iter().map(|gain| gain * self.targets.overlap()).collect()
    }

    /// About how much the cost would rise without a line, if all weights were fitted anew.
    pub fn worth(&self, line: usize) -> f64 {
        let of_output = |(weights, hessian): (&Vec<f64>, &Cholesky)| {
            weights[line + 1] * weights[line + 1] / hessian.inverse_diagonal(line + 1) / 2.0
        };
        self.weights.iter().zip(&self.hessians).map(of_output).sum()
    }
}

fn inner(left: &[Vec<f64>], right: &[Vec<f64>]) -> f64 {
    left.iter().flatten().zip(right.iter().flatten()).map(|(a, b)| a * b).sum()
}
