//! The test of an attribute at a node, and what it gains.

use eciton_data::bins::MISSING;
use smallvec::SmallVec;

use super::node::{Part, Test, total, weigh};
use super::settings::{Heuristic, TreeBuilder};
use crate::discretisation::Cutter;
use crate::flat::{Flat, ROW, Weight, in_rows};
use crate::pheromone::raised;

pub struct Surveyor<'a> {
    flat: &'a Flat,
    settings: &'a TreeBuilder,
    cutter: Cutter<'a>,
    /// The rows that are being cut, and by row, the weight of each.
    rows: Vec<u32>,
    weights: Vec<u32>,
    table: Vec<Weight>,
    /// Whether no row is ever shared among branches.
    are_whole: bool,
}

impl<'a> Surveyor<'a> {
    pub fn new(flat: &'a Flat, settings: &'a TreeBuilder) -> Self {
        let (cutter, weights) = (Cutter::new(flat, settings.min_rows), vec![0; flat.class_of.len()]);
        let are_whole = !flat.has_missing.contains(&true);
        Self { flat, settings, cutter, rows: Vec::new(), weights, table: Vec::new(), are_whole }
    }

    /// `None` for a number that has no cut on these rows.
    pub fn test(&mut self, attribute: u32, parts: &[Part]) -> Option<Test> {
        if !self.flat.bins[attribute as usize].is_numeric() || self.flat.bins[attribute as usize].tick.is_some() {
            return Some(Test { attribute, branches: self.flat.columns.levels(attribute), cuts: SmallVec::new() });
        }
        self.rows.clear();
        self.rows.extend(parts.iter().map(|part| part.row));
        if self.are_whole {
            self.cutter.load(attribute, &self.rows, |_| ROW);
        } else {
            parts.iter().for_each(|part| self.weights[part.row as usize] = part.weight);
            self.cutter.load(attribute, &self.rows, |row| self.weights[row as usize].into());
        }
        let (_, lower) = self.cutter.cut(self.settings.cuts).split_last()?;
        let cuts = lower.iter().map(|each| each.term.high).collect();
        Some(Test { attribute, branches: lower.len() as u32 + 1, cuts })
    }

    /// For each branch of the test that was just made, the weight of each class.
    pub fn branches(&mut self, test: &Test, parts: &[Part]) -> &[Weight] {
        let (flat, table) = (self.flat, &mut self.table);
        table.clear();
        if flat.has_missing[test.attribute as usize] {
            let parted = test.part(flat, parts);
            parted.branches().for_each(|own| table.extend_from_slice(&weigh(flat, own)[..flat.classes]));
        } else if test.cuts.is_empty() {
            table.resize(test.branches as usize * flat.classes, 0);
            let (codes, table) = (flat.columns.codes(test.attribute), &mut table[..]);
            for &Part { row, weight } in parts {
                table[codes[row as usize] as usize * flat.classes + flat.class_of[row as usize] as usize] +=
                    Weight::from(weight);
            }
        } else {
            self.cutter.intervals().iter().for_each(|each| table.extend_from_slice(&each.classes[..flat.classes]));
        }
        table
    }

    /// An attribute's heuristic, to the power `beta`.
    pub fn heuristic(&mut self, attribute: u32, parts: &[Part]) -> f64 {
        raised(self.gain(attribute, parts).unwrap_or(0.0).max(0.0), self.settings.colony.beta)
    }

    /// C4.5's gain or gain ratio. A number pays for the choice of its cut, and missing values count as a branch.
    fn gain(&mut self, attribute: u32, parts: &[Part]) -> Option<f64> {
        let (flat, test) = (self.flat, self.test(attribute, parts)?);
        let is_known = |part: &Part| flat.columns.codes(attribute)[part.row as usize] != MISSING;
        let (known, lacking): (Vec<Part>, Vec<Part>) = parts.iter().copied().partition(is_known);
        let table = self.branches(&test, &known).to_vec();
        let branches = table.chunks_exact(flat.classes);
        self.settings.is_enough(branches.clone()).then_some(())?;
        let after: f64 = branches.clone().map(|classes| flat.bits(classes.iter().copied())).sum();
        let price = if test.cuts.is_empty() { 0.0 } else { libm::log2(self.cutter.tries(self.settings.cuts) as f64) };
        // A gain of 0 must not come out above it by rounding.
        let gain = Some(flat.bits(weigh(flat, &known)) - after - price).filter(|&gain| gain > 1e-5)?;
        let all = branches.map(|classes| classes.iter().sum::<Weight>()).chain([total(&lacking)]);
        let rows = in_rows(all.clone().sum());
        if let Some(formula) = &self.settings.heuristic_formula {
            return Some(formula.value(&[gain / rows, flat.bits(all) / rows, test.branches.into(), rows]));
        }
        Some(match self.settings.heuristic {
            Heuristic::Gain => gain / rows,
            Heuristic::GainRatio => gain / flat.bits(all),
        })
    }
}
