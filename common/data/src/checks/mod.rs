//! Checks of a dataset that give notices.
pub(crate) mod leaks;
pub(crate) mod lookalikes;
mod outliers;
pub(crate) mod surprises;
pub(crate) mod usual_range;
