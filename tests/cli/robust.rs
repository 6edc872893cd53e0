//! Models that are right under default settings, on data with outliers, skew, noise and names.

use eciton_colony::Seed;

use crate::harness::Lab;
use crate::models::importance;

fn score(lab: &Lab, file: &str, metric: &str) -> f64 {
    lab.json(&format!("evaluate model.json {file}"))[metric].as_f64().unwrap()
}

#[test]
fn a_few_far_outliers_cost_little() {
    let lab = Lab::with_reported();
    lab.write("huge.csv", lab.read("outliers.csv").replace("9999", "-1e300"));
    let network = "hm-network --set layers=1 --set dropout=0.2 --set input_dropout=0 --set epochs=20";
    for kind in ["ann-miner", "mlp", "ann-committee", network, "scorecard"] {
        for file in ["outliers.csv", "huge.csv"] {
            lab.ok(&format!("train {file} --algorithm {kind} --out model.json"));
            let accuracy = score(&lab, "outliers-new.csv", "accuracy");
            assert!(accuracy >= 0.9, "{kind} on {file}: {accuracy}");
        }
    }
}

#[test]
fn a_number_still_follows_a_long_tail() {
    let (lab, random) = (Lab::new(""), &mut Seed::new(1).stream());
    let row = |_| {
        let income = 1.0 / (0.002 + random.unit());
        format!("{income},{},{}\n", random.unit(), 3.0 * income + random.unit())
    };
    lab.write("rows.csv", "income,other,spent\n".to_owned() + &String::from_iter((0..600).map(row)));
    for kind in ["scorecard", "ann-committee"] {
        lab.ok(&format!("train rows.csv --task regression --algorithm {kind} --out model.json"));
        assert!(score(&lab, "rows.csv", "rrmse") < 0.1, "{kind}");
    }
}

#[test]
fn networks_predict_the_mean_of_a_skewed_amount() {
    let (lab, random) = (Lab::new(""), &mut Seed::new(1).stream());
    let claims = Vec::from_iter((0..2000).map(|row| {
        let risk = if row % 2 == 0 { 1.0 } else { 4.0 };
        (risk, if random.below(10) == 0 { -1000.0 * risk * (1.0 - random.unit()).ln() } else { 0.0 })
    }));
    let mut means = Vec::new();
    for (file, least) in [("all.csv", 1.0), ("risky.csv", 4.0)] {
        let own = Vec::from_iter(claims.iter().filter(|claim| claim.0 >= least));
        let lines = own.iter().map(|(risk, amount)| format!("{risk},{amount:.2}\n"));
        lab.write(file, "risk,amount\n".to_owned() + &String::from_iter(lines));
        means.push(own.iter().map(|claim| claim.1).sum::<f64>() / own.len() as f64);
    }
    for kind in
        ["mlp", "ann-miner --set iterations=3", "ann-committee --set members=3", "blend --set parts=mlp,clus-hmc"]
    {
        lab.ok(&format!("train all.csv --task regression --algorithm {kind} --out model.json"));
        let shares = [score(&lab, "all.csv", "bias") / means[0], score(&lab, "risky.csv", "bias") / means[1]];
        assert!(shares[0].abs() < 0.01 && shares[1].abs() < 0.05, "{kind}: {shares:?}");
    }
    lab.ok("train all.csv --task regression --algorithm prior --out model.json");
    assert!((score(&lab, "risky.csv", "bias") - (means[0] - means[1])).abs() < 0.01);
    assert!(lab.ok("evaluate model.json risky.csv").contains("bias"));
}

#[test]
fn memorised_noise_has_no_importance() {
    let lab = Lab::with_reported();
    for kind in ["ann-miner", "mlp", "mlp --seed 3", "ann-committee --set members=4", "rule-committee"] {
        lab.ok(&format!("train noise-column.csv --algorithm {kind} --out model.json"));
        let shown = lab.ok("show model.json");
        assert!(importance(&shown, "zip") < 5.0 && importance(&shown, "signal") > 95.0, "{shown}");
    }
}

#[test]
fn a_model_file_lists_neither_the_targets_nor_the_names() {
    let lab = Lab::with_reported();
    let table = lab.read("salary.csv");
    let salaries = Vec::from_iter(table.lines().skip(1).map(|line| line.rsplit(',').next().unwrap()));
    for kind in ["rule-committee --set members=20", "blend", "mlp"] {
        for out in ["model.json", "model.eciton"] {
            lab.ok(&format!("train salary.csv --task regression --type name=nominal --algorithm {kind} --out {out}"));
        }
        lab.ok("export model.eciton --to again.json");
        let file = lab.read("model.json");
        let listed = salaries.iter().filter(|salary| file.contains(&format!("{salary}.0,"))).count();
        assert!(listed < salaries.len() / 10 && !file.contains("Person"), "{kind} lists {listed} salaries");
        assert!(file == lab.read("again.json"));
    }
}

#[test]
fn a_forest_keeps_no_order_of_its_rows_classes() {
    let lab = Lab::new("");
    lab.ok("train iris.csv --algorithm rule-committee --set members=3 --out model.json");
    let file: serde_json::Value = serde_json::from_str(&lab.read("model.json")).unwrap();
    let committee = file["model"].as_object().unwrap();
    assert_eq!(Vec::from_iter(committee.keys()), ["members", "sets"]);
    assert_eq!(committee["sets"]["classes"], serde_json::json!([0, 1, 2]));
}

#[test]
fn a_network_takes_a_table_of_names_alone() {
    let lab = Lab::new("");
    let lines = (0..40).map(|row| format!("w{row},{}\n", ["no", "yes"][usize::from(row % 4 == 0)]));
    lab.write("rows.csv", "word,class\n".to_owned() + &String::from_iter(lines));
    for kind in ["ann-miner", "mlp", "hm-network --set hidden=16"] {
        lab.ok(&format!("train rows.csv --type word=nominal --algorithm {kind} --out model.json"));
        assert_eq!(score(&lab, "rows.csv", "accuracy"), 0.75, "{kind}");
    }
}
