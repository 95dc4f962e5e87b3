//! Takes the client's messages. A notification changes the session at once, and a request works on a snapshot of it.

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use parking_lot::Mutex;
use serde::de::DeserializeOwned;
use serde_json::Value;
use tokio::sync::watch;
use tower_lsp::jsonrpc::{Error, ErrorCode, Result};
use tower_lsp::lsp_types::*;
use tower_lsp::{Client, LanguageServer};

use super::context::Context;
use super::progress::{CancelOnDrop, Cancellation, Progress};
use super::session::Session;
use super::settings::Features;
use super::{
    actions, background, capabilities, completion, diagnostics, draft, fetch, hover, links, navigation, rename, works,
};
use crate::workspace::Engine;

/// The protocol's code for a request that was valid and failed.
const REQUEST_FAILED: i64 = -32803;

pub struct Server(pub Arc<Shared>);

pub struct Shared {
    pub client: Client,
    engine: Arc<Engine>,
    session: Mutex<Session>,
    /// Signals that diagnostics may be out of date.
    pub changes: watch::Sender<()>,
    /// What was gathered in the last pause.
    pub learned: watch::Sender<Arc<background::Learned>>,
    /// The work that shows progress, by its token.
    pub running: Mutex<HashMap<ProgressToken, Cancellation>>,
    pub is_shut_down: AtomicBool,
    /// Whether the client has asked for the cited works, and so wants to hear of changes.
    pub follows_works: AtomicBool,
    /// Completions take turns, so that those cancelled by further typing are dropped before they start.
    completing: Arc<tokio::sync::Mutex<()>>,
}

impl Shared {
    pub fn new(client: Client, engine: Engine) -> Self {
        let (session, changes, learned, running, is_shut_down, follows_works, completing) = Default::default();
        Self {
            client,
            engine: Arc::new(engine),
            session,
            changes,
            learned,
            running,
            is_shut_down,
            follows_works,
            completing,
        }
    }

    pub fn session(&self) -> Session {
        self.session.lock().clone()
    }

    pub fn context(&self) -> Context {
        Context { session: self.session(), engine: Arc::clone(&self.engine), learned: self.learned.borrow().clone() }
    }

    /// Works on a snapshot, off the thread that reads messages. A panic becomes the work's error.
    pub async fn compute<T: Send + 'static>(
        &self,
        work: impl FnOnce(&Context) -> anyhow::Result<T> + Send + 'static,
    ) -> anyhow::Result<T> {
        let context = self.context();
        tokio::task::spawn_blocking(move || work(&context)).await?
    }

    pub fn files_changed(&self, paths: &[PathBuf]) {
        let workspace = self.session().workspace;
        paths.iter().for_each(|path| workspace.touch(path));
        self.changes.send_replace(());
    }

    fn update(&self, change: impl FnOnce(&mut Session)) {
        change(&mut self.session.lock());
        self.changes.send_replace(());
    }

    /// Returns whether the settings said anything to us.
    async fn configure(&self, settings: &Value) -> bool {
        match Features::read(settings) {
            Some(Ok(features)) => self.update(|session| session.features = features),
            Some(Err(error)) => {
                self.client
                    .show_message(MessageType::ERROR, format!("The setting citance.features was ignored: {error}"))
                    .await;
            }
            None => return false,
        }
        true
    }

    async fn ask_for_settings(self: Arc<Self>) {
        if self.session().capabilities.workspace.as_ref().and_then(|workspace| workspace.configuration) == Some(true) {
            let section = ConfigurationItem { scope_uri: None, section: Some("citance".into()) };
            for settings in self.client.configuration(vec![section]).await.unwrap_or_default() {
                self.configure(&settings).await;
            }
        }
    }
}

impl Server {
    async fn answer<T: Send + 'static>(
        &self,
        is_on: fn(&Features) -> bool,
        feature: impl FnOnce(&Context) -> anyhow::Result<Option<T>> + Send + 'static,
    ) -> Result<Option<T>> {
        let answer =
            self.0.compute(move |context| if is_on(&context.session.features) { feature(context) } else { Ok(None) });
        answer.await.map_err(|error| failure(&error))
    }

    /// Runs a command with progress, until it ends or is cancelled.
    async fn execute<A: DeserializeOwned, F: Future<Output = anyhow::Result<Option<Value>>> + Send + 'static>(
        &self,
        params: ExecuteCommandParams,
        title: &'static str,
        command: fn(Arc<Shared>, A, Cancellation) -> F,
    ) -> Result<Option<Value>> {
        let arguments = serde_json::from_value(params.arguments.into_iter().next().unwrap_or_default());
        let arguments = arguments.map_err(|error| Error::invalid_params(format!("its argument is wrong: {error}")))?;
        let (shared, guard) = (Arc::clone(&self.0), CancelOnDrop(Cancellation::default()));
        let (work, cancellation) = (command(Arc::clone(&shared), arguments, guard.0.clone()), guard.0.clone());
        // A task of its own, because tower-lsp panics if a cancelled handler was waiting for the client's reply.
        let task = tokio::spawn(async move {
            let progress =
                Progress::begin(&shared, params.work_done_progress_params.work_done_token, title, &cancellation).await;
            let outcome = work.await;
            progress.end(&shared).await;
            outcome
        });
        match task.await.unwrap_or_else(|panic| Err(panic.into())) {
            Ok(result) => Ok(result),
            Err(_) if guard.0.check().is_err() => Err(Error::request_cancelled()),
            Err(error) => Err(failure(&error)),
        }
    }

    pub async fn works(&self, params: works::Params) -> Result<Option<works::Works>> {
        self.0.follows_works.store(true, Ordering::Relaxed);
        self.answer(|_| true, move |context| works::works(context, &params)).await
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
        let encoding = capabilities::encoding(&params.capabilities);
        self.0.update(|session| {
            let folders = params.workspace_folders.iter().flatten().map(|folder| &folder.uri);
            folders.chain(&params.root_uri).for_each(|uri| session.add_folder(uri));
            (session.encoding, session.capabilities) = (encoding, Arc::new(params.capabilities));
        });
        self.0.configure(&params.initialization_options.unwrap_or_default()).await;
        let server_info = Some(ServerInfo { name: "citance".into(), version: Some(env!("CARGO_PKG_VERSION").into()) });
        Ok(InitializeResult { capabilities: capabilities::of_server(encoding), server_info })
    }

    async fn initialized(&self, _: InitializedParams) {
        let (client, runtime) = (self.0.client.clone(), tokio::runtime::Handle::current());
        self.0.engine.runtime.announce_with(move |message| {
            let client = client.clone();
            runtime.spawn(async move { client.show_message(MessageType::INFO, message).await });
        });
        tokio::spawn(diagnostics::keep_current(Arc::clone(&self.0)));
        tokio::spawn(background::learn(Arc::clone(&self.0)));
        tokio::spawn(Arc::clone(&self.0).ask_for_settings());
        if let Some(registration) = capabilities::file_watching(&self.0.session().capabilities) {
            let client = self.0.client.clone();
            tokio::spawn(async move { client.register_capability(vec![registration]).await });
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
        self.0.update(|session| session.change(&params.text_document, params.content_changes));
    }

    async fn did_save(&self, _: DidSaveTextDocumentParams) {
        self.0.files_changed(&[]);
    }

    async fn did_close(&self, params: DidCloseTextDocumentParams) {
        self.0.update(|session| session.close(&params.text_document.uri));
    }

    async fn did_change_watched_files(&self, params: DidChangeWatchedFilesParams) {
        let (shared, paths) = (
            Arc::clone(&self.0),
            params.changes.iter().filter_map(|change| change.uri.to_file_path().ok()).collect::<Vec<_>>(),
        );
        tokio::task::spawn_blocking(move || shared.files_changed(&paths));
    }

    async fn did_change_workspace_folders(&self, params: DidChangeWorkspaceFoldersParams) {
        self.0.update(|session| {
            params.event.removed.iter().for_each(|folder| session.remove_folder(&folder.uri));
            params.event.added.iter().for_each(|folder| session.add_folder(&folder.uri));
        });
    }

    async fn did_change_configuration(&self, params: DidChangeConfigurationParams) {
        if !self.0.configure(&params.settings).await {
            tokio::spawn(Arc::clone(&self.0).ask_for_settings());
        }
    }

    async fn hover(&self, params: HoverParams) -> Result<Option<Hover>> {
        self.answer(|on| on.hover, move |context| hover::hover(context, &params.text_document_position_params)).await
    }

    async fn completion(&self, params: CompletionParams) -> Result<Option<CompletionResponse>> {
        // The snapshot is of now, not of when its turn comes.
        let context = self.0.context();
        if !context.session.features.completion {
            return Ok(None);
        }
        let turn = Arc::clone(&self.0.completing).lock_owned().await;
        let list = self.answer(
            |_| true,
            move |_| {
                let _turn = turn;
                completion::complete(&context, &params.text_document_position)
            },
        );
        Ok(list.await?.map(CompletionResponse::List))
    }

    async fn goto_definition(&self, params: GotoDefinitionParams) -> Result<Option<GotoDefinitionResponse>> {
        self.answer(
            |on| on.definition,
            move |context| navigation::definition(context, &params.text_document_position_params),
        )
        .await
    }

    async fn goto_implementation(&self, params: GotoDefinitionParams) -> Result<Option<GotoDefinitionResponse>> {
        self.answer(
            |on| on.implementation,
            move |context| navigation::implementation(context, &params.text_document_position_params),
        )
        .await
    }

    async fn references(&self, params: ReferenceParams) -> Result<Option<Vec<Location>>> {
        self.answer(|on| on.references, move |context| navigation::references(context, &params)).await
    }

    async fn prepare_rename(&self, params: TextDocumentPositionParams) -> Result<Option<PrepareRenameResponse>> {
        self.answer(|on| on.rename, move |context| rename::prepare(context, &params)).await
    }

    async fn rename(&self, params: RenameParams) -> Result<Option<WorkspaceEdit>> {
        self.answer(|on| on.rename, move |context| rename::rename(context, &params)).await
    }

    async fn document_link(&self, params: DocumentLinkParams) -> Result<Option<Vec<DocumentLink>>> {
        self.answer(|on| on.document_links, move |context| links::links(context, &params.text_document.uri)).await
    }

    async fn code_action(&self, params: CodeActionParams) -> Result<Option<CodeActionResponse>> {
        self.answer(|on| on.code_actions, move |context| actions::actions(context, &params)).await
    }

    async fn execute_command(&self, params: ExecuteCommandParams) -> Result<Option<Value>> {
        match params.command.as_str() {
            draft::COMMAND => self.execute(params, "Drafting the abstract", draft::run).await,
            fetch::COMMAND => self.execute(params, "Fetching cited papers", fetch::run).await,
            other => Err(Error::invalid_params(format!("there is no command {other}"))),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[tokio::test]
    async fn a_panic_costs_one_request() {
        let engine = Engine::new(crate::workspace::Options::default()).unwrap();
        let (service, _) = tower_lsp::LspService::new(|client| Server(Arc::new(Shared::new(client, engine))));
        let failed = service.inner().answer::<()>(|_| true, |_| panic!("a fault of ours")).await;
        assert!(failed.unwrap_err().message.contains("a fault of ours"));
        assert_eq!(service.inner().answer(|_| true, |_| Ok(Some(1))).await, Ok(Some(1)));
    }
}
