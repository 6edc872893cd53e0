//! `compare` on tables as people keep them.

use crate::harness::Lab;

#[test]
fn long_tables_and_notes_give_what_the_plain_table_gives() {
    let lab = Lab::new("");
    lab.write("plain.csv", "dataset,A,B\nd1,3,1\nd2,2,4\nd3,6,5\n");
    let expected = lab.json("compare plain.csv");
    for (table, flags, says) in [
        ("dataset,method,A,B,todo\nd1,see text,3,1,\nd2,,2,4,\nd3,2 runs,6,5,\n", "", "`method` holds no scores"),
        (
            "Data Set;classifier_name;acc\nd1;A;3,0\nd2;A;2\nd3;A;6\nd1;B;1\nd2;B;4\nd3;B;5\nd4;B;9\n",
            "",
            "`d4` has a gap",
        ),
        (
            ",model,task,seed,auc,time\n0,A,d1,1,2,9\n1,A,d1,2,4,9\n2,B,d1,1,1,9\n3,A,d2,1,2,9\n4,B,d2,1,4,9\n5,A,d3,1,6,9\n6,B,d3,1,5,9\n",
            "--metric AUC",
            "different numbers of rows",
        ),
    ] {
        lab.write("table.csv", table);
        assert_eq!(lab.json(&format!("compare table.csv {flags}")), expected, "{table}");
        lab.fails(0, &format!("compare table.csv {flags}"), says);
    }
    lab.fails(2, "compare table.csv", "name one with --metric: auc, time");
    lab.fails(2, "compare table.csv --metric aucc", "did you mean `auc`?");
    lab.fails(2, "compare plain.csv --metric auc", "a row for each score");
    lab.fails(0, "compare plain.csv", "higher scores are taken for better");
    let rows = ["d1,A", "d1,B", "d2,A", "d2,B"].map(|keys| format!("{keys},train,9\n{keys},test,1\n")).concat();
    for (column, says) in [("split", "`train` and one with `test` in `split`"), ("variable", "--metric: train, test")] {
        lab.write("table.csv", format!("dataset,method,{column},value\n{rows}"));
        lab.fails(2, "compare table.csv", says);
    }
    lab.write("table.csv", format!("dataset,method,fold,value\n{}", rows.replace("train", "first")));
    lab.fails(0, "compare table.csv", "the mean of its rows");
    lab.write("table.csv", "who,where,score\nA,d1,1\nA,d2,2\n");
    lab.fails(2, "compare table.csv", "columns named `dataset` and `algorithm`");
    lab.write("table.csv", "dataset,A,B\nd1,3,1\nd2,failed,4\nd3,6,5\n");
    lab.fails(2, "compare table.csv", "line 3: `failed`");
}

#[test]
fn a_studys_results_give_what_its_summary_gives() {
    let datasets = ["iris.csv", "wine.csv", "breast-cancer.csv"].map(|name| format!("[[dataset]]\npath = '{name}'\n"));
    let lab =
        Lab::new(&format!("protocol.folds = 2\n{}[[algorithm]]\nkind = ['clus-hmc', 'prior']", datasets.concat()));
    lab.ok("run study.toml --out out");
    assert_eq!(lab.ok("compare out/results.csv"), lab.ok("compare out/summary.csv"));
    let by_loss = "compare out/results.csv --metric log_loss";
    assert_eq!(lab.json(by_loss), lab.json(&format!("{by_loss} --lower-is-better")));
}

#[test]
fn any_table_gets_a_studys_tables_and_a_control_its_own_pairs() {
    let lab = Lab::new("");
    let rows = String::from_iter((0..12).map(|row| format!("d_{row},9{row}.25,80.5,70,60\n")));
    lab.write("table.csv", format!("dataset,Mine,B,C&D,E\n{rows}"));
    let found = lab.json("compare table.csv --control mine --out paper/tables");
    let pairs = found["pairs"].as_array().unwrap();
    assert!(found["control"] == "Mine" && pairs.len() == 3 && pairs.iter().all(|pair| pair["a"] == "Mine"));
    assert_eq!(pairs[0]["threshold"], 0.05 / 3.0);
    assert!(lab.read("paper/tables/summary.tex").contains("d\\_0 & \\textbf{90.25} & 80.50 & 70.00 & 60.00"));
    assert!(lab.read("paper/tables/pairs.md").contains("tells 2 of 3 others from Mine"));
    assert!(lab.read("paper/tables/critical-difference.svg").contains("A bar holds Mine and"));
    lab.fails(2, "compare table.csv --control Mime", "valid choices: Mine");
    lab.fails(2, "compare table.csv --out table.csv", "is no folder");
    lab.write("paper/study.db", "");
    lab.fails(2, "compare table.csv --out paper/tables", "holds a study's own tables");
}

#[test]
fn a_published_column_is_ranked_and_marked() {
    let datasets = ["iris.csv", "wine.csv", "breast-cancer.csv"].map(|name| format!("[[dataset]]\npath = '{name}'\n"));
    let study = format!("protocol.folds = 2\n{}[[algorithm]]\nkind = ['clus-hmc', 'prior']\n", datasets.concat());
    let lab = Lab::new(&study);
    lab.ok("run study.toml --out out");
    let (results, effects) = (lab.read("out/results.csv"), lab.read("out/tables/vargha-delaney.csv"));
    lab.write("paper.csv", "Data;Old;New\nWine;50;99,7\nIris;50;99,9\nzoo;50;1\n");
    let block = "[[published]]\npath = 'paper.csv'\ncolumn = 'New'\npercent = true";
    lab.write("study.toml", format!("{study}{block}"));
    let (printed, said) = lab.exits(0, "run study.toml --out out");
    assert!(said.contains("12 already finished") && said.contains("New (published) has no score for breast-cancer"));
    assert!(printed.contains("over 2 datasets") && printed.contains("copied from paper.csv"), "{printed}");
    assert!(lab.read("out/results.csv") == results && lab.read("out/tables/vargha-delaney.csv") == effects);
    std::fs::rename(lab.path("paper.csv"), lab.path("moved.csv")).unwrap();
    lab.ok("report out");
    assert!(
        lab.read("out/summary.csv").contains(",0.997\n") && lab.read("out/report.html").contains("New (published)")
    );
    assert_eq!(lab.json("compare out/summary.csv")["ranks"]["New (published)"], 1.0);

    lab.write("other.csv", "Data,New\nzoo,91\n");
    lab.write("fractions.csv", "Data,New\niris,0.9\n");
    lab.write(
        "long.csv",
        "dataset,algorithm,metric,value\niris,New,log_loss,3\niris,Old,log_loss,4\nwine,Old,log_loss,5\n",
    );
    for (from, to, says) in [
        ("moved", "fractions", "fractions already"),
        ("moved", "long", "the table has `log_loss`, and the study `accuracy`"),
        ("percent = true", "", "add `percent = true`"),
        ("'New'", "'Neww'", "did you mean `New`?"),
        ("column = 'New'", "name = 'X'", "only one"),
        ("moved", "other", "the datasets' names"),
        ("moved", "gone", "gone.csv"),
    ] {
        lab.write("study.toml", format!("{study}{}", block.replace("paper", "moved").replace(from, to)));
        lab.fails(2, "run study.toml --out out", says);
    }
}

#[test]
fn several_metrics_side_by_side_are_not_ranked_as_algorithms() {
    let (lab, rows) = (Lab::new(""), "d1,90,12,91,30\nd2,80,14,85,31\nd3,70,11,72,38\n");
    for header in [
        "dataset,C4.5 Acc,C4.5 Time (s),CN2 Acc,CN2 Time (s)",
        "dataset,C4.5,,CN2,\n,Acc,Time,Acc,Time",
        "dataset,auc_tree,size_tree,auc_list,size_list",
    ] {
        lab.write("table.csv", format!("{header}\n{rows}"));
        lab.fails(2, "compare table.csv", "keep the columns of one metric");
    }
    for header in ["a 10 epochs,a 20 epochs,b 10 epochs,b 20 epochs", "a loss=mse,a loss=mae,b loss=mse,b loss=mae"] {
        lab.write("table.csv", format!("dataset,{header}\n{rows}"));
        lab.fails(0, "compare table.csv", "higher scores are taken for better");
    }
    lab.write("table.csv", format!("dataset,a mse,a mae,b mse,b mae,metric\n{}", rows.replace('\n', ",rmse\n")));
    assert_eq!(lab.json("compare table.csv")["better"], "lower");
}
