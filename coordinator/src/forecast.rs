//! The time that a study has left, from estimates corrected by what has been measured.

/// Less estimated work than this has only been started, and says nothing of the pace.
const MEASURED: f64 = 1e-4;

/// For each algorithm, as estimates err by algorithm far more than by dataset.
#[derive(Clone, Copy, Debug, Default)]
struct Account {
    /// In estimated seconds.
    done: f64,
    left: f64,
    /// In real seconds of one thread.
    spent: f64,
}

#[derive(Debug, Default)]
pub struct Forecast {
    accounts: Vec<Account>,
    /// Estimated seconds that turned out not to be ahead, most of them because the store had them done.
    waived: f64,
    /// Those that were left of runs that have failed. They are not done, and a restart has them ahead again.
    failed: f64,
}

impl Forecast {
    fn account(&mut self, algorithm: usize) -> &mut Account {
        self.accounts.resize(self.accounts.len().max(algorithm + 1), Account::default());
        &mut self.accounts[algorithm]
    }

    /// Adds estimated work, or with a negative amount takes it off.
    pub fn expect(&mut self, algorithm: usize, estimated: f64) {
        self.account(algorithm).left += estimated;
        self.waived -= estimated.min(0.0);
    }

    /// Counts estimated work that was done before this coordinator started.
    pub fn waive(&mut self, estimated: f64) {
        self.waived += estimated;
    }

    pub fn fail(&mut self, algorithm: usize, estimated: f64) {
        self.withdraw(algorithm, estimated);
        self.failed += estimated;
    }

    /// Takes off estimated work that is about to be expected again, under another run.
    pub fn withdraw(&mut self, algorithm: usize, estimated: f64) {
        self.account(algorithm).left -= estimated;
    }

    pub fn record(&mut self, algorithm: usize, estimated: f64, spent: f64) {
        let account = self.account(algorithm);
        *account =
            Account { done: account.done + estimated, left: account.left - estimated, spent: account.spent + spent };
    }

    /// Of all the work that was ever expected.
    pub fn share_left(&self) -> f64 {
        let left = self.failed + self.accounts.iter().map(|account| account.left.max(0.0)).sum::<f64>();
        let done = self.waived + self.accounts.iter().map(|account| account.done).sum::<f64>();
        if done > 0.0 { left / (left + done) } else { 1.0 }
    }

    /// `None` until something has been measured.
    pub fn seconds_left(&self, threads: usize) -> Option<f64> {
        let accounts = self.accounts.iter();
        let (done, spent) =
            accounts.fold((0.0, 0.0), |(done, spent), account| (done + account.done, spent + account.spent));
        // An algorithm that has hardly begun takes the ratio of all.
        let ratio = |account: &Account| (account.spent + 0.1 * spent / done) / (account.done + 0.1);
        (done > MEASURED && threads > 0).then(|| {
            self.accounts.iter().map(|account| account.left.max(0.0) * ratio(account)).sum::<f64>() / threads as f64
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_algorithm_is_corrected_by_its_own_measurements() {
        let mut forecast = Forecast::default();
        (0..2).for_each(|algorithm| forecast.expect(algorithm, 1100.0));
        assert_eq!(forecast.seconds_left(2), None);
        forecast.record(0, 100.0, 100.0);
        forecast.record(1, 1000.0, 5000.0);
        assert!((forecast.seconds_left(2).unwrap() - 750.0).abs() < 5.0);
        assert_eq!(forecast.seconds_left(0), None);
    }
}
