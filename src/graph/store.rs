//! One SQLite file of papers.

use std::path::Path;
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use parking_lot::Mutex;
use rusqlite::{Connection, OptionalExtension, TransactionBehavior, params};
use rusqlite_migration::{M, Migrations};
use serde::Deserialize;
use serde_json::{Map, Value};

use super::{Paper, PaperId, Work, merge, notes};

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
     CREATE TABLE edges (
         citing TEXT NOT NULL, rank INTEGER NOT NULL, cited TEXT NOT NULL, PRIMARY KEY (citing, rank)
     ) WITHOUT ROWID;",
)];

/// A paper as SSN writes it, fields that we do not know included.
pub type Record = Map<String, Value>;

/// The fastest level. Compressing is the largest part of the time that importing SSN takes.
const COMPRESSION: i32 = 1;

/// A record as it is written. Making one is most of the work of an import, and needs no store.
#[derive(Deserialize)]
#[serde(try_from = "Record")]
pub struct Packed {
    id: PaperId,
    record: Vec<u8>,
    names: Vec<String>,
    references: Vec<PaperId>,
}

impl TryFrom<Record> for Packed {
    type Error = anyhow::Error;

    fn try_from(record: Record) -> Result<Self> {
        let paper: Paper = serde_path_to_error::deserialize(&record)?;
        let prefix = if paper.id.is_note() { notes::PREFIX } else { "" };
        Ok(Self {
            record: zstd::bulk::compress(&serde_json::to_vec(&record)?, COMPRESSION)?,
            names: Work::of_paper(&paper).names().iter().map(|name| format!("{prefix}{name}")).collect(),
            id: paper.id,
            references: paper.references,
        })
    }
}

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
        // With a log, a power cut can then lose the last transactions but cannot damage the file.
        connection.pragma_update(None, "synchronous", "NORMAL")?;
        Migrations::from_slice(MIGRATIONS).to_latest(&mut connection)?;
        Ok(Self(Mutex::new(connection)))
    }

    /// Adds the records in one transaction. A known paper keeps the fields that its new record leaves empty.
    pub fn add(&self, records: impl IntoIterator<Item = Packed>) -> Result<()> {
        self.change(|connection| {
            records.into_iter().try_for_each(|new| match packed_record(connection, &new.id)? {
                None => write(connection, &new),
                Some(known) if known == new.record => Ok(()),
                Some(known) => {
                    let mut merged = unpack(&new.record)?;
                    merge::fill(&mut merged, unpack(&known)?);
                    write(connection, &merged.try_into()?)
                }
            })
        })
    }

    /// Sets what each of these papers cites, in one transaction.
    pub fn link(&self, lists: &[(PaperId, Vec<PaperId>)]) -> Result<()> {
        self.change(|connection| lists.iter().try_for_each(|(citing, cited)| write_edges(connection, citing, cited)))
    }

    /// Returns whether the paper was there.
    pub fn remove(&self, id: &PaperId) -> Result<bool> {
        self.change(|connection| {
            connection.execute("DELETE FROM names WHERE paper = ?", [&id.0])?;
            connection.execute("DELETE FROM edges WHERE citing = ?", [&id.0])?;
            Ok(connection.execute("DELETE FROM papers WHERE id = ?", [&id.0])? > 0)
        })
    }

    fn change<T>(&self, work: impl FnOnce(&Connection) -> Result<T>) -> Result<T> {
        let mut connection = self.0.lock();
        let transaction = connection.transaction_with_behavior(TransactionBehavior::Immediate)?;
        let outcome = work(&transaction)?;
        transaction.commit()?;
        Ok(outcome)
    }

    pub(super) fn record(&self, id: &PaperId) -> Result<Option<Record>> {
        let connection = self.0.lock();
        let Some(packed) = packed_record(&connection, id)? else { return Ok(None) };
        let mut record = unpack(&packed)?;
        // SSN has its citations in a file of their own.
        let mut query = connection.prepare_cached("SELECT cited FROM edges WHERE citing = ? ORDER BY rank")?;
        let cited: Vec<String> = query.query_map([&id.0], |row| row.get(0))?.collect::<Result<_, _>>()?;
        if !cited.is_empty() {
            record.insert("references".into(), cited.into());
        }
        Ok(Some(record))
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

fn packed_record(connection: &Connection, id: &PaperId) -> Result<Option<Vec<u8>>> {
    let mut query = connection.prepare_cached("SELECT record FROM papers WHERE id = ?")?;
    Ok(query.query_row([&id.0], |row| row.get(0)).optional()?)
}

fn unpack(packed: &[u8]) -> Result<Record> {
    Ok(serde_json::from_slice(&zstd::decode_all(packed)?)?)
}

fn write(connection: &Connection, paper: &Packed) -> Result<()> {
    let id = &paper.id.0;
    connection.prepare_cached("INSERT OR REPLACE INTO papers VALUES (?, ?)")?.execute(params![id, paper.record])?;
    connection.prepare_cached("DELETE FROM names WHERE paper = ?")?.execute([id])?;
    for name in &paper.names {
        connection.prepare_cached("INSERT OR IGNORE INTO names VALUES (?, ?)")?.execute([id, name])?;
    }
    write_edges(connection, &paper.id, &paper.references)
}

/// An empty list says nothing, and leaves the edges that are known.
fn write_edges(connection: &Connection, citing: &PaperId, cited: &[PaperId]) -> Result<()> {
    if !cited.is_empty() {
        connection.prepare_cached("DELETE FROM edges WHERE citing = ?")?.execute([&citing.0])?;
    }
    let mut insert = connection.prepare_cached("INSERT INTO edges VALUES (?, ?, ?)")?;
    (0..).zip(cited).try_for_each(|(rank, cited)| insert.execute(params![citing.0, rank, cited.0]).map(drop))?;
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
