//! What only large data and long runs meet: the compact file, resuming, spilled rows and deep trees.

use crate::harness::{Lab, wait_for};

fn bytes(lab: &Lab, name: &str) -> Vec<u8> {
    std::fs::read(lab.path(name)).unwrap()
}

#[test]
fn a_compact_file_holds_all_that_the_json_does() {
    let lab = Lab::new("");
    let blend = r#"blend --set 'parts=[{"kind":"rule-committee","members":5},"clus-hmc"]'"#;
    for (data, kind) in [
        ("wine.csv", "rule-committee --set members=20"),
        ("generated-hierarchy.arff", "rule-committee --set members=5"),
        ("wine.csv", "ann-committee --set preset=fast --set epochs=5"),
        ("wine.csv", blend),
    ] {
        for out in ["model.json", "model.eciton"] {
            lab.shell(&format!("eciton train {data} --algorithm {kind} --out {out}"));
        }
        lab.ok("export model.eciton --to again.json");
        lab.ok("export model.json --to again.eciton");
        assert!(lab.read("again.json") == lab.read("model.json"), "{kind}");
        assert!(bytes(&lab, "again.eciton") == bytes(&lab, "model.eciton"), "{kind}");
        assert!(3 * bytes(&lab, "model.eciton").len() < 2 * lab.read("model.json").len(), "{kind}");
        assert!(lab.ok(&format!("predict model.eciton {data}")) == lab.ok(&format!("predict model.json {data}")));
    }
}

#[test]
fn a_compact_file_that_is_cut_changed_or_newer_says_so() {
    let lab = Lab::new("");
    lab.ok("train wine.csv --algorithm rule-committee --set members=3 --out model.eciton");
    let whole = bytes(&lab, "model.eciton");
    let changed = |place: usize| [&whole[..place], &[whole[place] ^ 2], &whole[place + 1..]].concat();
    for (content, says) in [
        (whole[..5].to_vec(), "is cut off"),
        (whole[..whole.len() - 1].to_vec(), "is cut off"),
        (changed(whole.len() - 9), "checksum does not match"),
        (changed(8), "has version 3"),
    ] {
        lab.write("bad.eciton", content);
        lab.fails(2, "show bad.eciton", says);
    }
}

#[test]
fn train_shows_its_progress_and_goes_on_within_a_phase_after_a_stop() {
    let lab = Lab::new("");
    let train = "train breast-cancer.csv --algorithm rule-committee --set members=1500 --set ant_factor=5 --threads 1";
    lab.ok(&format!("{train} --out quiet.eciton"));
    assert!(!lab.path("quiet.eciton.checkpoint").exists());

    let mut stopped = lab.spawn(&format!("{train} --out model.eciton --listen 0"));
    let status = || lab.json(&format!("status {}", stopped.url()));
    wait_for("some trees", || status()["share_done"].as_f64().filter(|&share| share > 0.0));
    assert!(lab.ok(&format!("status {}", stopped.url())).contains("% of the work"));
    stopped.signal("TERM");
    stopped.exits(1);
    assert!(stopped.log().contains("the same command goes on") && !lab.path("model.eciton").exists());

    lab.shell("cp -r model.eciton.checkpoint saved && echo damaged | tee model.eciton.checkpoint/*/study.db");
    lab.fails(2, &format!("{train} --out model.eciton"), "delete it to train from the start");
    lab.shell("rm -r model.eciton.checkpoint && mv saved model.eciton.checkpoint");

    // Its first job of trees is not asked for again.
    let (_, log) = lab.exits(0, &format!("ECITON_LOG=debug {train} --out model.eciton"));
    assert!(log.contains("tasks: ") && !log.contains("tasks: 0.."), "{log}");
    assert!(bytes(&lab, "model.eciton") == bytes(&lab, "quiet.eciton"));
    assert!(!lab.path("model.eciton.checkpoint").exists());
}

#[test]
fn sharding_spilled_rows_changes_no_result() {
    let study = "protocol.folds = 2\nkeep = ['predictions']\n[[dataset]]\npath = 'rows.arff'\n[[algorithm]]\n\
        name = 'miner'\nkind = 'ant-miner'\nbins = 8\nants = 2\niterations = 2\nmax_rules = 4\nvalidation_stop = true\n";
    let (lab, mut rows) = (Lab::new(study), Vec::new());
    let dataset = eciton_data::synthetic::flat(9000, 32, 3, eciton_colony::Seed::new(1));
    eciton_formats::RowWriter::from(&dataset).to_arff(&mut rows).unwrap();
    lab.write("rows.arff", rows);
    lab.ok("run study.toml --out whole");
    lab.write("study.toml", format!("{study}shards = 3"));
    lab.fails(2, "TMPDIR=nowhere run study.toml --out sharded", "cannot be written to the folder of TMPDIR");
    lab.ok("run study.toml --out sharded");
    for name in ["results.csv", "predictions/rows/miner/repeat0-fold1.csv"] {
        assert!(lab.read(&format!("sharded/{name}")) == lab.read(&format!("whole/{name}")), "{name}");
    }
    lab.fails(0, "run study.toml --out whole", "2 already finished");
    let too_many = "train wine.csv --algorithm ant-miner --set bins=8 --set shards=179 --out model.json";
    lab.fails(2, too_many, "179 `shards` for 178 rows");
}

#[test]
fn the_text_of_a_deep_tree_is_in_proportion_to_its_leaves() {
    let lab = Lab::new("");
    let rows = String::from_iter((0..1200).map(|row| format!("v{},c{}\n", row / 2, row / 2 % 2)));
    lab.write("deep.csv", format!("kind,class\n{rows}"));
    lab.ok("train deep.csv --algorithm clus-hmc --set min_rows=1 --set f_test=1 --out model.json");
    let [shown, explained] = ["show model.json", "predict model.json deep.csv --explain"].map(|line| lab.ok(line));
    assert!(shown.contains("[300] kind != ") && shown.lines().all(|line| line.len() < 300));
    assert!(explained.contains("IF kind is none of 300 values") && explained.lines().all(|line| line.len() < 900));
    assert!(explained.lines().any(|line| line.ends_with(",IF kind = v500")));
}
