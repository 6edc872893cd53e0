//! Checksums of what is stored, for the damage that SQLite cannot see: a changed bit within a number or a text.
//!
//! An edit through SQL is taken to be meant, so triggers drop the checksum of whatever it touches.

use rusqlite::Connection;
use rusqlite::types::ValueRef;

use super::format;
use super::read::all;

/// The key under which the plan's tables are summed. Every other is a run's.
pub(super) const PLAN: &str = "plan";
const PLAN_TABLES: [&str; 3] = ["study", "cells", "folds"];
const RUN_TABLES: [&str; 8] =
    ["runs", "metrics", "traces", "first_searches", "predictions", "models", "continuations", "checkpoints"];

pub(super) fn create_triggers(connection: &Connection) -> rusqlite::Result<()> {
    for table in PLAN_TABLES.into_iter().chain(RUN_TABLES) {
        for (event, keys) in [("INSERT", "new.key"), ("UPDATE", "old.key, new.key"), ("DELETE", "old.key")] {
            let keys = if PLAN_TABLES.contains(&table) { &format!("'{PLAN}'") } else { keys };
            connection.execute_batch(&format!(
                "CREATE TRIGGER {table}_{event} AFTER {event} ON {table} BEGIN DELETE FROM checksums WHERE key IN ({keys}); END"
            ))?;
        }
    }
    Ok(())
}

/// The sum of each row's CRC-32, which does not depend on the rows' order.
fn compute(connection: &Connection, key: &str) -> rusqlite::Result<i64> {
    let (tables, filter) = if key == PLAN { (&PLAN_TABLES[..], "? NOT NULL") } else { (&RUN_TABLES[..], "key = ?") };
    let mut sum = 0;
    for table in tables {
        let mut query = connection.prepare_cached(&format!("SELECT * FROM {table} WHERE {filter}"))?;
        let (columns, mut rows) = (query.column_count(), query.query([key])?);
        while let Some(row) = rows.next()? {
            let mut crc = crc32fast::Hasher::new();
            for column in 0..columns {
                match row.get_ref(column)? {
                    ValueRef::Null => {}
                    ValueRef::Integer(number) => crc.update(&number.to_le_bytes()),
                    ValueRef::Real(number) => crc.update(&number.to_le_bytes()),
                    ValueRef::Text(bytes) | ValueRef::Blob(bytes) => crc.update(bytes),
                }
            }
            sum += i64::from(crc.finalize());
        }
    }
    Ok(sum)
}

/// Call it after writing a key's rows, in the same transaction.
pub(super) fn record(connection: &Connection, key: &str) -> rusqlite::Result<()> {
    let sum = compute(connection, key)?;
    connection.prepare_cached("REPLACE INTO checksums VALUES (?, ?)")?.execute((key, sum)).map(drop)
}

/// Whether all checksums hold. What was stored in format 1 has none.
pub(super) fn hold(connection: &Connection) -> rusqlite::Result<bool> {
    if format(connection)? == 1 {
        return Ok(true);
    }
    let holds: Vec<bool> = all(connection, "SELECT key, sum FROM checksums", |row| {
        let Ok(key) = row.get_ref(0)?.as_str() else { return Ok(false) };
        Ok(row.get_ref(1)? == ValueRef::Integer(compute(connection, key)?))
    })?;
    Ok(!holds.contains(&false))
}
