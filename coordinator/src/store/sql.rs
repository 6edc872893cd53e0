//! Small helpers for queries, and texts that are longer than a row.

use rusqlite::limits::Limit;
use rusqlite::types::Type;
use rusqlite::{Connection, OptionalExtension, Row, params};
use serde::de::DeserializeOwned;

/// What a run can keep, as JSON.
#[derive(Clone, Copy, Debug)]
pub enum Kept {
    Predictions,
    Model,
}

impl Kept {
    pub(super) fn table(self) -> &'static str {
        match self {
            Self::Predictions => "predictions",
            Self::Model => "models",
        }
    }
}

pub(super) fn json<T: DeserializeOwned>(row: &Row<'_>, column: usize) -> rusqlite::Result<T> {
    let parsed = serde_json::from_str(row.get_ref(column)?.as_str()?);
    parsed.map_err(|error| rusqlite::Error::FromSqlConversionFailure(column, Type::Text, error.into()))
}

pub(super) fn all<T, C: FromIterator<T>>(
    connection: &Connection,
    sql: &str,
    read: impl FnMut(&Row<'_>) -> rusqlite::Result<T>,
) -> rusqlite::Result<C> {
    connection.prepare(sql)?.query_map([], read)?.collect()
}

pub(super) fn kept(connection: &Connection, what: Kept, key: &str) -> rusqlite::Result<Option<String>> {
    let mut query = connection.prepare_cached(&format!("SELECT json FROM {} WHERE key = ?", what.table()))?;
    let Some(mut text) = query.query_row([key], |row| row.get::<_, String>(0)).optional()? else { return Ok(None) };
    let mut query =
        connection.prepare_cached("SELECT json FROM continuations WHERE of_table = ? AND key = ? ORDER BY number")?;
    let mut rows = query.query([what.table(), key])?;
    while let Some(row) = rows.next()? {
        text += row.get_ref(0)?.as_str()?;
    }
    Ok(Some(text))
}

pub(super) fn execute(connection: &Connection, sql: &str, values: &[&dyn rusqlite::ToSql]) -> rusqlite::Result<()> {
    connection.prepare_cached(sql)?.execute(values).map(drop)
}

/// The most bytes of one value, with room for the rest of its row.
pub(super) fn longest_value(connection: &Connection) -> rusqlite::Result<usize> {
    Ok(connection.limit(Limit::SQLITE_LIMIT_LENGTH)? as usize - 2048)
}

pub(super) fn keep(connection: &Connection, what: Kept, key: &str, text: &str) -> rusqlite::Result<()> {
    let (table, longest) = (what.table(), longest_value(connection)?);
    let (first, mut rest) = text.split_at(text.floor_char_boundary(longest));
    execute(connection, &format!("REPLACE INTO {table} VALUES (?, ?)"), params![key, first])?;
    execute(connection, "DELETE FROM continuations WHERE of_table = ? AND key = ?", params![table, key])?;
    for number in 1.. {
        let (piece, after) = rest.split_at(rest.floor_char_boundary(longest));
        if piece.is_empty() {
            break;
        }
        execute(connection, "INSERT INTO continuations VALUES (?, ?, ?, ?)", params![table, key, number, piece])?;
        rest = after;
    }
    Ok(())
}
