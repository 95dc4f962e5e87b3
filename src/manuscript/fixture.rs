//! Projects for tests, written as one string: a line `//- name` starts each file. The first is the one opened.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::Result;
use itertools::Itertools;
use path_clean::PathClean;

use super::{Files, Format, Manuscript, Root, Searched};
use crate::text::Source;

struct Memory(BTreeMap<PathBuf, Arc<Source>>);

impl Files for Memory {
    fn read(&self, path: &Path) -> Result<Option<Arc<Source>>> {
        Ok(self.0.get(&path.clean()).cloned())
    }

    fn list(&self, folder: &Path) -> Vec<PathBuf> {
        let all = self.0.keys().flat_map(|path| path.ancestors());
        all.filter(|path| path.parent() == Some(&folder.clean())).map(Path::to_owned).dedup().collect()
    }

    fn search(&self, _: &str, _: Searched, _: &Path) -> Option<PathBuf> {
        None
    }
}

pub fn read(project: &str) -> Manuscript {
    let file = |text: &str| {
        text.split_once('\n').map(|(name, text)| Source::new(Path::new("/project").join(name), text)).unwrap()
    };
    let sources = project.split("//- ").skip(1).map(file).collect_vec();
    let files = Memory(sources.iter().map(|source| (source.path().to_owned(), Arc::clone(source))).collect());
    let opened = Root {
        source: Arc::clone(&sources[0]),
        folder: sources[0].path().parent().unwrap().into(),
        format: Format::of(sources[0].path()).unwrap(),
    };
    super::find(&opened.source, &opened.folder, Some(opened.format), &files).unwrap()
}

/// A whole LaTeX document with this body.
pub fn latex(body: &str) -> Manuscript {
    read(&format!("//- main.tex\n\\documentclass{{article}}\n\\begin{{document}}\n{body}\n\\end{{document}}\n"))
}

pub fn markdown(text: &str) -> Manuscript {
    read(&format!("//- paper.md\n{text}"))
}

impl Manuscript {
    pub fn keys(&self) -> String {
        self.citations.iter().map(|citation| &citation.key).join(" ")
    }

    pub fn citances(&self) -> Vec<String> {
        self.citations.iter().filter_map(|citation| self.citance(citation)).map(|citance| citance.sentence).collect()
    }

    /// The markup of each sentence of the body that can be lifted out.
    pub fn movable(&self) -> Vec<String> {
        self.prose
            .body(self.format)
            .into_iter()
            .flat_map(|section| section.sentences)
            .filter_map(|sentence| sentence.markup)
            .collect()
    }

    /// The text of the abstract's file with a draft put in.
    pub fn drafted(&self, placement: super::Placement) -> String {
        let (span, text) = self.slot().edit(&["A draft."], placement);
        span.source.edit(span.range, &text).text().to_owned()
    }
}
