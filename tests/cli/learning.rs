//! Every kind learns what is there, nothing that is not, and never from a test row.

use std::collections::BTreeSet;

use eciton_colony::Seed;
use eciton_data::Target;
use eciton_runs::AnyKind;

use crate::harness::{Lab, MIXED};
use crate::kinds::BUILT_IN;

/// All that need no hits.
pub fn kinds_for_tables() -> impl Iterator<Item = &'static AnyKind> {
    BUILT_IN.kinds().iter().map(|kind| &**kind).filter(|kind| !kind.about.needs_hits)
}

/// A block for each kind that takes this target, and for each of its presets.
pub fn blocks(target: Target) -> Vec<String> {
    let mut blocks = Vec::new();
    // For several classes a row, the networks of `auto` take minutes.
    for kind in kinds_for_tables().filter(|kind| kind.takes(target) && !(kind.is_auto && target.has_several_classes()))
    {
        let budget = match kind.name() {
            "auto" => "evaluations = 3\ninner_folds = 2\n",
            "hm-ant-miner-pb" => "iterations = 10\n",
            _ => "",
        };
        // `credit` takes two classes or a number.
        let presets = kind.presets.iter().filter(|preset| preset.0 != "credit" || target.is_number());
        let presets = presets.map(|preset| format!("preset = '{}'\n", preset.0)).chain([String::new()]);
        blocks.extend(presets.map(|preset| format!("[[algorithm]]\nkind = '{}'\n{preset}{budget}", kind.name())));
    }
    blocks
}

/// Without `auto`, which takes long, and has only parts of the other kinds.
pub fn quick_kinds() -> impl Iterator<Item = &'static AnyKind> {
    kinds_for_tables().filter(|kind| !kind.is_auto)
}

/// Each algorithm's name and mean, from a study of one dataset.
pub fn means(lab: &Lab) -> Vec<(String, f64)> {
    lab.ok("run study.toml --out out");
    let mut summary = csv::Reader::from_path(lab.path("out/summary.csv")).unwrap();
    let (names, row) = (summary.headers().unwrap().clone(), summary.records().next().unwrap().unwrap());
    let means = names.iter().zip(&row).skip(1).filter(|&(name, _)| name != "metric");
    means.map(|(name, mean)| (name.to_owned(), mean.parse().unwrap())).collect()
}

#[test]
fn every_kind_and_preset_is_far_ahead_of_the_prior() {
    for (data, blocks, lead) in
        [("wine.csv", blocks(Target::Class), 0.4), ("generated-hierarchy.arff", blocks(Target::Hierarchy), 0.3)]
    {
        let means =
            means(&Lab::new(&format!("[protocol]\nfolds = 3\n[[dataset]]\npath = '{data}'\n{}", blocks.concat())));
        let prior = means.iter().find(|(name, _)| name == "prior").unwrap().1;
        assert_eq!(means.iter().filter(|(_, mean)| *mean > prior + lead).count(), blocks.len() - 1, "{means:?}");
    }
}

/// Rows whose `labels` have nothing to do with their two numbers and their word.
pub fn noise(rows: usize, seed: u64, scale: f64, words: &[&str], labels: &[&str]) -> String {
    let random = &mut Seed::new(seed).stream();
    let row = |_| {
        let (x, y) = (random.unit() * scale, random.unit());
        format!("{x},{y},{},{}\n", words[random.below(words.len())], labels[random.below(labels.len())])
    };
    (0..rows).map(row).collect()
}

pub const HEADER: &str = "x,y,k,class\n";

#[test]
fn random_labels_score_at_chance() {
    let lab = Lab::new(&MIXED.replace("iris.csv", "noise.csv"));
    lab.write("noise.csv", HEADER.to_owned() + &noise(900, 1, 1.0, &["a", "b"], &["a", "b"]));
    let means = means(&lab);
    assert!(means.len() == 18 && means.iter().all(|(_, accuracy)| (accuracy - 0.5).abs() < 0.06), "{means:?}");
}

/// The two test files differ in their size, scale, words and labels. The second has `labels[0]`, which no training
/// row has.
fn check_test_rows_are_unseen(lab: &Lab, header: &str, labels: &[&str], algorithms: usize) {
    lab.write("train", header.to_owned() + &noise(160, 1, 1.0, &["b", "c"], &labels[1..]));
    let models = |out: &str, test: String| {
        lab.write("test", header.to_owned() + &test);
        lab.ok(&format!("run study.toml --out {out}"));
        BTreeSet::from_iter(lab.files(&format!("{out}/models")).into_values())
    };
    let first = models("first", noise(30, 2, 1.0, &["b", "c"], &labels[1..]));
    assert_eq!(first.len(), algorithms);
    assert!(first == models("second", noise(50, 3, 1e6, &["a", "c"], &labels[..3])), "{header}");
    assert_ne!(lab.read("first/results.csv"), lab.read("second/results.csv"));
}

#[test]
fn other_test_rows_leave_every_flat_model_the_same() {
    let lab = Lab::new(&format!("keep = ['models']\n{}", MIXED.replace("'iris.csv'", "'train'\ntest = 'test'")));
    check_test_rows_are_unseen(&lab, HEADER, &["a", "b", "c"], 18);
}

#[test]
fn other_test_rows_leave_every_model_of_a_number_the_same() {
    let (dataset, blocks) = ("path = 'train'\ntest = 'test'\ntask = 'regression'", blocks(Target::Number));
    let lab = Lab::new(&format!("keep = ['models']\n[[dataset]]\n{dataset}\n{}", blocks.concat()));
    check_test_rows_are_unseen(&lab, HEADER, &["-1e9", "0.5", "2", "7"], blocks.len());
}

#[test]
fn other_test_rows_leave_every_hierarchical_model_the_same() {
    let edges = "root/a,root/b,a/a1,a/a2,b/b1,a1/c,b1/c";
    let arff = format!(
        "@relation r\n@attribute x real\n@attribute y real\n@attribute k {{a,b,c}}\n@attribute class hierarchical {edges}\n@data\n"
    );
    let blocks = blocks(Target::Hierarchy);
    for (header, hierarchy) in [(&*arff, ""), (HEADER, "hierarchy = 'edges.csv'"), (HEADER, "hierarchy = 'go.obo'")] {
        let dataset = format!("[[dataset]]\npath = 'train'\ntest = 'test'\n{hierarchy}\n");
        let lab = Lab::new(&format!("keep = ['models']\n{dataset}{}", blocks.concat()));
        lab.write("edges.csv", "parent,child\na,a1\na,a2\nb,b1\na1,c\nb1,c\n");
        let terms = ["a", "b", "a1\nis_a: a", "a2\nis_a: a", "b1\nis_a: b", "c\nis_a: a1\nis_a: b1"];
        lab.write("go.obo", terms.map(|term| format!("[Term]\nid: {term}\n")).concat());
        check_test_rows_are_unseen(&lab, header, &["a2", "a1", "b", "c", "a@b1"], blocks.len());
    }
}

#[test]
fn trees_split_a_column_of_ticks() {
    let lab = Lab::new(
        "protocol.folds = 2\n[[dataset]]\npath = 'ticks.csv'\n[[algorithm]]\nkind = ['clus-hmc', 'rule-committee', 'ant-tree-miner']",
    );
    // The ticked rows are the many, or the few.
    for (tick, ticked) in [("x", 60), ("1", 60), ("x", 25), ("-2.5", 25)] {
        lab.write(
            "ticks.csv",
            format!("member,class\n{}{}", format!("{tick},yes\n").repeat(ticked), ",no\n".repeat(40)),
        );
        assert!(means(&lab).iter().all(|&(_, accuracy)| accuracy == 1.0), "{tick}");
    }
}
