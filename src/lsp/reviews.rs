//! Has the cited works of the open manuscripts reviewed while the author pauses, and takes in the results.
//!
//! Diagnostics never wait for it: they use the reviews that there are. It also leaves PDFs read and evidence cached
//! for the hovers to come.

use std::collections::HashSet;
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::time::{Duration, Instant};

use itertools::Itertools;
use tokio::sync::mpsc::{self, UnboundedReceiver, UnboundedSender};
use tokio::time::{sleep_until, timeout_at};

use super::progress::Progress;
use super::state::{Revision, State};
use super::{memory, weights, works};
use crate::engine::Round;
use crate::evidence::{Backings, Evidence, Review, Reviews};
use crate::ide::{ReviewsByRoot, Snapshot};
use crate::jobs::{Cancellation, Priority};
use crate::manuscript::Citation;

const PAUSE: Duration = Duration::from_millis(400);
/// Results are shown this often while they come in. A round that is over sooner shows no progress.
const BEAT: Duration = Duration::from_millis(500);

/// With the root of its manuscript.
type Reported = (PathBuf, Finished);

enum Finished {
    Work(String, Box<Review>),
    Abstract(Backings),
}

fn reviews_in(batch: &[Reported]) -> impl Iterator<Item = &Review> {
    batch.iter().filter_map(|(_, finished)| match finished {
        Finished::Work(_, review) => Some(&**review),
        Finished::Abstract(_) => None,
    })
}

/// Runs for as long as the server does.
pub async fn keep_current(state: Arc<State>) {
    let mut revisions = state.revision.subscribe();
    revisions.mark_changed();
    while revisions.changed().await.is_ok() {
        let Revision { cancellation, last_keystroke, awaited } = revisions.borrow_and_update().clone();
        if let Some(keystroke) = last_keystroke {
            sleep_until((keystroke + PAUSE).into()).await;
        }
        if cancellation.is_cancelled() {
            continue;
        }
        // The author can cancel this round, and must still get hovers.
        let cancellation = cancellation.child();
        let ((sender, finished), stop) = (mpsc::unbounded_channel(), cancellation.clone());
        match state.compute(move |_, snapshot| Ok(start(snapshot, &awaited, &stop, &sender))).await {
            Ok((kept, total)) => {
                state.reviews.send_replace(Arc::new(kept));
                take_in(&state, finished, total, &cancellation).await;
            }
            Err(error) => tracing::error!("the cited works were not looked up: {error:#}"),
        }
    }
}

/// Queues the jobs, and returns the earlier reviews that still have a use, and how many jobs there are.
fn start(
    snapshot: &Snapshot,
    awaited: &HashSet<String>,
    cancellation: &Cancellation,
    sender: &UnboundedSender<Reported>,
) -> (ReviewsByRoot, usize) {
    let (mut kept, mut total) = (ReviewsByRoot::new(), 0);
    for analysis in snapshot.manuscripts().into_iter().filter(|analysis| analysis.config.problem.is_none()) {
        let (root, earlier) = (analysis.manuscript.root.path().to_owned(), snapshot.reviews(&analysis));
        let still_cited =
            analysis.cited_keys().filter_map(|key| Some((key.into(), Arc::clone(earlier.works.get(key)?))));
        kept.insert(root.clone(), Arc::new(Reviews { works: still_cited.collect(), own: earlier.own.clone() }));
        let is_open = |citation: &Citation| snapshot.open.iter().any(|file| file.path == citation.span.path());
        let citations = analysis.manuscript.citations.iter().sorted_by_key(|citation| !is_open(citation));
        let keys = citations
            .map(|Citation { key, .. }| (key, if awaited.contains(key) { Priority::Visible } else { Priority::Rest }));
        let sender = sender.clone();
        let report = move |finished| drop(sender.send((root.clone(), finished)));
        let (report_work, engine, stop) = (report.clone(), Arc::clone(&snapshot.engine), cancellation.clone());
        let report_work = move |key, review| report_work(Finished::Work(key, Box::new(review)));
        total += Round::start(&engine, &analysis, keys, cancellation, report_work);
        snapshot.engine.queue.spawn(Priority::Rest, cancellation, move || match engine.proofread(&analysis, &stop) {
            Ok(own) => report(Finished::Abstract(own)),
            Err(error) => tracing::debug!("the abstract was not checked: {error:#}"),
        });
    }
    (kept, total)
}

async fn take_in(state: &Arc<State>, mut finished: UnboundedReceiver<Reported>, total: usize, stale: &Cancellation) {
    let (mut progress, mut done, mut is_over) = (None, 0, false);
    while !is_over {
        let (mut batch, beat) = (Vec::new(), Instant::now() + BEAT);
        while !is_over && let Ok(next) = timeout_at(beat.into(), finished.recv()).await {
            is_over = next.is_none();
            batch.extend(next);
        }
        (done, is_over) =
            (done + reviews_in(&batch).filter(|review| review.is_finished).count(), is_over || stale.is_cancelled());
        if !batch.is_empty() {
            publish(state, batch).await;
        }
        if !is_over && progress.is_none() {
            progress = Some(Progress::begin(state, None, "Reading cited works", stale).await);
        }
        if let Some(progress) = &progress {
            progress.report(state, format!("{done}/{total}"), Some(100 * done / total.max(1))).await;
        }
    }
    if let Some(progress) = progress {
        progress.end(state).await;
    }
    tokio::task::spawn_blocking(memory::give_back);
}

async fn publish(state: &Arc<State>, batch: Vec<Reported>) {
    let has_claims = reviews_in(&batch).any(|review| review.evidence.values().any(Evidence::lacks_verdict));
    if has_claims && let Some(megabytes) = state.engine.take_offer_of_weights() {
        tokio::spawn(weights::offer(Arc::clone(state), megabytes));
    }
    for failure in reviews_in(&batch).filter_map(|review| review.work.graph_failure.clone()).collect_vec() {
        state.warn_once(format!("The graph was not asked: {failure}.")).await;
    }
    state.reviews.send_modify(|all| {
        for (root, finished) in batch {
            let reviews = Arc::make_mut(Arc::make_mut(all).entry(root).or_default());
            match finished {
                Finished::Work(key, review) => drop(reviews.works.insert(key, review.into())),
                Finished::Abstract(own) => reviews.own = own,
            }
        }
    });
    if state.session().abilities.refreshes_hints {
        let client = state.client.clone();
        tokio::spawn(async move { client.inlay_hint_refresh().await });
    }
    if state.follows_works.load(Ordering::Relaxed) {
        state.client.send_notification::<works::Changed>(()).await;
    }
}
