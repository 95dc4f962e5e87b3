//! Gathers what the graph and the models say of the open manuscripts, while the author pauses.
//!
//! Diagnostics never wait for it: they use the facts of the last pause. It also leaves PDFs read and evidence cached
//! for the hovers to come.

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::time::Duration;

use anyhow::{Result, ensure};
use tokio::sync::watch;

use super::context::Context;
use super::server::Shared;
use super::{memory, works};
use crate::checks::Facts;
use crate::workspace::{Analysis, Gathered};

const PAUSE: Duration = Duration::from_millis(400);

/// By the path of a manuscript's root.
pub type Learned = HashMap<PathBuf, Arc<Facts>>;

/// Runs for as long as the server does.
pub async fn learn(shared: Arc<Shared>) {
    let mut changes = shared.changes.subscribe();
    changes.mark_changed();
    while changes.changed().await.is_ok() {
        while tokio::time::timeout(PAUSE, changes.changed()).await.is_ok_and(|changed| changed.is_ok()) {}
        let later = changes.clone();
        match shared.compute(move |context| gather(context, &later)).await {
            Ok(learned) => {
                shared.learned.send_replace(Arc::new(learned));
                if shared.follows_works.load(Ordering::Relaxed) {
                    shared.client.send_notification::<works::Changed>(()).await;
                }
            }
            Err(error) => tracing::debug!("the cited works were not looked up: {error:#}"),
        }
    }
}

fn gather(context: &Context, changes: &watch::Receiver<()>) -> Result<Learned> {
    let proceed = || {
        ensure!(changes.has_changed().is_ok_and(|has_changed| !has_changed), "the text has changed");
        Ok(())
    };
    let analyses = context.session.documents().filter_map(|document| context.analysis(&document.uri).ok()?);
    let mut learned = Learned::new();
    for analysis in Analysis::distinct(analyses) {
        // A hover says what is wrong with the graph or the models, in the place where the author looks.
        match context.engine.facts(&analysis, &proceed) {
            Ok(Gathered { facts, .. }) => drop(learned.insert(analysis.manuscript.root.path().into(), facts.into())),
            Err(error) => proceed().inspect(|()| tracing::warn!("the cited works were not checked: {error:#}"))?,
        }
    }
    memory::give_back();
    Ok(learned)
}
