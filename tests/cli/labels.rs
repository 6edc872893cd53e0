//! Sets of labels, through every kind that takes them and every command.

use eciton_colony::Seed;
use eciton_data::Target;

use crate::harness::Lab;
use crate::learning::{blocks, quick_kinds};

/// `a` follows `x`, and `b` follows either. No row has `never`, and half have no label.
fn lab(study: &str) -> Lab {
    let (lab, random) = (Lab::new(study), &mut Seed::new(1).stream());
    let row = |_| {
        let (x, y) = (random.below(10), random.below(10));
        format!("{},{x},{y},{},0\n", u8::from(x > 6), u8::from(x > 6 || y > 6))
    };
    lab.write("rows.csv", format!("a,x,y,b,never\n{}", String::from_iter((0..600).map(row))));
    lab
}

const DATASET: &str =
    "metric = 'hamming_loss'\nprotocol.folds = 2\n[[dataset]]\npath = 'rows.csv'\nlabels = ['a', 'b', 'never']\n";

#[test]
fn every_kind_that_takes_a_hierarchy_learns_a_set_of_labels() {
    assert_eq!(blocks(Target::Labels), blocks(Target::Hierarchy));
    let lab = lab(&format!("{DATASET}{}", blocks(Target::Labels).concat()));
    let alone = lab.results("", "--threads 1");
    assert!(alone == lab.results("", "--threads 3") && !alone.contains("hierarchical_f"));
    for line in alone.lines().filter(|line| line.contains("hamming_loss")) {
        let loss: f64 = line.rsplit(',').next().unwrap().parse().unwrap();
        assert!(if line.contains("prior") { loss > 0.15 } else { loss < 0.1 }, "{line}");
    }
    lab.fails(2, "train rows.csv --labels a,b --algorithm mlp --out model.json", "a set of labels, which `mlp` cannot");
    lab.fails(2, "train rows.csv --labels never --algorithm prior --out model.json", "no row has any label");
}

#[test]
fn a_model_knows_its_labels() {
    let lab = lab("");
    lab.write("new.csv", "y,x\n0,0\n9,0\n9,9\n");
    for kind in quick_kinds().filter(|kind| kind.takes(Target::Labels) && !["prior", "blend"].contains(&kind.name())) {
        let trained =
            lab.ok(&format!("train rows.csv --labels b,a,never --algorithm {} --out model.json", kind.name()));
        assert!(trained.contains("to predict 3 labels"));
        let predicted = lab.ok("predict model.json new.csv");
        let sets = Vec::from_iter(predicted.lines().map(|line| line.split(',').next().unwrap()));
        assert_eq!(sets, ["prediction", "", "b", "a@b"], "{}", kind.name());
        assert!(lab.json("evaluate model.json rows.csv")["subset_accuracy"].as_f64() > Some(0.95));
        lab.ok("show model.json --data rows.csv");
    }
    lab.fails(2, "evaluate model.json new.csv", "there is no column `a`");
    lab.fails(2, "evaluate model.json rows.csv --labels a,never", "predicts `b` too");
}
