//! Data that would flatter or spoil a study's scores.

use crate::harness::Lab;

fn study_of(file: &str, keys: &str) -> Lab {
    let lab = Lab::with_reported();
    let dataset = format!("[[dataset]]\npath = '{file}'\n{keys}");
    lab.write("study.toml", format!("protocol.folds = 3\n{dataset}\n[[algorithm]]\nkind = ['clus-hmc', 'prior']"));
    lab
}

fn accuracy(lab: &Lab) -> f64 {
    lab.sum("out/summary.csv", "clus-hmc")
}

fn verdict(lab: &Lab) -> String {
    lab.read("out/report.html").lines().find(|line| line.contains("id=\"verdict\"")).unwrap().into()
}

#[test]
fn an_identifier_is_left_out_unless_it_is_given_a_type() {
    let lab = study_of("identifier.csv", "");
    lab.fails(0, "run study.toml --out out", "`patient_no` is an identifier by its name and its values");
    assert!(accuracy(&lab) < 0.65 && lab.read("out/report.html").contains("is an identifier by its name"));
    lab.fails(0, "report out", "is an identifier by its name");
    lab.ok("train identifier.csv --algorithm clus-hmc --out model.json");
    lab.ok("predict model.json identifier.csv --id patient_no");
    assert!(!lab.read("model.json").contains("patient_no"));

    let lab = study_of("identifier.csv", "types.patient_no = 'numeric'");
    lab.ok("run study.toml --out out");
    assert!(accuracy(&lab) > 0.95 && verdict(&lab).contains("looks like an identifier, so scores may be too good"));
}

#[test]
fn the_verdict_names_a_leak_and_its_cure() {
    for (file, cause, cure, cured) in [
        ("repeated-rows.csv", "repeat an earlier row", "--group", "group = 'a'"),
        ("target-copy.csv", "gives the target away", "--ignore", "ignore = ['outcome_code']"),
    ] {
        let lab = study_of(file, "");
        let printed = lab.ok("run study.toml --out out");
        for text in [printed, verdict(&lab), lab.read("out/tables/summary.md")] {
            assert!(text.contains(cause) && text.contains(cure), "{text}");
        }
        let lab = study_of(file, cured);
        assert!(!lab.ok("run study.toml --out out").contains("Beware") && accuracy(&lab) < 0.65, "{file}");
    }
}

#[test]
fn sound_data_gets_no_warning() {
    let lab = Lab::new("");
    // Few coarse columns repeat by nature, and so will new rows.
    let coarse = (0..600).map(|row| format!("{},{},{},{}\n", row % 3, row % 4, row % 5, row % 3 + row % 4 > 2));
    lab.write("coarse.csv", "a,b,c,y\n".to_owned() + &String::from_iter(coarse));
    for file in ["coarse.csv", "iris.csv", "wine.csv", "breast-cancer.csv", "diabetes.csv --task regression"] {
        assert_eq!(lab.exits(0, &format!("data inspect {file}")).1, "", "{file}");
    }
}

#[test]
fn far_outliers_get_a_notice_with_their_line() {
    let lab = Lab::with_reported();
    for (file, flags, number) in [("huge-target.csv", "--task regression", "99999"), ("outliers.csv", "", "9999")] {
        let line = 1 + lab.read(file).lines().position(|line| line.contains(number)).unwrap();
        let train = format!("train {file} {flags} --algorithm prior --out model.json");
        lab.fails(0, &train, &format!("has {number} in line {line}"));
        assert!(!lab.exits(0, &format!("{train} --missing {number}")).1.contains("outlier"));
    }
}

#[test]
fn the_rows_of_one_gene_share_a_fold() {
    let lab = study_of("genes.csv", "annotations = 'terms.csv'");
    let rows = (0..60).map(|row| format!("g{},{}\n", row / 2, row as f64 / 7.0));
    lab.write("genes.csv", "gene,x\n".to_owned() + &String::from_iter(rows));
    lab.write("terms.csv", String::from_iter((0..30).map(|gene| format!("g{gene},GO:000000{}\n", gene % 3))));
    lab.fails(0, "run study.toml --out out", "with the same gene: 30 rows");
    let folds = lab.read("out/folds.csv");
    let folds = Vec::from_iter(folds.lines().skip(1).map(|line| line.rsplit(',').next()));
    assert!(folds.len() == 60 && folds.chunks(2).all(|pair| pair[0] == pair[1]), "{folds:?}");
}

#[test]
fn an_amount_that_only_bad_loans_have_gives_the_target_away() {
    let lab = Lab::new("");
    let rows = (0..100).map(|row| format!("{},{}\n", row * usize::from(row % 4 == 3), row % 4 == 3));
    lab.write("loans.csv", "written_off,bad\n".to_owned() + &String::from_iter(rows));
    lab.fails(0, "data inspect loans.csv", "`written_off` gives the target away");
}
