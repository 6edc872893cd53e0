//! What a search will cost.

use eciton_data::Size;

use super::family::Family;
use crate::algorithm::Algorithm;

impl Algorithm {
    /// The estimated seconds of all the inner runs of its search, if it has one. Each ant is taken to cost what its kind's
    /// first does.
    pub fn search_seconds(&self, size: &Size) -> f64 {
        let Some((searching, Ok(plan))) = self.searching().map(|own| (own, own.plan(size))) else { return 0.0 };
        let (mut seconds, mut shares) = (0.0, 0);
        for (family, kind, space) in &plan.families {
            let settings = Family::settings(&family.on_trial).into_iter().chain(space.settings(&space.start));
            let first = searching.registry.configure(kind, &Vec::from_iter(settings), 0).ok();
            seconds +=
                f64::from(family.share) * first.and_then(|ant| ant.cost(size).ok()).map_or(0.0, |own| own.seconds);
            shares += family.share;
        }
        // The parts of `auto` are inner runs too, and take a few times as long as its usual ones.
        let parts = self.cost(size).ok().filter(|_| searching.is_auto()).map_or(0.0, |usual| 4.0 * usual.seconds);
        seconds / f64::from(shares.max(1)) * f64::from(plan.evaluations) * plan.runs_an_ant() + parts
    }
}
