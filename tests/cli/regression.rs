//! A number as the target.

use eciton_colony::Seed;
use eciton_data::Target;

use crate::harness::Lab;
use crate::learning::{blocks, means};

const DATASET: &str = "protocol.folds = 2\n[[dataset]]\nname = 'd'\npath = 'rows.csv'\ntask = 'regression'\n";

/// A slope, a step and a little noise, with gaps.
fn rows(count: usize, factor: f64, offset: f64) -> String {
    let random = &mut Seed::new(1).stream();
    let row = |number: usize| {
        let (size, soil, other) = (random.below(1000) as f64 / 100.0, random.below(3), random.below(50));
        let height = (size + 8.0 * f64::from(soil == 1) + random.unit()) * factor + offset;
        let other = if number.is_multiple_of(9) { String::new() } else { other.to_string() };
        format!("{size},{},{other},{height:e}\n", ["clay", "sand", "peat"][soil])
    };
    format!("size,soil,other,height\n{}", String::from_iter((0..count).map(row)))
}

fn lab(algorithms: &str, rows: String) -> Lab {
    let lab = Lab::new(&format!("{DATASET}{algorithms}"));
    lab.write("rows.csv", rows);
    lab
}

#[test]
fn every_kind_learns_a_number_of_any_scale_or_offset() {
    let all = blocks(Target::Number).concat() + "[[algorithm]]\nkind = 'scorecard'\nwhole_points = true";
    for (factor, offset) in [(1.0, 0.0), (1e290, 0.0), (-1e-290, 0.0), (1.0, 1e12)] {
        for (name, rrmse) in means(&lab(&all, rows(240, factor, offset))) {
            let wanted = if name == "prior" { 1.0..1.01 } else { 0.03..0.45 };
            assert!(wanted.contains(&rrmse), "{name} has {rrmse} at {factor:e} + {offset:e}");
        }
    }
}

#[test]
fn a_constant_or_a_few_rows_are_predicted_and_have_no_relative_error() {
    for (rows, rmse) in [(rows(30, 0.0, 0.1), 0.0..1e-12), (rows(2, 1.0, 0.0), 0.1..20.0)] {
        let lab = lab(&blocks(Target::Number).concat(), rows);
        assert!(lab.ok("run study.toml --out first").contains("no fold has two different numbers"));
        lab.write("study.toml", format!("metric = 'rmse'\n{}", lab.read("study.toml")));
        let means = means(&lab);
        assert!(means.iter().all(|(_, mean)| rmse.contains(mean)), "{means:?}");
    }
}

#[test]
fn the_bytes_are_the_same_with_shards_at_every_grain_and_at_every_vector_width() {
    let study = |shards: u32| {
        format!(
            "[[algorithm]]\nname = 'reg'\nkind = 'ant-miner-reg'\nbins = 32\nshards = {shards}\n\
             [[algorithm]]\nkind = ['scorecard', 'rule-list', 'clus-hmc']\n\
             [[algorithm]]\nkind = 'ann-miner'\niterations = 3\nepochs = 30\ntune.hidden = [2, 5]\ninner_folds = 2\n\
             [[algorithm]]\nkind = 'blend'\n\
             parts = [{{ kind = 'ann-committee', members = 3, epochs = 9 }}, {{ kind = 'rule-committee', members = 9 }}]"
        )
    };
    let whole = lab(&study(0), rows(150, 1.0, 1e6));
    let expected = whole.results("", "--threads 1");
    assert!(expected.contains(",rrmse,") && expected.contains(",mae,"));
    for (environment, flags) in [("", "--threads 3 --grain ants"), ("ECITON_SIMD=scalar", "--threads 2 --grain runs")] {
        assert!(whole.results(environment, flags) == expected, "{environment} {flags}");
    }
    assert!(lab(&study(5), rows(150, 1.0, 1e6)).results("", "--threads 2") == expected);
}

#[test]
fn the_commands_speak_of_a_number() {
    let lab = lab("", rows(200, 1.0, 100.0));
    lab.fails(2, "train rows.csv --algorithm scorecard --out card.json", "(--task regression)");
    lab.fails(2, "train rows.csv --task regression --algorithm ant-miner --out x.json", "a number to predict, which");
    lab.fails(2, "train iris.csv --algorithm ant-miner-reg --out x.json", "one class a row, which");
    assert!(lab.ok("data inspect rows.csv --task regression").contains("`height` is a number from 100."));

    lab.ok("train rows.csv --task regression --algorithm scorecard --out card.json");
    let card = lab.ok("show card.json");
    assert!(
        card.contains("FOR EACH 1 of size") && card.contains("IF soil = sand") && !card.contains("class"),
        "{card}"
    );
    lab.write("new.csv", "id,size,soil,other\n=a,5,sand,\n");
    let predicted = lab.ok("predict card.json new.csv --id id --explain");
    assert!(
        predicted.starts_with("id,prediction,points\n'=a,113.") && predicted.contains("soil = sand: +"),
        "{predicted}"
    );
    lab.fails(2, "predict card.json new.csv --top 3", "the model predicts a number");

    lab.ok("train rows.csv --task regression --algorithm rule-list --out list.json");
    assert!(lab.ok("show list.json").contains("THEN height = 1"));
    let scores = lab.json("evaluate list.json rows.csv --tables");
    let number = |value: &serde_json::Value| value.as_f64().unwrap();
    assert!(number(&scores["r2"]) > 0.95 && lab.ok("evaluate list.json rows.csv").contains("in training"));
    for rule in scores["by_rule"].as_array().unwrap() {
        assert!((number(&rule["mean"]) - number(&rule["training_mean"])).abs() < 1e-9, "{rule}");
    }

    lab.ok("train rows.csv --task regression --algorithm blend --out blend.eciton");
    lab.ok("export blend.eciton --to blend.json");
    assert!(lab.ok("predict blend.eciton rows.csv") == lab.ok("predict blend.json rows.csv"));
    let shown = lab.ok("show blend.eciton");
    let ranked = Vec::from_iter(shown.lines().skip_while(|line| !line.starts_with("attribute")).skip(1).take(2));
    assert!(ranked[0].starts_with("soil") && ranked[1].starts_with("size"), "{shown}");
}

#[test]
fn each_dataset_of_a_mixed_study_is_ranked_its_own_way() {
    let lab = lab("[[dataset]]\npath = 'iris.csv'\n[[algorithm]]\nkind = ['prior', 'clus-hmc']", rows(99, 1.0, 0.0));
    let table = lab.ok("run study.toml --out out");
    let ranks = table.lines().find(|line| line.starts_with("mean rank")).unwrap();
    assert_eq!(Vec::from_iter(ranks.split_whitespace().skip(2)), ["2.00", "1.00"], "{table}");
    assert_eq!(lab.read("out/tables/predicted-against-actual.svg").matches("h0").count(), 99);
    assert_eq!(lab.json("compare out/results.csv")["ranks"]["clus-hmc"], 1.0);
    assert!(lab.ok("tune study.toml --out race").contains("kind = \"clus-hmc\""));
}

#[test]
fn one_outlier_does_not_round_the_other_rules_to_zero() {
    let lab = lab("", rows(100, 1.0, 5.0) + "20,clay,1,1e9\n");
    lab.ok("train rows.csv --task regression --algorithm ant-miner-reg --out model.json");
    let shown = lab.ok("show model.json");
    assert!(shown.contains("height = ") && !shown.contains("height = 0 "), "{shown}");
}

#[test]
fn a_scorecard_of_a_number_is_drawn() {
    let lab = lab("", rows(100, 1.0, 5.0));
    lab.ok("train rows.csv --task regression --algorithm scorecard --out model.json");
    lab.ok("export model.json --to model.dot");
    assert!(lab.read("model.dot").contains("height +"));
}

#[test]
fn a_mean_of_only_some_folds_is_marked() {
    let said = lab("[[algorithm]]\nkind = 'prior'", rows(3, 1.0, 0.0)).ok("run study.toml --out out");
    assert!(said.contains("the means are of only 1 of 2 runs on d."), "{said}");
}
