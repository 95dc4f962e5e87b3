//! Blocks into the parts of a paper.

use std::mem::take;

use itertools::Itertools;

use super::blocks::{self, Block, Body, ends_sentence, same_size};
use super::prose::{Flow, Spelling};
use super::roles::{Role, is_customary, is_keywords, role, summary_label};
use super::{Extracted, Section, letters, references};
use crate::text::regex;

/// An abstract may come after a cover page.
const LAST_SUMMARY_PAGE: u32 = 2;
/// In letters: a paragraph this long, ending in a stop, is no list of authors.
const MIN_PARAGRAPH: usize = 150;
/// In letters: an abstract with no heading after it is taken to end with the paragraph that reaches this length.
const MAX_SUMMARY: usize = 2500;
/// In letters: anything shorter in large type is a logo or an initial.
const MIN_TITLE: usize = 5;
/// In ems: the most from one line of a title to the next.
const TITLE_PITCH: f64 = 1.8;

pub fn assemble(blocks: &[Block], body: &Body, margin: Vec<String>) -> Extracted {
    let mut outline = Outline { body, spelling: Spelling::of(blocks), front: Vec::new(), paper: Extracted::default() };
    let (head, rest) = blocks.split_at(front_length(blocks, body));
    outline.read_title(head);
    outline.front.extend(head.iter().filter(|block| block[0].page == 1).map(|block| blocks::text(block)));
    let length = outline.read_summary(rest);
    outline.read_sections(&rest[length..]);
    let front = outline.front.into_iter().chain(margin).filter(|text| !text.is_empty()).join("\n");
    Extracted { front, ..outline.paper }
}

/// How many blocks come before the abstract, or before the text if there is no abstract.
fn front_length(blocks: &[Block], body: &Body) -> usize {
    let opens_text = |index: usize| {
        matches!(role(blocks[index], body), Role::Heading(name) if is_customary(&name))
            || references::extent(&blocks[index..], body).is_some()
    };
    let early = blocks.iter().take_while(|block| block[0].page <= LAST_SUMMARY_PAGE).count();
    let end = (0..early).find(|&index| opens_text(index));
    let early = &blocks[..end.unwrap_or(early)];
    let is_paragraph = |block: &Block| {
        let text = blocks::text(block);
        let lower_case = text.split(' ').filter(|word| word.starts_with(char::is_lowercase)).count();
        letters(&text) > MIN_PARAGRAPH && 2 * lower_case > text.split(' ').count() && !text.contains('@')
    };
    let labelled = early.iter().position(|block| summary_label(&block[0].text).is_some());
    let unlabelled = || {
        let index = early.iter().position(is_paragraph)?;
        // A numbered heading just above shows that this is the text already.
        Some(
            index
                - usize::from(index > 1 && regex!(r"^(1|I)\.? \p{Lu}[^,]*$").is_match(&blocks::text(early[index - 1]))),
        )
    };
    labelled.or_else(unlabelled).or(end).unwrap_or(early.len().min(1))
}

struct Outline<'a> {
    body: &'a Body,
    spelling: Spelling,
    front: Vec<String>,
    paper: Extracted,
}

impl Outline<'_> {
    /// The title is the first of the largest blocks.
    fn read_title(&mut self, head: &[Block]) {
        let is_candidate = |block: &&Block| {
            letters(&blocks::text(block)) >= MIN_TITLE && !regex!(r"^arXiv:|^https?:").is_match(&block[0].text)
        };
        let candidates = head.iter().filter(is_candidate).collect_vec();
        let size = candidates.iter().map(|block| block[0].size).fold(0.0, f64::max);
        let mut largest = candidates.into_iter().skip_while(|block| !same_size(block[0].size, size));
        let Some(first) = largest.next() else { return };
        let mut lines = first.iter().collect_vec();
        // A title's lines may be set further apart than those of the text.
        for block in largest {
            let (above, line) = (lines[lines.len() - 1], &block[0]);
            if !same_size(line.size, above.size) || !(0.0..TITLE_PITCH * size).contains(&(line.y - above.y)) {
                break;
            }
            lines.extend(*block);
        }
        let mut title = String::new();
        for line in lines {
            self.spelling.append(&mut title, &line.text);
        }
        self.paper.title = title.trim_end_matches(['*', '∗', '†', '‡', '⋆', ' ']).to_owned();
    }

    /// Reads the abstract that the blocks start with, and says how many of them it took.
    fn read_summary(&mut self, blocks: &[Block]) -> usize {
        let mut flow = Flow::default();
        let (mut size, mut length, mut is_closed, mut taken) = (None, 0, false, 0);
        for (index, block) in blocks.iter().enumerate() {
            let label = summary_label(&block[0].text).filter(|_| index == 0);
            let text = blocks::text(block);
            let role = role(block, self.body);
            let is_over = matches!(role, Role::Heading(_))
                || is_keywords(&text)
                || references::extent(&blocks[index..], self.body).is_some()
                || (is_closed && length > MAX_SUMMARY)
                || (is_closed && size.is_some_and(|size| !same_size(size, block[0].size)));
            if is_over && label.is_none() {
                break;
            }
            taken += 1;
            if label == Some(text.len()) {
                continue;
            }
            let is_text = label.is_some() || matches!(role, Role::Prose | Role::Note);
            if is_text && same_size(*size.get_or_insert(block[0].size), block[0].size) {
                flow.push(block, label.unwrap_or(0), &self.spelling);
                length += letters(&text);
                is_closed = ends_sentence(&text);
                // Without a label, nothing shows that a second paragraph is part of the abstract.
                if is_closed && summary_label(&blocks[0][0].text).is_none() {
                    break;
                }
            } else if block[0].page == 1 {
                self.front.push(text);
            }
        }
        self.paper.summary = flow.finish();
        taken
    }

    fn read_sections(&mut self, mut blocks: &[Block]) {
        let mut draft = Draft::default();
        while let Some(&block) = blocks.first() {
            if let Some(length) = references::extent(blocks, self.body) {
                self.paper.references.extend(references::split(&blocks[..length], &self.spelling));
                blocks = &blocks[length..];
                continue;
            }
            blocks = &blocks[1..];
            let is_first_page = block[0].page == 1;
            match role(block, self.body) {
                _ if is_first_page && is_keywords(&block[0].text) => self.front.push(blocks::text(block)),
                Role::Heading(name) if heads_text(block, blocks, self.body) => {
                    self.paper.sections.extend(take(&mut draft).finish());
                    // Only after the references is a first "A" surely an appendix's letter.
                    let is_lettered = !self.paper.references.is_empty() && regex!(r"^[A-H] \p{Lu}").is_match(&name);
                    draft.name = if is_lettered { name[2..].to_owned() } else { name };
                }
                Role::Prose => draft.text.push(block, 0, &self.spelling),
                Role::Formula => draft.text.skip_formula(),
                Role::Note | Role::Debris if is_first_page => self.front.push(blocks::text(block)),
                Role::Note | Role::Caption => {
                    if !block[0].text.starts_with(char::is_lowercase) {
                        draft.asides.close();
                    }
                    draft.asides.push(block, 0, &self.spelling);
                }
                Role::Heading(_) | Role::Debris => {}
            }
        }
        self.paper.sections.extend(draft.finish());
    }
}

/// A label in a figure can look like an unnumbered heading, but no paragraph starts under it.
fn heads_text(heading: Block, rest: &[Block], body: &Body) -> bool {
    regex!(r"^[\d.]+ |^[A-Z]+[.\d]+ ").is_match(&heading[0].text)
        || is_customary(&heading[0].text)
        || rest.first().is_some_and(|next| {
            !next[0].text.starts_with(char::is_lowercase)
                && matches!(role(next, body), Role::Prose | Role::Note | Role::Heading(_))
        })
}

/// A section being read. Captions and footnotes wait apart, so that they do not cut into a sentence.
#[derive(Default)]
struct Draft {
    name: String,
    text: Flow,
    asides: Flow,
}

impl Draft {
    fn finish(self) -> Option<Section> {
        let mut sentences = self.text.finish();
        sentences.extend(self.asides.finish());
        (!sentences.is_empty()).then_some(Section { name: self.name, sentences })
    }
}
