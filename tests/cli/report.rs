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

#[test]
fn every_kind_of_rule_recurs_with_its_outcome() {
    let dataset = |keys: &str| format!("protocol.folds = 8\n[[dataset]]\n{keys}\n[[algorithm]]\nkind = ");
    let (number, tree) = ("path = 'diabetes.csv'\ntask = 'regression'", "path = 'generated-hierarchy.arff'");
    let short = "\nrule_length = 1\nmax_terms = 12\nevaluations = 1\nbins = 4";
    for (keys, kind, outcome) in [
        ("path = 'wine.csv'", format!("'scorecard'{short}\nnumbers = false"), " to the log-odds of "),
        (number, format!("'rule-list'{short}"), " THEN progression = "),
        (tree, format!("'scorecard'{short}\nnumbers = false"), " THEN add "),
        (tree, "'hm-ant-miner'\nmax_terms = 1".into(), " (0."),
    ] {
        let lab = Lab::new(&(dataset(keys) + &kind));
        lab.ok("run study.toml --out out");
        let rules = table(&lab.read("out/report.html"), "rules-0-0");
        assert!(
            rules[1..].iter().all(|row| row[0].contains(" THEN "))
                && rules[1..].iter().any(|row| row[0].contains(outcome)),
            "{rules:?}"
        );
    }
}

#[test]
fn each_row_names_its_metric_and_sizes_are_terms() {
    let lab = Lab::new(&format!(
        "{IRIS}[[dataset]]\npath = 'diabetes.csv'\ntask = 'regression'\n[[algorithm]]\nkind = ['rule-list', 'scorecard']\nevaluations = 1"
    ));
    let (said, page) = (lab.ok("run study.toml --out out"), lab.read("out/report.html"));
    let way = "Higher is better for accuracy, and lower for rrmse.";
    assert!(said.contains(way) && page.contains(way) && table(&page, "summary")[2][0] == "diabetes (rrmse)");
    assert!(
        lab.read("out/tables/sizes.md").contains("(terms) |") && !lab.read("out/tables/sizes.md").contains("(rules)")
    );
}

#[test]
fn predicted_against_actual_keeps_its_units_and_the_worst_error() {
    let lab = Lab::new(
        "protocol.folds = 2\n[[dataset]]\npath = 'p.csv'\ntask = 'regression'\n[[algorithm]]\nkind = ['clus-hmc', 'prior']",
    );
    let rows = (0..1000)
        .map(|row| format!("{},{}\n", row % 97, if row == 500 { 4_900_000 } else { 10_000 * (row % 97) + row }));
    lab.write("p.csv", format!("size,price\n{}", String::from_iter(rows)));
    lab.ok("run study.toml --out out");
    let page = lab.read("out/report.html");
    assert_eq!(page.matches("A sample of 200 of the 1000 test rows.").count(), 2);
    assert_eq!(page.matches("text-anchor=\"end\">5000000</text>").count(), 2);
}

#[test]
fn settings_get_columns_and_figures_and_comparable_searches_share_one() {
    let fanned = "[[algorithm]]\nkind = 'ant-miner'\nants = [2, 7]\nquality = ['variance', 'distance']";
    let lab = Lab::new(&format!("{IRIS}{fanned}\n[[algorithm]]\nkind = 'clus-hmc'\ntune.min_rows = [2, 30]"));
    lab.ok("run study.toml --out out");
    let settings = lab.read("out/tables/settings.csv");
    assert!(
        settings.starts_with("algorithm,kind,ants,quality,mean accuracy")
            && settings.contains(",ant-miner,7,distance,0."),
        "{settings}"
    );
    let tuning = lab.read("out/tuning.csv");
    assert!(tuning.contains(",chosen,setting.min_rows\n") && tuning.ends_with(",30\n"), "{tuning}");
    let page = lab.read("out/report.html");
    let titles = Vec::from_iter(page.split("<title>").filter_map(|rest| Some(rest.split_once("</title>")?.0)));
    for title in ["Score against ants", "Score against quality", "Score against min_rows, iris: clus-hmc tuned"] {
        assert!(titles.contains(&title), "{titles:?}");
    }
    let shared = titles.iter().filter(|title| title.starts_with("Convergence"));
    assert_eq!(
        Vec::from_iter(shared.map(|title| (title.matches("variance").count(), title.matches("distance").count()))),
        [(2, 0), (0, 2)]
    );
}

#[test]
fn a_users_own_pdf_is_left_in_its_place() {
    let lab = Lab::new(&format!("{IRIS}[[algorithm]]\nkind = ['prior', 'clus-hmc']\n"));
    lab.ok("run study.toml --out out");
    assert!(std::fs::read(lab.path("out/tables/scores.pdf")).unwrap().starts_with(b"%PDF"));
    lab.write("out/tables/scores.pdf", "mine");
    lab.fails(0, "report out", "scores.pdf is not Eciton's, and is left as it is");
    assert_eq!(lab.read("out/tables/scores.pdf"), "mine");
}

#[test]
fn of_a_large_model_only_the_text_is_stored_until_it_is_kept() {
    let study = "protocol.folds = 2\n[[dataset]]\npath = 'diabetes.csv'\ntask = 'regression'\n[[algorithm]]\nkind = 'rule-committee'\nmembers = 500\nmin_rows = 1";
    let lab = Lab::new(study);
    let stored =
        || lab.database("out").query_row("SELECT count(*) FROM models", [], |row| row.get::<_, u32>(0)).unwrap();
    lab.ok("run study.toml --out out");
    lab.fails(0, "run study.toml --out out", "2 already finished");
    assert!(stored() == 0 && lab.read("out/report.html").contains("A committee of 500 members"));
    lab.write("study.toml", format!("keep = ['models']\n{study}"));
    lab.fails(0, "run study.toml --out out", "0 already finished");
    assert!(stored() == 2 && lab.read("out/report.html").contains("A committee of 500 members"));
}
