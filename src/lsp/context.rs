//! What a request works with, and what its cursor is on.

use std::sync::Arc;

use anyhow::Result;
use itertools::Itertools;
use tower_lsp::lsp_types::{TextDocumentPositionParams, Url};

use super::background::Learned;
use super::session::Session;
use crate::checks::Facts;
use crate::manuscript::Citation;
use crate::text::Span;
use crate::workspace::{Analysis, Engine};

pub struct Context {
    pub session: Session,
    pub engine: Arc<Engine>,
    pub learned: Arc<Learned>,
}

/// A key under the cursor: in a citation, at its entry, or where another entry names it.
pub struct Key {
    pub analysis: Arc<Analysis>,
    pub name: String,
    pub span: Span,
    pub citation: Option<Citation>,
}

impl Context {
    pub fn analysis(&self, uri: &Url) -> Result<Option<Arc<Analysis>>> {
        let (workspace, file) = (&self.session.workspace, self.session.file(uri));
        // A library may lie far from the manuscripts that use it.
        let of_open_document = || {
            let mut analyses =
                self.session.documents().filter_map(|document| workspace.analyse(&document.file).ok()?.analysis);
            analyses.find(|analysis| analysis.manuscript.uses(&file.path))
        };
        Ok(workspace.analyse(&file)?.analysis.or_else(of_open_document))
    }

    pub fn facts(&self, analysis: &Analysis) -> Arc<Facts> {
        self.learned.get(analysis.manuscript.root.path()).cloned().unwrap_or_default()
    }

    pub fn key_at(&self, at: &TextDocumentPositionParams) -> Result<Option<Key>> {
        let file = self.session.file(&at.text_document.uri);
        let Some(analysis) = self.analysis(&at.text_document.uri)?.filter(|analysis| analysis.is_checkable()) else {
            return Ok(None);
        };
        let offset = self.session.offset(&*self.session.workspace.source(&file)?, at.position);
        if let Some(citation) = analysis.citation_at(&file.path, offset).cloned() {
            return Ok(Some(Key {
                name: citation.key.clone(),
                span: citation.span.clone(),
                citation: Some(citation),
                analysis,
            }));
        }
        let entry = analysis.bibliography.at(&file.path, offset);
        let keys = entry
            .into_iter()
            .flat_map(|entry| analysis.bibliography.links(entry).into_iter().chain([entry.key_span()]));
        let span = keys.collect_vec().into_iter().find(|key| key.touches(&file.path, offset));
        Ok(span.map(|span| Key { name: span.text().into(), span, citation: None, analysis }))
    }

    /// The manuscripts in which the key means the same entry. Several documents often share a bibliography.
    pub fn sharers(&self, key: &Key) -> Vec<Arc<Analysis>> {
        let Some(entry) = key.analysis.bibliography.find(&key.name) else { return vec![Arc::clone(&key.analysis)] };
        let open = self.session.documents().map(|document| document.file.clone()).collect_vec();
        let mut users = self.session.workspace.users(entry.path(), &key.analysis, &open);
        users.retain(|user| {
            user.bibliography
                .find(entry.key())
                .is_some_and(|theirs| theirs.key_span().place() == entry.key_span().place())
        });
        users
    }
}

impl Key {
    /// The citations of a manuscript that mean what this key does, under any alias or letter case.
    pub fn citations_in<'a>(&'a self, analysis: &'a Analysis) -> impl Iterator<Item = &'a Citation> {
        let place = |analysis: &Analysis, name: &str| {
            analysis.bibliography.find(name).map(|entry| (entry.path().to_owned(), entry.key_span().range))
        };
        let own = place(&self.analysis, &self.name);
        analysis.manuscript.citations.iter().filter(move |citation| {
            citation.key == self.name || (own.is_some() && place(analysis, &citation.key) == own)
        })
    }
}
