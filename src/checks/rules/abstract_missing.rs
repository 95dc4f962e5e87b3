//! A paper has no abstract, or an empty one.
//!
//! `citance abstract` drafts one. A document without a title is not taken for a paper, and neither are slides, a
//! poster, a letter or a book. Nothing is reported while part of the manuscript cannot be read.

use crate::checks::{Fault, Subject};

pub fn check(subject: &Subject) -> Vec<Fault> {
    let manuscript = subject.manuscript;
    let is_whole = manuscript.missing.iter().all(|missing| missing.is_bibliography);
    let lacking = manuscript.place_of_lacking_abstract().filter(|_| is_whole);
    lacking.map(|place| Fault::at(place, "there is no abstract; `citance abstract` drafts one")).into_iter().collect()
}
