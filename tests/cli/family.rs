//! Unordered rules and multiway trees, as users read them.

use crate::harness::Lab;

/// Red rows are `a` and green ones `b`. Blue ones are `b` if they are small, and otherwise `c`.
fn trained(algorithm: &str) -> Lab {
    let lab = Lab::new("");
    let groups =
        [("red,1,a", 20), ("red,5,a", 20), ("green,1,b", 10), ("green,5,b", 10), ("blue,1,b", 15), ("blue,5,c", 25)];
    lab.write(
        "train.csv",
        "colour,size,class\n".to_owned() + &groups.map(|(row, times)| format!("{row}\n").repeat(times)).concat(),
    );
    lab.write("new.csv", "colour,size\nblue,5\n,5\npurple,\n");
    lab.ok(&format!("train train.csv --algorithm {algorithm} --out model.json"));
    lab
}

fn predicted(lab: &Lab) -> Vec<Vec<String>> {
    let lines = lab.ok("predict model.json new.csv --explain");
    lines.lines().skip(1).map(|line| line.split(',').map(String::from).collect()).collect()
}

#[test]
fn a_tree_has_a_branch_for_each_value_and_shares_a_row_that_lacks_one() {
    let lab = trained("ant-tree-miner");
    let shown = lab.ok("show model.json");
    let tree = "colour = blue\n|   size <= 1: b (1.00)  [15 rows]\n|   size > 1: c (1.00)  [25 rows]\ncolour = green: b (1.00)  [20 rows]\n";
    assert!(shown.contains(tree) && shown.contains("4 leaves"), "{shown}");
    let rows = predicted(&lab);
    assert_eq!(rows[0], ["c", "0", "0", "1", "IF colour = blue AND size > 1"]);
    assert_eq!(rows[1][..4], ["a", "0.4", "0.2", "0.4"]);
    assert!(rows[1][4].ends_with("| 0.40 of IF colour = red | 0.20 of IF colour = green"), "{rows:?}");
    let is_near = |(found, expected): (&String, f64)| (found.parse::<f64>().unwrap() - expected).abs() < 1e-12;
    assert!(rows[2][1..].iter().zip([0.4, 0.35, 0.25]).all(is_near), "{rows:?}");
    let by_rule = &lab.json("evaluate model.json train.csv --tables")["by_rule"];
    assert_eq!([0, 1, 2, 3].map(|leaf| by_rule[leaf]["rows"].as_u64()), [15, 25, 20, 40].map(Some));
}

#[test]
fn unordered_rules_each_have_all_their_rows_and_say_how_a_conflict_is_settled() {
    for (conflict, says) in [("confidence", "strength 0.953"), ("frequency", "40.0 votes")] {
        let lab = trained(&format!("cant-miner-unordered --set conflict={conflict}"));
        let shown = lab.ok("show model.json");
        let first =
            format!(" 1. IF colour = red\n    THEN a (1.00)  [40 rows, 40.0%, precision 1.00, lift 2.50]  {says}\n");
        assert!(shown.contains(&first) && shown.contains("The rules have no order"), "{shown}");
        let rows = predicted(&lab);
        assert!(rows[0][0] == "c" && rows[0][4].contains("colour = blue"), "{rows:?}");
        assert!(rows[2][..4] == ["a", "0.4", "0.35", "0.25"] && rows[2][4].ends_with("OTHERWISE"), "{rows:?}");
        let evaluated = lab.json("evaluate model.json train.csv --tables");
        assert_eq!(evaluated["accuracy"], 1.0);
        assert!(evaluated["by_rule"].as_array().unwrap().iter().all(|rule| rule["rows"] == rule["training_rows"]));
    }
}

#[test]
fn a_damaged_set_or_tree_is_refused() {
    for (kind, from, to) in [
        ("ant-tree-miner", "\"below\":2", "\"below\":9"),
        ("ant-tree-miner", "\"below\":0", "\"below\":1"),
        ("ant-tree-miner", "\"share\":0.2", "\"share\":2"),
        ("cant-miner-unordered", "\"strength\":[", "\"strength\":[1,"),
        ("cant-miner-unordered", "\"class\":2", "\"class\":3"),
    ] {
        let lab = trained(kind);
        lab.write("model.json", lab.read("model.json").replacen(from, to, 1));
        lab.fails(2, "predict model.json new.csv", "damaged");
    }
}

#[test]
fn rules_of_different_qualities_cannot_be_ranked() {
    let line = "train iris.csv --algorithm cant-miner-unordered --set conflict=quality --out model.json";
    let lab = Lab::new("");
    for line in [line, "train iris.csv --algorithm ant-miner-ma --set quality=chosen --out model.json"] {
        lab.fails(2, line, "`quality` cannot be \"chosen\"");
    }
}
