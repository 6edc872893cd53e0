//! Finds the user's code that a command runs, as far as its words and its scripts name it.

use std::collections::BTreeSet;
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

/// A script also names files that it writes, so only those with these endings are followed.
const CODE: [&str; 14] = ["sh", "bash", "py", "r", "jl", "m", "pl", "rb", "js", "lua", "awk", "java", "jar", "so"];
/// So much of a file is read for the names of others.
const BYTES: u64 = 1 << 20;

/// Whether it is a file, and not one of the system's, which may well differ between workers.
pub(crate) fn is_own(path: &Path, folder: &Path) -> bool {
    let home = folder.canonicalize().unwrap_or_else(|_| folder.into());
    let is_of_system = |path: &Path| {
        ["/usr", "/bin", "/proc", "/sys"].iter().any(|system| path.starts_with(system) && !home.starts_with(system))
    };
    path.canonicalize().is_ok_and(|path| path.is_file() && !is_of_system(&path))
}

fn is_code(path: &Path) -> bool {
    path.extension().is_some_and(|ending| CODE.iter().any(|own| ending.eq_ignore_ascii_case(own)))
}

/// Empty for a file that is not text.
fn start_of(path: &Path) -> String {
    let mut bytes = Vec::new();
    let _ = File::open(path).and_then(|file| file.take(BYTES).read_to_end(&mut bytes));
    if bytes.contains(&0) { String::new() } else { String::from_utf8_lossy(&bytes).into() }
}

/// Whether a program's name is `python`, with or without a version.
pub(crate) fn is_python(name: &str) -> bool {
    name.trim_end_matches(|letter: char| letter.is_ascii_digit() || letter == '.') == "python"
}

/// The interpreter that a script's first line names, if that is Python.
pub(crate) fn python_of(path: &Path) -> Option<String> {
    let text = start_of(path);
    let mut words = text.lines().next()?.strip_prefix("#!")?.split_whitespace();
    words.find(|word| word.rsplit('/').next().is_some_and(is_python)).map(String::from)
}

/// The files of code that some text names, from any of these folders. `$HERE/fit.R` may stand for `fit.R`.
fn named_in(text: &str, homes: [&Path; 2]) -> Vec<PathBuf> {
    let names = text.split(|letter: char| !letter.is_alphanumeric() && !"/._-+".contains(letter));
    let find = |name: &str| {
        let ends = [name].into_iter().chain(name.match_indices('/').map(|(at, _)| &name[at + 1..]));
        ends.flat_map(|end| homes.map(|home| home.join(end))).find(|path| path.is_file())
    };
    names.filter(|name| is_code(Path::new(name))).filter_map(find).collect()
}

/// The files that the words name, the program if it is on the `PATH`, and the code that those name in turn.
pub(crate) fn reached(words: &[String], folder: &Path) -> Vec<PathBuf> {
    let mut waiting = Vec::from_iter(words.iter().flat_map(|word| named_in(word, [folder; 2])));
    waiting.extend(words.iter().map(|word| folder.join(word)));
    if !words[0].contains('/') {
        let folders = std::env::var_os("PATH").unwrap_or_default();
        waiting.extend(std::env::split_paths(&folders).map(|own| own.join(&words[0])).find(|path| path.is_file()));
    }
    let (mut seen, mut found) = (BTreeSet::new(), Vec::new());
    while let Some(path) = waiting.pop() {
        if is_own(&path, folder) && path.canonicalize().is_ok_and(|real| seen.insert(real)) {
            if is_code(&path) || path.extension().is_none() {
                waiting.extend(named_in(&start_of(&path), [path.parent().unwrap_or(folder), folder]));
            }
            found.push(path);
        }
    }
    found
}
