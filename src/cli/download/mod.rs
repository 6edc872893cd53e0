//! Finds a catalog file on this machine, or downloads it. Either way its hash is checked.

mod http;

use std::path::{Path, PathBuf};

use eciton_formats::catalog::{self, File};

use crate::cli::{Failure, Result, console, files};

/// The most that is read of a file whose size the catalog lacks.
const UNKNOWN_BYTES: u64 = 64 << 20;

#[derive(clap::Args, Default)]
#[command(next_help_heading = "Catalog")]
pub struct Catalog {
    /// A folder with catalog datasets in uci/ and hmc/; what it lacks is downloaded into the user's cache
    #[arg(long, value_name = "DIR", env = "ECITON_DATA_DIR")]
    data_dir: Option<PathBuf>,
    /// Download from this copy of such a folder
    #[arg(long, value_name = "URL", env = "ECITON_MIRROR")]
    mirror: Option<String>,
}

fn cached(file: &File) -> Option<PathBuf> {
    dirs::cache_dir().map(|cache| cache.join("eciton/data").join(&file.path))
}

impl Catalog {
    fn given(&self, file: &File) -> Option<PathBuf> {
        self.data_dir.as_ref().map(|folder| folder.join(&file.path))
    }

    fn places(&self, file: &File) -> impl Iterator<Item = PathBuf> {
        [self.given(file), cached(file)].into_iter().flatten()
    }

    pub fn has(&self, file: &File) -> bool {
        self.places(file).any(|path| path.is_file())
    }

    /// Where the files of a dataset such as `uci/iris` may be; nowhere if the catalog has no such name.
    pub fn paths(&self, name: &Path) -> Vec<PathBuf> {
        let named = catalog::entries().iter().filter(|entry| name == Path::new(&entry.id));
        named.flat_map(|entry| &entry.files).flat_map(|file| self.places(file)).collect()
    }

    pub fn locate(&self, file: &File) -> Result<PathBuf> {
        if let Some(folder) = self.data_dir.as_ref().filter(|folder| folder.join(&file.path).exists()) {
            return Ok(file.find_in(folder)?);
        }
        let no_cache = format!("{} is not in a --data-dir, and there is no home folder to download it to", file.path);
        let path = cached(file).ok_or(Failure::Input(no_cache))?;
        if !std::fs::read(&path).is_ok_and(|bytes| file.is_intact(&bytes)) {
            self.download(file, &path)?;
        }
        Ok(path)
    }

    fn download(&self, file: &File, path: &Path) -> Result<()> {
        let mirrored = self.mirror.as_ref().map(|mirror| format!("{}/{}", mirror.trim_end_matches('/'), file.path));
        let url = mirrored.unwrap_or_else(|| file.url.clone());
        console::say(&format!("downloading {}", file.path));
        let bytes = http::get(&url, file.bytes.unwrap_or(UNKNOWN_BYTES) + 1, file.bytes);
        let bytes = bytes
            .and_then(|bytes| file.is_intact(&bytes).then_some(bytes).ok_or("its hash is not the catalog's".into()));
        let bytes = bytes.map_err(|why| {
            let (File { path: name, url, .. }, cache) = (file, path.display());
            let place = self.given(file).map(|given| given.display().to_string());
            let place = place.unwrap_or(format!("DIR/{name} with --data-dir DIR"));
            Failure::Other(format!(
                "cannot download {name}: {why}\nGet it from {url}\nand put it at {cache}, or at {place}"
            ))
        })?;
        files::write_within(path, |out| out.write_all(&bytes))
    }
}
