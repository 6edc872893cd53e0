//! Recognises the files of a study folder that has no list of them, by their names and by how they begin.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use eciton_report::Report;

/// The files that every study has.
pub(super) const FILES: [&str; 5] = ["results.csv", "summary.csv", "timings.csv", "folds.csv", "report.html"];
pub(super) const TUNING: &str = "tuning.csv";

/// The end of a file's name, the start of its text, and a mark within its first megabyte. The first name that fits counts.
const LOOKS: [(&str, &str, &str); 9] = [
    ("summary.csv", "dataset,", ""),
    ("folds.csv", "dataset,repeat,row,fold", ""),
    ("vargha-delaney.csv", "dataset,measure,a,b,A", ""),
    (".csv", "dataset,algorithm,repeat,fold,", ""),
    (".html", "<!doctype html>", " · Eciton</title>"),
    (".tex", "% ", "\n% Needs \\usepackage{booktabs}.\n\\begin{tabular}"),
    (".md", "", " |\n|---|"),
    (".svg", "<svg xmlns=\"http://www.w3.org/2000/svg\" role=\"img\" ", ""),
    (".json", "{\"format\":\"eciton-model\"", ""),
];
const PREDICTIONS: (&str, &str) = ("row,truth,", "");

fn looks_written(folder: &Path, name: &Path) -> bool {
    let usual =
        LOOKS.iter().find(|(end, ..)| name.to_string_lossy().ends_with(end)).map(|&(_, start, mark)| (start, mark));
    let Some((start, mark)) = (if name.starts_with("predictions") { Some(PREDICTIONS) } else { usual }) else {
        return false;
    };
    let (path, mut bytes) = (folder.join(name), Vec::new());
    let is_read =
        path.is_file() && File::open(path).and_then(|file| file.take(1 << 20).read_to_end(&mut bytes)).is_ok();
    is_read && bytes.starts_with(start.as_bytes()) && String::from_utf8_lossy(&bytes).contains(mark)
}

fn is_of_run(name: &Path) -> bool {
    let numbers = || name.file_stem()?.to_str()?.strip_prefix("repeat")?.split_once("-fold");
    numbers().is_some_and(|(repeat, fold)| repeat.parse::<u32>().is_ok() && fold.parse::<u32>().is_ok())
}

/// As paths from the folder, which holds a study.
pub fn find(folder: &Path) -> Vec<PathBuf> {
    let within = |name: PathBuf| {
        let entries = std::fs::read_dir(folder.join(&name)).into_iter().flatten().flatten();
        entries.map(move |entry| name.join(entry.file_name()))
    };
    let kept =
        ["models", "predictions"].into_iter().map(PathBuf::from).flat_map(within).flat_map(within).flat_map(within);
    let tables = Report::file_names().map(|name| Path::new("tables").join(name));
    let names =
        FILES.into_iter().chain([TUNING]).map(PathBuf::from).chain(tables).chain(kept.filter(|name| is_of_run(name)));
    names.filter(|name| looks_written(folder, name)).collect()
}
