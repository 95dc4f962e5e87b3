//! Nothing cites an entry. It is harmless, but may be a citation that was forgotten.
//!
//! A file with many such entries is a library that several papers share, and gets no hints. The editor
//! offers to delete the entry; `--fix` never does.

use std::collections::HashSet;

use itertools::Itertools;

use crate::bibliography::Found;
use crate::checks::{Fault, Fix, Subject};

const MOST_UNUSED_IN_A_FILE: usize = 100;

pub fn check(subject: &Subject) -> Vec<Fault> {
    let Subject { manuscript, bibliography, .. } = subject;
    if manuscript.may_cite_more {
        return Vec::new();
    }
    let mut used = HashSet::new();
    let mut linked = manuscript.citations.iter().filter_map(|citation| bibliography.find(&citation.key)).collect_vec();
    while let Some(entry) = linked.pop() {
        if used.insert(entry.identity()) {
            linked.extend(bibliography.links(entry).iter().filter_map(|link| bibliography.find(link.text())));
        }
    }
    let root = manuscript.root.path().file_name().unwrap_or_default().display();
    let fault = |entry: Found| {
        let key = entry.key();
        let fix = entry.is_bibtex().then(|| Fix::deletion(format!("Delete the entry {key}"), &entry.span(), false));
        Fault::at(&entry.key_span(), format!("`{key}` is not cited in {root}")).of(key).fixed_by(fix)
    };
    let by_file =
        bibliography.all().filter(|entry| !used.contains(&entry.identity())).chunk_by(|entry| entry.path().as_os_str());
    let unused = by_file.into_iter().map(|(_, unused)| unused.take(MOST_UNUSED_IN_A_FILE + 1).collect_vec());
    // A second entry with a cited key is another rule's business.
    let is_shadowed =
        |entry: &Found| bibliography.find(entry.key()).is_some_and(|first| used.contains(&first.identity()));
    unused
        .filter(|unused| unused.len() <= MOST_UNUSED_IN_A_FILE)
        .flatten()
        .filter(|entry| !is_shadowed(entry))
        .map(fault)
        .collect()
}
