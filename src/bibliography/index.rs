//! Where each entry of one file is.

use std::collections::HashMap;
use std::hash::Hasher;
use std::ops::Range;
use std::sync::{Arc, OnceLock};

use super::entry::Fields;
use super::search::SearchTexts;
use super::{bbl, bibtex, csl, ris};
use crate::manuscript::{Database, Syntax};
use crate::text::{Problem, Source};

pub struct Index {
    pub(super) source: Arc<Source>,
    pub(super) records: Vec<Record>,
    /// Where the value of each `@string` is, by its name in lower case.
    pub(super) strings: HashMap<String, Range<usize>>,
    /// Each with the number of the record that it is in.
    pub(super) problems: Vec<(Problem, Option<usize>)>,
    /// Where the first `%` between the fields of a record is, and that record's number.
    pub(super) comments: Vec<(usize, usize)>,
    /// Whether BibTeX would be the one to look keys up in it. LaTeX itself minds their case.
    pub(super) ignores_case: bool,
    pub(super) is_partial: bool,
    /// A hash of each key and alias in lower case, and its record's number, sorted.
    by_key: Vec<(u64, usize)>,
    search_texts: OnceLock<SearchTexts>,
}

#[derive(Default)]
pub struct Record {
    pub(super) key: Range<usize>,
    pub(super) whole: Range<usize>,
    /// The key, where macros or escapes make it differ from the text that stands for it.
    pub(super) spelled: Option<Box<str>>,
    pub(super) aliases: Vec<String>,
    /// It follows a `%` or is inside `@comment{...}`, neither of which hides it from BibTeX.
    pub(super) is_commented: bool,
    /// Read already, unless it is in BibTeX's syntax.
    pub(super) fields: Option<Box<Fields>>,
}

impl Index {
    pub fn new(database: &Database) -> Self {
        let span = &database.span;
        let mut index = Self::empty(&span.source);
        match database.syntax {
            Syntax::Bibtex => bibtex::scan(span.range.clone(), &mut index),
            Syntax::Bbl => bbl::scan(&mut index),
            Syntax::CslJson => csl::scan_json(&mut index),
            Syntax::CslYaml => csl::scan_yaml(span, &mut index),
            Syntax::Ris => ris::scan(&mut index),
        }
        index.sorted()
    }

    /// Whether it was made from just this text.
    pub fn is_of(&self, source: &Arc<Source>) -> bool {
        Arc::ptr_eq(&self.source, source)
    }

    pub(super) fn empty(source: &Arc<Source>) -> Self {
        Self {
            source: Arc::clone(source),
            records: Vec::new(),
            strings: HashMap::new(),
            problems: Vec::new(),
            comments: Vec::new(),
            ignores_case: false,
            is_partial: false,
            by_key: Vec::new(),
            search_texts: OnceLock::new(),
        }
    }

    pub(super) fn sorted(mut self) -> Self {
        for (number, record) in self.records.iter().enumerate() {
            self.by_key.extend(self.names(record).map(|name| (hash(name), number)).collect::<Vec<_>>());
        }
        self.by_key.sort_unstable();
        self.by_key.dedup();
        self
    }

    pub(super) fn add(&mut self, key: Range<usize>, whole: Range<usize>, fields: Fields) -> &mut Record {
        self.records.push_mut(Record { key, whole, fields: Some(fields.into()), ..Record::default() })
    }

    pub(super) fn key<'a>(&'a self, record: &'a Record) -> &'a str {
        record.spelled.as_deref().unwrap_or(&self.source.text()[record.key.clone()])
    }

    pub(super) fn report(&mut self, range: Range<usize>, message: impl Into<String>, record: Option<usize>) {
        self.problems.push((Problem { span: self.source.span(range), message: message.into() }, record));
    }

    pub(super) fn similar<'a>(&'a self, key: &str) -> impl Iterator<Item = &'a Record> {
        let wanted = hash(key);
        let candidates = self.by_key[self.by_key.partition_point(|&(other, _)| other < wanted)..]
            .iter()
            .take_while(move |&&(other, _)| other == wanted);
        candidates
            .map(|&(_, number)| &self.records[number])
            .filter(move |record| self.names(record).any(|name| name.eq_ignore_ascii_case(key)))
    }

    pub(super) fn search_texts(&self) -> &SearchTexts {
        const SEARCHED: [&str; 5] = ["author", "editor", "title", "year", "date"];
        let described = self.records.iter().map(|record| match &record.fields {
            Some(fields) => (self.key(record), SEARCHED.map(|name| fields.get(name).unwrap_or_default())),
            None => (self.key(record), bibtex::written(self, record, SEARCHED)),
        });
        self.search_texts.get_or_init(|| SearchTexts::new(described))
    }

    fn names<'a>(&'a self, record: &'a Record) -> impl Iterator<Item = &'a str> {
        [self.key(record)].into_iter().chain(record.aliases.iter().map(String::as_str))
    }
}

fn hash(key: &str) -> u64 {
    let mut hasher = fnv::FnvHasher::default();
    key.bytes().for_each(|byte| hasher.write_u8(byte.to_ascii_lowercase()));
    hasher.finish()
}
