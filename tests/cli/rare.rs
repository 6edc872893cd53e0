//! Rare classes: `positive`, `threshold`, their metrics, and the tables of `evaluate`.

use eciton_colony::Seed;

use crate::harness::Lab;

/// A third of the rows with a high `x` say yes, and one in fifty of the others.
fn rows(count: usize, seed: u64) -> String {
    let random = &mut Seed::new(seed).stream();
    let row = |_| {
        let (x, noise) = (random.below(100), random.unit());
        format!("{x},{noise},{}\n", if random.below(if x >= 80 { 3 } else { 50 }) == 0 { "yes" } else { "no" })
    };
    "x,noise,answer\n".to_owned() + &String::from_iter((0..count).map(row))
}

fn lab(study: &str) -> Lab {
    let lab = Lab::new(study);
    lab.write("train.csv", rows(1000, 1));
    lab.write("later.csv", rows(1000, 2));
    lab
}

#[test]
fn a_chosen_threshold_finds_the_rare_class_in_new_rows() {
    let lab = lab("");
    // A forest is nearly always right on its own rows, so a threshold that was chosen on those would be far too high.
    for kind in ["rule-list", "scorecard", "rule-committee --set members=30 --set min_rows=1"] {
        let recall = |flags: &str| {
            lab.ok(&format!("train train.csv --positive YES --algorithm {kind} {flags} --out model.json"));
            lab.json("evaluate model.json later.csv")["recall"].as_f64().unwrap()
        };
        let [plain, f1, balanced] = ["", "--set threshold=f1", "--set threshold=balanced"].map(recall);
        assert!(plain < 0.3 && f1 > 0.5 && balanced >= f1, "{kind}: {plain}, {f1}, {balanced}");
    }
}

#[test]
fn predict_evaluate_and_show_agree_on_a_threshold() {
    let lab = lab("");
    lab.ok("train train.csv --positive yes --algorithm rule-list --set threshold=0.2 --out model.json");
    let (predicted, truths) = (lab.ok("predict model.json later.csv"), lab.read("later.csv"));
    let pairs = Vec::from_iter(predicted.lines().zip(truths.lines()).skip(1));
    let count = |guess: &str, truth: &str| {
        pairs.iter().filter(|pair| pair.0.starts_with(guess) && pair.1.ends_with(truth)).count()
    };
    let (hits, alarms, misses) = (count("yes", "yes"), count("yes", "no"), count("no", "yes"));
    let scores = lab.json("evaluate model.json later.csv --tables");
    assert_eq!(scores["by_class"][1]["predicted_as"], serde_json::json!([misses, hits]));
    assert_eq!(scores["precision"], hits as f64 / (hits + alarms) as f64);
    let rules = scores["by_rule"].as_array().unwrap();
    let saying_yes = Vec::from_iter(rules.iter().filter(|rule| rule["training_precision"].as_f64() > Some(0.2)));
    let sum = |of: fn(f64, f64) -> f64| {
        let each =
            saying_yes.iter().map(|rule| of(rule["rows"].as_f64().unwrap(), rule["precision"].as_f64().unwrap()));
        each.sum::<f64>().round() as usize
    };
    assert_eq!((sum(|rows, _| rows), sum(|rows, precision| rows * precision)), (hits + alarms, hits));
    assert!(hits > 30 && saying_yes.iter().any(|rule| rule["lift"].as_f64() > Some(3.0)), "{scores}");

    let (shown, text) = (lab.ok("show model.json"), lab.ok("evaluate model.json later.csv"));
    assert!(
        shown.contains("predicts yes from a probability of 0.2") && shown.contains("OTHERWISE yes (0.2"),
        "{shown}"
    );
    assert!(
        shown.contains("for yes: precision 0.0") && text.contains("as yes") && text.contains("OTHERWISE"),
        "{text}"
    );
}

const STUDY: &str = "metric = 'f1'
keep = ['models']
[[dataset]]
name = 'd'
path = 'train.csv'
test = 'later.csv'
positive = 'yes'
[[algorithm]]
name = 'plain'
kind = 'scorecard'
threshold = 'f1'
[[algorithm]]
name = 'tuned'
kind = 'clus-hmc'
threshold = 'balanced'
tune.min_rows = [5, 50]
";

#[test]
fn test_rows_have_no_say_in_a_threshold() {
    let lab = lab(STUDY);
    let models = |out: &str| {
        lab.fails(0, &format!("run study.toml --out {out}"), "2 runs with 15 inner runs");
        ["plain", "tuned"].map(|name| lab.read(&format!("{out}/models/d/{name}/repeat0-fold0.json")))
    };
    let first = models("first");
    lab.write("later.csv", rows(1000, 2).replace(",no\n", ",maybe\n").replace(",yes", ",no").replace("maybe", "yes"));
    assert!(first == models("second") && first.iter().all(|model| model.contains("\"threshold\":0.")));
    assert!(
        !lab.read("first/tuning.csv").contains("plain")
            && lab.read("first/results.csv").contains("plain,0,0,threshold,0.")
    );

    let data = eciton::Dataset::read(lab.path("train.csv")).unwrap().with_positive("yes").unwrap();
    let model = eciton::Algorithm::new("scorecard").unwrap().set("threshold", "f1").unwrap().fit(&data, 1).unwrap();
    assert!(model.to_json() == first[0] && model.threshold().unwrap().0 == "yes");
}

#[test]
fn a_study_with_no_positive_class_has_mcc_and_brier() {
    let study = "protocol.folds = 2\n[[dataset]]\npath = 'iris.csv'\n[[algorithm]]\nkind = 'clus-hmc'\n";
    let results = Lab::new(&format!("metric = 'mcc'\n{study}tune.min_rows = [2, 9]")).results("", "");
    assert!(results.contains(",mcc,0.") && results.contains(",brier,0.") && !results.contains(",f1,"));
    let lab = Lab::new(study);
    lab.ok("run study.toml --out out");
    lab.write("study.toml", format!("metric = 'mcc'\n{study}"));
    lab.fails(0, "run study.toml --out out", "2 runs, 2 already finished");
}

#[test]
fn what_needs_a_positive_class_says_so() {
    let lab = lab(&STUDY.replace("positive = 'yes'", "").replace("threshold = ", "# ").replace("tune.", "# "));
    lab.fails(2, "run study.toml", "has no `f1` until its class of interest is named as `positive`");
    for (flags, says) in [
        ("train.csv --positive yess", "did you mean `yes`?"),
        ("train.csv --set threshold=f1", "`threshold` needs one class a row, and the class of interest"),
        ("train.csv --tune min_rows=2,5 --metric recall", "`recall` needs one class a row"),
        ("train.csv --positive yes --set threshold=30", "a number from 0 to 1"),
        ("generated-hierarchy.arff --positive 1", "`positive` needs one class a row"),
    ] {
        lab.fails(2, &format!("train {flags} --algorithm clus-hmc --out model.json"), says);
    }
}

#[test]
fn a_threshold_is_never_chosen_or_shown_so_as_to_mislead() {
    let lab = lab("");
    let train = "train --positive yes --algorithm rule-list --out model.json";
    lab.write("one.csv", "x,answer\n9,yes\n".to_owned() + &"1,no\n2,no\n".repeat(20));
    lab.fails(1, &format!("{train} one.csv --set threshold=f1"), "too few positive rows");
    lab.fails(2, &format!("{train} train.csv --tune threshold=0.1,f1"), "chooses a threshold by itself");
    lab.ok(&format!("{train} train.csv"));
    assert!(
        lab.ok("show model.json --positive no").contains("THEN yes")
            && lab.ok("show model.json --positive no").contains("for no:")
    );
    lab.ok(&format!("{train} train.csv --set threshold=0.2"));
    lab.fails(2, "evaluate model.json later.csv --positive no", "its threshold is for `yes`");
}
