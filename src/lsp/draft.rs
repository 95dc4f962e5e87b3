//! The command behind "Draft abstract".

use std::sync::Arc;

use anyhow::{Context as _, Result, ensure};
use itertools::Itertools;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use tower_lsp::lsp_types::{Command, MessageType, ShowDocumentParams, Url};

use super::context::Context;
use super::memory;
use super::progress::Cancellation;
use super::server::Shared;
use crate::drafting::{Method, Recipe};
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
    /// Whether CGSum writes freely, and is not held to the manuscript's sentences.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub free: bool,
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

/// The drafts on offer, each with its title.
pub fn commands(context: &Context, analysis: &Analysis, uri: &Url) -> Vec<Command> {
    let modes: &[_] = match analysis.manuscript.slot().existing() {
        None => &[("", Mode::Insert)],
        Some(_) => &[(": replace the current one", Mode::Replace), (": add it as a comment", Mode::Comment)],
    };
    let freely = context.engine.drafter.writes_well_freely().then_some((" in CGSum's own words", true));
    let command = |((how, free), &(placed, mode))| {
        let arguments = json!(Arguments { uri: uri.clone(), preview: false, mode, free });
        Command::new(format!("Draft abstract{how}{placed}"), COMMAND.into(), Some(vec![arguments]))
    };
    [("", false)].into_iter().chain(freely).cartesian_product(modes).map(command).collect()
}

pub async fn run(
    shared: Arc<Shared>,
    Arguments { uri, preview, mode, free }: Arguments,
    cancellation: Cancellation,
) -> Result<Option<Value>> {
    let recipe = Recipe { model: if free { Method::Cgsum } else { Method::Default }, hops: None };
    let (asked_in, proceed) = (uri.clone(), cancellation.clone());
    let analyse = move |context: &Context| context.analysis(&uri)?.context("this file belongs to no manuscript");
    let existing = |analysis: &Analysis| analysis.manuscript.slot().existing().map(|span| span.text().to_owned());
    let (first, context) = (analyse.clone(), shared.context());
    let (mut draft, before) = memory::DRAFTING
        .spawn_blocking(move || {
            let analysis = first(&context)?;
            ensure!(mode != Mode::Insert || existing(&analysis).is_none(), "the manuscript has an abstract already");
            let draft = context.engine.draft(&analysis, recipe, None, &|| proceed.check());
            memory::give_back();
            Ok((draft?, existing(&analysis)))
        })
        .await??;

    // The author has gone on typing meanwhile, so the place is found again.
    let remarks = std::mem::take(&mut draft.remarks);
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
            let (span, text) = analysis.manuscript.slot().edit(&draft.texts(), placement);
            let place = context.session.location(&span.source.span(span.range.start..span.range.start));
            Ok((context.session.edit([(span, text)]), place))
        })
        .await?;
    cancellation.check()?;
    for remark in &remarks {
        shared.client.show_message(MessageType::INFO, capitalise(remark) + ".").await;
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
