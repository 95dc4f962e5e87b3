//! The editor's features. Each is a function from a snapshot and a place to plain data, and knows no protocol.

pub mod citing;
pub mod completion;
pub mod diagnostics;
pub mod drafts;
pub mod fixes;
pub mod guidance;
pub mod hover;
mod key;
pub mod links;
pub mod marks;
mod markup;
pub mod navigation;
mod probe;
mod quotes;
pub mod rename;
mod snapshot;
mod summary;
#[cfg(test)]
mod tests;
pub mod works;

pub use snapshot::{Cursor, ReviewsByRoot, Snapshot};
