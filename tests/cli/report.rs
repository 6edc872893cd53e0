//! What the report says and leaves unsaid. How it looks is tested in a browser, in tests/outside.

use crate::harness::Lab;

const IRIS: &str = "protocol.folds = 3\n[[dataset]]\npath = 'iris.csv'\n";

/// The text of each cell of a table on the page.
pub fn table(page: &str, id: &str) -> Vec<Vec<String>> {
    let table = page.split(&format!("<table id=\"{id}\"")).nth(1).expect(id).split("</table>").next().unwrap();
    let text = |cell: &str| String::from_iter(cell.split('<').filter_map(|part| Some(part.split_once('>')?.1)));
    let row = |row: &str| row.split("<t").skip(1).map(text).take_while(|cell| !cell.contains('\n')).collect();
    table.split("<tr>").skip(1).map(|own| row(own.split("</tr>").next().unwrap())).collect()
}

#[test]
fn different_metrics_are_not_averaged_and_a_tie_has_no_winner() {
    let algorithms = "[[algorithm]]\nname = 'a'\nkind = 'clus-hmc'\n[[algorithm]]\nname = 'b'\nkind = 'clus-hmc'";
    let lab = Lab::new(&format!("{IRIS}[[dataset]]\npath = 'generated-hierarchy.arff'\n{algorithms}"));
    let (said, page) = (lab.ok("run study.toml --out out"), lab.read("out/report.html"));
    let summary = table(&page, "summary");
    assert_eq!(Vec::from_iter(summary[3..].iter().map(|row| &row[0])), ["mean accuracy", "mean auprc", "mean rank"]);
    assert!(summary[1][1].starts_with(&summary[3][1]) && summary[2][1].starts_with(&summary[4][1]));
    assert!(said.contains("\nmean accuracy ") && page.contains("a and b tied for the best mean rank"));
    assert!(lab.read("out/tables/pairs.md").contains("| a = b | (a tie) |"));
}

#[test]
fn without_keep_each_dataset_has_its_classes_a_whole_model_and_what_recurs() {
    let miner = "[[algorithm]]\nkind = 'ant-miner'\nmin_rows = 1\nuncovered = 0";
    let lab = Lab::new(&format!("{IRIS}[[dataset]]\npath = 'codes.csv'\n{miner}"));
    let rows = (0..1200).map(|row| format!("v{0},c{0}\n", row % 40));
    lab.write("codes.csv", format!("code,class\n{}", String::from_iter(rows)));
    lab.ok("run study.toml --out out");
    let page = lab.read("out/report.html");
    let counts = table(&page, "confusion-0-0").into_iter().skip(1).flat_map(|row| row[1..4].to_vec());
    assert_eq!(counts.filter_map(|cell| cell.parse::<u32>().ok()).sum::<u32>(), 150);
    assert!(table(&page, "rules-0-0")[1..].iter().any(|row| row[0].ends_with("THEN setosa")));
    assert!(page.contains("\n39. IF code = v") && table(&page, "classes-1").len() == 41);
    assert_eq!(table(&page, "attributes-1-0")[1], ["code", "3", "100%"]);
}

#[test]
fn one_run_against_one_has_no_effect_size() {
    for (kind, has_effect) in [("prior", false), ("rule-committee", true)] {
        let dataset = "[[dataset]]\npath = 'iris.csv'\nvalid = 'valid.csv'\ntest = 'test.csv'";
        let lab = Lab::new(&format!("protocol.repeats = 3\n{dataset}\n[[algorithm]]\nkind = ['clus-hmc', '{kind}']"));
        ["valid.csv", "test.csv"].into_iter().for_each(|name| lab.write(name, lab.read("iris.csv")));
        lab.ok("run study.toml --out out");
        assert_eq!(lab.read("out/tables/vargha-delaney.csv").lines().count() > 1, has_effect);
        assert_eq!(lab.path("out/tables/effect-score.md").exists(), has_effect);
    }
}

#[test]
fn an_edited_study_withdraws_its_tables_and_calls_nothing_best_before_its_time() {
    let lab = Lab::new(&format!("{IRIS}[[algorithm]]\nkind = ['prior', 'clus-hmc']\n"));
    lab.ok("run study.toml --out out");
    lab.write("out/tables/mine.tex", "a user's own");
    let unattended = "coordinator study.toml --out out --listen 0 --wait 1ms";
    let old = lab.read("study.toml");
    lab.write("study.toml", format!("{old}[[dataset]]\npath = 'wine.csv'"));
    lab.fails(1, unattended, "no worker has come");
    assert!(!lab.path("out/folds.csv").exists() && lab.path("out/tables").read_dir().unwrap().count() == 1);
    lab.ok("report out");
    let summary = lab.read("out/tables/summary.md");
    assert!(summary.contains("| mean rank | 2.00 | 1.00 |") && summary.contains("over 1 of 2 datasets"), "{summary}");

    lab.write("study.toml", format!("{old}[[algorithm]]\nkind = 'ant-miner'"));
    lab.fails(1, unattended, "no worker has come");
    lab.ok("report out");
    assert!(!lab.read("out/tables/summary.md").contains("**"));
    assert!(lab.read("out/report.html").contains("No algorithm can be called the best"));
}

#[test]
fn given_folds_and_missing_cells_are_described_as_they_are() {
    let dataset = "protocol.repeats = 2\n[[dataset]]\npath = 'gaps.csv'\nfold = 'part'";
    let lab = Lab::new(&format!("{dataset}\n[[algorithm]]\nkind = 'rule-list'\nedits = 500\niterations = 3"));
    let row = |row: usize| {
        let (a, b) = (row % 11, row % 7);
        let class = if a > 6 && b > 3 { "p" } else { "q" };
        format!("{},{b},{},{class}\n", if a == 10 { String::new() } else { a.to_string() }, row % 3)
    };
    lab.write("gaps.csv", format!("a,b,part,class\n{}", String::from_iter((0..462).map(row))));
    lab.ok("run study.toml --out out");
    let page = lab.read("out/report.html");
    assert!(page.contains("cross-validation on 3 given folds, repeated 2 times on the same folds"));
    let rules = table(&page, "rules-0-0");
    assert!(rules[1][0].contains(" or missing) AND b &gt; 3"), "{rules:?}");
}
