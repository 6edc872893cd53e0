//! Compiles the service with protox, so that no `protoc` need be installed.

use std::path::PathBuf;

use prost::Message;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    println!("cargo::rerun-if-changed=eciton");
    let descriptors = protox::compile(["eciton/v1/eciton.proto"], ["."])?;
    std::fs::write(PathBuf::from(std::env::var("OUT_DIR")?).join("descriptors.bin"), descriptors.encode_to_vec())?;
    let serialisable =
        |builder: tonic_prost_build::Builder, name| builder.type_attribute(name, "#[derive(serde::Serialize)]");
    let statuses = [".eciton.v1.StatusReply", ".eciton.v1.WorkerStatus", ".eciton.v1.Failure"];
    Ok(statuses.into_iter().fold(tonic_prost_build::configure(), serialisable).compile_fds(descriptors)?)
}
