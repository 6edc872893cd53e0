//! Where a file's bytes come from: a disk, a pipe, or memory.

use std::fmt;
use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::{Arc, LazyLock, Mutex, OnceLock, PoisonError};

use bytes::Bytes;
use eciton_data::{DataError, limits, refuse};
use flate2::read::MultiGzDecoder;

/// The path that stands for standard input.
const STANDARD_INPUT: &str = "-";
const GZIP: &[u8] = &[0x1f, 0x8b];

/// Unset for a regular file, and for a pipe until it is opened.
type Shared = Arc<OnceLock<Mutex<Held>>>;

/// A file, a pipe, or bytes in memory under a file's name. Each can be read any number of times.
#[derive(Clone)]
pub struct Input {
    path: PathBuf,
    held: Shared,
}

/// The bytes that have come through a pipe, and the pipe until it ends.
struct Held {
    bytes: Vec<u8>,
    pipe: Option<Box<dyn Read + Send>>,
}

impl Held {
    fn of_pipe(pipe: impl Read + Send + 'static) -> Mutex<Self> {
        Mutex::new(Self { bytes: Vec::new(), pipe: Some(Box::new(pipe)) })
    }

    /// The pipe is read no further than is asked for, so that a fault is refused as soon as it comes.
    fn bytes_from(&mut self, position: usize) -> io::Result<&[u8]> {
        if let Some(pipe) = self.pipe.as_mut().filter(|_| position == self.bytes.len()) {
            if position > limits::PIPE_BYTES {
                let cause = format!("more than {} GiB from a pipe, the limit", limits::PIPE_BYTES >> 30);
                return Err(io::Error::other(cause + "; save it as a file"));
            }
            if pipe.take(1 << 16).read_to_end(&mut self.bytes)? == 0 {
                self.pipe = None;
            }
        }
        Ok(&self.bytes[position..])
    }
}

/// One pass over held bytes.
struct Replay {
    held: Shared,
    position: usize,
}

impl Read for Replay {
    fn read(&mut self, out: &mut [u8]) -> io::Result<usize> {
        let mut held = self.held.wait().lock().unwrap_or_else(PoisonError::into_inner);
        held.bytes_from(self.position)?.read(out).inspect(|count| self.position += count)
    }
}

impl<P: AsRef<Path>> From<P> for Input {
    fn from(path: P) -> Self {
        static STDIN: LazyLock<Shared> = LazyLock::new(|| Arc::new(Held::of_pipe(io::stdin()).into()));
        let path = path.as_ref().to_owned();
        Self { held: if path == Path::new(STANDARD_INPUT) { STDIN.clone() } else { Arc::default() }, path }
    }
}

impl fmt::Debug for Input {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.path.fmt(out)
    }
}

impl Input {
    pub fn memory(name: &str, bytes: impl AsRef<[u8]>) -> Self {
        Self { path: name.into(), held: Arc::new(Mutex::new(Held { bytes: bytes.as_ref().into(), pipe: None }).into()) }
    }

    /// A path as a file in `folder` gives it.
    pub fn path_in(folder: &Path, path: &str) -> PathBuf {
        if path == STANDARD_INPUT { path.into() } else { folder.join(path) }
    }

    /// Whether this is standard input, or what a shell puts in place of `<(...)`.
    pub(crate) fn names_pipe(path: &str) -> bool {
        path == STANDARD_INPUT || path.starts_with("/dev/") || path.starts_with("/proc/self/fd/")
    }

    /// As it was given; `-` for standard input.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// What to call it in a message.
    pub fn name(&self) -> &Path {
        if self.path == Path::new(STANDARD_INPUT) { Path::new("standard input") } else { &self.path }
    }

    fn stored(&self) -> io::Result<Box<dyn Read>> {
        if self.held.get().is_none() {
            let file = File::open(&self.path)?;
            if file.metadata()?.is_file() {
                return Ok(Box::new(file));
            } else if file.metadata()?.is_dir() {
                return Err(io::Error::other("it is a folder; name the files in it"));
            }
            self.held.get_or_init(|| Held::of_pipe(file));
        }
        Ok(Box::new(Replay { held: self.held.clone(), position: 0 }))
    }

    /// The file itself, if it is on a disk and not gzipped.
    pub(crate) fn file(&self) -> Option<File> {
        let is_plain = self.held.get().is_none() && !signature(self.stored().ok()?).ok()?.starts_with(GZIP);
        is_plain.then(|| File::open(&self.path).ok())?
    }

    /// All its bytes at once.
    pub(crate) fn whole(&self) -> Result<Bytes, DataError> {
        let (mut all, most) = (Vec::new(), limits::UNPACKED_BYTES);
        let stored = self.file().and_then(|file| file.metadata().ok()).map_or(0, |file| file.len() as usize);
        if stored <= most {
            all.try_reserve_exact(stored).map_err(DataError::new)?;
            self.bytes().and_then(|bytes| bytes.take(most as u64 + 1).read_to_end(&mut all)).map_err(DataError::new)?;
        }
        if stored.max(all.len()) > most {
            refuse!("the file has more than {} GiB, the limit; save it as Parquet", most >> 30);
        }
        Ok(all.into())
    }

    /// Its bytes from the start, unpacked if they are gzipped.
    pub(crate) fn bytes(&self) -> io::Result<Box<dyn Read>> {
        let (is_gzipped, stored) = (signature(self.stored()?)?.starts_with(GZIP), self.stored()?);
        Ok(if is_gzipped { Box::new(MultiGzDecoder::new(stored)) } else { stored })
    }
}

/// For a notice. A study's report shows those, and is to name no folder of the user's machine.
pub(crate) fn file_name(path: &Path) -> String {
    path.file_name().unwrap_or(path.as_os_str()).to_string_lossy().into()
}

/// The first bytes, by which binary formats are known.
pub(crate) fn signature(bytes: impl Read) -> io::Result<Vec<u8>> {
    let mut first = Vec::new();
    bytes.take(512).read_to_end(&mut first).map(|_| first)
}
