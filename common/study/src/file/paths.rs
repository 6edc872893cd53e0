//! The files that a study reads, which none of its outputs may replace.

use std::path::{Path, PathBuf};

use super::{Files, StudyFile};

impl StudyFile {
    /// Its data, its published tables and its programs' own files. `in_catalog` gives those of a name such as `uci/iris`.
    pub fn paths(&self, in_catalog: impl Fn(&Path) -> Vec<PathBuf>) -> Vec<PathBuf> {
        let mut paths = Vec::from_iter(self.published.iter().map(|entry| entry.path.clone()));
        for entry in &self.datasets {
            paths.extend(match &entry.files {
                Files::Catalog(own) => in_catalog(own.id.as_ref()),
                Files::Own { train, valid, test } => [&train[..], valid, test].concat(),
            });
            paths.extend(entry.options.files().map(|input| input.path().to_owned()));
        }
        for algorithm in self.algorithms.iter().map(|entry| &entry.algorithm) {
            for site in algorithm.candidates().iter().flat_map(|candidate| &candidate.spec().site) {
                paths.extend(site.needed().map(|(name, _)| Path::new(&site.folder).join(name)));
            }
        }
        paths
    }
}
