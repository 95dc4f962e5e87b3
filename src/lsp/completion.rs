//! Completes a key from any words of its key, title, authors or year, or from the sentence that it is for.

use anyhow::Result;
use itertools::Itertools;
use tower_lsp::lsp_types::{
    CompletionItem, CompletionItemKind, CompletionItemLabelDetails, CompletionList, Documentation,
    TextDocumentPositionParams, TextEdit,
};

use super::context::Context;
use super::markup;
use crate::bibliography::Found;
use crate::manuscript::{Citation, Format, as_written};
use crate::text::{Span, content_stems, regex};
use crate::workspace::Analysis;

const MAX_ITEMS: usize = 100;
/// How far back from the cursor a citation's start is looked for.
const REACH: usize = 4096;
const PROBE: &str = "citanceprobe";

pub fn complete(context: &Context, at: &TextDocumentPositionParams) -> Result<Option<CompletionList>> {
    let Context { session, .. } = context;
    let file = session.file(&at.text_document.uri);
    let source = session.workspace.source(&file)?;
    let offset = session.offset(&source, at.position);
    let Some((typed, closer)) = file.format.and_then(|format| key_being_typed(&source.span(offset..offset), format))
    else {
        return Ok(None);
    };
    // Only the reader knows the author's macros and what is commented out, so ask it whether a key here would be cited.
    let supposed = session.workspace.suppose(&file, source.edit(typed.range.clone(), &format!("{PROBE}{closer}")))?;
    let Some(analysis) = supposed else { return Ok(None) };
    let Some(citation) = analysis.manuscript.citations.iter().find(|citation| citation.key == PROBE) else {
        return Ok(None);
    };

    let query = &source.text()[typed.range.start..offset];
    let supporting = query.trim().is_empty().then(|| by_support(context, &analysis, citation)).flatten();
    let ranked = supporting.unwrap_or_else(|| analysis.bibliography.search(query, MAX_ITEMS));
    let items = ranked.into_iter().enumerate().map(|(rank, found)| {
        let words = found.search_text();
        let entry = analysis.bibliography.read(found);
        let description = [entry.byline(), entry.year.map(|year| year.to_string())].into_iter().flatten().join(" ");
        CompletionItem {
            label: found.key().into(),
            label_details: Some(CompletionItemLabelDetails { detail: None, description: Some(description) }),
            kind: Some(CompletionItemKind::REFERENCE),
            documentation: Some(Documentation::MarkupContent(markup::markdown([markup::heading(&entry, [])]))),
            detail: Some(entry.title),
            // It has been matched already, and must survive the client's own filter.
            filter_text: Some(if found.key().starts_with(query) {
                format!("{} {words}", found.key())
            } else {
                format!("{query} {words}")
            }),
            sort_text: Some(format!("{rank:03}")),
            text_edit: Some(TextEdit::new(session.range(&typed), as_written(found.key(), &typed)).into()),
            ..CompletionItem::default()
        }
    });
    Ok(Some(CompletionList { is_incomplete: true, items: items.collect() }))
}

/// What a completion would replace if the cursor is in a citation, and what that citation still lacks to be closed.
fn key_being_typed(cursor: &Span, format: Format) -> Option<(Span, &'static str)> {
    let (text, offset) = (cursor.source.text(), cursor.range.start);
    let (before, after) = (&text[text.floor_char_boundary(offset.saturating_sub(REACH))..offset], &text[offset..]);
    let in_braces = regex!(r"\{(?:[^{}]*[,\n])?[ \t]*([^{},\\%\n]*)$");
    let in_role = regex!(r"\{(?:foot)?cite[:\w]*\}`(?:[^`\n]*[,;}])? *([^`,;{}\n]*)$");
    let rest_of_key = regex!(r"^[^\s,;{}\]`\\%]*");
    let (typed, rest, closer) = match format {
        Format::Latex => (
            in_braces.captures(before)?,
            rest_of_key,
            if regex!(r"^[^\s,{}\\]*\s*(?:[,%][^{}\\]*)?\}").is_match(after) { "" } else { "}" },
        ),
        Format::Markdown if let Some(typed) = in_role.captures(before) => {
            (typed, rest_of_key, if regex!(r"^[^`\n]*`").is_match(after) { "" } else { "`" })
        }
        Format::Markdown => (
            regex!(r"@\{?([^\s@\[\];,{}]*)$").captures(before)?,
            regex!(r"^(?:[:./-]?\w)*"),
            if regex!(r"@\{[^\s{}]*$").is_match(before) && !regex!(r"^\S*\}").is_match(after) { "}" } else { "" },
        ),
    };
    // What follows the cursor in an open citation is the author's prose.
    let rest = if closer.is_empty() { rest.find(after)?.end() } else { 0 };
    Some((cursor.source.span(offset - typed[1].len()..offset + rest), closer))
}

/// The entries that best support the sentence, if it says anything yet and the models can be run.
fn by_support<'a>(context: &Context, analysis: &'a Analysis, citation: &Citation) -> Option<Vec<Found<'a>>> {
    let citance = analysis.manuscript.citance(citation).filter(|citance| !content_stems(&citance.words).is_empty())?;
    let candidates = context.engine.runtime.is_at_hand().then(|| context.engine.candidates(analysis, &citance))?;
    Some(candidates.ok()?.into_iter().map(|candidate| candidate.entry).collect())
}
