//! The messages and the service, as they are generated from `eciton.proto`.

include!("../generated/eciton.v1.rs");

/// The most failures, and the most causes, that a status lists.
const LISTED: usize = 100;

impl StatusReply {
    /// Counts the failure of a run, which answers for so many of the study's.
    pub fn add_failure(&mut self, failure: Failure) {
        self.failed += failure.runs;
        self.failures.extend((self.failures.len() < LISTED).then(|| failure.clone()));
        match self.failures_by_cause.iter().position(|known| known.cause == failure.cause) {
            Some(place) => self.failures_by_cause[place].runs += failure.runs,
            None => self.failures_by_cause.extend((self.failures_by_cause.len() < LISTED).then_some(failure)),
        }
    }

    /// A line for each cause of failure, the commonest first.
    pub fn causes(&self) -> Vec<String> {
        let mut all = Vec::from_iter(&self.failures_by_cause);
        all.sort_by_key(|failure| std::cmp::Reverse(failure.runs));
        let line = |Failure { run, cause, runs }: &Failure| match runs {
            ..=1 => format!("{run}: {cause}"),
            _ => format!("{run}, and {} more: {cause}", runs - 1),
        };
        all.into_iter().map(line).collect()
    }

    /// Whether some worker is in service, and can do some of the work that is left.
    pub fn has_able_worker(&self) -> bool {
        !self.all_declined && self.workers.iter().any(|worker| !worker.silent && worker.set_aside.is_none())
    }
}
