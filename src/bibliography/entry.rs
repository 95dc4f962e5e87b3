//! An entry as it is shown and matched, whichever syntax it was written in.

use std::collections::BTreeMap;
use std::sync::Arc;

use itertools::Itertools;

use super::bibtex::{MAX_EXPANDED_BYTES, MAX_STRINGS_IN_A_FIELD};
use super::names::{self, Name};
use super::{Identifier, Kind, attachment, is_preprint_server};
use crate::manuscript::plain_text;
use crate::text::{Span, regex};

/// The name that an entry's type has among its fields.
pub const TYPE: &str = "@";
/// Under this name is that of a field whose strings went past their limits.
pub const CUT: &str = "@cut";

/// Fields under BibTeX's names, with values in TeX.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Fields(BTreeMap<String, String>);

impl Fields {
    /// The first value of a field stands, as in BibTeX.
    pub fn add(&mut self, name: &str, value: impl Into<String>) {
        let value = value.into();
        if !value.trim().is_empty() {
            self.0.entry(name.to_owned()).or_insert(value);
        }
    }

    /// Adds a value that is plain text.
    pub fn add_text(&mut self, name: &str, text: &str) {
        self.add(name, regex!(r"[$&_{}#]").replace_all(&text.replace('\\', "\\textbackslash "), r"\$0"));
    }

    pub fn get(&self, name: &str) -> Option<&str> {
        self.0.get(name).map(|value| value.trim())
    }

    pub fn iter(&self) -> impl Iterator<Item = (&str, &str)> {
        self.0.iter().map(|(name, value)| (name.as_str(), value.as_str()))
    }
}

#[derive(Clone, Debug)]
pub struct Entry {
    /// The key, where it is defined.
    pub key: Span,
    pub kind: Kind,
    pub title: String,
    /// Its editors, if it has no authors.
    pub authors: Vec<Name>,
    /// The list of authors ends in "and others".
    pub has_more_authors: bool,
    pub year: Option<i32>,
    /// The journal, the proceedings or the like.
    pub venue: Option<String>,
    pub doi: Option<String>,
    pub url: Option<String>,
    /// The paths of its PDFs, as written.
    pub pdfs: Vec<String>,
    /// Its `abstract` field.
    pub summary: Option<String>,
    pub identifiers: Vec<Identifier>,
    fields: Arc<Fields>,
}

impl Entry {
    pub(super) fn new(key: Span, fields: Fields) -> Self {
        let first = |names: &[&str]| names.iter().find_map(|name| fields.get(name));
        let (authors, has_more_authors) = names::parse(first(&["author", "editor"]).unwrap_or_default());
        let links = ["url", "ee", "howpublished", "note"].iter().filter_map(|name| fields.get(name));
        let url = links
            .filter_map(|text| regex!(r"https?://(?:[^\s{}]|\{\\?[_%&#]\})+").find(text))
            .map(|url| unescape(url.as_str()))
            .next();
        let doi = fields.get("doi").map(unescape).and_then(|doi| Some(doi[doi.find("10.")?..].to_owned()));
        Self {
            key,
            kind: Kind::of(fields.get(TYPE)),
            title: ["title", "subtitle"].iter().filter_map(|name| fields.get(name)).map(plain_text).join(": "),
            authors,
            has_more_authors,
            year: first(&["year", "date"]).and_then(|date| regex!(r"\d{4}").find(date)?.as_str().parse().ok()),
            venue: first(&["booktitle", "journaltitle", "journal", "school", "institution", "publisher"])
                .map(plain_text),
            pdfs: ["file", "pdf", "files", "filename", "local-url"]
                .iter()
                .filter_map(|name| fields.get(name))
                .flat_map(attachment::pdfs)
                .collect(),
            summary: fields.get("abstract").map(plain_text),
            identifiers: identifiers(&fields, url.as_deref()),
            doi,
            url,
            fields: fields.into(),
        }
    }

    /// A field as it is written, in TeX.
    pub fn field(&self, name: &str) -> Option<&str> {
        self.fields.get(name)
    }

    /// Which limit a field has gone past, if one has.
    pub fn excess(&self) -> Option<String> {
        let (field, megabytes) = (self.field(CUT)?, MAX_EXPANDED_BYTES >> 20);
        Some(format!("its `{field}` was cut at the limit of {MAX_STRINGS_IN_A_FIELD} strings or {megabytes} MB"))
    }

    pub fn has(&self, field: &str) -> bool {
        self.field(field).is_some()
    }

    pub fn has_same_fields(&self, other: &Self) -> bool {
        self.fields == other.fields
    }

    pub fn is_preprint(&self) -> bool {
        match ["booktitle", "journaltitle", "journal"].into_iter().find_map(|name| self.field(name)) {
            Some(venue) => is_preprint_server(venue),
            None => {
                !self.identifiers.is_empty()
                    && self.identifiers.iter().all(Identifier::is_of_preprint)
                    && !matches!(self.kind, Kind::Book | Kind::Thesis)
            }
        }
    }

    /// "Vale", "Vale and Okoro" or "Vale et al."
    pub fn byline(&self) -> Option<String> {
        Some(match self.authors.as_slice() {
            [] => return None,
            [only] if !self.has_more_authors => only.family.clone(),
            [first, second] if !self.has_more_authors => format!("{} and {}", first.family, second.family),
            [first, ..] => format!("{} et al.", first.family),
        })
    }

    /// Where the work is on the web.
    pub fn link(&self) -> Option<String> {
        let arxiv = self.identifiers.iter().find_map(|identifier| match identifier {
            Identifier::Arxiv(id) => Some(format!("https://arxiv.org/abs/{id}")),
            _ => None,
        });
        self.doi
            .as_ref()
            .map(|doi| format!("https://doi.org/{}", doi.replace('#', "%23").replace('?', "%3F")))
            .or_else(|| self.url.clone())
            .or(arxiv)
    }
}

/// A DOI or a URL without the escapes that exports add for TeX.
fn unescape(text: &str) -> String {
    text.replace(['\\', '{', '}'], "")
}

fn identifiers(fields: &Fields, url: Option<&str>) -> Vec<Identifier> {
    let archive = fields
        .get("eprinttype")
        .or_else(|| fields.get("archiveprefix"))
        .unwrap_or("arxiv")
        .to_lowercase()
        .replace("pubmed", "pmid");
    let prefixed = [(archive.as_str(), "eprint"), ("pmid", "pmid"), ("arxiv", "arxivid")]
        .map(|(prefix, name)| Some(format!("{prefix}:{}", fields.get(name)?)));
    let written = [fields.get("doi"), url, fields.get("journal"), fields.get("journaltitle"), fields.get("volume")];
    written
        .into_iter()
        .flatten()
        .chain(prefixed.iter().flatten().map(String::as_str))
        .flat_map(Identifier::find_in)
        .unique()
        .collect()
}
