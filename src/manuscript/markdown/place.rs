//! The abstract's place: a key of the front matter, or a section.

use super::front_matter::{self, Metadata};
use crate::manuscript::slot::Comment;
use crate::manuscript::{Format, Manuscript, Slot};
use crate::text::Span;

const INDENT: &str = "  ";

pub fn slot(manuscript: &Manuscript) -> Slot {
    let root = &manuscript.root;
    match (&manuscript.landmarks.opening, front_matter::blocks(root.text()).first()) {
        (Some(opening), _)
            if let Some(field) =
                Metadata::parse(opening.clone()).fields().first().filter(|field| field.name == "abstract") =>
        {
            let space = if opening.source.text()[..field.value.start].ends_with(':') { " " } else { "" };
            Slot {
                surroundings: opening.clone(),
                ..in_yaml(opening.source.span(field.value.clone())).framed(format!("{space}|\n"), "")
            }
        }
        (Some(heading), _) => {
            let slot = match manuscript.abstract_text(false).filter(|text| text.path() == heading.path()) {
                Some(text) => Slot::new(whole_lines(&text), Format::Markdown),
                None => Slot::new(heading.source.span(heading.range.end..heading.range.end), Format::Markdown)
                    .framed("\n\n", ""),
            };
            Slot { surroundings: heading.source.span(heading.range.start..slot.span.range.end), ..slot }
        }
        (None, Some(block)) => in_yaml(root.span(block.end..block.end)).framed("abstract: |\n", "\n"),
        (None, None) => in_yaml(root.span(0..0)).framed("---\nabstract: |\n", "\n---\n\n"),
    }
}

fn in_yaml(span: Span) -> Slot {
    Slot { indent: INDENT.into(), comment: Comment::Yaml, ..Slot::new(span, Format::Markdown) }
}

/// A paragraph is whole lines, and so are the markup and the citations at its ends.
fn whole_lines(span: &Span) -> Span {
    let text = span.source.text();
    let start = text[..span.range.start].rfind('\n').map_or(0, |at| at + 1);
    span.source.span(start..span.range.end + text[span.range.end..].lines().next().unwrap_or_default().len())
}
