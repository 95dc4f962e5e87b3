//! BibTeX's syntax. A fault costs the rest of its entry and no more.

use std::ops::Range;
use std::sync::Arc;

use super::Bibliography;
use super::entry::{CUT, Fields, TYPE};
use super::index::{Index, Record};
use crate::text::{Span, regex};

/// A value that runs over this many lines that start with `@` has lost its closing brace.
const MAX_ENTRIES_IN_A_VALUE: usize = 8;
/// How many strings one field may draw on, and how long they may make it, so that they cannot blow it up.
pub const MAX_STRINGS_IN_A_FIELD: usize = 256;
pub const MAX_EXPANDED_BYTES: usize = 1 << 20;

struct Fault {
    at: usize,
    message: &'static str,
}

struct Cursor<'a> {
    text: &'a str,
    at: usize,
    /// The start of the field being read.
    field: usize,
    /// The first `%` that was stepped over.
    comment: Option<usize>,
}

enum Piece<'a> {
    Literal(&'a str),
    Name(&'a str),
}

impl<'a> Cursor<'a> {
    fn new(text: &'a str, at: usize) -> Self {
        Self { text, at, field: at, comment: None }
    }

    /// The next byte that is neither space nor comment.
    fn peek(&mut self) -> Option<u8> {
        loop {
            self.take_while(char::is_whitespace);
            match self.text.as_bytes().get(self.at) {
                Some(b'%') => {
                    self.comment.get_or_insert(self.at);
                    self.take_while(|c| c != '\n' && c != '\r')
                }
                next => return next.copied(),
            };
        }
    }

    fn eat(&mut self, wanted: u8) -> bool {
        let is_next = self.peek() == Some(wanted);
        self.at += usize::from(is_next);
        is_next
    }

    fn take_while(&mut self, keep: impl Fn(char) -> bool) -> &'a str {
        let rest = &self.text[self.at..];
        let taken = &rest[..rest.find(|c| !keep(c)).unwrap_or(rest.len())];
        self.at += taken.len();
        taken
    }

    fn name(&mut self) -> &'a str {
        self.peek();
        self.take_while(|c| {
            !c.is_ascii_whitespace() && !matches!(c, '"' | '#' | '%' | '(' | ')' | ',' | '=' | '{' | '}' | '@')
        })
    }

    fn fault<T>(&self, message: &'static str) -> Result<T, Fault> {
        Err(Fault { at: self.at, message })
    }

    /// The inside of the braces or quotes that start here.
    fn delimited(&mut self, closer: u8, max_entries: usize) -> Result<&'a str, Fault> {
        let (bytes, start) = (self.text.as_bytes(), self.at + 1);
        let (mut depth, mut entries, mut counted) = (0, 0, start);
        for at in memchr::memchr3_iter(b'{', b'}', closer, &bytes[start..]).map(|at| start + at) {
            entries +=
                memchr::memchr_iter(b'@', &bytes[counted..at]).filter(|at| bytes[counted + at - 1] == b'\n').count();
            counted = at;
            match bytes[at] {
                _ if entries > max_entries => break,
                // `\"` inside quotes is an error to BibTeX, but can only be meant as an umlaut.
                b'"' if bytes[at - 1] == b'\\' => {}
                byte if byte == closer && depth == 0 => {
                    self.at = at + 1;
                    return Ok(&self.text[start..at]);
                }
                b'{' => depth += 1,
                b'}' if depth == 0 => break,
                b'}' => depth -= 1,
                _ => {}
            }
        }
        self.fault("this value is never closed")
    }

    /// Pieces joined by `#`.
    fn value(&mut self, mut visit: impl FnMut(Piece<'a>)) -> Result<Range<usize>, Fault> {
        self.peek();
        let start = self.at;
        loop {
            visit(match self.peek() {
                Some(b'{') => Piece::Literal(self.delimited(b'}', MAX_ENTRIES_IN_A_VALUE)?),
                Some(b'"') => Piece::Literal(self.delimited(b'"', MAX_ENTRIES_IN_A_VALUE)?),
                _ => match self.name() {
                    "" => return self.fault("a value is missing here"),
                    name => Piece::Name(name),
                },
            });
            let end = self.at;
            if !self.eat(b'#') {
                return Ok(start..end);
            }
        }
    }

    /// `name = value` pairs up to the closer. A missing comma is reported, and the fields after it are still read.
    fn fields(&mut self, closer: u8, mut visit: impl FnMut(&'a str, Range<usize>)) -> Result<Option<Fault>, Fault> {
        let (mut slip, mut has_comma) = (None, true);
        loop {
            while self.eat(b',') {
                has_comma = true;
            }
            if self.eat(closer) {
                return Ok(slip);
            }
            if matches!(self.peek(), None | Some(b'@')) {
                return Err(Fault {
                    at: self.field,
                    message: "the entry is never closed; a brace may be missing in this field",
                });
            }
            self.field = self.at;
            let name = self.name();
            if name.is_empty() || !self.eat(b'=') {
                return Err(Fault { at: self.field, message: "expected a field here, such as `year = {2020}`" });
            }
            if !std::mem::take(&mut has_comma) {
                slip.get_or_insert(Fault { at: self.field, message: "a comma is missing before this field" });
            }
            visit(name, self.value(|_| {})?);
        }
    }
}

pub fn scan(range: Range<usize>, index: &mut Index) {
    index.ignores_case = true;
    let source = Arc::clone(&index.source);
    let text = &source.text()[..range.end];
    let (mut at, mut commented_until) = (range.start, 0);
    while let Some(found) = memchr::memchr2(b'@', b'%', &text.as_bytes()[at..]) {
        let start = at + found;
        at = start + 1;
        if text.as_bytes()[start] == b'%' {
            if start >= commented_until {
                commented_until =
                    memchr::memchr2(b'\n', b'\r', &text.as_bytes()[start..]).map_or(text.len(), |end| start + end);
            }
            continue;
        }
        let mut cursor = Cursor::new(text, at);
        let kind = cursor.name();
        let closer = match cursor.peek() {
            Some(b'{') => b'}',
            Some(b'(') => b')',
            _ => continue,
        };
        if kind.eq_ignore_ascii_case("comment") {
            if start >= commented_until && cursor.delimited(closer, 10_000).is_ok() {
                commented_until = cursor.at;
            }
        } else if !kind.is_empty()
            && kind.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_' || byte == b'-')
        {
            cursor.at += 1;
            let is_commented = start < commented_until;
            let end = scan_entry(cursor, start, &kind.to_ascii_lowercase(), closer, is_commented, index);
            at = if is_commented { at } else { end };
        }
    }
}

/// Returns where to go on from.
fn scan_entry(
    mut cursor: Cursor,
    start: usize,
    kind: &str,
    closer: u8,
    is_commented: bool,
    index: &mut Index,
) -> usize {
    let text = cursor.text;
    let mut record = Record { is_commented, ..Record::default() };
    let outcome = match kind {
        "preamble" => cursor.value(|_| {}).map(|_| None),
        "string" => cursor.fields(closer, |name, value| index.strings.extend([(name.to_lowercase(), value)])),
        _ => {
            cursor.take_while(char::is_whitespace);
            let key_start = cursor.at;
            let key = cursor.take_while(|c| !c.is_whitespace() && c != ',' && (closer != b'}' || c != '}'));
            let is_a_field = key.contains('=') && regex!(r"^[A-Za-z]+=").is_match(key);
            let has_key = !key.is_empty() && !is_a_field && cursor.peek() != Some(b'=');
            if has_key {
                record.key = key_start..key_start + key.len();
            }
            match cursor.peek() {
                _ if !has_key => Err(Fault { at: start, message: "this entry has no key" }),
                // Its fields are commented out too.
                _ if is_commented && text[record.key.end..cursor.at].contains('\n') => Ok(None),
                Some(next) if next != b',' && next != closer => Err(Fault {
                    at: key_start,
                    message: "a comma must follow the key, which cannot have a space in it",
                }),
                _ => cursor.fields(closer, |name, value| {
                    if name.eq_ignore_ascii_case("ids") {
                        record.aliases.extend(keys_in(text, value).map(|key| text[key].to_owned()));
                    }
                }),
            }
        }
    };
    let next_entry =
        |from: usize| regex!(r"(?m)^[ \t]*@\w+\s*[{(]").find_at(text, from).map_or(text.len(), |next| next.start());
    let (end, fault) = match outcome {
        Ok(slip) => (cursor.at, slip),
        Err(fault) => (if is_commented { cursor.at } else { next_entry(cursor.field.max(start + 1)) }, Some(fault)),
    };
    let number = (!record.key.is_empty()).then_some(index.records.len());
    if let Some(Fault { at, message }) = fault.filter(|_| !is_commented) {
        let length = text[at..].split(char::is_whitespace).next().map_or(0, str::len);
        index.report(at..at + length, message, number);
    }
    if let Some(number) = number {
        index.comments.extend(cursor.comment.filter(|_| !is_commented).map(|at| (at, number)));
        index.records.push(Record { whole: start..end, ..record });
    }
    end
}

fn keys_in(text: &str, value: Range<usize>) -> impl Iterator<Item = Range<usize>> {
    regex!(r#"[^\s,{}"]+"#)
        .find_iter(&text[value.clone()])
        .map(move |key| value.start + key.start()..value.start + key.end())
}

/// Visits the fields of an entry, as far as they can be read.
fn visit_fields<'a>(index: &'a Index, record: &Record, visit: impl FnMut(&'a str, Range<usize>)) {
    let text = &index.source.text()[..record.whole.end.max(record.key.end)];
    let closer = if text[record.whole.start..record.key.start].contains('(') { b')' } else { b'}' };
    // Any fault was reported by the scan.
    Cursor::new(text, record.key.end).fields(closer, visit).ok();
}

/// Some of an entry's own values as they are written, which is much quicker than reading them all.
pub fn written<'a, const N: usize>(index: &'a Index, record: &Record, names: [&str; N]) -> [&'a str; N] {
    let mut values = [""; N];
    visit_fields(index, record, |name, value| {
        if let Some(at) = names.iter().position(|wanted| name.eq_ignore_ascii_case(wanted)) {
            let value = &index.source.text()[value];
            values[at] =
                value.strip_prefix(['{', '"']).and_then(|inner| inner.strip_suffix(['}', '"'])).unwrap_or(value);
        }
    });
    values
}

/// An entry's own fields, with their strings expanded.
pub fn fields(index: &Index, record: &Record, bibliography: &Bibliography) -> Fields {
    let mut fields = Fields::default();
    let opening = &index.source.text()[record.whole.start..record.key.start];
    fields.add(TYPE, opening.trim_matches(|c: char| !c.is_alphabetic()));
    visit_fields(index, record, |name, value| {
        let mut expansion = Expansion { bibliography, text: String::new(), strings: 0, is_cut: false };
        expansion.add(index, value.start);
        if expansion.is_cut {
            fields.add(CUT, name);
        }
        fields.add(&name.to_ascii_lowercase(), expansion.text);
    });
    fields
}

struct Expansion<'a> {
    bibliography: &'a Bibliography,
    text: String,
    strings: usize,
    is_cut: bool,
}

impl Expansion<'_> {
    fn add(&mut self, index: &Index, at: usize) {
        let visit = |piece| match piece {
            Piece::Literal(literal) => self.text.push_str(literal),
            Piece::Name(name) => match self.bibliography.string(name) {
                Some((index, value)) => {
                    self.strings += 1;
                    self.is_cut |=
                        self.strings > MAX_STRINGS_IN_A_FIELD || self.text.len() + value.len() > MAX_EXPANDED_BYTES;
                    if !self.is_cut {
                        self.add(index, value.start);
                    }
                }
                None => self.text.push_str(name),
            },
        };
        Cursor::new(index.source.text(), at).value(visit).ok();
    }
}

pub fn links(index: &Index, record: &Record) -> Vec<Span> {
    let mut links = Vec::new();
    visit_fields(index, record, |name, value| {
        if ["crossref", "xref", "xdata", "related", "entryset"].iter().any(|link| name.eq_ignore_ascii_case(link)) {
            links.extend(keys_in(index.source.text(), value).map(|key| index.source.span(key)));
        }
    });
    links
}
