//! The folder that a program runs in, and the files that it needs there.

use std::collections::BTreeMap;
use std::fs::OpenOptions;
use std::io::{self, Write};
use std::os::unix::fs::OpenOptionsExt;
use std::path::{Component, Path, PathBuf};

use eciton_data::hash;
use eciton_learn::{Invalid, SettingError};
use serde::{Deserialize, Serialize};

/// A larger file is not sent to workers.
const TRAVEL_BYTES: usize = 64 << 20;

/// The hash of each of some files, by name.
pub type Hashes = BTreeMap<String, String>;

/// The hash and the length of each file that has been read.
pub(crate) type Read = BTreeMap<String, (String, usize)>;

/// What a program's results depend on, beside its settings.
#[derive(Clone, Debug, Default)]
pub struct Sources {
    /// The user's own files that the study names, as paths from its folder.
    pub files: Vec<String>,
    /// The user's code that those lead to. It is among the `uses`.
    pub reached: Vec<PathBuf>,
    /// See [`Site`].
    pub uses: Hashes,
    pub notices: Vec<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Site {
    /// The study file's folder. It is no part of a run's key, so a study can be moved.
    pub folder: String,
    /// The program's [own files](Sources::files). Their hashes are a part of the key.
    pub files: Hashes,
    /// The hash or the version of all else that it uses, such as packages. They are a part of the key too, but a
    /// worker may have them elsewhere.
    #[serde(default, skip_serializing_if = "Hashes::is_empty")]
    pub uses: Hashes,
    /// The files that a worker fetches if it lacks them, as paths from the folder.
    #[serde(default, skip_serializing_if = "Hashes::is_empty")]
    pub travels: Hashes,
    /// Notices of what could not be seen.
    #[serde(skip)]
    pub notices: Vec<String>,
}

/// A path as if `root` were the top of the file system. No `..` leads out of it.
pub fn under(root: &Path, path: &Path) -> PathBuf {
    let mut inner = PathBuf::new();
    for part in path.components() {
        match part {
            Component::Normal(name) => inner.push(name),
            Component::ParentDir => _ = inner.pop(),
            _ => {}
        }
    }
    root.join(inner)
}

impl Site {
    /// `folder` is absolute.
    pub(crate) fn new(folder: &Path, sources: Sources, read: &mut Read) -> Result<Self, SettingError> {
        let Sources { files, reached, uses, notices } = sources;
        let mut site = Self { folder: folder.to_string_lossy().into(), uses, notices, ..Self::default() };
        let real = folder.canonicalize().unwrap_or_else(|_| folder.into());
        let from_folder = |path: &PathBuf| {
            Some(path.strip_prefix(folder).or_else(|_| path.strip_prefix(&real)).ok()?.to_str()?.to_owned())
        };
        for name in files.iter().cloned().chain(reached.iter().filter_map(from_folder)) {
            if !read.contains_key(&name) {
                let unreadable = |error| SettingError::new("files", format!("cannot read `{name}`: {error}"));
                let bytes = std::fs::read(folder.join(&name)).map_err(unreadable)?;
                read.insert(name.clone(), (hash(&bytes), bytes.len()));
            }
            let (own, length) = &read[&name];
            site.files.extend(files.contains(&name).then(|| (name.clone(), own.clone())));
            site.travels
                .extend((Path::new(&name).is_relative() && *length <= TRAVEL_BYTES).then(|| (name, own.clone())));
        }
        Ok(site)
    }

    /// For two programs in one folder.
    pub(crate) fn with(mut self, other: Self) -> Self {
        self.files.extend(other.files);
        self.uses.extend(other.uses);
        self.travels.extend(other.travels);
        self.notices.extend(other.notices);
        self
    }

    pub fn key_words(&self) -> impl Iterator<Item = String> {
        let files = self.files.values().map(|hash| format!("file {hash}"));
        files.chain(self.uses.iter().map(|(name, state)| format!("uses {name} {state}")))
    }

    /// The name and the hash of each file that it needs. Some come twice.
    pub fn needed(&self) -> impl Iterator<Item = (&String, &String)> {
        self.files.iter().chain(&self.travels)
    }

    /// The bytes of a file in some folder, if they are the ones that it needs.
    pub fn read(folder: &Path, (name, wanted): (&String, &String)) -> Option<Vec<u8>> {
        let path = Some(folder.join(name)).filter(|path| path.is_file())?;
        std::fs::read(path).ok().filter(|bytes| hash(bytes) == *wanted)
    }

    /// The folder to run in on this machine: the study's, or else the working directory. It must have the same files.
    pub fn locate(&self) -> Result<PathBuf, Invalid> {
        let lacks = |folder: &Path| Vec::from_iter(self.needed().filter(|&file| Self::read(folder, file).is_none()));
        let (own, here) = (Path::new(&self.folder), Path::new("."));
        let found = [own, here].into_iter().find(|folder| folder.is_dir() && lacks(folder).is_empty());
        found.and_then(|folder| std::path::absolute(folder).ok()).ok_or_else(|| {
            let name = lacks(own).first().map_or("", |file| file.0);
            Invalid(format!(
                "this worker lacks {name} as at the study's start; only files of up to {} MB with a relative path are sent",
                TRAVEL_BYTES >> 20
            ))
        })
    }

    /// Writes the files that have travelled, whose `contents` are in their order. Returns the copy of the folder.
    pub fn unpack(&self, root: &Path, contents: &[Vec<u8>]) -> io::Result<PathBuf> {
        let folder = under(root, self.folder.as_ref());
        std::fs::create_dir_all(&folder)?;
        for (name, bytes) in self.travels.keys().zip(contents) {
            let path = under(root, &Path::new(&self.folder).join(name));
            path.parent().map(std::fs::create_dir_all).transpose()?;
            OpenOptions::new().write(true).create(true).truncate(true).mode(0o700).open(path)?.write_all(bytes)?;
        }
        Ok(folder)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_name_leads_out_of_a_root() {
        for (path, expected) in [("/a/b/../c", "/root/a/c"), ("/a/../../../etc/x", "/root/etc/x"), ("./x", "/root/x")] {
            assert_eq!(under("/root".as_ref(), path.as_ref()), Path::new(expected));
        }
    }
}
