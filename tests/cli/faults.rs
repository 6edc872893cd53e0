//! Workers, runs and checkpoints that are at fault.

use eciton_proto::answer::Result as Reply;
use eciton_proto::lease::Grain;
use eciton_proto::{Advance, Advances, advance};
use eciton_runs::NUMERICS;

use crate::cluster::LONG;
use crate::harness::{Lab, wait_for};
use crate::impostor::{Impostor, token};

const PRIOR: &str = "[[dataset]]\npath = 'iris.csv'\n[[algorithm]]\nkind = 'prior'";

fn each_run(grain: &Grain, progress: advance::Progress) -> Reply {
    let Grain::Runs(leased) = grain else { return Reply::Part(vec![0xff; 3]) };
    Reply::Advances(Advances { runs: vec![Advance { effort: 1.0, progress: Some(progress) }; leased.runs.len()] })
}

#[test]
fn a_worker_that_fails_fast_is_set_aside_and_fails_no_run() {
    type Replier = fn(&Grain) -> Reply;
    let replies: [(&str, Replier); 3] = [
        ("out of order", |_| Reply::Error("out of order".into())),
        ("no luck", |grain| each_run(grain, advance::Progress::Failure("no luck".into()))),
        ("malformed", |grain| each_run(grain, advance::Progress::Outcome(vec![0xff; 3]))),
    ];
    let lab = Lab::new(PRIOR);
    for (cause, reply) in replies {
        let out = cause.replace(' ', "-");
        let mut coordinator = lab.spawn(&format!("coordinator study.toml --listen 0 --out {out} --linger 0"));
        let url = coordinator.url();
        Impostor::spawn(url.clone(), token(&lab), reply);
        coordinator.after(" WARN ");
        let status = lab.ok(&format!("status {url}"));
        let _sound = lab.spawn(&format!("worker {url} --threads 1"));
        coordinator.exits(0);
        assert!(status.contains(&format!("set aside: {cause}")), "{status}");
        assert!(lab.read(&format!("{out}/results.csv")) == lab.results("", ""));
    }
}

#[test]
fn a_malformed_answer_for_ants_or_a_shard_is_tried_again() {
    let (networks, sharded) =
        (LONG.replace("60000", "20000"), PRIOR.replace("'prior'", "'ant-miner'\nbins = 8\nshards = 2"));
    for study in [&networks, &sharded] {
        let lab = Lab::new(study);
        // Only a run that has begun is cut into ants.
        assert!(study == &sharded || !interrupt(&lab).is_empty());
        let mut coordinator = lab.spawn("coordinator study.toml --listen 0 --out out --grain ants --linger 0");
        Impostor::spawn(coordinator.url(), token(&lab), |_| Reply::Part(vec![0xff; 3]));
        assert!(coordinator.after(" WARN ").contains("malformed"), "{}", coordinator.log());
        let _sound = lab.spawn(&format!("worker {} --threads 1", coordinator.url()));
        coordinator.exits(0);
        assert!(lab.read("out/results.csv") == lab.results("", ""));
    }
}

/// Stops a study once it has made some progress, and returns the saved states.
fn interrupt(lab: &Lab) -> Vec<Vec<u8>> {
    let mut coordinator = lab.spawn("run study.toml --listen 0 --out out --threads 1 --grain ants");
    lab.wait_for_progress(&coordinator);
    coordinator.signal("TERM");
    coordinator.exits(1);
    let database = lab.database("out");
    let mut states = database.prepare("SELECT state FROM checkpoints").unwrap();
    states.query_map([], |row| row.get(0)).unwrap().map(Result::unwrap).collect()
}

/// So that a worker's first lease is of long runs.
fn without_quick_runs() -> &'static str {
    LONG.rsplit_once("[[algorithm]]").unwrap().0
}

#[tokio::test]
async fn a_resumed_run_goes_on_from_its_checkpoint() {
    let lab = Lab::new(without_quick_runs());
    let saved = interrupt(&lab);
    let coordinator = lab.spawn("coordinator study.toml --listen 0 --out out --grain runs");
    let mut worker = Impostor::join(&coordinator.url(), token(&lab), NUMERICS).await.unwrap();
    let Some((_, Grain::Runs(leased))) = worker.lease().await else { panic!("no lease of runs came") };
    assert!(leased.runs.iter().any(|run| run.state.as_ref().is_some_and(|state| saved.contains(state))));
}

#[tokio::test(flavor = "multi_thread")]
async fn runs_are_checkpointed_after_two_seconds_on_a_lease_however_little_of_it_is_theirs() {
    let lab = Lab::new(&without_quick_runs().replace("folds = 2", "folds = 8"));
    let state = interrupt(&lab).remove(0);
    let coordinator = lab.spawn("coordinator study.toml --listen 0 --out new --grain runs");
    let mut worker = Impostor::join(&coordinator.url(), token(&lab), NUMERICS).await.unwrap();
    let (lease, grain) = worker.lease().await.unwrap();
    tokio::time::sleep(std::time::Duration::from_secs(2)).await;
    worker.answer(lease, each_run(&grain, advance::Progress::State(state)));
    let saved = || lab.database("new").query_row("SELECT count(*) FROM checkpoints", [], |row| row.get(0));
    wait_for("eight checkpoints", || (saved() == Ok(8)).then_some(()));
}

#[test]
fn a_failed_run_is_reported_while_the_rest_finish_and_its_checkpoint_is_not_used_again() {
    let lab = Lab::new(&LONG.replace("60000", "20000"));
    let states = interrupt(&lab);
    let failed = states.len();
    for mut state in states {
        // A state ends with its network's weights, and two bytes about early stopping.
        let (sound, end) = (state.clone(), state.len() - 2);
        state[end - 4..end].copy_from_slice(&f32::NAN.to_le_bytes());
        lab.database("out").execute("UPDATE checkpoints SET state = ? WHERE state = ?", [state, sound]).unwrap();
    }
    let said = lab.exits(1, "run study.toml --out out --grain ants").1;
    let more = if failed > 1 { ", and 1 more" } else { "" };
    assert!(
        said.contains(&format!("mlp epochs=20000 on wine, repeat 0, fold 0{more}: the weights overflowed")),
        "{said}"
    );
    let status = lab.json("status out");
    assert!(status["failed"] == failed && status["finished"] == 4 - failed, "{status}");
    let causes = crate::report::table(&lab.read("out/report.html"), "failures");
    assert!(
        causes.len() == 2 && causes[1][2] == failed.to_string() && status["failures_by_cause"][0]["runs"] == failed
    );
    lab.fails(0, "run study.toml --out out", &format!("4 runs, {} already finished", 4 - failed));
    assert!(lab.read("out/results.csv") == lab.results("", ""));
}

#[test]
fn a_negative_estimate_in_a_state_does_no_harm() {
    let lab = Lab::new(&PRIOR.replace("'prior'", "'rule-committee'\nmembers = 1500"));
    // Until its trees are grown, a state is short, and ends with the seconds that it expects of each.
    for mut state in interrupt(&lab).into_iter().filter(|state| state.len() < 100) {
        let (sound, end) = (state.clone(), state.len());
        state[end - 8..].copy_from_slice(&(-1e3f64).to_le_bytes());
        lab.database("out").execute("UPDATE checkpoints SET state = ? WHERE state = ?", [state, sound]).unwrap();
    }
    lab.ok("run study.toml --out out");
    assert!(lab.read("out/results.csv") == lab.results("", ""));
}

/// A study of `prior`, and of an outside program that gives every row one class.
fn with_a_program() -> Lab {
    let program = "kind = 'command'\ncommand = ['/bin/sh', 'mine.sh', '{test}', '{out}']";
    let lab = Lab::new(&format!("protocol.folds = 3\n{PRIOR}\n[[algorithm]]\n{program}"));
    lab.write("mine.sh", "sed '1s/.*/prediction/; 2,$s/.*/setosa/' \"$1\" >\"$2\"");
    lab
}

#[test]
fn a_worker_that_may_not_start_programs_does_the_rest_and_status_says_what_waits() {
    let lab = with_a_program();
    let mut coordinator = lab.spawn("coordinator study.toml --listen 0 --out out --allow-programs --linger 0.5");
    let url = coordinator.url();
    let mut standing = lab.spawn(&format!("worker {url} --threads 2"));
    standing.after("declining some runs");
    let status =
        wait_for("the rest", || Some(lab.json(&format!("status {url}"))).filter(|own| own["all_declined"] == true));
    assert!(status["finished"] == 3 && status["failed"] == 0 && status["leases_lost"] == 0, "{status}");
    let text = lab.ok(&format!("status {url}"));
    assert!(text.contains("3 waiting: for a worker that can compute `command`") && text.contains("--allow-programs"));

    lab.ok(&format!("worker {url} --threads 1 --allow-programs"));
    standing.exits(0);
    coordinator.exits(0);
}

#[test]
fn a_coordinator_can_give_up_on_workers_that_decline_all_that_is_left() {
    let lab = with_a_program();
    let mut coordinator = lab.spawn("coordinator study.toml --listen 0 --out out --allow-programs --wait 2s");
    let _standing = lab.spawn(&format!("worker {} --threads 1", coordinator.url()));
    coordinator.exits(1);
    assert!(coordinator.log().contains("no worker has come") && lab.json("status out")["failed"] == 0);
}
