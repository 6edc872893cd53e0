//! Finding a damaged database before anything is made from it.

use rusqlite::Connection;
use serde::de::IgnoredAny;

use super::checksums;
use super::sql::{Kept, all, kept};

pub(super) fn find_damage(connection: &Connection) -> rusqlite::Result<Option<String>> {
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
        // A checksum has vouched for the others, and parsing them would take long.
        let sql = format!("SELECT key FROM {} WHERE key NOT IN (SELECT key FROM checksums)", what.table());
        let keys: Vec<String> = all(connection, &sql, |row| row.get(0))?;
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
