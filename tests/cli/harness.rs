//! A folder of its own for each test, and the binary run in it.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, ExitStatus};
use std::time::{Duration, Instant};

use serde_json::Value;

use crate::{PROGRAM, ROOT};

/// Every grain and every learner, small enough for the plain kernel.
pub const MIXED: &str = "
[protocol]
folds = 3
[[dataset]]
path = 'iris.csv'
[[algorithm]]
kind = 'ann-miner'
quality = ['qlf', 'bir']
colonies = [1, 3]
iterations = 6
exchange_every = 2
ant_epochs = 2
epochs = 30
[[algorithm]]
kind = 'ann-committee'
members = 2
iterations = 3
epochs = 20
patience = 2
[[algorithm]]
kind = 'mlp'
epochs = 30
[[algorithm]]
kind = 'ant-miner'
colonies = 2
[[algorithm]]
kind = 'rule-committee'
members = 20
[[algorithm]]
kind = ['clus-hmc', 'prior']
[[algorithm]]
kind = 'rule-list'
edits = 2000
iterations = 3
[[algorithm]]
kind = 'scorecard'
iterations = 3
[[algorithm]]
kind = ['cant-miner-pb', 'cant-miner-unordered', 'ant-tree-miner']
iterations = 6
[[algorithm]]
kind = ['ant-miner-ma', 'ant-miner-ma-pb']
ants = 9
iterations = 6
archive_size = 2
[[algorithm]]
kind = 'aco-r'
iterations = 4
archive_size = 20
epochs = 30
";

pub const HIERARCHICAL: &str = "
[protocol]
folds = 2
[[dataset]]
path = 'generated-hierarchy.arff'
[[algorithm]]
kind = ['clus-hmc', 'clus-hsc', 'clus-sc', 'prior']
[[algorithm]]
kind = 'hm-ant-miner-pb'
iterations = 3
[[algorithm]]
kind = ['hm-ant-miner', 'hm-ant-miner-order']
bins = 16
";

/// Where a coordinator keeps its token, from a home folder.
pub const TOKEN: &str = ".local/state/eciton/token";

pub struct Lab(tempfile::TempDir);

/// Words are parted by spaces. Those before the subcommand that hold `=` set the environment.
fn command(folder: &Path, line: &str) -> Command {
    let mut command = Command::new(PROGRAM);
    // No proxy, token or cache of the machine's may reach a test, and no test may reach the catalog's real hosts.
    command.current_dir(folder).env_clear().env("HOME", folder).env("ECITON_MIRROR", "not-a-url");
    let mut words = line.split_whitespace().peekable();
    while let Some((name, value)) = words.next_if(|word| word.contains('=')).and_then(|word| word.split_once('=')) {
        command.env(name, value);
    }
    command.args(words);
    command
}

pub fn wait_for<T>(what: &str, mut probe: impl FnMut() -> Option<T>) -> T {
    let start = Instant::now();
    loop {
        if let Some(found) = probe() {
            return found;
        }
        assert!(start.elapsed() < Duration::from_secs(120), "still waiting for {what}");
        std::thread::sleep(Duration::from_millis(20));
    }
}

impl Lab {
    pub fn new(study: &str) -> Self {
        let lab = Self(tempfile::tempdir().unwrap());
        for name in ["iris.csv", "wine.csv", "diabetes.csv", "breast-cancer.csv", "generated-hierarchy.arff"] {
            fs::copy(Path::new(ROOT).join("studies/data").join(name), lab.path(name)).unwrap();
        }
        lab.write("study.toml", study);
        lab
    }

    /// With the files that users have reported.
    pub fn with_reported() -> Self {
        let lab = Self::new("");
        lab.copy_from(&format!("{ROOT}/tests/inputs/reported"));
        lab
    }

    /// Copies a folder's files in, and returns their names.
    pub fn copy_from(&self, folder: &str) -> Vec<String> {
        let names = Vec::from_iter(
            fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().file_name().into_string().unwrap()),
        );
        names.iter().for_each(|name| self.write(name, fs::read(Path::new(folder).join(name)).unwrap()));
        names
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        fs::write(self.path(name), content).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap_or_else(|error| panic!("{name}: {error}"))
    }

    /// Standard output and standard error, if it exits with `status`.
    #[track_caller]
    pub fn exits(&self, status: i32, line: &str) -> (String, String) {
        let output = command(self.0.path(), line).output().unwrap();
        let [out, errors] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        assert_eq!(output.status.code(), Some(status), "{line}\n{errors}");
        (out, errors)
    }

    /// Runs a line of bash, in which `eciton` is the binary. Returns standard output.
    #[track_caller]
    pub fn shell(&self, line: &str) -> String {
        let script = format!("eciton() {{ \"$0\" \"$@\"; }}; {line}");
        let mut bash = Command::new("bash");
        bash.env("HOME", self.0.path()).env_remove("XDG_STATE_HOME").env("ECITON_MIRROR", "not-a-url");
        let output = bash.current_dir(self.0.path()).args(["-c", &script, PROGRAM]).output().unwrap();
        assert!(output.status.success(), "{line}\n{}", String::from_utf8_lossy(&output.stderr));
        String::from_utf8(output.stdout).unwrap()
    }

    #[track_caller]
    pub fn ok(&self, line: &str) -> String {
        self.exits(0, line).0
    }

    #[track_caller]
    pub fn fails(&self, status: i32, line: &str, says: &str) {
        let errors = self.exits(status, line).1;
        assert!(errors.contains(says), "{line}\n{errors}");
    }

    #[track_caller]
    pub fn json(&self, line: &str) -> Value {
        serde_json::from_str(&self.ok(&format!("{line} --json"))).unwrap()
    }

    /// `results.csv` of the study, run into a new folder.
    #[track_caller]
    pub fn results(&self, environment: &str, flags: &str) -> String {
        let out = tempfile::tempdir_in(self.0.path()).unwrap();
        self.ok(&format!("{environment} run study.toml --out {} {flags}", out.path().display()));
        fs::read_to_string(out.path().join("results.csv")).unwrap()
    }

    /// No signal is ignored in it, even if the tests were started in the background or under `nohup`.
    pub fn spawn(&self, line: &str) -> Process {
        self.spawn_under(&["/usr/bin/env", "--default-signal"], line)
    }

    /// Under a limit such as `-n 64`.
    pub fn spawn_limited(&self, limit: &str, line: &str) -> Process {
        self.spawn_under(&["/bin/sh", "-c", &format!("ulimit {limit} && exec \"$0\" \"$@\"")], line)
    }

    /// Through a program that changes something, and then becomes the binary.
    pub fn spawn_under(&self, words: &[&str], line: &str) -> Process {
        let (plain, mut outer) = (command(self.0.path(), line), Command::new(words[0]));
        outer.args(&words[1..]).arg(plain.get_program()).args(plain.get_args());
        outer
            .current_dir(self.0.path())
            .env_clear()
            .envs(plain.get_envs().filter_map(|(name, value)| Some((name, value?))));
        self.start(outer)
    }

    fn start(&self, mut command: Command) -> Process {
        let log = tempfile::NamedTempFile::new_in(self.0.path()).unwrap();
        let child = command.stdout(File::create("/dev/null").unwrap()).stderr(log.reopen().unwrap()).spawn().unwrap();
        Process { child, log }
    }

    /// Waits until a coordinator has had a few answers.
    pub fn wait_for_progress(&self, coordinator: &Process) {
        let status = format!("status {}", coordinator.url());
        wait_for("progress", || (self.json(&status)["leases_answered"].as_u64() > Some(5)).then_some(()));
    }

    /// Every file under a folder, with its bytes.
    pub fn files(&self, folder: &str) -> BTreeMap<PathBuf, Vec<u8>> {
        let (mut files, mut paths) = (BTreeMap::new(), vec![self.path(folder)]);
        while let Some(path) = paths.pop() {
            match fs::read_dir(&path) {
                Ok(entries) => paths.extend(entries.map(|entry| entry.unwrap().path())),
                Err(_) => drop(files.insert(path.clone(), fs::read(path).unwrap())),
            }
        }
        files
    }

    pub fn database(&self, folder: &str) -> rusqlite::Connection {
        rusqlite::Connection::open(self.path(folder).join("study.db")).unwrap()
    }

    /// The sum of a column of a CSV file.
    pub fn sum(&self, name: &str, column: &str) -> f64 {
        let mut table = csv::Reader::from_path(self.path(name)).unwrap();
        let column = table.headers().unwrap().iter().position(|name| name == column).unwrap();
        table.records().map(|row| row.unwrap()[column].parse::<f64>().unwrap()).sum()
    }
}

pub struct Process {
    child: Child,
    log: tempfile::NamedTempFile,
}

impl Process {
    pub fn log(&self) -> String {
        fs::read_to_string(self.log.path()).unwrap()
    }

    /// The rest of the first whole line of its log that has this text.
    pub fn after(&self, text: &str) -> String {
        wait_for(text, || Some(self.log().split_once(text)?.1.split_once('\n')?.0.to_owned()))
    }

    pub fn url(&self) -> String {
        self.after("listening on ")
    }

    pub fn signal(&self, name: &str) {
        assert!(
            Command::new("sh").arg("-c").arg(format!("kill -{name} {}", self.child.id())).status().unwrap().success()
        );
    }

    pub fn ends(&mut self) -> ExitStatus {
        wait_for("a process to end", || self.child.try_wait().unwrap())
    }

    #[track_caller]
    pub fn exits(&mut self, status: i32) {
        assert_eq!(self.ends().code(), Some(status), "{}", self.log());
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}
