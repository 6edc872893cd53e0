//! The kind `command`: a program that reads two files of rows, and writes one of predictions.

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet};
use std::fs::File;
use std::io::BufWriter;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::process::Stdio;
use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use eciton_data::words::suggest;
use eciton_data::{Size, Weights, hash};
use eciton_formats::RowWriter;
use eciton_learn::settings::{Value, value};
use eciton_learn::{Invalid, SettingError, ensure};
use eciton_runs::{Course, Hashes, Predicted, Problem, Program, Provenance, Site, Sources};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::answer::Answer;
use crate::imports::{Question, UNSEEN};
use crate::process::{Process, USUAL_TIMEOUT, disk_fault, one_line};
use crate::{interpreter, scripts};

/// What Eciton fills in, beside the `params`.
const PLACEHOLDERS: [&str; 6] = ["train", "test", "out", "classes", "row_weights", "seed"];

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
enum Format {
    Csv,
    Arff,
    WeightedArff,
}

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct Command {
    /// The program and its arguments, in which `{train}`, `{test}`, `{out}`, `{classes}`, `{row_weights}`, `{seed}`
    /// and the names of `params` are filled in. No shell reads them.
    command: Vec<String>,
    /// Values to fill in, each of which can be tuned as `params.NAME`.
    params: BTreeMap<String, Value>,
    /// The format of `{train}` and `{test}`. In `weighted-arff`, each training row ends in its weight.
    format: Format,
    /// More files that it reads, as paths from the study's folder. They are watched, sent to workers and bundled.
    files: Vec<String>,
    /// A command that prints the program's version. When that changes, the runs are computed again.
    #[schemars(extend("placement" = true))]
    version_command: Vec<String>,
    /// A run that takes longer fails.
    #[schemars(extend("format" = "seconds", "placement" = true))]
    timeout: f64,
}

impl Default for Command {
    fn default() -> Self {
        let (command, params, files, version_command) = Default::default();
        Self { command, params, files, format: Format::Csv, version_command, timeout: USUAL_TIMEOUT }
    }
}

/// Replaces each `{name}` that has a value. Any other braces are the program's own.
fn fill(word: &str, values: &BTreeMap<&str, String>) -> String {
    let mut parts = word.split('{');
    let first = parts.next().unwrap_or_default().to_owned();
    parts.fold(first, |filled, part| {
        match part.split_once('}').and_then(|(name, rest)| Some((values.get(name)?, rest))) {
            Some((value, rest)) => filled + value + rest,
            None => filled + "{" + part,
        }
    })
}

/// Finds the usual mistakes in a command's first word. A program that is installed may be on the workers alone.
fn check_program(program: &str, folder: &Path) -> Result<(), String> {
    match folder.join(program).metadata() {
        _ if Path::new(program).is_absolute() => Ok(()),
        Ok(found) if !program.contains('/') && found.is_file() => {
            Err(format!("for the file beside the study, write `./{program}`"))
        }
        _ if !program.contains('/') => Ok(()),
        Ok(found) if found.is_file() && found.permissions().mode() & 0o111 != 0 => Ok(()),
        Ok(_) => Err(format!("`{program}` is not an executable file; try chmod +x")),
        Err(error) => Err(format!("`{program}`, from the study file's folder: {error}")),
    }
}

impl Command {
    fn uses(&self, name: &str) -> bool {
        self.command.iter().any(|word| word.contains(&format!("{{{name}}}")))
    }

    /// The `params`, as words.
    fn values(&self) -> BTreeMap<&str, String> {
        let spelled = |given: &Value| given.as_str().map_or_else(|| value::as_typed(given), String::from);
        self.params.iter().map(|(name, given)| (&**name, spelled(given))).collect()
    }

    /// Writes the files of a run, and gives the words that name them.
    fn prepare(&self, problem: &Problem<'_>, process: &Process) -> std::io::Result<Vec<String>> {
        let mut values = self.values();
        values.insert("seed", problem.seed.to_string());
        let mut file = |name, ending: &str| {
            let path = process.file(&format!("{name}.{ending}"));
            values.insert(name, path.to_string_lossy().into());
            path
        };
        let (schema, weights) = (&problem.training.schema, &problem.training.weights);
        let within = if self.format == Format::WeightedArff { weights } else { Weights::EQUAL };
        let training = RowWriter { weights: within, ..problem.training.into() };
        let test = RowWriter { schema, cells: &problem.test, truth: None, weights: Weights::EQUAL, has_units: false };
        for (name, rows) in [("train", training), ("test", test)] {
            match self.format {
                Format::Csv => rows.to_csv(|word| Cow::Borrowed(word), File::create(file(name, "csv"))?)?,
                _ => rows.to_arff(BufWriter::new(File::create(file(name, "arff"))?))?,
            }
        }
        std::fs::write(file("classes", "txt"), schema.class_names().join("\n") + "\n")?;
        let lines = (0..problem.training.rows()).map(|row| format!("{}\n", weights.of(row)));
        std::fs::write(file("row_weights", "txt"), String::from_iter(lines))?;
        file("out", "csv");
        Ok(self.command.iter().map(|word| fill(word, &values)).collect())
    }

    /// What `version_command` prints. A process asks once for each `site`.
    fn versions(&self, folder: &Path, site: &Site) -> Result<String, Invalid> {
        type Asked = (Vec<String>, PathBuf, [Hashes; 2]);
        static KNOWN: Mutex<BTreeMap<Asked, String>> = Mutex::new(BTreeMap::new());
        if self.version_command.is_empty() {
            return Ok(String::new());
        }
        let asked = (self.version_command.clone(), folder.into(), [site.files.clone(), site.uses.clone()]);
        if let Some(known) = KNOWN.lock().unwrap_or_else(PoisonError::into_inner).get(&asked) {
            return Ok(known.clone());
        }
        let (printed, said) = Process::new()?.output(&self.version_command, folder, self.timeout())?;
        // Some programs, such as Java, print their versions to standard error.
        let versions = format!("{printed}\n{said}").trim().to_owned();
        KNOWN.lock().unwrap_or_else(PoisonError::into_inner).insert(asked, versions.clone());
        Ok(versions)
    }

    /// What a Python program among its words imports, or one that its scripts start.
    fn question(words: &[String], scripts: &[PathBuf]) -> Option<Question> {
        let is_python = |word: &&String| word.rsplit('/').next().is_some_and(scripts::is_python);
        let named = words.iter().find(is_python);
        let module = words.iter().skip_while(|word| Some(*word) != named).skip_while(|word| *word != "-m").nth(1);
        let modules =
            BTreeSet::from_iter(module.iter().flat_map(|name| [name.to_string(), format!("{name}.__main__")]));
        let is_script = |path: &&PathBuf| {
            path.extension().is_some_and(|ending| ending == "py") || scripts::python_of(path).is_some()
        };
        let scripts = BTreeSet::from_iter(scripts.iter().filter(is_script).cloned());
        let interpreter = named.cloned().or_else(|| scripts.iter().find_map(|path| scripts::python_of(path)));
        let interpreter = interpreter.map_or_else(interpreter::interpreter, Into::into);
        (modules.len() + scripts.len() > 0).then_some(Question {
            interpreter,
            modules,
            scripts,
            may_import: false,
            learner: None,
        })
    }

    /// Tells its version from those of a blend's other programs.
    fn version_name(&self) -> String {
        format!("version {:.12}", hash(self.command.concat().as_bytes()))
    }

    /// With its `params` filled in.
    fn words(&self) -> Vec<String> {
        let values = self.values();
        self.command.iter().map(|word| fill(word, &values)).collect()
    }
}

impl Program for Command {
    fn check(&self) -> Result<(), SettingError> {
        if !self.uses("out") {
            let example = r#"["./mine.sh", "{train}", "{test}", "{out}"]"#;
            let why = format!("it needs a `command` with `{{out}}`, such as {example}");
            return Err(SettingError::new("command", why));
        }
        for (name, given) in &self.params {
            let why = match () {
                () if PLACEHOLDERS.contains(&&**name) => {
                    format!("`{{{name}}}` is filled in by Eciton; give yours another name")
                }
                () if !self.uses(name) => format!("the command has no `{{{name}}}` to fill in"),
                () if given.is_array() || given.is_object() => {
                    format!("`{name}` takes a number or a word")
                }
                () => continue,
            };
            return Err(SettingError::new("params", why));
        }
        let known = || PLACEHOLDERS.into_iter().chain(self.params.keys().map(String::as_str));
        let names = self.command.iter().filter_map(|word| word.strip_prefix('{')?.strip_suffix('}'));
        let mut names = names.filter(|name| !name.is_empty() && name.chars().all(|c| c.is_alphanumeric() || c == '_'));
        names.find(|name| known().all(|known| known != *name)).map_or(Ok(()), |name| {
            Err(SettingError::new("command", format!("nothing fills in `{{{name}}}`; {}", suggest(name, known()))))
        })
    }

    fn check_size(&self, size: &Size) -> Result<(), Invalid> {
        ensure(
            !size.is_weighted || self.format == Format::WeightedArff || self.uses("row_weights"),
            "the data has row weights; a command takes them by `{row_weights}`, or by `format = \"weighted-arff\"`",
        )
    }

    /// Its own files are those that a word names.
    fn sources(&self, folder: &Path) -> Result<Sources, SettingError> {
        let words = self.words();
        check_program(&words[0], folder).map_err(|why| SettingError::new("command", why))?;
        let code = scripts::reached(&words, folder);
        let mut sources = Self::question(&words, &code).map(|own| own.sources(folder)).unwrap_or_default();
        sources.files.extend(words.iter().filter(|word| scripts::is_own(&folder.join(word), folder)).cloned());
        for path in code.iter().filter(|path| sources.files.iter().all(|own| folder.join(own) != **path)) {
            let name = format!("script {}", path.file_name().unwrap_or_default().display());
            // Scripts in two folders may have one name.
            sources.uses.entry(name).or_default().extend(std::fs::read(path).map(|bytes| hash(&bytes)));
        }
        sources.files.extend_from_slice(&self.files);
        sources.reached.extend(code);
        match self.versions(folder, &Site::default()) {
            Ok(versions) if versions.is_empty() => {}
            Ok(versions) => drop(sources.uses.insert(self.version_name(), hash(versions.as_bytes()))),
            Err(_) => sources.notices.push(format!("its `version_command` fails on this machine, {UNSEEN}")),
        }
        Ok(sources)
    }

    fn timeout(&self) -> Duration {
        Duration::from_secs_f64(self.timeout)
    }

    fn predict(&self, problem: &Problem<'_>) -> Result<Predicted, Invalid> {
        let words = self.words();
        let question = Self::question(&words, &scripts::reached(&words, &problem.folder));
        question.map_or(Ok(()), |question| question.check_worker(problem))?;
        let (versions, mut process) = (one_line(&self.versions(&problem.folder, problem.site)?), Process::new()?);
        let versions =
            if self.version_command.is_empty() { "unknown, with no `version_command`".into() } else { versions };
        let words = self.prepare(problem, &process).map_err(disk_fault)?;
        process.start(&words, &problem.folder, Stdio::null(), Stdio::null())?;
        process.wait(self.timeout())?;
        let (out, cpu_seconds) = (process.file("out.csv"), process.cpu_seconds());
        if !out.is_file() {
            return Err(process.failure("wrote nothing to {out}"));
        }
        let file = File::open(out).map_err(disk_fault)?;
        let answer = Answer::from_csv(file, &problem.training.schema, problem.test.dense().nrows());
        let Answer { outputs, is_crisp } =
            answer.map_err(|why| process.failure(&format!("gave a malformed answer: {why}")))?;
        Ok(Predicted {
            outputs,
            decided: None,
            is_crisp,
            course: Course::default(),
            provenance: Provenance { versions, cpu_seconds },
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_known_names_are_filled_in_and_only_once() {
        let values = BTreeMap::from([("out", "{seed}".to_owned()), ("seed", "7".to_owned())]);
        assert_eq!(
            fill("-o={out},{seed}{{seed}} ${HOME} {print $1} {", &values),
            "-o={seed},7{7} ${HOME} {print $1} {"
        );
    }
}
