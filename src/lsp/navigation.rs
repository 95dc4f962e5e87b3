//! From a key to its entry, its reference spans and its citations.

use anyhow::Result;
use itertools::Itertools;
use tower_lsp::lsp_types::{GotoDefinitionResponse, Location, ReferenceParams, TextDocumentPositionParams};

use super::context::Context;

pub fn definition(context: &Context, at: &TextDocumentPositionParams) -> Result<Option<GotoDefinitionResponse>> {
    let entry = context.key_at(at)?.and_then(|key| Some(key.analysis.bibliography.find(&key.name)?.key_span()));
    Ok(entry.and_then(|entry| Some(vec![context.session.location(&entry)?].into())))
}

/// The places that the hover's links lead to, for editors that do not follow links.
pub fn implementation(context: &Context, at: &TextDocumentPositionParams) -> Result<Option<GotoDefinitionResponse>> {
    let Some(key) = context.key_at(at)? else { return Ok(None) };
    let (Some(citance), Some(cited)) = (key.citance(), context.cited(&key)?) else { return Ok(None) };
    Ok(Some(
        context
            .quotes(&cited.paper, &citance)?
            .spans
            .into_iter()
            .filter_map(|(location, _)| location)
            .collect_vec()
            .into(),
    ))
}

pub fn references(context: &Context, params: &ReferenceParams) -> Result<Option<Vec<Location>>> {
    let Some(key) = context.key_at(&params.text_document_position)? else { return Ok(None) };
    let entry = key
        .analysis
        .bibliography
        .find(&key.name)
        .filter(|_| params.context.include_declaration)
        .map(|entry| entry.key_span());
    let sharers = context.sharers(&key);
    let citations = sharers.iter().flat_map(|analysis| key.citations_in(analysis)).map(|citation| &citation.span);
    Ok(Some(
        entry
            .iter()
            .chain(citations)
            .unique_by(|span| span.place())
            .filter_map(|span| context.session.location(span))
            .collect(),
    ))
}
