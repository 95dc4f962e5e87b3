//! The sentences that a plan has so far.

use std::rc::Rc;

use super::candidate::Candidate;
use super::wording::Stance;

#[derive(Clone, Default)]
pub struct Lines<'a>(pub Vec<Line<'a>>);

#[derive(Clone)]
pub struct Line<'a> {
    pub candidate: &'a Candidate,
    pub markup: Rc<str>,
}

impl<'a> Lines<'a> {
    pub fn said(&self) -> impl Iterator<Item = &'a Candidate> {
        self.0.iter().map(|line| line.candidate)
    }

    /// Whether the sentence comes after the last of these in the manuscript too.
    pub fn leads_to(&self, next: &Candidate) -> bool {
        self.0.last().is_some_and(|last| next.sentence == last.candidate.sentence + 1 && !last.candidate.is_clipped)
    }

    pub fn has_own_work(&self) -> bool {
        self.said().any(|said| said.stance != Stance::Impersonal)
    }
}
