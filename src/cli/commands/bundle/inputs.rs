//! A study's own files: which they were when it ran, and where they go in a bundle.

use std::collections::BTreeMap;
use std::path::{Component, Path, PathBuf};

use eciton_runs::under;
use eciton_study::InputFiles;
use eciton_study::file::StudyFile;
use toml::de::{DeTable, DeValue};

use crate::cli::files::hash;
use crate::cli::{Failure, Result};

/// What a bundle will need to know of a study that is about to run. A pipe has no hash.
pub fn input_files(file: &StudyFile, path: &Path, out: &Path) -> Option<InputFiles> {
    let home = path.parent().unwrap_or("".as_ref());
    let absolute = std::path::absolute(home.join(".")).ok()?;
    let named = |path: PathBuf| {
        let name = path.strip_prefix(&absolute).or_else(|_| path.strip_prefix(home)).unwrap_or(&path);
        (name.to_string_lossy().into(), hash(&path).unwrap_or_default())
    };
    let folder = pathdiff::diff_paths(absolute.canonicalize().ok()?, out.canonicalize().ok()?)?;
    Some(InputFiles {
        folder: folder.to_string_lossy().into(),
        hashes: file.paths(|_| Vec::new()).into_iter().map(named).collect(),
    })
}

/// The folder `study` of a bundle.
pub struct Layout {
    /// The study file's path in the bundle, and its text, in which no path is absolute any longer.
    pub study: PathBuf,
    pub text: String,
    /// By its path in the bundle, each file as it is here.
    pub files: BTreeMap<PathBuf, PathBuf>,
}

/// Adds each text within a value, with its place in the file.
fn texts<'a>(value: &'a toml::Spanned<DeValue<'a>>, all: &mut Vec<(std::ops::Range<usize>, &'a str)>) {
    match value.get_ref() {
        DeValue::String(text) => all.push((value.span(), text)),
        DeValue::Array(items) => items.iter().for_each(|item| texts(item, all)),
        DeValue::Table(table) => table.values().for_each(|item| texts(item, all)),
        _ => {}
    }
}

impl Layout {
    /// `home` is the study file's folder. The bundle keeps as many of the folders above it as its paths lead out of.
    pub fn new(source: &str, InputFiles { hashes, .. }: &InputFiles, home: &Path) -> Result<Self> {
        for (name, wanted) in hashes {
            let why = match hash(&home.join(name)) {
                _ if wanted.is_empty() => {
                    "was a pipe, and a bundle needs a file; save it as one, and run the study again"
                }
                None => "is not there; if the study's folder has moved, name it with --from",
                Some(found) if found != *wanted => "has changed since the study ran; run it again",
                Some(_) => continue,
            };
            return Err(Failure::Input(format!("{} {why}", home.join(name).display())));
        }
        let real = home.canonicalize().map_err(|error| Failure::file(home, &error))?;
        let ups = |name: &String| Path::new(name).components().filter(|part| *part == Component::ParentDir).count();
        let above = hashes.keys().filter(|name| Path::new(name).is_relative()).map(ups).max().unwrap_or(0);
        let kept = PathBuf::from_iter(real.iter().skip(real.iter().count().saturating_sub(above).max(1)));
        let mut names = BTreeMap::new();
        for (number, name) in hashes.keys().enumerate() {
            let own = Path::new(name).file_name().unwrap_or_default().to_string_lossy();
            names.insert(
                if Path::new(name).is_absolute() { format!("files/{number}/{own}") } else { name.clone() },
                home.join(name),
            );
        }

        let (table, mut found, mut text) =
            (DeTable::parse(source).map_err(Failure::input)?, Vec::new(), source.to_owned());
        table.get_ref().values().for_each(|value| texts(value, &mut found));
        found.sort_by_key(|(span, _)| std::cmp::Reverse(span.start));
        for (span, path) in found.into_iter().filter(|(_, path)| Path::new(path).is_absolute()) {
            let real = Path::new(path).canonicalize().ok();
            if let Some((name, _)) = names.iter().find(|(_, here)| real.is_some() && here.canonicalize().ok() == real) {
                text.replace_range(span, &toml::Value::from(format!("./{name}")).to_string());
            }
        }
        let place = |name: &str| under("study".as_ref(), &kept.join(name));
        Ok(Self {
            study: place("study.toml"),
            text,
            files: names.into_iter().map(|(name, here)| (place(&name), here)).collect(),
        })
    }
}
