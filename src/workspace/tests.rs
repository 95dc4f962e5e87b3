use std::sync::Arc;

use super::{Analysis, File, Workspace, real_path};
use crate::text::Source;

#[test]
fn all_files_of_a_manuscript_share_one_analysis_and_an_edit_reads_no_other_file_again() {
    let folder = tempfile::tempdir().unwrap();
    let root = r"\documentclass{book}\begin{document}\input{one}\input{two}\bibliography{refs}\end{document}";
    let files = [("main.tex", root), ("one.tex", r"\cite{a}"), ("two.tex", r"\cite{b}"), ("refs.bib", "@misc{a}")];
    let files = files.map(|(name, text)| {
        std::fs::write(folder.path().join(name), text).unwrap();
        File::at(&real_path(folder.path()).join(name))
    });
    let shared = |workspace: &Workspace| -> Arc<Analysis> {
        let all = files.each_ref().map(|file| workspace.analyse(file).unwrap().analysis.unwrap());
        assert!(all.iter().all(|analysis| Arc::ptr_eq(analysis, &all[0])));
        Arc::clone(&all[0])
    };
    let mut workspace = Workspace::default();
    let before = shared(&workspace);
    workspace.texts.set(Source::new(&files[1].path, r"\cite{c}"));
    let after = shared(&workspace);
    assert_eq!(Vec::from_iter(after.cited_keys()), ["c", "b"]);
    let kept = std::iter::zip(&before.manuscript.files, &after.manuscript.files).map(|(a, b)| Arc::ptr_eq(a, b));
    assert_eq!(Vec::from_iter(kept), [true, false, true]);
}

#[test]
fn another_user_of_a_bibliography_is_read_as_it_is_now() {
    let folder = tempfile::tempdir().unwrap();
    let paper = "---\nbibliography: refs.bib\n---\n\nMoss dries [@a].";
    let [one, two, refs] = [("one.md", paper), ("two.md", paper), ("refs.bib", "@misc{a}")].map(|(name, text)| {
        std::fs::write(folder.path().join(name), text).unwrap();
        File::at(&real_path(folder.path()).join(name))
    });
    let cited_elsewhere = |workspace: &Workspace| {
        let others = workspace.other_users(&refs.path, &workspace.analyse(&one).unwrap().analysis.unwrap());
        others.iter().flat_map(|other| other.cited_keys()).map(String::from).collect::<Vec<_>>()
    };
    let mut workspace = Workspace::default();
    assert_eq!(cited_elsewhere(&workspace), ["a"]);
    workspace.texts.set(Source::new(&two.path, paper.replace("@a", "@b")));
    assert_eq!(cited_elsewhere(&workspace), ["b"]);
}
