//! End to end, on the real binary.

mod access;
mod cluster;
mod commands;
mod faults;
mod folders;
mod harness;
mod impostor;
mod learning;
mod models;
mod notices;
mod papers;
mod stored;
mod studies;
