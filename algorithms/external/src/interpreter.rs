//! The Python interpreters that a worker keeps between requests. `serve.py` is the other end, and describes the files.

use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use eciton_learn::Invalid;
use eciton_runs::{Hashes, Problem};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use crate::process::{Process, disk_fault};

/// The environment variable that names the interpreter.
pub const INTERPRETER: &str = "ECITON_PYTHON";

const SCRIPTS: [(&str, &str); 2] =
    [("eciton_serve.py", include_str!("serve.py")), ("eciton_estimator.py", include_str!("estimator.py"))];

pub(crate) fn interpreter() -> OsString {
    let python = std::env::var_os(INTERPRETER).filter(|name| !name.is_empty()).unwrap_or("python3".into());
    if python.to_string_lossy().contains('/') {
        std::path::absolute(&python).map_or(python, OsString::from)
    } else {
        python
    }
}

/// Where the interpreter has Eciton's package. It imports nothing, and never looks in the working directory.
pub fn package_folder() -> Option<PathBuf> {
    let code = "import importlib.util as own; print(own.find_spec('eciton').submodule_search_locations[0])";
    let words = [interpreter(), "-P".into(), "-c".into(), code.into()];
    let (printed, _) = Process::new().ok()?.output(&words, ".".as_ref(), Duration::from_secs(60)).ok()?;
    Some(printed.trim_end().into())
}

/// Where some code runs, and the hash or the version of each module and package that it may import.
#[derive(Clone)]
pub(crate) struct Code {
    folder: PathBuf,
    modules: Hashes,
}

impl Code {
    pub fn of(Problem { folder, site, .. }: &Problem<'_>) -> Self {
        Self { folder: folder.clone(), modules: site.files.clone().into_iter().chain(site.uses.clone()).collect() }
    }
}

pub(crate) struct Interpreter {
    process: Process,
    /// It cannot serve another version of a module that it may have imported.
    code: Code,
    /// The number of the run whose rows it has prepared.
    pub holds: Option<u64>,
}

/// Those that wait for a request: at most one for each of the worker's threads.
static IDLE: Mutex<Vec<Interpreter>> = Mutex::new(Vec::new());

#[derive(Deserialize)]
struct Reply<T> {
    lengths: Vec<usize>,
    #[serde(flatten)]
    rest: T,
}

impl Interpreter {
    fn start(folder: &Path) -> Result<Self, Invalid> {
        let mut process = Process::new()?;
        SCRIPTS.iter().try_for_each(|(name, text)| fs::write(process.file(name), text)).map_err(disk_fault)?;
        // -B leaves no __pycache__ in the study's folder.
        let started = process.serve(&[interpreter(), "-B".into(), process.file(SCRIPTS[0].0).into()], folder);
        started.map_err(|Invalid(why)| Invalid(format!("{why}; {INTERPRETER} names the interpreter")))?;
        Ok(Self { process, code: Code { folder: folder.into(), modules: Hashes::new() }, holds: None })
    }

    /// One that waits, if it suits the code, or else a new one. One that holds the `run` comes first.
    pub fn take(code: &Code, run: Option<u64>) -> Result<Self, Invalid> {
        let suits = |idle: &Self| {
            let agrees = |(name, state)| idle.code.modules.get::<String>(name).is_none_or(|imported| imported == state);
            idle.code.folder == code.folder && code.modules.iter().all(agrees)
        };
        let mut all = IDLE.lock().unwrap_or_else(PoisonError::into_inner);
        let best = (0..all.len()).max_by_key(|&place| (suits(&all[place]), all[place].holds == run));
        let idle = best.map(|place| all.remove(place));
        drop(all);
        let idle = idle.filter(|idle| suits(idle) && idle.process.ending().is_none());
        let mut taken = idle.map_or_else(|| Self::start(&code.folder), Ok)?;
        taken.code.modules.extend(code.modules.clone());
        Ok(taken)
    }

    /// Sends a request with some blocks of bytes, and has `read` take the reply with its blocks. After any failure the
    /// interpreter is ended.
    pub fn ask<R: DeserializeOwned, T>(
        mut self,
        mut request: Value,
        blocks: &[&[u8]],
        timeout: Duration,
        read: impl FnOnce(R, Vec<Vec<u8>>) -> Result<T, String>,
    ) -> Result<T, Invalid> {
        let (process, path) = (&mut self.process, |process: &Process| process.file("message"));
        request["lengths"] = json!(Vec::from_iter(blocks.iter().map(|block| block.len())));
        fs::write(path(process), [&[format!("{request}\n").as_bytes()], blocks].concat().concat())
            .map_err(disk_fault)?;
        // If it has died, the wait says how.
        let _ = process.prompt();
        process.wait(timeout)?;
        let reply = process.ending().is_none().then(|| fs::read(path(process)).ok()).flatten();
        let answer = reply
            .ok_or("it has left early".into())
            .and_then(|bytes| parse(&bytes))
            .and_then(|(own, blocks)| read(own, blocks));
        let answer = answer.map_err(|why| process.failure(&format!("gave a malformed answer: {why}")))?;
        IDLE.lock().unwrap_or_else(PoisonError::into_inner).push(self);
        Ok(answer)
    }
}

fn parse<R: DeserializeOwned>(bytes: &[u8]) -> Result<(R, Vec<Vec<u8>>), String> {
    let (line, mut rest) = bytes.split_at(bytes.iter().position(|&byte| byte == b'\n').map_or(0, |end| end + 1));
    let Reply { lengths, rest: reply } = serde_json::from_slice(line).map_err(|error| error.to_string())?;
    let blocks: Option<_> = lengths.into_iter().map(|length| Some(rest.split_off(..length)?.to_vec())).collect();
    Ok((reply, blocks.ok_or("it is cut short")?))
}
