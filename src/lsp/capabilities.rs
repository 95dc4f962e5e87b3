//! What the server says that it can do.

use serde_json::json;
use tower_lsp::lsp_types::*;

use super::abilities::Abilities;
use super::{actions, cite, draft, fetch, find, libraries, mark, weights};
use crate::text::Encoding;

/// UTF-8 if the client offers it, since that needs no conversion on either side.
pub fn encoding(client: &ClientCapabilities) -> Encoding {
    let offered = client.general.as_ref().and_then(|general| general.position_encodings.as_ref());
    if offered.is_some_and(|offered| offered.contains(&PositionEncodingKind::UTF8)) {
        Encoding::Utf8
    } else {
        Encoding::Utf16
    }
}

/// All features are announced, so that one can be switched on while the server runs.
pub fn of_server(encoding: Encoding, abilities: Abilities) -> ServerCapabilities {
    let kinds = vec![
        CodeActionKind::QUICKFIX,
        CodeActionKind::REFACTOR_REWRITE,
        actions::SOURCE_DRAFT,
        actions::SOURCE_FETCH,
        actions::SOURCE_MARK,
        actions::SOURCE_MODEL,
    ];
    let folders =
        WorkspaceFoldersServerCapabilities { supported: Some(true), change_notifications: Some(OneOf::Left(true)) };
    let sync = TextDocumentSyncOptions {
        open_close: Some(true),
        change: Some(TextDocumentSyncKind::INCREMENTAL),
        save: Some(true.into()),
        ..Default::default()
    };
    let prepared_rename =
        RenameOptions { prepare_provider: Some(true), work_done_progress_options: Default::default() };
    ServerCapabilities {
        position_encoding: Some(if encoding == Encoding::Utf8 {
            PositionEncodingKind::UTF8
        } else {
            PositionEncodingKind::UTF16
        }),
        text_document_sync: Some(sync.into()),
        hover_provider: Some(true.into()),
        completion_provider: Some(CompletionOptions {
            trigger_characters: Some(["{", ",", "@", "`"].map(String::from).into()),
            ..Default::default()
        }),
        definition_provider: Some(OneOf::Left(true)),
        implementation_provider: Some(true.into()),
        inlay_hint_provider: Some(OneOf::Left(true)),
        references_provider: Some(OneOf::Left(true)),
        rename_provider: Some(if abilities.prepares_renames {
            OneOf::Right(prepared_rename)
        } else {
            OneOf::Left(true)
        }),
        document_link_provider: Some(DocumentLinkOptions {
            resolve_provider: None,
            work_done_progress_options: Default::default(),
        }),
        code_action_provider: Some(CodeActionOptions { code_action_kinds: Some(kinds), ..Default::default() }.into()),
        execute_command_provider: Some(ExecuteCommandOptions {
            commands: [
                cite::COMMAND,
                draft::COMMAND,
                fetch::COMMAND,
                find::COMMAND,
                libraries::ADD,
                libraries::ATTACH,
                mark::COMMAND,
                weights::COMMAND,
            ]
            .map(String::from)
            .into(),
            work_done_progress_options: WorkDoneProgressOptions { work_done_progress: Some(true) },
        }),
        workspace: Some(WorkspaceServerCapabilities { workspace_folders: Some(folders), file_operations: None }),
        ..Default::default()
    }
}

/// Asks the client to report changes too: it may see those that we cannot, as on a network drive.
pub fn file_watching() -> Registration {
    Registration {
        id: "citance/files".into(),
        method: "workspace/didChangeWatchedFiles".into(),
        register_options: Some(
            json!({"watchers": [{"globPattern": "**/*.{tex,Rnw,rnw,tikz,sty,cls,bib,bbl,md,qmd,Rmd,ipynb,json,yml,yaml,ris,toml}"}]}),
        ),
    }
}
