//! Results that were slow to get, one file each. A file appears whole or not at all.

use std::io::Write;
use std::path::PathBuf;
use std::time::Duration;

use anyhow::Result;
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::text::term;

#[derive(Clone)]
pub struct Cache(pub PathBuf);

impl Cache {
    /// A file that cannot be read, as after an upgrade, is no result.
    pub fn get<T: DeserializeOwned>(&self, key: &str, max_age: Duration) -> Option<T> {
        let path = self.path(key);
        let age = path.metadata().ok()?.modified().ok()?.elapsed().unwrap_or_default();
        let (stored_key, value): (String, T) = serde_json::from_slice(&std::fs::read(path).ok()?).ok()?;
        (age <= max_age && stored_key == key).then_some(value)
    }

    pub fn has(&self, key: &str) -> bool {
        self.path(key).exists()
    }

    /// The work goes on if this fails, only without being remembered.
    pub fn put(&self, key: &str, value: &impl Serialize) {
        let write = || -> Result<()> {
            std::fs::create_dir_all(&self.0)?;
            let mut file = tempfile::NamedTempFile::new_in(&self.0)?;
            file.write_all(&serde_json::to_vec(&(key, value))?)?;
            Ok(file.persist(self.path(key)).map(drop)?)
        };
        if let Err(error) = write() {
            tracing::warn!("cannot write to the cache {}: {error}", self.0.display());
        }
    }

    fn path(&self, key: &str) -> PathBuf {
        self.0.join(format!("{:016x}.json", term([key])))
    }
}
