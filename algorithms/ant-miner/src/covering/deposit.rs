//! What a covering colony's `deposit_formula` can name, and the values of those names.

use eciton_colony::Deposit;
use eciton_colony::formula::{Formula, Variables};

use super::construction::Draft;

pub struct OfDeposit;

impl Variables for OfDeposit {
    const NAMES: &'static [&'static str] = &["quality", "best", "iteration", "terms", "rows", "klosgen"];
}

pub(super) fn amount(formula: &Formula<OfDeposit>, turn: &Deposit<'_, Draft>) -> f64 {
    let Draft { terms, rows, klosgen, .. } = &turn.ant.solution;
    let variables = [turn.ant.quality, turn.best, turn.iteration.into(), terms.len() as f64, (*rows).into(), *klosgen];
    formula.value(&variables).max(0.0)
}
