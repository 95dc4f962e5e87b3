//! An entry as it is shown and matched, whichever syntax it was written in.

use std::mem::discriminant;
use std::sync::Arc;

use itertools::Itertools;

use super::bibtex::{MAX_EXPANDED_BYTES, MAX_STRINGS_IN_A_FIELD};
use super::fields::{CUT, Fields, TYPE};
use super::identifier::{Identifier, verbatim};
use super::kind::{Kind, is_preprint_server};
use super::names::{self, Name};
use super::{attachment, doi};
use crate::manuscript::plain_text;
use crate::text::{Span, regex};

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
        let url = links.map(verbatim).find_map(|text| Some(regex!(r"https?://\S+").find(&text)?.as_str().to_owned()));
        let doi = fields.get("doi").and_then(|doi| doi::find(&verbatim(doi)));
        Self {
            key,
            kind: Kind::of(fields.get(TYPE)),
            title: ["title", "subtitle"].iter().filter_map(|name| fields.get(name)).map(plain_text).join(": "),
            authors,
            has_more_authors,
            year: first(&["year", "date"]).and_then(|date| regex!(r"\d{4}").find(date)?.as_str().parse().ok()),
            venue: first(&["booktitle", "journaltitle", "journal", "school", "institution", "publisher"])
                .map(plain_text)
                .filter(|venue| !venue.is_empty()),
            pdfs: ["file", "pdf", "files", "filename", "local-url"]
                .iter()
                .filter_map(|name| fields.get(name))
                .flat_map(attachment::pdfs)
                .collect(),
            summary: fields.get("abstract").map(plain_text),
            identifiers: identifiers(&fields),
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

    /// Whether it is of this type, as `online` or `inbook`.
    pub fn is_a(&self, name: &str) -> bool {
        self.field(TYPE).is_some_and(|own| own.eq_ignore_ascii_case(name))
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

    pub fn byline(&self) -> Option<String> {
        names::byline(&self.authors, self.has_more_authors)
    }

    /// "Vale and Brandt 2019"
    pub fn byline_and_year(&self) -> String {
        self.byline().into_iter().chain(self.year.map(|year| year.to_string())).join(" ")
    }

    /// Where the work is on the web.
    pub fn link(&self) -> Option<String> {
        let doi = self.doi.clone().and_then(|doi| Identifier::Doi(doi).link());
        doi.or_else(|| self.url.clone()).or_else(|| self.identifiers.iter().find_map(Identifier::link))
    }
}

fn identifiers(fields: &Fields) -> Vec<Identifier> {
    let archive = fields
        .get("eprinttype")
        .or_else(|| fields.get("archiveprefix"))
        .unwrap_or("arxiv")
        .to_lowercase()
        .replace("pubmed", "pmid");
    let prefixed = [(archive.as_str(), "eprint"), ("pmid", "pmid"), ("arxiv", "arxivid")]
        .map(|(prefix, name)| Some(format!("{prefix}:{}", fields.get(name)?)));
    let written = ["doi", "url", "ee", "journal", "journaltitle", "volume"].map(|name| fields.get(name));
    let written = written.into_iter().chain(prefixed.iter().map(Option::as_deref)).flatten();
    let mut identifiers = written.flat_map(Identifier::find_in).unique().collect_vec();
    // A note only fills a gap, and not with the identifier of a work that it points to.
    let points_elsewhere = regex!(
        r"(?i)\b(?:errat|corrig|correct(?:ion|ed in)|retract(?:ion|ed in)|re(?:print|publish)|translat|see\b|comment(?:ary| on| in)|reply|supplement|data|code\b|software)"
    );
    let notes = ["howpublished", "note", "addendum"].into_iter().filter_map(|name| fields.get(name));
    let words = |note: &str| regex!(r"\S*/\S*").replace_all(note, "").into_owned();
    for noted in notes.filter(|note| !points_elsewhere.is_match(&words(note))).flat_map(Identifier::find_in) {
        if !identifiers.iter().any(|known| discriminant(known) == discriminant(&noted)) {
            identifiers.push(noted);
        }
    }
    identifiers
}
