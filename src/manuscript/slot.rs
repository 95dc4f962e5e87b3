//! Where the abstract lives, and the edit that puts a draft there.

use itertools::Itertools;

use super::prose::Part;
use super::sentence::typeset;
use super::{Format, Manuscript};
use crate::text::{Span, regex};

/// Lines are wrapped if the file's are, and then to at least this many columns.
const NARROWEST: usize = 60;
/// A file whose lines are commonly longer than this is not wrapped.
const WIDEST: usize = 120;

/// A shorter text before a longer one is a line of the title block.
const SHORTEST_ABSTRACT: usize = 25;

/// What a reader saw that bears on the abstract's place.
#[derive(Default)]
pub(super) struct Landmarks {
    pub title: Option<Span>,
    /// What opens the abstract: its environment, command, heading, key or file.
    pub opening: Option<Span>,
    /// What a new abstract would follow.
    pub predecessor: Option<Span>,
}

pub struct Slot {
    /// The text of the abstract, or the empty place for one.
    pub(super) span: Span,
    /// The abstract with what encloses it.
    pub(super) surroundings: Span,
    /// What must be written around a draft to make it an abstract here.
    pub(super) frame: (String, String),
    pub(super) indent: String,
    pub(super) comment: Comment,
}

#[derive(Clone, Copy)]
pub(super) enum Comment {
    Tex,
    Yaml,
    Html,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Placement {
    /// As the abstract, in place of any that there is.
    Replace,
    /// As a comment before the abstract.
    Comment,
}

impl Slot {
    pub(super) fn new(span: Span, format: Format) -> Self {
        let comment = if format == Format::Latex { Comment::Tex } else { Comment::Html };
        Self { surroundings: span.clone(), span, frame: Default::default(), indent: String::new(), comment }
    }

    pub(super) fn framed(self, before: impl Into<String>, after: impl Into<String>) -> Self {
        Self { frame: (before.into(), after.into()), ..self }
    }

    /// The abstract that a draft would replace.
    pub fn existing(&self) -> Option<&Span> {
        let text = self.span.text().trim();
        let is_blank = matches!(self.comment, Comment::Yaml) && matches!(text, "|" | ">" | "|-" | ">-" | "\"\"" | "''");
        (!text.is_empty() && !is_blank).then_some(&self.span)
    }

    /// The one edit that places the draft: what to replace, and with what.
    pub fn edit(&self, draft: &str, placement: Placement) -> (Span, String) {
        let (span, text) = match placement {
            Placement::Replace => {
                (self.span.clone(), format!("{}{}{}", self.frame.0, self.wrap(draft, &self.indent), self.frame.1))
            }
            Placement::Comment => {
                let (start, text) = match self.comment {
                    Comment::Tex => (self.span.range.start, self.wrap(draft, "% ") + "\n"),
                    Comment::Yaml => (self.surroundings.range.start, self.wrap(draft, "# ") + "\n"),
                    Comment::Html => (
                        self.span.range.start,
                        format!("<!--\n{}\n-->\n\n", self.wrap(&draft.replace("-->", "-- >"), "")),
                    ),
                };
                (self.span.source.span(start..start), text)
            }
        };
        (span, text.replace('\n', self.span.source.line_ending()))
    }

    fn wrap(&self, draft: &str, indent: &str) -> String {
        let lines = self.span.source.text().lines().filter(|line| line.split_whitespace().count() > 6);
        let widths = lines.map(|line| line.chars().count()).sorted_unstable().collect_vec();
        let usual = widths.get(widths.len() * 9 / 10).filter(|&&width| width <= WIDEST);
        let options = textwrap::Options::new(usual.map_or(usize::MAX, |&width| width.max(NARROWEST)));
        let options = options.initial_indent(indent).subsequent_indent(indent).break_words(false);
        textwrap::fill(draft, options.word_splitter(textwrap::WordSplitter::NoHyphenation))
    }
}

impl Manuscript {
    /// The source of the abstract's running text, without the title block, keywords or signatures around it.
    ///
    /// `is_enclosed` says that an environment ends it. Otherwise anything unusual between two paragraphs does.
    pub(super) fn abstract_text(&self, is_enclosed: bool) -> Option<Span> {
        // A second abstract, in another language perhaps, is left alone.
        let paragraphs = self.prose.paragraphs.iter().skip_while(|paragraph| paragraph.part != Part::Abstract);
        let first = paragraphs.take_while(|paragraph| matches!(paragraph.part, Part::Abstract | Part::Aside));
        let own = first
            .filter(|paragraph| paragraph.part == Part::Abstract)
            .filter_map(|paragraph| Some((typeset(&paragraph.text), paragraph.span()?)));
        let running = own
            .filter(|(text, _)| is_running_text(text))
            .skip_while(|(text, _)| !regex!(r"[.?!:。](?:\W|$)").is_match(text));
        let divider =
            regex!(r"\\(?:if[a-zA-Z]*[^a-zA-Z{]|[vh]fill|newpage|clearpage|(?:begin|end)\{(?:abstract|otherlanguage))");
        let harmless = regex!(
            r"^(?:[\s{}*_+~-]|\d+\.|%.*|\[[^\[\]]*@[^\[\]]*\]|\\(?:\\|item|par|noindent|cite\w*\{[^{}]*\}|(?:begin|end)\{(?:itemize|enumerate)\}))*$"
        );
        let join = |a: Span, b: Span| {
            let between = a.source.text().get(a.range.end..b.range.start).unwrap_or_default();
            let goes_on = if is_enclosed { !divider.is_match(between) } else { harmless.is_match(between) };
            a.through(&b).filter(|_| goes_on).ok_or((a, b))
        };
        let text = running
            .map(|(_, span)| span)
            .coalesce(join)
            .find_or_first(|run| run.text().split_whitespace().count() >= SHORTEST_ABSTRACT)?;
        // Keywords can follow on a new line of the same paragraph.
        let keywords =
            regex!(r"(?i)\s*(?:\\\\|\n)(?:[\s{*_]|\\[a-z]+|\[[^\]]*\])*(?:key ?words|index terms)\W{0,3}[:.—-]")
                .find(text.text());
        Some(
            text.source.span(
                text.range.start..keywords.map_or(text.range.end, |keywords| text.range.start + keywords.start()),
            ),
        )
    }
}

/// Whether it is neither a list of keywords nor mostly names: "A. Vale, Ph.D."
fn is_running_text(text: &str) -> bool {
    let capitalised = text.split(' ').filter(|word| word.starts_with(char::is_uppercase)).count();
    3 * capitalised <= 2 * text.split(' ').count() && !regex!(r"(?i)^(?:key ?words|index terms)").is_match(text)
}
