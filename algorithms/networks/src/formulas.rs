//! What a network's formulas can name, and the values of those names.

use eciton_colony::Deposit;
use eciton_colony::formula::{Formula, Variables, finite};

use crate::Network;
use crate::quality::{is_correct, probabilities};

pub struct OfRow;

impl Variables for OfRow {
    const NAMES: &'static [&'static str] = &["p", "prior", "y", "correct", "classes", "connections", "possible"];
    const OF_CLASS: usize = 3;
}

/// The place of `connections`, which take a pass over the network to count.
const CONNECTIONS: usize = 5;

pub struct OfDeposit;

impl Variables for OfDeposit {
    const NAMES: &'static [&'static str] = &["quality", "best", "iteration", "connections", "possible"];
}

/// The mean over some rows. `outputs` has the network's outputs for each, and `truths` its class.
pub(crate) fn quality(
    formula: &Formula<OfRow>,
    network: &Network,
    priors: &[f64],
    outputs: &[f32],
    truths: impl Iterator<Item = u32>,
) -> f64 {
    let (mut calculator, mut p, classes) = (formula.calculator(), Vec::new(), priors.len());
    let connections = if formula.uses(CONNECTIONS) { network.connections() as f64 } else { 0.0 };
    let possible = network.shape.possible_connections() as f64;
    let row = |(outputs, truth): (&[f32], usize)| {
        p.clear();
        p.extend(probabilities(outputs));
        let correct = is_correct(&p, truth).into();
        let variables = [p[truth], priors[truth], 1.0, correct, classes as f64, connections, possible];
        calculator.value(&variables, classes, |k, own| own.copy_from_slice(&[p[k], priors[k], (k == truth).into()]))
    };
    let sum: f64 = outputs.chunks(classes).zip(truths.map(|truth| truth as usize)).map(row).sum();
    finite(sum / (outputs.len() / classes) as f64)
}

pub(crate) fn deposit(formula: &Formula<OfDeposit>, turn: &Deposit<'_, Network>) -> f64 {
    let network = &turn.ant.solution;
    let (connections, possible) = (network.connections() as f64, network.shape.possible_connections() as f64);
    let variables = [turn.ant.quality, turn.best, turn.iteration.into(), connections, possible];
    formula.value(&variables)
}
