//! `citance/works`: the cited works with their citances, for an editor's side view.

use anyhow::Result;
use itertools::Itertools;
use serde::{Deserialize, Serialize};
use tower_lsp::lsp_types::notification::Notification;
use tower_lsp::lsp_types::{Location, Url};

use super::context::Context;
use crate::checks::State;
use crate::inference::Provider;
use crate::manuscript::Citation;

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
    uri: Url,
}

#[derive(Serialize)]
pub struct Works {
    root: Option<Url>,
    /// None until a model has been needed.
    provider: Option<Provider>,
    /// In the order in which they are first cited.
    works: Vec<Work>,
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

pub fn works(context: &Context, params: &Params) -> Result<Option<Works>> {
    let Some(analysis) = context.analysis(&params.uri)?.filter(|analysis| analysis.is_checkable()) else {
        return Ok(None);
    };
    let (manuscript, session, facts) = (&analysis.manuscript, &context.session, context.facts(&analysis));
    let by_key = manuscript.citations.iter().into_group_map_by(|citation| &citation.key);
    let citance = |citation: &&Citation| {
        Some(Citance { sentence: manuscript.citance(citation)?.sentence, location: session.location(&citation.span)? })
    };
    let works = manuscript.citations.iter().map(|citation| &citation.key).unique().filter_map(|key| {
        let entry = analysis.entry(key)?;
        Some(Work {
            key: key.clone(),
            byline: entry.byline(),
            year: entry.year,
            state: facts.get(key).map(|known| known.state()),
            entry: session.location(&entry.key),
            citances: by_key[key].iter().filter_map(citance).collect(),
            title: entry.title,
        })
    });
    let (root, provider) = (session.uri(manuscript.root.path()), context.engine.runtime.provider());
    Ok(Some(Works { root, provider, works: works.collect() }))
}
