//! The citation graph in the SSN model: papers, who cites whom, and which paper an entry means.

mod imprint;
mod index;
mod layers;
mod links;
mod merge;
mod neighbourhood;
mod notes;
mod notice;
mod paper;
mod query;
mod reference;
mod resolve;
mod schema;
mod search;
mod store;
mod title;
mod work;
pub mod zotero;

pub use imprint::Imprint;
pub use layers::Graph;
pub use links::Saying;
pub use neighbourhood::Neighbourhood;
pub use notes::Lookup;
pub use notice::{Notice, Standing, without_stamp};
pub use paper::{BODY_FIELDS, Paper, PaperId, Quality, Record, Section, TextSource};
pub use query::Query;
pub use resolve::{Doubt, OtherWork, Resolution};
pub use store::{Packed, Store};
pub use work::Work;
