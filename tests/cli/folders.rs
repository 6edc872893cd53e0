//! A command that fails or is interrupted leaves a folder as it found it.

use std::fs::Permissions;
use std::os::unix::fs::PermissionsExt;

use crate::harness::{Lab, wait_for};

const KEEPING: &str = "
keep = ['models', 'predictions']
[protocol]
folds = 2
[[dataset]]
path = 'wine.csv'
[[algorithm]]
kind = 'mlp'
epochs = 5
";

#[test]
fn a_damaged_store_is_named_and_nothing_beside_it_is_touched() {
    let lab = Lab::new(KEEPING);
    lab.ok("run study.toml --out out");
    let sound = std::fs::read(lab.path("out/study.db")).unwrap();
    let cut = [1, 1000, 4095, 4096, sound.len() / 2, sound.len() - 50, sound.len()]
        .map(|lost| sound[..sound.len() - lost].to_vec());
    // Zeros within a text leave the structure whole.
    let zeroed = [&b"\"weights\":"[..], b"\"probabilities\":", b"\"protocol\":"].map(|text| {
        let (mut bytes, at) = (sound.clone(), sound.windows(text.len()).rposition(|window| window == text).unwrap());
        bytes[at..at + text.len()].fill(0);
        bytes
    });
    // So does one changed bit of a score, a weight or the plan, which leaves a number all the same.
    let sql = "SELECT value FROM metrics WHERE metric = 'log_loss'";
    let score = lab.database("out").query_row(sql, [], |row| row.get::<_, f64>(0)).unwrap().to_be_bytes();
    let flipped = [&score[..], b"\"weight_range\":0.5", b"\"rows\":178"].map(|text| {
        let (mut bytes, at) = (sound.clone(), sound.windows(text.len()).rposition(|window| window == text).unwrap());
        bytes[at + text.len() - 1] ^= 1;
        bytes
    });
    for bytes in cut.into_iter().chain(zeroed).chain(flipped) {
        lab.write("out/study.db", bytes);
        let before = lab.files("out");
        for command in ["report out", "run study.toml --out out"] {
            lab.fails(2, command, "study.db: it is damaged");
            assert!(lab.files("out") == before, "{command}");
        }
    }
}

#[test]
fn an_edit_through_sql_is_no_damage() {
    let lab = Lab::new(KEEPING);
    lab.ok("run study.toml --out out");
    lab.database("out").execute_batch("DELETE FROM predictions; UPDATE cells SET dataset = 'other'").unwrap();
    lab.fails(0, "run study.toml --out out", "2 runs, 0 already finished");
}

#[test]
fn train_finds_an_unwritable_output_before_it_reads_its_data() {
    let lab = Lab::new("");
    // Not even root can make a file beside /proc/version.
    for out in ["/proc/version", "absent/", "wine.csv/model.json", &"long".repeat(100)] {
        lab.fails(2, &format!("train missing.csv --algorithm prior --out {out}"), &format!("{out}: "));
    }
    std::os::unix::fs::symlink("wine.csv", lab.path("link")).unwrap();
    lab.ok("train iris.csv --algorithm prior --out link");
    assert!(lab.path("link").is_symlink() && lab.read("wine.csv").contains("eciton-model"));
}

#[test]
fn an_interrupted_write_leaves_no_temporary_file() {
    let lab = Lab::new("");
    lab.ok("train iris.csv --algorithm ann-committee --set epochs=1 --out model.json");
    let iris = lab.read("iris.csv");
    let (header, rows) = iris.split_once('\n').unwrap();
    lab.write("many.csv", format!("{header}\n{}", rows.repeat(1000)));
    std::fs::create_dir(lab.path("out")).unwrap();
    let names = || std::fs::read_dir(lab.path("out")).unwrap().flatten().collect::<Vec<_>>();
    let writing = || {
        let process = lab.spawn("predict model.json many.csv --out out/many.csv");
        let is_begun = |entry: &std::fs::DirEntry| entry.metadata().is_ok_and(|file| file.len() > 1);
        wait_for("the write", || names().iter().any(is_begun).then_some(()));
        process
    };
    for signal in ["INT", "TERM", "HUP"] {
        let mut process = writing();
        process.signal(signal);
        assert!(process.ends().code().is_none() && names().is_empty(), "{signal}: {:?}", names());
    }
    // The next write to the folder clears up after a kill, and leaves a living process's file alone.
    let process = writing();
    process.signal("STOP");
    lab.ok("predict model.json iris.csv --out out/few.csv");
    assert_eq!(names().len(), 2);
    drop(process);
    lab.ok("predict model.json iris.csv --out out/few.csv");
    assert_eq!(names().len(), 1);
}

#[test]
fn an_edited_study_that_cannot_start_changes_nothing() {
    let lab = Lab::new(KEEPING);
    lab.ok("run study.toml --out out");
    lab.write("study.toml", KEEPING.replace("epochs = 5", "epochs = 6"));
    let (before, busy) = (lab.files("out"), std::net::TcpListener::bind("127.0.0.1:0").unwrap());
    let port = busy.local_addr().unwrap().port();
    for (status, flags, says) in [
        (1, format!("--listen {port}"), "cannot listen"),
        (1, format!("--http {port}"), "cannot listen"),
        (2, "--listen 0 --tls-cert iris.csv --tls-key iris.csv".into(), "a certificate and its key"),
        (1, "--threads 0 --ssh lab".into(), "cannot start ssh"),
    ] {
        lab.fails(status, &format!("PATH=/nowhere run study.toml --out out {flags}"), says);
        assert!(lab.files("out") == before, "{flags}");
    }
    std::fs::create_dir(lab.path("bin")).unwrap();
    lab.write("bin/ssh", "#!/bin/sh\nread line\n");
    std::fs::set_permissions(lab.path("bin/ssh"), Permissions::from_mode(0o755)).unwrap();
    lab.fails(1, "PATH=bin run study.toml --out out --threads 0 --ssh lab --wait 100ms", "within --wait");
    assert!(lab.files("out") == before);
    lab.fails(1, &format!("run study.toml --out new --listen {port}"), "cannot listen");
    assert!(!lab.path("new").exists());
}

#[test]
fn a_study_that_is_only_to_keep_more_checks_its_workers_too() {
    let lab = Lab::new(&KEEPING.replace(", 'predictions'", ""));
    lab.ok("run study.toml --out out");
    let before = lab.files("out");
    lab.write("study.toml", KEEPING.replace("'models', ", ""));
    lab.fails(1, "PATH=/nowhere run study.toml --out out --threads 0 --ssh lab", "2 runs, 0 already finished");
    assert!(lab.files("out") == before);
}

#[test]
fn a_place_that_cannot_be_written_is_found_before_the_folder_changes() {
    for place in ["results.csv", "tables", "models/wine"] {
        let lab = Lab::new(KEEPING);
        lab.ok("run study.toml --out out");
        lab.write("study.toml", KEEPING.replace("epochs = 5", "epochs = 6"));
        let path = lab.path("out").join(place);
        // A file in a folder's place, or the other way round.
        if std::fs::remove_dir_all(&path).is_ok() {
            std::fs::write(path, "mine").unwrap();
        } else {
            std::fs::remove_file(&path).and_then(|()| std::fs::create_dir(path)).unwrap();
        }
        let before = lab.files("out");
        lab.fails(2, "run study.toml --out out", &format!("out/{place}: "));
        assert!(lab.files("out") == before, "{place}");
    }
}

#[test]
fn an_output_keeps_its_permissions_and_a_log_is_not_replaced() {
    let lab = Lab::new("");
    lab.write("model.json", "");
    std::fs::set_permissions(lab.path("model.json"), Permissions::from_mode(0o600)).unwrap();
    lab.ok("train iris.csv --algorithm prior --out model.json");
    assert_eq!(lab.path("model.json").metadata().unwrap().permissions().mode() & 0o777, 0o600);

    // As /dev/stderr does, which is a file here.
    std::os::unix::fs::symlink("/proc/self/fd/2", lab.path("stderr")).unwrap();
    let mut process = lab.spawn("train iris.csv --algorithm clus-hmc --set level_weight=0.5 --out stderr");
    process.exits(0);
    assert!(process.log().contains("does nothing") && process.log().contains("eciton-model"), "{}", process.log());
}
