//! Opening the database, and its transactions.

use std::fs::{File, TryLockError};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use eciton_runs::NUMERICS;
use rusqlite::backup::Backup;
use rusqlite::config::DbConfig;
use rusqlite::{Connection, OpenFlags, TransactionBehavior};

use super::damage::find_damage;
use super::error::{StoreError, damaged, explain};
use super::{checksums, upgrade};

pub const DATABASE: &str = "study.db";
const LOCK: &str = "study.lock";
const FORMAT: u32 = 5;
/// "Ecit" in ASCII, which tells the file from other SQLite databases.
const APPLICATION: u32 = 0x4563_6974;

struct Database {
    connection: Connection,
    path: PathBuf,
    /// Held by the one process that may write, and let go by the system however that ends.
    lock: Option<File>,
}

#[derive(Clone)]
pub struct Store {
    database: Arc<Mutex<Database>>,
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
        let store = Self::existing(folder)?;
        store.database().lock = Some(lock);
        if store.format()? < FORMAT {
            store.upgrade()?
        } else {
            store.verify()?
        }
        match store.numerics()? {
            NUMERICS => Ok(store),
            other => Err(store.unusable(format!(
                "its results have numerics version {other}, and this Eciton computes version {NUMERICS}; \
                 `eciton report` still reads them, but new runs need another --out"
            ))),
        }
    }

    /// Opens the database in a folder to read it, beside any coordinator. Only [`Self::verify`] finds all damage.
    ///
    /// The file stays as it is. If it has an earlier format, a temporary copy is upgraded.
    pub fn read(folder: &Path) -> Result<Self, StoreError> {
        let store = Self::existing(folder)?;
        if store.format()? == FORMAT { Ok(store) } else { store.copied() }
    }

    /// A checked, temporary copy of the database in a folder.
    pub fn copy_of(folder: &Path) -> Result<Self, StoreError> {
        let copy = Self::existing(folder)?.copied()?;
        copy.verify().map(|()| copy)
    }

    /// In the current format.
    fn copied(&self) -> Result<Self, StoreError> {
        let (is_current, copy) = (self.format()? == FORMAT, Self::connect(PathBuf::new(), OpenFlags::default())?);
        copy.database().path = self.path();
        self.copy_to(&copy)?;
        if is_current { Ok(copy) } else { copy.upgrade().map(|()| copy) }
    }

    fn existing(folder: &Path) -> Result<Self, StoreError> {
        let path = folder.join(DATABASE);
        if !path.is_file() {
            let cause = format!("no study is here, as there is no {DATABASE}");
            return Err(StoreError::Unusable { path: folder.into(), cause });
        }
        // Not read-only, so that SQLite can roll back a write that a crash cut short.
        let store = Self::connect(path, OpenFlags::default().difference(OpenFlags::SQLITE_OPEN_CREATE))?;
        store.check_length().map(|()| store)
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
        self.copy_to(&opened).map(|()| std::mem::swap(&mut *self.database(), &mut *opened.database()))
    }

    fn copy_to(&self, other: &Self) -> Result<(), StoreError> {
        let (from, to) = (self.database(), &mut *other.database());
        let copied = Backup::new(&from.connection, &mut to.connection)
            .and_then(|backup| backup.run_to_completion(i32::MAX, Duration::from_millis(10), None));
        copied.map_err(|error| explain(&to.path, &error))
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
            connection.pragma_update(None, "application_id", APPLICATION)?;
            create_tables(connection)?;
            connection.execute("INSERT INTO study VALUES ('numerics', ?)", [NUMERICS]).map(drop)
        })
    }

    /// All of it happens or none, and a damaged database stays as it is.
    fn upgrade(&self) -> Result<(), StoreError> {
        let mut damage = None;
        let upgraded = self.change(|connection| {
            create_tables(connection)?;
            damage = find_damage(connection)?;
            if damage.is_some() { Err(rusqlite::Error::InvalidQuery) } else { upgrade::convert(connection) }
        });
        damage.map_or(upgraded, |how| Err(damaged(&self.path(), &how)))
    }

    fn format(&self) -> Result<u32, StoreError> {
        let pragma =
            |name| self.with(|connection| connection.pragma_query_value(None, name, |row| row.get::<_, u32>(0)));
        match (pragma("application_id")?, pragma("user_version")?) {
            (APPLICATION, format @ 1..=FORMAT) => Ok(format),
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

    pub(super) fn unusable(&self, cause: String) -> StoreError {
        StoreError::Unusable { path: self.path(), cause }
    }

    fn database(&self) -> MutexGuard<'_, Database> {
        self.database.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn path(&self) -> PathBuf {
        self.database().path.clone()
    }

    /// Does some work in one transaction: all of it, or none.
    pub(super) fn with<T>(&self, work: impl FnOnce(&Connection) -> rusqlite::Result<T>) -> Result<T, StoreError> {
        self.transact(TransactionBehavior::Deferred, work)
    }

    /// Likewise for a write. It locks at once, since SQLite does not wait for a lock after a read.
    pub(super) fn change<T>(&self, work: impl FnOnce(&Connection) -> rusqlite::Result<T>) -> Result<T, StoreError> {
        self.transact(TransactionBehavior::Immediate, work)
    }

    fn transact<T>(
        &self,
        behavior: TransactionBehavior,
        work: impl FnOnce(&Connection) -> rusqlite::Result<T>,
    ) -> Result<T, StoreError> {
        let Database { connection, path, .. } = &mut *self.database();
        let begun = connection.transaction_with_behavior(behavior);
        let done =
            begun.and_then(|transaction| work(&transaction).and_then(|result| transaction.commit().map(|()| result)));
        done.map_err(|error| explain(path, &error))
    }

    /// SQLite notices a file that lacks whole pages, but reads the missing end of its last page as zeros.
    fn check_length(&self) -> Result<(), StoreError> {
        let path = self.path();
        let sql = "SELECT page_count * page_size FROM pragma_page_count, pragma_page_size";
        // Within the transaction, so that no write is under way.
        let (expected, found) =
            self.with(|connection| Ok((connection.query_row(sql, [], |row| row.get::<_, u64>(0))?, path.metadata())))?;
        match found.map_err(|error| self.unusable(error.to_string()))?.len() {
            0 => Err(damaged(&path, "it is empty")),
            found if found < expected => Err(damaged(&path, &format!("it has {found} of its {expected} bytes"))),
            _ => Ok(()),
        }
    }

    /// Reads all of the database, to check its structure, its checksums and its texts.
    pub fn verify(&self) -> Result<(), StoreError> {
        self.with(find_damage)?.map_or(Ok(()), |how| Err(damaged(&self.path(), &how)))
    }
}

/// Adds whichever tables the database lacks.
fn create_tables(connection: &Connection) -> rusqlite::Result<()> {
    connection.execute_batch(include_str!("schema.sql"))?;
    checksums::create_triggers(connection)?;
    connection.pragma_update(None, "user_version", FORMAT)
}
