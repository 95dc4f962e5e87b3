//! The evidence for one citation, with the places that its links lead to.

use anyhow::Result;
use tower_lsp::lsp_types::{Location, Url};

use super::context::{Context, Key};
use crate::evidence::{Basis, ReferenceSpan};
use crate::graph::Paper;
use crate::manuscript::Citance;
use crate::text::Source;
use crate::workspace::Cited;

pub struct Quotes {
    pub basis: Basis,
    /// Each after its line in the paper's copy, if that could be written.
    pub spans: Vec<(Option<Location>, ReferenceSpan)>,
}

impl Context {
    pub fn cited(&self, key: &Key) -> Result<Option<Cited>> {
        key.analysis.config.require_valid()?;
        self.engine.cited(&self.engine.graph(&key.analysis.config.graphs)?, &key.analysis, &key.name)
    }

    pub fn quotes(&self, paper: &Paper, citance: &Citance) -> Result<Quotes> {
        let quotable = self.engine.quotable(paper);
        let spans = self.engine.evidence(&quotable, citance)?.spans;
        let copy = self.engine.copy(&paper.id, &quotable.text);
        let copy = copy.inspect_err(|error| tracing::warn!("the quotes have no links: {error:#}")).ok();
        let locate = |span: &ReferenceSpan| {
            let copy = copy.as_ref()?;
            let ((first, _), (last, sentence)) = (&copy.lines[span.passages.start], &copy.lines[span.passages.end - 1]);
            let mut range = self.session.range(&Source::new("", sentence).whole());
            (range.start.line, range.end.line) = (*first as u32, *last as u32);
            Some(Location::new(Url::from_file_path(&copy.path).ok()?, range))
        };
        Ok(Quotes { basis: quotable.text.basis, spans: spans.into_iter().map(|span| (locate(&span), span)).collect() })
    }
}

impl Key {
    pub fn citance(&self) -> Option<Citance> {
        self.analysis.manuscript.citance(self.citation.as_ref()?)
    }
}
