//! Lends a worker's idle threads to a lease.

use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use cpu_time::ThreadTime;
use eciton_learn::Lender;
use tokio::sync::Semaphore;

/// Those of one lease. A lease that arrives meanwhile gets the first thread that comes back.
pub struct Loans {
    threads: Arc<Semaphore>,
    cpu: Mutex<Duration>,
}

impl Loans {
    pub fn new(threads: Arc<Semaphore>) -> Self {
        Self { threads, cpu: Mutex::default() }
    }

    /// The CPU time that other threads have spent on the lease.
    pub fn cpu(&self) -> Duration {
        *self.cpu.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Lender for Loans {
    fn lend(&self, most: usize, work: &mut (dyn FnMut(usize) + Send)) {
        let idle = Vec::from_iter((1..most).map_while(|_| self.threads.try_acquire().ok()));
        // The lease's own thread waits, so the pool has one in its place.
        let pool = (!idle.is_empty()).then(|| rayon::ThreadPoolBuilder::new().num_threads(idle.len() + 1).build());
        let Some(Ok(pool)) = pool else { return work(1) };
        pool.install(|| work(idle.len() + 1));
        let spent: Duration = pool.broadcast(|_| ThreadTime::now().as_duration()).into_iter().sum();
        *self.cpu.lock().unwrap_or_else(PoisonError::into_inner) += spent;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_idle_threads_are_lent_and_all_come_back() {
        let threads = Arc::new(Semaphore::new(3));
        let (loans, _own) = (Loans::new(threads.clone()), threads.try_acquire().unwrap());
        for (most, lent, left) in [(1, 1, 2), (2, 2, 1), (9, 3, 0)] {
            let mut seen = (0, 0);
            loans.lend(most, &mut |count| seen = (count, threads.available_permits()));
            assert_eq!((seen, threads.available_permits()), ((lent, left), 2));
        }
        assert!(loans.cpu() > Duration::ZERO);
    }
}
