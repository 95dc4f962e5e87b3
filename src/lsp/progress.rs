//! Long work that the editor shows, and can cancel.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use anyhow::{Result, ensure};
use tower_lsp::lsp_types::notification::Progress as Report;
use tower_lsp::lsp_types::request::WorkDoneProgressCreate;
use tower_lsp::lsp_types::{
    ProgressParams, ProgressParamsValue, ProgressToken, WorkDoneProgress, WorkDoneProgressBegin,
    WorkDoneProgressCreateParams, WorkDoneProgressEnd,
};

use super::server::Shared;

#[derive(Clone, Default)]
pub struct Cancellation(Arc<AtomicBool>);

/// Cancels when it is dropped, which is what tower-lsp does to a handler on `$/cancelRequest`.
pub struct CancelOnDrop(pub Cancellation);

impl Cancellation {
    pub fn cancel(&self) {
        self.0.store(true, Ordering::Relaxed);
    }

    pub fn check(&self) -> Result<()> {
        ensure!(!self.0.load(Ordering::Relaxed), "cancelled");
        Ok(())
    }
}

impl Drop for CancelOnDrop {
    fn drop(&mut self) {
        self.0.cancel();
    }
}

/// Has no token if the client shows no progress.
pub struct Progress(Option<ProgressToken>);

impl Progress {
    pub async fn begin(
        shared: &Shared,
        given: Option<ProgressToken>,
        title: &str,
        cancellation: &Cancellation,
    ) -> Self {
        let mut token = given;
        if token.is_none()
            && shared.session().capabilities.window.as_ref().and_then(|window| window.work_done_progress) == Some(true)
        {
            let own = ProgressToken::String(format!("citance/{}", shared.client.next_request_id()));
            let created = shared
                .client
                .send_request::<WorkDoneProgressCreate>(WorkDoneProgressCreateParams { token: own.clone() })
                .await;
            token = created.ok().map(|()| own);
        }
        shared.running.lock().extend(token.clone().map(|token| (token, cancellation.clone())));
        let progress = Self(token);
        let begin = WorkDoneProgressBegin { title: title.into(), cancellable: Some(true), ..Default::default() };
        progress.report(shared, WorkDoneProgress::Begin(begin)).await;
        progress
    }

    pub async fn end(self, shared: &Shared) {
        shared.running.lock().retain(|token, _| Some(token) != self.0.as_ref());
        self.report(shared, WorkDoneProgress::End(WorkDoneProgressEnd::default())).await;
    }

    async fn report(&self, shared: &Shared, progress: WorkDoneProgress) {
        if let Some(token) = self.0.clone() {
            shared
                .client
                .send_notification::<Report>(ProgressParams { token, value: ProgressParamsValue::WorkDone(progress) })
                .await;
        }
    }
}
