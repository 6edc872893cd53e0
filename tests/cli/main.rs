//! End to end, on the real binary.

mod access;
mod blend;
mod boost;
mod builds;
mod checkpoints;
mod cluster;
mod commands;
mod compare;
mod directions;
mod explaining;
mod export;
mod family;
mod faults;
mod folders;
mod formulas;
mod harness;
mod impostor;
#[path = "../../src/kinds/mod.rs"]
mod kinds;
mod labels;
mod large;
mod leaks;
mod learning;
mod matching;
mod models;
mod notices;
mod numerics;
mod overwriting;
mod papers;
mod pipes;
mod programs;
mod proteins;
mod rare;
mod regression;
mod report;
mod reported;
mod robust;
mod search;
mod small;
mod stored;
mod studies;
mod tables;
mod tuning;
mod weights;

const PROGRAM: &str = env!("CARGO_BIN_EXE_eciton");
const ROOT: &str = env!("CARGO_MANIFEST_DIR");
