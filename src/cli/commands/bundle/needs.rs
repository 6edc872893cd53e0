//! What a bundle's study needs beside its own files, and the README that says so.

use std::collections::BTreeSet;

use eciton_study::{Plan, Snapshot};

const PYTHON: &str = "Python";
const PACKAGE: &str = "eciton";

#[derive(Default)]
pub struct Needs {
    /// The lines of `requirements.txt`.
    pub packages: BTreeSet<String>,
    pub python: Option<String>,
    /// Whether its Python code imports Eciton's package.
    pub package: bool,
    /// What a stranger must get in another way.
    pub lacking: BTreeSet<String>,
}

impl Needs {
    /// `bundled` has the hashes of the bundle's files.
    pub fn of(plan: &Plan, bundled: &BTreeSet<&String>) -> Self {
        let mut needs = Self::default();
        for (name, state) in plan.algorithms.iter().flat_map(|own| &own.spec.site).flat_map(|site| &site.uses) {
            match name.split_once(' ') {
                None if name == PYTHON => needs.python = Some(state.clone()),
                None if name == PACKAGE => needs.package = true,
                // A package that came from a folder or a repository may be a stranger's in an index.
                None if let Some((version, _)) = state.rsplit_once('+').filter(|own| own.1.len() == 12) => {
                    needs
                        .lacking
                        .insert(format!("the package {name} {version}, which was not installed from an index"));
                }
                None => _ = needs.packages.insert(format!("{name}=={state}\n")),
                Some(("module", own)) if own.split('.').next() == Some(PACKAGE) => needs.package = true,
                Some(("version", _)) => {}
                Some(_) if bundled.iter().any(|hash| !hash.is_empty() && state.contains(*hash)) => {}
                Some(_) => _ = needs.lacking.insert(format!("the {name}, which is outside the study's folder")),
            }
        }
        needs
    }

    pub fn readme(&self, Snapshot { plan, computed_by, runs, .. }: &Snapshot, has_eciton: bool) -> String {
        let list = |title: &str, items: Vec<String>| match items.is_empty() {
            true => String::new(),
            false => format!("\n## {title}\n\n{}", String::from_iter(items.iter().map(|item| format!("- {item}\n")))),
        };
        let (version, machine) = (eciton_learn::VERSION, std::env::consts::ARCH);
        let eciton = match has_eciton {
            true => format!(
                "Linux on {machine}, for the copy of Eciton {version} in `vendor`. Elsewhere, install that version."
            ),
            false => format!("Eciton {version}{}.", if self.package { ", with its Python package" } else { "" }),
        };
        let python = self.python.iter().map(|own| {
            format!("Python; the study had {own}. The packages of `requirements.txt` are installed into the active virtual environment, or else into `.venv`.")
        });
        let commands = plan
            .algorithms
            .iter()
            .filter(|own| own.spec.kind == "command")
            .map(|own| format!("Whatever the program of {} needs.", own.name));
        let needs = [eciton]
            .into_iter()
            .chain(python)
            .chain(commands)
            .chain(self.lacking.iter().map(|own| format!("Not included: {own}.")));
        let of_programs = runs.iter().filter_map(|run| {
            Some(format!("{}: {}", plan.algorithms[run.cell.algorithm].name, run.finished.as_ref()?.versions.as_ref()?))
        });
        let versions = computed_by.iter().cloned().chain(BTreeSet::from_iter(of_programs));
        let data = plan.datasets.iter().map(|own| format!("{}: {}", own.name, own.origin));
        format!(
            "# {}\n\nThis runs the study again, and says what differs from `expected/results.csv`:\n\n    sh run.sh\n\n\
             It runs the code in this folder with your rights. The new report is `results/report.html`. Data that is not in `study`\n\
             is downloaded, or read from `--data-dir`.\n{}{}{}",
            plan.name,
            list("It needs", needs.collect()),
            list("The expected results were computed by", versions.collect()),
            list("Data", data.collect()),
        )
    }
}
