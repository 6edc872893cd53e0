//! `eciton init`.

use std::path::PathBuf;

use crate::cli::{Failure, Result, console, files};

const FILES: [(&str, &str); 5] = [
    ("study.toml", include_str!("../../../studies/quickstart.toml")),
    ("data/README.md", include_str!("../../../studies/data/README.md")),
    ("data/iris.csv", include_str!("../../../studies/data/iris.csv")),
    ("data/wine.csv", include_str!("../../../studies/data/wine.csv")),
    ("data/breast-cancer.csv", include_str!("../../../studies/data/breast-cancer.csv")),
];

/// Write a starter study, with three small datasets
#[derive(clap::Args)]
#[command(after_help = "Example:\n  eciton init first && eciton run first/study.toml")]
pub struct Args {
    #[arg(default_value = ".")]
    dir: PathBuf,
}

pub fn execute(args: &Args) -> Result<()> {
    let files = FILES.map(|(name, text)| (args.dir.join(name), text));
    for (path, text) in &files {
        if path.exists() && !std::fs::read(path).is_ok_and(|bytes| bytes == text.as_bytes()) {
            let path = path.display();
            return Err(Failure::Input(format!(
                "{path} is there already, so nothing was written; name another folder"
            )));
        }
    }
    files.iter().try_for_each(|(path, text)| files::write_within(path, |out| out.write_all(text.as_bytes())))?;
    console::print(&format!("Wrote a study and its data. Run it with: eciton run {}\n", files[0].0.display()))
}
