//! From a phase's tasks to networks for the kernel, and from the trained networks to answers.

use eciton_colony::formula::Formula;
use eciton_colony::{Ant, Islands, Purpose, Report, Seed, reports};
use eciton_learn::{Invalid, SimdLevel, Work};

use super::{DIVERGED, FinalNetwork, Holdout, NeuralData, NeuralLearner, Stage};
use crate::construction::Pheromone;
use crate::formulas::{self, OfRow};
use crate::kernel::{self, Job, Recipe};
use crate::quality::{Judge, explained_variance};
use crate::settings::Quality;
use crate::{Network, Output};

pub(super) fn train(work: &[Work<'_, NeuralLearner>]) -> Vec<Result<Vec<Report<Network>>, Invalid>> {
    let mut all = Jobs::default();
    for (index, work) in work.iter().enumerate() {
        match &work.state.stage {
            Stage::Search(members) => all.add_ants(index, work, members),
            Stage::Final { epoch, finals } => all.add_finals(index, work, *epoch, finals),
        }
    }
    kernel::train(SimdLevel::from_environment().unwrap_or(SimdLevel::Scalar), &all.recipes, &mut all.jobs);
    let mut ants: Vec<Vec<_>> = work.iter().map(|_| Vec::new()).collect();
    for job in all.jobs {
        let origin = &all.origins[job.recipe];
        let quality = origin.judge(&job, work[origin.work].learner.settings.power);
        ants[origin.work].push((job.recipe, Ant { quality, solution: job.network }));
    }
    ants.into_iter().zip(work).map(|(ants, work)| Ok(reports(ants, work.learner.settings.depositor))).collect()
}

impl NeuralLearner {
    fn recipe<'a>(&self, data: &'a NeuralData, holdout: &'a Holdout, seed: Seed, rate: f64) -> Recipe<'a> {
        Recipe {
            examples: &data.examples,
            learn: &holdout.learn,
            check: &holdout.check,
            neurons: data.neurons,
            seed,
            epochs: 0..self.settings.ant_epochs,
            rate: rate.min(data.most_rate) as f32,
            shrink: (1.0 - rate * self.settings.decay).max(0.5) as f32,
            fades_by: data.number.map(|_| self.settings.ant_epochs),
        }
    }
}

/// Where a job's answer belongs, and how it is judged.
struct Origin<'a> {
    work: usize,
    data: &'a NeuralData,
    holdout: &'a Holdout,
    quality: Quality,
    formula: Option<&'a Formula<OfRow>>,
    price: f64,
}

/// All the networks of one call, so that the kernel can fill its lanes from several runs.
#[derive(Default)]
struct Jobs<'a> {
    recipes: Vec<Recipe<'a>>,
    origins: Vec<Origin<'a>>,
    jobs: Vec<Job>,
}

impl<'a> Jobs<'a> {
    fn add(&mut self, recipe: Recipe<'a>, origin: Origin<'a>, networks: impl Iterator<Item = Network>) {
        self.jobs.extend(networks.map(|network| Job::new(self.recipes.len(), network)));
        self.recipes.push(recipe);
        self.origins.push(origin);
    }

    fn add_ants(&mut self, index: usize, work: &Work<'a, NeuralLearner>, members: &[Islands<Pheromone, Network>]) {
        let Work { learner, data, state, ref tasks, .. } = *work;
        let (settings, ants) = (&learner.settings, learner.settings.amounts(state.rows).ants);
        let colonies =
            (0..).zip(members).flat_map(|(member, islands)| islands.awake().map(move |awake| (member, islands, awake)));
        for (first, (member, islands, (number, colony))) in (0..).step_by(ants as usize).zip(colonies) {
            let seed = state.seed.child(Purpose::Member, member).child(Purpose::Colony, number);
            let seed = seed.child(Purpose::Iteration, islands.iteration());
            let parent = colony.best.as_ref().filter(|best| settings.inherit && best.quality > DIVERGED);
            let pheromone = colony.pheromone.raised(state.shape, settings.density, settings.alpha);
            let ants = (0..ants).filter(|ant| tasks.contains(&(first + ant))).map(|ant| {
                let (random, range) = (&mut seed.child(Purpose::Ant, ant).stream(), settings.weight_range as f32);
                pheromone.construct(state.shape, parent.map(|best| &best.solution), range, random)
            });
            let holdout = &data.holdouts[member as usize];
            let origin = Origin {
                work: index,
                data,
                holdout,
                quality: settings.quality,
                formula: settings.quality_formula.as_ref(),
                price: settings.price,
            };
            self.add(learner.recipe(data, holdout, seed, settings.ant_rate), origin, ants);
        }
    }

    fn add_finals(&mut self, index: usize, work: &Work<'a, NeuralLearner>, epoch: u32, finals: &[FinalNetwork]) {
        let Work { learner, data, state, ref tasks, .. } = *work;
        let training = (0..).zip(finals).filter(|(_, trained)| learner.is_training(trained));
        for (member, trained) in training.skip(tasks.start as usize).take(tasks.len()) {
            let (holdout, seed) = (&data.holdouts[member as usize], state.seed.child(Purpose::Member, member));
            let mut recipe = Recipe {
                epochs: learner.epochs_from(epoch, state.shape, state.rows),
                fades_by: data.number.map(|_| learner.settings.amounts(state.rows).epochs),
                ..learner.recipe(data, holdout, seed, learner.settings.rate)
            };
            if learner.settings.patience == 0 {
                (recipe.learn, recipe.check) = (&data.all, &[]);
            }
            let quality =
                if learner.settings.output == Output::Softmax { Quality::CrossEntropy } else { Quality::QuadraticLoss };
            let origin = Origin { work: index, data, holdout, quality, formula: None, price: 0.0 };
            self.add(recipe, origin, std::iter::once(trained.network.clone()));
        }
    }
}

impl Origin<'_> {
    fn judge(&self, job: &Job, power: f64) -> f64 {
        let Job { network, outputs, .. } = job;
        if !network.is_finite() {
            return DIVERGED;
        }
        if outputs.is_empty() {
            return 0.0;
        }
        let truths = self.holdout.check.iter().map(|&row| self.data.examples.truths[row as usize]);
        let (priors, classes) = (&self.holdout.priors, truths.clone().map(|class| class as u32));
        let quality = match self.formula {
            _ if self.data.number.is_some() => explained_variance(outputs, truths),
            Some(formula) => formulas::quality(formula, network, priors, outputs, classes),
            None => Judge { quality: self.quality, power, priors }.score(outputs, classes),
        };
        let possible = network.shape.possible_connections().max(1);
        let cost = if self.price > 0.0 { self.price * network.connections() as f64 / possible as f64 } else { 0.0 };
        (quality - cost).max(DIVERGED)
    }
}
