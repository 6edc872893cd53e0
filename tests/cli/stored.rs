//! What a release has stored opens in every later one. A sample of each format version is in `tests/samples`.

use std::fs;

use crate::harness::{Lab, ROOT};

fn with_samples(version: &str) -> (Lab, Vec<String>) {
    let (lab, mut names) = (Lab::new(""), Vec::new());
    for entry in fs::read_dir(format!("{ROOT}/tests/samples/{version}")).unwrap().map(Result::unwrap) {
        names.push(entry.file_name().into_string().unwrap());
        fs::copy(entry.path(), lab.path(names.last().unwrap())).unwrap();
    }
    (lab, names)
}

#[test]
fn a_study_of_format_1_reports_whole_and_resumes() {
    let (lab, _) = with_samples("study-1");
    let stored = ["results.csv", "folds.csv"].map(|name| lab.read(name));
    lab.ok("report .");
    assert!(stored == ["results.csv", "folds.csv"].map(|name| lab.read(name)));
    assert!(
        lab.read("report.html").contains("OTHERWISE")
            && lab.path("predictions/iris/ant-miner/repeat0-fold1.csv").exists()
    );
    lab.fails(0, "run study.toml --out .", "4 runs, 4 already finished");

    let change = |sql: &str| rusqlite::Connection::open(lab.path("study.db")).unwrap().execute_batch(sql).unwrap();
    change("UPDATE study SET value = '0' WHERE name = 'numerics'");
    lab.fails(2, "run study.toml --out .", "numerics version 0");
    lab.ok("report .");
    change("PRAGMA user_version = 99");
    lab.fails(2, "report .", "format version 99");
}

#[test]
fn models_of_format_1_predict_as_they_did() {
    let (lab, names) = with_samples("model-1");
    let models: Vec<&str> = names.iter().filter_map(|name| name.strip_suffix(".json")).collect();
    assert_eq!(models.len(), 6);
    for model in models {
        assert!(lab.ok(&format!("predict {model}.json rows.arff")) == lab.read(&format!("{model}.csv")), "{model}");
        let shown = lab.ok(&format!("show {model}.json"));
        assert_eq!(shown.contains("holds no permutation importance"), ["networks", "committee"].contains(&model));
    }
}

#[test]
fn a_model_of_format_2_predicts_as_it_did() {
    let (lab, _) = with_samples("model-2");
    assert!(lab.read("networks.json").contains("\"version\":2"));
    assert!(lab.ok("predict networks.json rows.csv") == lab.read("networks.csv"));
    assert!(lab.ok("show networks.json").contains("Permutation importance"));
}
