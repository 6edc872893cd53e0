//! `rule-list` and `scorecard`, as users read them.

use eciton_colony::Seed;

use crate::harness::Lab;

/// The class is `in` for doses from 0.301 to 0.7 but for one colour, and wherever the dose is missing.
fn planted(algorithm: &str) -> Lab {
    let (lab, random) = (Lab::new(""), &mut Seed::new(1).stream());
    let row = |_| {
        let (dose, colour) =
            (random.below(22) as f64 / 20.0 + 0.003, ["red", "green", "blue", "grey"][random.below(4)]);
        let class = if dose > 1.0 || (0.33..0.72).contains(&dose) && colour != "red" { "in" } else { "out" };
        format!("{},{colour},{class}\n", if dose > 1.0 { String::new() } else { dose.to_string() })
    };
    lab.write("train.csv", "dose,colour,class\n".to_owned() + &String::from_iter((0..600).map(row)));
    lab.write("new.csv", "dose,colour\n0.5,purple\n0.5,red\n,red\n0.9,\n");
    lab.ok(&format!("train train.csv --algorithm {algorithm} --out model.json"));
    lab
}

#[test]
fn rules_have_ranges_and_short_cuts_and_say_what_a_missing_value_does() {
    for kind in ["rule-list", "scorecard"] {
        let lab = planted(kind);
        let shown = lab.ok("show model.json");
        assert!(shown.contains("0.33 < dose <= 0.73") || shown.contains("dose <= 0.33"), "{shown}");
        assert!(shown.contains("missing") && shown.contains("precision") && shown.contains("lift"), "{shown}");
        assert_eq!(lab.json("evaluate model.json train.csv")["accuracy"], 1.0, "{shown}");
        let predicted = lab.ok("predict model.json new.csv");
        assert_eq!(
            Vec::from_iter(predicted.lines().skip(2).flat_map(|line| line.split(',').next())),
            ["out", "in", "out"]
        );
    }
}

#[test]
fn explained_points_add_up_to_the_probability() {
    let lab = Lab::new("");
    lab.ok("train breast-cancer.csv --algorithm scorecard --positive malignant --out model.json");
    let explained = lab.ok("predict model.json breast-cancer.csv --explain");
    assert!(explained.starts_with("prediction,benign,malignant,points\n"));
    for line in explained.lines().skip(1) {
        let cells = Vec::from_iter(line.split(','));
        let mut points =
            Vec::from_iter(cells[3].split("; ").map(|part| part.rsplit(' ').next().unwrap().parse::<f64>().unwrap()));
        let (total, probability) = (points.pop().unwrap(), cells[2].parse::<f64>().unwrap());
        assert!(points.len() > 2 && (points.iter().sum::<f64>() - total).abs() < 1e-4, "{line}");
        assert!((1.0 / (1.0 + (-total).exp()) - probability).abs() < 1e-5, "{line}");
    }
}

#[test]
fn whole_points_come_with_a_table_of_probabilities() {
    let lab = planted("scorecard --set whole_points=true --set max_points=5");
    let shown = lab.ok("show model.json");
    assert!(shown.contains("\ntotal ") && shown.contains("\nprobability "), "{shown}");
    assert_eq!(lab.json("evaluate model.json train.csv")["accuracy"], 1.0, "{shown}");
}

#[test]
fn a_model_that_code_cannot_hold_is_refused() {
    let lab = planted("mlp --set epochs=1");
    lab.fails(2, "export model.json --to model.sql", "`mlp` exports to .onnx");
    lab.write("cases.csv", "a,a,class\n".to_owned() + &"1,5,x\n2,5,y\n".repeat(20));
    lab.ok("train cases.csv --algorithm rule-list --out model.json");
    lab.fails(2, "export model.json --to model.py", "could not tell `a` from another column");
}

#[test]
fn no_line_stands_twice_and_each_predicted_label_is_explained() {
    let lab = Lab::new("");
    lab.write("rows.csv", "x,a,b\n".to_owned() + &"on,1,1\noff,0,0\n".repeat(50));
    assert!(lab.ok("train rows.csv --ignore a --algorithm scorecard --out model.json").contains(" 1 rule,"));
    lab.ok("train rows.csv --labels a,b --algorithm scorecard --out model.json");
    let explained = lab.ok("predict model.json rows.csv --explain");
    assert!(explained.contains(",for a: start ") && explained.contains(" | for b: start "), "{explained}");
}

#[test]
fn a_card_of_many_classes_names_only_a_few_on_each_line() {
    let lab = Lab::new("");
    lab.write(
        "many.csv",
        "x,y\n".to_owned() + &String::from_iter((0..400).map(|row| format!("{row},k{}\n", row / 10))),
    );
    lab.ok("train many.csv --algorithm scorecard --type x=numeric --set iterations=1 --out card.json");
    let shown = lab.ok("show card.json");
    assert!(shown.contains("that it moves most") && shown.lines().all(|line| line.len() < 200), "{shown}");
}
