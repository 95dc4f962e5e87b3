//! The command behind "Draft abstract".

use std::sync::Arc;

use anyhow::{Result, ensure};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use tower_lsp::lsp_types::{MessageType, ShowDocumentParams, Url};

use super::memory;
use super::progress::Task;
use super::state::State;
use crate::ide::drafts::{self, Choice};
use crate::text::capitalise;

pub const COMMAND: &str = "citance.draftAbstract";

#[derive(Serialize, Deserialize)]
pub struct Arguments {
    /// Any file of the manuscript.
    pub uri: Url,
    /// Asks for the edit as the result, for the editor to show before it applies it.
    #[serde(default, skip_serializing)]
    pub preview: bool,
    #[serde(flatten)]
    pub choice: Choice,
}

pub async fn run(
    state: Arc<State>,
    Arguments { uri, preview, choice }: Arguments,
    task: Task,
) -> Result<Option<Value>> {
    let session = state.session();
    ensure!(preview || session.abilities.applies_edits, "this editor takes no edits; run `citance abstract --write`");
    let (file, stop) = (session.file(&uri), task.cancellation.clone());
    let target = file.clone();
    let unplaced = state.enqueue(&task.cancellation, move |_, snapshot| {
        drafts::draft(snapshot, &file, choice, &stop).inspect(|_| memory::give_back())
    });
    let unplaced = unplaced.await?;
    let draft = Arc::clone(&unplaced.draft);
    let placed = state.compute(move |session, snapshot| {
        let (span, text) = drafts::place(snapshot, &target, &unplaced)?;
        let place = session.location(&span.source.span(span.range.start..span.range.start));
        Ok((session.edit([(span, text)]), place))
    });
    let (edit, place) = placed.await?;
    task.cancellation.check()?;
    state.keep(Arc::clone(&draft));
    for remark in &draft.remarks {
        state.client.show_message(MessageType::INFO, capitalise(remark) + ".").await;
    }
    if preview {
        return Ok(Some(json!({"edit": edit})));
    }
    state.apply(edit).await?;
    if let Some(place) = place.filter(|place| session.abilities.shows_documents && place.uri != uri) {
        let params =
            ShowDocumentParams { uri: place.uri, external: None, take_focus: Some(true), selection: Some(place.range) };
        state.client.show_document(params).await?;
    }
    Ok(None)
}
