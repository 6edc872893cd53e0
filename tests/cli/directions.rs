//! `compare` knows which way is better.

use serde_json::Value;

use crate::harness::Lab;

fn best(found: &Value) -> String {
    let ranks = found["ranks"].as_object().unwrap().iter().map(|(name, rank)| (rank.as_f64().unwrap(), name));
    ranks.min_by(|a, b| a.0.total_cmp(&b.0)).unwrap().1.clone()
}

#[test]
fn a_loss_is_known_by_its_name() {
    let lab = Lab::with_reported();
    for name in ["mse", "error", "logloss", "time", "cpu_seconds", "test_RMSE"] {
        lab.write("table.csv", lab.read("loss.csv").replace("mse", name));
        assert_eq!(best(&lab.json("compare table.csv")), "Forest", "{name}");
    }
    assert_ne!(best(&lab.json("compare loss.csv --higher-is-better")), "Forest");
    lab.write("table.csv", lab.read("loss.csv").replace("mse", "neg_mean_squared_error"));
    assert_eq!(lab.json("compare table.csv")["better"], "higher");
    lab.write("test-errors.csv", "dataset,A,B\nd1,1,2\nd2,1,3\n");
    assert_eq!(best(&lab.json("compare test-errors.csv")), "A");
}

#[test]
fn a_studys_own_files_are_ranked_as_the_study_ranks_them() {
    let number = |name| format!("[[dataset]]\nname = '{name}'\npath = 'diabetes.csv'\ntask = 'regression'\n");
    let classes = "[[dataset]]\npath = 'iris.csv'\n[[dataset]]\npath = 'wine.csv'\n";
    for (second, better) in [(number("again"), "lower"), (classes.into(), "mixed")] {
        let algorithms = "[[algorithm]]\nkind = ['scorecard', 'prior']";
        let lab = Lab::new(&format!("protocol.folds = 2\n{}{second}{algorithms}", number("first")));
        lab.ok("run study.toml --out out");
        lab.write("copy.csv", lab.read("out/summary.csv"));
        for file in ["out/summary.csv", "copy.csv", "out/results.csv"] {
            let found = lab.json(&format!("compare {file}"));
            assert!(found["ranks"]["scorecard"] == 1.0 && found["better"] == better, "{file}: {found}");
        }
        assert_eq!(best(&lab.json("compare out/timings.csv")), "prior");
    }
}

#[test]
fn a_summary_that_names_no_metric_is_known_by_its_study_or_its_prior() {
    let lab = Lab::new("");
    lab.write("summary.csv", "dataset,card,prior\nd1,0.7,1.01\nd2,0.4,1.003\n");
    assert_eq!(best(&lab.json("compare summary.csv")), "card");
    lab.write("summary.csv", "dataset,card,prior\nd1,0.3,0.69\nd2,0.4,0.9\n");
    lab.fails(2, "compare summary.csv", "say --lower-is-better or --higher-is-better");
}

#[test]
fn sizes_in_different_units_are_not_compared() {
    let datasets = "[[dataset]]\npath = 'iris.csv'\n[[dataset]]\npath = 'wine.csv'\n";
    let lab = Lab::new(&format!("protocol.folds = 2\n{datasets}[[algorithm]]\nkind = ['clus-hmc', 'mlp']"));
    lab.ok("run study.toml --out out");
    let sizes = lab.read("out/tables/sizes.md");
    assert!(sizes.contains("(connections)") && !sizes.contains("**"), "{sizes}");
    assert!(!lab.path("out/tables/effect-size.md").exists());
}
