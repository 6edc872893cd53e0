//! Tables as people keep them, from the file to the model's words. `tests/inputs/reported` has a small one of each kind.

use serde_json::{Value, json};

use crate::harness::Lab;

#[test]
fn each_is_read_as_its_author_meant_it() {
    let lab = Lab::with_reported();
    for (words, expected, notice) in [
        ("percent.csv", json!({"/columns/0/max": 19.9, "/columns/0/unit/sign": "%"}), ""),
        ("units.csv", json!({"/columns/0/max": 200.0, "/columns/0/unit/sign": "km"}), ""),
        ("clock.csv", json!({"/columns/0/min": 28_800.0}), ""),
        ("total.csv --task regression", json!({"/rows": 40}), "line 42, `Total`, is taken for a total"),
        ("note.csv", json!({"/rows": 40}), "`Source: head office`, is taken for a note"),
        ("subheader.csv", json!({"/rows": 40, "/classes": 2}), "part of the header"),
        ("slip.csv", json!({"/classes": 3}), "`good` and `good.` differ only in their final punctuation"),
        ("merged.xlsx", json!({"/missing": 0, "/columns/0/values": ["North", "South"]}), ""),
        ("stored-number-and-text-comma.xlsx", json!({"/columns/0/max": 4.0}), ""),
        (
            "xlsxwriter-formulas.xlsx",
            json!({"/columns/2/missing": 40}),
            "40 cells with a formula that was never calculated",
        ),
        ("error-ref.xlsx", json!({"/numeric": 1, "/missing": 1}), "1 cell with an error value, such as A9"),
        ("columnar.parquet", json!({"/rows": 60, "/nominal": 1}), ""),
    ] {
        let (out, errors) = lab.exits(0, &format!("data inspect {words} --json"));
        let profile: Value = serde_json::from_str(&out).unwrap();
        for (pointer, value) in expected.as_object().unwrap() {
            assert_eq!(profile.pointer(pointer), Some(value), "{words}: {pointer}");
        }
        assert!(errors.contains(notice), "{words}: {errors}");
    }
    lab.ok("data export stored-number-and-text-comma.xlsx --to doses.csv");
    assert!(["\n1.125,", "\n2.5,"].iter().all(|dose| lab.read("doses.csv").contains(dose)));
    assert!(lab.shell("eciton data inspect comma.csv --ignore 'Name, first'").contains("1 numeric and 0 nominal"));
    lab.fails(2, "run winpath.toml", "a backslash starts an escape");
    lab.write("winpath.toml", lab.read("winpath.toml").replace(r"Users\me\data", r"new\table"));
    lab.fails(2, "run winpath.toml", "write a path with / or in single quotes");
}

#[test]
fn rules_show_units_and_dates() {
    let lab = Lab::with_reported();
    let row = |day: usize| format!("{day:02}/03/2024,${}\n", if day > 20 { "900" } else { "100" });
    lab.write("days.csv", format!("day,price\n{}", String::from_iter((1..=31).map(row))));
    for (data, kind, says) in [
        ("percent.csv", "rule-list", "rate <= 12%"),
        ("units.csv", "rule-list", "distance <= 150 km"),
        ("clock.csv", "rule-list", "start > 16:5"),
        ("days.csv --task regression", "clus-hmc", "day <= 2024-03-20 or missing: price = $100"),
    ] {
        lab.ok(&format!("train {data} --algorithm {kind} --out model.json"));
        assert!(lab.ok("show model.json").contains(says), "{}", lab.ok("show model.json"));
    }
    assert_eq!(lab.json("evaluate model.json days.csv")["mae"], 0.0);
    lab.ok("data export days.csv --task regression --to again.csv");
    assert!(lab.read("again.csv").starts_with("day,price\n2024-03-01,$100\n"));
}

#[test]
fn a_model_needs_only_the_columns_that_it_reads() {
    let lab = Lab::with_reported();
    assert!(lab.ok("train unused.csv --algorithm rule-list --out model.json").contains("2 rules, 1 term,"));
    lab.write("without.csv", "y,x\ngood,9\n");
    ["unused-new.csv", "without.csv"]
        .iter()
        .for_each(|file| assert!(lab.ok(&format!("predict model.json {file}")).contains("\ngood,")));
    assert_eq!(lab.json("evaluate model.json without.csv")["accuracy"], 1.0);
    lab.write("without.csv", "remark\nnone\n");
    lab.fails(2, "predict model.json without.csv", "there is no column `x`");
}

#[test]
fn predictions_can_be_parquet() {
    let lab = Lab::with_reported();
    lab.ok("train unused.csv --algorithm rule-list --out model.json");
    lab.ok("predict model.json unused.csv --out out.csv");
    for file in ["out.parquet", "out.arrow"] {
        lab.ok(&format!("predict model.json unused.csv --out {file}"));
        assert_eq!(
            lab.ok(&format!("data inspect {file} --target prediction")),
            lab.ok("data inspect out.csv --target prediction")
        );
    }
    lab.ok("predict model.json unused.csv --out out.npy");
    assert_eq!(lab.json("data inspect out.npy --task regression")["rows"], 40);
    lab.fails(2, "predict model.json unused.csv --out out.npy --explain", "holds only numbers");
    lab.fails(2, "predict model.json unused.csv --out out.xlsx", "writes no workbook");
}

#[test]
fn a_count_as_the_target_gets_a_notice() {
    let lab = Lab::new("");
    lab.write(
        "visits.csv",
        format!("x,visits\n{}", String::from_iter((0..60).map(|row| format!("{},{}\n", row % 7, row % 6)))),
    );
    let notices = |flags: &str| lab.exits(0, &format!("data inspect visits.csv {flags}")).1;
    assert!(notices("").contains("numbers from 0 to 5, which are taken for 6 classes; to predict it as a number"));
    assert!(!notices("--task classification").contains("6 classes"));
}

#[test]
fn compare_takes_only_datasets_and_algorithms() {
    let lab = Lab::with_reported();
    let table = lab.read("sumrow.csv").replace("Std,0.017,0.031,0.006\n", "");
    let with =
        |name: &str, cell: &str| table.replacen('\n', &format!(",{name}\r"), 1).replace('\n', &format!(",{cell}\n"));
    lab.write("wins.csv", format!("{table}W/T/L,6/0/0,0/0/6,1/0/5\nAvg. rank,1,2.8,2.2\n"));
    lab.write("means.csv", format!("{table}Mittelwert,0.925,0.803,0.828\nFriedman rank,1,2.8,2.2\n"));
    lab.write("sizes.csv", with("#Inst", "150"));
    lab.write("spread.csv", with("Forest_std", "0.01"));
    lab.write("brackets.csv", lab.read("plusminus.csv").replace("± 0.02", "(0.02)").replace("0.9 ", "**0.9** "));
    lab.write(
        "percent.csv",
        String::from_iter(table.lines().map(|line| {
            line.replace(",0.", "%,0.").replacen('%', "", 1) + if line.contains('.') { "%\n" } else { "\n" }
        })),
    );
    for file in ["sumrow", "sumcol", "plusminus", "wins", "means", "sizes", "spread", "brackets", "percent"] {
        let found = lab.json(&format!("compare {file}.csv"));
        assert_eq!((&found["datasets"], found["means"].as_object().unwrap().len()), (&json!(6), 3), "{file}");
        assert!((found["means"]["Forest"].as_f64().unwrap() - 0.925).abs() < 1e-9, "{file}");
    }
    assert!(lab.exits(0, "compare sumcol.csv").1.contains("the column `Average` is taken for a summary"));
    lab.write("turned.csv", table.replace("dataset", "Method"));
    lab.fails(2, "compare turned.csv", "transpose the table");
    // An algorithm may fill gaps with the mean.
    lab.write("imputers.csv", with("Mean", "0.5"));
    assert_eq!(lab.json("compare imputers.csv")["means"]["Mean"], 0.5);
}

#[test]
fn folds_in_time_train_only_on_earlier_rows() {
    let lab = Lab::new(
        "keep = ['predictions']\nprotocol.folds = 3\n[[dataset]]\npath = 'days.csv'\ntime = 'day'\ntask = 'regression'\n[[algorithm]]\nkind = 'prior'",
    );
    let row = |row: usize| format!("2024-01-{0:02},{1},{0}\n", 1 + row * 3 % 8, row % 5);
    lab.write("days.csv", format!("day,x,y\n{}", String::from_iter((0..16).map(row))));
    lab.ok("run study.toml --out out");
    // Days 1 and 2 are never tested. Each fold is told the mean of all days before it, and is 2, 3 and then 4 too low.
    for (fold, error) in [2, 3, 4].into_iter().enumerate() {
        assert!(lab.read("out/results.csv").contains(&format!("days,prior,0,{fold},mae,{error}\n")));
    }
    assert!(
        lab.read("out/folds.csv").lines().count() == 1 + 12 && lab.read("out/report.html").contains("3 folds in time")
    );
    lab.write("study.toml", lab.read("study.toml").replace("= 3", "= 8"));
    lab.fails(2, "run study.toml", "has 8 distinct times, and 8 folds in `time` need 9");
}
