//! Texts and evidence, remembered by their content, so that nothing has to say when they go stale.

use std::hash::{BuildHasher, Hash, RandomState};
use std::num::NonZero;
use std::sync::Arc;

use anyhow::Result;
use lru::LruCache;
use parking_lot::Mutex;

use super::Engine;
use crate::evidence::{Evidence, Text};
use crate::graph::Paper;
use crate::manuscript::Citance;

/// A text that has been prepared for the models takes a megabyte or two.
const TEXTS: NonZero<usize> = NonZero::new(16).unwrap();
const CITANCES: NonZero<usize> = NonZero::new(10_000).unwrap();

pub struct Remembered {
    hasher: RandomState,
    texts: Mutex<LruCache<u64, Arc<Text>>>,
    evidence: Mutex<LruCache<u64, Evidence>>,
}

/// What can be quoted from a paper.
pub struct Quotable {
    pub text: Arc<Text>,
    content: u64,
}

impl Default for Remembered {
    fn default() -> Self {
        let (texts, evidence) = (LruCache::new(TEXTS).into(), LruCache::sparse(CITANCES).into());
        Self { hasher: RandomState::new(), texts, evidence }
    }
}

impl Remembered {
    fn hash(&self, content: impl Hash) -> u64 {
        self.hasher.hash_one(content)
    }
}

impl Engine {
    pub fn quotable(&self, paper: &Paper) -> Quotable {
        let text = Text::of(paper);
        let content = self.remembered.hash((&text.title, &text.authors, &text.passages, text.basis));
        let text = Arc::clone(self.remembered.texts.lock().get_or_insert(content, || Arc::new(text)));
        Quotable { text, content }
    }

    pub fn evidence(&self, quotable: &Quotable, citance: &Citance) -> Result<Evidence> {
        let key = self.remembered.hash((quotable.content, citance));
        if let Some(evidence) = self.remembered.evidence.lock().get(&key) {
            return Ok(evidence.clone());
        }
        let evidence = self.judge.evidence(&quotable.text, citance)?;
        self.remembered.evidence.lock().put(key, evidence.clone());
        Ok(evidence)
    }
}
