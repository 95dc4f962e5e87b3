//! Where the author keeps PDFs. The user's own `settings.toml` says so, for all projects.

use std::io::Write;
use std::ops::Range;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use itertools::Itertools;
use path_clean::PathClean;
use serde::Deserialize;
use toml::Spanned;

use crate::graph::zotero;
use crate::text::{Source, regex};

const MAX_BYTES: u64 = 1 << 20;
/// It is read unasked, until the settings name any libraries.
const USUAL_ZOTERO: &str = "~/Zotero";

#[derive(Clone)]
pub struct Locations {
    pub file: PathBuf,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Written {
    libraries: Option<List>,
}

type List = Spanned<Vec<Spanned<String>>>;

pub fn is_zotero(folder: &Path) -> bool {
    folder.join(zotero::DATABASE).is_file()
}

impl Locations {
    pub fn folders(&self) -> Result<Vec<PathBuf>> {
        Ok(self.read()?.1.names().iter().map(|name| self.folder(name)).collect())
    }

    /// Takes a folder, or Zotero's database for the folder that it is in. Returns the folder.
    pub fn add(&self, path: &Path) -> Result<PathBuf> {
        let mut folder = dunce::canonicalize(path).with_context(|| format!("cannot find {}", path.display()))?;
        if folder.ends_with(zotero::DATABASE) {
            folder.pop();
        }
        ensure!(folder.is_dir(), "{} is not a folder", path.display());
        let name = folder.to_str().with_context(|| format!("the name of {} is not Unicode", path.display()))?;
        let (mut text, list) = self.listed()?;
        if !list.get_ref().iter().any(|known| self.is(known.get_ref(), &folder)) {
            let name = toml::Value::from(name);
            match list.get_ref().last() {
                Some(last) => text.insert_str(last.span().end, &format!(", {name}")),
                None => text.insert_str(list.span().start + 1, &name.to_string()),
            }
            self.write(&text)?;
        }
        Ok(folder)
    }

    pub fn remove(&self, path: &Path) -> Result<()> {
        let folder = dunce::canonicalize(path).or_else(|_| std::path::absolute(path))?.clean();
        let (mut text, list) = self.listed()?;
        let named = list.get_ref().iter().rev().filter(|known| self.is(known.get_ref(), &folder)).collect_vec();
        ensure!(!named.is_empty(), "{} is not one of your libraries", path.display());
        for Range { start, end } in named.into_iter().map(Spanned::span) {
            let comma = regex!(r"^(?:\s|#.*)*, ?").find(&text[end..]).map_or(0, |found| found.end());
            text.replace_range(start..end + comma, "");
        }
        self.write(&text)
    }

    fn is(&self, name: &str, folder: &Path) -> bool {
        let named = self.folder(name);
        dunce::canonicalize(&named).unwrap_or(named) == folder
    }

    fn folder(&self, name: &str) -> PathBuf {
        in_home(name).unwrap_or_else(|| self.file.with_file_name("").join(name))
    }

    fn read(&self) -> Result<(String, Written)> {
        let read = || {
            let source = self.file.exists().then(|| Source::read(&self.file, MAX_BYTES)).transpose()?;
            let text = source.map(|source| source.text().to_owned()).unwrap_or_default();
            let written = toml::from_str(&text)?;
            anyhow::Ok((text, written))
        };
        read().with_context(|| format!("cannot read the settings {}", self.file.display()))
    }

    /// The settings, with the list written out if it was not. It is edited in place, so that every comment stays.
    fn listed(&self) -> Result<(String, List)> {
        let (mut text, written) = self.read()?;
        if written.libraries.is_none() {
            let list = toml::Value::from(written.names());
            text.insert_str(0, &format!("# Folders of PDFs, and Zotero's data folders.\nlibraries = {list}\n"));
        }
        let list = toml::from_str::<Written>(&text)?.libraries.context("the list was not written")?;
        Ok((text, list))
    }

    fn write(&self, text: &str) -> Result<()> {
        let write = || {
            let folder = self.file.parent().context("it is in no folder")?;
            std::fs::create_dir_all(folder)?;
            let mut file = tempfile::NamedTempFile::new_in(folder)?;
            file.write_all(text.as_bytes())?;
            anyhow::Ok(file.persist(dunce::canonicalize(&self.file).as_ref().unwrap_or(&self.file))?)
        };
        write().map(drop).with_context(|| format!("cannot write the settings {}", self.file.display()))
    }
}

impl Written {
    fn names(&self) -> Vec<String> {
        match &self.libraries {
            Some(names) => names.get_ref().iter().map(Spanned::get_ref).unique().cloned().collect(),
            None => Vec::from_iter(in_home(USUAL_ZOTERO).filter(|it| is_zotero(it)).map(|_| USUAL_ZOTERO.into())),
        }
    }
}

/// The path that `~/below` stands for.
pub fn in_home(written: &str) -> Option<PathBuf> {
    Some(std::env::home_dir()?.join(written.strip_prefix("~/")?))
}
