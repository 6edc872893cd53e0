//! Stops a build of the command for Windows at once, before it fails in many places.

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    if std::env::var_os("CARGO_FEATURE_CLI").is_some() && std::env::var_os("CARGO_CFG_UNIX").is_none() {
        println!("cargo::error=Eciton runs on Linux; on Windows, build it inside WSL 2");
    }
}
