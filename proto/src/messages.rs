//! The messages and the service, as they are generated from `eciton.proto`.

include!("../generated/eciton.v1.rs");

impl StatusReply {
    /// Whether some worker is in service, and can do some of the work that is left.
    pub fn has_able_worker(&self) -> bool {
        !self.all_declined && self.workers.iter().any(|worker| !worker.silent && worker.set_aside.is_none())
    }
}
