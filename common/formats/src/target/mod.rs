//! The ways that a file gives what is to be predicted.
pub(crate) mod class;
pub(crate) mod hierarchy;
pub(crate) mod labels;
mod mulan;

pub(crate) mod rare_classes;
pub(crate) mod reader;
