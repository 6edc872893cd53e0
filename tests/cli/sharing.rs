//! A study among colleagues: `--reuse`, `--expect` and `bundle`.

use crate::harness::Lab;
use crate::programs::{PRIOR, RUN, STUDY, lab, set_script};

const HEAD: &str = "protocol.folds = 2\n[[dataset]]\npath = 'iris.csv'\n";

fn with(algorithms: &[&str]) -> String {
    HEAD.to_owned() + &String::from_iter(algorithms.iter().map(|own| format!("[[algorithm]]\n{own}\n")))
}

fn unpack(lab: &Lab) {
    zip::ZipArchive::new(std::fs::File::open(lab.path("paper.zip")).unwrap())
        .unwrap()
        .extract(lab.path("far"))
        .unwrap();
}

/// The bundle's one command, with this program on the path.
const AGAIN: &str = "PATH=$(dirname \"$0\"):$PATH sh far/run.sh 2>&1";

#[test]
fn runs_are_reused_by_their_keys_and_never_by_their_names() {
    let tuned = |values: &str| format!("name = 'tuned'\nkind = 'ant-miner'\ninner_folds = 2\ntune.min_rows = {values}");
    let lab = Lab::new(&with(&["name = 'A'\nkind = 'clus-hmc'", "name = 'B'\nkind = 'prior'", &tuned("[2, 9]")]));
    lab.ok("run study.toml --out theirs");
    let before = lab.files("theirs");
    lab.write(
        "study.toml",
        with(&["name = 'A'\nkind = 'ant-miner'", "name = 'tree'\nkind = 'clus-hmc'", &tuned("[2, 9, 30]")]),
    );
    let said = lab.exits(0, "run study.toml --out ours --reuse theirs").1;
    for words in ["2 runs taken from theirs", "2 already finished", "2 runs of A in theirs only share its name"] {
        assert!(said.contains(words), "{said}");
    }
    assert!(lab.read("ours/results.csv") == lab.results("", "") && lab.files("theirs") == before);
    let inner = |folder| {
        let sql = "SELECT total(cpu_seconds) FROM runs WHERE run LIKE '%inner%' AND run NOT LIKE '%min_rows_:30%'";
        lab.database(folder).query_row(sql, [], |row| row.get::<_, f64>(0)).unwrap()
    };
    assert!(inner("theirs") > 0.0 && (inner("ours") - inner("theirs")).abs() < 1e-12);
    lab.ok("report ours");
    lab.fails(2, "run study.toml --out new --reuse nowhere", "no study is here");

    lab.shell("tail -n +2 theirs/results.csv | cat ours/results.csv - >both.csv");
    lab.fails(2, "compare both.csv --metric accuracy", "`A` has another score for this run at line");
}

#[test]
fn an_expectation_says_what_differs() {
    let lab = Lab::new(&with(&["kind = ['prior', 'clus-hmc']"]));
    let results = lab.results("", "");
    lab.write("same.csv", results.replace('\n', "\r\n"));
    assert!(lab.ok("run study.toml --out out --expect same.csv").contains("values are as expected"));
    lab.write(
        "other.csv",
        results.replace("prior,0,1,accuracy,0.3", "prior,0,1,accuracy,0.4") + "wine,prior,0,0,accuracy,1\n",
    );
    let said = lab.exits(1, "run study.toml --out out --expect other.csv").1;
    assert!(said.contains("prior on iris: of 16 values, 1 differ, most of all a `accuracy` of 0.33"), "{said}");
    assert!(said.contains("prior on wine: of 1 value, 1 missing") && !said.contains("clus-hmc on"), "{said}");
    lab.fails(2, "run study.toml --out out --expect iris.csv", "must be a study's results.csv");
    lab.fails(2, "run study.toml --out out --expect out/results.csv", "results.csv");
}

#[test]
fn a_bundle_runs_again_with_nothing_but_itself() {
    let lab = lab("", ". ./prior.sh");
    lab.write("prior.sh", PRIOR);
    lab.shell("mkdir 'my study'; mv mine.sh prior.sh 'my study'");
    let more = format!("[[dataset]]\npath = '{}'\n[[algorithm]]\nkind = 'ant-miner'", lab.path("wine.csv").display());
    lab.write("my study/s.toml", STUDY.replace("iris.csv", "../iris.csv") + &more);
    lab.shell("eciton run 'my study/s.toml' --out out --allow-programs");
    assert!(lab.ok("bundle out --to paper.zip --without-eciton").contains("4 files"));
    unpack(&lab);
    lab.shell("rm -r 'my study' iris.csv wine.csv");
    assert!(
        lab.shell(AGAIN).contains("are as expected")
            && lab.read("far/results/results.csv") == lab.read("out/results.csv")
    );
    assert!(!lab.shell("grep -rl \"$PWD\" far/study far/README.md far/run.sh || true").contains("far"));

    lab.shell("sed -i '2,9d' far/study/iris.csv");
    let said = lab.shell(&format!("{AGAIN} || true"));
    assert!(said.contains("ant-miner on iris: of") && !said.contains("on wine: of"), "{said}");
}

#[test]
fn a_bundle_holds_only_what_gave_the_results() {
    let lab = lab(STUDY, PRIOR);
    lab.ok(RUN);
    lab.fails(2, "bundle out --to iris.csv", ".zip");
    lab.shell("mkdir moved; mv mine.sh iris.csv moved");
    lab.fails(2, "bundle out --to paper.zip", "name it with --from");
    lab.ok("bundle out --to paper.zip --from moved --without-eciton");
    lab.shell("mv moved/* .");
    set_script(&lab, "exit 1");
    lab.fails(2, "bundle out --to new.zip", "mine.sh has changed since the study ran");
    lab.exits(1, RUN);
    lab.fails(2, "bundle out --to new.zip", "2 of its runs have not finished");
    assert!(!lab.path("new.zip").exists());
}
