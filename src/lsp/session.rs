//! What the client has told us: its abilities, its folders and its open documents.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::Result;
use tower_lsp::lsp_types::{self as lsp, Url};

use super::abilities::Abilities;
use super::settings::Features;
use crate::drafting::Draft;
use crate::ide::Cursor;
use crate::manuscript::Format;
use crate::text::{Encoding, Position, Source, Span};
use crate::workspace::{File, Workspace, real_path};

/// A clone is a snapshot: later messages do not change it.
#[derive(Clone, Default)]
pub struct Session {
    pub workspace: Workspace,
    pub abilities: Abilities,
    pub encoding: Encoding,
    pub features: Features,
    /// Each as the client names it, and its real path.
    pub folders: Vec<(PathBuf, PathBuf)>,
    /// The last that was made, whose alternatives are on offer.
    pub draft: Option<Arc<Draft>>,
    /// By `name_of` their URIs.
    documents: Arc<BTreeMap<PathBuf, Document>>,
}

#[derive(Clone)]
pub struct Document {
    pub uri: Url,
    pub version: i32,
    pub file: File,
    pub source: Arc<Source>,
}

/// Clients differ in what they percent-encode, so a file is known by its decoded path.
fn name_of(uri: &Url) -> PathBuf {
    uri.to_file_path().ok().filter(|_| uri.scheme() == "file").unwrap_or_else(|| uri.as_str().into())
}

impl Session {
    pub fn add_folder(&mut self, uri: &Url) {
        self.folders.extend(uri.to_file_path().map(|path| (path.clone(), real_path(&path))));
    }

    pub fn remove_folder(&mut self, uri: &Url) {
        self.folders.retain(|(path, _)| *path != name_of(uri));
    }

    pub fn open(&mut self, item: lsp::TextDocumentItem) {
        let mut file = match item.uri.scheme() {
            "file" => File::at(&name_of(&item.uri)),
            // A document with no file is taken to be in the first folder, under a name that no file has.
            _ => {
                let folder = self
                    .folders
                    .first()
                    .map_or_else(|| std::env::current_dir().unwrap_or_default(), |(_, real)| real.clone());
                File { path: folder.join(item.uri.as_str().replace(['/', '\\', '.'], "_")), folder, format: None }
            }
        };
        file.format = file.format.or_else(|| Format::of_language(&item.language_id));
        let source = Source::new(&file.path, item.text);
        self.workspace.texts.set(Arc::clone(&source));
        Arc::make_mut(&mut self.documents)
            .insert(name_of(&item.uri), Document { uri: item.uri, version: item.version, file, source });
    }

    pub fn change(
        &mut self,
        id: &lsp::VersionedTextDocumentIdentifier,
        changes: Vec<lsp::TextDocumentContentChangeEvent>,
    ) {
        let encoding = self.encoding;
        let Some(document) = Arc::make_mut(&mut self.documents).get_mut(&name_of(&id.uri)) else { return };
        let edits = changes
            .into_iter()
            .map(|change| (change.range.map(|range| position(range.start)..position(range.end)), change.text));
        document.source = document.source.edited(edits, encoding);
        document.version = id.version;
        self.workspace.texts.set(Arc::clone(&document.source));
    }

    pub fn close(&mut self, uri: &Url) {
        let Some(closed) = Arc::make_mut(&mut self.documents).remove(&name_of(uri)) else { return };
        // It may be open under another name too.
        match self.document_at(&closed.file.path).map(|other| Arc::clone(&other.source)) {
            Some(source) => self.workspace.texts.set(source),
            None => self.workspace.texts.unset(&closed.file.path),
        }
    }

    pub fn documents(&self) -> impl Iterator<Item = &Document> {
        self.documents.values()
    }

    pub fn document_at(&self, path: &Path) -> Option<&Document> {
        self.documents().find(|document| document.file.path == path)
    }

    /// Of a document that is open.
    pub fn version(&self, uri: &Url) -> Option<i32> {
        self.documents.get(&name_of(uri)).map(|document| document.version)
    }

    pub fn file(&self, uri: &Url) -> File {
        self.documents.get(&name_of(uri)).map_or_else(|| File::at(&name_of(uri)), |document| document.file.clone())
    }

    /// The URI that the client knows a file by, which may lead through a symbolic link.
    pub fn uri(&self, path: &Path) -> Option<Url> {
        let in_folder =
            || self.folders.iter().find_map(|(named, real)| Some(named.join(path.strip_prefix(real).ok()?)));
        self.document_at(path)
            .map(|document| document.uri.clone())
            .or_else(|| Url::from_file_path(in_folder().as_deref().unwrap_or(path)).ok())
    }

    pub fn cursor(&self, uri: &Url, at: lsp::Position) -> Result<Cursor> {
        let file = self.file(uri);
        Ok(Cursor { offset: self.workspace.source(&file)?.offset(position(at), self.encoding), file })
    }

    pub fn range(&self, span: &Span) -> lsp::Range {
        let [start, end] = [span.range.start, span.range.end].map(|offset| span.source.position(offset, self.encoding));
        let position = |Position { line, column }| lsp::Position::new(line as u32, column as u32);
        lsp::Range::new(position(start), position(end))
    }

    pub fn location(&self, span: &Span) -> Option<lsp::Location> {
        Some(lsp::Location::new(self.uri(span.path())?, self.range(span)))
    }

    /// The replacements as one edit. It names versions where it can, so that a client refuses it if it comes too late.
    pub fn edit(&self, replacements: impl IntoIterator<Item = (Span, String)>) -> lsp::WorkspaceEdit {
        let mut by_file = BTreeMap::<PathBuf, Vec<lsp::TextEdit>>::new();
        for (span, text) in replacements {
            by_file.entry(span.path().to_owned()).or_default().push(lsp::TextEdit::new(self.range(&span), text));
        }
        let by_uri = by_file.into_iter().filter_map(|(path, edits)| {
            Some((self.uri(&path)?, self.document_at(&path).map(|document| document.version), edits))
        });
        if !self.abilities.versioned_edits {
            return lsp::WorkspaceEdit::new(by_uri.map(|(uri, _, edits)| (uri, edits)).collect());
        }
        let changes = by_uri.map(|(uri, version, edits)| lsp::TextDocumentEdit {
            text_document: lsp::OptionalVersionedTextDocumentIdentifier { uri, version },
            edits: edits.into_iter().map(lsp::OneOf::Left).collect(),
        });
        lsp::WorkspaceEdit {
            document_changes: Some(lsp::DocumentChanges::Edits(changes.collect())),
            ..Default::default()
        }
    }
}

fn position(at: lsp::Position) -> Position {
    Position { line: at.line as usize, column: at.character as usize }
}
