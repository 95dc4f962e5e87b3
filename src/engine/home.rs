//! The folders that Citance keeps things in.

use std::path::PathBuf;

use anyhow::{Context, Result};

const SETTINGS: &str = "settings.toml";

pub struct Home {
    /// What the user would miss.
    pub data: PathBuf,
    /// The file of the user's own settings.
    pub settings: PathBuf,
    /// What can be made again.
    pub cache: PathBuf,
}

impl Home {
    pub fn find() -> Result<Self> {
        if let Some(home) = std::env::var_os("CITANCE_HOME").filter(|home| !home.is_empty()) {
            let data = std::path::absolute(home)?;
            return Ok(Self { cache: data.join("cache"), settings: data.join(SETTINGS), data });
        }
        let folders =
            directories::ProjectDirs::from("", "", "citance").context("there is no home folder; set CITANCE_HOME")?;
        let settings = folders.config_dir().join(SETTINGS);
        Ok(Self { settings, data: folders.data_local_dir().into(), cache: folders.cache_dir().into() })
    }
}
