//! The kinds of input in public bug reports. `tests/inputs/reported` has a small one of each.

use serde_json::{Value, json};

use crate::harness::Lab;

#[test]
fn each_is_read_as_its_author_meant_it() {
    let lab = Lab::with_reported();
    lab.write(
        "meka-last.arff",
        lab.read("meka.arff")
            .replace("-C 2", "-C -2")
            .replace("tempo numeric", "bass {0,1}")
            .replace("70", "1")
            .replace("140", "0")
            .replace("95", "1")
            .replace("110", "0"),
    );
    for (words, expected, notice) in [
        ("orange-numeric.tab", json!({"/rows": 4, "/classes": 2, "/numeric": 2}), ""),
        (
            "meka.arff",
            json!({"/structure": "labels", "/balance": {"calm": 2, "loud": 2}, "/numeric": 1, "/nominal": 1}),
            "2 labels",
        ),
        ("meka-last.arff", json!({"/balance": {"bass": 2, "vocals": 2}, "/nominal": 2}), "2 labels"),
        ("comment-numeric.csv --comment #", json!({"/rows": 4, "/numeric": 2}), ""),
        (
            "weka-quotes.csv --quote '",
            json!({"/rows": 4, "/columns/0/values/0": "clerk, senior", "/columns/1/name": "loan amount"}),
            "",
        ),
        ("backslash-quote.csv --escape \\", json!({"/columns/0/values/0": "5\" nail"}), ""),
        ("padded-codes.csv", json!({"/numeric": 1}), "--type 'procedure=nominal'"),
        ("padded-codes.csv --type procedure=nominal", json!({"/columns/0/values": ["0117", "0200", "117"]}), ""),
        ("none-count.csv", json!({"/missing": 4}), "`none` is read as missing in 4 rows"),
        ("na-class.csv", json!({"/rows": 4}), "`NA` is read as missing"),
        ("na-class.csv --missing ?", json!({"/rows": 6, "/classes": 3}), ""),
        ("mixed-codes.csv", json!({"/columns/0/type": "nominal"}), "read as nominal"),
        ("old-excel.xls", json!({"/rows": 2, "/classes": 2}), ""),
        ("sparse-empty-first.arff", json!({"/missing": 2}), ""),
        ("clus-key-dag.arff", json!({"/structure": "dag", "/classes": 4, "/numeric": 1, "/nominal": 0}), "is a key"),
        ("obsolete.csv --hierarchy obsolete.obo", json!({"/rows": 4, "/classes": 3}), "`T:4` as `T:2`"),
        ("unused-cycle.csv --hierarchy unused-cycle.obo", json!({"/classes": 3}), ""),
        ("one-row-a-term.csv --hierarchy obsolete.obo", json!({"/rows": 5}), "`annotations`"),
        ("one-row-a-term.csv --hierarchy obsolete.obo --ignore gene", json!({"/rows": 5}), "`annotations`"),
    ] {
        let (out, errors) = lab.exits(0, &format!("data inspect {words} --json"));
        let profile: Value = serde_json::from_str(&out).unwrap();
        for (pointer, value) in expected.as_object().unwrap() {
            assert_eq!(profile.pointer(pointer), Some(value), "{words}: {pointer}");
        }
        assert!(errors.contains(notice) && errors.is_empty() == notice.is_empty(), "{words}: {errors}");
    }
    assert_eq!(lab.json("compare long-table.csv")["ranks"], json!({"A": 1.0, "B": 2.0}));
}

#[test]
fn what_is_ambiguous_is_refused_with_its_option() {
    let lab = Lab::with_reported();
    lab.fails(2, "data inspect comment-numeric.csv", "--comment '#'");
    lab.fails(2, "data inspect weka-quotes.csv", "--quote \"'\"");
    lab.fails(2, "data inspect backslash-quote.csv", "--escape '\\'");
}

#[test]
fn a_fraction_in_an_old_workbook_is_not_taken_for_a_per_cent() {
    let lab = Lab::with_reported();
    lab.write("train.csv", format!("width,ripe\n{}", "1%,no\n15%,yes\n".repeat(20)));
    lab.ok("train train.csv --algorithm clus-hmc --out model.json");
    lab.ok("predict model.json old-excel.xls");
    // The format stores 1.5 as a number of hundredths.
    let [old, new] = [150u32, 15].map(|hundredths| (hundredths << 2 | 3).to_le_bytes());
    let mut bytes = std::fs::read(lab.path("old-excel.xls")).unwrap();
    let at = bytes.windows(4).position(|own| own == old).unwrap();
    bytes[at..at + 4].copy_from_slice(&new);
    lab.write("fraction.xls", bytes);
    lab.fails(2, "predict model.json fraction.xls", "save it as .xlsx");
}

#[test]
fn test_labels_may_end_in_a_dot() {
    let lab = Lab::with_reported();
    lab.ok("run dotted.toml");
    assert_eq!(lab.json("data inspect dotted-test.csv")["balance"]["low."], 2);
    lab.ok("train one-column-train.csv --algorithm clus-hmc --out model.json");
    assert_eq!(lab.json("evaluate model.json dotted-test.csv")["accuracy"], 1.0);
}

#[test]
fn a_study_file_has_a_key_for_each_option() {
    let lab = Lab::with_reported();
    let datasets = [
        ("comment-numeric.csv", "comment = '#'"),
        ("weka-quotes.csv", "quote = \"'\""),
        ("backslash-quote.csv", "escape = '\\'"),
        ("na-class.csv", "missing = ['?', -999, '']"),
        ("old-excel.xls", "sheet = 1"),
        ("meka.arff", "labels = ['loud', 'vocals']"),
    ];
    let blocks = datasets.map(|(path, key)| format!("[[dataset]]\npath = '{path}'\n{key}\n")).concat();
    lab.write("study.toml", format!("protocol.folds = 2\n{blocks}[[algorithm]]\nkind = 'prior'"));
    lab.ok("run study.toml --out out");
    assert_eq!(lab.read("out/folds.csv").lines().count(), 1 + 4 * 4 + 6 + 2);
    assert!(lab.read("out/results.csv").contains("meka,prior,0,0,micro_f1"));
    lab.write("study.toml", lab.read("study.toml").replace("quote = \"'\"", "quote = 'single'"));
    lab.fails(2, "run study.toml", "`quote` cannot be");
}

#[test]
fn models_learn_and_predict_every_row() {
    let lab = Lab::with_reported();
    let train = |data: &str, kind: &str| lab.ok(&format!("train {data} --algorithm {kind} --out model.json"));
    let predictions = |data: &str| {
        let out = lab.ok(&format!("predict model.json {data}"));
        Vec::from_iter(out.lines().skip(1).map(|line| line.split(',').next().unwrap().to_owned()))
    };
    for kind in ["clus-hmc", "rule-committee"] {
        train("tick-column.csv", kind);
        assert_eq!(lab.json("evaluate model.json tick-column.csv")["accuracy"], 1.0, "{kind}");
    }
    assert!(train("last-column.csv", "prior").contains("to predict `year`"));
    train("bool-train.csv", "clus-hmc");
    assert_eq!(predictions("bool-new.csv"), ["yes", "no"]);
    train("one-column-train.csv", "clus-hmc");
    assert!(matches!(&predictions("one-column-new.csv")[..], [first, _, last] if first == "low" && last == "high"));
    let errors = lab.exits(2, "predict model.json one-column-bad.csv").1;
    assert!(errors.contains("the model has `size` as a number") && !errors.contains("--type"), "{errors}");
}
