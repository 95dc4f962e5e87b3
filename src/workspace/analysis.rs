//! All that is known of one manuscript without the graph or a model.

use std::path::Path;
use std::sync::Arc;

use itertools::Itertools;

use super::{Config, File};
use crate::bibliography::{Bibliography, Entry, Index};
use crate::checks::{self, Facts, Finding};
use crate::graph::PaperId;
use crate::manuscript::{self, Citation, Database, Files, Manuscript, Root, Syntax};
use crate::text::Source;

pub struct Analysis {
    pub manuscript: Manuscript,
    pub bibliography: Bibliography,
    pub config: Config,
}

impl Analysis {
    pub(super) fn of(
        source: &Arc<Source>,
        file: &File,
        files: &dyn Files,
        index: impl Fn(&Database) -> Arc<Index>,
    ) -> Option<Self> {
        let config = Config::around(&file.folder, files);
        let configure = |mut manuscript| {
            add_bibliographies(&mut manuscript, &config, files);
            manuscript
        };
        let configured = config
            .root
            .as_ref()
            .and_then(|root| Root::at(root, files))
            .map(|root| configure(Manuscript::read(&root, files)));
        let found = || manuscript::find(source, &file.folder, file.format, files).map(configure);
        // Only the settings tie a bibliography to a manuscript that does not name it.
        let by_settings = || {
            let folder = config.file.as_ref().filter(|_| !config.bibliographies.is_empty())?.path().parent()?;
            let mut all = manuscript::roots_below(folder, manuscript::NEARBY_DESCENT, files)
                .into_iter()
                .map(|root| configure(Manuscript::read(&root, files)));
            all.find(|manuscript| manuscript.uses(&file.path))
        };
        let manuscript =
            configured.filter(|manuscript| manuscript.uses(&file.path)).or_else(found).or_else(by_settings)?;
        let references = &manuscript.references;
        let bibliography =
            Bibliography::new(references.databases.iter().map(index).collect(), &references.items, references.backend);
        Some(Self { manuscript, bibliography, config })
    }

    pub fn findings(&self, facts: &Facts) -> Vec<Finding> {
        checks::run(&self.manuscript, &self.bibliography, &self.config.checks, facts)
    }

    /// The paper that the settings pin the key to, as it is cited or as it is defined.
    pub fn pin(&self, key: &str) -> Option<&PaperId> {
        self.config.pins.get(key).or_else(|| self.config.pins.get(self.bibliography.find(key)?.key()))
    }

    pub fn entry(&self, key: &str) -> Option<Entry> {
        self.bibliography.find(key).map(|found| self.bibliography.read(found))
    }

    /// The entry of each key that is cited and defined.
    pub fn cited_entries(&self) -> impl Iterator<Item = Entry> {
        self.manuscript.citations.iter().map(|citation| &citation.key).unique().filter_map(|key| self.entry(key))
    }

    /// The first analysis of each manuscript.
    pub fn distinct(analyses: impl IntoIterator<Item = Arc<Self>>) -> Vec<Arc<Self>> {
        analyses.into_iter().unique_by(|analysis| analysis.manuscript.root.path().to_owned()).collect()
    }

    pub fn citation_at(&self, path: &Path, offset: usize) -> Option<&Citation> {
        self.manuscript.citations.iter().find(|citation| citation.span.touches(path, offset))
    }

    /// Whether anything says where its keys are defined. If not, it is a loose chapter or no manuscript at all.
    pub fn is_checkable(&self) -> bool {
        let Manuscript { references, missing, .. } = &self.manuscript;
        references.are_complete
            || !references.databases.is_empty()
            || missing.iter().any(|missing| missing.is_bibliography)
    }

    /// The findings of several manuscripts as one list.
    pub fn merged_findings(analyses: &[(Arc<Self>, Arc<Facts>)]) -> Vec<Finding> {
        let checkable = analyses.iter().filter(|(analysis, _)| analysis.is_checkable());
        checks::merge(
            &checkable.map(|(analysis, facts)| (&analysis.manuscript, analysis.findings(facts))).collect_vec(),
        )
    }
}

fn add_bibliographies(manuscript: &mut Manuscript, config: &Config, files: &dyn Files) {
    let read = |path: &Path| {
        let source = files.read(path).map_err(|error| format!("{error:#}"))?.ok_or("there is no such file")?;
        Ok(Database::file(&source, Syntax::of(path).ok_or("it is not a .bib, .json, .yaml or .ris file")?))
    };
    manuscript
        .add_bibliographies(config.bibliographies.iter().map(|(path, place)| (read(path), place.clone())).collect());
}
