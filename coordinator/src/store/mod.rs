//! `study.db`, the one source of truth.
//!
//! It keeps SQLite's rollback journal: a write-ahead log needs shared memory, which a cluster's network disk lacks.

mod checkpoints;
mod checksums;
mod damage;
pub mod read;
mod write;

use std::fs::{File, TryLockError};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use eciton_runs::NUMERICS;
use rusqlite::backup::Backup;
use rusqlite::config::DbConfig;
use rusqlite::{Connection, ErrorCode, OpenFlags, TransactionBehavior};

pub(crate) use checkpoints::{Checkpoint, Gain, Part};
pub use read::Kept;
pub(crate) use write::{Cost, Write, Writer};

#[cfg(test)]
pub(crate) use write::Backlog;

pub const DATABASE: &str = "study.db";
const LOCK: &str = "study.lock";
pub const FORMAT: u32 = 4;
/// "Ecit" in ASCII, which tells the file from other SQLite databases.
const APPLICATION: u32 = 0x4563_6974;

#[derive(Clone, Debug, thiserror::Error)]
pub enum StoreError {
    /// The folder cannot be used for this command, and trying again will not help.
    #[error("{}: {cause}", path.display())]
    Unusable { path: PathBuf, cause: String },
    #[error("another coordinator is using {}; wait for it, or give this one another --out", .0.display())]
    Locked(PathBuf),
    #[error("{}: {cause}; finished runs are safe, and the same command goes on from them", path.display())]
    Disk { path: PathBuf, cause: String },
}

#[derive(Clone)]
pub struct Store {
    database: Arc<Mutex<Database>>,
}

struct Database {
    connection: Connection,
    path: PathBuf,
    /// Held by the one process that may write, and let go by the system however that ends.
    lock: Option<File>,
}

impl Store {
    /// Opens or makes the database in a folder, to write to it.
    pub fn open(folder: &Path) -> Result<Self, StoreError> {
        let io = |error: std::io::Error| match (folder.to_owned(), error.to_string()) {
            (path, cause) if error.kind() == std::io::ErrorKind::StorageFull => StoreError::Disk { path, cause },
            (path, cause) => StoreError::Unusable { path, cause },
        };
        std::fs::create_dir_all(folder).map_err(io)?;
        let lock = File::options().create(true).append(true).open(folder.join(LOCK)).map_err(io)?;
        // Whoever only asks whether the folder is in use holds the lock for a moment.
        let again = |_| {
            std::thread::sleep(Duration::from_millis(200));
            lock.try_lock()
        };
        lock.try_lock().or_else(again).map_err(|error| match error {
            TryLockError::WouldBlock => StoreError::Locked(folder.to_owned()),
            TryLockError::Error(error) => io(error),
        })?;
        if !folder.join(DATABASE).try_exists().map_err(io)? {
            // Made under another name, so that an empty database is always a damaged one.
            let new = folder.join(format!("{DATABASE}.new"));
            for leftover in [".new", ".new-journal", "-journal"] {
                let _ = std::fs::remove_file(folder.join(format!("{DATABASE}{leftover}")));
            }
            Self::connect(new.clone(), OpenFlags::default())?.create()?;
            std::fs::rename(new, folder.join(DATABASE)).map_err(io)?;
        }
        let store = Self::read(folder)?;
        store.database().lock = Some(lock);
        store.verify()?;
        match store.numerics()? {
            NUMERICS => Ok(store),
            other => Err(store.unusable(format!(
                "its results have numerics version {other}, and this Eciton computes version {NUMERICS}; \
                 `eciton report` still reads them, but new runs need another --out"
            ))),
        }
    }

    /// Opens the database in a folder to read it, beside any coordinator. Only [`Self::verify`] finds all damage.
    pub fn read(folder: &Path) -> Result<Self, StoreError> {
        let path = folder.join(DATABASE);
        if !path.is_file() {
            return Err(StoreError::Unusable {
                path: folder.into(),
                cause: format!("no study is here, as there is no {DATABASE}"),
            });
        }
        // Not read-only, so that SQLite can roll back a write that a crash cut short.
        let store = Self::connect(path, OpenFlags::default().difference(OpenFlags::SQLITE_OPEN_CREATE))?;
        store.check_length().and_then(|()| store.check_format()).map(|()| store)
    }

    /// Whether a coordinator has the folder open.
    pub fn is_in_use(folder: &Path) -> bool {
        File::open(folder.join(LOCK)).is_ok_and(|lock| matches!(lock.try_lock_shared(), Err(TryLockError::WouldBlock)))
    }

    pub fn in_memory() -> Result<Self, StoreError> {
        let store = Self::connect(":memory:".into(), OpenFlags::default())?;
        store.create().map(|()| store)
    }

    /// Copies it over the database of a folder, which it and all its clones are from then on.
    pub fn move_to(&self, folder: &Path) -> Result<(), StoreError> {
        let opened = Self::open(folder)?;
        let (old, new) = (&mut *self.database(), &mut *opened.database());
        let copied = Backup::new(&old.connection, &mut new.connection)
            .and_then(|backup| backup.run_to_completion(i32::MAX, Duration::from_millis(10), None));
        copied.map_err(|error| explain(&new.path, &error)).map(|()| std::mem::swap(old, new))
    }

    /// Removes a folder's database, and the folder if it has nothing else.
    pub fn remove(folder: &Path) {
        [DATABASE, LOCK].into_iter().for_each(|name| drop(std::fs::remove_file(folder.join(name))));
        let _ = std::fs::remove_dir(folder);
    }

    fn connect(path: PathBuf, flags: OpenFlags) -> Result<Self, StoreError> {
        let connection = Connection::open_with_flags(&path, flags.difference(OpenFlags::SQLITE_OPEN_URI));
        let connection = connection.map_err(|error| explain(&path, &error))?;
        connection.set_prepared_statement_cache_capacity(64);
        // The triggers are for edits from outside. Our own writes renew their checksums.
        let untriggered = connection.set_db_config(DbConfig::SQLITE_DBCONFIG_ENABLE_TRIGGER, false);
        untriggered.map_err(|error| explain(&path, &error))?;
        let store = Self { database: Arc::new(Database { connection, path, lock: None }.into()) };
        store.with(|connection| connection.busy_timeout(Duration::from_secs(600))).map(|()| store)
    }

    fn create(&self) -> Result<(), StoreError> {
        self.with(|connection| {
            let stamp = format!("PRAGMA application_id = {APPLICATION}; PRAGMA user_version = 1;");
            connection.execute_batch(&format!("{stamp} {}", include_str!("schema.sql")))?;
            connection.execute("INSERT INTO study VALUES ('numerics', ?)", [NUMERICS])?;
            upgrade(connection)
        })
    }

    fn check_format(&self) -> Result<(), StoreError> {
        let pragma =
            |name| self.with(|connection| connection.pragma_query_value(None, name, |row| row.get::<_, u32>(0)));
        match (pragma("application_id")?, pragma("user_version")?) {
            (APPLICATION, 1..=FORMAT) => Ok(()),
            (APPLICATION, newer) => {
                Err(self.unusable(format!("it has format version {newer}; a newer Eciton opens it")))
            }
            _ => Err(self.unusable("it is not an Eciton study".into())),
        }
    }

    /// While it is limited, a write that needs a new page fails as on a full disk.
    #[cfg(test)]
    pub(crate) fn limit_growth(&self, is_limited: bool) {
        let pages = if is_limited { 1 } else { 1 << 30 };
        self.with(|connection| connection.pragma_update(None, "max_page_count", pages)).unwrap();
    }

    fn unusable(&self, cause: String) -> StoreError {
        StoreError::Unusable { path: self.path(), cause }
    }

    fn database(&self) -> MutexGuard<'_, Database> {
        self.database.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn path(&self) -> PathBuf {
        self.database().path.clone()
    }

    /// Does some work in one transaction: all of it, or none.
    fn with<T>(&self, work: impl FnOnce(&Connection) -> rusqlite::Result<T>) -> Result<T, StoreError> {
        self.transact(TransactionBehavior::Deferred, work)
    }

    /// Likewise, on the current format. It locks at once, since SQLite does not wait for a lock after a read.
    fn change(&self, work: impl FnOnce(&Connection) -> rusqlite::Result<()>) -> Result<(), StoreError> {
        self.transact(TransactionBehavior::Immediate, |connection| upgrade(connection).and_then(|()| work(connection)))
    }

    fn transact<T>(
        &self,
        behavior: TransactionBehavior,
        work: impl FnOnce(&Connection) -> rusqlite::Result<T>,
    ) -> Result<T, StoreError> {
        let Database { connection, path, .. } = &mut *self.database();
        let done = connection
            .transaction_with_behavior(behavior)
            .and_then(|transaction| work(&transaction).and_then(|result| transaction.commit().map(|()| result)));
        done.map_err(|error| explain(path, &error))
    }
}

fn format(connection: &Connection) -> rusqlite::Result<u32> {
    connection.pragma_query_value(None, "user_version", |row| row.get(0))
}

/// Brings a database to the current format. Only a write does so: one that is merely read stays as it is.
fn upgrade(connection: &Connection) -> rusqlite::Result<()> {
    let found = format(connection)?;
    let later = [include_str!("schema-2.sql"), include_str!("schema-3.sql"), include_str!("schema-4.sql")];
    for (version, additions) in (2..).zip(later) {
        if found < version {
            connection.execute_batch(additions)?;
            checksums::create_triggers(connection, version)?;
        }
    }
    Ok(())
}

fn explain(path: &Path, error: &rusqlite::Error) -> StoreError {
    let (path, cause) = (path.to_owned(), error.to_string());
    match error.sqlite_error_code() {
        Some(ErrorCode::DiskFull) => StoreError::Disk { path, cause: "the disk is full".into() },
        Some(ErrorCode::SystemIoFailure) => {
            StoreError::Disk { path, cause: format!("{cause}; is the disk or a quota full?") }
        }
        Some(ErrorCode::DatabaseBusy | ErrorCode::CannotOpen) => StoreError::Disk { path, cause },
        Some(ErrorCode::DatabaseCorrupt | ErrorCode::NotADatabase) => damage::damaged(&path, &cause),
        _ => StoreError::Unusable { path, cause },
    }
}
