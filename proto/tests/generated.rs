//! `generated` is kept in the repository, which spares every build a protobuf compiler. This keeps it current.

use std::path::Path;

use prost::Message;

fn generate(folder: &Path) {
    let descriptors = protox::compile(["eciton/v1/eciton.proto"], ["."]).unwrap();
    std::fs::write(folder.join("descriptors.bin"), descriptors.encode_to_vec()).unwrap();
    let mut builder = tonic_prost_build::configure().out_dir(folder).emit_rerun_if_changed(false);
    for name in [".eciton.v1.StatusReply", ".eciton.v1.WorkerStatus", ".eciton.v1.Failure"] {
        builder = builder.type_attribute(name, "#[derive(serde::Serialize)]");
    }
    builder.compile_fds(descriptors).unwrap();
}

#[test]
fn the_generated_files_match_the_service() {
    let (kept, fresh) = (Path::new("generated"), tempfile::tempdir().unwrap());
    if std::env::var_os("REGENERATE").is_some() {
        generate(kept);
    }
    generate(fresh.path());
    for name in ["descriptors.bin", "eciton.v1.rs"] {
        let [kept, fresh] = [kept, fresh.path()].map(|folder| std::fs::read(folder.join(name)).unwrap());
        assert!(kept == fresh, "{name} is out of date; run `REGENERATE=1 cargo test -p eciton-proto`");
    }
}
