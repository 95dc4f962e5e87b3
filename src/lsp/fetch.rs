//! The command behind "Fetch cited papers", and the reading of attached PDFs in the background.

use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context as _, Result};
use serde::{Deserialize, Serialize};
use tower_lsp::lsp_types::{MessageType, Url};

use super::progress::Cancellation;
use super::server::Shared;
use crate::workspace::Analysis;

pub const COMMAND: &str = "citance.sync";
/// PDFs are looked for once the author has paused for this long.
const PAUSE: Duration = Duration::from_secs(1);

#[derive(Serialize, Deserialize)]
pub struct Arguments {
    /// Any file of the manuscript.
    pub uri: Url,
}

pub async fn run(shared: Arc<Shared>, Arguments { uri }: Arguments, cancellation: Cancellation) -> Result<()> {
    let report = shared.compute(move |context| {
        let analysis = context.analysis(&uri)?.context("this file belongs to no manuscript")?;
        context.engine.sync(&analysis, &|| cancellation.check(), &|step| tracing::debug!("{step}"))
    });
    let report = report.await?;
    shared.client.log_message(MessageType::INFO, &report).await;
    let kind = if report.unsettled() > 0 { MessageType::WARNING } else { MessageType::INFO };
    shared.client.show_message(kind, report.summary()).await;
    Ok(())
}

/// Runs for as long as the server does.
pub async fn read_pdfs(shared: Arc<Shared>) {
    let mut changes = shared.changes.subscribe();
    changes.mark_changed();
    while changes.changed().await.is_ok() {
        while tokio::time::timeout(PAUSE, changes.changed()).await.is_ok_and(|changed| changed.is_ok()) {}
        let read = shared.compute(|context| {
            let analyses = context.session.documents().filter_map(|document| context.analysis(&document.uri).ok()?);
            Analysis::distinct(analyses).iter().for_each(|analysis| context.engine.read_pdfs(analysis));
            Ok(())
        });
        if let Err(error) = read.await {
            tracing::error!("attached PDFs were not read: {error:#}");
        }
    }
}
