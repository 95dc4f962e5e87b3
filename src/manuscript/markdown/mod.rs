//! Markdown as Pandoc, Quarto, R Markdown and MyST read it.

mod citations;
mod document;
mod front_matter;
mod live;
mod place;
mod project;
#[cfg(test)]
mod tests;
mod writing;

use std::collections::HashSet;
use std::path::Path;
use std::sync::Arc;

use front_matter::Metadata;
pub(super) use place::slot;
pub(super) use project::named_root;
use project::{Flavour, Project};
pub(super) use writing::whole_markup;

use super::{Backend, Database, Files, Manuscript, Root, Searched, Syntax};
use crate::text::{Source, Span, regex};

/// Quarto's kinds of cross-reference: `@fig-map` is no citation.
const QUARTO_KINDS: &str = "fig tbl lst tip nte wrn imp cau thm lem cor prp cnj def exm exr sol rem alg eq sec apx";

struct Reader<'a> {
    files: &'a dyn Files,
    root: &'a Root,
    project: Project,
    manuscript: &'a mut Manuscript,
    /// The files being read, the innermost last.
    open: Vec<Arc<Source>>,
    opened: usize,
    included_bytes: u64,
    /// Whether anything says where keys are defined.
    has_references: bool,
    has_unread_bibliography: bool,
    /// The kinds of cross-reference that the project adds to Quarto's.
    kinds: Vec<String>,
    labels: HashSet<String>,
}

pub(super) fn read(root: &Root, files: &dyn Files, manuscript: &mut Manuscript) {
    manuscript.references.backend = Backend::Pandoc;
    manuscript.add_file(&root.source);
    let project = Project::around(root, files);
    let (chapters, settings) = (project.chapters(root, files), project.settings.clone());
    let mut reader = Reader {
        files,
        root,
        project,
        manuscript,
        open: Vec::new(),
        opened: 0,
        included_bytes: 0,
        has_references: false,
        has_unread_bibliography: false,
        kinds: Vec::new(),
        labels: HashSet::new(),
    };
    // What is defined in one chapter is a label in all of them.
    for chapter in &chapters {
        reader.note_labels(chapter.source.text());
    }
    settings.iter().for_each(|(metadata, _)| reader.note_kinds(metadata));
    for chapter in &chapters {
        reader.read_file(&chapter.source, &chapter.folder);
    }
    reader.finish(&settings);
}

pub(super) fn names_a_bibliography(text: &str) -> bool {
    front_matter::blocks(text)
        .into_iter()
        .any(|block| regex!(r"(?m)^(?:bibliography|references)\s*:").is_match(&text[block]))
}

pub(super) fn may_include(text: &str) -> bool {
    regex!(r"\{\{<\s*include|\{include\}|\bchild\s*[=:]").is_match(text)
}

/// Whether the file shows any sign of being a manuscript. Most Markdown is not one.
pub(super) fn may_be_root(source: &Source) -> bool {
    let text = source.text();
    matches!(source.extension().as_str(), "qmd" | "rmd")
        || names_a_bibliography(text)
        || may_include(text)
        || regex!(r"\[[^\[\]]*@|\{cite").is_match(text)
}

impl Reader<'_> {
    fn finish(mut self, settings: &[(Metadata, std::path::PathBuf)]) {
        // The project's settings apply to its manuscripts, and a README that mentions @someone is not one.
        let is_plain = matches!(self.root.source.extension().as_str(), "md" | "markdown");
        if self.has_references
            || !is_plain
            || self.manuscript.prose.has_parenthetical_citation()
            || self.project.lists(self.root)
        {
            for (metadata, folder) in settings {
                self.apply(metadata, folder);
            }
            if self.project.flavour == Flavour::Myst && !self.has_references {
                for source in self.project.databases(self.files) {
                    self.has_references = true;
                    self.manuscript.references.databases.push(Database::file(&source, Syntax::Bibtex));
                }
            }
        }
        let labels = &self.labels;
        self.manuscript.citations.retain(|citation| {
            !labels.contains(&citation.key) || !citation.span.source.text()[..citation.span.range.start].ends_with('@')
        });
        let is_missing_one = self.manuscript.missing.iter().any(|missing| missing.is_bibliography);
        self.manuscript.references.are_complete =
            self.has_references && !is_missing_one && !self.has_unread_bibliography;
    }

    /// Takes in the bibliographies that a block of metadata names, which are relative to `folder`.
    fn apply(&mut self, metadata: &Metadata, folder: &Path) {
        if let Some(error) = &metadata.error {
            self.manuscript.add_missing(error.span.clone(), error.message.clone(), true);
        }
        for name in metadata.bibliographies() {
            self.add_database(&name, folder, metadata.place_of(&name));
        }
        if metadata.value["references"].is_sequence() {
            self.has_references = true;
            self.manuscript
                .references
                .databases
                .push(Database { span: metadata.span.clone(), syntax: Syntax::CslYaml });
        }
    }

    fn add_database(&mut self, name: &str, folder: &Path, place: Span) {
        self.has_references = true;
        // Fetched, or computed by R, when the document is built.
        if name.contains("://") || name.starts_with('`') || name.contains("{{") {
            self.has_unread_bibliography = true;
            return;
        }
        // Pandoc resolves a path from where it is run, which is the file's folder or the project's.
        let folders =
            [folder, &self.root.folder, &self.project.folder].into_iter().chain(folder.ancestors().skip(1).take(2));
        let nearby =
            folders.map(|folder| folder.join(name)).chain([self.project.folder.join(name.trim_start_matches('/'))]);
        let elsewhere = std::iter::once_with(|| self.files.search(name, Searched::Bibliography, folder)).flatten();
        let found = nearby.chain(elsewhere).find_map(|path| self.files.read(&path).transpose());
        match (found, Syntax::of(Path::new(name))) {
            (Some(Ok(source)), _)
                if self
                    .manuscript
                    .references
                    .databases
                    .iter()
                    .any(|known| known.span.place() == source.whole().place()) => {}
            (Some(Ok(source)), Some(syntax)) => {
                self.manuscript.references.databases.push(Database::file(&source, syntax));
            }
            (Some(Ok(_)), None) => self.has_unread_bibliography = true,
            (Some(Err(error)), _) => {
                self.manuscript.add_missing(place, format!("cannot read the bibliography {name}: {error:#}"), true);
            }
            (None, _) => self.manuscript.add_missing(place, format!("the bibliography {name} was not found"), true),
        }
    }

    fn note_kinds(&mut self, metadata: &Metadata) {
        let formats = metadata.value["format"].as_mapping().into_iter().flat_map(|formats| formats.values());
        let custom = formats
            .chain([&metadata.value])
            .filter_map(|options| options["crossref"]["custom"].as_sequence())
            .flatten();
        self.kinds.extend(custom.filter_map(|kind| kind["key"].as_str()).map(String::from));
    }

    fn note_labels(&mut self, text: &str) {
        let label = regex!(
            r"(?mx) \{[^{}\n]*\#([\w:.-]+)[^{}\n]*\}
                  | ^\(([\w:.-]+)\)=
                  | ^\s*(?::(?:label|name):|(?:\#|%%|//)\|\s*label:)\s*([\w:.-]+)
                  | ^\s*\(?@([\w-]+)\)\s
                  | \n\s*\n@([\w-]+)\.[\ \t]"
        );
        for found in label.captures_iter(text) {
            // `@name` can mean any label in MyST. Elsewhere a section may share its plain name with a key.
            let is_example = found.get(4).or(found.get(5)).is_some();
            let name = found.iter().skip(1).flatten().map(|name| name.as_str());
            let is_reference = |name: &&str| {
                is_example || self.project.flavour == Flavour::Myst || is_prefixed(name, QUARTO_KINDS.split(' '), '-')
            };
            self.labels.extend(name.filter(is_reference).map(String::from).collect::<Vec<_>>());
        }
    }

    /// Whether `@name` means something other than an entry, whatever labels there are.
    fn is_cross_reference(&self, name: &str) -> bool {
        let kinds = QUARTO_KINDS.split(' ').chain(self.kinds.iter().map(String::as_str));
        match self.project.flavour {
            _ if is_prefixed(name, ["fig", "tbl", "tab", "eq", "sec", "lst"], ':') => true,
            Flavour::Quarto => is_prefixed(name, kinds, '-'),
            _ => false,
        }
    }
}

fn is_prefixed<'a>(name: &str, kinds: impl IntoIterator<Item = &'a str>, separator: char) -> bool {
    name.split_once(separator)
        .is_some_and(|(prefix, _)| kinds.into_iter().any(|kind| kind.eq_ignore_ascii_case(prefix)))
}
