//! The code actions on offer: quick fixes, a citation, a mark, a draft of the abstract, a sync and the model's download.

use anyhow::Result;
use serde::Serialize;
use serde_json::json;
use tower_lsp::lsp_types::{
    CodeAction, CodeActionKind, CodeActionOrCommand, CodeActionParams, CodeActionTriggerKind, Command,
};

use super::session::Session;
use super::{cite, convert, draft, fetch, find, mark, weights};
use crate::ide::fixes::QuickFix;
use crate::ide::{Snapshot, citing, drafts, fixes, marks};
use crate::workspace::Assessment;

pub const SOURCE_DRAFT: CodeActionKind = CodeActionKind::new("source.draftAbstract");
pub const SOURCE_FETCH: CodeActionKind = CodeActionKind::new("source.fetchPapers");
pub const SOURCE_MARK: CodeActionKind = CodeActionKind::new("source.markChecked");
pub const SOURCE_MODEL: CodeActionKind = CodeActionKind::new("source.fetchModel");

pub fn actions(session: &Session, snapshot: &Snapshot, params: &CodeActionParams) -> Result<Vec<CodeActionOrCommand>> {
    let uri = &params.text_document.uri;
    let (cursor, end) = (session.cursor(uri, params.range.start)?, session.cursor(uri, params.range.end)?.offset);
    let is_wanted = |kind: &CodeActionKind| {
        let covers =
            |asked: &CodeActionKind| format!("{}.", kind.as_str()).starts_with(&format!("{}.", asked.as_str()));
        params.context.only.as_ref().is_none_or(|only| only.iter().any(covers))
    };
    // A client that runs source actions on saving must not draft, or go online, by itself.
    let is_asked_for = params.context.trigger_kind != Some(CodeActionTriggerKind::AUTOMATIC);

    let mut actions = Vec::new();
    if is_wanted(&CodeActionKind::QUICKFIX) {
        let fixes = fixes::fixes(snapshot, &cursor.file, &(cursor.offset..end))?;
        actions.extend(fixes.into_iter().map(|fix| quick_fix(session, fix)));
        if let Some(id) = citing::pasted(snapshot, &cursor)?.map(|span| span.text().to_owned()) {
            let title = format!("Add {id} to the bibliography (online), and cite it");
            let arguments = cite::Arguments { uri: uri.clone(), position: Some(params.range.start), id };
            actions.insert(0, command(title, &CodeActionKind::QUICKFIX, cite::COMMAND, &arguments));
        }
    }
    if let Some(offer) = drafts::offer(snapshot, &cursor)? {
        // Editors show a refactoring at the cursor, and a source action only when asked for one.
        let kinds = [(CodeActionKind::REFACTOR_REWRITE, offer.is_at_hand), (SOURCE_DRAFT, is_asked_for)];
        if let Some((kind, _)) = kinds.iter().find(|(kind, applies)| *applies && is_wanted(kind)) {
            actions.extend(offer.choices.into_iter().map(|(title, choice)| {
                command(title, kind, draft::COMMAND, &draft::Arguments { uri: uri.clone(), preview: false, choice })
            }));
        }
    }
    let kind = CodeActionKind::REFACTOR_REWRITE;
    if let Some(draft) = session.draft.as_ref().filter(|_| is_wanted(&kind)) {
        actions.extend(drafts::alternatives(snapshot, &cursor, draft)?.into_iter().map(|(title, edit)| CodeAction {
            title,
            kind: Some(kind.clone()),
            edit: Some(session.edit([edit])),
            ..CodeAction::default()
        }));
    }
    if is_asked_for && is_wanted(&kind) && citing::place_for_sentence(snapshot, &cursor)?.is_some() {
        let arguments = find::Arguments { uri: uri.clone(), position: params.range.start, preview: false };
        actions.push(command("Find a citation for this sentence".into(), &kind, find::COMMAND, &arguments));
    }
    let cites = snapshot.checkable(&cursor.file)?.is_some_and(|analysis| !analysis.manuscript.citations.is_empty());
    if is_asked_for && is_wanted(&SOURCE_FETCH) && cites {
        let title = "Fetch cited papers (online)".into();
        actions.push(command(title, &SOURCE_FETCH, fetch::COMMAND, &fetch::Arguments { uri: uri.clone() }));
    }
    let assessment = marks::assessment(snapshot, &cursor)?;
    let kind = if assessment == Some(Assessment::Doubtful) { CodeActionKind::QUICKFIX } else { SOURCE_MARK };
    if assessment.is_some() && is_wanted(&kind) && (is_asked_for || kind != SOURCE_MARK) {
        let undo = assessment == Some(Assessment::Marked);
        let title = if undo { "Take away the mark “checked”" } else { "Mark as checked" };
        let arguments = mark::Arguments { uri: uri.clone(), position: params.range.start, undo };
        actions.push(command(title.into(), &kind, mark::COMMAND, &arguments));
    }
    if let Some(size) =
        snapshot.engine.missing_megabytes().filter(|_| is_asked_for && is_wanted(&SOURCE_MODEL) && cites)
    {
        actions.push(command(
            format!("Download the model for verdicts ({size} MB)"),
            &SOURCE_MODEL,
            weights::COMMAND,
            &(),
        ));
    }
    let for_client = |action: CodeAction| match session.abilities.literal_actions {
        true => Some(action.into()),
        false => action.command.map(CodeActionOrCommand::Command),
    };
    Ok(actions.into_iter().filter_map(for_client).collect())
}

fn quick_fix(session: &Session, QuickFix { fix, finding, is_preferred }: QuickFix) -> CodeAction {
    CodeAction {
        kind: Some(CodeActionKind::QUICKFIX),
        diagnostics: Some(vec![convert::finding(session, &finding)]),
        is_preferred: session.abilities.preferred_actions.then_some(is_preferred),
        edit: Some(session.edit(fix.edits)),
        title: fix.title,
        ..CodeAction::default()
    }
}

fn command(title: String, kind: &CodeActionKind, name: &str, argument: &impl Serialize) -> CodeAction {
    let command = Command::new(title.clone(), name.into(), Some(vec![json!(argument)]));
    CodeAction { title, kind: Some(kind.clone()), command: Some(command), ..CodeAction::default() }
}
