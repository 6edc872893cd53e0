//! No command replaces a file that it reads, and a study replaces none that it has not written.

use eciton_formats::catalog::matching;

use crate::harness::Lab;

/// The line of bash ends with status 2 and this message, and no file has changed.
#[track_caller]
fn refuses(lab: &Lab, line: &str, says: &str) {
    let before = lab.files(".");
    // Outside the lab, a token that the command makes is no change.
    let state = tempfile::tempdir().unwrap();
    let errors =
        lab.shell(&format!("export XDG_STATE_HOME={}; {{ {line}; }} 2>&1; test $? = 2", state.path().display()));
    assert!(errors.contains(says) && lab.files(".") == before, "{line}\n{errors}");
}

#[test]
fn an_input_is_no_output_under_any_of_its_names() {
    let lab = Lab::new("");
    lab.ok("train iris.csv --algorithm prior --out model.json");
    lab.write("summary.md", "dataset,a,b\nx,1,2\ny,3,5\n");
    lab.write("edges.csv", "a,b\na,c\n");
    lab.write("terms.csv", "x,terms\n1,b\n2,c\n");
    let made = rcgen::generate_simple_self_signed(["127.0.0.1".to_owned()]).unwrap();
    lab.write("cert.pem", made.cert.pem());
    lab.write("key.pem", made.signing_key.serialize_pem());
    lab.shell("ln iris.csv hard.csv && ln -s iris.csv soft.csv && ln model.json same.json");
    let iris = &matching("uci/iris")[0].files[0].path;
    lab.shell(&format!("mkdir uci && cp iris.csv {iris}"));
    for line in [
        "predict model.json - --out iris.csv < iris.csv",
        "predict model.json - --out soft.csv < hard.csv",
        "predict model.json /dev/stdin --out iris.csv < iris.csv",
        "predict model.json iris.csv --out hard.csv",
        "predict model.json iris.csv --out uci/../same.json",
        "predict model.json iris.csv >> iris.csv",
        "train - --algorithm prior --out iris.csv < iris.csv",
        "train terms.csv --hierarchy - --algorithm prior --out edges.csv < edges.csv",
        "train iris.csv --algorithm prior --listen 0 --tls-cert cert.pem --tls-key key.pem --out key.pem",
        &format!("train uci/iris --data-dir . --algorithm prior --out {iris}"),
        "data export - --to iris.csv < iris.csv",
        "export model.json --to same.json",
        "compare - --out . < summary.md",
    ] {
        refuses(&lab, &format!("eciton {line}"), "it is also an input");
    }
}

const STUDY: &str = "keep = ['models', 'predictions']
protocol.folds = 2
[[algorithm]]
kind = 'prior'
[[dataset]]
name = 'flowers'
path = 'iris.csv'
";
const NOT_OURS: &str = "Eciton did not write the file that is there";

#[test]
fn a_study_replaces_none_of_its_inputs() {
    for name in ["results.csv", "summary.csv", "folds.csv"] {
        let lab = Lab::new(&STUDY.replace("iris.csv", name));
        lab.write(name, lab.read("iris.csv"));
        refuses(&lab, "eciton run study.toml --out .", "it is also an input");
    }
    // Not even one that it has written itself.
    let lab = Lab::new(STUDY);
    lab.ok("run study.toml --out out");
    let predictions = "[[dataset]]\npath = 'out/predictions/flowers/prior/repeat0-fold0.csv'\ntarget = 'truth'";
    for study in [
        format!("{STUDY}[[published]]\npath = 'out/summary.csv'"),
        format!("[[algorithm]]\nkind = 'prior'\n{predictions}"),
    ] {
        lab.write("study.toml", study);
        refuses(&lab, "eciton run study.toml --out out", "it is also an input");
    }
}

#[test]
fn a_study_replaces_no_file_that_it_has_not_written() {
    for name in ["report.html", "tables/datasets.tex", "models/flowers/prior/repeat0-fold1.json", "study.files"] {
        let lab = Lab::new(STUDY);
        lab.shell(&format!("mkdir -p $(dirname out/{name}) && echo mine > out/{name}"));
        refuses(&lab, "eciton run study.toml --out out", NOT_OURS);
        refuses(&lab, "eciton coordinator study.toml --out out --listen 0 --wait 1ms", NOT_OURS);

        lab.shell(&format!("rm out/{name} && eciton run study.toml --out out && echo mine > out/{name}"));
        refuses(&lab, "eciton run study.toml --out out", NOT_OURS);
        refuses(&lab, "eciton report out", NOT_OURS);
    }
    let lab = Lab::new(STUDY);
    lab.write("study.db.new", "mine");
    refuses(&lab, "eciton run study.toml --out .", NOT_OURS);
    lab.shell("eciton run study.toml --out out && echo '% my edit' >> out/tables/summary.tex");
    refuses(&lab, "eciton report out", NOT_OURS);
    lab.shell("rm out/tables/summary.tex && ln -s ../wine.csv out/results.csv -f");
    refuses(&lab, "eciton report out", NOT_OURS);
}

#[test]
fn a_comparison_replaces_no_file_that_it_has_not_written() {
    let lab = Lab::new(STUDY);
    lab.write("table.csv", "dataset,a,b\nx,0.9,0.8\ny,0.7,0.6\n");
    lab.shell("mkdir paper && echo mine > paper/summary.tex");
    refuses(&lab, "eciton compare table.csv --out paper", NOT_OURS);
    lab.shell("rm paper/summary.tex && eciton compare table.csv --out paper && eciton compare table.csv --out paper");
    lab.shell("echo '% my edit' >> paper/pairs.tex");
    refuses(&lab, "eciton compare table.csv --out paper", NOT_OURS);
    lab.shell("eciton run study.toml --out out && eciton compare table.csv --out out && test -s out/results.csv");
    lab.shell("eciton report out && test -s out/pairs.tex");
}

#[test]
fn an_edited_study_removes_only_its_own_files_even_in_a_folder_with_no_list_of_them() {
    for has_list in [true, false] {
        let lab = Lab::new(STUDY);
        lab.ok("run study.toml --out out");
        let mine = [
            "tuning.csv",
            "tables/mine.tex",
            "models/flowers/prior/repeat0-fold1.json",
            "predictions/a/b/repeat7-fold7.csv",
        ];
        lab.shell(&format!("mkdir -p out/predictions/a/b out/models/c/d; {has_list} || rm out/study.files"));
        mine.iter().for_each(|name| lab.write(&format!("out/{name}"), "mine"));
        lab.write("study.toml", STUDY.replace("'prior'", "'clus-hmc'"));
        lab.ok("run study.toml --out out");
        assert!(
            mine.iter().all(|name| lab.read(&format!("out/{name}")) == "mine") && lab.path("out/models/c/d").exists()
        );
        assert!(!lab.path("out/predictions/flowers/prior").exists());
        assert!(!lab.path("out/models/flowers/prior/repeat0-fold0.json").exists());
    }
}

#[test]
fn a_write_that_is_cut_short_leaves_no_file_that_seems_a_users() {
    let lab = Lab::new(STUDY);
    lab.shell("eciton run study.toml --out out && rm -r out/*.csv out/report.html out/study.files");
    // The CSV files fit under this limit, and the page does not.
    lab.spawn_limited("-f 16", "report out").exits(1);
    assert!(lab.path("out/results.csv").exists() && !lab.path("out/report.html").exists());
    lab.ok("report out");
}
