//! Retractions, corrections and the like.

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Notice {
    /// As Crossref names it: `retraction`, `expression_of_concern`, `correction`, `reinstatement`.
    pub kind: String,
    /// The notice's own.
    pub doi: Option<String>,
}

/// What a work's notices come to.
pub enum Standing<'a> {
    Sound,
    Questioned(&'a Notice),
    Retracted(&'a Notice),
}

impl<'a> Standing<'a> {
    pub fn of(notices: &'a [Notice]) -> Self {
        let any = |kinds: &[&str]| {
            notices
                .iter()
                .filter(|notice| kinds.contains(&notice.kind.as_str()))
                .min_by_key(|notice| notice.doi.is_none())
        };
        let retracted = any(&["retraction", "withdrawal", "removal"]).map(Self::Retracted);
        let questioned = any(&["expression_of_concern", "partial_retraction"]).map(Self::Questioned);
        retracted.or(questioned).filter(|_| any(&["reinstatement"]).is_none()).unwrap_or(Self::Sound)
    }
}
