//! Takes finished runs from another folder's database.

use std::collections::HashSet;

use eciton_data::Size;
use eciton_runs::Run;
use rusqlite::types::Value;
use rusqlite::{Connection, params, params_from_iter};

use super::checksums::{self, RUN_TABLES};
use super::database::Store;
use super::error::StoreError;
use super::sql::{all, execute, json};

fn copy(from: &Connection, to: &Connection, key: &str) -> rusqlite::Result<()> {
    for table in RUN_TABLES.into_iter().filter(|&table| table != "checkpoints") {
        execute(to, &format!("DELETE FROM {table} WHERE key = ?"), params![key])?;
        let mut query = from.prepare_cached(&format!("SELECT * FROM {table} WHERE key = ?"))?;
        let names = query.column_names().join(", ");
        let (count, mut rows) = (query.column_count(), query.query([key])?);
        let mut insert =
            to.prepare_cached(&format!("INSERT INTO {table} ({names}) VALUES (?{})", ", ?".repeat(count - 1)))?;
        while let Some(row) = rows.next()? {
            let values: Vec<Value> = (0..count).map(|column| row.get(column)).collect::<Result<_, _>>()?;
            insert.execute(params_from_iter(values))?;
        }
    }
    super::checkpoints::forget(to, key)
}

impl Store {
    /// Copies those of some runs that only the `other` has finished, and all its inner runs on their data. Returns how many of
    /// the former, and how many more it has without something that they need. Runs are found by their keys alone. The other may change, and so must be [a copy](Self::copy_of).
    pub fn reuse(&self, other: &Self, wanted: &[(&Run, Size)]) -> Result<(usize, usize), StoreError> {
        let (ours, theirs) = (self.finished(wanted.iter().copied())?, other.finished(wanted.iter().copied())?);
        let is_gain = |run: &Run| {
            let [is_ours, is_theirs] =
                [&ours, &theirs].map(|all| all.get(&run.key()).is_some_and(|own| own.serves(run)));
            is_theirs && !is_ours
        };
        let gains = Vec::from_iter(wanted.iter().filter(|(run, _)| is_gain(run)).map(|(run, _)| run.key()));
        let data = HashSet::<&str>::from_iter(wanted.iter().map(|(run, _)| &*run.data));
        let is_inner = |run: serde_json::Value| {
            !run["inner"].is_null() && run["data"].as_str().is_some_and(|own| data.contains(own))
        };
        let stored: Vec<(String, bool)> = other.with(|connection| {
            all(connection, "SELECT key, run FROM runs", |row| Ok((row.get(0)?, is_inner(json(row, 1)?))))
        })?;
        let inner = stored.iter().filter(|(key, is_inner)| *is_inner && !ours.contains_key(key)).map(|own| &own.0);
        let keys =
            Vec::from_iter(HashSet::<&String>::from_iter(gains.iter().chain(inner)).into_iter().map(String::as_str));
        let copied = other.with(|from| {
            Ok(self.change(|to| {
                keys.iter().try_for_each(|key| copy(from, to, key)).and_then(|()| checksums::record(to, &keys))
            }))
        });
        let is_lacking =
            |run: &Run| !ours.contains_key(&run.key()) && theirs.get(&run.key()).is_some_and(|own| !own.serves(run));
        copied?.map(|()| (gains.len(), wanted.iter().filter(|(run, _)| is_lacking(run)).count()))
    }
}
