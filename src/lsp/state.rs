//! What the server's handlers and its background tasks share.

use std::collections::{HashMap, HashSet};
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use parking_lot::Mutex;
use tokio::sync::{oneshot, watch};
use tower_lsp::Client;
use tower_lsp::lsp_types::{MessageType, ProgressToken, WorkspaceEdit};

use super::session::Session;
use crate::drafting::Draft;
use crate::engine::Engine;
use crate::ide::{ReviewsByRoot, Snapshot};
use crate::jobs::{Cancellation, Demand, Priority};

/// How long after its arrival a request still waits for a slow result. An answer within it feels immediate.
const GRACE: Duration = Duration::from_millis(70);

pub struct State {
    pub client: Client,
    pub engine: Arc<Engine>,
    session: Mutex<Session>,
    /// Signals each change to the text, the files or the settings.
    pub revision: watch::Sender<Revision>,
    pub reviews: watch::Sender<Arc<ReviewsByRoot>>,
    /// The work that shows progress, by its token.
    pub running: Mutex<HashMap<ProgressToken, Cancellation>>,
    /// The failures that the author has been told of.
    told: Mutex<HashSet<String>>,
    pub is_shut_down: AtomicBool,
    /// Whether the client has asked for the cited works, and so wants to hear of changes.
    pub follows_works: AtomicBool,
}

#[derive(Clone, Default)]
pub struct Revision {
    /// The next revision cancels it, and so drops the jobs that were queued for this one.
    pub cancellation: Cancellation,
    pub last_keystroke: Option<Instant>,
    /// The keys on the screen whose reviews have been pending since the last keystroke.
    pub awaited: HashSet<String>,
}

impl State {
    pub fn new(client: Client, engine: Arc<Engine>) -> Self {
        let (session, revision, reviews, running, told, is_shut_down, follows_works) = Default::default();
        Self { client, engine, session, revision, reviews, running, told, is_shut_down, follows_works }
    }

    pub fn session(&self) -> Session {
        self.session.lock().clone()
    }

    /// The work, bound to everything as it is now.
    pub fn bind<T, F>(&self, work: F) -> impl FnOnce() -> T + use<T, F>
    where
        F: FnOnce(&Session, &Snapshot) -> T,
    {
        let (session, cancellation) = (self.session(), self.revision.borrow().cancellation.clone());
        let snapshot = Snapshot {
            workspace: session.workspace.clone(),
            open: session.documents().map(|document| document.file.clone()).collect(),
            engine: Arc::clone(&self.engine),
            reviews: self.reviews.borrow().clone(),
            demand: Demand::Peek { queue: self.engine.queue.clone(), deadline: Instant::now() + GRACE, cancellation },
        };
        move || work(&session, &snapshot)
    }

    /// Does quick work off the thread that reads messages. A panic becomes its error.
    pub async fn compute<T: Send + 'static>(
        &self,
        work: impl FnOnce(&Session, &Snapshot) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        tokio::task::spawn_blocking(self.bind(work)).await?
    }

    /// Does slow work that the author has asked for, in the queue and ahead of the background's.
    pub async fn enqueue<T: Send + 'static>(
        &self,
        cancellation: &Cancellation,
        work: impl FnOnce(&Session, &Snapshot) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        let ((sender, outcome), work) = (oneshot::channel(), self.bind(work));
        self.engine.queue.spawn(Priority::Command, cancellation, move || drop(sender.send(work())));
        outcome.await.context("Citance failed on it")?
    }

    pub async fn warn_once(&self, message: String) {
        if self.told.lock().insert(message.clone()) {
            self.client.show_message(MessageType::WARNING, message).await;
        }
    }

    pub async fn apply(&self, edit: WorkspaceEdit) -> Result<()> {
        let response = self.client.apply_edit(edit).await?;
        let reason = response.failure_reason.as_deref().unwrap_or("it gave no reason");
        ensure!(response.applied, "the editor did not apply the edit: {reason}");
        Ok(())
    }

    pub fn update(&self, change: impl FnOnce(&mut Session)) {
        change(&mut self.session.lock());
        self.revision.send_modify(|revision| std::mem::take(&mut revision.cancellation).cancel());
    }

    pub fn keep(&self, draft: Arc<Draft>) {
        self.session.lock().draft = Some(draft);
    }

    /// As `update`, for a change that more are likely to follow.
    pub fn type_in(&self, change: impl FnOnce(&mut Session)) {
        self.revision.send_modify(|revision| {
            revision.last_keystroke = Some(Instant::now());
            revision.awaited.clear();
        });
        self.update(change);
    }

    /// Has the background work start over with these keys, unless it is at them already.
    pub fn hurry(&self, awaited: HashSet<String>) {
        if !awaited.is_subset(&self.revision.borrow().awaited) {
            self.revision.send_modify(|revision| revision.awaited.extend(awaited));
            self.update(|_| {});
        }
    }

    pub fn files_changed(&self, paths: &[PathBuf]) {
        let texts = self.session().workspace.texts;
        paths.iter().for_each(|path| texts.touch(path));
        self.update(|_| {});
    }
}
