//! Coordinators and workers as processes of their own, on loopback.

use std::io::{Read, Write};
use std::net::TcpStream;

use crate::harness::{Lab, MIXED, wait_for};

/// One run that takes some seconds, and a few that do not.
pub const LONG: &str = "
[protocol]
folds = 2
[[dataset]]
path = 'wine.csv'
[[algorithm]]
kind = 'mlp'
epochs = 60000
[[algorithm]]
kind = 'prior'
";

#[test]
fn worker_processes_give_the_same_bytes() {
    let lab = Lab::new(MIXED);
    for workers in [1, 3] {
        let mut coordinator =
            lab.spawn(&format!("coordinator study.toml --listen 0 --grain ants --linger 1h --out {workers}"));
        let mut all: Vec<_> =
            (0..workers).map(|_| lab.spawn(&format!("worker {} --threads 1", coordinator.url()))).collect();
        all.iter_mut().for_each(|worker| worker.exits(0));
        // One that comes after the end hears so too.
        lab.ok(&format!("worker {}", coordinator.url()));
        coordinator.signal("TERM");
        coordinator.exits(0);
        assert!(lab.read(&format!("{workers}/results.csv")) == lab.results("", ""));
    }
}

#[test]
fn stops_and_kills_lose_nothing() {
    let lab = Lab::new(LONG);
    let mut coordinator = lab.spawn("coordinator study.toml --listen 0 --out out");
    let url = coordinator.url();
    let status = || lab.json(&format!("status {url}"));
    assert_eq!(
        wait_for("the runs", || Some(status()).filter(|status| status["runs"] == 4))["waiting"],
        "4 waiting: no worker is connected"
    );
    lab.fails(1, "run study.toml --out out", "another coordinator is using out");

    let mut leaving = lab.spawn(&format!("worker {url} --threads 1"));
    let has_begun_a_long_run =
        |status: &serde_json::Value| status["leases_answered"].as_u64() > status["finished"].as_u64();
    wait_for("progress", || Some(status()).filter(has_begun_a_long_run));
    leaving.signal("TERM");
    leaving.exits(1);
    coordinator.signal("INT");
    coordinator.exits(1);
    assert!(coordinator.log().contains("worker left"));
    let checkpoints: u32 = rusqlite::Connection::open(lab.path("out/study.db"))
        .unwrap()
        .query_row("SELECT count(*) FROM checkpoints", [], |row| row.get(0))
        .unwrap();
    assert!(checkpoints > 0);
    assert!(
        lab.ok("status out").contains("no coordinator is running")
            && lab.ok("report out").contains("The study is unfinished")
    );
    assert!(lab.read("out/report.html").contains("This study is unfinished"));
    lab.fails(3, &format!("worker {url} --wait 0.2"), "no coordinator answers");

    // A worker that is there before its coordinator, and outlives it.
    let mut patient = lab.spawn(&format!("worker {url} --threads 2"));
    patient.after("waiting for the coordinator");
    let again = format!("coordinator study.toml --listen {} --out out --linger 1s", url.trim_start_matches("http://"));
    let killed = lab.spawn(&again);
    killed.after("worker joined");
    drop(killed);
    lab.ok(&again);
    patient.exits(0);
    assert!(lab.read("out/results.csv") == lab.results("", ""));
}

#[test]
fn a_signal_that_comes_twice_does_not_cut_the_saving_short() {
    let lab = Lab::new(LONG);
    for signal in ["TERM", "INT", "HUP"] {
        let mut run = lab.spawn(&format!("run study.toml --listen 0 --out {signal} --threads 1 --grain ants"));
        lab.wait_for_progress(&run);
        // The saving waits for this lock, and so is under way when the second signal comes.
        let database = lab.database(signal);
        database.execute_batch("BEGIN IMMEDIATE").unwrap();
        run.signal(signal);
        run.after(" after ");
        run.signal(signal);
        std::thread::sleep(std::time::Duration::from_millis(200));
        database.execute_batch("COMMIT").unwrap();
        run.exits(1);
        let saved: u32 = database.query_row("SELECT count(*) FROM checkpoints", [], |row| row.get(0)).unwrap();
        assert!(saved > 0 && run.log().contains("goes on from here"), "{}", run.log());
    }
}

#[test]
fn a_signal_that_is_inherited_as_ignored_stays_ignored() {
    let lab = Lab::new("[[dataset]]\npath = 'iris.csv'\n[[algorithm]]\nkind = 'prior'");
    let ignoring = |line: &str| lab.spawn_under(&["/bin/sh", "-c", "trap '' INT HUP; exec \"$0\" \"$@\""], line);
    let mut coordinator = ignoring("coordinator study.toml --listen 0 --linger 0.5");
    let url = coordinator.url();
    ["INT", "HUP"].into_iter().for_each(|signal| coordinator.signal(signal));
    lab.ok(&format!("worker {url} --wait 5s"));
    coordinator.exits(0);

    // So too in a command that has nothing to save. Opening the pipe waits until that reads it.
    lab.shell("mkfifo pipe");
    let mut reader = ignoring("data inspect pipe");
    let mut pipe = std::fs::File::options().write(true).open(lab.path("pipe")).unwrap();
    ["INT", "HUP"].into_iter().for_each(|signal| reader.signal(signal));
    pipe.write_all(lab.read("iris.csv").as_bytes()).unwrap();
    drop(pipe);
    reader.exits(0);
}

#[test]
fn a_coordinator_can_give_up_on_workers() {
    Lab::new(LONG).fails(1, "coordinator study.toml --listen 0 --wait 0.3", "no worker has come");
}

#[test]
fn large_data_and_large_colonies_fit_the_wire() {
    let algorithm = "[[algorithm]]\nkind = 'ann-miner'\nhidden = 1000\nants = 2\ncolonies = 2\niterations = 2\nant_epochs = 1\nepochs = 0\n";
    let lab = Lab::new(&format!("[[dataset]]\npath = 'few.csv'\ntest = 'many.csv'\n{algorithm}"));
    lab.write("few.csv", "x,class\n1,a\n2,b\n3,a\n4,b\n5,a\n");
    lab.write("many.csv", "x,class\n1,a\n");
    assert!(lab.results("", "--grain ants") == lab.results("", "--grain runs"));
    lab.write("study.toml", "[[dataset]]\npath = 'many.csv'\ntest = 'few.csv'\n[[algorithm]]\nkind = 'prior'");
    lab.write("many.csv", "x,class\n".to_owned() + &"1.5,a\n2.5,a\n3.5,b\n".repeat(200_000));
    assert!(lab.results("", "").contains("accuracy,0.6\n"));
}

#[test]
fn a_write_that_fails_is_a_clear_error_and_loses_nothing() {
    let lab = Lab::new(
        "keep = ['predictions', 'models']\n[protocol]\nrepeats = 30\n[[dataset]]\npath = 'iris.csv'\n[[algorithm]]\nkind = 'ant-miner'",
    );
    let mut limited = lab.spawn_limited("-f 600", "run study.toml --out out --threads 1");
    limited.exits(1);
    assert!(limited.log().contains("full") && limited.log().contains("finished runs are safe"), "{}", limited.log());
    lab.ok("run study.toml --out out");
    assert!(lab.read("out/results.csv") == lab.results("", ""));
}

#[test]
fn with_no_file_descriptor_to_spare_connections_are_turned_away() {
    let lab = Lab::new(&LONG.replace("60000", "20000"));
    let mut coordinator = lab.spawn_limited("-n 64", "coordinator study.toml --listen 0 --http 0 --out out --linger 0");
    let addresses =
        [coordinator.url(), coordinator.after("live page at ")].map(|url| url.split('/').nth(2).unwrap().to_owned());
    let worker = lab.spawn(&format!("worker {} --threads 1", addresses[0]));
    coordinator.after("worker joined");
    worker.signal("STOP");
    let _crowd: Vec<TcpStream> =
        addresses.iter().cycle().take(120).map(|address| TcpStream::connect(address).unwrap()).collect();
    worker.signal("CONT");
    coordinator.exits(0);
    assert!(coordinator.log().contains("turning connections away"));
    assert!(lab.read("out/results.csv") == lab.results("", ""));
}

#[test]
fn a_stop_can_have_an_exit_status_of_its_own() {
    let lab = Lab::new(LONG);
    let mut coordinator = lab.spawn("coordinator study.toml --listen 0 --stopped-status 143");
    coordinator.url();
    coordinator.signal("TERM");
    coordinator.exits(143);
}

pub fn get(address: &str, path: &str, headers: &str) -> String {
    let (mut stream, mut response) = (TcpStream::connect(address).unwrap(), String::new());
    write!(stream, "GET {path} HTTP/1.1\r\n{headers}\r\nConnection: close\r\n\r\n").unwrap();
    stream.read_to_string(&mut response).unwrap();
    response
}

#[test]
fn the_live_page_has_progress_and_metrics() {
    let lab = Lab::new(LONG);
    let coordinator = lab.spawn("coordinator study.toml --listen 0 --http 0");
    let printed = coordinator.after("live page at http://");
    let (address, page) = printed.split_at(printed.find('/').unwrap());
    let get = |path: &str| get(address, &format!("{page}{path}"), "Host: localhost");
    wait_for("the runs", || get("metrics").contains("\neciton_runs 4\n").then_some(()));
    assert!(get("").contains("no worker is connected"));
}

#[test]
fn after_a_restart_stored_runs_count_by_their_work_and_inner_runs_are_told() {
    let heavy =
        "protocol.folds = 2\n[[dataset]]\npath = 'wine.csv'\n[[algorithm]]\nkind = 'mlp'\ntune.epochs = [1500, 2000]\n";
    let lab = Lab::new(heavy);
    lab.ok("run study.toml --out out");
    lab.write("study.toml", format!("{heavy}[[algorithm]]\nkind = 'mlp'\nhidden = [3, 4, 5]\ntune.epochs = [1, 2]"));
    let coordinator = lab.spawn("coordinator study.toml --listen 0 --out out");
    let ask = format!("status {}", coordinator.url());
    let status = wait_for("the runs", || Some(lab.json(&ask)).filter(|status| status["runs"] == 8));
    assert!(status["finished"] == 2 && status["share_done"].as_f64().unwrap() > 0.9, "{status}");
    assert!(lab.ok(&ask).contains(", 60 inner runs pending"));
}
