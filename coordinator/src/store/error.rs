//! Why the database cannot be used.

use std::path::{Path, PathBuf};

use rusqlite::ErrorCode;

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

pub(super) fn explain(path: &Path, error: &rusqlite::Error) -> StoreError {
    let (path, cause) = (path.to_owned(), error.to_string());
    match error.sqlite_error_code() {
        Some(ErrorCode::DiskFull) => StoreError::Disk { path, cause: "the disk is full".into() },
        Some(ErrorCode::SystemIoFailure) => {
            StoreError::Disk { path, cause: format!("{cause}; is the disk or a quota full?") }
        }
        Some(ErrorCode::DatabaseBusy | ErrorCode::CannotOpen) => StoreError::Disk { path, cause },
        Some(ErrorCode::DatabaseCorrupt | ErrorCode::NotADatabase) => damaged(&path, &cause),
        _ => StoreError::Unusable { path, cause },
    }
}

pub(super) fn damaged(path: &Path, how: &str) -> StoreError {
    let advice = "restore it from a backup, or remove it to compute the study again";
    let cause = format!("it is damaged ({how}), so nothing was changed; {advice}");
    StoreError::Unusable { path: path.into(), cause }
}
