//! The abstract's place in its file, from tree-sitter's syntax tree.
//!
//! The reader knows which text TeX would set, but not how the source nests. An edit must respect that nesting.

use std::collections::HashMap;
use std::ops::Range;

use itertools::Itertools;
use parking_lot::Mutex;
use tree_sitter::{Node, Parser, Tree};

use super::lexer::{Kind, Lexer};
use super::new_place::{self, end_of_line};
use crate::manuscript::slot::Comment;
use crate::manuscript::{Manuscript, Slot};
use crate::text::{Span, regex};

pub fn slot(manuscript: &Manuscript) -> Slot {
    let Some(opening) = &manuscript.landmarks.opening else { return new_place::slot(manuscript) };
    let tree = parse(opening);
    let container = tree.as_ref().and_then(|tree| container(tree, opening));
    if let Some(slot) =
        tree.as_ref().zip(container.as_ref()).and_then(|(tree, (_, body))| in_groups(tree, opening, body))
    {
        return slot;
    }
    let is_inside = |text: &Span| {
        text.path() != opening.path() || container.as_ref().is_none_or(|(_, body)| body.contains(&text.range.start))
    };
    let mut slot = match (manuscript.abstract_text(container.is_some()).filter(is_inside), &container) {
        (Some(text), _) => {
            let end =
                container.as_ref().filter(|_| text.path() == opening.path()).map_or(usize::MAX, |(_, body)| body.end);
            let slot =
                Slot::new(whole_nodes(&text.source.span(text.range.start..text.range.end.min(end))), Comment::Tex);
            let (before, after) = unpaired_conditionals(slot.span.text());
            let before = before + &unpaired_braces(slot.span.text());
            slot.framed(before, after)
        }
        (None, Some((_, body))) => placeholder(&opening.source.span(body.clone())),
        (None, None) if opening.range.is_empty() => {
            Slot::new(end_of_line(&opening.source.whole()), Comment::Tex).framed("\n", "\n")
        }
        (None, None) => Slot::new(end_of_line(opening), Comment::Tex).framed("\n\n", "\n"),
    };
    if slot.span.path() == opening.path() {
        let around = container.map_or(opening.range.start..slot.span.range.end, |(whole, _)| whole);
        slot.surroundings = opening.source.span(around);
    }
    slot
}

/// The trees of one version of a file, by how much of it they are of.
#[derive(Default)]
struct Trees(Mutex<HashMap<usize, Option<Tree>>>);

/// The tree of the file up to a little past the span. A thesis in one file is too long to parse at each keystroke.
fn parse(span: &Span) -> Option<Tree> {
    const REACH: usize = 20_000;
    let (trees, text) = (span.source.derived(Trees::default), span.source.text());
    let end = text.floor_char_boundary(span.range.end + REACH);
    let parse = || {
        let mut parser = Parser::new();
        parser.set_language(&codebook_tree_sitter_latex::LANGUAGE.into()).ok()?;
        parser.parse(&text[..end], None)
    };
    trees.0.lock().entry(end).or_insert_with(parse).clone()
}

/// The environment or the command's group that `opening` opens: all of it, and its body.
fn container(tree: &Tree, opening: &Span) -> Option<(Range<usize>, Range<usize>)> {
    let last = tree.root_node().descendant_for_byte_range(opening.range.end.checked_sub(1)?, opening.range.end)?;
    let closer = if opening.text().ends_with('{') {
        last.parent()?.children(&mut tree.walk()).last().filter(|closer| closer.kind() == "}")
    } else {
        let environment =
            std::iter::successors(Some(last), Node::parent).find(|node| node.kind().ends_with("environment"));
        environment.filter(|node| node.start_byte() == opening.range.start)?.child_by_field_name("end")
    }?;
    (closer.start_byte() >= opening.range.end)
        .then(|| (opening.range.start..closer.end_byte(), opening.range.end..closer.start_byte()))
}

/// An abstract in several groups, as in `\abstract{context}{aims}{methods}{results}{conclusions}`.
///
/// The draft is shared out among those that hold a sentence, or else among all that are empty.
fn in_groups(tree: &Tree, opening: &Span, first: &Range<usize>) -> Option<Slot> {
    let text = opening.source.text();
    let next = |body: &Range<usize>| {
        let rest = text[body.end..].strip_prefix('}')?;
        let brace = body.end + super::structure::further_group(rest)?;
        container(tree, &opening.source.span(brace..brace + 1)).map(|(_, body)| body)
    };
    let groups = std::iter::successors(Some(first.clone()), next).collect_vec();
    let end = groups.last().filter(|_| groups.len() > 1)?.end;
    let (written, unwritten): (Vec<_>, Vec<_>) =
        groups.into_iter().partition(|body| regex!(r"\w\s+\S*\w.*\.|TODO").is_match(&text[body.clone()]));
    let empty = || unwritten.into_iter().filter(|body| text[body.clone()].trim().is_empty()).collect();
    let bodies = if written.is_empty() { empty() } else { written };
    Some(Slot {
        joints: bodies.iter().tuple_windows().map(|(a, b)| text[a.end..b.start].replace("\r\n", "\n")).collect(),
        surroundings: opening.source.span(opening.range.start..end + 1),
        ..Slot::new(opening.source.span(bodies.first()?.start..bodies.last()?.end), Comment::Tex)
    })
}

/// A body with no running text. Words such as "TODO" are an abstract still; comments and commands stay.
fn placeholder(body: &Span) -> Slot {
    let words = regex!(r"(?m)^[ \t]*([^%\\\s][^%\\\r\n]*)").captures(body.text()).and_then(|found| found.get(1));
    let start = body.range.start;
    match words {
        Some(words) => Slot::new(
            body.source.span(start + words.start()..start + words.start() + words.as_str().trim_end().len()),
            Comment::Tex,
        ),
        None => {
            let after = if body.text().trim_start_matches([' ', '\t']).starts_with(['\r', '\n']) { "" } else { "\n" };
            Slot::new(body.source.span(start..start), Comment::Tex).framed("\n", after)
        }
    }
}

/// What a replacement must say before and after itself in place of the `\fi`s and the `\if`s that the old text left unpaired.
fn unpaired_conditionals(old: &str) -> (String, String) {
    let (mut closed, mut open) = (String::new(), Vec::new());
    for found in
        regex!(r"(?m)%.*|\\%|\\(?:fi\b|if[a-zA-Z]*(?:\\[a-zA-Z]+)*\{?)").find_iter(old).map(|found| found.as_str())
    {
        match found {
            "\\fi" if open.pop().is_none() => closed.push_str("\\fi "),
            _ if found.starts_with("\\if") && found != "\\iff" && !found.ends_with('{') => open.push("\\iftrue"),
            _ => {}
        }
    }
    (closed, open.concat())
}

/// The braces that the old text closed or left open for the text around it.
fn unpaired_braces(old: &str) -> String {
    let mut braces = String::new();
    for (kind, brace, _) in Lexer::new(old, 0) {
        match kind {
            Kind::Close if braces.ends_with('{') => drop(braces.pop()),
            Kind::Open | Kind::Close => braces.push_str(brace),
            _ => {}
        }
    }
    braces
}

/// Widens the span so that it cuts through no group or formula.
fn whole_nodes(span: &Span) -> Span {
    let Range { start, end } = span.range;
    let widened = parse(span).and_then(|tree| {
        let common = tree.root_node().descendant_for_byte_range(start, end)?;
        let outermost = |at: usize| {
            let nodes = std::iter::successors(common.descendant_for_byte_range(at, at + 1), Node::parent)
                .take_while(|node| *node != common);
            let bracketed = nodes.filter(|node| {
                node.kind().contains("group") || node.kind().contains("formula") || node.kind().ends_with("environment")
            });
            bracketed.last().map(|node| {
                // The grammar takes any group after a command for its argument, so one that is whole is left alone.
                let is_cut = node.start_byte() < start || node.end_byte() > end;
                node.parent().filter(|parent| is_cut && parent.kind() == "generic_command").unwrap_or(node).byte_range()
            })
        };
        Some(
            outermost(start).map_or(start, |node| node.start)
                ..outermost(end.checked_sub(1)?).map_or(end, |node| node.end),
        )
    });
    span.source.span(widened.unwrap_or(start..end))
}
