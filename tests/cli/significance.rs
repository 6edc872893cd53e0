//! The tests that a study or `compare` makes, and what they say of their own limits. tests/outside checks their numbers.

use crate::harness::Lab;
use crate::report::table;

const WINE: &str = "[[dataset]]\npath = 'wine.csv'\n[[algorithm]]\nkind = ['ant-miner', 'clus-hmc', 'prior']\n";

#[test]
fn one_dataset_is_tested_over_its_folds() {
    let lab = Lab::new(&format!("protocol = {{ folds = 5, repeats = 2, reshuffle = false }}\n{WINE}"));
    let (said, page) = (lab.ok("run study.toml --out out"), lab.read("out/report.html"));
    assert!(
        said.contains("The corrected t-test over 5 folds, with Holm's steps at 0.05, tells 2 of 3 pairs apart"),
        "{said}"
    );
    assert!(page.contains("The lead was significant over prior, but not over") && page.contains("95% interval"));
    assert!(!lab.path("out/tables/critical-difference.svg").exists() && table(&page, "differences").len() == 4);
    assert!(lab.ok("compare out/results.csv").contains("over 5 folds"));
    // Away from its study, nothing says that the repeats have the same folds.
    lab.write("copy.csv", lab.read("out/results.csv"));
    lab.fails(0, "compare copy.csv", "taken to be of 5-fold cross-validation, with new folds in each repeat");
    lab.write("wide.csv", "Fold,a,b\n1,0.8,0.7\n2,0.9,0.7\n3,0.8,0.8\n");
    assert_eq!(lab.json("compare wide.csv")["test"], "corrected-t");
}

#[test]
fn the_folds_of_one_dataset_give_one_result_in_any_layout() {
    let lab = Lab::new("");
    type Lines = fn(u32, u32, u32) -> String;
    let layouts: [(&str, Lines); 4] = [
        ("dataset,algorithm,repeat,fold,accuracy", |repeat, fold, a| {
            format!("d,a,{repeat},{fold},0.8{a}\nd,b,{repeat},{fold},0.82\n")
        }),
        ("fold,rep,model,accuracy", |repeat, fold, a| format!("{fold},{repeat},a,0.8{a}\n{fold},{repeat},b,0.82\n")),
        ("Resample,a,b", |repeat, fold, a| format!("Fold0{fold}.Rep{repeat},0.8{a},0.82\n")),
        ("repeat,fold,a,b", |repeat, fold, a| format!("{repeat},{fold},0.8{a},0.82\n")),
    ];
    let found = layouts.map(|(header, row)| {
        lab.write(
            "t.csv",
            format!("{header}\n{}", String::from_iter((0..12).map(|run| row(run / 4, run % 4, run * 7 % 10)))),
        );
        lab.fails(0, "compare t.csv", "4-fold cross-validation, with new folds");
        lab.json("compare t.csv")["pairs"].clone()
    });
    assert!(found.iter().all(|pairs| *pairs == found[0]), "{found:?}");
    for (heading, test) in
        [("cv_fold", "corrected-t"), ("Dataset (10-fold CV)", "wilcoxon"), ("error on split", "wilcoxon")]
    {
        lab.write("t.csv", format!("{heading},a,b\nx,0.8,0.7\ny,0.9,0.7\n"));
        assert_eq!(lab.json("compare t.csv")["test"], test, "{heading}");
    }
    lab.write("t.csv", "seed,a,b\n1,0.8,0.7\n2,0.9,0.7\n");
    lab.fails(0, "compare t.csv", "taken for independent datasets");
}

#[test]
fn published_scores_change_every_mean_alike_and_are_no_losses() {
    let published = "[[published]]\npath = 'paper.csv'\npercent = true";
    let study = format!(
        "protocol.folds = 2\n[[dataset]]\npath = 'iris.csv'\n{WINE}[[algorithm]]\nname = 'leafy'\nkind = 'clus-hmc'\nmin_rows = 20\n{published}"
    );
    let lab = Lab::new(&study);
    lab.write("paper.csv", "dataset,J48\nwine,99.9\n");
    lab.ok("run study.toml --out out");
    let page = lab.read("out/report.html");
    let mean =
        |id: &str, column: usize| table(&page, id).into_iter().find(|row| row[0] == "leafy").unwrap()[column].clone();
    assert!(mean("standings", 2) == mean("varied", 3) && page.contains("Published scores have no folds"));
    lab.write("study.toml", format!("metric = 'log_loss'\n{study}"));
    lab.fails(2, "run study.toml --out out", "`log_loss` is never in per cent");
}

#[test]
fn a_study_chooses_its_test_and_its_control_and_computes_nothing_again() {
    let study = format!("protocol.folds = 2\n[[dataset]]\npath = 'iris.csv'\n{WINE}");
    let lab = Lab::new(&study);
    lab.ok("run study.toml --out out");
    lab.write(
        "study.toml",
        format!("{study}[compare]\ntest = 'wilcoxon'\ncontrol = 'prior'\nalpha = 0.1\nrope = 0.05"),
    );
    lab.fails(0, "run study.toml --out out", "12 already finished");
    lab.ok("compare out/summary.csv --test wilcoxon --control prior --alpha 0.1 --rope 0.05 --out same");
    for name in ["pairs.md", "differences.md", "critical-difference.pdf"] {
        let [own, same] =
            ["out/tables", "same"].map(|folder| std::fs::read(lab.path(&format!("{folder}/{name}"))).unwrap());
        assert!(own == same, "{name}");
    }
    assert!(
        lab.read("out/tables/pairs.md")
            .contains("signed-rank test, with Holm's steps at 0.1, tells 0 of 2 others from prior")
    );
    for (keys, says) in
        [("control = 'prio'", "did you mean `prior`"), ("test = 't'", "wilcoxon"), ("rope = -1", "at least 0")]
    {
        lab.write("study.toml", format!("{study}[compare]\n{keys}"));
        lab.fails(2, "run study.toml --out out", says);
    }
}

#[test]
fn seven_wins_of_seven_say_why_they_are_not_enough() {
    let lab = Lab::new("");
    let rows = (1..=7).map(|row| format!("d{row},0.9{row},0.8,0.7{0},0.{row}\n", 8 - row));
    lab.write("t.csv", format!("accuracy,a,b,c,d\n{}", String::from_iter(rows)));
    let said = lab.ok("compare t.csv --test wilcoxon --out tables");
    assert!(
        said.contains(
            "could never have told 6 of the 6 pairs apart: p cannot fall below 0.0156, and had to reach 0.0083"
        ),
        "{said}"
    );
    assert!(lab.read("tables/pairs.md").contains("| a | b | 7 / 0 / 0 | 0.0156 | 0.00833 | cannot tell |"));
    let said = lab.ok("compare t.csv --out tables");
    assert!(said.contains("on 7 of 7 datasets and loses on none, yet the test on mean ranks"), "{said}");
    assert!(lab.read("tables/pairs.md").contains("| **a** | d | 7 / 0 / 0 |"));
}

#[test]
fn fractions_are_not_ranked_against_per_cents() {
    let lab = Lab::new("");
    lab.write("t.csv", "dataset,ours,J48\niris,0.96,94.0\nwine,0.97,93.8\n");
    lab.fails(2, "compare t.csv", "`ours` seems to have fractions, and `J48` per cents");
    lab.ok("compare t.csv --lower-is-better");
}
