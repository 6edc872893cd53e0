//! Finds the best terms to add to a rule, from histograms of the residuals.
//!
//! The gains are rough: they let only the base points adapt to the new line. They serve to make a short list.

use eciton_learn::vectorised;

use super::data::Goal;
use super::lanes::{Column, at};
use super::table::{Stored, Table};
use super::targets::Outputs;
use crate::terms::{Rule, TermId};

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

    /// Twice the gain of a line for these rows, where `all` is of all rows. With one output it has the sign of the points.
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
        if WIDTH == 1 { gains[0].copysign(self.residuals[0]) } else { gains[0] }
    }
}

/// The residuals of one fit, ready to be scanned many times.
pub trait Scanner {
    /// For each column, its best term to add to the rule, and the gain of the longer rule.
    /// The card has the `lines`.
    fn best_terms(&mut self, rule: &[TermId], lines: &[Rule]) -> Vec<(TermId, f64)>;
}

pub fn scanner<'a>(goal: Goal<'a>, outputs: &Outputs) -> Box<dyn Scanner + 'a> {
    let count = goal.targets.scanned();
    let outputs = [&outputs.residuals[..count], &outputs.curvatures[..count]];
    match count {
        1 => Box::new(Scan::<1>::new(goal, outputs)),
        2..=4 => Box::new(Scan::<4>::new(goal, outputs)),
        _ => Box::new(Scan::<8>::new(goal, outputs)),
    }
}

struct Scan<'a, const WIDTH: usize> {
    goal: Goal<'a>,
    table: &'a Table,
    ridge: f32,
    /// For each group of outputs: its rows, and their sum.
    groups: Vec<(Vec<Sums<WIDTH>>, Sums<WIDTH>)>,
    histogram: Vec<Sums<WIDTH>>,
}

impl<'a, const WIDTH: usize> Scan<'a, WIDTH> {
    fn new(goal: Goal<'a>, [residuals, curvatures]: [&[Column]; 2]) -> Self {
        let table = &goal.data.table;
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
        Self { goal, table, ridge: goal.ridge() as f32, groups, histogram }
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
    fn best_terms(&mut self, rule: &[TermId], lines: &[Rule]) -> Vec<(TermId, f64)> {
        let (gains, Goal { data, targets, .. }) = (vectorised!(self.goal.data.vectors, self.gains(rule)), self.goal);
        let (terms, factor, half) = (&data.table.terms, self.goal.factor(rule.len() + 1), targets.overlap() / 2.0);
        let is_allowed = |id: TermId, gain: f64| {
            let sign = || data.constraints.of_line(terms, &[rule, &[id]].concat());
            terms.is_usable(id.test())
                && !data.crowds(id, lines)
                && (data.constraints.signs.is_empty() || sign().is_some_and(|sign| sign * gain >= 0.0))
        };
        let best = |tests: &std::ops::Range<usize>| {
            let (mut best, mut most) = (None, f64::MIN);
            for (test, fails) in tests.clone().flat_map(|test| [(test, false), (test, true)]) {
                let (id, gain) = (TermId::new(test, fails), half * f64::from(gains[test][usize::from(fails)]));
                let net = gain.abs() - factor * terms.price(&[id]);
                if net > most && gain != 0.0 && is_allowed(id, gain) {
                    (best, most) = (Some((id, gain.abs())), net);
                }
            }
            best
        };
        terms.of_attribute.iter().filter_map(best).collect()
    }
}
