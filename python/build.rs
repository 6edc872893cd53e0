//! Puts the `eciton` command where maturin takes it into the wheel.
//!
//! The wheel has the real program, and not a function of the extension, because `--ssh` copies it to hosts that need
//! have no Python. maturin builds one target, so a second Cargo builds this one. `ECITON_COMMAND` names one that is
//! built already, such as the static one.

use std::env::{var, var_os};
use std::error::Error;
use std::path::{Path, PathBuf};
use std::process::Command;

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-env-changed=ECITON_COMMAND");
    if var_os("CARGO_FEATURE_COMMAND").is_none() {
        return Ok(());
    }
    let (root, out) = (Path::new(&var("CARGO_MANIFEST_DIR")?).join(".."), PathBuf::from(var("OUT_DIR")?));
    // This file never exists, so the script always runs, and the second Cargo decides what has changed.
    println!("cargo::rerun-if-changed={}", out.join("never").display());
    let command = var_os("ECITON_COMMAND").map_or_else(|| build(&root, &out), |path| Ok(root.join(path)))?;
    std::fs::copy(&command, out.join("eciton")).map_err(|error| format!("{}: {error}", command.display()))?;
    Ok(())
}

fn build(root: &Path, out: &Path) -> Result<PathBuf, Box<dyn Error>> {
    // The first Cargo holds the lock on its own target folder.
    let (folder, target, profile) = (out.join("target"), var("TARGET")?, var("PROFILE")?);
    let status = Command::new(var("CARGO")?)
        .args(["build", "--locked", "--package", "eciton", "--bin", "eciton", "--target", &target])
        .args((profile == "release").then_some("--release"))
        .env("CARGO_TARGET_DIR", &folder)
        .env("CARGO_BUILD_BUILD_DIR", &folder)
        .current_dir(root)
        .status()?;
    if status.success() {
        Ok(folder.join(target).join(profile).join("eciton"))
    } else {
        Err("the command did not build".into())
    }
}
