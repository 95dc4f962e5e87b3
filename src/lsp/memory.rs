//! Keeps the server small. glibc holds on to what each thread has freed, which after a few drafts is more than the
//! server uses, and regular expressions hold a cache for each thread that has run them.

use std::sync::LazyLock;
use std::time::Duration;

use tokio::runtime::{Builder, Runtime};

/// The one thread that drafts, since a draft leaves 8 MB of those caches behind on each new one.
pub static DRAFTING: LazyLock<Runtime> = LazyLock::new(|| {
    let runtime = Builder::new_current_thread().max_blocking_threads(1).thread_keep_alive(Duration::MAX).build();
    runtime.expect("a runtime without drivers needs nothing of the system")
});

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
