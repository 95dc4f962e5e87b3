//! Keeps the client's diagnostics in step with the text, the files and the settings.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use itertools::Itertools;
use tower_lsp::lsp_types::{Diagnostic, DiagnosticSeverity, DiagnosticTag, NumberOrString, Url};

use super::context::Context;
use super::server::Shared;
use super::session::Session;
use super::watcher::{Interest, Watcher};
use crate::checks::{self, Finding, Rule, Severity};
use crate::manuscript::Syntax;
use crate::text::Span;
use crate::workspace::Analysis;

/// For each file, the version if it is open, and its diagnostics.
type Report = HashMap<Url, (Option<i32>, Vec<Diagnostic>)>;

/// Runs for as long as the server does. Changes that come while it works are taken together in the next round.
pub async fn keep_current(shared: Arc<Shared>) {
    let mut changes = shared.changes.subscribe();
    let mut watcher = Watcher::new(&shared);
    let mut published = Report::new();
    changes.mark_changed();
    let mut learned = shared.learned.subscribe();
    while tokio::select! { edit = changes.changed() => edit, facts = learned.changed() => facts }.is_ok() {
        let (report, interest) = match shared.compute(|context| Ok(diagnose(context))).await {
            Ok(outcome) => outcome,
            Err(error) => {
                tracing::error!("no diagnostics this time: {error:#}");
                continue;
            }
        };
        let is_stale = changes.has_changed().unwrap_or(true);
        // A file could have changed between our reading it and watching its folder.
        if watcher.as_mut().is_some_and(|watcher| watcher.follow(interest)) {
            changes.mark_changed();
        }
        if is_stale {
            continue;
        }
        let cleared = published
            .keys()
            .filter(|uri| !report.contains_key(uri))
            .map(|uri| (uri.clone(), (None, Vec::new())))
            .collect_vec();
        let changed = report
            .iter()
            .filter(|(uri, now)| published.get(uri) != Some(now))
            .map(|(uri, now)| (uri.clone(), now.clone()))
            .collect_vec();
        for (uri, (version, diagnostics)) in cleared.into_iter().chain(changed) {
            shared.client.publish_diagnostics(uri, diagnostics, version).await;
        }
        published = report;
    }
}

fn diagnose(context: &Context) -> (Report, Interest) {
    let session = &context.session;
    let mut report: Report =
        session.documents().map(|document| (document.uri.clone(), (Some(document.version), Vec::new()))).collect();
    let mut interest = Interest::default();
    let (mut analyses, mut loose) = (Vec::<Arc<Analysis>>::new(), Vec::new());
    // Texts come before bibliographies, which most often belong to one of them.
    for document in session
        .documents()
        .filter(|_| session.features.diagnostics)
        .sorted_by_key(|document| document.file.format.is_none())
    {
        // An old version in a diff, say, is not the author's to fix.
        let is_editable = matches!(document.uri.scheme(), "file" | "untitled");
        if is_editable
            && !analyses.iter().any(|analysis| analysis.manuscript.uses(&document.file.path))
            && let Ok(outcome) = session.workspace.analyse(&document.file)
        {
            interest.add(&outcome.dependencies);
            if outcome.analysis.is_none() {
                loose.push(document);
            }
            analyses.extend(outcome.analysis);
        }
    }
    let mut add = |span: &Span, diagnostic| {
        if let Some(uri) = session.uri(span.path()) {
            report.entry(uri).or_default().1.push(diagnostic);
        }
    };
    let with_facts = analyses.iter().map(|analysis| (Arc::clone(analysis), context.facts(analysis)));
    let mut findings = Analysis::merged_findings(&with_facts.collect_vec());
    findings.retain(|finding| finding.rule != Rule::UnusedEntry || session.features.unused_entries);
    drop_used_elsewhere(&mut findings, &analyses, session);
    for document in loose.into_iter().filter(|document| Syntax::of(&document.file.path) == Some(Syntax::Bibtex)) {
        findings.extend(checks::run_on_library(&session.workspace.library(&document.source, Syntax::Bibtex)));
    }
    for finding in &findings {
        add(&finding.span, of_finding(session, finding));
    }
    for problem in analyses
        .iter()
        .filter_map(|analysis| analysis.config.problem.as_ref())
        .unique_by(|problem| problem.span.place())
    {
        add(&problem.span, diagnostic(session, &problem.span, Severity::Error, &problem.message));
    }
    (report, interest)
}

/// A hint must not invite the author to delete an entry that a document which is not open cites.
fn drop_used_elsewhere(findings: &mut Vec<Finding>, open: &[Arc<Analysis>], session: &Session) {
    let unused = findings.iter().filter(|finding| finding.rule == Rule::UnusedEntry);
    let users =
        |path| Some(session.workspace.other_users(path, open.iter().find(|analysis| analysis.manuscript.uses(path))?));
    let others = unused.map(|finding| finding.span.path()).unique().filter_map(users).flatten();
    let all = Analysis::distinct(open.iter().cloned().chain(others));
    if all.len() == open.len() {
        return;
    }
    let still = Analysis::merged_findings(&all.into_iter().map(|analysis| (analysis, Arc::default())).collect_vec());
    let still: HashSet<_> =
        still.iter().filter(|finding| finding.rule == Rule::UnusedEntry).map(|finding| finding.span.place()).collect();
    findings.retain(|finding| finding.rule != Rule::UnusedEntry || still.contains(&finding.span.place()));
}

pub fn of_finding(session: &Session, finding: &Finding) -> Diagnostic {
    Diagnostic {
        code: Some(NumberOrString::String(finding.rule.to_string())),
        tags: (finding.rule == Rule::UnusedEntry).then(|| vec![DiagnosticTag::UNNECESSARY]),
        ..diagnostic(session, &finding.span, finding.severity, &finding.message)
    }
}

fn diagnostic(session: &Session, span: &Span, severity: Severity, message: &str) -> Diagnostic {
    let severity = match severity {
        Severity::Error => DiagnosticSeverity::ERROR,
        Severity::Warning => DiagnosticSeverity::WARNING,
        _ => DiagnosticSeverity::HINT,
    };
    Diagnostic {
        range: session.range(span),
        severity: Some(severity),
        source: Some("citance".into()),
        message: message.into(),
        ..Diagnostic::default()
    }
}
