//! The search for one rule, as the colony loop sees it.

use eciton_colony::policy::{self, Graph, Iteration};
use eciton_colony::{Ant, Problem, Purpose, Seed};
use eciton_learn::Term;

use super::construction::Draft;
use super::settings::{RuleSettings, Update};
use crate::pheromone::Pheromone;

pub struct NextRule<'a> {
    pub settings: &'a RuleSettings,
    pub vertices: usize,
}

impl Problem for NextRule<'_> {
    type Solution = Draft;
    type Pheromone = Pheromone;

    fn pheromone(&self) -> Pheromone {
        Pheromone::default()
    }

    /// The fingerprint is the same for the same terms in any order.
    fn fingerprint(&self, rule: &Draft) -> u64 {
        let seed = |term: &Term| Seed::new(u64::from(term.low) << 32 | u64::from(term.high));
        let hash = |term: &Term| seed(term).child(Purpose::Rule, term.attribute).stream().bits();
        rule.terms.iter().map(hash).fold(0, u64::wrapping_add)
    }
}

impl Graph for NextRule<'_> {
    fn lay(&self, pheromone: &mut Pheromone, update: &policy::Update<'_, Draft>) {
        for &(rule, amount) in &update.deposits {
            let gain = (1.0 + amount) / update.kept_at_each_deposit();
            pheromone.deposit(&rule.walk, gain, self.settings.bounds(), self.vertices);
        }
    }

    fn amount(&self, &Ant { quality, ref solution }: &Ant<Draft>, iteration: &Iteration<'_, Draft>) -> f64 {
        let (terms, rows, klosgen) = (solution.terms.len() as f64, solution.rows.into(), solution.klosgen);
        let variables = [quality, iteration.best.quality, iteration.number.into(), terms, rows, klosgen];
        match (&self.settings.deposit_formula, self.settings.update) {
            (Some(formula), _) => formula.value(&variables).max(0.0),
            (None, Update::Plain) => quality,
            (None, Update::Intensive) => 2.0 * klosgen,
        }
    }

    fn decisions_and_choices(&self, rule: &Draft) -> (f64, f64) {
        (rule.walk.len() as f64, self.vertices as f64)
    }
}
