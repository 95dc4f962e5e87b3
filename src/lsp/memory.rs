//! Keeps the server small. Idle models are unloaded, and glibc is made to give back what each thread has freed, which
//! after a few drafts is more than the server uses.

use std::sync::Arc;
use std::time::Duration;

use crate::engine::Engine;

/// A model that has not been used for so long is unloaded. The largest takes a second or two to load again.
const IDLE: Duration = Duration::from_secs(60);
const BETWEEN_LOOKS: Duration = Duration::from_secs(10);

/// Runs for as long as the server does.
pub async fn unload_idle_models(engine: Arc<Engine>) {
    loop {
        tokio::time::sleep(BETWEEN_LOOKS).await;
        let engine = Arc::clone(&engine);
        tokio::task::spawn_blocking(move || (engine.judge.unload(IDLE) | engine.drafter.unload(IDLE)).then(give_back));
    }
}

/// With its size for large blocks fixed, glibc no longer raises the amount that it keeps to match the largest yet.
pub fn keep_little() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    // SAFETY: it only sets a number, and the server has started no thread yet.
    unsafe {
        libc::mallopt(libc::M_MMAP_THRESHOLD, 4 << 20);
    }
}

pub fn give_back() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    // SAFETY: it may be called at any time, from any thread.
    unsafe {
        libc::malloc_trim(0);
    }
}
