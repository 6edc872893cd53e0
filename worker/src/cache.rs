//! Values that are dear to make, kept within a bound. The least recently used go first.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

struct Entry<V> {
    key: String,
    slot: Arc<V>,
    weight: usize,
    held_until: Instant,
}

/// The most recently used is last, and stays even if it alone is over the bound.
pub struct Cache<V> {
    entries: Mutex<Vec<Entry<V>>>,
    bound: usize,
}

impl<V> Cache<V> {
    pub fn new(bound: usize) -> Self {
        Self { entries: Mutex::default(), bound }
    }

    fn entries(&self) -> MutexGuard<'_, Vec<Entry<V>>> {
        self.entries.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// A key's slot, which starts empty and weighs nothing. Those who want one key at once share its slot, and so
    /// make its value once. For the time of `hold`, it stays whatever the bound.
    pub fn slot(&self, key: &str, hold: Duration) -> Arc<V>
    where
        V: Default,
    {
        let mut entries = self.entries();
        let found = entries.iter().position(|entry| entry.key == key).map(|index| entries.remove(index));
        let (slot, weight) = found.map(|entry| (entry.slot, entry.weight)).unwrap_or_default();
        entries.push(Entry { key: key.to_owned(), slot: Arc::clone(&slot), weight, held_until: Instant::now() + hold });
        slot
    }

    pub fn weigh(&self, key: &str, weight: usize) {
        let (mut entries, now) = (self.entries(), Instant::now());
        entries.iter_mut().filter(|entry| entry.key == key).for_each(|entry| entry.weight = weight);
        while entries.iter().map(|entry| entry.weight).sum::<usize>() > self.bound
            && let Some(oldest) = entries[..entries.len() - 1].iter().position(|entry| entry.held_until <= now)
        {
            entries.remove(oldest);
        }
    }

    pub fn remove(&self, key: &str) {
        self.entries().retain(|entry| entry.key != key);
    }

    pub fn keys(&self) -> Vec<String> {
        self.entries().iter().map(|entry| entry.key.clone()).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_least_recently_used_goes_first_unless_it_is_held() {
        let cache = Cache::<()>::new(10);
        let touch = |(key, weight, hours): (&str, usize, u64)| {
            cache.slot(key, Duration::from_hours(hours));
            cache.weigh(key, weight);
            cache.keys().concat()
        };
        assert_eq!(
            [("a", 4, 0), ("b", 4, 0), ("a", 4, 0), ("c", 4, 0), ("d", 99, 1), ("e", 4, 0), ("f", 4, 0)].map(touch),
            ["a", "ab", "ba", "ac", "d", "de", "df"]
        );
    }
}
