//! `tune` in a study, and `train --tune`.

use std::collections::BTreeSet;

use crate::harness::Lab;
use crate::learning::{HEADER, means, noise};

const TUNED: &str = "
protocol.folds = 3
[[dataset]]
path = 'wine.csv'
[[algorithm]]
name = 'tuned'
kind = 'ant-miner'
tune = { min_rows = [80, 3, 10] }
inner_folds = 2
";

/// Fifty candidates of each kind.
const WIDE: &str = "
[[algorithm]]
kind = 'ant-miner'
ants = 2
iterations = 2
bins = 8
tune = { min_rows = [2, 4, 6, 8, 10, 12, 14, 16, 18, 20], max_rules = [1, 2, 3, 5, 8] }
inner_folds = 2
[[algorithm]]
kind = 'mlp'
tune = { hidden = [1, 2, 3, 4, 5, 6, 7, 8, 9, 10], epochs = [1, 2, 3, 5, 8] }
inner_folds = 2
";

/// The fold and the candidate of each choice.
fn choices(lab: &Lab, out: &str) -> Vec<(String, String)> {
    let lines = lab.read(&format!("{out}/tuning.csv"));
    let chosen = lines.lines().map(|line| Vec::from_iter(line.split(','))).filter(|cells| cells[6] == "1");
    chosen.map(|cells| (cells[3].into(), cells[4].into())).collect()
}

#[test]
fn a_tuned_run_is_the_run_of_its_choice_on_any_cluster() {
    let lab = Lab::new(&format!(
        "{TUNED}[[algorithm]]\nname = 'min_rows={{min_rows}}'\nkind = 'ant-miner'\nmin_rows = [3, 10]"
    ));
    let (printed, said) = lab.exits(0, "run study.toml --out out");
    assert!(said.contains("9 runs with 18 inner runs"), "{said}");
    let (results, choices) = (lab.read("out/results.csv"), choices(&lab, "out"));
    assert_eq!((choices.len(), lab.read("out/tuning.csv").lines().count()), (3, 10));
    for (fold, candidate) in choices {
        let of = |name: &str| {
            Vec::from_iter(results.lines().filter_map(|line| line.strip_prefix(&format!("wine,{name},0,{fold},"))))
        };
        assert!(!of("tuned").is_empty() && of("tuned") == of(&candidate), "{candidate}");
        assert!(
            [&printed, &crate::report::table(&lab.read("out/report.html"), "choices").concat().concat()]
                .iter()
                .all(|text| text.contains(&format!("{candidate} (")))
        );
    }
    lab.ok("run study.toml --out other --grain ants --threads 5");
    assert!(results == lab.read("other/results.csv") && lab.read("out/tuning.csv") == lab.read("other/tuning.csv"));
}

#[test]
fn a_wider_grid_computes_only_its_new_candidates() {
    let lab = Lab::new(TUNED);
    lab.ok("run study.toml --out out");
    lab.database("out").execute_batch("UPDATE runs SET worker = 'earlier'").unwrap();
    lab.write("study.toml", TUNED.replace("10]", "10, 5]"));
    lab.ok("run study.toml --out out");
    let count = |which: &str| -> u32 {
        lab.database("out")
            .query_row(&format!("SELECT count(*) FROM runs WHERE {which}"), [], |row| row.get(0))
            .unwrap()
    };
    assert_eq!([count("worker = 'earlier'"), count("worker != 'earlier'")], [18 + 3, 6 + 3]);
    lab.ok("run study.toml --out new");
    assert!(
        ["results.csv", "tuning.csv"]
            .iter()
            .all(|name| lab.read(&format!("out/{name}")) == lab.read(&format!("new/{name}")))
    );
}

#[test]
fn the_studys_metric_chooses() {
    let lab = Lab::new(&format!("metric = 'log_loss'\n{TUNED}"));
    lab.ok("run study.toml --out out");
    let rows = Vec::from_iter(csv::Reader::from_path(lab.path("out/tuning.csv")).unwrap().into_records().flatten());
    for run in rows.chunks(3) {
        let least = run.iter().min_by(|a, b| f64::total_cmp(&a[5].parse().unwrap(), &b[5].parse().unwrap()));
        assert_eq!(&least.unwrap()[6], "1");
    }
    lab.write("study.toml", TUNED);
    lab.ok("run study.toml --out other");
    assert!(lab.read("out/tuning.csv") != lab.read("other/tuning.csv"));
}

#[test]
fn random_labels_score_at_chance_though_the_chosen_scores_do_not() {
    let datasets = String::from_iter((0..8).map(|seed| format!("[[dataset]]\npath = '{seed}.csv'\n")));
    let lab = Lab::new(&format!("protocol.folds = 3\n{datasets}{WIDE}"));
    for seed in 0..8 {
        // Of classes that differ in size, even a guess gets over half right.
        let rows =
            ["a", "b"].into_iter().zip(0..).map(|(class, half)| noise(75, 2 * seed + half, 1.0, &["a", "b"], &[class]));
        lab.write(&format!("{seed}.csv"), HEADER.to_owned() + &String::from_iter(rows));
    }
    assert_eq!(means(&lab).len(), 2);
    let tested =
        ["ant-miner ants=2 bins=8 iterations=2 tuned", "mlp tuned"].map(|name| lab.sum("out/summary.csv", name) / 8.0);
    let tuning = lab.read("out/tuning.csv");
    let chosen = tuning
        .lines()
        .map(|line| Vec::from_iter(line.split(',')))
        .filter(|cells| cells[6] == "1")
        .map(|cells| cells[5].parse::<f64>().unwrap());
    let chosen = chosen.sum::<f64>() / 48.0;
    // A mean over 1,200 rows has a standard error of 0.014.
    assert!(tested.iter().all(|accuracy| (accuracy - 0.5).abs() < 0.04) && chosen > 0.54, "{tested:?} {chosen}");
}

#[test]
fn other_test_rows_change_no_choice() {
    for metric in ["accuracy", "log_loss", "macro_f1"] {
        let lab = Lab::new(&format!(
            "metric = '{metric}'\nprotocol.repeats = 3\n[[dataset]]\npath = 'train'\ntest = 'test'\n{WIDE}"
        ));
        lab.write("train", HEADER.to_owned() + &noise(100, 1, 1.0, &["b", "c"], &["b", "c"]));
        for (out, test) in [
            ("first", noise(30, 2, 1.0, &["b", "c"], &["b", "c"])),
            ("second", noise(50, 3, 1e6, &["a", "c"], &["a", "b"])),
        ] {
            lab.write("test", HEADER.to_owned() + &test);
            lab.ok(&format!("run study.toml --out {out}"));
        }
        assert!(BTreeSet::from_iter(choices(&lab, "first")).len() > 2);
        assert!(lab.read("first/tuning.csv") == lab.read("second/tuning.csv"), "{metric}");
        assert!(lab.read("first/results.csv") != lab.read("second/results.csv"));
    }
}

#[test]
fn train_writes_the_model_of_its_choice() {
    let (lab, train) = (Lab::new(""), "train wine.csv --algorithm ant-miner --set ants=5");
    let formulas = "quality_formula=0,tp/max(tp+fp,1)";
    let printed =
        lab.ok(&format!("{train} --tune min_rows=100,9 --tune {formulas} --metric macro_f1 --out tuned.json"));
    assert!(printed.contains("Chose min_rows=9 quality_formula=\"tp/max(tp+fp,1)\" of 4 candidates"), "{printed}");
    lab.ok(&format!("{train} --set min_rows=9 --set quality_formula=tp/max(tp+fp,1) --out plain.json"));
    assert!(lab.read("tuned.json") == lab.read("plain.json"));
    for (flags, says) in [
        ("--tune ants=1,2", "both set and tuned"),
        ("--tune min_rows=1,x", "cannot be \"x\""),
        ("--tune min_rows=1,2 --metric auprc", "no `auprc`"),
        ("--inner-folds 3", "--tune"),
    ] {
        lab.fails(2, &format!("{train} {flags} --out no.json"), says);
    }
}

#[test]
fn a_study_that_tunes_no_more_removes_its_own_tuning_file_and_no_other() {
    let lab = Lab::new(TUNED);
    lab.ok("run study.toml --out .");
    lab.write("study.toml", TUNED.split("tune =").next().unwrap());
    lab.ok("run study.toml --out .");
    assert!(!lab.path("tuning.csv").exists());
    lab.write("tuning.csv", "my notes");
    lab.ok("report .");
    assert_eq!(lab.read("tuning.csv"), "my notes");
}
