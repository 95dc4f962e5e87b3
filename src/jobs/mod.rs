//! Slow work: the one queue that runs it, the ways to ask for its results, and the places where they are kept.

mod cache;
mod demand;
mod digest;
mod memo;
mod queue;
mod transient;

pub use cache::Cache;
pub use demand::{Demand, Pending};
pub use digest::{Digest, Stamp};
pub use memo::Memo;
pub use queue::{Cancellation, Priority, Queue};
pub use transient::Transient;
