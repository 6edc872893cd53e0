//! The settings for one dataset: the user's, and defaults that follow its size and its target.

use eciton_data::Size;

use super::embedding::WIDTH;
use super::settings::{LayeredSettings, Recipe};

/// With several classes a row, a nominal column is one-hot if it has at most so many values.
pub const ONE_HOT: usize = 100;
/// For estimates: the seconds that one weight takes for one row in an epoch.
const WEIGHT_SECONDS: f64 = 1e-10;
/// A trial's length in estimates, and the training's length if the rows are too few for trials.
const USUAL_EPOCHS: u32 = 40;
/// Limits on weights x rows x epochs: of one trial with several classes a row, and of all networks for a table.
const TRIAL_WORK: f64 = 1e12;
const TABLE_WORK: f64 = 6e11;
/// A table with many columns gets narrower embeddings, fewer ramps, narrower layers and fewer members, to stay near so
/// many inputs, ramps, weights of a first layer, and weights of all members.
const INPUTS: usize = 1000;
const RAMPS: usize = 10_000;
const FIRST_WEIGHTS: usize = 500_000;
const ALL_WEIGHTS: usize = 4_000_000;
/// Embedding a cell takes as long as about so many weights.
const CELL_WEIGHTS: usize = 200;
/// A table with fewer rows a column than this is taken to be noisy.
const ROWS_A_COLUMN: usize = 50;
/// Past so many inputs, the first layer of a network for a table learns more slowly.
const PACED_INPUTS: f64 = 300.0;
/// A network for a table lowers its rate to 0 over this last share of its most epochs.
const COOLING: f64 = 0.5;
/// So many rows are enough to judge a network for a table.
const VALIDATION_ROWS: f64 = 20_000.0;

/// The defaults for one sort of data.
struct Usual {
    /// The likeliest to win comes first.
    recipes: &'static [Recipe],
    hidden: usize,
    batch: u32,
    rate: f64,
    decay: f64,
    validation: f64,
    members: u32,
    judges: u32,
    ramps: usize,
    width: usize,
    /// The range of a trial's most epochs.
    epochs: (u32, u32),
}

const fn recipe(layers: u32, dropout: f64, input_dropout: f64, embedding_decay: f64) -> Recipe {
    Recipe { layers, dropout, input_dropout, embedding_decay }
}

/// Its recipes are for noisy data, for clean data, for data that is all but free of noise, and for few rows with many
/// inputs.
const SEVERAL_CLASSES: Usual = Usual {
    recipes: &[recipe(3, 0.5, 0.2, 0.1), recipe(3, 0.4, 0.05, 0.1), recipe(2, 0.2, 0.0, 0.1), recipe(1, 0.7, 0.2, 0.1)],
    hidden: 512,
    batch: 64,
    rate: 0.002,
    decay: 0.1,
    validation: 0.2,
    members: 1,
    judges: 1,
    ramps: 0,
    width: 0,
    epochs: (20, 200),
};

/// For one class or a number a row, each with its least rows. The recipe whose embeddings decay fast is for noisy data.
const TABLES: [(usize, Usual); 3] = [
    (
        0,
        Usual {
            recipes: &[recipe(2, 0.1, 0.0, 0.1), recipe(2, 0.2, 0.0, 3.0)],
            hidden: 64,
            batch: 32,
            rate: 0.006,
            decay: 0.1,
            validation: 0.1,
            members: 10,
            judges: 3,
            ramps: 12,
            width: 4,
            epochs: (10, 200),
        },
    ),
    (
        2000,
        Usual {
            recipes: &[recipe(2, 0.15, 0.0, 3.0), recipe(2, 0.1, 0.0, 0.1)],
            hidden: 96,
            batch: 128,
            rate: 0.01,
            decay: 0.2,
            validation: 0.125,
            members: 4,
            judges: 2,
            ramps: 24,
            width: 3,
            epochs: (5, 60),
        },
    ),
    (
        15_000,
        Usual {
            recipes: &[recipe(3, 0.05, 0.0, 0.05), recipe(2, 0.15, 0.0, 2.0)],
            hidden: 128,
            batch: 256,
            rate: 0.005,
            decay: 0.05,
            validation: 0.1,
            members: 2,
            judges: 1,
            ramps: 48,
            width: 4,
            epochs: (2, 40),
        },
    ),
];

pub struct Plan {
    pub recipes: Vec<Recipe>,
    pub hidden: usize,
    pub batch: usize,
    rate: f64,
    pub decay: f64,
    /// The share of the rows that judges a trial.
    pub validation: f64,
    /// `None` if one network is trained on all rows.
    pub members: Option<u32>,
    /// On how many members' rows each recipe is tried.
    pub judges: u32,
    /// The pieces of a number's embedding, and the inputs that it gives.
    pub ramps: usize,
    pub width: usize,
    /// An upper bound on the weights of the deepest recipe's network.
    pub weights: usize,
    pub epoch_seconds: f64,
    /// What embedding a row costs, in weights.
    embedding_work: usize,
    /// Not for a table with more columns than rows, whose error stays high until the decay has silenced most of them.
    pub stops_early: bool,
    /// The length of a trial, if it is fixed.
    pub epochs: Option<u32>,
    max_epochs: Option<u32>,
    /// By default a trial's most epochs are within this range, and keep weights x rows x epochs below `work`.
    epoch_range: (u32, u32),
    work: f64,
}

impl Plan {
    pub fn new(settings: &LayeredSettings, size: &Size) -> Self {
        let (is_table, attributes, effort) =
            (!size.target.has_several_classes(), size.attributes.max(1), settings.effort);
        let table = TABLES.iter().rfind(|&&(rows, _)| is_table && rows <= size.rows);
        let usual = table.map_or(&SEVERAL_CLASSES, |(_, usual)| usual);
        let width = usual.width.min(INPUTS.div_ceil(attributes));
        let (inputs, outputs, widest) = if is_table {
            let inputs = (width * attributes + size.inputs.saturating_sub(attributes)).min(WIDTH * attributes);
            (inputs, size.outputs(), (FIRST_WEIGHTS / inputs).max(1))
        } else {
            (size.inputs.min(ONE_HOT * attributes), size.classes.min(settings.max_outputs as usize), usize::MAX)
        };
        // Half of the effort goes to the members, and half to the weights, which grow with the square of a layer.
        let hidden = ((usual.hidden.min(widest) as f64 * effort.sqrt().sqrt()) as usize).next_multiple_of(16).max(16);
        let hidden = settings.hidden.map_or(hidden, |hidden| hidden as usize);
        let layers = settings.layers.or(usual.recipes.iter().map(|recipe| recipe.layers).max()).unwrap_or(1) as usize;
        let weights = hidden * (inputs + (layers - 1) * hidden + outputs);
        let embedding_work = if is_table { CELL_WEIGHTS * attributes } else { 0 };
        let epoch_work = (weights + embedding_work) as f64 * size.rows as f64;

        // The networks that a table can afford, each for half of its most epochs.
        let affordable =
            if is_table { effort * TABLE_WORK / (epoch_work * f64::from(usual.epochs.1 / 2)) } else { f64::MAX };
        let mut recipes = usual.recipes.to_vec();
        if is_table && size.rows < ROWS_A_COLUMN * attributes {
            recipes.sort_by(|one, other| other.embedding_decay.total_cmp(&one.embedding_decay));
        }
        recipes.truncate(if effort < 0.5 || affordable < 2.0 { 1 } else { usize::MAX });
        let recipes = settings.recipes(&recipes);
        let judges = usual.judges.min((affordable / 4.0) as u32).max(1);
        let losers = f64::from(judges) * (recipes.len() - 1) as f64;
        let wanted = (f64::from(usual.members) * effort.sqrt()).round().min(affordable - losers) as usize;
        let members = settings.members.unwrap_or(wanted.min(ALL_WEIGHTS / weights).max(1) as u32);
        let enough = if is_table { (VALIDATION_ROWS / size.rows as f64).max(0.01) } else { 1.0 };
        Self {
            recipes,
            hidden,
            batch: settings.batch.unwrap_or(usual.batch) as usize,
            rate: settings.rate.unwrap_or(usual.rate),
            decay: settings.decay.unwrap_or(usual.decay),

            validation: settings.validation.unwrap_or(usual.validation.min(enough)),
            members: is_table.then_some(members),
            judges: judges.min(members),
            ramps: usual.ramps.min(RAMPS.div_ceil(attributes)),
            width,
            weights,
            epoch_seconds: WEIGHT_SECONDS * epoch_work,
            embedding_work,
            stops_early: !is_table || attributes <= size.rows,
            epochs: settings.epochs,
            max_epochs: settings.max_epochs,
            epoch_range: usual.epochs,
            work: effort * if is_table { TABLE_WORK / (f64::from(members) + losers) } else { TRIAL_WORK },
        }
    }

    /// Whether anything is left to choose, or to hold rows out for.
    pub fn has_trials(&self) -> bool {
        self.epochs.is_none() || self.recipes.len() > 1 || self.members.is_some()
    }

    /// The learning rate after this share of the most epochs.
    pub fn rate_at(&self, done: f64) -> f64 {
        self.rate * self.members.map_or(1.0, |_| ((1.0 - done) / COOLING).min(1.0))
    }

    /// The first layer's part of the rate. With thousands of inputs, a full step would swamp its sums.
    pub fn first_pace(&self, inputs: usize) -> f64 {
        self.members.map_or(1.0, |_| (PACED_INPUTS / inputs as f64).sqrt().min(1.0))
    }

    /// The most epochs of a trial.
    pub fn last_epoch(&self, weights: usize, rows: usize) -> u32 {
        let (affordable, (least, most)) =
            (self.work / ((weights + self.embedding_work) as f64 * rows as f64), self.epoch_range);
        self.epochs.or(self.max_epochs).unwrap_or((affordable as u32).clamp(least, most))
    }

    /// About how many epochs a network takes on so many rows.
    pub fn usual_epochs(&self, rows: usize) -> u32 {
        self.epochs.unwrap_or(USUAL_EPOCHS.min(self.last_epoch(self.weights, rows)))
    }
}
