//! One SQLite file of papers.

use std::fs::File;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, anyhow, ensure};
use parking_lot::Mutex;
use percent_encoding::{NON_ALPHANUMERIC, percent_encode};
use rusqlite::types::FromSql;
use rusqlite::{Connection, ErrorCode, OpenFlags, OptionalExtension, Params, TransactionBehavior, params};
use serde::Deserialize;

use super::index::Indexing;
use super::paper::{Contexts, NOTE};
use super::schema::{self, unpack};
use super::{Paper, PaperId, Record, Work};

/// How long another program that is writing is waited for.
const PATIENCE: Duration = Duration::from_secs(30);

/// More than there are, so that none is compiled twice.
const STATEMENTS: usize = 64;

/// The fastest level. Compressing is the largest part of the time that importing SSN takes.
const COMPRESSION: i32 = 1;

/// A record as it is written. Making one is most of the work of an import, and needs no store.
#[derive(Deserialize)]
#[serde(try_from = "Record")]
pub struct Packed {
    /// Without its body.
    paper: Paper,
    record: Vec<u8>,
    names: Vec<String>,
}

impl TryFrom<Record> for Packed {
    type Error = anyhow::Error;

    fn try_from(record: Record) -> Result<Self> {
        let paper: Paper = serde_path_to_error::deserialize(&record)?;
        if let Some(contexts) = record.get("contexts") {
            Option::<Contexts>::deserialize(contexts).map_err(|error| anyhow!("contexts: {error}"))?;
        }
        let prefix = if paper.id.is_note() { NOTE } else { "" };
        Ok(Self {
            record: zstd::bulk::compress(&serde_json::to_vec(&record)?, COMPRESSION)?,
            names: Work::of_paper(&paper).names().iter().map(|name| format!("{prefix}{name}")).collect(),
            paper: Paper { text: Vec::new(), introduction: Vec::new(), ..paper },
        })
    }
}

pub struct Store {
    connection: Mutex<Connection>,
    path: PathBuf,
    /// One of the first release that cannot be written to is not.
    is_indexed: bool,
}

impl Store {
    /// Opens the store, which is created or brought up to date if need be.
    pub fn open(path: &Path) -> Result<Self> {
        let open = || {
            path.parent().map_or(Ok(()), std::fs::create_dir_all)?;
            Self::prepare(Connection::open(path)?, path)
        };
        open()
            .map_err(|error| with_advice(error, path))
            .with_context(|| format!("cannot open the graph {}", path.display()))
    }

    /// As `open`, for reading. In a folder that cannot be written to, the file is read without its log.
    pub fn open_to_read(path: &Path) -> Result<Self> {
        // SQLite would give its log the store's permissions, and keep the store read-only after those have changed.
        if path.metadata()?.permissions().readonly() {
            return Self::open_frozen(path).with_context(|| format!("cannot open the graph {}", path.display()));
        }
        Self::open(path).or_else(|error| match code_of(&error) {
            Some(ErrorCode::ReadOnly | ErrorCode::CannotOpen | ErrorCode::DiskFull | ErrorCode::SystemIoFailure) => {
                Self::open_frozen(path).map_err(|_| error)
            }
            _ => Err(error),
        })
    }

    /// Opens a store that nothing writes to, and writes nothing itself.
    pub fn open_frozen(path: &Path) -> Result<Self> {
        Self::prepare(immutable(path)?, path)
    }

    /// A store that is gone when it is dropped.
    pub fn temporary() -> Result<Self> {
        Self::prepare(Connection::open("")?, Path::new(""))
    }

    fn prepare(mut connection: Connection, path: &Path) -> Result<Self> {
        connection.busy_timeout(PATIENCE)?;
        let version = schema::version(&connection)?;
        let is_indexed = version == schema::LATEST || version == 0 || !connection.is_readonly(rusqlite::MAIN_DB)?;
        if version < schema::LATEST && is_indexed {
            if version > 0 {
                tracing::info!("indexing {} for search, once", path.display());
            }
            // Two programs can find it new at once, and SQLite does not make the second wait for these steps.
            let _turn = Some(path).filter(|path| path.is_file()).map(take_turn).transpose()?;
            // Lets a server read while an import writes.
            connection.pragma_update(None, "journal_mode", "WAL")?;
            schema::migrate(&mut connection)?;
        }
        connection.set_prepared_statement_cache_capacity(STATEMENTS);
        // With a log, a power cut can then lose the last transactions but cannot damage the file.
        connection.pragma_update(None, "synchronous", "NORMAL")?;
        Ok(Self { connection: connection.into(), path: path.to_owned(), is_indexed })
    }

    /// Adds the records in one transaction. A known paper keeps the fields that its new record leaves empty.
    pub fn add(&self, records: impl IntoIterator<Item = Packed>) -> Result<()> {
        self.change(|connection, indexing| {
            records.into_iter().try_for_each(|new| match packed_record(connection, &new.paper.id)? {
                None => write(connection, indexing, &new),
                Some(known) if known == new.record => add_names(connection, &new),
                Some(known) => {
                    let known = Paper::deserialize(with_edges(connection, &new.paper.id, unpack(&known)?)?)?;
                    let merged = known.updated_by(unpack(&new.record)?);
                    write(connection, indexing, &merged.record().try_into()?)
                }
            })
        })
    }

    /// Sets what each of these papers cites, in one transaction.
    pub fn link(&self, lists: &[(PaperId, Vec<PaperId>)]) -> Result<()> {
        self.change(|connection, _| lists.iter().try_for_each(|(citing, cited)| write_edges(connection, citing, cited)))
    }

    /// Returns whether the paper was there.
    pub fn remove(&self, id: &PaperId) -> Result<bool> {
        self.change(|connection, indexing| {
            indexing.remove(id)?;
            connection.execute("DELETE FROM names WHERE paper = ?", [&id.0])?;
            connection.execute("DELETE FROM edges WHERE citing = ?", [&id.0])?;
            Ok(connection.execute("DELETE FROM papers WHERE id = ?", [&id.0])? > 0)
        })
    }

    /// Does many reads under one lock of the file, which takes longer than a small query. Nothing may write meanwhile.
    pub fn reading<T>(&self, work: impl FnOnce() -> Result<T>) -> Result<T> {
        self.with(|connection| Ok(connection.execute_batch("BEGIN")?))?;
        let outcome = work();
        self.with(|connection| Ok(connection.execute_batch("COMMIT")?)).and(outcome)
    }

    fn change<T>(&self, work: impl FnOnce(&Connection, &mut Indexing) -> Result<T>) -> Result<T> {
        let outcome = self.with(|connection| {
            let transaction = connection.transaction_with_behavior(TransactionBehavior::Immediate)?;
            let mut indexing = Indexing::new(&transaction);
            let outcome = work(&transaction, &mut indexing)?;
            indexing.finish()?;
            transaction.commit()?;
            Ok(outcome)
        });
        outcome.with_context(|| format!("cannot write to the graph {}", self.path.display()))
    }

    fn with<T>(&self, work: impl FnOnce(&mut Connection) -> Result<T>) -> Result<T> {
        work(&mut self.connection.lock()).map_err(|error| with_advice(error, &self.path))
    }

    pub(super) fn is_indexed(&self) -> bool {
        self.is_indexed
    }

    pub(super) fn with_index<T>(&self, work: impl FnOnce(&Connection) -> Result<T>) -> Result<T> {
        let path = self.path.display();
        ensure!(self.is_indexed, "an earlier Citance wrote {path}, and it must be writable once to be indexed");
        self.with(|connection| work(connection))
    }

    pub(super) fn column<T: FromSql>(&self, query: &str, parameters: impl Params) -> Result<Vec<T>> {
        self.with(|connection| {
            Ok(connection.prepare_cached(query)?.query_map(parameters, |row| row.get(0))?.collect::<Result<_, _>>()?)
        })
    }

    pub(super) fn record(&self, id: &PaperId) -> Result<Option<Record>> {
        let Some(packed) = self.with(|connection| packed_record(connection, id))? else { return Ok(None) };
        let record = unpack(&packed).with_context(|| damaged(&self.path))?;
        self.with(|connection| with_edges(connection, id, record)).map(Some)
    }

    /// The papers that have this identifier or title key.
    pub(super) fn named(&self, name: &str) -> Result<Vec<PaperId>> {
        Ok(self.column("SELECT paper FROM names WHERE name = ?", [name])?.into_iter().map(PaperId).collect())
    }

    pub(super) fn ids(&self) -> Result<Vec<PaperId>> {
        Ok(self.column("SELECT id FROM papers", [])?.into_iter().map(PaperId).collect())
    }

    pub(super) fn edges(&self) -> Result<Vec<(PaperId, PaperId)>> {
        self.with(|connection| {
            let mut query = connection.prepare("SELECT citing, cited FROM edges")?;
            Ok(query
                .query_map([], |row| Ok((PaperId(row.get(0)?), PaperId(row.get(1)?))))?
                .collect::<Result<_, _>>()?)
        })
    }
}

/// Opens a database without locking it, writing to it or reading its log.
pub(super) fn immutable(path: &Path) -> Result<Connection> {
    let name = percent_encode(path.as_os_str().as_encoded_bytes(), NON_ALPHANUMERIC);
    let flags = OpenFlags::SQLITE_OPEN_READ_ONLY | OpenFlags::SQLITE_OPEN_URI;
    Ok(Connection::open_with_flags(format!("file:{name}?immutable=1"), flags)?)
}

/// A lock on a file beside the store. Closing the store's own file would undo SQLite's locks on it.
fn take_turn(path: &Path) -> Result<File> {
    let lock = File::create(path.with_added_extension("lock"))?;
    lock.lock()?;
    Ok(lock)
}

fn code_of(error: &anyhow::Error) -> Option<ErrorCode> {
    error.chain().find_map(|cause| cause.downcast_ref::<rusqlite::Error>()?.sqlite_error_code())
}

fn with_advice(error: anyhow::Error, path: &Path) -> anyhow::Error {
    match code_of(&error) {
        Some(ErrorCode::DatabaseCorrupt | ErrorCode::NotADatabase) => anyhow!(damaged(path)),
        _ => error,
    }
}

fn damaged(path: &Path) -> String {
    format!("{} is damaged, and has been left as it is; move it away, then import and sync again", path.display())
}

fn packed_record(connection: &Connection, id: &PaperId) -> Result<Option<Vec<u8>>> {
    let mut query = connection.prepare_cached("SELECT record FROM papers WHERE id = ?")?;
    Ok(query.query_row([&id.0], |row| row.get(0)).optional()?)
}

/// SSN has its citations in a file of their own, so the edges can know more than the record.
fn with_edges(connection: &Connection, id: &PaperId, mut record: Record) -> Result<Record> {
    let mut query = connection.prepare_cached("SELECT cited FROM edges WHERE citing = ? ORDER BY rank")?;
    let cited: Vec<String> = query.query_map([&id.0], |row| row.get(0))?.collect::<Result<_, _>>()?;
    if !cited.is_empty() {
        record.insert("references".into(), cited.into());
    }
    Ok(record)
}

fn write(connection: &Connection, indexing: &mut Indexing, packed: &Packed) -> Result<()> {
    let (paper, id) = (&packed.paper, &packed.paper.id.0);
    connection.prepare_cached("INSERT OR REPLACE INTO papers VALUES (?, ?)")?.execute(params![id, packed.record])?;
    connection.prepare_cached("DELETE FROM names WHERE paper = ?")?.execute([id])?;
    add_names(connection, packed)?;
    indexing.add(paper, || unpack(&packed.record))?;
    write_edges(connection, &paper.id, &paper.references)
}

fn add_names(connection: &Connection, Packed { paper, names, .. }: &Packed) -> Result<()> {
    let mut insert = connection.prepare_cached("INSERT OR IGNORE INTO names VALUES (?, ?)")?;
    Ok(names.iter().try_for_each(|name| insert.execute([&paper.id.0, name]).map(drop))?)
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
    use serde_json::{Value, json};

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
        Store::open(&newer).unwrap().connection.lock().pragma_update(None, "user_version", 99).unwrap();
        let error = |path| format!("{:#}", Store::open(path).err().unwrap());
        assert!(error(&foreign).contains("another program's database"));
        assert!(error(&newer).contains("a newer Citance"));
    }
}
