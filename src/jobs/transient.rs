//! A value that is dear to keep, such as a model. It is made when it is needed, and let go when it has not been.

use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::Result;
use parking_lot::Mutex;

/// With the time of its last use.
pub struct Transient<T>(Mutex<Option<(Arc<T>, Instant)>>);

impl<T> Default for Transient<T> {
    fn default() -> Self {
        Self(Mutex::default())
    }
}

impl<T> Transient<T> {
    pub fn get(&self, make: impl FnOnce() -> Result<T>) -> Result<Arc<T>> {
        let mut kept = self.0.lock();
        let value = kept.take().map_or_else(|| make().map(Arc::new), |(value, _)| Ok(value))?;
        *kept = Some((Arc::clone(&value), Instant::now()));
        Ok(value)
    }

    /// Lets go of it if it has not been asked for in so long, and says whether it did. Work that has it goes on.
    pub fn unload(&self, idle: Duration) -> bool {
        self.0.try_lock().is_some_and(|mut kept| kept.take_if(|(_, used)| used.elapsed() >= idle).is_some())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_is_made_again_only_after_it_has_been_idle() {
        let model = Transient::default();
        let held = model.get(|| Ok(1)).unwrap();
        assert!(!model.unload(Duration::MAX));
        assert_eq!(*model.get(|| Ok(2)).unwrap(), 1);
        assert!(model.unload(Duration::ZERO) && !model.unload(Duration::ZERO));
        assert_eq!((*held, *model.get(|| Ok(3)).unwrap()), (1, 3));
    }
}
