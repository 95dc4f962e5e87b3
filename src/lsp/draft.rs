//! The command behind "Draft abstract".

use std::sync::Arc;

use anyhow::{Context as _, Result, ensure};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use tower_lsp::lsp_types::{MessageType, ShowDocumentParams, Url};

use super::context::Context;
use super::progress::Cancellation;
use super::server::Shared;
use crate::drafting::Method;
use crate::manuscript::Placement;
use crate::text::capitalise;
use crate::workspace::Analysis;

pub const COMMAND: &str = "citance.draftAbstract";

#[derive(Serialize, Deserialize)]
pub struct Arguments {
    /// Any file of the manuscript.
    pub uri: Url,
    /// Asks for the edit as the result, for the editor to show before it applies it.
    #[serde(default, skip_serializing)]
    pub preview: bool,
    #[serde(default)]
    pub mode: Mode,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Mode {
    /// Fails if there is an abstract.
    #[default]
    Insert,
    Replace,
    Comment,
}

pub async fn run(
    shared: Arc<Shared>,
    Arguments { uri, preview, mode }: Arguments,
    cancellation: Cancellation,
) -> Result<Option<Value>> {
    let (asked_in, proceed) = (uri.clone(), cancellation.clone());
    let analyse = move |context: &Context| context.analysis(&uri)?.context("this file belongs to no manuscript");
    let existing = |analysis: &Analysis| analysis.manuscript.slot().existing().map(|span| span.text().to_owned());
    let first = analyse.clone();
    let (draft, before) = shared
        .compute(move |context| {
            let analysis = first(context)?;
            ensure!(mode != Mode::Insert || existing(&analysis).is_none(), "the manuscript has an abstract already");
            Ok((context.engine.draft(&analysis, Method::Default, None, &|| proceed.check())?, existing(&analysis)))
        })
        .await?;

    // The author has gone on typing meanwhile, so the place is found again.
    let text = draft.text();
    let (edit, place) = shared
        .compute(move |context| {
            let analysis = analyse(context)?;
            let now = existing(&analysis);
            ensure!(
                mode == Mode::Comment || now == before,
                "the abstract changed while the draft was being made, and was left as it is"
            );
            let placement =
                if mode == Mode::Comment && now.is_some() { Placement::Comment } else { Placement::Replace };
            let (span, text) = analysis.manuscript.slot().edit(&text, placement);
            let place = context.session.location(&span.source.span(span.range.start..span.range.start));
            Ok((context.session.edit([(span, text)]), place))
        })
        .await?;
    cancellation.check()?;
    for remark in draft.remarks() {
        shared.client.show_message(MessageType::INFO, capitalise(&remark) + ".").await;
    }
    if preview {
        return Ok(Some(json!({"edit": edit})));
    }
    let response = shared.client.apply_edit(edit).await?;
    ensure!(
        response.applied,
        "the editor did not apply the draft: {}",
        response.failure_reason.as_deref().unwrap_or("it gave no reason")
    );

    let can_show = shared
        .session()
        .capabilities
        .window
        .as_ref()
        .is_some_and(|window| window.show_document.as_ref().is_some_and(|show| show.support));
    if let Some(place) = place.filter(|place| can_show && place.uri != asked_in) {
        let params =
            ShowDocumentParams { uri: place.uri, external: None, take_focus: Some(true), selection: Some(place.range) };
        shared.client.show_document(params).await?;
    }
    Ok(None)
}
