//! Checksums of what is stored, for the damage that SQLite cannot see: a changed bit within a number or a text.
//!
//! An edit through SQL is taken to be meant, so triggers drop the checksum of whatever it touches.

use rusqlite::types::ValueRef;
use rusqlite::{Connection, Row};

use super::sql::all;

/// The key under which the plan's tables are summed. Every other is a run's.
pub(super) const PLAN: &str = "plan";
const PLAN_TABLES: [&str; 3] = ["study", "cells", "folds"];

pub(super) const RUN_TABLES: [&str; 13] = [
    "runs",
    "metrics",
    "traces",
    "first_searches",
    "predictions",
    "models",
    "continuations",
    "checkpoints",
    "choices",
    "programs",
    "breakdowns",
    "leads",
    "descriptions",
];

pub(super) fn create_triggers(connection: &Connection) -> rusqlite::Result<()> {
    for table in PLAN_TABLES.into_iter().chain(RUN_TABLES) {
        for (event, keys) in [("INSERT", "new.key"), ("UPDATE", "old.key, new.key"), ("DELETE", "old.key")] {
            let keys = if PLAN_TABLES.contains(&table) { &format!("'{PLAN}'") } else { keys };
            connection.execute_batch(&format!(
                "CREATE TRIGGER IF NOT EXISTS {table}_{event} AFTER {event} ON {table} BEGIN DELETE FROM checksums WHERE key IN ({keys}); END"
            ))?;
        }
    }
    Ok(())
}

/// For each key, the sum of its rows' CRC-32, which does not depend on the rows' order.
fn compute(connection: &Connection, keys: &[&str]) -> rusqlite::Result<Vec<i64>> {
    let mut sums = vec![0; keys.len()];
    for table in PLAN_TABLES.into_iter().chain(RUN_TABLES) {
        let is_of_plan = PLAN_TABLES.contains(&table);
        let filter = if is_of_plan { "? NOT NULL" } else { "key = ?" };
        // Most studies leave several tables empty.
        if !connection.prepare_cached(&format!("SELECT 1 FROM {table}"))?.exists([])? {
            continue;
        }
        let mut query = connection.prepare_cached(&format!("SELECT * FROM {table} WHERE {filter}"))?;
        let columns = query.column_count();
        for (key, sum) in keys.iter().zip(&mut sums).filter(|(key, _)| (**key == PLAN) == is_of_plan) {
            let mut rows = query.query([key])?;
            while let Some(row) = rows.next()? {
                *sum += i64::from(of_row(row, columns)?);
            }
        }
    }
    Ok(sums)
}

fn of_row(row: &Row<'_>, columns: usize) -> rusqlite::Result<u32> {
    let mut crc = crc32fast::Hasher::new();
    for column in 0..columns {
        match row.get_ref(column)? {
            ValueRef::Null => {}
            ValueRef::Integer(number) => crc.update(&number.to_le_bytes()),
            ValueRef::Real(number) => crc.update(&number.to_le_bytes()),
            ValueRef::Text(bytes) | ValueRef::Blob(bytes) => crc.update(bytes),
        }
    }
    Ok(crc.finalize())
}

/// Call it after writing these keys' rows, in the same transaction.
pub(super) fn record(connection: &Connection, keys: &[&str]) -> rusqlite::Result<()> {
    let mut replace = connection.prepare_cached("REPLACE INTO checksums VALUES (?, ?)")?;
    keys.iter().zip(compute(connection, keys)?).try_for_each(|row| replace.execute(row).map(drop))
}

/// Whether all checksums hold.
pub(super) fn hold(connection: &Connection) -> rusqlite::Result<bool> {
    let stored: Option<Vec<(String, i64)>> =
        all(connection, "SELECT key, sum FROM checksums", |row| Ok(row.get(0).ok().zip(row.get(1).ok())))?;
    let Some(stored) = stored else { return Ok(false) };
    let (keys, sums): (Vec<&str>, Vec<i64>) = stored.iter().map(|(key, sum)| (&**key, sum)).unzip();
    Ok(compute(connection, &keys)? == sums)
}
