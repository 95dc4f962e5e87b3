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

    /// The frame that the sentence gets, if it turns from these lines to the work with no link of its own.
    pub fn frame_for<'c>(&self, next: &'c Candidate) -> Option<&'c str> {
        let is_linked = next.markup.linked.is_some() && self.leads_to(next);
        next.frame.as_deref().filter(|_| !self.0.is_empty() && !self.has_own_work() && !is_linked)
    }

    pub fn has_own_work(&self) -> bool {
        self.said().any(|said| said.stance != Stance::Impersonal)
    }
}
