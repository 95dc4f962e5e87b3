//! `citance/works`: the cited works with their citances, for an editor's side view.

use anyhow::Result;
use serde::{Deserialize, Serialize};
use tower_lsp::lsp_types::notification::Notification;
use tower_lsp::lsp_types::{Location, Url};

use super::session::Session;
use crate::ide::Snapshot;
use crate::ide::guidance::{Guidance, guidance};
use crate::ide::works::{self, ListedWork};
use crate::inference::Provider;
use crate::library::{CitedWork, State};
use crate::workspace::without_text;

pub const METHOD: &str = "citance/works";

/// Tells a client that has asked for the works that they may have changed.
pub enum Changed {}

impl Notification for Changed {
    type Params = ();
    const METHOD: &str = "citance/worksChanged";
}

#[derive(Deserialize)]
pub struct Params {
    /// Any file of the manuscript.
    pub uri: Url,
}

#[derive(Serialize)]
pub struct Works {
    root: Option<Url>,
    /// None until a model has been needed.
    provider: Option<Provider>,
    /// In the order in which they are first cited.
    works: Vec<Work>,
    /// Those that have no text, the most cited first.
    missing: Vec<Missing>,
    #[serde(flatten)]
    guidance: Guidance,
}

#[derive(Serialize)]
struct Missing {
    key: String,
    title: String,
    citations: usize,
    link: Url,
}

#[derive(Serialize)]
struct Work {
    key: String,
    title: String,
    byline: Option<String>,
    year: Option<i32>,
    /// None until it has been looked up.
    state: Option<State>,
    entry: Option<Location>,
    citances: Vec<Citance>,
}

#[derive(Serialize)]
struct Citance {
    sentence: String,
    location: Location,
}

pub fn works(session: &Session, snapshot: &Snapshot, params: &Params) -> Result<Option<Works>> {
    let Some(analysis) = snapshot.checkable(&session.file(&params.uri))? else { return Ok(None) };
    let citance = |(sentence, span)| Some(Citance { sentence, location: session.location(&span)? });
    let work = |ListedWork { key, entry, state, citances }| Work {
        key,
        byline: entry.byline(),
        year: entry.year,
        state,
        entry: session.location(&entry.key),
        citances: citances.into_iter().filter_map(citance).collect(),
        title: entry.title,
    };
    let missing = |(key, work, citations): (&str, &CitedWork, _)| Missing {
        key: key.into(),
        title: work.entry.title.clone(),
        citations,
        link: work.link(),
    };
    Ok(Some(Works {
        missing: without_text(&analysis, &snapshot.reviews(&analysis)).into_iter().map(missing).collect(),
        guidance: guidance(snapshot, &analysis),
        root: session.uri(analysis.manuscript.root.path()),
        provider: snapshot.engine.runtime.provider(),
        works: works::works(snapshot, &analysis).into_iter().map(work).collect(),
    }))
}
