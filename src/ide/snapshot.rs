//! What a feature works with. Nothing in it changes while it does.

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::{Arc, LazyLock};

use anyhow::Result;

use crate::engine::Engine;
use crate::evidence::Reviews;
use crate::jobs::Demand;
use crate::workspace::{Analysis, File, Workspace};

/// By the path of a manuscript's root.
pub type ReviewsByRoot = HashMap<PathBuf, Arc<Reviews>>;

#[derive(Clone)]
pub struct Snapshot {
    pub workspace: Workspace,
    /// The documents that the editor has open.
    pub open: Vec<File>,
    pub engine: Arc<Engine>,
    /// As far as the background work has come.
    pub reviews: Arc<ReviewsByRoot>,
    /// How slow results are asked for.
    pub demand: Demand,
}

pub struct Cursor {
    pub file: File,
    /// In bytes.
    pub offset: usize,
}

impl Snapshot {
    pub fn analysis(&self, file: &File) -> Result<Option<Arc<Analysis>>> {
        // A bibliography may lie far from the manuscripts that use it.
        let of_open_document = || self.manuscripts().into_iter().find(|analysis| analysis.manuscript.uses(&file.path));
        Ok(self.workspace.analyse(file)?.analysis.or_else(of_open_document))
    }

    /// The file's manuscript, if anything says where its keys are defined.
    pub fn checkable(&self, file: &File) -> Result<Option<Arc<Analysis>>> {
        Ok(self.analysis(file)?.filter(|analysis| analysis.is_checkable()))
    }

    /// Those of the open documents.
    pub fn manuscripts(&self) -> Vec<Arc<Analysis>> {
        self.workspace.analyse_each(self.open.iter().cloned())
    }

    pub fn reviews(&self, analysis: &Analysis) -> Arc<Reviews> {
        // Findings are kept by the address of their reviews.
        static NONE: LazyLock<Arc<Reviews>> = LazyLock::new(Arc::default);
        Arc::clone(self.reviews.get(analysis.manuscript.root.path()).unwrap_or(&NONE))
    }
}
