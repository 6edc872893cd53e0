//! Finding a damaged database before anything is made from it.

use std::path::Path;

use rusqlite::Connection;
use serde::de::IgnoredAny;

use super::read::{all, kept};
use super::{Kept, Store, StoreError, checksums};

pub(super) fn damaged(path: &Path, how: &str) -> StoreError {
    let advice = "restore it from a backup, or remove it to compute the study again";
    StoreError::Unusable {
        path: path.into(),
        cause: format!("it is damaged ({how}), so nothing was changed; {advice}"),
    }
}

impl Store {
    /// SQLite notices a file that lacks whole pages, but reads the missing end of its last page as zeros.
    pub(super) fn check_length(&self) -> Result<(), StoreError> {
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

fn find_damage(connection: &Connection) -> rusqlite::Result<Option<String>> {
    let verdict: String = connection.query_row("PRAGMA integrity_check(1)", [], |row| row.get(0))?;
    if verdict != "ok" {
        return Ok(verdict.lines().last().map(String::from));
    }
    if !checksums::hold(connection)? {
        return Ok(Some("an entry does not match its checksum".into()));
    }
    let is_json =
        |text: &[u8]| std::str::from_utf8(text).is_ok_and(|text| serde_json::from_str::<IgnoredAny>(text).is_ok());
    let unreadable = |table: &str| Ok(Some(format!("an entry of `{table}` is unreadable")));
    for (table, column) in [("study", "value"), ("folds", "folds"), ("traces", "trace"), ("traces", "precision_recall")]
    {
        let sql = format!("SELECT {column} FROM {table}");
        let sound: Vec<bool> = all(connection, &sql, |row| Ok(row.get_ref(0)?.as_bytes().is_ok_and(is_json)))?;
        if sound.contains(&false) {
            return unreadable(table);
        }
    }
    for what in [Kept::Predictions, Kept::Model] {
        let keys: Vec<String> = all(connection, &format!("SELECT key FROM {}", what.table()), |row| row.get(0))?;
        for key in keys {
            match kept(connection, what, &key) {
                Ok(Some(text)) if is_json(text.as_bytes()) => {}
                Err(error) if error.sqlite_error().is_some() => return Err(error),
                _ => return unreadable(what.table()),
            }
        }
    }
    Ok(None)
}
