//! The author's PDFs: the commands that add a library and attach one file, and the survey that keeps up with them.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use serde::Deserialize;
use serde_json::{Value, json};
use tokio::task::spawn_blocking;
use tower_lsp::lsp_types::Url;

use super::progress::Task;
use super::state::State;
use crate::jobs::Cancellation;

pub const ADD: &str = "citance.addLibrary";
pub const ATTACH: &str = "citance.attachPdf";
pub const DOING: &str = "Looking through your PDFs";
/// The least pause between two surveys. After a slow one it is this many times as long as that took.
const PAUSE: Duration = Duration::from_secs(5);
const RESTS: u32 = 20;

#[derive(Deserialize)]
pub struct Library {
    folder: Url,
}

#[derive(Deserialize)]
pub struct Attachment {
    /// Any file of the manuscript.
    uri: Url,
    key: String,
    pdf: Url,
}

pub async fn add(state: Arc<State>, Library { folder }: Library, task: Task) -> Result<Option<Value>> {
    let (folder, engine) = (path_of(&folder)?, Arc::clone(&state.engine));
    spawn_blocking(move || engine.library.pdfs.surveyor.locations.add(&folder)).await??;
    survey(&state, task).await?;
    state.files_changed(&[]);
    tell_problems(&state).await;
    Ok(Some(json!({"pdfs": state.engine.library.pdfs.surveyor.holdings().count()})))
}

pub async fn attach(state: Arc<State>, Attachment { uri, key, pdf }: Attachment, task: Task) -> Result<Option<Value>> {
    let attached = state.enqueue(&task.cancellation, move |session, snapshot| {
        let analysis = snapshot.analysis(&session.file(&uri))?.context("this file belongs to no manuscript")?;
        snapshot.engine.attach(&analysis, &key, &path_of(&pdf)?)
    });
    attached.await?;
    state.files_changed(&[]);
    Ok(None)
}

/// Runs for as long as the server does, whenever the author is at work. Once cancelled, it reads no new PDF.
pub async fn keep_current(state: Arc<State>) {
    let (mut revisions, cancellation) = (state.revision.subscribe(), Cancellation::default());
    let version = || state.engine.library.pdfs.surveyor.holdings().version;
    revisions.mark_changed();
    while revisions.changed().await.is_ok() {
        let (before, started, engine) = (version(), Instant::now(), Arc::clone(&state.engine));
        // Most surveys find nothing new, and should show no progress. So the first stops at the first new file.
        let look = spawn_blocking(move || {
            let found_one = Cancellation::default();
            engine.survey(&found_one, &|_, _| found_one.cancel());
            found_one.is_cancelled()
        });
        let (has_new, pause) = (look.await.unwrap_or(false), PAUSE.max(RESTS * started.elapsed()));
        if has_new && !cancellation.is_cancelled() {
            Task::run(&state, None, DOING, cancellation.clone(), |task| survey(&state, task)).await.ok();
        }
        if version() != before {
            state.files_changed(&[]);
        }
        tell_problems(&state).await;
        tokio::time::sleep(pause).await;
    }
}

async fn survey(state: &State, task: Task) -> Result<()> {
    let engine = Arc::clone(&state.engine);
    let surveyed = task.follow(state, move |stop, advance| {
        engine.survey(stop, &|done, total| advance(format!("{done}/{total}"), Some(100 * done / total)));
        Ok(())
    });
    surveyed.await
}

async fn tell_problems(state: &State) {
    for problem in &state.engine.library.pdfs.surveyor.holdings().problems {
        state.warn_once(format!("Some of your PDFs are not used: {problem}.")).await;
    }
}

fn path_of(uri: &Url) -> Result<PathBuf> {
    uri.to_file_path().ok().with_context(|| format!("{uri} is not a file on this machine"))
}
