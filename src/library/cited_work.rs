//! All that is known of the work that one entry cites.

use std::ops::Range;
use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Result, anyhow};
use itertools::Itertools;
use serde::Serialize;
use url::Url;

use super::text::{Basis, Text};
use crate::bibliography::{Entry, Identifier};
use crate::graph::{Lookup, Paper, PaperId, Quality, Resolution, Saying, Standing, Work};
use crate::text::{PageArea, web_url};

const SEARCH: &str = "https://scholar.google.com/scholar";

#[derive(Clone)]
pub struct CitedWork {
    pub entry: Entry,
    /// What the graph has for the entry, without the text.
    pub resolution: Resolution,
    /// Whether the settings say which paper is meant, whatever the entry says.
    pub is_pinned: bool,
    /// What a sync found against the entry.
    pub lookup: Lookup,
    /// The graph's paper, filled in from the entry and its PDF, with every notice on it and without its body.
    pub paper: Paper,
    /// The best that there is.
    pub text: Arc<Text>,
    pub quality: Quality,
    /// Of the text.
    pub origin: Origin,
    /// What other papers say when they cite it.
    pub sayings: Vec<Saying>,
    /// The author's copy, which the text's pages are those of.
    pub pdf: Option<PathBuf>,
    /// What the author should know of a match that was doubtful, or of a PDF that was not used.
    pub remarks: Vec<String>,
    /// Why the graph, or a part of it, could not be asked. All else is known as if that part were empty.
    pub graph_failure: Option<String>,
    /// Whether a peek left out a source that is still being read.
    pub is_pending: bool,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Origin {
    Graph,
    /// Its `abstract` field.
    Entry,
    /// The author's copy.
    Pdf,
}

/// Where some passages are in the author's PDF.
pub struct PdfPlace {
    pub file: Url,
    /// The first's, from 1.
    pub page: u32,
    pub areas: Vec<PageArea>,
}

impl PdfPlace {
    /// It opens at the page in a browser, and in most viewers.
    pub fn url(&self) -> Url {
        let mut url = self.file.clone();
        url.set_fragment(Some(&format!("page={}", self.page)));
        url
    }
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

impl CitedWork {
    /// The graph's own record, without the text.
    pub fn matched(&self) -> Option<&Paper> {
        self.resolution.paper()
    }

    /// Its id in the graph, if it is there.
    pub fn id(&self) -> Option<&PaperId> {
        self.matched().map(|paper| &paper.id)
    }

    pub fn basis(&self) -> Basis {
        self.text.basis
    }

    pub fn standing(&self) -> Standing<'_> {
        Standing::of(&self.paper.notices)
    }

    pub fn state(&self) -> State {
        match (self.standing(), self.basis()) {
            (Standing::Retracted(_), _) => State::Retracted,
            (_, Basis::FullText) => State::FullText,
            (_, Basis::Abstract) => State::Abstract,
            (_, Basis::None) => State::Missing,
        }
    }

    /// Of the passages with these numbers.
    pub fn place_in_pdf(&self, passages: &Range<usize>) -> Option<PdfPlace> {
        let passages = &self.text.passages[passages.clone()];
        Some(PdfPlace {
            file: Url::from_file_path(self.pdf.as_ref()?).ok()?,
            page: passages.iter().find_map(|passage| passage.page)?,
            areas: passages.iter().flat_map(|passage| &passage.areas).copied().collect(),
        })
    }

    pub fn link(&self) -> Url {
        self.entry.link().and_then(|link| web_url(&link)).unwrap_or_else(|| link_to(&self.paper))
    }

    /// What to ask a service for.
    pub fn description(&self) -> Work {
        if self.is_pinned && self.id().is_some() { Work::of_paper(&self.paper) } else { Work::of_entry(&self.entry) }
    }

    /// For jobs that would go wrong on a part of the graph.
    pub fn require_graph(self) -> Result<Self> {
        self.graph_failure.clone().map_or(Ok(self), |failure| Err(anyhow!(failure)))
    }
}

/// A paper's page on the web, or else a search for it.
pub fn link_to(paper: &Paper) -> Url {
    let page =
        paper.identifiers().iter().filter_map(Identifier::link).chain(paper.url.clone()).find_map(|it| web_url(&it));
    // Many journals' styles give no title.
    let described =
        || paper.authors.iter().chain(&paper.venue).cloned().chain(paper.year.map(|it| it.to_string())).join(" ");
    let query = if paper.title.is_empty() { described() } else { paper.title.clone() };
    page.unwrap_or_else(|| Url::parse_with_params(SEARCH, [("q", query)]).expect("a valid address"))
}
