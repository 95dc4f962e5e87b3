//! Takes the client's messages. A notification changes the session at once, and a request works on a snapshot of it.

use std::sync::Arc;
use std::sync::atomic::Ordering;

use serde::de::DeserializeOwned;
use serde_json::Value;
use tower_lsp::LanguageServer;
use tower_lsp::jsonrpc::{Error, ErrorCode, Result};
use tower_lsp::lsp_types::*;

use super::abilities::Abilities;
use super::progress::Task;
use super::session::Session;
use super::settings::Features;
use super::state::State;
use super::{
    actions, capabilities, citations, cite, convert, diagnostics, draft, fetch, find, libraries, mark, memory, quotes,
    reviews, weights, works,
};
use crate::ide::{Cursor, Snapshot, completion, hover, links, marks, navigation, rename};
use crate::jobs::{Cancellation, Demand, Pending};
use crate::workspace::Assessment;

/// The protocol's code for a request that was valid and failed.
const REQUEST_FAILED: i64 = -32803;

#[derive(Clone)]
pub struct Server(pub Arc<State>);

/// Cancels when it is dropped, which is what tower-lsp does to a handler on `$/cancelRequest`.
#[derive(Default)]
struct CancelOnDrop(Cancellation);

impl Drop for CancelOnDrop {
    fn drop(&mut self) {
        self.0.cancel();
    }
}

impl Server {
    /// Returns whether the settings said anything to us.
    async fn configure(&self, settings: &Value) -> bool {
        match Features::read(settings) {
            Some(Ok(features)) => self.0.update(|session| session.features = features),
            Some(Err(error)) => {
                self.0
                    .client
                    .show_message(MessageType::ERROR, format!("The setting citance.features was ignored: {error}"))
                    .await;
            }
            None => return false,
        }
        true
    }

    async fn ask_for_settings(self) {
        if self.0.session().abilities.gives_settings {
            let section = ConfigurationItem { scope_uri: None, section: Some("citance".into()) };
            for settings in self.0.client.configuration(vec![section]).await.unwrap_or_default() {
                self.configure(&settings).await;
            }
        }
    }

    async fn answer<T: Send + 'static>(
        &self,
        is_on: fn(&Features) -> bool,
        feature: impl FnOnce(&Session, &Snapshot) -> anyhow::Result<Option<T>> + Send + 'static,
    ) -> Result<Option<T>> {
        let answer = self.0.compute(
            move |session, snapshot| if is_on(&session.features) { feature(session, snapshot) } else { Ok(None) },
        );
        answer.await.map_err(|error| failure(&error))
    }

    async fn answer_at<T: Send + 'static>(
        &self,
        at: TextDocumentPositionParams,
        is_on: fn(&Features) -> bool,
        feature: impl FnOnce(&Session, &Snapshot, &Cursor) -> anyhow::Result<Option<T>> + Send + 'static,
    ) -> Result<Option<T>> {
        self.answer(is_on, move |session, snapshot| {
            feature(session, snapshot, &session.cursor(&at.text_document.uri, at.position)?)
        })
        .await
    }

    /// Runs a command with progress, until it ends or is cancelled.
    async fn execute<
        A: DeserializeOwned + Send + 'static,
        F: Future<Output = anyhow::Result<Option<Value>>> + Send + 'static,
    >(
        &self,
        params: ExecuteCommandParams,
        title: &'static str,
        command: fn(Arc<State>, A, Task) -> F,
    ) -> Result<Option<Value>> {
        let arguments = serde_json::from_value(params.arguments.into_iter().next().unwrap_or_default());
        let arguments = arguments.map_err(|error| Error::invalid_params(format!("its argument is wrong: {error}")))?;
        let (state, guard) = (Arc::clone(&self.0), CancelOnDrop::default());
        let (token, cancellation) = (params.work_done_progress_params.work_done_token, guard.0.clone());
        // A task of its own, because tower-lsp panics if a cancelled handler was waiting for the client's reply.
        let task = tokio::spawn(async move {
            Task::run(&state, token, title, cancellation, |task| command(Arc::clone(&state), arguments, task)).await
        });
        match task.await.unwrap_or_else(|panic| Err(panic.into())) {
            Ok(result) => Ok(result),
            Err(_) if guard.0.is_cancelled() => Err(Error::request_cancelled()),
            Err(error) => Err(failure(&error)),
        }
    }

    pub async fn works(&self, params: works::Params) -> Result<Option<works::Works>> {
        self.0.follows_works.store(true, Ordering::Relaxed);
        self.answer(|_| true, move |session, snapshot| works::works(session, snapshot, &params)).await
    }

    pub async fn citations(&self, params: works::Params) -> Result<Option<Vec<citations::Citation>>> {
        self.0.follows_works.store(true, Ordering::Relaxed);
        self.answer(|_| true, move |session, snapshot| citations::citations(session, snapshot, &params)).await
    }

    /// Unlike a hover, it waits if there is nothing to show yet: the author has asked to go there.
    pub async fn quotes(&self, at: TextDocumentPositionParams) -> Result<Option<Vec<quotes::Quote>>> {
        let ask = move |session: &Session, snapshot: &Snapshot| {
            quotes::quotes(session, snapshot, &session.cursor(&at.text_document.uri, at.position)?)
        };
        match self.0.compute(ask.clone()).await {
            Err(error) if error.is::<Pending>() => {
                self.when_its_turn(move |session, snapshot| {
                    ask(session, &Snapshot { demand: Demand::Wait, ..snapshot.clone() })
                })
                .await
            }
            answer => answer.map_err(|error| failure(&error)),
        }
    }

    pub async fn search(&self, params: find::Params) -> Result<Vec<find::Choice>> {
        self.when_its_turn(move |session, snapshot| find::search(session, snapshot, &params)).await
    }

    pub async fn related(&self, params: find::Params) -> Result<Vec<find::Choice>> {
        self.when_its_turn(move |session, snapshot| find::related(session, snapshot, &params)).await
    }

    /// Answers from the queue. A request that is cancelled before its turn costs nothing.
    async fn when_its_turn<T: Send + 'static>(
        &self,
        work: impl FnOnce(&Session, &Snapshot) -> anyhow::Result<T> + Send + 'static,
    ) -> Result<T> {
        let guard = CancelOnDrop::default();
        self.0.enqueue(&guard.0, work).await.map_err(|error| failure(&error))
    }

    pub async fn cancel_progress(&self, params: WorkDoneProgressCancelParams) {
        self.0.running.lock().get(&params.token).inspect(|work| work.cancel());
    }
}

fn failure(error: &anyhow::Error) -> Error {
    Error { code: ErrorCode::ServerError(REQUEST_FAILED), message: format!("{error:#}").into(), data: None }
}

#[tower_lsp::async_trait]
impl LanguageServer for Server {
    async fn initialize(&self, params: InitializeParams) -> Result<InitializeResult> {
        let (encoding, abilities) = (capabilities::encoding(&params.capabilities), Abilities::of(&params.capabilities));
        self.0.update(|session| {
            let folders = params.workspace_folders.iter().flatten().map(|folder| &folder.uri);
            folders.chain(&params.root_uri).for_each(|uri| session.add_folder(uri));
            (session.encoding, session.abilities) = (encoding, abilities);
        });
        self.configure(&params.initialization_options.unwrap_or_default()).await;
        let server_info = Some(ServerInfo { name: "citance".into(), version: Some(env!("CARGO_PKG_VERSION").into()) });
        Ok(InitializeResult { capabilities: capabilities::of_server(encoding, abilities), server_info })
    }

    async fn initialized(&self, _: InitializedParams) {
        let (client, runtime) = (self.0.client.clone(), tokio::runtime::Handle::current());
        self.0.engine.runtime.announce_with(move |message| {
            let client = client.clone();
            runtime.spawn(async move { client.show_message(MessageType::INFO, message).await });
        });
        tokio::spawn(diagnostics::keep_current(Arc::clone(&self.0)));
        tokio::spawn(reviews::keep_current(Arc::clone(&self.0)));
        tokio::spawn(memory::unload_idle_models(Arc::clone(&self.0.engine)));
        tokio::spawn(libraries::keep_current(Arc::clone(&self.0)));
        tokio::spawn(self.clone().ask_for_settings());
        if self.0.session().abilities.watches_files {
            let client = self.0.client.clone();
            tokio::spawn(async move { client.register_capability(vec![capabilities::file_watching()]).await });
        }
    }

    async fn shutdown(&self) -> Result<()> {
        self.0.is_shut_down.store(true, Ordering::Relaxed);
        self.0.running.lock().values().for_each(Cancellation::cancel);
        Ok(())
    }

    async fn did_open(&self, params: DidOpenTextDocumentParams) {
        self.0.update(|session| session.open(params.text_document));
    }

    async fn did_change(&self, params: DidChangeTextDocumentParams) {
        self.0.type_in(|session| session.change(&params.text_document, params.content_changes));
    }

    async fn did_save(&self, _: DidSaveTextDocumentParams) {
        self.0.files_changed(&[]);
    }

    async fn did_close(&self, params: DidCloseTextDocumentParams) {
        self.0.update(|session| session.close(&params.text_document.uri));
    }

    async fn did_change_watched_files(&self, params: DidChangeWatchedFilesParams) {
        let (state, paths) = (
            Arc::clone(&self.0),
            params.changes.iter().filter_map(|change| change.uri.to_file_path().ok()).collect::<Vec<_>>(),
        );
        tokio::task::spawn_blocking(move || state.files_changed(&paths));
    }

    async fn did_change_workspace_folders(&self, params: DidChangeWorkspaceFoldersParams) {
        self.0.update(|session| {
            params.event.removed.iter().for_each(|folder| session.remove_folder(&folder.uri));
            params.event.added.iter().for_each(|folder| session.add_folder(&folder.uri));
        });
    }

    async fn did_change_configuration(&self, params: DidChangeConfigurationParams) {
        if !self.configure(&params.settings).await {
            tokio::spawn(self.clone().ask_for_settings());
        }
    }

    async fn hover(&self, params: HoverParams) -> Result<Option<Hover>> {
        let feature = |session: &Session, snapshot: &_, cursor: &_| {
            Ok(hover::hover(snapshot, cursor, &|path| session.uri(path))?.map(|hover| convert::hover(session, hover)))
        };
        self.answer_at(params.text_document_position_params, |on| on.hover, feature).await
    }

    async fn completion(&self, params: CompletionParams) -> Result<Option<CompletionResponse>> {
        static TURN: tokio::sync::Mutex<()> = tokio::sync::Mutex::const_new(());
        let at = params.text_document_position;
        // The snapshot is of now, not of when its turn comes.
        let complete = self.0.bind(move |session, snapshot| {
            if !session.features.completion {
                return Ok(None);
            }
            let completions = completion::complete(snapshot, &session.cursor(&at.text_document.uri, at.position)?)?;
            Ok(completions.map(|completions| convert::completions(session, &at.text_document.uri, completions)))
        });
        // Completions take turns, so that those cancelled by further typing are dropped before they start.
        let turn = TURN.lock().await;
        self.answer(|_| true, move |_, _| complete().inspect(|_| drop(turn))).await
    }

    async fn goto_definition(&self, params: GotoDefinitionParams) -> Result<Option<GotoDefinitionResponse>> {
        let feature = |session: &_, snapshot: &_, cursor: &_| {
            Ok(navigation::entry(snapshot, cursor)?.map(|entry| convert::locations(session, [&entry]).into()))
        };
        self.answer_at(params.text_document_position_params, |on| on.definition, feature).await
    }

    async fn goto_implementation(&self, params: GotoDefinitionParams) -> Result<Option<GotoDefinitionResponse>> {
        let feature = |session: &_, snapshot: &_, cursor: &_| {
            Ok(navigation::quoted(snapshot, cursor)?
                .map(|all| convert::locations(session, all.iter().flat_map(|it| &it.copy)).into()))
        };
        self.answer_at(params.text_document_position_params, |on| on.implementation, feature).await
    }

    async fn references(&self, params: ReferenceParams) -> Result<Option<Vec<Location>>> {
        let with_entry = params.context.include_declaration;
        let feature = move |session: &_, snapshot: &_, cursor: &_| {
            Ok(navigation::citations(snapshot, cursor, with_entry)?.map(|spans| convert::locations(session, &spans)))
        };
        self.answer_at(params.text_document_position, |on| on.references, feature).await
    }

    async fn prepare_rename(&self, params: TextDocumentPositionParams) -> Result<Option<PrepareRenameResponse>> {
        let feature = |session: &Session, snapshot: &_, cursor: &_| {
            Ok(rename::prepare(snapshot, cursor)?.map(|key| PrepareRenameResponse::Range(session.range(&key))))
        };
        self.answer_at(params, |on| on.rename, feature).await
    }

    async fn rename(&self, params: RenameParams) -> Result<Option<WorkspaceEdit>> {
        let feature = move |session: &Session, snapshot: &_, cursor: &_| {
            Ok(rename::rename(snapshot, cursor, &params.new_name)?.map(|edits| session.edit(edits)))
        };
        self.answer_at(params.text_document_position, |on| on.rename, feature).await
    }

    async fn document_link(&self, params: DocumentLinkParams) -> Result<Option<Vec<DocumentLink>>> {
        let feature = move |session: &Session, snapshot: &_| {
            let links = links::links(snapshot, &session.file(&params.text_document.uri), session.features.key_links)?;
            Ok(Some(links.into_iter().map(|link| convert::link(session, link)).collect()))
        };
        self.answer(|on| on.document_links, feature).await
    }

    async fn inlay_hint(&self, params: InlayHintParams) -> Result<Option<Vec<InlayHint>>> {
        let state = Arc::clone(&self.0);
        let feature = move |session: &Session, snapshot: &_| {
            let [start, end] =
                [params.range.start, params.range.end].map(|at| session.cursor(&params.text_document.uri, at));
            let Cursor { file, offset } = start?;
            let signs = marks::signs(snapshot, &file, &(offset..end?.offset))?;
            let pending = signs.iter().filter(|(_, assessment)| *assessment == Assessment::Pending);
            state.hurry(pending.map(|(citation, _)| citation.key.clone()).collect());
            Ok(Some(signs.into_iter().filter_map(|sign| convert::sign(session, sign)).collect()))
        };
        self.answer(|on| on.inlay_hints, feature).await
    }

    async fn code_action(&self, params: CodeActionParams) -> Result<Option<CodeActionResponse>> {
        self.answer(
            |on| on.code_actions,
            move |session, snapshot| actions::actions(session, snapshot, &params).map(Some),
        )
        .await
    }

    async fn execute_command(&self, params: ExecuteCommandParams) -> Result<Option<Value>> {
        match params.command.as_str() {
            cite::COMMAND => self.execute(params, "Adding the work", cite::run).await,
            find::COMMAND => self.execute(params, "Finding a citation", find::run).await,
            draft::COMMAND => self.execute(params, "Drafting the abstract", draft::run).await,
            fetch::COMMAND => self.execute(params, "Fetching cited papers", fetch::run).await,
            libraries::ADD => self.execute(params, libraries::DOING, libraries::add).await,
            libraries::ATTACH => self.execute(params, "Attaching the PDF", libraries::attach).await,
            mark::COMMAND => self.execute(params, "Marking the citation", mark::run).await,
            weights::COMMAND => self.execute(params, weights::DOING, weights::run).await,
            other => Err(Error::invalid_params(format!("there is no command {other}"))),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[tokio::test]
    async fn a_panic_costs_one_request() {
        let engine = crate::engine::Engine::new(Default::default()).unwrap();
        let (service, _) = tower_lsp::LspService::new(|client| Server(Arc::new(State::new(client, engine))));
        let failed = service.inner().answer::<()>(|_| true, |_, _| panic!("a fault of ours")).await;
        assert!(failed.unwrap_err().message.contains("a fault of ours"));
        assert_eq!(service.inner().answer(|_| true, |_, _| Ok(Some(1))).await, Ok(Some(1)));
    }
}
