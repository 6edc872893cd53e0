//! From a phase's tasks to networks for the kernel, and from the trained networks to answers.

use std::ops::Range;

use eciton_colony::search::reports;
use eciton_colony::{Ant, Purpose, Report, Seed};

use super::data::{Holdout, NeuralData};
use super::state::{Stage, State};
use crate::construction::Topologies;
use crate::kernel::{self, Job, Recipe};
use crate::network::{Network, Output};
use crate::quality::{Judge, Quality, explained_variance};
use crate::settings::NeuralSettings;
use crate::simd;

/// The quality of a network whose weights have overflowed.
pub const DIVERGED: f64 = -1e9;

/// Whom a recipe's networks belong to: one colony, or one member in its final training.
struct Origin<'a> {
    /// The place of its run among those that were added.
    run: usize,
    settings: &'a NeuralSettings,
    data: &'a NeuralData,
    holdout: &'a Holdout,
    is_final: bool,
}

/// The networks of several runs, so that the kernel can fill its lanes.
#[derive(Default)]
pub struct Jobs<'a> {
    runs: usize,
    recipes: Vec<Recipe<'a>>,
    origins: Vec<Origin<'a>>,
    jobs: Vec<Job>,
}

impl<'a> Jobs<'a> {
    /// Adds some tasks of one run.
    pub fn add(&mut self, settings: &'a NeuralSettings, data: &'a NeuralData, state: &State, tasks: Range<u32>) {
        let (run, amounts) = (self.runs, settings.amounts(state.rows));
        let origin =
            |member: u32, is_final| Origin { run, settings, data, holdout: &data.holdouts[member as usize], is_final };
        self.runs += 1;
        match &state.stage {
            Stage::Search(members) => {
                let searches = (0..).zip(members);
                let colonies =
                    searches.flat_map(|(member, search)| search.running().map(move |colony| (member, search, colony)));
                for (first, (member, search, colony)) in (0..).step_by(amounts.ants as usize).zip(colonies) {
                    let seed = state.seed.child(Purpose::Member, member).child(Purpose::Colony, colony.number);
                    let parent = colony.best.as_ref().filter(|best| settings.inherit && best.quality > DIVERGED);
                    let pheromone = colony.pheromone.raised(state.shape, settings.density, settings.alpha);
                    let ants = (0..amounts.ants).filter(|ant| tasks.contains(&(first + ant))).map(|ant| {
                        let (random, range) = (&mut search.seed(seed, ant).stream(), settings.weight_range as f32);
                        pheromone.construct(state.shape, parent.map(|best| &best.solution), range, random)
                    });
                    let (seed, epochs) = (seed.child(Purpose::Iteration, search.iterations()), settings.ant_epochs);
                    self.push(origin(member, false), seed, 0..epochs, epochs, ants);
                }
            }
            Stage::Final { epoch, finals } => {
                let training = (0..).zip(finals).filter(|(_, trained)| trained.is_training(settings));
                for (member, trained) in training.skip(tasks.start as usize).take(tasks.len()) {
                    let (seed, epochs) =
                        (state.seed.child(Purpose::Member, member), state.epochs_from(settings, *epoch));
                    self.push(origin(member, true), seed, epochs, amounts.epochs, [trained.network.clone()]);
                }
            }
        }
    }

    /// Trains some ants' networks of a kind with one member, and judges them.
    pub fn of_ants(
        settings: &'a NeuralSettings,
        data: &'a NeuralData,
        seed: Seed,
        networks: Vec<Network>,
    ) -> Vec<Ant<Network>> {
        let (mut jobs, origin) =
            (Self::default(), Origin { run: 0, settings, data, holdout: &data.holdouts[0], is_final: false });
        jobs.push(origin, seed, 0..settings.ant_epochs, settings.ant_epochs, networks);
        jobs.trained().remove(0)
    }

    /// Adds networks that share a recipe. They train for `epochs` now, and for `all_epochs` in the end.
    fn push(
        &mut self,
        origin: Origin<'a>,
        seed: Seed,
        epochs: Range<u32>,
        all_epochs: u32,
        networks: impl IntoIterator<Item = Network>,
    ) {
        let Origin { settings, data, holdout, is_final, .. } = origin;
        let rate = if is_final { settings.rate } else { settings.ant_rate };
        let uses_all = is_final && settings.patience == 0;
        self.jobs.extend(networks.into_iter().map(|network| Job::new(self.recipes.len(), network)));
        self.origins.push(origin);
        self.recipes.push(Recipe {
            examples: &data.examples,
            learn: if uses_all { &data.all } else { &holdout.learn },
            check: if uses_all { &[] } else { &holdout.check },
            neurons: data.neurons,
            seed,
            epochs,
            rate: rate.min(data.most_rate) as f32,
            shrink: (1.0 - rate * settings.decay).max(0.5) as f32,
            fades_by: data.number.map(|_| all_epochs),
        });
    }

    /// The ants of each recipe.
    fn trained(&mut self) -> Vec<Vec<Ant<Network>>> {
        kernel::train(simd::level(), &self.recipes, &mut self.jobs);
        let mut ants = vec![Vec::new(); self.origins.len()];
        for job in self.jobs.drain(..) {
            ants[job.recipe].push(Ant { quality: self.origins[job.recipe].judge(&job), solution: job.network });
        }
        ants
    }

    /// The answers of each run.
    pub fn train(mut self) -> Vec<Vec<Report<Network>>> {
        let (ants, mut answers) = (self.trained(), vec![Vec::new(); self.runs]);
        for (Origin { run, settings, data, .. }, ants) in self.origins.into_iter().zip(ants) {
            let graph = Topologies { settings, shape: data.shape };
            answers[run].extend(reports(&graph, &*graph.policy(), ants));
        }
        answers
    }
}

impl Origin<'_> {
    /// An ant is judged as the settings say, and a network in its final training by its loss.
    fn judge(&self, Job { network, outputs, .. }: &Job) -> f64 {
        let Self { settings, data, holdout: Holdout { check, check_weights: weights, priors, .. }, .. } = self;
        if !network.is_finite() {
            return DIVERGED;
        }
        if outputs.is_empty() {
            return 0.0;
        }
        let (quality, formula, price) = match (self.is_final, settings.output) {
            (false, _) => (settings.quality, settings.quality_formula.as_ref(), settings.price),
            (true, Output::Softmax) => (Quality::CrossEntropy, None, 0.0),
            (true, _) => (Quality::QuadraticLoss, None, 0.0),
        };
        let truths = check.iter().map(|&row| data.examples.truths[row as usize]);
        let quality = match data.number {
            Some(_) => explained_variance(outputs, truths, weights),
            None => Judge { quality, formula, power: settings.power, priors, weights }.score(network, outputs, truths),
        };
        let possible = network.shape.possible_connections().max(1);
        let cost = if price > 0.0 { price * network.connections() as f64 / possible as f64 } else { 0.0 };
        (quality - cost).max(DIVERGED)
    }
}
