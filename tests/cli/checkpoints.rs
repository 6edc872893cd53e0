//! What `train` keeps of a training that was stopped.

use crate::harness::{Lab, wait_for};

const TRAIN: &str =
    "train breast-cancer.csv --algorithm rule-committee --set members=1500 --set ant_factor=5 --out model.eciton";

fn stopped_by(signal: &str) -> Lab {
    let lab = Lab::new("");
    let mut training = lab.spawn(&format!("{TRAIN} --threads 1 --listen 0"));
    let status = || lab.json(&format!("status {}", training.url()));
    wait_for("some trees", || status()["share_done"].as_f64().filter(|&share| share > 0.0));
    training.signal(signal);
    training.exits(1);
    lab
}

#[test]
fn a_hangup_saves_a_training_and_another_for_the_same_file_leaves_that_alone() {
    let lab = stopped_by("HUP");
    let saved = lab.files("model.eciton.checkpoint");
    lab.fails(0, "train iris.csv --algorithm prior --out model.eciton", "with other data or settings; it is kept");
    assert!(lab.files("model.eciton.checkpoint") == saved);
    let (_, log) = lab.exits(0, &format!("ECITON_LOG=debug {TRAIN} --threads 1"));
    assert!(log.contains("tasks: ") && !log.contains("tasks: 0..") && !log.contains("it is kept"), "{log}");
    assert!(!lab.path("model.eciton.checkpoint").exists());
}

#[test]
fn a_brief_training_leases_nothing_and_gives_the_bytes_of_a_coordinator() {
    let lab = Lab::new("");
    for kind in ["ant-miner", "boost", "clus-hmc --tune min_rows=2,20"] {
        let train = |flags| lab.exits(0, &format!("ECITON_LOG=debug train iris.csv --algorithm {kind} {flags}")).1;
        let (alone, served) = (train("--out alone.json"), train("--out served.json --listen 0"));
        assert!(!alone.contains("lease") && served.contains("lease"), "{alone}{served}");
        assert_eq!(lab.read("alone.json"), lab.read("served.json"));
    }
}
