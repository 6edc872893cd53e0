//! Values that are dear to make, kept within a bound. The least recently used go first.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

/// The most recently used is last, and stays even if it alone is over the bound.
pub struct Cache<V> {
    entries: Mutex<Vec<(String, Arc<V>, usize)>>,
    bound: usize,
}

impl<V> Cache<V> {
    pub fn new(bound: usize) -> Self {
        Self { entries: Mutex::default(), bound }
    }

    fn entries(&self) -> MutexGuard<'_, Vec<(String, Arc<V>, usize)>> {
        self.entries.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// A key's slot, which starts empty and weighs nothing. Those who want one key at once share its slot, and so
    /// make its value once.
    pub fn slot(&self, key: &str) -> Arc<V>
    where
        V: Default,
    {
        let mut entries = self.entries();
        let found = entries.iter().position(|entry| entry.0 == key).map(|index| entries.remove(index));
        let entry = found.unwrap_or_else(|| (key.to_owned(), Arc::default(), 0));
        entries.push(entry.clone());
        entry.1
    }

    pub fn weigh(&self, key: &str, weight: usize) {
        let mut entries = self.entries();
        entries.iter_mut().filter(|entry| entry.0 == key).for_each(|entry| entry.2 = weight);
        while entries.len() > 1 && entries.iter().map(|entry| entry.2).sum::<usize>() > self.bound {
            entries.remove(0);
        }
    }

    pub fn remove(&self, key: &str) {
        self.entries().retain(|entry| entry.0 != key);
    }

    pub fn keys(&self) -> Vec<String> {
        self.entries().iter().map(|entry| entry.0.clone()).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_least_recently_used_goes_first() {
        let cache = Cache::<()>::new(10);
        let touch = |key: &str, weight| {
            cache.slot(key);
            cache.weigh(key, weight);
            cache.keys().concat()
        };
        assert_eq!(
            [touch("a", 4), touch("b", 4), touch("a", 4), touch("c", 4), touch("d", 99)],
            ["a", "ab", "ba", "ac", "d"]
        );
    }
}
