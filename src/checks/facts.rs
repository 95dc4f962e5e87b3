//! What the graph and the models have to say of the cited works. It is slow to get, so the rules are handed it.

use std::collections::HashMap;

use serde::Serialize;

use crate::evidence::{Basis, Evidence};
use crate::graph::{Lookup, Notice, Paper, Resolution, Standing, Work};
use crate::manuscript::Citance;

/// By key, as cited. In the editor it can be older than the text, and then says nothing of what has changed.
pub type Facts = HashMap<String, Known>;

pub struct Known {
    /// What the entry said when it was looked up.
    pub work: Work,
    /// Its paper comes without its text.
    pub resolution: Resolution,
    pub notices: Vec<Notice>,
    pub lookup: Lookup,
    pub basis: Basis,
    /// Empty if there is no text, or no model could be run.
    pub evidence: HashMap<Citance, Evidence>,
}

/// What there is of a cited work, in a word.
#[derive(Clone, Copy, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum State {
    FullText,
    Abstract,
    Missing,
    Retracted,
}

impl Known {
    pub fn state(&self) -> State {
        match (Standing::of(&self.notices), self.basis) {
            (Standing::Retracted(_), _) => State::Retracted,
            (_, Basis::FullText) => State::FullText,
            (_, Basis::Abstract) => State::Abstract,
            (_, Basis::None) => State::Missing,
        }
    }

    pub fn paper(&self) -> Option<&Paper> {
        self.resolution.paper()
    }
}
