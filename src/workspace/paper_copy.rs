//! Read-only Markdown copies of papers, one sentence to a line, for links to point into.

use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};

use crate::evidence::Text;
use crate::graph::PaperId;
use crate::text::{squeeze, term};

const UNSAFE_IN_A_NAME: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'_').remove(b'.');
const LONGEST_NAME: usize = 120;

pub struct PaperCopy {
    pub path: PathBuf,
    /// The line of each passage, counted from 0, and its text there.
    pub lines: Vec<(usize, String)>,
}

impl PaperCopy {
    pub fn write(folder: &Path, id: &PaperId, text: &Text) -> Result<Self> {
        let mut lines = vec![format!("# {}", squeeze(if text.title.is_empty() { &id.0 } else { &text.title }))];
        let mut places = Vec::new();
        for section in text.passages.chunk_by(|a, b| a.section == b.section) {
            lines.extend([String::new(), format!("## {}", squeeze(&section[0].section)), String::new()]);
            for passage in section {
                let line = passage.text.replace(['\r', '\n'], " ");
                places.push((lines.len(), line.clone()));
                lines.push(line);
            }
        }
        let (path, contents) = (folder.join(file_name(id)), lines.join("\n") + "\n");
        if !std::fs::read(&path).is_ok_and(|known| known == contents.as_bytes()) {
            replace(&path, folder, &contents).with_context(|| format!("cannot write {}", path.display()))?;
        }
        Ok(Self { path, lines: places })
    }
}

fn file_name(id: &PaperId) -> String {
    let name = utf8_percent_encode(&id.0, UNSAFE_IN_A_NAME).to_string().replace('%', "+");
    if name.len() <= LONGEST_NAME { name + ".md" } else { format!("{:x}.md", term([&id.0])) }
}

fn replace(path: &Path, folder: &Path, contents: &str) -> Result<()> {
    std::fs::create_dir_all(folder)?;
    let mut file = tempfile::NamedTempFile::new_in(folder)?;
    file.write_all(contents.as_bytes())?;
    // Windows does not rename over a read-only file.
    std::fs::remove_file(path).ok();
    let file = file.persist(path)?;
    let mut permissions = file.metadata()?.permissions();
    permissions.set_readonly(true);
    Ok(file.set_permissions(permissions)?)
}
