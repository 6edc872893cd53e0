//! The built-in catalog of benchmark datasets: where each file is, its hash, and whom to credit.

use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use eciton_data::{DataError, hash};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use sha1::{Digest, Sha1};

use crate::Task;

const HMC_CREDIT: &str = "Vens, Struyf, Schietgat, Dzeroski and Blockeel (2008), on Amanda Clare's yeast data";

#[derive(Clone, Debug, Deserialize)]
pub struct File {
    /// Where it lies under a data directory.
    #[serde(rename = "file")]
    pub path: String,
    pub url: String,
    sha256: Option<String>,
    /// For a file with no SHA-256: the SHA-1 of `blob <size>`, a zero byte and the content.
    git_blob: Option<String>,
    pub bytes: Option<u64>,
    pub rows: Option<usize>,
}

impl File {
    pub fn is_intact(&self, bytes: &[u8]) -> bool {
        let blob = || Sha1::new_with_prefix(format!("blob {}\0", bytes.len())).chain_update(bytes).finalize();
        match &self.sha256 {
            Some(expected) => hash(bytes) == *expected,
            None => Some(hex::encode(blob())) == self.git_blob,
        }
    }

    /// Its path under a data directory, if it is there and intact.
    pub fn find_in(&self, folder: &Path) -> Result<PathBuf, DataError> {
        let path = folder.join(&self.path);
        if self.is_intact(&std::fs::read(&path).map_err(|error| DataError::new(error).in_file(&path))?) {
            return Ok(path);
        }
        let advice = "restore it (with its own line ends), or use it by `path` as a dataset of your own";
        Err(DataError::new(format!("its hash is not the catalog's; {advice}")).in_file(&path))
    }
}

#[derive(Clone, Debug)]
pub struct Entry {
    /// Such as `uci/iris`.
    pub id: String,
    /// One file, or those for training, validation and test.
    pub files: Vec<File>,
    pub attributes: usize,
    /// 0 for a numeric target.
    pub classes: usize,
    pub target: Option<String>,
    pub task: Option<Task>,
    pub ignore: Vec<String>,
    pub credit: String,
}

impl Entry {
    pub fn name(&self) -> &str {
        self.id.split_once('/').map_or(&self.id, |(_, name)| name)
    }
}

/// What a line of the catalog says of its dataset. It describes one [`File`] too.
#[derive(Deserialize)]
struct Line {
    name: String,
    attributes: Option<usize>,
    classes: Option<usize>,
    class_column: Option<String>,
    ignore_columns: Option<String>,
    uci_title: Option<String>,
    credit: Option<String>,
}

fn lines<T: DeserializeOwned>(table: &str) -> impl Iterator<Item = T> {
    csv::Reader::from_reader(table.as_bytes()).into_deserialize().map(|line| line.expect("the catalog is well formed"))
}

static ENTRIES: LazyLock<Vec<Entry>> = LazyLock::new(|| {
    let mut entries: Vec<Entry> = Vec::new();
    let tables = [
        ("uci", include_str!("../catalog/uci.csv"), None),
        ("hmc", include_str!("../catalog/hmc.csv"), None),
        ("regression", include_str!("../catalog/regression.csv"), Some(Task::Regression)),
    ];
    for (folder, table, task) in tables {
        for (line, mut file) in lines::<Line>(table).zip(lines::<File>(table)) {
            let id = format!("{folder}/{}", line.name);
            if entries.last().is_none_or(|entry| entry.id != id) {
                let by = line.credit.as_ref().map(|credit| format!(". {credit}")).unwrap_or_default();
                let credit = line.uci_title.map(|title| format!("UCI Machine Learning Repository, {title}{by}"));
                let credit = credit.or(line.credit).unwrap_or_else(|| HMC_CREDIT.into());
                let (target, ignore) = (line.class_column, line.ignore_columns.into_iter().collect());
                entries.push(Entry { id, files: Vec::new(), attributes: 0, classes: 0, target, task, ignore, credit });
            }
            let entry = entries.last_mut().expect("it was just added");
            entry.attributes = line.attributes.unwrap_or(entry.attributes);
            entry.classes = line.classes.unwrap_or(entry.classes);
            file.path = format!("{folder}/{}", file.path);
            entry.files.push(file);
        }
    }
    entries
});

pub fn entries() -> &'static [Entry] {
    &ENTRIES
}

/// The entries that match an id, in any letter case. One `*` in it stands for any text.
pub fn matching(pattern: &str) -> Vec<&'static Entry> {
    let pattern = pattern.trim().to_lowercase();
    let matches = |id: &str| match pattern.split_once('*') {
        Some((start, end)) => id.strip_prefix(start).is_some_and(|rest| rest.ends_with(end)),
        None => id == pattern,
    };
    entries().iter().filter(|entry| matches(&entry.id.to_lowercase())).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn patterns_pick_entries() {
        assert_eq!(matching("uci/*").len(), 30);
        assert_eq!(matching("hmc/*_GO").len(), 9);
        assert_eq!(matching("UCI/Zoo")[0].ignore, ["animal"]);
        for entry in matching("hmc/*") {
            let parts: Vec<&str> = entry.files.iter().map(|file| file.path.split('.').nth(1).unwrap()).collect();
            assert_eq!(parts, ["train", "valid", "test"]);
        }
    }
}
