//! A sentence attributes a figure to a paper, and the matching passage of that paper gives another.
//!
//! It is reported only if the paper has the figure nowhere, rounded or not. A sentence that speaks of your own work,
//! or cites several works for one claim, is not checked.

use crate::checks::subject::Judged;
use crate::checks::{Fault, Subject};
use crate::evidence::{Basis, Mismatch};

pub fn check(subject: &Subject) -> Vec<Fault> {
    let fault = |Judged { citation, known, evidence }| {
        let Mismatch { claimed, given, passage } = evidence.mismatch.as_ref()?;
        let read = if known.basis == Basis::Abstract { " in its abstract, which alone was available" } else { "" };
        let message = format!("this sentence has {claimed}, and `{}` has {given}{read}: “{passage}”", citation.key);
        Some(Fault::at(&citation.span, message).of(&citation.key))
    };
    subject.with_evidence(|evidence| evidence.mismatch.is_some()).into_iter().filter_map(fault).collect()
}
