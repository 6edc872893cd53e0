//! Training, saving, reading and using models.

use eciton_colony::Seed;
use eciton_data::Target;

use crate::harness::Lab;
use crate::learning::quick_kinds;

/// The last `count` cells of each line.
fn probabilities(table: &str, count: usize) -> Vec<Vec<String>> {
    table.lines().map(|line| line.rsplit(',').take(count).map(String::from).collect()).collect()
}

#[test]
fn every_algorithm_predicts_from_its_file_as_it_did_in_its_run() {
    let pairs = quick_kinds().flat_map(|kind| kind.about.targets.iter().map(move |target| (kind, target)));
    let pairs = pairs.filter(|(_, target)| **target != Target::Labels);
    for (kind, target) in pairs {
        let (data, classes, metric, task) = match target {
            Target::Class => ("iris.csv", 3, "log_loss", "classification"),
            Target::Number => ("diabetes.csv", 1, "rmse", "regression"),
            _ => ("generated-hierarchy.arff", 39, "auprc", "classification"),
        };
        let dataset = format!("[[dataset]]\nname = 'd'\npath = '{data}'\ntest = 'copy'\ntask = '{task}'");
        let lab = Lab::new(&format!(
            "keep = ['models', 'predictions']\n{dataset}\n[[algorithm]]\nname = 'a'\nkind = '{}'",
            kind.name()
        ));
        lab.write("copy", lab.read(data));
        lab.ok("run study.toml --out out");
        lab.ok(&format!(
            "train {data} --task {task} --algorithm {} --out model.json --threads 3 --grain ants",
            kind.name()
        ));
        assert!(lab.read("model.json") == lab.read("out/models/d/a/repeat0-fold0.json"), "{}", kind.name());

        // The run's own predictions came from the model in memory.
        let predicted = lab.ok(&format!("predict model.json {data}"));
        assert!(
            probabilities(&predicted, classes)
                == probabilities(&lab.read("out/predictions/d/a/repeat0-fold0.csv"), classes),
            "{}",
            kind.name()
        );
        assert!(lab.read("out/results.csv").contains(&format!(
            ",{metric},{}\n",
            lab.json(&format!("evaluate model.json {data}"))[metric].as_f64().unwrap()
        )));

        assert!(lab.ok("show model.json").starts_with(kind.name()));
        for (ending, start) in [("svg", "<svg"), ("dot", "digraph")] {
            lab.ok(&format!("export model.json --to model.{ending}"));
            assert!(lab.read(&format!("model.{ending}")).starts_with(start));
        }
        let reader = if target.is_number() { eciton::Reader::default().regression() } else { Default::default() };
        let library =
            eciton::Algorithm::new(kind.name()).unwrap().fit(&reader.read(lab.path(data)).unwrap(), 1).unwrap();
        assert!(library.to_json() == lab.read("model.json"));
    }
}

fn planted() -> Lab {
    let lab = Lab::new("");
    let rows = (0..40)
        .map(|row| format!("p{row},{row},{},{}\n", ["red", "blue"][row % 2], if row < 15 { "=low" } else { "high" }));
    lab.write("train.csv", "id,size,colour,class\n".to_owned() + &rows.collect::<String>());
    lab.ok("train train.csv --ignore id --algorithm ant-miner --out model.json");
    lab
}

#[test]
fn rules_are_shown_and_explain_their_predictions() {
    let lab = planted();
    assert!(
        lab.ok("show model.json")
            .contains(" 1. IF size <= 14.5\n    THEN =low (1.00)  [15 rows, 37.5%, precision 1.00, lift 2.67]\n 2. OTHERWISE high (1.00)")
    );
    lab.write("new.csv", "Colour;id;size\ngreen;=A1;14,5\n;;\nred;007;\n");
    let (table, notices) = lab.exits(0, "predict model.json new.csv --id id --explain");
    assert_eq!(
        table,
        "id,prediction,'=low,high,rule\n'=A1,'=low,1,0,rule 1: IF size <= 14.5\n,high,0,1,rule 2: OTHERWISE\n007,high,0,1,rule 2: OTHERWISE\n"
    );
    // The model never reads `colour`.
    assert!(!notices.contains("green") && notices.contains("missing: 1 blank row"), "{notices}");
}

#[test]
fn predicting_a_class_that_the_file_lacks_is_a_mistake() {
    let lab = planted();
    lab.write("new.csv", "size,colour,class\n1,red,high\n2,red,high\n3,red,HIGH\n30,red,high\n");
    assert_eq!(lab.json("evaluate model.json new.csv")["accuracy"], 0.25);

    lab.write("go.obo", "[Term]\nid: a\n[Term]\nid: b\n");
    lab.write("train.csv", "x,go\n1,a@b\n2,a@b\n");
    lab.ok("train train.csv --hierarchy go.obo --algorithm prior --out model.json");
    lab.write("new.csv", "x,go\n1,b\n2,b\n");
    for flags in ["", "--hierarchy go.obo"] {
        assert_eq!(lab.json(&format!("evaluate model.json new.csv {flags}"))["average_precision"], 0.5);
    }
}

#[test]
fn bad_input_gets_a_clear_error_and_loses_nothing() {
    let lab = planted();
    let model = lab.read("model.json");
    for (text, says) in [
        (model[..model.len() / 2].to_owned(), "is cut off"),
        (model.replace("\"version\":8", "\"version\":99"), "format version 99"),
        (model.replace("[0,\"<=\"", "[9,\"<=\""), "is damaged"),
        ("{}".to_owned(), "not an Eciton model"),
    ] {
        lab.write("bad.json", text);
        lab.fails(2, "predict bad.json train.csv", says);
    }
    lab.write("new.csv", "size,colour\n1,red\nbig,red\n");
    lab.write("kept.csv", "precious");
    lab.fails(2, "predict model.json new.csv --out kept.csv", "new.csv, line 3: `big`");
    lab.fails(2, "predict model.json iris.csv", "there is no column `size`");
    lab.fails(2, "train train.csv --algorithm prior --out train.csv", "it is also an input");
    lab.fails(2, "train train.csv --algorithm prior --out absent/model.json", "No such file");
    lab.fails(2, "train train.csv --algorithm mlp --set epoch=1 --out model.json", "did you mean `epochs`?");
    lab.fails(2, "export model.json --to model.pmml", "must end in .sql");
    assert!(lab.read("kept.csv") == "precious" && lab.read("model.json") == model);
}

/// The class follows `signal`, with one label in ten flipped. `code` has 40 values and `jitter` a new one in each row;
/// neither means anything.
fn with_noise_columns(rows: usize, seed: u64) -> String {
    let random = &mut Seed::new(seed).stream();
    let row = |_| {
        let signal = random.below(2);
        let class = signal ^ usize::from(random.below(10) == 0);
        format!("c{},{},{signal},{}\n", random.below(40), random.unit(), ["no", "yes"][class])
    };
    "code,jitter,signal,class\n".to_owned() + &(0..rows).map(row).collect::<String>()
}

/// An attribute's share in per cent, from what `show` prints.
pub fn importance(shown: &str, attribute: &str) -> f64 {
    let line = shown
        .lines()
        .map(|line| Vec::from_iter(line.split_whitespace()))
        .find(|words| words.first() == Some(&attribute));
    line.map_or(0.0, |words| words[1].trim_end_matches('%').parse().unwrap())
}

#[test]
fn importance_does_not_favour_columns_with_many_values() {
    let lab = Lab::new("");
    lab.write("train.csv", with_noise_columns(1500, 1));
    lab.write("later.csv", with_noise_columns(1500, 2));
    for kind in ["mlp --set epochs=100", "ann-committee --set members=2", "rule-committee --set members=50"] {
        lab.ok(&format!("train train.csv --algorithm {kind} --out model.json"));
        for flags in ["", "--data later.csv"] {
            let shown = lab.ok(&format!("show model.json {flags}"));
            assert!(importance(&shown, "signal") > 90.0 && shown.contains("Permutation importance"), "{shown}");
        }
    }
}

#[test]
fn a_column_of_huge_or_tiny_numbers_is_learnt_like_any_other() {
    let (lab, random) = (Lab::new(""), &mut Seed::new(1).stream());
    let units: Vec<f64> = (0..120).map(|_| random.unit()).collect();
    for (low, high) in [(-1.7e308, 1.7e308), (1e308, 1.7e308), (0.0, 1e200), (1e-200, 2e-200), (1e-320, 9e-320)] {
        let row = |&unit: &f64| format!("{:e},{}\n", low * (1.0 - unit) + high * unit, unit < 0.5);
        lab.write("train.csv", "x,class\n".to_owned() + &units.iter().map(row).collect::<String>());
        for kind in quick_kinds().filter(|kind| kind.takes(Target::Class) && kind.name() != "prior") {
            lab.ok(&format!("train train.csv --algorithm {} --out model.json", kind.name()));
            let accuracy = lab.json("evaluate model.json train.csv")["accuracy"].as_f64().unwrap();
            assert!(accuracy > 0.9, "{} from {low:e} to {high:e}: {accuracy}", kind.name());
            assert!(!lab.ok("show model.json").contains(&"0".repeat(30)));
        }
    }
}
