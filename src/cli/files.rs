//! Reading the files that a user names, and writing files whole or not at all.

use std::collections::BTreeSet;
use std::fs::{File, Metadata, Permissions};
use std::io::{self, BufWriter, ErrorKind, Seek, SeekFrom, Write};
use std::os::fd::AsFd;
use std::os::unix::fs::{FileTypeExt, MetadataExt, PermissionsExt};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

use tempfile::NamedTempFile;

use crate::cli::{Failure, Result};
use sha2::{Digest, Sha256};

const PREFIX: &str = ".eciton-";
const SUFFIX: &str = ".tmp";
/// Output for a stream waits in memory up to this size, and beyond it in a file in TMPDIR.
const SPOOL_BYTES: usize = 16 << 20;

struct Drafts {
    /// The temporary file of the latest write.
    latest: Option<PathBuf>,
    swept: BTreeSet<PathBuf>,
}

fn drafts() -> MutexGuard<'static, Drafts> {
    static DRAFTS: Mutex<Drafts> = Mutex::new(Drafts { latest: None, swept: BTreeSet::new() });
    DRAFTS.lock().unwrap_or_else(PoisonError::into_inner)
}

pub fn read(path: &Path) -> Result<Vec<u8>> {
    std::fs::read(path).map_err(|error| Failure::file(path, &error))
}

/// Removes the file that is being written, and lets no other begin while `end` ends the process.
pub fn abandon(end: impl FnOnce()) {
    let drafts = drafts();
    drafts.latest.iter().for_each(|path| drop(std::fs::remove_file(path)));
    end();
}

/// Removes the temporary files of processes that were killed. A living process holds a lock on its own.
pub fn sweep(folder: &Path) {
    for entry in std::fs::read_dir(folder).into_iter().flatten().flatten() {
        let is_draft =
            entry.file_name().to_str().is_some_and(|name| name.starts_with(PREFIX) && name.ends_with(SUFFIX));
        if is_draft
            && entry.file_type().is_ok_and(|kind| kind.is_file())
            && let Ok(file) = File::options().write(true).open(entry.path())
            && file.try_lock().is_ok()
        {
            let _ = std::fs::remove_file(entry.path());
        }
    }
}

fn draft_in(folder: &Path) -> io::Result<NamedTempFile> {
    let mut drafts = drafts();
    if drafts.swept.insert(folder.into()) {
        sweep(folder);
    }
    loop {
        let mut builder = tempfile::Builder::new();
        let draft =
            builder.prefix(PREFIX).suffix(SUFFIX).permissions(Permissions::from_mode(0o666)).tempfile_in(folder)?;
        // On a disk without locks nothing is swept either.
        let _ = draft.as_file().lock();
        // Another process may have swept it just before it was locked.
        if draft.path().try_exists()? {
            drafts.latest = Some(draft.path().into());
            return Ok(draft);
        }
    }
}

/// The file that a link leads to, so that the link stays.
fn destination(path: &Path) -> PathBuf {
    if path.is_symlink() { path.canonicalize().unwrap_or_else(|_| path.into()) } else { path.into() }
}

/// What a file is known by, under any of its names.
fn identity(found: Metadata) -> (u64, u64) {
    (found.dev(), found.ino())
}

fn open_file(stream: impl AsFd) -> io::Result<File> {
    stream.as_fd().try_clone_to_owned().map(File::from)
}

/// Standard output or error, if this is a link to it such as /dev/stdout. It may be a log that must not be replaced.
fn standard_stream(path: &Path) -> Option<File> {
    let wanted = path.metadata().ok().filter(|_| path.is_symlink()).map(identity)?;
    let streams = [open_file(io::stdout()), open_file(io::stderr())];
    streams.into_iter().flatten().find(|stream| stream.metadata().ok().map(identity) == Some(wanted))
}

/// Whether a write would make or replace an ordinary file.
pub fn is_plain(path: &Path) -> bool {
    standard_stream(path).is_none() && path.metadata().ok().is_none_or(|found| found.is_file())
}

fn parent(path: &Path) -> &Path {
    path.parent().filter(|parent| !parent.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// A stream cannot take back what it was sent, so it is sent nothing until `fill` has succeeded.
fn write_stream(mut stream: File, fill: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> io::Result<()> {
    let mut spool = BufWriter::new(tempfile::spooled_tempfile(SPOOL_BYTES));
    let filled = fill(&mut spool).and_then(|()| Ok(spool.into_inner()?));
    let mut spool = filled
        .map_err(|error| io::Error::other(format!("the output cannot be gathered in the folder of TMPDIR: {error}")))?;
    spool.rewind()?;
    let before = stream.metadata()?;
    if !before.is_file() {
        return io::copy(&mut spool, &mut stream).map(drop);
    }
    // The shell has opened a file for us. A signal waits for the copy, and a full disk undoes it.
    let _no_signal = drafts();
    io::copy(&mut spool, &mut stream).map(drop).inspect_err(|_| {
        let _ = stream.set_len(before.len()).and_then(|()| stream.seek(SeekFrom::End(0)));
    })
}

/// Writes to standard output, whole or not at all.
pub fn print(fill: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
    Ok(write_stream(open_file(io::stdout())?, fill)?)
}

/// Writes beside `path`, and then renames: a reader sees the old file or the new one.
pub fn write(path: &Path, fill: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
    let written = || {
        if let Some(stream) = standard_stream(path) {
            return write_stream(stream, fill);
        }
        let old = path.metadata().ok();
        // A device or a pipe is written to, and not replaced.
        if old.as_ref().is_some_and(|old| !old.is_file()) {
            return write_stream(File::options().write(true).open(path)?, fill);
        }
        let destination = destination(path);
        let draft = draft_in(parent(&destination))?;
        // A private file stays private. Some disks have no permissions to set.
        let _ = old.map(|old| draft.as_file().set_permissions(old.permissions()));
        let mut out = BufWriter::new(draft);
        fill(&mut out)?;
        out.into_inner()?.persist(destination).map(drop).map_err(|error| error.error)
    };
    written().map_err(|error| Failure::file(path, &error))
}

/// Like [`write`], and makes the folders above it.
pub fn write_within(path: &Path, fill: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
    std::fs::create_dir_all(parent(path)).map_err(|error| Failure::file(path, &error))?;
    write(path, fill)
}

/// The ordinary files that a command reads.
pub struct Inputs(BTreeSet<(u64, u64)>);

impl Inputs {
    /// `-` stands for the file that standard input is redirected from, if any.
    pub fn new(paths: &[PathBuf]) -> Self {
        let find = |path: &PathBuf| if path == "-" { open_file(io::stdin())?.metadata() } else { path.metadata() };
        Self(paths.iter().flat_map(find).filter(Metadata::is_file).map(identity).collect())
    }

    /// Refuses an output that is one of them.
    pub fn check(&self, output: &Path) -> Result<()> {
        if output.metadata().is_ok_and(|found| self.0.contains(&identity(found))) {
            return Err(Failure::Input(format!("cannot write {}: it is also an input", output.display())));
        }
        Ok(())
    }
}

/// Refuses, before any work, an output that could not be written or would replace an input.
pub fn check(path: &Path, inputs: &[PathBuf]) -> Result<()> {
    Inputs::new(inputs).check(path)?;
    match () {
        () if path.is_dir() || path.to_string_lossy().ends_with('/') => {
            Err(Failure::Input(format!("cannot write {}: it is a folder", path.display())))
        }
        () if standard_stream(path).is_some() => Ok(()),
        () => rehearse(&destination(path)).map_err(|error| Failure::file(path, &error)),
    }
}

/// Refuses a folder in which no file can be made.
pub fn check_folder(path: &Path) -> Result<()> {
    draft_in(path).map(drop).map_err(|error| Failure::file(path, &error))
}

/// Does as much of a write as changes nothing.
fn rehearse(path: &Path) -> io::Result<()> {
    let owner = match path.metadata() {
        // Opening a pipe would wait for its reader, and closing it would end the reading.
        Ok(found) if found.file_type().is_fifo() => return Ok(()),
        Ok(found) if !found.is_file() => return File::options().write(true).open(path).map(drop),
        Ok(found) => Some(found.uid()),
        Err(error) if error.kind() == ErrorKind::NotFound => None,
        Err(error) => return Err(error),
    };
    // In a sticky folder such as /tmp, only root and the two owners may replace a file.
    let (folder, user) = (parent(path).metadata()?, rustix::process::geteuid().as_raw());
    if folder.mode() & 0o1000 != 0 && owner.is_some_and(|owner| ![0, owner, folder.uid()].contains(&user)) {
        return Err(io::Error::new(ErrorKind::PermissionDenied, "it belongs to another user"));
    }
    // One byte finds a full disk.
    draft_in(parent(path))?.write_all(b"\n")
}

/// The SHA-256 of a file. `None` if it is no ordinary one, or cannot be read.
pub fn hash(path: &Path) -> Option<String> {
    let (mut file, mut hasher) = (path.is_file().then(|| std::fs::File::open(path))?.ok()?, Sha256::new());
    io::copy(&mut file, &mut hasher).ok()?;
    Some(hex::encode(hasher.finalize()))
}
