//! Checks of a dataset that give notices.
pub(crate) mod leaks;
mod outliers;
pub(crate) mod surprises;
pub(crate) mod usual_range;
