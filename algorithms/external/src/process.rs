//! Starts a program so that nothing of it outlives its use, even if the worker is killed.

use std::ffi::OsStr;
use std::fs::{File, Permissions};
use std::io::{self, ErrorKind, Read, Write};
use std::os::fd::OwnedFd;
use std::os::unix::fs::PermissionsExt;
use std::os::unix::net::UnixStream;
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::sync::{Arc, Mutex, PoisonError};
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

use eciton_learn::{Invalid, stop_if_cancelled};
use rustix::process::{Pid, WaitId, WaitIdOptions, WaitIdStatus, waitid};
use tempfile::TempDir;

/// So much of the end of a program's standard error is kept. A run's cause of failure has room for it.
const TAIL_BYTES: usize = 1400;
/// A worker has a run for each core, so a program's libraries get one thread, unless the user has said otherwise.
const THREAD_COUNTS: [&str; 3] = ["OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"];
const LONGEST_PAUSE: Duration = Duration::from_millis(20);

pub(crate) fn disk_fault(error: impl std::fmt::Display) -> Invalid {
    Invalid(format!("cannot use a file in {}: {error}", std::env::temp_dir().display()))
}

/// A scratch folder, and at most one program that works in it. Dropping it ends both.
pub(crate) struct Process {
    /// It does the ending, once its standard input closes.
    watchdog: Child,
    scratch: TempDir,
    program: Option<Child>,
    name: String,
    /// The end of the program's standard error, and the thread that reads it.
    tail: Arc<Mutex<Vec<u8>>>,
    reader: Option<JoinHandle<()>>,
    /// The standard output of a program that [serves](Self::serve).
    bell: Option<UnixStream>,
}

impl Process {
    pub fn new() -> Result<Self, Invalid> {
        let scratch = tempfile::Builder::new()
            .prefix("eciton-")
            .permissions(Permissions::from_mode(0o700))
            .tempdir_in(std::path::absolute(std::env::temp_dir()).map_err(disk_fault)?)
            .map_err(disk_fault)?;
        let mut shell = Command::new("/bin/sh");
        shell.args(["-c", include_str!("watchdog.sh"), "watchdog"]).arg(scratch.path()).process_group(0);
        let watchdog = shell.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null()).spawn();
        let watchdog =
            watchdog.map_err(|error| Invalid(format!("cannot start /bin/sh, which watches programs: {error}")))?;
        Ok(Self {
            watchdog,
            scratch,
            program: None,
            name: String::new(),
            tail: Arc::default(),
            reader: None,
            bell: None,
        })
    }

    pub fn file(&self, name: &str) -> PathBuf {
        self.scratch.path().join(name)
    }

    /// The first word names the program: on the `PATH`, or with a `/` from `folder`, in which it runs.
    pub fn start(
        &mut self,
        words: &[impl AsRef<OsStr>],
        folder: &Path,
        stdin: Stdio,
        stdout: Stdio,
    ) -> Result<(), Invalid> {
        self.name = words[0].as_ref().to_string_lossy().into();
        let path = if self.name.contains('/') { folder.join(words[0].as_ref()) } else { words[0].as_ref().into() };
        let mut command = Command::new(&path);
        command.args(&words[1..]).current_dir(folder).process_group(0);
        command.stdin(stdin).stdout(stdout).stderr(Stdio::piped());
        command.env_remove("ECITON_TOKEN");
        command.env("ECITON_SCRATCH", self.scratch.path()).env("TMPDIR", self.scratch.path());
        command.envs(THREAD_COUNTS.into_iter().filter(|name| std::env::var_os(name).is_none()).map(|name| (name, "1")));
        let program = self.program.insert(command.spawn().map_err(|error| {
            let is_script = error.kind() == ErrorKind::NotFound && path.is_absolute() && path.is_file();
            let advice = if is_script {
                "; its first line must name an interpreter that is there, and not end in CR"
            } else {
                ""
            };
            Invalid(format!("cannot start `{}`: {error}{advice}", self.name))
        })?);
        let (mut errors, tail) = (program.stderr.take().expect("it is piped"), self.tail.clone());
        self.reader = Some(std::thread::spawn(move || {
            let mut piece = [0; 8192];
            while let Ok(length @ 1..) = errors.read(&mut piece) {
                let mut tail = tail.lock().unwrap_or_else(PoisonError::into_inner);
                tail.extend_from_slice(&piece[..length]);
                let surplus = tail.len().saturating_sub(TAIL_BYTES);
                tail.drain(..surplus);
            }
        }));
        let told = writeln!(self.watchdog.stdin.as_ref().expect("it is piped"), "{}", program.id());
        told.map_err(|error| Invalid(format!("the shell that watches `{}` has gone: {error}", self.name)))
    }

    /// Starts a program that waits for each [prompt](Self::prompt), and writes a byte whenever it has answered one.
    pub fn serve(&mut self, words: &[impl AsRef<OsStr>], folder: &Path) -> Result<(), Invalid> {
        let (bell, rope) = UnixStream::pair().map_err(disk_fault)?;
        bell.set_read_timeout(Some(LONGEST_PAUSE)).map_err(disk_fault)?;
        self.bell = Some(bell);
        self.start(words, folder, Stdio::piped(), OwnedFd::from(rope).into())
    }

    /// Runs a program to its end. Returns its standard output, and the end of its standard error.
    pub fn output(
        &mut self,
        words: &[impl AsRef<OsStr>],
        folder: &Path,
        timeout: Duration,
    ) -> Result<(String, String), Invalid> {
        let out = File::create(self.file("output")).map_err(disk_fault)?;
        self.start(words, folder, Stdio::null(), out.into())?;
        self.wait(timeout)?;
        let printed = std::fs::read(self.file("output")).map_err(disk_fault)?;
        Ok((String::from_utf8_lossy(&printed).into(), self.last_words()))
    }

    /// Sends an empty line to a program whose standard input is piped, and forgets what it has said so far.
    pub fn prompt(&mut self) -> io::Result<()> {
        self.tail.lock().unwrap_or_else(PoisonError::into_inner).clear();
        self.program.as_ref().and_then(|program| program.stdin.as_ref()).ok_or(ErrorKind::BrokenPipe)?.write_all(b"\n")
    }

    /// How the program has ended, if it has. It is not reaped, so no other process can get its number.
    pub fn ending(&self) -> Option<WaitIdStatus> {
        let options = WaitIdOptions::EXITED | WaitIdOptions::NOHANG | WaitIdOptions::NOWAIT;
        waitid(WaitId::Pid(Pid::from_child(self.program.as_ref()?)), options).ok()?
    }

    /// Waits until the program exits with success, or has answered.
    pub fn wait(&mut self, timeout: Duration) -> Result<(), Invalid> {
        let start = Instant::now();
        while !matches!(self.bell.as_mut().map(|bell| bell.read(&mut [0])), Some(Ok(1))) {
            match self.ending().map(|ending| (ending.exit_status(), ending.terminating_signal())) {
                Some((Some(0), _)) => break,
                Some((Some(status), _)) => return Err(self.failure(&format!("ended with exit status {status}"))),
                Some((None, signal)) => {
                    return Err(self.failure(&format!("was killed by signal {}", signal.unwrap_or(0))));
                }
                None if start.elapsed() >= timeout => {
                    return Err(
                        self.failure(&format!("ran past its `timeout` of {}", humantime::format_duration(timeout)))
                    );
                }
                None => stop_if_cancelled(),
            }
            let longest = if self.bell.is_some() { LONGEST_PAUSE / 40 } else { LONGEST_PAUSE };
            std::thread::sleep((start.elapsed() / 50).clamp(LONGEST_PAUSE / 40, longest));
        }
        Ok(())
    }

    /// Ends the program, and says what it has done wrong, with its last words.
    pub fn failure(&mut self, what: &str) -> Invalid {
        let said = self.last_words();
        let lines = Vec::from_iter(said.lines().map(str::trim).filter(|line| !line.is_empty())).join(" | ");
        let said = if lines.is_empty() { String::new() } else { format!("; its standard error ends: {lines}") };
        Invalid(format!("`{}` {what}{said}", self.name))
    }

    /// Ends the program, and gives the end of its standard error.
    pub fn last_words(&mut self) -> String {
        self.end();
        // A process that has escaped even the watchdog may keep the pipe open for ever.
        let patience = Instant::now() + Duration::from_secs(1);
        while self.reader.as_ref().is_some_and(|reader| !reader.is_finished()) && Instant::now() < patience {
            std::thread::sleep(Duration::from_millis(1));
        }
        String::from_utf8_lossy(&self.tail.lock().unwrap_or_else(PoisonError::into_inner)).into()
    }

    /// Of the program, and of the children that it has waited for.
    pub fn cpu_seconds(&self) -> f64 {
        const TICKS_A_SECOND: f64 = 100.0;
        let read = |program: &Child| std::fs::read_to_string(format!("/proc/{}/stat", program.id())).ok();
        let stat = self.program.as_ref().and_then(read).unwrap_or_default();
        // Fields 14 to 17 in proc(5). The second is the program's name, in brackets.
        let times = stat.rsplit(')').next().unwrap_or_default().split_whitespace().skip(11).take(4);
        times.flat_map(str::parse::<f64>).sum::<f64>() / TICKS_A_SECOND
    }

    fn end(&mut self) {
        // Waiting closes its standard input.
        let _ = self.watchdog.wait();
        if let Some(mut program) = self.program.take() {
            let _ = program.kill();
            let _ = program.wait();
        }
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        self.end();
    }
}

/// Some words of a program's, fit for one line of a report.
pub(crate) fn one_line(words: &str) -> String {
    let line = Vec::from_iter(words.split(char::is_control).map(str::trim).filter(|part| !part.is_empty())).join("; ");
    line.chars().take(300).collect()
}

/// An hour.
pub(crate) const USUAL_TIMEOUT: f64 = 3600.0;
