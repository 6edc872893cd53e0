//! End to end, on the real binary.

mod access;
mod cluster;
mod commands;
mod harness;
mod models;
mod papers;
mod stored;
mod studies;
