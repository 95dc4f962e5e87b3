//! From the files of a LaTeX or Markdown manuscript to its citations, its prose and the place of its abstract.

mod citation;
mod files;
#[cfg(test)]
pub mod fixture;
mod handmade;
mod latex;
mod layout;
mod markdown;
mod prose;
mod root;
mod sentence;
mod slot;
#[cfg(test)]
mod slot_tests;
mod summary;

use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

pub use citation::{Citation, as_written};
pub use files::{Files, MAX_TEXT_BYTES, Searched};
pub use latex::plain_text;
use prose::Part;
pub use prose::Prose;
pub use root::{FULL_DESCENT, NEARBY_DESCENT, find, roots_around, roots_below};
pub use sentence::Citance;
pub use slot::{Placement, Slot};

use crate::text::{Problem, Source, Span};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Format {
    Latex,
    Markdown,
}

impl Format {
    pub fn of(path: &Path) -> Option<Self> {
        match path.extension()?.to_str()?.to_lowercase().as_str() {
            "tex" | "ltx" | "latex" | "sty" | "cls" | "bbl" | "tikz" => Some(Self::Latex),
            "md" | "markdown" | "qmd" | "rmd" => Some(Self::Markdown),
            _ => None,
        }
    }
}

/// A document with all that it includes.
pub struct Manuscript {
    pub root: Arc<Source>,
    pub format: Format,
    /// The files that were read as its text, the root first.
    pub files: Vec<Arc<Source>>,
    pub title: String,
    /// In the order of the built document.
    pub citations: Vec<Citation>,
    /// The citing commands that have no key.
    pub empty_citations: Vec<Span>,
    /// Whether entries may be in use that `citations` lacks: `\nocite{*}`, or a file that could not be followed.
    pub may_cite_more: bool,
    pub references: References,
    /// The files that it names and that could not be read.
    pub missing: Vec<Missing>,
    pub prose: Prose,
    /// Its LaTeX class, and those that that one loads.
    classes: Vec<String>,
    landmarks: slot::Landmarks,
    slot: OnceLock<Slot>,
}

pub struct Missing {
    pub problem: Problem,
    /// Whether keys may be defined in it.
    pub is_bibliography: bool,
}

/// Where a manuscript's keys are defined.
#[derive(Default)]
pub struct References {
    pub backend: Backend,
    pub databases: Vec<Database>,
    /// What `thebibliography` lists.
    pub items: Vec<Item>,
    /// Whether these are all of them. If not, no key can be called undefined.
    pub are_complete: bool,
    /// How many lists of references it asks for. With chapterbib or `refsection`, each has databases of its own.
    pub lists: usize,
}

/// The program that looks keys up. They differ on letter case, comments and aliases.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Backend {
    #[default]
    Bibtex,
    Biber,
    Pandoc,
}

/// A file of entries, or the part of a file that holds some.
#[derive(Clone)]
pub struct Database {
    pub span: Span,
    pub syntax: Syntax,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Syntax {
    Bibtex,
    /// What biber writes for biblatex.
    Bbl,
    CslJson,
    CslYaml,
    Ris,
}

/// A `\bibitem`, or a set of entries that the document defines.
pub struct Item {
    pub key: String,
    pub span: Span,
    /// Its plain text, divided at each `\newblock`.
    pub blocks: Vec<String>,
}

/// A file to read a manuscript from, and the folder that it is built in.
///
/// The two are apart because a root can be a symbolic link.
#[derive(Clone)]
pub struct Root {
    pub source: Arc<Source>,
    pub folder: PathBuf,
    pub format: Format,
}

impl Syntax {
    pub fn of(path: &Path) -> Option<Self> {
        match path.extension()?.to_str()?.to_lowercase().as_str() {
            "bib" | "bibtex" | "biblatex" => Some(Self::Bibtex),
            "json" => Some(Self::CslJson),
            "yaml" | "yml" => Some(Self::CslYaml),
            "ris" => Some(Self::Ris),
            _ => None,
        }
    }
}

impl Database {
    pub fn file(source: &Arc<Source>, syntax: Syntax) -> Self {
        Self { span: source.whole(), syntax }
    }
}

impl Manuscript {
    pub fn read(root: &Root, files: &dyn Files) -> Self {
        let mut manuscript = Self {
            root: Arc::clone(&root.source),
            format: root.format,
            files: Vec::new(),
            title: String::new(),
            citations: Vec::new(),
            empty_citations: Vec::new(),
            classes: Vec::new(),
            may_cite_more: false,
            references: References::default(),
            missing: Vec::new(),
            prose: Prose::default(),
            landmarks: slot::Landmarks::default(),
            slot: OnceLock::new(),
        };
        match root.format {
            Format::Latex => latex::read(root, files, &mut manuscript),
            Format::Markdown => markdown::read(root, files, &mut manuscript),
        }
        manuscript.find_handmade_abstract();
        manuscript
    }

    /// Whether the file is part of the text, or one of the bibliographies.
    pub fn uses(&self, path: &Path) -> bool {
        self.files.iter().any(|file| file.path() == path)
            || self.references.databases.iter().any(|database| database.span.path() == path)
    }

    /// Adds the bibliographies that the project's settings name, each read or not, with the place that names it.
    ///
    /// They stand in for any that the text names and that were not found.
    pub fn add_bibliographies(&mut self, named: Vec<(Result<Database, String>, Span)>) {
        // A README that mentions @someone is no manuscript, whatever its folder's settings are.
        let is_manuscript =
            self.format == Format::Latex || self.references.are_complete || self.prose.has_parenthetical_citation();
        if named.is_empty() || !is_manuscript {
            return;
        }
        self.missing.retain(|missing| !missing.is_bibliography);
        self.references.are_complete = named.iter().all(|(database, _)| database.is_ok());
        for (database, place) in named {
            match database {
                Ok(database) if self.uses(database.span.path()) => {}
                Ok(database) => self.references.databases.push(database),
                Err(cause) => self.add_missing(
                    place.clone(),
                    format!("cannot read the bibliography {}: {cause}", place.text()),
                    true,
                ),
            }
        }
    }

    /// The sentence that the citation is in. `\nocite` has none.
    pub fn citance(&self, citation: &Citation) -> Option<Citance> {
        Some(self.prose.citance(citation.mark?))
    }

    /// Whether it is a bare `@name`, which can also be meant as a handle.
    pub fn is_bare(&self, citation: &Citation) -> bool {
        let is_textual = |id: prose::MarkId| self.prose.paragraphs[id.paragraph].marks[id.mark].is_textual;
        self.format == Format::Markdown && citation.mark.is_some_and(is_textual)
    }

    /// Where the abstract is, or where one would go.
    pub fn slot(&self) -> &Slot {
        self.slot.get_or_init(|| match self.format {
            Format::Latex => latex::slot(self),
            Format::Markdown => markdown::slot(self),
        })
    }

    /// Whether its metadata gives it a title, or it has an abstract. A README has neither.
    pub fn has_front_matter(&self) -> bool {
        self.landmarks.opening.is_some()
            || self.landmarks.title.as_ref().is_some_and(|title| title.text().starts_with("title"))
    }

    /// Whether a cursor here is in the abstract or at the title.
    pub fn is_front_matter(&self, path: &Path, offset: usize) -> bool {
        self.landmarks.title.iter().chain([&self.slot().surroundings]).any(|span| span.touches(path, offset))
    }

    fn add_file(&mut self, source: &Arc<Source>) {
        if !self.files.iter().any(|file| file.path() == source.path()) {
            self.files.push(Arc::clone(source));
        }
    }

    fn add_missing(&mut self, span: Span, message: String, is_bibliography: bool) {
        self.may_cite_more |= !is_bibliography;
        self.missing.push(Missing { problem: Problem { span, message }, is_bibliography });
    }
}
