//! The kinds that start an outside program: `command` for any, and `python` for an estimator or a learner.
//!
//! `process` starts and ends programs, and `answer` checks what they predict. `imports` and `scripts` find the code
//! that they depend on. Whether a program may be started at all is for the registry to say.

mod answer;
mod command;
mod imports;
mod interpreter;
mod process;
mod python;
mod python_learner;
mod python_reply;
mod scripts;

use eciton_runs::AnyKind;

pub use answer::{Answer, PREDICTION};
pub use interpreter::{INTERPRETER, package_folder};

pub fn kinds() -> [AnyKind; 2] {
    let summary = "Any scikit-learn estimator, or your own colony, in a study.";
    let python = AnyKind::of_program("python", summary, &python::Python::default());
    [python, AnyKind::of_program("command", "Any program, as a baseline in a study.", &command::Command::default())]
}
