//! Where TeX looks for files that are not in the project: `TEXINPUTS`, `BIBINPUTS`, `latexmkrc` and the texmf trees.

use std::env;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::Arc;

use itertools::Itertools;

use walkdir::WalkDir;

use super::recent::Recent;
use crate::manuscript::{Files, Searched};
use crate::text::regex;

const MAX_TREE_ENTRIES: usize = 100_000;

#[derive(Default)]
pub struct TexPath {
    trees: Recent<PathBuf, Arc<Vec<PathBuf>>>,
    distribution: Recent<String, Option<PathBuf>>,
}

impl TexPath {
    pub fn search(&self, name: &str, kind: Searched, folder: &Path, files: &dyn Files) -> Option<PathBuf> {
        let (variable, branch) = match kind {
            Searched::Input => ("TEXINPUTS", "tex"),
            Searched::Bibliography => ("BIBINPUTS", "bibtex/bib"),
        };
        let listed = latexmk_paths(variable, folder, files).into_iter().chain(env::var(variable));
        let listed = listed
            .flat_map(|list| env::split_paths(&list).map(|path| path.to_string_lossy().into_owned()).collect_vec());
        let personal =
            env::var("TEXMFHOME").map_or_else(|_| vec!["~/texmf".into(), "~/Library/texmf".into()], |tree| vec![tree]);
        let mut elements = listed
            .filter(|element| !element.is_empty())
            .chain(personal.iter().map(|tree| format!("{tree}/{branch}//")));
        let found = elements.find_map(|element| {
            let base = match element.trim_start_matches("!!").strip_prefix("~/").zip(env::home_dir()) {
                Some((below, home)) => home.join(below),
                None => folder.join(element.trim_start_matches("!!")),
            };
            // Two slashes at the end mean the folders below as well.
            let below = || self.tree(&base).iter().find(|path| path.ends_with(name)).cloned();
            files.probe(&base.join(name)).map(|_| base.join(name)).or_else(|| element.ends_with("//").then(below)?)
        });
        // A distribution's packages are not worth reading, but its bibliographies define keys.
        found.or_else(|| {
            (kind == Searched::Bibliography).then(|| self.distribution.get(name.into(), || kpsewhich(name)))?
        })
    }

    fn tree(&self, base: &Path) -> Arc<Vec<PathBuf>> {
        let walk =
            || WalkDir::new(base).follow_links(true).sort_by_file_name().into_iter().take(MAX_TREE_ENTRIES).flatten();
        self.trees.get(base.to_owned(), || {
            Arc::new(walk().filter(|entry| entry.file_type().is_file()).map(|entry| entry.into_path()).collect())
        })
    }
}

/// The folders that a `latexmkrc` adds to a variable. It is Perl, so it is only looked at and never run.
fn latexmk_paths(variable: &str, folder: &Path, files: &dyn Files) -> Vec<String> {
    let Some(script) = ["latexmkrc", ".latexmkrc"].iter().find_map(|name| files.probe(&folder.join(name))) else {
        return Vec::new();
    };
    let lines = script.text().lines().filter(|line| !line.trim_start().starts_with('#') && line.contains(variable));
    let strings =
        lines.flat_map(|line| regex!(r#"['"]([^'"]*)['"]"#).captures_iter(line).map(|string| string[1].to_owned()));
    strings.filter(|string| string != variable).collect()
}

fn kpsewhich(name: &str) -> Option<PathBuf> {
    let is_plain_name = regex!(r"^\w[\w./+-]*\.bib$").is_match(name);
    let program = which::which_global("kpsewhich").ok().filter(|_| is_plain_name)?;
    let output = Command::new(&program).current_dir(program.parent()?).arg(name).stdin(Stdio::null()).output().ok()?;
    // A relative answer is in our own working directory, which is not the manuscript's.
    Some(PathBuf::from(String::from_utf8(output.stdout).ok()?.trim())).filter(|path| path.is_absolute())
}
