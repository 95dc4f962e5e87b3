//! Retractions, corrections and the like.

use serde::{Deserialize, Serialize};

use crate::text::regex;

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Notice {
    /// As Crossref names it: `retraction`, `expression_of_concern`, `correction`, `reinstatement`.
    pub kind: String,
    /// The notice's own.
    pub doi: Option<String>,
    /// As `2023-01-02`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub date: Option<String>,
}

/// What a work's notices come to.
pub enum Standing<'a> {
    Sound,
    Questioned(&'a Notice),
    Retracted(&'a Notice),
}

impl<'a> Standing<'a> {
    pub fn of(notices: &'a [Notice]) -> Self {
        let reinstatements = notices.iter().filter(|notice| notice.kind == "reinstatement");
        let is_lifted = |notice: &Notice| {
            reinstatements.clone().any(|lifting| lifting.date.is_none() || notice.date <= lifting.date)
        };
        let any = |kinds: &[&str]| {
            let standing = notices.iter().filter(|notice| kinds.contains(&notice.kind.as_str()) && !is_lifted(notice));
            standing.min_by_key(|notice| notice.doi.is_none())
        };
        let retracted = any(&["retraction", "withdrawal", "removal"]).map(Self::Retracted);
        let questioned = any(&["expression_of_concern", "partial_retraction"]).map(Self::Questioned);
        retracted.or(questioned).unwrap_or(Self::Sound)
    }
}

/// The title without the "RETRACTED:" that publishers put before it, if it has that.
pub fn without_stamp(title: &str) -> Option<&str> {
    regex!(r"^(?:RETRACTED|WITHDRAWN)(?: ARTICLE| CHAPTER)? ?: *").find(title).map(|stamp| &title[stamp.end()..])
}
