//! `eciton bundle`.

mod inputs;
mod needs;

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{self, Seek, Write};
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use eciton_coordinator::store::{DATABASE, Store};
use eciton_data::words::count;
use eciton_report::{Summary, csv_files};
use eciton_study::{PlannedAlgorithm, Snapshot};
use walkdir::WalkDir;
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipWriter};

use crate::cli::{Failure, Result, console, files};
use inputs::Layout;
pub use inputs::input_files;
use needs::Needs;

const PACKAGE: &str = "vendor/eciton";

/// Pack a finished study with its data, its code and its results, so that anyone can run it again
#[derive(clap::Args)]
#[command(after_help = "Example:\n  eciton bundle results/paper --to paper.zip")]
pub struct Args {
    /// The folder of the results
    dir: PathBuf,
    /// The zip file to write
    #[arg(long, value_name = "FILE")]
    to: PathBuf,
    /// The study file's folder, if that or the results have moved
    #[arg(long, value_name = "DIR")]
    from: Option<PathBuf>,
    /// Leave out this program and its Python package, which take about 25 MB
    #[arg(long)]
    without_eciton: bool,
}

/// This program, and the Python package if that is needed. They are laid out as the package is.
fn eciton(needs: &mut Needs) -> Result<BTreeMap<PathBuf, PathBuf>> {
    let mut all = BTreeMap::new();
    match needs.package.then(eciton_external::package_folder) {
        Some(Some(folder)) => {
            let walk = WalkDir::new(&folder)
                .follow_links(true)
                .into_iter()
                .filter_entry(|own| own.file_name() != "__pycache__");
            for path in walk.flatten().filter(|own| own.file_type().is_file()).map(walkdir::DirEntry::into_path) {
                all.insert(Path::new(PACKAGE).join(path.strip_prefix(&folder).map_err(Failure::other)?), path);
            }
        }
        Some(None) => _ = needs.lacking.insert("Eciton's Python package, which this machine's Python lacks".into()),
        None => {}
    }
    all.insert(Path::new(PACKAGE).join("bin/eciton"), std::env::current_exe()?);
    Ok(all)
}

/// What a bundle has beside copies of files.
fn texts(snapshot: &Snapshot, layout: &Layout, needs: &Needs, has_eciton: bool) -> io::Result<Vec<(PathBuf, Vec<u8>)>> {
    let (mut results, mut summary) = (Vec::new(), Vec::new());
    csv_files::results(snapshot, &mut results)?;
    csv_files::summary(&Summary::new(snapshot), &mut summary)?;
    let flag = if snapshot.plan.algorithms.iter().any(PlannedAlgorithm::is_program) { " --allow-programs" } else { "" };
    let study = format!("'{}'{flag}", layout.study.to_string_lossy().replace('\'', r"'\''"));
    let mut all = vec![
        ("README.md".into(), needs.readme(snapshot, has_eciton).into()),
        ("run.sh".into(), include_str!("run.sh").replace("@STUDY@", &study).into()),
        ("expected/results.csv".into(), results),
        ("expected/summary.csv".into(), summary),
        (layout.study.clone(), layout.text.clone().into()),
    ];
    all.extend(
        needs.python.as_ref().map(|_| ("requirements.txt".into(), String::from_iter(needs.packages.clone()).into())),
    );
    Ok(all)
}

fn pack(texts: &[(PathBuf, Vec<u8>)], copies: &BTreeMap<PathBuf, PathBuf>, out: &mut dyn Write) -> io::Result<()> {
    let mut zip = ZipWriter::new(tempfile::tempfile()?);
    let options = SimpleFileOptions::default().compression_method(CompressionMethod::Deflated).unix_permissions(0o644);
    for (name, bytes) in texts {
        zip.start_file_from_path(name, options)?;
        zip.write_all(bytes)?;
    }
    for (name, path) in copies {
        let (mut file, about) = (File::open(path)?, path.metadata()?);
        let mode = if about.permissions().mode() & 0o100 == 0 { 0o644 } else { 0o755 };
        zip.start_file_from_path(name, options.unix_permissions(mode).large_file(about.len() >= 1 << 31))?;
        io::copy(&mut file, &mut zip)?;
    }
    let mut whole = zip.finish()?;
    whole.rewind()?;
    io::copy(&mut whole, out).map(drop)
}

pub fn execute(Args { dir, to, from, without_eciton }: Args) -> Result<()> {
    let store = Store::read(&dir)?;
    let snapshot = store.verify().and_then(|()| store.progress())?;
    let (plan, left) = (&snapshot.plan, snapshot.runs.len() - snapshot.finished());
    let again = |why: &str| Failure::Input(format!("{}: {why}; `eciton run` the study again", dir.display()));
    if left > 0 {
        return Err(again(&format!("{left} of its runs have not finished")));
    }
    let inputs = plan.inputs.as_ref().ok_or_else(|| again("its input files were not noted"))?;
    let layout = Layout::new(&plan.source, inputs, &from.unwrap_or_else(|| dir.join(&inputs.folder)))?;
    let (mut needs, mut copies) = (Needs::of(plan, &inputs.hashes.values().collect()), layout.files.clone());
    if !without_eciton {
        copies.extend(eciton(&mut needs)?);
    }
    if to.extension().is_none_or(|ending| ending != "zip") {
        return Err(Failure::input("a bundle's name ends in .zip"));
    }
    files::check(&to, &Vec::from_iter(copies.values().cloned().chain([dir.join(DATABASE)])))?;
    let texts = texts(&snapshot, &layout, &needs, !without_eciton)?;
    files::write(&to, |out| pack(&texts, &copies, out))?;
    console::notices(needs.lacking.iter().map(|own| format!("the bundle lacks {own}")));
    let names = String::from_iter(layout.files.keys().map(|name| format!("  {}\n", name.display())));
    let own = count(layout.files.len(), "files");
    console::print(&format!("Wrote {}, which `sh run.sh` runs again. It holds {own} of yours:\n{names}", to.display()))
}
