//! The code actions on offer: quick fixes, a draft of the abstract, and a sync.

use anyhow::Result;
use serde_json::json;
use tower_lsp::lsp_types::{
    CodeAction, CodeActionKind, CodeActionOrCommand, CodeActionParams, CodeActionTriggerKind, Command,
};

use super::context::Context;
use super::{draft, fetch, fixes};
use crate::checks::Finding;
use crate::manuscript::Format;

pub const SOURCE_DRAFT: CodeActionKind = CodeActionKind::new("source.draftAbstract");
pub const SOURCE_FETCH: CodeActionKind = CodeActionKind::new("source.fetchPapers");
/// A fix can cost a pass over the bibliography, and a selection can hold any number of findings.
const MAX_FIXED: usize = 10;

pub fn actions(context: &Context, params: &CodeActionParams) -> Result<Option<Vec<CodeActionOrCommand>>> {
    let (session, uri) = (&context.session, &params.text_document.uri);
    let Some(analysis) = context.analysis(uri)? else { return Ok(None) };
    let file = session.file(uri);
    let source = session.workspace.source(&file)?;
    let (start, end) = (session.offset(&source, params.range.start), session.offset(&source, params.range.end));
    let is_wanted = |kind: &CodeActionKind| {
        let covers =
            |asked: &CodeActionKind| format!("{}.", kind.as_str()).starts_with(&format!("{}.", asked.as_str()));
        params.context.only.as_ref().is_none_or(|only| only.iter().any(covers))
    };

    let mut actions = Vec::new();
    if is_wanted(&CodeActionKind::QUICKFIX) {
        let is_here = |finding: &&Finding| {
            finding.span.path() == file.path && finding.span.range.start <= end && start <= finding.span.range.end
        };
        let findings = analysis.findings(&context.facts(&analysis));
        let here = findings.iter().filter(is_here).take(MAX_FIXED);
        actions.extend(here.flat_map(|finding| fixes::fixes(context, &analysis, finding)));
    }
    let is_manuscript = file.format.is_some()
        && (analysis.is_checkable()
            || analysis.manuscript.format == Format::Latex
            || analysis.manuscript.has_front_matter());
    if is_manuscript {
        // Editors show a refactoring at the cursor, and a source action only when asked for one.
        let at_cursor =
            Some(CodeActionKind::REFACTOR_REWRITE).filter(|_| analysis.manuscript.is_front_matter(&file.path, start));
        let anywhere =
            Some(SOURCE_DRAFT).filter(|_| params.context.trigger_kind != Some(CodeActionTriggerKind::AUTOMATIC));
        if let Some(kind) = at_cursor.into_iter().chain(anywhere).find(is_wanted) {
            actions.extend(draft::commands(context, &analysis, uri).into_iter().map(|command| CodeAction {
                title: command.title.clone(),
                kind: Some(kind.clone()),
                command: Some(command),
                ..CodeAction::default()
            }));
        }
    }
    // Never on an automatic request: a client that runs source actions on saving must not go online by itself.
    let is_asked_for = params.context.trigger_kind != Some(CodeActionTriggerKind::AUTOMATIC);
    if is_asked_for && is_wanted(&SOURCE_FETCH) && analysis.is_checkable() && !analysis.manuscript.citations.is_empty()
    {
        let (title, arguments) =
            ("Fetch cited papers (online)".to_owned(), vec![json!(fetch::Arguments { uri: uri.clone() })]);
        let command = Some(Command::new(title.clone(), fetch::COMMAND.into(), Some(arguments)));
        actions.push(CodeAction { title, kind: Some(SOURCE_FETCH), command, ..CodeAction::default() });
    }
    Ok(Some(actions.into_iter().map(Into::into).collect()))
}
