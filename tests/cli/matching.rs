//! What a model makes of later rows, what it says of them, and what its file keeps of the training rows.

use eciton::{Model, Table};
use eciton_colony::Seed;

use crate::harness::Lab;

fn predictions(lab: &Lab, rows: &str) -> String {
    lab.write("new.csv", rows);
    let out = lab.ok("predict model.json new.csv");
    Vec::from_iter(out.lines().skip(1).filter_map(|line| line.split(',').next())).join(" ")
}

fn in_library(lab: &Lab, table: &Table) -> String {
    let model = Model::from_json(&lab.read("model.json")).unwrap();
    let shares = model.predict_table(table).unwrap();
    Vec::from_iter(shares.rows().into_iter().map(|row| &*model.classes()[usize::from(row[1] > row[0])])).join(" ")
}

#[test]
fn a_code_for_missing_is_known_in_any_spelling_and_as_a_number() {
    let lab = Lab::with_reported();
    lab.ok("train gapcode.csv --missing -999 --algorithm rule-list --out model.json");
    assert_eq!(predictions(&lab, "balance\n-999\n-9.99e2\n\u{2212}999\nNaN\n20\n"), "bad bad bad bad good");
    assert_eq!(in_library(&lab, &Table::new().numeric("balance", [-999.0, 20.0])), "bad good");
    assert_eq!(in_library(&lab, &Table::new().nominal("balance", ["-999.0", "20"])), "bad good");
}

#[test]
fn one_and_zero_are_true_and_false() {
    let lab = Lab::with_reported();
    lab.ok("train bool.csv --algorithm rule-list --out model.json");
    assert_eq!(predictions(&lab, &lab.read("bool-numbers.csv")), "high low");
    assert_eq!(in_library(&lab, &Table::new().numeric("smoker", [1.0, 0.0]).numeric("age", [30.0; 2])), "high low");

    lab.write("words.csv", "x,y\n".to_owned() + &"True,True\nFalse,False\n".repeat(20));
    lab.write("numbers.csv", "x,y\n".to_owned() + &"1,1\n0,0\n".repeat(20));
    for (trained, later) in [("words.csv", "numbers.csv"), ("numbers.csv", "words.csv")] {
        lab.ok(&format!("train {trained} --algorithm rule-list --positive 1 --out model.json"));
        let (out, notices) = lab.exits(0, &format!("evaluate model.json {later} --json"));
        let scores: serde_json::Value = serde_json::from_str(&out).unwrap();
        assert!(scores["accuracy"] == 1.0 && notices.is_empty(), "{trained}: {out}{notices}");
    }
}

#[test]
fn the_one_value_of_another_spelling_is_matched() {
    let lab = Lab::with_reported();
    lab.ok("train spelling.csv --algorithm rule-list --out model.json");
    assert_eq!(predictions(&lab, "city\nYORK\nYork\nyo rk\nBATH\n"), "bad bad bad good");
    assert_eq!(in_library(&lab, &Table::new().nominal("city", ["YORK", "bath"])), "bad good");
    lab.write("upper.csv", lab.read("spelling.csv").to_uppercase());
    assert_eq!(lab.json("evaluate model.json upper.csv")["accuracy"], 1.0);

    lab.write("zip.csv", "zip,y\n".to_owned() + &"02139,in\n10001,out\n07,in\n007,out\n90210,out\n".repeat(20));
    lab.ok("train zip.csv --type zip=nominal --algorithm clus-hmc --out model.json");
    assert_eq!(predictions(&lab, "zip\n2139\n07\n007\n7\n"), "in in out out");
}

/// The class follows `amount` and `kind`. No model reads `same`.
fn loans(rows: usize, factor: f64, kinds: [&str; 2], same: &str) -> String {
    let random = &mut Seed::new(1).stream();
    let row = |_| {
        let (amount, kind) = (500 + random.below(9000), random.below(2));
        format!("{},{},{same},{}\n", amount as f64 * factor, kinds[kind], amount > 5000 && kind == 1)
    };
    "amount,kind,same,bad\n".to_owned() + &String::from_iter((0..rows).map(row))
}

#[test]
fn one_notice_counts_what_a_model_was_not_trained_for() {
    let lab = Lab::with_reported();
    lab.write("train.csv", loans(300, 1.0, ["car", "house"], "a"));
    lab.ok("train train.csv --algorithm rule-list --out model.json");
    for (rows, says) in [
        (loans(50, 1.0, ["CAR", "house"], "b"), ""),
        (loans(50, 100.0, ["car", "house"], ""), "50 cells far outside the training range"),
        (loans(1, 100.0, ["car", "house"], ""), ""),
        (loans(50, 0.01, ["car", "house"], ""), "`amount` (50 of 50 rows; it was mostly"),
        (loans(50, 1.0, ["", "NA"], ""), "1 column empty in all 50 rows: `kind`"),
        (loans(50, 1.0, ["boat", "boat"], "b"), "50 cells in 50 of 50 rows with a value never seen in training"),
    ] {
        lab.write("new.csv", rows);
        let [predicted, evaluated] =
            ["predict", "evaluate"].map(|verb| lab.exits(0, &format!("{verb} model.json new.csv")).1);
        assert!(predicted.contains(says) && predicted.lines().count() == usize::from(!says.is_empty()), "{predicted}");
        assert_eq!(predicted, evaluated);
    }
}

#[test]
fn the_notice_is_short_however_many_columns_it_is_about() {
    let (lab, random) = (Lab::with_reported(), &mut Seed::new(1).stream());
    let mut table = |words: [&str; 2]| {
        let row = |_| {
            String::from_iter((0..200).map(|_| format!("{},", words[random.below(2)])))
                + ["p\n", "q\n"][random.below(2)]
        };
        String::from_iter((0..200).map(|column| format!("c{column},"))) + "y\n" + &String::from_iter((0..40).map(row))
    };
    lab.write("train.csv", table(["a", "b"]));
    lab.write("new.csv", table(["c", "d"]));
    lab.ok("train train.csv --algorithm mlp --set epochs=1 --out model.json");
    let notice = lab.exits(0, "predict model.json new.csv").1;
    assert!(notice.contains("8000 cells in 40 of 40 rows") && notice.len() < 400, "{notice}");
}

#[test]
fn a_model_file_lists_no_value_that_the_model_has_no_use_for() {
    let lab = Lab::with_reported();
    lab.ok("train salary.csv --task regression --type name=nominal --algorithm scorecard --out model.json");
    assert!(!lab.read("model.json").contains("Person"));

    // One customer of many matters, and another differs from that one only in letter case.
    let row = |row: usize| match row % 3 {
        0 => "Acme,late\n".to_owned(),
        _ if row == 1 => "ACME,paid\n".to_owned(),
        _ => format!("Person {row},paid\n"),
    };
    lab.write("train.csv", "customer,y\n".to_owned() + &String::from_iter((0..120).map(row)));
    for kind in ["scorecard", "clus-hmc", "ant-miner"] {
        lab.ok(&format!("train train.csv --type customer=nominal --algorithm {kind} --out model.json"));
        lab.ok("export model.json --to model.sql");
        lab.ok("export model.json --to model.py");
        assert!(
            ["json", "sql", "py"].iter().all(|ending| !lab.read(&format!("model.{ending}")).contains("Person")),
            "{kind}"
        );
        assert_eq!(predictions(&lab, "customer\nAcme\nACME\nPerson 2\n"), "late paid paid", "{kind}");
        assert_eq!(lab.exits(0, "predict model.json train.csv").1, "");
    }
}

#[test]
fn a_tie_between_numbered_classes_goes_to_the_lower_number() {
    let lab = Lab::new("");
    lab.write("train.csv", "x,y\n1,10\n1,2\n");
    lab.ok("train train.csv --algorithm prior --out model.json");
    assert_eq!(lab.ok("predict model.json train.csv"), "prediction,2,10\n2,0.5,0.5\n2,0.5,0.5\n");
}
