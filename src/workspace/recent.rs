//! Answers that are too slow to get at each keystroke, and that seldom change.

use std::collections::HashMap;
use std::hash::Hash;
use std::time::{Duration, Instant};

use parking_lot::Mutex;

const FRESH_FOR: Duration = Duration::from_secs(10);

#[derive(Default)]
pub struct Recent<K, V>(Mutex<HashMap<K, (Instant, V)>>);

impl<K: Eq + Hash, V: Clone> Recent<K, V> {
    pub fn get(&self, key: K, compute: impl FnOnce() -> V) -> V {
        let mut known = self.0.lock();
        known.retain(|_, (since, _)| since.elapsed() < FRESH_FOR);
        let answer = || {
            let value = compute();
            (Instant::now(), value)
        };
        known.entry(key).or_insert_with(answer).1.clone()
    }
}
