//! All that is wrong with the manuscripts of some open documents.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use itertools::Itertools;

use super::snapshot::Snapshot;
use crate::checks::{self, Finding, Rule};
use crate::manuscript::Syntax;
use crate::text::Problem;
use crate::workspace::{Analysis, Dependencies, File};

pub struct Diagnosis {
    pub findings: Vec<Finding>,
    /// In the settings.
    pub problems: Vec<Problem>,
    /// What it would change with.
    pub dependencies: Vec<Arc<Dependencies>>,
    /// The files of the graphs, which it would change with too.
    pub graphs: Vec<PathBuf>,
}

pub fn diagnose<'a>(snapshot: &Snapshot, files: impl Iterator<Item = &'a File>, with_unused: bool) -> Diagnosis {
    let workspace = &snapshot.workspace;
    let (mut analyses, mut dependencies, mut loose) = (Vec::<Arc<Analysis>>::new(), Vec::new(), Vec::new());
    // Texts come before bibliographies, which most often belong to one of them.
    for file in files.sorted_by_key(|file| file.format.is_none()) {
        if !analyses.iter().any(|analysis| analysis.manuscript.uses(&file.path))
            && let Ok(outcome) = workspace.analyse(file)
        {
            if outcome.analysis.is_none() && Syntax::of(&file.path) == Some(Syntax::Bibtex) {
                loose.extend(workspace.bibliography(file, Syntax::Bibtex));
            }
            dependencies.push(outcome.dependencies);
            analyses.extend(outcome.analysis);
        }
    }
    let mut findings = findings_of(&analyses, snapshot);
    findings.retain(|finding| finding.rule != Rule::UnusedEntry || with_unused);
    drop_used_elsewhere(&mut findings, &analyses, snapshot);
    findings.extend(loose.iter().flat_map(checks::run_on_library));
    let problems = analyses.iter().filter_map(|analysis| analysis.config.problem.as_ref());
    let snapshots = analyses.iter().flat_map(|analysis| &analysis.config.library.snapshots);
    let store = Some(&snapshot.engine.library.graphs.store).filter(|store| store.parent().is_some_and(Path::is_dir));
    Diagnosis {
        findings,
        problems: problems.unique_by(|problem| problem.span.place()).cloned().collect(),
        dependencies,
        graphs: snapshots.chain(store).cloned().collect(),
    }
}

fn findings_of(analyses: &[Arc<Analysis>], snapshot: &Snapshot) -> Vec<Finding> {
    Analysis::merged_findings(&analyses.iter().map(|it| (Arc::clone(it), snapshot.reviews(it))).collect_vec())
}

/// A hint must not invite the author to delete an entry that a document which is not open cites.
fn drop_used_elsewhere(findings: &mut Vec<Finding>, open: &[Arc<Analysis>], snapshot: &Snapshot) {
    let workspace = &snapshot.workspace;
    let unused = findings.iter().filter(|finding| finding.rule == Rule::UnusedEntry);
    let users = |path| Some(workspace.other_users(path, open.iter().find(|analysis| analysis.manuscript.uses(path))?));
    let others = unused.map(|finding| finding.span.path()).unique().filter_map(users).flatten();
    let all = Analysis::distinct(open.iter().cloned().chain(others));
    if all.len() == open.len() {
        return;
    }
    let still = findings_of(&all, snapshot);
    let still: HashSet<_> =
        still.iter().filter(|finding| finding.rule == Rule::UnusedEntry).map(|finding| finding.span.place()).collect();
    findings.retain(|finding| finding.rule != Rule::UnusedEntry || still.contains(&finding.span.place()));
}
