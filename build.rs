//! Stops a build for Windows at once, before it fails in many places.

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    if std::env::var_os("CARGO_CFG_UNIX").is_none() {
        println!("cargo::error=Eciton runs on Linux; on Windows, build it inside WSL 2");
    }
}
