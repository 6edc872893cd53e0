//! Which files of a folder Eciton has written. Only those are ever replaced or removed.
//!
//! A list, such as `study.files`, has each with the hash of its bytes, so a file that a user has put in its place, or has
//! edited, is the user's. A file is listed before it appears, so that no kill leaves one unlisted.

use std::collections::BTreeSet;
use std::fs::File;
use std::io::{self, Write};
use std::path::{Component, Path, PathBuf};

use eciton_coordinator::store::Store;
use eciton_report::{Content, Files};
use rayon::prelude::*;
use sha2::{Digest, Sha256};

use super::unlisted;
use crate::cli::{Failure, Result, console, files, pdf};

const LIST: &str = "study.files";
const HEADER: &str = "# The files that Eciton has written here, and may replace or remove.\n";

pub struct Written {
    folder: PathBuf,
    list: PathBuf,
    /// Paths from the folder, with hashes. A file that was being replaced has two.
    listed: BTreeSet<(PathBuf, String)>,
    /// `report` may run beside a coordinator. They take turns, so that neither drops the other's lines.
    _turn: Option<File>,
}

/// Hashes what passes through it.
struct Hashing<W>(W, Sha256);

impl<W: Write> Write for Hashing<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.write(bytes).inspect(|&count| self.1.update(&bytes[..count]))
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.flush()
    }
}

/// `None` for all but an ordinary file that can be read. Eciton makes no links, so a link is the user's.
fn hash(path: &Path) -> Option<String> {
    path.symlink_metadata().ok().filter(|found| found.is_file())?;
    files::hash(path)
}

/// Whether no file is there, or an empty one, such as a power cut may leave.
fn is_vacant(path: &Path) -> bool {
    path.symlink_metadata().ok().is_none_or(|found| found.is_file() && found.len() == 0)
}

/// As `sha256sum` writes it.
fn line(name: &Path, hash: &str) -> String {
    format!("{hash}  {}\n", name.display())
}

fn parse(line: &str) -> Option<(PathBuf, String)> {
    let (hash, name) = line.split_once("  ")?;
    // A folder from a stranger must not name files outside itself.
    Path::new(name).components().all(|part| matches!(part, Component::Normal(_))).then(|| (name.into(), hash.into()))
}

pub fn refusal(path: &Path) -> Failure {
    let why = "Eciton did not write the file that is there, or it has been edited";
    Failure::Input(format!("cannot write {}: {why}; move it, or use another folder", path.display()))
}

impl Written {
    /// `store` is the folder's database, if it has one yet.
    pub fn open(folder: &Path, store: Option<&Store>) -> Result<Self> {
        Self::by_list(folder, LIST, store)
    }

    /// `compare` has its own list, so that it and a study in one folder leave each other's files alone.
    pub fn of_comparison(folder: &Path) -> Result<Self> {
        Self::by_list(folder, "compare.files", None)
    }

    fn by_list(folder: &Path, list: &str, store: Option<&Store>) -> Result<Self> {
        // Some network disks cannot lock a folder.
        let (turn, list) = (File::open(folder).ok().filter(|folder| folder.lock().is_ok()), folder.join(list));
        let listed = match std::fs::read_to_string(&list) {
            Ok(text) if text.starts_with(HEADER) => text.lines().filter_map(parse).collect(),
            _ if !is_vacant(&list) => return Err(refusal(&list)),
            _ if store.is_some_and(|store| store.progress().is_ok()) => {
                let with_hash = |name: PathBuf| hash(&folder.join(&name)).map(|hash| (name, hash));
                unlisted::find(folder).into_iter().filter_map(with_hash).collect()
            }
            _ => BTreeSet::new(),
        };
        Ok(Self { folder: folder.into(), list, listed, _turn: turn })
    }

    pub fn names(&self) -> impl Iterator<Item = &PathBuf> {
        self.listed.iter().map(|(name, _)| name)
    }

    fn is_ours(&self, name: &Path) -> bool {
        hash(&self.folder.join(name)).is_some_and(|hash| self.listed.contains(&(name.into(), hash)))
    }

    /// Refuses a place that a user's file has.
    pub fn check(&self, name: &Path) -> Result<()> {
        let path = self.folder.join(name);
        if is_vacant(&path) || self.is_ours(name) { Ok(()) } else { Err(refusal(&path)) }
    }

    /// The bytes of a report's files in a folder within this one. A user's own PDF, made from an SVG, is left in its place.
    pub fn bytes_of(&self, within: &str, files: Files) -> Result<Vec<(PathBuf, Vec<u8>)>> {
        let bytes = |(name, content): (String, Content)| {
            let name = Path::new(within).join(name);
            let bytes = match content {
                Content::Text(text) => self.check(&name).map(|()| text.into_bytes()),
                Content::Pages(_) if self.check(&name).is_err() => {
                    console::notice(&format!(
                        "{} is not Eciton's, and is left as it is",
                        self.folder.join(name).display()
                    ));
                    return None;
                }
                Content::Pages(pages) => pdf::of_figures(&pages).map_err(|error| Failure::file(&name, &error)),
            };
            Some(bytes.map(|bytes| (name, bytes)))
        };
        files.into_par_iter().filter_map(bytes).collect()
    }

    /// Writes the files that `write` asks for, and removes all others that are ours.
    pub fn renew(self, write: impl FnOnce(&mut Renewal<'_>) -> Result<()>) -> Result<()> {
        self.save(&self.listed)?;
        let list = File::options().append(true).open(&self.list).map_err(|error| Failure::file(&self.list, &error))?;
        let mut renewal = Renewal { folder: &self.folder, list, fresh: BTreeSet::new() };
        write(&mut renewal)?;
        let current = BTreeSet::from_iter(renewal.fresh.iter().map(|(name, _)| name));
        for name in self.names().filter(|name| !current.contains(name) && self.is_ours(name)) {
            let path = self.folder.join(name);
            std::fs::remove_file(&path).map_err(|error| Failure::file(&path, &error))?;
        }
        // A run's files are in a folder for its algorithm, within one for its dataset. Those go once they are empty.
        let above = self.names().flat_map(|name| name.ancestors().skip(1)).filter(|above| above.iter().count() > 1);
        for above in BTreeSet::from_iter(above).into_iter().rev().map(|above| self.folder.join(above)) {
            files::sweep(&above);
            let _ = std::fs::remove_dir(above);
        }
        self.save(&renewal.fresh)
    }

    fn save(&self, listed: &BTreeSet<(PathBuf, String)>) -> Result<()> {
        let lines = String::from_iter(listed.iter().map(|(name, hash)| line(name, hash)));
        files::write(&self.list, |out| write!(out, "{HEADER}{lines}"))
    }
}

pub struct Renewal<'a> {
    folder: &'a Path,
    list: File,
    fresh: BTreeSet<(PathBuf, String)>,
}

impl Renewal<'_> {
    /// `name` has passed [`Written::check`].
    pub fn write(&mut self, name: impl AsRef<Path>, fill: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
        let name = name.as_ref();
        files::write_within(&self.folder.join(name), |out| {
            let mut out = Hashing(out, Sha256::new());
            fill(&mut out)?;
            let hash = hex::encode(out.1.finalize());
            self.list.write_all(line(name, &hash).as_bytes())?;
            self.fresh.insert((name.into(), hash));
            Ok(())
        })
    }
}
