//! Quick fixes: a finding's own, near keys for an undefined one, and better entries for a weak citation.

use itertools::Itertools;
use tower_lsp::lsp_types::{CodeAction, CodeActionKind};

use super::context::Context;
use super::diagnostics;
use crate::checks::{self, Finding, Fix, Rule};
use crate::evidence::Basis;
use crate::manuscript::Citation;
use crate::workspace::{Analysis, Candidate};

/// The support from which another entry is offered.
const WELL_SUPPORTED: f32 = 0.85;
const MOST_OFFERED: usize = 3;

pub fn fixes(context: &Context, analysis: &Analysis, finding: &Finding) -> Vec<CodeAction> {
    let citation = analysis.citation_at(finding.span.path(), finding.span.range.start);
    let change = |title: String, key: &str| Some(Fix { title, edits: vec![citation?.rekeyed(key)?], is_safe: false });
    let others = match (finding.rule, citation) {
        (Rule::UndefinedKey, Some(citation)) => checks::nearest_keys(&analysis.bibliography, &citation.key)
            .into_iter()
            .filter_map(|key| change(format!("Change to {key}"), key))
            .collect(),
        (Rule::WeakSupport, Some(citation)) => better_keys(context, analysis, citation)
            .into_iter()
            .filter_map(|key| change(format!("Cite {key}, which seems to support this sentence"), key))
            .collect(),
        _ => Vec::new(),
    };
    let action = |(rank, fix): (usize, Fix)| CodeAction {
        kind: Some(CodeActionKind::QUICKFIX),
        diagnostics: Some(vec![diagnostics::of_finding(&context.session, finding)]),
        is_preferred: Some(rank == 0 && (fix.is_safe || finding.rule == Rule::UndefinedKey)),
        edit: Some(context.session.edit(fix.edits)),
        title: fix.title,
        ..CodeAction::default()
    };
    finding.fix.clone().into_iter().chain(others).unique_by(|fix| fix.title.clone()).enumerate().map(action).collect()
}

fn better_keys<'a>(context: &Context, analysis: &'a Analysis, citation: &Citation) -> Vec<&'a str> {
    let Some(citance) = analysis.manuscript.citance(citation) else { return Vec::new() };
    let beside = analysis.manuscript.citations.iter().filter(|other| other.is_beside(citation));
    let cited = beside.filter_map(|other| Some(analysis.bibliography.find(&other.key)?.identity())).collect_vec();
    let is_better = |Candidate { entry, support, basis }: &Candidate| {
        *support >= WELL_SUPPORTED && *basis != Basis::None && !cited.contains(&entry.identity())
    };
    let candidates = context.engine.candidates(analysis, &citance).unwrap_or_default();
    candidates.into_iter().filter(is_better).take(MOST_OFFERED).map(|candidate| candidate.entry.key()).collect()
}
