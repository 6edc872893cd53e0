//! An ant whose rules each predict one class.

use eciton_colony::Stream;
use eciton_colony::formula::Formula;
use eciton_learn::Term;

use super::construction::{Scout, Walker};
use super::graph::{Tally, Terms};
use super::pruning::{Built, Pruning};
use super::settings::{Aim, RuleSettings};
use super::solution::Level;
use crate::discretisation::{Cutter, Cutting, Interval};
use crate::flat::{ROW, Weight};
use crate::max_min::Colony;
use crate::quality::OfRule;

pub struct ClassScout<'a> {
    terms: &'a Terms,
    settings: &'a RuleSettings,
    aim: Aim,
    cutting: Option<Cutting>,
    cutter: Cutter<'a>,
    /// How many of the rows left have each class, and each nominal value.
    pub classes: Vec<u32>,
    tally: Tally,
    spare: Tally,
    most_entropy: f64,
}

impl ClassScout<'_> {
    /// How far the entropy of some rows is below the most, or their share of the rule's class.
    fn merit(&self, entropy: impl FnOnce() -> f64, precision: impl FnOnce(usize) -> f64) -> f64 {
        match self.aim {
            // An even mix of classes must come out as 0, whatever the rounding.
            Aim::AnyClass => Some(1.0 - entropy() / self.most_entropy).filter(|&merit| merit > 1e-7).unwrap_or(0.0),
            Aim::Class(class) => precision(class as usize),
        }
    }

    /// The interval of the loaded number that suits the aim best.
    fn best_interval(&mut self) -> Option<Interval> {
        let cutting = match (self.aim, self.cutting) {
            (Aim::Class(class), None) => return self.cutter.best_for(class),
            (Aim::Class(class), Some(cutting)) => {
                self.cutter.against_the_rest(class);
                cutting
            }
            (Aim::AnyClass, cutting) => cutting?,
        };
        let merit = |own: &Interval| match self.aim {
            Aim::Class(..) => own.precision(),
            Aim::AnyClass => -own.entropy(&self.terms.flat),
        };
        let ranked = self.cutter.cut(cutting).iter().map(|own| ((merit(own), own.rows()), own));
        ranked.reduce(|best, next| if next.0 > best.0 { next } else { best }).map(|best| best.1.clone())
    }

    fn pruning(&self, choice: Option<u32>) -> Pruning<'_> {
        Pruning { terms: self.terms, settings: self.settings, left: &self.classes, aim: self.aim, choice }
    }
}

impl Scout for ClassScout<'_> {
    fn are_mixed(&self, rows: &[u32]) -> bool {
        let class = |row: u32| self.terms.flat.class_of[row as usize];
        rows.iter().any(|&row| class(row) != class(rows[0]))
    }

    fn may_cover(&self, rows: &[u32]) -> bool {
        let has = |class| rows.iter().any(|&row| self.terms.flat.class_of[row as usize] == class);
        !matches!(self.aim, Aim::Class(class) if !has(class))
    }

    fn survey(&mut self, rows: &[u32], is_empty: bool, is_open: &mut [bool], mut merits: Option<&mut [f64]>) {
        let (terms, sizes) = (self.terms, self.settings.covering.min_rows..rows.len() as u32);
        if !is_empty {
            terms.count(rows, &mut self.spare);
        }
        for (vertex, line) in terms.lines(if is_empty { &self.tally } else { &self.spare }) {
            let covered: u32 = line.iter().sum();
            let has_class = !matches!(self.aim, Aim::Class(class) if line[class as usize] == 0);
            is_open[vertex] &= has_class && sizes.contains(&covered);
            if let Some(merits) = merits.as_mut().filter(|_| is_open[vertex]) {
                let entropy = || terms.flat.bits(line.iter().map(|&own| Weight::from(own) * ROW)) / f64::from(covered);
                merits[vertex] = self.merit(entropy, |class| f64::from(line[class]) / f64::from(covered));
            }
        }
    }

    fn cut(&mut self, attribute: u32, rows: &[u32]) -> Option<(Term, f64)> {
        self.cutter.load(attribute, rows, |_| ROW);
        let best = self.best_interval()?;
        Some((best.term, self.merit(|| best.entropy(&self.terms.flat), |_| best.precision())))
    }

    fn by_formula(&mut self, formula: &Formula<OfRule>, terms: usize, rows: &[u32]) -> f64 {
        self.pruning(None).by_formula(formula, terms, &self.terms.classes(rows))
    }
}

impl<'a> Walker<'a, ClassScout<'a>> {
    /// Without a way to cut by entropy, a number is cut by Laplace's estimate for the aim's class.
    pub fn for_classes(
        terms: &'a Terms,
        (settings, colony): (&'a RuleSettings, &'a Colony),
        (aim, cutting): (Aim, Option<Cutting>),
        random: &'a mut Stream,
    ) -> Self {
        let (min_rows, most_entropy) = (settings.covering.min_rows, libm::log2(terms.flat.classes as f64));
        let (cutter, classes, tally) = (Cutter::new(&terms.flat, min_rows), terms.sizes.clone(), terms.tally.clone());
        let scout =
            ClassScout { terms, settings, aim, cutting, cutter, classes, tally, spare: Tally::new(), most_entropy };
        Self::new(terms, colony, min_rows, settings.heuristic_formula.as_ref(), scout, random)
    }

    /// Takes some of the rows left away.
    pub fn take(&mut self, rows: &[u32]) {
        self.remove(rows);
        let ClassScout { terms, tally, classes, .. } = &mut self.scout;
        terms.subtract(rows, tally);
        rows.iter().for_each(|&row| classes[terms.flat.class_of[row as usize] as usize] -= 1);
    }

    /// Builds and prunes a rule, by the pheromone of its place. `None` if no term can be used.
    pub fn rule(&mut self, level: Option<&Level>) -> Option<Built> {
        let walk = self.walk(level.map(|level| &level.terms))?;
        let choice = self.scout.settings.choice(level, self.colony.alpha, self.random);
        Some(self.scout.pruning(choice).built(walk, &self.prefixes))
    }
}
