//! Row weights, from a study file and from the command line.

use eciton_data::Target;

use crate::harness::Lab;
use crate::learning::{blocks, quick_kinds};

/// A copy of a CSV file with a first column `w`, from the number of each row and its line.
fn weighted(lab: &Lab, name: &str, weight: impl Fn(usize, &str) -> f64) {
    let text = lab.read(name);
    let rows = text.lines().enumerate().skip(1).map(|(row, line)| format!("{},{line}\n", weight(row, line)));
    lab.write("weighted.csv", format!("w,{}\n{}", text.lines().next().unwrap(), String::from_iter(rows)));
}

#[test]
fn equal_weights_give_the_bytes_of_none_for_every_kind() {
    for (target, data, task) in
        [(Target::Class, "iris.csv", ""), (Target::Number, "diabetes.csv", "task = 'regression'")]
    {
        let (lab, blocks) = (Lab::new(""), blocks(target).concat());
        weighted(&lab, data, |_, _| 1.0);
        let files = |keys: &str, out: &str| {
            let head = "keep = ['models', 'predictions']\nprotocol.folds = 2\n[[dataset]]\nname = 'data'";
            lab.write("study.toml", format!("{head}\n{keys}\n{task}\n{blocks}"));
            lab.ok(&format!("run study.toml --out {out}"));
            ["results.csv", "models", "predictions"]
                .map(|name| Vec::from_iter(lab.files(&format!("{out}/{name}")).into_values()))
        };
        assert!(files(&format!("path = '{data}'"), "plain") == files("path = 'weighted.csv'\nweight = 'w'", "ones"));
    }
}

/// Half of the rows have each label, whatever their cells, and those with `yes` are nine times as heavy.
fn heavy_yes() -> Lab {
    let lab = Lab::new("");
    let rows = (0..400).map(|row| format!("{},{},{}\n", row / 2 % 10, row / 20 % 3, ["no", "yes"][row % 2]));
    lab.write("even.csv", format!("x,z,label\n{}", String::from_iter(rows)));
    weighted(&lab, "even.csv", |_, line| if line.ends_with("yes") { 9.0 } else { 1.0 });
    lab
}

#[test]
fn each_kind_follows_the_weights_or_refuses_them() {
    let lab = heavy_yes();
    for kind in quick_kinds().filter(|kind| kind.takes(Target::Class)) {
        let train = format!("train weighted.csv --weight w --algorithm {} --out model.json", kind.name());
        if !kind.about.takes_weights {
            lab.fails(2, &train, "the data has row weights, which");
            continue;
        }
        lab.ok(&train);
        lab.ok("predict model.json even.csv --out predicted.csv");
        let share = lab.sum("predicted.csv", "yes") / 400.0;
        assert!((0.75..0.97).contains(&share), "{}: {share}", kind.name());
    }
}

#[test]
fn a_score_counts_each_row_by_its_weight() {
    let lab = heavy_yes();
    lab.ok("train weighted.csv --weight w --algorithm prior --out model.json");
    let accuracy =
        |flags: &str| lab.json(&format!("evaluate model.json weighted.csv {flags}"))["accuracy"].as_f64().unwrap();
    assert!((accuracy("--weight w") - 0.9).abs() < 1e-12 && accuracy("") == 0.5);
}

#[test]
fn what_goes_by_weight_says_so_and_forgotten_or_very_uneven_weights_get_a_notice() {
    let lab = heavy_yes();
    lab.ok("train weighted.csv --weight w --algorithm rule-list --out model.json");
    assert!(lab.ok("show model.json").contains("Its rows had weights"));
    let (scores, said) = lab.exits(0, "evaluate model.json weighted.csv --weight w");
    assert!(scores.contains("a row counts as its weight") && !said.contains("weight"), "{said}");
    lab.fails(0, "evaluate model.json weighted.csv", "the model learnt from weighted rows");
    weighted(&lab, "even.csv", |row, _| if row == 1 { 1e9 } else { 1.0 });
    lab.fails(0, "data inspect weighted.csv --weight w", "as much as 1 equal");
}

#[test]
fn weighted_runs_have_the_same_bytes_however_they_are_cut_up() {
    let lab = Lab::new(
        "protocol.folds = 2\n[[dataset]]\npath = 'weighted.csv'\nweight = 'w'\n[[algorithm]]
kind = ['scorecard', 'rule-list', 'rule-committee', 'mlp']",
    );
    weighted(&lab, "wine.csv", |row, _| 0.1 + (row % 7) as f64);
    assert!(lab.results("", "--threads 1") == lab.results("ECITON_SIMD=scalar", "--threads 3 --grain ants"));
}
