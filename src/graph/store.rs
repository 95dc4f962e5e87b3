//! One SQLite file of papers.

use std::path::Path;
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use parking_lot::Mutex;
use rusqlite::{Connection, OptionalExtension, TransactionBehavior, params};
use rusqlite_migration::{M, Migrations};
use serde::Deserialize;
use serde_json::{Map, Value};

use super::resolve::title_key;
use super::{Paper, PaperId};

/// "Cite" in ASCII. It marks a database as ours.
const APPLICATION_ID: i32 = 0x4369_7465;

/// A released migration never changes: a new schema is a new entry.
const MIGRATIONS: &[M] = &[M::up(
    "PRAGMA application_id = 0x43697465;
     -- `record` is the SSN record as it was imported: JSON, compressed with zstd.
     CREATE TABLE papers (id TEXT PRIMARY KEY, record BLOB NOT NULL);
     -- The identifiers and the title that a paper is found by.
     CREATE TABLE names (paper TEXT NOT NULL, name TEXT NOT NULL, PRIMARY KEY (paper, name)) WITHOUT ROWID;
     CREATE INDEX papers_by_name ON names (name);
     CREATE TABLE edges (citing TEXT NOT NULL, cited TEXT NOT NULL, PRIMARY KEY (citing, cited)) WITHOUT ROWID;",
)];

/// A paper as SSN writes it, fields that we do not know included.
pub type Record = Map<String, Value>;

pub struct Store(Mutex<Connection>);

impl Store {
    /// Opens the store, which is created or brought up to date if need be.
    pub fn open(path: &Path) -> Result<Self> {
        let open = || {
            path.parent().map_or(Ok(()), std::fs::create_dir_all)?;
            Self::prepare(Connection::open(path)?)
        };
        open().with_context(|| format!("cannot open the graph {}", path.display()))
    }

    /// A store that is gone when it is dropped.
    pub fn temporary() -> Result<Self> {
        Self::prepare(Connection::open("")?)
    }

    fn prepare(mut connection: Connection) -> Result<Self> {
        connection.busy_timeout(Duration::from_secs(30))?;
        let number = |query| connection.query_row(query, [], |row| row.get::<_, i32>(0));
        let is_new = number("SELECT count(*) FROM sqlite_schema")? == 0;
        ensure!(is_new || number("PRAGMA application_id")? == APPLICATION_ID, "it is another program's database");
        let version = number("PRAGMA user_version")?;
        if version as usize > MIGRATIONS.len() {
            bail!("a newer Citance wrote it (schema {version}); upgrade to read it");
        }
        if is_new {
            // Lets a server read while an import writes.
            connection.pragma_update(None, "journal_mode", "WAL")?;
        }
        Migrations::from_slice(MIGRATIONS).to_latest(&mut connection)?;
        Ok(Self(Mutex::new(connection)))
    }

    /// Adds the records in one transaction. A known paper keeps the fields that its new record leaves empty.
    pub fn add(&self, records: impl IntoIterator<Item = (PaperId, Record)>) -> Result<()> {
        let mut connection = self.0.lock();
        let transaction = connection.transaction_with_behavior(TransactionBehavior::Immediate)?;
        for (id, mut record) in records {
            for (field, known) in read(&transaction, &id)?.unwrap_or_default() {
                if record.get(&field).is_none_or(is_empty) {
                    record.insert(field, known);
                }
            }
            write(&transaction, &record)?;
        }
        Ok(transaction.commit()?)
    }

    pub(super) fn record(&self, id: &PaperId) -> Result<Option<Record>> {
        read(&self.0.lock(), id)
    }

    /// The papers that have this identifier or title key.
    pub(super) fn named(&self, name: &str) -> Result<Vec<PaperId>> {
        let connection = self.0.lock();
        let mut query = connection.prepare_cached("SELECT paper FROM names WHERE name = ?")?;
        Ok(query.query_map([name], |row| row.get(0).map(PaperId))?.collect::<Result<_, _>>()?)
    }

    pub(super) fn ids(&self) -> Result<Vec<PaperId>> {
        let connection = self.0.lock();
        let mut query = connection.prepare("SELECT id FROM papers")?;
        Ok(query.query_map([], |row| row.get(0).map(PaperId))?.collect::<Result<_, _>>()?)
    }

    pub(super) fn edges(&self) -> Result<Vec<(PaperId, PaperId)>> {
        let connection = self.0.lock();
        let mut query = connection.prepare("SELECT citing, cited FROM edges")?;
        Ok(query.query_map([], |row| Ok((PaperId(row.get(0)?), PaperId(row.get(1)?))))?.collect::<Result<_, _>>()?)
    }
}

fn is_empty(value: &Value) -> bool {
    value.is_null() || value.as_str() == Some("") || value.as_array().is_some_and(Vec::is_empty)
}

fn read(connection: &Connection, id: &PaperId) -> Result<Option<Record>> {
    let mut query = connection.prepare_cached("SELECT record FROM papers WHERE id = ?")?;
    let packed: Option<Vec<u8>> = query.query_row([&id.0], |row| row.get(0)).optional()?;
    packed.map(|packed| Ok(serde_json::from_slice(&zstd::decode_all(packed.as_slice())?)?)).transpose()
}

fn write(connection: &Connection, record: &Record) -> Result<()> {
    let paper = Paper::deserialize(record)?;
    let id = &paper.id.0;
    let packed = zstd::bulk::compress(&serde_json::to_vec(record)?, zstd::DEFAULT_COMPRESSION_LEVEL)?;
    connection.prepare_cached("INSERT OR REPLACE INTO papers VALUES (?, ?)")?.execute(params![id, packed])?;
    connection.prepare_cached("DELETE FROM names WHERE paper = ?")?.execute([id])?;
    connection.prepare_cached("DELETE FROM edges WHERE citing = ?")?.execute([id])?;
    for name in paper.identifiers().iter().map(ToString::to_string).chain(title_key(&paper.title)) {
        connection.prepare_cached("INSERT OR IGNORE INTO names VALUES (?, ?)")?.execute([id, &name])?;
    }
    for cited in &paper.references {
        connection.prepare_cached("INSERT OR IGNORE INTO edges VALUES (?, ?)")?.execute([id, &cited.0])?;
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::graph::Graph;

    #[test]
    fn a_thinner_record_loses_nothing() {
        let graph = Graph::of([
            json!({"paper_id": "a", "title": "Moss", "text": [["It dries."]], "domain": "Botany"}),
            json!({"paper_id": "a", "title": null, "text": [], "year": 2020}),
        ]);
        let merged = Value::from(graph.record(&PaperId("a".into())).unwrap().unwrap());
        assert_eq!(
            merged,
            json!({"paper_id": "a", "title": "Moss", "text": [["It dries."]], "domain": "Botany", "year": 2020})
        );
    }

    #[test]
    fn foreign_and_newer_databases_are_left_alone() {
        let folder = tempfile::tempdir().unwrap();
        let (foreign, newer) = (folder.path().join("foreign"), folder.path().join("newer"));
        Connection::open(&foreign).unwrap().execute_batch("CREATE TABLE notes (text)").unwrap();
        Store::open(&newer).unwrap().0.lock().pragma_update(None, "user_version", 99).unwrap();
        let error = |path| format!("{:#}", Store::open(path).err().unwrap());
        assert!(error(&foreign).contains("another program's database"));
        assert!(error(&newer).contains("a newer Citance"));
    }
}
