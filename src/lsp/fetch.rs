//! The command behind "Fetch cited papers".

use std::sync::Arc;

use anyhow::{Context as _, Result};
use serde::{Deserialize, Serialize};
use serde_json::Value;
use tower_lsp::lsp_types::{MessageType, Url};

use super::progress::Cancellation;
use super::server::Shared;

pub const COMMAND: &str = "citance.sync";

#[derive(Serialize, Deserialize)]
pub struct Arguments {
    /// Any file of the manuscript.
    pub uri: Url,
}

pub async fn run(
    shared: Arc<Shared>,
    Arguments { uri }: Arguments,
    cancellation: Cancellation,
) -> Result<Option<Value>> {
    let report = shared.compute(move |context| {
        let analysis = context.analysis(&uri)?.context("this file belongs to no manuscript")?;
        context.engine.sync(&analysis, &|| cancellation.check(), &|step| tracing::debug!("{step}"))
    });
    let report = report.await;
    shared.files_changed(&[]);
    let report = report?;
    shared.client.log_message(MessageType::INFO, &report).await;
    let kind = if report.unsettled() > 0 { MessageType::WARNING } else { MessageType::INFO };
    shared.client.show_message(kind, report.summary()).await;
    Ok(None)
}
