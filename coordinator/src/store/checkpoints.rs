//! The table `checkpoints`: a row for an unfinished run's state, one for each answered stretch of that state's
//! phase, and one for what a finished run has learnt, for as long as a blend needs it as a part.
//!
//! The key of some answers is `RUN/SUM/FIRST/END`, with the CRC-32 of the state and the range of their tasks.

use std::collections::HashMap;
use std::ops::Range;

use eciton_proto::Hello;
use eciton_runs::STATE_LAYOUT;
use rusqlite::{Connection, params};
use serde::{Deserialize, Serialize};

use super::checksums;
use super::database::Store;
use super::error::StoreError;
use super::sql::{all, execute, json, longest_value};

/// The answers to some tasks of a phase.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Answers {
    pub tasks: Range<u32>,
    pub answers: Vec<u8>,
}

pub(crate) struct Checkpoint {
    pub state: Vec<u8>,
    pub parts: Vec<Answers>,
    pub cost: Cost,
}

/// What a run has gained since it was last saved.
pub(crate) struct Gain {
    /// `None` if it is the one that was saved.
    pub state: Option<Vec<u8>>,
    /// The CRC-32 of the state that the parts belong to.
    pub state_sum: u32,
    pub parts: Vec<Answers>,
    pub cost: Cost,
}

/// It follows a run's key in the key of its part.
pub(super) const PART: &str = "/part";
const REPLACE: &str = "REPLACE INTO checkpoints VALUES (?, ?, ?, ?)";

/// A checkpoint only saves time, so what does not fit in a row is not saved.
pub(super) fn save(connection: &Connection, key: &str, gain: &Gain) -> rusqlite::Result<()> {
    let (longest, cost) = (longest_value(connection)?, serde_json::json!(gain.cost).to_string());
    match &gain.state {
        Some(state) if state.len() > longest => return Ok(()),
        Some(state) => {
            forget(connection, key)?;
            execute(connection, REPLACE, params![key, STATE_LAYOUT, state, cost])?;
        }
        None => execute(connection, "UPDATE checkpoints SET cost = ? WHERE key = ?", params![cost, key])?,
    }
    for Answers { tasks, answers } in gain.parts.iter().filter(|part| part.answers.len() <= longest) {
        let own = format!("{key}/{}/{}/{}", gain.state_sum, tasks.start, tasks.end);
        execute(connection, REPLACE, params![own, STATE_LAYOUT, answers, "null"])?;
        checksums::record(connection, &[&own])?;
    }
    Ok(())
}

pub(super) fn save_part(connection: &Connection, key: &str, part: &[u8]) -> rusqlite::Result<()> {
    let own = format!("{key}{PART}");
    if part.len() <= longest_value(connection)? {
        execute(connection, REPLACE, params![own, STATE_LAYOUT, part, "null"])?;
    }
    checksums::record(connection, &[&own])
}

pub(super) fn forget(connection: &Connection, key: &str) -> rusqlite::Result<()> {
    // `0` is the character after `/`.
    execute(connection, "DELETE FROM checkpoints WHERE key >= ?1 AND key < ?1 || '0'", params![key])?;
    execute(connection, "DELETE FROM checksums WHERE key > ?1 AND key < ?1 || '0'", params![key])
}

impl Store {
    pub(crate) fn checkpoints(&self) -> Result<HashMap<String, Checkpoint>, StoreError> {
        let sql = format!(
            "SELECT key, state, cost FROM checkpoints WHERE protocol = {STATE_LAYOUT} AND key NOT LIKE '%{PART}' ORDER BY key"
        );
        let rows: Vec<(String, Vec<u8>, Cost)> = self.with(|connection| {
            all(connection, &sql, |row| Ok((row.get(0)?, row.get(1)?, json(row, 2).unwrap_or_default())))
        })?;
        let (mut found, mut state_sum) = (HashMap::<String, Checkpoint>::new(), 0);
        for (key, bytes, cost) in rows {
            let Some((run, numbers)) = key.split_once('/') else {
                state_sum = crc32fast::hash(&bytes);
                found.insert(key, Checkpoint { state: bytes, parts: Vec::new(), cost });
                continue;
            };
            if let [sum, first, end] = Vec::from_iter(numbers.split('/').flat_map(str::parse::<u32>))[..]
                && let Some(checkpoint) = found.get_mut(run).filter(|_| sum == state_sum)
            {
                checkpoint.parts.push(Answers { tasks: first..end, answers: bytes });
            }
        }
        Ok(found)
    }
}

/// What a run has taken so far, and who worked on it last.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Cost {
    pub cpu_seconds: f64,
    pub(super) leases: [u32; 3],
    pub(super) worker: String,
    pub(super) version: String,
    pub(super) simd: String,
}

impl Cost {
    pub fn count(&mut self, grain: usize, worker: &Hello) {
        self.leases[grain] += 1;
        self.worker.clone_from(&worker.name);
        self.version.clone_from(&worker.version);
        self.simd.clone_from(&worker.simd);
    }
}
