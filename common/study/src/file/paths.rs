//! The files that a study reads, which none of its outputs may replace.

use std::path::{Path, PathBuf};

use eciton_formats::{LabelNames, Options};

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
            let Options { hierarchy, annotations, labels, .. } = &entry.options;
            let labels = if let Some(LabelNames::File(file)) = labels { Some(file) } else { None };
            paths.extend(hierarchy.iter().chain(annotations).chain(labels).map(|input| input.path().to_owned()));
        }
        for algorithm in self.algorithms.iter().map(|entry| &entry.algorithm) {
            for site in algorithm.candidates().iter().flat_map(|candidate| &candidate.spec().site) {
                paths.extend(site.needed().map(|(name, _)| Path::new(&site.folder).join(name)));
            }
        }
        paths
    }
}
