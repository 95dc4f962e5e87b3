//! The evidence for one citation, with the places that its links lead to.

use anyhow::{Context as _, Result};
use tower_lsp::lsp_types::{Location, Url};

use super::context::{Context, Key};
use crate::evidence::{Basis, ReferenceSpan};
use crate::graph::Paper;
use crate::manuscript::Citance;
use crate::text::Source;
use crate::workspace::Cited;

pub struct Quotes {
    pub basis: Basis,
    /// Each with its line in the paper's copy.
    pub spans: Vec<(ReferenceSpan, Location)>,
}

impl Context {
    pub fn cited(&self, key: &Key) -> Result<Option<Cited>> {
        key.analysis.config.require_valid()?;
        self.engine.cited(&self.engine.graph(&key.analysis.config.graphs)?, &key.analysis, &key.name)
    }

    pub fn quotes(&self, paper: &Paper, citance: &Citance) -> Result<Quotes> {
        let text = self.engine.text(paper);
        let spans = self.engine.judge.evidence(&text, citance)?.spans;
        let copy = self.engine.copy(&paper.id, &text)?;
        let uri = Url::from_file_path(&copy.path).ok().context("the cache's path is not absolute")?;
        let located = spans.into_iter().map(|span| {
            let ((first, _), (last, sentence)) = (&copy.lines[span.passages.start], &copy.lines[span.passages.end - 1]);
            let mut range = self.session.range(&Source::new("", sentence).whole());
            (range.start.line, range.end.line) = (*first as u32, *last as u32);
            (span, Location::new(uri.clone(), range))
        });
        Ok(Quotes { basis: text.basis, spans: located.collect() })
    }
}

impl Key {
    pub fn citance(&self) -> Option<Citance> {
        self.analysis.manuscript.citance(self.citation.as_ref()?)
    }
}
