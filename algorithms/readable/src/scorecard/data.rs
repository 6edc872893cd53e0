//! What the search for a card reads, and what it maximises.

use std::rc::Rc;

use eciton_learn::description::Factor;
use eciton_learn::{Vectors, vectorised};

use super::constraints::Constraints;
use super::lanes::Column;
use super::loss::NumberLoss;
use super::table::Table;
use super::targets::{Family, Targets};
use crate::extended::Extended;
use crate::terms::{Rule, TermId};

/// For a numeric target, prices and the ridge are multiplied by these. One row can gain any amount there, and points in
/// deviations of the target are far smaller than points in log-odds.
const NUMBER_PRICE: f64 = 2.0;
const NUMBER_RIDGE: f64 = 25.0;
/// What a card loses for each required attribute that it lacks: more than any line gains.
pub const REQUIRED: f64 = 1e9;

pub struct CardData {
    pub all: Extended,
    /// The lines, if the user has given them.
    pub given: Option<Vec<Factor>>,
    pub table: Table,
    pub targets: Targets,
    pub constraints: Constraints,
    pub caution: Caution,
    pub vectors: Vectors,
}

/// How a search guards against fitting noise.
#[derive(Clone, Copy, Debug)]
pub struct Caution {
    /// As the setting has it: in the search, and for the points that the card ends with.
    pub ridge: f64,
    pub last_ridge: f64,
    /// What the terms' prices are multiplied by: in a line of one term, and in a longer one.
    pub single_price: f64,
    pub longer_price: f64,
}

/// The quality of a card on some rows.
#[derive(Clone, Copy)]
pub struct Goal<'a> {
    pub data: &'a CardData,
    pub targets: &'a Targets,
    pub caution: Caution,
}

impl CardData {
    pub fn goal(&self) -> Goal<'_> {
        Goal { data: self, targets: &self.targets, caution: self.caution }
    }

    /// Whether the search fits the card's own totals: for a number, or for one of a few classes. Any other card is searched
    /// plainly, and each of its classes gets its points in the end.
    pub fn is_fitted_whole(&self) -> bool {
        self.targets.family != Family::Components && !self.all.dataset.schema.target().has_several_classes()
    }

    pub fn column(&self, line: &[TermId]) -> Rc<Column> {
        Rc::new(vectorised!(self.vectors, self.table.column(line)))
    }

    /// Whether a line reads an attribute, by itself or by a ranking.
    pub fn reads(&self, line: &[TermId], attribute: usize) -> bool {
        line.iter().any(|&term| self.all.source(self.table.terms.term(term).attribute as usize) == attribute)
    }

    /// The required attributes that none of these lines reads.
    pub fn lacking<'a>(&self, lines: impl Iterator<Item = &'a Rule> + Clone) -> impl Iterator<Item = usize> {
        let required = self.constraints.required.iter().copied();
        required.filter(move |&attribute| !lines.clone().any(|line| self.reads(line, attribute)))
    }

    /// Whether a term would leave a range with under `min_rows` between its cut and that of one of these lines.
    pub fn crowds(&self, term: TermId, lines: &[Rule]) -> bool {
        let is_narrow = |line: &Rule| {
            self.table.terms.between(term, line[0]).is_some_and(|rows| (1..self.constraints.least_rows).contains(&rows))
        };
        self.constraints.least_rows > 1 && lines.iter().any(is_narrow)
    }

    /// Whether a line has `min_rows` on both sides. A single term has, or else it is not usable.
    pub fn has_rows(&self, line: &[TermId]) -> bool {
        let (least, terms) = (self.constraints.least_rows, &self.table.terms);
        least <= 1 || line.len() == 1 || {
            let fires = self.all.fires(&Vec::from_iter(line.iter().map(|&term| terms.condition(term))));
            fires.into_iter().filter(|&fires| fires).count() >= least
        }
    }
}

impl Goal<'_> {
    /// The penalty on the points, as they are fitted.
    pub fn ridge(&self) -> f64 {
        let is_in_deviations =
            matches!(self.targets.family, Family::Number(NumberLoss::Squared | NumberLoss::Quantile(_)));
        self.caution.ridge * if is_in_deviations { NUMBER_RIDGE } else { 1.0 }
    }

    /// What the prices of so many terms are multiplied by.
    #[inline(always)]
    pub fn factor(&self, terms: usize) -> f64 {
        let factor = if terms == 1 { self.caution.single_price } else { self.caution.longer_price };
        factor * if let Family::Number(_) = self.targets.family { NUMBER_PRICE } else { 1.0 }
    }

    /// Each further output gives a line one more weight to fit noise with, and so adds to its price.
    pub fn price(&self, line: &[TermId]) -> f64 {
        let Targets { family, truths, .. } = self.targets;
        let are_free = *family == Family::Components && !self.data.all.dataset.schema.target().has_one_class();
        let outputs = if are_free { 0.0 } else { (truths.len() - 1) as f64 / 2.0 };
        self.factor(line.len()) * (outputs + self.data.table.terms.price(line))
    }
}
