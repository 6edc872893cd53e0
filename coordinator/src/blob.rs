//! Bytes that workers fetch: a dataset or a program's file in memory, or a shard in a temporary file.

use std::fs::File;
use std::io::{self, Write};
use std::os::unix::fs::FileExt;
use std::sync::Arc;

#[derive(Clone, Debug)]
pub(crate) enum Blob {
    Held(Arc<Vec<u8>>),
    Spilled { file: Arc<File>, start: u64, length: usize },
}

impl Blob {
    /// Adds bytes to the end of a file that no one else writes.
    pub fn spill(bytes: &[u8], file: &Arc<File>) -> io::Result<Self> {
        let start = file.metadata()?.len();
        (&**file).write_all(bytes).map(|()| Self::Spilled { file: file.clone(), start, length: bytes.len() })
    }

    pub fn len(&self) -> usize {
        match self {
            Self::Held(bytes) => bytes.len(),
            Self::Spilled { length, .. } => *length,
        }
    }

    /// At most so many bytes, from this one on.
    pub fn read(&self, first: usize, most: usize) -> io::Result<Vec<u8>> {
        let length = most.min(self.len() - first);
        match self {
            Self::Held(bytes) => Ok(bytes[first..][..length].to_vec()),
            Self::Spilled { file, start, .. } => {
                let mut bytes = vec![0; length];
                file.read_exact_at(&mut bytes, start + first as u64).map(|()| bytes)
            }
        }
    }
}
