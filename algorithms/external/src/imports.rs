//! Asks an interpreter what some Python code imports. `imports.py` is the other end.

use std::collections::{BTreeMap, BTreeSet};
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use eciton_learn::{Invalid, SettingError};
use eciton_runs::{Hashes, Problem, Sources};
use serde::{Deserialize, Serialize};

use crate::process::{Process, disk_fault};

/// Ends a notice that something cannot be looked at.
pub(crate) const UNSEEN: &str = "so a change there is not noticed; after one, give the study a new --out";
/// Starts the name of one of the user's modules among what a program uses.
const MODULE: &str = "module ";
const PATIENCE: Duration = Duration::from_secs(600);

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub(crate) struct Question {
    #[serde(skip)]
    pub interpreter: OsString,
    pub modules: BTreeSet<String>,
    pub scripts: BTreeSet<PathBuf>,
    /// Whether the modules can be imported without starting their work.
    pub may_import: bool,
    /// The full name of a learner that is to be checked, and the names of its `params`.
    pub learner: Option<(String, Vec<String>)>,
}

#[derive(Clone, Deserialize)]
struct Found {
    /// The hash of each module from outside the installed packages, and the version of each package.
    own: Hashes,
    packages: Hashes,
    /// The files of those modules.
    paths: Vec<PathBuf>,
    /// Those of the question's modules that the interpreter lacks.
    absent: Vec<String>,
    /// What is wrong with the learner, and the key to blame.
    fault: Option<(String, String)>,
}

impl Question {
    fn ask(&self, folder: &Path) -> Result<Found, Invalid> {
        let mut process = Process::new()?;
        let script = process.file("eciton_imports.py");
        std::fs::write(&script, include_str!("imports.py")).map_err(disk_fault)?;
        let question = serde_json::to_string(self).map_err(|error| Invalid(error.to_string()))?;
        let words = [self.interpreter.clone(), "-B".into(), script.into(), question.into()];
        serde_json::from_str(&process.output(&words, folder, PATIENCE)?.0).map_err(|error| Invalid(error.to_string()))
    }

    /// A study may have thousands of candidates with one question, so an answer is kept for as long as what the study
    /// `expects` stays the same.
    fn answer(&self, folder: &Path, expects: &Hashes) -> Option<Found> {
        type Asked = (Question, PathBuf, Hashes);
        static KNOWN: Mutex<BTreeMap<Asked, Option<Found>>> = Mutex::new(BTreeMap::new());
        let mut known = KNOWN.lock().unwrap_or_else(PoisonError::into_inner);
        let asked = (self.clone(), folder.into(), expects.clone());
        let found = known.entry(asked.clone()).or_insert_with(|| self.ask(folder).ok()).clone();
        // Whoever hears that a worker's module differs will mend it, so that is looked at again.
        if found.as_ref().is_some_and(|found| found.differing(expects).is_some()) {
            known.remove(&asked);
        }
        found
    }

    /// The interpreter, or a package, may be on the workers alone. That gets a notice.
    pub fn sources(&self, folder: &Path) -> Sources {
        let Some(Found { own, packages, paths, absent, .. }) = self.answer(folder, &Hashes::new()) else {
            let doubt = format!("its Python cannot say on this machine what it imports, {UNSEEN}");
            return Sources { notices: vec![doubt], ..Sources::default() };
        };
        let own = own.into_iter().map(|(name, hash)| (format!("{MODULE}{name}"), hash));
        let doubt = absent.first().map(|name| format!("this machine's Python lacks `{name}`, {UNSEEN}"));
        Sources {
            files: Vec::new(),
            reached: paths,
            uses: own.chain(packages).collect(),
            notices: Vec::from_iter(doubt),
        }
    }

    /// Finds a mistake in the name of its learner or of a parameter, if the learner can be imported here.
    pub fn check_learner(&self, folder: &Path) -> Result<(), SettingError> {
        let fault = self.answer(folder, &Hashes::new()).and_then(|found| found.fault);
        fault.map_or(Ok(()), |(key, why)| Err(SettingError::new(&key, why)))
    }

    /// Refuses a run if this worker has other text in one of the user's modules than the run's key stands for.
    pub fn check_worker(&self, problem: &Problem<'_>) -> Result<(), Invalid> {
        let expects = &problem.site.uses;
        let has_own = expects.keys().any(|name| name.starts_with(MODULE));
        let found = has_own.then(|| self.answer(&problem.folder, expects)).flatten();
        found.as_ref().and_then(|found| found.differing(expects)).map_or(Ok(()), |name| {
            Err(Invalid(format!("this worker's module `{name}` is not as it was at the study's start")))
        })
    }
}

impl Found {
    fn differing(&self, expects: &Hashes) -> Option<&str> {
        let differs =
            |(name, hash): &(&String, &String)| expects.get(&format!("{MODULE}{name}")).is_some_and(|own| own != *hash);
        self.own.iter().find(differs).map(|(name, _)| &**name)
    }
}
