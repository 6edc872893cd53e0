//! Any bytes are read or refused, as data, as a table of scores, or as a hierarchy: no panic, and no hang.
#![no_main]

use std::sync::LazyLock;

use eciton_data::Dataset;
use eciton_data::read::{self, Input, Options, Rows, Source};

static FOLDER: LazyLock<tempfile::TempDir> = LazyLock::new(|| tempfile::tempdir().expect("a temporary folder"));

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let input = Input::memory("input", bytes);
    // The length picks the options, so that the seeds are plain files.
    let options = Options { header: [None, Some(true), Some(false)][bytes.len() % 3], ..Options::default() };
    if let Ok(loaded) = read::load(&Source::file(input.clone(), options.clone())) {
        Dataset::from_bytes(&loaded.dataset.to_bytes()).expect("what is read is sound");
        if let Ok(mut rows) = Rows::open(&loaded.dataset.schema, &input, &options, &[]) {
            while rows.read(&mut Vec::new()) == Ok(true) {}
        }
    }
    let _ = read::score_table(&input, &options);
    if bytes.len().is_multiple_of(4) {
        let path = FOLDER.path().join("hierarchy");
        std::fs::write(&path, bytes).expect("room for a small file");
        let _ = read::load(&Source::file(
            Input::memory("labels", "x,c\n1,a;b\n"),
            Options { hierarchy: Some(path), ..options },
        ));
    }
});
