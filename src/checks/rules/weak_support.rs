//! The cited paper does not seem to be about what the sentence says. You may have typed another paper's key.
//!
//! This is advice from a model, which tells the right paper from a wrong one. It does not notice a paper that is
//! on the subject and says the opposite. About one sound citation in twenty is reported, most of them cited in passing
//! or judged on an abstract alone. The message quotes the closest passage. In the editor, a quick fix offers another
//! entry if that one supports the sentence well.

use crate::checks::subject::Judged;
use crate::checks::{Fault, Subject};
use crate::evidence::Basis;

/// A longer passage is cut here, to keep the message readable.
const QUOTED_CHARACTERS: usize = 300;

pub fn check(subject: &Subject) -> Vec<Fault> {
    let fault = |Judged { citation, known, evidence }| {
        let read = if known.basis == Basis::Abstract { ", though only its abstract was available" } else { "" };
        let closest = evidence.closest.as_ref().map(|span| {
            let cut = span.text.char_indices().nth(QUOTED_CHARACTERS).map(|(end, _)| format!("{}…", &span.text[..end]));
            format!("; its closest passage is “{}”", cut.as_ref().unwrap_or(&span.text))
        });
        let message = format!("`{}` may not support this sentence{read}{}", citation.key, closest.unwrap_or_default());
        Fault::at(&citation.span, message).of(&citation.key)
    };
    subject.with_evidence(|evidence| evidence.is_weak).into_iter().map(fault).collect()
}
