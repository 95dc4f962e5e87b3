//! One file: its metadata, its text, and the files that it includes.

use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

use itertools::Itertools;
use pulldown_cmark::{Event, Tag};

use super::front_matter::{self, Metadata, strings};
use super::project::Flavour;
use super::writing::Writer;
use super::{Reader, citations, live};
use crate::manuscript::files::{MAX_INCLUDE_DEPTH, MAX_INCLUDES};
use crate::manuscript::{Citation, MAX_TEXT_BYTES, Part};
use crate::text::{Source, Span, regex};

impl Reader<'_> {
    pub(super) fn read_file(&mut self, source: &Arc<Source>, folder: &Path) {
        self.manuscript.add_file(source);
        self.open.push(Arc::clone(source));
        self.note_labels(source.text());
        let blocks = front_matter::blocks(source.text());
        for block in &blocks {
            self.read_metadata(&Metadata::parse(source.span(block.clone())), folder);
        }
        let text = live::common_mark(source.text(), &blocks, self.project.flavour);
        let mut includes = self.directives(source, &text, folder).into_iter().peekable();
        let mut writer = Writer::new(source, &text, 0, citations::groups(&text));
        for (event, range) in live::parser(&text).into_offset_iter() {
            while let Some(name) = includes.next_if(|name| name.range.start < range.start) {
                writer.cite_before(name.range.start, self);
                self.include(name, folder);
            }
            writer.write(&event, range, self);
        }
        writer.cite_before(text.len(), self);
        includes.for_each(|name| self.include(name, folder));
        self.open.pop();
    }

    fn read_metadata(&mut self, metadata: &Metadata, folder: &Path) {
        self.note_kinds(metadata);
        self.apply(metadata, folder);
        for name in strings(&metadata.value["metadata-files"]) {
            if let Some(file) = self.files.probe(&folder.join(name)) {
                self.apply(&Metadata::parse(file.whole()), folder);
            }
        }
        let source = &metadata.span.source;
        for field in metadata.fields() {
            let value = source.span(field.value.clone());
            match field.name {
                "nocite" => {
                    self.manuscript.may_cite_more |= value.text().contains("@*");
                    for key in citations::pandoc(value.text()).into_iter().flat_map(|group| group.keys) {
                        let span = source.span(field.value.start + key.start..field.value.start + key.end);
                        self.manuscript.citations.push(Citation {
                            key: span.text().into(),
                            span,
                            is_conditional: false,
                            mark: None,
                        });
                    }
                }
                "title" => {
                    if self.manuscript.title.is_empty() {
                        self.manuscript.title = metadata.value["title"].as_str().unwrap_or_default().into();
                        self.manuscript.landmarks.title = Some(source.span(field.whole));
                    }
                    self.read_value(&value, Part::Label);
                }
                "abstract" => self.read_abstract(source.span(field.whole), &value, folder),
                "parts" => {
                    if let Some((whole, value)) = front_matter::nested(&source.span(field.whole), "abstract") {
                        self.read_abstract(whole, &value, folder);
                    }
                }
                "subtitle" | "thanks" | "description" | "acknowledgements" | "acknowledgments" => {
                    self.read_value(&value, Part::Aside);
                }
                _ => {}
            }
        }
    }

    /// The value is the abstract, or names the file that is.
    fn read_abstract(&mut self, field: Span, value: &Span, folder: &Path) {
        let name = regex!(r#"^[\s|>"']*(?:\{\{<\s*include\s+)?([^\s"']+\.[rRq]?md)(?:\s*>\}\})?["']?$"#)
            .captures(value.text());
        let file = name.and_then(|name| self.files.probe(&folder.join(&name[1])));
        match file.filter(|file| self.open.iter().all(|open| open.path() != file.path())) {
            Some(file) => {
                self.manuscript.landmarks.opening.get_or_insert(file.span(0..0));
                self.manuscript.prose.enter(Part::Abstract);
                self.read_file(&file, folder);
                self.manuscript.prose.leave();
            }
            None => {
                self.manuscript.landmarks.opening.get_or_insert(field);
                self.read_value(value, Part::Aside);
            }
        }
    }

    /// Pandoc reads a metadata value as Markdown.
    fn read_value(&mut self, value: &Span, part: Part) {
        // Without its block indicator and its line ends, it is one paragraph however it is indented.
        let text = value.text().replace(['\r', '\n'], " ");
        let inside = text.trim_start_matches(['|', '>', '-', '+', ' ', '"', '\'']);
        let (base, inside) = (value.range.end - inside.len(), inside.trim_end_matches(['"', '\'']));
        let mut writer = Writer::new(&value.source, inside, base, citations::groups(inside));
        self.manuscript.prose.enter(part);
        live::parser(inside).into_offset_iter().for_each(|(event, range)| writer.write(&event, range, self));
        writer.cite_before(inside.len(), self);
        self.manuscript.prose.leave();
    }

    /// Takes in what `{bibliography}` directives name, and returns the names of the included files.
    fn directives(&mut self, source: &Arc<Source>, text: &str, folder: &Path) -> Vec<Span> {
        let directive = regex!(
            r#"(?mRx) ^[\ \t]*\{\{<\s*include\s+"?([^">\r\n]+?)"?\s*>\}\}
                    | ^[\ \t]*(?:`{3,}|:{3,})\{include\}[\ \t]+(\S.*?)[\ \t]*$
                    | ^[\ \t]*`{3,}\{r\b.*\bchild\s*=\s*(?:c\(([^()]*)\)|(['"][^'"]+['"]))
                    | ^\#\|\s*child:[\ \t]*(.+)
                    | ^[\ \t]*(?:`{3,}|:{3,})\{bibliography\}[\ \t]+(\S.*?)[\ \t]*$"#
        );
        let code = live::parser(text)
            .into_offset_iter()
            .filter(|(event, _)| matches!(event, Event::Start(Tag::CodeBlock(_))))
            .map(|(_, range)| range);
        let comments = regex!(r"(?s)<!--.*?-->").find_iter(text).map(|comment| comment.range());
        // A chunk that R runs is not dead, though it is code.
        let is_chunk = |range: &Range<usize>| regex!(r"^\s*`+\{r\b").is_match(&text[range.clone()]);
        let mut dead = code.filter(|range| !is_chunk(range)).merge_by(comments, |a, b| a.start <= b.start).peekable();
        let mut includes = Vec::new();
        for found in directive.captures_iter(source.text()) {
            let start = found.get_match().start() + (found[0].len() - found[0].trim_start().len());
            while dead.next_if(|range| range.end <= start).is_some() {}
            let Some((group, names)) =
                found.iter().enumerate().skip(1).find_map(|(group, names)| Some((group, names?)))
            else {
                continue;
            };
            if dead.peek().is_some_and(|range| range.start < start) {
                continue;
            }
            match group {
                1 | 2 => includes.push(source.span(names.range())),
                6 => self.add_database(names.as_str(), folder, source.span(names.range())),
                _ => {
                    let each = regex!(r#"(?i)[^\s'",\[][^'",]*\.[rq]?md"#).find_iter(names.as_str());
                    includes
                        .extend(each.map(|name| source.span(names.start() + name.start()..names.start() + name.end())));
                }
            }
        }
        includes
    }

    fn include(&mut self, place: Span, folder: &Path) {
        let name = place.text().to_owned();
        // Quarto resolves a nested include from the outermost file's folder; the others from the including file's.
        let own = place.path().parent().filter(|_| self.open.len() > 1).unwrap_or(folder);
        let folders = if self.project.flavour == Flavour::Quarto { [folder, own] } else { [own, folder] };
        let paths = match name.strip_prefix('/') {
            Some(from_top) => vec![self.project.folder.join(from_top)],
            None => folders.iter().map(|folder| folder.join(&name)).collect(),
        };
        self.opened += 1;
        let message = match paths.iter().find_map(|path| self.files.read(path).transpose()) {
            Some(Ok(source)) if self.open.iter().any(|open| open.path() == source.path()) => {
                format!("{name} includes itself")
            }
            Some(Ok(_)) if self.open.len() > MAX_INCLUDE_DEPTH => {
                format!("{name} is past the limit of {MAX_INCLUDE_DEPTH} nested files")
            }
            Some(Ok(_)) if self.opened == MAX_INCLUDES => {
                format!("{name} is past the limit of {MAX_INCLUDES} inclusions")
            }
            Some(Ok(_)) if self.opened > MAX_INCLUDES => return,
            Some(Ok(source)) if self.included_bytes + source.text().len() as u64 > MAX_TEXT_BYTES => {
                format!("{name} is past the limit of {} MB of included text", MAX_TEXT_BYTES >> 20)
            }
            Some(Ok(source)) => {
                self.included_bytes += source.text().len() as u64;
                return self.read_file(&source, folder);
            }
            Some(Err(error)) => format!("cannot read {name}: {error:#}"),
            None => format!("{name} was not found"),
        };
        self.manuscript.add_missing(place, message, false);
    }
}
