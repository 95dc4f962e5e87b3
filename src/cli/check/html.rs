//! `--format html`: one page that loads nothing, with the findings and each citance beside its spans.

use std::sync::Arc;

use askama::Template;
use itertools::Itertools;
use url::Url;

use super::Report;
use super::links::SourceLinks;
use super::map::{Map, tally};
use crate::checks::Finding;
use crate::cli::output::{Place, say};
use crate::discovery::Related;
use crate::engine::Engine;
use crate::evidence::{ReferenceSpan, Reviews};
use crate::library::{State, link_to};
use crate::workspace::{Analysis, Assessed, Assessment, assess};

const MOST_RELATED: usize = 10;

#[derive(Template)]
#[template(path = "report.html")]
struct Page<'a> {
    title: String,
    report: &'a Report,
    links: &'a SourceLinks,
    tally: Vec<(Assessment, usize)>,
    findings: Vec<&'a Finding>,
    parts: Vec<Part<'a>>,
}

/// One manuscript.
struct Part<'a> {
    name: String,
    analysis: &'a Analysis,
    /// The doubtful first.
    citations: Vec<Assessed<'a>>,
    map: Map<'a>,
    related: Vec<(Related, Url)>,
}

impl Assessment {
    fn class(self) -> String {
        self.in_words().replace(' ', "-")
    }
}

impl Assessed<'_> {
    /// Each with its place in the author's PDF.
    fn quotes(&self) -> Vec<(&ReferenceSpan, Option<Url>)> {
        let in_pdf = |span: &ReferenceSpan| Some(self.work?.place_in_pdf(&span.passages)?.url());
        self.evidence.iter().flat_map(|evidence| &evidence.spans).map(|span| (span, in_pdf(span))).collect()
    }

    fn state(&self) -> State {
        self.work.map_or(State::Missing, |work| work.state())
    }
}

impl State {
    const ALL: [Self; 4] = [Self::FullText, Self::Abstract, Self::Missing, Self::Retracted];

    fn label(self) -> &'static str {
        match self {
            Self::FullText => "full text",
            Self::Abstract => "abstract only",
            Self::Missing => "no text",
            Self::Retracted => "retracted",
        }
    }

    fn class(self) -> String {
        self.label().replace(' ', "-")
    }
}

pub fn print(report: &Report, links: &SourceLinks, engine: &Engine) -> anyhow::Result<()> {
    let parts = report.manuscripts.iter().map(|(analysis, reviews)| Part::of(analysis, reviews, engine)).collect_vec();
    let page = Page {
        title: parts.iter().map(|part| &part.name).join("; "),
        report,
        links,
        tally: tally(parts.iter().flat_map(|part| &part.citations)),
        findings: report.findings.iter().sorted_by_key(|finding| (finding.severity, finding.rule)).collect(),
        parts,
    };
    say!("{}", page.render()?)
}

impl<'a> Part<'a> {
    fn of(analysis: &'a Analysis, reviews: &'a Arc<Reviews>, engine: &Engine) -> Self {
        let manuscript = &analysis.manuscript;
        let citations = assess(analysis, reviews, |_| true).into_iter().sorted_by_key(|it| it.assessment).collect_vec();
        let name = Some(manuscript.title.clone()).filter(|title| !title.is_empty());
        let related = engine.related(analysis, MOST_RELATED);
        let related = related.inspect_err(|error| tracing::warn!("no related work is listed: {error:#}"));
        let linked = |related: Related| {
            let link = link_to(&related.paper);
            (related, link)
        };
        Self {
            name: name.unwrap_or_else(|| Place::of(&manuscript.root.whole()).file),
            analysis,
            map: Map::of(&citations),
            citations,
            related: related.unwrap_or_default().into_iter().map(linked).collect(),
        }
    }

    fn verdict(&self, assessed: &Assessed) -> Option<String> {
        self.analysis.verdict_in_words(assessed.citation, assessed.evidence)
    }
}
