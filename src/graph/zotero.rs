//! The PDFs of a Zotero library, from Zotero's own database. That is only ever read.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use itertools::Itertools;
use rusqlite::{Connection, Row};

use super::Paper;
use super::store::immutable;
use crate::bibliography::Identifier;
use crate::text::regex;

pub const DATABASE: &str = "zotero.sqlite";
const LOG: &str = "zotero.sqlite-wal";

const ATTACHMENTS: &str = "
    WITH facts AS NOT MATERIALIZED (
        SELECT itemID, fieldName, value FROM itemData JOIN fields USING (fieldID) JOIN itemDataValues USING (valueID)
    )
    SELECT key, path,
        (SELECT CAST(value AS TEXT) FROM facts WHERE facts.itemID = parentItemID AND fieldName = 'title'),
        (SELECT CAST(value AS TEXT) FROM facts WHERE facts.itemID = parentItemID AND fieldName = 'date'),
        (SELECT group_concat(value, char(10)) FROM facts
            WHERE facts.itemID = parentItemID AND fieldName IN ('DOI', 'url', 'archiveID')),
        (SELECT group_concat(lastName, char(10) ORDER BY orderIndex) FROM itemCreators JOIN creators USING (creatorID)
            WHERE itemCreators.itemID = parentItemID)
    FROM itemAttachments AS pdf JOIN items USING (itemID)
    WHERE contentType = 'application/pdf' AND path IS NOT NULL
        AND NOT EXISTS (SELECT 1 FROM deletedItems WHERE deletedItems.itemID IN (pdf.itemID, parentItemID))
    ORDER BY pdf.itemID";

#[derive(Clone)]
pub struct Attachment {
    /// It may be on another of the author's machines only.
    pub path: PathBuf,
    /// What its item says of it. A PDF can be in the library with no item.
    pub item: Option<Paper>,
}

/// The files that a change to the library changes.
pub fn files(folder: &Path) -> [PathBuf; 2] {
    [DATABASE, LOG].map(|name| folder.join(name))
}

/// The oldest first, and none that is in the bin.
pub fn attachments(folder: &Path) -> Result<Vec<Attachment>> {
    let [database, log] = files(folder);
    let read = || -> Result<_> {
        // A running Zotero keeps its database locked, so no lock is asked for. Only a copy can be read with its log.
        let copies = tempfile::tempdir()?;
        let connection = if log.metadata().is_ok_and(|log| log.len() > 0) {
            let [database_copy, log_copy] = files(copies.path());
            std::fs::copy(&database, &database_copy).and(std::fs::copy(&log, log_copy))?;
            Connection::open(database_copy)?
        } else {
            immutable(&database)?
        };
        let mut query = connection.prepare(ATTACHMENTS)?;
        Ok(query.query_map([], |row| attachment(row, folder))?.flatten_ok().try_collect()?)
    };
    read().with_context(|| format!("cannot read the Zotero library {}", database.display()))
}

fn attachment(row: &Row, folder: &Path) -> rusqlite::Result<Option<Attachment>> {
    let (key, written): (String, String) = (row.get(0)?, row.get(1)?);
    let stored = written.strip_prefix("storage:").map(|name| folder.join("storage").join(key).join(name));
    // A path from the "base directory" is left out: only Zotero's preferences say where that is.
    let Some(path) = stored.or_else(|| Some(written.into()).filter(|path: &PathBuf| path.is_absolute())) else {
        return Ok(None);
    };
    let text = |column| row.get::<_, Option<String>>(column).map(Option::unwrap_or_default);
    let item = Paper {
        title: regex!(r"</?(?:i|b|su[bp]|span)\b[^>]*>").replace_all(&text(2)?, "").into(),
        year: text(3)?.get(..4).and_then(|year| year.parse().ok()).filter(|&year| year > 0),
        other_identifiers: text(4)?.lines().flat_map(Identifier::find_in).collect(),
        authors: text(5)?.lines().map(|family| format!("{family},")).collect(),
        ..Paper::default()
    };
    Ok(Some(Attachment { path, item: Some(item).filter(|item| !item.title.is_empty()) }))
}
