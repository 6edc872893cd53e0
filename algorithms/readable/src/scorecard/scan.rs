//! Finds the best terms to add to a rule, from histograms of the residuals.
//!
//! The gains are rough: they let only the base points adapt to the new line. They serve to make a short list.

use eciton_learn::{Vectors, vectorised};

use super::lanes::{Column, at};
use super::table::{Stored, Table};
use super::targets::Outputs;
use crate::terms::TermId;

/// The residuals and the curvatures of so many outputs, summed over some rows.
#[derive(Clone, Copy)]
#[repr(C)]
struct Sums<const WIDTH: usize> {
    residuals: [f32; WIDTH],
    curvatures: [f32; WIDTH],
}

impl<const WIDTH: usize> Sums<WIDTH> {
    const ZERO: Self = Self { residuals: [0.0; WIDTH], curvatures: [0.0; WIDTH] };

    #[inline(always)]
    fn plus(mut self, sign: f32, other: &Self) -> Self {
        for lane in 0..WIDTH {
            self.residuals[lane] += sign * other.residuals[lane];
            self.curvatures[lane] += sign * other.curvatures[lane];
        }
        self
    }

    /// Twice the gain of a line for these rows, where `all` is of all rows.
    #[inline(always)]
    fn gain(&self, all: &Self, ridge: f32) -> f32 {
        let mut gains = [0.0; WIDTH];
        for (lane, gain) in gains.iter_mut().enumerate() {
            let (inside, all) = (self.curvatures[lane], all.curvatures[lane] + 1e-6);
            *gain = self.residuals[lane] * self.residuals[lane] * all / ((inside * (all - inside)).abs() + ridge * all);
        }
        let mut width = WIDTH;
        while width > 1 {
            width /= 2;
            for lane in 0..width {
                gains[lane] += gains[lane + width];
            }
        }
        gains[0]
    }
}

/// The residuals of one fit, ready to be scanned many times.
pub trait Scanner {
    /// For each attribute, its best term to add to the rule, and the gain of the longer rule.
    fn best_terms(&mut self, rule: &[TermId]) -> Vec<(TermId, f64)>;
}

/// It reads the first `count` of the outputs.
pub fn scanner<'a>(
    table: &'a Table,
    outputs: &Outputs,
    count: usize,
    ridge: f64,
    vectors: Vectors,
) -> Box<dyn Scanner + 'a> {
    let outputs = [&outputs.residuals[..count], &outputs.curvatures[..count]];
    match count {
        1 => Box::new(Scan::<1>::new(table, outputs, ridge, vectors)),
        2..=4 => Box::new(Scan::<4>::new(table, outputs, ridge, vectors)),
        _ => Box::new(Scan::<8>::new(table, outputs, ridge, vectors)),
    }
}

struct Scan<'a, const WIDTH: usize> {
    table: &'a Table,
    ridge: f32,
    vectors: Vectors,
    /// For each group of outputs: its rows, and their sum.
    groups: Vec<(Vec<Sums<WIDTH>>, Sums<WIDTH>)>,
    histogram: Vec<Sums<WIDTH>>,
}

impl<'a, const WIDTH: usize> Scan<'a, WIDTH> {
    fn new(table: &'a Table, [residuals, curvatures]: [&[Column]; 2], ridge: f64, vectors: Vectors) -> Self {
        let group = |(residuals, curvatures): (&[Vec<_>], &[Vec<_>])| {
            let mut rows = vec![Sums::ZERO; table.rows];
            for (lane, (residuals, curvatures)) in residuals.iter().zip(curvatures).enumerate() {
                for (row, sums) in rows.iter_mut().enumerate() {
                    (sums.residuals[lane], sums.curvatures[lane]) =
                        (at(residuals, row) as f32, at(curvatures, row) as f32);
                }
            }
            let all = rows.iter().fold(Sums::ZERO, |all, row| all.plus(1.0, row));
            (rows, all)
        };
        let groups = residuals.chunks(WIDTH).zip(curvatures.chunks(WIDTH)).map(group).collect();
        let histogram = vec![Sums::ZERO; table.starts[table.starts.len() - 1] as usize];
        Self { table, ridge: ridge as f32, vectors, groups, histogram }
    }

    /// For each test, the gains of its two sides.
    #[inline(always)]
    fn gains(&mut self, rule: &[TermId]) -> Vec<[f32; 2]> {
        let Table { terms, starts, dense_starts, .. } = self.table;
        let holds = self.table.holds(rule);
        let (mut covered, mut count) = (vec![0; holds.len() + 1], 0);
        for (row, holds) in (0u32..).zip(holds) {
            covered[count] = row;
            count += usize::from(holds);
        }
        let mut gains = vec![[0.0; 2]; terms.tests.len()];
        for (rows, all) in &self.groups {
            let (histogram, mut within) = (&mut self.histogram[..], Sums::ZERO);
            histogram.fill(Sums::ZERO);
            for &row in &covered[..count] {
                let sums = rows[row as usize];
                within = within.plus(1.0, &sums);
                for (&bin, &start) in self.table.row(row as usize).iter().zip(dense_starts) {
                    let entry = &mut histogram[start as usize + usize::from(bin)];
                    *entry = entry.plus(1.0, &sums);
                }
            }
            if !self.table.listed.is_empty() {
                for &row in &covered[..count] {
                    for &place in &self.table.listed[row as usize] {
                        histogram[place as usize] = histogram[place as usize].plus(1.0, &rows[row as usize]);
                    }
                }
            }
            for (attribute, tests) in terms.of_attribute.iter().enumerate() {
                let bins = &mut histogram[starts[attribute] as usize..starts[attribute + 1] as usize];
                if let Stored::Sparse { usual, .. } = self.table.columns[attribute] {
                    let listed = bins.iter().fold(Sums::ZERO, |sum, bin| sum.plus(1.0, bin));
                    if listed.curvatures == [0.0; WIDTH] {
                        continue;
                    }
                    bins[usize::from(usual)] = within.plus(-1.0, &listed);
                }
                let (missing, mut passing) = (bins.len() - 1, Sums::ZERO);
                for (test, gains) in terms.tests[tests.clone()].iter().zip(&mut gains[tests.clone()]) {
                    // A cut passes all that the one before it does, and one bin more.
                    passing = match test.term.high {
                        _ if test.number.is_some() => continue,
                        high if high == test.term.low => Sums::ZERO,
                        0 => bins[missing],
                        _ => passing,
                    }
                    .plus(1.0, &bins[missing.min(test.term.high as usize)]);
                    gains[0] += passing.gain(all, self.ridge);
                    gains[1] += within.plus(-1.0, &passing).gain(all, self.ridge);
                }
            }
        }
        gains
    }
}

impl<const WIDTH: usize> Scanner for Scan<'_, WIDTH> {
    fn best_terms(&mut self, rule: &[TermId]) -> Vec<(TermId, f64)> {
        let gains = vectorised!(self.vectors, self.gains(rule));
        let best = |tests: &std::ops::Range<usize>| {
            let mut best = (TermId::default(), 0.0);
            for (test, fails) in tests.clone().flat_map(|test| [(test, false), (test, true)]) {
                if gains[test][usize::from(fails)] > best.1 {
                    best = (TermId::new(test, fails), gains[test][usize::from(fails)]);
                }
            }
            (best.1 > 0.0).then_some((best.0, f64::from(best.1) / 2.0))
        };
        self.table.terms.of_attribute.iter().filter_map(best).collect()
    }
}
