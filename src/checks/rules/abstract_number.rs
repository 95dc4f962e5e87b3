//! The abstract gives a figure that the rest of the manuscript lacks, as when a result changed and the abstract did not.
//!
//! Tables and captions count as the body. A figure may be rounded, or be a percentage where the body has a fraction.
//! Years and whole numbers up to twenty, which are often spelled out, are not checked. Nothing is reported while part
//! of the manuscript cannot be read. A figure that is only in a picture, or that you work out from others, is found
//! lacking: say it in the body too, or silence the finding.

use itertools::Itertools;

use crate::checks::{Fault, Subject};
use crate::text::{Figure, figures};

const SPELLED_OUT: f64 = 20.0;

pub fn check(subject: &Subject) -> Vec<Fault> {
    let manuscript = subject.manuscript;
    let Some(written) = manuscript.written_abstract() else { return Vec::new() };
    let is_telling = |figure: &Figure| {
        !figure.is_label && (figure.value > SPELLED_OUT || figure.is_percentage || figure.value.fract() > 0.0)
    };
    let mut lacking = figures(&written.text).filter(is_telling).unique_by(|figure| figure.range.clone()).collect_vec();
    for text in manuscript.texts_beside_abstract() {
        if lacking.is_empty() {
            break;
        }
        figures(text).for_each(|given| lacking.retain(|claimed| !claimed.may_stand_for(&given)));
    }
    let fault = |figure: &Figure| {
        let figure = &written.text[figure.range.clone()];
        let digits = figure.trim_end_matches(|c: char| !c.is_ascii_digit());
        Fault::at(&written.place_of(digits), format!("the abstract gives {figure}, which is nowhere in the body"))
    };
    let is_whole = manuscript.missing.iter().all(|missing| missing.is_bibliography);
    lacking.iter().filter(|_| is_whole).map(fault).collect()
}
