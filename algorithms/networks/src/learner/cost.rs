//! The memory and the time that a run takes.

use eciton_data::{Size, limits};
use eciton_learn::{Estimate, Invalid, ensure};

use crate::network::Shape;
use crate::quality::Quality;
use crate::settings::{Amounts, NeuralSettings};

/// The limits on one network's possible connections, and on those of all networks of an iteration.
const CONNECTIONS: usize = 5_000_000;
const CONNECTIONS_AT_ONCE: usize = 100_000_000;
/// The most inputs and weights of the runs that are trained together.
const NUMBERS_IN_A_BATCH: usize = 64_000_000;
pub const LANES: u32 = 16;
/// For estimates only: the time to train one weight of one lane on one row, and a search's usual length.
const WEIGHT_SECONDS: f64 = 6e-11;
pub const USUAL_ITERATIONS: u32 = 50;
/// The most epochs in a phase of the final training, and the most seconds that a vector should take for them.
pub const STRETCH: (u32, f64) = (25, 2.0);
/// Networks that would take longer in one vector are trained one by one, so that each is saved when it is done.
pub const VECTOR_SECONDS: f64 = 20.0;

pub fn epoch_seconds(shape: Shape, rows: usize) -> f64 {
    (shape.weights() + 15 * shape.neurons()) as f64 * rows as f64 * WEIGHT_SECONDS
}

/// The work of some ants, in epochs over all training rows.
pub fn search_epochs(settings: &NeuralSettings, ants: u32) -> f64 {
    f64::from(ants) * f64::from(settings.ant_epochs) * (1.0 - settings.validation)
}

/// Refuses data on which so many networks at once would be too large. `fewer` says how to have fewer.
pub fn check(size: &Size, shape: Shape, networks: usize, fewer: &str) -> Result<(), Invalid> {
    let (weights, advice) = (shape.weights(), "lower `max_hidden`, or `ignore` columns with many values");
    let too_many = format!("a network would have {weights} connections, over the limit of {CONNECTIONS}");
    ensure(weights <= CONNECTIONS, &format!("{too_many}; {advice}"))?;
    let at_once = weights.saturating_mul(networks);
    let too_many = format!("an iteration would hold {at_once} connections, over the limit of {CONNECTIONS_AT_ONCE}");
    ensure(at_once <= CONNECTIONS_AT_ONCE, &format!("{too_many}; {fewer}"))?;
    let cells = size.rows.saturating_mul(shape.inputs);
    ensure(cells <= limits::CELLS, &format!("the encoded rows are too large; {advice}"))
}

pub fn estimate(settings: &NeuralSettings, size: &Size) -> Result<Estimate, Invalid> {
    let (NeuralSettings { colonies, members, searches, .. }, shape) = (settings, settings.shape(size));
    let networks = if *searches { settings.ants * colonies * members } else { *members } as usize;
    check(size, shape, networks, "use fewer ants, colonies or members")?;

    let Amounts { ants, epochs, .. } = settings.amounts(size.rows);
    let iteration = search_epochs(settings, if *searches { ants * colonies * members } else { 0 });
    // On hard data a search by `ce` may run to its limit. A high estimate starts those runs early.
    let usual = USUAL_ITERATIONS * if settings.quality == Quality::CrossEntropy { 4 } else { 1 };
    let iterations = settings.schedule(size.rows).iterations.min(settings.evaluations.map_or(usual, |_| u32::MAX));
    let epochs = iteration * f64::from(iterations) + f64::from(members * epochs);
    // Each run of a batch holds its own encoded rows and its own networks.
    let room = NUMBERS_IN_A_BATCH / (size.rows * size.inputs + networks * shape.weights()).max(1);
    Ok(Estimate::new(epochs * epoch_seconds(shape, size.rows)).with_batch(room.min(LANES as usize) as u32))
}
