//! The settings of the scheduler.

use std::time::Duration;

/// How runs are cut into leases.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::EnumString, strum::VariantNames)]
#[strum(serialize_all = "lowercase", ascii_case_insensitive)]
pub enum Grain {
    Auto,
    Runs,
    Ants,
}

#[derive(Clone, Copy, Debug)]
pub struct Config {
    pub grain: Grain,
    /// A lease that is not renewed for this long is lost.
    pub lease: Duration,
    /// The longest that a lease of runs goes on for.
    pub slice: Duration,
    /// A phase that would take over twice this long is cut into parts of this length, which are saved as they come.
    pub part: Duration,
    /// Shards are placed only once no worker has joined for this long, so that the first does not get them all.
    pub join_window: Duration,
    /// For this long after a worker has joined, quick runs go before long ones, so that a study has results at once.
    pub warm_up: Duration,
    /// How long to wait for another worker, when the only ones have failed every lease.
    pub grace: Duration,
}

impl Default for Config {
    fn default() -> Self {
        Self {
            grain: Grain::Auto,
            lease: Duration::from_secs(15),
            slice: Duration::from_secs(1),
            part: Duration::from_secs(1),
            join_window: Duration::ZERO,
            warm_up: Duration::ZERO,
            grace: Duration::ZERO,
        }
    }
}
