//! The kind `command`, with shell scripts as the programs. `tests/outside` has scikit-learn and Weka.

use std::os::unix::fs::PermissionsExt;

use crate::harness::{Lab, wait_for};

pub const STUDY: &str = "
protocol.folds = 2
[[dataset]]
path = 'iris.csv'
[[algorithm]]
name = 'mine'
kind = 'command'
command = ['./mine.sh', '{train}', '{test}', '{out}']
";
pub const RUN: &str = "TMPDIR=scratch run study.toml --out out --allow-programs";

/// Predicts each class's share of the training rows, as `prior` does.
pub const PRIOR: &str = r#"
awk -F, 'FNR == 1 { next } NR == FNR { rows[$NF]++; all++; next }
    !shares { for (name in rows) { names = names comma name; shares = shares comma sprintf("%.17g", rows[name] / all); comma = "," }
        print names }
    { print shares }' "$1" "$2" >"$3"
"#;

#[test]
fn a_program_can_be_a_part_of_a_blend() {
    let program = "{ kind = 'command', command = ['./mine.sh', '{train}', '{test}', '{out}'] }";
    let (head, _) = STUDY.split_once("kind").unwrap();
    let blends = [program, "'prior'"].map(|part| {
        let lab = lab(&format!("{head}kind = 'blend'\nparts = [{part}, 'rule-list']"), PRIOR);
        if part == program {
            lab.fails(2, "run study.toml --out out", "--allow-programs");
        }
        lab.ok(RUN);
        Vec::from_iter(lab.read("out/results.csv").lines().filter(|line| !line.contains("parts")).map(String::from))
    });
    assert!(blends[0] == blends[1] && blends[0].len() > 10, "{blends:?}");
}

#[test]
fn the_timeout_of_a_part_is_no_part_of_the_key() {
    let study = |timeout: &str| {
        let program =
            format!("{{ kind = 'command', command = ['./mine.sh', '{{train}}', '{{test}}', '{{out}}']{timeout} }}");
        format!("{}kind = 'blend'\nparts = [{program}, 'prior']", STUDY.split_once("kind").unwrap().0)
    };
    let lab = lab(&study(""), PRIOR);
    lab.ok(RUN);
    lab.write("study.toml", study(", timeout = 500"));
    lab.fails(0, RUN, "2 runs, 2 already finished");
}

/// Starts a process in its group and one outside, and notes their numbers and its own.
const SPAWN: &str = "
sleep 999 & echo $! >>pids
setsid sleep 999 & echo $! >>pids
touch \"$TMPDIR/litter\"; echo $$ >>pids
";

pub fn lab(study: &str, script: &str) -> Lab {
    let lab = Lab::new(study);
    std::fs::create_dir(lab.path("scratch")).unwrap();
    set_script(&lab, script);
    lab
}

pub fn set_script(lab: &Lab, script: &str) {
    // Written by another process, since a file that a thread of this one has open cannot be started.
    lab.write("draft", format!("#!/bin/sh\n[ $# = 0 ] || echo $$ >>started\n{script}"));
    lab.shell("cat draft >mine.sh");
    std::fs::set_permissions(lab.path("mine.sh"), PermissionsExt::from_mode(0o755)).unwrap();
}

fn starts(lab: &Lab) -> usize {
    std::fs::read_to_string(lab.path("started")).map_or(0, |started| started.lines().count())
}

fn is_clean(lab: &Lab) -> bool {
    let is_alive = |pid| std::fs::read_to_string(format!("/proc/{pid}/stat")).is_ok_and(|stat| !stat.contains(") Z "));
    !lab.read("pids").lines().any(is_alive) && std::fs::read_dir(lab.path("scratch")).unwrap().count() == 0
}

#[test]
fn a_program_gets_the_folds_and_the_metrics_and_is_marked() {
    let study = format!(
        "keep = ['predictions', 'models']\n{STUDY}version_command = ['./mine.sh']\n[[algorithm]]\nkind = 'prior'"
    );
    let lab = lab(&study, &format!("[ $# = 0 ] && echo 'Mine <1.2>' && exit\ncp \"$2\" test.csv; env >env\n{PRIOR}"));
    let (printed, said) = lab.exits(0, &format!("ECITON_TOKEN=secret-of-some-length {RUN}"));
    let results = lab.read("out/results.csv");
    let of =
        |name: &str| Vec::from_iter(results.lines().filter_map(|line| line.strip_prefix(&format!("iris,{name},"))));
    assert!(of("mine").len() >= 14 && of("mine") == of("prior"), "{results}");
    assert!(lab.path("out/predictions/iris/mine/repeat0-fold1.csv").exists() && said.contains("no model to keep"));
    assert!(
        lab.read("test.csv").lines().skip(1).all(|line| line.ends_with(',')) && !lab.read("env").contains("secret")
    );
    assert!(printed.contains("Outside programs") && printed.contains("Mine <1.2>"));
    assert!(lab.read("out/report.html").contains("Mine &lt;1.2&gt;"));
}

#[test]
fn only_a_change_to_its_script_or_its_command_runs_it_again() {
    let lab = lab(STUDY, PRIOR);
    lab.ok(RUN);
    lab.write("study.toml", format!("{STUDY}timeout = '5m'\nversion_command = ['echo']"));
    lab.fails(0, RUN, "2 already finished");
    lab.shell("mkdir moved; cp -p study.toml mine.sh iris.csv moved");
    lab.fails(0, &RUN.replace("study.toml", "moved/study.toml"), "2 already finished");
    set_script(&lab, &format!("{PRIOR}# changed"));
    lab.fails(0, RUN, "0 already finished");
    assert_eq!(starts(&lab), 4);

    // After an interpreter that is a link, as in a virtual environment; and by a whole path.
    lab.shell("ln -s /bin/sh shell");
    lab.write("study.toml", STUDY.replace("'./mine.sh'", &format!("'./shell', {:?}", lab.path("mine.sh"))));
    for edit in ["# one", "# two"] {
        set_script(&lab, &format!("{PRIOR}{edit}"));
        lab.fails(0, RUN, "0 already finished");
    }
}

#[test]
fn arguments_meet_no_shell_and_can_be_tuned() {
    let study = STUDY.replace("'{out}'", "'{out}', '$(touch hacked); a  b', '{limit}', '{seed}'")
        + "tune.params.limit = [9, 2.5]\ninner_folds = 2";
    let script = r#"echo "$4" >word; echo "$6" >>seeds
        awk -F, -v limit="$5" 'NR == 1 { print "prediction"; next } { print ($3 < limit ? "setosa" : "virginica") }' "$2" >"$3""#;
    let lab = lab(&study, script);
    assert!(lab.ok(RUN).contains("params.limit=2.5 (2)"));
    assert!(lab.read("word") == "$(touch hacked); a  b\n" && !lab.path("hacked").exists());
    // Each fold and each inner fold has its seed, which the candidates share.
    assert_eq!((starts(&lab), std::collections::BTreeSet::from_iter(lab.read("seeds").lines()).len()), (10, 6));
    let results = lab.read("out/results.csv");
    assert!(results.contains("accuracy,0.666") && !results.contains("log_loss"), "{results}");

    set_script(&lab, &format!("[ $5 = 9 ] && exit 4\n{script}"));
    lab.fails(1, &format!("{RUN} --threads 1"), "with params.limit=9 on inner fold");
    assert_eq!(starts(&lab), 10 + 2, "a failed run's other inner runs are dropped");
}

#[test]
fn a_list_in_params_is_a_sweep_that_the_name_can_hold() {
    let study = STUDY.replace("'{out}'", "'{out}', '{a}', '{b}'") + "params = { a = [1, 2], b = 'x' }";
    for (name, expected) in
        [("name = '{params.b}{params.a}'", ["x1", "x2"]), ("name = 'm'", ["m params.a=1", "m params.a=2"])]
    {
        let lab = lab(&study.replace("name = 'mine'", name), &format!("echo $4$5 >>given\n{PRIOR}"));
        lab.ok(RUN);
        assert_eq!(lab.read("out/summary.csv").lines().next(), Some(&*format!("dataset,{}", expected.join(","))));
        assert_eq!(lab.shell("sort given"), "1x\n1x\n2x\n2x\n");
    }
    lab(&study.replace("'mine'", "'{params.c}'"), PRIOR).fails(2, RUN, "`{params.c}`, which is not given");
}

#[test]
fn a_worker_without_the_folder_gets_the_files_as_they_were_at_the_start() {
    let lab = lab(&format!("{STUDY}files = ['note.txt']"), "grep -q kept note.txt && . lib/prior.sh");
    lab.shell("mkdir lib elsewhere; echo kept >note.txt");
    lab.write("lib/prior.sh", PRIOR);
    let alone = lab.results("", "--allow-programs");
    let mut coordinator = lab.spawn("coordinator study.toml --listen 0 --out out --allow-programs --linger 0.5");
    let url = coordinator.url();
    wait_for("the runs", || (lab.json(&format!("status {url}"))["runs"] == 2).then_some(()));
    lab.shell("rm -r mine.sh lib note.txt");
    lab.shell(&format!("cd elsewhere; TMPDIR=../scratch eciton worker {url} --allow-programs"));
    coordinator.exits(0);
    assert!(lab.read("out/results.csv") == alone && lab.shell("ls -A scratch elsewhere | wc -w") == "2\n");
}

#[test]
fn a_fault_fails_the_run_once_with_its_last_words_and_leaves_nothing() {
    for (script, says) in [
        ("seq 100000 >&2; exit 3", "exit status 3; its standard error ends: "),
        ("kill -KILL $$", "was killed by signal 9"),
        ("sleep 999", "ran past its `timeout` of 2s"),
        ("true", "wrote nothing to {out}"),
        ("echo prediction >\"$3\"", "malformed answer: it has 0 lines for 75 test rows"),
    ] {
        let timeout = if script == "sleep 999" { "timeout = 2" } else { "" };
        let lab = lab(
            &format!("{STUDY}{timeout}\n[[algorithm]]\nkind = 'prior'"),
            &format!("{SPAWN}echo oops >&2\n{script}"),
        );
        let said = lab.exits(1, RUN).1;
        assert!(said.contains("2 runs failed") && said.contains(says), "{said}");
        assert!(said.ends_with(if script.starts_with("seq") { "99999 | 100000\n" } else { "oops\n" }), "{said}");
        assert!(starts(&lab) == 2 && is_clean(&lab) && lab.read("out/results.csv").contains("prior"), "{script}");
    }
}

#[test]
fn a_worker_that_is_killed_or_stopped_leaves_nothing_and_another_goes_on() {
    for signal in ["KILL", "TERM"] {
        let lab = lab(STUDY, &format!("[ -z \"$HANG\" ] || {{ {SPAWN} sleep 999; }}\n{PRIOR}"));
        let mut coordinator = lab.spawn("coordinator study.toml --listen 0 --out out --allow-programs --linger 0.5");
        let work = format!("TMPDIR=scratch worker {} --threads 1 --allow-programs", coordinator.url());
        let mut hanging = lab.spawn(&format!("HANG=1 {work}"));
        wait_for("the program", || {
            std::fs::read_to_string(lab.path("pids")).ok().filter(|pids| pids.lines().count() == 3)
        });
        hanging.signal(signal);
        hanging.ends();
        wait_for("the cleaning", || is_clean(&lab).then_some(()));
        lab.ok(&work);
        coordinator.exits(0);
    }
}

#[test]
fn a_worker_on_which_the_program_fails_fails_no_run_beside_a_sound_one() {
    let lab = lab(
        &STUDY.replace("folds = 2", "folds = 12"),
        &format!("[ -z \"$BROKEN\" ] || exit 127\nuntil [ -e go ]; do sleep 0.05; done\n{PRIOR}"),
    );
    let mut coordinator = lab.spawn("coordinator study.toml --listen 0 --out out --allow-programs --linger 0.5");
    let work = format!("worker {} --threads 1 --allow-programs", coordinator.url());
    let _both = [lab.spawn(&work), lab.spawn(&format!("BROKEN=1 {work}"))];
    assert!(coordinator.after("worker set aside").contains("exit status 127"));
    lab.write("go", "");
    coordinator.exits(0);
}

#[test]
fn no_program_starts_without_the_flag() {
    for study in
        [STUDY.to_owned(), STUDY.split("kind").next().unwrap().to_owned() + "kind = 'python'\nestimator = 'a.B'"]
    {
        let (lab, python) = (lab(&study, PRIOR), "ECITON_PYTHON=./mine.sh");
        for command in ["run", "tune", "coordinator --listen 0"] {
            lab.fails(2, &format!("{python} {command} study.toml --out out"), "add --allow-programs");
        }
        assert!(eciton::Study::read(lab.path("study.toml")).is_err());
        let coordinator = lab.spawn("coordinator study.toml --listen 0 --out out --allow-programs");
        let _worker = lab.spawn(&format!("{python} worker {}", coordinator.url()));
        assert!(coordinator.after("worker declines").contains("add --allow-programs"));
        lab.ok(&format!("{python} report out"));

        let kind = if study == STUDY { "command" } else { "python" };
        lab.fails(2, &format!("train iris.csv --algorithm {kind} --out model.json"), "makes no model file");
        lab.ok("train iris.csv --algorithm prior --out model.json");
        let settings = r#""settings":{"command":["./mine.sh","{out}"],"estimator":"a.B"}"#;
        lab.write(
            "model.json",
            lab.read("model.json").replacen("prior", kind, 1).replace(r#""settings":{}"#, settings),
        );
        for command in ["predict model.json iris.csv", "evaluate model.json iris.csv", "show model.json"] {
            lab.fails(2, &format!("{python} {command}"), "an outside program has no model");
        }
        assert_eq!(starts(&lab), 0);
    }
}

#[test]
fn a_mistake_in_a_programs_block_is_found_before_any_work() {
    for (from, to, says) in [
        ("./mine.sh", "./mien.sh", "`./mien.sh`, from the study file's folder"),
        ("./mine.sh", "./iris.csv", "chmod +x"),
        ("./mine.sh", "mine.sh", "write `./mine.sh`"),
        ("{train}", "{trian}", "did you mean `train`?"),
        (", '{out}'", "", "with `{out}`"),
        ("['./mine.sh', '{train}', '{test}', '{out}']", "'./mine.sh {out}'", "it takes a list"),
        ("name = 'mine'", "params = { depth = 3 }", "no `{depth}` to fill in"),
        ("name = 'mine'", "tune = { depth = [3, 4] }", "or write `params.depth`"),
        ("name = 'mine'", "timeout = 'soon'", "a time such as"),
    ] {
        let lab = lab(&STUDY.replace(from, to), PRIOR);
        lab.fails(2, RUN, says);
        assert!(starts(&lab) == 0 && !lab.path("out").exists());
    }
}
