//! The names of a study's folders.

use std::path::{Path, PathBuf};

/// A user's name for something, as one component of a path. Names that differ stay different.
pub fn component(name: &str) -> String {
    let safe = |c: char| if c.is_alphanumeric() || "-_.".contains(c) { c } else { '_' };
    let plain: String = name.trim_start_matches(['.', '-']).chars().take(50).map(safe).collect();
    if plain == name { plain } else { format!("{plain}-{}", &eciton_data::hash(name.as_bytes())[..8]) }
}

/// Where the results of a study with this name go, unless the user says otherwise.
pub fn default_for(study: &str) -> PathBuf {
    Path::new("results").join(component(study))
}
